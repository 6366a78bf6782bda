//! Movement, blocking, contacts and spatial queries.

mod blocking;
mod bodies;
mod body;
mod candidates;
mod collide;
mod contacts;
mod events;
mod held;
mod layer;
mod leash;
mod meet;
mod movement;
mod moving;
mod queries;
mod scan;
mod slots;
mod space;
#[cfg(test)]
mod tests;
mod wanted;

use glam::Vec2;

pub use contacts::{Contacts, contact_ids, ids};
pub use queries::{nearest, overlaps, ray, within};
pub use space::Space;

use super::{Entity, World};
use crate::collision::Hit;
use crate::level::{Game, Phase, SpriteId};

/// A solid stopped or turned a mover.
#[derive(Clone, Copy, Debug)]
struct Blocked {
    /// The mover, then the solid.
    pair: [Entity; 2],
    /// Its time is a fraction of the tick, and its normal points to the mover.
    hit: Hit,
}

/// A contact that some rule may want to hear of.
#[derive(Clone, Copy, Debug)]
pub struct ContactEvent {
    /// In the order that their rules run: by sprite, then by id.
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

/// Gives back a list's memory if that is far more than it holds, as after the first tick of a huge level.
fn trim<T>(list: &mut Vec<T>) {
    const SMALL_BYTES: usize = 1 << 20;
    if list.capacity() * size_of::<T>() > SMALL_BYTES && list.capacity() > 8 * list.len() {
        list.shrink_to(2 * list.len());
    }
}

/// Empties a list, and keeps about the memory that it needed.
fn recycle<T>(list: &mut Vec<T>) {
    trim(list);
    list.clear();
}

/// Records `last_position` and `last_angle`, then moves and spins every entity for `world.dt(sprite.hud)` seconds,
/// with blocking. Sets `GROUNDED` and `CRUSHED`, and moves the revisions of the tables that it changes.
pub fn advance(game: &Game, world: &mut World, space: &mut Space) -> Result<(), Breach> {
    space.prepare(game);
    space.blocked.clear();
    movement::advance(game, world, space).and(blocking::advance(game, world, space))
}

/// Finds this tick's contacts, stores them in the world, and appends the events that the pairings have an interest in,
/// by time of impact and then ids. A pair whose side was destroyed since the last call gives an `Exit`.
///
/// Between [`advance`] and this, `Confine` and `Attach` may have changed `position`. It is not called while paused.
pub fn collide(
    game: &Game,
    world: &mut World,
    space: &mut Space,
    events: &mut Vec<ContactEvent>,
) -> Result<(), Breach> {
    space.prepare(game);
    collide::collide(game, world, space, events)
}

/// A table was compacted at the end of a tick: row `kept[n]` is now row `n`. No entity in `world.contacts` was dropped.
pub fn rows_moved(world: &mut World, space: &mut Space, sprite: SpriteId, kept: &[u32]) {
    space.rows_moved(&mut world.contacts, sprite, kept);
}
