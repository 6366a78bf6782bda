//! The cells of one layer, in square chunks, so that empty space costs neither memory nor time.

use glam::{IVec2, Vec2};
use rustc_hash::FxHashMap;

use super::grid::{Grid, parity};
use crate::collision::Aabb;

/// A chunk's side is 2 to this power: 16 cells, as in Tiled's own infinite maps.
const SHIFT: i32 = 4;
const SIDE: i32 = 1 << SHIFT;
const AREA: u32 = 1 << (2 * SHIFT);

/// A cell that holds a tile.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Cell {
    /// Its column and row.
    pub at: IVec2,
    /// An index into [`Map::stamps`](super::Map::stamps).
    pub stamp: u32,
    /// Its number within the layer, below [`Cells::slots`].
    pub slot: u32,
}

/// The cells of one layer.
#[derive(Debug, Default)]
pub struct Cells {
    /// Each chunk's row, column and number, sorted.
    chunks: Vec<(i32, i32, u32)>,
    /// Each chunk's top left cell, by number.
    corners: Vec<IVec2>,
    /// Chunk by chunk and row by row, a stamp's index plus one, or 0.
    slots: Vec<u32>,
    /// The stamps that occur here.
    pub stamps: Vec<u32>,
    /// How far from its foot a picture is drawn, where column and row add up to an even number and to an odd one.
    pub(super) nudges: [Vec2; 2],
}

impl Cells {
    /// Visits every cell whose foot lies in `area`, and perhaps some near it.
    #[inline]
    pub fn near(&self, grid: &Grid, area: &Aabb, mut visit: impl FnMut(Cell)) {
        let (min, max) = grid.span(area);
        let (first, last) = (min >> SHIFT, max >> SHIFT);
        let from = |row: i32| self.chunks.partition_point(|&(y, x, _)| (y, x) < (row, first.x));
        let mut index = from(first.y);
        while let Some(&(row, column, number)) = self.chunks.get(index).filter(|chunk| chunk.0 <= last.y) {
            if !(first.x..=last.x).contains(&column) {
                index = from(row + i32::from(column >= first.x));
                continue;
            }
            let corner = IVec2::new(column, row) << SHIFT;
            let (min, max) = (min.max(corner), max.min(corner + (SIDE - 1)));
            for y in min.y..=max.y {
                for x in min.x..=max.x {
                    let at = IVec2::new(x, y);
                    let slot = number * AREA + within_chunk(at);
                    if let Some(stamp) = self.slots[slot as usize].checked_sub(1) {
                        visit(Cell { at, stamp, slot });
                    }
                }
            }
            index += 1;
        }
    }

    /// The cell with this number, if it holds a tile.
    pub fn get(&self, slot: u32) -> Option<Cell> {
        let stamp = self.slots.get(slot as usize)?.checked_sub(1)?;
        let within = (slot % AREA) as i32;
        Some(Cell { at: self.corners[(slot / AREA) as usize] + IVec2::new(within % SIDE, within / SIDE), stamp, slot })
    }

    /// How many cells are stored, empty ones included.
    pub fn slots(&self) -> u32 {
        self.slots.len() as u32
    }

    /// A box around the feet of all the cells, if there are any.
    pub fn feet_bounds(&self, grid: &Grid) -> Option<Aabb> {
        self.span().map(|(min, max)| grid.feet_bounds(min, max))
    }

    /// The least and greatest coordinates that the chunks hold, if there are any.
    pub(super) fn span(&self) -> Option<(IVec2, IVec2)> {
        let corners = self.corners.iter().copied();
        Some((corners.clone().reduce(IVec2::min)?, corners.reduce(IVec2::max)? + (SIDE - 1)))
    }

    /// The whole pixel on which a cell's picture stands. The feet of diamonds of an odd size lie between pixels.
    #[inline]
    pub fn drawn_foot(&self, grid: &Grid, cell: IVec2) -> Vec2 {
        (grid.foot(cell) + self.nudges[parity(cell)] + Vec2::new(0.25, 0.5)).floor()
    }
}

/// Gathers cells in any order.
#[derive(Default)]
pub(super) struct Builder {
    cells: Cells,
    numbers: FxHashMap<IVec2, u32>,
    /// The last chunk written to: cells come in runs.
    recent: Option<(IVec2, u32)>,
    seen: Vec<bool>,
}

impl Builder {
    #[inline]
    pub(super) fn set(&mut self, at: IVec2, stamp: u32) {
        let chunk = at >> SHIFT;
        let number = match self.recent {
            Some((recent, number)) if recent == chunk => number,
            _ => self.open(chunk),
        };
        self.cells.slots[(number * AREA + within_chunk(at)) as usize] = stamp + 1;
        if self.seen.len() <= stamp as usize {
            self.seen.resize(stamp as usize + 1, false);
        }
        self.seen[stamp as usize] = true;
    }

    fn open(&mut self, chunk: IVec2) -> u32 {
        let Cells { chunks, corners, slots, .. } = &mut self.cells;
        let number = *self.numbers.entry(chunk).or_insert_with(|| {
            chunks.push((chunk.y, chunk.x, corners.len() as u32));
            corners.push(chunk << SHIFT);
            slots.resize(slots.len() + AREA as usize, 0);
            corners.len() as u32 - 1
        });
        self.recent = Some((chunk, number));
        number
    }

    pub(super) fn slots(&self) -> u32 {
        self.cells.slots()
    }

    pub(super) fn finish(mut self) -> Cells {
        self.cells.chunks.sort_unstable();
        self.cells.slots.shrink_to_fit();
        self.cells.stamps = (0..).zip(self.seen).filter_map(|(stamp, seen)| seen.then_some(stamp)).collect();
        self.cells
    }
}

#[inline]
fn within_chunk(cell: IVec2) -> u32 {
    let within = cell & (SIDE - 1);
    (within.y * SIDE + within.x) as u32
}
