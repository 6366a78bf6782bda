//! One entity's move through one tick, from each solid that stops it to the next.

use glam::{DVec2, Vec2};
use smallvec::SmallVec;

use super::Traffic;
use super::plan::Gait;
use super::planes::{self, NOISE, Plane, is_ground};
use super::solid::{Solid, Stop};
use crate::collision::{Aabb, Placed};
use crate::level::{MAX_COORDINATE, Response};
use crate::sim::{Bend, Entity};

/// Overlaps up to this deep, in px, neither block nor eject. It lets a mover glide along a surface, and over its joins,
/// although positions are rounded, and it is a tenth of the gap at which a contact ends.
const SLOP: f64 = 0.01;
/// The most solids that one trip meets. A corner takes three; the rest are for a fast ball in a narrow shaft.
/// After the last, the mover waits for the next tick.
const MAX_STOPS: usize = 64;
/// Solids are looked for this many px beyond the path, so that small changes of course need no second search.
const SEARCH_MARGIN: f32 = 1.0;
/// A trip that never strays this many px from a straight line meets triggers as that line does.
const STRAIGHT: f32 = 0.1;

pub(super) struct Trip<'g> {
    pub me: Entity,
    pub gait: Gait,
    /// Where it set out from.
    pub origin: Placed<'g>,
    /// Of `origin`.
    bounds: Aabb,
    pub slop: f64,
    /// How far it has come.
    pub offset: DVec2,
    /// The fraction of the tick that has passed.
    pub time: f64,
    /// Its own velocity, in px a tick.
    pub pace: DVec2,
    /// What `pace` was before the `pressed` surfaces took anything from it.
    wish: DVec2,
    /// What gravity has added to its downward pace in this tick.
    pub pull: f64,
    /// What the ground adds to its pace.
    pub carry: DVec2,
    /// Whether a moving ground has set `carry`.
    pub boarded: bool,
    /// It is being pushed, among solids that stand still, and only slides.
    pub pushed: bool,
    /// A moving solid that it does not block in turn has carried or shoved it.
    pub driven: bool,
    /// It stood on the ground in the last tick.
    pub was_grounded: bool,
    pub grounded: bool,
    /// How many px a solid was unable to shove it.
    pub squeeze: f64,
    /// The sum of the normals that it has met.
    pub lean: DVec2,
    /// The time and the offset of each stop after the start.
    stops: SmallVec<[(f64, DVec2); 2]>,
    /// Every solid that reaches into `searched`.
    pub solids: Vec<Solid<'g>>,
    searched: Option<Aabb>,
    /// The surfaces that it is pressed against just now, each with its index in `solids`.
    pressed: SmallVec<[(usize, DVec2); 4]>,
}

impl<'g> Trip<'g> {
    pub fn new(me: Entity, origin: Placed<'g>, solids: Vec<Solid<'g>>) -> Self {
        let bounds = origin.bounds();
        Self {
            me,
            gait: Gait::default(),
            origin,
            bounds,
            // Far from the origin, `f32` positions are coarser than the slop.
            slop: SLOP + rounding(bounds),
            offset: DVec2::ZERO,
            time: 0.0,
            pace: DVec2::ZERO,
            wish: DVec2::ZERO,
            pull: 0.0,
            carry: DVec2::ZERO,
            boarded: false,
            pushed: false,
            driven: false,
            was_grounded: false,
            grounded: false,
            squeeze: 0.0,
            lean: DVec2::ZERO,
            solids,
            stops: SmallVec::new(),
            searched: None,
            pressed: SmallVec::new(),
        }
    }

