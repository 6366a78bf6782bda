//! Loading a level together with every other that it can reach.

use std::collections::VecDeque;
use std::path::Path;
use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::compile::{self, compile};
use super::{Game, Script};
use crate::assets::Library;
use crate::source::ron::{Document, Ledger};
use crate::source::{Diagnostic, Files, Problem, Severity, SourceFile};

/// Every level that can be reached from a first one by `GoTo`, checked and ready to play.
#[derive(Clone)]
pub struct Project {
    /// The first level, then the others.
    pub(crate) games: Vec<Arc<Game>>,
}

/// What came of loading a level.
pub struct Loaded {
    /// The game, unless there were errors.
    pub project: Option<Project>,
    /// Every error and warning, file by file.
    pub diagnostics: Vec<Diagnostic>,
}

impl Project {
    /// Loads and checks the level at `path`, and those that it leads to.
    pub fn load(files: &Files, library: &Library, path: &Path) -> Loaded {
        let (mut games, mut diagnostics, mut doubts) = (Vec::new(), Vec::<Diagnostic>::new(), Vec::new());
        let (first, ledger) = (files.resolve(path, ""), Arc::<Ledger>::default());
        let mut seen = FxHashSet::from_iter([first.clone()]);
        let mut waiting = VecDeque::from([(first, None)]);
        while let Some((path, site)) = waiting.pop_front().filter(|_| !ledger.is_closed()) {
            match compile(files, library, &ledger, &path) {
                Ok(compiled) => {
                    diagnostics.extend(compiled.diagnostics);
                    doubts.extend(compiled.doubts);
                    let unseen = compiled.exits.into_iter().filter(|(path, _)| seen.insert(path.clone()));
                    waiting.extend(unseen.map(|(path, site)| (path, Some(site))));
                    games.push(Arc::new(compiled.game));
                }
                Err(problem) => {
                    diagnostics.push(Diagnostic { severity: Severity::Error, problem, site });
                    diagnostics.extend(ledger.count_error(true));
                }
            }
        }
        // With an error elsewhere, the level that settles a doubt may be the one that is missing.
        if !diagnostics.iter().any(Diagnostic::is_error) {
            let open = doubts.into_iter().filter(|(doubt, _)| !games.iter().any(|game| doubt.is_settled_by(game)));
            diagnostics.extend(open.map(|(_, error)| error).take_while(|_| ledger.count_error(true).is_none()));
        }
        // A path in a level has been blamed where it stands. These are in maps, atlases and drawings.
        let blamed = FxHashSet::from_iter(diagnostics.iter().map(|diagnostic| diagnostic.problem.clone()));
        let unportable =
            files.touched().into_iter().filter_map(|path| files.portability(&path).filter(|_| path.is_file()));
        let unblamed = unportable.filter(|problem| !blamed.contains(problem));
        diagnostics.extend(unblamed.map(|problem| Diagnostic { severity: Severity::Warning, problem, site: None }));
        Diagnostic::dedup(&mut diagnostics);
        let project = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(Self { games });
        library.sweep();
        Loaded { project, diagnostics }
    }

    pub(crate) fn first(&self) -> &Arc<Game> {
        &self.games[0]
    }

    /// Whether the two came from one load.
    pub(crate) fn is(&self, other: &Self) -> bool {
        Arc::ptr_eq(self.first(), other.first())
    }

    /// About how much memory its placements take, with their text. The rest of a level is small beside them.
    pub(crate) fn bytes(&self) -> usize {
        self.games.iter().map(|game| game.placements.len()).sum::<usize>() * 128
    }

    /// The level that a `GoTo` names.
    pub(crate) fn level(&self, path: &Path) -> Option<&Arc<Game>> {
        self.games.iter().find(|game| game.path == path)
    }

    /// The first level's `seed`, if it has one.
    pub fn seed(&self) -> Option<u64> {
        self.first().seed
    }

    /// Whether some level has an action of this name, or else why not.
    pub(crate) fn knows_action(&self, name: &str) -> Result<(), Problem> {
        match self.games.iter().any(|game| game.names.controls.get(name).is_some()) {
            true => Ok(()),
            false => self.first().names.control(name).map(drop),
        }
    }
}

impl Script {
    /// Reads an input file or a recording, and checks that `project` has every action in it.
    ///
    /// # Errors
    /// Every mistake in the file.
    pub fn load(files: &Files, path: &Path, project: &Project) -> Result<Self, Vec<Diagnostic>> {
        let text = files.read_text(path).map_err(|problem| vec![problem.into()])?;
        let parse = |text| Document::parse(Arc::new(SourceFile { path: path.to_owned(), text }), 0);
        let mut document = parse(text.clone());
        if document.root().is_none() {
            // A game that was killed leaves its recording without the last brackets, and perhaps in mid-line.
            let closed = parse(format!("{}\n])", text.rsplit_once('\n').map_or("", |(whole_lines, _)| whole_lines)));
            if closed.root().is_some_and(|root| root.field("version").is_some()) {
                document = closed;
            }
        }
        let script = document.root().and_then(|root| compile::script(root, |action| project.knows_action(action)));
        let messages = document.take_messages();
        match script.filter(|_| !messages.iter().any(Diagnostic::is_error)) {
            Some(script) => Ok(Self { warnings: messages, ..script }),
            None => Err(messages),
        }
    }
}
