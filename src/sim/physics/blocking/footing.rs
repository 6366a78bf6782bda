//! How a mover keeps to the ground: riding it, following it downhill, and climbing the steps of a mask.

use glam::DVec2;

use super::Traffic;
use super::planes::{STEEPEST_GROUND, is_ground};
use super::solid::Solid;
use super::trip::Trip;
use crate::level::Response;

/// A rider may be this many px above its ground, as it may and still be in contact.
const RIDING_GAP: f64 = 0.1;
/// A walker climbs this many pixels of a mask at once, since a drawn slope is a staircase, and seldom an even one.
const STAIR_PIXELS: f64 = 2.0;

impl<'g> Trip<'g> {
    /// Whether standing on this solid would carry the mover along.
    pub fn rides(&self, solid: &Solid) -> bool {
        !self.pushed && !self.gait.overhead && (self.gait.falls || !matches!(solid.response, Response::Bounce(_)))
    }

    /// Sets `carry` by the ground that the mover stood on when the tick began. It has been pushed by `head_start` since.
    pub fn board(&mut self, head_start: DVec2) {
        let standing = (self.was_grounded || self.gait.falls) && self.pace.y >= 0.0;
        if !standing || self.solids.iter().all(|solid| solid.travel == DVec2::ZERO) {
            return;
        }
        let (body, probe) = (self.body().shifted(-head_start), DVec2::Y * (RIDING_GAP + self.slop));
        let underfoot = self.solids.iter().filter(|solid| {
            let at_start = Solid { end: solid.end.shifted(-solid.travel), step: DVec2::ZERO, ..**solid };
            self.rides(solid) && at_start.stop(&body, 0.0, probe, self.slop).is_some_and(|stop| is_ground(stop.normal))
        });
        // Of several, the one that rises fastest takes the weight; of level ones, one that moves.
        let rank = |solid: &Solid| (solid.travel.y, solid.travel.x == 0.0, solid.id);
        if let Some(ground) = underfoot.reduce(|best, solid| if rank(solid) < rank(best) { solid } else { best }) {
            (self.boarded, self.driven) = (ground.travel != DVec2::ZERO, ground.drives());
            self.carry =
                (ground.travel - head_start).clamp(ground.travel.min(DVec2::ZERO), ground.travel.max(DVec2::ZERO));
        }
    }

    /// Lifts a walker over a low step of a mask, if there is room above it.
    pub fn step_up(&mut self, traffic: &Traffic<'g, '_>, index: usize, normal: DVec2) -> bool {
        let walking = self.gait.walks && self.was_grounded && self.pace.y >= 0.0 && self.pace.x * normal.x < 0.0;
        let pixel = self.solids[index].end.pixel_height().filter(|_| walking && !is_ground(normal));
        let Some(rise) = pixel.map(|pixel| DVec2::NEG_Y * pixel * STAIR_PIXELS) else { return false };
        self.look_ahead(traffic, rise);
        let ahead = rise + DVec2::X * (2.0 * self.slop).copysign(self.pace.x);
        let clear = self.surroundings().deepest(ahead).is_none();
        if clear {
            let lower = ahead - rise / STAIR_PIXELS;
            self.offset.y += if self.surroundings().deepest(lower).is_none() { lower.y } else { rise.y };
        }
        clear
    }

    /// Puts a walker back on ground that has fallen away under it, so that it does not hop down slopes or seesaws.
    pub fn follow_ground(&mut self, traffic: &mut Traffic<'g, '_>) {
        let across = (self.offset.x - self.carry.x).abs();
        if !(self.gait.walks && self.was_grounded && self.pace.y >= 0.0) {
            return;
        }
        let swing = |solid: &Solid| solid.swing(traffic.world, self.area(DVec2::ZERO));
        let swung = if self.grounded { 0.0 } else { self.solids.iter().map(swing).fold(0.0, f64::max) };
        if across.max(swung) <= self.slop {
            return;
        }
        let climbed = (self.carry.y - self.offset.y).max(0.0);
        let stair = self.solids.iter().filter_map(|solid| solid.end.pixel_height()).fold(0.0, f64::max) * STAIR_PIXELS;
        let drop = DVec2::Y * ((across + swung) * STEEPEST_GROUND + swung + climbed + stair + self.slop);
        self.look_ahead(traffic, drop);
        self.solids.iter_mut().for_each(|solid| solid.step = DVec2::ZERO);
        if let Some((index, stop)) = self.first_stop(0.0, drop).filter(|(_, stop)| is_ground(stop.normal)) {
            self.offset += drop * stop.delay;
            self.pace.y = 0.0;
            self.touch(traffic, index, &stop);
        }
    }
}
