//! `duszek::collision` against independent oracles: parry2d for convex pairs, and plain loops for the rest.

use duszek::collision::{Mask, Placed, Shape, ShapeError, Transform, Vec2};
use parry2d::math::{Pose, Vector};
use parry2d::query::{self, ShapeCastOptions};
use parry2d::shape::SharedShape;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

/// Seeded random geometry.
pub struct Dice(Pcg32);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    pub fn below(&mut self, end: u32) -> u32 {
        self.0.next_u32() % end
    }

    pub fn range(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(1 << 24) as f32 / (1 << 24) as f32
    }

    fn vector(&mut self, low: f32, high: f32) -> Vec2 {
        Vec2::new(self.range(low, high), self.range(low, high))
    }

    fn flips(&mut self) -> Vec2 {
        Vec2::new(1.0 - 2.0 * self.below(2) as f32, 1.0 - 2.0 * self.below(2) as f32)
    }

    fn transform(&mut self, reach: f32) -> Transform {
        let scale = if self.below(2) == 0 { Vec2::splat(self.range(0.5, 2.0)) } else { self.vector(0.5, 2.0) };
        let angle_deg = if self.below(3) == 0 { 90.0 * self.below(4) as f32 } else { self.range(-720.0, 720.0) };
        Transform { position: self.vector(-reach, reach), scale: scale * self.flips(), angle_deg }
    }

    /// The corners of a polygon that every ray from the origin leaves just once.
    fn star(&mut self) -> Vec<Vec2> {
        let count = 5 + self.below(12);
        let angle = |corner: u32| std::f32::consts::TAU * corner as f32 / count as f32;
        (0..count).map(|corner| Vec2::from_angle(angle(corner)) * self.range(5.0, 30.0)).collect()
    }

    fn mask(&mut self, max_side: u32) -> Mask {
        let (width, height, sparseness) = (1 + self.below(max_side), 1 + self.below(10), 1 + self.below(30));
        Mask::from_fn(width, height, |_, _| self.below(sparseness) == 0)
    }

    /// One convex shape, as ours and as parry's, already turned and scaled for parry.
    fn convex(&mut self, transform: &Transform) -> (Shape, SharedShape) {
        let (centre, size) = (self.vector(-5.0, 5.0), self.vector(2.0, 40.0));
        let world = |point: Vec2| Vector::from((apply(transform, point) - transform.position).to_array());
        let hull = |points: &[Vec2]| {
            let mut points: Vec<_> = points.iter().map(|&point| world(point)).collect();
            if transform.scale.element_product() < 0.0 {
                points.reverse();
            }
            SharedShape::convex_polyline_unmodified(points).unwrap()
        };
        let radius = size.min_element() / 2.0;
        let (shape, spine) = match self.below(4) {
            0 => return (Shape::rect(centre, size), hull(&corners(centre - size / 2.0, size))),
            1 => {
                let count = 3 + self.below(8);
                let angles =
                    (0..count).map(|i| (i as f32 + self.range(0.0, 0.7)) / count as f32 * std::f32::consts::TAU);
                let points: Vec<_> = angles.map(|angle| centre + Vec2::from_angle(angle) * size).collect();
                return (Shape::polygon(&points).unwrap(), hull(&points));
            }
            2 => (Shape::circle(centre, radius), Vec2::ZERO),
            _ => (Shape::capsule(centre, size), size / 2.0 - radius),
        };
        if transform.scale.x.abs() == transform.scale.y.abs() {
            let ends = [world(centre - spine), world(centre + spine)];
            return (shape, SharedShape::capsule(ends[0], ends[1], radius * transform.scale.x.abs()));
        }
        let around = (0..100).map(|step| Vec2::from_angle((step as f32 + 0.5) * std::f32::consts::TAU / 100.0));
        (shape, hull(&around.map(|out| centre + out * radius + spine * out.signum()).collect::<Vec<_>>()))
    }
}

fn apply(transform: &Transform, point: Vec2) -> Vec2 {
    transform.position + Vec2::from_angle(transform.angle_deg.to_radians()).rotate(point * transform.scale)
}

fn corners(min: Vec2, size: Vec2) -> [Vec2; 4] {
    [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| min + corner * size)
}

