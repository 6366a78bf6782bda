//! Moves the entities that have a `blocked_by`, once everything else has moved.
//!
//! Each makes one [`Trip`]: it is swept against its solids, which move in straight lines meanwhile, and bends its
//! course at each one that it meets. Sliding, bouncing, riding and being shoved all come from that one sweep, so none
//! of them can tunnel.

mod eject;
mod footing;
mod plan;
mod planes;
mod solid;
mod trip;

use std::cell::Cell;
use std::mem::take;
use std::ops::ControlFlow;

use glam::{DVec2, Vec2};
use smallvec::SmallVec;

pub(super) use plan::Plan;

use super::{Blocked, Breach, MAX_CONTACTS, Space, movement};
use crate::collision::{Aabb, Hit};
use crate::level::{Amount, Game};
use crate::sim::read::narrow;
use crate::sim::{Entity, World, confine, flag};
use eject::Start;
use plan::Mover;
use solid::Solid;
use trip::Trip;

/// The longest row of things that one mover can push. A longer one jams.
const MAX_CHAIN: usize = 256;
/// The most pushes that one mover sets off in a tick, which bounds the cost of ploughing into a heap.
const MAX_PUSHES: usize = 1024;
/// The most times that movers which move together push one entity in a tick. In a jam, each would push all the others.
const MAX_TIMES_PUSHED: u32 = 32;
/// Solids may move this many px before the index is brought up to date. Until then, searches reach that much farther.
const MAX_DRIFT: f32 = 16.0;

/// More px than a trip looks beyond its path, even at the world's edge.
const OPEN_MARGIN: f32 = 1.5;

/// Moves every table that has solids, and sets `GROUNDED` and `CRUSHED`.
pub(super) fn advance(game: &Game, world: &mut World, space: &mut Space) -> Result<(), Breach> {
    let (movers, mut queue) = (take(&mut space.blocking.movers), take(&mut space.blocking.queue));
    let (mut outcome, found) = (Ok(()), Cell::new(0));
    for together in movers.chunk_by(|a, b| a.stack().is_some() && a.stack() == b.stack()) {
        let dt = world.dt(game.sprites[together[0].sprite].hud);
        together.iter().for_each(|mover| world.tables[mover.sprite].unbend());
        if dt != 0.0 {
            line_up(game, world, together, &mut queue);
            space.blocking.times_pushed.clear();
            outcome =
                outcome.and(Traffic::new(game, world, space, &together[0], dt, &found).move_all(together, &queue));
        }
    }
    (space.blocking.movers, space.blocking.queue) = (movers, queue);
    outcome
}

/// Lists the entities of some movers in the order that they move.
fn line_up(game: &Game, world: &World, movers: &[Mover], queue: &mut Vec<(Entity, u32, f32)>) {
    let stacks = movers[0].stack().is_some();
    let foot = |entity| world.body(game, entity).map_or(0.0, |(shape, transform)| shape.bounds(&transform).max.y);
    queue.clear();
    for (&Mover { sprite, .. }, nth) in movers.iter().zip(0..) {
        let entities = world.tables[sprite].live_rows().map(|row| Entity { sprite, row: row as u32 });
        queue.extend(entities.map(|entity| (entity, nth, if stacks { foot(entity) } else { 0.0 })));
    }
    if stacks {
        // From the bottom up, so that each rides on one that has moved already.
        queue.sort_unstable_by(|a, b| b.2.total_cmp(&a.2).then((a.1, a.0).cmp(&(b.1, b.0))));
    }
}

/// The world, while the entities of one sprite, or of one stack of them, move through it.
struct Traffic<'g, 'w> {
    game: &'g Game,
    world: &'w mut World,
    space: &'w mut Space,
    mover: &'w Mover,
    dt: f64,
    /// No solid is farther than this from where the index has it.
    drift: f32,
    /// Who is pushing just now, from the first on. None of them is solid to what they push.
    chain: Vec<Entity>,
    pushes_left: usize,
    /// How many solids all movers have found near them in this tick. In a pile each finds every other.
    found: &'w Cell<usize>,
    /// Lists of solids that no trip is using.
    spare: Vec<Vec<Solid<'g>>>,
    outcome: Result<(), Breach>,
}

impl<'g, 'w> Traffic<'g, 'w> {
    fn new(
        game: &'g Game,
        world: &'w mut World,
        space: &'w mut Space,
        mover: &'w Mover,
        dt: f64,
        found: &'w Cell<usize>,
    ) -> Self {
        let (chain, spare) = (Vec::new(), Vec::new());
        Self {
            game,
            world,
            space,
            mover,
            dt,
            drift: f32::INFINITY,
            chain,
            pushes_left: 0,
            found,
            spare,
            outcome: Ok(()),
        }
    }

    fn is_crowded(&self) -> bool {
        self.found.get() > MAX_CONTACTS
    }

