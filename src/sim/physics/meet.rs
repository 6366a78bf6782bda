//! Tests sixteen pairs of moving [`Body`]s at once, without a branch.
//!
//! Two rounded boxes meet where the difference of their centres is inside the sum of their forms, which is a rounded
//! box again. Only exactly rounded operations are used, so every instruction set gives the same bits.

use fearless_simd::{Level, dispatch, f32x8, f32x16, mask32x16, prelude::*, u32x16};

use super::body::{Body, EXACT};
use crate::collision::Pair;
use crate::collision::broad::Lanes;

/// How many pairs are tested at once.
pub(super) const BLOCK: usize = 16;
/// A factor well above what rounding does to a few products, so that a glance never overrules the full test.
const ROUNDING: f32 = 1.001;

/// How many blocks ahead bodies are fetched: about as long as memory takes to answer.
const LOOK_AHEAD: usize = 4;

/// What became of a block of pairs in this tick.
#[derive(Clone, Copy, Default)]
pub(super) struct Meetings {
    /// They overlap at the end, or met during the move having started apart.
    pub contacts: Lanes,
    /// Only the narrow phase can tell.
    pub unsure: Lanes,
    /// For each contact, the fraction of the tick at which it began.
    pub times: [f32; BLOCK],
}

/// Finds the few `pairs` of which there may be news. The rest plainly still overlap, or plainly stayed apart.
///
/// `touching` and `wanted` hold, for each block, the pairs that were in contact and those to pick in any case.
/// Writes their places in `pairs` to the front of `picked`, which needs a block to spare, and returns how many.
pub(super) fn sift(bodies: &[Body], pairs: &[Pair], touching: &[Lanes], wanted: &[Lanes], picked: &mut [u32]) -> usize {
    dispatch!(Level::new(), simd => {
        let (blocks, rest) = pairs.as_chunks::<BLOCK>();
        let mut padded = [Pair::new(0, 0); BLOCK];
        padded[..rest.len()].copy_from_slice(rest);
        let (mut places, mut count) = (u32x16::from_fn(simd, |lane| lane as u32), 0);
        for (nth, (touching, wanted)) in touching.iter().zip(wanted).enumerate() {
            let (block, used) = blocks.get(nth).map_or((&padded, !(!0 << rest.len())), |block| (block, !0));
            blocks.get(nth + LOOK_AHEAD).into_iter().for_each(|later| fetch(simd, bodies, later));
            let sum = Sum::of(simd, bodies, block, false);
            let (inside, near) = sum.glance();
            let news = Lanes(((touching.0 & !inside.0) | (!touching.0 & near.0) | wanted.0) & used);
            places.compress(mask32x16::from_bitmask(simd, news.0.into())).store_slice(&mut picked[count..][..BLOCK]);
            (places, count) = (places + BLOCK as u32, count + news.size());
        }
        count
    })
}

