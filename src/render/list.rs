//! The quads of one frame, and the order in which they are drawn.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4};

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
        /// Added to a byte's value, it leaves the nearest whole number in the float's lowest bits.
        const TO_BYTE: f32 = (1 << 23) as f32;
        let alpha = (color.w * alpha / 255.0).clamp(0.0, 1.0);
        Self(u32::from_ne_bytes((color.with_w(255.0) * alpha + TO_BYTE).to_array().map(|sum| sum.to_bits() as u8)))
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
///
/// The low bits are left for the quad's index in its list, so that a sort moves nothing but these numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Order(u128);

impl Order {
    const INDEX_BITS: u32 = 30;

    #[inline]
    pub fn new(plane: Plane, z: f32, depth: f32, creation: u32) -> Self {
        let rank = (plane as u128) << 96 | sortable(z) << 64 | sortable(depth) << 32 | u128::from(creation);
        Self(rank << Self::INDEX_BITS)
    }

    /// Before every entity of that `z`.
    pub fn under(plane: Plane, z: f32) -> Self {
        Self::new(plane, z, f32::NEG_INFINITY, 0)
    }

    /// After every entity of that `z`.
    pub fn over(plane: Plane, z: f32) -> Self {
        Self::new(plane, z, f32::INFINITY, u32::MAX)
    }

    fn index(self) -> usize {
        self.0 as usize & ((1 << Self::INDEX_BITS) - 1)
    }
}

/// Bits that compare as the number does. Adding 0 makes -0 equal to it.
#[inline]
fn sortable(number: f32) -> u128 {
    let bits = (number + 0.0).to_bits();
    u128::from(bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31))
}

/// Quads gathered in any order. Its memory is kept from frame to frame.
#[derive(Default)]
pub(super) struct List {
    quads: Vec<Quad>,
    orders: Vec<Order>,
    /// The `orders` that `sorted` was made from.
    last_orders: Vec<Order>,
    sorted: Vec<Order>,
}

impl List {
    pub fn clear(&mut self) {
        self.quads.clear();
        self.orders.clear();
    }

    #[inline]
    pub fn push(&mut self, order: Order, quad: Quad) {
        self.orders.push(Order(order.0 | self.quads.len() as u128));
        self.quads.push(quad);
    }

    /// Replaces the contents of `out` with the quads from back to front. It sorts only when their order has changed.
    pub fn arrange(&mut self, out: &mut Vec<Quad>) {
        if self.orders != self.last_orders {
            self.sorted.clone_from(&self.orders);
            // Each sprite's entities arrive as a sorted run, and the stable sort merges runs.
            self.sorted.sort();
            std::mem::swap(&mut self.orders, &mut self.last_orders);
        }
        out.clear();
        out.extend(self.sorted.iter().map(|order| self.quads[order.index()]));
        self.clear();
    }
}

#[cfg(test)]
mod tests {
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
}