fn pose(transform: &Transform) -> Pose {
    Pose::translation(transform.position.x, transform.position.y)
}

fn solid_pixels(mask: &Mask) -> Vec<Vec2> {
    let all = (0..mask.size().y).flat_map(|y| (0..mask.size().x).map(move |x| (x, y)));
    all.filter(|&(x, y)| mask.get(x, y)).map(|(x, y)| Vec2::new(x as f32, y as f32)).collect()
}

fn at(shape: &Shape, x: f32, y: f32) -> Placed<'_> {
    shape.at(&Transform::at(Vec2::new(x, y)))
}

/// Ellipses are promised to this many px, and parry's stand-ins for them are polygons too.
const TOLERANCE: f32 = 0.1;

#[test]
fn convex_gaps_and_depths_agree_with_parry() {
    let mut dice = Dice::new(1);
    let mut overlaps = 0;
    for case in 0..4000 {
        let (ta, tb) = (dice.transform(35.0), dice.transform(35.0));
        let ((a, their_a), (b, their_b)) = (dice.convex(&ta), dice.convex(&tb));
        let (a, b) = (a.at(&ta), b.at(&tb));
        let contact = a.contact(&b).unwrap();
        let theirs = query::contact(&pose(&ta), &*their_a, &pose(&tb), &*their_b, 1e3).unwrap().unwrap();
        // Deep in rounded shapes parry's search can stop short, so its answer is judged by its own support points.
        let overlap_along = |normal: Vector| {
            let reach =
                |shape: &SharedShape, at, out| shape.as_support_map().unwrap().support_point(&pose(at), out).dot(out);
            reach(&their_a, &ta, -normal) + reach(&their_b, &tb, normal)
        };
        let context = format!("case {case}: {contact:?} against {theirs:?}");
        assert!((overlap_along(contact.normal.to_array().into()) - contact.depth).abs() < TOLERANCE, "{context}");
        assert!(
            (-theirs.dist - TOLERANCE..overlap_along(theirs.normal2) + TOLERANCE).contains(&contact.depth),
            "{context}"
        );
        assert_eq!(a.overlaps(&b, false), contact.depth > 0.0, "case {case}");
        assert!(a.moved(contact.normal * contact.depth).contact(&b).unwrap().depth.abs() < 1e-3, "case {case}");
        let dot = Shape::circle(contact.point, 1e-3);
        let off = [a, b].map(|shape| at(&dot, 0.0, 0.0).gap(&shape));
        assert!(off.iter().all(|&off| off <= contact.depth.abs() / 2.0 + 1e-3), "case {case}: {contact:?}, {off:?}");
        overlaps += usize::from(contact.depth > 0.0);
    }
    assert!((1000..3000).contains(&overlaps), "{overlaps} cases overlapped");
}

#[test]
fn convex_sweeps_agree_with_parry() {
    let mut dice = Dice::new(2);
    let mut hits = 0;
    for case in 0..4000 {
        let (ta, tb) = (dice.transform(100.0), dice.transform(100.0));
        let ((a, their_a), (b, their_b)) = (dice.convex(&ta), dice.convex(&tb));
        let (a, b) = (a.at(&ta), b.at(&tb));
        let (ma, mb) = (dice.vector(-80.0, 80.0) - ta.position, dice.vector(-20.0, 20.0) - tb.position);
        let depth_at = |time: f32| a.moved(ma * time).contact(&b.moved(mb * time)).unwrap().depth;
        let [va, vb] = [ma, mb].map(|motion| Vector::from(motion.to_array()));
        let options = ShapeCastOptions::with_max_time_of_impact(1.0);
        let theirs = query::cast_shapes(&pose(&ta), va, &*their_a, &pose(&tb), vb, &*their_b, options).unwrap();
        let ours = a.sweep(ma, &b, mb, true);
        let (ours_at, theirs_at) = (ours.map(|hit| hit.time), theirs.map(|hit| hit.time_of_impact));
        // A graze may fall either way, so compare how deep the shapes get before the later answer.
        let [early, late] = [f32::min, f32::max].map(|pick| pick(ours_at.unwrap_or(1.0), theirs_at.unwrap_or(1.0)));
        let mut between = (0..=8).map(|step| depth_at(early + (late - early) * step as f32 / 8.0).abs());
        assert!(
            early == late || between.all(|depth| depth < 3.0 * TOLERANCE),
            "case {case}: {ours:?} against {theirs:?}"
        );
        if let Some(hit) = ours.filter(|hit| hit.time > 0.0) {
            assert!(depth_at(hit.time).abs() < 1e-3 && hit.normal.dot(ma - mb) < 0.0, "case {case}: {hit:?}");
            hits += 1;
        }
    }
    assert!(hits > 1000, "only {hits} sweeps hit");
}

