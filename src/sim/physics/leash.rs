//! How much room a body is given to move before it has to be indexed again.
//!
//! The choices here change only how long a tick takes, never what happens in it.

use glam::Vec2;

use crate::collision::Aabb;

/// Beyond this many ticks, building an index is already a small part of the cost, and queries would slow.
const MAX_TICKS: f32 = 16.0;
/// What it costs to index a body and to list a candidate pair, in tests of a pair. Measured.
const INDEXING_COST: usize = 10;
const LISTING_COST: usize = 4;

/// A plan for the leashes of one layer, which learns from how the last ones fared.
#[derive(Clone, Copy, Debug)]
pub(super) struct Leash {
    /// How many ticks it should last.
    ticks: f32,
    /// How far bodies are expected to turn: 0 leaves room only ahead, and 1 all round.
    swerve: f32,
}

/// How the leashes of a layer fared.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Record {
    /// How many ticks they have lasted.
    pub age: u32,
    /// In the last tick, the pairs of leashes that met.
    pub candidates: usize,
    /// How many of those were contacts.
    pub contacts: usize,
}

impl Default for Leash {
    fn default() -> Self {
        Self { ticks: MAX_TICKS / 2.0, swerve: 0.0 }
    }
}

impl Leash {
    /// Gives no room at all.
    pub const TIGHT: Self = Self { ticks: 0.0, swerve: 0.0 };

    pub fn is_tight(&self) -> bool {
        self.ticks == 0.0
    }

    /// Whether a body that keeps its course has room for no more ticks than `age`. A very short leash is just outgrown.
    pub fn ends_at(&self, age: u32) -> bool {
        self.ticks >= 2.0 && age as f32 >= self.ticks
    }

    /// The leash for `bounds` that move by `step` each tick.
    #[inline]
    pub fn around(&self, bounds: Aabb, step: Vec2) -> Aabb {
        // Half a tick over, so that rounding does not decide in which tick a body leaves.
        let travel = step * if self.is_tight() { 0.0 } else { self.ticks + 0.5 };
        bounds.swept(travel * (1.0 - self.swerve)).grown(travel.abs().max_element() * self.swerve)
    }

    /// Adapts to the last leashes, which held `bodies`. If they are `worn`, they end because those leave them, not because of newcomers.
    ///
    /// Longer leashes mean more pairs tested in vain and fewer rebuilds. The total is least where the two costs are equal.
    pub fn learn(&mut self, record: Record, bodies: usize, worn: bool) {
        if record.age == 0 {
            return;
        }
        let early = worn && (record.age as f32) < self.ticks * 0.75;
        self.swerve = if early { (self.swerve * 2.0 + 0.125).min(1.0) } else { self.swerve * 0.875 };
        let waste = (record.candidates - record.contacts) as f32 * self.ticks;
        let rebuild = (bodies * INDEXING_COST + record.candidates * LISTING_COST) as f32;
        if waste > rebuild * 1.5 {
            self.ticks = (self.ticks / 1.5).floor();
        } else if waste < rebuild / 1.5 {
            self.ticks = (self.ticks * 1.5).ceil().clamp(1.0, MAX_TICKS);
        }
        if !worn {
            // Newcomers forced the rebuild, and will again before longer leashes are of use.
            self.ticks = self.ticks.min(record.age as f32 + 1.0);
        }
    }
}
