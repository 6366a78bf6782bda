//! The quads of one frame, and the order in which they are drawn.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::batch::nearest_whole;
use super::instances::Instances;
use super::runs::{Runs, Sorting};
use super::steps::Step;
use crate::assets::Blend;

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
    /// Shows nothing. Such quads never reach the GPU.
    pub const BLANK: Self = Self(0);
    pub const BLACK: Self = Self::new([0, 0, 0, 255]);

    /// From straight alpha.
    #[inline]
    pub const fn new(color: [u8; 4]) -> Self {
        Self(u32::from_ne_bytes(premultiply(color)))
    }

    /// From straight alpha with red in the lowest byte, multiplied by `alpha`.
    #[inline(always)]
    pub fn faded(color: u32, alpha: f32) -> Self {
        let channel = |shift: u32| (color >> shift & 255).cast_signed() as f32;
        Self::mixed([channel(0), channel(8), channel(16), channel(24)], alpha)
    }

    /// Likewise, from channels that run from 0 to 255.
    #[inline(always)]
    pub fn mixed(color: impl Into<[f32; 4]>, alpha: f32) -> Self {
        let [red, green, blue, own] = color.into();
        let alpha = (own * alpha / 255.0).clamp(0.0, 1.0);
        let byte = |channel: f32| nearest_whole(channel * alpha).0 & 255;
        Self((byte(red) | byte(green) << 8 | byte(blue) << 16 | byte(255.0) << 24).to_le())
    }

    /// Hides nothing of what lies behind, if `additive`.
    #[inline(always)]
    pub const fn adding(self, additive: bool) -> Self {
        Self(self.0 & if additive { u32::from_ne_bytes([255, 255, 255, 0]) } else { u32::MAX })
    }

    /// Blank otherwise.
    #[inline(always)]
    pub const fn only_if(self, is_shown: bool) -> Self {
        if is_shown { self } else { Self::BLANK }
    }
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
    pub plane: Plane,
    pub rank: Rank,
}

/// The order within a plane, the most significant first.
pub(super) type Rank = [u32; 3];

#[inline(always)]
pub(super) fn rank(z: f32, depth: f32, creation: u32) -> Rank {
    [sortable(z), sortable(depth), creation]
}

impl Order {
    #[inline(always)]
    pub fn new(plane: Plane, z: f32, depth: f32, creation: u32) -> Self {
        Self { plane, rank: rank(z, depth, creation) }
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
    if number.is_sign_negative() { ZERO.wrapping_sub(size) } else { ZERO | size }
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
    runs: Runs,
    /// The quads that need a blend mode of their own, in the order of their pushing.
    blends: Vec<(Range<u32>, Blend)>,
}

impl List {
    pub fn clear(&mut self) {
        for pile in &mut self.planes {
            pile.quads.clear();
            pile.runs.clear();
            pile.blends.clear();
        }
    }

    /// How many quads a plane has so far.
    #[inline(always)]
    pub fn len(&self, plane: Plane) -> u32 {
        self.planes[plane as usize].quads.len() as u32
    }

    /// Gives a blend mode to a plane's quads from the `first` on. An additive one says so in its tint instead.
    #[inline(always)]
    pub fn blend_from(&mut self, plane: Plane, first: u32, blend: Blend) {
        if !matches!(blend, Blend::Normal | Blend::Additive) {
            let quads = first..self.len(plane);
            self.planes[plane as usize].blends.push((quads, blend));
        }
    }

    #[inline(always)]
    pub fn push(&mut self, order: Order, quad: Quad) {
        self.run(order).push(quad);
    }

    /// Adds quads that share a place in the order.
    #[inline(always)]
    pub fn push_run(&mut self, order: Order, quads: impl Iterator<Item = Quad>) {
        self.run(order).extend(quads);
    }

    #[inline(always)]
    fn run(&mut self, Order { plane, rank }: Order) -> &mut Vec<Quad> {
        let pile = &mut self.planes[plane as usize];
        pile.runs.go_on(rank, pile.quads.len() as u32);
        &mut pile.quads
    }

    /// Gives each of the next `count` quads a rank of its own. `ranks` has them field by field, and is not asked if the
    /// last frame had the same `key` here.
    #[inline(always)]
    pub fn rank_each<'r>(
        &mut self,
        plane: Plane,
        count: usize,
        key: Option<u64>,
        ranks: impl FnOnce() -> [&'r [u32]; 3],
    ) {
        let Pile { quads, runs, .. } = &mut self.planes[plane as usize];
        if !key.is_some_and(|key| runs.start_again(key, count, quads.len() as u32)) {
            runs.start_each(ranks(), quads.len() as u32);
        }
    }

    /// Adds the quads that were just ranked.
    #[inline(always)]
    pub fn push_ranked(&mut self, plane: Plane, quads: impl Iterator<Item = Quad>) {
        self.planes[plane as usize].quads.extend(quads);
    }

    /// Replaces the contents of `out` with the quads that are not blank, from back to front, and of `steps` with their
    /// blend modes. Returns whether any of them is tinted. It sorts only when their order has changed, so a blank quad
    /// is a cheap way to keep a place.
    pub fn arrange(&mut self, out: &mut Instances, steps: &mut Vec<Step>) -> bool {
        steps.clear();
        let (mut filled, mut common) = (0, Tint::WHITE);
        let mut block = [Quad::zeroed(); Instances::BLOCK];
        for Pile { quads, runs, blends } in &mut self.planes {
            let (sorted, quads, first) = (runs.sorted(quads.len() as u32, &mut self.sorting), &quads[..], filled);
            for indices in sorted.chunks(block.len()) {
                let mut count = 0;
                for quad in indices.iter().map(|&index| &quads[index as usize]) {
                    // With a branch, where a quad goes need not wait until those before it have been fetched.
                    if quad.tint != Tint::BLANK {
                        block[count % Instances::BLOCK] = *quad;
                        count += 1;
                        common.0 &= quad.tint.0;
                    }
                }
                out.write(filled, &block[..count]);
                filled += count;
            }
            if blends.is_empty() {
                Step::append(steps, Blend::Normal, filled - first);
                continue;
            }
            for index in sorted.iter().filter(|&&index| quads[index as usize].tint != Tint::BLANK) {
                let next = blends.get(blends.partition_point(|(quads, _)| quads.end <= *index));
                let own = next.filter(|(quads, _)| quads.contains(index));
                Step::append(steps, own.map_or(Blend::Normal, |&(_, blend)| blend), 1);
            }
        }
        out.truncate(filled);
        self.clear();
        common != Tint::WHITE
    }
}

#[cfg(test)]
mod tests {
    use rand_core::{Rng, SeedableRng};

    use super::*;

    fn arranged(list: &mut List, orders: &[Order]) -> Vec<u16> {
        for (index, &order) in orders.iter().enumerate() {
            list.push(order, Quad { texels: [index as u16; 4], tint: Tint::WHITE, ..Quad::zeroed() });
        }
        let mut quads = Instances::default();
        list.arrange(&mut quads, &mut Vec::new());
        quads.all().iter().map(|quad| quad.texels[0]).collect()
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
                [3000, 5, 2000, 70_000].map(|most| 1 + ((rng.next_u32() % most) >> (rng.next_u32() % 12)));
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