#[test]
fn bounds_are_tight_and_outlines_lie_on_the_shape() {
    let mut dice = Dice::new(3);
    for case in 0..500 {
        let transform = dice.transform(100.0);
        let parts =
            [dice.convex(&transform).0, Shape::polygon(&dice.star()).unwrap(), Shape::pixels(dice.mask(80), Vec2::ONE)];
        let shape = if case % 4 == 3 { Shape::compound(parts.to_vec()) } else { parts[case % 4].clone() };
        let (placed, mut min, mut max) = (shape.at(&transform), Vec2::INFINITY, Vec2::NEG_INFINITY);
        placed.outline(|from, to| {
            (min, max) = (min.min(from).min(to), max.max(from).max(to));
            assert!(placed.within(&at(&Shape::circle(from.midpoint(to), 1e-3), 0.0, 0.0), 1e-3), "case {case}");
        });
        let bounds = placed.bounds();
        assert!(
            shape.is_empty() || bounds.min.abs_diff_eq(min, 0.03) && bounds.max.abs_diff_eq(max, 0.03),
            "case {case}"
        );
    }
}

#[test]
fn concave_polygons_hold_the_points_that_a_crossing_count_says() {
    let mut dice = Dice::new(4);
    for case in 0..300 {
        let (mut points, transform) = (dice.star(), dice.transform(10.0));
        if case % 2 == 0 {
            points.reverse();
        }
        let shape = Shape::polygon(&points).unwrap();
        let ring: Vec<Vec2> = points.iter().map(|&point| apply(&transform, point)).collect();
        let edges = || ring.iter().zip(ring.iter().cycle().skip(1));
        for _ in 0..50 {
            let p = dice.vector(-40.0, 40.0);
            let crossed = edges()
                .filter(|(a, b)| (a.y > p.y) != (b.y > p.y) && p.x < a.x + (p.y - a.y) / (b.y - a.y) * (b.x - a.x));
            assert_eq!(shape.at(&transform).contains(p), crossed.count() % 2 == 1, "case {case}, at {p}");
        }
        let mut covered = 0.0;
        shape.at(&transform).triangles(|[a, b, c]| covered += (b - a).perp_dot(c - a).abs());
        let area: f32 = edges().map(|(a, b)| a.perp_dot(*b)).sum();
        assert!((covered / area.abs() - 1.0).abs() < 1e-4, "case {case}: triangles cover {covered} of {area}");
    }
}

#[test]
fn upright_masks_agree_with_a_loop_over_their_pixels() {
    let mut dice = Dice::new(5);
    let mut only_touching = 0;
    for case in 0..3000 {
        let (a, b) = (dice.mask(150), dice.mask(150));
        let [ta, tb] = [(); 2].map(|()| Transform {
            position: (dice.vector(-1.0, 1.0) * Vec2::new(120.0, 10.0)).round() / 2.0,
            scale: if case % 2 == 0 { Vec2::ONE } else { dice.flips() },
            angle_deg: 0.0,
        });
        let centres = |mask, transform| solid_pixels(mask).into_iter().map(move |pixel| apply(&transform, pixel + 0.5));
        let theirs: Vec<Vec2> = centres(&b, tb).collect();
        let distances = centres(&a, ta).flat_map(|p| theirs.iter().map(move |&q| (p - q).abs().max_element()));
        let nearest = distances.fold(f32::INFINITY, f32::min);
        let [a, b] = [a, b].map(|mask| Shape::pixels(mask, Vec2::ZERO));
        assert_eq!(a.at(&ta).overlaps(&b.at(&tb), false), nearest < 1.0, "case {case}");
        assert_eq!(a.at(&ta).overlaps(&b.at(&tb), true), nearest <= 1.0, "case {case}");
        only_touching += usize::from(nearest == 1.0);
    }
    assert!(only_touching > 50, "only {only_touching} exact touches");
}

