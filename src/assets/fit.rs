//! Finds the collider of each kind that agrees best with a picture's solid pixels.

use std::ops::Range;

use glam::{IVec2, Mat2, Vec2};

use super::Frame;
use crate::collision::{Aabb, Mask, RoundedBox, Shape, Transform};

/// The alpha from which a pixel is solid, unless `Pixels` says otherwise.
pub const SOLID_ALPHA: u8 = 128;
/// More corners than this are no longer something to paste and adjust by hand.
const MOST_CORNERS: usize = 12;
/// False and missed shares that add up to no more than this go unnoticed in play.
const CLOSE_ENOUGH: f32 = 0.15;

/// A collider, and how well it fits. A pixel is in a collider if its centre is.
#[derive(Clone, Debug)]
pub struct Fit {
    /// Its name in a level, such as `Circle`.
    pub kind: &'static str,
    /// How to write it in a level.
    pub ron: String,
    /// Its shape about the picture's centre.
    pub shape: Shape,
    /// The share of the collider where the picture is clear.
    pub false_share: f32,
    /// The share of the picture's solid pixels that lie outside the collider.
    pub missed_share: f32,
}

/// The best collider of each kind, from the cheapest to the most exact. A blank frame has none.
pub fn colliders(frame: &Frame) -> Vec<Fit> {
    let solids = Solids::of(frame);
    let Some(outline) = largest_outline(&solids.mask) else { return Vec::new() };
    let top_left = -solids.centre;
    let (hull, pixels) = (Shape::hull(&solids.mask, top_left), Shape::pixels(solids.mask.clone(), top_left));
    let bounds = hull.bounds(&Transform::IDENTITY);
    let exact = Fit { kind: "Pixels", ron: "Pixels()".into(), shape: pixels, false_share: 0.0, missed_share: 0.0 };
    let fits = [
        solids.circle(bounds),
        solids.boxed("Box", Shape::rect, bounds),
        solids.boxed("Capsule", Shape::capsule, bounds),
        solids.polygon(&Vec::from_iter(outline.iter().map(|corner| corner.as_vec2() + top_left))),
        Some(solids.judge("Hull", String::new(), hull)),
        Some(exact),
    ];
    fits.into_iter().flatten().collect()
}

/// A circle and a square of isometric ground, as their kinds and their RON, that look as wide as the foot of an upright
/// picture. The foot is its lowest quarter, and all below the row of its anchor. A blank frame has none.
pub fn footprints(frame: &Frame, anchor_y: f32, projection: &Mat2) -> Vec<(&'static str, String)> {
    let solid = |y: u32| (0..frame.size.x).filter(move |&x| frame.alpha(x, y) >= SOLID_ALPHA);
    let rows = Vec::from_iter((0..frame.size.y).filter_map(|y| Some((y, solid(y).next()?, solid(y).next_back()?))));
    let (Some(&(top, ..)), Some(&(bottom, ..))) = (rows.first(), rows.last()) else { return Vec::new() };
    let first = anchor_y.min((bottom - (bottom - top) / 4) as f32);
    let foot = rows.iter().filter(|&&(y, ..)| y as f32 >= first);
    let (left, right) = foot.fold((u32::MAX, 0), |(left, right), &(_, from, to)| (left.min(from), right.max(to + 1)));
    let (width, across) = ((right - left) as f32, projection.row(0));
    let tidy = |px: f32| ((px * 2.0).round() / 2.0).max(0.5);
    vec![
        ("Circle", format!("Circle(radius: {})", tidy(width / 2.0 / across.length()))),
        ("Box", format!("Box(size: {})", pair(Vec2::splat(tidy(width / across.abs().element_sum()))))),
    ]
}

/// The cheapest of [`colliders`] that is close enough.
pub fn suggested(fits: &[Fit]) -> Option<&Fit> {
    fits.iter().find(|fit| fit.false_share + fit.missed_share <= CLOSE_ENOUGH)
}

/// A frame's solid pixels, ready to be counted.
struct Solids {
    mask: Mask,
    centre: Vec2,
    /// Row by row, how many lie left of each column and of the right edge.
    before: Vec<u16>,
    total: u64,
}

