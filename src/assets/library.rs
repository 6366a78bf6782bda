//! Decoded assets, kept by content so that a reload decodes only what changed.

use std::hash::{Hash, Hasher};
use std::path::Path;
use std::sync::Arc;

use glam::UVec2;
use xxhash_rust::xxh3::Xxh3Default;

use super::budget::{Budget, frame_bytes};
use super::cache::Cache;
use super::{Font, Picture, Sound, damaged, raster};
use crate::source::{Files, Problem};

/// Every asset decoded so far. Many threads may use it at once.
#[derive(Debug, Default)]
pub struct Library {
    pictures: Cache<Picture>,
    sounds: Cache<Sound>,
    fonts: Cache<Font>,
    budget: Budget,
}

impl Library {
    /// The picture at `path`, or the part of it that `fragment` names, cut into frames of size `sheet`.
    pub fn picture(
        &self,
        files: &Files,
        path: &Path,
        fragment: Option<&str>,
        sheet: Option<UVec2>,
    ) -> Result<Arc<Picture>, Problem> {
        let bytes = files.read(path)?;
        let content = key((&bytes, fragment));
        let decode = || raster::decode(&bytes, image::guess_format(&bytes).map_err(damaged)?, &self.budget);
        let picture = match sheet {
            None => self.pictures.get(content, decode),
            Some(cell) => self.pictures.get(key((content, cell)), || decode()?.sheet(cell, &self.budget)),
        };
        picture.map_err(|problem| problem.in_file(path))
    }

    /// The sound at `path`.
    pub fn sound(&self, files: &Files, path: &Path) -> Result<Arc<Sound>, Problem> {
        let bytes = files.read(path)?;
        let key = key(&bytes);
        self.sounds.get(key, || Sound::decode(key, bytes, &self.budget)).map_err(|problem| problem.in_file(path))
    }

    /// The font at `path`.
    pub fn font(&self, files: &Files, path: &Path) -> Result<Arc<Font>, Problem> {
        let bytes = files.read(path)?;
        self.fonts.get(key(&bytes), || Font::parse(bytes)).map_err(|problem| problem.in_file(path))
    }

    /// Drops what nobody holds. Call it after every load, failed ones too: until then their memory counts as taken.
    pub fn sweep(&self) {
        let pictures = self.pictures.sweep(
            |picture| picture.frames.iter().any(|frame| Arc::strong_count(frame) > 1),
            |picture| picture.frames.iter().map(|frame| frame_bytes(frame.pixels.dimensions().into())).sum(),
        );
        self.fonts.sweep(|_| false, |_| 0);
        self.budget.reset(pictures + self.sounds.sweep(|_| false, Sound::bytes));
    }
}

fn key(content: impl Hash) -> u64 {
    let mut hasher = Xxh3Default::new();
    content.hash(&mut hasher);
    hasher.finish()
}
