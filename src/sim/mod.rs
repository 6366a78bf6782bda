//! The simulation: a cloneable [`World`], and the step that advances it by one tick.

mod actions;
mod animation;
mod attach;
mod behaviors;
mod bends;
mod camera;
mod confine;
mod crowd;
mod effect;
mod input;
mod lifecycle;
mod path;
pub mod physics;
mod pick;
mod read;
mod reload;
mod rules;
mod run;
mod step;
mod table;
mod tween;
mod tweens;
mod world;
mod wrap;
mod write;

pub use bends::{Bend, Bends};
pub use camera::Camera;
pub use effect::{Burst, Effect, Voice};
pub use input::Input;
pub use step::{Probe, Sim, Stage};
pub(crate) use table::{Detail, Handle, Origin, Row, Table, flag};
pub use tweens::{Tween, Tweens};
pub use world::{Entity, FIRST_TILE_ID, Wait, World};
