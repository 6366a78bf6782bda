//! Numbers every entity and tile, so that a pair of them fits in one word.

use crate::level::{Game, SpriteId};
use crate::sim::{Entity, FIRST_TILE_ID};

/// Rows get their slots this many at a time, so that a table can grow without renumbering any other.
pub(super) const PAGE: usize = 16;

/// Who is in each slot. A tile's slot is its id.
#[derive(Clone, Default)]
pub(super) struct Slots {
    /// The first entity of each page.
    pages: Vec<Entity>,
    /// The first slot of each sprite that stands for tiles, ascending.
    tiles: Vec<(u32, SpriteId)>,
}

impl Slots {
    pub fn new(game: &Game) -> Self {
        let first_slot =
            |sprite: SpriteId| Some((FIRST_TILE_ID + game.sprites[sprite].tiles.as_ref()?.first_key, sprite));
        let mut tiles: Vec<_> = game.sprite_ids().filter_map(first_slot).collect();
        tiles.sort_unstable();
        Self { pages: Vec::new(), tiles }
    }

    /// How many slots entities have.
    pub fn len(&self) -> usize {
        self.pages.len() * PAGE
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.pages[..]) + size_of_val(&self.tiles[..])
    }

    /// Gives a page to `first` and the rows after it, and returns its first slot.
    pub fn add_page(&mut self, first: Entity) -> u32 {
        self.pages.push(first);
        (self.len() - PAGE) as u32
    }

    /// Brings a copy up to date with the numbering that it was made from.
    pub fn follow(&mut self, original: &Self) {
        self.pages.extend_from_slice(&original.pages[self.pages.len()..]);
    }

    #[inline]
    pub fn entity(&self, slot: u32) -> Entity {
        if let Some(first) = self.pages.get(slot as usize / PAGE) {
            return Entity { sprite: first.sprite, row: first.row + slot % PAGE as u32 };
        }
        let (first, sprite) = self.tiles[self.tiles.partition_point(|&(first, _)| first <= slot) - 1];
        Entity { sprite, row: slot - first }
    }
}
