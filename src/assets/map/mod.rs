//! Tiled's maps (TMX, with TSX tilesets and TX templates), in the pixels of Tiled's own picture of them.
//!
//! The XML is read here and not by the `tiled` crate, which inflates layers without bound, spends 24 bytes on a cell,
//! reports no lines, and loses XML-encoded layers and the rotations of hexagonal tiles.

mod cells;
mod data;
mod grid;
mod layer;
mod object;
mod outline;
mod tileset;

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use glam::{Vec2, Vec4};

pub use self::cells::{Cell, Cells};
pub use self::grid::Grid;
use self::tileset::Tilesets;
use super::budget::frame_bytes;
use super::cache::Sources;
use super::xml::{self, Element};
use super::{Align, Blend, Clip, Frame, Library, Picture};
use crate::collision::{Aabb, Shape, Transform, direction};
use crate::source::{Problem, decode_text};

/// A whole map.
#[derive(Debug)]
pub struct Map {
    /// Where its cells lie.
    pub grid: Grid,
    /// The tiles that it uses.
    pub tiles: Vec<Tile>,
    /// Each way in which a cell shows a tile.
    pub stamps: Vec<Stamp>,
    /// From the back to the front, with groups flattened.
    pub layers: Vec<Layer>,
    /// The classes that its tilesets give to tiles and their shapes, used or not.
    pub classes: BTreeSet<String>,
    /// With the view centred here, parallax shifts nothing.
    pub parallax_origin: Vec2,
}

/// Number and bool properties, by name. A later one overrides an earlier.
pub type Properties = Vec<(String, f64)>;

/// One picture of a tileset.
#[derive(Debug)]
pub struct Tile {
    /// What it looks like at rest.
    pub frame: Arc<Frame>,
    /// Each frame of its animation, if it has one, and the millisecond at which that ends.
    pub animation: Vec<(Arc<Frame>, u64)>,
    /// Its class, or nothing.
    pub class: String,
    /// Its collision shapes about the picture's centre, one for each class among them.
    pub shapes: Vec<(String, Shape)>,
    properties: Properties,
}

/// A tile, flipped, turned and moved.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Stamp {
    /// An index into [`Map::tiles`].
    pub tile: u32,
    /// Places the centre of the picture, and so the tile's shapes. In a cell, it starts from the cell's [`Grid::foot`].
    pub transform: Transform,
}

/// A layer, with all that it takes from the groups around it.
#[derive(Debug)]
pub struct Layer {
    /// Its name and class, and those of its groups.
    pub tags: Vec<String>,
    /// How far it is moved.
    pub offset: Vec2,
    /// How far it moves when the camera does; 1 is with the world.
    pub parallax: Vec2,
    /// Multiplies its pictures, but not its text. With straight alpha.
    pub tint: Vec4,
    /// From 0 to 1.
    pub opacity: f32,
    /// How each of its pictures in turn meets what is behind it. As in Tiled, a group has no say in this.
    pub blend: Blend,
    /// Whether it is drawn. A hidden layer still collides.
    pub visible: bool,
    /// Its `z` property.
    pub z: Option<f32>,
    /// What it holds.
    pub content: Content,
}

/// What a layer holds.
#[derive(Debug)]
pub enum Content {
    /// Tiles in a grid.
    Cells(Cells),
    /// Objects, in the order that the file lists them.
    Objects {
        /// The objects.
        objects: Vec<Object>,
        /// Their indices, in the order in which they are drawn.
        draw_order: Vec<u32>,
    },
    /// One picture, with its top left corner at the layer's offset.
    Image {
        /// The picture.
        frame: Arc<Frame>,
        /// Whether it repeats without end along x, and along y.
        repeat: glam::BVec2,
    },
}

/// Something placed freely.
#[derive(Debug)]
pub struct Object {
    /// Its number in Tiled, which lasts when the map is edited.
    pub id: u32,
    /// Its name, or nothing.
    pub name: String,
    /// Its class, or else its tile's, or nothing.
    pub class: String,
    /// Those of its tile, its template and itself.
    pub properties: Properties,
    /// Places its centre within the layer. Only a tile object is scaled or flipped.
    pub transform: Transform,
    /// Its size before `transform`.
    pub size: Vec2,
    /// Its collision shapes about its centre, one for each class among them.
    pub shapes: Vec<(String, Shape)>,
    /// 0 if it is hidden.
    pub opacity: f32,
    /// What is drawn for it.
    pub look: Look,
}

/// What is drawn for an object.
#[derive(Debug)]
pub enum Look {
    /// A shape or a point.
    Unseen,
    /// One of [`Map::tiles`].
    Tile(u32),
    /// Words in the object's box.
    Text(Text),
}

/// The words of a text object.
#[derive(Debug)]
pub struct Text {
    /// What it says.
    pub words: String,
    /// The font's size, in pixels.
    pub size: f32,
    /// With straight alpha.
    pub color: Vec4,
    /// Whether lines break at the width of the box.
    pub wrap: bool,
    /// How lines sit within the box.
    pub align: Align,
    /// 0 puts the words at the top of the box, and 1 at the bottom.
    pub drop: f32,
}

impl Layer {
    /// Its objects, if it holds any.
    pub fn objects(&self) -> &[Object] {
        match &self.content {
            Content::Objects { objects, .. } => objects,
            _ => &[],
        }
    }
}

impl Tile {
    /// The tile as a sprite's picture.
    pub fn picture(&self) -> Picture {
        let frames = self.animation.iter().map(|(frame, _)| frame).chain([&self.frame]);
        let starts = std::iter::once(0).chain(self.animation.iter().map(|&(_, end)| end));
        let seconds = self.animation.iter().zip(starts).map(|((_, end), start)| (end - start) as f32 / 1000.0);
        let steps = Vec::from_iter((0..).zip(seconds));
        let animations = if steps.is_empty() { Vec::new() } else { vec![Clip::unnamed(steps)] };
        Picture { animations, ..Picture::of(frames.cloned()) }
    }

