//! The `Path` behaviour. Aiming at a point of the route, and not along it, keeps rounding from adding up.

use glam::Vec2;

use super::behaviors::{OWN, at_rest_if_slow, load, store};
use super::read::narrow;
use super::run::Run;
use super::{Entity, Table};
use crate::level::{Behavior, Formula, Route, Stops};

/// An entity found further than this many px from where its `Path` left it was moved or held up, and the path moves with it.
const SLACK: f32 = 0.5;

// Its slots, from its own first: where the route begins, and the px walked.
const START: u32 = 0;
const WALKED: u32 = 2;
// Where stops are expressions, those px are along one leg. It ends at this stop, or at 0 before the first leg.
const STOP: u32 = 3;
const FROM: u32 = 4;
const TO: u32 = 6;

/// One tick's walk, between two points that are measured from the route's start.
struct Stride {
    from: Vec2,
    to: Vec2,
    is_first: bool,
}

impl Run<'_> {
    /// The velocity that takes an entity to its next point.
    pub(super) fn follow(&mut self, me: Entity, route: &Route, speed: &Formula, slot: u32) -> Vec2 {
        let (dt, px) = (self.dt(), f64::from(narrow(self.value(speed))) * self.dt());
        let stride = match &route.stops {
            Stops::Fixed(corners) => {
                let walked = self.world.tables[me.sprite].slot(me.row as usize, slot + WALKED);
                let (before, length) = (*walked, corners[corners.len() - 1].1);
                *walked = if route.repeat { before + px } else { (before + px).clamp(0.0, length) };
                let [from, to] = [before, *walked].map(|walked| point(corners, route.repeat, walked));
                Stride { from, to, is_first: before == 0.0 }
            }
            Stops::Written(stops) => self.walk_legs(me, stops, route.repeat, px, slot),
        };
        let (table, row) = (&mut self.world.tables[me.sprite], me.row as usize);
        let (mut start, found) = (load(table, row, slot + START), table.position[row] - stride.from);
        if stride.is_first || start.distance(found) > SLACK {
            start = found;
            store(table, row, slot + START, start);
        }
        at_rest_if_slow((start + stride.to - table.position[row]) / dt as f32)
    }

    /// Walks so many px, but a lap at most, since every leg may turn out to have no length.
    fn walk_legs(&mut self, me: Entity, stops: &[[Formula; 2]], repeat: bool, px: f64, slot: u32) -> Stride {
        let (table, row, last) = (&mut self.world.tables[me.sprite], me.row as usize, stops.len() - 1);
        let (mut stop, mut walked) =
            ((*table.slot(row, slot + STOP) as usize).min(last), *table.slot(row, slot + WALKED));
        let (mut leg, is_first) = ([FROM, TO].map(|end| load(table, row, slot + end)), stop == 0);
        if is_first {
            (stop, leg, walked) = (1, [Vec2::ZERO, self.vector(&stops[1])], 0.0);
        }
        let from = along(leg, walked);
        walked += px;
        for _ in 0..last {
            if walked > length(leg) && (repeat || stop < last) {
                (walked, stop) = (walked - length(leg), stop % last + 1);
                leg = [leg[1], self.vector(&stops[stop])];
            } else if walked < 0.0 && (repeat || stop > 1) {
                stop = if stop > 1 { stop - 1 } else { last };
                leg = [self.vector(&stops[stop - 1]), leg[0]];
                walked += length(leg);
            } else {
                break;
            }
        }
        let (table, walked) = (&mut self.world.tables[me.sprite], walked.clamp(0.0, length(leg)));
        // Until it has left its start, it has not set out.
        *table.slot(row, slot + STOP) = if is_first && along(leg, walked) == Vec2::ZERO { 0.0 } else { stop as f64 };
        *table.slot(row, slot + WALKED) = walked;
        store(table, row, slot + FROM, leg[0]);
        store(table, row, slot + TO, leg[1]);
        Stride { from, to: along(leg, walked), is_first }
    }
}

/// Makes an entity begin its route afresh, from where it stands then. Returns where it began before, if it had.
pub(super) fn forget_walk(table: &mut Table, row: usize, path: &Behavior) -> Option<Vec2> {
    let own = path.slot + OWN..path.slot + path.kind.slots();
    let start = load(table, row, own.start + START);
    own.map(|slot| std::mem::take(table.slot(row, slot)) != 0.0).fold(false, |any, set| any | set).then_some(start)
}

/// Where walking so many px through fixed corners leads.
fn point(corners: &[(Vec2, f64)], repeat: bool, walked: f64) -> Vec2 {
    let length = corners[corners.len() - 1].1;
    let walked = if repeat { walked.rem_euclid(length) } else { walked.clamp(0.0, length) };
    let next = corners.partition_point(|&(_, reached)| reached < walked).clamp(1, corners.len() - 1);
    let ((from, left), (to, reached)) = (corners[next - 1], corners[next]);
    from.as_dvec2().lerp(to.as_dvec2(), (walked - left) / (reached - left)).as_vec2()
}

fn length([from, to]: [Vec2; 2]) -> f64 {
    from.as_dvec2().distance(to.as_dvec2())
}

fn along([from, to]: [Vec2; 2], walked: f64) -> Vec2 {
    (from.as_dvec2() + (to.as_dvec2() - from.as_dvec2()).normalize_or_zero() * walked).as_vec2()
}
