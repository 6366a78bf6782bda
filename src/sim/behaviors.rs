//! The behaviours that set velocities before the move.

use glam::{BVec2, Vec2};

use super::read::narrow;
use super::run::Run;
use super::{Entity, Table, flag};
use crate::level::{Behavior, BehaviorKind, Formula, Platformer, SpriteId};

/// The slots of a behaviour that steers, from its first: the velocity that it last gave, then its own.
const GIVEN: u32 = 0;
pub(super) const OWN: u32 = 2;

impl<'a> Run<'a> {
    /// Every behaviour that is not paused, with its sprite.
    pub fn behaviors(&self) -> impl Iterator<Item = (SpriteId, &'a Behavior)> + use<'a> {
        let (game, paused) = (self.game, self.pace == 0.0);
        let sprites = game.schedule.behaving.iter().filter(move |&&sprite| !paused || game.sprites[sprite].hud);
        sprites.flat_map(|&sprite| game.sprites[sprite].behaviors.iter().map(move |behavior| (sprite, behavior)))
    }

    /// Calls `work` on each live entity of a sprite, as `self`, with whether the behaviour's conditions hold.
    #[inline]
    pub fn each(&mut self, sprite: SpriteId, behavior: &Behavior, mut work: impl FnMut(&mut Self, Entity, bool)) {
        self.focus(Entity { sprite, row: 0 });
        for row in self.world.tables[sprite].oldest..self.world.tables[sprite].rows() {
            if self.world.tables[sprite].is_alive(row) {
                let me = Entity { sprite, row: row as u32 };
                self.firing.me = Some(me);
                let active = self.is_active(behavior);
                work(self, me, active);
            }
        }
    }

    #[inline]
    pub fn is_active(&mut self, behavior: &Behavior) -> bool {
        behavior.conditions.iter().all(|condition| self.value(condition) != 0.0)
    }

    pub fn behave(&mut self) {
        for (sprite, behavior) in self.behaviors() {
            let slot = behavior.slot;
            match &behavior.kind {
                BehaviorKind::TopDown { speed, acceleration, controls } => {
                    let way = self.top_down_way(sprite, *controls);
                    self.steer(sprite, behavior, BVec2::TRUE, |run, me| {
                        let goal = way * narrow(run.value(speed));
                        run.approach(run.velocity(me), goal, acceleration.as_ref())
                    });
                }
                BehaviorKind::Platformer(plan) => {
                    self.steer(sprite, behavior, BVec2::new(true, false), |run, me| {
                        run.platformer(me, plan, slot + OWN)
                    });
                }
                BehaviorKind::Path { route, speed } => {
                    self.steer(sprite, behavior, BVec2::TRUE, |run, me| run.follow(me, route, speed, slot + OWN));
                }
                // Its slot holds the px/s that it added in this tick, which a bounce has to allow for.
                BehaviorKind::Gravity(pull) => self.each(sprite, behavior, |run, me, active| {
                    let (gain, velocity) = (if active { run.value(pull) * run.dt() } else { 0.0 }, run.velocity(me));
                    let (table, row) = (&mut run.world.tables[sprite], me.row as usize);
                    table.set_velocity(row, velocity.with_y(narrow(f64::from(velocity.y) + gain)));
                    *table.slot(row, slot) = narrow(gain).into();
                }),
                BehaviorKind::Drag(rate) => {
                    // The exponential is dear, and the rate is nearly always the same as the last entity's.
                    let mut known = (0.0, 1.0);
                    self.accelerate(sprite, behavior, |run, velocity| {
                        let loss = run.value(rate).max(0.0) * run.dt();
                        known = if loss == known.0 { known } else { (loss, libm::exp(-loss) as f32) };
                        at_rest_if_slow(velocity * known.1)
                    });
                }
                BehaviorKind::Share(share) => self.each(sprite, behavior, |run, me, _| {
                    let share = narrow(run.value(share)).max(0.0);
                    *run.world.tables[sprite].slot(me.row as usize, slot) = share.into();
                }),
                BehaviorKind::Wrap => self.wrap(sprite, behavior),
                BehaviorKind::Attach { .. } | BehaviorKind::Confine => {}
            }
        }
    }

    fn velocity(&self, entity: Entity) -> Vec2 {
        self.world.tables[entity.sprite].velocity[entity.row as usize]
    }

    fn accelerate(&mut self, sprite: SpriteId, behavior: &Behavior, mut change: impl FnMut(&mut Self, Vec2) -> Vec2) {
        self.each(sprite, behavior, |run, me, active| {
            if active {
                let velocity = change(run, run.velocity(me));
                run.world.tables[sprite].set_velocity(me.row as usize, velocity);
            }
        });
    }

    /// Gives each entity a velocity. Once the conditions fail, what is left of that along `axes` is taken back.
    fn steer(
        &mut self,
        sprite: SpriteId,
        behavior: &Behavior,
        axes: BVec2,
        mut drive: impl FnMut(&mut Self, Entity) -> Vec2,
    ) {
        self.each(sprite, behavior, |run, me, active| {
            let driven = active.then(|| drive(run, me));
            let (table, row) = (&mut run.world.tables[sprite], me.row as usize);
            match driven {
                Some(velocity) => table.set_velocity(row, velocity),
                None => let_go(table, row, behavior, axes),
            }
            store(table, row, behavior.slot + GIVEN, driven.unwrap_or_default());
        });
    }

    fn axis(&self, negative: u32, positive: u32) -> f32 {
        self.input.actions[positive as usize].amount - self.input.actions[negative as usize].amount
    }

    fn top_down_way(&self, sprite: SpriteId, [left, right, up, down]: [u32; 4]) -> Vec2 {
        let on_screen = Vec2::new(self.axis(left, right), self.axis(up, down)).clamp_length_max(1.0);
        match self.game.projection.filter(|_| !self.game.sprites[sprite].hud) {
            // Turned, not unprojected, so that two keys together walk along the grid's lines.
            Some(_) => {
                Vec2::new(on_screen.x + on_screen.y, on_screen.y - on_screen.x) * std::f32::consts::FRAC_1_SQRT_2
            }
            None => on_screen,
        }
    }

    fn approach(&mut self, velocity: Vec2, goal: Vec2, acceleration: Option<&Formula>) -> Vec2 {
        acceleration.map_or(goal, |rate| velocity.move_towards(goal, narrow(self.value(rate).max(0.0) * self.dt())))
    }

    /// Its slots hold the clock's readings until which it may still jump and still wants to, and whether it is in a jump.
    fn platformer(&mut self, me: Entity, plan: &Platformer, slot: u32) -> Vec2 {
        let ([left, right, jump], mut velocity) = (plan.controls, self.velocity(me));
        let goal = self.axis(left, right) * narrow(self.value(&plan.speed));
        velocity.x = self.approach(velocity.with_y(0.0), Vec2::new(goal, 0.0), plan.acceleration.as_ref()).x;

        let (now, button) = (self.now(), self.input.actions[jump as usize]);
        let [coyote, buffer] =
            [&plan.coyote, &plan.buffer].map(|seconds| (self.value(seconds) * crate::level::TICK_RATE).round());
        let (table, row) = (&self.world.tables[me.sprite], me.row as usize);
        let [mut may, mut wants, mut rising] = [0, 1, 2].map(|index| table.row_slots(row)[(slot + index) as usize]);
        if table.has(row, flag::GROUNDED) {
            may = now + coyote.max(0.0);
        }
        if button.pressed {
            wants = now + buffer.max(0.0);
        }
        if now <= may && now <= wants {
            // A jump never slows a faster climb, such as a spring's.
            let lift = -narrow(self.value(&plan.jump));
            (may, wants, rising) = (0.0, 0.0, f64::from(lift < velocity.y));
            velocity.y = velocity.y.min(lift);
        } else if rising != 0.0 && (velocity.y >= 0.0 || !button.held) {
            rising = 0.0;
            velocity.y *= if velocity.y < 0.0 { self.value(&plan.short_hop).clamp(0.0, 1.0) as f32 } else { 1.0 };
        }
        for (index, value) in (0..).zip([may, wants, rising]) {
            *self.world.tables[me.sprite].slot(row, slot + index) = value;
        }
        velocity
    }
}

/// Takes back what is left, along `axes`, of the velocity that a steering behaviour last gave.
pub(super) fn let_go(table: &mut Table, row: usize, behavior: &Behavior, axes: BVec2) {
    let untouched = table.velocity[row].cmpeq(load(table, row, behavior.slot + GIVEN)) & axes;
    table.set_velocity(row, Vec2::select(untouched, Vec2::ZERO, table.velocity[row]));
}

/// Lets what is all but still come to rest, where it costs nothing.
pub(super) fn at_rest_if_slow(velocity: Vec2) -> Vec2 {
    /// A px in a quarter of an hour.
    const SLOWEST: f32 = 1e-3;
    if velocity.abs().max_element() < SLOWEST { Vec2::ZERO } else { velocity }
}

pub(super) fn load(table: &Table, row: usize, slot: u32) -> Vec2 {
    let slots = &table.row_slots(row)[slot as usize..];
    Vec2::new(slots[0] as f32, slots[1] as f32)
}

pub(super) fn store(table: &mut Table, row: usize, slot: u32, value: Vec2) {
    *table.slot(row, slot) = value.x.into();
    *table.slot(row, slot + 1) = value.y.into();
}
