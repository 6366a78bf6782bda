//! All that a designer can ask for, and the keys that ask.

use egui::{Event, Key, Ui};
use glam::Vec2;

use super::Edit;
use crate::level::SpriteId;
use crate::source::Problem;

#[derive(Clone)]
pub(super) enum Command {
    PlayOrPause,
    /// Plays on from the past with the input that was given then.
    Replay,
    Step(i64),
    /// Goes to the tick before the previous (-1) or next (1) contact began.
    ToContact(i64),
    Seek(u64),
    /// Goes some steps up or down the list of speeds.
    Faster(isize),
    /// Selects the entity with this id, or none.
    Select(Option<u32>),
    ZoomToSelection,
    ResetView,
    NextSnap,
    /// Shows an edit that is still being made. `Keep` or `Cancel` follows.
    Try(Result<Edit, Problem>),
    Keep,
    Cancel,
    Nudge(Vec2),
    Add(SpriteId),
    Copy,
    Delete,
    Undo,
    Redo,
    Save,
    DropConflict,
    /// Drops the selection, or with none closes design mode.
    Back,
    Answer(Answer),
}

/// What to do about unsaved edits on quitting.
#[derive(Clone, Copy)]
pub(super) enum Answer {
    Save,
    Discard,
    Stay,
}

/// The keys as they are listed on screen.
pub(super) const KEYS: [(&str, &[&str]); 15] = [
    ("Play or pause", &["F6", "Space"]),
    ("Replay the same input", &["Enter"]),
    ("Step a tick", &[",", "."]),
    ("Go to a contact", &["PgUp", "PgDn"]),
    ("Slower, faster", &["[", "]"]),
    ("Zoom in, reset view", &["F", "Home"]),
    ("Nudge", &["←", "↑", "↓", "→"]),
    ("Next snapping, none", &["G", "Alt"]),
    ("Both sides, one axis", &["Shift"]),
    ("Remove a point", &["Right click"]),
    ("Copy, delete", &["Ctrl+D", "Del"]),
    ("Undo, redo", &["Ctrl+Z", "Ctrl+Y"]),
    ("Save", &["Ctrl+S"]),
    ("Hitboxes, profiler", &["F1", "F3"]),
    ("Back to the game", &["F2", "Esc"]),
];

/// What this frame's keys ask for. `is_dragging` gives Esc another meaning.
pub(super) fn from_keys(ui: &Ui, is_dragging: bool) -> Vec<Command> {
    let command = |event: &Event| {
        let &Event::Key { key, pressed: true, repeat, modifiers, .. } = event else { return None };
        let stride = if modifiers.shift { 10 } else { 1 };
        Some(match (modifiers.command, key) {
            (_, Key::Escape) if is_dragging => Command::Cancel,
            _ if is_dragging => return None,
            (true, Key::Z) if !modifiers.shift => Command::Undo,
            (true, Key::Z | Key::Y) => Command::Redo,
            (false, Key::Comma) => Command::Step(-1),
            (false, Key::Period) => Command::Step(1),
            (false, Key::PageUp) => Command::ToContact(-1),
            (false, Key::PageDown) => Command::ToContact(1),
            (false, Key::ArrowLeft) => Command::Nudge(Vec2::NEG_X * stride as f32),
            (false, Key::ArrowRight) => Command::Nudge(Vec2::X * stride as f32),
            (false, Key::ArrowUp) => Command::Nudge(Vec2::NEG_Y * stride as f32),
            (false, Key::ArrowDown) => Command::Nudge(Vec2::Y * stride as f32),
            _ if repeat => return None,
            (true, Key::S) => Command::Save,
            (true, Key::D) => Command::Copy,
            (false, Key::F6 | Key::Space) => Command::PlayOrPause,
            (false, Key::Enter) => Command::Replay,
            (false, Key::OpenBracket) => Command::Faster(-1),
            (false, Key::CloseBracket) => Command::Faster(1),
            (false, Key::F) => Command::ZoomToSelection,
            (false, Key::Home) => Command::ResetView,
            (false, Key::G) => Command::NextSnap,
            (false, Key::Delete | Key::Backspace) => Command::Delete,
            (false, Key::Escape) => Command::Back,
            _ => return None,
        })
    };
    ui.input(|input| input.events.iter().filter_map(command).collect())
}
