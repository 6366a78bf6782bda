//! Creating, destroying and removing entities.

use std::ops::Range;

use glam::Vec2;
use smallvec::SmallVec;

use super::read::narrow;
use super::run::{Consequence, Run, Stopped};
use super::{Detail, Entity, FIRST_TILE_ID, Handle, Origin, Row, flag, physics};
use crate::level::{Field, Formula, MAX_ENTITIES, Placement, Prop, Setting, SpriteId, TagId};
use crate::source::{Problem, Span};

/// A table is compacted once it has this many dead rows and they are a quarter of it, so each removal costs a few moves.
/// In a tick that physics has made long already, it takes a half.
const FEWEST_DEAD: usize = 16;

/// The most vars, timers and the like that the live entities may have between them: half a GiB.
pub(super) const MAX_SLOTS: usize = 1 << 26;

/// The values that a placement gives one entity, sorted by field.
type Given = SmallVec<[(Field, f64); 12]>;

impl Run<'_> {
    /// How many entities a placement makes.
    pub fn count(&mut self, placement: &Placement) -> u32 {
        placement.extra.as_ref().and_then(|extra| extra.count.as_ref()).map_or(1, |count| self.value(count) as u32)
    }

    /// Creates the entities of one of the game's placements that have these `indices`, which run to its count.
    pub fn place(&mut self, placement: u32, indices: Range<u32>) -> Result<(), Stopped> {
        self.world.counts.extend((indices.end != 1).then_some((placement, indices.end)));
        let origin = |index| Origin::Placed { placement, index };
        self.create(&self.game.placements[placement as usize], None, indices, origin)
    }

    /// Creates all the entities of a placement that is not among the game's.
    pub fn spawn(&mut self, what: &Placement, offset: Option<&[Formula; 2]>, origin: Origin) -> Result<(), Stopped> {
        let count = self.count(what);
        self.create(what, offset, 0..count, |_| origin)
    }

    fn create(
        &mut self,
        placement: &Placement,
        offset: Option<&[Formula; 2]>,
        indices: Range<u32>,
        origin: impl Fn(u32) -> Origin,
    ) -> Result<(), Stopped> {
        let count = indices.len();
        if count > MAX_ENTITIES - self.world.population {
            return Err(self.stop(placement.span, || {
                Problem::new(format!("this passes the limit of {MAX_ENTITIES} live entities"))
                    .help("create fewer, or destroy those that are done with")
            }));
        }
        if count * self.world.tables[placement.sprite].stride > MAX_SLOTS - self.world.slots_in_use {
            return Err(self.stop(placement.span, || {
                Problem::new(format!("this passes the limit of {MAX_SLOTS} vars and timers in all live entities"))
                    .help("create fewer, or give the sprite fewer `vars` and rules")
            }));
        }
        if count > (FIRST_TILE_ID - self.world.next_id) as usize {
            return Err(self.stop(placement.span, || {
                Problem::new(format!("this passes the limit of {FIRST_TILE_ID} entities created in one level"))
                    .help("`Restart` and `GoTo` begin the count again")
            }));
        }
        self.spend(count.saturating_sub(1))?;
        for index in indices {
            self.firing.index = index;
            let given = self.given(placement, offset);
            let entity = self.add_row(placement, origin(index));
            self.initialise(entity, &given, placement)?;
            match self.game.sprites[entity.sprite].on_start.is_empty() {
                true => {}
                false if self.firing.rule.is_some() => self.cause(Consequence::Started(entity))?,
                false => self.world.unstarted.push(self.world.handle(self.game, entity)),
            }
        }
        Ok(())
    }

    /// Works out a placement's values, in which `self` is still the spawner.
    fn given(&mut self, placement: &Placement, offset: Option<&[Formula; 2]>) -> Given {
        let mut given: Given = placement.numbers.iter().map(|(prop, number)| (prop.into(), number.into())).collect();
        for setting in placement.extra.iter().flat_map(|extra| &extra.settings) {
            given.push((setting.field, self.value(&setting.value)));
        }
        given.sort_unstable_by_key(|&(field, _)| field);
        if self.firing.me.is_some() || offset.is_some() {
            let at = match given[..] {
                [(Field::Position(_), x), (_, y), ..] => Some(Vec2::new(narrow(x), narrow(y))),
                _ => None,
            };
            let point = self.point(at, offset).as_dvec2();
            given.drain(..if at.is_some() { 2 } else { 0 });
            given.insert_from_slice(0, &[(Prop::X.into(), point.x), (Prop::Y.into(), point.y)]);
        }
        given
    }

    /// `at` or else the position of `self`, plus an offset that follows the flips, scale and rotation of `self`.
    pub fn point(&mut self, at: Option<Vec2>, offset: Option<&[Formula; 2]>) -> Vec2 {
        let offset = offset.map_or(Vec2::ZERO, |offset| self.vector(offset));
        let Some(me) = self.firing.me else { return at.unwrap_or_default() + offset };
        let (table, row) = (&self.world.tables[me.sprite], me.row as usize);
        at.unwrap_or(table.position[row]) + table.turned(row, table.angle[row], offset)
    }

    fn add_row(&mut self, placement: &Placement, origin: Origin) -> Entity {
        let (game, world, extra) = (self.game, &mut *self.world, placement.extra.as_deref());
        let sprite = &game.sprites[placement.sprite];
        let look = &game.looks[extra.and_then(|extra| extra.look).unwrap_or(sprite.look)];
        let name = extra.and_then(|extra| extra.name);
        let detail = Detail {
            born: world.now(sprite.hud),
            parent: self.firing.me.map_or(Handle::NOBODY, |me| world.handle(game, me)),
            origin,
            heading: 0.0,
            animation: look.first_animation.unwrap_or(Detail::STILL),
            played: 0.0,
        };
        let row = world.tables[placement.sprite].push(Row {
            id: world.next_id,
            flags: flag::ALIVE,
            position: Vec2::ZERO,
            last_position: Vec2::ZERO,
            velocity: Vec2::ZERO,
            angle: 0.0,
            last_angle: 0.0,
            spin: 0.0,
            scale: Vec2::ONE,
            cel: look.first_cel(),
            color: extra.and_then(|extra| extra.color).unwrap_or(sprite.color),
            alpha: 1.0,
            z: 0.0,
            name: name.unwrap_or(TagId::NONE),
            detail,
        });
        world.named.extend(name.map(|name| ((name, world.next_id), placement.sprite)));
        world.next_id += 1;
        world.population += 1;
        world.slots_in_use += sprite.slots.len();
        Entity { sprite: placement.sprite, row: row as u32 }
    }

    /// Applies a placement's values and those of the sprite that they do not override.
    fn initialise(&mut self, entity: Entity, given: &Given, placement: &Placement) -> Result<(), Stopped> {
        let (spawner, mut rest, mut outcome) = (self.firing, given.iter().peekable(), Ok(()));
        self.focus(entity);
        self.firing.rule = spawner.rule;
        let mut apply = |run: &mut Self, field, value| {
            if let Err(stopped) = run.set_field(entity, field, value, placement.span) {
                outcome = Err(stopped);
            }
        };
        let sprite = &self.game.sprites[entity.sprite];
        let (early, late) = sprite.settings.split_at(sprite.early_settings);
        let stands = |setting: &&Setting| !given.iter().any(|(field, _)| field.overrides(setting.field));
        for setting in early.iter().filter(stands) {
            while let Some(&(field, value)) = rest.next_if(|(field, _)| *field < setting.field) {
                apply(self, field, value);
            }
            let value = self.value(&setting.value);
            apply(self, setting.field, value);
        }
        rest.for_each(|&(field, value)| apply(self, field, value));
        for setting in late.iter().filter(stands) {
            let value = self.value(&setting.value);
            apply(self, setting.field, value);
            let undone = given.iter().filter(|(field, _)| field.builds_on(setting.field));
            undone.for_each(|&(field, value)| apply(self, field, value));
        }
        self.world.tables[entity.sprite].settle(entity.row as usize);
        self.firing = spawner;
        outcome
    }

    pub fn set_field(&mut self, entity: Entity, field: Field, value: f64, span: Span) -> Result<(), Stopped> {
        match field {
            Field::Var(slot) => *self.world.tables[entity.sprite].slot(entity.row as usize, slot) = value,
            Field::Position(prop) | Field::Other(prop) => self.set_prop(entity, prop, value, span)?,
        }
        Ok(())
    }

    /// Destroys an entity and queues its `Destroyed` rules. Tiles and the dead are left as they are.
    pub fn destroy(&mut self, entity: Entity) -> Result<(), Stopped> {
        match self.kill(entity) && !self.game.sprites[entity.sprite].on_destroyed.is_empty() {
            true => self.cause(Consequence::Destroyed(entity)),
            false => Ok(()),
        }
    }

    /// Takes an entity out of the game with no rule run, and says whether it was in it.
    pub fn kill(&mut self, entity: Entity) -> bool {
        let (table, row) = (&mut self.world.tables[entity.sprite], entity.row as usize);
        let alive = row < table.rows() && table.is_alive(row);
        if alive {
            table.kill(row);
            self.world.named.remove(&(table.name[row], table.id[row]));
            self.world.population -= 1;
            self.world.slots_in_use -= table.stride;
            self.work.dying.push(entity);
        }
        alive
    }

    /// Ends the tick for those destroyed in it, and drops the rows of those destroyed earlier where that pays.
    pub fn remove_destroyed(&mut self) {
        let mut dying = std::mem::take(&mut self.work.dying);
        dying.sort_unstable();
        // During a pause the contacts go on naming the dead, but none that were made in it.
        self.work.first_paused_id = (self.pace == 0.0).then(|| self.work.first_paused_id.unwrap_or(self.first_new_id));
        for group in dying.chunk_by(|a, b| a.sprite == b.sprite) {
            let sprite = group[0].sprite;
            let table = &mut self.world.tables[sprite];
            group.iter().for_each(|entity| table.bury(entity.row as usize));
            let needed = table.id.partition_point(|&id| id < self.work.first_paused_id.unwrap_or(0));
            let spare = match needed {
                0 => table.rows() - table.live - group.len(),
                _ => (needed..table.rows()).filter(|&row| !table.has(row, flag::ALIVE | flag::DYING)).count(),
            };
            let share = if self.work.space.is_busy() { 2 } else { 4 };
            if spare >= FEWEST_DEAD.max(table.rows() / share) {
                self.compact(sprite, needed);
            } else {
                group.iter().for_each(|entity| table.set_flag(entity.row as usize, flag::DYING, false));
            }
        }
        dying.clear();
        self.work.dying = dying;
    }

    /// Ends things for those destroyed between two ticks. No rule hears of it, and their contacts still need their rows.
    pub fn forget_destroyed(&mut self) {
        self.work.queue.clear();
        for Entity { sprite, row } in self.work.dying.drain(..) {
            self.world.tables[sprite].bury(row as usize);
            self.world.tables[sprite].set_flag(row as usize, flag::DYING, false);
        }
    }

    /// Drops the rows of the dead, except among the first ones, which are `needed`.
    fn compact(&mut self, sprite: SpriteId, needed: usize) {
        let (table, kept) = (&mut self.world.tables[sprite], &mut self.work.rows);
        kept.clear();
        let stays = |&row: &usize| row < needed || table.has(row, flag::ALIVE | flag::DYING | flag::HELD);
        kept.extend((0..table.rows()).filter(stays).map(|row| row as u32));
        table.keep(kept);
        table.flags.iter_mut().for_each(|flags| *flags &= !flag::DYING);
        physics::rows_moved(self.world, &mut self.work.space, sprite, kept);
    }
}
