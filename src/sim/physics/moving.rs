//! An entity's collider along its move through one tick.

use glam::Vec2;

use crate::collision::{Hit, Placed, Transform};
use crate::level::Game;
use crate::sim::{Bend, Entity, World};

/// An entity's collider where it is and where it was, and how it moved. It does not turn on the way.
pub(super) struct Moving<'a> {
    pub end: Placed<'a>,
    pub start: Placed<'a>,
    motion: Vec2,
    bends: &'a [Bend],
}

impl<'a> Moving<'a> {
    #[inline]
    pub fn of(game: &'a Game, world: &'a World, entity: Entity) -> Option<Self> {
        let (shape, transform @ Transform { position, .. }) = world.body(game, entity)?;
        let table = &world.tables[entity.sprite];
        let motion = table.last_position.get(entity.row as usize).map_or(Vec2::ZERO, |&last| position - last);
        let end = shape.at(&transform);
        Some(Self { end, start: end.moved(-motion), motion, bends: table.bends.of(entity.row) })
    }

    /// Whether the two stay the same distance apart all through the tick.
    #[inline]
    pub fn keeps_pace_with(&self, other: &Self) -> bool {
        self.motion == other.motion && self.bends.is_empty() && other.bends.is_empty()
    }

    /// The first meeting of the two, found one straight stretch at a time.
    #[inline]
    pub fn sweep(&self, other: &Self, touching_counts: bool) -> Option<Hit> {
        if self.bends.is_empty() && other.bends.is_empty() {
            return self.start.sweep(self.motion, &other.start, other.motion, touching_counts);
        }
        let mut from = 0.0;
        while from < 1.0 {
            let times = self.bends.iter().chain(other.bends).map(|bend| bend.time);
            let to = times.filter(|&time| time > from).fold(1.0, f32::min);
            let [(ours, our_motion), (theirs, their_motion)] = [self, other].map(|moving| {
                let offset = moving.offset_at(from);
                (moving.start.moved(offset), moving.offset_at(to) - offset)
            });
            if let Some(hit) = ours.sweep(our_motion, &theirs, their_motion, touching_counts) {
                return Some(Hit { time: from + (to - from) * hit.time, ..hit });
            }
            from = to;
        }
        None
    }

    fn offset_at(&self, time: f32) -> Vec2 {
        let (past, coming) = self.bends.split_at(self.bends.partition_point(|bend| bend.time < time));
        let before = past.last().copied().unwrap_or(Bend { time: 0.0, detour: Vec2::ZERO });
        let after = coming.first().copied().unwrap_or(Bend { time: 1.0, detour: Vec2::ZERO });
        self.motion * time + before.detour.lerp(after.detour, (time - before.time) / (after.time - before.time))
    }
}
