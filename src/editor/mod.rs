//! Design mode: inspecting and dragging things in the running game, and writing the numbers back to its files.
//!
//! A [`Draft`] makes and saves the same edits with no window:
//!
//! ```no_run
//! use duszek::{collision::Vec2, editor::Draft};
//!
//! let mut draft = Draft::open("levels/asteroids.ron".as_ref()).expect("the level has no errors");
//! let ship = draft.placements().find(|placed| placed.sprite() == "ship").expect("it places a ship");
//! draft.apply(ship.move_to(Vec2::new(120.0, 300.0))?)?;
//! draft.save()?;
//! # Ok::<(), duszek::source::Problem>(())
//! ```

mod command;
mod design;
mod draft;
mod gui;
mod handles;
mod inspector;
mod overlay;
mod profiler;
mod sight;
mod theme;
mod timeline;
mod toolbar;
mod viewport;
mod window;

pub use draft::{Collider, Draft, Edit, Form, Placed};
pub(crate) use timeline::Flow;
pub(crate) use window::{Editor, Request};
