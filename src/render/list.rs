//! The quads of one frame, and the order in which they are drawn.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

use crate::collision::broad::Sorter;

/// One instance: a parallelogram in the target's pixels, showing a rectangle of the atlas.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Quad {
    /// Where the rectangle's top left goes.
    pub corner: Vec2,
    /// Where its top and left edges run from there.
    pub edges: [Vec2; 2],
    /// The rectangle's left, top, right and bottom.
    pub texels: [u16; 4],
    pub tint: Tint,
}

/// What a quad's texels are multiplied by: premultiplied RGBA. With an alpha of 0 they add light.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Pod, Zeroable)]
#[repr(transparent)]
pub(super) struct Tint(u32);

impl Tint {
    pub const WHITE: Self = Self(u32::MAX);
    pub const BLACK: Self = Self::new([0, 0, 0, 255]);

    /// From straight alpha.
    #[inline]
    pub const fn new(color: [u8; 4]) -> Self {
        Self(u32::from_ne_bytes(premultiply(color)))
    }

    /// From straight alpha, multiplied by `alpha`.
    #[inline]
    pub fn faded(color: [u8; 4], alpha: f32) -> Self {
        if alpha == 1.0 { Self::new(color) } else { Self::mixed(Vec4::from(color.map(f32::from)), alpha) }
    }

    /// Likewise, from channels that run from 0 to 255.
    #[inline]
    pub fn mixed(color: Vec4, alpha: f32) -> Self {
        let alpha = (color.w * alpha / 255.0).clamp(0.0, 1.0);
        Self(u32::from_ne_bytes(to_bytes(color.with_w(255.0) * alpha)))
    }

    /// Hides nothing of what lies behind, if `additive`.
    #[inline]
    pub const fn adding(self, additive: bool) -> Self {
        Self(self.0 & u32::from_ne_bytes([255, 255, 255, if additive { 0 } else { 255 }]))
    }

    #[inline]
    pub const fn is_invisible(self) -> bool {
        self.0 == 0
    }
}

/// Rounds channels that run from 0 to 255.
#[inline(always)]
pub(super) fn to_bytes(channels: Vec4) -> [u8; 4] {
    /// Added to a byte's value, it leaves the nearest whole number in the float's lowest bits.
    const TO_BYTE: f32 = (1 << 23) as f32;
    (channels + TO_BYTE).to_array().map(|sum| sum.to_bits() as u8)
}

/// Multiplies a colour by its alpha, to the nearest byte.
#[inline]
pub(super) const fn premultiply(color: [u8; 4]) -> [u8; 4] {
    const fn times(channel: u8, alpha: u8) -> u8 {
        ((channel as u16 * alpha as u16 + 127) / 255) as u8
    }
    match color {
        [.., 255] => color,
        [r, g, b, a] => [times(r, a), times(g, a), times(b, a), a],
    }
}

/// What covers what, whatever their `z`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Plane {
    World,
    Hud,
    Hitboxes,
    /// The window's own parts: bars, notices and errors.
    Window,
}

/// A place in the drawing order: by plane, then `z`, then depth, then creation. Equals keep the order of their pushing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Order {
    plane: Plane,
    rank: Rank,
}

/// The order within a plane, the most significant first.
type Rank = [u32; 3];

impl Order {
    #[inline(always)]
    pub fn new(plane: Plane, z: f32, depth: f32, creation: u32) -> Self {
        Self { plane, rank: [sortable(z), sortable(depth), creation] }
    }

    /// Before every entity of that `z`.
    pub fn under(plane: Plane, z: f32) -> Self {
        Self::new(plane, z, f32::NEG_INFINITY, 0)
    }

    /// After every entity of that `z`.
    pub fn over(plane: Plane, z: f32) -> Self {
        Self::new(plane, z, f32::INFINITY, 0)
    }
}

/// Bits that compare as the number does, -0 equal to 0. Round numbers keep their trailing zeros, which need no sorting.
#[inline(always)]
fn sortable(number: f32) -> u32 {
    const ZERO: u32 = 1 << 31;
    let size = number.abs().to_bits();
    if number.is_sign_negative() { ZERO - size } else { ZERO + size }
}

/// Quads gathered in any order. Its memory is kept from frame to frame.
#[derive(Default)]
pub(super) struct List {
    planes: [Pile; Plane::Window as usize + 1],
    sorting: Sorting,
}

/// The quads of one plane.
#[derive(Default)]
struct Pile {
    quads: Vec<Quad>,
    /// A whole burst, caption or layer of tiles is one run, and is sorted as one.
    runs: Vec<Run>,
    /// The runs that `sorted` was made from.
    last_runs: Vec<Run>,
    /// Indices of runs, from back to front.
    sorted: Vec<u32>,
}

/// Quads of one rank that were pushed one after another.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Run {
    rank: Rank,
    start: u32,
}

impl List {
    pub fn clear(&mut self) {
        for pile in &mut self.planes {
            pile.quads.clear();
            pile.runs.clear();
        }
    }

