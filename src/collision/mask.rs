//! One bit for each pixel of a picture.

use std::ops::Range;

use glam::{IVec2, UVec2};

const WORD: u32 = u64::BITS;

/// Which pixels of a picture are solid.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Mask {
    size: UVec2,
    /// Strips 64 pixels wide, each stored from top to bottom, so that comparing two masks runs down plain slices.
    /// The lowest bit is the leftmost pixel.
    words: Box<[u64]>,
}

impl Mask {
    /// Asks `solid(x, y)` about every pixel.
    pub fn from_fn(width: u32, height: u32, mut solid: impl FnMut(u32, u32) -> bool) -> Self {
        let mut words = vec![0; width.div_ceil(WORD) as usize * height as usize].into_boxed_slice();
        for y in 0..height {
            for x in 0..width {
                words[(x / WORD) as usize * height as usize + y as usize] |= u64::from(solid(x, y)) << (x % WORD);
            }
        }
        Self { size: UVec2::new(width, height), words }
    }

    /// The width and height, in pixels.
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// Whether a pixel is solid. Those beyond the edges are not.
    pub fn get(&self, x: u32, y: u32) -> bool {
        x < self.size.x && y < self.size.y && self.strip(x / WORD)[y as usize] >> (x % WORD) & 1 == 1
    }

    fn strip(&self, index: u32) -> &[u64] {
        &self.words[index as usize * self.size.y as usize..][..self.size.y as usize]
    }

    /// The first of `columns` in row `y` whose pixel is `solid` (or is not), else the end of the range.
    fn find(&self, y: u32, columns: Range<u32>, solid: bool) -> u32 {
        let mut x = columns.start;
        while x < columns.end {
            let word = self.strip(x / WORD)[y as usize];
            let wanted = if solid { word } else { !word } >> (x % WORD);
            if wanted != 0 {
                return columns.end.min(x + wanted.trailing_zeros());
            }
            x += WORD - x % WORD;
        }
        columns.end
    }

    /// The stretches of solid pixels among `columns` in row `y`, from left to right.
    pub(super) fn runs(&self, y: u32, mut columns: Range<u32>) -> impl Iterator<Item = Range<u32>> {
        std::iter::from_fn(move || {
            let start = self.find(y, columns.clone(), true);
            columns.start = self.find(y, start..columns.end, false);
            (start < columns.end).then_some(start..columns.start)
        })
    }

    /// The tight corners of the solid pixels within `min..max`, and whether they fill that rectangle.
    pub(super) fn trim(&self, min: UVec2, max: UVec2) -> Option<(UVec2, UVec2, bool)> {
        let (mut low, mut high, mut count) = (max, min, 0);
        for strip in min.x / WORD..max.x.div_ceil(WORD) {
            let left = strip * WORD;
            let window = u64::MAX << min.x.saturating_sub(left) & u64::MAX >> (left + WORD).saturating_sub(max.x);
            let mut columns = 0;
            for (y, word) in (min.y..max.y).zip(&self.strip(strip)[min.y as usize..]) {
                if word & window != 0 {
                    columns |= word & window;
                    count += u64::from((word & window).count_ones());
                    (low.y, high.y) = (low.y.min(y), high.y.max(y + 1));
                }
            }
            if columns != 0 {
                low.x = low.x.min(left + columns.trailing_zeros());
                high.x = left + WORD - columns.leading_zeros();
            }
        }
        (count > 0).then(|| (low, high, count == u64::from(high.x - low.x) * u64::from(high.y - low.y)))
    }

    /// Whether any solid pixel coincides with one of `other`, whose top left pixel lies at `offset`.
    pub(super) fn coincides(&self, other: &Self, offset: IVec2) -> bool {
        let low = offset.max(IVec2::ZERO);
        let high = (offset + other.size.as_ivec2()).min(self.size.as_ivec2());
        if low.cmpge(high).any() {
            return false;
        }
        let (skip, shift) = (offset.x.div_euclid(WORD as i32), offset.x.rem_euclid(WORD as i32) as u32);
        (low.x as u32 / WORD..(high.x as u32).div_ceil(WORD)).any(|strip| {
            let ours = &self.strip(strip)[low.y as usize..high.y as usize];
            // Each of our strips lies across two of theirs.
            let shared = |theirs: i32, left: u32, right: u32| {
                (0..other.size.x.div_ceil(WORD) as i32).contains(&theirs) && {
                    let theirs = &other.strip(theirs as u32)[(low.y - offset.y) as usize..];
                    ours.iter().zip(theirs).fold(0, |any, (a, b)| any | a & b << left >> right) != 0
                }
            };
            let level = strip as i32 - skip;
            shared(level, shift, 0) || (shift > 0 && shared(level - 1, 0, WORD - shift))
        })
    }

    /// The corners of each row's outermost solid pixels, whose hull is the hull of the whole mask.
    pub(super) fn outer_corners(&self) -> impl Iterator<Item = UVec2> {
        (0..self.size.y)
            .filter_map(|y| self.trim(UVec2::new(0, y), UVec2::new(self.size.x, y + 1)))
            .flat_map(|(min, max, _)| [min, UVec2::new(max.x, min.y), max, UVec2::new(min.x, max.y)])
    }
}
