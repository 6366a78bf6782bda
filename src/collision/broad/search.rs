//! Questions about one box, ray or point.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch, f32x16, mask32x16, prelude::*};
use glam::Vec2;

use super::node::{Boxes, Lanes};
use super::{Index, MAX_DEPTH, Waiting};
use crate::collision::Aabb;

/// Distances to boxes are shortened by this factor, so that rounding never hides an item that ties for nearest.
const UNDERESTIMATE: f32 = 1.0 - 1e-5;

impl Index {
    /// Visits each item whose box overlaps or touches `area`, in no particular order, until `visit` breaks.
    pub fn meeting(&self, area: Aabb, visit: &mut dyn FnMut(u32) -> ControlFlow<()>) -> ControlFlow<()> {
        dispatch!(Level::new(), simd => self.walk_area(simd, area, visit))
    }

    /// Visits the items whose boxes a ray enters within `reach` lengths of `direction`, roughly nearest first.
    /// `visit` returns the reach that is still of interest, which is the nearest hit so far; so does this.
    pub fn along_ray(&self, origin: Vec2, direction: Vec2, reach: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32 {
        dispatch!(Level::new(), simd => self.walk_outward(simd, origin, Some(direction), reach, visit))
    }

    /// Visits the items whose boxes are within `reach` of `point`, roughly nearest first.
    /// `visit` returns the reach that is still of interest, which is the least distance so far; so does this.
    pub fn near(&self, point: Vec2, reach: f32, visit: &mut dyn FnMut(u32) -> f32) -> f32 {
        dispatch!(Level::new(), simd => self.walk_outward(simd, point, None, reach, visit))
    }

    #[inline(always)]
    fn walk_area<S: Simd>(
        &self,
        simd: S,
        area: Aabb,
        visit: &mut dyn FnMut(u32) -> ControlFlow<()>,
    ) -> ControlFlow<()> {
        let mut waiting = Waiting::new();
        let mut next = self.root().map(|root| root as u32);
        while let Some(number) = next {
            let node = &self.nodes[number as usize];
            for lane in Lanes::of(node.load(simd).meeting(area)) {
                if (number as usize) < self.leaves {
                    visit(node.below[lane])?;
                } else {
                    waiting.push(node.below[lane]);
                }
            }
            next = waiting.pop();
        }
        ControlFlow::Continue(())
    }

    /// Walks away from `origin`, along `direction` or with none in every direction.
    #[inline(always)]
    fn walk_outward<S: Simd>(
        &self,
        simd: S,
        origin: Vec2,
        direction: Option<Vec2>,
        mut reach: f32,
        visit: &mut dyn FnMut(u32) -> f32,
    ) -> f32 {
        let Some(root) = self.root() else { return reach };
        let never = f32x16::splat(simd, f32::INFINITY);
        // Each node on the way down, with the distances to those of its lanes that are yet to be visited.
        let (mut path, mut depth, mut entered) = ([(root, never); MAX_DEPTH], 0, Some(root));
        loop {
            if let Some(number) = entered.take() {
                let boxes = self.nodes[number].load(simd);
                let distances = match direction {
                    Some(direction) => boxes.entries(origin, direction),
                    None => boxes.distances(origin),
                };
                path[depth] = (number, boxes.min_x.simd_le(boxes.max_x).select(distances, never));
                depth += 1;
            }
            let Some((number, distances)) = path[..depth].last_mut() else { return reach };
            let nearest = distances.simd_le(distances.reduce_min_precise().min(reach).min(f32::MAX));
            let Some(lane) = Lanes::of(nearest).next() else {
                depth -= 1;
                continue;
            };
            *distances = mask32x16::from_bitmask(simd, 1 << lane).select(never, *distances);
            let below = self.nodes[*number].below[lane];
            if *number < self.leaves {
                reach = reach.min(visit(below));
            } else {
                entered = Some(below as usize);
            }
        }
    }
}

impl<S: Simd> Boxes<S> {
    /// How far each box is from `point`.
    #[inline(always)]
    fn distances(&self, point: Vec2) -> f32x16<S> {
        let x = (self.min_x - point.x).max(-self.max_x + point.x).max(0.0);
        let y = (self.min_y - point.y).max(-self.max_y + point.y).max(0.0);
        (x * x + y * y).sqrt() * UNDERESTIMATE
    }

    /// Where a ray enters each box; infinity for those that it misses.
    #[inline(always)]
    fn entries(&self, origin: Vec2, direction: Vec2) -> f32x16<S> {
        let (enter_x, leave_x) = crossing(self.min_x - origin.x, self.max_x - origin.x, direction.x);
        let (enter_y, leave_y) = crossing(self.min_y - origin.y, self.max_y - origin.y, direction.y);
        let enter = enter_x.max(enter_y).max(0.0) * UNDERESTIMATE;
        enter.simd_le(leave_x.min(leave_y)).select(enter, f32x16::splat(enter.simd, f32::INFINITY))
    }
}

/// When something that leaves 0 at `speed` enters and leaves each range from `low` to `high`.
#[inline(always)]
fn crossing<S: Simd>(low: f32x16<S>, high: f32x16<S>, speed: f32) -> (f32x16<S>, f32x16<S>) {
    if speed == 0.0 {
        let (zero, ever) = (f32x16::splat(low.simd, 0.0), f32x16::splat(low.simd, f32::INFINITY));
        return (zero, (low.simd_le(zero) & high.simd_ge(zero)).select(ever, -ever));
    }
    let (low, high) = (low / speed, high / speed);
    (low.min(high), low.max(high))
}
