//! Where a shape stands in the world.

use glam::{DVec2, Vec2};

/// Scales a shape, then rotates it, then moves it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Transform {
    /// Where the shape's origin goes.
    pub position: Vec2,
    /// Along the shape's own axes. A negative factor flips, and a zero leaves nothing to collide with.
    pub scale: Vec2,
    /// Clockwise, as y runs down.
    pub angle_deg: f32,
}

impl Transform {
    /// Leaves a shape as it is.
    pub const IDENTITY: Self = Self::at(Vec2::ZERO);

    /// Only moves a shape.
    #[inline]
    pub const fn at(position: Vec2) -> Self {
        Self { position, scale: Vec2::ONE, angle_deg: 0.0 }
    }
}

impl Default for Transform {
    fn default() -> Self {
        Self::IDENTITY
    }
}

/// The unit vectors at 0°, 90°, 180° and 270°.
pub(super) const QUARTER_TURNS: [DVec2; 4] = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];

/// The unit vector at `angle_deg`. It is exact at quarter turns, so that a box turned by 90° still lies flush with a wall.
#[inline]
pub(crate) fn direction(angle_deg: f64) -> DVec2 {
    if angle_deg == 0.0 {
        return DVec2::X;
    }
    let quarters = (angle_deg / 90.0 + 0.5_f64.copysign(angle_deg)) as i64;
    let (sin, cos) = libm::sincos((angle_deg - quarters as f64 * 90.0).to_radians());
    QUARTER_TURNS[(quarters & 3) as usize].rotate(DVec2::new(cos, sin))
}
