//! Tilesets, and the tiles and stamps that a map takes from them.

use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use rustc_hash::FxHashMap;

use super::grid::{self, Orientation};
use super::outline::Outline;
use super::{Properties, Reader, Stamp, Tile, check_reach, class, color, data, expect_root, properties, tiled_text};
use crate::assets::xml::{self, Element};
use crate::assets::{Frame, damaged, raster};
use crate::collision::{Shape, Transform};
use crate::source::Problem;

// The high bits of a tile number. On a hexagonal map the diagonal flip means a turn by 60 degrees.
const FLIP_X: u32 = 1 << 31;
const FLIP_Y: u32 = 1 << 30;
const FLIP_DIAGONAL: u32 = 1 << 29;
const TURN_120: u32 = 1 << 28;
const FLAGS: u32 = FLIP_X | FLIP_Y | FLIP_DIAGONAL | TURN_120;

/// The tilesets of a map or a template, each with the number of its first tile.
pub(super) type Numbering = Rc<[(u32, Rc<Tileset>)]>;

/// What has been read of a map's tilesets.
#[derive(Default)]
pub(super) struct Tilesets {
    pub of_map: Numbering,
    by_path: FxHashMap<PathBuf, Rc<Tileset>>,
    /// Indices into the map's tiles, by tileset, id and whether they are for tinted layers.
    tiles: FxHashMap<(u32, u32, bool), u32>,
    /// Indices into the map's stamps, by tile number: for plain layers, and for tinted ones.
    stamps: [FxHashMap<u32, u32>; 2],
    /// The tileset of each stamp.
    of_stamps: Vec<Rc<Tileset>>,
    count: u32,
}

impl Tilesets {
    /// How far right of their feet, and below, Tiled reckons that some stamps can reach, whichever way they are turned.
    pub(super) fn reach(&self, stamps: &[u32]) -> Vec2 {
        let sets = stamps.iter().map(|&stamp| &self.of_stamps[stamp as usize]);
        let longest = sets.clone().map(|set| set.longest_side).fold(0.0, f32::max);
        sets.map(|set| set.offset).fold(Vec2::ZERO, Vec2::max) + Vec2::X * longest
    }
}

pub(super) struct Tileset {
    number: u32,
    name: String,
    sheet: Option<Sheet>,
    described: FxHashMap<u32, Described>,
    offset: Vec2,
    /// Of any of its tiles.
    longest_side: f32,
    /// Whether tiles are scaled to the map's cells.
    fills_cell: bool,
    keeps_aspect: bool,
    /// The point of a tile object that is placed, as a share of its size.
    pub alignment: Option<Vec2>,
}

struct Sheet {
    image: Arc<Frame>,
    tile: UVec2,
    margin: u32,
    spacing: u32,
}

/// What a tileset says about one tile.
#[derive(Default)]
struct Described {
    frame: Option<Arc<Frame>>,
    class: String,
    properties: Properties,
    animation: Vec<(u32, u32)>,
    shapes: Vec<(String, Shape)>,
}

impl Tileset {
    /// Draws a picture of size `own` into a box of `size`: how it is scaled, and where its centre goes from the box's.
    pub(super) fn fit(&self, number: u32, own: Vec2, size: Vec2) -> Transform {
        let scale = if self.keeps_aspect { Vec2::splat((size / own).min_element()) } else { size / own };
        let sign = |flag: u32| if number & flag == 0 { 1.0 } else { -1.0 };
        let (position, flips) = (self.offset * scale, Vec2::new(sign(FLIP_X), sign(FLIP_Y)));
        if number & FLIP_DIAGONAL == 0 {
            return Transform { position, scale: scale * flips, angle_deg: 0.0 };
        }
        // Swapping the axes and then flipping comes to the same as flipping the other axes and then turning.
        // The bottom left corner stays where it is.
        Transform {
            position: position + (size.y - size.x) / 2.0,
            scale: scale * Vec2::new(flips.y, -flips.x),
            angle_deg: 90.0,
        }
    }
}

impl Sheet {
    /// The top left corner of a tile. As in Tiled, the picture decides how many there are, whatever the file claims.
    fn corner(&self, id: u32) -> Option<UVec2> {
        let step = self.tile + self.spacing;
        let count = (self.image.size + self.spacing).saturating_sub(UVec2::splat(self.margin)) / step;
        (id < count.element_product()).then(|| UVec2::new(id % count.x, id / count.x) * step + self.margin)
    }
}

impl Reader<'_, '_> {
    /// Reads the tilesets that `parent`, in `file`, holds or names.
    pub(super) fn numbering(&mut self, parent: Element, file: &Path) -> Result<Numbering, Problem> {
        let mut numbering = Vec::new();
        for element in parent.all("tileset") {
            let tileset = match element.text("source").map(|source| self.sources.beside(file, source)) {
                Some(path) => self.external_tileset(path).map_err(|problem| element.blame(problem))?,
                None => self.tileset(element, file)?,
            };
            numbering.push((element.need("firstgid")?, tileset));
        }
        numbering.sort_by_key(|&(first, _)| first);
        Ok(numbering.into())
    }

