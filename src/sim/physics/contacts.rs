//! The pairs that are in contact, kept as one bit on each pair that is worth watching.

use fearless_simd::{Level, dispatch, prelude::*, u64x8};

use super::meet::BLOCK;
use super::slots::Slots;
use crate::collision::Pair;
use crate::collision::broad::Lanes;
use crate::level::{Game, SpriteId};
use crate::sim::{Entity, World};

/// The pairs that were in contact during the last tick.
#[derive(Clone, Default)]
pub struct Contacts {
    /// The numbering that `watches` use.
    pub(super) slots: Slots,
    /// By pairing.
    pub(super) watches: Vec<Watch>,
    /// Those that lost their place in a watch when entities were renumbered. The next tick puts them back.
    pub(super) loose: Vec<[Entity; 2]>,
    /// Those that blocking made, and that last until the two have drawn apart.
    pub(super) held: Vec<[Entity; 2]>,
}

impl Contacts {
    /// Every pair, in no fixed order. Either side may have been destroyed since.
    pub fn pairs(&self) -> impl Iterator<Item = [Entity; 2]> {
        let watched = self.watches.iter().flat_map(Watch::contacts);
        watched.map(|pair| pair.items().map(|slot| self.slots.entity(slot))).chain(self.loose.iter().copied())
    }

    /// The memory that a clone takes.
    pub fn bytes(&self) -> usize {
        let lists = self.watches.iter().flat_map(|watch| [&watch.kept, &watch.passing]);
        let watched: usize = lists.map(|list| size_of_val(&list.pairs[..]) + size_of_val(&list.touching[..])).sum();
        watched
            + self.slots.bytes()
            + size_of_val(&self.watches[..])
            + size_of_val(&self.loose[..])
            + size_of_val(&self.held[..])
    }

    /// Renames every pair, as after a reload. Ids must stay the same, and `None` drops the pair.
    pub fn remap(&mut self, mut moved: impl FnMut([Entity; 2]) -> Option<[Entity; 2]>) {
        self.loosen_all();
        for list in [&mut self.loose, &mut self.held] {
            *list = list.iter().copied().filter_map(&mut moved).collect();
        }
    }

    /// Empties one watch into `loose`.
    fn loosen(&mut self, pairing: usize) {
        let watch = &mut self.watches[pairing];
        watch.contacts().for_each(|pair| self.loose.push(pair.items().map(|slot| self.slots.entity(slot))));
        watch.clear();
    }

    pub(super) fn loosen_all(&mut self) {
        (0..self.watches.len()).for_each(|pairing| self.loosen(pairing));
    }

    /// Gives the entities of a sprite that are outside any watch their new rows.
    pub(super) fn renumber(&mut self, sprite: SpriteId, kept: &[u32]) {
        for entity in self.loose.iter_mut().chain(&mut self.held).flatten().filter(|entity| entity.sprite == sprite) {
            entity.row = kept.partition_point(|&row| row < entity.row) as u32;
        }
    }

    /// Gives the slots in one watch their new numbers, and empties it if that upsets their order.
    pub(super) fn rename(&mut self, pairing: usize, moved: impl Fn(u32) -> Option<u32>) {
        let Watch { kept, passing, .. } = &mut self.watches[pairing];
        kept.rename(&moved);
        passing.rename(&moved);
        if !(kept.pairs.is_sorted() && passing.pairs.is_sorted()) {
            self.loosen(pairing);
        }
    }
}

/// The ids of two entities.
#[inline]
pub fn ids(game: &Game, world: &World, [a, b]: [Entity; 2]) -> Pair {
    Pair::new(world.id(game, a), world.id(game, b))
}

/// The ids of every pair that was in contact during the last tick, the lower first, sorted.
pub fn contact_ids(game: &Game, world: &World) -> Vec<[u32; 2]> {
    let mut pairs: Vec<_> = world.contacts.pairs().map(|pair| ids(game, world, pair).items()).collect();
    pairs.sort_unstable();
    pairs
}

/// Every pair of one pairing that may be in contact.
#[derive(Clone, Default)]
pub(super) struct Watch {
    /// The pairs whose leashes meet. They stay until one of the two layers gets new leashes.
    pub kept: Candidates,
    /// The other pairs, listed afresh each tick: those with a stray or a tile, and those that were blocked.
    pub passing: Candidates,
    /// The two layers' epochs when `kept` was listed.
    pub epochs: Option<[u64; 2]>,
    /// Their revisions when the pairs were last tested, unless blocking had a say in that.
    pub revisions: Option<[u64; 2]>,
    /// How many contacts there are.
    pub count: usize,
}

