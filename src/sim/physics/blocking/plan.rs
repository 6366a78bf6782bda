//! What blocking needs to know about each sprite, worked out once for a game.

use rustc_hash::FxHashMap;

use crate::level::{BehaviorKind, Game, Response, SpriteId, TagId};
use crate::sim::Entity;

/// The sprites that have a `blocked_by`, in the order that they move: each after its solids, where that is possible.
#[derive(Default)]
pub(in crate::sim::physics) struct Plan {
    pub(super) movers: Vec<Mover>,
    /// Room for one sprite's rows, in the order that they move.
    pub(super) rows: Vec<usize>,
    /// How often that sprite's movers have pushed each entity in this tick.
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
                waiting.extend(solids(game, sprite).map(|(solid, _)| (solid, false)));
            }
        }
        Self { movers, ..Self::default() }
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
        let (mut moved, mut tags, mut next) = (vec![sprite], Vec::new(), 0);
        while let Some(&pusher) = moved.get(next) {
            next += 1;
            tags.extend(game.sprites[pusher].blocked_by.iter().map(|entry| entry.0));
            for (solid, response) in solids(game, pusher) {
                let gives_way = response == Response::Push || solids(game, solid).any(|(back, _)| back == pusher);
                if gives_way && !moved.contains(&solid) {
                    moved.push(solid);
                }
            }
        }
        tags.sort_unstable();
        tags.dedup();
        let meets_itself = tags.iter().any(|&tag| game.tags[tag].candidates().any(|solid| solid == sprite));
        Self { sprite, gait, gravity, tags, meets_itself }
    }
}

/// Every sprite that may block this one.
fn solids(game: &Game, sprite: SpriteId) -> impl Iterator<Item = (SpriteId, Response)> {
    let entries = game.sprites[sprite].blocked_by.iter();
    entries.flat_map(|&(tag, response)| game.tags[tag].candidates().map(move |solid| (solid, response)))
}
