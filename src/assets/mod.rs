//! Turns bytes into frames, glyphs, sounds and maps, which a [`Library`] keeps from one load to the next.

mod aseprite;
mod atlas;
mod blend;
mod budget;
mod cache;
pub(crate) mod fit;
mod font;
mod library;
pub(crate) mod map;
mod picture;
mod raster;
mod sound;
mod svg;
mod xml;

pub(crate) use blend::Blend;
pub(crate) use font::{Align, Font, Glyph, Layout};
pub use library::Library;
pub(crate) use library::split_fragment;
pub(crate) use map::Map;
pub(crate) use picture::{Clip, Frame, Marks, Picture};
pub(crate) use sound::Sound;

use crate::source::Problem;

/// A file that its decoder refused.
fn damaged(cause: impl std::fmt::Display) -> Problem {
    Problem::new(format!("it is damaged or cut short: {cause}")).help("save it again from the program that made it")
}
