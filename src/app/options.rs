//! What the command line asks of a game in a window, and how that starts one.

use std::hash::{BuildHasher, RandomState};
use std::path::{Path, PathBuf};

use super::interrupt::Interrupt;
use super::messages::say;
use super::recorder::Recorder;
use super::saves::Saves;
use crate::level::{Project, Script};
use crate::playthrough::{Playthrough, Replay};
use crate::source::{Diagnostic, Files, Problem};

pub(crate) struct Options {
    pub seed: Option<u64>,
    /// Where to write a recording.
    pub record: Option<PathBuf>,
    /// The input file to replay.
    pub input: Option<PathBuf>,
    /// Where the caller will write the last state. It is only checked here.
    pub state: Option<PathBuf>,
    pub interrupt: Interrupt,
}

/// A game before its first tick.
pub(super) struct Start {
    pub play: Playthrough,
    pub replay: Option<Replay>,
    pub recorder: Option<Recorder>,
}

impl Options {
    /// Starts `project`, which was read from `files`.
    pub(super) fn start(
        &self,
        project: Project,
        files: &Files,
        saves: Option<&mut Saves>,
    ) -> Result<Start, Vec<Diagnostic>> {
        self.check_outputs(files).map_err(|problem| vec![problem.into()])?;
        let script = self.input.as_ref().map(|path| Script::load(&Files::disk(), path, &project)).transpose()?;
        script.iter().flat_map(|script| &script.warnings).for_each(|warning| say(&warning.styled()));
        let (scripted_seed, last_resort, saved) = match &script {
            // An input file has to give the same game as it does without a window.
            Some(script) => (script.seed, 0, script.saved.clone()),
            None => (None, new_seed(), saves.into_iter().flat_map(|saves| saves.starting(&project)).collect()),
        };
        let seed = self.seed.or(scripted_seed).or(project.seed()).unwrap_or(last_resort);
        let recorder = self.record.as_ref().map(|path| Recorder::create(path, seed, &saved));
        let recorder = recorder.transpose().map_err(|problem| vec![problem.into()])?;
        Ok(Start { play: Playthrough::new(project, seed, &saved), replay: script.map(Replay::new), recorder })
    }

    fn check_outputs(&self, files: &Files) -> Result<(), Problem> {
        // To learn it at exit would be too late.
        if let Some(state) =
            self.state.as_ref().filter(|state| !Path::new(".").join(state).with_file_name(".").is_dir())
        {
            let problem = Problem::new(format!("cannot write `{}`: its folder does not exist", state.display()));
            return Err(problem.help("name a file in a folder that you can write to"));
        }
        files.guard_all(&[&self.record, &self.state], self.input.as_deref())
    }
}

/// Different each run, and short enough to type.
fn new_seed() -> u64 {
    RandomState::new().hash_one(()) >> 32
}