    /// Where it stands now.
    pub fn body(&self) -> Placed<'g> {
        self.origin.shifted(self.offset)
    }

    /// What it would cover in making `motion` from where it stands.
    pub fn area(&self, motion: DVec2) -> Aabb {
        self.bounds.moved(self.offset.as_vec2()).swept(motion.as_vec2()).grown(self.slop as f32)
    }

    /// Makes sure that `solids` has all that `motion` could meet.
    pub fn look_ahead(&mut self, traffic: &Traffic<'g, '_>, motion: DVec2) {
        let area = self.area(motion);
        if self.searched.is_some_and(|searched| searched.union(&area) == searched) {
            return;
        }
        let (known, area) = (self.solids.len(), area.grown(SEARCH_MARGIN));
        traffic.find_solids(self.me, area, &mut self.solids);
        self.searched = Some(area);
        if self.pushed {
            self.solids[known..].iter_mut().for_each(|solid| solid.step = DVec2::ZERO);
        }
    }

    /// The first solid to stop a move by `step` a tick, from `time` on. Of two at once, the older.
    pub fn first_stop(&self, time: f64, step: DVec2) -> Option<(usize, Stop)> {
        let (body, area) = (self.body(), self.area(step * (1.0 - time)));
        let near = self.solids.iter().enumerate().filter(|(_, solid)| !solid.ignored && solid.bounds.meets(&area));
        let stops = near.filter_map(|(index, solid)| Some((index, solid.stop(&body, time, step, self.slop)?)));
        stops.min_by(|a, b| a.1.rank.total_cmp(&b.1.rank).then(self.solids[a.0].id.cmp(&self.solids[b.0].id)))
    }

    /// Moves until the tick is over.
    pub fn run(&mut self, traffic: &mut Traffic<'g, '_>) {
        let mut step = self.pace + self.carry;
        for _ in 0..MAX_STOPS {
            self.look_ahead(traffic, step * (1.0 - self.time));
            let Some((index, stop)) = self.first_stop(self.time, step) else {
                self.offset += step * (1.0 - self.time);
                break;
            };
            if (step.abs() + self.solids[index].step.abs()).max_element() * stop.delay > self.slop {
                self.pressed.clear();
            }
            if self.pressed.is_empty() {
                self.wish = self.pace;
            }
            self.offset += step * stop.delay + stop.normal * stop.sunk;
            self.time = (self.time + stop.delay).min(1.0);
            if stop.delay > NOISE {
                self.stops.push((self.time, self.offset));
            }
            if !self.step_up(traffic, index, stop.normal) {
                self.touch(traffic, index, &stop);
                self.respond(traffic, index, stop.normal, step);
                step = self.fit();
            }
        }
        self.time = 1.0;
    }

    /// Notes a contact.
    pub fn touch(&mut self, traffic: &mut Traffic, index: usize, stop: &Stop) {
        traffic.report([self.me, self.solids[index].entity], self.time, stop.point, stop.normal);
        self.grounded |= is_ground(stop.normal);
        self.lean += stop.normal;
    }

    fn respond(&mut self, traffic: &mut Traffic<'g, '_>, index: usize, normal: DVec2, step: DVec2) {
        let Solid { response, mutual, .. } = self.solids[index];
        self.driven |= self.solids[index].drives();
        let lands = is_ground(normal) && (self.gait.falls || self.gait.walks);
        match response {
            Response::Bounce(share) if !self.pushed => {
                self.bounce(traffic, index, normal, traffic.share(self.me, share))
            }
            Response::Push if !lands => self.push(traffic, index, normal, step),
            _ if mutual.is_some() => self.push(traffic, index, normal, self.forced(step)),
            _ => {}
        }
        if is_ground(normal) && self.pace.y >= 0.0 && self.rides(&self.solids[index]) && !self.boarded {
            self.carry = self.solids[index].step;
            self.boarded = self.carry != DVec2::ZERO;
        }
        if self.pressed.len() == self.pressed.inline_size() {
            self.pressed.remove(0);
        }
        self.pressed.push((index, normal));
    }

    /// The part of `step` that is not the mover's own doing. It passes that on to a solid that it blocks in turn,
    /// so that a lift raises a whole stack. What the members of a heap do to one another is not passed on, or each
    /// would set all the rest moving.
    fn forced(&self, step: DVec2) -> DVec2 {
        match (self.pushed, self.driven) {
            (true, _) => step,
            (false, true) => step - self.pace,
            (false, false) => DVec2::ZERO,
        }
    }

    fn bounce(&mut self, traffic: &mut Traffic, index: usize, normal: DVec2, share: f64) {
        let solid = &self.solids[index];
        let speed = self.pace.dot(normal);
        let rebound = match solid.mutual {
            // They trade speeds as equal masses do, here and now: the other may never catch up to meet this one.
            Some(Response::Bounce(their_share)) => {
                let closing = (traffic.pace(solid.entity).dot(normal) - speed).max(0.0);
                traffic.kick(solid.entity, normal * closing * -(1.0 + traffic.share(solid.entity, their_share)) / 2.0);
                speed + closing * (1.0 + share) / 2.0
            }
            // A bat that catches up gives its own speed and no more, so a rally cannot run away.
            _ => self.rebound(-speed, share, -normal.y * self.pull).max(speed).max(solid.step.dot(normal)),
        };
        // A share above 1 multiplies the speed at every bounce.
        self.pace += normal * (rebound.min(MAX_COORDINATE.into()) - speed);
        self.wish = self.pace;
    }

    /// The speed that keeps `share` squared of the energy of a fall into a surface, where gravity adds `pull` a tick.
    ///
    /// A pace is the true speed at the middle of its tick. Plainly reversing it earlier or later than that makes or
    /// loses energy, so that a dead ball would hop for ever and a lively one not keep its height.
    fn rebound(&self, impact: f64, share: f64, pull: f64) -> f64 {
        if pull == 0.0 || impact <= 0.0 {
            return impact * share;
        }
        let gained = pull * (self.time - 0.5);
        let at_rest = pull * pull / 4.0 - gained * gained;
        let energy = share * share * ((impact + gained) * (impact + gained) + at_rest) - at_rest;
        if energy > 0.0 { (gained + energy.sqrt()).max(0.0) } else { 0.0 }
    }

    /// Has a solid make way for the part of `step` that goes into it.
    fn push(&mut self, traffic: &mut Traffic<'g, '_>, index: usize, normal: DVec2, step: DVec2) {
        let (solid, left) = (&self.solids[index], 1.0 - self.time);
        let distance = normal.dot(solid.step - step) * left;
        // Pushed apart, the round things in a heap would wedge one another. So what is lifted goes straight up.
        let from_below = normal.y > 0.0 && distance < -step.y * left * normal.y * 2.0;
        let lifts = from_below && traffic.mover.gait.falls && solid.mutual.is_some();
        let way = if lifts { DVec2::NEG_Y / normal.y } else { -normal };
        if distance.min(-normal.dot(step)) <= NOISE {
            return;
        }
        let before = *solid;
        if traffic.push(self.me, before.entity, way * distance) {
            if before.mutual.is_none() {
                // Nothing else would stop a crate that slides back down a slope from gathering speed.
                traffic.kick(before.entity, -normal * traffic.pace(before.entity).dot(normal).max(0.0));
            }
            // The push may have passed along a chain. Whatever moved is taken to do so over the rest of the tick.
            for solid in &mut self.solids {
                if let Some(now) = traffic.solid(self.me, solid.entity).filter(|now| now.travel != solid.travel) {
                    *solid =
                        Solid { step: solid.step + (now.travel - solid.travel) / left, retried: solid.retried, ..now };
                }
            }
        }
        // What only rounding took from the push is no resistance. In a heap, that of many positions adds up.
        let solid = &mut self.solids[index];
        let negligible = if lifts { self.slop } else { 2.0 * rounding(solid.bounds) };
        if (solid.travel - before.travel).abs_diff_eq(way * distance, negligible) {
            solid.step = before.step + way * distance / left;
        }
    }

    /// Takes away the velocity that goes into the pressed surfaces, and returns the step that they allow.
    fn fit(&mut self) -> DVec2 {
        let walks = self.gait.walks;
        // Starting over each time keeps the order in which a corner's sides were met from mattering.
        self.pace = self.wish;
        let mut brakes = SmallVec::<[Plane; 4]>::new();
        for &(index, normal) in &self.pressed {
            let solid = &self.solids[index];
            if walks && is_ground(normal) {
                self.pace.y = self.pace.y.min(0.0);
            } else if !matches!((solid.response, solid.mutual), (Response::Bounce(_), Some(Response::Bounce(_)))) {
                // A solid can take speed away, but what it shoves gains none.
                brakes.push(Plane { normal, least: (solid.step - self.carry).dot(normal).min(0.0) });
            }
        }
        self.pace = planes::fit(self.pace, &brakes, walks).unwrap_or_default();
        // Two slopes that are each too steep to stand on can still hold it up between them.
        let sloping = |side: f64| brakes.iter().any(|plane| plane.normal.x * side > 0.0);
        let held_up = self.wish.y > NOISE && self.pace.y.abs() <= NOISE && brakes.iter().any(|it| it.normal.y < 0.0);
        self.grounded |= held_up && sloping(-1.0) && sloping(1.0);
        loop {
            let plane =
                |&(index, normal): &(usize, DVec2)| Plane { normal, least: self.solids[index].step.dot(normal) };
            let surfaces: SmallVec<[Plane; 4]> = self.pressed.iter().map(plane).collect();
            if let Some(step) = planes::fit(self.pace + self.carry, &surfaces, walks) {
                return step;
            }
            if !self.push_harder() {
                self.give_up_on_crusher(&surfaces);
            }
        }
    }

    /// With no room left, lets go of a solid that may give way, so that the mover meets it again at its new speed.
    fn push_harder(&mut self) -> bool {
        let may_yield = |solid: &Solid| !solid.retried && (solid.response == Response::Push || solid.mutual.is_some());
        let last = self.pressed.len() - 1;
        let place = self.pressed[..last].iter().position(|&(index, _)| may_yield(&self.solids[index]));
        place.inspect(|&place| self.solids[self.pressed.remove(place).0].retried = true).is_some()
    }

    /// With no room left, lets a `OneWay`, or else whatever presses hardest, pass into the mover, which so stays out of the walls.
    fn give_up_on_crusher(&mut self, surfaces: &[Plane]) {
        let one_way = self.pressed.iter().position(|&(index, _)| self.solids[index].response == Response::OneWay);
        let hardest = (0..surfaces.len()).max_by(|&a, &b| surfaces[a].least.total_cmp(&surfaces[b].least));
        let Some(crusher) = one_way.or(hardest) else { return };
        if one_way.is_none() {
            self.squeeze += surfaces[crusher].least * (1.0 - self.time) + NOISE;
        }
        let (index, _) = self.pressed.remove(crusher);
        self.solids[index].ignored = true;
    }

    /// Whether a moving solid would be in it, had it come only as far as `offset`.
    pub fn is_caught_short(&self, offset: DVec2) -> bool {
        let body = self.origin.shifted(offset);
        let catches =
            |solid: &Solid| solid.drives() && solid.may_trap(&body.bounds()) && body.sunk_into(&solid.end, self.slop);
        offset != self.offset && self.solids.iter().any(catches)
    }

    /// The corners of the finished trip, unless it was as good as straight.
    pub fn bends(&self) -> Option<impl Iterator<Item = Bend>> {
        let detour = |&(time, offset): &(f64, DVec2)| (offset - self.offset * time).as_vec2();
        let bent = self.stops.iter().any(|stop| detour(stop).abs().max_element() > STRAIGHT);
        bent.then(|| self.stops.iter().map(move |stop| Bend { time: stop.0 as f32, detour: detour(stop) }))
    }

    /// The end of the trip as an `f32` position, rounded away from the surfaces met so that it overlaps none of them.
    pub fn destination(&self, start: Vec2) -> Vec2 {
        let exact = start.as_dvec2() + self.offset;
        Vec2::from_array([0, 1].map(|axis| {
            let nearest = exact[axis] as f32;
            let error = f64::from(nearest) - exact[axis];
            match self.lean[axis] {
                lean if error < -NOISE / 100.0 && lean > NOISE => nearest.next_up(),
                lean if error > NOISE / 100.0 && lean < -NOISE => nearest.next_down(),
                _ => nearest,
            }
        }))
    }
}

/// How many px apart `f32` positions may be in `area`.
fn rounding(area: Aabb) -> f64 {
    f64::from(area.min.abs().max(area.max.abs()).max_element() * f32::EPSILON)
}
