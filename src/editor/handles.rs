//! Where a collider can be gripped, and what pulling there does to it.

use glam::{Affine2, IVec2, Vec2};

use super::Form;
use crate::collision::Aabb;

/// How near to a handle the pointer has to be, in points.
const REACH: f32 = 8.0;
/// A form smaller than this on the screen has no handle in its middle, so that its entity can still be dragged.
const ROOMY: f32 = 28.0;
/// Nothing can be dragged thinner than this, in px.
const THINNEST: f32 = 1.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Handle {
    /// An edge or a corner: for each axis, -1 is the low side, 1 the high one and 0 neither.
    Sides(IVec2),
    Rim,
    Centre,
    Point(usize),
    /// The middle of the side after this point, where a new one goes.
    Between(usize),
}

/// Rounding to a grid.
#[derive(Clone, Copy)]
pub(super) struct Snap {
    pub step: f32,
    /// A point of the grid.
    pub origin: Vec2,
    /// Opposite sides move together, and a move keeps to one axis.
    pub is_constrained: bool,
}

impl Snap {
    fn length(self, length: f32) -> f32 {
        (length / self.step).round() * self.step
    }

    fn point(self, point: Vec2) -> Vec2 {
        self.origin + (point - self.origin).map(|length| self.length(length))
    }

    /// Where a point that is pulled by some way comes to rest.
    pub fn pulled(self, from: Vec2, by: Vec2) -> Vec2 {
        match (self.point(from + by), self.is_constrained) {
            (to, false) => to,
            (to, true) if by.x.abs() > by.y.abs() => to.with_y(from.y),
            (to, true) => to.with_x(from.x),
        }
    }
}

/// Each handle of a form that is seen through `lens`, and its place on the form.
pub(super) fn of(form: &Form, lens: &Affine2) -> Vec<(Handle, Vec2)> {
    let mut handles: Vec<_> = match form {
        Form::Box(bounds) | Form::Capsule(bounds) => {
            let sides = (0..9).map(|index| IVec2::new(index % 3, index / 3) - 1).filter(|&sides| sides != IVec2::ZERO);
            sides.map(|sides| (Handle::Sides(sides), bounds.centre() + sides.as_vec2() * bounds.size() / 2.0)).collect()
        }
        Form::Circle(centre, radius) => {
            [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|way| (Handle::Rim, centre + way * radius)).into()
        }
        Form::Polygon(points) => {
            let sides = (0..points.len()).map(|index| (index, points[index], points[(index + 1) % points.len()]));
            let long = sides.filter(|&(_, a, b)| lens.transform_vector2(b - a).length() > ROOMY);
            let corners = points.iter().enumerate().map(|(index, &point)| (Handle::Point(index), point));
            corners.chain(long.map(|(index, a, b)| (Handle::Between(index), a.midpoint(b)))).collect()
        }
        Form::Traced(_) => Vec::new(),
    };
    let is_crowded = handles.iter().any(|(_, at)| lens.transform_vector2(at - form.centre()).length() < ROOMY / 2.0);
    handles.extend((!is_crowded || matches!(form, Form::Polygon(_))).then(|| (Handle::Centre, form.centre())));
    handles
}

/// The handle under a point of the screen, and how far off it is. An edge or a rim is a handle all along.
pub(super) fn under(form: &Form, lens: &Affine2, pointer: Vec2) -> Option<(Handle, f32)> {
    let (local, mut spots) = (lens.inverse().transform_point2(pointer), of(form, lens));
    let distance = |at: Vec2| lens.transform_point2(at).distance(pointer);
    let reach = spots.iter().map(|(_, at)| lens.transform_vector2(at - form.centre()).length()).fold(0.0, f32::max);
    let reach = if reach > 0.0 { REACH.min(reach / 3.0) } else { REACH };
    if !spots.iter().any(|&(_, at)| distance(at) <= reach) {
        spots = match form {
            Form::Box(bounds) | Form::Capsule(bounds) => {
                let inside = local.max(bounds.min).min(bounds.max);
                [
                    (IVec2::NEG_X, inside.with_x(bounds.min.x)),
                    (IVec2::X, inside.with_x(bounds.max.x)),
                    (IVec2::NEG_Y, inside.with_y(bounds.min.y)),
                    (IVec2::Y, inside.with_y(bounds.max.y)),
                ]
                .map(|(side, at)| (Handle::Sides(side), at))
                .into()
            }
            Form::Circle(centre, radius) => {
                vec![(Handle::Rim, centre + (local - centre).normalize_or(Vec2::X) * radius)]
            }
            _ => Vec::new(),
        };
        spots.retain(|&(_, at)| distance(at) <= reach * 0.6);
    }
    let near = spots.into_iter().map(|(handle, at)| (handle, distance(at))).filter(|&(_, off)| off <= reach);
    near.min_by(|a, b| a.1.total_cmp(&b.1))
}

