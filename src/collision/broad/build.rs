//! Packs boxes into a tree, neighbours with neighbours.

use fearless_simd::{Level, dispatch, prelude::*};
use glam::Vec2;

use super::node::{LANES, Node};
use super::{Index, Sorter};
use crate::collision::Aabb;

/// The curve runs through a grid of this many bits a side, which leaves two bits of a key for the size class.
const GRID_BITS: u32 = 15;
/// Boxes this many octaves above the usual size are packed apart, lest each should inflate a leaf of small ones.
const LARGE_OCTAVES: [u32; 2] = [2, 5];
/// More boxes than this in one cell of the grid get a finer grid of their own.
const CROWDED: usize = 4 * LANES;

impl Index {
    /// Indexes `boxes`. Those that hold a NaN or are inside out meet nothing, and are left out.
    pub fn new(boxes: &[Aabb]) -> Self {
        let mut index = Self::default();
        index.rebuild(boxes, 0..boxes.len() as u32, &mut Vec::new(), &mut Sorter::default());
        index
    }

    /// Replaces the contents with the given `items` of `boxes`, reusing memory. `keys` is scratch space.
    pub(crate) fn rebuild(
        &mut self,
        boxes: &[Aabb],
        items: impl Iterator<Item = u32>,
        keys: &mut Vec<u64>,
        sorter: &mut Sorter,
    ) {
        keys.clear();
        items.filter(|&item| is_proper(boxes[item as usize])).for_each(|item| keys.push(item.into()));
        arrange(keys, boxes, sorter);
        dispatch!(Level::new(), simd => self.pack(simd, keys, boxes));
    }

    /// Gives each item a new name. One that gets none is found no more.
    pub(crate) fn rename(&mut self, name: impl Fn(u32) -> Option<u32>) {
        for leaf in &mut self.nodes[..self.leaves] {
            for lane in 0..LANES {
                match name(leaf.below[lane]) {
                    Some(item) => leaf.below[lane] = item,
                    None => leaf.set(lane, Node::EMPTY.get(0), 0),
                }
            }
        }
    }

    /// Empties it, keeping its memory.
    pub(crate) fn clear(&mut self) {
        self.nodes.clear();
        (self.leaves, self.len) = (0, 0);
    }

    #[inline(always)]
    fn pack<S: Simd>(&mut self, simd: S, keys: &[u64], boxes: &[Aabb]) {
        self.len = keys.len();
        self.leaves = keys.len().div_ceil(LANES);
        self.nodes.clear();
        self.nodes.reserve(self.leaves + self.leaves.div_ceil(LANES - 1));
        for keys in keys.chunks(LANES) {
            let leaf = self.nodes.push_mut(Node::EMPTY);
            for (lane, &key) in keys.iter().enumerate() {
                leaf.set(lane, boxes[item(key)], key as u32);
            }
        }
        let mut level = 0..self.leaves;
        while level.len() > 1 {
            for first in level.clone().step_by(LANES) {
                let mut parent = Node::EMPTY;
                for (lane, child) in (first..level.end).take(LANES).enumerate() {
                    parent.set(lane, self.nodes[child].load(simd).bounds(), child as u32);
                }
                self.nodes.push(parent);
            }
            level = level.end..self.nodes.len();
        }
    }
}

#[inline(always)]
fn is_proper(bounds: Aabb) -> bool {
    bounds.min.cmple(bounds.max).all()
}

/// A key has its place along the curve in the upper half, and its item in the lower.
#[inline(always)]
fn item(key: u64) -> usize {
    key as u32 as usize
}

/// Orders `keys` so that boxes near in space and in size are near in the list.
fn arrange(keys: &mut [u64], boxes: &[Aabb], sorter: &mut Sorter) {
    if keys.len() <= LANES {
        return;
    }
    dispatch!(Level::new(), _ => Grid::over(keys, boxes).place(keys, boxes));
    sorter.sort(keys, u32::BITS, 0);
    let all = keys.len();
    for cell in keys.chunk_by_mut(|a, b| a >> 32 == b >> 32) {
        if cell.len() > CROWDED && cell.len() < all {
            arrange(cell, boxes, sorter);
        }
    }
}

/// A square grid over the centres of some boxes.
struct Grid {
    origin: Vec2,
    cells_per_px: f32,
    /// The mean of the boxes' [`log_size`].
    usual_size: u32,
}

