//! Where solids bent the moves of one table's entities in this tick.

use glam::Vec2;

/// A corner in an entity's move through one tick.
#[derive(Clone, Copy, Debug)]
pub struct Bend {
    /// The fraction of the tick.
    pub time: f32,
    /// From where a straight move would have it at that time.
    pub detour: Vec2,
}

/// The corners of every move, in memory that is kept from tick to tick.
#[derive(Clone, Debug, Default)]
pub struct Bends {
    corners: Vec<Bend>,
    /// By row: where its corners start and end. Rows beyond the end have none.
    spans: Vec<[u32; 2]>,
    /// The rows that have any.
    rows: Vec<u32>,
}

impl Bends {
    /// The corners of a row's move, in order. Nearly every move has none.
    #[inline]
    pub fn of(&self, row: u32) -> &[Bend] {
        self.spans.get(row as usize).map_or(&[], |&[start, end]| &self.corners[start as usize..end as usize])
    }

    pub fn set(&mut self, row: u32, corners: impl Iterator<Item = Bend>) {
        let start = self.corners.len() as u32;
        self.corners.extend(corners);
        self.spans.resize(self.spans.len().max(row as usize + 1), [0; 2]);
        self.spans[row as usize] = [start, self.corners.len() as u32];
        self.rows.push(row);
    }

    /// Forgets the corners of some row, and returns it.
    pub fn pop(&mut self) -> Option<u32> {
        let row = self.rows.pop()?;
        let [start, _] = std::mem::take(&mut self.spans[row as usize]);
        self.corners.truncate(start as usize);
        Some(row)
    }

    /// The memory that a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.corners[..]) + size_of_val(&self.spans[..]) + size_of_val(&self.rows[..])
    }
}
