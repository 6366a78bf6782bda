//! Level files, checked and compiled to an immutable [`Game`].

mod compile;
mod controls;
mod derive;
mod formula;
mod game;
mod numbers;
mod ordering;
mod project;
mod rule;
mod script;
mod sprite;
mod terrain;
mod tiles;

pub use compile::{Names, colliders, expectation};
pub use controls::*;
pub use formula::*;
pub use game::*;
pub use numbers::Numbers;
pub use ordering::sources;
pub use project::*;
pub use rule::*;
pub use script::*;
pub use sprite::*;
pub use tiles::*;

/// Ticks in a second.
pub const TICK_RATE: f64 = 60.0;
/// How far from the origin, in px, an entity may be. An `f32` still resolves a sixteenth of a px there.
pub const MAX_COORDINATE: f32 = 1_000_000.0;
/// The most entities alive at once.
pub const MAX_ENTITIES: usize = 4_000_000;
/// The characters of a `Grid` that place nothing.
pub const EMPTY_CELLS: [char; 2] = [' ', '.'];
/// The `cell` of a `Grid` that gives none.
pub const DEFAULT_CELL: glam::Vec2 = glam::Vec2::splat(32.0);
/// How far the camera can zoom out and in.
pub const ZOOM: std::ops::RangeInclusive<f32> = 0.001..=1000.0;
