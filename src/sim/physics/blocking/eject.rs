//! Frees a mover that starts its tick inside a solid: it was placed there, or it or the solid grew, turned or jumped.

use glam::DVec2;

use super::Traffic;
use super::trip::Trip;
use crate::collision::{Placed, Surroundings, direction};

/// Turns each id's way out of a pile well away from the last one's.
const GOLDEN_ANGLE: f64 = 137.5;
/// Enough, in px, to break a tie between ways out, and no more.
const NUDGE: f64 = 1e-6;

type Visit<'v> = &'v mut dyn FnMut(&Placed);

/// What the mover found at the start of its tick.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Start {
    Clear,
    /// It has been moved in the world, so its trip must begin again. That is no landing, unless the solid that it
    /// was in is turning, and so rises into it afresh in every tick.
    Ejected {
        may_land: bool,
    },
    /// It is in a solid, and stays there.
    Stuck,
}

impl<'g> Trip<'g> {
    /// The solids found so far, as they stand just now.
    pub fn surroundings(&self) -> Surroundings<'g, impl Fn(&Placed, Visit)> {
        let solids_near = |body: &Placed, visit: Visit| {
            let area = body.bounds();
            self.solids.iter().filter(|solid| solid.may_trap(&area)).for_each(|solid| visit(&solid.at(self.time)));
        };
        Surroundings { body: self.body(), solids_near, slop: self.slop }
    }

    /// Takes the shortest way out, unless the mover is `crushed`, which would pop it out on the far side.
    pub fn eject(&mut self, traffic: &mut Traffic<'g, '_>, crushed: bool) -> Start {
        let (area, mut in_wall, mut from_peer) = (self.area(DVec2::ZERO), false, DVec2::ZERO);
        let mut may_land = true;
        for solid in self.solids.iter().filter(|solid| solid.may_trap(&area)) {
            if !self.origin.sunk_into(&solid.at(0.0), self.slop) {
                continue;
            }
            let nudge = direction(f64::from(traffic.world.id(traffic.game, self.me)) * GOLDEN_ANGLE) * NUDGE;
            let Some(contact) = self.origin.shifted(nudge).contact(&solid.at(0.0)) else { continue };
            let way_out = contact.normal.as_dvec2() * f64::from(contact.depth);
            traffic.report([self.me, solid.entity], 0.0, contact.point.as_dvec2(), contact.normal.as_dvec2());
            let (table, row) = (&traffic.world.tables[solid.entity.sprite], solid.entity.row as usize);
            may_land &= table.last_angle.get(row) != table.angle.get(row);
            match solid.mutual {
                None => in_wall = true,
                Some(_) if way_out.length_squared() > from_peer.length_squared() => from_peer = way_out,
                Some(_) => {}
            }
        }
        if in_wall {
            let Some(way_out) = (!crushed).then(|| self.way_out_of_walls(traffic)).flatten() else {
                return Start::Stuck;
            };
            (self.offset, self.lean) = (way_out, way_out);
            traffic.jump(self);
        } else if from_peer == DVec2::ZERO || !traffic.part(self.me, from_peer) {
            return Start::Clear;
        }
        Start::Ejected { may_land }
    }

    /// Solids that block the mover in turn are left out: they make way by themselves, and a crowd has no far side.
    fn way_out_of_walls(&self, traffic: &Traffic<'g, '_>) -> Option<DVec2> {
        let solids_near = |body: &Placed, visit: Visit| {
            let (area, mut solids) = (body.bounds(), Vec::new());
            traffic.find_solids(self.me, area, &mut solids);
            let walls = solids.iter().filter(|solid| solid.mutual.is_none() && solid.may_trap(&area));
            walls.for_each(|solid| visit(&solid.at(0.0)));
        };
        Surroundings { body: self.origin, solids_near, slop: self.slop }.way_out()
    }
}
