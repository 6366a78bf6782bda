//! One solid, as one mover sees it during one tick.

use glam::DVec2;

use super::planes::{NOISE, is_ground};
use crate::collision::{Aabb, Placed, direction};
use crate::level::{Game, Response};
use crate::sim::{Entity, World};

#[derive(Clone, Copy)]
pub(super) struct Solid<'g> {
    pub entity: Entity,
    pub id: u32,
    pub response: Response,
    /// What the mover does to it, if it is blocked by the mover in turn.
    pub mutual: Option<Response>,
    /// Where it stands at the end of the tick, as far as is known yet.
    pub end: Placed<'g>,
    /// How far it has come in this tick.
    pub travel: DVec2,
    /// How far it is taken to move during the mover's trip. Those that block each other take turns, so for them it is zero.
    pub step: DVec2,
    /// Covers all its `travel`.
    pub bounds: Aabb,
    /// It has squeezed the mover, and passes into it for the rest of the tick.
    pub ignored: bool,
    /// The mover has been given a second go at pushing it.
    pub retried: bool,
}

/// Where a solid gets in a mover's way.
#[derive(Clone, Copy, Debug)]
pub(super) struct Stop {
    /// When, in ticks from now, the mover would be a whole slop deep. Comparing this, and not `delay`, is what keeps
    /// joins from snagging: the side of the next tile lies deeper than the top of this one.
    pub rank: f64,
    /// The ticks until they touch.
    pub delay: f64,
    /// How deep the mover has sunk already, by rounding.
    pub sunk: f64,
    pub normal: DVec2,
    pub point: DVec2,
}

impl<'g> Solid<'g> {
    /// `None` if the entity is not solid to `me`.
    #[inline]
    pub fn new(game: &'g Game, world: &World, me: Entity, entity: Entity) -> Option<Self> {
        let response = game.response(me.sprite, entity.sprite, world.name(entity))?;
        let mutual = game.response(entity.sprite, me.sprite, world.name(me));
        let (shape, transform) = world.body(game, entity)?;
        let start = world.tables[entity.sprite].last_position.get(entity.row as usize).unwrap_or(&transform.position);
        let travel = transform.position.as_dvec2() - start.as_dvec2();
        let end = shape.at(&transform);
        Some(Self {
            entity,
            id: world.id(game, entity),
            response,
            mutual: mutual.filter(|_| game.sprites[entity.sprite].tiles.is_none()),
            end,
            travel,
            step: if mutual.is_some() { DVec2::ZERO } else { travel },
            bounds: end.bounds().swept(-travel.as_vec2()),
            ignored: false,
            retried: false,
        })
    }

    /// Where it stands at a fraction of the tick.
    #[inline]
    pub fn at(&self, time: f64) -> Placed<'g> {
        self.end.shifted(self.step * (time - 1.0))
    }

    /// Whether it moves, and pays the mover no heed.
    pub fn drives(&self) -> bool {
        self.mutual.is_none() && self.travel != DVec2::ZERO
    }

    /// The most px that its turning in this tick has moved any part of it that lies in `area`.
    pub fn swing(&self, world: &World, area: Aabb) -> f64 {
        let (table, row) = (&world.tables[self.entity.sprite], self.entity.row as usize);
        let Some((&angle, &last)) = table.angle.get(row).zip(table.last_angle.get(row)) else { return 0.0 };
        let lever = (area.centre() - table.position[row]).abs() + area.size() / 2.0;
        (direction(f64::from(angle - last)) - DVec2::X).length() * f64::from(lever.length())
    }

    /// Where this solid stops a mover that stands as `body` at `time` and goes on by `step` a tick.
    /// It does so only if the mover would sink in by more than `slop`, but then it stops it at the very surface.
    #[inline]
    pub fn stop(&self, body: &Placed, time: f64, step: DVec2, slop: f64) -> Option<Stop> {
        let (relative, left, solid) = (step - self.step, 1.0 - time, self.at(time));
        if relative == DVec2::ZERO {
            return None;
        }
        let mut first: Option<Stop> = None;
        body.each_pair(&solid, relative * left, 0.0, |pair| {
            let Some(crossing) = pair.crossing(relative, -slop).filter(|crossing| crossing.exit > 0.0) else { return };
            let inside = crossing.enter < 0.0;
            let normal = if inside { pair.separation().normal } else { crossing.normal };
            let closing = -normal.dot(relative);
            let clearance = if inside { 0.0 } else { crossing.enter * closing - slop };
            let rank = crossing.enter.max(0.0);
            if closing <= NOISE || clearance > closing * left || first.is_some_and(|first| first.rank <= rank) {
                return;
            }
            let delay = clearance.max(0.0) / closing;
            let point = pair.point(normal, relative * delay);
            if self.response != Response::OneWay || (!inside && is_landing(body, &solid, normal, point, slop)) {
                first =
                    Some(Stop { rank, delay, sunk: (-clearance).max(0.0), normal, point: point + self.step * delay });
            }
        });
        first
    }

    /// Whether something within `area` could be stuck in it. Nothing ever is in a `OneWay`.
    #[inline]
    pub fn may_trap(&self, area: &Aabb) -> bool {
        self.response != Response::OneWay && self.bounds.meets(area)
    }
}

/// Whether `body` comes down on top of a `OneWay`, and neither on a seam inside it nor sidelong against its corner.
fn is_landing(body: &Placed, solid: &Placed, normal: DVec2, point: DVec2, slop: f64) -> bool {
    let on_seam = || !solid.is_convex() && solid.contains((point + normal * 2.0 * slop).as_vec2());
    let from_the_side = || solid.is_upright_box() && f64::from(body.bounds().max.y - solid.bounds().min.y) > slop;
    is_ground(normal) && !on_seam() && !from_the_side()
}
