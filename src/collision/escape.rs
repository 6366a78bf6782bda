//! The shortest way out of several convex pieces at once.
//!
//! The way out of one piece may lead into its neighbour, as it does between two tiles of a wall. So each likely
//! direction is followed until it comes clear of them all, and the shortest wins.

use glam::DVec2;

use super::pair::{PiecePair, Separation};

/// Pushes out of the deepest piece, one after another. Two leave a corner; the rest are for sharp wedges.
const MAX_PUSHES: usize = 8;
/// The most pieces that one direction is followed through, which bounds the cost of being buried in a huge wall.
const MAX_STEPS: usize = 1024;

/// What a shape is stuck in.
pub(crate) struct Surroundings<F> {
    /// Given a move of the shape, visits every pair of pieces that overlaps after it.
    pub pairs_at: F,
    /// Overlaps no deeper than this, in px, count as clear.
    pub slop: f64,
}

impl<F: Fn(DVec2, &mut dyn FnMut(&PiecePair))> Surroundings<F> {
    /// The shortest move found that frees the shape. `None` if it is free already, or buried beyond reach.
    ///
    /// `hint` is one more direction worth trying, or zero.
    pub(crate) fn way_out(&self, hint: DVec2) -> Option<DVec2> {
        let deepest = self.deepest(DVec2::ZERO)?;
        let first_push = deepest.normal * -deepest.gap;
        let mut best = self.pushed_out(first_push);
        if best == Some(first_push) {
            return best;
        }
        let axes = [DVec2::NEG_Y, DVec2::NEG_X, DVec2::X, DVec2::Y];
        for direction in axes.into_iter().chain([deepest.normal]).chain(hint.try_normalize()) {
            let limit = best.map_or(f64::INFINITY, |best| best.length() - self.slop);
            best = self.distance_out(direction, limit).map(|distance| direction * distance).or(best);
        }
        best
    }

    /// The worst overlap after a move by `offset`.
    pub(crate) fn deepest(&self, offset: DVec2) -> Option<Separation> {
        let mut deepest: Option<Separation> = None;
        (self.pairs_at)(offset, &mut |pair| {
            let separation = pair.separation();
            if separation.gap < deepest.map_or(-self.slop, |deepest| deepest.gap) {
                deepest = Some(separation);
            }
        });
        deepest
    }

    /// How far it is to clear space along the unit vector `direction`, if that is under `limit`.
    pub(crate) fn distance_out(&self, direction: DVec2, limit: f64) -> Option<f64> {
        let mut distance = 0.0;
        for _ in 0..MAX_STEPS {
            let mut step = 0.0_f64;
            (self.pairs_at)(direction * distance, &mut |pair| {
                if pair.separation().gap < -self.slop {
                    step = step.max(pair.crossing(direction, 0.0).map_or(self.slop, |crossing| crossing.exit));
                }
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
