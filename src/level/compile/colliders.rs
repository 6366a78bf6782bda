//! A collider as it is written, and the shape that it gives on each frame.

use glam::Vec2;

use super::cost::SHAPE_COST;
use super::values::{COORDINATE, LENGTH};
use crate::assets::Frame;
use crate::assets::fit::SOLID_ALPHA;
use crate::collision::{Aabb, MAX_POLYGON_POINTS, Mask, Shape, ShapeError, Transform};
use crate::level::Anchor;
use crate::source::Problem;
use crate::source::ron::Node;

const KINDS: [&str; 7] = ["Box", "Circle", "Capsule", "Polygon", "Pixels", "Hull", "Compound"];

/// What a collider is fitted to.
#[derive(Clone, Copy)]
pub struct Canvas<'a> {
    pub frame: Option<&'a Frame>,
    /// The middle of the image, from the entity's position.
    pub centre: Vec2,
    /// The box that the image's own file marks, from its top left.
    pub hitbox: Option<Aabb>,
}

/// The collider of a sprite with no image. An anchor places it as it would a picture of its bounds.
pub fn without_image(node: Node, anchor: Option<Anchor>) -> Option<Shape> {
    let on = |centre| shape(node, Canvas { frame: None, centre, hitbox: None });
    let plain = on(Vec2::ZERO)?;
    let Some(anchor) = anchor else { return Some(plain) };
    let bounds = plain.bounds(&Transform::default()).moved(-offset(node.field("offset").and_then(Node::present))?);
    on(anchor.extent(bounds.size()).min - bounds.min)
}

pub fn shape(node: Node, canvas: Canvas) -> Option<Shape> {
    let frame = |remedy: &str| {
        canvas.frame.or_else(|| {
            let problem = Problem::new(format!("this `{}` has no image to take its shape from", node.name()));
            node.error(problem.help(format!("give the sprite an `image`, or {remedy}")))
        })
    };
    let size_or_image = |size: Option<Node>| match size {
        Some(size) => size.vector(LENGTH),
        None => Some(frame("add `size: (width, height)`")?.size.as_vec2()),
    };
    let mask = |threshold: u8, shift: Option<Node>| {
        let frame = frame("use a `Box`, `Circle` or `Polygon`")?;
        // A mask takes a bit a pixel. It counts for a byte, since making it takes as long as filling one.
        node.spend(frame.size.element_product() as usize)?;
        let mask = Mask::from_fn(frame.size.x, frame.size.y, |x, y| frame.alpha(x, y) >= threshold);
        Some((mask, canvas.centre + offset(shift)? - frame.size.as_vec2() / 2.0))
    };
    node.spend(SHAPE_COST)?;
    Some(match node.variant("collider", &KINDS)? {
        "Box" => {
            let [size, trim, shift] = node.fields(["size", "trim", "offset"])?;
            let whole = match (size, canvas.frame.zip(canvas.hitbox)) {
                (None, Some((frame, hitbox))) => hitbox.moved(frame.size.as_vec2() / -2.0),
                _ => Aabb::around(Vec2::ZERO, size_or_image(size)? / 2.0),
            };
            let rest = trim.map_or(Some(whole), |trim| trimmed(trim, whole))?;
            Shape::rect(canvas.centre + rest.centre() + offset(shift)?, rest.size())
        }
        "Circle" => {
            let [radius, fit, shift] = node.fields(["radius", "fit", "offset"])?;
            let radius = match (radius, fit) {
                (Some(_), Some(fit)) => {
                    fit.error(Problem::new("`fit` and `radius` both set the size").help("remove one"))?
                }
                (Some(radius), None) => radius.within(LENGTH)?,
                (None, _) => {
                    let outer =
                        fit.map_or(Some(false), |fit| fit.choice("fit", [("Inner", false), ("Outer", true)]))?;
                    let size = frame("add `radius: 8`")?.size.as_vec2();
                    (if outer { size.length() } else { size.min_element() }) / 2.0
                }
            };
            Shape::circle(canvas.centre + offset(shift)?, radius)
        }
        "Capsule" => {
            let [size, shift] = node.fields(["size", "offset"])?;
            Shape::capsule(canvas.centre + offset(shift)?, size_or_image(size)?)
        }
        "Polygon" => {
            let [points, shift] = node.fields(["points", "offset"])?;
            let (points, origin) =
                (node.require(points, "points: [(0, 0), (32, 0), (0, 32)]")?, canvas.centre + offset(shift)?);
            let corners: Vec<_> =
                points.list().map(|point| Some(origin + point.vector(COORDINATE)?)).collect::<Option<_>>()?;
            // Checking that it does not cross itself takes the square of its corners.
            points.spend(corners.len() * (64 + corners.len().min(MAX_POLYGON_POINTS) / 4))?;
            points.check(Shape::polygon(&corners).map_err(|error| {
                Problem::new(error.to_string()).help(match error {
                    ShapeError::TooManyPoints(_) => "use fewer, or `Pixels()`",
                    _ => "list three or more corners in order, once around the outline",
                })
            }))?
        }
        "Pixels" => {
            let [threshold, shift] = node.fields(["threshold", "offset"])?;
            let threshold = threshold.map_or(Some(SOLID_ALPHA), |node| Some(node.whole(0..=255)? as u8))?;
            let (mask, top_left) = mask(threshold, shift)?;
            Shape::pixels(mask, top_left)
        }
        "Hull" => {
            let (mask, top_left) = mask(SOLID_ALPHA, node.fields(["offset"])?[0])?;
            Shape::hull(&mask, top_left)
        }
        _ => {
            let [parts] = node.values("Compound([Box(...), Circle(...)])")?;
            let shapes: Vec<_> = parts.list().map(|part| shape(part, canvas)).collect();
            if shapes.is_empty() {
                return parts.error(Problem::new("this `Compound` is empty").help("list at least one collider in it"));
            }
            Shape::compound(shapes.into_iter().collect::<Option<_>>()?)
        }
    })
}

fn offset(node: Option<Node>) -> Option<Vec2> {
    node.map_or(Some(Vec2::ZERO), |node| node.vector(COORDINATE))
}

fn trimmed(trim: Node, whole: Aabb) -> Option<Aabb> {
    let sides = trim.fields(["left", "right", "top", "bottom"])?;
    let [left, right, top, bottom] = sides.map(|side| side.map_or(Some(0.0), |side| side.within(LENGTH)));
    let rest = Aabb { min: whole.min + Vec2::new(left?, top?), max: whole.max - Vec2::new(right?, bottom?) };
    if rest.size().min_element() > 0.0 {
        return Some(rest);
    }
    let Vec2 { x: width, y: height } = whole.size();
    let problem = Problem::new(format!("this trim leaves nothing of the {width} x {height} box"));
    trim.error(
        problem.help("`left` and `right` together must be less than its width, `top` and `bottom` than its height"),
    )
}
