//! Assets as levels and commands see them. Their decoders are tested inside the crate.

mod commands;
mod fit;
mod packs;
mod shelf;
mod tiled;

use std::io::{Cursor, Write};

use duszek::Playthrough;
use duszek::source::{Files, Problem};
use image::{ImageFormat, Rgba, RgbaImage};

use crate::program::{duszek, outcome};
use crate::support::{Folder, Play};
use shelf::*;

impl Shelf {
    fn read(&self, name: &str) -> Vec<u8> {
        std::fs::read(self.path(name)).unwrap()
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

    /// The pixels of a picture, row by row.
    fn pixels(&self, name: &str) -> Vec<[u8; 4]> {
        image::load_from_memory(&self.read(name)).unwrap().into_rgba8().pixels().map(|pixel| pixel.0).collect()
    }
}
