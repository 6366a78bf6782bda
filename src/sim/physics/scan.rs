//! Tests a list of candidates, and notes the contacts that began, went on or ended.

use rayon::prelude::*;

use super::bodies::Bodies;
use super::contacts::Candidates;
use super::events::Change;
use super::held::Held;
use super::meet::{self, BLOCK, Meetings};
use super::moving::Moving;
use crate::collision::broad::Lanes;
use crate::collision::{Pair, Placed};
use crate::level::{Game, Interest, Phase};
use crate::sim::World;

/// Blocks are tested this many at a time before any is looked at, so that no branch holds up the loading of bodies.
const BATCH: usize = 16;
/// The pairs in one thread's share, where bodies are exact and where they are rough: enough to pay for waking it.
const SHARE: usize = 16_384;
const ROUGH_SHARE: usize = 512;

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
        let share = if self.rough { ROUGH_SHARE } else { SHARE };
        if list.pairs.len() < 2 * share || rayon::current_num_threads() == 1 {
            return self.run_part(&list.pairs, &mut list.touching, changes);
        }
        shares.resize_with(shares.len().max(list.pairs.len().div_ceil(share)), Vec::new);
        let parts = (list.pairs.par_chunks(share), list.touching.par_chunks_mut(share / BLOCK), &mut *shares);
        let count = parts.into_par_iter().map(|(pairs, touching, out)| self.run_part(pairs, touching, out)).sum();
        shares.iter_mut().for_each(|share| changes.append(share));
        count
    }

    fn run_part(&self, pairs: &[Pair], touching: &mut [Lanes], changes: &mut Vec<Change>) -> usize {
        let Some(first) = pairs.first() else { return 0 };
        let mut held = &self.held[self.held.partition_point(|held| held.pair < *first)..];
        let mut batch = [Meetings::default(); BATCH];
        let mut count = 0;
        for (pairs, touching) in pairs.chunks(BATCH * BLOCK).zip(touching.chunks_mut(BATCH)) {
            meet::test(&self.bodies.all, pairs, self.game.touching_counts, &mut batch[..touching.len()]);
            for ((block, touching), meetings) in pairs.chunks(BLOCK).zip(touching).zip(&mut batch) {
                hold(block, &mut held, meetings);
                for lane in meetings.unsure {
                    let time = self.narrow(block[lane], touching.0 >> lane & 1 == 1);
                    meetings.contacts.0 |= u16::from(time.is_some()) << lane;
                    meetings.times[lane] = time.unwrap_or_default();
                }
                self.report(block, std::mem::replace(touching, meetings.contacts), meetings, changes);
                count += touching.size();
            }
        }
        count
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

    #[inline]
    fn report(&self, block: &[Pair], before: Lanes, meetings: &Meetings, changes: &mut Vec<Change>) {
        let Interest { enter, touching, exit, geometry, .. } = self.interest;
        let (before, now) = (before.0, meetings.contacts.0);
        let when = |wanted: bool, lanes: u16| if wanted { lanes } else { 0 };
        let wanted = when(enter | exit, now & !before) | when(touching, now) | when(exit, before & !now);
        for lane in Lanes(wanted) {
            let (phase, time) = match (before >> lane & 1, now >> lane & 1) {
                (0, _) => (Phase::Enter, meetings.times[lane]),
                (_, 0) => (Phase::Exit, 0.0),
                _ => (Phase::Touching, 0.0),
            };
            changes.push(Change { pair: block[lane], time, phase, geometry });
        }
    }
}

/// Makes contacts of the pairs of a block that are at the front of `held`, and moves past them.
#[inline]
fn hold(block: &[Pair], held: &mut &[Held], meetings: &mut Meetings) {
    while let Some((next, rest)) = held.split_first().filter(|(next, _)| next.pair <= block[block.len() - 1]) {
        if let Ok(lane) = block.binary_search(&next.pair) {
            meetings.contacts.0 |= 1 << lane;
            meetings.unsure.0 &= !(1 << lane);
            meetings.times[lane] = next.blocked.map_or(0.0, |blocked| blocked.hit.time + 0.0);
        }
        *held = rest;
    }
}
