//! What follows from a level's rules: who has work in each stage of a tick, and which pairs are worth testing.

use std::collections::BTreeMap;

use super::{Event, Game, Interest, Layer, Pairing, Phase, RuleId, SpriteId, TagId};
use crate::source::Problem;

/// Each costs time in every tick, and sprites that all meet one another under different rules make their square.
const MOST_PAIRINGS: usize = 4_000_000;

pub(super) fn schedule(game: &mut Game) {
    let schedule = &mut game.schedule;
    for (rule, id) in game.rules.iter().zip((0..).map(RuleId)) {
        let list = match (&rule.event, rule.owner.map(|sprite| &mut game.sprites[sprite])) {
            (Event::Signal(signal), _) => &mut game.signals[*signal as usize].listeners,
            (Event::Start, Some(sprite)) => &mut sprite.on_start,
            (Event::Destroyed, Some(sprite)) => &mut sprite.on_destroyed,
            (Event::AnimationEnd, Some(sprite)) => &mut sprite.on_animation_end,
            (Event::Contact(..), Some(sprite)) => &mut sprite.on_contact,
            (Event::Start, None) => &mut schedule.start,
            (Event::Pressed(_) | Event::Held(_) | Event::Released(_), _) => &mut schedule.input,
            (Event::Outside { .. }, _) => &mut schedule.outside,
            (Event::Becomes { .. }, _) => &mut schedule.becomes,
            _ => &mut schedule.timers,
        };
        list.push(id);
    }
    let ids = (0..game.sprites.len() as u32).map(SpriteId);
    schedule.behaving = ids.filter(|&sprite| !game.sprites[sprite].behaviors.is_empty()).collect();
    for list in [&mut schedule.animated, &mut schedule.captioned] {
        list.sort_unstable();
        list.dedup();
    }
}

/// What a sprite wants to know of each tag, and the wanted tags that its own entities may carry.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Role {
    wants: BTreeMap<TagId, Interest>,
    offers: Vec<TagId>,
}

/// Groups the sprites that play the same role, so that a thousand kinds of enemy make one layer and not a million pairs.
pub(super) fn layers(game: &mut Game) -> Result<(), (SpriteId, Problem)> {
    let mut roles: Vec<_> =
        game.sprite_ids().map(|sprite| Role { wants: wants(game, sprite), ..Role::default() }).collect();
    let mut wanted: Vec<TagId> = roles.iter().flat_map(|role| role.wants.keys().copied()).collect();
    wanted.sort_unstable();
    wanted.dedup();
    for &tag in &wanted {
        for sprite in game.tags[tag].candidates().filter(|&sprite| game.sprites[sprite].collides) {
            roles[sprite.index()].offers.push(tag);
        }
    }

    let mut layer_of = BTreeMap::new();
    for (role, sprite) in roles.iter().zip(game.sprite_ids()).filter(|(role, _)| **role != Role::default()) {
        let layer = *layer_of.entry(role).or_insert(game.layers.len());
        game.layers.resize(layer_of.len(), Layer::default());
        game.layers[layer].sprites.push(sprite);
        game.sprites[sprite].layer = Some(layer as u32);
    }

    let mut offered_by: BTreeMap<TagId, Vec<usize>> = BTreeMap::new();
    for (role, &layer) in &layer_of {
        role.offers.iter().for_each(|&tag| offered_by.entry(tag).or_default().push(layer));
    }
    let mut pairings = Vec::new();
    for (role, &layer) in &layer_of {
        for (tag, &interest) in &role.wants {
            let pairing =
                |&other: &usize| Pairing { layers: [layer.min(other) as u32, layer.max(other) as u32], interest };
            pairings.extend(offered_by.get(tag).into_iter().flatten().map(pairing));
            if pairings.len() > MOST_PAIRINGS {
                let problem =
                    Problem::new(format!("this passes the limit of {MOST_PAIRINGS} pairs of sprites that can collide"));
                let help = "sprites count as one if they collide with the same tags, and the same sprites with them";
                return Err((game.layers[layer].sprites[0], problem.help(help)));
            }
        }
    }
    pairings.sort_unstable_by_key(|pairing| pairing.layers);
    for pairing in pairings {
        match game.pairings.last_mut() {
            Some(last) if last.layers == pairing.layers => last.interest |= pairing.interest,
            _ => game.pairings.push(pairing),
        }
    }
    Ok(())
}

fn wants(game: &Game, sprite: SpriteId) -> BTreeMap<TagId, Interest> {
    let (sprite, mut wants) = (&game.sprites[sprite], BTreeMap::<TagId, Interest>::new());
    if !sprite.collides {
        return wants;
    }
    for &(tag, _) in &sprite.blocked_by {
        wants.entry(tag).or_default().blocks = true;
    }
    for rule in sprite.on_contact.iter().map(|&rule| &game.rules[rule]) {
        let Event::Contact(phase, tag) = rule.event else { continue };
        *wants.entry(tag).or_default() |= Interest {
            // A pair that begins too late for an `Enter` must get no `Exit`, so those rules watch beginnings too.
            enter: phase != Phase::Touching,
            touching: phase == Phase::Touching,
            exit: phase == Phase::Exit,
            geometry: rule.reads_geometry,
            blocks: false,
        };
    }
    wants
}

impl std::ops::BitOrAssign for Interest {
    fn bitor_assign(&mut self, other: Self) {
        self.enter |= other.enter;
        self.touching |= other.touching;
        self.exit |= other.exit;
        self.geometry |= other.geometry;
        self.blocks |= other.blocks;
    }
}
