//! Shapes, overlap, sweeps, rays and the broad phase.

mod aabb;
pub(crate) mod broad;
mod mask;
mod placed;
mod polygon;
mod shape;
mod transform;
mod tree;

pub use aabb::Aabb;
pub use broad::{Index, Pair, TooManyPairs};
pub use mask::Mask;
pub use placed::Placed;
pub use polygon::{MAX_POLYGON_POINTS, ShapeError};
pub use shape::{RoundedBox, Shape};
pub use transform::Transform;
