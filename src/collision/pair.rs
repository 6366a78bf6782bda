//! Everything about two convex pieces.
//!
//! The moves that would make one piece hit the other form a convex polygon with a radius, their Minkowski difference.
//! So the gap between two pieces is the distance from the origin to that polygon, and a sweep is a ray against it.
//! Both are found in one walk along its edges, exactly and without iterating.

use glam::DVec2;

use super::EPSILON;
use super::piece::{FEW_CORNERS, Piece};

/// The px either side of a threshold within which a glance might disagree with the exact answer, by rounding.
const DOUBT: f64 = 100.0 * EPSILON;

/// The greater number, or `second` if `first` is NaN, as it is for a side of no length. It is one instruction.
#[inline(always)]
fn greater(first: f64, second: f64) -> f64 {
    if first > second { first } else { second }
}

/// A piece of the shape that asks, and a piece of the shape that it asks about.
#[derive(Clone, Copy, Debug)]
pub(crate) struct PiecePair<'a> {
    pub(super) ours: Piece<'a>,
    pub(super) theirs: Piece<'a>,
}

/// How two pieces lie.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Separation {
    /// Negative where they overlap, by the length of the shortest way out.
    pub gap: f64,
    /// The direction from theirs to ours.
    pub normal: DVec2,
}

/// The stretch of an endless straight move during which two pieces meet, in multiples of that move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Crossing {
    pub enter: f64,
    pub exit: f64,
    /// The direction from theirs to ours on entering.
    pub normal: DVec2,
}

/// One side of the difference.
struct Edge {
    from: DVec2,
    /// A unit vector, clockwise round the polygon.
    along: DVec2,
    length: f64,
    /// How far the origin lies outside this edge's line.
    clearance: f64,
}

impl Edge {
    fn normal(&self) -> DVec2 {
        -self.along.perp()
    }
}

/// Goes once round a piece, starting from its topmost corner, and passing over repeated corners.
struct Walk<'a> {
    piece: Piece<'a>,
    index: usize,
    steps_left: usize,
    at: DVec2,
    /// The same as `at` once the walk is over.
    next: DVec2,
}

impl<'a> Walk<'a> {
    #[inline]
    fn new(piece: Piece<'a>) -> Self {
        let higher = |a: (usize, DVec2), b: (usize, DVec2)| if (b.1.y, b.1.x) < (a.1.y, a.1.x) { b } else { a };
        let (index, at) = piece.corners().enumerate().fold((0, DVec2::INFINITY), higher);
        let mut walk = Self { piece, index, steps_left: piece.len(), at, next: at };
        walk.advance();
        walk
    }

    #[inline]
    fn advance(&mut self) {
        self.at = self.next;
        while self.next == self.at && self.steps_left > 0 {
            self.steps_left -= 1;
            self.index = if self.index + 1 == self.piece.len() { 0 } else { self.index + 1 };
            self.next = self.piece.corner(self.index);
        }
    }
}

