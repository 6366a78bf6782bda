//! Everything that changes as a level runs. A clone of it is a complete snapshot.

use std::collections::BTreeMap;

use glam::Vec2;
use rand_pcg::Pcg32;

use super::physics::Contacts;
use super::{Camera, Handle, Row, Table, Tweens, flag};
use crate::collision::{Shape, Transform};
use crate::level::{Game, RuleId, SpriteId, TICK_RATE, TagId};

/// Ids from here on stand for the tiles of maps, which sort after every entity and stay out of the state.
pub const FIRST_TILE_ID: u32 = 1 << 31;

/// An entity by its row, or a tile by its cell. Valid until the end of the tick, when rows may move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Entity {
    pub sprite: SpriteId,
    pub row: u32,
}

#[derive(Clone)]
pub struct World {
    /// Ticks since the level was entered: the clock of whatever ignores `time_scale`.
    pub tick: u64,
    /// The same, each tick counted by its `time_scale`.
    pub clock: f64,
    pub time_scale: f64,
    pub rng: Pcg32,
    pub vars: Vec<f64>,
    /// What the level's own rules remember.
    pub slots: Vec<f64>,
    /// One for each sprite.
    pub tables: Vec<Table>,
    pub next_id: u32,
    /// How many entities are alive.
    pub population: usize,
    /// How many slots they have between them.
    pub slots_in_use: usize,
    /// The live entities that have a name, by name and id.
    pub named: BTreeMap<(TagId, u32), SpriteId>,
    /// How many entities each of the game's placements made, unless that was one.
    pub counts: BTreeMap<u32, u32>,
    pub camera: Camera,
    pub contacts: Contacts,
    /// Last tick's new contacts that came too late for an `Enter`, since one side was already destroyed. They get no `Exit`.
    pub unentered: Vec<[u32; 2]>,
    /// The `Exit` rules that are to run at the next tick, since a reload took their contacts away.
    pub owed_exits: Vec<(Handle, RuleId)>,
    /// The entities whose `Start` rules have yet to run at the next tick.
    pub unstarted: Vec<Handle>,
    pub waits: Vec<Wait>,
    pub tweens: Tweens,
}

/// One firing of a rule, suspended by `Wait`.
#[derive(Clone, Debug)]
pub struct Wait {
    /// The reading of the rule's clock at which it goes on.
    pub due: f64,
    pub rule: RuleId,
    /// The index of the next action.
    pub resume: usize,
    pub me: Handle,
    pub other: Handle,
    pub point: Vec2,
    pub normal: Vec2,
}

impl World {
    /// A world with no entities, and every var 0.
    pub fn new(game: &Game, rng: Pcg32) -> Self {
        Self {
            tick: 0,
            clock: 0.0,
            time_scale: 1.0,
            rng,
            vars: vec![0.0; game.vars.len()],
            slots: vec![0.0; game.slots.len()],
            tables: game
                .sprites
                .iter()
                .map(|sprite| Table { stride: sprite.slots.len(), ..Table::default() })
                .collect(),
            next_id: 0,
            population: 0,
            slots_in_use: 0,
            named: BTreeMap::new(),
            counts: BTreeMap::new(),
            camera: Camera::new(game),
            contacts: Contacts::default(),
            unentered: Vec::new(),
            owed_exits: Vec::new(),
            unstarted: Vec::new(),
            waits: Vec::new(),
            tweens: Tweens::default(),
        }
    }

    /// About how much memory a clone takes.
    pub fn bytes(&self) -> usize {
        let table = |table: &Table| {
            size_of::<Table>() + table.rows() * size_of::<Row>() + size_of_val(&table.slots[..]) + table.bends.bytes()
        };
        // A map's nodes are about two thirds full.
        let maps = (self.named.len() + self.counts.len()) * 12;
        self.tables.iter().map(table).sum::<usize>()
            + size_of_val(&self.waits[..])
            + self.tweens.bytes()
            + maps * 3 / 2
            + self.contacts.bytes()
    }

    /// The reading, in ticks, of one of the two clocks.
    #[inline]
    pub fn now(&self, realtime: bool) -> f64 {
        if realtime { self.tick as f64 } else { self.clock }
    }

    /// How many seconds a tick lasts on one of the two clocks. `hud` sprites use the real one.
    #[inline]
    pub fn dt(&self, realtime: bool) -> f64 {
        (if realtime { 1.0 } else { self.time_scale }) / TICK_RATE
    }

