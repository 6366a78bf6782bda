//! One sitting with a game: where its input comes from, and where what it asks for goes.

use super::input::Input;
use super::loader::Load;
use super::messages::Messages;
use super::options::Options;
use super::recorder::Recorder;
use super::saves::Saves;
use crate::audio::Speakers;
use crate::playthrough::{Playthrough, Replay};
use crate::source::Diagnostic;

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
                self.saves.iter().for_each(|saves| saves.recall(play, &project));
                play.reload(project);
                self.messages.announce_reload(&changed);
            }
            None => match self.options.start(project, &files, self.saves.as_ref()) {
                Ok(start) => (self.play, self.replay, self.recorder) = (Some(start.play), start.replay, start.recorder),
                Err(errors) => errors.into_iter().for_each(|error| self.fail(error)),
            },
        }
        if let Some(play) = &mut self.play {
            let effects = play.pending();
            self.speakers.hear(effects);
            self.messages.hear(effects);
            self.input.bind(&play.game().controls);
            self.saves.iter_mut().for_each(|saves| saves.note(play.saved_vars()));
        }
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
