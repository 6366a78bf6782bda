//! Duszek is a 2D game runtime in which a whole game is RON text, pictures and sounds.

pub mod collision;

pub mod source;

pub mod assets;

pub mod render;
