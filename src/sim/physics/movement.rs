//! Moves and spins whole tables. A table in which nothing moves costs nothing.

use fearless_simd::{Level, dispatch};
use glam::Vec2;

use super::bodies::Stale;
use super::{Breach, Space};
use crate::level::{Game, MAX_COORDINATE};
use crate::sim::{Table, World};

/// What is known about the motion of one table.
pub(super) struct Mover {
    /// The revision at which `moves` and `spins` were worked out.
    motion: Option<u64>,
    moves: bool,
    spins: bool,
    /// Whether some `last_position` may differ from its position.
    shifted: bool,
    /// Whether some `last_angle` may differ from its angle.
    turned: bool,
}

impl Default for Mover {
    fn default() -> Self {
        Self { motion: None, moves: false, spins: false, shifted: true, turned: true }
    }
}

impl Mover {
    /// Must see a table's edits before they are forgotten.
    pub fn notice_edits(&mut self, table: &Table) {
        let all = table.edited.len() > table.rows();
        let rows = || table.edited.iter().map(|&row| row as usize);
        self.shifted = self.shifted || all || rows().any(|row| table.last_position[row] != table.position[row]);
        self.turned = self.turned || all || rows().any(|row| table.last_angle[row] != table.angle[row]);
    }

    /// For when a table's edits were forgotten unseen.
    pub fn forget(&mut self) {
        *self = Self::default();
    }

    fn notice_motion(&mut self, table: &Table) {
        if self.motion.replace(table.revisions.motion) != Some(table.revisions.motion) {
            self.moves = any_nonzero(bytemuck::cast_slice(&table.velocity));
            self.spins = any_nonzero(&table.spin);
        }
    }
}

fn any_nonzero(values: &[f32]) -> bool {
    // Stopping only between chunks lets each be compared as a vector.
    values.chunks(256).any(|chunk| chunk.iter().fold(false, |any, &value| any | (value != 0.0)))
}

/// Records where everything is, spins it all, and moves the tables that nothing blocks.
pub(super) fn advance(game: &Game, world: &mut World, space: &mut Space) -> Result<(), Breach> {
    let mut outcome = Ok(());
    for id in game.sprite_ids() {
        space.take_edits(game, world, id);
        let sprite = &game.sprites[id];
        let dt = world.dt(sprite.hud);
        let (table, mover) = (&mut world.tables[id], &mut space.movers[id.index()]);
        mover.notice_motion(table);
        let (moves, spins) = (mover.moves && dt != 0.0 && sprite.blocked_by.is_empty(), mover.spins && dt != 0.0);
        let (shifted, turned) =
            (std::mem::replace(&mut mover.shifted, moves), std::mem::replace(&mut mover.turned, spins));
        if spins || turned {
            table.last_angle.copy_from_slice(&table.angle);
            table.revisions.shape += 1;
        }
        if spins {
            table.angle.iter_mut().zip(&table.spin).for_each(|(angle, &spin)| *angle += step(spin, dt));
            // Only bodies that are refreshed before any rule runs can tell from `spin` which rows have turned.
            space.outdate(id, if sprite.layer.is_some() && !sprite.hud { Stale::Turns } else { Stale::Everything });
        }
        if moves && !glide(table, dt) {
            outcome = outcome.and(Err(Breach::Strayed(id)));
        } else if !moves && shifted {
            table.last_position.copy_from_slice(&table.position);
        }
        if moves || shifted {
            table.revisions.position += 1;
            space.outdate(id, Stale::Paths);
        }
    }
    outcome
}

/// What a rate a second comes to in one tick. An `f32` has no 1/60, and would make 600 px/s a little over 10 px.
#[inline(always)]
pub(super) fn step(rate: f32, dt: f64) -> f32 {
    (f64::from(rate) * dt) as f32
}

/// Moves every row by its velocity. Returns whether all stayed in range.
fn glide(table: &mut Table, dt: f64) -> bool {
    std::mem::swap(&mut table.position, &mut table.last_position);
    let [starts, speeds]: [&[f32]; 2] =
        [&table.last_position, &table.velocity].map(|column| bytemuck::cast_slice(column));
    let ends: &mut [f32] = bytemuck::cast_slice_mut(&mut table.position);
    let in_range = dispatch!(Level::new(), _ => {
        let mut in_range = true;
        for (end, (start, &speed)) in ends.iter_mut().zip(starts.iter().zip(speeds)) {
            *end = start + step(speed, dt);
            in_range &= end.abs() <= MAX_COORDINATE;
        }
        in_range
    });
    if !in_range {
        table.position.iter_mut().for_each(|position| _ = keep_in_range(position));
    }
    in_range
}

/// Stops a position at `MAX_COORDINATE`. Returns whether it was in range.
pub(super) fn keep_in_range(position: &mut Vec2) -> bool {
    let kept = position.clamp(Vec2::splat(-MAX_COORDINATE), Vec2::splat(MAX_COORDINATE));
    std::mem::replace(position, kept) == kept
}
