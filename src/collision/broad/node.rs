//! Sixteen boxes side by side.

use fearless_simd::{f32x16, mask32x16, prelude::*};
use glam::vec2;

use crate::collision::Aabb;

/// How many boxes a node holds.
pub(super) const LANES: usize = 16;

/// One box a lane. Unused lanes are NaN, which fails every comparison.
#[derive(Clone, Debug)]
#[repr(C, align(64))]
pub(super) struct Node {
    pub min_x: [f32; LANES],
    pub min_y: [f32; LANES],
    pub max_x: [f32; LANES],
    pub max_y: [f32; LANES],
    /// The item in each lane of a leaf; elsewhere the child node.
    pub below: [u32; LANES],
}

impl Node {
    pub const EMPTY: Self = {
        let unused = [f32::NAN; LANES];
        Self { min_x: unused, min_y: unused, max_x: unused, max_y: unused, below: [0; LANES] }
    };

    #[inline(always)]
    pub fn get(&self, lane: usize) -> Aabb {
        Aabb { min: vec2(self.min_x[lane], self.min_y[lane]), max: vec2(self.max_x[lane], self.max_y[lane]) }
    }

    #[inline(always)]
    pub fn set(&mut self, lane: usize, bounds: Aabb, below: u32) {
        [self.min_x[lane], self.min_y[lane]] = bounds.min.into();
        [self.max_x[lane], self.max_y[lane]] = bounds.max.into();
        self.below[lane] = below;
    }

    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> Boxes<S> {
        Boxes {
            min_x: self.min_x.simd_into(simd),
            min_y: self.min_y.simd_into(simd),
            max_x: self.max_x.simd_into(simd),
            max_y: self.max_y.simd_into(simd),
        }
    }
}

/// A node's boxes, in registers.
#[derive(Clone, Copy)]
pub(super) struct Boxes<S: Simd> {
    pub min_x: f32x16<S>,
    pub min_y: f32x16<S>,
    pub max_x: f32x16<S>,
    pub max_y: f32x16<S>,
}

impl<S: Simd> Boxes<S> {
    /// The lanes that overlap or touch `area`.
    #[inline(always)]
    pub fn meeting(&self, area: Aabb) -> mask32x16<S> {
        self.min_x.simd_le(area.max.x)
            & self.min_y.simd_le(area.max.y)
            & self.max_x.simd_ge(area.min.x)
            & self.max_y.simd_ge(area.min.y)
    }

    /// The lanes in use.
    #[inline(always)]
    pub fn used(&self) -> Lanes {
        Lanes::of(self.min_x.simd_le(self.max_x))
    }

    /// The box around all lanes.
    #[inline(always)]
    pub fn bounds(&self) -> Aabb {
        Aabb {
            min: vec2(self.min_x.reduce_min_precise(), self.min_y.reduce_min_precise()),
            max: vec2(self.max_x.reduce_max_precise(), self.max_y.reduce_max_precise()),
        }
    }
}

/// A set of lanes, one bit each, which iterates in ascending order.
#[derive(Clone, Copy, Default)]
pub(crate) struct Lanes(pub u16);

impl Lanes {
    #[inline(always)]
    pub fn of<S: Simd>(mask: mask32x16<S>) -> Self {
        Self(mask.to_bitmask() as u16)
    }

    /// Those of them that come after `lane`.
    #[inline(always)]
    pub fn after(self, lane: usize) -> Self {
        Self(self.0 & (!1 << lane))
    }

    #[inline(always)]
    pub fn has(self, lane: usize) -> bool {
        self.0 >> lane & 1 == 1
    }

    #[inline(always)]
    pub fn size(self) -> usize {
        self.0.count_ones() as usize
    }
}

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

impl DoubleEndedIterator for Lanes {
    #[inline(always)]
    fn next_back(&mut self) -> Option<usize> {
        let lane = self.0.checked_ilog2()?;
        self.0 ^= 1 << lane;
        Some(lane as usize)
    }
}
