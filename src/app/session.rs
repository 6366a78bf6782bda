//! One sitting with a game: where its input comes from, and where what it asks for goes.

use super::input::Input;
use super::loader::Load;
use super::messages::{Messages, say};
use super::options::Options;
use super::recorder::Recorder;
use super::saves::Saves;
use super::screen::Screen;
use crate::audio::Speakers;
use crate::editor::{Editor, Flow, Request};
use crate::level::Project;
use crate::playthrough::{History, Playthrough, Replay};
use crate::source::Diagnostic;

/// A game from its first load to the closing of its window.
pub(super) struct Session {
    /// None until a load succeeds.
    pub play: Option<Playthrough>,
    pub input: Input,
    pub messages: Messages,
    pub editor: Editor,
    /// None unless the game is on disk, for only then is there a design mode to rewind in, or a reload.
    history: Option<History>,
    /// The game has been in its past, where other keys were down than are now.
    is_input_stale: bool,
    options: Options,
    /// While it lasts, it plays in the player's place.
    replay: Option<Replay>,
    recorder: Option<Recorder>,
    /// None in a replay, which must not change what the player has earned.
    saves: Option<Saves>,
    speakers: Speakers,
    is_ended: bool,
    failed: bool,
}

impl Session {
    pub(super) fn new(options: Options) -> Self {
        Self {
            play: None,
            input: Input::default(),
            messages: Messages::default(),
            editor: Editor::default(),
            history: None,
            is_input_stale: false,
            replay: None,
            recorder: None,
            saves: options.input.is_none().then(Saves::default),
            speakers: Speakers::default(),
            is_ended: false,
            failed: false,
            options,
        }
    }

    /// Takes up a load: its game starts, or changes the running one, or its errors are shown.
    pub(super) fn take(&mut self, Load { mut loaded, files, library, changed }: Load) {
        if files.is_disk() {
            loaded = self.editor.adopt(loaded, &library);
            self.history.get_or_insert_default();
        }
        self.messages.clear_errors();
        loaded.diagnostics.iter().for_each(|diagnostic| self.messages.report(diagnostic));
        let Some(project) = loaded.project else { return };
        if self.play.is_some() {
            self.messages.announce_reload(&changed);
            return self.reload(project);
        }
        match self.options.start(project, &files, self.saves.as_mut()) {
            Ok(start) => (self.play, self.replay, self.recorder) = (Some(start.play), start.replay, start.recorder),
            Err(errors) => errors.into_iter().for_each(|error| self.fail(error)),
        }
        self.catch_up();
    }

    /// Changes the running game, for a saved file and for an edit in design mode alike.
    fn reload(&mut self, project: Project) {
        if let (Some(play), Some(history)) = (&mut self.play, &mut self.history) {
            self.saves.iter_mut().for_each(|saves| saves.recall(play, &project));
            history.reload(play, project);
            self.recorder.iter_mut().for_each(Recorder::note_reload);
            self.catch_up();
        }
    }

    /// Follows a game that may have gone to another level, or asked for something outside a tick.
    fn catch_up(&mut self) {
        let Some(play) = &mut self.play else { return };
        let effects = play.pending();
        self.speakers.hear(effects);
        self.messages.hear(effects);
        self.input.bind(&play.game().controls);
        self.saves.iter_mut().for_each(|saves| saves.note(play.saved_vars()));
    }

    /// Plays some ticks, unless design mode holds the game.
    pub(super) fn run(&mut self, ticks: u32) {
        for _ in 0..ticks {
            match self.editor.flow().0 {
                Flow::Paused => {}
                // An input file goes on from the furthest point, so the past has to be played out first.
                Flow::Live if self.replay.is_some() => self.step(),
                Flow::Live => self.tick(),
                Flow::Again if self.tick_again() => {}
                Flow::Again => self.editor.pause(),
            }
        }
        self.speakers.pause(self.editor.flow().0 == Flow::Paused);
    }

    /// Plays one tick, with the input that it had if it has been played before.
    fn step(&mut self) {
        if !self.tick_again() {
            self.tick();
        }
    }

    /// Plays a tick of the past with its old input, and says whether there was one.
    fn tick_again(&mut self) -> bool {
        let (Some(play), Some(history)) = (&mut self.play, &mut self.history) else { return false };
        let is_past = !play.has_quit() && history.span().is_some_and(|span| play.ticks() < *span.end());
        if is_past && let Some(effects) = history.tick_again(play, self.editor.probe().unwrap_or(&mut ())) {
            self.speakers.hear(effects);
            self.messages.hear(effects);
            self.catch_up();
            self.is_input_stale = true;
        }
        is_past
    }

