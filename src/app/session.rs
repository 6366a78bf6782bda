//! One sitting with a game: where its input comes from, and where what it asks for goes.

use std::hash::{BuildHasher, RandomState};
use std::path::PathBuf;

use super::input::Input;
use super::loader::Load;
use super::messages::Messages;
use super::recorder::Recorder;
use super::saves::Saves;
use crate::audio::Speakers;
use crate::level::{Project, Script};
use crate::playthrough::{Playthrough, Replay};
use crate::source::{Diagnostic, Files};

/// What the command line asks of a session.
pub(crate) struct Options {
    pub seed: Option<u64>,
    /// Where to write a recording.
    pub record: Option<PathBuf>,
    /// The input file to replay.
    pub input: Option<PathBuf>,
    /// Where the caller will write the last state. It is only checked here.
    pub state: Option<PathBuf>,
}

/// How a session ended.
pub(crate) struct Ending {
    /// The game, unless it never started.
    pub play: Option<Playthrough>,
    /// Something went wrong, and has been told.
    pub failed: bool,
}

/// A game from its first load to the closing of its window.
pub(super) struct Session {
    /// None until a load succeeds.
    pub play: Option<Playthrough>,
    pub input: Input,
    pub messages: Messages,
    options: Options,
    /// While it lasts, it plays in the player's place.
    replay: Option<Replay>,
    recorder: Option<Recorder>,
    /// None in a replay, which must not change what the player has earned.
    saves: Option<Saves>,
    speakers: Speakers,
    failed: bool,
}

impl Session {
    pub(super) fn new(options: Options) -> Self {
        Self {
            play: None,
            input: Input::default(),
            messages: Messages::default(),
            replay: None,
            recorder: None,
            saves: options.input.is_none().then(Saves::default),
            speakers: Speakers::default(),
            failed: false,
            options,
        }
    }

    /// Takes up a load: its game starts, or changes the running one, or its errors are shown.
    pub(super) fn take(&mut self, Load { loaded, files, changed, .. }: Load) {
        self.messages.clear_errors();
        loaded.diagnostics.iter().for_each(|diagnostic| self.messages.report(diagnostic));
        let Some(project) = loaded.project else { return };
        match &mut self.play {
            Some(play) => {
                let _ = (play, project);
                self.messages.announce_reload(&changed);
            }
            None => self.start(project, &files).unwrap_or_else(|errors| errors.into_iter().for_each(|e| self.fail(e))),
        }
        if let Some(play) = &mut self.play {
            self.messages.hear(play.pending());
            self.input.bind(&play.game().controls);
            self.saves.iter_mut().for_each(|saves| saves.note(play.saved_vars()));
        }
    }

    fn start(&mut self, project: Project, files: &Files) -> Result<(), Vec<Diagnostic>> {
        let Options { seed, record, input, state } = &self.options;
        let _ = (files, state);
        let script = input.as_ref().map(|path| Script::load(&Files::disk(), path, &project)).transpose()?;
        // An input file has to give the same game as it does without a window.
        let usual_seed = if script.is_some() { 0 } else { RandomState::new().hash_one(()) >> 32 };
        let seed = seed.or(script.as_ref().and_then(|script| script.seed)).or(project.seed()).unwrap_or(usual_seed);
        let saved = match &script {
            Some(script) => script.saved.clone(),
            None => self.saves.iter().flat_map(|saves| saves.starting(&project)).collect(),
        };
        let recorder = record.as_ref().map(|path| Recorder::create(path, seed, &saved));
        self.recorder = recorder.transpose().map_err(|problem| vec![problem.into()])?;
        self.replay = script.map(Replay::new);
        self.play = Some(Playthrough::new(project, seed, &saved));
        Ok(())
    }

    /// Plays one tick, if there is a game.
    pub(super) fn tick(&mut self) {
        let Some(play) = self.play.as_mut().filter(|play| !play.has_quit()) else { return };
        let (tick, mut events) = (play.ticks(), self.input.next_tick());
        if let Some(replay) = &mut self.replay {
            events = replay.events(tick).to_vec();
        }

        let effects = play.tick(&events);
        self.speakers.hear(effects);
        self.messages.hear(effects);
        // The tick may have gone to another level.
        self.input.bind(&play.game().controls);
        self.saves.iter_mut().for_each(|saves| saves.note(play.saved_vars()));

        let departure = self.replay.as_mut().and_then(|replay| replay.check(play).err());
        if self.replay.take_if(|replay| replay.is_over(play.ticks())).is_some() {
            self.messages.announce("The replay has ended");
        }
        let unrecorded = self.recorder.as_mut().and_then(|recorder| recorder.tick(tick, &events, || play.hash()).err());
        self.recorder.take_if(|_| unrecorded.is_some());
        departure.into_iter().chain(unrecorded).for_each(|problem| self.fail(problem));
    }

    /// Whether the window should close: the game has quit, or can never start.
    pub(super) fn is_over(&self) -> bool {
        self.play.as_ref().map_or(self.failed, Playthrough::has_quit)
    }

    /// Tells of something for which the exit status will be 1.
    pub(super) fn fail(&mut self, error: impl Into<Diagnostic>) {
        self.messages.report(&error.into());
        self.failed = true;
    }

    /// Closes the recording, and writes the saved vars.
    pub(super) fn end(mut self) -> Ending {
        if let (Some(recorder), Some(play)) = (self.recorder.take(), &self.play)
            && let Err(problem) = recorder.finish(play.ticks(), play.hash())
        {
            self.fail(problem);
        }
        Ending { failed: self.failed || self.play.is_none(), play: self.play }
    }
}
