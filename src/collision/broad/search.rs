//! Questions about one box, ray or point.

use std::ops::ControlFlow;

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec2;

use super::node::{Boxes, Lanes};
use super::{Index, Waiting};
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
        let mut waiting = Waiting::<(u32, f32)>::new();
        waiting.push_if(!self.is_empty(), (self.root().unwrap_or(0) as u32, 0.0));
        while let Some((number, distance)) = waiting.pop() {
            if distance > reach {
                continue;
            }
            let node = &self.nodes[number as usize];
            let boxes = node.load(simd);
            let distances = match direction {
                Some(direction) => boxes.entries(origin, direction),
                None => boxes.distances(origin),
            };
            let first = waiting.len;
            for lane in Lanes(Lanes::of(distances.simd_le(reach)).0 & boxes.used().0) {
                waiting.push((node.below[lane], distances[lane]));
            }
            let children = &mut waiting.entries[first..waiting.len];
            children.sort_unstable_by(|a, b| b.1.total_cmp(&a.1));
            if (number as usize) < self.leaves {
                for &(item, distance) in children.iter().rev() {
                    if distance <= reach {
                        reach = reach.min(visit(item));
                    }
                }
                waiting.len = first;
            }
        }
        reach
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

    /// Where a ray enters each box; NaN for those that it misses.
    #[inline(always)]
    fn entries(&self, origin: Vec2, direction: Vec2) -> f32x16<S> {
        let (enter_x, leave_x) = crossing(self.min_x - origin.x, self.max_x - origin.x, direction.x);
        let (enter_y, leave_y) = crossing(self.min_y - origin.y, self.max_y - origin.y, direction.y);
        let enter = enter_x.max(enter_y).max(0.0) * UNDERESTIMATE;
        enter.simd_le(leave_x.min(leave_y)).select(enter, f32x16::splat(enter.simd, f32::NAN))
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
