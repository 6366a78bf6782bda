//! Fonts: laying text out in lines, and turning one glyph into pixels.

use std::cell::RefCell;
use std::fmt;
use std::sync::{Arc, LazyLock};

use glam::{IVec2, Vec2};
use image::GrayImage;
use swash::scale::{Render, ScaleContext, Source};
use swash::shape::ShapeContext;
use swash::text::cluster::Boundary;
use swash::zeno::Vector;
use swash::{CacheKey, FontRef, GlyphId};
use xxhash_rust::xxh3::xxh3_64;

use crate::source::Problem;

/// A glyph wider or taller than this many times the font size comes from a broken font, and is left out.
const LARGEST_GLYPH_EM: f32 = 8.0;
/// Text that was measured to fit must still fit after rounding.
const WRAP_SLACK_PX: f32 = 0.01;

thread_local! {
    static SHAPING: RefCell<ShapeContext> = RefCell::default();
    static SCALING: RefCell<ScaleContext> = RefCell::default();
}

/// Where shorter lines sit beside the longest one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Align {
    /// Left edges line up.
    #[default]
    Left,
    /// Middles line up.
    Center,
    /// Right edges line up.
    Right,
}

/// A TrueType or OpenType font.
pub struct Font {
    /// Equal for equal contents.
    pub key: u64,
    bytes: Arc<[u8]>,
    /// Where the first font's tables start in `bytes`.
    offset: u32,
    cache_key: CacheKey,
}

/// Text broken into lines, in pixels from the top left of its block.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Layout {
    /// The longest line's width, and the height of all lines.
    pub size: Vec2,
    /// Each glyph, and where its origin on the baseline goes.
    pub glyphs: Vec<(GlyphId, Vec2)>,
}

/// One glyph at one size.
#[derive(Clone, Debug)]
pub struct Glyph {
    /// From the glyph's origin on the baseline to the top left of `coverage`.
    pub offset: IVec2,
    /// How much of each pixel the glyph covers.
    pub coverage: GrayImage,
}

impl Font {
    /// Reads a TTF or OTF file, or the first font of a collection.
    pub fn parse(bytes: Arc<[u8]>) -> Result<Self, Problem> {
        let has_outlines = |font: &FontRef| {
            let has = |tag| font.table(swash::tag_from_bytes(tag)).is_some();
            has(b"cmap") && has(b"hmtx") && [b"glyf", b"CFF ", b"CFF2"].into_iter().any(has)
        };
        let FontRef { offset, key: cache_key, .. } = FontRef::from_index(&bytes, 0)
            .filter(|font| has_outlines(font) && font.metrics(&[]).units_per_em > 0)
            .ok_or_else(|| Problem::new("not a font with outlines").help("use a complete .ttf or .otf file"))?;
        Ok(Self { key: xxh3_64(&bytes), bytes, offset, cache_key })
    }

    /// The font of text that names none: DejaVu Sans Condensed Bold, which has most of Europe's letters, and
    /// arrows, hearts and stars.
    pub fn standard() -> Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| Font::built_in(dejavu::sans_condensed::bold()));
        FONT.clone()
    }

    /// The font of error messages, whose columns have to line up.
    pub fn monospace() -> Arc<Self> {
        static FONT: LazyLock<Arc<Font>> = LazyLock::new(|| Font::built_in(epaint_default_fonts::HACK_REGULAR));
        FONT.clone()
    }

    fn built_in(bytes: &[u8]) -> Arc<Self> {
        Arc::new(Self::parse(bytes.into()).expect("built-in fonts are sound"))
    }

    fn tables(&self) -> FontRef<'_> {
        FontRef { data: &self.bytes, offset: self.offset, key: self.cache_key }
    }

    /// The size of the block that [`layout`](Self::layout) gives.
    pub fn measure(&self, text: &str, size: f32, wrap: Option<f32>) -> Vec2 {
        self.layout(text, size, wrap, Align::Left).size
    }

    /// Lays out `text` at `size` px to the em. Lines end at newlines, and before they would pass `wrap` px:
    /// between words, or inside a word that has a line to itself.
    pub fn layout(&self, text: &str, size: f32, wrap: Option<f32>, align: Align) -> Layout {
        let metrics = self.tables().metrics(&[]).scale(size);
        let line_height = metrics.ascent + metrics.descent + metrics.leading;
        let paragraphs: Vec<_> = text.split('\n').map(|line| self.shape(line.trim_end_matches('\r'), size)).collect();
        let lines: Vec<_> = paragraphs.iter().flat_map(|paragraph| break_lines(paragraph, wrap)).collect();
        let block_width = lines.iter().map(|line| width(line)).fold(0.0, f32::max);
        let share = match align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        let mut glyphs = Vec::new();
        for (row, line) in lines.iter().enumerate() {
            let baseline = row as f32 * line_height + metrics.leading / 2.0 + metrics.ascent;
            let mut pen = Vec2::new((block_width - width(line)) * share, baseline);
            for shaped in *line {
                if !shaped.is_space {
                    glyphs.push((shaped.id, pen + shaped.offset));
                }
                pen.x += shaped.advance;
            }
        }
        Layout { size: Vec2::new(block_width, lines.len() as f32 * line_height), glyphs }
    }

    /// Turns one line of characters into glyphs, with kerning and accents.
    fn shape(&self, line: &str, size: f32) -> Vec<Shaped> {
        let line = line.replace('\t', "    ");
        let mut may_break = vec![false; line.len()];
        for ((at, _), (_, boundary)) in line.char_indices().zip(swash::text::analyze(line.chars())) {
            may_break[at] = matches!(boundary, Boundary::Line | Boundary::Mandatory);
        }
        // The shaper takes a size of 0 to mean font units, so shape at 1 and scale.
        let mut shaped = Vec::new();
        SHAPING.with_borrow_mut(|context| {
            let mut shaper = context.builder(self.tables()).size(1.0).build();
            shaper.add_str(&line);
            shaper.shape_with(|cluster| {
                shaped.extend(cluster.glyphs.iter().enumerate().map(|(index, glyph)| Shaped {
                    id: glyph.id,
                    offset: Vec2::new(glyph.x, -glyph.y) * size,
                    advance: glyph.advance * size,
                    is_space: cluster.info.is_whitespace(),
                    starts_word: index == 0 && may_break[cluster.source.start as usize],
                }));
            });
        });
        shaped
    }

    /// Draws a glyph at `size` px to the em, `shift_x` of a pixel to the right. A blank glyph gives `None`.
    pub fn glyph(&self, id: GlyphId, size: f32, shift_x: f32) -> Option<Glyph> {
        SCALING.with_borrow_mut(|context| {
            let mut scaler = context.builder(self.tables()).size(size).build();
            let bounds = scaler.scale_outline(id)?.bounds();
            if size <= 0.0 || bounds.width().max(bounds.height()) > LARGEST_GLYPH_EM * size {
                return None;
            }
            let image = Render::new(&[Source::Outline]).offset(Vector::new(shift_x, 0.0)).render(&mut scaler, id)?;
            let place = image.placement;
            let coverage = GrayImage::from_raw(place.width, place.height, image.data)?;
            (!coverage.is_empty()).then(|| Glyph { offset: IVec2::new(place.left, -place.top), coverage })
        })
    }
}

