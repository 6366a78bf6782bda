//! A whole game in one ZIP archive, which may follow a copy of the program.
//!
//! The archive holds [`MANIFEST`] and the game's files under their relative paths.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use serde::{Deserialize, Serialize};
use zip::result::ZipError;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive, ZipWriter};

use super::files::{leads_outside, read_limited, tidy};
use super::{Files, Problem};

const MANIFEST: &str = "duszek-pack.json";
/// The format that is written. Every earlier one must stay readable.
const FORMAT: u32 = 1;
/// The most bytes that a pack's files may hold together: as much as may be decoded.
const LARGEST_CONTENT: u128 = 2 << 30;
/// The archive's comment, and so its last bytes: what tells a standalone game from the bare program.
const SEAL: &str = "Duszek game pack";
/// How PNG, JPEG, GIF and Ogg files begin. Deflating them again would take long and save nothing.
const COMPRESSED: [&[u8]; 4] = [b"\x89PNG", b"\xFF\xD8\xFF", b"GIF8", b"OggS"];

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    /// Optional, so that a later format without it is refused for its number.
    #[serde(default)]
    level: String,
}

/// An open pack. Files are inflated when they are read.
#[derive(Clone, Debug)]
pub(super) struct Pack {
    archive: Arc<Mutex<ZipArchive<BufReader<File>>>>,
    /// Each file's index in the archive.
    entries: Arc<BTreeMap<PathBuf, usize>>,
    level: PathBuf,
    path: PathBuf,
}

impl Pack {
    /// The pack at `path`, or `None` if that is something else. Whoever reads it as a level reports what is wrong.
    pub(super) fn open(path: &Path) -> Result<Option<Self>, Problem> {
        let Some(mut file) = path.is_file().then(|| File::open(path).ok()).flatten() else { return Ok(None) };
        if !(holds(&mut file, SeekFrom::Start(0), b"PK\x03\x04") || is_sealed(&mut file)) {
            return Ok(None);
        }
        Self::index(file, path).map(Some).map_err(|problem| problem.in_file(path))
    }

    fn index(file: File, path: &Path) -> Result<Self, Problem> {
        let damaged = |error: &dyn std::error::Error| {
            Problem::new(format!("the pack is damaged ({error})"))
                .help("copy it again, or make it again with `duszek pack`")
        };
        let archive = ZipArchive::new(BufReader::new(file)).map_err(|error| damaged(&error))?;
        if archive.decompressed_size().is_some_and(|size| size > LARGEST_CONTENT) {
            return Err(too_large());
        }
        let mut entries = BTreeMap::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name.map_err(|error| damaged(&error))?;
            if leads_outside(Path::new(&name.replace('\\', "/"))) {
                return Err(Problem::new(format!("the pack's entry `{name}` leads outside it"))
                    .help("`duszek pack` never writes such a path; do not trust this file"));
            }
            entries.insert(PathBuf::from(&*name), index);
        }
        let pack = Self {
            archive: Arc::new(Mutex::new(archive)),
            entries: Arc::new(entries),
            level: PathBuf::new(),
            path: path.to_owned(),
        };
        let manifest = pack.read(Path::new(MANIFEST)).map_err(|error| match error.kind() {
            io::ErrorKind::NotFound => {
                Problem::new(format!("it is a ZIP archive, but not a pack: it has no `{MANIFEST}`"))
                    .help("unzip it and name the level, or make a pack with `duszek pack`")
            }
            _ => damaged(&error),
        })?;
        let Manifest { format, level } = serde_json::from_slice(&manifest).map_err(|error| damaged(&error))?;
        if !(1..=FORMAT).contains(&format) {
            return Err(Problem::new(format!("the pack has format {format}, and this version reads format {FORMAT}"))
                .help("play it with a newer Duszek"));
        }
        Ok(Self { level: level.into(), ..pack })
    }

    pub(super) fn level(&self) -> &Path {
        &self.level
    }

    pub(super) fn path(&self) -> &Path {
        &self.path
    }

    pub(super) fn names(&self) -> impl Iterator<Item = &Path> {
        self.entries.keys().map(PathBuf::as_path)
    }

    pub(super) fn read(&self, path: &Path) -> io::Result<Vec<u8>> {
        let &index = self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index(index)?;
        if !entry.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        // One byte more than it claims lets the checksum be verified, and shows a lie.
        let claimed = entry.size();
        let bytes = read_limited(entry.take(claimed.saturating_add(1)), claimed)?;
        if bytes.len() as u64 == claimed { Ok(bytes) } else { Err(io::Error::other("the pack misstates its size")) }
    }
}

