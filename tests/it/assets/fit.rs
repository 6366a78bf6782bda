//! Fitting colliders to pictures.

use duszek::assets::fit::{Fit, colliders, suggested};
use duszek::collision::Transform;
use glam::Vec2;

use super::*;

fn drawn(solid: impl Fn(Vec2) -> bool) -> RgbaImage {
    RgbaImage::from_fn(64, 48, |x, y| {
        Rgba(if solid(Vec2::new(x as f32 - 31.5, y as f32 - 23.5)) { RED } else { CLEAR })
    })
}

fn ell() -> RgbaImage {
    drawn(|at| at.abs().max_element() < 20.0 && (at.x < -10.0 || at.y > 10.0))
}

#[test]
fn a_picture_of_a_collider_gives_that_collider_back() {
    let best = |pixels| suggested(&colliders(&Frame::new(pixels))).unwrap().ron.clone();
    assert_eq!(best(drawn(|at| at.distance(Vec2::new(5.0, -2.0)) <= 17.0)), "Circle(radius: 17, offset: (5, -2))");
    assert_eq!(best(drawn(|at| at.x > 8.0)), "Box(size: (24, 48), offset: (20, 0))");
    assert_eq!(best(drawn(|_| true)), "Box(size: (64, 48))");
    let capsule =
        colliders(&Frame::new(drawn(|at| at.with_x((at.x.abs() - 20.0).max(0.0)).length() <= 10.0))).remove(2);
    assert_eq!((&*capsule.ron, capsule.false_share, capsule.missed_share), ("Capsule(size: (60, 20))", 0.0, 0.0));
    let polygon = best(ell());
    assert!(polygon.matches("), (").count() == 5 && polygon.contains("(-10, 10)"), "{polygon}");
}

#[test]
fn the_shares_are_those_that_the_game_would_find() {
    let mut random = rand_pcg::Pcg32::seed_from_u64(6);
    for _ in 0..8 {
        let discs = [(); 5].map(|()| [50, 36, 12].map(|most| (random.next_u32() % most) as f32));
        let pixels =
            drawn(|at| discs.iter().any(|&[x, y, radius]| at.distance(Vec2::new(x - 25.0, y - 18.0)) < radius + 2.0));
        let frame = Frame::new(pixels);
        for Fit { ron, shape, false_share, missed_share, .. } in colliders(&frame) {
            let (shape, mut counts) = (shape.at(&Transform::at(Vec2::new(32.0, 24.0))), [[0.0; 2]; 2]);
            for (x, y) in (-32..96).flat_map(|x| (-32..80).map(move |y| (x, y))) {
                let inside = shape.contains(Vec2::new(x as f32, y as f32) + 0.5);
                counts[usize::from(inside)][usize::from(frame.alpha(x as u32, y as u32) > 0)] += 1.0;
            }
            let [[_, missed], [wrong, right]] = counts;
            assert!((false_share - wrong / (wrong + right)).abs() < 0.01, "{ron}: {false_share} {counts:?}");
            assert!((missed_share - missed / (missed + right)).abs() < 0.01, "{ron}: {missed_share} {counts:?}");
        }
    }
}

#[test]
fn every_line_printed_can_be_pasted() {
    let shelf = Shelf::new();
    shelf.put("ell.png", encode(ell(), ImageFormat::Png)).put("dot.png", png(1, &[RED]));
    shelf.put("specks.png", encode(drawn(|at| (at.x + at.y) % 2.0 == 0.0), ImageFormat::Png));
    for name in ["ell.png", "dot.png", "specks.png"] {
        let printed = shelf.output(&format!("fit {name} --compare fits.png"));
        assert_eq!(printed.matches("suggested").count(), 1, "{printed}");
        assert!(printed.matches("% missed").count() >= 5, "{printed}");
        for line in printed.lines() {
            shelf.folder.level(&format!("(sprites: {{\"a\": (image: {name:?},\n{line}\n)}})"));
        }
    }
    shelf.output("fit ell.png --compare fits.png");
    let pixels = shelf.pixels("fits.png");
    assert!(
        pixels.iter().any(|&[red, green, blue, _]| red > 200 && green > 100 && blue < 50),
        "false pixels are orange"
    );
    assert!(pixels.iter().any(|&[red, _, blue, _]| red < 100 && blue > 190), "missed pixels are blue");
}

#[test]
fn a_frame_is_picked_and_a_blank_one_is_refused() {
    let shelf = Shelf::new();
    shelf.put("two.png", png(2, &[CLEAR, RED]));
    assert!(shelf.output("fit two.png --sheet 1 1 --frame 1").contains("Box(size: (1, 1))"));
    shelf.fails("fit two.png --sheet 1 1", &["no solid pixels"]);
    shelf.fails("fit two.png --frame 1", &["no frame 1"]);
    shelf.fails("fit tow.png", &["did you mean `two.png`"]);
}
