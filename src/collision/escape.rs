//! The shortest way out of several convex pieces at once.
//!
//! The way out of one piece may lead into its neighbour, as it does between two tiles of a wall. So each likely
//! direction is followed until it comes clear of them all, and the shortest wins.

use glam::DVec2;

use super::EPSILON;
use super::descent::ENOUGH;
use super::pair::Separation;
use super::placed::Placed;

/// Pushes out of the deepest piece, one after another. Two leave a corner; the third is for a bevel.
const MAX_PUSHES: usize = 3;
/// The most pieces that one direction is followed through, which bounds the cost of being buried in a huge wall.
const MAX_STEPS: usize = 1024;

/// A shape, and what it may be stuck in.
pub(crate) struct Surroundings<'a, F> {
    pub body: Placed<'a>,
    /// Visits at least every solid that the shape it is given may overlap.
    pub solids_near: F,
    /// Overlaps no deeper than this, in px, count as clear.
    pub slop: f64,
}

impl<F: Fn(&Placed, &mut dyn FnMut(&Placed))> Surroundings<'_, F> {
    /// The shortest move found that frees the shape. `None` if it is free already, or buried beyond reach.
    pub(crate) fn way_out(&self) -> Option<DVec2> {
        self.deepest(DVec2::ZERO).and_then(|deepest| self.way_out_of(deepest, DVec2::ZERO))
    }

    /// [`Self::way_out`], where the worst overlap is known. `hint` is one more direction worth trying, or zero.
    pub(super) fn way_out_of(&self, deepest: Separation, hint: DVec2) -> Option<DVec2> {
        let first_push = deepest.normal * -deepest.gap;
        let mut best = self.pushed_out(first_push);
        if best == Some(first_push) {
            return best;
        }
        let axes = [DVec2::NEG_Y, DVec2::NEG_X, DVec2::X, DVec2::Y];
        let slanted = (!axes.contains(&deepest.normal)).then_some(deepest.normal);
        for direction in hint.try_normalize().into_iter().chain(axes).chain(slanted) {
            let limit = best.map_or(f64::INFINITY, |best| best.length() - self.slop);
            best = self.distance_out(direction, limit).map(|distance| direction * distance).or(best);
        }
        best
    }

    /// The worst overlap after a move by `offset`.
    pub(crate) fn deepest(&self, offset: DVec2) -> Option<Separation> {
        let (body, mut margin, mut deepest) = (self.body.shifted(offset), -self.slop, None);
        (self.solids_near)(&body, &mut |solid| {
            body.pairs(solid, DVec2::ZERO, margin, |pair| {
                let separation = pair.separation();
                if separation.gap < margin {
                    (margin, deepest) = (separation.gap, Some(separation));
                }
                // Pieces that only tie are not worth a visit, and a mask has hundreds of them.
                margin - 2.0 * EPSILON
            });
        });
        deepest
    }

    /// How far it is to clear space along the unit vector `direction`, if that is under `limit`.
    fn distance_out(&self, direction: DVec2, limit: f64) -> Option<f64> {
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let (body, mut step) = (self.body.shifted(direction * distance), 0.0_f64);
            (self.solids_near)(&body, &mut |solid| {
                body.pairs(solid, DVec2::ZERO, -self.slop, |pair| {
                    if pair.separation().gap >= -self.slop {
                        return -self.slop;
                    }
                    step = step.max(pair.crossing(direction, 0.0).map_or(self.slop, |crossing| crossing.exit));
                    ENOUGH
                });
            });
            if step == 0.0 {
                return Some(distance);
            }
            distance += step;
            if distance >= limit {
                break;
            }
        }
        None
    }

    fn pushed_out(&self, mut offset: DVec2) -> Option<DVec2> {
        for _ in 0..MAX_PUSHES {
            let Some(deepest) = self.deepest(offset) else { return Some(offset) };
            offset -= deepest.normal * deepest.gap;
        }
        None
    }
}
