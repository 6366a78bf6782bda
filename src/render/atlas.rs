//! One texture that holds whatever is on screen.
//!
//! Art goes in when it is first drawn, at the resolution at which it is drawn. Each reduced copy of a picture is an
//! entry with a border of its own, so nothing bleeds at any zoom as it does in the mipmaps of a shared texture, and a
//! level that shrinks nothing pays for no mipmaps.
//!
//! Entries never move. A reload frees those that the last game did not draw. When the atlas is full it starts afresh,
//! larger if much of it was in use, and the frame is composed again.

use std::f32::consts::SQRT_2;

use etagere::{AllocId, AtlasAllocator, size2};
use glam::{UVec2, Vec2};
use image::RgbaImage;
use rustc_hash::FxHashMap;

use super::raster::Raster;
use crate::collision::Aabb;

const FIRST_SIDE: u32 = 1024;
/// The most texels that the atlas grows to: 512 MiB of them.
const MOST_TEXELS: u64 = 1 << 27;
/// Atlas coordinates are 16-bit.
const LONGEST_SIDE: u32 = 16_384;
/// Art is never coarsened below this to make room: a frame that still does not fit shows what does.
const COARSEST_SIDE: u32 = 8;
/// Bilinear filtering reads one texel beyond a rectangle's edge.
const BORDER: u32 = 1;
/// Just short of one step of detail, so that a scale of exactly 1 stays at 0.
const ROUND_UP: f32 = 1.99;

/// A resolution along each axis, in half octaves: 0 is one texel to a pixel of the art, and -2 half as many.
///
/// Steps of a whole octave would blur just after a step or shimmer just before one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Detail([i8; 2]);

impl Detail {
    /// The nearest to a scale, given as its square.
    #[inline]
    pub fn nearest(scale_squared: Vec2) -> Self {
        Self::below(scale_squared * SQRT_2)
    }

    /// The coarsest that is not magnified at a scale, given as its square.
    #[inline]
    pub fn enough(scale_squared: Vec2) -> Self {
        Self::below(scale_squared * ROUND_UP)
    }

    /// The exponent of a scale's square counts half octaves.
    #[inline]
    fn below(scale_squared: Vec2) -> Self {
        Self(scale_squared.to_array().map(|square| ((square.to_bits() >> 23) as i32 - 127).clamp(-32, 32) as i8))
    }

    /// A number that is the same for two scales, given as their squares, only if both kinds of detail are.
    #[inline(always)]
    pub fn class(scale_squared: Vec2) -> u32 {
        let exponents = |rounded: Vec2| (rounded.x.to_bits() >> 23 & 255) | (rounded.y.to_bits() >> 23 & 255) << 8;
        exponents(scale_squared * SQRT_2) | exponents(scale_squared * ROUND_UP) << 16
    }

    /// No finer than the art itself.
    #[inline]
    pub fn at_most_full(self) -> Self {
        Self(self.0.map(|steps| steps.min(0)))
    }

    /// Texels to a pixel of the art.
    pub fn scale(self) -> Vec2 {
        Vec2::from(self.0.map(|steps| libm::exp2f(f32::from(steps) / 2.0)))
    }
}

/// What becomes of a picture's pixels that lie along its edge.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Rim {
    /// They end there, so that tiles join without a seam.
    Hard,
    /// They fade out, so that a slanted edge has no steps.
    Soft,
}

/// Names a piece of art by its contents.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) enum Key {
    /// White all over.
    Solid,
    /// White, fading out towards the top and bottom.
    Line,
    Picture(u64, Detail, Rim),
    /// A picture that repeats along one or both axes.
    Pattern(u64, [bool; 2], Detail),
    Shape(u64, Detail),
    Glyph {
        font: u64,
        id: u16,
        quarter_px: u16,
        shift: u8,
    },
}

/// Pixels on their way into the atlas.
pub(super) struct Art<'a> {
    /// What they cover, in the pixels of whatever they depict.
    pub rect: Aabb,
    pub pixels: Raster<'a>,
    /// The size to store them at.
    pub size: UVec2,
    /// Along each axis, whether an edge continues at the opposite one, rather than staying as it is.
    pub wraps: [bool; 2],
}

