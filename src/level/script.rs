//! Scripted input, and the tests that a level carries.

use glam::Vec2;

use super::Placement;
use crate::source::{Diagnostic, Span};

/// The newest format of recordings.
pub const RECORDING_VERSION: u64 = 1;

/// Something that a player did.
#[derive(Clone, Debug, PartialEq)]
pub enum InputEvent {
    /// An action, by its name in `controls`, goes down.
    Press(String),
    /// An action comes up.
    Release(String),
    /// The mouse moves to this point of the view, in px from its top left.
    Mouse(Vec2),
    /// A stick (0 is the left one) moves. Each axis runs from -1 to 1, and y points down.
    Stick(usize, Vec2),
    /// The level starts again, as on F5.
    Restart,
}

/// An input file or a recording.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Script {
    /// The seed that the game was played with.
    pub seed: Option<u64>,
    /// The `saved` vars that it started with.
    pub saved: Vec<(String, f64)>,
    /// Each event with the tick that it comes before, counted from 0, in order.
    pub events: Vec<(u64, InputEvent)>,
    /// The state's hash after some numbers of ticks, in order.
    pub checks: Vec<(u64, u64)>,
    /// What in its file is legal but cannot work.
    pub warnings: Vec<Diagnostic>,
}

/// One of a level's `tests`.
#[derive(Clone, Debug)]
pub struct Test {
    pub name: String,
    pub span: Span,
    /// Indices into `Game::vars`, with the values that they start with.
    pub vars: Vec<(usize, f64)>,
    /// Created after the level's own.
    pub place: Vec<Placement>,
    pub script: Script,
    pub ticks: u64,
    /// Each action is down whenever its condition holds.
    pub hold: Vec<(String, Condition)>,
    /// Ends the test early, and fails it if `ticks` run out first.
    pub until: Option<Condition>,
    pub expect: Vec<Condition>,
}

/// An expression in a test. It is kept as text, since a test may go on in another level than it began in.
#[derive(Clone, Debug)]
pub struct Condition {
    pub text: String,
    pub span: Span,
}
