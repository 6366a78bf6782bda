//! The index against looking at every box.

use std::ops::ControlFlow;

use glam::{Vec2, vec2};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::{Index, Pair, TooManyPairs};
use crate::collision::Aabb;

fn unit(rng: &mut Pcg32) -> f32 {
    rng.next_u32() as f32 / u32::MAX as f32
}

fn point(rng: &mut Pcg32) -> Vec2 {
    vec2(unit(rng), unit(rng))
}

/// Sets of boxes around each size at which the tree gains a level, in every awkward arrangement.
fn scenes() -> impl Iterator<Item = Vec<Aabb>> {
    let kinds: [fn(&mut Pcg32) -> Aabb; 6] = [
        |rng| Aabb::around(point(rng) * 600.0, point(rng) * 16.0),
        |rng| Aabb::around(point(rng) * 900.0, point(rng) * 2.0 / (unit(rng) + 0.002)),
        |rng| Aabb::around((point(rng) * 20.0).floor() * 32.0, Vec2::splat(16.0)),
        |rng| Aabb::around(point(rng) * vec2(0.0, 5000.0), point(rng) * 8.0),
        |rng| Aabb::around(point(rng) * if unit(rng) < 0.98 { 10.0 } else { -1e6 }, point(rng) * 0.3),
        |rng| Aabb::around(Vec2::splat(if unit(rng) < 0.2 { 7.0 } else { f32::NAN }), Vec2::ZERO),
    ];
    let mut rng = Pcg32::seed_from_u64(1);
    let sizes = [0, 1, 2, 16, 17, 256, 257, 700];
    sizes.into_iter().flat_map(move |size| kinds.map(|kind| (0..size).map(|_| kind(&mut rng)).collect()))
}

fn all_pairs(boxes: &[Aabb]) -> impl Iterator<Item = Pair> {
    let every = (0..boxes.len()).flat_map(|a| (a + 1..boxes.len()).map(move |b| (a, b)));
    every.filter(|&(a, b)| boxes[a].meets(&boxes[b])).map(|(a, b)| Pair::new(a as u32, b as u32))
}

#[test]
fn pairs_within_a_set_are_those_of_all_pairs() {
    for boxes in scenes() {
        let mut found = Vec::new();
        Index::new(&boxes).pairs(&mut found, usize::MAX).unwrap();
        found.sort();
        assert_eq!(found, all_pairs(&boxes).collect::<Vec<_>>());
    }
}

#[test]
fn pairs_between_two_sets_are_those_of_all_pairs() {
    for (boxes, eighths) in scenes().zip([1, 4, 7, 0, 8].into_iter().cycle()) {
        let split = boxes.len() * eighths / 8;
        let (first, second) = (Index::new(&boxes[..split]), Index::new(&boxes[split..]));
        let mut found = Vec::new();
        first.pairs_with(&second, split as u32, &mut found, usize::MAX).unwrap();
        found.sort();
        let across = |pair: &Pair| pair.items().map(|item| (item as usize) < split) == [true, false];
        assert_eq!(found, all_pairs(&boxes).filter(across).collect::<Vec<_>>());
    }
}

#[test]
fn a_pile_is_refused_soon_after_the_limit() {
    let pile = Index::new(&vec![Aabb::around(Vec2::ZERO, Vec2::ONE); 20_000]);
    let mut found = Vec::new();
    assert_eq!(pile.pairs(&mut found, 5000), Err(TooManyPairs));
    assert!(found.len() < 6000, "went on to {}", found.len());
}

#[test]
fn an_area_meets_the_boxes_that_overlap_it() {
    for boxes in scenes() {
        let index = Index::new(&boxes);
        for area in boxes.iter().take(8).map(|bounds| bounds.grown(3.0)) {
            let mut found = Vec::new();
            let _ = index.meeting(area, &mut |item| {
                found.push(item as usize);
                ControlFlow::Continue(())
            });
            found.sort();
            assert_eq!(found, (0..boxes.len()).filter(|&item| boxes[item].meets(&area)).collect::<Vec<_>>());
        }
    }
}

#[test]
fn the_nearest_centre_is_found() {
    let mut rng = Pcg32::seed_from_u64(2);
    for boxes in scenes() {
        let from = point(&mut rng) * 700.0;
        let distance = |item: u32| boxes[item as usize].centre().distance(from);
        let nearest = (0..boxes.len() as u32).map(distance).fold(f32::INFINITY, f32::min);
        assert_eq!(Index::new(&boxes).near(from, f32::INFINITY, &mut { distance }), nearest);
    }
}

#[test]
fn a_ray_finds_the_first_disc_in_its_way() {
    let mut rng = Pcg32::seed_from_u64(3);
    for boxes in scenes() {
        let index = Index::new(&boxes);
        for direction in [Vec2::X, Vec2::NEG_Y, Vec2::from_angle(unit(&mut rng) * 7.0)] {
            let from = point(&mut rng) * 300.0;
            let hit = |item: u32| {
                let bounds = boxes[item as usize];
                let (along, aside) =
                    (direction.dot(bounds.centre() - from), direction.perp_dot(bounds.centre() - from));
                if along >= 0.0 && aside.abs() < bounds.size().min_element() * 0.49 { along } else { f32::INFINITY }
            };
            let first = (0..boxes.len() as u32).map(hit).fold(f32::INFINITY, f32::min);
            assert_eq!(index.along_ray(from, direction, f32::INFINITY, &mut { hit }), first);
        }
    }
}
