//! Artists' files go in as they are, and damaged or hostile ones are refused with a reason. These tests look at what
//! the decoders make, which is not public.

mod aseprite;
mod atlases;
mod files;
mod fit;
mod maps;
mod music;
mod pictures;
#[path = "../../tests/it/assets/shelf.rs"]
mod shelf;
mod sounds;
#[path = "../../tests/it/support.rs"]
#[expect(dead_code, reason = "the integration tests use the rest")]
mod support;

use std::io::Write;
use std::sync::Arc;

use glam::UVec2;
use image::{ImageFormat, Rgba, RgbaImage};
use rand_core::{Rng, SeedableRng};

use crate::assets::{Frame, Picture};
use crate::source::{Files, Problem};
use shelf::*;
use support::{Folder, Play};

const GREEN: [u8; 4] = [0, 255, 0, 255];

impl Shelf {
    fn picture(&self, written: &str) -> Result<Arc<Picture>, Problem> {
        let (name, fragment) = written.split_once('#').map_or((written, None), |(name, part)| (name, Some(part)));
        self.library.picture(&Files::disk(), &self.path(name), fragment, None)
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

    /// The pixels of the first frame, row by row.
    fn pixels(&self, written: &str) -> Vec<[u8; 4]> {
        pixels(&self.picture(written).unwrap().frames[0])
    }
}

fn pixels(frame: &Frame) -> Vec<[u8; 4]> {
    frame.cut(UVec2::ZERO, frame.size).pixels().map(|pixel| pixel.0).collect()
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

/// What a decoder's panic is reported as. Our own decoders should never come to that.
const PANICKED: &str = "contradict each other";
