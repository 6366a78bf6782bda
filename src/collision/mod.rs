//! Shapes, overlap, sweeps, rays and the broad phase.

mod aabb;
mod mask;
mod placed;
mod polygon;
mod shape;
mod transform;
mod tree;

pub use aabb::Aabb;
pub use mask::Mask;
pub use placed::Placed;
pub use polygon::{MAX_POLYGON_POINTS, ShapeError};
pub use shape::{RoundedBox, Shape};
pub use transform::Transform;
