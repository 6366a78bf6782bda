//! Turns bytes into frames, glyphs, sounds and maps.
