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
use crate::sim::Entity;
use crate::source::Problem;

/// A game that takes longer than this to load follows a drag only when it ends.
const LONGEST_LIVE_LOAD: Duration = Duration::from_millis(250);
const GOOD_NEWS_TIME: Duration = Duration::from_secs(2);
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
    /// What to select once the game has taken up an edit.
    followed: Option<(SpriteId, Vec2)>,
    /// Whether the last load was too slow to repeat in every frame of a drag, and the edit that waits for its end.
    is_slow: bool,
    deferred: Option<Edit>,
    trouble: Option<Problem>,
    good_news: Option<(Problem, Instant)>,
    /// Keys went to a field or a menu in the last frame.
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
            followed: None,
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

    /// Ends whatever was going on, as design mode opens or closes.
    pub fn settle(&mut self) {
        self.draft.keep_trial();
        (self.viewport.drag, self.viewport.camera, self.deferred, self.trouble) = (None, None, None, None);
        (self.timeline.flow, self.inspector, self.is_asking) = (Flow::Paused, Inspector::default(), false);
    }

    /// One frame: the panels, and then what was asked for in them.
    pub fn show(&mut self, ui: &mut Ui, moment: Moment, requests: &mut Vec<Request>) {
        let Moment { view, history, tick, progress } = moment;
        if let Some((sprite, at)) = self.followed.take() {
            self.selected =
                nearest_placed(view, sprite, at).map(|entity| view.world.id(view.game, entity)).or(self.selected);
        }
        let selected = self.selected.and_then(|id| sight::find(view, id));
        let has_keys = !self.was_typing && !self.is_asking;
        let mut commands = if has_keys { command::from_keys(ui, self.viewport.is_editing()) } else { Vec::new() };

        Panel::top("toolbar").exact_size(38.0).frame(theme::panel(10, 0)).show(ui, |ui| {
            toolbar::show(ui, &self.draft, view.game, &mut self.viewport, &mut commands);
        });
        Panel::bottom("timeline").exact_size(82.0).frame(theme::panel(10, 8)).show(ui, |ui| {
            self.timeline.show(ui, history, tick, &mut commands);
        });
        Panel::right("inspector").exact_size(240.0).resizable(false).frame(theme::panel(12, 10)).show(ui, |ui| {
            ScrollArea::vertical()
                .auto_shrink(false)
                .show(ui, |ui| self.inspector.show(ui, view, selected, &mut commands));
        });
        CentralPanel::no_frame().show(ui, |ui| self.viewport.show(ui, view, progress, selected, &mut commands));
        commands.extend(self.messages(ui));
        self.was_typing = ui.ctx().text_edit_focused() || ui.ctx().any_popup_open();
        if !self.was_typing {
            // Or Space and Enter would also press whichever button Tab has reached.
            ui.memory_mut(egui::Memory::stop_text_input);
        }

        let (before, mut moment) = (self.draft.project().clone(), moment);
        for command in commands {
            if !matches!(command, Command::Keep | Command::Follow(..)) {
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
        toolbar::message(ui, over, message, edge, button).then_some(Command::DropConflicts)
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
            Command::Follow(sprite, at) => self.followed = Some((sprite, at)).filter(|_| self.trouble.is_none()),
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
                self.shift(view, selected, way * SNAPS[self.viewport.snap].0.max(1.0), Placed::move_to)?
            }
            Command::Copy => self.shift(view, selected, COPY_SHIFT, Placed::copy_to)?,
            Command::Delete => {
                selected.map_or(Ok(()), |entity| self.draft.apply(placed_of(view, entity)?.delete()?))?
            }
            Command::Add(id) => {
                let (sprite, sight) = (&view.game.sprites[id], self.viewport.sight(view, 1.0));
                let at =
                    sight.ground(sprite).inverse().transform_point2(theme::point(self.viewport.rect.center())).round();
                self.draft.apply(placed::add(view.game, &sprite.name, at))?;
                self.followed = Some((id, at));
            }
            Command::Undo => self.draft.undo()?,
            Command::Redo => self.draft.redo()?,
            Command::DropConflicts => self.draft.drop_conflicts(),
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

    /// Moves or copies the selected entity's placement, and selects what is then there.
    fn shift(
        &mut self,
        view: View,
        selected: Option<Entity>,
        by: Vec2,
        edit: fn(&Placed, Vec2) -> Result<Edit, Problem>,
    ) -> Result<(), Problem> {
        let Some(entity) = selected else { return Ok(()) };
        let placed = placed_of(view, entity)?;
        let to = placed.position() + placed.stride(by);
        self.draft.apply(edit(&placed, to)?)?;
        self.followed = Some((entity.sprite, to));
        Ok(())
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

fn placed_of(view: View, entity: Entity) -> Result<Placed, Problem> {
    sight::placed(view, entity).ok_or_else(viewport::spawned)
}

/// The entity of a sprite whose placement is nearest to a point.
fn nearest_placed(view: View, sprite: SpriteId, at: Vec2) -> Option<Entity> {
    let entities = view.world.tables.get(sprite.index())?.live_rows().map(|row| Entity { sprite, row: row as u32 });
    let placed = entities.filter_map(|entity| Some((entity, sight::placed(view, entity)?.position().distance(at))));
    placed.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(entity, _)| entity)
}
