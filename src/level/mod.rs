//! Level files, checked and compiled to an immutable [`Game`].

mod controls;
mod formula;
mod game;
mod rule;
mod script;
mod sprite;
mod terrain;
mod tiles;

pub use controls::*;
pub use formula::*;
pub use game::*;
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