impl PartialEq for Font {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl fmt::Debug for Font {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Font({:016x})", self.key)
    }
}

/// A glyph that has no line yet.
struct Shaped {
    id: GlyphId,
    offset: Vec2,
    advance: f32,
    is_space: bool,
    starts_word: bool,
}

/// Spaces at the end of a line take no room.
fn width(line: &[Shaped]) -> f32 {
    let inked = line.iter().rposition(|shaped| !shaped.is_space).map_or(0, |last| last + 1);
    line[..inked].iter().map(|shaped| shaped.advance).sum()
}

fn break_lines(paragraph: &[Shaped], wrap: Option<f32>) -> Vec<&[Shaped]> {
    let room = wrap.unwrap_or(f32::INFINITY) + WRAP_SLACK_PX;
    let mut lines = Vec::new();
    let mut rest = paragraph;
    loop {
        let mut pen = 0.0;
        let overflow = rest.iter().enumerate().position(|(index, shaped)| {
            pen += shaped.advance;
            index > 0 && pen > room && !shaped.is_space && shaped.advance > 0.0
        });
        let Some(overflow) = overflow else {
            lines.push(rest);
            return lines;
        };
        let end = (1..=overflow).rfind(|&index| rest[index].starts_word).unwrap_or(overflow);
        let (line, after) = rest.split_at(end);
        lines.push(line);
        rest = after;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn size(text: &str, wrap: Option<f32>) -> Vec2 {
        Font::standard().measure(text, 20.0, wrap)
    }

    #[test]
    fn built_in_fonts_have_polish_letters() {
        for font in [Font::standard(), Font::monospace()] {
            let layout = font.layout("ąćęłńóśźżĄĆĘŁŃÓŚŹŻ", 20.0, None, Align::Left);
            assert_eq!(layout.glyphs.len(), 18);
            assert!(layout.glyphs.iter().all(|&(id, _)| id != 0 && font.glyph(id, 20.0, 0.0).is_some()));
        }
    }

    #[test]
    fn pairs_are_kerned() {
        assert!(size("AV", None).x < size("A", None).x + size("V", None).x - 0.5);
    }

    #[test]
    fn lines_end_at_newlines_and_between_words() {
        let stacked = size("one two\nthree", None);
        assert_eq!(stacked.y, 2.0 * size("one", None).y);
        assert_eq!(size("one two\r\nthree", None), stacked);
        assert_eq!(size("one two three", Some(stacked.x)), stacked);
    }

    #[test]
    fn a_word_too_long_for_its_line_is_broken() {
        assert!(size("Konstantynopolitańczykowianeczka", Some(100.0)).x <= 100.0);
        assert_eq!(size("abc", Some(0.0)).y, 3.0 * size("a", None).y);
    }

    #[test]
    fn shorter_lines_are_aligned() {
        let last_x = |align| Font::standard().layout("mmmm\nm", 20.0, None, align).glyphs[4].1.x;
        let spare = size("mmmm", None).x - size("m", None).x;
        assert_eq!([Align::Left, Align::Center, Align::Right].map(last_x), [0.0, spare / 2.0, spare]);
    }

    #[test]
    fn what_is_not_a_whole_font_is_refused() {
        assert!(Font::parse(b"hello".as_slice().into()).is_err());
        assert!(Font::parse(epaint_default_fonts::HACK_REGULAR[..400].into()).is_err());
    }
}
