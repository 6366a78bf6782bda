//! The spatial index of one layer, which lasts for many ticks.
//!
//! ```text
//! leashed   inside the leash that it was given     found through `index`
//! stray     new, or has left its leash             found through `stray_index`, rebuilt when asked after a move
//! recent    a stray edited since that was built    found by looking through `recent`
//! ```
//!
//! Once the strays have cost as much as indexing everything would, every body gets a new leash. Where that can be
//! foreseen it is done at the end of a tick, so that the next one has only to list the pairs, and neither is long.

use glam::{Vec2, Vec4Swizzles};

use super::bodies::{Bodies, NO_LEASH, Stale};
use super::leash::{Leash, Record};
use crate::collision::broad::Sorter;
use crate::collision::{Aabb, Index};
use crate::level::{Game, SpriteId};
use crate::sim::{Table, World};

/// A stray costs about as much each time it is indexed as this many bodies do in a full rebuild.
const STRAY_COST: usize = 2;
/// One body in this many, or more, counts as many of them.
const MANY: usize = 8;
/// A query looks through this many recent strays, or the square root of all, sooner than index them.
const FEW_RECENT: usize = 32;

/// Where a query finds a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Home {
    Leashed,
    Stray,
    Recent,
}

/// Memory that every layer and pairing borrows in turn.
#[derive(Default)]
pub(super) struct Scratch {
    pub sorter: Sorter,
    keys: Vec<u64>,
    boxes: Vec<Aabb>,
}

/// What layers share.
#[derive(Default)]
pub(super) struct Store {
    pub bodies: Bodies,
    /// By slot.
    pub homes: Vec<Home>,
    pub scratch: Scratch,
}

#[derive(Default)]
pub(super) struct Layer {
    /// Its sprites that have entities.
    pub sprites: Vec<SpriteId>,
    /// Its sprites that stand for tiles.
    pub tiles: Vec<SpriteId>,
    pub index: Index,
    pub stray_index: Index,
    /// Recent ones included.
    pub strays: Vec<u32>,
    pub recent: Vec<u32>,
    /// Goes up whenever a body may have changed.
    pub revision: u64,
    /// Goes up whenever the leashes change.
    pub epoch: u64,
    /// Whether any body has been rough, which makes its pairs slow to test.
    pub rough: bool,
    pub leash: Leash,
    pub record: Record,
    /// Whether many bodies were moving when they got their leashes, and will reach the end of them together.
    restless: bool,
    /// Whether `stray_index` is of no use any more.
    strays_moved: bool,
    /// What strays have cost in this epoch.
    debt: usize,
}

impl Layer {
    pub fn new(game: &Game, sprites: &[SpriteId]) -> Self {
        let (tiles, sprites) = sprites.iter().partition(|&&sprite| game.sprites[sprite].tiles.is_some());
        Self { sprites, tiles, ..Self::default() }
    }

    /// Empties a table's list of edits into its bodies.
    pub fn take_edits(&mut self, game: &Game, store: &mut Store, sprite: SpriteId, table: &mut Table) {
        let stale = &mut store.bodies.tracks[sprite.index()].stale;
        if table.edited.len() > table.rows() {
            *stale = Stale::Everything;
        }
        if *stale == Stale::Everything {
            return table.edited.clear();
        }
        store.make_room(sprite, table.rows());
        for &row in &table.edited {
            let (slot, escaped) = store.bodies.reshape(game, sprite, table, row as usize);
            let home = &mut store.homes[slot as usize];
            match *home {
                Home::Leashed if escaped => self.strays.push(slot),
                Home::Stray => {}
                Home::Leashed | Home::Recent => continue,
            }
            *home = Home::Recent;
            self.recent.push(slot);
        }
        table.edited.clear();
        self.rough |= store.bodies.tracks[sprite.index()].rough;
        self.revision += 1;
    }

    /// Catches up with whatever happened to a whole table at once.
    #[inline]
    pub fn refresh(&mut self, game: &Game, store: &mut Store, sprite: SpriteId, table: &Table) {
        if store.bodies.tracks[sprite.index()].stale == Stale::Nothing {
            return;
        }
        store.make_room(sprite, table.rows());
        store.bodies.refresh(game, sprite, table, |slot| {
            if store.homes[slot as usize] == Home::Leashed {
                store.homes[slot as usize] = Home::Stray;
                self.strays.push(slot);
            }
        });
        self.rough |= store.bodies.tracks[sprite.index()].rough;
        self.strays_moved |= !self.strays.is_empty();
        self.revision += 1;
    }

    /// Whether queries have to wait for [`Self::tidy`].
    #[inline]
    pub fn is_untidy(&self) -> bool {
        self.strays_moved || (self.recent.len() > FEW_RECENT && self.recent.len().pow(2) > self.strays.len())
    }

