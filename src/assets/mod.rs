//! Turns bytes into frames, glyphs, sounds and maps.

mod font;

pub use font::{Align, Font, Glyph, Layout};