    /// Tiles are always alive.
    #[inline]
    pub fn is_alive(&self, entity: Entity) -> bool {
        let table = &self.tables[entity.sprite];
        table.live == table.rows() || table.is_alive(entity.row as usize)
    }

    /// Tiles have no name.
    #[inline]
    pub fn name(&self, entity: Entity) -> TagId {
        self.tables[entity.sprite].name.get(entity.row as usize).copied().unwrap_or(TagId::NONE)
    }

    #[inline]
    pub fn id(&self, game: &Game, entity: Entity) -> u32 {
        match &game.sprites[entity.sprite].tiles {
            Some(tiles) => FIRST_TILE_ID + tiles.first_key + entity.row,
            None => self.tables[entity.sprite].id[entity.row as usize],
        }
    }

    pub fn handle(&self, game: &Game, entity: Entity) -> Handle {
        Handle { id: self.id(game, entity), sprite: entity.sprite }
    }

    /// The entity behind a handle, for as long as rules can read it: a destroyed one lasts out its tick.
    #[inline]
    pub fn find(&self, game: &Game, handle: Handle) -> Option<Entity> {
        let table = self.tables.get(handle.sprite.index())?;
        let row = match &game.sprites[handle.sprite].tiles {
            Some(tiles) => handle.id.checked_sub(FIRST_TILE_ID + tiles.first_key)?,
            None => {
                let row = table.row_of(handle.id)?;
                table.has(row, flag::ALIVE | flag::DYING | flag::HELD).then_some(row as u32)?
            }
        };
        Some(Entity { sprite: handle.sprite, row })
    }

    /// From one entity's position to another's.
    #[inline]
    pub fn way(&self, from: Entity, to: Entity) -> glam::DVec2 {
        let [from, to] = [from, to].map(|it| self.tables[it.sprite].position[it.row as usize].as_dvec2());
        to - from
    }

    /// The collider of an entity or a tile, and where it stands.
    #[inline]
    pub fn body<'g>(&self, game: &'g Game, entity: Entity) -> Option<(&'g Shape, Transform)> {
        if let Some(tiles) = &game.sprites[entity.sprite].tiles {
            return tiles.body(entity.row);
        }
        let (table, row) = (&self.tables[entity.sprite], entity.row as usize);
        Some((game.cels[table.cel[row]].collider.as_ref()?, table.transform(row)))
    }

    /// Every live entity that carries the tag, sprite by sprite.
    pub fn tagged<'a>(&'a self, game: &'a Game, tag: TagId) -> impl Iterator<Item = Entity> + 'a {
        let whole = game.tags[tag]
            .sprites
            .iter()
            .flat_map(|&sprite| self.tables[sprite].live_rows().map(move |row| Entity { sprite, row: row as u32 }));
        whole.chain(self.only_named(game, tag).filter_map(|handle| self.find(game, handle)))
    }

    /// How many live entities carry the tag.
    pub fn count(&self, game: &Game, tag: TagId) -> usize {
        let whole: usize = game.tags[tag].sprites.iter().map(|&sprite| self.tables[sprite].live).sum();
        if game.tags[tag].named_in.is_empty() { whole } else { whole + self.only_named(game, tag).count() }
    }

    /// The live entity with the lowest id that carries the tag.
    #[inline]
    pub fn oldest(&self, game: &Game, tag: TagId) -> Option<Entity> {
        if let ([sprite], []) = (&game.tags[tag].sprites[..], &game.tags[tag].named_in[..]) {
            let table = &self.tables[*sprite];
            return (table.live > 0).then_some(Entity { sprite: *sprite, row: table.oldest as u32 });
        }
        let firsts = game.tags[tag].sprites.iter().filter(|&&sprite| self.tables[sprite].live > 0);
        let firsts = firsts.map(|&sprite| Entity { sprite, row: self.tables[sprite].oldest as u32 });
        let named = self.only_named(game, tag).next().and_then(|handle| self.find(game, handle));
        firsts.chain(named).min_by_key(|entity| self.tables[entity.sprite].id[entity.row as usize])
    }

    /// The live entities that carry the tag by their name alone.
    pub(super) fn only_named<'a>(&'a self, game: &'a Game, tag: TagId) -> impl Iterator<Item = Handle> + 'a {
        let any = !game.tags[tag].named_in.is_empty();
        let named = any.then(|| self.named.range((tag, 0)..=(tag, u32::MAX))).into_iter().flatten();
        named
            .filter(move |&(_, &sprite)| !game.sprites[sprite].tags.contains(&tag))
            .map(|(&(_, id), &sprite)| Handle { id, sprite })
    }
}
