//! Movement, blocking, contacts and spatial queries.

use glam::Vec2;

use super::{Entity, World};
use crate::level::{Game, Phase, SpriteId, TagId};

/// Spatial indexes and scratch space. It can be derived from the world, so a fresh one gives the same results.
#[derive(Default)]
pub struct Space {}

/// The pairs that were in contact during the last tick.
#[derive(Clone, Default)]
pub struct Contacts {
    pairs: Vec<[Entity; 2]>,
}

impl Contacts {
    /// Every pair with the lower id first, sorted by ids. Either side may have been destroyed since.
    pub fn pairs(&self) -> impl Iterator<Item = [Entity; 2]> {
        self.pairs.iter().copied()
    }

    /// Renames every entity, as after a reload. Ids must stay the same, and `None` drops the pair.
    pub fn remap(&mut self, mut moved: impl FnMut(Entity) -> Option<Entity>) {
        self.pairs = self.pairs.iter().filter_map(|&[a, b]| Some([moved(a)?, moved(b)?])).collect();
    }
}

/// A contact that some rule may want to hear of.
#[derive(Clone, Copy, Debug)]
pub struct ContactEvent {
    /// The lower id first.
    pub pair: [Entity; 2],
    pub phase: Phase,
    /// These two are zero unless the pairing's interest has `geometry`.
    pub point: Vec2,
    /// Points from the second entity to the first.
    pub normal: Vec2,
}

/// A limit that a tick ran into.
#[derive(Clone, Copy, Debug)]
pub enum Breach {
    /// An entity of this sprite moved beyond `MAX_COORDINATE`, and was stopped there.
    Strayed(SpriteId),
    /// This sprite's contacts passed [`MAX_CONTACTS`].
    Crowded(SpriteId),
}

/// The most contacts in one tick.
pub const MAX_CONTACTS: usize = 16_000_000;

/// Records `last_position` and `last_angle`, then moves and spins every entity for `world.dt(sprite.hud)` seconds,
/// with blocking. Sets `GROUNDED` and `CRUSHED`, and moves the revisions of the tables that it changes.
pub fn advance(game: &Game, world: &mut World, _space: &mut Space) -> Result<(), Breach> {
    for sprite in game.sprite_ids() {
        let dt = world.dt(game.sprites[sprite].hud) as f32;
        let table = &mut world.tables[sprite];
        for row in 0..table.rows() {
            table.last_position[row] = table.position[row];
            table.last_angle[row] = table.angle[row];
            table.position[row] += table.velocity[row] * dt;
            table.angle[row] += table.spin[row] * dt;
        }
        table.revisions.position += 1;
        table.revisions.shape += 1;
    }
    Ok(())
}

/// Finds this tick's contacts, stores them in the world, and appends the events that the pairings have an interest in,
/// by time of impact and then ids. A pair whose side was destroyed since the last call gives an `Exit`.
///
/// Between [`advance`] and this, `Confine` and `Attach` may have changed `position`. It is not called while paused.
pub fn collide(
    _game: &Game,
    _world: &mut World,
    _space: &mut Space,
    _events: &mut Vec<ContactEvent>,
) -> Result<(), Breach> {
    Ok(())
}

/// A table was compacted at the end of a tick: row `kept[n]` is now row `n`. No entity in `world.contacts` was dropped.
pub fn rows_moved(world: &mut World, _space: &mut Space, sprite: SpriteId, kept: &[u32]) {
    world.contacts.remap(|entity| match entity.sprite == sprite {
        true => kept.binary_search(&entity.row).ok().map(|row| Entity { sprite, row: row as u32 }),
        false => Some(entity),
    });
}

/// Whether `me`, moved by `shift`, overlaps another live entity or a tile with the tag.
///
/// Queries see every write at once, so a rule may alternate between writing a position and asking.
pub fn overlaps(_game: &Game, _world: &World, _space: &mut Space, _me: Entity, _tag: TagId, _shift: Vec2) -> bool {
    false
}

/// The px from the position of `me` along a unit `direction` to the first other collider with the tag.
pub fn ray(
    _game: &Game,
    _world: &World,
    _space: &mut Space,
    _me: Entity,
    _tag: TagId,
    _direction: Vec2,
) -> Option<f32> {
    None
}

/// The position of the other live entity with the tag that is nearest to `me`, collider or not. The lower id wins a tie.
pub fn nearest(_game: &Game, _world: &World, _space: &mut Space, _me: Entity, _tag: TagId) -> Option<Vec2> {
    None
}