#[test]
fn turned_masks_agree_with_a_loop_over_their_pixels() {
    let mut dice = Dice::new(6);
    for case in 0..600 {
        let (mask, other_mask, ta, tb) = (dice.mask(14), dice.mask(14), dice.transform(10.0), dice.transform(10.0));
        let squares = |mask| solid_pixels(mask).into_iter().map(|pixel| Shape::rect(pixel + 0.5, Vec2::ONE)).collect();
        let (other, other_pieces): (Shape, Vec<Shape>) = if case % 2 == 0 {
            (Shape::pixels(other_mask.clone(), Vec2::ZERO), squares(&other_mask))
        } else {
            let convex = dice.convex(&tb).0;
            (convex.clone(), vec![convex])
        };
        let (pieces, motion): (Vec<Shape>, _) = (squares(&mask), dice.vector(-30.0, 30.0));
        let pairs = || pieces.iter().flat_map(|a| other_pieces.iter().map(|b| (a.at(&ta), b.at(&tb))));
        let gap = pairs().map(|(a, b)| a.gap(&b)).fold(f32::INFINITY, f32::min);
        let time =
            pairs().filter_map(|(a, b)| a.sweep(motion, &b, Vec2::ZERO, true)).fold(2.0, |t, hit| hit.time.min(t));

        let shape = Shape::pixels(mask.clone(), Vec2::ZERO);
        let (a, b) = (shape.at(&ta), other.at(&tb));
        assert_eq!(a.overlaps(&b, true), gap == 0.0, "case {case}");
        assert!(a.gap(&b) == gap || (a.gap(&b) - gap).abs() < 1e-4, "case {case}: {} for {gap}", a.gap(&b));
        let swept = a.sweep(motion, &b, Vec2::ZERO, true).map_or(2.0, |hit| hit.time);
        assert!((swept - time).abs() < 1e-5, "case {case}: {swept} for {time}");
        if let Some(contact) = a.contact(&b) {
            let freed = a.moved(contact.normal * contact.depth).contact(&b).unwrap();
            assert!(freed.depth.abs() < 1e-3, "case {case}: {contact:?} leaves {freed:?}");
        }
    }
}

#[test]
fn a_huge_mask_keeps_every_pixel() {
    let solid = |x: u32, y: u32| (x * 7 + y * 13).is_multiple_of(11);
    let shape = Shape::pixels(Mask::from_fn(700, 600, solid), Vec2::ZERO);
    let transform = Transform { angle_deg: 30.0, ..Transform::IDENTITY };
    let mut dice = Dice::new(7);
    for _ in 0..2000 {
        let (x, y) = (dice.below(700), dice.below(600));
        let centre = apply(&transform, Vec2::new(x as f32, y as f32) + 0.5);
        assert_eq!(shape.at(&transform).contains(centre), solid(x, y), "pixel ({x}, {y})");
    }
}

#[test]
fn exact_touches_count_only_when_asked_even_at_the_worlds_edge() {
    let triangle = Shape::polygon(&[Vec2::ZERO, Vec2::new(40.0, 0.0), Vec2::new(0.0, 30.0)]).unwrap();
    let (disc, square) = (Shape::circle(Vec2::ZERO, 5.0), Shape::rect(Vec2::ZERO, Vec2::splat(10.0)));
    let (pill, block) = (Shape::capsule(Vec2::ZERO, Vec2::new(30.0, 10.0)), Mask::from_fn(10, 10, |_, _| true));
    let (hull, pixels) = (Shape::hull(&block, Vec2::splat(-5.0)), Shape::pixels(block, Vec2::splat(-5.0)));
    let touches = [
        (&disc, &disc, 6.0, 8.0),
        (&square, &disc, 8.0, 9.0),
        (&square, &square, 10.0, 10.0),
        (&triangle, &disc, 23.0, 19.0),
        (&triangle, &square, 25.0, 20.0),
        (&pill, &disc, 16.0, 8.0),
        (&pill, &pill, 30.0, 0.0),
        (&pixels, &hull, 10.0, 3.0),
        (&pixels, &pixels, -10.0, 10.0),
    ];
    for far in [0.0, 999_000.0] {
        for (case, &(a, b, x, y)) in touches.iter().enumerate() {
            let (a, b) = (at(a, far, -far), at(b, far + x, y - far));
            assert!(a.overlaps(&b, true) && b.overlaps(&a, true), "case {case} at {far}");
            assert!(!a.overlaps(&b, false) && !b.overlaps(&a, false), "case {case} at {far}");
        }
    }
}

