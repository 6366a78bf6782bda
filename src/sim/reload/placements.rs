//! Which placement of a level's new version each old one has become: by name, then content, then order among its sprite's.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::matching::{Likenesses, Successor, pair_up};
use super::settings::{Key, written};
use crate::level::{Action, Game, Placement, RuleId};
use crate::sim::Origin;

/// A `Spawn`, by its rule and its place among the rule's actions.
type SpawnSite = (RuleId, u32);

pub(super) struct Successors {
    /// By old index.
    pub placed: Vec<Option<Successor<u32>>>,
    spawns: BTreeMap<SpawnSite, Successor<SpawnSite>>,
}

impl Successors {
    pub fn between(old: &Game, new: &Game) -> Self {
        let games = [old, new];
        let placed = pair_up(games.map(|game| game.placements.len()), |side, nth| {
            likenesses(games[side], &games[side].placements[nth])
        });
        let sites = games.map(|game| spawns(game).collect::<Vec<_>>());
        let pairs = pair_up(sites.each_ref().map(Vec::len), |side, nth| likenesses(games[side], sites[side][nth].1));
        let spawns = sites[0].iter().zip(pairs).filter_map(|(&(site, _), successor)| {
            successor.map(|Successor { new, edited }| (site, Successor { new: sites[1][new as usize].0, edited }))
        });
        Self { placed, spawns: spawns.collect() }
    }

    pub fn of(&self, origin: Origin) -> Option<Successor<Origin>> {
        match origin {
            Origin::Placed { placement, index } => self.placed[placement as usize]
                .map(|Successor { new, edited }| Successor { new: Origin::Placed { placement: new, index }, edited }),
            Origin::Spawned { rule, action } => self.spawns.get(&(rule, action)).map(|successor| {
                let (rule, action) = successor.new;
                Successor { new: Origin::Spawned { rule, action }, edited: successor.edited }
            }),
            Origin::Unknown => None,
        }
    }
}

fn spawns(game: &Game) -> impl Iterator<Item = (SpawnSite, &Placement)> {
    game.rules.iter().zip(0..).flat_map(|(rule, id)| {
        rule.actions.iter().zip(0..).filter_map(move |(action, index)| match action {
            Action::Spawn(spawn) => Some(((RuleId(id), index), &spawn.placement)),
            _ => None,
        })
    })
}

/// All that it says, which includes its name; its name; and its sprite.
fn likenesses(game: &Game, placement: &Placement) -> Likenesses {
    let sprite = &game.sprites[placement.sprite];
    let of_sprite = xxhash_rust::xxh3::xxh3_64(sprite.name.as_bytes());
    let hash = |bytes: &[u8], seed| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, seed);
    let mut content = placement.numbers.hash(of_sprite);
    let mut name = None;
    if let Some(extra) = &placement.extra {
        name = extra.name.map(|name| hash(game.tags[name].name.as_bytes(), of_sprite));
        let mut hasher = Xxh3Default::new();
        (content, name, extra.color, extra.count.as_ref().map(written)).hash(&mut hasher);
        extra.settings.iter().for_each(|it| (Key::of(sprite, it.field), written(&it.value)).hash(&mut hasher));
        content = hasher.finish();
    }
    [Some(content), name, Some(of_sprite)]
}
