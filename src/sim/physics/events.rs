//! Puts a tick's changes of contact in order, and works out where they happened.

use glam::Vec2;

use super::contacts::ids;
use super::moving::Moving;
use super::slots::Slots;
use super::{Blocked, ContactEvent, recycle, trim};
use crate::collision::Pair;
use crate::collision::broad::Sorter;
use crate::level::{Game, Phase};
use crate::sim::{Entity, World};

/// A contact that began, went on or ended.
#[derive(Clone, Copy, Debug)]
pub(super) struct Change {
    /// Its slots.
    pub pair: Pair,
    /// The fraction of the tick at which it began: 0 unless it is an `Enter`, and never negative.
    pub time: f32,
    pub phase: Phase,
    /// Whether a rule may read its point or normal.
    pub geometry: bool,
}

/// The changes of one tick, and the memory in which they are put in order.
#[derive(Default)]
pub(super) struct Changes {
    pub found: Vec<Change>,
    /// A change's time in the upper half, and its index in the lower.
    order: Vec<u64>,
    /// Some of `order` that have the same time, each after the ids of its pair.
    tied: Vec<(Pair, u64)>,
}

impl Changes {
    /// Turns the changes into events, by time of impact and then ids. `blocked` gives a pair's block in this tick.
    pub fn drain(
        &mut self,
        (game, world): (&Game, &World),
        slots: &Slots,
        blocked: impl Fn([Entity; 2]) -> Option<Blocked>,
        sorter: &mut Sorter,
        events: &mut Vec<ContactEvent>,
    ) {
        let change = |key: u64| self.found[key as u32 as usize];
        let entities = |key: u64| {
            let [a, b] = change(key).pair.items().map(|slot| slots.entity(slot));
            let rank = |entity: Entity| u64::from(entity.sprite.0) << 32 | u64::from(entity.row);
            std::hint::select_unpredictable(rank(a) < rank(b), [a, b], [b, a])
        };

        // Floats from 0 to 1 sort as their bits do, and leave the top two clear.
        self.order.extend((0..).zip(&self.found).map(|(nth, change)| u64::from(change.time.to_bits()) << 32 | nth));
        sorter.sort(&mut self.order, u32::BITS - 2, 0);
        for tied in self.order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            self.tied.clear();
            self.tied.extend(tied.iter().map(|&key| (ids(game, world, entities(key)), key)));
            self.tied.sort_unstable_by_key(|&(ids, _)| ids);
            tied.iter_mut().zip(&self.tied).for_each(|(key, &(_, sorted))| *key = sorted);
        }
        events.extend(self.order.iter().map(|&key| {
            let (Change { phase, geometry, .. }, pair) = (change(key), entities(key));
            let found = geometry.then(|| locate(game, world, pair, phase, blocked(pair))).flatten();
            let (point, normal) = found.unwrap_or_default();
            // The sum turns -0 into 0, which `atan2` would tell apart.
            ContactEvent { pair, phase, point, normal: normal + 0.0 }
        }));
        trim(events);
        recycle(&mut self.found);
        recycle(&mut self.order);
        recycle(&mut self.tied);
    }
}

/// A contact's point, and its normal towards the first entity: where the two struck, or else where they are now.
fn locate(
    game: &Game,
    world: &World,
    pair: [Entity; 2],
    phase: Phase,
    blocked: Option<Blocked>,
) -> Option<(Vec2, Vec2)> {
    // The older asks, so that a tie between two ways out does not depend on the order of the sprites.
    if world.id(game, pair[0]) > world.id(game, pair[1]) {
        let (point, normal) = locate(game, world, [pair[1], pair[0]], phase, blocked)?;
        return Some((point, -normal));
    }
    if let Some(Blocked { pair: [mover, _], hit }) = blocked {
        return Some((hit.point, if mover == pair[0] { hit.normal } else { -hit.normal }));
    }
    let (a, b) = (Moving::of(game, world, pair[0])?, Moving::of(game, world, pair[1])?);
    let struck = phase == Phase::Enter && !a.start.overlaps(&b.start, false);
    match struck.then(|| a.sweep(&b, game.touching_counts)).flatten() {
        Some(hit) => Some((hit.point, hit.normal)),
        None => a.end.contact(&b.end).map(|contact| (contact.point, contact.normal)),
    }
}
