//! Loads a game beside the running one, at first and again whenever a file that it read changes.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread;
use std::time::{Duration, SystemTime};

use super::messages::warn;
use super::watch::Watch;
use crate::assets::Library;
use crate::level::{Loaded, Project};
use crate::source::{Files, Problem};

/// A save may leave its file missing, empty or half written for a moment. Errors that last no longer go untold.
const GRACE: Duration = Duration::from_millis(150);

/// The outcome of one load.
pub(super) struct Load {
    pub loaded: Loaded,
    /// What it was read from.
    pub files: Files,
    /// The assets that it was made of.
    pub library: Arc<Library>,
    /// The files that changed since the last good load.
    pub changed: Vec<PathBuf>,
}

/// Starts loading `level`. Each outcome goes to `deliver`, until that returns false.
pub(super) fn spawn(files: Files, level: PathBuf, deliver: impl FnMut(Load) -> bool + Send + 'static) {
    thread::spawn(move || {
        // In the shared pool, a tick's jobs would queue behind a load's.
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build();
        pool.expect("threads can be started").install(|| keep_loading(&files, &level, deliver));
    });
}

fn keep_loading(origin: &Files, level: &Path, mut deliver: impl FnMut(Load) -> bool) {
    let library = Arc::new(Library::default());
    let mut watch = origin.is_disk().then(|| Watch::new().map_err(cannot_watch).ok()).flatten();
    // Then what was saved beside the level a moment ago is not taken for news.
    watch.iter_mut().flat_map(|watch| watch.follow(&[level.into()], None)).for_each(cannot_watch);
    let mut changed = BTreeSet::new();
    loop {
        let (files, began) = (origin.fresh(), SystemTime::now());
        let loaded = load(&files, &library, level);
        let is_good = loaded.project.is_some();
        let is_first = changed.is_empty();
        let read = files.touched();
        let mut outcome =
            Some(Load { loaded, files, library: library.clone(), changed: changed.iter().cloned().collect() });
        let mut hand_over = || outcome.take().is_none_or(&mut deliver);
        if (is_good || is_first) && !hand_over() {
            return;
        }
        if is_good {
            changed.clear();
        }

        let Some(watch) = &mut watch else { return };
        watch.follow(&read, Some(began)).into_iter().for_each(cannot_watch);
        let mut news = watch.changes(GRACE);
        while news.is_empty() {
            if !hand_over() {
                return;
            }
            news = watch.changes(Duration::from_secs(60));
        }
        changed.append(&mut news);
    }
}

/// A fault of ours in loading must not leave a window that no longer reloads, or none at all.
fn load(files: &Files, library: &Library, level: &Path) -> Loaded {
    panic::catch_unwind(AssertUnwindSafe(|| Project::load(files, library, level))).unwrap_or_else(|_| {
        let problem = Problem::new(format!("Duszek itself failed while loading `{}`", level.display()));
        Loaded { project: None, diagnostics: vec![problem.help("please report this, with the level").into()] }
    })
}

fn cannot_watch(error: notify::Error) {
    warn(Problem::new(format!("some changes to files will not be seen: {error}")));
}
