//! Tells when the files that a game read have changed.
//!
//! Folders are watched, not files, since most editors save by replacing the file.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::{self, Component, Path, PathBuf};
use std::sync::mpsc::{self, Receiver};
use std::time::{Duration, Instant, SystemTime};

use notify::{Config, Event, EventKindMask, RecommendedWatcher, RecursiveMode, Watcher};

/// A save is several events within a millisecond or two. This much quiet after one is taken for its end.
const SETTLE: Duration = Duration::from_millis(2);
/// File times come from a coarse clock, which may run this far behind the system's.
const TIME_SLACK: Duration = Duration::from_millis(20);
/// As many as Linux follows. More must be a loop.
const MOST_LINKS: usize = 40;

/// A watch over a set of paths, whether or not they exist.
pub(super) struct Watch {
    watcher: RecommendedWatcher,
    events: Receiver<notify::Result<Event>>,
    /// Each real place where a change matters, with the path that leads through it.
    places: HashMap<PathBuf, PathBuf>,
    folders: BTreeSet<PathBuf>,
    changed: BTreeSet<PathBuf>,
}

impl Watch {
    pub(super) fn new() -> notify::Result<Self> {
        let (sender, events) = mpsc::channel();
        let watcher = RecommendedWatcher::new(sender, Config::default().with_event_kinds(EventKindMask::CORE))?;
        Ok(Self { watcher, events, places: HashMap::new(), folders: BTreeSet::new(), changed: BTreeSet::new() })
    }

    /// Watches `paths`, and no others. If they have been read, that was `since` then. Returns why some cannot be.
    pub(super) fn follow(&mut self, paths: &[PathBuf], since: Option<SystemTime>) -> Vec<notify::Error> {
        self.places.clear();
        for path in paths {
            self.places.extend(places(path).into_iter().map(|place| (place, path.clone())));
        }
        let folders: BTreeSet<PathBuf> = self.places.keys().filter_map(|place| Some(place.parent()?.into())).collect();
        for old in self.folders.difference(&folders) {
            // It fails for a folder that is gone, and so is not watched any more.
            _ = self.watcher.unwatch(old);
        }
        let mut errors = Vec::new();
        for new in folders.difference(&self.folders) {
            errors.extend(self.watcher.watch(new, RecursiveMode::NonRecursive).err());
            let Some(since) = since else { continue };
            // No event tells of what happened between the reading and now.
            let inside = self.places.iter().filter(|(place, _)| place.parent() == Some(new));
            let missed = inside.filter(|(place, _)| is_newer(if place.exists() { place } else { new }, since));
            self.changed.extend(missed.map(|(_, path)| path.clone()));
        }
        self.folders = folders;
        errors
    }

    /// The paths that changed since the last call. Waits for one, but for no longer than `patience`.
    pub(super) fn changes(&mut self, patience: Duration) -> BTreeSet<PathBuf> {
        let mut deadline = Instant::now() + if self.changed.is_empty() { patience } else { SETTLE };
        while let Ok(event) = self.events.recv_timeout(deadline.saturating_duration_since(Instant::now())) {
            if event.is_ok_and(|event| self.note(&event)) {
                deadline = Instant::now() + SETTLE;
            }
        }
        std::mem::take(&mut self.changed)
    }

    /// Returns whether the event matters.
    fn note(&mut self, event: &Event) -> bool {
        let mut paths: Vec<&PathBuf> = event.paths.iter().filter_map(|place| self.places.get(place)).collect();
        if event.need_rescan() {
            paths.extend(self.places.values());
        }
        // Windows also calls a folder modified when any file in it is.
        let is_replaced = matches!(
            event.kind,
            notify::EventKind::Remove(_) | notify::EventKind::Modify(notify::event::ModifyKind::Name(_))
        );
        for folder in event.paths.iter().filter(|&place| is_replaced && self.folders.remove(place)) {
            // The watch left with the folder. One that takes its name needs a new watch.
            _ = self.watcher.unwatch(folder);
            paths.extend(self.places.iter().filter(|(place, _)| place.starts_with(folder)).map(|(_, path)| path));
        }
        let matters = !paths.is_empty();
        self.changed.extend(paths.into_iter().cloned());
        matters
    }
}

/// The real places that decide what `path` holds: each link on the way, and the file or the first missing name.
fn places(path: &Path) -> Vec<PathBuf> {
    let mut places = Vec::new();
    let mut route = path::absolute(path).unwrap_or_default();
    while places.len() < MOST_LINKS {
        let (place, onward) = walk(&route);
        places.push(place);
        let Some(onward) = onward else { break };
        route = onward;
    }
    places
}

