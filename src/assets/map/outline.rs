//! Tiled's rectangles, ellipses, capsules, polygons and polylines as collision shapes.

use glam::{Affine2, Mat2, Vec2};
use resvg::tiny_skia;

use crate::assets::budget::Budget;
use crate::assets::xml::Element;
use crate::collision::{Aabb, MAX_POLYGON_POINTS, Mask, Shape, ShapeError};
use crate::source::Problem;

/// How far the straight sides that stand for a curve may stray from it, in pixels.
const CURVE_TOLERANCE: f32 = 0.1;
/// A line has no area and so could not collide. It is given a width too small to see, in pixels.
const LINE_WIDTH: f32 = 0.1;

/// What each corner of a shape takes, with its share of the convex pieces and their tree.
const POINT_BYTES: u64 = 200;

/// An object's geometry, from the point at which it is placed.
pub(super) enum Outline {
    /// A box from the origin to `size`, with corners rounded by `radii`. A point is a box of no size.
    Rounded {
        size: Vec2,
        radii: Vec2,
    },
    Polygon(Vec<Vec2>),
    Line(Vec<Vec2>),
}

impl Outline {
    pub(super) fn read(object: Element) -> Result<Self, Problem> {
        let size = object.pair("width", "height", Vec2::ZERO)?.max(Vec2::ZERO);
        for child in object.children().rev() {
            return Ok(match child.name() {
                "ellipse" => Self::Rounded { size, radii: size / 2.0 },
                "capsule" => Self::Rounded { size, radii: Vec2::splat(size.min_element() / 2.0) },
                "point" => Self::Rounded { size: Vec2::ZERO, radii: Vec2::ZERO },
                "polygon" => Self::Polygon(points(child)?),
                "polyline" => Self::Line(points(child)?),
                _ => continue,
            });
        }
        Ok(Self::Rounded { size, radii: Vec2::ZERO })
    }

    pub(super) fn bounds(&self) -> Aabb {
        match self {
            Self::Rounded { size, .. } => Aabb { min: Vec2::ZERO, max: *size },
            Self::Polygon(points) | Self::Line(points) => bounds(points),
        }
    }

    /// The shape that it makes once `placed`.
    pub(super) fn shape(&self, placed: Affine2, budget: &Budget) -> Result<Shape, Problem> {
        let place = |points: &[Vec2]| Vec::from_iter(points.iter().map(|&point| placed.transform_point2(point)));
        match *self {
            Self::Rounded { size, .. } if size.min_element() == 0.0 => Ok(Shape::compound(Vec::new())),
            Self::Rounded { size, radii } if placed.matrix2 == Mat2::IDENTITY && radii.x == radii.y => {
                let make = if radii.x == 0.0 { Shape::rect } else { Shape::capsule };
                Ok(make(placed.translation + size / 2.0, size))
            }
            Self::Rounded { size, radii } => filled(&place(&rounded(size, radii)), budget),
            Self::Polygon(ref points) => filled(&place(points), budget),
            Self::Line(ref points) => {
                let points = place(points);
                budget.spend(4 * POINT_BYTES * points.len() as u64)?;
                let strips = points.array_windows().filter_map(|&[from, to]| {
                    let side = (to - from).try_normalize()?.perp() * (LINE_WIDTH / 2.0);
                    polygon(&[from - side, to - side, to + side, from + side]).ok()
                });
                Ok(Shape::compound(strips.collect()))
            }
        }
    }
}

/// A polygon, but a box if it is one: boxes collide faster.
pub(super) fn polygon(points: &[Vec2]) -> Result<Shape, ShapeError> {
    let (shape, bounds) = (Shape::polygon(points)?, bounds(points));
    let is_corner = |point: &Vec2| (point.cmpeq(bounds.min) | point.cmpeq(bounds.max)).all();
    let is_box = matches!(points, [a, b, c, d] if a != c && b != d && a + c == b + d) && points.iter().all(is_corner);
    Ok(if is_box { Shape::rect(bounds.centre(), bounds.size()) } else { shape })
}

/// What Tiled fills for these points. It allows outlines that cross themselves, and those become masks of pixels.
fn filled(points: &[Vec2], budget: &Budget) -> Result<Shape, Problem> {
    budget.spend(POINT_BYTES * points.len() as u64)?;
    if let Ok(shape) = polygon(points) {
        return Ok(shape);
    }
    let bounds = bounds(points);
    let corner = bounds.min.floor();
    let size = (bounds.max - corner).as_uvec2().saturating_add(glam::UVec2::ONE);
    budget.spend_on_frames(size, 1).map_err(|problem| problem.help("untangle this polygon: it crosses itself"))?;
    let mut path = tiny_skia::PathBuilder::new();
    for point in points.iter().map(|point| point - corner) {
        if path.is_empty() { path.move_to(point.x, point.y) } else { path.line_to(point.x, point.y) }
    }
    let (Some(path), Some(mut mask)) = (path.finish(), tiny_skia::Mask::new(size.x, size.y)) else {
        return Ok(Shape::compound(Vec::new()));
    };
    mask.fill_path(&path, tiny_skia::FillRule::EvenOdd, false, tiny_skia::Transform::identity());
    Ok(Shape::pixels(Mask::from_fn(size.x, size.y, |x, y| mask.data()[(y * size.x + x) as usize] != 0), corner))
}

/// The points around a rounded box, clockwise.
fn rounded(size: Vec2, radii: Vec2) -> Vec<Vec2> {
    // A chord that spans the angle a strays by about r a² / 8.
    let quarter = std::f32::consts::FRAC_PI_2;
    let steps = (quarter * (radii.max_element() / (8.0 * CURVE_TOLERANCE)).sqrt()).ceil() as usize;
    let steps = steps.min(MAX_POLYGON_POINTS / 4 - 1);
    let mut points = Vec::new();
    for turn in [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let centre = size / 2.0 + (size / 2.0 - radii) * turn.rotate(Vec2::ONE);
        let arc = (0..steps).map(|step| Vec2::from_angle(quarter * step as f32 / steps as f32)).chain([Vec2::Y]);
        points.extend(arc.map(|direction| centre + radii * turn.rotate(direction)));
    }
    points.dedup();
    points
}

fn points(element: Element) -> Result<Vec<Vec2>, Problem> {
    let point = |pair: &str| {
        let (x, y) = pair.split_once(',')?;
        Some(Vec2::new(x.parse().ok()?, y.parse().ok()?)).filter(|point| point.is_finite())
    };
    let pairs = element.text("points").unwrap_or_default().split_ascii_whitespace().take(MAX_POLYGON_POINTS + 1);
    let points: Vec<_> = pairs.map(point).collect::<Option<_>>().ok_or_else(|| element.invalid("points"))?;
    if points.len() > MAX_POLYGON_POINTS {
        let problem = Problem::new(format!("the {} passes the limit of {MAX_POLYGON_POINTS} points", element.name()));
        return Err(element.blame(problem.help("split it")));
    }
    Ok(points)
}

pub(super) fn bounds(points: &[Vec2]) -> Aabb {
    points.iter().map(|&point| Aabb::around(point, Vec2::ZERO)).reduce(|a, b| a.union(&b)).unwrap_or_default()
}
