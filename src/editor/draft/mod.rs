//! A game with unsaved edits. Nothing here needs a window.

mod collider;
mod disk;
mod edit;
mod grid;
pub(super) mod placed;
mod trace;
pub(super) mod value;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Vec2;

pub(super) use collider::Choice;
pub use collider::{Collider, Form};
pub use edit::Edit;
pub use placed::Placed;

use crate::assets::Library;
use crate::level::{CelId, Loaded, Project, SpriteId};
use crate::source::{Diagnostic, Files, Problem};
use disk::Prepared;

/// A game on disk, as it would be with some edits saved. It takes no edit after which the game would not load.
pub struct Draft {
    library: Arc<Library>,
    project: Project,
    /// What the disk lacks, in order.
    unsaved: Vec<Edit>,
    /// What can be undone, saved or not, and what can be done again.
    done: Vec<Edit>,
    undone: Vec<Edit>,
    /// An edit that is still being made, as by a drag.
    trial: Option<Edit>,
    overlays: BTreeMap<PathBuf, Overlay>,
}

/// One file with its unsaved edits. It is kept so that a drag need not apply them all again.
#[derive(Default)]
struct Overlay {
    disk: String,
    edits: Vec<Edit>,
    text: String,
    /// The edits that were left out, because the disk has changed under them.
    conflicts: Vec<Edit>,
}

impl Draft {
    /// Starts from a project that was loaded from the disk with this library.
    pub fn new(project: Project, library: Arc<Library>) -> Self {
        let (unsaved, done, undone) = Default::default();
        Self { library, project, unsaved, done, undone, trial: None, overlays: BTreeMap::new() }
    }

    /// Loads the level at `path`, or gives every message about it.
    pub fn open(path: &Path) -> Result<Self, Vec<Diagnostic>> {
        let library = Arc::default();
        let Loaded { project, diagnostics } = Project::load(&Files::disk(), &library, path);
        project.map(|project| Self::new(project, library)).ok_or(diagnostics)
    }

    /// The game with the edits, as it last loaded.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The collider of each sprite of the first level that has one, on the frame that it starts with.
    pub fn colliders(&self) -> impl Iterator<Item = Collider> {
        let game = self.project.first();
        let collider = |id: SpriteId| {
            let look = &game.looks[game.sprites[id].look];
            let animated = look.first_animation.map(|animation| look.animations[animation as usize].steps[0].0);
            Collider::new(game, id, animated.unwrap_or(CelId(look.frames.start)))
        };
        game.sprite_ids().map(collider).filter(|collider| collider.shape().is_some())
    }

    /// The first level's placements, in order.
    pub fn placements(&self) -> impl Iterator<Item = Placed> {
        (0..).map_while(|index| Placed::new(self.project.first(), index))
    }

    /// The edit that places a sprite in the first level.
    pub fn placing(&self, sprite: &str, at: Vec2) -> Edit {
        placed::add(self.project.first(), sprite, at)
    }

    /// Makes an edit, or says why not and changes nothing.
    pub fn apply(&mut self, edit: Edit) -> Result<(), Problem> {
        self.try_out(edit).map(|()| self.keep_trial())
    }

    /// Shows an edit in place of the last that was tried.
    pub(super) fn try_out(&mut self, edit: Edit) -> Result<(), Problem> {
        if self.trial.as_ref() == Some(&edit) {
            return Ok(());
        }
        self.load_with(Some(&edit))?;
        self.trial = Some(edit);
        Ok(())
    }

    pub(super) fn keep_trial(&mut self) {
        if let Some(edit) = self.trial.take().filter(|edit| !edit.changes.is_empty()) {
            self.owe(edit.clone());
            self.done.push(edit);
            self.undone.clear();
        }
    }

    pub(super) fn drop_trial(&mut self) -> Result<(), Problem> {
        self.trial.take().map_or(Ok(()), |_| self.load_with(None))
    }

    /// Takes back the last edit, if there is one. Taking back a saved edit is an unsaved edit.
    pub fn undo(&mut self) -> Result<(), Problem> {
        self.keep_trial();
        let Some(edit) = self.done.last() else { return Ok(()) };
        self.owe_and_load(edit.inverse())?;
        self.undone.extend(self.done.pop());
        Ok(())
    }

    /// Makes the last undone edit again, if there is one.
    pub fn redo(&mut self) -> Result<(), Problem> {
        self.keep_trial();
        let Some(edit) = self.undone.last() else { return Ok(()) };
        self.owe_and_load(edit.clone())?;
        self.done.extend(self.undone.pop());
        Ok(())
    }

    /// Whether there is something to undo, and to redo.
    pub(super) fn can_undo_and_redo(&self) -> (bool, bool) {
        (!self.done.is_empty(), !self.undone.is_empty())
    }

