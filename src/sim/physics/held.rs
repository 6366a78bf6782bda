//! The contacts that blocking makes. The two shapes do not overlap, yet they count as touching until they draw apart.

use super::Blocked;
use super::moving::Moving;
use crate::collision::Pair;
use crate::level::Game;
use crate::sim::{Entity, World};

/// The px by which a blocked pair must part for its contact to end. Blocking leaves a smaller gap than this.
const RELEASE_GAP: f32 = 0.1;

/// A pair that blocking holds in contact.
#[derive(Clone, Copy, Debug)]
pub(super) struct Held {
    pub pairing: usize,
    pub pair: Pair,
    /// Its first block in this tick, if it had one.
    pub blocked: Option<Blocked>,
}

/// Lists, by pairing and pair, the pairs that were blocked in this tick, and those held `before` that are still close.
/// `locate` gives a pair's pairing and slots.
pub(super) fn gather(
    world: &World,
    blocked: &[Blocked],
    before: &[[Entity; 2]],
    locate: impl Fn([Entity; 2]) -> Option<(usize, Pair)>,
    held: &mut Vec<Held>,
) {
    let fresh = blocked.iter().map(|&blocked| (blocked.pair, Some(blocked)));
    held.clear();
    held.extend(fresh.chain(before.iter().map(|&pair| (pair, None))).filter_map(|(entities, blocked)| {
        let (pairing, pair) = locate(entities).filter(|_| entities.iter().all(|&entity| world.is_alive(entity)))?;
        Some(Held { pairing, pair, blocked })
    }));
    // Down to the normal, so that which of a pair's blocks comes first never depends on the rest of the list.
    let earliness = |Blocked { pair, hit }| (hit.time.abs().to_bits(), pair, hit.normal.to_array().map(f32::to_bits));
    held.sort_unstable_by(|a, b| {
        let key = |held: &Held| (held.pairing, held.pair, held.blocked.is_none());
        key(a).cmp(&key(b)).then_with(|| a.blocked.map(earliness).cmp(&b.blocked.map(earliness)))
    });
    held.dedup_by_key(|held| held.pair);
}

/// Whether a pair that was blocked earlier is still too close to count as apart.
pub(super) fn lingers(game: &Game, world: &World, [a, b]: [Entity; 2]) -> bool {
    let both = Moving::of(game, world, a.min(b)).zip(Moving::of(game, world, a.max(b)));
    both.is_some_and(|(a, b)| a.end.within(&b.end, RELEASE_GAP))
}
