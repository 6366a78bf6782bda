//! Keeps a [`Body`] for each row of the tables that collide or are asked about.

use glam::Vec2;

use super::body::{self, Body};
use super::slots::{PAGE, Slots};
use crate::collision::Aabb;
use crate::level::{Game, SpriteId};
use crate::sim::{Entity, FIRST_TILE_ID, Table};

/// The leash of a slot that is in no index. Any body leaves it, and it meets no other.
pub(super) const NO_LEASH: Aabb = Aabb { min: Vec2::INFINITY, max: Vec2::NEG_INFINITY };

/// What is out of date in all the bodies of a table.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Stale {
    Nothing,
    Paths,
    /// The paths, and the angles of the rows that spin.
    Turns,
    #[default]
    Everything,
}

/// What is kept for one table.
#[derive(Default)]
pub(super) struct Track {
    pub stale: Stale,
    /// The first slot of each page of rows.
    pages: Vec<u32>,
    /// From each row's position to its body's centre. Rows beyond the end have none.
    offsets: Vec<Vec2>,
    /// No offset is longer than this.
    pub max_offset: f32,
    /// Whether any body has been rough, which makes its pairs slow to test.
    pub rough: bool,
}

impl Track {
    /// Its slots in order of row, spare ones included.
    pub fn slots(&self) -> impl Iterator<Item = u32> {
        self.pages.iter().flat_map(|&first| first..first + PAGE as u32)
    }

    #[inline]
    pub fn slot(&self, row: usize) -> usize {
        self.pages[row / PAGE] as usize + row % PAGE
    }
}

#[derive(Default)]
pub(super) struct Bodies {
    pub slots: Slots,
    /// By slot.
    pub all: Vec<Body>,
    /// By slot: the box under which it is indexed, with room for its next few moves.
    pub leashes: Vec<Aabb>,
    /// By sprite.
    pub tracks: Vec<Track>,
}

impl Bodies {
    pub fn new(game: &Game) -> Self {
        let tracks = game.sprite_ids().map(|_| Track::default()).collect();
        Self { slots: Slots::new(game), tracks, ..Self::default() }
    }

    /// The slot of a tile, or of an entity whose table is up to date.
    pub fn slot(&self, game: &Game, entity: Entity) -> u32 {
        match &game.sprites[entity.sprite].tiles {
            Some(tiles) => FIRST_TILE_ID + tiles.first_key + entity.row,
            None => self.tracks[entity.sprite.index()].slot(entity.row as usize) as u32,
        }
    }

    /// Whether two slots have leashes that meet. Tiles have none.
    #[inline]
    pub fn leashes_meet(&self, [a, b]: [u32; 2]) -> bool {
        self.leashes.get(a as usize).zip(self.leashes.get(b as usize)).is_some_and(|(a, b)| a.meets(b))
    }

    /// Gives slots to the rows that have none.
    pub fn make_room(&mut self, sprite: SpriteId, rows: usize) {
        let pages = &mut self.tracks[sprite.index()].pages;
        for row in (pages.len() * PAGE..rows).step_by(PAGE) {
            pages.push(self.slots.add_page(Entity { sprite, row: row as u32 }));
        }
        self.all.resize(self.slots.len(), Body::NONE);
        self.leashes.resize(self.slots.len(), NO_LEASH);
    }

    /// Works out one row's body afresh. Returns its slot, and whether it is off its leash.
    #[inline]
    pub fn reshape(&mut self, game: &Game, sprite: SpriteId, table: &Table, row: usize) -> (u32, bool) {
        let track = &mut self.tracks[sprite.index()];
        let (body, offset) = Body::of(game, table, row);
        if offset != Vec2::ZERO && track.offsets.len() <= row {
            track.offsets.resize(table.rows(), Vec2::ZERO);
        }
        if let Some(kept) = track.offsets.get_mut(row) {
            *kept = offset;
            track.max_offset = track.max_offset.max(offset.abs().element_sum());
        }
        track.rough |= body.is_rough();
        let slot = track.slot(row);
        self.all[slot] = body;
        (slot as u32, body.leaves(&self.leashes[slot]))
    }

    /// Brings all that is stale in a table up to date, and reports each slot that is off its leash.
    pub fn refresh(&mut self, game: &Game, sprite: SpriteId, table: &Table, mut escaped: impl FnMut(u32)) {
        match std::mem::replace(&mut self.tracks[sprite.index()].stale, Stale::Nothing) {
            Stale::Nothing => {}
            Stale::Paths => self.follow(sprite, table, escaped),
            Stale::Turns => {
                for row in (0..table.rows()).filter(|&row| table.spin[row] != 0.0) {
                    let track = &self.tracks[sprite.index()];
                    let centred = track.offsets.get(row).is_none_or(|&offset| offset == Vec2::ZERO);
                    // A centred disc holds at any angle, but at 0 a box has a better body.
                    if !(centred && self.all[track.slot(row)].is_disc()) || table.angle[row] == 0.0 {
                        self.reshape(game, sprite, table, row);
                    }
                }
                self.follow(sprite, table, escaped);
            }
            Stale::Everything => {
                for row in 0..table.rows() {
                    if let (slot, true) = self.reshape(game, sprite, table, row) {
                        escaped(slot);
                    }
                }
                let track = &self.tracks[sprite.index()];
                (table.rows()..track.pages.len() * PAGE).for_each(|row| self.all[track.slot(row)] = Body::NONE);
            }
        }
    }

    fn follow(&mut self, sprite: SpriteId, table: &Table, mut escaped: impl FnMut(u32)) {
        let track = &self.tracks[sprite.index()];
        let moves = table.position.chunks(PAGE).zip(table.last_position.chunks(PAGE));
        for (page, (&first, (ends, starts))) in track.pages.iter().zip(moves).enumerate() {
            let bodies = self.all[first as usize..][..PAGE].iter_mut().zip(&self.leashes[first as usize..][..PAGE]);
            for (lane, ((body, leash), (&end, &start))) in bodies.zip(ends.iter().zip(starts)).enumerate() {
                let offset = track.offsets.get(page * PAGE + lane).copied().unwrap_or_default();
                body.path = body::path(end, start, offset);
                if body.leaves(leash) {
                    escaped(first + lane as u32);
                }
            }
        }
    }
}