/// Follows `route` to its end, a missing name or a link. For a link, also returns the route that it makes of the rest.
fn walk(route: &Path) -> (PathBuf, Option<PathBuf>) {
    let mut place = PathBuf::new();
    let mut parts = route.components();
    while let Some(part) = parts.next() {
        match part {
            Component::ParentDir => _ = place.pop(),
            Component::Normal(name) => {
                let next = place.join(name);
                if let Ok(target) = fs::read_link(&next) {
                    return (next, Some(place.join(target).join(parts)));
                }
                if !next.is_dir() {
                    return (next, None);
                }
                place = next;
            }
            _ => place.push(part),
        }
    }
    (place, None)
}

fn is_newer(place: &Path, since: SystemTime) -> bool {
    fs::symlink_metadata(place).and_then(|about| about.modified()).is_ok_and(|time| time + TIME_SLACK >= since)
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    /// Only a failing test waits this long.
    const PATIENCE: Duration = Duration::from_secs(20);

    /// Watches one path in a fresh folder.
    struct Watched {
        root: TempDir,
        path: PathBuf,
        watch: Watch,
    }

    impl Watched {
        fn new(path: &str) -> Self {
            let root = TempDir::new().unwrap();
            Self { path: root.path().join(path), root, watch: Watch::new().unwrap() }
        }

        /// Does `edit` in the root folder, and expects to be told by an event.
        #[track_caller]
        fn sees(&mut self, edit: impl FnOnce(&dyn Fn(&str) -> PathBuf) -> std::io::Result<()>) {
            while {
                assert!(self.watch.follow(std::slice::from_ref(&self.path), None).is_empty());
                !self.watch.changes(Duration::from_millis(30)).is_empty()
            } {}
            edit(&|name| self.root.path().join(name)).unwrap();
            assert_eq!(self.watch.changes(PATIENCE), BTreeSet::from([self.path.clone()]));
        }
    }

    #[test]
    fn every_way_of_saving_is_seen() {
        let mut level = Watched::new("level.ron");
        level.sees(|at| fs::write(at("level.ron"), "created"));
        for _ in 0..3 {
            level.sees(|at| fs::write(at("level.tmp"), "renamed").and(fs::rename(at("level.tmp"), at("level.ron"))));
        }
        level.sees(|at| fs::write(at("level.ron"), "overwritten"));
        level.sees(|at| fs::remove_file(at("level.ron")));
        level.sees(|at| fs::write(at("level.ron"), "restored"));
    }

    #[test]
    fn folders_may_appear_be_replaced_and_vanish() {
        let mut ship = Watched::new("art/ships/ship.png");
        ship.sees(|at| fs::create_dir(at("art")));
        ship.sees(|at| fs::create_dir(at("art/ships")));
        ship.sees(|at| fs::write(at("art/ships/ship.png"), "first"));
        ship.sees(|at| fs::rename(at("art/ships"), at("art/old")).and(fs::create_dir(at("art/ships"))));
        ship.sees(|at| fs::write(at("art/ships/ship.png"), "second"));
        ship.sees(|at| fs::remove_dir_all(at("art")));
        ship.sees(|at| fs::create_dir(at("art")));
    }

    #[cfg(unix)]
    #[test]
    fn links_are_watched_at_both_ends() {
        use std::os::unix::fs::symlink;
        let mut ship = Watched::new("art/ship.png");
        ship.sees(|at| fs::create_dir(at("a")).and(fs::create_dir(at("b"))).and(symlink("a", at("art"))));
        ship.sees(|at| symlink("../b/real.png", at("a/ship.png")));
        ship.sees(|at| fs::write(at("b/real.png"), "painted"));
        ship.sees(|at| fs::remove_file(at("art")).and(symlink("art", at("art"))));
        ship.sees(|at| fs::remove_file(at("art")).and(symlink("b", at("art"))));
        ship.sees(|at| fs::write(at("b/ship.png"), "painted"));
    }

    #[test]
    fn a_save_between_reading_and_watching_is_not_missed() {
        let Watched { root: _root, path, mut watch } = Watched::new("level.ron");
        let read = SystemTime::now();
        fs::write(&path, "saved").unwrap();
        watch.follow(std::slice::from_ref(&path), Some(read));
        assert_eq!(watch.changes(Duration::ZERO), BTreeSet::from([path]));
    }

    #[test]
    fn other_files_and_mere_reading_are_ignored() {
        let mut level = Watched::new("level.ron");
        level.sees(|at| fs::write(at("level.ron"), "saved"));
        while !level.watch.changes(Duration::from_millis(200)).is_empty() {}
        fs::read(&level.path).unwrap();
        fs::write(level.root.path().join("notes.txt"), "").unwrap();
        assert_eq!(level.watch.changes(Duration::from_millis(50)), BTreeSet::new());
    }
}
