//! `Confine`: staying inside the arena.

use glam::{DVec2, Vec2};

use super::run::Run;
use super::{Entity, World, flag};
use crate::collision::Aabb;
use crate::level::{BehaviorKind, Game};

impl Run<'_> {
    /// Puts back those that have moved out.
    pub fn confine(&mut self) {
        for (sprite, behavior) in self.behaviors().filter(|(_, it)| matches!(it.kind, BehaviorKind::Confine)) {
            let is_blocked = !self.game.sprites[sprite].blocked_by.is_empty();
            self.each(sprite, behavior, |run, me, active| {
                let Aabb { min, max } = room(run.game, me, run.reach(me));
                let (table, row) = (&mut run.world.tables[sprite], me.row as usize);
                let (position, velocity) = (table.position[row], table.velocity[row]);
                let inside = if active { position.min(max).max(min) } else { position };
                let outwards = ((inside - position) * velocity).cmplt(Vec2::ZERO);
                let blocked_from_below = is_blocked && table.has(row, flag::GROUNDED);
                table.set_flag(row, flag::GROUNDED, blocked_from_below || (outwards.y && velocity.y > 0.0));
                table.set_position(row, inside);
                table.set_velocity(row, Vec2::select(outwards, Vec2::ZERO, velocity));
            });
        }
    }
}

/// As much of a push by `motion` as an entity's `Confine` allows, unless that is under a `While`.
pub(super) fn allowed(game: &Game, world: &World, entity: Entity, motion: DVec2) -> DVec2 {
    let mut behaviors = game.sprites[entity.sprite].behaviors.iter();
    if !behaviors.any(|it| matches!(it.kind, BehaviorKind::Confine) && it.conditions.is_empty()) {
        return motion;
    }
    let (table, row) = (&world.tables[entity.sprite], entity.row as usize);
    let room = room(game, entity, table.reach(game, row, game.cels[table.cel[row]].extent));
    let [back, ahead] = [room.min, room.max].map(|edge| edge.as_dvec2() - table.position[row].as_dvec2());
    motion.clamp(back.min(DVec2::ZERO), ahead.max(DVec2::ZERO))
}

/// The positions at which an entity that has this `reach` is wholly inside.
#[inline]
fn room(game: &Game, entity: Entity, reach: Aabb) -> Aabb {
    let arena = game.arena(entity.sprite);
    // An isometric picture stands upright, so only the point under it can be kept in.
    let upright = game.projection.is_some() && !game.sprites[entity.sprite].hud;
    if upright { arena } else { Aabb { min: arena.min - reach.min, max: arena.max - reach.max } }
}