#[test]
fn a_graze_is_a_hit_only_if_touching_counts() {
    let square = Shape::rect(Vec2::ZERO, Vec2::splat(10.0));
    let graze = |counts| at(&square, -50.0, 10.0).sweep(Vec2::X * 100.0, &at(&square, 0.0, 0.0), Vec2::ZERO, counts);
    assert_eq!((graze(true).map(|hit| hit.time), graze(false)), (Some(0.4), None));
}

#[test]
fn an_ellipse_is_true_to_a_tenth_of_a_pixel_at_any_size() {
    let circle = Shape::circle(Vec2::ZERO, 1.0);
    for scale in [Vec2::new(3.0, 1.0), Vec2::new(40.0, -300.0), Vec2::new(90_000.0, 20_000.0)] {
        let ellipse = circle.at(&Transform { scale, ..Transform::IDENTITY });
        for step in 0..100 {
            let edge = Vec2::from_angle(step as f32) * scale;
            let depth = at(&circle, edge.x, edge.y).contact(&ellipse).unwrap().depth;
            assert!((depth - 1.0).abs() < TOLERANCE, "{depth} at {edge}");
        }
    }
}

#[test]
fn nothing_collides_with_zero_scale_or_a_blank_mask_and_coincident_centres_part() {
    let (disc, blank) = (Shape::circle(Vec2::ZERO, 5.0), Mask::from_fn(4, 4, |_, _| false));
    let here = at(&disc, 0.0, 0.0);
    let empty = [Shape::hull(&blank, Vec2::ZERO), Shape::pixels(blank, Vec2::ZERO), Shape::compound(vec![])];
    let flat = disc.at(&Transform { scale: Vec2::X, ..Transform::IDENTITY });
    for nothing in empty.iter().map(|shape| at(shape, 0.0, 0.0)).chain([flat]) {
        assert!(!here.overlaps(&nothing, true) && !nothing.overlaps(&nothing, true) && !nothing.contains(Vec2::ZERO));
        assert_eq!((here.contact(&nothing), nothing.ray(Vec2::NEG_X, Vec2::X * 2.0)), (None, None));
    }
    let contact = here.contact(&here).unwrap();
    assert_eq!((contact.point, contact.normal, contact.depth), (Vec2::ZERO, Vec2::NEG_Y, 10.0));
}

#[test]
fn bad_polygons_say_what_is_wrong() {
    let error =
        |points: &[[f32; 2]]| Shape::polygon(&points.iter().map(|&p| p.into()).collect::<Vec<_>>()).unwrap_err();
    assert_eq!(error(&[[0.0, 0.0], [1.0, 0.0], [0.0, 0.0]]), ShapeError::TooFewPoints(2));
    assert_eq!(error(&[[0.0, 0.0], [1.0, 1.0], [2.0, 2.0]]), ShapeError::Flat);
    assert_eq!(error(&[[0.0, 0.0], [1.0, f32::NAN], [2.0, 2.0]]), ShapeError::NotFinite);
    assert_eq!(error(&[[0.0; 2]; 4097]), ShapeError::TooManyPoints(4097));
    assert_eq!(
        error(&[[0.0, 0.0], [9.0, 9.0], [9.0, 0.0], [0.0, 9.0]]).to_string(),
        "the polygon crosses itself: the edge from (0, 0) to (9, 9) meets the edge from (9, 0) to (0, 9)"
    );
}
