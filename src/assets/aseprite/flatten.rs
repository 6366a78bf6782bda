//! Composes each frame from the cels of the visible layers.

use std::borrow::Cow;
use std::io::Read;

use aseprite_loader::binary::blend_mode::BlendMode;
use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::cel::{CelChunk, CelContent};
use aseprite_loader::binary::chunks::layer::{LayerChunk, LayerType};
use aseprite_loader::binary::chunks::tileset::TilesetChunk;
use aseprite_loader::binary::color_depth::ColorDepth;
use aseprite_loader::binary::raw_file::RawFile;
use aseprite_loader::binary::raw_frame::RawFrame;
use glam::{IVec2, UVec2};
use image::{Rgba, RgbaImage};
use rustc_hash::FxHashMap;

use super::blend::{Color, blend, times};
use super::too_new;
use crate::assets::budget::{Budget, check_size};
use crate::assets::damaged;
use crate::source::{MAX_NESTING, Problem};

// Flags of the header.
const LAYERS_HAVE_OPACITY: u32 = 1;
const GROUPS_BLEND: u32 = 2;
// Flags of a layer. The library's own constant for a reference layer is wrong.
const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;

/// The `wanted` frames, for which the caller has found room.
pub(super) fn frames(
    file: &RawFile,
    size: UVec2,
    wanted: std::ops::Range<usize>,
    budget: &Budget,
) -> Result<Vec<RgbaImage>, Problem> {
    let mut sprite = Sprite {
        file,
        budget,
        size,
        layers: Vec::new(),
        tilesets: FxHashMap::default(),
        cels: FxHashMap::default(),
        palette: [[0; 4]; 256],
    };
    for (index, frame) in file.frames.iter().enumerate() {
        for chunk in &frame.chunks {
            match chunk {
                Chunk::Layer(layer) => sprite.add_layer(layer)?,
                Chunk::Tileset(tileset) => drop(sprite.tilesets.insert(tileset.id, tileset)),
                Chunk::Cel(cel) => drop(sprite.cels.insert((index, cel.layer_index), cel)),
                _ => {}
            }
        }
    }
    file.frames[..wanted.start].iter().for_each(|frame| sprite.update_palette(frame));
    file.frames[wanted].iter().map(|frame| sprite.frame(frame)).collect()
}

struct Sprite<'a> {
    file: &'a RawFile<'a>,
    budget: &'a Budget,
    size: UVec2,
    layers: Vec<Layer<'a>>,
    tilesets: FxHashMap<u32, &'a TilesetChunk<'a>>,
    /// By frame and layer.
    cels: FxHashMap<(usize, u16), &'a CelChunk<'a>>,
    /// As of the frame being composed.
    palette: [Color; 256],
}

struct Layer<'a> {
    chunk: &'a LayerChunk<'a>,
    /// The groups around it, outermost first.
    groups: Vec<usize>,
    visible: bool,
    opacity: u8,
}

impl<'a> Sprite<'a> {
    fn add_layer(&mut self, chunk: &'a LayerChunk<'a>) -> Result<(), Problem> {
        if let (BlendMode::Unknown(code), _) | (_, LayerType::Unknown(code)) = (chunk.blend_mode, chunk.layer_type) {
            return Err(too_new(format!("mode {code} in the layer `{}`", chunk.name)));
        }
        if usize::from(chunk.child_level) > MAX_NESTING {
            return Err(Problem::new(format!("its groups nest deeper than the limit of {MAX_NESTING}")));
        }
        let before = self.layers.last().map(|last| last.groups.iter().copied().chain([self.layers.len() - 1]));
        let groups = Vec::from_iter(before.into_iter().flatten().take(chunk.child_level.into()));
        self.layers.push(Layer {
            visible: chunk.flags.bits() & (VISIBLE | REFERENCE) == VISIBLE
                && groups.iter().all(|&group| self.layers[group].visible),
            opacity: if self.file.header.flags & LAYERS_HAVE_OPACITY == 0 { u8::MAX } else { chunk.opacity },
            chunk,
            groups,
        });
        Ok(())
    }

