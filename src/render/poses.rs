//! Where and how entities are drawn at this moment, worked out a batch at a time.

use bytemuck::Zeroable;
use glam::{Affine2, Vec2};

use super::atlas::Detail;
use super::batch::{Batch, LANES, Lanes, Pairs, facing};
use super::canvas::{Axes, Ink};
use super::list::{Order, Tint, rank};
use super::stage::{Space, Stage, earlier, earlier_angle};
use crate::assets::Blend;
use crate::level::{Art, CelId, SpriteId};
use crate::sim::{Table, flag};

/// All that the choice of a stamp depends on.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Fit {
    /// The cel's index, above two flags.
    cel: u32,
    /// The [`Detail::class`] of its scale on screen.
    class: u32,
}

impl Fit {
    pub const NONE: Self = Self { cel: u32::MAX, class: u32::MAX };
    const SLANTED: u32 = 1;
    const FLOOR: u32 = 2;

    pub fn cel(self) -> CelId {
        CelId(self.cel >> 2)
    }

    /// Whether its upright edges are not so on screen.
    pub fn is_slanted(self) -> bool {
        self.cel & Self::SLANTED != 0
    }

    /// Whether it is a `flat` picture in an isometric level.
    pub fn is_floor(self) -> bool {
        self.cel & Self::FLOOR != 0
    }

    /// A hash of so many bits.
    #[inline(always)]
    pub fn hash(self, bits: u32) -> usize {
        /// 2⁶⁴ over the golden ratio spreads neighbours evenly.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        ((u64::from(self.cel) << 32 | u64::from(self.class)).wrapping_mul(SPREAD) >> (u64::BITS - bits)) as usize
    }
}

/// Some entities of one sprite. Their placements are in the space of [`Space::upright`].
#[derive(Zeroable)]
pub(super) struct Poses {
    /// All but the stamps. What is dead or hidden has a blank tint.
    pub batch: Batch,
    ranks: [Lanes<u32>; 3],
    fits: [Lanes<u32>; 2],
    tints: Lanes<Tint>,
    /// The rest are the table's columns.
    positions: [Lanes<Vec2>; 2],
    angles: [Lanes<f32>; 2],
    scales: Pairs,
    flags: Lanes<u8>,
    cels: Lanes<u32>,
    colors: Lanes<u32>,
    alphas: Lanes<f32>,
    z: Lanes<f32>,
    ids: Lanes<u32>,
    /// 1 for what lies on the ground of an isometric level.
    lying: Lanes<u32>,
}

impl Default for Poses {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl Poses {
    /// Works out how these `rows` look, wherever they are. They ascend or are all one, and are at most [`LANES`].
    /// The rows of a table that [`looks_alike`] need this only once.
    #[inline(always)]
    pub fn dress(&mut self, stage: &Stage, id: SpriteId, space: &Space, rows: &[u32]) {
        let (game, table, lag) = (stage.view.game, &stage.view.world.tables[id], stage.lag);
        let sprite = &game.sprites[id];
        self.batch.len = rows.len();
        pick(&table.angle, rows, |lane, now| self.angles[0][lane] = now);
        pick(&table.last_angle, rows, |lane, before| self.angles[1][lane] = before);
        pick(&table.scale, rows, |lane, scale| self.scales.set(lane, scale));
        pick(&table.flags, rows, |lane, flags| self.flags[lane] = flags);
        pick(&table.cel, rows, |lane, cel| self.cels[lane] = cel.0);
        pick(&table.alpha, rows, |lane, alpha| self.alphas[lane] = alpha);
        pick(&table.color, rows, |lane, color| self.colors[lane] = u32::from_le_bytes(color));
        pick(&table.z, rows, |lane, z| self.z[lane] = z);

        for lane in self.batch.lanes() {
            let flags = self.flags[lane];
            let sign = |flip: u8| if flags & flip == 0 { 1.0 } else { -1.0 };
            let scale = self.scales.get(lane) * Vec2::new(sign(flag::FLIP_X), sign(flag::FLIP_Y));
            let right = facing(earlier_angle(self.angles[0][lane], self.angles[1][lane], lag));
            self.batch.placements.right.set(lane, right * scale.x);
            self.batch.placements.down.set(lane, right.perp() * scale.y);
        }
        if let Some(projection) = space.projection {
            for lane in self.batch.lanes() {
                let lies = sprite.flat || matches!(game.cels[CelId(self.cels[lane])].art, Art::Collider);
                self.lying[lane] = lies.into();
                if lies {
                    let Axes { right, down, at } = self.batch.placements.get(lane);
                    self.batch.placements.set(lane, Axes { right: projection * right, down: projection * down, at });
                }
            }
        }
        let floor = if sprite.flat && space.projection.is_some() { Fit::FLOOR } else { 0 };
        let (zoom, additive) = (space.zoom(), sprite.blend == Blend::Additive);
        for lane in self.batch.lanes() {
            let placement = self.batch.placements.get(lane);
            self.fits[0][lane] = self.cels[lane] << 2 | floor | if placement.is_square() { 0 } else { Fit::SLANTED };
            self.fits[1][lane] = Detail::class(placement.scale_squared() * (zoom * zoom));
            self.tints[lane] = Tint::faded(self.colors[lane], self.alphas[lane]).adding(additive);
        }
    }