    /// The files that have unsaved edits.
    pub fn unsaved_files(&self) -> BTreeSet<&Path> {
        let trial = self.trial.iter().filter(|edit| !edit.changes.is_empty());
        self.unsaved.iter().chain(trial).map(|edit| edit.path.as_path()).collect()
    }

    /// Writes the edits into their files as those are now. Unless every file can take its edits, none is changed.
    pub fn save(&mut self) -> Result<(), Problem> {
        self.keep_trial();
        let prepare = |path: &Path| {
            Ok((path.to_owned(), Prepared::new(path, self.unsaved.iter().filter(|edit| edit.path == path))?))
        };
        for (path, prepared) in self.unsaved_files().into_iter().map(prepare).collect::<Result<Vec<_>, Problem>>()? {
            prepared.finish()?;
            self.unsaved.retain(|edit| edit.path != path);
            self.overlays.remove(&path);
        }
        Ok(())
    }

    /// Takes up what was loaded from the disk alone, and gives it back with the unsaved edits.
    pub fn reload(&mut self, from_disk: Loaded) -> Loaded {
        if self.unsaved.is_empty() && self.trial.is_none() {
            from_disk.project.iter().for_each(|project| self.project = project.clone());
            return from_disk;
        }
        let trial = self.trial.clone();
        self.load(trial.as_ref()).or_else(|_| self.load(None)).unwrap_or(from_disk)
    }

    /// The newest unsaved edit that was left out at the last load, because its value has changed on disk.
    pub fn conflict(&self) -> Option<Problem> {
        self.overlays.values().find_map(|overlay| overlay.conflicts.last()).map(Edit::conflict)
    }

    /// Forgets that edit, and the others in conflict that are to the same thing.
    pub fn drop_conflict(&mut self) {
        let Some(overlay) = self.overlays.values_mut().find(|overlay| !overlay.conflicts.is_empty()) else { return };
        let subject = overlay.conflicts[overlay.conflicts.len() - 1].subject.clone();
        for edit in overlay.conflicts.extract_if(.., |edit| edit.subject == subject) {
            for edits in [&mut self.unsaved, &mut self.done, &mut overlay.edits] {
                if let Some(index) = edits.iter().rposition(|other| *other == edit) {
                    edits.remove(index);
                }
            }
        }
    }

    /// Notes an edit as unsaved, unless it cancels the last such.
    fn owe(&mut self, edit: Edit) {
        if self.unsaved.pop_if(|last| *last == edit.inverse()).is_none() {
            self.unsaved.push(edit);
        }
    }

    fn owe_and_load(&mut self, edit: Edit) -> Result<(), Problem> {
        self.owe(edit.clone());
        self.load_with(None).inspect_err(|_| self.owe(edit.inverse()))
    }

    fn load_with(&mut self, trial: Option<&Edit>) -> Result<(), Problem> {
        let error = self.load(trial)?.diagnostics.into_iter().find(Diagnostic::is_error);
        error.map_or(Ok(()), |error| Err(error.problem))
    }

    /// Loads the game as hot reload does, but with the edited texts in place of the disk's.
    fn load(&mut self, trial: Option<&Edit>) -> Result<Loaded, Problem> {
        let paths: BTreeSet<_> = self.unsaved.iter().chain(trial).map(|edit| &edit.path).collect();
        self.overlays.retain(|path, _| paths.contains(path));
        let mut files = Files::disk();
        for path in paths {
            let edits: Vec<_> = self.unsaved.iter().filter(|edit| edit.path == *path).cloned().collect();
            let overlay = self.overlays.entry(path.clone()).or_default();
            overlay.update(path, edits)?;
            files = match trial.filter(|edit| edit.path == *path) {
                Some(edit) => files.overlaid(path, &edit.apply(&overlay.text).ok_or_else(|| edit.conflict())?),
                None => files.overlaid(path, &overlay.text),
            };
        }
        let loaded = Project::load(&files, &self.library, &self.project.first().path);
        loaded.project.iter().for_each(|project| self.project = project.clone());
        Ok(loaded)
    }
}

impl Overlay {
    fn update(&mut self, path: &Path, edits: Vec<Edit>) -> Result<(), Problem> {
        let disk = Files::disk().read_text(path)?;
        if self.disk != disk || disk.is_empty() || !edits.starts_with(&self.edits) {
            *self = Self { text: disk::sound(path, disk.clone())?, disk, ..Self::default() };
        }
        self.conflicts.extend(edit::apply_all(&mut self.text, &edits[self.edits.len()..]));
        self.edits = edits;
        Ok(())
    }
}
