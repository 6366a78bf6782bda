//! Carrying entities over to the new level, and adding, removing and changing those that an edit concerns.

use std::mem::take;

use glam::BVec2;

use super::Change;
use super::settings::{Edits, picks_frame, starts, written};
use crate::level::{Behavior, BehaviorKind, CelId, Game, Look, Placement, Sprite, SpriteId, Stops};
use crate::sim::behaviors::let_go;
use crate::sim::path::forget_walk;
use crate::sim::run::{Firing, Run};
use crate::sim::{Detail, Entity, Handle, Origin, Table, World, flag};

impl<'a> Change<'a> {
    /// Each sprite that both versions have, by its old and its new id.
    fn sprites(&self) -> impl Iterator<Item = (SpriteId, SpriteId)> {
        self.old.sprite_ids().filter_map(|old| Some((old, self.names.sprite(old)?)))
    }

    /// Moves the tables over with their rows as they are, and renames all that they refer to but their origins.
    pub(super) fn carry_tables(&self, past: &mut World, world: &mut World) {
        for (old_id, id) in self.sprites() {
            let (old, new) = (&self.old.sprites[old_id], &self.new.sprites[id]);
            let (mut table, slots) = (take(&mut past.tables[old_id]), &self.slots[&Some(id)]);
            table.unbend();
            for steering in old.behaviors.iter().filter(|it| it.kind.steers()) {
                let slot = slots.successor(steering.slot);
                match new.behaviors.iter().find(|it| it.kind.steers() && Some(it.slot) == slot) {
                    None => (0..table.rows()).for_each(|row| let_go(&mut table, row, steering, BVec2::TRUE)),
                    Some(now) if is_rerouted(steering, now) => send_back(&mut table, steering),
                    Some(_) => {}
                }
            }
            (table.slots, table.stride) = (slots.carry(take(&mut table.slots), table.id.len()), new.slots.len());
            for row in 0..table.rows() {
                self.carry_row(&mut table, row, [old, new]);
                let named = table.is_alive(row) && table.name[row].index() < self.new.tags.len();
                world.named.extend(named.then(|| ((table.name[row], table.id[row]), id)));
            }
            world.population += table.live;
            world.slots_in_use += table.live * table.stride;
            world.tables[id] = table;
        }
    }

    fn carry_row(&self, table: &mut Table, row: usize, [old, new]: [&Sprite; 2]) {
        let Detail { origin, parent, .. } = table.detail[row];
        let [before, now] = self.placements(origin).map(|placement| placement?.extra.as_deref());
        // One whose sprite is gone still had a parent, and has lost it.
        table.detail[row].parent = self.names.handle(parent).unwrap_or(Handle { id: parent.id, ..Handle::NOBODY });
        table.name[row] = now.and_then(|extra| extra.name).unwrap_or(crate::level::TagId::NONE);
        let color = now.and_then(|extra| extra.color).unwrap_or(new.color);
        if color != before.and_then(|extra| extra.color).unwrap_or(old.color) {
            table.color[row] = color;
        }
        if new.blocked_by.is_empty() && !old.blocked_by.is_empty() {
            table.set_flag(row, flag::GROUNDED | flag::CRUSHED, false);
        }
        self.carry_look(table, row, &self.new.looks[now.and_then(|extra| extra.look).unwrap_or(new.look)]);
    }

    /// It goes on with the animation or frame that it had, unless the one to start with was edited.
    fn carry_look(&self, table: &mut Table, row: usize, look: &Look) {
        let (cel, detail) = (&self.old.cels[table.cel[row]], &mut table.detail[row]);
        let before = &self.old.looks[cel.look];
        fn name(look: &Look, animation: Option<u32>) -> Option<&String> {
            Some(&look.animations.get(animation? as usize)?.name)
        }
        let playing = name(before, Some(detail.animation));
        let same = look.animations.iter().position(|animation| Some(&animation.name) == playing);
        let restarts = name(before, before.first_animation) != name(look, look.first_animation);
        if restarts || (playing.is_some() && same.is_none()) {
            (detail.animation, detail.played) = (look.first_animation.unwrap_or(Detail::STILL), 0.0);
            table.cel[row] = look.first_cel();
        } else if let Some(index) = same {
            detail.animation = index as u32;
            table.cel[row] = look.animations[index].cel_after(detail.played.into());
        } else {
            table.cel[row] = CelId(look.frames.start + cel.frame.min(look.frames.len() as u32 - 1));
        }
    }

    /// The placement that an entity came from, and what that has become.
    fn placements(&self, origin: Origin) -> [Option<&'a Placement>; 2] {
        [origin.placement(self.old), self.successors.of(origin).and_then(|it| it.new.placement(self.new))]
    }

