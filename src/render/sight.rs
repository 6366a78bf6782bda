//! Finds the rows of a table that may be in sight, without reading those of scenery that is not.

use std::ops::ControlFlow;

use glam::Vec2;

use super::poses::looks_alike;
use crate::collision::{Aabb, Index};
use crate::sim::Table;

/// A smaller table is read faster than it is searched.
const FEWEST_INDEXED_ROWS: usize = 512;
/// Indexing a table costs about as much as reading it this many times, so it has to stay still that long first.
const FRAMES_BEFORE_INDEXING: u32 = 12;
/// With more than one row in this many in sight, reading them all beats sorting a search's results.
const SPARSE: usize = 8;
/// A table that is mostly in sight is taken whole, for this many frames before it is looked at again. Its rows then
/// stay the same from frame to frame, and so does their order.
const FRAMES_TAKEN_WHOLE: u32 = 30;

/// What is remembered of one table from frame to frame.
#[derive(Default)]
pub(super) struct Sight {
    /// The revisions of all that decides where its entities are seen.
    revisions: [u64; 3],
    still_frames: u32,
    index: Option<Index>,
    /// How many rows were in sight last time.
    seen: usize,
    whole_frames_left: u32,
    /// The revisions of all that decides how its entities look, and whether they then all looked the same.
    looks: [u64; 4],
    is_alike: Option<bool>,
}

impl Sight {
    /// Whether a table is known to [look alike](looks_alike). One whose looks keep changing is not searched for that.
    pub fn is_alike(&mut self, table: &Table) -> bool {
        let revisions = &table.revisions;
        let now = [revisions.layout, revisions.shape, revisions.look, revisions.order];
        if std::mem::replace(&mut self.looks, now) != now {
            self.is_alike = None;
            return false;
        }
        *self.is_alike.get_or_insert_with(|| looks_alike(table))
    }

    /// Replaces the contents of `rows` with those, in order, that may reach into `area` between the last tick and this.
    /// They include dead ones. `reach` tells how far from its position a cel may be seen, by its index.
    pub fn find(&mut self, table: &Table, reach: &[f32], area: Aabb, rows: &mut Vec<u32>) {
        let revisions = [table.revisions.layout, table.revisions.position, table.revisions.shape];
        if std::mem::replace(&mut self.revisions, revisions) != revisions {
            (self.still_frames, self.index) = (0, None);
        }
        self.still_frames = self.still_frames.saturating_add(1);
        let bounds = || {
            let places = table.position.iter().zip(&table.last_position);
            places.zip(table.scale.iter().zip(&table.cel)).map(|((&now, &before), (scale, cel))| {
                let reach = Vec2::splat(reach[cel.index()] * scale.x.abs().max(scale.y.abs()));
                Aabb { min: now.min(before) - reach, max: now.max(before) + reach }
            })
        };

        rows.clear();
        let worth_indexing = table.rows() >= FEWEST_INDEXED_ROWS && self.seen * SPARSE < table.rows();
        if self.whole_frames_left > 0 {
            self.whole_frames_left -= 1;
            return rows.extend(0..table.rows() as u32);
        } else if worth_indexing && self.still_frames > FRAMES_BEFORE_INDEXING {
            let index = self.index.get_or_insert_with(|| Index::new(&bounds().collect::<Vec<_>>()));
            let _ = index.meeting(area, &mut |row| {
                rows.push(row);
                ControlFlow::Continue(())
            });
            rows.sort_unstable();
        } else {
            rows.extend((0..).zip(bounds()).filter(|(_, bounds)| bounds.meets(&area)).map(|(row, _)| row));
        }
        self.seen = rows.len();
        if self.seen * 4 > table.rows() * 3 {
            self.whole_frames_left = FRAMES_TAKEN_WHOLE;
            rows.clear();
            rows.extend(0..table.rows() as u32);
        }
    }
}
