//! Splits a file into frames and the chunks that matter here.
//!
//! The library's own reader gives up on palettes that are large or change only in part, and on user data that it does
//! not know. So it is handed one chunk at a time.

use aseprite_loader::binary::chunk::{Chunk, parse_chunk};
use aseprite_loader::binary::chunks::palette::{PaletteChunk, parse_palette_entry};
use aseprite_loader::binary::header::parse_header;
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::binary::raw_frame::RawFrame;

const FRAME: u16 = 0xF1FA;
const PALETTE: u16 = 0x2019;
/// The two old palettes, layers, cels, tags, slices and tilesets.
const PARSED: [u16; 7] = [0x0004, 0x0011, 0x2004, 0x2005, 0x2018, 0x2022, 0x2023];

/// `None` if the file is damaged.
pub(super) fn file(bytes: &[u8]) -> Option<RawFile<'_>> {
    let (mut rest, header) = parse_header(bytes).ok()?;
    let frames: Vec<_> = (0..header.frames).map(|_| frame(next_block(&mut rest)?)).collect::<Option<_>>()?;
    (!frames.is_empty()).then_some(RawFile { header, frames })
}

fn frame(block: &[u8]) -> Option<RawFrame<'_>> {
    let mut rest = block.get(16..).filter(|_| word(block, 4) == Some(FRAME))?;
    let mut chunks = Vec::new();
    // Old files give only the shorter of two counts.
    for _ in 0..long(block, 12)?.max(word(block, 6)?.into()) {
        let chunk = next_block(&mut rest)?;
        match word(chunk, 4)? {
            PALETTE => chunks.extend(palette(chunk)?.map(Chunk::Palette)),
            kind if PARSED.contains(&kind) => chunks.push(parse_chunk(chunk).ok()?.1),
            _ => {}
        }
    }
    Some(RawFrame { duration: word(block, 8)?, chunks })
}

/// The changes to those colours that a pixel can name, if there are any.
fn palette(chunk: &[u8]) -> Option<Option<PaletteChunk<'_>>> {
    let Ok(first) = u8::try_from(long(chunk, 10)?) else { return Some(None) };
    let indices = first..=u8::try_from(long(chunk, 14)?).unwrap_or(u8::MAX);
    let mut rest = chunk.get(26..)?;
    let entries = indices.clone().map(|_| {
        let entry;
        (rest, entry) = parse_palette_entry(rest).ok()?;
        Some(entry)
    });
    Some(Some(PaletteChunk { entries: entries.collect::<Option<_>>()?, indices }))
}

/// Takes off a block that begins with its own length.
fn next_block<'a>(bytes: &mut &'a [u8]) -> Option<&'a [u8]> {
    bytes.split_off(..long(bytes, 0)? as usize)
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn long(bytes: &[u8], at: usize) -> Option<u32> {
    Some(u32::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}