impl Solids {
    fn of(frame: &Frame) -> Self {
        let mask = Mask::from_fn(frame.size.x, frame.size.y, |x, y| frame.alpha(x, y) >= SOLID_ALPHA);
        let (mut before, mut total) = (Vec::new(), 0);
        for y in 0..frame.size.y {
            let mut count = 0;
            before.extend((0..=frame.size.x).map(|x| {
                let so_far = count;
                count += u16::from(mask.get(x, y));
                so_far
            }));
            total += u64::from(count);
        }
        Self { mask, centre: frame.size.as_vec2() / 2.0, before, total }
    }

    /// How many pixels a shape covers, and how many of those are solid.
    fn covered(&self, shape: &Shape) -> (u64, u64) {
        let (size, mut all, mut solid) = (self.mask.size().as_ivec2(), 0, 0);
        spans(shape, self.centre, |y, columns| {
            all += columns.len() as u64;
            if (0..size.y).contains(&y) {
                let before = |x: i32| self.before[(y * (size.x + 1) + x.clamp(0, size.x)) as usize];
                solid += u64::from(before(columns.end) - before(columns.start));
            }
        });
        (all, solid)
    }

    fn judge(&self, kind: &'static str, fields: String, shape: Shape) -> Fit {
        let (all, solid) = self.covered(&shape);
        let false_share = (all - solid) as f32 / all.max(1) as f32;
        let missed_share = (self.total - solid) as f32 / self.total as f32;
        Fit { kind, ron: format!("{kind}({fields})"), shape, false_share, missed_share }
    }

    /// Nudges `numbers` by ever smaller multiples of `finest` for as long as `make` then gets fewer pixels wrong.
    fn improve(&self, numbers: &mut [f32], finest: f32, make: impl Fn(&[f32]) -> Option<Shape>) -> Option<Shape> {
        let wrong = |numbers: &[f32]| {
            let (all, solid) = self.covered(&make(numbers).filter(|shape| !shape.is_empty())?);
            Some(all + self.total - 2 * solid).filter(|_| solid > 0)
        };
        let mut fewest = wrong(numbers).unwrap_or(u64::MAX);
        let mut step = finest * (self.mask.size().max_element() / 8).next_power_of_two() as f32;
        while step >= finest {
            let before = fewest;
            for (index, nudge) in (0..numbers.len()).flat_map(|index| [(index, step), (index, -step)]) {
                numbers[index] += nudge;
                match wrong(numbers).filter(|&count| count < fewest) {
                    Some(count) => fewest = count,
                    None => numbers[index] -= nudge,
                }
            }
            if fewest == before {
                step /= 2.0;
            }
        }
        make(numbers)
    }

    fn circle(&self, bounds: Aabb) -> Option<Fit> {
        let same_area = (self.total as f32 / std::f32::consts::PI).sqrt();
        let mut numbers = [bounds.centre().x, bounds.centre().y, (2.0 * same_area).round() / 2.0];
        let shape = self.improve(&mut numbers, 0.5, |it| Some(Shape::circle(Vec2::from_slice(it), it[2])))?;
        Some(self.judge("Circle", format!("radius: {}{}", numbers[2], offset(Vec2::from_slice(&numbers))), shape))
    }

    fn boxed(&self, kind: &'static str, make: fn(Vec2, Vec2) -> Shape, bounds: Aabb) -> Option<Fit> {
        let area = |sides: &[f32]| Aabb { min: Vec2::from_slice(sides), max: Vec2::from_slice(&sides[2..]) };
        let mut sides = [bounds.min.x, bounds.min.y, bounds.max.x, bounds.max.y];
        let shape = self.improve(&mut sides, 1.0, |sides| Some(make(area(sides).centre(), area(sides).size())))?;
        Some(self.judge(kind, format!("size: {}{}", pair(area(&sides).size()), offset(area(&sides).centre())), shape))
    }

    fn polygon(&self, outline: &[Vec2]) -> Option<Fit> {
        // Leaving out corners can make an outline cross itself.
        let mut simpler = (3..=MOST_CORNERS).rev().map(|most| main_corners(outline, most));
        let mut corners = simpler.find(|corners| Shape::polygon(corners).is_ok())?;
        let make = |numbers: &[f32]| Shape::polygon(bytemuck::cast_slice(numbers)).ok();
        let shape = self.improve(bytemuck::cast_slice_mut(&mut corners), 1.0, make)?;
        let points = Vec::from_iter(corners.into_iter().map(pair));
        Some(self.judge("Polygon", format!("points: [{}]", points.join(", ")), shape))
    }
}

fn pair(point: Vec2) -> String {
    // Adding 0 turns -0 into 0.
    format!("({}, {})", point.x + 0.0, point.y + 0.0)
}

