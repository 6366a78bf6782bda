//! The questions that one placed shape answers about another.

use std::sync::LazyLock;

use glam::{DVec2, Vec2};

use super::EPSILON;
use super::descent::ENOUGH;
use super::escape::Surroundings;
use super::grid::SharedGrid;
use super::pair::{PiecePair, Separation};
use super::placed::Placed;
use super::shape::Geometry;
use super::transform::Transform;

/// A ray is this point's sweep.
static POINT: LazyLock<Geometry> = LazyLock::new(Geometry::point);

/// Where two shapes overlap, or come nearest.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Contact {
    /// Half way between the two surfaces.
    pub point: Vec2,
    /// A unit vector from the other shape towards the one that asked.
    pub normal: Vec2,
    /// How far the one that asked must move along `normal` to just touch the other. Negative if they are apart.
    pub depth: f32,
}

/// Where a sweep or a ray first meets a shape.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The fraction of the move made by then, from 0 to 1.
    pub time: f32,
    /// Where they meet, at that time.
    pub point: Vec2,
    /// A unit vector from what was hit towards what hit it.
    pub normal: Vec2,
}

impl Placed<'_> {
    /// Whether the shapes share any area or, with `touching_counts`, any point.
    #[inline]
    pub fn overlaps(&self, other: &Placed, touching_counts: bool) -> bool {
        match SharedGrid::of(self, other) {
            Some(grid) => grid.overlaps(touching_counts),
            None => self.any_gap(other, 0.0, |gap| gap < 0.0 || (touching_counts && gap == 0.0)),
        }
    }

    /// Whether the shapes overlap or are at most `distance` apart.
    pub fn within(&self, other: &Placed, distance: f32) -> bool {
        self.any_gap(other, distance.into(), |gap| gap <= distance.into())
    }

    /// Whether `point` lies inside the shape or on its edge.
    pub fn contains(&self, point: Vec2) -> bool {
        Placed::new(&POINT, &Transform::at(point)).overlaps(self, true)
    }

    /// The distance between the shapes: 0 if they meet, and infinite if either is empty.
    pub fn gap(&self, other: &Placed) -> f32 {
        self.closest(other).map_or(f32::INFINITY, |(separation, _)| separation.gap.max(0.0) as f32)
    }

    /// Where the shapes overlap or come nearest. `None` only if either is empty.
    ///
    /// For convex shapes, `normal` and `depth` are the shortest way out. For others they are the shortest of the likely ways.
    pub fn contact(&self, other: &Placed) -> Option<Contact> {
        let (separation @ Separation { gap, normal }, point) = self.closest(other)?;
        let solids_near = |_: &Placed, visit: &mut dyn FnMut(&Placed)| visit(other);
        let way_out = (gap < -EPSILON && !(self.is_convex() && other.is_convex())).then(|| {
            Surroundings { body: *self, solids_near, slop: EPSILON }
                .way_out_of(separation, self.middle() - other.middle())
        });
        let (normal, depth) = way_out.flatten().map_or((normal, -gap), DVec2::normalize_and_length);
        Some(Contact { point: point.as_vec2(), normal: normal.as_vec2(), depth: depth as f32 })
    }

    /// The first meeting while this shape moves by `motion` and the other by `other_motion`, both without turning.
    ///
    /// Shapes that overlap from the start meet at time 0.
    pub fn sweep(&self, motion: Vec2, other: &Placed, other_motion: Vec2, touching_counts: bool) -> Option<Hit> {
        let relative = motion.as_dvec2() - other_motion.as_dvec2();
        if SharedGrid::of(self, other).is_some_and(|grid| grid.surely_misses(relative)) {
            return None;
        }
        let margin = if touching_counts { 0.0 } else { -EPSILON };
        let mut first: Option<(f64, DVec2, DVec2)> = None;
        self.pairs(other, relative, 0.0, |pair| {
            let meeting = if pair.glance(relative, 0.0) == Some(false) {
                None
            } else if relative == DVec2::ZERO {
                (pair.separation().gap <= margin).then_some((0.0, DVec2::ZERO))
            } else {
                let crossing = pair.crossing(relative, margin);
                let during = crossing.filter(|crossing| crossing.enter <= 1.0 && crossing.exit >= 0.0);
                during.map(|crossing| (crossing.enter.max(0.0), crossing.normal))
            };
            match meeting {
                Some((time, normal)) if first.is_none_or(|(earliest, ..)| time < earliest) => {
                    let normal = if time == 0.0 { pair.separation().normal } else { normal };
                    first = Some((time, normal, pair.point(normal, relative * time)));
                    if time == 0.0 { ENOUGH } else { 0.0 }
                }
                _ => 0.0,
            }
        });
        first.map(|(time, normal, point)| Hit {
            time: time as f32,
            point: (point + other_motion.as_dvec2() * time).as_vec2(),
            normal: normal.as_vec2(),
        })
    }

    /// Where the line from `origin` to `origin + delta` first meets the shape. From inside, that is at `origin`.
    pub fn ray(&self, origin: Vec2, delta: Vec2) -> Option<Hit> {
        let hit = Placed::new(&POINT, &Transform::at(origin)).sweep(delta, self, Vec2::ZERO, true)?;
        Some(if hit.time == 0.0 { Hit { point: origin, ..hit } } else { hit })
    }

    /// Whether some piece overlaps one of the other's by more than `depth`.
    #[inline]
    pub(crate) fn sunk_into(&self, other: &Placed, depth: f64) -> bool {
        self.any_gap(other, -depth, |gap| gap < -depth)
    }

    /// [`Self::pairs`], for a search that wants them all.
    #[inline]
    pub(crate) fn each_pair(&self, other: &Placed, motion: DVec2, margin: f64, mut visit: impl FnMut(&PiecePair)) {
        self.pairs(other, motion, margin, |pair| {
            visit(pair);
            margin
        });
    }

    #[inline]
    fn any_gap(&self, other: &Placed, margin: f64, accept: impl Fn(f64) -> bool) -> bool {
        let mut found = false;
        self.pairs(other, DVec2::ZERO, margin, |pair| {
            found = pair.glance(DVec2::ZERO, margin).unwrap_or_else(|| accept(pair.separation().gap));
            if found { ENOUGH } else { margin }
        });
        found
    }

    /// The nearest, or most deeply overlapping, pair of pieces, and the point between them.
    fn closest(&self, other: &Placed) -> Option<(Separation, DVec2)> {
        let mut closest: Option<(Separation, DVec2)> = None;
        self.pairs(other, DVec2::ZERO, f64::INFINITY, |pair| {
            let separation = pair.separation();
            let least = closest.map_or(f64::INFINITY, |(closest, _)| closest.gap);
            if separation.gap < least {
                closest = Some((separation, pair.point(separation.normal, DVec2::ZERO)));
            }
            // Pieces that only tie are not worth a visit, and a mask has hundreds of them.
            least.min(separation.gap) - 2.0 * EPSILON
        });
        closest
    }
}