    /// Puts the rows, dressed, in their places.
    #[inline(always)]
    pub fn stand(&mut self, stage: &Stage, id: SpriteId, space: &Space, rows: &[u32]) {
        let (table, lag) = (&stage.view.world.tables[id], stage.lag);
        self.batch.len = rows.len();
        pick(&table.position, rows, |lane, now| self.positions[0][lane] = now);
        pick(&table.last_position, rows, |lane, before| self.positions[1][lane] = before);
        pick(&table.flags, rows, |lane, flags| self.flags[lane] = flags);
        for lane in self.batch.lanes() {
            let is_shown = self.flags[lane] & (flag::ALIVE | flag::HIDDEN) == flag::ALIVE;
            self.batch.tints[lane] = self.tints[lane].only_if(is_shown);
            self.batch.placements.at.set(lane, earlier(self.positions[0][lane], self.positions[1][lane], lag));
        }
        if let Some(projection) = space.projection {
            let projection = Axes::of(&Affine2::from_mat2(projection));
            for lane in self.batch.lanes() {
                self.batch.placements.at.set(lane, projection.point(self.batch.placements.at.get(lane)));
            }
        }
    }

    /// The ranks of the rows, once they stand, field by field.
    #[inline(always)]
    pub fn rank(&mut self, table: &Table, space: &Space, rows: &[u32]) -> [&[u32]; 3] {
        pick(&table.id, rows, |lane, id| self.ids[lane] = id);
        let is_isometric = space.projection.is_some();
        for lane in self.batch.lanes() {
            // What lies on the ground is behind whatever stands on it.
            let depth = if self.lying[lane] == 0 { self.batch.placements.at.get(lane).y } else { f32::MIN };
            [self.ranks[0][lane], self.ranks[1][lane], self.ranks[2][lane]] =
                rank(self.z[lane], if is_isometric { depth } else { 0.0 }, self.ids[lane]);
        }
        let ([z, depth, creation], lanes) = (&self.ranks, self.batch.lanes());
        [&z[lanes.clone()], &depth[lanes.clone()], &creation[lanes]]
    }

    #[inline(always)]
    pub fn fit(&self, lane: usize) -> Fit {
        Fit { cel: self.fits[0][lane], class: self.fits[1][lane] }
    }

    /// Whether one stamp serves for every lane.
    #[inline(always)]
    pub fn are_alike(&self) -> bool {
        self.fits.iter().all(|lanes| lanes[self.batch.lanes()][1..] == lanes[..self.batch.len - 1])
    }

    /// One entity's placement and ink, unless it cannot be seen.
    pub fn single(&mut self, stage: &Stage, id: SpriteId, space: &Space, row: u32) -> Option<(Affine2, Ink)> {
        self.dress(stage, id, space, &[row]);
        self.stand(stage, id, space, &[row]);
        let (Axes { right, down, at }, tint) = (self.batch.placements.get(0), self.batch.tints[0]);
        let rank = self.rank(&stage.view.world.tables[id], space, &[row]).map(|field| field[0]);
        let order = Order { plane: space.plane, rank };
        (tint != Tint::BLANK).then(|| (Affine2::from_cols(right, down, at), Ink { lens: space.upright, order, tint }))
    }
}

/// Whether [`Poses::dress`] would make the same of every row, as it would of bricks, bullets or trees.
pub(super) fn looks_alike(table: &Table) -> bool {
    fn is_uniform<T: PartialEq>(column: &[T]) -> bool {
        column.iter().all(|value| *value == column[0])
    }
    [&table.angle, &table.last_angle, &table.alpha, &table.z].into_iter().all(|column| is_uniform(column))
        && is_uniform(&table.cel)
        && is_uniform(&table.scale)
        && is_uniform(&table.color)
        && table.flags.iter().all(|flags| (flags ^ table.flags[0]) & (flag::FLIP_X | flag::FLIP_Y) == 0)
}

/// Hands each lane its row of a column.
#[inline(always)]
fn pick<T: Copy>(column: &[T], rows: &[u32], mut put: impl FnMut(usize, T)) {
    let (first, len) = (rows[0] as usize, rows.len().min(LANES));
    if rows[len - 1] as usize == first + len - 1 {
        for (lane, &value) in (0..LANES).zip(&column[first..][..len]) {
            put(lane, value);
        }
    } else {
        for (lane, &row) in (0..LANES).zip(rows) {
            put(lane, column[row as usize]);
        }
    }
}