/// Has the second body of each pair brought into the cache, without waiting for it. The first ones come in order.
#[inline(always)]
fn fetch(simd: impl Simd, bodies: &[Body], pairs: &[Pair; BLOCK]) {
    #[cfg(target_arch = "x86_64")]
    {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        fearless_simd::kernel!(
            #[inline(always)]
            fn hint(_sse: Sse2, body: *const Body) {
                _mm_prefetch::<_MM_HINT_T1>(body.cast());
            }
        );
        if let Some(sse) = simd.level().as_sse2() {
            pairs.iter().for_each(|pair| hint(sse, bodies.as_ptr().wrapping_add(pair.items()[1] as usize)));
        }
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = (simd, bodies, pairs);
}

/// Tests a block of pairs in full.
pub(super) fn test(bodies: &[Body], pairs: &[Pair; BLOCK], touching_counts: bool) -> Meetings {
    dispatch!(Level::new(), simd => Sum::of(simd, bodies, pairs, touching_counts).meetings())
}

/// The second body of each pair as a point, moving against the first grown by the second's form.
struct Sum<S: Simd> {
    end: [f32x16<S>; 2],
    start: [f32x16<S>; 2],
    half: [f32x16<S>; 2],
    radius: f32x16<S>,
    fit: f32x16<S>,
    /// Set in every lane if a shared boundary is a contact.
    touching_counts: mask32x16<S>,
}

impl<S: Simd> Sum<S> {
    #[inline(always)]
    fn of(simd: S, bodies: &[Body], pairs: &[Pair; BLOCK], touching_counts: bool) -> Self {
        let signs = f32x8::simd_from(simd, [-1.0, -1.0, -1.0, -1.0, 1.0, 1.0, 1.0, 1.0]);
        let signs = signs.combine(signs);
        let mut rows = [signs; 8];
        for (row, [one, other]) in rows.iter_mut().zip(pairs.as_chunks().0) {
            let ([a, b], [c, d]) = (one.items(), other.items());
            let firsts = load(simd, bodies, a).combine(load(simd, bodies, c));
            *row = firsts + load(simd, bodies, b).combine(load(simd, bodies, d)) * signs;
        }
        // Three rounds of splitting even from odd turn sixteen records of eight fields into eight fields of sixteen.
        let [end_x, end_y, start_x, start_y, half_x, half_y, radius, fit] = unshuffle(unshuffle(unshuffle(rows)));
        let touching_counts = mask32x16::splat(simd, touching_counts);
        Self { end: [end_x, end_y], start: [start_x, start_y], half: [half_x, half_y], radius, fit, touching_counts }
    }

    /// The pairs that surely overlap at the end, and those that may have touched at some time.
    #[inline(always)]
    fn glance(&self) -> (Lanes, Lanes) {
        let ([x, y], radius_squared) = (self.end, self.radius * self.radius);
        let (beyond_x, beyond_y) = (x.abs() - self.half[0], y.abs() - self.half[1]);
        let (out_x, out_y) = (beyond_x.max(0.0).copysign(x), beyond_y.max(0.0).copysign(y));
        let out_squared = out_x * out_x + out_y * out_y;
        let inside = out_squared.simd_lt(radius_squared) | beyond_x.max(beyond_y).simd_lt(0.0);
        // The whole move is clear if both its ends are beyond the tangent that is nearest to where it ends.
        let least = out_squared.min(out_squared + out_x * (self.start[0] - x) + out_y * (self.start[1] - y));
        let clear = (least * least.abs()).simd_gt(radius_squared * out_squared * ROUNDING);
        (Lanes::of(inside & self.fit.simd_eq(EXACT)), Lanes::of(!clear & self.fit.simd_ge(EXACT)))
    }

    #[inline(always)]
    fn meetings(&self) -> Meetings {
        let (at_start, at_end) = (self.contains(self.start), self.contains(self.end));
        let (hit, time) = self.sweep();
        let zero = f32x16::splat(time.simd, 0.0);
        Meetings {
            contacts: Lanes::of((at_end | (hit & !at_start)) & self.fit.simd_eq(EXACT)),
            unsure: Lanes::of((at_end | hit | at_start) & self.fit.simd_gt(EXACT)),
            times: at_start.select(zero, hit.select(time, zero + 1.0)).into(),
        }
    }

    /// `a < b`, or `a <= b` if touching counts.
    #[inline(always)]
    fn below(&self, a: f32x16<S>, b: f32x16<S>) -> mask32x16<S> {
        a.simd_lt(b) | (a.simd_eq(b) & self.touching_counts)
    }

    #[inline(always)]
    fn contains(&self, [x, y]: [f32x16<S>; 2]) -> mask32x16<S> {
        let (x, y) = (x.abs() - self.half[0], y.abs() - self.half[1]);
        let (out_x, out_y) = (x.max(0.0), y.max(0.0));
        self.below(out_x * out_x + out_y * out_y, self.radius * self.radius) | x.max(y).simd_lt(0.0)
    }

    /// Whether a point that starts outside gets in during its move, and when.
    #[inline(always)]
    fn sweep(&self) -> (mask32x16<S>, f32x16<S>) {
        let ([x, y], radius) = (self.start, self.radius);
        let (dx, dy) = (self.end[0] - x, self.end[1] - y);
        let (enter_x, leave_x) = self.crossing(x, dx, self.half[0] + radius);
        let (enter_y, leave_y) = self.crossing(y, dy, self.half[1] + radius);
        let (enter, leave) = (enter_x.max(enter_y).max(0.0), leave_x.min(leave_y));

        // Whatever enters the bounds by a corner can only get in through that corner's arc.
        let (enter_x, enter_y) = (x + dx * enter, y + dy * enter);
        let by_corner = enter_x.abs().simd_gt(self.half[0]) & enter_y.abs().simd_gt(self.half[1]) & radius.simd_gt(0.0);
        let (x, y) = (x - self.half[0].copysign(enter_x), y - self.half[1].copysign(enter_y));
        let (speed_squared, approach, aside) = (dx * dx + dy * dy, -(x * dx + y * dy), x * dy - y * dx);
        let (miss_squared, reach_squared) = (aside * aside, speed_squared * radius * radius);
        let arc_time = (approach - (reach_squared - miss_squared).abs().sqrt()) / speed_squared;
        let hits_arc = self.below(miss_squared, reach_squared) & approach.simd_gt(0.0);

        let time = by_corner.select(arc_time, enter);
        let hit = self.below(enter, leave) & (hits_arc | !by_corner) & time.simd_lt(1.0);
        // The sum turns -0 into 0, which `max` leaves to the processor.
        (hit, time.max(0.0) + 0.0)
    }

    /// When a coordinate comes within `reach` of zero, and when it leaves.
    #[inline(always)]
    fn crossing(&self, start: f32x16<S>, step: f32x16<S>, reach: f32x16<S>) -> (f32x16<S>, f32x16<S>) {
        let (still, ever) = (step.simd_eq(0.0), f32x16::splat(step.simd, f32::INFINITY));
        let ahead = reach.copysign(step);
        let stays = self.below(start.abs(), reach).select(ever, -ever);
        (still.select(-ever, (-ahead - start) / step), still.select(stays, (ahead - start) / step))
    }
}

#[inline(always)]
fn load<S: Simd>(simd: S, bodies: &[Body], slot: u32) -> f32x8<S> {
    let body = bodies.get(slot as usize).unwrap_or_else(|| {
        std::hint::cold_path();
        &Body::TILE
    });
    f32x8::load_array_ref(simd, bytemuck::cast_ref(body))
}

#[inline(always)]
fn unshuffle<S: Simd>([a, b, c, d, e, f, g, h]: [f32x16<S>; 8]) -> [f32x16<S>; 8] {
    let (ab, cd, ef, gh) = (a.deinterleave(b), c.deinterleave(d), e.deinterleave(f), g.deinterleave(h));
    [ab.0, cd.0, ef.0, gh.0, ab.1, cd.1, ef.1, gh.1]
}