    /// What it looks like `seconds` into the game.
    pub fn frame_at(&self, seconds: f64) -> &Arc<Frame> {
        let Some(&(_, length @ 1..)) = self.animation.last() else { return &self.frame };
        let now = (seconds * 1000.0).round() as u64 % length;
        &self.animation[self.animation.partition_point(|&(_, end)| end <= now)].0
    }
}

/// The upright box around a rectangle of `size` whose centre is placed by `transform`.
pub fn rectangle_bounds(size: Vec2, transform: &Transform) -> Aabb {
    let (half, along) = (size * transform.scale.abs() / 2.0, direction(transform.angle_deg.into()).as_vec2().abs());
    Aabb::around(transform.position, Vec2::new(half.dot(along), half.x * along.y + half.y * along.x))
}

/// A map on its way in.
struct Reader<'a, 'f> {
    library: &'a Library,
    sources: &'a mut Sources<'f>,
    path: &'a Path,
    map: Map,
    tilesets: Tilesets,
    /// The cells of all layers so far.
    cells: u64,
    /// Whether the layer that is being read has a tint.
    is_tinted: bool,
    /// By a frame's key, whether it has no half-clear pixel.
    sharp: std::cell::RefCell<rustc_hash::FxHashMap<u64, bool>>,
}

impl Map {
    pub(super) fn decode(bytes: &[u8], path: &Path, library: &Library, sources: &mut Sources) -> Result<Self, Problem> {
        let text = tiled_text(bytes)?;
        let document = xml::parse(&text)?;
        let root = expect_root(&document, "map")?;
        let map = Self {
            grid: Grid::read(root)?,
            tiles: Vec::new(),
            stamps: Vec::new(),
            layers: Vec::new(),
            classes: BTreeSet::new(),
            parallax_origin: root.pair("parallaxoriginx", "parallaxoriginy", Vec2::ZERO)?,
        };
        let mut reader = Reader {
            library,
            sources,
            path,
            map,
            tilesets: Tilesets::default(),
            cells: 0,
            is_tinted: false,
            sharp: Default::default(),
        };
        reader.tilesets.of_map = reader.numbering(root, path)?;
        reader.group(root, &layer::outermost(), 0)?;
        Ok(reader.map)
    }

    pub(super) fn bytes(&self) -> u64 {
        let cells = self.layers.iter().map(|layer| match &layer.content {
            Content::Cells(cells) => 4 * u64::from(cells.slots()),
            _ => 0,
        });
        cells.chain(self.tiles.iter().map(|tile| frame_bytes(tile.frame.size))).sum()
    }
}

/// The text of one of Tiled's XML files.
fn tiled_text(bytes: &[u8]) -> Result<String, Problem> {
    let text = decode_text(bytes)?;
    if text.trim_start().starts_with('{') {
        return Err(Problem::new("it is in Tiled's JSON format, which is not read")
            .help("in Tiled, choose File > Save As and save maps as .tmx, tilesets as .tsx and templates as .tx"));
    }
    Ok(text)
}

fn expect_root<'a>(document: &'a roxmltree::Document<'a>, kind: &str) -> Result<Element<'a>, Problem> {
    let root = Element::root(document);
    if root.name() != kind {
        return Err(Problem::new(format!("it holds a <{}>, not a Tiled {kind}", root.name()))
            .help("maps end in .tmx, tilesets in .tsx and templates in .tx"));
    }
    Ok(root)
}

/// Tiled 1.9 wrote `class` for what is `type` before and since.
fn class(element: Element<'_>) -> &str {
    element.text("type").or(element.text("class")).unwrap_or_default()
}

fn properties(element: Element) -> Result<Properties, Problem> {
    let mut properties = Properties::new();
    for property in element.all("properties").flat_map(|list| list.all("property")) {
        let value = match property.text("type") {
            Some("bool") => f64::from(property.flag("value", false)),
            Some("int" | "float") => property.number("value", 0.0).and(property.or("value", 0.0))?,
            _ => continue,
        };
        properties.push((property.need("name")?, value));
    }
    Ok(properties)
}

/// Reads `#RRGGBB` or `#AARRGGBB`, with or without the `#`.
fn color(element: Element, attribute: &str) -> Result<Option<[u8; 4]>, Problem> {
    let Some(digits) = element.text(attribute).map(|text| text.trim_start_matches('#')) else { return Ok(None) };
    match (digits.len(), u32::from_str_radix(digits, 16).map(u32::to_be_bytes)) {
        (6, Ok([_, r, g, b])) => Ok(Some([r, g, b, u8::MAX])),
        (8, Ok([a, r, g, b])) => Ok(Some([r, g, b, a])),
        _ => Err(element.invalid(attribute)),
    }
}

fn unit_color(color: [u8; 4]) -> Vec4 {
    Vec4::from(color.map(f32::from)) / 255.0
}

/// How far a layer or a sprite can move for each px that the camera does.
pub const PARALLAX: std::ops::RangeInclusive<f32> = -1e3..=1e3;
/// How far from the origin anything may lie, in pixels.
const FARTHEST: f32 = 1_000_000.0;

fn check_reach(element: Element, bounds: Aabb) -> Result<(), Problem> {
    if bounds.min.abs().max(bounds.max.abs()).cmple(Vec2::splat(FARTHEST)).all() {
        return Ok(());
    }
    Err(element
        .blame(Problem::new(format!("this <{}> passes the limit of {FARTHEST} px from the origin", element.name()))))
}