    /// Plays one new tick, if there is a game.
    fn tick(&mut self) {
        let Some(play) = self.play.as_mut().filter(|play| !play.has_quit()) else { return };
        if std::mem::take(&mut self.is_input_stale) {
            self.input.resend();
        }
        let (tick, mut events) = (play.ticks(), self.input.next_tick());
        if let Some(replay) = &mut self.replay {
            events = replay.events(tick).to_vec();
        }

        let effects = match &mut self.history {
            Some(history) => history.tick(play, &events, self.editor.probe().unwrap_or(&mut ())),
            None => play.tick(&events),
        };
        self.speakers.hear(effects);
        self.messages.hear(effects);

        let departure = self.replay.as_mut().and_then(|replay| replay.check(play).err());
        if self.replay.take_if(|replay| replay.is_over(play.ticks())).is_some() {
            self.messages.announce("The replay has ended");
        }
        let unrecorded = self.recorder.as_mut().and_then(|recorder| recorder.tick(tick, &events, || play.hash()).err());
        self.recorder.take_if(|_| unrecorded.is_some());
        departure.into_iter().chain(unrecorded).for_each(|problem| self.fail(problem));
        self.catch_up();
    }

    /// Lays out design mode and the profiler, if they are open, and does what the designer asks.
    pub(super) fn design(&mut self, screen: &Screen, progress: f32) {
        let Self { editor, play: Some(play), history: Some(history), .. } = self else { return };
        for request in editor.lay_out(&screen.window, screen.renderer.gpu(), play, history, progress) {
            match request {
                Request::Reload(project) => self.reload(project),
                Request::Seek(tick) => self.seek(tick),
                Request::Step => self.step(),
                Request::Tell(Ok(news)) => say(&news),
                Request::Tell(Err(problem)) => say(&Diagnostic::from(problem).styled()),
                Request::Close => self.toggle_design_mode(),
                Request::Quit => self.is_ended = true,
            }
        }
    }

    fn seek(&mut self, tick: u64) {
        if let (Some(play), Some(history)) = (&mut self.play, &mut self.history) {
            history.seek(play, tick);
            self.speakers.resume(play.music());
            self.is_input_stale = true;
            self.catch_up();
        }
    }

    pub(super) fn toggle_design_mode(&mut self) {
        self.editor.toggle();
        if self.play.is_some() && self.history.is_none() {
            self.messages.announce("Design mode needs a game's own files: try `duszek new`");
        } else if !self.editor.is_open() && self.editor.has_unsaved_edits() {
            self.messages.announce("There are unsaved edits: F2, then Ctrl+S");
        }
    }

    /// Ends the session, or has design mode ask first if edits would be lost.
    pub(super) fn quit(&mut self) {
        self.is_ended |= self.editor.may_quit();
    }

    /// Whether the window should close: the player or the game has quit, or it can never start.
    pub(super) fn is_over(&mut self) -> bool {
        // In design mode, a game that has quit can still be rewound.
        if self.play.as_ref().map_or(self.failed, Playthrough::has_quit) && !self.editor.is_open() {
            self.quit();
        }
        if self.options.interrupt.asks_to_quit() {
            self.quit();
            if !self.is_ended {
                say("there are unsaved edits: answer in the window, or press Ctrl+C again to drop them");
            }
        }
        self.is_ended || self.options.interrupt.must_end()
    }

    /// Tells of something for which the exit status will be 1.
    pub(super) fn fail(&mut self, error: impl Into<Diagnostic>) {
        self.messages.report(&error.into());
        self.failed = true;
    }

    /// Closes the recording, and writes the saved vars.
    pub(super) fn end(&mut self) {
        if let (Some(recorder), Some(play)) = (self.recorder.take(), &self.play)
            && let Err(problem) = recorder.finish(play.ticks(), play.hash())
        {
            self.fail(problem);
        }
        self.saves = None;
        if !self.is_ended && self.editor.has_unsaved_edits() {
            say("note: the unsaved edits of design mode were dropped");
        }
    }

    /// Whether the game started, and nothing failed.
    pub(super) fn went_well(&self) -> bool {
        self.play.is_some() && !self.failed
    }
}
