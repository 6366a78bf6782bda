//! Many sprites at once, in arrays that the compiler turns into vector instructions.
//!
//! It does so only while a loop over [`Batch::lanes`] has no branch or call, and touches nothing but four-byte lanes
//! of one struct. So what such a loop uses is `#[inline(always)]`, and has no use for glam's own vector types.

use std::ops::Range;

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};

use super::atlas::Stamp;
use super::canvas::{Axes, Canvas, Screen};
use super::list::{Quad, Tint};
use crate::collision::Aabb;

/// Enough to pay for starting each loop and waiting for each column, and few enough to stay in the cache.
pub(super) const LANES: usize = 256;
pub(super) type Lanes<T> = [T; LANES];

#[derive(Zeroable)]
pub(super) struct Pairs([Lanes<f32>; 2]);

impl Pairs {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Vec2 {
        Vec2::new(self.0[0][lane], self.0[1][lane])
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, pair: Vec2) {
        (self.0[0][lane], self.0[1][lane]) = (pair.x, pair.y);
    }
}

/// [`Axes`] in lanes.
#[derive(Zeroable)]
pub(super) struct Placements {
    pub right: Pairs,
    pub down: Pairs,
    pub at: Pairs,
}

impl Placements {
    #[inline(always)]
    pub fn get(&self, lane: usize) -> Axes {
        Axes { right: self.right.get(lane), down: self.down.get(lane), at: self.at.get(lane) }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, placement: Axes) {
        self.right.set(lane, placement.right);
        self.down.set(lane, placement.down);
        self.at.set(lane, placement.at);
    }
}

/// Stamps, each with a placement and a tint.
#[derive(Zeroable)]
pub(super) struct Batch {
    pub len: usize,
    pub tints: Lanes<Tint>,
    pub placements: Placements,
    rects: [Pairs; 2],
    texels: Lanes<[u16; 4]>,
    /// The placed rectangles, in the target's pixels.
    covered: Placements,
}

impl Batch {
    #[inline(always)]
    pub fn lanes(&self) -> Range<usize> {
        0..self.len.min(LANES)
    }

    /// With no stamp, the lane shows nothing.
    #[inline(always)]
    pub fn set_stamp(&mut self, lanes: Range<usize>, stamp: Option<Stamp>) {
        let Some(Stamp { rect, texels }) = stamp else { return self.tints[lanes].fill(Tint::BLANK) };
        for lane in lanes.clone() {
            self.rects[0].set(lane, rect.min);
            self.rects[1].set(lane, rect.max);
        }
        self.texels[lanes].fill(texels);
    }

    /// Takes the placements through `lens`, and returns a quad for each lane: a blank one where it is out of sight.
    #[inline(always)]
    pub fn quads<'a>(&'a mut self, canvas: &Canvas, lens: &Affine2) -> impl Iterator<Item = Quad> + use<'a> {
        let screen = Screen::of(canvas, lens);
        for lane in self.lanes() {
            let rect = Aabb { min: self.rects[0].get(lane), max: self.rects[1].get(lane) };
            let (covered, is_seen) = screen.cover(rect, self.placements.get(lane));
            self.covered.set(lane, covered);
            self.tints[lane] = self.tints[lane].only_if(is_seen);
        }
        let batch = &*self;
        batch.lanes().map(move |lane| batch.covered.get(lane).quad(batch.texels[lane], batch.tints[lane]))
    }
}

/// The nearest whole number, in the low bits of the first result, and as the second.
#[inline(always)]
pub(super) fn nearest_whole(number: f32) -> (u32, f32) {
    /// Floats of this size are whole numbers.
    const COARSE: f32 = 1.5 * (1 << 23) as f32;
    ((number + COARSE).to_bits(), number + COARSE - COARSE)
}

/// [`direction`](crate::collision::direction) for lanes: as exact at quarter turns, and within a millionth elsewhere.
#[inline(always)]
pub(super) fn facing(angle_deg: f32) -> Vec2 {
    let (bits, quarters) = nearest_whole(angle_deg * (1.0 / 90.0));
    let rest = (angle_deg - quarters * 90.0).clamp(-46.0, 46.0).to_radians();
    let square = rest * rest;
    let sin = rest * (1.0 + square * (-1.0 / 6.0 + square * (1.0 / 120.0 + square * (-1.0 / 5040.0))));
    let cos = 1.0 + square * (-0.5 + square * (1.0 / 24.0 + square * (-1.0 / 720.0 + square * (1.0 / 40_320.0))));
    let within_half = if bits & 1 == 0 { Vec2::new(cos, sin) } else { Vec2::new(-sin, cos) };
    within_half * if bits & 2 == 0 { 1.0 } else { -1.0 }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::collision::direction;

    #[test]
    fn pictures_face_the_way_that_colliders_do() {
        for angle in (-20_000..20_000).map(|step| step as f32 * 0.25) {
            let tolerance = if angle % 90.0 == 0.0 { 0.0 } else { 1e-6 };
            assert!(facing(angle).abs_diff_eq(direction(angle.into()).as_vec2(), tolerance), "{angle}");
        }
        assert!(facing(3e30).is_normalized());
    }
}
