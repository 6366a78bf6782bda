//! A game over time: levels entered and left, input, reload and rewind.

mod particles;
mod view;

pub use particles::{Cloud, Particles};
pub use view::View;