impl PiecePair<'_> {
    fn radius(&self) -> f64 {
        self.ours.radius + self.theirs.radius
    }

    fn centre(&self) -> DVec2 {
        self.theirs.origin - self.ours.origin
    }

    /// The difference of two upright boxes, circles or capsules is another, with this half size.
    #[inline]
    fn upright_half(&self) -> Option<DVec2> {
        Some(self.ours.upright_half()? + self.theirs.upright_half()?)
    }

    /// The difference has the edges of both pieces, merged by direction.
    #[inline]
    fn edges(&self, mut visit: impl FnMut(Edge)) {
        let centre = self.centre();
        if let Some(half) = self.upright_half() {
            for (corner, along, length) in [
                (-half, DVec2::X, half.x),
                (DVec2::new(half.x, -half.y), DVec2::Y, half.y),
                (half, DVec2::NEG_X, half.x),
                (DVec2::new(-half.x, half.y), DVec2::NEG_Y, half.y),
            ] {
                let from = centre + corner;
                visit(Edge { from, along, length: 2.0 * length, clearance: along.perp_dot(from) });
            }
            return;
        }
        let (mut a, mut b) = (Walk::new(self.ours.opposite()), Walk::new(self.theirs));
        for _ in 0..self.ours.len() + self.theirs.len() {
            let (from, side_a, side_b) = (centre + a.at + b.at, a.next - a.at, b.next - b.at);
            let rising = |side: DVec2| (side.y, side.x) < (0.0, 0.0);
            let a_first = match (side_a == DVec2::ZERO, side_b == DVec2::ZERO) {
                (true, true) => break,
                (false, false) if rising(side_a) == rising(side_b) => side_a.perp_dot(side_b) >= 0.0,
                (false, false) => rising(side_b),
                (a_over, _) => !a_over,
            };
            let (walk, side) = if a_first { (&mut a, side_a) } else { (&mut b, side_b) };
            walk.advance();
            // Dividing last keeps the clearance of an exact touch at exactly zero.
            let length = side.length();
            visit(Edge { from, along: side / length, length, clearance: side.perp_dot(from) / length });
        }
    }

    /// A quick look that settles most pairs of small polygons: whether ours comes within `margin` of theirs on its
    /// way along `motion`. `None` where it takes an exact answer.
    #[inline]
    pub(super) fn glance(&self, motion: DVec2, margin: f64) -> Option<bool> {
        if self.upright_half().is_some() {
            return None;
        }
        let [mut our_room, mut their_room] = [[DVec2::ZERO; FEW_CORNERS + 1]; 2];
        let (ours, theirs) =
            (self.ours.ring(DVec2::ZERO, &mut our_room)?, self.theirs.ring(self.centre(), &mut their_room)?);
        // The widest clearance that one side keeps from all the other's corners. At rest, a negative one is the depth.
        let mut widest = f64::NEG_INFINITY;
        for (ring, corners, motion) in [(ours, &theirs[1..], motion), (theirs, &ours[1..], -motion)] {
            for &[from, to] in ring.array_windows() {
                let side = to - from;
                let inmost = |most: f64, corner: &DVec2| greater(side.perp_dot(corner - from), most);
                let reach = corners.iter().fold(f64::NEG_INFINITY, inmost) + greater(-side.perp_dot(motion), 0.0);
                widest = greater(-reach / side.length(), widest);
            }
        }
        let (gap, at_rest) = (widest - self.radius(), motion == DVec2::ZERO);
        let surely_near = at_rest && widest.is_finite() && widest < -DOUBT && gap < margin - DOUBT;
        (surely_near || gap > margin + DOUBT).then_some(surely_near)
    }

    /// The gap and its direction. Pieces with the same centre and no better way out part upwards.
    #[inline]
    pub(crate) fn separation(&self) -> Separation {
        let Separation { gap, normal } = match self.upright_half() {
            Some(half) => Self::from_box(self.centre(), half),
            None => self.measure_edges(),
        };
        Separation { gap: gap - self.radius(), normal }
    }

    #[inline]
    fn from_box(centre: DVec2, half: DVec2) -> Separation {
        let beyond = centre.abs() - half;
        let away = DVec2::select(centre.cmplt(DVec2::ZERO), DVec2::ONE, DVec2::NEG_ONE);
        if beyond.cmpgt(DVec2::ZERO).all() {
            let gap = beyond.length();
            Separation { gap, normal: beyond * away / gap }
        } else if beyond.x > beyond.y {
            Separation { gap: beyond.x, normal: DVec2::new(away.x, 0.0) }
        } else {
            Separation { gap: beyond.y, normal: DVec2::new(0.0, away.y) }
        }
    }

    fn measure_edges(&self) -> Separation {
        let mut inside = Separation { gap: f64::NEG_INFINITY, normal: DVec2::NEG_Y };
        let mut outside = Separation { gap: f64::INFINITY, normal: DVec2::NEG_Y };
        self.edges(|edge| {
            let mut nearest = Separation { gap: edge.clearance, normal: edge.normal() };
            if nearest.gap > inside.gap {
                inside = nearest;
            }
            if nearest.gap < -EPSILON {
                return;
            }
            let foot = -edge.from.dot(edge.along);
            if foot < -EPSILON || foot > edge.length + EPSILON {
                let corner = edge.from + edge.along * foot.clamp(0.0, edge.length);
                let gap = corner.length();
                nearest = Separation { gap, normal: -corner / gap };
            }
            if nearest.gap < outside.gap {
                outside = nearest;
            }
        });
        if inside.gap < -EPSILON { inside } else { outside }
    }

    /// When ours, moving along `motion`, is within `margin` of theirs. A negative margin asks for that much overlap.
    #[inline]
    pub(crate) fn crossing(&self, motion: DVec2, margin: f64) -> Option<Crossing> {
        let radius = self.radius() + margin;
        let crossing = if radius > 0.0 { self.cross_round(motion, radius) } else { self.cross_sharp(motion, radius) };
        (crossing.enter <= crossing.exit).then_some(crossing)
    }

    /// Clips the line by each edge in turn.
    fn cross_sharp(&self, motion: DVec2, offset: f64) -> Crossing {
        let mut crossing = Crossing { enter: f64::NEG_INFINITY, exit: f64::INFINITY, normal: DVec2::NEG_Y };
        self.edges(|edge| {
            let (closing, room) = (-edge.normal().dot(motion), edge.clearance - offset);
            if closing > 0.0 && room / closing > crossing.enter {
                (crossing.enter, crossing.normal) = (room / closing, edge.normal());
            } else if closing < 0.0 {
                crossing.exit = crossing.exit.min(room / closing);
            } else if closing == 0.0 && room > 0.0 {
                crossing.enter = f64::INFINITY;
                crossing.exit = f64::NEG_INFINITY;
            }
        });
        crossing
    }

    /// Finds where the line cuts the disc at each corner and the straight stretch between each two.
    fn cross_round(&self, motion: DVec2, radius: f64) -> Crossing {
        let mut crossing = Crossing { enter: f64::INFINITY, exit: f64::NEG_INFINITY, normal: DVec2::NEG_Y };
        let speed = motion.length();
        let heading = motion / speed;
        self.edges(|edge| {
            let aside = heading.perp_dot(edge.from);
            if aside.abs() <= radius {
                let (ahead, chord) = (heading.dot(edge.from), (radius * radius - aside * aside).sqrt());
                if (ahead - chord) / speed < crossing.enter {
                    crossing.enter = (ahead - chord) / speed;
                    crossing.normal = -(heading * chord + heading.perp() * aside) / radius;
                }
                crossing.exit = crossing.exit.max((ahead + chord) / speed);
            }
            let time = (radius - edge.clearance) / edge.normal().dot(motion);
            if (0.0..=edge.length).contains(&(motion * time - edge.from).dot(edge.along)) {
                if time <= crossing.enter {
                    (crossing.enter, crossing.normal) = (time, edge.normal());
                }
                crossing.exit = crossing.exit.max(time);
            }
        });
        crossing
    }

    /// The middle of where the pieces face each other across `normal`, once ours has moved by `offset`.
    pub(crate) fn point(&self, normal: DVec2, offset: DVec2) -> DVec2 {
        let mut ours = self.ours;
        ours.origin += offset;
        let (our_reach, our_ends) = ours.face(-normal);
        let (their_reach, [low, high]) = self.theirs.face(normal);
        let across = low.max(-our_ends[1]).midpoint(high.min(-our_ends[0]));
        normal * their_reach.midpoint(-our_reach) + normal.perp() * across
    }
}
