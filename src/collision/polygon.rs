//! Checking polygons and cutting them into convex pieces, once, when a shape is made.
//!
//! Every polygon that leaves here runs clockwise on the screen, and has no repeated or collinear corners.

use std::collections::BTreeMap;
use std::fmt;

use glam::{DVec2, Vec2};

/// The most points that a polygon may have: checking that it does not cross itself takes their square.
pub const MAX_POLYGON_POINTS: usize = 4096;

/// Why some points do not make a polygon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ShapeError {
    /// There are only this many distinct points, and three are needed.
    TooFewPoints(usize),
    /// There are this many points, over [`MAX_POLYGON_POINTS`].
    TooManyPoints(usize),
    /// A coordinate is infinite or not a number.
    NotFinite,
    /// The points lie on one line.
    Flat,
    /// These two edges cross or touch.
    CrossesItself([Vec2; 2], [Vec2; 2]),
}

impl fmt::Display for ShapeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let edge = |[from, to]: [Vec2; 2]| format!("({}, {}) to ({}, {})", from.x, from.y, to.x, to.y);
        match *self {
            Self::TooFewPoints(count) => write!(f, "a polygon needs at least three different points, not {count}"),
            Self::TooManyPoints(count) => write!(f, "a polygon has {count} points; the limit is {MAX_POLYGON_POINTS}"),
            Self::NotFinite => write!(f, "a polygon's points must be finite numbers"),
            Self::Flat => write!(f, "a polygon needs an area, but its points lie on one line"),
            Self::CrossesItself(a, b) => {
                write!(f, "the polygon crosses itself: the edge from {} meets the edge from {}", edge(a), edge(b))
            }
        }
    }
}

impl std::error::Error for ShapeError {}

/// Positive where the path through the three points turns clockwise.
fn turn(a: DVec2, b: DVec2, c: DVec2) -> f64 {
    (b - a).perp_dot(c - b)
}

/// Each corner with the one before it and the one after it.
fn corners<T: Copy>(ring: &[T]) -> impl Iterator<Item = [T; 3]> {
    (0..ring.len()).map(|i| [ring[(i + ring.len() - 1) % ring.len()], ring[i], ring[(i + 1) % ring.len()]])
}

fn without_collinear(ring: &[DVec2]) -> Vec<DVec2> {
    corners(ring).filter(|&[a, b, c]| turn(a, b, c) != 0.0).map(|[_, corner, _]| corner).collect()
}

fn edges_meet([a, b]: [DVec2; 2], [c, d]: [DVec2; 2]) -> bool {
    (a.min(b).cmple(c.max(d)) & c.min(d).cmple(a.max(b))).all()
        && turn(a, b, c) * turn(a, b, d) <= 0.0
        && turn(c, d, a) * turn(c, d, b) <= 0.0
}

/// The outline through `points`, which may run either way and may end by repeating the first.
pub(super) fn simple(points: &[Vec2]) -> Result<Vec<DVec2>, ShapeError> {
    if points.len() > MAX_POLYGON_POINTS {
        return Err(ShapeError::TooManyPoints(points.len()));
    }
    if !points.iter().all(|point| point.is_finite()) {
        return Err(ShapeError::NotFinite);
    }
    let mut ring: Vec<DVec2> = points.iter().map(|point| point.as_dvec2()).collect();
    ring.dedup();
    if ring.len() > 1 && ring.first() == ring.last() {
        ring.pop();
    }
    if ring.len() < 3 {
        return Err(ShapeError::TooFewPoints(ring.len()));
    }
    let mut outline = without_collinear(&ring);
    if outline.is_empty() {
        return Err(ShapeError::Flat);
    }
    let edges: Vec<[DVec2; 2]> = corners(&ring).map(|[_, from, to]| [from, to]).collect();
    for (i, &first) in edges.iter().enumerate() {
        let mut not_adjoining = edges[..edges.len() - usize::from(i == 0)].iter().skip(i + 2);
        if let Some(second) = not_adjoining.find(|&&second| edges_meet(first, second)) {
            return Err(ShapeError::CrossesItself(first.map(|p| p.as_vec2()), second.map(|p| p.as_vec2())));
        }
    }
    if edges.iter().map(|[from, to]| from.perp_dot(*to)).sum::<f64>() < 0.0 {
        outline.reverse();
    }
    Ok(outline)
}

/// Convex polygons that together cover `outline`: its triangles, joined wherever the result stays convex.
pub(super) fn convex_pieces(outline: &[DVec2]) -> Vec<Vec<DVec2>> {
    if corners(outline).all(|[a, b, c]| turn(a, b, c) > 0.0) {
        return vec![outline.to_vec()];
    }
    let mut triangles: Vec<usize> = Vec::new();
    earcut::Earcut::new().earcut(outline.iter().map(|point| point.to_array()), &[], &mut triangles);

    // For each directed edge of each piece, the corners that come before it and after it.
    let mut around = BTreeMap::new();
    for &[a, b, c] in triangles.as_chunks().0 {
        let clockwise = if turn(outline[a], outline[b], outline[c]) < 0.0 { [a, c, b] } else { [a, b, c] };
        around.extend(corners(&clockwise).map(|[other, from, to]| ((from, to), [other; 2])));
    }
    for (a, b) in around.keys().copied().collect::<Vec<_>>() {
        let (Some(&[before_a, after_b]), Some(&[before_b, after_a])) = (around.get(&(a, b)), around.get(&(b, a)))
        else {
            continue;
        };
        let joints = [[before_a, a, after_a], [before_b, b, after_b]];
        if joints.iter().all(|&[p, q, r]| turn(outline[p], outline[q], outline[r]) >= 0.0) {
            around.remove(&(a, b));
            around.remove(&(b, a));
            for [before, corner, after] in joints {
                around.entry((before, corner)).and_modify(|ends| ends[1] = after);
                around.entry((corner, after)).and_modify(|ends| ends[0] = before);
            }
        }
    }
    let mut pieces = Vec::new();
    while let Some(mut edge) = around.keys().next().copied() {
        let mut ring = Vec::new();
        while let Some([_, after]) = around.remove(&edge) {
            ring.push(outline[edge.0]);
            edge = (edge.1, after);
        }
        pieces.push(without_collinear(&ring));
    }
    pieces.retain(|piece| piece.len() >= 3);
    pieces
}

/// The convex hull, by Andrew's monotone chain.
pub(super) fn hull(mut points: Vec<DVec2>) -> Vec<DVec2> {
    points.sort_by(|a, b| (a.x + 0.0).total_cmp(&(b.x + 0.0)).then(a.y.total_cmp(&b.y)));
    let mut ring = Vec::new();
    for _ in ["upper chain", "lower chain"] {
        let start = ring.len();
        for &point in &points {
            while matches!(ring[start..], [.., a, b] if turn(a, b, point) <= 0.0) {
                ring.pop();
            }
            ring.push(point);
        }
        ring.pop();
        points.reverse();
    }
    ring
}
