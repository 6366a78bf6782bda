//! The entities of one sprite, as plain columns.

use glam::Vec2;

use super::Bends;
use crate::collision::{Aabb, Transform};
use crate::expr::{direction, heading_of};
use crate::level::{Action, Art, CelId, Color, Game, Placement, RuleId, SpriteId, TagId};

/// The bits of [`Table::flags`].
pub mod flag {
    pub const ALIVE: u8 = 1;
    pub const FLIP_X: u8 = 1 << 1;
    pub const FLIP_Y: u8 = 1 << 2;
    pub const HIDDEN: u8 = 1 << 3;
    pub const GROUNDED: u8 = 1 << 4;
    pub const CRUSHED: u8 = 1 << 5;
    /// Destroyed in this tick. Rules can still read it, and its `Exit`s are still to come.
    pub const DYING: u8 = 1 << 6;
    /// Dead, but a `Wait` under `Destroyed` still needs its row.
    pub const HELD: u8 = 1 << 7;
}

/// An entity by its id, which stays valid however rows move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Handle {
    pub id: u32,
    pub sprite: SpriteId,
}

impl Handle {
    /// Refers to no entity.
    pub const NOBODY: Self = Self { id: u32::MAX, sprite: SpriteId(u32::MAX) };
}

/// What is seldom read of an entity.
#[derive(Clone, Copy, Debug)]
pub struct Detail {
    /// Its clock's reading when it was created.
    pub born: f64,
    pub parent: Handle,
    pub origin: Origin,
    /// The heading that it has while it stands still.
    pub heading: f32,
    /// An index into its look's animations, or [`Detail::STILL`].
    pub animation: u32,
    /// Ticks into the animation.
    pub played: f32,
}

impl Detail {
    pub const STILL: u32 = u32::MAX;
}

/// What created an entity.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// One of `Game::placements`, and the entity's `i` in it.
    Placed { placement: u32, index: u32 },
    /// A `Spawn`, by its place among its rule's actions.
    Spawned { rule: RuleId, action: u32 },
    /// A test's placement, or one that a reload removed.
    Unknown,
}

impl Origin {
    pub fn placement(self, game: &Game) -> Option<&Placement> {
        match self {
            Self::Placed { placement, .. } => Some(&game.placements[placement as usize]),
            Self::Spawned { rule, action } => match &game.rules[rule].actions[action as usize] {
                Action::Spawn(spawn) => Some(&spawn.placement),
                _ => None,
            },
            Self::Unknown => None,
        }
    }
}

/// Counters that go up when a table changes, so that whoever caches something of it knows when to start again.
/// A new row moves them all. A death moves only `look`: readers of a cache check [`flag::ALIVE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Revisions {
    /// Rows were renumbered.
    pub layout: u64,
    pub position: u64,
    /// Scale, angle, flips or cel.
    pub shape: u64,
    /// Velocity or spin.
    pub motion: u64,
    /// Colour, alpha, visibility, or a death.
    pub look: u64,
    /// `z`.
    pub order: u64,
}

