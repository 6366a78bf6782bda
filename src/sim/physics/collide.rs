//! Finds a tick's contacts, pairing by pairing.
//!
//! Most of a tick's candidate pairs are those of the tick before, so they are kept, each with a bit that says whether
//! it touched. A bit that flips is an `Enter` or an `Exit`. Only when a list is replaced does it take a sort and a merge.

use rustc_hash::FxHashMap;

use super::bodies::Bodies;
use super::contacts::{Contacts, Watch};
use super::events::{Change, Changes};
use super::held::{self, Held};
use super::layer::{Layer, Scratch, Store};
use super::leash::Leash;
use super::scan::Scan;
use super::{Breach, ContactEvent, MAX_CONTACTS, Space, candidates};
use crate::collision::broad::Sorter;
use crate::collision::{Pair, TooManyPairs};
use crate::level::{Game, Phase};
use crate::sim::{Entity, World};

/// Where even this many pairs have bounds that meet, the contacts are taken to be too many without counting them.
const MAX_CANDIDATES: usize = 2 * MAX_CONTACTS;

/// What finding contacts keeps between ticks, most of it only for its memory.
#[derive(Default)]
pub(super) struct Collider {
    /// Whether the world's contacts use this space's slots.
    adopted: bool,
    /// Whether this tick has rebuilt an index or a list of leashed pairs.
    pub busy: bool,
    /// The pairing of each two layers, the lower first.
    pairings: FxHashMap<[u32; 2], usize>,
    /// By layer.
    pairings_of: Vec<Vec<usize>>,
    /// By pairing: the last tick's contacts that are in no list at present.
    unlisted: Vec<Vec<Pair>>,
    held: Vec<Held>,
    changes: Changes,
    shares: Vec<Vec<Change>>,
}

impl Collider {
    pub fn new(game: &Game) -> Self {
        let pairings = game.pairings.iter().enumerate().map(|(nth, pairing)| (pairing.layers, nth)).collect();
        let mut pairings_of = vec![Vec::new(); game.layers.len()];
        for (nth, pairing) in game.pairings.iter().enumerate() {
            pairing.layers.iter().for_each(|&layer| pairings_of[layer as usize].push(nth));
        }
        pairings_of.iter_mut().for_each(Vec::dedup);
        Self { pairings, pairings_of, unlisted: vec![Vec::new(); game.pairings.len()], ..Self::default() }
    }

    /// Takes the contacts out of their watches if those use the slots of another space.
    pub fn loosen_foreign(&self, contacts: &mut Contacts) {
        if !self.adopted {
            contacts.loosen_all();
        }
    }

    /// The pairings that a layer is in and that have watches.
    pub fn pairings_of(&self, layer: usize) -> impl Iterator<Item = usize> {
        self.pairings_of.get(layer).filter(|_| self.adopted).into_iter().flatten().copied()
    }
}

/// The pairing and the slots of two entities, if they are tested against each other.
#[inline]
fn locate(
    game: &Game,
    pairings: &FxHashMap<[u32; 2], usize>,
    bodies: &Bodies,
    [a, b]: [Entity; 2],
) -> Option<(usize, Pair)> {
    let layers = Pair::new(game.sprites[a.sprite].layer?, game.sprites[b.sprite].layer?).items();
    Some((*pairings.get(&layers)?, Pair::new(bodies.slot(game, a), bodies.slot(game, b))))
}

pub(super) fn collide(
    game: &Game,
    world: &mut World,
    space: &mut Space,
    events: &mut Vec<ContactEvent>,
) -> Result<(), Breach> {
    space.collider.busy = false;
    for layer in 0..game.layers.len() {
        space.layers[layer].record.age += 1;
        space.tidy(game, world, layer);
        (space.layers[layer].record.candidates, space.layers[layer].record.contacts) = (0, 0);
    }
    let mut contacts = std::mem::take(&mut world.contacts);
    space.adopt(game, &mut contacts);
    space.gather_held(game, world, &mut contacts);

    let (mut outcome, mut listed, mut count) = (Ok(()), 0, 0);
    for (pairing, watch) in contacts.watches.iter_mut().enumerate() {
        let fits = space.update(game, world, pairing, watch, MAX_CANDIDATES.saturating_sub(listed)).is_ok();
        listed += watch.kept.pairs.len() + watch.passing.pairs.len();
        count += watch.count;
        if !fits || count > MAX_CONTACTS {
            let sprites = game.pairings[pairing].layers.iter().flat_map(|&layer| &game.layers[layer as usize].sprites);
            let most_numerous = sprites.max_by_key(|&&sprite| world.tables[sprite].live);
            outcome = outcome.and(Err(Breach::Crowded(most_numerous.copied().unwrap_or_default())));
        }
        let unlisted = space.collider.unlisted[pairing].drain(..);
        contacts.loose.extend(unlisted.map(|pair| pair.items().map(|slot| contacts.slots.entity(slot))));
    }

    let Space { collider: Collider { pairings, held, changes, .. }, store: Store { bodies, scratch, .. }, .. } = space;
    let blocked = |entities| {
        let key = locate(game, pairings, bodies, entities)?;
        held[held.binary_search_by_key(&key, |held| (held.pairing, held.pair)).ok()?].blocked
    };
    if outcome.is_err() {
        changes.found.clear();
    }
    changes.drain((game, world), &bodies.slots, blocked, &mut scratch.sorter, events);
    world.contacts = contacts;
    for layer in &mut space.layers[..game.layers.len()] {
        space.collider.busy |= layer.renew_ahead(world, &mut space.store);
    }
    outcome
}