    #[inline(always)]
    pub fn push(&mut self, Order { plane, rank }: Order, quad: Quad) {
        let Pile { quads, runs, .. } = &mut self.planes[plane as usize];
        // Field by field, since reading at once what was just written in parts stalls the processor.
        if runs.last().is_none_or(|last| last.rank[2] != rank[2] || last.rank[1] != rank[1] || last.rank[0] != rank[0])
        {
            runs.push(Run { rank, start: quads.len() as u32 });
        }
        quads.push(quad);
    }

    /// Replaces the contents of `out` with the quads from back to front. It sorts only when their order has changed.
    pub fn arrange(&mut self, out: &mut Vec<Quad>) {
        out.clear();
        for Pile { quads, runs, last_runs, sorted } in &mut self.planes {
            if bytemuck::cast_slice::<_, u8>(runs) != bytemuck::cast_slice::<_, u8>(last_runs) {
                self.sorting.sort(runs, sorted);
            }
            if sorted.is_sorted() && out.is_empty() && !quads.is_empty() {
                std::mem::swap(out, quads);
            } else if runs.len() == quads.len() {
                out.extend(sorted.iter().map(|&run| quads[run as usize]));
            } else {
                for &run in &*sorted {
                    let end = runs.get(run as usize + 1).map_or(quads.len(), |next| next.start as usize);
                    match &quads[runs[run as usize].start as usize..end] {
                        &[quad] => out.push(quad),
                        several => out.extend_from_slice(several),
                    }
                }
            }
            std::mem::swap(runs, last_runs);
        }
        self.clear();
    }
}

/// A stable radix sort of runs, which spends time only on the bits in which their ranks differ.
#[derive(Default)]
struct Sorting {
    sorter: Sorter,
    /// One field of a rank, above a position in the order so far.
    keys: Vec<u64>,
    spare: Vec<u32>,
}

impl Sorting {
    fn sort(&mut self, runs: &[Run], sorted: &mut Vec<u32>) {
        sorted.clear();
        sorted.extend(0..runs.len() as u32);
        let Some(first) = runs.first() else { return };
        let differing =
            runs.iter().fold([0; 3], |bits, run| [0, 1, 2].map(|at| bits[at] | run.rank[at] ^ first.rank[at]));
        for (field, differing) in differing.into_iter().enumerate().rev().filter(|&(_, bits)| bits != 0) {
            let value = |run: u32| runs[run as usize].rank[field] >> differing.trailing_zeros();
            self.keys.clear();
            self.keys.extend(sorted.iter().zip(0..).map(|(&run, position)| u64::from(value(run)) << 32 | position));
            if !self.keys.is_sorted() {
                self.sorter.sort(&mut self.keys, differing.ilog2() + 1 - differing.trailing_zeros(), 0);
                std::mem::swap(sorted, &mut self.spare);
                sorted.clear();
                sorted.extend(self.keys.iter().map(|&key| self.spare[key as u32 as usize]));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_core::{Rng, SeedableRng};

    use super::*;

    fn arranged(list: &mut List, orders: &[Order]) -> Vec<u16> {
        for (index, &order) in orders.iter().enumerate() {
            list.push(order, Quad { texels: [index as u16; 4], ..Quad::zeroed() });
        }
        let mut quads = Vec::new();
        list.arrange(&mut quads);
        quads.iter().map(|quad| quad.texels[0]).collect()
    }

    #[test]
    fn quads_go_by_plane_then_z_then_depth_then_creation() {
        let mut orders = [
            Order::new(Plane::Hud, -9.0, 0.0, 0),
            Order::over(Plane::World, 0.0),
            Order::new(Plane::World, -0.0, 2.5, 1),
            Order::new(Plane::World, 0.0, -1.0, 7),
            Order::new(Plane::World, 0.0, -1.0, 3),
            Order::under(Plane::World, 0.0),
            Order::new(Plane::World, -2.0, 50.0, 9),
        ];
        let mut list = List::default();
        assert_eq!(arranged(&mut list, &orders), [6, 5, 4, 3, 2, 1, 0]);
        assert_eq!(arranged(&mut list, &orders), [6, 5, 4, 3, 2, 1, 0]);
        orders.reverse();
        assert_eq!(arranged(&mut list, &orders), [0, 1, 2, 3, 4, 5, 6]);
    }

    #[test]
    fn any_quads_are_arranged_as_a_stable_sort_would() {
        let (mut rng, mut list) = (rand_pcg::Pcg32::seed_from_u64(1), List::default());
        for _ in 0..200 {
            let [count, layers, depths, ids] =
                [3000, 5, 2000, 70_000].map(|most| 1 + (rng.next_u32() % most >> (rng.next_u32() % 12)));
            let mut below = |limit: u32| rng.next_u32() % limit;
            let mut key = || (below(2), below(layers) as f32 - 2.0, below(depths) as f32 * 0.37 - 99.0, below(ids));
            let keys: Vec<_> = (0..count).map(|_| key()).collect();
            let order = |&(plane, z, depth, id)| Order::new([Plane::World, Plane::Hud][plane as usize], z, depth, id);
            let mut wanted: Vec<_> = (0..count as u16).collect();
            wanted.sort_by(|&a, &b| keys[usize::from(a)].partial_cmp(&keys[usize::from(b)]).unwrap());
            assert_eq!(arranged(&mut list, &keys.iter().map(order).collect::<Vec<_>>()), wanted);
        }
    }
}