    fn external_tileset(&mut self, path: PathBuf) -> Result<Rc<Tileset>, Problem> {
        if let Some(tileset) = self.tilesets.by_path.get(&path) {
            return Ok(Rc::clone(tileset));
        }
        let bytes = self.sources.read(&path)?;
        let read =
            tiled_text(&bytes).and_then(|text| self.tileset(expect_root(&xml::parse(&text)?, "tileset")?, &path));
        let tileset = read.map_err(|problem| problem.in_file(&path))?;
        self.tilesets.by_path.insert(path, Rc::clone(&tileset));
        Ok(tileset)
    }

    fn tileset(&mut self, element: Element, file: &Path) -> Result<Rc<Tileset>, Problem> {
        let mut sheet = None;
        if let Some(image) = element.child("image") {
            let tile = element.size("tilewidth", "tileheight")?;
            crate::assets::budget::check_size(tile).map_err(|problem| element.blame(problem))?;
            let [margin, spacing] = [element.or::<u16>("margin", 0)?, element.or("spacing", 0)?].map(u32::from);
            sheet = Some(Sheet { image: self.image(image, file)?, tile, margin, spacing });
        }
        let mut described = FxHashMap::default();
        for tile in element.all("tile") {
            described.insert(tile.need("id")?, self.describe(tile, element, sheet.as_ref(), file)?);
        }
        for tile in described.values() {
            let classes = tile.shapes.iter().map(|(class, _)| class).chain([&tile.class]);
            self.map.classes.extend(classes.filter(|class| !class.is_empty()).cloned());
        }
        let alignments = [
            ("unspecified", None),
            ("topleft", Some([0.0, 0.0])),
            ("top", Some([0.5, 0.0])),
            ("topright", Some([1.0, 0.0])),
            ("left", Some([0.0, 0.5])),
            ("center", Some([0.5, 0.5])),
            ("right", Some([1.0, 0.5])),
            ("bottomleft", Some([0.0, 1.0])),
            ("bottom", Some([0.5, 1.0])),
            ("bottomright", Some([1.0, 1.0])),
        ];
        self.tilesets.count += 1;
        Ok(Rc::new(Tileset {
            number: self.tilesets.count,
            name: element.or("name", String::new())?,
            sheet,
            described,
            offset: element.child("tileoffset").map_or(Ok(Vec2::ZERO), |offset| offset.pair("x", "y", Vec2::ZERO))?,
            longest_side: element.pair("tilewidth", "tileheight", Vec2::ZERO)?.max_element(),
            fills_cell: element.choose("tilerendersize", &[("tile", false), ("grid", true)])?,
            keeps_aspect: element.choose("fillmode", &[("stretch", false), ("preserve-aspect-fit", true)])?,
            alignment: element.choose("objectalignment", &alignments)?.map(Vec2::from),
        }))
    }

    fn describe(
        &mut self,
        tile: Element,
        set: Element,
        sheet: Option<&Sheet>,
        file: &Path,
    ) -> Result<Described, Problem> {
        let mut frame = tile.child("image").map(|image| self.image(image, file)).transpose()?;
        if let Some(whole) = frame.as_mut().filter(|_| tile.text("width").is_some()) {
            let size = tile.size("width", "height")?;
            self.library.budget.spend_on_frames(size, 1).map_err(|problem| tile.blame(problem))?;
            *whole = Arc::new(Frame::new(whole.cut(UVec2::new(tile.or("x", 0)?, tile.or("y", 0)?), size)));
        }
        let size = frame.as_ref().map(|frame| frame.size).or(sheet.map(|sheet| sheet.tile)).unwrap_or_default();
        let steps = tile.all("animation").flat_map(|animation| animation.all("frame"));
        Ok(Described {
            frame,
            class: class(tile).into(),
            properties: properties(tile)?,
            animation: steps
                .map(|step| Ok((step.need("tileid")?, step.need("duration")?)))
                .collect::<Result<_, _>>()?,
            shapes: self.collision_shapes(tile, set, size.as_vec2())?,
        })
    }

    /// The shapes drawn on a tile of `size`, about its centre, joined by class.
    fn collision_shapes(&self, tile: Element, set: Element, size: Vec2) -> Result<Vec<(String, Shape)>, Problem> {
        let mut space = Affine2::IDENTITY;
        if let Some(grid) = set.child("grid").filter(|grid| grid.text("orientation") == Some("isometric")) {
            let cell = grid.size("width", "height")?.max(UVec2::ONE).as_vec2();
            space = Affine2::from_translation(Vec2::new(0.0, size.y - cell.y)) * grid::isometric(cell, 1);
        }
        let mut classes = std::collections::BTreeMap::<&str, Vec<Shape>>::new();
        for object in tile.all("objectgroup").flat_map(|group| group.all("object")) {
            let at = space.transform_point2(object.pair("x", "y", Vec2::ZERO)?) - size / 2.0;
            let turned = Affine2::from_angle_translation(object.number("rotation", 0.0)?.to_radians(), at);
            let outline = Outline::read(object)?;
            check_reach(object, outline.bounds().moved(at))?;
            let shape = outline.shape(turned * Affine2::from_mat2(space.matrix2), &self.library.budget);
            classes.entry(class(object)).or_default().push(shape.map_err(|problem| object.blame(problem))?);
        }
        Ok(classes.into_iter().map(|(class, shapes)| (class.into(), Shape::compound(shapes))).collect())
    }

