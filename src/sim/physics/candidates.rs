//! Lists the pairs of two layers that may be in contact.

use super::bodies::Bodies;
use super::layer::Layer;
use crate::collision::{Index, Pair, TooManyPairs};
use crate::level::{Game, SpriteId};
use crate::sim::{FIRST_TILE_ID, World};

/// Appends the pairs whose leashes meet.
pub(super) fn leashed([a, b]: [&Layer; 2], out: &mut Vec<Pair>, limit: usize) -> Result<(), TooManyPairs> {
    join(&a.index, &b.index, out, limit)
}

/// Appends, perhaps more than once, each pair with a stray whose bodies may meet.
pub(super) fn straying([a, b]: [&Layer; 2], out: &mut Vec<Pair>, limit: usize) -> Result<(), TooManyPairs> {
    join(&a.stray_index, &b.stray_index, out, limit)?;
    join(&a.stray_index, &b.index, out, limit)?;
    if std::ptr::eq(a, b) { Ok(()) } else { join(&a.index, &b.stray_index, out, limit) }
}

fn join(a: &Index, b: &Index, out: &mut Vec<Pair>, limit: usize) -> Result<(), TooManyPairs> {
    match (a.is_empty() || b.is_empty(), std::ptr::eq(a, b)) {
        (true, _) => Ok(()),
        (false, true) => a.pairs(out, limit),
        (false, false) => a.pairs_with(b, 0, out, limit),
    }
}

/// Appends each pair of an entity of one layer and a tile of the other that it may meet.
pub(super) fn tiled(
    (game, world): (&Game, &World),
    bodies: &Bodies,
    [a, b]: [&Layer; 2],
    out: &mut Vec<Pair>,
    limit: usize,
) -> Result<(), TooManyPairs> {
    for (movers, map) in [(a, b), (b, a)].into_iter().take(if std::ptr::eq(a, b) { 1 } else { 2 }) {
        for tiles in map.tiles.iter().filter_map(|&sprite| game.sprites[sprite].tiles.as_deref()) {
            let slots = |sprite: &SpriteId| bodies.tracks[sprite.index()].slots().take(world.tables[*sprite].rows());
            for slot in movers.sprites.iter().flat_map(slots).filter(|&slot| bodies.all[slot as usize].is_solid()) {
                let area = bodies.all[slot as usize].bounds();
                tiles.near(area, |cell| out.push(Pair::new(slot, FIRST_TILE_ID + tiles.first_key + cell)));
                if out.len() > limit {
                    return Err(TooManyPairs);
                }
            }
        }
    }
    Ok(())
}