/// Art in the atlas. It is good until the atlas starts afresh.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Stamp {
    /// What it covers, in the pixels of whatever it depicts.
    pub rect: Aabb,
    /// Left, top, right and bottom.
    pub texels: [u16; 4],
}

struct Entry {
    /// `None` where there is nothing to see.
    stored: Option<(Stamp, AllocId)>,
    last_frame: u64,
}

pub(super) struct Atlas {
    allocator: AtlasAllocator,
    entries: FxHashMap<Key, Entry>,
    /// What the texture has yet to receive, and where.
    uploads: Vec<(UVec2, RgbaImage)>,
    longest_side: u32,
    /// Longer art is downscaled.
    longest_art: u32,
    /// The size of the art that found no room.
    refused: Option<UVec2>,
    frame: u64,
    emptied_at: u64,
    /// Art that has not been drawn since this frame belongs to an earlier game.
    reloaded_at: u64,
}

impl Atlas {
    /// An empty atlas for a device whose textures are at most `longest_side` long.
    pub fn new(longest_side: u32) -> Self {
        let longest_side = longest_side.min(LONGEST_SIDE);
        Self {
            allocator: allocator(UVec2::splat(FIRST_SIDE.min(longest_side))),
            entries: FxHashMap::default(),
            uploads: Vec::new(),
            longest_side,
            longest_art: longest_side - 2 * BORDER,
            refused: None,
            frame: 0,
            emptied_at: 1,
            reloaded_at: 0,
        }
    }

    pub fn size(&self) -> UVec2 {
        let size = self.allocator.size();
        UVec2::new(size.width as u32, size.height as u32)
    }

    pub fn start_frame(&mut self) {
        self.frame += 1;
    }

    /// Another game is being drawn: what it does not use is no reason to grow. Stamps have to be asked for again.
    pub fn note_reload(&mut self) {
        let unused = self.entries.extract_if(|_, entry| entry.last_frame < self.reloaded_at);
        unused.filter_map(|(_, entry)| entry.stored).for_each(|(_, place)| self.allocator.deallocate(place));
        self.reloaded_at = self.frame;
        self.longest_art = self.longest_side - 2 * BORDER;
    }

    /// Finds the art called `key`, which `make` is asked for only if it is new.
    #[inline]
    pub fn stamp<'a>(&mut self, key: Key, make: impl FnOnce() -> Option<Art<'a>>) -> Option<Stamp> {
        if let Some(entry) = self.entries.get_mut(&key) {
            entry.last_frame = self.frame;
            return entry.stored.map(|(stamp, _)| stamp);
        }
        if self.refused.is_some() {
            return None;
        }
        let stored = match make() {
            Some(art) => Some(self.store(art)?),
            None => None,
        };
        self.entries.insert(key, Entry { stored, last_frame: self.frame });
        stored.map(|(stamp, _)| stamp)
    }

    #[cold]
    fn store(&mut self, Art { rect, pixels, size, wraps }: Art) -> Option<(Stamp, AllocId)> {
        let size = size.clamp(UVec2::ONE, UVec2::splat(self.longest_art));
        let outer = size + 2 * BORDER;
        let Some(place) = self.allocator.allocate(size2(outer.x as i32, outer.y as i32)) else {
            self.refused = Some(outer);
            return None;
        };
        let corner = UVec2::new(place.rectangle.min.x as u32, place.rectangle.min.y as u32);
        self.uploads.push((corner, pixels.shrunk(size).bordered(wraps)));
        let (min, max) = (corner + BORDER, corner + BORDER + size);
        Some((Stamp { rect, texels: [min.x, min.y, max.x, max.y].map(|texel| texel as u16) }, place.id))
    }

    /// If some art found no room, starts afresh and returns true: every stamp is void, and the frame has to be
    /// composed again.
    pub fn make_room(&mut self) -> bool {
        let Some(refused) = self.refused.take() else { return false };
        let (size, has_old_art) = (self.size(), self.emptied_at < self.frame);
        // Shelves waste up to half of the atlas, and a fresh start should leave room to spare.
        let crowded = self.texels_in_use() + area(refused) > area(size) / 4;
        let mut larger = size.max(refused.map(u32::next_power_of_two));
        if larger == size && (crowded || !has_old_art) {
            larger *= if size.x <= size.y { UVec2::new(2, 1) } else { UVec2::new(1, 2) };
        }
        larger = larger.min(UVec2::splat(self.longest_side));
        if area(larger) > MOST_TEXELS {
            larger = size;
        }
        if larger == size && !has_old_art {
            if self.longest_art <= COARSEST_SIDE {
                return false;
            }
            self.longest_art = (self.longest_art + 2 * BORDER) / 2 - 2 * BORDER;
        }
        self.allocator = allocator(larger);
        self.entries.clear();
        self.uploads.clear();
        self.emptied_at = self.frame;
        true
    }

    /// The area of what is likely to be drawn again. Glyphs come in every size while text grows, and are cheap to make.
    fn texels_in_use(&self) -> u64 {
        let since = |key: &Key| if matches!(key, Key::Glyph { .. }) { self.frame } else { self.reloaded_at };
        let in_use = self.entries.iter().filter(|(key, entry)| entry.last_frame >= since(key));
        let sizes = in_use.filter_map(|(_, entry)| entry.stored).map(
            |(Stamp { texels: [left, top, right, bottom], .. }, _)| {
                UVec2::new((right - left).into(), (bottom - top).into()) + 2 * BORDER
            },
        );
        sizes.map(area).sum()
    }

    /// What has been stored since the last call, and where.
    pub fn take_uploads(&mut self) -> impl Iterator<Item = (UVec2, RgbaImage)> {
        self.uploads.drain(..)
    }
}

