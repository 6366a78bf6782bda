//! Rewinding: snapshots now and then, and the input between them.

use std::collections::{BTreeMap, VecDeque};
use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::replay::events_before;
use super::{Playthrough, Progress, next_epoch};
use crate::level::{Game, InputEvent, Project, TICK_RATE};
use crate::sim::{Effect, Probe, Sim, World};

/// How many ticks back it reaches.
const REACH: u64 = 60 * TICK_RATE as u64;
const MAX_BYTES: usize = 256 << 20;
/// A keyframe is taken once the ticks since the last have cost this many times what that did. So keyframes add about
/// 2% to a game of any size, and a seek costs about as much as this many of them.
const THRIFT: u32 = 50;
/// The fewest ticks between two keyframes.
const CLOSEST: u64 = 30;
/// How many versions of the files it holds on to, each with the pictures that only it uses.
const MAX_VERSIONS: usize = 8;

struct Keyframe {
    project: Project,
    game: Arc<Game>,
    world: World,
    progress: Progress,
    bytes: usize,
}

/// The last minute of a playthrough. Whoever keeps one makes every tick and reload through it.
#[derive(Default)]
pub struct History {
    keyframes: VecDeque<Keyframe>,
    /// Each with the tick that it came before.
    events: Vec<(u64, InputEvent)>,
    /// How many contacts began in each tick, as it was last played.
    marks: BTreeMap<u64, u32>,
    /// How many ticks had been played at the furthest point.
    end: u64,
    /// How long the ticks since the last keyframe took, and how long they may before the next.
    spent: Duration,
    allowance: Duration,
    /// The game was moved to another point, from which it has not yet played on.
    rewound: bool,
}

impl History {
    /// Plays a tick and keeps it. From a point in the past, this drops what came after.
    pub fn tick<'a>(
        &mut self,
        play: &'a mut Playthrough,
        events: &[InputEvent],
        probe: &mut dyn Probe,
    ) -> &'a [Effect] {
        let now = play.ticks();
        self.events.truncate(self.events.partition_point(|&(at, _)| at < now));
        self.events.extend(events.iter().map(|event| (now, event.clone())));
        self.marks.split_off(&(now + 1));
        self.end = now;
        self.play(play, events, probe)
    }

    /// Plays a tick with the input that it had before, unless the game is at the furthest point.
    pub fn tick_again<'a>(&mut self, play: &'a mut Playthrough, probe: &mut dyn Probe) -> Option<&'a [Effect]> {
        let events = events_before(play.ticks(), &self.events);
        (play.ticks() < self.end).then(|| self.play(play, &events, probe))
    }

    fn play<'a>(&mut self, play: &'a mut Playthrough, events: &[InputEvent], probe: &mut dyn Probe) -> &'a [Effect] {
        let since = self.keyframes.back().map(|last| play.ticks().saturating_sub(last.progress.ticks));
        if self.rewound || since.is_none_or(|since| since >= REACH || (since >= CLOSEST && self.spent > self.allowance))
        {
            self.keep(play);
        }
        let began = Instant::now();
        play.tick_probed(events, probe);
        self.spent += began.elapsed();
        self.end = self.end.max(play.ticks());
        self.mark(play);
        &play.effects
    }

    /// Notes the contacts that began in the tick just played.
    fn mark(&mut self, play: &Playthrough) {
        match play.sim.entered() {
            0 => self.marks.remove(&play.ticks()),
            entered => self.marks.insert(play.ticks(), entered),
        };
    }

    /// Reloads the game. The past stays as it was played.
    pub fn reload(&mut self, play: &mut Playthrough, project: Project) {
        play.reload(project);
        self.keep(play);
    }

    /// Takes a keyframe, in place of any from this tick on, and forgets what is too old or does not fit.
    fn keep(&mut self, play: &Playthrough) {
        let (now, bytes) = (play.ticks(), play.sim.world.bytes());
        self.rewound = false;
        self.keyframes.truncate(self.keyframes.partition_point(|keyframe| keyframe.progress.ticks < now));
        if bytes > MAX_BYTES / 2 {
            self.keyframes.clear();
        } else {
            while self.is_overfull(play, bytes) {
                self.keyframes.pop_front();
            }
            let (began, Playthrough { project, sim, progress, .. }) = (Instant::now(), play);
            let (project, game, world) = (project.clone(), sim.game.clone(), sim.world.clone());
            self.keyframes.push_back(Keyframe { project, game, world, progress: progress.clone(), bytes });
            (self.spent, self.allowance) = (Duration::ZERO, began.elapsed() * THRIFT);
        }
        let first = self.keyframes.front().map_or(now, |first| first.progress.ticks);
        self.events.drain(..self.events.partition_point(|&(at, _)| at < first));
        self.marks = self.marks.split_off(&first);
    }

    fn is_overfull(&self, play: &Playthrough, more_bytes: usize) -> bool {
        let projects = self.keyframes.iter().map(|keyframe| &keyframe.project);
        let outdated = projects.clone().zip(projects.skip(1).chain([&play.project])).filter(|(a, b)| !a.is(b));
        let (versions, level_bytes) = outdated.fold((1, 0), |(count, sum), (old, _)| (count + 1, sum + old.bytes()));
        let bytes: usize = self.keyframes.iter().map(|keyframe| keyframe.bytes).sum();
        self.keyframes.get(1).is_some_and(|second| second.progress.ticks + REACH <= play.ticks())
            || bytes + level_bytes + more_bytes > MAX_BYTES
            || versions > MAX_VERSIONS
    }

    /// The ticks that it can go to. There are none before the first tick, or while two keyframes would not fit.
    pub fn span(&self) -> Option<RangeInclusive<u64>> {
        let first = self.keyframes.front()?.progress.ticks;
        Some(first.max(self.end.saturating_sub(REACH))..=self.end.max(first))
    }

    /// Puts the game as it was after so many ticks, or as near as it can, with the newest version of the files.
    pub fn seek(&mut self, play: &mut Playthrough, tick: u64) {
        let Some(tick) = self.span().map(|span| tick.clamp(*span.start(), *span.end())) else { return };
        let keyframe = &self.keyframes[self.keyframes.partition_point(|it| it.progress.ticks <= tick) - 1];
        let newest = std::mem::replace(&mut play.project, keyframe.project.clone());
        play.sim = Sim::resume(keyframe.game.clone(), keyframe.world.clone());
        (play.progress, play.epoch) = (keyframe.progress.clone(), next_epoch());
        play.particles.clear();
        while play.ticks() < tick && !play.has_quit() {
            play.tick(&events_before(play.ticks(), &self.events));
            self.mark(play);
        }
        if !newest.is(&play.project) {
            play.reload(newest);
        }
        play.effects.clear();
        self.rewound = true;
    }

    /// Each tick in which contacts began, and how many did. Those ahead stay until their ticks are played again.
    pub fn marks(&self) -> impl Iterator<Item = (u64, u32)> {
        self.marks.iter().map(|(&tick, &entered)| (tick, entered))
    }
}
