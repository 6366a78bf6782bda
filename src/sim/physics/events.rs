//! Puts a tick's changes of contact in order, and works out where they happened.

use glam::Vec2;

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
    /// For each change, its event.
    unsorted: Vec<ContactEvent>,
    /// For each change, the ids of its pair.
    ids: Vec<Pair>,
    /// A change's time in the upper half, and its index in the lower.
    order: Vec<u64>,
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
        for change in &self.found {
            let [a, b] = change.pair.items().map(|slot| slots.entity(slot));
            let ids = [world.id(game, a), world.id(game, b)];
            let pair = std::hint::select_unpredictable(ids[0] < ids[1], [a, b], [b, a]);
            self.ids.push(Pair::new(ids[0], ids[1]));
            self.unsorted.push(ContactEvent { pair, phase: change.phase, point: Vec2::ZERO, normal: Vec2::ZERO });
        }
        for (event, _) in self.unsorted.iter_mut().zip(&self.found).filter(|(_, change)| change.geometry) {
            (event.point, event.normal) = locate(game, world, event, blocked(event.pair)).unwrap_or_default();
        }

        // Floats from 0 to 1 sort as their bits do, and leave the top two clear.
        self.order.extend((0..).zip(&self.found).map(|(nth, change)| u64::from(change.time.to_bits()) << 32 | nth));
        sorter.sort(&mut self.order, u32::BITS - 2, 0);
        for tied in self.order.chunk_by_mut(|a, b| a >> 32 == b >> 32).filter(|tied| tied.len() > 1) {
            tied.sort_unstable_by_key(|&key| self.ids[key as u32 as usize]);
        }
        events.extend(self.order.iter().map(|&key| self.unsorted[key as u32 as usize]));
        trim(events);
        recycle(&mut self.found);
        recycle(&mut self.unsorted);
        recycle(&mut self.ids);
        recycle(&mut self.order);
    }
}

/// A contact's point, and its normal towards the first entity: where the two struck, or else where they are now.
fn locate(game: &Game, world: &World, event: &ContactEvent, blocked: Option<Blocked>) -> Option<(Vec2, Vec2)> {
    let pair = event.pair;
    if let Some(Blocked { pair: [mover, _], hit }) = blocked {
        return Some((hit.point, if mover == pair[0] { hit.normal } else { -hit.normal }));
    }
    let (a, b) = (Moving::of(game, world, pair[0])?, Moving::of(game, world, pair[1])?);
    let struck = event.phase == Phase::Enter && !a.start.overlaps(&b.start, false);
    match struck.then(|| a.sweep(&b, game.touching_counts)).flatten() {
        Some(hit) => Some((hit.point, hit.normal)),
        None => a.end.contact(&b.end).map(|contact| (contact.point, contact.normal)),
    }
}
