//! Decodes each thing once, however many threads ask for it, and again only when a file behind it changes.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};

use glam::UVec2;
use rustc_hash::FxHashMap;
use xxhash_rust::xxh3::xxh3_64;

use crate::source::{Files, Problem};

/// The files that something was decoded from, each with a hash of its content.
pub(super) struct Sources<'a> {
    pub files: &'a Files,
    hashes: Vec<(PathBuf, u64)>,
}

impl<'a> Sources<'a> {
    pub(super) fn new(files: &'a Files) -> Self {
        Self { files, hashes: Vec::new() }
    }

    pub(super) fn read(&mut self, path: &Path) -> Result<Arc<[u8]>, Problem> {
        let bytes = self.files.read(path)?;
        self.hashes.push((path.to_owned(), xxh3_64(&bytes)));
        Ok(bytes)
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
struct Entry<T> {
    value: Arc<T>,
    hashes: Vec<(PathBuf, u64)>,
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
    /// What `decode` makes of the requested file's bytes. The files behind it join `asker`.
    ///
    /// `decode` must use neither this cache nor rayon: a thread could come to wait for itself.
    pub(super) fn get(
        &self,
        asker: &mut Sources,
        (path, fragment, sheet): Request,
        decode: impl FnOnce(Arc<[u8]>, &mut Sources) -> Result<T, Problem>,
    ) -> Result<Arc<T>, Problem> {
        let slot = Arc::clone(lock(&self.0).entry((path.into(), fragment.map(String::from), sheet)).or_default());
        let mut slot = lock(&slot);
        let unchanged = |(path, hash): &(PathBuf, u64)| asker.files.read(path).is_ok_and(|now| xxh3_64(&now) == *hash);
        let entry = match slot.take().filter(|entry| entry.hashes.iter().all(unchanged)) {
            Some(entry) => entry,
            None => {
                let mut sources = Sources::new(asker.files);
                let bytes = sources.read(path)?;
                let value = guarded(|| decode(bytes, &mut sources)).map_err(|problem| problem.in_file(path))?;
                sources.hashes.sort();
                sources.hashes.dedup();
                Entry { value: Arc::new(value), hashes: sources.hashes }
            }
        };
        asker.hashes.extend_from_slice(&entry.hashes);
        Ok(Arc::clone(&slot.insert(entry).value))
    }

    /// Forgets the values that nobody holds, whole or `in_part`. Returns the sum of `bytes` over the rest.
    pub(super) fn sweep(&self, in_part: impl Fn(&T) -> bool, bytes: impl Fn(&T) -> u64) -> u64 {
        let mut total = 0;
        lock(&self.0).retain(|_, slot| {
            let Ok(slot) = slot.try_lock() else { return true };
            let held = slot.as_ref().filter(|entry| Arc::strong_count(&entry.value) > 1 || in_part(&entry.value));
            held.inspect(|entry| total += bytes(&entry.value)).is_some()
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
