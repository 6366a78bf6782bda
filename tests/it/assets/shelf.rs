//! Files for the tests of assets, both those here and those inside the crate.

use std::io::Cursor;
use std::path::PathBuf;

use duszek::assets::Library;
use duszek::source::{Files, Problem};
use duszek::{Playthrough, Project};
use glam::Vec2;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use rand_core::{Rng, SeedableRng};

use super::Folder;

pub const RED: [u8; 4] = [255, 0, 0, 255];
pub const BLUE: [u8; 4] = [0, 0, 255, 255];
pub const CLEAR: [u8; 4] = [0; 4];

/// A temporary folder, and a library that loads from it.
pub struct Shelf {
    pub folder: Folder,
    pub library: Library,
}

impl Shelf {
    pub fn new() -> Self {
        Self { folder: Folder::new(), library: Library::default() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    pub fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.folder.write(name, bytes);
        self
    }

    pub fn start(&self, level: &str) -> Playthrough {
        let loaded = Project::load(&Files::disk(), &self.library, &self.folder.write("level.ron", level));
        Playthrough::new(loaded.project.unwrap_or_else(|| panic!("{}", loaded.diagnostics[0])), 0, &[])
    }
}

/// Tile 1 is red in its top left corner alone, and solid there. Tile 2 has no shapes, and blinks.
pub const TILESET: &str = r#"<tileset name="set" tilewidth="16" tileheight="16">
 <image source="set.png"/>
 <tile id="0" type="corner"><properties><property name="heat" type="int" value="3"/></properties>
  <objectgroup><object x="0" y="0" width="8" height="4"/></objectgroup></tile>
 <tile id="1"><animation><frame tileid="1" duration="100"/><frame tileid="0" duration="400"/></animation></tile>
</tileset>"#;

pub fn shelf() -> Shelf {
    let shelf = Shelf::new();
    let paint = |x, y| {
        Rgba(if x >= 16 {
            BLUE
        } else if x < 8 && y < 4 {
            RED
        } else {
            CLEAR
        })
    };
    shelf.put("art/set.png", encode(RgbaImage::from_fn(32, 16, paint), ImageFormat::Png)).put("art/set.tsx", TILESET);
    shelf
}

pub fn tmx(attributes: &str, layers: &str) -> String {
    let tileset = r#"<tileset firstgid="1" source="art/set.tsx"/>"#;
    format!("<map {attributes} width=\"2\" height=\"2\" tilewidth=\"16\" tileheight=\"16\">\n{tileset}\n{layers}</map>")
}

pub fn image(width: u32, pixels: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_fn(width, pixels.len() as u32 / width, |x, y| Rgba(pixels[(y * width + x) as usize]))
}

pub fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

pub fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    encode(image(width, pixels), ImageFormat::Png)
}

/// Asserts that something was refused, with all these words in its message and help.
#[track_caller]
pub fn refused<T>(result: Result<T, Problem>, words: &[&str]) {
    let report = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| report.contains(word)), "expected {words:?} in: {report}");
}

/// Copies of a file with a few bytes changed in each.
pub fn mutations(bytes: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
    let mut random = rand_pcg::Pcg32::seed_from_u64(1);
    (0..count).map(move |_| {
        let mut copy = bytes.to_vec();
        for _ in 0..=random.next_u32() % 3 {
            let donor = bytes[random.next_u32() as usize % bytes.len()];
            copy[random.next_u32() as usize % bytes.len()] = donor;
        }
        copy
    })
}

/// A picture of 64 x 48 px that is solid where this says, measured from its middle.
pub fn drawn(solid: impl Fn(Vec2) -> bool) -> RgbaImage {
    RgbaImage::from_fn(64, 48, |x, y| {
        Rgba(if solid(Vec2::new(x as f32 - 31.5, y as f32 - 23.5)) { RED } else { CLEAR })
    })
}

pub fn ell() -> RgbaImage {
    drawn(|at| at.abs().max_element() < 20.0 && (at.x < -10.0 || at.y > 10.0))
}