    pub(super) fn update_entities(&self, past: &World, run: &mut Run) {
        // How many entities each new placement has made already, and is to have.
        let mut counts = vec![[0, u32::MAX]; self.new.placements.len()];
        for (successor, old) in self.successors.placed.iter().zip(0..) {
            let Some(new) = successor.map(|successor| successor.new) else { continue };
            let made = past.counts.get(&old).copied().unwrap_or(1);
            let unedited = count_as_written(self.old, old) == count_as_written(self.new, new);
            counts[new as usize] = [made, if unedited { made } else { u32::MAX }];
        }
        for ([_, wanted], placement) in counts.iter_mut().zip(&self.new.placements) {
            *wanted = if *wanted == u32::MAX { run.count(placement) } else { *wanted };
        }

        // What a map's edit gives to another variant of its sprite is made again there, if it was still alive.
        let uncarried = past.tables.iter().flat_map(|table| table.live_rows().map(|row| table.detail[row].origin));
        let mut moved = Vec::from_iter(uncarried.filter_map(|origin| Some(self.successors.of(origin)?.new)));
        self.sprites().for_each(|(old, new)| self.update_table(run, [old, new], &counts, &mut moved));
        run.firing = Firing::default();
        // A limit has been reported where it was met.
        _ = counts.iter().zip(0..).try_for_each(|(&[made, wanted], placement)| run.place(placement, made..wanted));
        _ = moved.into_iter().try_for_each(|origin| match origin {
            Origin::Placed { placement, .. } => run.place(placement, 0..1),
            _ => Ok(()),
        });
    }

    fn update_table(
        &self,
        run: &mut Run,
        [old_id, sprite]: [SpriteId; 2],
        counts: &[[u32; 2]],
        moved: &mut Vec<Origin>,
    ) {
        let (old, new) = (&self.old.sprites[old_id], &self.new.sprites[sprite]);
        let sprite_edited = !Edits::between(&starts(old, None), &starts(new, None), None).is_empty()
            || old.settings.len() != new.settings.len();
        for row in 0..run.world.tables[sprite].rows() {
            let (table, entity) = (&mut run.world.tables[sprite], Entity { sprite, row: row as u32 });
            let (before, successor) = (table.detail[row].origin, self.successors.of(table.detail[row].origin));
            let origin = successor.map_or(Origin::Unknown, |successor| successor.new);
            table.detail[row].origin = origin;
            let removed = match (before, origin) {
                (_, Origin::Placed { placement, index }) => index >= counts[placement as usize][1],
                (before, _) => matches!(before, Origin::Placed { .. }),
            };
            let has_moved = origin.placement(self.new).is_some_and(|placement| placement.sprite != sprite);
            if removed || has_moved {
                moved.extend((!removed && table.is_alive(row)).then_some(origin));
                run.kill(entity);
            } else if table.is_alive(row) && (sprite_edited || successor.is_some_and(|successor| successor.edited)) {
                // What a `Spawn` gave stays given when the `Spawn` is removed.
                let [from, to] = self.placements(before).map(|placement| placement.filter(|_| successor.is_some()));
                let (from, to) = (starts(old, from), starts(new, to));
                if picks_frame(&from) && !picks_frame(&to) {
                    let look = &self.new.looks[self.new.cels[table.cel[row]].look];
                    table.cel[row] = look.first_cel();
                    table.detail[row].animation = look.first_animation.unwrap_or(Detail::STILL);
                }
                let edits = Edits::between(&from, &to, self.new.text_of(sprite));
                if !edits.is_empty() {
                    edits.apply(run, entity, origin);
                }
            }
        }
    }
}

/// Whether two behaviours are `Path`s with different points or modes.
fn is_rerouted(old: &Behavior, new: &Behavior) -> bool {
    let (BehaviorKind::Path { route: old, .. }, BehaviorKind::Path { route: new, .. }) = (&old.kind, &new.kind) else {
        return false;
    };
    let same_stops = match (&old.stops, &new.stops) {
        (Stops::Fixed(old), Stops::Fixed(new)) => old == new,
        (Stops::Written(old), Stops::Written(new)) => {
            old.as_flattened().iter().map(written).eq(new.as_flattened().iter().map(written))
        }
        _ => false,
    };
    !same_stops || old.repeat != new.repeat
}

/// Puts every entity where it began a `Path`, since the new one's points are measured from there too.
fn send_back(table: &mut Table, path: &Behavior) {
    for row in 0..table.rows() {
        if let Some(start) = forget_walk(table, row, path) {
            table.set_position(row, start);
            table.settle(row);
        }
    }
}

fn count_as_written(game: &Game, placement: u32) -> Option<super::settings::Written> {
    Some(written(game.placements[placement as usize].extra.as_ref()?.count.as_ref()?))
}
