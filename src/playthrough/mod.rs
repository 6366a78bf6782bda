//! A game over time: levels entered and left, input, reload and rewind.

mod view;

pub use view::View;
