//! What the indices of one version of a level are in the next. Things are the same if their names are, and rules if
//! their texts are, or else their events.

use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap};

use super::matching::pair_up;
use crate::level::{Game, RuleId, Slot, SpriteId, TagId};
use crate::sim::Handle;

/// Each holds the new index, by the old.
pub(super) struct Renaming {
    sprites: Vec<Option<u32>>,
    tags: Vec<Option<u32>>,
    rules: Vec<Option<u32>>,
}

impl Renaming {
    pub fn between(old: &Game, new: &Game) -> Self {
        let games = [old, new];
        let rules = pair_up(games.map(|game| game.rules.len()), |side, nth| {
            let (game, rule) = (games[side], &games[side].rules[nth]);
            let owner = rule.owner.map(|it| (&game.sprites[it].name, game.sprites[it].variant));
            let [whole, event] = rule.wording.map(|wording| FxBuildHasher.hash_one((owner, wording)));
            [Some(whole), None, Some(event)]
        });
        Self {
            sprites: positions(
                games.map(|game| game.sprites.iter().map(|it| (&it.name, it.variant, it.tiles.is_some()))),
            ),
            tags: positions(games.map(|game| game.tags.iter().map(|tag| &tag.name))),
            rules: Vec::from_iter(rules.into_iter().map(|successor| Some(successor?.new))),
        }
    }

    pub fn sprite(&self, old: SpriteId) -> Option<SpriteId> {
        self.sprites.get(old.index())?.map(SpriteId)
    }

    /// [`TagId::NONE`] if it is gone.
    pub fn tag(&self, old: TagId) -> TagId {
        self.tags.get(old.index()).and_then(|&new| new).map_or(TagId::NONE, TagId)
    }

    pub fn rule(&self, old: RuleId) -> Option<RuleId> {
        self.rules[old.index()].map(RuleId)
    }

    /// For the level and for each sprite, by its new id, how its slots carry over.
    pub fn slots(&self, old: &Game, new: &Game) -> FxHashMap<Option<SpriteId>, Slots> {
        let sprites = old.sprite_ids().filter_map(|id| Some((&old.sprites[id], self.sprite(id)?)));
        let mut all =
            FxHashMap::from_iter(sprites.map(|(it, id)| (Some(id), Slots::between(&it.slots, &new.sprites[id].slots))));
        all.insert(None, Slots::between(&old.slots, &new.slots));
        let unmatched = new.rules.iter().map(|rule| (rule, [None; 2]));
        let matched =
            old.rules.iter().zip(&self.rules).filter_map(|(it, &id)| Some((&new.rules[RuleId(id?)], it.slots())));
        for (rule, sources) in unmatched.chain(matched) {
            for (slot, source) in rule.slots().into_iter().zip(sources) {
                if let Some((slot, slots)) = slot.zip(all.get_mut(&rule.owner)) {
                    slots.sources[slot as usize] = source;
                }
            }
        }
        all
    }

    pub fn handle(&self, old: Handle) -> Option<Handle> {
        Some(Handle { sprite: self.sprite(old.sprite)?, ..old })
    }
}

/// Where each key of the first list stands in the second.
fn positions<K: Hash + Eq>([first, second]: [impl Iterator<Item = K>; 2]) -> Vec<Option<u32>> {
    let positions: FxHashMap<_, _> = second.zip(0..).collect();
    first.map(|key| positions.get(&key).copied()).collect()
}

/// Where each new slot of a sprite, or of the level, finds its old value.
pub(super) struct Slots {
    sources: Vec<Option<u32>>,
    old_stride: usize,
}

impl Slots {
    fn between(old: &[Slot], new: &[Slot]) -> Self {
        let sources = positions([new, old].map(|slots| slots.iter().map(|slot| &slot.key)));
        Self { sources, old_stride: old.len() }
    }

    /// What an old slot has become.
    pub fn successor(&self, old_slot: u32) -> Option<u32> {
        self.sources.iter().position(|&source| source == Some(old_slot)).map(|slot| slot as u32)
    }

    /// Lays `rows` rows of values out anew. A new slot starts at 0.
    pub fn carry(&self, values: Vec<f64>, rows: usize) -> Vec<f64> {
        if self.sources.iter().copied().eq((0..self.old_stride as u32).map(Some)) {
            return values;
        }
        let value = |row: usize, source: &Option<u32>| source.map(|slot| values[row * self.old_stride + slot as usize]);
        (0..rows).flat_map(|row| self.sources.iter().map(move |source| value(row, source).unwrap_or(0.0))).collect()
    }
}
