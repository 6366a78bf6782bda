//! Text, rasterised at the size at which it is shown.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::atlas::{Art, Key};
use super::canvas::{Canvas, Ink, scale_squared, transformed};
use crate::assets::{Align, Font, Layout};
use crate::collision::Aabb;

/// Larger glyphs are magnified from this size, in the target's pixels to the em.
const LARGEST_GLYPH_PX: f32 = 512.0;
/// Below this size, glyphs are placed and sized to a quarter of a pixel. Above it, nobody can tell.
const SMALL_GLYPH_PX: f32 = 40.0;

/// How text is set.
#[derive(Clone, Copy)]
pub(super) struct Style<'a> {
    pub font: &'a Font,
    pub size: f32,
    pub wrap: Option<f32>,
    pub align: Align,
}

impl Style<'_> {
    /// No layout of `text` is larger than this.
    pub fn largest_block(&self, text: &str) -> Vec2 {
        /// No byte of text is wider than this many times the font's size, and no line taller.
        const LARGEST_EM: f32 = 4.0;
        let lines = if self.wrap.is_some() { text.len() + 1 } else { text.split('\n').count() };
        Vec2::new(text.len() as f32, lines as f32) * self.size * LARGEST_EM
    }
}

/// The layouts of this frame and the last, since most text stays as it is.
#[derive(Default)]
pub(super) struct Layouts {
    current: FxHashMap<u64, Arc<Layout>>,
    previous: FxHashMap<u64, Arc<Layout>>,
}

impl Layouts {
    pub fn start_frame(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }

    pub fn get(&mut self, text: &str, &Style { font, size, wrap, align }: &Style) -> Arc<Layout> {
        let measures = [size, wrap.unwrap_or(f32::INFINITY), f32::from(align as u8)];
        let key = xxh3_64_with_seed(text.as_bytes(), xxh3_64_with_seed(bytemuck::bytes_of(&measures), font.key));
        let fresh = || self.previous.remove(&key).unwrap_or_else(|| Arc::new(font.layout(text, size, wrap, align)));
        self.current.entry(key).or_insert_with(fresh).clone()
    }
}

impl Canvas {
    /// Draws text that was laid out in `style`. `placement` takes the block's pixels to the space of `ink`.
    pub fn text(&mut self, layout: &Layout, style: &Style, placement: &Affine2, ink: &Ink) {
        let to_target = ink.lens * *placement;
        let stretched = to_target.matrix2;
        let scale = scale_squared(&stretched).max_element().sqrt();
        let shown_px = style.size * scale;
        let steps = if shown_px < SMALL_GLYPH_PX { 4.0 } else { 1.0 };
        let glyph_px = (shown_px.min(LARGEST_GLYPH_PX) * steps).round() / steps;
        // Accents and flourishes reach outside the block, but by less than the font's size.
        let block = Aabb { min: Vec2::ZERO, max: layout.size }.grown(style.size);
        if glyph_px <= 0.0 || !transformed(block, &to_target).meets(&self.area) {
            return;
        }
        let is_plain = stretched == Affine2::from_scale(Vec2::splat(stretched.x_axis.x.abs())).matrix2;
        let texel_for_pixel = is_plain && shown_px <= LARGEST_GLYPH_PX;
        let near = self.area.grown(2.0 * shown_px);
        let ink = Ink { lens: Affine2::IDENTITY, ..*ink };
        // Each line starts on a whole pixel, so that it looks the same wherever it is, and pixel fonts stay sharp.
        let (mut baseline, mut nudge) = (f32::NAN, 0.0);
        for &(id, origin) in &layout.glyphs {
            let origin = to_target.transform_point2(origin);
            if origin.y != baseline {
                (baseline, nudge) = (origin.y, origin.x.round() - origin.x);
            }
            if !near.meets(&Aabb { min: origin, max: origin }) {
                continue;
            }
            let (shift, placement) = if texel_for_pixel {
                let x = ((origin.x + nudge) * steps).round() / steps;
                (x - x.floor(), Affine2::from_translation(Vec2::new(x.floor(), origin.y.round())))
            } else {
                (0.0, Affine2::from_mat2_translation(stretched * (style.size / glyph_px), origin))
            };
            let (quarter_px, quarter_shift) = ((glyph_px * 4.0) as u16, (shift * 4.0) as u8);
            let key = Key::Glyph { font: style.font.key, id, quarter_px, shift: quarter_shift };
            if let Some(stamp) = self.atlas.stamp(key, || style.font.glyph(id, glyph_px, shift).map(Art::glyph)) {
                self.stamp(&stamp, &placement, &ink);
            }
        }
    }
}
