//! A shape standing in the world.

use glam::{DMat2, DVec2, Vec2};

use super::aabb::Aabb;
use super::shape::{Geometry, Part};
use super::transform::{Transform, direction};
use super::tree::{Content, Node, span};

/// A shape with its transform worked out, from [`Shape::at`](super::Shape::at). It is cheap to make and to copy.
///
/// Queries work in `f64`, so that they add no error of their own to `f32` positions, however far from the origin.
#[derive(Clone, Copy, Debug)]
pub struct Placed<'a> {
    pub(super) geometry: &'a Geometry,
    pub(super) position: DVec2,
    pub(super) scale: DVec2,
    /// Where the rotation takes the x axis.
    pub(super) axis: DVec2,
}

impl<'a> Placed<'a> {
    #[inline]
    pub(super) fn new(geometry: &'a Geometry, transform: &Transform) -> Self {
        let axis = direction(transform.angle_deg.into());
        Self { geometry, position: transform.position.as_dvec2(), scale: transform.scale.as_dvec2(), axis }
    }

    /// Whether there is nothing to collide with: the shape is empty or scaled to zero.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.geometry.tree.nodes.is_empty() || self.scale.x == 0.0 || self.scale.y == 0.0
    }

    /// The same shape, moved by `offset`.
    #[inline]
    pub fn moved(&self, offset: Vec2) -> Self {
        self.shifted(offset.as_dvec2())
    }

    #[inline]
    pub(crate) fn shifted(&self, offset: DVec2) -> Self {
        Self { position: self.position + offset, ..*self }
    }

    /// Whether the shape is a single convex piece.
    #[inline]
    pub(crate) fn is_convex(&self) -> bool {
        matches!(self.geometry.tree.nodes[..], [only] if !matches!(only.content, Content::Patch(_)))
    }

    /// Whether the shape is one box whose sides lie along the world's axes.
    pub(crate) fn is_upright_box(&self) -> bool {
        matches!(self.geometry.tree.nodes[..], [Node { content: Content::Solid(0.0), .. }])
            && self.axis.x * self.axis.y == 0.0
    }

    /// If the shape has a mask, the height that one of its pixels takes up in the world.
    pub(crate) fn pixel_height(&self) -> Option<f64> {
        let masked = self.geometry.parts.iter().any(|part| matches!(part, Part::Pixels(..)));
        masked.then(|| self.matrix().row(1).abs().element_sum())
    }

    /// The centre of the shape's own box.
    pub(super) fn middle(&self) -> DVec2 {
        self.position + self.geometry.tree.nodes.first().map_or(DVec2::ZERO, |root| self.matrix() * root.centre)
    }

    /// The scale and the rotation together.
    #[inline]
    pub(super) fn matrix(&self) -> DMat2 {
        DMat2::from_cols(self.axis * self.scale.x, self.axis.perp() * self.scale.y)
    }

    /// The tightest upright box around the shape. An empty shape gives its position.
    pub fn bounds(&self) -> Aabb {
        let matrix = self.matrix();
        let reach = |half: DVec2| matrix.abs() * half;
        let (min, max) = match self.geometry.tree.nodes.first() {
            None => (DVec2::ZERO, DVec2::ZERO),
            Some(root) if self.axis.x == 0.0 || self.axis.y == 0.0 => {
                (matrix * root.centre - reach(root.half), matrix * root.centre + reach(root.half))
            }
            Some(_) => {
                let round_ends = self.geometry.parts.iter().filter_map(|part| match part {
                    Part::Rounded(rounded) if rounded.radius > 0.0 => {
                        let unit_disc = DVec2::new(matrix.row(0).length(), matrix.row(1).length());
                        let half = reach(rounded.half.as_dvec2()) + unit_disc * f64::from(rounded.radius);
                        let centre = matrix * rounded.centre.as_dvec2();
                        Some([centre - half, centre + half])
                    }
                    _ => None,
                });
                span(self.geometry.hull.iter().map(|&corner| matrix * corner).chain(round_ends.flatten()))
            }
        };
        Aabb { min: (self.position + min).as_vec2(), max: (self.position + max).as_vec2() }
    }
}
