//! Design mode's panels, and the carrying out of what they ask for.

use std::time::{Duration, Instant};

use egui::{CentralPanel, Panel, ScrollArea, Ui};
use glam::Vec2;

use super::command::{self, Answer, Command};
use super::draft::placed;
use super::inspector::Inspector;
use super::theme::{self, ACCENT, ALARM};
use super::timeline::{self, Flow, Timeline};
use super::viewport::{self, SNAPS, Viewport};
use super::{Draft, Edit, Placed, Request, sight, toolbar};
use crate::level::SpriteId;
use crate::playthrough::{History, View};

use crate::source::Problem;

/// A game that takes longer than this to load follows a drag only when it ends.
const LONGEST_LIVE_LOAD: Duration = Duration::from_millis(250);
const GOOD_NEWS_TIME: Duration = Duration::from_secs(3);
/// How far from its original a copy goes, in px.
const COPY_SHIFT: Vec2 = Vec2::splat(16.0);

/// All that lasts from one opening of design mode to the next.
pub(super) struct Design {
    pub draft: Draft,
    pub timeline: Timeline,
    pub viewport: Viewport,
    pub is_asking: bool,
    inspector: Inspector,
    /// An id, which outlasts reloads, and finds a destroyed entity again after a rewind.
    selected: Option<u32>,
    /// The sprite whose newest entity is selected once the game has taken up an edit.
    added: Option<SpriteId>,
    /// What has to wait until the game has taken up an edit.
    waiting: Vec<Command>,
    /// Whether the last load was too slow to repeat in every frame of a drag, and the edit that waits for its end.
    is_slow: bool,
    deferred: Option<Edit>,
    trouble: Option<Problem>,
    good_news: Option<(Problem, Instant)>,
    /// Keys went to a field, a button or a menu in the last frame.
    was_typing: bool,
}

/// The game as one frame finds it.
#[derive(Clone, Copy)]
pub(super) struct Moment<'a> {
    pub view: View<'a>,
    pub history: &'a History,
    /// How many ticks have been played.
    pub tick: u64,
    /// How far things have come from the tick before (0) to the latest (1).
    pub progress: f32,
}

impl Design {
    pub fn new(draft: Draft) -> Self {
        Self {
            draft,
            timeline: Timeline::default(),
            viewport: Viewport::new(),
            is_asking: false,
            inspector: Inspector::default(),
            selected: None,
            added: None,
            waiting: Vec::new(),
            is_slow: false,
            deferred: None,
            trouble: None,
            good_news: None,
            was_typing: false,
        }
    }

    /// Whether something is being dragged, which the game waits for.
    pub fn is_editing(&self) -> bool {
        self.viewport.is_editing() || self.inspector.is_editing()
    }

    /// Whether a message lies where the game's own notices go.
    pub fn has_message(&self) -> bool {
        self.trouble.is_some() || self.good_news.is_some() || self.draft.conflict().is_some()
    }

    /// Ends whatever was going on, as design mode opens or closes.
    pub fn settle(&mut self) {
        self.draft.keep_trial();
        (self.viewport.drag, self.viewport.camera, self.deferred, self.trouble) = (None, None, None, None);
        (self.timeline.flow, self.inspector, self.is_asking) = (Flow::Paused, Inspector::default(), false);
    }

