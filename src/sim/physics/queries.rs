//! What an expression can ask about its surroundings. Queries see every write at once, so a rule may alternate
//! between moving something and asking. None of them finds the entity that asks.

use std::ops::ControlFlow;

use glam::Vec2;

use super::Space;
use super::wanted::Wanted;
use crate::collision::{Placed, Transform};
use crate::level::{Game, MAX_COORDINATE, TagId};
use crate::sim::{Entity, World};

/// Longer than the world's diagonal, and a power of two, so that scaling by it is exact.
const RAY_LENGTH: f32 = (4 * MAX_COORDINATE as u32).next_power_of_two() as f32;

fn placed<'g>(game: &'g Game, world: &World, entity: Entity) -> Option<Placed<'g>> {
    world.body(game, entity).map(|(shape, transform)| shape.at(&transform))
}

/// Whether `me`, moved by `shift`, overlaps another live entity or a tile with the tag.
pub fn overlaps(game: &Game, world: &mut World, space: &mut Space, me: Entity, tag: TagId, shift: Vec2) -> bool {
    let Some((shape, transform)) = world.body(game, me) else { return false };
    // Rounded as a position is, so that the answer still holds once the entity has made that move.
    let ours = shape.at(&Transform { position: transform.position + shift, ..transform });
    space.catch_up(game, world, tag);
    let mut seen = 0;
    let search = space.meeting(game, world, tag, ours.bounds(), |other| {
        seen += 1;
        let theirs = placed(game, world, other).filter(|_| other != me);
        match theirs.is_some_and(|theirs| ours.overlaps(&theirs, game.touching_counts)) {
            true => ControlFlow::Break(()),
            false => ControlFlow::Continue(()),
        }
    });
    space.searched += seen;
    search.is_break()
}

/// The px from the position of `me` along a unit `direction` to the first other collider with the tag.
pub fn ray(game: &Game, world: &mut World, space: &mut Space, me: Entity, tag: TagId, direction: Vec2) -> Option<f32> {
    let origin = *world.tables[me.sprite].position.get(me.row as usize)?;
    let (mut nearest, mut seen) = (RAY_LENGTH, 0);
    space.catch_up(game, world, tag);
    space.along_ray(game, world, tag, origin, direction, RAY_LENGTH, |other| {
        seen += 1;
        let theirs = placed(game, world, other).filter(|_| other != me);
        let hit = theirs.and_then(|theirs| theirs.ray(origin, direction * RAY_LENGTH));
        nearest = hit.map_or(nearest, |hit| nearest.min(hit.time * RAY_LENGTH));
        worth_searching(nearest)
    });
    space.searched += seen;
    (nearest < RAY_LENGTH).then_some(nearest)
}

/// The other live entity with the tag that is nearest to `me`, collider or not. The lower id wins a tie.
pub fn nearest(game: &Game, world: &mut World, space: &mut Space, me: Entity, tag: TagId) -> Option<Entity> {
    // A crowd often asks for the one hero, who needs no search.
    let is_one_sprite = game.tags[tag].candidates().nth(1).is_none();
    if is_one_sprite && !Wanted::new(game, world, tag).is_common_name && world.count(game, tag) == 1 {
        return world.oldest(game, tag).filter(|&only| only != me);
    }
    let origin = *world.tables[me.sprite].position.get(me.row as usize)?;
    let (mut least, mut found, mut seen) = ((f64::INFINITY, 0), None, 0);
    space.catch_up(game, world, tag);
    space.near(game, world, tag, origin, |other| {
        seen += 1;
        let rank = (world.way(me, other).length(), world.id(game, other));
        if other != me && rank < least {
            (least, found) = (rank, Some(other));
        }
        worth_searching(least.0 as f32).next_up()
    });
    space.searched += seen;
    found
}

/// Adds to `found` the other live entities with the tag whose positions are at most `px` from that of `me`.
pub fn within(
    game: &Game,
    world: &mut World,
    space: &mut Space,
    me: Entity,
    tag: TagId,
    px: f64,
    found: &mut Vec<Entity>,
) {
    space.catch_up(game, world, tag);
    let mut seen = 0;
    space.near(game, world, tag, world.tables[me.sprite].position[me.row as usize], |other| {
        seen += 1;
        found.extend((other != me && world.way(me, other).length() <= px).then_some(other));
        (px as f32).next_up().next_up()
    });
    space.searched += seen;
}

/// How far a search must go on after a find at `distance`. Nothing is nearer than 0, though a whole pile may tie.
fn worth_searching(distance: f32) -> f32 {
    if distance == 0.0 { f32::NEG_INFINITY } else { distance }
}
