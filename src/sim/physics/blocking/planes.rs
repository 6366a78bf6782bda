//! Bends a move to fit the surfaces that a mover is pressed against.

use glam::DVec2;

/// The upward part of the normal of the steepest slope that counts as ground: the cosine of 50°, so that 45° is well within.
const GROUND_NORMAL: f64 = 0.642;
/// How far that slope rises for each px across.
pub(super) const STEEPEST_GROUND: f64 = 1.2;
/// Speeds into a surface under this are rounding noise, in px a tick or a second.
pub(super) const NOISE: f64 = 1e-7;
/// A closing wedge may squeeze a mover out at up to this many times its own speed. A sharper one crushes it.
const MAX_SQUEEZE: f64 = 8.0;

/// Whether a surface that faces this way can be stood on.
pub(super) fn is_ground(normal: DVec2) -> bool {
    normal.y <= -GROUND_NORMAL
}

/// A surface that a mover must not go into.
#[derive(Clone, Copy, Debug)]
pub(super) struct Plane {
    pub normal: DVec2,
    /// The least that the mover has to go along `normal`, which is what the surface itself does.
    pub least: f64,
}

impl Plane {
    fn shortfall(&self, wish: DVec2) -> f64 {
        self.least - self.normal.dot(wish)
    }

    /// A walker keeps its pace on any ground, and gains no height from a slope too steep to stand on.
    fn bend(&self, wish: DVec2, walks: bool) -> DVec2 {
        let shortfall = self.shortfall(wish);
        let slid = wish + self.normal * shortfall;
        if walks && is_ground(self.normal) {
            DVec2::new(wish.x, wish.y + shortfall / self.normal.y)
        } else if walks && slid.y < wish.y.min(0.0) {
            DVec2::new(wish.x + shortfall / self.normal.x, wish.y)
        } else {
            slid
        }
    }

    /// The one move that just keeps up with both.
    fn corner(&self, other: &Self) -> DVec2 {
        (self.normal * other.least - other.normal * self.least).perp() / self.normal.perp_dot(other.normal)
    }
}

/// The move nearest to `wish` that goes into none of the planes. `None` if they leave no room.
pub(super) fn fit(wish: DVec2, planes: &[Plane], walks: bool) -> Option<DVec2> {
    let allowed = |step: DVec2| planes.iter().all(|plane| plane.shortfall(step) <= NOISE);
    if allowed(wish) {
        return Some(wish);
    }
    let mut bent = planes.iter().filter(|plane| plane.shortfall(wish) > 0.0).map(|plane| plane.bend(wish, walks));
    bent.find(|&step| allowed(step)).or_else(|| {
        let fastest = planes.iter().fold(wish.length(), |fastest, plane| fastest.max(plane.least.abs())) * MAX_SQUEEZE;
        let corners = planes.iter().enumerate().flat_map(|(i, a)| planes[..i].iter().map(move |b| a.corner(b)));
        let possible = corners.chain([DVec2::ZERO]).filter(|&step| step.length() <= fastest && allowed(step));
        possible.min_by(|a, b| a.distance_squared(wish).total_cmp(&b.distance_squared(wish)))
    })
}
