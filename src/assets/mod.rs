//! Turns bytes into frames, glyphs, sounds and maps.

mod budget;
mod cache;
mod font;
mod library;
mod picture;
mod raster;
mod sound;

pub use font::{Align, Font, Glyph, Layout};
pub use library::Library;
pub use picture::{Clip, Frame, Picture};
pub use sound::Sound;

use crate::source::Problem;

/// A file that its decoder refused.
fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("it is damaged or cut short: {cause}")).help("save it again from the program that made it")
}
