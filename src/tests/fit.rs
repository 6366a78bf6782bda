//! Fitting colliders to pictures.

use glam::Vec2;

use super::*;
use crate::assets::fit::{Fit, colliders, suggested};
use crate::collision::Transform;
use crate::editor::Draft;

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
fn in_an_isometric_level_an_upright_picture_is_fitted_by_its_foot() {
    let folder = Folder::new();
    // A tree: a wide crown over a trunk of 16 px.
    let alpha = |x, y| if y < 24 || (24..40).contains(&x) { 255 } else { 0 };
    RgbaImage::from_fn(64, 64, |x, y| Rgba([alpha(x, y); 4])).save(folder.path("tree.png")).unwrap();
    let sprites = r#""tree": (image: "tree.png", anchor: Bottom, collider: Box()), "rug": (like: "tree", flat: true)"#;
    let place = r#"place: [(sprite: "tree"), (sprite: "rug")]"#;
    let level = folder.write("level.ron", format!("(projection: Isometric(), sprites: {{{sprites}}}, {place})"));
    let draft = Draft::open(&level).unwrap();
    let collider = |sprite| draft.colliders().find(|it| it.sprite() == sprite).unwrap();
    let fits = |sprite| Vec::from_iter(collider(sprite).fits().into_iter().map(|choice| choice.ron));
    assert_eq!(fits("tree"), ["Circle(radius: 5.5)", "Box(size: (8, 8))"]);
    assert!(fits("rug").contains(&"Pixels()".into()));
}