impl Grid {
    #[inline(always)]
    fn over(keys: &[u64], boxes: &[Aabb]) -> Self {
        let (mut min, mut max, mut sizes) = (Vec2::MAX, Vec2::MIN, 0);
        for &key in keys {
            let bounds = boxes[item(key)];
            (min, max) = (min.min(bounds.centre()), max.max(bounds.centre()));
            sizes += u64::from(log_size(bounds));
        }
        Self {
            origin: min,
            cells_per_px: ((1 << GRID_BITS) - 1) as f32 / (max - min).max_element().max(f32::EPSILON),
            usual_size: (sizes / keys.len() as u64) as u32,
        }
    }

    /// Gives each key its place: the largest class first, and each class along the curve.
    #[inline(always)]
    fn place(&self, keys: &mut [u64], boxes: &[Aabb]) {
        let [large, huge] = LARGE_OCTAVES.map(|octaves| self.usual_size + octaves * OCTAVE);
        for keys in keys.chunks_mut(LANES) {
            let mut chunk = Node::EMPTY;
            for (lane, &key) in keys.iter().enumerate() {
                chunk.set(lane, boxes[item(key)], key as u32);
            }
            let mut places = [0; LANES];
            for (lane, place) in places.iter_mut().enumerate() {
                let bounds = chunk.get(lane);
                let cell = (bounds.centre() - self.origin) * self.cells_per_px;
                let class = u32::from(log_size(bounds) < large) + u32::from(log_size(bounds) < huge);
                *place = class << (2 * GRID_BITS) | hilbert(whole(cell.x), whole(cell.y));
            }
            for (key, place) in keys.iter_mut().zip(places) {
                *key = u64::from(place) << 32 | item(*key) as u64;
            }
        }
    }
}

/// What doubling adds to a [`log_size`].
const OCTAVE: u32 = 1 << (f32::MANTISSA_DIGITS - 1);

/// Roughly the logarithm of a box's size: the bits of a float grow that way.
#[inline(always)]
fn log_size(bounds: Aabb) -> u32 {
    (bounds.size().element_sum() + 1.0).to_bits()
}

/// Rounds a grid coordinate by pushing its fraction out of the mantissa, which vectorises where a cast does not.
#[inline(always)]
fn whole(coordinate: f32) -> u32 {
    (coordinate + OCTAVE as f32).to_bits() & ((1 << GRID_BITS) - 1)
}

/// How far along the Hilbert curve a cell lies.
///
/// Each level of the curve mirrors or transposes all the levels below it. Those two states are found for every level
/// at once, by a prefix scan over the bits in rounds of 1, 2, 4 and 8 levels.
#[inline(always)]
fn hilbert(x: u32, y: u32) -> u32 {
    const ALL: u32 = (1 << GRID_BITS) - 1;
    let (differ, same, neither, only_x) = (x ^ y, ALL ^ x ^ y, ALL ^ (x | y), x & !y);
    let (mut a, mut b) = (differ | same >> 1, differ >> 1 ^ differ);
    let mut c = neither >> 1 ^ same & only_x >> 1 ^ neither;
    let mut d = differ & neither >> 1 ^ only_x >> 1 ^ only_x;
    for levels in [2, 4, 8] {
        (c, d) = (c ^ a & c >> levels ^ b & d >> levels, d ^ b & c >> levels ^ (a ^ b) & d >> levels);
        (a, b) = (a & a >> levels ^ b & b >> levels, a & b >> levels ^ b & (a ^ b) >> levels);
    }
    let high = (d ^ d >> 1) | (ALL ^ (differ | (c ^ c >> 1)));
    spread(high) << 1 | spread(differ)
}

/// Moves bit `n` to bit `2n`.
#[inline(always)]
fn spread(mut bits: u32) -> u32 {
    for (shift, mask) in [(8, 0x00ff_00ff), (4, 0x0f0f_0f0f), (2, 0x3333_3333), (1, 0x5555_5555)] {
        bits = (bits | bits << shift) & mask;
    }
    bits
}

#[cfg(test)]
mod tests {
    use super::hilbert;

    #[test]
    fn the_curve_steps_from_each_cell_to_a_neighbour() {
        for corner in [0, 64, 12_288, 32_704] {
            let mut cells: Vec<(u32, u32)> = (0..64 * 64).map(|n| (corner + n % 64, 4096 + n / 64)).collect();
            cells.sort_by_key(|&(x, y)| hilbert(x, y));
            assert!(cells.is_sorted_by(|a, b| a.0.abs_diff(b.0) + a.1.abs_diff(b.1) == 1));
        }
    }
}
