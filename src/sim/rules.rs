//! Which rules fire, for whom, and in what order.

use std::ops::Range;

use glam::Vec2;

use super::crowd::{CROWD, Sieve};
use super::physics::{self, ContactEvent};
use super::run::{CLOCK_SLACK, Consequence, Firing, Run, ticks};
use super::{Entity, Handle, Probe, flag};
use crate::expr::LANES;
use crate::level::{Art, Cel, Event, Formula, Phase, RuleId, SpriteId};

impl Run<'_> {
    /// Runs a rule for the present firing, if its `cooldown`, `other` and `when` allow.
    #[inline]
    fn fire(&mut self, id: RuleId) {
        let rule = &self.game.rules[id];
        let finds_nobody = |run: &mut Self, pick| {
            run.firing.other = run.pick(pick);
            run.firing.other.is_none()
        };
        if rule.cooldown.as_ref().is_some_and(|&(_, slot)| self.now() + CLOCK_SLACK < *self.memory(slot))
            || rule.pick.as_deref().is_some_and(|pick| finds_nobody(self, pick))
            || rule.when.as_ref().is_some_and(|when| self.value(when) == 0.0)
        {
            return;
        }
        if let Some((seconds, slot)) = &rule.cooldown {
            *self.memory(*slot) = self.now() + ticks(self.value(seconds));
        }
        // A limit has been reported where it was met, and ends this firing alone.
        _ = self.perform(id, 0);
    }

    fn prepare(&mut self, id: RuleId, me: Option<Entity>) {
        self.firing = Firing { me, rule: Some(id), realtime: self.game.rules[id].realtime, ..Firing::default() };
    }

    /// A slot of `self`, or of the level.
    #[inline]
    fn memory(&mut self, slot: u32) -> &mut f64 {
        match self.firing.me {
            Some(me) => self.world.tables[me.sprite].slot(me.row as usize, slot),
            None => &mut self.world.slots[slot as usize],
        }
    }

    /// The rows that hold a sprite's live entities with ids below `end`.
    #[inline]
    fn rows_before(&self, sprite: SpriteId, end: u32) -> Range<usize> {
        let table = &self.world.tables[sprite];
        let all_older = table.id.last().is_none_or(|&last| last < end);
        table.oldest..if all_older { table.rows() } else { table.id.partition_point(|&id| id < end) }
    }

    /// Calls `work` for the level, or for each live entity of the rule's sprite whose id is below `end`. `next` gives
    /// the first of some rows that may have anything to do, or their end.
    #[inline]
    fn for_owners(
        &mut self,
        (id, end): (RuleId, u32),
        mut next: impl FnMut(&mut Self, SpriteId, Range<usize>) -> usize,
        mut work: impl FnMut(&mut Self),
    ) {
        self.prepare(id, None);
        let Some(sprite) = self.game.rules[id].owner else { return work(self) };
        let mut rows = self.rows_before(sprite, end);
        while !rows.is_empty() {
            rows.start = next(self, sprite, rows.clone());
            if let Some(row) = rows.next().filter(|&row| self.world.tables[sprite].is_alive(row)) {
                self.firing.me = Some(Entity { sprite, row: row as u32 });
                work(self);
            }
        }
    }

    /// Fires a rule for each of its owners that is `due`, and lets the consequences of each firing run before the next.
    /// A crowd is first sifted by a condition, and the slot of its last outcome, if there is one.
    #[inline]
    fn fire_where(
        &mut self,
        id: RuleId,
        sift: Option<(&Formula, Option<u32>)>,
        mut due: impl FnMut(&mut Self) -> bool,
    ) {
        let mut sieve = sift.filter(|_| self.crowd_of(id).is_some()).and_then(|(by, last)| Sieve::new(by, last));
        let next = |run: &mut Self, sprite, rows: Range<usize>| match &mut sieve {
            Some(sieve) => sieve.next(run, sprite, rows),
            None => rows.start,
        };
        self.for_owners((id, self.first_new_id), next, |run| {
            if due(run) {
                run.fire(id);
                run.drain();
            }
        });
    }

    /// The rule's sprite, if that has many entities.
    fn crowd_of(&self, id: RuleId) -> Option<SpriteId> {
        self.game.rules[id].owner.filter(|&sprite| self.world.tables[sprite].live >= CROWD)
    }

    /// Fires a rule for all of its owners.
    fn fire_all(&mut self, id: RuleId) {
        let rule = &self.game.rules[id];
        let Some(sprite) = self.crowd_of(id).filter(|&sprite| self.is_solitary(rule, sprite)) else {
            return self.fire_where(
                id,
                rule.when.as_ref().filter(|_| rule.pick.is_none()).map(|when| (when, None)),
                |_| true,
            );
        };
        self.prepare(id, None);
        let rows = self.rows_before(sprite, self.first_new_id);
        rows.clone().step_by(LANES).for_each(|first| self.fire_block(rule, sprite, first..rows.end.min(first + LANES)));
    }

    /// Runs the signals, `Start`s and `Destroyed`s that are waiting, and those that they cause.
    #[inline]
    pub fn drain(&mut self) {
        if !self.work.queue.is_empty() {
            self.drain_queue();
        }
    }

    fn drain_queue(&mut self) {
        let (game, firing) = (self.game, self.firing);
        while let Some((consequence, chain)) = self.work.queue.pop_front().filter(|_| !self.is_spent()) {
            self.chain = chain;
            match consequence {
                Consequence::Started(me) => self.fire_each(&game.sprites[me.sprite].on_start, me),
                Consequence::Destroyed(me) => game.sprites[me.sprite].on_destroyed.iter().for_each(|&id| {
                    self.prepare(id, Some(me));
                    self.fire(id);
                }),
                Consequence::Signal(signal) => game.signals[signal as usize].listeners.iter().for_each(|&id| {
                    // Hearing it costs time even where `when` says no.
                    let hear = |run: &mut Self| _ = run.spend(1).map(|()| run.fire(id));
                    self.for_owners((id, self.world.next_id), |_, _, rows| rows.start, hear);
                }),
            }
        }
        self.work.queue.clear();
        (self.chain, self.firing) = (0, firing);
    }

    /// Fires rules for an entity for as long as it lives.
    fn fire_each(&mut self, rules: &[RuleId], me: Entity) {
        for &id in rules {
            if self.world.is_alive(me) {
                self.prepare(id, Some(me));
                self.fire(id);
            }
        }
    }

    /// Fires each sprite's `rules`, rule by rule, for those of its `entities` that are listed. These must be sorted.
    fn fire_listed(&mut self, entities: &[Entity], rules: impl Fn(&crate::level::Sprite) -> &[RuleId]) {
        for group in entities.chunk_by(|a, b| a.sprite == b.sprite) {
            for &id in rules(&self.game.sprites[group[0].sprite]) {
                for &me in group {
                    self.fire_each(&[id], me);
                    self.drain();
                }
            }
        }
    }

    /// The `Start` rules of the level and of what was placed.
    pub fn start_rules(&mut self) {
        if self.world.tick == 1 {
            self.game.schedule.start.iter().for_each(|&id| self.fire_all(id));
        }
        let unstarted = std::mem::take(&mut self.world.unstarted);
        let mut entities: Vec<_> =
            unstarted.into_iter().filter_map(|handle| self.world.find(self.game, handle)).collect();
        entities.sort_unstable();
        self.fire_listed(&entities, |sprite| &sprite.on_start);
    }

    /// Runs the rules of one of the schedule's lists.
    pub fn scheduled_rules(&mut self, rules: &[RuleId], probe: &mut dyn Probe) {
        let action = |run: &Self, index: u32| run.input.actions[index as usize];
        for &id in rules {
            let rule = &self.game.rules[id];
            match &rule.event {
                _ if self.step(rule.realtime) == 0.0 => continue,
                _ if rule.owner.is_some_and(|sprite| self.world.tables[sprite].live == 0) => continue,
                Event::Pressed(index) if !action(self, *index).pressed => continue,
                Event::Held(index) if !action(self, *index).held => continue,
                Event::Released(index) if !action(self, *index).released => continue,
                Event::Timer { seconds, repeat, slot } => {
                    let now = self.world.now(rule.realtime) + CLOCK_SLACK;
                    let next = |run: &mut Self, sprite: SpriteId, rows: Range<usize>| {
                        let table = &run.world.tables[sprite];
                        let due =
                            table.slots[rows.start * table.stride + *slot as usize..].iter().step_by(table.stride);
                        rows.start + due.take(rows.len()).take_while(|&&due| due > now).count()
                    };
                    self.for_owners((id, self.first_new_id), next, |run| run.timer(id, seconds, *repeat, *slot));
                }
                Event::Outside { margin, slot } => self.fire_where(id, None, |run| {
                    let outside = run.is_outside(margin);
                    run.turns_true(*slot, outside)
                }),
                Event::Becomes { condition, slot } => self.fire_where(id, Some((condition, Some(*slot))), |run| {
                    let holds = run.value(condition) != 0.0;
                    run.turns_true(*slot, holds)
                }),
                _ => self.fire_all(id),
            }
            probe.rule_done(id);
        }
    }

    #[inline]
    fn turns_true(&mut self, slot: u32, now: bool) -> bool {
        std::mem::replace(self.memory(slot), now.into()) == 0.0 && now
    }

    #[inline]
    fn timer(&mut self, id: RuleId, seconds: &Formula, repeat: bool, slot: u32) {
        let (now, me) = (self.now() + CLOCK_SLACK, self.firing.me);
        if *self.memory(slot) == 0.0 {
            let born = me.map_or(0.0, |me| self.world.tables[me.sprite].detail[me.row as usize].born);
            let (period, last_tick) = (ticks(self.value(seconds)), self.now() - self.step(self.firing.realtime));
            // A timer that a reload added late keeps the beat, and does not make up for what it missed.
            let missed = ((last_tick - born) / period).floor().max(0.0);
            *self.memory(slot) = if missed > 0.0 && !repeat { f64::MAX } else { born + period * (missed + 1.0) };
        }
        while *self.memory(slot) <= now && me.is_none_or(|me| self.world.is_alive(me)) {
            self.fire(id);
            self.drain();
            *self.memory(slot) = if repeat { *self.memory(slot) + ticks(self.value(seconds)) } else { f64::MAX };
        }
    }

    #[inline]
    fn is_outside(&mut self, margin: &Formula) -> bool {
        let Some(me) = self.firing.me else { return false };
        let (pixel, zoom) = self.in_view(me);
        let margin = self.value(margin) as f32 * zoom;
        let beyond =
            |min: Vec2, max: Vec2| (max.cmplt(Vec2::splat(-margin)) | min.cmpgt(self.game.size + margin)).any();
        // Most entities have their position within both the view and their own picture, or are far from the view.
        let (table, row) = (&self.world.tables[me.sprite], me.row as usize);
        let Cel { extent, art, .. } = &self.game.cels[table.cel[row]];
        if !beyond(pixel, pixel) && (extent.min * extent.max).max_element() <= 0.0 {
            return false;
        }
        let most = (extent.min.abs().max(extent.max.abs()) * table.scale[row].abs()).element_sum() * zoom + 1.0;
        if beyond(pixel - most, pixel + most) && !matches!(art, Art::Text(_)) {
            return true;
        }
        let reach = self.reach(me);
        beyond(pixel + reach.min * zoom, pixel + reach.max * zoom)
    }

    pub fn animation_rules(&mut self) {
        let ended = std::mem::take(&mut self.work.ended);
        self.fire_listed(&ended, |sprite| &sprite.on_animation_end);
        self.work.ended = ended;
    }

    pub fn contact_rules(&mut self, probe: &mut dyn Probe) {
        for (me, rule) in std::mem::take(&mut self.world.owed_exits) {
            self.world.find(self.game, me).into_iter().for_each(|me| self.fire_each(&[rule], me));
            self.drain();
        }
        let (events, unentered) = (std::mem::take(&mut self.work.events), std::mem::take(&mut self.world.unentered));
        for event in &events {
            let [a, b] = event.pair;
            let alive = [self.world.is_alive(a), self.world.is_alive(b)];
            let ids = |run: &Self| physics::ids(run.game, run.world, event.pair).items();
            match event.phase {
                Phase::Exit if !unentered.is_empty() && unentered.binary_search(&ids(self)).is_ok() => continue,
                Phase::Enter if alive != [true; 2] => self.world.unentered.push(ids(self)),
                Phase::Touching if alive != [true; 2] => {}
                _ => {
                    for side in (0..2).filter(|&side| alive[side]) {
                        self.contact_side(event, side, probe);
                    }
                    self.drain();
                }
            }
        }
        self.world.unentered.sort_unstable();
        self.work.events = events;
    }

    #[inline]
    fn contact_side(&mut self, event: &ContactEvent, side: usize, probe: &mut dyn Probe) {
        let (game, me, other) = (self.game, event.pair[side], event.pair[1 - side]);
        for &id in &game.sprites[me.sprite].on_contact {
            let rule = &game.rules[id];
            let Event::Contact(phase, tag) = rule.event else { continue };
            let in_phase = phase == event.phase || (phase, event.phase) == (Phase::Touching, Phase::Enter);
            if in_phase && (game.sprites[other.sprite].tags.contains(&tag) || self.world.name(other) == tag) {
                let normal = if side == 0 { event.normal } else { Vec2::ZERO - event.normal };
                self.prepare(id, Some(me));
                (self.firing.other, self.firing.point, self.firing.normal) = (Some(other), event.point, normal);
                self.fire(id);
                probe.rule_done(id);
            }
        }
    }

    /// Lets the firings whose `Wait` is over go on, in the order that they began to wait.
    pub fn resume_waits(&mut self) {
        let (game, world) = (self.game, &mut *self.world);
        let clocks = [world.now(false), world.now(true)];
        let over =
            |wait: &mut super::Wait| wait.due <= clocks[usize::from(game.rules[wait.rule].realtime)] + CLOCK_SLACK;
        let mut due = std::mem::take(&mut self.work.due);
        due.extend(world.waits.extract_if(.., over));
        let mut ghosts = Vec::new();
        for wait in due.drain(..) {
            let haunting = matches!(game.rules[wait.rule].event, Event::Destroyed);
            let me = self.world.find(game, wait.me).filter(|&me| haunting || self.world.is_alive(me));
            if me.is_some() || wait.me == Handle::NOBODY {
                ghosts.extend(me.filter(|_| haunting).map(|me| (wait.me, me)));
                self.prepare(wait.rule, me);
                let other = self.world.find(game, wait.other);
                (self.firing.other, self.firing.point, self.firing.normal) = (other, wait.point, wait.normal);
                _ = self.perform(wait.rule, wait.resume);
                self.drain();
            }
        }
        self.work.due = due;
        if !ghosts.is_empty() {
            let waiting: rustc_hash::FxHashSet<_> = self.world.waits.iter().map(|wait| wait.me).collect();
            for (handle, me) in ghosts {
                self.world.tables[me.sprite].set_flag(me.row as usize, flag::HELD, waiting.contains(&handle));
            }
        }
    }
}
