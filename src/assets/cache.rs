//! Decodes each thing once, however many threads ask for it.

use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex, Once, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use crate::source::Problem;

type Slot<T> = Arc<OnceLock<Result<Arc<T>, Problem>>>;

/// Decoded values by a hash of what they were decoded from.
#[derive(Debug)]
pub(super) struct Cache<T>(Mutex<FxHashMap<u64, Slot<T>>>);

impl<T> Default for Cache<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Cache<T> {
    /// `decode` must not use rayon: a thread that took on other work meanwhile could come to wait for itself.
    pub(super) fn get(&self, key: u64, decode: impl FnOnce() -> Result<T, Problem>) -> Result<Arc<T>, Problem> {
        let slot = Arc::clone(self.0.lock().unwrap_or_else(PoisonError::into_inner).entry(key).or_default());
        slot.get_or_init(|| guarded(decode).map(Arc::new)).clone()
    }

    /// Forgets failures, and values that nobody holds, whole or `in_part`. Returns the sum of `bytes` over the rest.
    pub(super) fn sweep(&self, in_part: impl Fn(&T) -> bool, bytes: impl Fn(&T) -> u64) -> u64 {
        let mut total = 0;
        self.0.lock().unwrap_or_else(PoisonError::into_inner).retain(|_, slot| match slot.get() {
            Some(Ok(value)) if Arc::strong_count(value) > 1 || in_part(value) => {
                total += bytes(value);
                true
            }
            _ => false,
        });
        total
    }
}

/// Runs a decoder. Some libraries panic on a damaged file, and that becomes an ordinary problem, with nothing printed.
pub(super) fn guarded<T>(decode: impl FnOnce() -> Result<T, Problem>) -> Result<T, Problem> {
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
