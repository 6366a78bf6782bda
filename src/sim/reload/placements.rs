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

/// Hashes under which two placements count as one, the closest first.
type Likenesses = [Option<u64>; 3];

/// All that it says, which includes its name; its name; and its sprite.
fn likenesses(game: &Game, placement: &Placement) -> Likenesses {
    let sprite = &game.sprites[placement.sprite];
    let of_sprite = xxhash_rust::xxh3::xxh3_64_with_seed(sprite.name.as_bytes(), sprite.variant.into());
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

/// For each of the first of two lists of these lengths, its match in the second. An edit seldom reaches to both ends
/// of a list, so only what lies between its unchanged ends is searched.
fn pair_up([old, new]: [usize; 2], of: impl Fn(usize, usize) -> Likenesses) -> Vec<Option<Successor<u32>>> {
    let head = (0..old.min(new)).take_while(|&nth| of(0, nth) == of(1, nth)).count();
    let tail = (1..=old.min(new) - head).take_while(|&nth| of(0, old - nth) == of(1, new - nth)).count();
    let between = |side, len: usize| (head..len - tail).map(|nth| of(side, nth)).collect();
    let edited = search([between(0, old), between(1, new)]).into_iter();
    let same = |new: usize| Some(Successor { new: new as u32, edited: false });
    let shifted = edited.map(|found| found.map(|it| Successor { new: it.new + head as u32, ..it }));
    (0..head).map(same).chain(shifted).chain((new - tail..new).map(same)).collect()
}

/// The same for any two lists. Those that are equally alike pair up in order.
fn search(lists: [Vec<Likenesses>; 2]) -> Vec<Option<Successor<u32>>> {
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
