//! Turns bytes into frames, glyphs, sounds and maps.

mod aseprite;
mod atlas;
mod blend;
mod budget;
mod cache;
pub mod fit;
mod font;
mod library;
pub mod map;
mod picture;
mod raster;
mod sound;
mod svg;
mod xml;

pub use blend::Blend;
pub use font::{Align, Font, Glyph, Layout};
pub use library::{Library, split_fragment};
pub use map::Map;
pub use picture::{Clip, Frame, Marks, Picture};
pub use sound::Sound;

use crate::source::Problem;

/// A file that its decoder refused.
fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("it is damaged or cut short: {cause}")).help("save it again from the program that made it")
}