/// The form after its handle is gripped at `from` and pulled to `to`.
pub(super) fn pull(form: &Form, handle: Handle, from: Vec2, to: Vec2, snap: Snap) -> Form {
    let by = to - from;
    match (form.clone(), handle) {
        (Form::Box(bounds), Handle::Sides(sides)) => Form::Box(pull_sides(bounds, sides, by, snap)),
        (Form::Capsule(bounds), Handle::Sides(sides)) => Form::Capsule(pull_sides(bounds, sides, by, snap)),
        (Form::Circle(centre, radius), Handle::Rim) => {
            Form::Circle(centre, snap.length(radius + to.distance(centre) - from.distance(centre)).max(THINNEST))
        }
        (Form::Polygon(mut points), Handle::Point(index)) => {
            points[index] = snap.pulled(points[index], by);
            Form::Polygon(points)
        }
        (Form::Polygon(mut points), Handle::Between(index)) => {
            points.insert(index + 1, snap.pulled(points[index].midpoint(points[(index + 1) % points.len()]), by));
            Form::Polygon(points)
        }
        _ => form.moved(Snap { origin: Vec2::ZERO, ..snap }.pulled(Vec2::ZERO, by)),
    }
}

fn pull_sides(bounds: Aabb, sides: IVec2, by: Vec2, snap: Snap) -> Aabb {
    let mut ends = [bounds.min, bounds.max];
    for axis in (0..2).filter(|&axis| sides[axis] != 0) {
        let (end, outward) = (usize::from(sides[axis] > 0), sides[axis] as f32);
        let growth = (snap.point(ends[end] + by) - ends[end])[axis] * outward;
        let shares = if snap.is_constrained { 2.0 } else { 1.0 };
        let growth = growth.max((THINNEST - bounds.size()[axis]).min(0.0) / shares) * outward;
        ends[end][axis] += growth;
        ends[1 - end][axis] -= growth * (shares - 1.0);
    }
    Aabb { min: ends[0], max: ends[1] }
}

#[cfg(test)]
mod tests {
    use glam::vec2;

    use super::*;

    const BOX: Aabb = Aabb { min: vec2(-10.0, -10.0), max: vec2(30.0, 10.0) };
    const PIXELS: Snap = Snap { step: 1.0, origin: Vec2::ZERO, is_constrained: false };

    #[test]
    fn an_edge_is_gripped_where_it_is_seen_on_a_flipped_and_turned_entity() {
        let lens = Affine2::from_scale_angle_translation(vec2(-3.0, 2.0), 1.0, vec2(400.0, 300.0));
        let under = |at| under(&Form::Box(BOX), &lens, lens.transform_point2(at)).map(|(handle, _)| handle);
        assert_eq!(under(vec2(-10.5, 5.0)), Some(Handle::Sides(IVec2::NEG_X)));
        assert_eq!(under(vec2(29.0, 9.0)), Some(Handle::Sides(IVec2::ONE)));
        assert_eq!(under(vec2(0.0, 0.0)), None);
    }

    #[test]
    fn an_edge_snaps_and_stops_short_of_the_opposite_one() {
        let left = |x, snap| pull_sides(BOX, IVec2::NEG_X, vec2(x, 7.0), snap);
        assert_eq!(left(3.4, PIXELS), Aabb { min: vec2(-7.0, -10.0), ..BOX });
        assert_eq!(left(3.4, Snap { step: 8.0, ..PIXELS }).min.x, -8.0);
        assert_eq!(left(500.0, PIXELS).min.x, 29.0);
        assert_eq!(left(3.0, Snap { is_constrained: true, ..PIXELS }).max.x, 27.0);
    }
}
