//! Decoded assets, kept across reloads so that only what changed is decoded again.

use std::path::Path;
use std::sync::Arc;

use glam::UVec2;

use super::atlas::Atlas;
use super::budget::{Budget, frame_bytes};
use super::cache::{Cache, Seen, Sources};
use super::{Font, Map, Picture, Sound, aseprite, raster, svg};
use crate::source::{Files, Problem};

/// Splits `sheet.xml#frame` into its file and its part. A `#` belongs to the file's name unless an extension precedes it.
pub fn split_fragment(written: &str) -> (&str, Option<&str>) {
    let split = written.match_indices('#').find(|&(at, _)| Path::new(&written[..at]).extension().is_some());
    split.map_or((written, None), |(at, _)| (&written[..at], Some(&written[at + 1..])))
}

/// Every asset decoded so far. Many threads may use it at once.
#[derive(Debug, Default)]
pub struct Library {
    /// Whole picture files.
    images: Cache<Picture>,
    /// What fragments and sheets make of images and atlases.
    parts: Cache<Picture>,
    atlases: Cache<Atlas>,
    maps: Cache<Map>,
    sounds: Cache<Sound>,
    fonts: Cache<Font>,
    seen: Seen,
    pub(super) budget: Budget,
}

impl Library {
    /// The picture at `path`, or the part of it that `fragment` names, cut into frames of size `sheet`.
    pub(crate) fn picture(
        &self,
        files: &Files,
        path: &Path,
        fragment: Option<&str>,
        sheet: Option<UVec2>,
    ) -> Result<Arc<Picture>, Problem> {
        let asker = &mut Sources::new(files, &self.seen);
        let is_atlas =
            path.extension().is_some_and(|end| end.eq_ignore_ascii_case("xml") || end.eq_ignore_ascii_case("json"));
        if !is_atlas && fragment.is_none() && sheet.is_none() {
            return self.image(asker, path);
        }
        self.parts.get(asker, (path, fragment, sheet), |sources| {
            let picture = match fragment {
                _ if is_atlas => self.atlas(sources, path)?.select(fragment.unwrap_or_default(), &self.budget)?,
                Some(name) => match sources.read(path)? {
                    bytes if aseprite::recognises(&bytes) => aseprite::decode(&bytes, Some(name), &self.budget)?,
                    _ => {
                        return Err(Problem::new(format!("it has no part named `{name}`"))
                            .help("`#` picks from an atlas or an Aseprite file; `sheet` cuts up a plain picture"));
                    }
                },
                None => Arc::unwrap_or_clone(self.image(sources, path)?),
            };
            match sheet {
                Some(cell) => picture.sheet(cell, &self.budget),
                None => Ok(picture),
            }
        })
    }

    /// The sound at `path`.
    pub(crate) fn sound(&self, files: &Files, path: &Path) -> Result<Arc<Sound>, Problem> {
        self.sounds.get(&mut Sources::new(files, &self.seen), (path, None, None), |sources| {
            Sound::decode(sources.read(path)?, &self.budget)
        })
    }

    /// The font at `path`.
    pub(crate) fn font(&self, files: &Files, path: &Path) -> Result<Arc<Font>, Problem> {
        self.fonts.get(&mut Sources::new(files, &self.seen), (path, None, None), |sources| {
            let bytes = sources.read(path)?;
            self.budget.spend(bytes.len() as u64)?;
            Font::parse(bytes)
        })
    }

    /// The Tiled map at `path`.
    pub(crate) fn map(&self, files: &Files, path: &Path) -> Result<Arc<Map>, Problem> {
        let decode = |sources: &mut Sources| Map::decode(&sources.read(path)?, path, self, sources);
        self.maps.get(&mut Sources::new(files, &self.seen), (path, None, None), decode)
    }

    /// Drops what nobody holds. Call it after every load, failed ones too: until then their memory counts as taken,
    /// and the same [`Files`] are not looked at again for changes.
    pub fn sweep(&self) {
        let held = |picture: &Picture| picture.frames.iter().any(|frame| Arc::strong_count(frame) > 1);
        let bytes =
            |picture: &Picture| picture.frames.iter().map(|frame| frame_bytes(frame.pixels.dimensions().into())).sum();
        // Images come last, because the others may be all that holds them.
        let kept = [
            self.maps.sweep(|_| false, Map::bytes),
            self.atlases.sweep(|_| false, |_| 0),
            self.parts.sweep(held, bytes),
            self.images.sweep(held, bytes),
            self.sounds.sweep(|_| false, Sound::bytes),
            self.fonts.sweep(|_| false, |_| 0),
        ];
        self.seen.forget();
        self.budget.reset(kept.iter().sum());
    }

    /// A whole picture file, whose format is told by its content.
    pub(super) fn image(&self, asker: &mut Sources, path: &Path) -> Result<Arc<Picture>, Problem> {
        self.images.get(asker, (path, None, None), |sources| match &*sources.read(path)? {
            bytes if aseprite::recognises(bytes) => aseprite::decode(bytes, None, &self.budget),
            bytes if svg::recognises(bytes) => svg::decode(bytes, path, sources, &self.budget),
            bytes => raster::decode(bytes, &self.budget),
        })
    }

    fn atlas(&self, asker: &mut Sources, path: &Path) -> Result<Arc<Atlas>, Problem> {
        self.atlases.get(asker, (path, None, None), |sources| Atlas::decode(&sources.read(path)?, path, self, sources))
    }
}
