//! Which placement of a level's new version each old one has become: by name, then content, then order among its sprite's.

use std::collections::BTreeMap;
use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3Default;

use super::settings::{Key, written};
use crate::level::{Action, Game, Placement, RuleId};
use crate::sim::Origin;

/// What a placement has become.
#[derive(Clone, Copy)]
pub(super) struct Successor<T> {
    pub new: T,
    /// Whether the two say different things.
    pub edited: bool,
}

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
        let placed = pair_up(games.map(|game| game.placements.iter().map(|it| likenesses(game, it)).collect()));
        let sites = games.map(|game| spawns(game).map(|(site, _)| site).collect::<Vec<_>>());
        let pairs = pair_up(games.map(|game| spawns(game).map(|(_, it)| likenesses(game, it)).collect()));
        let spawns = sites[0].iter().zip(pairs).filter_map(|(&site, successor)| {
            successor.map(|Successor { new, edited }| (site, Successor { new: sites[1][new as usize], edited }))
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

/// Hashes under which two placements count as one, the closest first.
type Likenesses = [Option<u64>; 3];

/// All that it says, which includes its name; its name; and its sprite.
fn likenesses(game: &Game, placement: &Placement) -> Likenesses {
    let sprite = &game.sprites[placement.sprite];
    let of_sprite = xxhash_rust::xxh3::xxh3_64(sprite.name.as_bytes());
    let hash = |bytes: &[u8], seed| xxhash_rust::xxh3::xxh3_64_with_seed(bytes, seed);
    let numbers = placement.numbers.iter().map(|(prop, number)| (prop as u64) << 32 | u64::from(number.to_bits()));
    let mut content = numbers.fold(of_sprite, |seed, number| hash(&number.to_le_bytes(), seed));
    let mut name = None;
    if let Some(extra) = &placement.extra {
        name = extra.name.map(|name| hash(game.tags[name].name.as_bytes(), of_sprite));
        let mut hasher = Xxh3Default::new();
        (content, name, extra.color, extra.count.as_ref().map(|count| written(game, count))).hash(&mut hasher);
        extra.settings.iter().for_each(|it| (Key::of(sprite, it.field), written(game, &it.value)).hash(&mut hasher));
        content = hasher.finish();
    }
    [Some(content), name, Some(of_sprite)]
}

/// For each of the first list, its match in the second. Those that are equally alike pair up in order.
fn pair_up(lists: [Vec<Likenesses>; 2]) -> Vec<Option<Successor<u32>>> {
    let mut successors = vec![None; lists[0].len()];
    let mut taken = [vec![false; lists[0].len()], vec![false; lists[1].len()]];
    for closeness in 0..3 {
        let [old, new] = [0, 1].map(|side| {
            let free = lists[side].iter().zip(0..).filter(|&(_, index)| !taken[side][index as usize]);
            let mut keyed: Vec<(u64, u32)> = free.filter_map(|(it, index)| Some((it[closeness]?, index))).collect();
            keyed.sort_unstable();
            keyed
        });
        let mut new = new.into_iter().peekable();
        for (key, old) in old {
            while new.next_if(|&(other, _)| other < key).is_some() {}
            if let Some((_, new)) = new.next_if(|&(other, _)| other == key) {
                successors[old as usize] = Some(Successor { new, edited: closeness > 0 });
                (taken[0][old as usize], taken[1][new as usize]) = (true, true);
            }
        }
    }
    successors
}