    fn move_all(mut self, movers: &'w [Mover], queue: &[(Entity, u32, f32)]) -> Result<(), Breach> {
        for &(entity, nth, _) in queue {
            self.mover = &movers[nth as usize];
            if self.is_crowded() {
                self.space.blocked.clear();
                return Err(Breach::Crowded(self.mover.sprite));
            }
            self.move_one(entity);
            // At once, or what rests on it would follow it out.
            confine::put_back(self.game, self.world, entity);
        }
        self.outcome
    }

    fn move_one(&mut self, me: Entity) {
        let (table, row) = (&self.world.tables[me.sprite], me.row as usize);
        let (was_grounded, was_crushed) = (table.has(row, flag::GROUNDED), table.has(row, flag::CRUSHED));
        let pace = self.pace(me);
        self.pushes_left = MAX_PUSHES;
        let hindered = was_grounded || !self.is_in_the_open(me, pace.as_vec2());
        let Some(mut trip) = hindered.then(|| self.set_out(me, pace, false)).flatten() else {
            let position = self.world.tables[me.sprite].position[row] + pace.as_vec2() + 0.0;
            self.world.tables[me.sprite].set_flag(row, flag::GROUNDED | flag::CRUSHED, false);
            return self.place(me, position);
        };
        let start = trip.eject(self, was_crushed);
        if matches!(start, Start::Ejected { .. }) {
            trip = self.set_out(me, pace, false).unwrap_or(trip);
        }
        (trip.gait, trip.was_grounded) = (self.mover.gait, was_grounded);
        let table = &self.world.tables[me.sprite];
        trip.pull = self.mover.gravity.iter().map(|&slot| table.row_slots(row)[slot]).sum::<f64>() * self.dt;
        trip.board(table.position[row].as_dvec2() - table.last_position[row].as_dvec2());
        trip.run(self);
        trip.follow_ground(self);

        let pinched = trip.squeeze > 0.0 || start == Start::Stuck;
        let crushed = trip.squeeze > trip.slop || (pinched && trip.surroundings().deepest(DVec2::ZERO).is_some());
        let crushed = crushed || trip.is_caught_short(confine::allowed(self.game, self.world, me, trip.offset));
        let table = &mut self.world.tables[me.sprite];
        table.set_flag(row, flag::CRUSHED, crushed);
        table.set_flag(
            row,
            flag::GROUNDED,
            trip.grounded && (was_grounded || start != Start::Ejected { may_land: false }),
        );
        if let Some(bends) = trip.bends() {
            table.bends.set(me.row, bends);
            table.edit(row);
        }
        self.kick(me, trip.pace - pace);
        self.arrive(trip);
    }

    fn catch_up(&mut self) {
        if self.drift > MAX_DRIFT {
            self.mover.tags.iter().for_each(|&tag| self.space.catch_up(self.game, self.world, tag));
            self.drift = 0.0;
        }
    }

    /// Whether a trip would find no solid at all, which is quicker to rule out than to make one.
    fn is_in_the_open(&mut self, me: Entity, motion: Vec2) -> bool {
        self.catch_up();
        let Some((shape, transform)) = self.world.body(self.game, me) else { return true };
        let reach = Vec2::splat(shape.reach() * transform.scale.abs().max_element() + OPEN_MARGIN + self.drift);
        let area = Aabb::around(transform.position, reach).swept(motion);
        let stop = |entity| if entity == me { ControlFlow::Continue(()) } else { ControlFlow::Break(()) };
        let mut tags = self.game.sprites[me.sprite].blocked_by.iter();
        tags.all(|&(tag, _)| self.space.meeting(self.game, self.world, tag, area, stop).is_continue())
    }

