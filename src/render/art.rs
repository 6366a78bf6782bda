//! Turns pictures, shapes and glyphs into pixels for the atlas.

use glam::{UVec2, Vec2};
use image::imageops::{self, FilterType};
use image::{Rgba, RgbaImage};
use resvg::tiny_skia;

use super::atlas::{Art, Detail};
use super::list::premultiply;
use crate::assets::{Frame, Glyph};
use crate::collision::{Aabb, Shape, Transform};

/// A larger shape is magnified from this many texels, with a softer edge: 16 MiB of them.
const MOST_SHAPE_TEXELS: f32 = 2048.0 * 2048.0;
const LONGEST_SHAPE: f32 = 4096.0;
/// A smaller pattern is stored repeated, so that filling a window with it takes thousands of quads and not millions.
const SHORTEST_PATTERN: u32 = 32;

impl Art {
    /// Pixels that are stored as they are.
    fn exact(rect: Aabb, pixels: RgbaImage) -> Self {
        Self { rect, size: pixels.dimensions().into(), pixels, wraps: [false; 2] }
    }

    /// White pixels with these alphas.
    fn white(rect: Aabb, size: UVec2, coverage: &[u8]) -> Self {
        let pixel = |x, y| Rgba([coverage[(y * size.x + x) as usize]; 4]);
        Self::exact(rect, RgbaImage::from_fn(size.x, size.y, pixel))
    }

    /// The unit square, with hard edges, so that boxes side by side show no seam.
    pub fn solid() -> Self {
        Self::white(Aabb { min: Vec2::ZERO, max: Vec2::ONE }, UVec2::ONE, &[255])
    }

    /// A line of unit width from the origin to (1, 0), with soft sides.
    pub fn line() -> Self {
        Self::white(Aabb { min: Vec2::new(0.0, -1.5), max: Vec2::new(1.0, 1.5) }, UVec2::new(1, 3), &[0, 255, 0])
    }

    /// The visible part of a frame, so that no time goes into shading its transparent margins.
    pub fn picture(frame: &Frame, detail: Detail) -> Option<Self> {
        let (min, max) = visible_part(&frame.pixels)?;
        // Filtering fades a picture out over the next texel, so that one stays.
        let fade = detail.scale().recip().ceil().as_uvec2();
        let min = (min + frame.offset).saturating_sub(fade);
        let max = (max + frame.offset + fade).min(frame.size);
        Some(Self {
            rect: Aabb { min: min.as_vec2(), max: max.as_vec2() },
            pixels: premultiplied(frame.cut(min, max - min)),
            size: reduced(max - min, detail),
            wraps: [false; 2],
        })
    }

    /// One or more repeats of a whole frame.
    pub fn pattern(frame: &Frame, axes: [bool; 2], detail: Detail) -> Self {
        let size = reduced(frame.size, detail);
        let whole = premultiplied(frame.cut(UVec2::ZERO, frame.size));
        let once = imageops::resize(&whole, size.x, size.y, FilterType::Triangle);
        let repeats = UVec2::select(axes.into(), size.map(|side| SHORTEST_PATTERN.div_ceil(side)), UVec2::ONE);
        let mut pixels = RgbaImage::new(size.x * repeats.x, size.y * repeats.y);
        imageops::tile(&mut pixels, &once);
        Self { wraps: axes, ..Self::exact(Aabb { min: Vec2::ZERO, max: (frame.size * repeats).as_vec2() }, pixels) }
    }

    /// A filled shape with soft edges.
    pub fn shape(shape: &Shape, detail: Detail) -> Option<Self> {
        let bounds = shape.bounds(&Transform::IDENTITY);
        let wanted = (bounds.size() * detail.scale()).clamp(Vec2::ONE, Vec2::splat(LONGEST_SHAPE));
        let inner = (wanted * (MOST_SHAPE_TEXELS / wanted.element_product()).sqrt().min(1.0)).round();
        let scale = inner / bounds.size();
        let size = inner.as_uvec2() + 2;

        // One path, all wound one way, leaves no seams between its triangles.
        let mut path = tiny_skia::PathBuilder::new();
        let transform = Transform { position: 1.0 - bounds.min * scale, scale, angle_deg: 0.0 };
        shape.at(&transform).triangles(|[a, b, c]| {
            let (b, c) = if (b - a).perp_dot(c - a) < 0.0 { (c, b) } else { (b, c) };
            path.move_to(a.x, a.y);
            path.line_to(b.x, b.y);
            path.line_to(c.x, c.y);
            path.close();
        });
        let mut mask = tiny_skia::Mask::new(size.x, size.y)?;
        mask.fill_path(&path.finish()?, tiny_skia::FillRule::Winding, true, tiny_skia::Transform::identity());
        let rect = Aabb { min: bounds.min - scale.recip(), max: bounds.max + scale.recip() };
        Some(Self::white(rect, size, mask.data()))
    }

    /// A glyph about its origin, with a clear texel around it to fade into when it is turned.
    pub fn glyph(Glyph { offset, coverage }: Glyph) -> Self {
        let size = UVec2::from(coverage.dimensions()) + 2;
        let mut padded = image::GrayImage::new(size.x, size.y);
        imageops::replace(&mut padded, &coverage, 1, 1);
        let min = offset.as_vec2() - 1.0;
        Self::white(Aabb { min, max: min + size.as_vec2() }, size, &padded)
    }
}

fn reduced(size: UVec2, detail: Detail) -> UVec2 {
    (size.as_vec2() * detail.scale()).round().as_uvec2().max(UVec2::ONE)
}

fn premultiplied(mut pixels: RgbaImage) -> RgbaImage {
    for pixel in pixels.as_chunks_mut().0 {
        *pixel = premultiply(*pixel);
    }
    pixels
}

/// The corners of the smallest rectangle around all that is not transparent.
fn visible_part(pixels: &RgbaImage) -> Option<(UVec2, UVec2)> {
    let rows = pixels.as_chunks::<4>().0.chunks_exact(pixels.width() as usize).zip(0..);
    let spans = rows.filter_map(|(row, y)| {
        let shows = |pixel: &[u8; 4]| pixel[3] > 0;
        let (first, last) = (row.iter().position(shows)?, row.iter().rposition(shows)?);
        Some((UVec2::new(first as u32, y), UVec2::new(last as u32 + 1, y + 1)))
    });
    spans.reduce(|(min, max), (start, end)| (min.min(start), max.max(end)))
}
