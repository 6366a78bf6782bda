//! `Confine`: staying inside the arena.

use glam::{DVec2, Vec2};

use super::run::Run;
use super::{Entity, World, flag};
use crate::collision::Aabb;
use crate::level::{Art, BehaviorKind, Game};

const EVERYWHERE: Aabb = Aabb { min: Vec2::NEG_INFINITY, max: Vec2::INFINITY };

impl Run<'_> {
    /// Puts back those that have moved out.
    pub fn confine(&mut self) {
        for (sprite, behavior) in self.behaviors().filter(|(_, it)| matches!(it.kind, BehaviorKind::Confine)) {
            self.each(sprite, behavior, |run, me, active| {
                let room = active.then(|| room(run.game, me, run.reach(me)));
                keep_in(run.game, run.world, me, room.unwrap_or(EVERYWHERE));
            });
        }
    }
}

fn keep_in(game: &Game, world: &mut World, entity: Entity, Aabb { min, max }: Aabb) {
    let (table, row) = (&mut world.tables[entity.sprite], entity.row as usize);
    let (position, velocity) = (table.position[row], table.velocity[row]);
    let inside = position.min(max).max(min);
    let outwards = ((inside - position) * velocity).cmplt(Vec2::ZERO);
    let blocked_from_below = !game.sprites[entity.sprite].blocked_by.is_empty() && table.has(row, flag::GROUNDED);
    table.set_flag(row, flag::GROUNDED, blocked_from_below || (outwards.y && velocity.y > 0.0));
    table.set_position(row, inside);
    table.set_velocity(row, Vec2::select(outwards, Vec2::ZERO, velocity));
}

/// Confines one entity ahead of the rest, if its room is [`known`].
#[inline]
pub(super) fn put_back(game: &Game, world: &mut World, entity: Entity) {
    if let Some(room) = known(game, world, entity) {
        keep_in(game, world, entity, room);
    }
}

/// As much of `motion` as stays in an entity's room, if that is [`known`].
pub(super) fn allowed(game: &Game, world: &World, entity: Entity, motion: DVec2) -> DVec2 {
    let Some(room) = known(game, world, entity) else { return motion };
    let position = world.tables[entity.sprite].position[entity.row as usize].as_dvec2();
    let [back, ahead] = [room.min, room.max].map(|edge| edge.as_dvec2() - position);
    motion.clamp(back.min(DVec2::ZERO), ahead.max(DVec2::ZERO))
}

/// An entity's room, unless it has none or that takes an expression to tell, as under a `While` or for a text.
#[inline]
fn known(game: &Game, world: &World, entity: Entity) -> Option<Aabb> {
    let mut behaviors = game.sprites[entity.sprite].behaviors.iter();
    behaviors.find(|it| matches!(it.kind, BehaviorKind::Confine) && it.conditions.is_empty())?;
    let (table, row) = (&world.tables[entity.sprite], entity.row as usize);
    let cel = Some(&game.cels[table.cel[row]]).filter(|cel| !matches!(cel.art, Art::Text(_)))?;
    Some(room(game, entity, table.reach(game, row, cel.extent)))
}

/// The positions at which an entity that has this `reach` is wholly inside.
#[inline]
fn room(game: &Game, entity: Entity, reach: Aabb) -> Aabb {
    let arena = game.arena(entity.sprite);
    // An isometric picture stands upright, so only the point under it can be kept in.
    let upright = game.projection.is_some() && !game.sprites[entity.sprite].hud;
    if upright { arena } else { Aabb { min: arena.min - reach.min, max: arena.max - reach.max } }
}