    /// Puts every body in one of the two indexes. All its tables must be up to date.
    pub fn tidy(&mut self, world: &World, store: &mut Store) {
        if self.strays.is_empty() {
            return;
        }
        let (live, cost) = (self.live(world), self.strays.len() * STRAY_COST);
        self.debt += cost;
        if cost >= live || self.debt >= 2 * live {
            return self.renew(world, store, false);
        }
        if !self.strays_moved && self.recent.is_empty() {
            return;
        }
        self.recent.drain(..).for_each(|slot| store.homes[slot as usize] = Home::Stray);
        let Scratch { sorter, keys, boxes } = &mut store.scratch;
        boxes.clear();
        boxes.extend(self.strays.iter().map(|&slot| store.bodies.all[slot as usize].bounds()));
        self.stray_index.rebuild(boxes, 0..boxes.len() as u32, keys, sorter);
        self.stray_index.rename(|nth| Some(self.strays[nth as usize]));
        self.strays_moved = false;
    }

    /// Renews the leashes if the next tick would be too late for them, and returns whether it did.
    pub fn renew_ahead(&mut self, world: &World, store: &mut Store) -> bool {
        let expiring = self.restless && self.leash.ends_at(self.record.age);
        // Going on pays only while one more tick costs less than the mean of this epoch's, its rebuild included.
        let dear = || self.strays.len() * STRAY_COST * (self.record.age as usize + 2) >= self.live(world) + self.debt;
        let due = expiring || (!self.strays.is_empty() && dear());
        if due {
            self.renew(world, store, expiring);
        }
        due
    }

    fn live(&self, world: &World) -> usize {
        self.sprites.iter().map(|&sprite| world.tables[sprite].live).sum()
    }

    fn renew(&mut self, world: &World, store: &mut Store, expiring: bool) {
        let escaped = self.strays.iter().filter(|&&slot| store.bodies.leashes[slot as usize] != NO_LEASH);
        self.leash.learn(self.record, self.live(world), expiring || escaped.count() * 2 > self.strays.len());
        self.reindex(world, store);
    }

    /// Follows a compaction, which gave each slot a new number or none.
    pub fn rename(&mut self, moved: impl Fn(u32) -> Option<u32>) {
        self.index.rename(&moved);
        for slots in [&mut self.strays, &mut self.recent] {
            slots.retain_mut(|slot| moved(*slot).map(|new| *slot = new).is_some());
        }
        self.stray_index.clear();
        self.strays_moved = !self.strays.is_empty();
    }

    /// Gives every body a new leash. All its tables must be up to date.
    pub fn reindex(&mut self, world: &World, store: &mut Store) {
        let Store { bodies: Bodies { all, leashes, tracks, .. }, homes, scratch } = store;
        let (dt, mut moving) = (world.dt(false) as f32, 0);
        for &sprite in &self.sprites {
            let velocities = &world.tables[sprite].velocity;
            tracks[sprite.index()].slots().enumerate().for_each(|(row, slot)| {
                let body = &all[slot as usize];
                let step = velocities.get(row).filter(|_| body.exists()).map(|&velocity| match velocity {
                    // What is carried or attached moves without a velocity.
                    Vec2::ZERO => body.path.xy() - body.path.zw(),
                    _ => velocity * dt,
                });
                moving += usize::from(step.is_some_and(|step| step != Vec2::ZERO));
                leashes[slot as usize] = step.map_or(NO_LEASH, |step| self.leash.around(body.bounds(), step));
            });
        }
        let slots = self.sprites.iter().flat_map(|sprite| tracks[sprite.index()].slots());
        self.index.rebuild(leashes, slots, &mut scratch.keys, &mut scratch.sorter);
        self.restless = moving * MANY > self.index.len();
        self.stray_index.clear();
        self.strays.drain(..).for_each(|slot| homes[slot as usize] = Home::Leashed);
        self.recent.clear();
        (self.strays_moved, self.debt, self.record.age) = (false, 0, 0);
        self.epoch += 1;
        self.revision += 1;
    }
}

impl Store {
    /// Moves what is kept by slot to follow a compaction, and notes each old row's new slot in `new_slots`.
    pub fn rows_moved(&mut self, sprite: SpriteId, kept: &[u32], new_slots: &mut Vec<Option<u32>>) {
        let rows = kept.last().map_or(0, |&last| last as usize + 1);
        self.make_room(sprite, rows);
        new_slots.clear();
        new_slots.resize(rows, None);
        let (Bodies { leashes, tracks, .. }, homes) = (&mut self.bodies, &mut self.homes);
        let track = &tracks[sprite.index()];
        for (row, &old_row) in kept.iter().enumerate() {
            let (slot, old) = (track.slot(row), track.slot(old_row as usize));
            (leashes[slot], homes[slot]) = (leashes[old], homes[old]);
            new_slots[old_row as usize] = Some(slot as u32);
        }
        for slot in track.slots().skip(kept.len()) {
            (leashes[slot as usize], homes[slot as usize]) = (NO_LEASH, Home::Leashed);
        }
    }

    fn make_room(&mut self, sprite: SpriteId, rows: usize) {
        self.bodies.make_room(sprite, rows);
        self.homes.resize(self.bodies.all.len(), Home::Leashed);
    }
}
