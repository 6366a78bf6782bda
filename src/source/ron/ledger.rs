//! What reading one game has cost so far, in mistakes and in memory.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

use crate::source::{Diagnostic, Problem, Severity};

/// Past this many errors, or warnings in one file, more would not be read.
pub(super) const MOST_MESSAGES: usize = 100;
/// An inherited mistake is found once for each heir, and each time the nearest name is looked for.
const MOST_FINDINGS: usize = 1000;
/// `like`, `include`, `legend` and `GoTo` multiply what is written, so the size of the files is no bound.
const MOST_BYTES: usize = 1 << 30;

/// Shared by all the files of a game. Once it is closed their lists and texts read as empty, which ends every loop.
#[derive(Default)]
pub struct Ledger {
    errors: AtomicUsize,
    findings: AtomicUsize,
    bytes: AtomicUsize,
    closed: AtomicBool,
}

impl Ledger {
    /// Whether reading has been given up.
    #[inline]
    pub fn is_closed(&self) -> bool {
        self.closed.load(Relaxed)
    }

    pub(super) fn close(&self) {
        self.closed.store(true, Relaxed);
    }

    /// Counts an error, which may have been found before. If that is enough of them, closes and says so.
    pub fn count_error(&self, is_new: bool) -> Option<Diagnostic> {
        let errors = self.errors.fetch_add(is_new.into(), Relaxed) + usize::from(is_new);
        (errors >= MOST_MESSAGES || self.findings.fetch_add(1, Relaxed) >= MOST_FINDINGS).then(|| {
            self.close();
            let problem = Problem::new("there may be more mistakes").help("fix those shown, then check again");
            Diagnostic { severity: Severity::Warning, problem, site: None }
        })
    }

    /// Counts memory that the game needs.
    #[inline]
    pub(super) fn spend(&self, bytes: usize) -> Result<(), Problem> {
        if self.bytes.fetch_add(bytes.min(MOST_BYTES), Relaxed).saturating_add(bytes) <= MOST_BYTES {
            return Ok(());
        }
        Err(Problem::new(format!("loaded, the game's levels would pass the limit of {} GiB", MOST_BYTES >> 30)).help(
            "each sprite has a copy of all that it is `like`, and each level of all that it includes: share less",
        ))
    }
}
