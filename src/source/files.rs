//! Where a game's files come from: the disk, the program itself, or a pack.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::io::{self, Read};
use std::path::{Component, Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use encoding_rs::{DecoderResult, Encoding, UTF_8};
use same_file::is_same_file;

use super::pack::Pack;
use super::{Problem, nearest};

/// The most bytes that one file may hold, after any decompression.
pub const LARGEST_FILE: u64 = 256 << 20;

static BUILT_IN: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/built_in.rs"));

/// Reads a game's files, and notes which were asked for.
#[derive(Debug)]
pub struct Files {
    origin: Origin,
    /// Tells these apart from all others.
    pub(crate) id: u64,
    /// Unsaved texts, which are read in place of their files.
    overlay: BTreeMap<PathBuf, Arc<[u8]>>,
    /// The folders that `..` has led to. A pack must hold them, though perhaps no file in them.
    climbed: Mutex<BTreeSet<PathBuf>>,
    touched: Mutex<BTreeSet<PathBuf>>,
    written_with_backslashes: Mutex<BTreeSet<PathBuf>>,
}

#[derive(Clone, Debug)]
enum Origin {
    Disk,
    BuiltIn,
    Pack(Pack),
}

impl Files {
    /// The path of the game that [`Files::built_in`] holds.
    pub const BUILT_IN_LEVEL: &str = "levels/asteroids.ron";

    /// The file system.
    pub fn disk() -> Self {
        Self::new(Origin::Disk)
    }

    /// [`Files::BUILT_IN_LEVEL`] and what it needs.
    pub fn built_in() -> Self {
        Self::new(Origin::BuiltIn)
    }

    /// The files of the game at `path`, and its first level among them. A pack is told from a level by its content.
    pub fn open(path: &Path) -> Result<(Self, PathBuf), Problem> {
        let pack = Pack::open(path)?;
        let level = pack.as_ref().map_or(path, Pack::level).to_owned();
        Ok((Self::new(pack.map_or(Origin::Disk, Origin::Pack)), level))
    }

    /// The same files, with none touched yet.
    #[must_use]
    pub(crate) fn fresh(&self) -> Self {
        Self { overlay: self.overlay.clone(), ..Self::new(self.origin.clone()) }
    }

    /// The same files, with none touched yet, in which `path` reads as `text` whatever has been saved there.
    #[must_use]
    pub fn overlaid(&self, path: &Path, text: &str) -> Self {
        let mut files = self.fresh();
        files.overlay.insert(path.to_owned(), text.as_bytes().into());
        files
    }

    fn new(origin: Origin) -> Self {
        static NEXT_ID: AtomicU64 = AtomicU64::new(0);
        Self {
            origin,
            id: NEXT_ID.fetch_add(1, Ordering::Relaxed),
            overlay: BTreeMap::new(),
            climbed: Mutex::default(),
            touched: Mutex::default(),
            written_with_backslashes: Mutex::default(),
        }
    }

    /// Whether these files can be watched and written to.
    pub fn is_disk(&self) -> bool {
        matches!(self.origin, Origin::Disk)
    }

    /// The path that `written` means in a file that lies in `folder`.
    pub(crate) fn resolve(&self, folder: &Path, written: &str) -> PathBuf {
        let joined = folder.join(written);
        let path = tidy(&joined, |folder| self.is_disk() && folder.is_symlink());
        if written.contains("..") {
            let steps_up = joined.ancestors().filter(|part| part.ends_with(".."));
            lock(&self.climbed).extend(steps_up.map(Path::to_owned));
        }
        if written.contains('\\') {
            lock(&self.written_with_backslashes).insert(path.clone());
        }
        path
    }

    /// The bytes of a regular file of at most [`LARGEST_FILE`] bytes.
    pub(crate) fn read(&self, path: &Path) -> Result<Arc<[u8]>, Problem> {
        lock(&self.touched).insert(path.to_owned());
        if let Some(unsaved) = self.overlay.get(path) {
            return Ok(Arc::clone(unsaved));
        }
        let bytes = match &self.origin {
            Origin::Disk => read_regular(path).map(Arc::from),
            Origin::BuiltIn => (BUILT_IN.iter().find(|(name, _)| Path::new(name) == path))
                .map(|&(_, bytes)| bytes.into())
                .ok_or(io::ErrorKind::NotFound.into()),
            Origin::Pack(pack) => pack.read(path).map(Arc::from),
        };
        bytes.map_err(|error| match error.kind() {
            io::ErrorKind::NotFound | io::ErrorKind::NotADirectory => self.missing(path),
            _ => Problem::new(format!("cannot read `{}`: {error}", path.display())),
        })
    }

    /// The text of a file in UTF-8, or in UTF-16 with a byte order mark. The mark is left out.
    pub fn read_text(&self, path: &Path) -> Result<String, Problem> {
        decode_text(&self.read(path)?).map_err(|problem| problem.in_file(path))
    }

    /// Every path that was asked for, found or not, in order of name.
    pub fn touched(&self) -> Vec<PathBuf> {
        lock(&self.touched).iter().cloned().collect()
    }

    pub(super) fn climbed(&self) -> Vec<PathBuf> {
        lock(&self.climbed).iter().cloned().collect()
    }

    /// Refuses an `output` that would replace one of the files that have been read, or their pack.
    pub(crate) fn guard(&self, output: &Path) -> Result<(), Problem> {
        match &self.origin {
            Origin::Disk => keep_apart(output, self.touched()),
            Origin::BuiltIn => Ok(()),
            Origin::Pack(pack) => keep_apart(output, [pack.path()]),
        }
    }

    /// The same for all of a command's `outputs`, none of which may replace its `input` or another of them either.
    pub(crate) fn guard_all(&self, outputs: &[&Option<PathBuf>], input: Option<&Path>) -> Result<(), Problem> {
        let mut places = BTreeSet::new();
        for output in outputs.iter().copied().flatten() {
            self.guard(output).and(keep_apart(output, input))?;
            let in_folder = |folder: PathBuf| Some(folder.join(output.file_name()?));
            let folder = Path::new(".").join(output).with_file_name(".").canonicalize();
            let place = output.canonicalize().ok().or(folder.ok().and_then(in_folder));
            // A device such as /dev/null takes any number.
            if (output.is_file() || !output.exists()) && place.is_some_and(|place| !places.insert(place)) {
                let problem = Problem::new(format!("`{}` is named for two outputs", output.display()));
                return Err(problem.help("give each a name of its own"));
            }
        }
        Ok(())
    }

    /// Why a path that works here would fail on another system, if it would.
    pub(crate) fn portability(&self, path: &Path) -> Option<Problem> {
        let shown = path.display();
        if lock(&self.written_with_backslashes).contains(path) {
            return Some(Problem::new(format!("`{shown}` is found on Windows only")).help(USE_SLASHES));
        }
        // Where letter case matters, finding the file has proved its spelling.
        let name = path.file_name()?.to_string_lossy();
        let case_is_ignored =
            [name.to_uppercase(), name.to_lowercase()].iter().all(|n| path.with_file_name(n).exists());
        let spelled = (self.is_disk() && case_is_ignored).then(|| self.respell(path))??;
        (spelled != path && same_but_for_case(&spelled, path)).then(|| {
            Problem::new(format!("`{shown}` is found only on systems that ignore letter case"))
                .help(format!("write `{}`", spelled.display()))
        })
    }

    fn missing(&self, path: &Path) -> Problem {
        let shown = path.display();
        let problem = Problem::new(match self.origin {
            Origin::Pack(_) => format!("cannot find `{shown}` in the pack"),
            _ => format!("cannot find `{shown}`"),
        });
        if lock(&self.written_with_backslashes).contains(path) {
            return problem.help(USE_SLASHES);
        }
        if !self.is_disk() && leads_outside(path) {
            return problem.help("a pack reads nothing outside itself; name files by relative paths");
        }
        match self.respell(path).filter(|spelled| spelled != path) {
            Some(spelled) if same_but_for_case(&spelled, path) => {
                problem.help(format!("letter case matters: it is `{}`", spelled.display()))
            }
            Some(spelled) => problem.help(format!("did you mean `{}`?", spelled.display())),
            None => problem.help("a path starts from the file that names it, after that file's `assets` folder"),
        }
    }

    /// The existing path that is nearest to `path`, found one folder at a time.
    fn respell(&self, path: &Path) -> Option<PathBuf> {
        let mut spelled = PathBuf::new();
        for part in path.components() {
            let Component::Normal(word) = part else {
                spelled.push(part);
                continue;
            };
            let (word, names) = (word.to_string_lossy(), self.list(&spelled));
            let names = || names.iter().map(String::as_str);
            let stem = |name: &str| Path::new(name).file_stem().map(std::ffi::OsStr::to_ascii_lowercase);
            let name = (names().find(|&name| name == word))
                .or_else(|| nearest(&word, names()))
                .or_else(|| names().find(|name| stem(name) == stem(&word)))?;
            spelled.push(name);
        }
        Some(spelled)
    }

    /// The names in a folder, sorted so that advice does not depend on the file system.
    fn list(&self, folder: &Path) -> BTreeSet<String> {
        let child = |path: &Path| Some(path.strip_prefix(folder).ok()?.iter().next()?.to_str()?.to_owned());
        match &self.origin {
            Origin::Disk => (fs::read_dir(Path::new(".").join(folder)).into_iter().flatten())
                .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
                .collect(),
            Origin::BuiltIn => BUILT_IN.iter().filter_map(|(name, _)| child(Path::new(name))).collect(),
            Origin::Pack(pack) => pack.names().filter_map(child).collect(),
        }
    }
}

const USE_SLASHES: &str = "separate folders with `/`, which works on every system, not with a backslash";

/// Refuses an `output` that is one of the `inputs`, under any of its names.
fn keep_apart(output: &Path, inputs: impl IntoIterator<Item: AsRef<Path>>) -> Result<(), Problem> {
    // Opening a pipe would wait, and writing to one destroys nothing.
    let is_same = |input: &Path| output.is_file() && input.is_file() && is_same_file(output, input).unwrap_or(false);
    if !inputs.into_iter().any(|input| is_same(input.as_ref())) {
        return Ok(());
    }
    Err(Problem::new(format!("writing `{}` would destroy a file that this command reads", output.display()))
        .help("choose another name for the output"))
}

/// Decodes UTF-8, or whatever a byte order mark announces.
pub(crate) fn decode_text(bytes: &[u8]) -> Result<String, Problem> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or((UTF_8, 0));
    let (mut decoder, bytes) = (encoding.new_decoder_without_bom_handling(), &bytes[mark..]);
    let room = decoder.max_utf8_buffer_length_without_replacement(bytes.len()).unwrap_or_default();
    let mut text = String::with_capacity(room);
    let cause = match decoder.decode_to_string_without_replacement(bytes, &mut text, true).0 {
        DecoderResult::InputEmpty if !text.contains('\0') => return Ok(text),
        DecoderResult::InputEmpty => {
            "it holds zero bytes, so it is not text, or is UTF-16 with no byte order mark".into()
        }
        _ => format!("line {} is not valid {}", text.split('\n').count(), encoding.name()),
    };
    Err(Problem::new(cause).help("if this is the file you meant, save it as UTF-8"))
}

