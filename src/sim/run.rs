//! The state that the stages of a tick share, and how they tell of trouble.

use std::collections::VecDeque;

use glam::Vec2;
use rand_core::SeedableRng;
use rand_pcg::Pcg32;
use rustc_hash::{FxHashMap, FxHashSet};

use super::physics::{ContactEvent, Space};
use super::{Effect, Entity, Input, World};
use crate::level::{Departure, Game, RuleId, SpriteId, TICK_RATE};
use crate::source::{Problem, Span};

/// The clocks add up fractions under a `time_scale`, so a reading may fall this many ticks short of what is due.
pub(super) const CLOCK_SLACK: f64 = 1e-6;

/// What lasts between ticks but is no part of the state: a fresh one plays the same game.
pub(super) struct Work {
    pub space: Space,
    pub events: Vec<ContactEvent>,
    /// What firings have set off, each with the length of the chain that led to it.
    pub queue: VecDeque<(Consequence, u32)>,
    /// Those destroyed in this tick.
    pub dying: Vec<Entity>,
    /// While the game is paused, the first id that was given out in the pause.
    pub first_paused_id: Option<u32>,
    /// Those whose animation ended in this tick.
    pub ended: Vec<Entity>,
    /// The firings whose `Wait` ends in this tick.
    pub due: Vec<super::Wait>,
    pub attachments: super::attach::Scratch,
    /// Has the bit of every target that is being tweened, and perhaps more.
    pub tweened: u64,
    pub overhangs: FxHashMap<SpriteId, super::wrap::Overhang>,
    /// Those that a rule may pick from.
    pub found: Vec<Entity>,
    /// Row numbers, for whoever needs some.
    pub rows: Vec<u32>,
    /// The places already warned of (false) or blamed for passing a limit (true).
    reported: FxHashSet<(Span, bool)>,
    /// Serves `random` in whatever is only seen or heard.
    pub cosmetic_rng: Pcg32,
}

impl Default for Work {
    fn default() -> Self {
        Self {
            space: Space::default(),
            events: Vec::new(),
            queue: VecDeque::new(),
            dying: Vec::new(),
            first_paused_id: None,
            ended: Vec::new(),
            due: Vec::new(),
            attachments: Default::default(),
            tweened: u64::MAX,
            overhangs: FxHashMap::default(),
            found: Vec::new(),
            rows: Vec::new(),
            reported: FxHashSet::default(),
            cosmetic_rng: Pcg32::seed_from_u64(0),
        }
    }
}

/// An event that waits for the firing that caused it to end.
#[derive(Clone, Copy)]
pub(super) enum Consequence {
    Started(Entity),
    Destroyed(Entity),
    Signal(u32),
}

/// Whom expressions are being worked out for.
#[derive(Clone, Copy, Default)]
pub(super) struct Firing {
    pub me: Option<Entity>,
    pub other: Option<Entity>,
    pub point: Vec2,
    pub normal: Vec2,
    /// The value of `i`.
    pub index: u32,
    /// The rule that is running, if any.
    pub rule: Option<RuleId>,
    pub realtime: bool,
}

/// A limit was passed and has been reported. The firing ends.
pub(super) struct Stopped;

/// A tick in progress, or some other occasion for working out expressions.
pub(super) struct Run<'a> {
    pub game: &'a Game,
    pub world: &'a mut World,
    pub work: &'a mut Work,
    pub input: &'a Input,
    pub effects: &'a mut Vec<Effect>,
    pub firing: Firing,
    /// `time_scale` as the tick began. A write takes effect at the next.
    pub pace: f64,
    /// Entities from this id on were spawned in this tick.
    pub first_new_id: u32,
    /// How many signals and spawns led to the running firing.
    pub chain: u32,
    pub actions_done: usize,
    /// Queries have passed their limit, and a rule was blamed.
    pub search_stopped: bool,
    /// Bytes of text logged or shown.
    pub text_done: usize,
    /// `random` draws from the cosmetic generator.
    pub cosmetic: bool,
    /// A text is being measured, so texts that it mentions are not.
    pub measuring: bool,
    pub departure: Option<&'a Departure>,
}

impl<'a> Run<'a> {
    pub fn new(
        game: &'a Game,
        world: &'a mut World,
        work: &'a mut Work,
        input: &'a Input,
        effects: &'a mut Vec<Effect>,
    ) -> Self {
        work.space.searched = 0;
        Self {
            pace: world.time_scale,
            first_new_id: world.next_id,
            game,
            world,
            work,
            input,
            effects,
            firing: Firing::default(),
            chain: 0,
            actions_done: 0,
            search_stopped: false,
            text_done: 0,
            cosmetic: false,
            measuring: false,
            departure: None,
        }
    }

    /// How far this tick moves one of the two clocks.
    #[inline]
    pub fn step(&self, realtime: bool) -> f64 {
        if realtime { 1.0 } else { self.pace }
    }

    /// The seconds in this tick, for whoever is running.
    #[inline]
    pub fn dt(&self) -> f64 {
        self.step(self.firing.realtime) / TICK_RATE
    }

    /// The reading of the clock of whoever is running.
    #[inline]
    pub fn now(&self) -> f64 {
        self.world.now(self.firing.realtime)
    }

    /// Makes an entity `self`, outside any rule.
    #[inline]
    pub fn focus(&mut self, entity: Entity) {
        let realtime = self.game.sprites[entity.sprite].hud;
        self.firing = Firing { me: Some(entity), realtime, ..Firing::default() };
    }

    /// Works something out without using up the game's random numbers.
    pub fn cosmetically<T>(&mut self, work: impl FnOnce(&mut Self) -> T) -> T {
        let before = std::mem::replace(&mut self.cosmetic, true);
        let result = work(self);
        self.cosmetic = before;
        result
    }

    /// Warns about a place, once for each rule.
    #[cold]
    pub fn warn(&mut self, span: Span, problem: impl FnOnce() -> Problem) {
        let culprit = self.firing.rule.map_or(span, |rule| self.game.rules[rule].span);
        if self.work.reported.insert((culprit, false)) {
            self.effects.push(Effect::Report(self.game.sources.warning(span, problem())));
        }
    }

    /// Reports, once, that the running rule, or else `span`, passed a limit.
    #[cold]
    pub fn stop(&mut self, span: Span, problem: impl FnOnce() -> Problem) -> Stopped {
        let culprit = self.firing.rule.map_or(span, |rule| self.game.rules[rule].span);
        if self.work.reported.insert((culprit, true)) {
            self.effects.push(Effect::Report(self.game.sources.error(culprit, problem())));
        }
        Stopped
    }
}

/// A duration in whole ticks, one at least.
#[inline]
pub(super) fn ticks(seconds: f64) -> f64 {
    (seconds * TICK_RATE).round().max(1.0)
}
