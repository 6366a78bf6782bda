//! One convex piece of a placed shape: a polygon, a segment or a point, with a radius around it.

use std::f64::consts::{FRAC_PI_2, PI};
use std::sync::LazyLock;

use glam::{DMat2, DVec2};

use super::EPSILON;
use super::placed::Placed;
use super::shape::SQUARE;
use super::transform::QUARTER_TURNS;

/// How far, in px, the polygon that stands in for an ellipse may fall short of it. A fifth of the promised 0.1 px,
/// which leaves room for two ellipses meeting and for rounding.
const OVAL_TOLERANCE: f64 = 0.02;
/// Enough to keep an ellipse within 0.1 px even if it fills the world.
const MAX_OVAL_SIDES: usize = 8192;
/// Below this, a small ellipse's normals would be coarse enough to show in a bounce.
const MIN_OVAL_SIDES: usize = 32;

/// Up to this many corners, trying every side against every corner is quicker than walking round two pieces.
pub(super) const FEW_CORNERS: usize = 12;

static QUARTER_CIRCLE: LazyLock<Vec<DVec2>> = LazyLock::new(|| {
    let steps = MAX_OVAL_SIDES / 4;
    let angles = (0..steps).map(|step| FRAC_PI_2 * step as f64 / steps as f64);
    angles.map(|angle| DVec2::new(libm::cos(angle), libm::sin(angle))).collect()
});

/// Corners are worked out on demand, so that no query allocates.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece<'a> {
    corners: Corners<'a>,
    /// Takes `corners` to the world, with `origin`.
    matrix: DMat2,
    pub origin: DVec2,
    pub radius: f64,
}

#[derive(Clone, Copy, Debug)]
enum Corners<'a> {
    Listed(&'a [DVec2]),
    /// The square that `matrix` stretches, perhaps to a segment or a point.
    Square,
    /// A unit circle, with its lower half moved down by `stretch` and its upper half up.
    Oval {
        sides: usize,
        stretch: f64,
    },
}

impl<'a> Piece<'a> {
    /// A convex polygon of `placed`'s own.
    #[inline]
    pub fn polygon(placed: &Placed, points: &'a [DVec2]) -> Self {
        Self { corners: Corners::Listed(points), matrix: placed.matrix(), origin: placed.position, radius: 0.0 }
    }

    /// A box, circle or capsule of `placed`'s own. `half` includes the radius.
    #[inline]
    pub fn rounded(placed: &Placed, centre: DVec2, half: DVec2, radius: f64) -> Self {
        if radius > 0.0 && placed.scale.x.abs() != placed.scale.y.abs() {
            return Self::oval(placed, centre, half, radius);
        }
        let (matrix, inner) = (placed.matrix(), half - radius);
        Self {
            corners: Corners::Square,
            matrix: DMat2::from_cols(matrix.x_axis * inner.x, matrix.y_axis * inner.y),
            origin: placed.position + matrix * centre,
            radius: radius * placed.scale.x.abs(),
        }
    }

    /// A circle or capsule as a polygon, which unlike a radius can be scaled unequally, and drawn.
    pub fn oval(placed: &Placed, centre: DVec2, half: DVec2, radius: f64) -> Self {
        let longest = radius * placed.scale.abs().max_element();
        let needed = (PI * (longest / (2.0 * OVAL_TOLERANCE)).sqrt()).ceil() as usize;
        let sides = needed.clamp(MIN_OVAL_SIDES, MAX_OVAL_SIDES).next_power_of_two();
        let lying = if half.x > half.y { DMat2::from_cols(DVec2::Y, DVec2::NEG_X) } else { DMat2::IDENTITY };
        Self {
            corners: Corners::Oval { sides, stretch: half.max_element() / radius - 1.0 },
            matrix: placed.matrix() * lying * radius,
            origin: placed.position + placed.matrix() * centre,
            radius: 0.0,
        }
    }

    /// Half the size without the radius, if this is a circle, or a box or capsule that lies along the world's axes.
    #[inline]
    pub fn upright_half(&self) -> Option<DVec2> {
        let DMat2 { x_axis, y_axis } = self.matrix;
        let upright =
            matches!(self.corners, Corners::Square) && x_axis.x * x_axis.y == 0.0 && y_axis.x * y_axis.y == 0.0;
        upright.then(|| x_axis.abs() + y_axis.abs())
    }

    /// How many corners there are. Those of a flat square repeat.
    #[inline]
    pub fn len(&self) -> usize {
        match self.corners {
            Corners::Listed(points) => points.len(),
            Corners::Square => SQUARE.len(),
            Corners::Oval { sides, .. } => sides + 2,
        }
    }

    /// A corner, from `origin`. They run clockwise, mirrored or not.
    #[inline(always)]
    pub fn corner(&self, index: usize) -> DVec2 {
        let index = if self.matrix.determinant() < 0.0 { self.len() - 1 - index } else { index };
        self.matrix
            * match self.corners {
                Corners::Listed(points) => points[index],
                Corners::Square => SQUARE[index],
                Corners::Oval { sides, stretch } => {
                    let upper = index > sides / 2;
                    let step = (index - usize::from(upper)) * (MAX_OVAL_SIDES >> sides.trailing_zeros());
                    let (quarters, rest) = (step / (MAX_OVAL_SIDES / 4), step % (MAX_OVAL_SIDES / 4));
                    let on_circle = QUARTER_TURNS[quarters % 4].rotate(QUARTER_CIRCLE[rest]);
                    on_circle + DVec2::new(0.0, if upper { -stretch } else { stretch })
                }
            }
    }

    /// Every corner, from `origin`.
    pub fn corners(&self) -> impl Iterator<Item = DVec2> {
        (0..self.len()).map(|index| self.corner(index))
    }

    /// Its corners about `origin` with the first again at the end, unless there are more than [`FEW_CORNERS`].
    #[inline]
    pub fn ring<'r>(&self, origin: DVec2, room: &'r mut [DVec2; FEW_CORNERS + 1]) -> Option<&'r [DVec2]> {
        let points = match self.corners {
            Corners::Listed(points) => points,
            Corners::Square => &SQUARE,
            Corners::Oval { .. } => return None,
        };
        let ring = room.get_mut(..=points.len())?;
        ring.iter_mut().zip(points).for_each(|(corner, &point)| *corner = origin + self.matrix * point);
        ring[points.len()] = ring[0];
        if self.matrix.determinant() < 0.0 {
            ring.reverse();
        }
        Some(ring)
    }

    /// The piece turned half way round its origin.
    #[inline]
    pub fn opposite(&self) -> Self {
        Self { matrix: -self.matrix, ..*self }
    }

    /// The part that reaches farthest along the unit vector `out`: how far, and its two ends along `out.perp()`.
    pub fn face(&self, out: DVec2) -> (f64, [f64; 2]) {
        let reach = self.corners().map(|corner| corner.dot(out)).fold(f64::NEG_INFINITY, f64::max);
        let on_face = self.corners().filter(|corner| corner.dot(out) >= reach - EPSILON);
        let ends = on_face
            .map(|corner| out.perp_dot(self.origin + corner))
            .fold([f64::INFINITY, f64::NEG_INFINITY], |[low, high], end| [low.min(end), high.max(end)]);
        (self.origin.dot(out) + reach + self.radius, ends)
    }
}
