//! Masks that are turned and scaled alike share a grid, and can be compared 64 pixels at a time.

use glam::{DVec2, IVec2};

use super::EPSILON;
use super::descent::unturned;
use super::mask::Mask;
use super::placed::Placed;
use super::shape::Part;

/// A move across more pixels than this, along and across together, is quicker to sweep than to rule out.
const SHORT_MOVE: f64 = 12.0;

/// Two masks, in the pixels of the first.
pub(super) struct SharedGrid<'a> {
    ours: &'a Mask,
    theirs: &'a Mask,
    /// From our top left corner to theirs.
    offset: DVec2,
    axis: DVec2,
    scale: DVec2,
}

impl<'a> SharedGrid<'a> {
    #[inline]
    pub fn of(first: &Placed<'a>, second: &Placed<'a>) -> Option<Self> {
        let ([Part::Pixels(ours, our_corner)], [Part::Pixels(theirs, their_corner)]) =
            (&first.geometry.parts[..], &second.geometry.parts[..])
        else {
            return None;
        };
        let Placed { axis, scale, .. } = *first;
        (axis == second.axis && scale == second.scale && !first.is_empty()).then(|| {
            let offset = unturned(second.position - first.position, axis) / scale + (their_corner - our_corner);
            Self { ours, theirs, offset, axis, scale }
        })
    }

    #[inline]
    pub fn overlaps(&self, touching_counts: bool) -> bool {
        self.overlaps_between(self.offset, self.offset, touching_counts)
    }

    /// Whether ours stays clear of theirs wherever it goes in the box around `motion`.
    #[inline]
    pub fn surely_misses(&self, motion: DVec2) -> bool {
        let shift = unturned(motion, self.axis) / self.scale;
        let (start, end) = (self.offset, self.offset - shift);
        shift.abs().element_sum() <= SHORT_MOVE
            && !self.overlaps_between(start.min(end) - EPSILON, start.max(end) + EPSILON, true)
    }

    /// Whether they overlap at some offset from `low` to `high`.
    #[inline]
    fn overlaps_between(&self, low: DVec2, high: DVec2, touching_counts: bool) -> bool {
        if !(low.cmple(self.ours.size().as_dvec2()) & high.cmpge(-self.theirs.size().as_dvec2())).all() {
            return false;
        }
        // Two unit squares overlap when they are less than 1 apart on both axes, so try the whole offsets that near.
        let reach = |end: DVec2| {
            let whole = end.as_ivec2();
            whole + IVec2::from(if touching_counts { end.cmpge(whole.as_dvec2()) } else { end.cmpgt(whole.as_dvec2()) })
        };
        let (low, high) = (-reach(-low), reach(high));
        (low.y..=high.y).any(|y| (low.x..=high.x).any(|x| self.ours.coincides(self.theirs, IVec2::new(x, y))))
    }
}
