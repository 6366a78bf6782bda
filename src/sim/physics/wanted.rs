//! Which of a tag's entities a search finds through the indexes, and which it looks at one by one.

use crate::level::{Game, SpriteId, TagId};
use crate::sim::{Entity, World};

/// No more entities than this are searched without the index, where they may be lost among thousands of others.
pub(super) const FEW_ROWS: usize = 16;

#[derive(Clone, Copy)]
pub(super) struct Wanted {
    pub tag: TagId,
    /// Whether more than a few entities carry it by their name alone.
    pub is_common_name: bool,
}

impl Wanted {
    #[inline]
    pub fn new(game: &Game, world: &World, tag: TagId) -> Self {
        let is_name = !game.tags[tag].named_in.is_empty();
        Self { tag, is_common_name: is_name && world.only_named(game, tag).nth(FEW_ROWS).is_some() }
    }

    /// The sprites whose entities are looked for in the indexes.
    #[inline]
    pub fn sprites(self, game: &Game) -> impl Iterator<Item = SpriteId> {
        let tag = &game.tags[self.tag];
        tag.sprites.iter().chain(if self.is_common_name { &tag.named_in[..] } else { &[] }).copied()
    }

    /// Whether an entity that an index has found is one of those.
    #[inline]
    pub fn is_indexed(self, game: &Game, world: &World, entity: Entity) -> bool {
        game.sprites[entity.sprite].tags.contains(&self.tag) || (self.is_common_name && world.name(entity) == self.tag)
    }

    /// The rest of the live ones.
    pub fn unindexed<'a>(self, game: &'a Game, world: &'a World) -> impl Iterator<Item = Entity> + 'a {
        let named = world.only_named(game, self.tag).take(if self.is_common_name { 0 } else { FEW_ROWS });
        named.filter_map(|handle| world.find(game, handle))
    }
}