fn offset(centre: Vec2) -> String {
    if centre == Vec2::ZERO { String::new() } else { format!(", offset: {}", pair(centre)) }
}

/// Visits the row and columns of each stretch of pixels in a box, circle, capsule or polygon that stands at `origin`.
fn spans(shape: &Shape, origin: Vec2, mut visit: impl FnMut(i32, Range<i32>)) {
    let pixels = |from: f32, to: f32| (from - 0.5).ceil() as i32..(to - 0.5).floor() as i32 + 1;
    let (placed, mut sides, mut crossings) = (shape.at(&Transform::at(origin)), Vec::new(), Vec::new());
    let (bounds, rounded) = (placed.bounds(), shape.rounded_box());
    if rounded.is_none() {
        placed.outline(|from, to| sides.push((from, to)));
    }
    for row in pixels(bounds.min.y, bounds.max.y) {
        let y = row as f32 + 0.5;
        crossings.clear();
        if let Some(RoundedBox { centre, half, radius }) = rounded {
            let rise = ((y - origin.y - centre.y).abs() - half.y).clamp(0.0, radius);
            let reach = half.x + (radius * radius - rise * rise).sqrt();
            crossings.extend([-reach, reach].map(|x| origin.x + centre.x + x));
        }
        let crossed = sides.iter().filter(|(from, to)| (from.y < y) != (to.y < y));
        crossings.extend(crossed.map(|(from, to)| from.x + (to.x - from.x) * (y - from.y) / (to.y - from.y)));
        crossings.sort_by(f32::total_cmp);
        crossings.as_chunks().0.iter().for_each(|&[from, to]| visit(row, pixels(from, to)));
    }
}

/// The corners around the patch of solid pixels whose outline holds the most.
fn largest_outline(mask: &Mask) -> Option<Vec<IVec2>> {
    let size = mask.size().as_ivec2();
    let solid = |pixel: IVec2| mask.get(pixel.x as u32, pixel.y as u32);
    let mut top_is_traced = vec![false; size.element_product() as usize];
    let mut largest = (0, None);
    for start in (0..size.y).flat_map(|y| (0..size.x).map(move |x| IVec2::new(x, y))) {
        if !solid(start) || solid(start - IVec2::Y) || top_is_traced[(start.y * size.x + start.x) as usize] {
            continue;
        }
        // Walks along pixels' edges with the solid on the right. A hole comes out with a negative area.
        let (mut at, mut way, mut corners, mut area) = (start, IVec2::X, Vec::new(), 0_i64);
        while corners.is_empty() || (at, way) != (start, IVec2::X) {
            if way == IVec2::X {
                top_is_traced[(at.y * size.x + at.x) as usize] = true;
            }
            area += i64::from(at.x * way.y);
            at += way;
            let ahead = |side: IVec2| solid(at + ((way + side - 1) >> 1));
            if !ahead(way.perp()) || ahead(-way.perp()) {
                way = if ahead(way.perp()) { -way.perp() } else { way.perp() };
                corners.push(at);
            }
        }
        if area > largest.0 {
            largest = (area, Some(corners));
        }
    }
    largest.1
}

/// At most `most` corners of an outline, chosen one by one as the farthest from the sides so far.
fn main_corners(outline: &[Vec2], most: usize) -> Vec<Vec2> {
    /// The steps of a slanted line of pixels stray this far from it.
    const STAIRS_PX: f32 = 1.0;
    let corner = |index: usize| outline[index % outline.len()];
    let farther = |a: &(f32, usize), b: &(f32, usize)| a.0.total_cmp(&b.0);
    let first = outline.iter().map(|corner| corner.length()).zip(0..).max_by(farther).map_or(0, |(_, index)| index);
    let mut kept = vec![first, first + outline.len()];
    while kept.len() <= most {
        let strays = kept.array_windows().flat_map(|&[from, to]| {
            let (start, side) = (corner(from), corner(to) - corner(from));
            (from + 1..to).map(move |index| {
                let along = ((corner(index) - start).dot(side) / side.length_squared().max(1.0)).clamp(0.0, 1.0);
                (corner(index).distance(start + side * along), index)
            })
        });
        let Some((_, index)) = strays.max_by(farther).filter(|&(px, _)| px > STAIRS_PX || kept.len() <= 4) else {
            break;
        };
        kept.insert(kept.partition_point(|&earlier| earlier < index), index);
    }
    kept[1..].iter().map(|&index| corner(index)).collect()
}
