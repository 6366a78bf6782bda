//! Tests through the public surface: the library, the command line and the window.

mod assets;
mod behaviors;
mod collision;
mod commands;
mod desktop;
mod editor;
mod games;
mod language;
mod layers;
mod messages;
mod pictures;
mod program;
mod reload;
mod rewind;
mod rules;
mod shapes;
mod support;
mod window;
mod window_recording;
mod window_reload;
mod window_saved;
mod window_sound;
