//! Carrying contacts over, so that a reload neither repeats an `Enter` nor loses an `Exit`.

use rustc_hash::FxHashSet;

use super::Change;
use crate::level::{Event, Phase};
use crate::sim::{Entity, World};

impl Change<'_> {
    pub(super) fn carry_contacts(&self, past: &mut World, world: &mut World) {
        let paired: FxHashSet<_> = self.new.pairings.iter().map(|pairing| pairing.layers).collect();
        let still_tested = |pair: [Entity; 2]| {
            let [a, b] = pair.map(|side| self.new.sprites[self.entity(side)?.sprite].layer);
            paired.contains(&[a.min(b)?, a.max(b)?]).then_some(())
        };
        let owed = past.owed_exits.iter().filter_map(|&(me, rule)| self.names.handle(me).zip(self.names.rule(rule)));
        world.owed_exits.extend(owed);
        for [a, b] in past.contacts.pairs() {
            let (tested, ids) = (still_tested([a, b]).is_some(), [a, b].map(|side| past.id(self.old, side)));
            if past.unentered.binary_search(&[ids[0].min(ids[1]), ids[0].max(ids[1])]).is_err() {
                self.owe_exits(past, world, [a, b], tested);
                self.owe_exits(past, world, [b, a], tested);
            }
        }
        world.owed_exits.sort_unstable();
        world.unentered = std::mem::take(&mut past.unentered);
        world.contacts = std::mem::take(&mut past.contacts);
        world.contacts.remap(|pair| still_tested(pair).and(Some([self.entity(pair[0])?, self.entity(pair[1])?])));
    }

    /// Notes the `Exit` rules of `me` that would never hear of `other` again.
    fn owe_exits(&self, past: &World, world: &mut World, [me, other]: [Entity; 2], tested: bool) {
        for &rule in &self.old.sprites[me.sprite].on_contact {
            let Event::Contact(Phase::Exit, tag) = self.old.rules[rule].event else { continue };
            let keeps_tag =
                |now: Entity| self.new.has_tag(now.sprite, self.names.tag(past.name(other)), self.names.tag(tag));
            let will_hear = tested && self.entity(other).is_some_and(keeps_tag);
            if !will_hear && self.old.has_tag(other.sprite, past.name(other), tag) {
                world.owed_exits.extend(self.names.handle(past.handle(self.old, me)).zip(self.names.rule(rule)));
            }
        }
    }

    /// An entity keeps its row. A tile is the same only if its number still means the same place.
    fn entity(&self, old: Entity) -> Option<Entity> {
        let sprite = self.names.sprite(old.sprite)?;
        let [before, now] = [&self.old.sprites[old.sprite], &self.new.sprites[sprite]]
            .map(|sprite| sprite.tiles.as_ref().map(|tiles| tiles.body(old.row).map(|(_, placed)| placed.position)));
        (before == now).then_some(Entity { sprite, row: old.row })
    }
}