    fn frame(&mut self, frame: &RawFrame) -> Result<RgbaImage, Problem> {
        self.update_palette(frame);
        let mut cels = Vec::new();
        for cel in frame.cels() {
            let layer = self.layers.get(usize::from(cel.layer_index)).ok_or_else(|| damaged("a cel has no layer"))?;
            cels.extend(layer.visible.then_some((cel, layer)));
        }
        cels.sort_by_key(|(cel, _)| (i32::from(cel.layer_index) + i32::from(cel.z_index), cel.z_index));
        self.compose(&cels, 0)
    }

    /// Paints `cels`, which all lie within the same `depth` groups.
    fn compose(&self, cels: &[(&CelChunk, &Layer)], depth: usize) -> Result<RgbaImage, Problem> {
        let group =
            |layer: &Layer| layer.groups.get(depth).copied().filter(|_| self.file.header.flags & GROUPS_BLEND != 0);
        let mut canvas = RgbaImage::new(self.size.x, self.size.y);
        for run in cels.chunk_by(|a, b| group(a.1).is_some() && group(a.1) == group(b.1)) {
            let (cel, layer) = run[0];
            match group(layer).map(|index| &self.layers[index]) {
                Some(group) => {
                    self.budget.afford(4 * u64::from(self.size.element_product()) * (depth as u64 + 1))?;
                    paint(
                        &mut canvas,
                        &self.compose(run, depth + 1)?,
                        IVec2::ZERO,
                        group.chunk.blend_mode,
                        group.opacity,
                    );
                }
                None => {
                    let cel = self.follow_link(cel)?;
                    let at = IVec2::new(cel.x.into(), cel.y.into());
                    paint(
                        &mut canvas,
                        &self.image(cel, layer)?,
                        at,
                        layer.chunk.blend_mode,
                        times(cel.opacity, layer.opacity),
                    );
                }
            }
        }
        Ok(canvas)
    }

