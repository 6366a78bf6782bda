//! Duszek is a 2D game runtime in which a whole game is RON text, pictures and sounds.
//!
//! Most people only need the `duszek` command. As a library it offers [`collision`], which stands alone, and a way to
//! load and play levels without a window:
//!
//! ```
//! use duszek::{InputEvent, Playthrough, Project, assets::Library, source::Files};
//!
//! let loaded = Project::load(&Files::disk(), &Library::default(), "levels/asteroids.ron".as_ref());
//! let mut play = Playthrough::new(loaded.project.expect("the level has no errors"), 0, &[]);
//! let start = play.evaluate("ship.y")?;
//! play.tick(&[InputEvent::Press("down".into())]);
//! assert!(play.evaluate("ship.y")? > start);
//! # Ok::<(), duszek::source::Problem>(())
//! ```
//!
//! | To | Use |
//! | --- | --- |
//! | load a level or a pack | [`Project`], with [`source::Files`] and an [`assets::Library`] |
//! | play it, and read its state | [`Playthrough`] |
//! | replay a recording, or rewind | [`Script`] and [`Replay`]; [`History`] |
//! | draw it into a texture or a picture | [`render`] |
//! | move its placements and reshape its colliders, in its own text | [`editor`] |

// In the order of their layers: each imports only those above it.
pub mod collision;

pub mod source;

pub mod assets;

mod expr;

mod level;

mod sim;

mod playthrough;

pub mod render;

mod audio;

pub mod editor;

mod app;

#[doc(hidden)]
pub mod cli;

pub use level::{InputEvent, Loaded, Project, Script};
pub use playthrough::{History, Playthrough, Replay, Verdict, View};
pub use sim::{Burst, Effect, Probe, Stage, Voice};

// The tests inside the crate share helpers with those outside, which know it by name.
#[cfg(test)]
extern crate self as duszek;
#[cfg(test)]
mod tests;