impl Space {
    /// Makes the contacts use this space's slots, and hands each loose one to its pairing.
    fn adopt(&mut self, game: &Game, contacts: &mut Contacts) {
        let (Collider { adopted, pairings, unlisted, .. }, bodies) = (&mut self.collider, &self.store.bodies);
        if !std::mem::replace(adopted, true) {
            contacts.loosen_all();
            contacts.watches.resize_with(game.pairings.len(), Watch::default);
            contacts.slots = bodies.slots.clone();
        }
        contacts.slots.follow(&bodies.slots);
        for (pairing, pair) in contacts.loose.drain(..).filter_map(|entities| locate(game, pairings, bodies, entities))
        {
            unlisted[pairing].push(pair);
        }
    }

    fn gather_held(&mut self, game: &Game, world: &World, contacts: &mut Contacts) {
        let (Collider { pairings, held, .. }, bodies) = (&mut self.collider, &self.store.bodies);
        let entities = |held: &Held| held.pair.items().map(|slot| bodies.slots.entity(slot));
        held::gather(world, &self.blocked, &contacts.held, |pair| locate(game, pairings, bodies, pair), held);
        held.retain(|held| held.blocked.is_some() || held::lingers(game, world, entities(held)));
        contacts.held.clear();
        contacts.held.extend(held.iter().map(entities));
        self.blocked.clear();
    }

    /// Brings the contacts of one pairing up to date. If it has over `limit` candidates, they are left in `unlisted`.
    fn update(
        &mut self,
        game: &Game,
        world: &World,
        pairing: usize,
        watch: &mut Watch,
        limit: usize,
    ) -> Result<(), TooManyPairs> {
        let sides = game.pairings[pairing].layers.map(|layer| layer as usize);
        let held = &self.collider.held;
        let held =
            held.partition_point(|held| held.pairing < pairing)..held.partition_point(|held| held.pairing <= pairing);
        let interest = game.pairings[pairing].interest;
        let unchanged = watch.revisions == Some(sides.map(|side| self.layers[side].revision));
        if unchanged && held.is_empty() && !(interest.touching && watch.count > 0) {
            return Ok(());
        }
        while let Err(error) = self.list(game, world, pairing, watch, held.clone(), limit) {
            watch.kept.release(&mut self.collider.unlisted[pairing]);
            watch.clear();
            // It may be only the room for moving that made so many.
            let side = sides.into_iter().find(|&side| !self.layers[side].leash.is_tight()).ok_or(error)?;
            self.layers[side].leash = Leash::TIGHT;
            self.layers[side].reindex(world, &mut self.store);
        }

        let (Collider { held: all_held, unlisted, changes, shares, .. }, bodies) =
            (&mut self.collider, &self.store.bodies);
        let ended = unlisted[pairing].drain(..).filter(|_| interest.exit);
        changes.found.extend(ended.map(|pair| Change {
            pair,
            time: 0.0,
            phase: Phase::Exit,
            geometry: interest.geometry,
        }));
        let is_rough = |layer: &Layer| !layer.tiles.is_empty() || layer.rough;
        let rough = sides.iter().any(|&side| is_rough(&self.layers[side]));
        let scan = Scan { game, world, bodies, interest, held: &all_held[held], rough };
        let kept = scan.run(&mut watch.kept, &mut changes.found, shares);
        watch.count = kept + scan.run(&mut watch.passing, &mut changes.found, shares);
        watch.revisions = scan.held.is_empty().then(|| sides.map(|side| self.layers[side].revision));
        for &side in &sides[..if sides[0] == sides[1] { 1 } else { 2 }] {
            self.layers[side].record.candidates += watch.kept.pairs.len();
            self.layers[side].record.contacts += kept;
        }
        Ok(())
    }

    /// Renews the lists of a watch. The contacts that are on them no longer are left in `unlisted`.
    fn list(
        &mut self,
        game: &Game,
        world: &World,
        pairing: usize,
        watch: &mut Watch,
        held: std::ops::Range<usize>,
        limit: usize,
    ) -> Result<(), TooManyPairs> {
        let Store { bodies, scratch: Scratch { sorter, .. }, .. } = &mut self.store;
        let unlisted = &mut self.collider.unlisted[pairing];
        let sides = game.pairings[pairing].layers.map(|layer| &self.layers[layer as usize]);
        let epochs = Some(sides.map(|layer| layer.epoch));
        let slot_bits = bodies.all.len().next_power_of_two().ilog2();
        let any_bits = if sides.iter().all(|layer| layer.tiles.is_empty()) { slot_bits } else { u32::BITS };

        sort(sorter, unlisted, [slot_bits, any_bits]);
        watch.passing.release(unlisted);
        if watch.epochs != epochs {
            watch.kept.release(unlisted);
            candidates::leashed(sides, &mut watch.kept.pairs, limit)?;
            sort(sorter, &mut watch.kept.pairs, [slot_bits; 2]);
            watch.kept.claim(unlisted);
            self.collider.busy = true;
        }
        let passing = &mut watch.passing.pairs;
        candidates::straying(sides, passing, limit)?;
        candidates::tiled((game, world), bodies, sides, passing, limit)?;
        passing.extend(self.collider.held[held].iter().map(|held| held.pair));
        // A stray also meets its own old leash.
        passing.retain(|pair| pair.items()[0] != pair.items()[1] && !bodies.leashes_meet(pair.items()));
        sort(sorter, passing, [slot_bits, any_bits]);
        passing.dedup();
        watch.passing.claim(unlisted);
        watch.epochs = epochs;
        Ok(())
    }
}

/// Sorts pairs whose lower and higher items have so many bits.
fn sort(sorter: &mut Sorter, pairs: &mut [Pair], [lower, higher]: [u32; 2]) {
    sorter.sort(bytemuck::cast_slice_mut(pairs), lower, higher);
}
