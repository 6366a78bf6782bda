//! Duszek is a 2D game runtime in which a whole game is RON text, pictures and sounds.

pub mod collision;

pub mod source;

pub mod assets;

mod expr;

mod level;

mod sim;

mod playthrough;

pub mod render;
