//! Upright bounding boxes.

use glam::Vec2;

/// An upright rectangle, boundary included.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Aabb {
    /// The top left corner.
    pub min: Vec2,
    /// The bottom right corner.
    pub max: Vec2,
}

impl Aabb {
    /// The rectangle that reaches `half` either side of `centre`.
    #[inline]
    pub fn around(centre: Vec2, half: Vec2) -> Self {
        Self { min: centre - half, max: centre + half }
    }

    /// The middle.
    #[inline]
    pub fn centre(&self) -> Vec2 {
        (self.min + self.max) * 0.5
    }

    /// The width and height.
    #[inline]
    pub fn size(&self) -> Vec2 {
        self.max - self.min
    }

    /// Whether the two overlap or touch.
    #[inline]
    pub fn meets(&self, other: &Self) -> bool {
        (self.min.cmple(other.max) & other.min.cmple(self.max)).all()
    }

    /// The smallest rectangle around both.
    #[inline]
    pub fn union(&self, other: &Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// This rectangle with every side pushed out by `margin`.
    #[inline]
    pub fn grown(&self, margin: f32) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    /// This rectangle moved by `offset`.
    #[inline]
    pub fn moved(&self, offset: Vec2) -> Self {
        Self { min: self.min + offset, max: self.max + offset }
    }

    /// The bounds of all that this rectangle covers while it moves by `motion`.
    #[inline]
    pub fn swept(&self, motion: Vec2) -> Self {
        self.union(&self.moved(motion))
    }
}
