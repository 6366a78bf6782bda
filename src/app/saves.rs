//! Keeps `saved` vars on disk while a game runs.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::messages::warn;
use super::save_file::{SaveFile, Vars};
use crate::level::Project;
use crate::playthrough::Playthrough;

/// The time between two writes, so that a var that changes every tick does not keep the disk busy.
const GATHER: Duration = Duration::from_millis(250);

/// A game's id, a var's name and its new value.
type Change = (String, String, f64);

/// Writes changed vars on a thread of its own, since waiting for the disk would drop frames. Dropping it writes the rest.
pub(super) struct Saves {
    folder: PathBuf,
    /// Each game's vars as they were last seen.
    seen: BTreeMap<String, Vars>,
    writer: Option<(Sender<Change>, JoinHandle<()>)>,
}

impl Default for Saves {
    /// The saves of this user. One with no home folder has them in the working folder.
    fn default() -> Self {
        let folders = directories::ProjectDirs::from("", "", "duszek");
        Self::in_folder(folders.as_ref().map_or(Path::new(""), |folders| folders.data_dir()).join("saved"))
    }
}

impl Saves {
    fn in_folder(folder: PathBuf) -> Self {
        let (sender, changes) = mpsc::channel();
        let destination = folder.clone();
        let thread = thread::spawn(move || write_until_closed(&destination, &changes));
        Self { folder, seen: BTreeMap::new(), writer: Some((sender, thread)) }
    }

    /// What is stored for a game. If that cannot be read, it says so and gives nothing.
    fn read(&self, game: &str) -> Vars {
        SaveFile::new(&self.folder, game).read(warn).map_err(warn).unwrap_or_default()
    }

    /// Reads the games of `project` that are new to it, and returns their stored values. From then on a var is written
    /// when it differs from what is stored, or else from the plain number that it starts as.
    fn meet<'p>(&mut self, project: &'p Project) -> BTreeMap<&'p str, Vars> {
        let new = BTreeSet::from_iter(ids(project).filter(|&id| !self.seen.contains_key(id)));
        let stored = BTreeMap::from_iter(new.into_iter().map(|id| (id, self.read(id))));
        self.seen.extend(stored.iter().map(|(&id, vars)| (id.to_owned(), vars.clone())));
        for game in &project.games {
            let Some(seen) = game.save_id.as_ref().and_then(|id| self.seen.get_mut(id)) else { continue };
            for var in game.vars.iter().filter(|var| var.saved) {
                var.initial.expr.constant().inspect(|&plain| _ = seen.entry(var.name.clone()).or_insert(plain));
            }
        }
        stored
    }

    /// The stored values that a playthrough of `project` starts with, named as [`Playthrough::new`] takes them.
    pub(super) fn starting(&mut self, project: &Project) -> Vars {
        let first = ids(project).next();
        let named = |id, name| if Some(id) == first { name } else { format!("{id}/{name}") };
        let stored = self.meet(project).into_iter();
        stored.flat_map(|(id, vars)| vars.into_iter().map(move |(name, value)| (named(id, name), value))).collect()
    }

    /// Gives `play` the stored values of any game that a reload to `project` is about to bring.
    pub(super) fn recall(&mut self, play: &mut Playthrough, project: &Project) {
        for (id, vars) in self.meet(project) {
            vars.iter().for_each(|(name, &value)| play.recall(id, name, value));
        }
    }

    /// Stores those of a playthrough's saved vars that have changed.
    pub(super) fn note<'a>(&mut self, vars: impl IntoIterator<Item = (&'a str, &'a str, f64)>) {
        let latest: BTreeMap<_, _> = vars.into_iter().map(|(game, name, value)| ((game, name), value)).collect();
        for ((game, name), value) in latest {
            if self.seen.get(game).and_then(|vars| vars.get(name)) != Some(&value)
                && let Some((sender, _)) = &self.writer
            {
                self.seen.entry(game.into()).or_default().insert(name.into(), value);
                _ = sender.send((game.into(), name.into(), value));
            }
        }
    }
}

/// The `game` of each level that has one.
fn ids(project: &Project) -> impl Iterator<Item = &str> {
    project.games.iter().filter_map(|game| game.save_id.as_deref())
}

impl Drop for Saves {
    fn drop(&mut self) {
        if let Some((sender, thread)) = self.writer.take() {
            drop(sender);
            _ = thread.join();
        }
    }
}

/// What fails to be written is tried again with the next change, and at the end.
fn write_until_closed(folder: &Path, changes: &Receiver<Change>) {
    let mut unwritten = BTreeMap::<String, Vars>::new();
    let mut has_warned = false;
    let mut deadline = Instant::now();
    loop {
        let first = changes.recv().ok();
        let is_closed = first.is_none();
        let more = std::iter::from_fn(|| changes.recv_timeout(deadline.saturating_duration_since(Instant::now())).ok());
        for (game, name, value) in first.into_iter().chain(more) {
            unwritten.entry(game).or_default().insert(name, value);
        }
        unwritten.retain(|game, vars| {
            let Err(problem) = SaveFile::new(folder, game).update(vars, warn) else { return false };
            if !std::mem::replace(&mut has_warned, true) {
                warn(problem);
            }
            true
        });
        if is_closed {
            return;
        }
        deadline = Instant::now() + GATHER;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_earned_carried_or_drawn_outlives_the_run_and_a_plain_default_is_not_stored() {
        let folder = tempfile::TempDir::new().unwrap();
        let level = folder.path().join("level.ron");
        let vars = r#"{"best": 0, "carried": 0, "drawn": "random(1, 2)", "plain": 3}"#;
        std::fs::write(&level, format!(r#"(game: "a", vars: {vars}, saved: ["best", "carried", "drawn", "plain"])"#))
            .unwrap();
        let project = Project::load(&crate::source::Files::disk(), &Default::default(), &level).project.unwrap();
        let run = |values: &[(&str, f64)]| {
            let mut saves = Saves::in_folder(folder.path().into());
            let stored = saves.starting(&project);
            values.iter().for_each(|&(name, value)| saves.note([("a", name, value)]));
            stored
        };
        run(&[("best", 0.0), ("carried", 100.0), ("drawn", 1.5), ("plain", 3.0), ("best", 5.0), ("best", 7.0)]);
        assert_eq!(
            run(&[]),
            [("best", 7.0), ("carried", 100.0), ("drawn", 1.5)].map(|(name, it)| (name.into(), it)).into()
        );
    }
}