/// Whether the file at `path` ends in a pack that [`pack`] made, as a standalone game does.
pub fn ends_in_pack(path: &Path) -> bool {
    File::open(path).is_ok_and(|mut file| is_sealed(&mut file))
}

/// `prefix`, followed by a pack of `level` and all that `files` has touched. The same files give the same bytes.
/// `progress` hears of each file as it is stored.
pub fn pack(files: &Files, level: &Path, prefix: Vec<u8>, mut progress: impl FnMut()) -> Result<Vec<u8>, Problem> {
    let failed = |error: ZipError| Problem::new(format!("cannot write the pack: {error}"));
    let whole =
        |path: &Path| std::path::absolute(path).map(|path| tidy(&path, |_| false)).map_err(|e| failed(e.into()));
    let mut paths = BTreeMap::new();
    for path in files.touched() {
        // A loader may have looked for a file in vain, and then made do with another.
        let Ok(bytes) = files.read(&path) else { continue };
        if let Some(twin) = paths.insert(whole(&path)?, path.clone())
            && files.read(&twin)? != bytes
        {
            let (path, twin) = (path.display(), twin.display());
            return Err(Problem::new(format!("`{path}` and `{twin}` are different files, but would be one in a pack"))
                .help("a pack has no links, so `..` cannot lead out of a linked folder: rename one of the two"));
        }
    }
    let level = whole(level)?;
    let climbed = files.climbed().iter().map(|folder| whole(folder)).collect::<Result<Vec<_>, _>>()?;
    let root =
        level.ancestors().skip(1).find(|folder| paths.keys().chain(&climbed).all(|path| path.starts_with(folder)));
    let name = |path: &Path| {
        let parts = path.iter().skip(root.map_or(0, |root| root.iter().count()));
        parts.map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
    };

    let mut out = Cursor::new(prefix);
    out.set_position(out.get_ref().len() as u64);
    let mut zip = ZipWriter::new(out);
    let mut add = |name: &str, bytes: &[u8]| {
        let is_compressed = COMPRESSED.iter().any(|start| bytes.starts_with(start));
        let method = if is_compressed { CompressionMethod::Stored } else { CompressionMethod::Deflated };
        let options = SimpleFileOptions::default().compression_method(method);
        zip.start_file(name, options.last_modified_time(zip::DateTime::default()))?;
        Ok(zip.write_all(bytes)?)
    };
    let manifest = serde_json::json!(Manifest { format: FORMAT, level: name(&level) });
    add(MANIFEST, manifest.to_string().as_bytes()).map_err(failed)?;
    let mut content = 0;
    for (whole, path) in &paths {
        let bytes = files.read(path)?;
        content += bytes.len() as u128;
        if content > LARGEST_CONTENT {
            return Err(too_large());
        }
        add(&name(whole), &bytes).map_err(failed)?;
        progress();
    }
    zip.set_comment(SEAL).and_then(|()| zip.finish()).map(Cursor::into_inner).map_err(failed)
}

fn too_large() -> Problem {
    Problem::new(format!("the pack's files hold more than the limit of {} GiB", LARGEST_CONTENT >> 30))
}

fn is_sealed(file: &mut File) -> bool {
    holds(file, SeekFrom::End(-(SEAL.len() as i64)), SEAL.as_bytes())
}

fn holds(file: &mut File, at: SeekFrom, expected: &[u8]) -> bool {
    let mut found = vec![0; expected.len()];
    file.seek(at).and_then(|_| file.read_exact(&mut found)).is_ok() && found == expected
}
