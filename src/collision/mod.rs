//! Exact 2D collision: boxes, circles, capsules, polygons and pixel masks, each against any other, under any rotation,
//! flip and scale. It knows nothing of the rest of the engine, so a Rust program can use it alone.
//!
//! Make a [`Shape`] once, stand it in the world with [`Shape::at`], and ask the [`Placed`] shape about others.
//! Lengths are in pixels, x runs right and y down, and angles are in degrees, clockwise. No query allocates.
//!
//! ```
//! use duszek::collision::{Mask, Shape, Transform, Vec2};
//!
//! // A 32 x 32 picture of a hollow frame, and a ball.
//! let mask = Mask::from_fn(32, 32, |x, y| x.min(y) < 4 || x.max(y) >= 28);
//! let frame = Shape::pixels(mask, Vec2::splat(-16.0));
//! let ball = Shape::circle(Vec2::ZERO, 2.0);
//!
//! let frame = frame.at(&Transform { angle_deg: 90.0, ..Transform::at(Vec2::new(100.0, 0.0)) });
//! let ball = ball.at(&Transform::at(Vec2::new(100.0, 0.0)));
//!
//! // The ball sits in the hole: the bounding boxes meet, but the shapes are 10 px apart.
//! assert!(ball.bounds().meets(&frame.bounds()));
//! assert!(!ball.overlaps(&frame, true));
//! assert_eq!(ball.gap(&frame), 10.0);
//!
//! // However fast it goes, it cannot pass through.
//! let hit = ball.sweep(Vec2::new(1000.0, 0.0), &frame, Vec2::ZERO, true).unwrap();
//! assert_eq!((hit.time, hit.point, hit.normal), (0.01, Vec2::new(112.0, 0.0), Vec2::NEG_X));
//! ```

mod aabb;
pub(crate) mod broad;
mod descent;
mod escape;
mod grid;
mod mask;
mod outline;
mod pair;
mod piece;
mod placed;
mod polygon;
mod query;
mod shape;
mod transform;
mod tree;

pub use aabb::Aabb;
pub use broad::{Index, Pair, TooManyPairs};
pub use glam::Vec2;
pub use mask::Mask;
pub use placed::Placed;
pub use polygon::{MAX_POLYGON_POINTS, ShapeError};
pub use query::{Contact, Hit};
pub use shape::{RoundedBox, Shape};
pub use transform::Transform;
pub(crate) use {escape::Surroundings, transform::direction};

/// Lengths under this, in px, are rounding noise. It is far above the error of `f64` at the world's edge (1e-10), and
/// below the step between `f32` coordinates greater than 1.
const EPSILON: f64 = 1e-8;