    fn follow_link<'c>(&'c self, cel: &'c CelChunk<'c>) -> Result<&'c CelChunk<'c>, Problem> {
        let CelContent::LinkedCel { frame_position } = cel.content else { return Ok(cel) };
        self.cels
            .get(&(frame_position.into(), cel.layer_index))
            .copied()
            .ok_or_else(|| damaged("a cel links to nothing"))
    }

    fn image(&self, cel: &CelChunk, layer: &Layer) -> Result<RgbaImage, Problem> {
        match cel.content {
            CelContent::Image(ref image) => {
                self.pixels(image.data, image.compressed, UVec2::new(image.width.into(), image.height.into()), layer)
            }
            // The library reads the masks of the two flips in the wrong order.
            CelContent::CompressedTilemap {
                width,
                height,
                bits_per_tile: 32,
                bitmask_tile_id: id,
                bitmask_y_flip: flip_x,
                bitmask_x_flip: flip_y,
                bitmask_diagonal_flip: diagonal,
                data,
            } => self.tilemap(data, UVec2::new(width.into(), height.into()), [id, flip_x, flip_y, diagonal], layer),
            _ => Err(too_new(format!("a kind of cel in the layer `{}`", layer.chunk.name))),
        }
    }

    fn tilemap(&self, data: &[u8], count: UVec2, masks: [u32; 4], layer: &Layer) -> Result<RgbaImage, Problem> {
        let set = layer.chunk.tileset_index.and_then(|id| self.tilesets.get(&id));
        let Some((set, Some(tiles))) = set.map(|set| (set, &set.tiles)) else {
            return Err(Problem::new(format!("the tileset of the layer `{}` is not in the file", layer.chunk.name))
                .help("in Aseprite, convert that tilemap to a layer"));
        };
        let tile = UVec2::new(set.width.into(), set.height.into());
        let size = count * tile;
        check_size(size)?;
        self.budget.afford(8 * u64::from(size.element_product()))?;
        let strip = self.pixels(tiles.data, true, tile.saturating_mul(UVec2::new(1, set.number_of_tiles)), layer)?;
        let numbers = inflate(data, 4 * u64::from(count.element_product()))?;
        Ok(RgbaImage::from_fn(size.x, size.y, |x, y| {
            let (cell, mut within) = (UVec2::new(x, y) / tile, UVec2::new(x, y) % tile);
            let number = u32::from_le_bytes(numbers.as_chunks().0[(cell.y * count.x + cell.x) as usize]);
            let [id, flip_x, flip_y, diagonal] = masks.map(|mask| number & mask);
            within = UVec2::select(UVec2::new(flip_x, flip_y).cmpne(UVec2::ZERO), tile - 1 - within, within);
            if diagonal != 0 {
                within = UVec2::new(within.y, within.x);
            }
            let pixel = strip.get_pixel_checked(within.x, id.saturating_mul(tile.y).saturating_add(within.y));
            pixel.copied().filter(|_| within.y < tile.y).unwrap_or(Rgba([0; 4]))
        }))
    }

    fn pixels(&self, data: &[u8], compressed: bool, size: UVec2, layer: &Layer) -> Result<RgbaImage, Problem> {
        let header = &self.file.header;
        let depth = header
            .color_depth
            .pixel_size()
            .ok_or_else(|| too_new(format!("{} bits a pixel", header.color_depth.bpp())))?;
        let count = u64::from(size.x) * u64::from(size.y);
        self.budget.afford(8 * count)?;
        let data = if compressed { Cow::Owned(inflate(data, count * depth as u64)?) } else { Cow::Borrowed(data) };
        let clear = (layer.chunk.flags.bits() & BACKGROUND == 0).then_some(header.transparent_index);
        let indexed = |&index: &u8| if Some(index) == clear { [0; 4] } else { self.palette[usize::from(index)] };
        let rgba = match header.color_depth {
            ColorDepth::Indexed => data.iter().flat_map(indexed).collect(),
            ColorDepth::Grayscale => {
                data.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect()
            }
            _ => data.into_owned(),
        };
        RgbaImage::from_raw(size.x, size.y, rgba).ok_or_else(|| damaged("a cel lacks pixels"))
    }

    /// A frame may have its colours in both the old chunks and the new, and then only the new have alpha.
    fn update_palette(&mut self, frame: &RawFrame) {
        let has_new = frame.chunks.iter().any(|chunk| matches!(chunk, Chunk::Palette(_)));
        for chunk in &frame.chunks {
            match chunk {
                Chunk::Palette(palette) => {
                    for (index, color) in palette.indices.clone().zip(palette.entries.iter().map(|entry| entry.color)) {
                        self.palette[usize::from(index)] = [color.red, color.green, color.blue, color.alpha];
                    }
                }
                Chunk::Palette0004(palette) | Chunk::Palette0011(palette) if !has_new => {
                    let widen = |value: u8| {
                        if matches!(chunk, Chunk::Palette0011(_)) { value << 2 | value >> 4 } else { value }
                    };
                    let mut first = 0;
                    for packet in &palette.packets {
                        first += usize::from(packet.entries_to_skip);
                        for (entry, color) in self.palette.iter_mut().skip(first).zip(&packet.colors) {
                            *entry = [widen(color.red), widen(color.green), widen(color.blue), u8::MAX];
                        }
                        first += packet.colors.len();
                    }
                }
                _ => {}
            }
        }
    }
}

/// Exactly `length` bytes, however many the stream would go on to give.
fn inflate(data: &[u8], length: u64) -> Result<Vec<u8>, Problem> {
    let mut bytes = vec![0; length as usize];
    flate2::bufread::ZlibDecoder::new(data).read_exact(&mut bytes).map_err(damaged)?;
    Ok(bytes)
}

fn paint(canvas: &mut RgbaImage, image: &RgbaImage, at: IVec2, mode: BlendMode, opacity: u8) {
    for (x, y, pixel) in image.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
        let to = UVec2::new(x, y).wrapping_add_signed(at);
        if let Some(backdrop) = canvas.get_pixel_mut_checked(to.x, to.y) {
            backdrop.0 = blend(mode, backdrop.0, pixel.0, opacity);
        }
    }
}
