//! The shapes that can collide.

use std::sync::Arc;

use glam::{DVec2, Vec2};

use super::aabb::Aabb;
use super::mask::Mask;
use super::placed::Placed;
use super::polygon::{self, ShapeError};
use super::transform::Transform;
use super::tree::Tree;

/// A solid region about its own origin, in pixels. Clones share their data.
///
/// A shape with no area, such as a circle of radius 0 or a blank mask, collides with nothing.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape(pub(super) Arc<Geometry>);

/// All the points within `radius` of an upright rectangle: a box, a circle or a capsule.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RoundedBox {
    /// The middle.
    pub centre: Vec2,
    /// Half the size of the inner rectangle, without the radius: zero for a circle.
    pub half: Vec2,
    /// Zero for a box.
    pub radius: f32,
}

#[derive(Debug, PartialEq)]
pub(super) struct Geometry {
    pub parts: Vec<Part>,
    pub tree: Tree,
    /// The convex hull of every part that has no radius, which makes turned bounds tight.
    pub hull: Vec<DVec2>,
    /// The distance from the origin to the furthest point.
    pub reach: f32,
}

/// A shape as its maker described it.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Part {
    Rounded(RoundedBox),
    Polygon(Vec<DVec2>),
    /// A mask and its top left corner.
    Pixels(Mask, DVec2),
}

impl Shape {
    /// A rectangle.
    pub fn rect(centre: Vec2, size: Vec2) -> Self {
        Self::rounded(centre, size, 0.0)
    }

    /// A disc.
    pub fn circle(centre: Vec2, radius: f32) -> Self {
        Self::rounded(centre, Vec2::splat(2.0 * radius), radius)
    }

    /// A rectangle whose shorter sides are half circles. `size` includes them.
    pub fn capsule(centre: Vec2, size: Vec2) -> Self {
        Self::rounded(centre, size, size.min_element() * 0.5)
    }

    /// The inside of an outline, which may be concave and may run either way.
    ///
    /// # Errors
    /// If the outline crosses itself, encloses nothing or has too many points.
    pub fn polygon(points: &[Vec2]) -> Result<Self, ShapeError> {
        Ok(Self::new(vec![Part::Polygon(polygon::simple(points)?)]))
    }

    /// A solid unit square for each solid pixel of `mask`.
    pub fn pixels(mask: Mask, top_left: Vec2) -> Self {
        Self::new(vec![Part::Pixels(mask, top_left.as_dvec2())])
    }

    /// The smallest convex polygon around the solid pixels of `mask`.
    pub fn hull(mask: &Mask, top_left: Vec2) -> Self {
        let outline = Part::pixel_hull(mask, top_left.as_dvec2());
        Self::new(if outline.is_empty() { vec![] } else { vec![Part::Polygon(outline)] })
    }

    /// All of `shapes` together.
    pub fn compound(shapes: Vec<Shape>) -> Self {
        Self::new(shapes.iter().flat_map(|shape| shape.0.parts.iter().cloned()).collect())
    }

    fn rounded(centre: Vec2, size: Vec2, radius: f32) -> Self {
        let part = Part::Rounded(RoundedBox { centre, half: size * 0.5 - radius, radius });
        Self::new(if size.cmpgt(Vec2::ZERO).all() { vec![part] } else { vec![] })
    }

    fn new(parts: Vec<Part>) -> Self {
        Self(Arc::new(Geometry::new(parts)))
    }

    /// Whether the shape covers nothing.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.0.tree.nodes.is_empty()
    }

    /// The radius of the smallest disc about the origin that contains the shape.
    #[inline]
    pub fn reach(&self) -> f32 {
        self.0.reach
    }

    /// The shape's measurements, if it is a single box, circle or capsule.
    #[inline]
    pub fn rounded_box(&self) -> Option<RoundedBox> {
        match self.0.parts[..] {
            [Part::Rounded(rounded)] => Some(rounded),
            _ => None,
        }
    }

    /// Stands the shape in the world, where it can be asked about others.
    #[inline]
    pub fn at(&self, transform: &Transform) -> Placed<'_> {
        Placed::new(&self.0, transform)
    }

    /// The tightest upright box around the transformed shape. An empty shape gives the transform's position.
    #[inline]
    pub fn bounds(&self, transform: &Transform) -> Aabb {
        self.at(transform).bounds()
    }
}

impl Geometry {
    fn new(parts: Vec<Part>) -> Self {
        let hull = polygon::hull(parts.iter().flat_map(Part::sharp_corners).collect());
        let round_ends = parts.iter().filter_map(|part| match part {
            Part::Rounded(RoundedBox { centre, half, radius }) => Some((centre.abs() + half).length() + radius),
            _ => None,
        });
        let reach = hull.iter().map(|corner| corner.length() as f32).chain(round_ends).fold(0.0, f32::max);
        Self { tree: Tree::new(&parts), hull, reach, parts }
    }

    /// The origin alone.
    pub fn point() -> Self {
        Self::new(vec![Part::Rounded(RoundedBox { centre: Vec2::ZERO, half: Vec2::ZERO, radius: 0.0 })])
    }
}

impl Part {
    fn pixel_hull(mask: &Mask, top_left: DVec2) -> Vec<DVec2> {
        let corners = mask.outer_corners().map(|corner| corner.as_dvec2()).collect();
        polygon::hull(corners).into_iter().map(|corner| top_left + corner).collect()
    }

    fn sharp_corners(&self) -> Vec<DVec2> {
        match self {
            Self::Rounded(RoundedBox { centre, half, radius: 0.0 }) => {
                SQUARE.iter().map(|&corner| centre.as_dvec2() + half.as_dvec2() * corner).collect()
            }
            Self::Rounded(_) => Vec::new(),
            Self::Polygon(outline) => outline.clone(),
            Self::Pixels(mask, top_left) => Self::pixel_hull(mask, *top_left),
        }
    }
}

/// The corners of a box with half sides of 1, clockwise from the top left.
pub(super) const SQUARE: [DVec2; 4] = [DVec2::NEG_ONE, DVec2::new(1.0, -1.0), DVec2::ONE, DVec2::new(-1.0, 1.0)];
