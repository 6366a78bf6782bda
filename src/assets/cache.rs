//! Decodes each thing once, however many threads ask for it, and again only when a file behind it changes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use glam::UVec2;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::source::{Files, Problem};

/// The hash that each file was found to have, by [`Files`] and path, so that one load looks at a file once.
#[derive(Debug, Default)]
pub(super) struct Seen(Mutex<FxHashMap<(u64, PathBuf), u64>>);

impl Seen {
    pub(super) fn forget(&self) {
        lock(&self.0).clear();
    }
}

/// The files that something was decoded from, each with a hash of its content unless it was missing.
pub(super) struct Sources<'a> {
    pub files: &'a Files,
    seen: &'a Seen,
    hashes: Vec<(PathBuf, Option<u64>)>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(files: &'a Files, seen: &'a Seen) -> Self {
        Self { files, seen, hashes: Vec::new() }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Arc<[u8]>, Problem> {
        let (bytes, hash) = self.look_at(path)?;
        self.hashes.push((path.to_owned(), Some(hash)));
        Ok(bytes)
    }

    /// Whether a file can be read. What is being decoded then depends on that.
    pub(super) fn has(&mut self, path: &Path) -> bool {
        let hash = self.hash(path);
        self.hashes.push((path.to_owned(), hash));
        hash.is_some()
    }

    fn look_at(&self, path: &Path) -> Result<(Arc<[u8]>, u64), Problem> {
        let bytes = self.files.read(path)?;
        let hash = xxh3_64(&bytes);
        lock(&self.seen.0).insert((self.files.id, path.to_owned()), hash);
        Ok((bytes, hash))
    }

    /// A hash of a file's content, if it can be read.
    fn hash(&self, path: &Path) -> Option<u64> {
        let known = lock(&self.seen.0).get(&(self.files.id, path.to_owned())).copied();
        known.or_else(|| Some(self.look_at(path).ok()?.1))
    }

    /// The path that `written` means in `file`.
    pub(super) fn beside(&self, file: &Path, written: &str) -> PathBuf {
        self.files.resolve(file.parent().unwrap_or(file), written)
    }
}

/// A file, and the fragment and sheet asked of it.
pub(super) type Request<'a> = (&'a Path, Option<&'a str>, Option<UVec2>);
type Key = (PathBuf, Option<String>, Option<UVec2>);

#[derive(Debug)]
enum Entry<T> {
    Decoded(Arc<T>, Vec<(PathBuf, Option<u64>)>),
    /// Why it could not be decoded from the [`Files`] with this id.
    Refused(u64, Problem),
}

/// Locked while it is being decoded, so that other threads wait for the result.
type Slot<T> = Arc<Mutex<Option<Entry<T>>>>;

/// Decoded values of one kind.
#[derive(Debug)]
pub(super) struct Cache<T>(Mutex<FxHashMap<Key, Slot<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    /// What `decode` makes of the requested file. The files that it reads join `asker`.
    ///
    /// `decode` must use neither this cache nor rayon: a thread could come to wait for itself.
    pub(super) fn get(
        &self,
        asker: &mut Sources,
        (path, fragment, sheet): Request,
        decode: impl FnOnce(&mut Sources) -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        let slot = Arc::clone(lock(&self.0).entry((path.into(), fragment.map(String::from), sheet)).or_default());
        let mut slot = lock(&slot);
        slot.take_if(|entry| match entry {
            Entry::Decoded(_, hashes) => hashes.iter().any(|(path, hash)| asker.hash(path) != *hash),
            Entry::Refused(id, _) => *id != asker.files.id,
        });
        let entry = slot.get_or_insert_with(|| {
            let mut sources = Sources::new(asker.files, asker.seen);
            match guarded(|| decode(&mut sources)) {
                Ok(value) => {
                    sources.hashes.sort();
                    sources.hashes.dedup();
                    Entry::Decoded(Arc::new(value), sources.hashes)
                }
                // A file that cannot be read at all has said so under its own name.
                Err(problem) if asker.hash(path).is_some() => Entry::Refused(asker.files.id, problem.in_file(path)),
                Err(problem) => Entry::Refused(asker.files.id, problem),
            }
        });
        match entry {
            Entry::Decoded(value, hashes) => {
                asker.hashes.extend_from_slice(hashes);
                Ok(Arc::clone(value))
            }
            Entry::Refused(_, problem) => Err(problem.clone()),
        }
    }

    /// Forgets the values that nobody holds, whole or `in_part`. Returns the sum of `bytes` over the rest.
    pub(super) fn sweep(&self, in_part: impl Fn(&T) -> bool, bytes: impl Fn(&T) -> u64) -> u64 {
        let mut total = 0;
        lock(&self.0).retain(|_, slot| {
            let Ok(slot) = slot.try_lock() else { return true };
            let Some(Entry::Decoded(value, _)) = &*slot else { return false };
            let is_held = Arc::strong_count(value) > 1 || in_part(value);
            total += if is_held { bytes(value) } else { 0 };
            is_held
        });
        total
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs a decoder. Some libraries panic on a damaged file, and that becomes an ordinary problem, with nothing printed.
fn guarded<T>(decode: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
    thread_local!(static DECODING: Cell<bool> = const { Cell::new(false) });
    static QUIET_HOOK: Once = Once::new();
    QUIET_HOOK.call_once(|| {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |panic| {
            if !DECODING.get() {
                report(panic);
            }
        }));
    });
    let outer = DECODING.replace(true);
    let result = panic::catch_unwind(AssertUnwindSafe(decode));
    DECODING.set(outer);
    result.unwrap_or_else(|_| Err(super::damaged("its parts contradict each other")))
}
