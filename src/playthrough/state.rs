//! The state as a hash and as JSON.

use std::hash::{Hash, Hasher};
use std::io;

use rand_core::Rng;
use serde::{Serialize, Serializer};
use xxhash_rust::xxh3::Xxh3Default;

use super::Playthrough;
use crate::level::{Event, Game, TagId};
use crate::sim::{Entity, FIRST_TILE_ID, Sim, World, physics};

#[derive(Serialize)]
struct State<'a, E> {
    tick: u64,
    hash: String,
    vars: Vars<'a>,
    entities: E,
    contacts: Vec<[u32; 2]>,
}

#[derive(Serialize)]
struct EntityState<'a> {
    id: u32,
    sprite: &'a str,
    name: Option<&'a str>,
    x: Number<f32>,
    y: Number<f32>,
    vx: Number<f32>,
    vy: Number<f32>,
    angle: Number<f32>,
    vars: Vars<'a>,
}

/// Writes a whole number without decimals.
struct Number<T>(T);

impl<T: Copy + Into<f64> + Serialize> Serialize for Number<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let whole = self.0.into() as i64;
        if whole as f64 == self.0.into() && whole != i64::MAX {
            whole.serialize(serializer)
        } else {
            self.0.serialize(serializer)
        }
    }
}

struct Vars<'a>(Vec<&'a str>, &'a [f64]);

impl Serialize for Vars<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.0.iter().zip(self.1.iter().copied().map(Number)))
    }
}

/// Writes the entities one at a time, since there may be millions.
struct Entities<'a>(&'a Game, &'a World);

impl Serialize for Entities<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let &Self(game, world) = self;
        let rows = |sprite: crate::level::SpriteId| {
            world.tables[sprite].live_rows().map(move |row| (world.tables[sprite].id[row], sprite, row))
        };
        let mut entities: Vec<_> = game.sprite_ids().flat_map(rows).collect();
        entities.sort();
        serializer.collect_seq(entities.into_iter().map(|(id, sprite, row)| {
            let (table, sprite) = (&world.tables[sprite], &game.sprites[sprite]);
            let names = sprite.vars.iter().map(|&var| game.entity_vars[var as usize].as_str());
            EntityState {
                id,
                sprite: &sprite.name,
                name: game.tags.get(table.name[row].index()).map(|tag| tag.name.as_str()),
                x: Number(table.position[row].x),
                y: Number(table.position[row].y),
                vx: Number(table.velocity[row].x),
                vy: Number(table.velocity[row].y),
                angle: Number(table.angle[row]),
                vars: Vars(names.collect(), table.row_slots(row)),
            }
        }))
    }
}

impl Playthrough {
    /// A hash of the state, by which two runs can be told to have parted. Recordings store it, so it must not change.
    pub fn hash(&self) -> u64 {
        let Sim { game, world, .. } = &self.sim;
        let mut hasher = Xxh3Default::new();
        let camera = [world.camera.centre.x, world.camera.centre.y, world.camera.zoom].map(f64::from);
        (world.tick, world.next_id, world.rng.clone().next_u64()).hash(&mut hasher);
        for numbers in [&[world.clock, world.time_scale][..], &camera, &world.vars, &world.slots] {
            hasher.update(bytemuck::cast_slice(numbers));
        }
        for table in &world.tables {
            for row in table.live_rows() {
                let vectors = [table.position[row], table.velocity[row], table.scale[row]];
                let numbers =
                    [table.angle[row], table.spin[row], table.alpha[row], table.z[row], table.detail[row].played];
                let words = [
                    table.id[row],
                    table.flags[row].into(),
                    game.cels[table.cel[row]].frame,
                    u32::from_le_bytes(table.color[row]),
                ];
                hasher.update(bytemuck::bytes_of(&vectors));
                hasher.update(bytemuck::bytes_of(&numbers));
                hasher.update(bytemuck::bytes_of(&words));
                hasher.update(bytemuck::cast_slice(table.row_slots(row)));
            }
        }
        hasher.update(bytemuck::cast_slice(&physics::contact_ids(game, world)));
        world.waits.iter().for_each(|wait| (wait.due.to_bits(), wait.me.id).hash(&mut hasher));
        world
            .tweens
            .clone()
            .into_iter()
            .for_each(|(_, tween)| [tween.to, tween.end].map(f64::to_bits).hash(&mut hasher));
        hasher.finish()
    }

    /// Writes the tick, hash, vars, entities and contacts as one line of JSON.
    ///
    /// # Errors
    /// If `out` cannot be written to.
    pub fn write_state(&self, mut out: impl io::Write) -> io::Result<()> {
        let Sim { game, world, .. } = &self.sim;
        let tested = world.contacts.pairs().filter(|&[a, b]| watches(game, world, a, b) || watches(game, world, b, a));
        let ids = tested.map(|pair| pair.map(|side| world.id(game, side))).map(|[a, b]| [a.min(b), a.max(b)]);
        let mut contacts: Vec<_> = ids.filter(|&[_, later]| later < FIRST_TILE_ID).collect();
        contacts.sort_unstable();
        let state = State {
            tick: self.ticks(),
            hash: format!("{:016x}", self.hash()),
            vars: Vars(game.vars.iter().map(|var| var.name.as_str()).collect(), &world.vars),
            entities: Entities(game, world),
            contacts,
        };
        serde_json::to_writer(&mut out, &state)?;
        writeln!(out).and_then(|()| out.flush())
    }
}

/// Whether a rule or a `blocked_by` of `me` names `other`. Pairs are found sprite by sprite, which a placement's name is finer than.
fn watches(game: &Game, world: &World, me: Entity, other: Entity) -> bool {
    let (sprite, names_other) =
        (&game.sprites[me.sprite], |tag: TagId| game.has_tag(other.sprite, world.name(other), tag));
    sprite.blocked_by.iter().any(|&(tag, _)| names_other(tag))
        || sprite
            .on_contact
            .iter()
            .any(|&rule| matches!(game.rules[rule].event, Event::Contact(_, tag) if names_other(tag)))
}