impl Watch {
    fn contacts(&self) -> impl Iterator<Item = Pair> {
        self.kept.contacts().chain(self.passing.contacts())
    }

    pub fn clear(&mut self) {
        self.kept.clear();
        self.passing.clear();
        (self.epochs, self.revisions, self.count) = (None, None, 0);
    }
}

/// A sorted list of pairs, and which of them are in contact.
#[derive(Clone, Default)]
pub(super) struct Candidates {
    pub pairs: Vec<Pair>,
    /// For each block of pairs.
    pub touching: Vec<Lanes>,
}

impl Candidates {
    /// Those in contact, in order.
    pub fn contacts(&self) -> impl Iterator<Item = Pair> {
        self.pairs.chunks(BLOCK).zip(&self.touching).flat_map(|(block, lanes)| lanes.map(|lane| block[lane]))
    }

    /// How many are in contact.
    pub fn count(&self) -> usize {
        self.touching.iter().map(|lanes| lanes.size()).sum()
    }

    pub fn clear(&mut self) {
        self.pairs.clear();
        self.touching.clear();
    }

    /// Gives each slot a new number, and drops the pairs with one that gets none.
    fn rename(&mut self, moved: impl Fn(u32) -> Option<u32>) {
        let mut len = 0;
        for block in 0..self.touching.len() {
            let touched = std::mem::take(&mut self.touching[block]);
            for place in block * BLOCK..self.pairs.len().min((block + 1) * BLOCK) {
                let [a, b] = self.pairs[place].items();
                let (a, b) = (moved(a), moved(b));
                // Which pairs go cannot be guessed, so each is written, and only then kept or not.
                self.pairs[len] = Pair::new(a.unwrap_or(0), b.unwrap_or(0));
                self.touching[len / BLOCK].0 |= u16::from(touched.has(place % BLOCK)) << (len % BLOCK);
                len += usize::from(a.is_some() & b.is_some());
            }
        }
        self.pairs.truncate(len);
        self.touching.truncate(len.div_ceil(BLOCK));
    }

    /// Empties the list, merging those in contact into the sorted `contacts`.
    pub fn release(&mut self, contacts: &mut Vec<Pair>) {
        let mut unmerged = contacts.len();
        let mut end = unmerged + self.count();
        contacts.resize(end, Pair::new(0, 0));
        // From the back, so that it needs no other room.
        for (block, lanes) in self.pairs.chunks(BLOCK).zip(&self.touching).rev() {
            for pair in lanes.rev().map(|lane| block[lane]) {
                while unmerged > 0 && contacts[unmerged - 1] > pair {
                    (unmerged, end) = (unmerged - 1, end - 1);
                    contacts[end] = contacts[unmerged];
                }
                end -= 1;
                contacts[end] = pair;
            }
        }
        self.clear();
    }

    /// Begins to watch newly listed pairs. Those among `contacts` are marked and taken out of it. Both must be sorted.
    pub fn claim(&mut self, contacts: &mut Vec<Pair>) {
        self.touching.resize(self.pairs.len().div_ceil(BLOCK), Lanes(0));
        if !self.pairs.is_empty() && !contacts.is_empty() {
            dispatch!(Level::new(), simd => self.mark(simd, contacts));
        }
    }

    /// A merge that compares each contact with a whole block, and so has one branch a block to guess, not one a pair.
    #[inline(always)]
    fn mark<S: Simd>(&mut self, simd: S, contacts: &mut Vec<Pair>) {
        let (mut next, mut unclaimed) = (0, 0);
        for (block, touching) in self.pairs.chunks(BLOCK).zip(&mut self.touching) {
            let mut keys = [0; BLOCK];
            match block.first_chunk::<BLOCK>() {
                Some(whole) => keys = bytemuck::cast(*whole),
                None => keys[..block.len()].copy_from_slice(bytemuck::cast_slice(block)),
            }
            let (low, high) = (u64x8::from_slice(simd, &keys[..8]), u64x8::from_slice(simd, &keys[8..]));
            let (last, mut found) = (block[block.len() - 1], 0);
            while let Some(&contact) = contacts.get(next).filter(|&&contact| contact <= last) {
                let key: u64 = bytemuck::cast(contact);
                let lane = low.simd_eq(key).to_bitmask() | high.simd_eq(key).to_bitmask() << 8;
                found |= lane;
                if lane == 0 {
                    contacts[unclaimed] = contact;
                    unclaimed += 1;
                }
                next += 1;
            }
            *touching = Lanes(found as u16);
        }
        contacts.drain(unclaimed..next);
    }
}