/// Reads to the end, but refuses to go past [`LARGEST_FILE`] whatever size was `claimed`.
pub(crate) fn read_limited(reader: impl Read, claimed: u64) -> io::Result<Vec<u8>> {
    let too_large = || io::Error::other(format!("it is larger than the limit of {} MiB", LARGEST_FILE >> 20));
    if claimed > LARGEST_FILE {
        return Err(too_large());
    }
    let mut bytes = Vec::with_capacity(claimed as usize);
    reader.take(LARGEST_FILE + 1).read_to_end(&mut bytes)?;
    if bytes.len() as u64 > LARGEST_FILE { Err(too_large()) } else { Ok(bytes) }
}

fn read_regular(path: &Path) -> io::Result<Vec<u8>> {
    // Asked before opening, because opening a pipe waits for a writer.
    let about = fs::metadata(path)?;
    match about.file_type() {
        kind if kind.is_file() => read_limited(fs::File::open(path)?.take(about.len()), about.len()),
        kind if kind.is_dir() => Err(io::Error::other("it is a folder, not a regular file")),
        _ => Err(io::Error::other("it is a pipe or a device, not a regular file")),
    }
}

/// Removes `.` and `folder/..`, but keeps the step up from a folder that `is_link`: that leads somewhere else.
pub(super) fn tidy(path: &Path, is_link: impl Fn(&Path) -> bool) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !is_link(&tidy) => drop(tidy.pop()),
            _ => tidy.push(part),
        }
    }
    tidy
}

pub(super) fn leads_outside(path: &Path) -> bool {
    path.components().any(|part| !matches!(part, Component::Normal(_)))
}

fn same_but_for_case(a: &Path, b: &Path) -> bool {
    a.to_string_lossy().to_lowercase() == b.to_string_lossy().to_lowercase()
}

fn lock(paths: &Mutex<BTreeSet<PathBuf>>) -> MutexGuard<'_, BTreeSet<PathBuf>> {
    paths.lock().unwrap_or_else(PoisonError::into_inner)
}
