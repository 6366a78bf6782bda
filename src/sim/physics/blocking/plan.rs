//! What blocking needs to know about each sprite, worked out once for a game.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::level::{BehaviorKind, Game, Response, SpriteId, TagId};
use crate::sim::Entity;

/// The sprites that have a `blocked_by`, in the order that they move: each after its solids, where that is possible.
/// Those that share a [stack](Mover::stack) are next to one another.
#[derive(Default)]
pub(in crate::sim::physics) struct Plan {
    pub(super) movers: Vec<Mover>,
    /// Room for the entities that move together, in order, each with its place among their movers and its lowest y.
    pub(super) queue: Vec<(Entity, u32, f32)>,
    /// How often those have pushed each entity in this tick.
    pub(super) times_pushed: FxHashMap<Entity, u32>,
}

pub(super) struct Mover {
    pub sprite: SpriteId,
    pub gait: Gait,
    /// The slots in which its `Gravity` notes the px/s that it added in this tick.
    pub gravity: Vec<usize>,
    /// The tags of its solids, and those of whatever it may push.
    pub tags: Vec<TagId>,
    /// Whether its own entities carry any of those tags.
    pub meets_itself: bool,
    hud: bool,
}

/// How a sprite's behaviours bear on the way it meets the ground.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Gait {
    /// It has `Gravity`, so it comes to rest on things.
    pub falls: bool,
    /// It has `Platformer`, so it grips slopes.
    pub walks: bool,
    /// It has `TopDown`, so what is below it on the screen is a wall, and does not carry it.
    pub overhead: bool,
}

impl Plan {
    pub fn new(game: &Game) -> Self {
        let pushes = |sprite: &SpriteId| game.sprites[*sprite].blocked_by.iter().any(|entry| entry.1 == Response::Push);
        let mut seen = vec![false; game.sprites.len()];
        let mut movers = Vec::new();
        // Depth first from the pushers, so that in a cycle they come last.
        let mut waiting: Vec<_> = game.sprite_ids().map(|sprite| (sprite, false)).collect();
        waiting.reverse();
        waiting.sort_by_key(|(sprite, _)| pushes(sprite));
        while let Some((sprite, solids_done)) = waiting.pop() {
            if solids_done {
                movers.push(Mover::new(game, sprite));
            } else if !game.sprites[sprite].blocked_by.is_empty() && !std::mem::replace(&mut seen[sprite.index()], true)
            {
                waiting.push((sprite, true));
                waiting.extend(solids(game, sprite).filter(|solid| !seen[solid.index()]).map(|solid| (solid, false)));
            }
        }
        // Falling sprites that block one another all move when the last of them would.
        let last: FxHashMap<_, _> = movers.iter().zip(0..).filter_map(|(it, nth)| Some((it.stack()?, nth))).collect();
        let turns =
            Vec::from_iter(movers.iter().zip(0..).map(|(it, nth)| it.stack().map_or(nth, |stack| last[&stack])));
        let mut movers = Vec::from_iter(turns.into_iter().zip(movers));
        movers.sort_by_key(|&(turn, _): &(usize, _)| turn);
        Self { movers: movers.into_iter().map(|(_, mover)| mover).collect(), ..Self::default() }
    }
}

impl Mover {
    fn new(game: &Game, sprite: SpriteId) -> Self {
        let (mut gait, mut gravity) = (Gait::default(), Vec::new());
        for behavior in &game.sprites[sprite].behaviors {
            gravity.extend(matches!(behavior.kind, BehaviorKind::Gravity(_)).then_some(behavior.slot as usize));
            gait.falls = !gravity.is_empty();
            gait.walks |= matches!(behavior.kind, BehaviorKind::Platformer(_));
            gait.overhead |= matches!(behavior.kind, BehaviorKind::TopDown { .. });
        }
        let tags = tags_in_reach(game, sprite);
        let meets_itself = tags.iter().any(|&tag| game.tags[tag].candidates().any(|solid| solid == sprite));
        Self { sprite, gait, gravity, tags, meets_itself, hud: game.sprites[sprite].hud }
    }

    /// Stands for the sprites whose entities may pile up with its own, if there are any.
    pub fn stack(&self) -> Option<(&[TagId], bool)> {
        (self.meets_itself && self.gait.falls).then_some((&self.tags, self.hud))
    }
}

/// The tags that block a sprite or whatever it may push, sorted.
fn tags_in_reach(game: &Game, sprite: SpriteId) -> Vec<TagId> {
    let (mut waiting, mut moved, mut tags) = (vec![sprite], FxHashSet::from_iter([sprite]), Vec::new());
    // Those with no sprite left that could give way, whether to a `Push` or not. A thousand sprites may share one.
    let mut exhausted = FxHashSet::default();
    while let Some(pusher) = waiting.pop() {
        for &(tag, response) in &game.sprites[pusher].blocked_by {
            tags.push(tag);
            let (pushes, mut any_left) = (response == Response::Push, false);
            if exhausted.contains(&(tag, pushes)) {
                continue;
            }
            for solid in game.tags[tag].candidates() {
                let blockers = &game.sprites[solid].blocked_by;
                let blocks_it = |&(tag, _): &(TagId, _)| {
                    game.sprites[pusher].tags.contains(&tag) || game.tags[tag].named_in.contains(&pusher)
                };
                if pushes || blockers.iter().any(blocks_it) {
                    waiting.extend(moved.insert(solid).then_some(solid));
                }
                any_left |= !blockers.is_empty() && !moved.contains(&solid);
            }
            exhausted.extend((!any_left).then_some((tag, pushes)));
        }
    }
    tags.sort_unstable();
    tags.dedup();
    tags
}

/// Every sprite that may block this one.
fn solids(game: &Game, sprite: SpriteId) -> impl Iterator<Item = SpriteId> {
    game.sprites[sprite].blocked_by.iter().flat_map(|&(tag, _)| game.tags[tag].candidates())
}
