//! `Wrap`: coming back in at the other side.

use glam::{Vec2, Vec4};

use super::Entity;
use super::run::Run;
use crate::collision::Aabb;
use crate::level::{Behavior, SpriteId};

/// For how many ticks a table must keep its shapes before measuring them all is likely to pay.
const STEADY: u32 = 8;
/// How many positions are looked at with no branch between them.
const BLOCK: usize = 16;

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
        let arena = self.arena(sprite);
        let Aabb { min, max } = arena.grown(self.overhang(sprite));
        let strays = |at: Vec2| Vec4::from((at, max)).cmplt(Vec4::from((min, at)));
        let rows = self.world.tables[sprite].rows();
        for block in (0..rows).step_by(BLOCK).map(|first| first..rows.min(first + BLOCK)) {
            let positions = &self.world.tables[sprite].position[block.clone()];
            if positions.iter().fold(strays(min), |any, &at| any | strays(at)).any() {
                for row in block {
                    let me = Entity { sprite, row: row as u32 };
                    self.firing.me = Some(me);
                    if strays(self.world.tables[sprite].position[row]).any() && self.world.is_alive(me) {
                        self.wrap_one(me, arena, behavior);
                    }
                }
            }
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
