//! Tests a list of candidates, and notes the contacts that began, went on or ended.

use rayon::prelude::*;

use super::bodies::Bodies;
use super::contacts::Candidates;
use super::events::Change;
use super::held::Held;
use super::meet::{self, BLOCK};
use super::moving::Moving;
use super::recycle;
use crate::collision::broad::Lanes;
use crate::collision::{Pair, Placed};
use crate::level::{Game, Interest, Phase};
use crate::sim::World;

/// How many blocks are sifted before those picked from them are tested, while their bodies are still in the cache.
const BATCH: usize = 128;
/// The pairs in one thread's share, where they need the narrow phase: enough to pay for waking it.
const ROUGH_SHARE: usize = 512;
/// Exact bodies take longer to reach another core's cache than to test, until there are too many for any cache.
const EXACT_SHARE: usize = 1 << 17;

/// What the candidates of one pairing are tested against.
pub(super) struct Scan<'a> {
    pub game: &'a Game,
    pub world: &'a World,
    pub bodies: &'a Bodies,
    pub interest: Interest,
    /// The pairs that are in contact whatever their shapes say, sorted.
    pub held: &'a [Held],
    /// Whether many pairs may need the narrow phase.
    pub rough: bool,
}

impl Scan<'_> {
    /// Updates which candidates touch and returns how many do. `shares` is scratch space for the threads.
    pub fn run(&self, list: &mut Candidates, changes: &mut Vec<Change>, shares: &mut Vec<Vec<Change>>) -> usize {
        let share = if self.rough { ROUGH_SHARE } else { EXACT_SHARE };
        if list.pairs.len() < 2 * share || rayon::current_num_threads() == 1 {
            self.run_part(&list.pairs, &mut list.touching, changes);
        } else {
            shares.resize_with(shares.len().max(list.pairs.len().div_ceil(share)), Vec::new);
            let parts = (list.pairs.par_chunks(share), list.touching.par_chunks_mut(share / BLOCK), &mut *shares);
            parts.into_par_iter().for_each(|(pairs, touching, out)| self.run_part(pairs, touching, out));
            for share in shares {
                changes.extend_from_slice(share);
                recycle(share);
            }
        }
        list.count()
    }

    fn run_part(&self, pairs: &[Pair], touching: &mut [Lanes], changes: &mut Vec<Change>) {
        if pairs.is_empty() {
            return;
        }
        let mut picked = [0; (BATCH + 1) * BLOCK];
        for (pairs, touching) in pairs.chunks(BATCH * BLOCK).zip(touching.chunks_mut(BATCH)) {
            let held = &self.held[self.held.partition_point(|held| held.pair < pairs[0])..];
            let held = &held[..held.partition_point(|held| held.pair <= pairs[pairs.len() - 1])];
            let mut wanted = [Lanes(0); BATCH];
            if self.interest.touching {
                wanted[..touching.len()].copy_from_slice(touching);
            }
            for place in held.iter().filter_map(|held| pairs.binary_search(&held.pair).ok()) {
                wanted[place / BLOCK].0 |= 1 << (place % BLOCK);
            }
            let count = meet::sift(&self.bodies.all, pairs, touching, &wanted, &mut picked);
            for places in picked[..count].chunks(BLOCK) {
                self.settle(pairs, places, held, touching, changes);
            }
        }
    }

    /// Decides up to a block of `pairs`, given by their places.
    fn settle(&self, pairs: &[Pair], places: &[u32], held: &[Held], touching: &mut [Lanes], changes: &mut Vec<Change>) {
        let block = std::array::from_fn(|lane| pairs[places[lane.min(places.len() - 1)] as usize]);
        let meetings = meet::test(&self.bodies.all, &block, self.game.touching_counts);
        let Interest { enter, touching: lasting, exit, geometry, .. } = self.interest;
        // By whether a pair was in contact, then whether it is.
        let phases = [[Phase::Exit, Phase::Enter], [Phase::Exit, Phase::Touching]];
        let wanted = [[false, enter | lasting | exit], [exit, lasting]];
        // Entering and leaving are equally likely, so every change is written, and only then kept or not.
        let (mut noted, mut count) = ([Change { pair: block[0], time: 0.0, phase: Phase::Exit, geometry }; BLOCK], 0);
        for (lane, (&place, &pair)) in places.iter().zip(&block).enumerate() {
            let (lanes, bit) = (&mut touching[place as usize / BLOCK], place as usize % BLOCK);
            let was = lanes.has(bit);
            let (is, time) = if let Ok(nth) = held.binary_search_by_key(&pair, |held| held.pair) {
                (true, held[nth].blocked.map_or(0.0, |blocked| blocked.hit.time + 0.0))
            } else if meetings.unsure.has(lane) {
                self.narrow(pair, was).map_or((false, 0.0), |time| (true, time))
            } else {
                (meetings.contacts.has(lane), meetings.times[lane])
            };
            lanes.0 ^= u16::from(was != is) << bit;
            let [was, is] = [was, is].map(usize::from);
            let time = std::hint::select_unpredictable(is > was, time, 0.0);
            noted[count] = Change { pair, time, phase: phases[was][is], geometry };
            count += usize::from(wanted[was][is]);
        }
        changes.extend_from_slice(&noted[..count]);
    }

    /// When in this tick the real shapes of a pair came into contact, if they did.
    fn narrow(&self, pair: Pair, touched: bool) -> Option<f32> {
        let [a, b] = pair.items().map(|slot| self.bodies.slots.entity(slot));
        // The order of slots is an accident, which rounding must not bring to light.
        let (a, b) = (Moving::of(self.game, self.world, a.min(b))?, Moving::of(self.game, self.world, a.max(b))?);
        let touching_counts = self.game.touching_counts;
        let overlap = |a: &Placed, b| a.overlaps(b, touching_counts);
        if a.keeps_pace_with(&b) {
            return overlap(&a.end, &b.end).then_some(0.0);
        }
        if touched && overlap(&a.end, &b.end) {
            return Some(0.0);
        }
        let time = a.sweep(&b, touching_counts)?.time;
        (time > 0.0 || !overlap(&a.start, &b.start) || overlap(&a.end, &b.end)).then_some(time + 0.0)
    }
}