fn allocator(size: UVec2) -> AtlasAllocator {
    AtlasAllocator::new(size2(size.x as i32, size.y as i32))
}

fn area(size: UVec2) -> u64 {
    u64::from(size.x) * u64::from(size.y)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Draws one frame of square pictures, given by key and side, and returns the sides that they are stored at.
    fn frame(atlas: &mut Atlas, pictures: &[(u64, u32)]) -> Vec<u16> {
        atlas.start_frame();
        loop {
            let mut stamp = |&(key, side): &(u64, u32)| {
                let (pixels, size) = (Raster::new(UVec2::splat(side), |_, _| ()), UVec2::splat(side));
                let art = Art { rect: Aabb::default(), pixels, size, wraps: [false; 2] };
                atlas.stamp(Key::Picture(key, Detail([0, 0]), Rim::Hard), || Some(art))
            };
            let sides = pictures.iter().filter_map(&mut stamp).map(|stamp| stamp.texels[2] - stamp.texels[0]).collect();
            if !atlas.make_room() {
                return sides;
            }
        }
    }

    #[test]
    fn a_thousand_repaintings_upload_one_picture_each_and_do_not_grow_it() {
        let mut atlas = Atlas::new(8192);
        for repainting in 1..=1000 {
            atlas.start_frame();
            atlas.note_reload();
            assert_eq!(frame(&mut atlas, &[(0, 600), (repainting, 64)]), [600, 64]);
            assert_eq!(atlas.take_uploads().count(), if repainting == 1 { 2 } else { 1 });
        }
        assert_eq!(atlas.size(), UVec2::splat(FIRST_SIDE));
    }

    #[test]
    fn it_grows_to_hold_a_long_animation() {
        let mut atlas = Atlas::new(8192);
        for cel in (0..20).cycle().take(80) {
            frame(&mut atlas, &[(cel, 400)]);
        }
        atlas.uploads.clear();
        for cel in 0..20 {
            frame(&mut atlas, &[(cel, 400)]);
        }
        assert_eq!(atlas.take_uploads().count(), 0);
    }

    #[test]
    fn art_too_large_for_the_device_is_downscaled() {
        let mut atlas = Atlas::new(256);
        assert_eq!(frame(&mut atlas, &[(1, 300)]), [254]);
        assert_eq!(frame(&mut atlas, &[(1, 300), (2, 300), (3, 20)]), [126, 126, 20]);
    }

    #[test]
    fn detail_follows_scale() {
        let steps = |detail: fn(Vec2) -> Detail, scale: f32| detail(Vec2::splat(scale * scale)).0[0];
        assert_eq!([1.1, 1.0, 0.9, 0.7, 0.5, 0.0].map(|scale| steps(Detail::nearest, scale)), [0, 0, 0, -1, -2, -32]);
        assert_eq!([0.9, 1.0, 1.1, 2.0].map(|scale| steps(Detail::enough, scale)), [0, 0, 1, 2]);
    }
}
