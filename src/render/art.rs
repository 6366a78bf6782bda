//! Turns pictures, shapes and glyphs into pixels for the atlas.

use glam::{IVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};
use resvg::tiny_skia;

use super::atlas::{Art, Detail, Rim};
use super::list::premultiply;
use super::raster::{Raster, Texel};
use crate::assets::{Frame, Glyph};
use crate::collision::{Aabb, Shape, Transform};

/// A larger shape is magnified from this many texels, with a softer edge: 16 MiB of them.
const MOST_SHAPE_TEXELS: f32 = 2048.0 * 2048.0;
const LONGEST_SHAPE: f32 = 4096.0;
/// A picture is never shrunk from more than this much clear margin.
const WIDEST_FADE_PX: f32 = 64.0;
/// A smaller pattern is stored repeated, so that filling a window with it takes thousands of quads and not millions.
const SHORTEST_PATTERN: u32 = 32;

impl<'a> Art<'a> {
    /// Pixels that are stored as they are.
    fn exact(rect: Aabb, pixels: Raster<'a>) -> Self {
        Self { rect, size: pixels.size, pixels, wraps: [false; 2] }
    }

    /// White pixels with these alphas.
    fn white(rect: Aabb, size: UVec2, coverage: Vec<u8>) -> Self {
        let rows = move |y, row: &mut [Texel]| {
            row.iter_mut().zip(&coverage[(y * size.x) as usize..]).for_each(|(texel, &alpha)| *texel = [alpha; 4]);
        };
        Self::exact(rect, Raster::new(size, rows))
    }

    /// The unit square, with hard edges, so that boxes side by side show no seam.
    pub fn solid() -> Self {
        Self::white(Aabb { min: Vec2::ZERO, max: Vec2::ONE }, UVec2::ONE, vec![255])
    }

    /// A line of unit width from the origin to (1, 0), with soft sides.
    pub fn line() -> Self {
        Self::white(Aabb { min: Vec2::new(0.0, -1.5), max: Vec2::new(1.0, 1.5) }, UVec2::new(1, 3), vec![0, 255, 0])
    }

    /// The visible part of a frame, so that no time goes into shading its transparent margins.
    pub fn picture(frame: &'a Frame, detail: Detail, rim: Rim) -> Option<Self> {
        let (min, max) = visible_part(&frame.pixels)?;
        // Filtering fades a picture out over the next texel, so that one stays.
        let fade = detail.scale().recip().ceil().min(Vec2::splat(WIDEST_FADE_PX)).as_ivec2();
        let (mut min, mut max) = ((min + frame.offset).as_ivec2() - fade, (max + frame.offset).as_ivec2() + fade);
        if rim == Rim::Hard {
            (min, max) = (min.max(IVec2::ZERO), max.min(frame.size.as_ivec2()));
        }
        let size = (max - min).as_uvec2();
        let rect = Aabb { min: min.as_vec2(), max: max.as_vec2() };
        Some(Self { rect, pixels: premultiplied(frame, min, size), size: reduced(size, detail), wraps: [false; 2] })
    }

    /// One or more repeats of a whole frame.
    pub fn pattern(frame: &'a Frame, axes: [bool; 2], detail: Detail) -> Self {
        let size = reduced(frame.size, detail);
        let repeats = UVec2::select(axes.into(), size.map(|side| SHORTEST_PATTERN.div_ceil(side)), UVec2::ONE);
        let pixels = premultiplied(frame, IVec2::ZERO, frame.size).shrunk(size).repeated(repeats);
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
        Some(Self::white(rect, size, mask.take()))
    }

    /// A glyph about its origin, with a clear texel around it to fade into when it is turned.
    pub fn glyph(Glyph { offset, coverage }: Glyph) -> Self {
        let size = UVec2::from(coverage.dimensions()) + 2;
        let mut padded = image::GrayImage::new(size.x, size.y);
        imageops::replace(&mut padded, &coverage, 1, 1);
        let min = offset.as_vec2() - 1.0;
        Self::white(Aabb { min, max: min + size.as_vec2() }, size, padded.into_raw())
    }
}

fn reduced(size: UVec2, detail: Detail) -> UVec2 {
    (size.as_vec2() * detail.scale()).round().as_uvec2().max(UVec2::ONE)
}

/// A rectangle of the untrimmed frame, transparent where it reaches outside.
fn premultiplied(frame: &Frame, corner: IVec2, size: UVec2) -> Raster<'_> {
    let shift = frame.offset.as_ivec2() - corner;
    Raster::new(size, move |y, row| {
        let mut sources = frame.pixels.as_chunks::<4>().0.chunks_exact(frame.pixels.width() as usize);
        let Some(source) = y.checked_add_signed(-shift.y).and_then(|y| sources.nth(y as usize)) else { return };
        let [to, from] = [shift.x, -shift.x].map(|skipped| skipped.max(0) as usize);
        row[to..].iter_mut().zip(&source[from..]).for_each(|(texel, &straight)| *texel = premultiply(straight));
    })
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
