//! Moving a running world to a new version of its level. Only what differs between the two versions is overwritten.

mod contacts;
mod entities;
mod matching;
mod placements;
mod renaming;
mod settings;

use std::mem::take;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::run::Run;
use super::{Camera, Effect, Handle, Input, Sim, Tween, Wait, World, camera, flag};
use crate::level::{Action, Game, SpriteId, Target};
use placements::Successors;
use renaming::{Renaming, Slots};

/// How the old level became the new one.
struct Change<'a> {
    old: &'a Game,
    new: &'a Game,
    names: Renaming,
    successors: Successors,
    /// Those of the level, and of each sprite by its new id.
    slots: FxHashMap<Option<SpriteId>, Slots>,
}

impl Sim {
    /// Whether the live entities would stay within the limits in a new version of the level.
    pub fn fits(&self, game: &Game) -> bool {
        let slots = self.game.sprites.iter().zip(&self.world.tables).filter_map(|(sprite, table)| {
            Some(table.live * game.sprites[SpriteId(game.names.sprites.get(&sprite.name)?)].slots.len())
        });
        slots.sum::<usize>() <= super::lifecycle::MAX_SLOTS
    }

    /// Carries on with a new version of the level. `saved` gives the vars that are the player's, which no edit resets.
    /// Returns, for each var, the old one that it goes on from.
    pub fn reload(
        &mut self,
        game: Arc<Game>,
        saved: impl Fn(usize) -> Option<f64>,
        input: &Input,
        effects: &mut Vec<Effect>,
    ) -> Vec<Option<usize>> {
        let world = World::new(&game, self.world.rng.clone());
        let Sim { game: old, world: mut past, .. } = std::mem::replace(self, Self::resume(game.clone(), world));
        let (names, successors) = (Renaming::between(&old, &game), Successors::between(&old, &game));
        let change = Change { old: &old, new: &game, slots: names.slots(&old, &game), names, successors };

        change.carry_contacts(&mut past, &mut self.world);
        change.carry_globals(&mut past, &mut self.world);
        change.carry_tables(&mut past, &mut self.world);
        change.carry_firings(&mut past, &mut self.world);

        let mut run = self.run(input, effects);
        let carried = change.carry_vars(&past, saved, &mut run);
        change.update_entities(&past, &mut run);
        run.attach();
        run.forget_destroyed();
        change.update_camera(run.world);
        carried
    }
}

impl Change<'_> {
    fn carry_globals(&self, past: &mut World, world: &mut World) {
        (world.tick, world.clock, world.time_scale) = (past.tick, past.clock, past.time_scale);
        (world.next_id, world.camera) = (past.next_id, past.camera);
        world.slots = self.slots[&None].carry(take(&mut past.slots), 1);
    }

    /// A var keeps its value unless its starting value was edited.
    fn carry_vars(&self, past: &World, saved: impl Fn(usize) -> Option<f64>, run: &mut Run) -> Vec<Option<usize>> {
        let mut carried = vec![None; self.new.vars.len()];
        for (index, var) in self.new.var_order.iter().map(|&it| (it as usize, &self.new.vars[it as usize])) {
            let unedited =
                |&old: &usize| settings::written(&self.old.vars[old].initial) == settings::written(&var.initial);
            let old = self.old.names.vars.get(&var.name).map(|old| old as usize).filter(unedited);
            let kept = saved(index).or(old.map(|old| past.vars[old]));
            run.world.vars[index] = kept.unwrap_or_else(|| run.value(&var.initial));
            carried[index] = old;
        }
        carried
    }

    /// Whatever was under way goes on if its rule and its entity are still there.
    fn carry_firings(&self, past: &mut World, world: &mut World) {
        let names = &self.names;
        let owner = |old: Handle| if old == Handle::NOBODY { Some(old) } else { names.handle(old) };
        world.unstarted = past.unstarted.iter().filter_map(|&entity| names.handle(entity)).collect();
        world.waits.extend(past.waits.iter().filter_map(|wait| {
            let rule = names.rule(wait.rule)?;
            let is_wait = |action: &Action| matches!(action, Action::Wait(_));
            let nth = self.old.rules[wait.rule].actions[..wait.resume - 1].iter().filter(|it| is_wait(it)).count();
            let (at, _) = self.new.rules[rule].actions.iter().enumerate().filter(|(_, it)| is_wait(it)).nth(nth)?;
            let other = names.handle(wait.other).unwrap_or(Handle::NOBODY);
            Some(Wait { rule, resume: at + 1, me: owner(wait.me)?, other, ..wait.clone() })
        }));
        world.tweens.extend(take(&mut past.tweens).into_iter().filter_map(|((entity, target), tween)| {
            let target = match target {
                Target::Var(var) => Target::Var(self.new.names.vars.get(&self.old.vars[var as usize].name)?),
                Target::OwnVar(slot) => {
                    Target::OwnVar(self.slots[&Some(names.sprite(entity.sprite)?)].successor(slot)?)
                }
                _ => target,
            };
            Some(((owner(entity)?, target), Tween { rule: names.rule(tween.rule)?, ..tween }))
        }));

        let waiting: FxHashSet<_> = world.waits.iter().map(|wait| wait.me).collect();
        let abandoned = past.waits.iter().filter_map(|wait| names.handle(wait.me)).filter(|me| !waiting.contains(me));
        for me in abandoned {
            if let Some(me) = world.find(self.new, me) {
                world.tables[me.sprite].set_flag(me.row as usize, flag::HELD, false);
            }
        }
    }

    fn update_camera(&self, world: &mut World) {
        let (old, new, fresh) = (&self.old.camera, &self.new.camera, Camera::new(self.new));
        let follows_the_same = old.follow.map(|tag| self.names.tag(tag)) == new.follow;
        if old.zoom != new.zoom {
            world.camera.zoom = fresh.zoom;
        }
        if !follows_the_same || (self.old.size, old.offset, old.bounds) != (self.new.size, new.offset, new.bounds) {
            world.camera.centre = fresh.centre;
            camera::follow(self.new, world, true);
            world.camera.begin_tick();
        }
    }
}
