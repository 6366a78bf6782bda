//! The simulation: a cloneable [`World`], and the step that advances it by one tick.

mod camera;
mod effect;
pub mod physics;
mod table;
mod world;

pub use camera::Camera;
pub use effect::{Burst, Effect, Voice};
pub use table::{Bend, Detail, Handle, Revisions, Row, Table, flag};
pub use world::{Entity, FIRST_TILE_ID, Tween, Wait, World};
