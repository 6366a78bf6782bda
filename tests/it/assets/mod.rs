//! Artists' files go in as they are, and damaged or hostile ones are refused with a reason.

mod aseprite;
mod atlases;
mod commands;
mod files;
mod fit;
mod maps;
mod packs;
mod pictures;
mod sounds;
mod tiled;

use std::io::{Cursor, Write};
use std::path::PathBuf;
use std::sync::Arc;

use duszek::Playthrough;
use duszek::assets::{Frame, Library, Picture};
use duszek::source::{Files, Problem};
use glam::UVec2;
use image::{DynamicImage, ImageFormat, Rgba, RgbaImage};
use rand_core::{Rng, SeedableRng};

use crate::support::{Folder, Play, duszek, outcome};

const RED: [u8; 4] = [255, 0, 0, 255];
const GREEN: [u8; 4] = [0, 255, 0, 255];
const BLUE: [u8; 4] = [0, 0, 255, 255];
const CLEAR: [u8; 4] = [0; 4];

/// A temporary folder, and a library that loads from it.
struct Shelf {
    folder: Folder,
    library: Library,
}

impl Shelf {
    fn new() -> Self {
        Self { folder: Folder::new(), library: Library::default() }
    }

    fn path(&self, name: &str) -> PathBuf {
        self.folder.path(name)
    }

    fn put(&self, name: &str, bytes: impl AsRef<[u8]>) -> &Self {
        self.folder.write(name, bytes);
        self
    }

    fn picture(&self, written: &str) -> Result<Arc<Picture>, Problem> {
        let (name, fragment) = written.split_once('#').map_or((written, None), |(name, part)| (name, Some(part)));
        self.library.picture(&Files::disk(), &self.path(name), fragment, None)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
    }

    fn start(&self, level: &str) -> Playthrough {
        Playthrough::new(self.folder.level(level), 0, &[])
    }

    /// Where a ray just below the x axis meets a sprite with these fields that stands at the origin.
    fn left_edge(&self, fields: &str) -> f64 {
        let level = format!(
            r#"(sprites: {{"it": ({fields}), "eye": (vars: {{"saw": 0}}, rules: [(on: Start, do: [Set("self.saw", "ray(it, 0)")])])}},
                place: [(sprite: "it"), (sprite: "eye", at: (-100, 0.5))])"#
        );
        let mut play = self.start(&level);
        play.run(1);
        (play.get("eye.saw - 100") * 1e3).round() / 1e3
    }

    /// Runs the program here with these words, and gives its exit status, standard output and standard error.
    fn run(&self, words: &str) -> (i32, String, String) {
        outcome(duszek().current_dir(self.path("")).args(words.split(' ')))
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    fn output(&self, words: &str) -> String {
        let (status, out, errors) = self.run(words);
        assert_eq!(status, 0, "{words}: {out}{errors}");
        out
    }

    /// Asserts that a command fails, with all that is `expected` in its standard error.
    #[track_caller]
    fn fails(&self, words: &str, expected: &[&str]) {
        let (status, _, errors) = self.run(words);
        assert_eq!(status, 1, "{words}: {errors}");
        refused::<()>(Err(Problem::new(errors)), expected);
    }

    /// The pixels of the first frame, row by row.
    fn pixels(&self, written: &str) -> Vec<[u8; 4]> {
        pixels(&self.picture(written).unwrap().frames[0])
    }
}

fn pixels(frame: &Frame) -> Vec<[u8; 4]> {
    frame.cut(UVec2::ZERO, frame.size).pixels().map(|pixel| pixel.0).collect()
}

fn image(width: u32, pixels: &[[u8; 4]]) -> RgbaImage {
    RgbaImage::from_fn(width, pixels.len() as u32 / width, |x, y| Rgba(pixels[(y * width + x) as usize]))
}

fn encode(image: impl Into<DynamicImage>, format: ImageFormat) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.into().write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn png(width: u32, pixels: &[[u8; 4]]) -> Vec<u8> {
    encode(image(width, pixels), ImageFormat::Png)
}

fn zlib(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::ZlibEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

fn gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(bytes).unwrap();
    encoder.finish().unwrap()
}

/// Asserts that something was refused, with all these words in its message and help.
#[track_caller]
fn refused<T>(result: Result<T, Problem>, words: &[&str]) {
    let report = result.err().expect("it should be refused").to_string();
    assert!(words.iter().all(|word| report.contains(word)), "expected {words:?} in: {report}");
}

/// Copies of a file with a few bytes changed in each.
fn mutations(bytes: &[u8], count: usize) -> impl Iterator<Item = Vec<u8>> {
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

/// What a decoder's panic is reported as. Our own decoders should never come to that.
const PANICKED: &str = "contradict each other";