    /// `None` if the entity has no collider.
    fn set_out(&mut self, me: Entity, pace: DVec2, pushed: bool) -> Option<Trip<'g>> {
        let pace = if pushed { confine::allowed(self.game, self.world, me, pace) } else { pace };
        self.catch_up();
        let (shape, transform) = self.world.body(self.game, me)?;
        let mut trip = Trip::new(me, shape.at(&transform), self.spare.pop().unwrap_or_default());
        (trip.pace, trip.pushed) = (pace, pushed);
        trip.look_ahead(self, pace);
        Some(trip)
    }

    /// Returns whether the entity moved.
    fn arrive(&mut self, mut trip: Trip<'g>) -> bool {
        let start = self.world.tables[trip.me.sprite].position[trip.me.row as usize];
        let end = trip.destination(start);
        self.place(trip.me, end);
        trip.solids.clear();
        self.spare.push(trip.solids);
        end != start
    }

    /// Moves an entity to the end of its trip without its having passed through what lies between.
    fn jump(&mut self, trip: &Trip) {
        let (table, row) = (&self.world.tables[trip.me.sprite], trip.me.row as usize);
        let end = trip.destination(table.position[row]);
        self.place(trip.me, end);
        let table = &mut self.world.tables[trip.me.sprite];
        table.last_position[row] = table.position[row];
        self.drift = f32::INFINITY;
    }

    fn place(&mut self, entity: Entity, mut position: Vec2) {
        if !movement::keep_in_range(&mut position) {
            self.outcome = self.outcome.and(Err(Breach::Strayed(entity.sprite)));
        }
        let (table, row) = (&mut self.world.tables[entity.sprite], entity.row as usize);
        if std::mem::replace(&mut table.position[row], position) == position {
            return;
        }
        table.edit(row);
        table.revisions.position += 1;
        if entity.sprite != self.mover.sprite || self.mover.meets_itself {
            // The index has at least its `last_position`.
            self.drift = self.drift.max((position - table.last_position[row]).abs().max_element());
        }
    }

    /// Slides an entity by up to `motion`, as far as its own solids allow. Returns whether it moved.
    fn push(&mut self, pusher: Entity, entity: Entity, motion: DVec2) -> bool {
        let spent = self.chain.len() == MAX_CHAIN || self.pushes_left == 0 || self.is_crowded();
        if spent || self.game.sprites[entity.sprite].tiles.is_some() {
            return false;
        }
        let times = self.space.blocking.times_pushed.entry(entity).or_default();
        if *times == MAX_TIMES_PUSHED {
            return false;
        }
        (*times, self.pushes_left) = (*times + 1, self.pushes_left - 1);
        self.chain.push(pusher);
        let moved = self.set_out(entity, motion, true).is_some_and(|mut trip| {
            trip.run(self);
            self.arrive(trip)
        });
        self.chain.pop();
        moved
    }

    /// Slides an entity out of others that it blocks in turn, passing through them all. Returns whether it moved.
    fn part(&mut self, entity: Entity, motion: DVec2) -> bool {
        self.set_out(entity, motion, true).is_some_and(|mut trip| {
            trip.solids.iter_mut().for_each(|solid| solid.ignored = solid.mutual.is_some());
            trip.run(self);
            self.arrive(trip)
        })
    }

    /// An entity's velocity in px a tick, rounded as it is for one that nothing blocks.
    fn pace(&self, entity: Entity) -> DVec2 {
        self.world.tables[entity.sprite].velocity[entity.row as usize]
            .map(|speed| movement::step(speed, self.dt))
            .as_dvec2()
    }

    /// The number in one of an entity's `Bounce`s.
    fn share(&self, entity: Entity, share: Amount) -> f64 {
        share.of(self.world.tables[entity.sprite].row_slots(entity.row as usize))
    }

    /// Changes an entity's velocity by so many px a tick.
    fn kick(&mut self, entity: Entity, change: DVec2) {
        if change == DVec2::ZERO {
            return;
        }
        let pace = self.pace(entity);
        let (table, row) = (&mut self.world.tables[entity.sprite], entity.row as usize);
        // Scaling the old velocity, where there is one, makes a full stop exactly zero and a full rebound exactly minus it.
        let scaled = table.velocity[row].as_dvec2() * ((pace + change) / pace);
        let velocity = DVec2::select(pace.cmpeq(DVec2::ZERO), change / self.dt, scaled);
        table.set_velocity(row, Vec2::from_array(velocity.to_array().map(narrow)) + 0.0);
    }

    fn solid(&self, me: Entity, entity: Entity) -> Option<Solid<'g>> {
        Solid::new(self.game, self.world, me, entity)
    }

    /// Appends the solids that reach into `area` and are not yet listed, oldest first.
    fn find_solids(&self, me: Entity, area: Aabb, solids: &mut Vec<Solid<'g>>) {
        let (known, tags) = (solids.len(), &self.game.sprites[me.sprite].blocked_by);
        let mut listed: SmallVec<[Entity; 16]> = solids.iter().map(|solid| solid.entity).collect();
        listed.sort_unstable();
        for &(tag, _) in tags {
            _ = self.space.meeting(self.game, self.world, tag, area.grown(self.drift), |entity| {
                if entity != me && !self.chain.contains(&entity) && listed.binary_search(&entity).is_err() {
                    solids.extend(self.solid(me, entity).filter(|solid| solid.bounds.meets(&area)));
                }
                ControlFlow::Continue(())
            });
        }
        solids[known..].sort_unstable_by_key(|solid| solid.id);
        if tags.len() > 1 {
            solids.dedup_by_key(|solid| solid.id);
        }
        self.found.set(self.found.get() + solids.len() - known);
    }

    fn report(&mut self, pair: [Entity; 2], time: f64, point: DVec2, normal: DVec2) {
        let hit = Hit { time: time as f32, point: point.as_vec2(), normal: normal.as_vec2() + 0.0 };
        self.space.blocked.push(Blocked { pair, hit });
    }
}