    /// One frame: the panels, and then what was asked for in them.
    pub fn show(&mut self, ui: &mut Ui, moment: Moment, requests: &mut Vec<Request>) {
        let Moment { view, history, tick, progress } = moment;
        if let Some(table) = self.added.take().and_then(|sprite| view.world.tables.get(sprite.index())) {
            self.selected = table.id.last().copied();
        }
        let selected = self.selected.and_then(|id| sight::find(view, id));
        let mut commands = std::mem::take(&mut self.waiting);
        let keys = command::from_keys(ui, self.viewport.is_editing()).into_iter().filter(|_| !self.is_asking);
        commands.extend(keys.filter(|command| !self.was_typing || matches!(command, Command::Save)));

        Panel::top("toolbar").exact_size(38.0).frame(theme::panel(10, 0)).show(ui, |ui| {
            toolbar::show(ui, &self.draft, view.game, &mut self.viewport, &mut commands);
        });
        Panel::bottom("timeline").exact_size(82.0).frame(theme::panel(10, 8)).show(ui, |ui| {
            self.timeline.show(ui, history, tick, &mut commands);
        });
        Panel::right("inspector").exact_size(240.0).resizable(false).frame(theme::panel(1, 0)).show(ui, |ui| {
            ScrollArea::vertical()
                .content_margin(11)
                .auto_shrink(false)
                .show(ui, |ui| self.inspector.show(ui, view, selected, &mut commands));
        });
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, view, progress, selected, &mut commands));
        commands.extend(self.messages(ui));
        self.was_typing = ui.ctx().egui_wants_keyboard_input() || ui.ctx().any_popup_open();

        let (before, mut moment) = (self.draft.project().clone(), moment);
        for command in commands {
            let reads_the_game = matches!(command, Command::Nudge(_) | Command::Copy | Command::Delete);
            if !self.waiting.is_empty() || (reads_the_game && !before.is(self.draft.project())) {
                self.waiting.push(command);
                continue;
            }
            if !matches!(command, Command::Keep) {
                self.trouble = None;
            }
            if let Err(problem) = self.obey(command, &mut moment, requests) {
                self.trouble = Some(problem);
            }
        }
        if !before.is(self.draft.project()) {
            requests.insert(0, Request::Reload(self.draft.project().clone()));
        }
    }

    fn messages(&mut self, ui: &Ui) -> Option<Command> {
        self.good_news.take_if(|(_, since)| since.elapsed() > GOOD_NEWS_TIME);
        if self.is_asking {
            return toolbar::ask(ui, &self.draft, self.trouble.as_ref()).map(Command::Answer);
        }
        let (conflict, over) = (self.draft.conflict(), self.viewport.rect);
        let (message, edge, button) = match (&conflict, &self.trouble, &self.good_news) {
            (Some(conflict), ..) => (conflict, ALARM, Some("Drop the edit")),
            (_, Some(trouble), _) => (trouble, ALARM, None),
            (.., news) => (&news.as_ref()?.0, ACCENT, None),
        };
        toolbar::message(ui, over, message, edge, button).then_some(Command::DropConflict)
    }

    fn obey(&mut self, command: Command, moment: &mut Moment, requests: &mut Vec<Request>) -> Result<(), Problem> {
        let Moment { view, history, tick, .. } = *moment;
        let selected = self.selected.and_then(|id| sight::find(view, id));
        match command {
            Command::PlayOrPause if self.timeline.flow == Flow::Paused => self.timeline.flow = Flow::Live,
            Command::Replay if self.timeline.flow != Flow::Again => self.timeline.flow = Flow::Again,
            Command::PlayOrPause | Command::Replay => self.timeline.flow = Flow::Paused,
            Command::Faster(steps) => self.timeline.change_speed(steps),
            Command::Step(1) => {
                (self.timeline.flow, moment.tick) = (Flow::Paused, tick + 1);
                requests.push(Request::Step);
            }
            Command::Step(ticks) => self.obey(Command::Seek(tick.saturating_add_signed(ticks)), moment, requests)?,
            Command::ToContact(way) => {
                let to = timeline::before_contact(history, tick, way).unwrap_or(tick);
                self.obey(Command::Seek(to), moment, requests)?;
            }
            Command::Seek(to) => {
                (self.timeline.flow, moment.tick) = (Flow::Paused, to);
                requests.pop_if(|last| to != tick && matches!(last, Request::Seek(_)));
                requests.extend((to != tick).then_some(Request::Seek(to)));
            }
            Command::Select(id) => self.selected = id,

            Command::ZoomToSelection => selected.into_iter().for_each(|entity| self.viewport.zoom_to(view, entity)),
            Command::ResetView => self.viewport.camera = None,
            Command::NextSnap => self.viewport.snap = (self.viewport.snap + 1) % SNAPS.len(),
            Command::Try(edit) if self.is_slow => self.deferred = Some(edit?),
            Command::Try(edit) => self.try_out(edit?)?,
            Command::Keep => {
                let outcome = self.deferred.take().map_or(Ok(()), |edit| self.try_out(edit));
                self.draft.keep_trial();
                outcome?;
            }
            Command::Cancel => {
                (self.viewport.drag, self.deferred) = (None, None);
                self.draft.drop_trial()?;
            }
            Command::Nudge(way) => {
                let by = way * SNAPS[self.viewport.snap].0.max(1.0);
                self.edit_placement(view, |placed| placed.move_to(placed.beside(by)))?;
            }
            Command::Copy => {
                self.edit_placement(view, |placed| placed.copy_to(placed.beside(COPY_SHIFT)))?;
                self.added = selected.map(|entity| entity.sprite);
            }
            Command::Delete => self.edit_placement(view, Placed::delete)?,
            Command::Add(id) => {
                let (sprite, sight) = (&view.game.sprites[id], self.viewport.sight(view, 1.0));
                let at =
                    sight.ground(sprite).inverse().transform_point2(theme::point(self.viewport.rect.center())).round();
                self.draft.apply(placed::add(view.game, &sprite.name, at))?;
                self.added = Some(id);
            }
            Command::Undo => self.draft.undo()?,
            Command::Redo => self.draft.redo()?,
            Command::DropConflict => self.draft.drop_conflict(),
            Command::Save => self.save(requests)?,
            Command::Back if selected.is_some() => self.selected = None,
            Command::Back => requests.push(Request::Close),
            Command::Answer(Answer::Stay) => self.is_asking = false,
            Command::Answer(Answer::Save) => self.save(requests).map(|()| requests.push(Request::Quit))?,
            Command::Answer(Answer::Discard) => requests.push(Request::Quit),
        }
        Ok(())
    }

    fn try_out(&mut self, edit: Edit) -> Result<(), Problem> {
        let began = Instant::now();
        self.draft.try_out(edit)?;
        self.is_slow = began.elapsed() > LONGEST_LIVE_LOAD;
        Ok(())
    }

    /// Makes an edit to the placement of the selected entity, if one is selected.
    fn edit_placement(
        &mut self,
        view: View,
        edit: impl FnOnce(&Placed) -> Result<Edit, Problem>,
    ) -> Result<(), Problem> {
        let Some(entity) = self.selected.and_then(|id| sight::find(view, id)) else { return Ok(()) };
        self.draft.apply(edit(&sight::placed(view, entity).ok_or_else(viewport::spawned)?)?)
    }

    fn save(&mut self, requests: &mut Vec<Request>) -> Result<(), Problem> {
        let files = toolbar::unsaved(&self.draft);
        if !files.is_empty() {
            let outcome = self.draft.save().map(|()| format!("Saved {files}"));
            requests.push(Request::Tell(outcome.clone()));
            self.good_news = Some((Problem::new(outcome?), Instant::now()));
        }
        Ok(())
    }
}