    /// The picture that an `<image>` in `file` names or holds.
    pub(super) fn image(&mut self, image: Element, file: &Path) -> Result<Arc<Frame>, Problem> {
        let budget = &self.library.budget;
        let picture = match image.child("data") {
            Some(data) => raster::decode(&data::base64(data)?, budget).map(Arc::new),
            None => {
                let path = self.sources.beside(file, &image.need::<String>("source")?);
                self.library.image(self.sources, &path)
            }
        };
        let frame = Arc::clone(&picture.map_err(|problem| image.blame(problem))?.frames[0]);
        let Some(transparent) = color(image, "trans")? else { return Ok(frame) };
        budget.spend_on_frames(frame.size, 1)?;
        let mut pixels = frame.cut(UVec2::ZERO, frame.size);
        pixels.pixels_mut().filter(|pixel| pixel.0 == transparent).for_each(|pixel| pixel.0 = [0; 4]);
        Ok(Arc::new(Frame::new(pixels)))
    }

    /// The index of the stamp that a tile number means in a cell.
    #[inline]
    pub(super) fn stamp(&mut self, number: u32, asker: Element) -> Result<u32, Problem> {
        match self.tilesets.stamps[usize::from(self.is_tinted)].get(&number) {
            Some(&stamp) => Ok(stamp),
            None => self.new_stamp(number).map_err(|problem| asker.blame(problem)),
        }
    }

    fn new_stamp(&mut self, number: u32) -> Result<u32, Problem> {
        let (tile, set) = self.tile(&Rc::clone(&self.tilesets.of_map), number)?;
        let own = self.map.tiles[tile as usize].frame.size.as_vec2();
        let size = if set.fills_cell { self.map.grid.cell } else { own };
        let mut transform = if self.map.grid.orientation == Orientation::Hexagonal {
            let turn = |flag: u32, angle_deg: f32| if number & flag == 0 { 0.0 } else { angle_deg };
            let angle_deg = turn(FLIP_DIAGONAL, 60.0) + turn(TURN_120, 120.0);
            Transform { angle_deg, ..set.fit(number & !FLIP_DIAGONAL, own, size) }
        } else {
            set.fit(number, own, size)
        };
        transform.position += Vec2::new(size.x, -size.y) / 2.0;
        self.map.stamps.push(Stamp { tile, transform });
        self.tilesets.of_stamps.push(set);
        self.tilesets.stamps[usize::from(self.is_tinted)].insert(number, self.map.stamps.len() as u32 - 1);
        Ok(self.map.stamps.len() as u32 - 1)
    }

    /// The index of the tile that a tile number means, and its tileset. Only tiles that are asked for are cut out.
    pub(super) fn tile(&mut self, numbering: &Numbering, number: u32) -> Result<(u32, Rc<Tileset>), Problem> {
        let number = number & !FLAGS;
        let (first, set) = (numbering.iter().rfind(|(first, _)| *first <= number))
            .ok_or_else(|| damaged(format!("tile number {number} is in none of the tilesets")))?;
        let id = number - first;
        if let Some(&index) = self.tilesets.tiles.get(&(set.number, id, self.is_tinted)) {
            return Ok((index, Rc::clone(set)));
        }
        let plain = Described::default();
        let described = set.described.get(&id).unwrap_or(&plain);
        let (mut animation, mut end) = (Vec::new(), 0);
        for &(id, milliseconds) in &described.animation {
            end += u64::from(milliseconds);
            animation.push((self.frame(set, id)?, end));
        }
        let Described { class, properties, shapes, .. } = described;
        let frame = self.frame(set, id)?;
        let index = self.map.tiles.len() as u32;
        self.map.tiles.push(Tile {
            frame,
            animation,
            class: class.clone(),
            shapes: shapes.clone(),
            properties: properties.clone(),
        });
        self.tilesets.tiles.insert((set.number, id, self.is_tinted), index);
        Ok((index, Rc::clone(set)))
    }

    fn frame(&self, set: &Tileset, id: u32) -> Result<Arc<Frame>, Problem> {
        if let Some(frame) = set.described.get(&id).and_then(|tile| tile.frame.as_ref()) {
            return self.under_tint(Arc::clone(frame));
        }
        let Some((sheet, corner)) = set.sheet.as_ref().and_then(|sheet| Some((sheet, sheet.corner(id)?))) else {
            return Err(Problem::new(format!("the tileset `{}` has no tile {id}", set.name))
                .help("open the map in Tiled, where such tiles show as red crosses, and paint over them"));
        };
        self.library.budget.spend_on_frames(sheet.tile, 1)?;
        self.under_tint(Arc::new(Frame::new(sheet.image.cut(corner, sheet.tile))))
    }
}