/// Declares the columns once, for the struct, for adding a row and for dropping rows.
macro_rules! columns {
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)*) => {
        /// The entities of one sprite, in order of id. A destroyed one leaves its row behind, with no velocity or spin
        /// after that tick, until enough are dead to pay for a compaction.
        #[derive(Clone, Debug, Default)]
        pub(crate) struct Table {
            $($(#[$doc])* pub $name: Vec<$kind>,)*
            /// The sprite's slots, row after row.
            pub slots: Vec<f64>,
            /// How many slots a row has.
            pub stride: usize,
            /// How many rows are alive.
            pub live: usize,
            /// No row before this one is alive.
            pub oldest: usize,
            pub revisions: Revisions,
            /// The rows that were added, destroyed, moved or reshaped other than by their velocity and spin, since the
            /// physics last emptied this. Once it is longer than the table it stops growing, and any row may have been.
            pub edited: Vec<u32>,
            pub bends: Bends,
        }

        /// One entity's value for each column.
        #[derive(Clone, Debug)]
        pub struct Row {
            $(pub $name: $kind,)*
        }

        impl Table {
            fn push_columns(&mut self, row: Row) {
                $(self.$name.push(row.$name);)*
            }

            fn keep_columns(&mut self, kept: &[u32]) {
                $(keep(&mut self.$name, kept);)*
            }
        }
    };
}

columns! {
    id: u32,
    flags: u8,
    position: Vec2,
    /// Where it was before this tick's move: sweeps start there, and frames are interpolated from there.
    last_position: Vec2,
    /// Px a second.
    velocity: Vec2,
    /// Degrees clockwise.
    angle: f32,
    last_angle: f32,
    /// Degrees a second.
    spin: f32,
    /// Without the flips.
    scale: Vec2,
    cel: CelId,
    color: Color,
    /// Multiplies the colour's alpha.
    alpha: f32,
    z: f32,
    name: TagId,
    detail: Detail,
}

fn keep<T: Copy>(column: &mut Vec<T>, kept: &[u32]) {
    for (to, &from) in kept.iter().enumerate() {
        column[to] = column[from as usize];
    }
    column.truncate(kept.len());
}

impl Table {
    /// How many rows there are, dead ones included.
    #[inline]
    pub fn rows(&self) -> usize {
        self.id.len()
    }

    #[inline]
    pub fn has(&self, row: usize, flag: u8) -> bool {
        self.flags[row] & flag != 0
    }

    #[inline]
    pub fn set_flag(&mut self, row: usize, flag: u8, on: bool) {
        self.flags[row] = if on { self.flags[row] | flag } else { self.flags[row] & !flag };
    }

    #[inline]
    pub fn is_alive(&self, row: usize) -> bool {
        self.has(row, flag::ALIVE)
    }

    #[inline]
    pub fn row_of(&self, id: u32) -> Option<usize> {
        // Entities that were made together have ids in a row.
        let guess = id.checked_sub(*self.id.first()?)? as usize;
        if self.id.get(guess) == Some(&id) { Some(guess) } else { self.id.binary_search(&id).ok() }
    }

    pub fn live_rows(&self) -> impl Iterator<Item = usize> {
        (self.oldest..self.rows()).filter(|&row| self.is_alive(row))
    }

    /// The scale with the flips as its signs.
    #[inline]
    pub fn signed_scale(&self, row: usize) -> Vec2 {
        let sign = |flip| if self.has(row, flip) { -1.0 } else { 1.0 };
        self.scale[row] * Vec2::new(sign(flag::FLIP_X), sign(flag::FLIP_Y))
    }

    /// Takes the entity's cel to the world.
    #[inline]
    pub fn transform(&self, row: usize) -> Transform {
        Transform { position: self.position[row], scale: self.signed_scale(row), angle_deg: self.angle[row] }
    }

    /// The upright box around what an entity shows, from its position. `extent` is that before any transform.
    #[inline]
    pub fn reach(&self, game: &Game, row: usize, extent: Aabb) -> Aabb {
        let (placed, cel) = (Transform { position: Vec2::ZERO, ..self.transform(row) }, &game.cels[self.cel[row]]);
        if let (Art::Collider, Some(shape)) = (&cel.art, &cel.collider) {
            return shape.bounds(&placed);
        }
        let (turn, half) = (direction(placed.angle_deg.into()).as_vec2(), (extent.size() * placed.scale).abs() / 2.0);
        Aabb::around(turn.rotate(extent.centre() * placed.scale), turn.abs() * half.x + turn.perp().abs() * half.y)
    }

    /// The degrees that it moves towards, or last did.
    pub fn heading(&self, row: usize) -> f32 {
        match self.velocity[row] {
            Vec2::ZERO => self.detail[row].heading,
            velocity => heading_of(velocity.as_dvec2()) as f32,
        }
    }

    #[inline]
    pub fn set_velocity(&mut self, row: usize, velocity: Vec2) {
        if velocity != self.velocity[row] {
            if velocity == Vec2::ZERO {
                self.detail[row].heading = self.heading(row);
            }
            self.velocity[row] = velocity;
            self.revisions.motion += 1;
        }
    }

    /// Puts an entity somewhere, and says whether it was not there already.
    #[inline]
    pub fn set_position(&mut self, row: usize, position: Vec2) -> bool {
        let moved = std::mem::replace(&mut self.position[row], position) != position;
        if moved {
            self.revisions.position += 1;
            self.edit(row);
        }
        moved
    }

    /// Makes it as if an entity had not moved or turned in the last tick.
    #[inline]
    pub fn settle(&mut self, row: usize) {
        (self.last_position[row], self.last_angle[row]) = (self.position[row], self.angle[row]);
    }

    /// Notes that an entity's scale, angle, flips or cel were written.
    #[inline]
    pub fn reshape(&mut self, row: usize) {
        self.revisions.shape += 1;
        self.edit(row);
    }

    /// A vector of the entity's cel as it lies in the world, were the entity at this angle.
    #[inline]
    pub fn turned(&self, row: usize, angle: f32, offset: Vec2) -> Vec2 {
        let scaled = offset * self.signed_scale(row);
        if angle == 0.0 || offset == Vec2::ZERO { scaled } else { direction(angle.into()).as_vec2().rotate(scaled) }
    }

    #[inline]
    pub fn slot(&mut self, row: usize, slot: u32) -> &mut f64 {
        &mut self.slots[row * self.stride + slot as usize]
    }

    pub fn row_slots(&self, row: usize) -> &[f64] {
        &self.slots[row * self.stride..][..self.stride]
    }

    /// Adds a live entity, whose id must be the highest yet, and returns its row.
    pub fn push(&mut self, row: Row) -> usize {
        debug_assert!(self.id.last().is_none_or(|&last| last < row.id));
        self.push_columns(row);
        self.slots.resize(self.slots.len() + self.stride, 0.0);
        self.live += 1;
        let Revisions { layout: _, position, shape, motion, look, order } = &mut self.revisions;
        [position, shape, motion, look, order].into_iter().for_each(|revision| *revision += 1);
        self.edit(self.rows() - 1);
        self.rows() - 1
    }

    /// Makes every move of this tick count as straight.
    pub fn unbend(&mut self) {
        while let Some(row) = self.bends.pop() {
            self.edit(row as usize);
        }
    }

    /// Notes a row in [`Table::edited`].
    #[inline]
    pub fn edit(&mut self, row: usize) {
        if self.edited.len() <= self.rows() && self.edited.last() != Some(&(row as u32)) {
            self.edited.push(row as u32);
        }
    }

    /// Drops every row but the `kept` ones, which are in order.
    pub fn keep(&mut self, kept: &[u32]) {
        self.unbend();
        self.keep_columns(kept);
        for (to, &from) in kept.iter().enumerate() {
            let from = from as usize * self.stride;
            self.slots.copy_within(from..from + self.stride, to * self.stride);
        }
        self.slots.truncate(kept.len() * self.stride);
        self.edited.clear();
        self.oldest = 0;
        self.find_oldest();
        self.revisions.layout += 1;
    }

    /// Marks a live entity as destroyed in this tick.
    pub fn kill(&mut self, row: usize) {
        self.flags[row] = self.flags[row] & !flag::ALIVE | flag::DYING;
        self.live -= 1;
        self.revisions.look += 1;
        self.edit(row);
        self.find_oldest();
    }

    /// Brings a destroyed entity to rest.
    pub fn bury(&mut self, row: usize) {
        (self.velocity[row], self.spin[row]) = (Vec2::ZERO, 0.0);
        self.revisions.motion += 1;
    }

    fn find_oldest(&mut self) {
        while self.oldest < self.rows() && !self.is_alive(self.oldest) {
            self.oldest += 1;
        }
    }
}

impl std::ops::Index<SpriteId> for Vec<Table> {
    type Output = Table;
    #[inline]
    fn index(&self, sprite: SpriteId) -> &Table {
        &self[sprite.index()]
    }
}

impl std::ops::IndexMut<SpriteId> for Vec<Table> {
    #[inline]
    fn index_mut(&mut self, sprite: SpriteId) -> &mut Table {
        &mut self[sprite.index()]
    }
}
