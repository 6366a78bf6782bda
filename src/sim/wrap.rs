//! `Wrap`: coming back in at the other side.

use fearless_simd::{Level, dispatch, f32x16, prelude::*};
use glam::Vec2;

use super::Entity;
use super::run::Run;
use crate::collision::Aabb;
use crate::level::{Behavior, SpriteId};

/// For how many ticks a table must keep its shapes before measuring them all is likely to pay.
const STEADY: u32 = 8;

/// How far beyond an edge every entity of a sprite can be and still show. It only saves looking at them.
#[derive(Clone, Copy, Default)]
pub(super) struct Overhang {
    /// The table's shape revision, and for how many ticks it has had it.
    revision: u64,
    age: u32,
    px: f32,
}

impl Run<'_> {
    pub fn wrap(&mut self, sprite: SpriteId, behavior: &Behavior) {
        self.focus(Entity { sprite, row: 0 });
        let arena = self.game.arena(sprite);
        let (safe, mut next) = (arena.grown(self.overhang(sprite)), 0);
        while let Some(skipped) = first_outside(&self.world.tables[sprite].position[next..], safe) {
            let me = Entity { sprite, row: (next + skipped) as u32 };
            self.firing.me = Some(me);
            if self.world.is_alive(me) {
                self.wrap_one(me, arena, behavior);
            }
            next += skipped + 1;
        }
    }

    fn wrap_one(&mut self, me: Entity, arena: Aabb, behavior: &Behavior) {
        let reach = self.reach(me);
        let (table, row) = (&self.world.tables[me.sprite], me.row as usize);
        let (position, velocity) = (table.position[row], table.velocity[row]);
        // The positions at which it is just out of sight.
        let (low, high) = (arena.min - reach.max, arena.max - reach.min);
        let leaving =
            (position.cmplt(low) & velocity.cmple(Vec2::ZERO)) | (position.cmpgt(high) & velocity.cmpge(Vec2::ZERO));
        if leaving.any() && self.is_active(behavior) {
            let across = low + (position - low).rem_euclid(high - low);
            self.world.tables[me.sprite].set_position(row, Vec2::select(leaving, across, position));
        }
    }

    fn overhang(&mut self, sprite: SpriteId) -> f32 {
        let table = &self.world.tables[sprite];
        let (revision, rows) = (table.revisions.shape, table.oldest as u32..table.rows() as u32);
        let known = self.work.overhangs.get(&sprite).copied().filter(|known| known.revision == revision);
        let mut overhang = known.unwrap_or(Overhang { revision, ..Overhang::default() });
        overhang.age = overhang.age.saturating_add(1);
        // A text changes its size with no revision.
        if overhang.age == STEADY && !self.game.schedule.captioned.contains(&sprite) {
            let reaches = rows.map(|row| self.reach(Entity { sprite, row }));
            overhang.px = reaches.map(|it| it.max.min(-it.min).min_element()).reduce(f32::min).unwrap_or(0.0).max(0.0);
        }
        self.work.overhangs.insert(sprite, overhang);
        overhang.px
    }
}

fn first_outside(positions: &[Vec2], Aabb { min, max }: Aabb) -> Option<usize> {
    let (blocks, _) = positions.as_chunks::<8>();
    let inside = dispatch!(Level::new(), simd => {
        let load = |block: &[Vec2; 8]| f32x16::load_array_ref(simd, bytemuck::cast_ref(block));
        let (min, max) = (load(&[min; 8]), load(&[max; 8]));
        8 * blocks.iter().take_while(|block| (load(block).simd_lt(min) | load(block).simd_gt(max)).all_false()).count()
    });
    positions[inside..].iter().position(|at| (at.cmplt(min) | at.cmpgt(max)).any()).map(|nth| inside + nth)
}
