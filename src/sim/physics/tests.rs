//! The caches against a model that keeps nothing and looks at every pair.

use std::collections::BTreeSet;
use std::ops::ControlFlow;

use glam::{Vec2, vec2};
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::moving::Moving;
use super::{Space, advance, collide, contact_ids, rows_moved};
use crate::collision::{Aabb, Shape};
use crate::level::{
    Art, Cel, CelId, Game, Interest, Layer, LookId, Pairing, Phase, Sprite, SpriteId, TICK_RATE, Tag, TagId,
};
use crate::sim::{Detail, Entity, Handle, Origin, Row, World, flag};

/// The layer of each sprite. The first meets itself and the second, and the third meets the second.
const LAYERS: [u32; 4] = [0, 0, 1, 2];
const PAIRINGS: [[u32; 2]; 3] = [[0, 0], [0, 1], [1, 2]];
/// The first and the third sprite carry it.
const TAG: TagId = TagId(0);

fn game(touching_counts: bool) -> Game {
    let shapes = [
        Some(Shape::circle(Vec2::ZERO, 6.0)),
        Some(Shape::rect(Vec2::ZERO, vec2(12.0, 8.0))),
        Some(Shape::capsule(vec2(20.0, -2.0), vec2(4.0, 16.0))),
        Shape::polygon(&[vec2(-8.0, 0.0), vec2(8.0, -6.0), vec2(2.0, 0.0), vec2(8.0, 6.0)]).ok(),
        None,
    ];
    let cel = |collider| Cel {
        look: LookId(0),
        frame: 0,
        art: Art::Collider,
        collider,
        extent: Aabb::default(),
        centre: Vec2::ZERO,
        hitbox: None,
    };
    let tagged = vec![SpriteId(0), SpriteId(2)];
    let sprite = |id: u32| Sprite {
        layer: Some(LAYERS[id as usize]),
        tags: if tagged.contains(&SpriteId(id)) { vec![TAG] } else { vec![] },
        ..Sprite::default()
    };
    let members = |layer| (0..4).filter(|&id| LAYERS[id as usize] == layer).map(SpriteId).collect();
    let interest = Interest { enter: true, touching: true, exit: true, ..Interest::default() };
    Game {
        touching_counts,
        cels: shapes.map(cel).into(),
        sprites: (0..4).map(sprite).collect(),
        layers: (0..3).map(|layer| Layer { sprites: members(layer) }).collect(),
        pairings: PAIRINGS.map(|layers| Pairing { layers, interest }).into(),
        tags: vec![Tag { sprites: tagged, ..Tag::default() }],
        ..Game::default()
    }
}

/// A world that is disturbed at random, and what the model knows of it.
struct Trial {
    game: Game,
    world: World,
    space: Space,
    contacts: BTreeSet<[u32; 2]>,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let game = game(seed.is_multiple_of(2));
        let world = World::new(&game, Pcg32::seed_from_u64(seed));
        let mut trial = Self { game, world, space: Space::default(), contacts: BTreeSet::new() };
        (0..120).for_each(|_| trial.spawn());
        trial
    }

    fn below(&mut self, end: usize) -> usize {
        self.world.rng.next_u32() as usize % end
    }

    /// Whole numbers make many pairs lie exactly flush, and leave nothing to rounding.
    fn point(&mut self, reach: usize) -> Vec2 {
        vec2(self.below(2 * reach + 1) as f32, self.below(2 * reach + 1) as f32) - reach as f32
    }

    fn velocity(&mut self) -> Vec2 {
        let reach = [0, 1, 2, 2, 40][self.below(5)];
        self.point(reach) * TICK_RATE as f32
    }

    fn spawn(&mut self) {
        let (sprite, position) = (self.below(LAYERS.len()), self.point(120));
        let fixed = sprite == 2;
        let row = Row {
            id: self.world.next_id,
            flags: flag::ALIVE,
            position,
            last_position: position,
            velocity: if fixed { Vec2::ZERO } else { self.velocity() },
            angle: 0.0,
            last_angle: 0.0,
            spin: if sprite == 1 && self.below(3) == 0 { 200.0 } else { 0.0 },
            scale: Vec2::ONE,
            cel: CelId(self.below(self.game.cels.len()) as u32),
            color: [0; 4],
            alpha: 1.0,
            z: 0.0,
            name: TagId::NONE,
            detail: Detail {
                born: 0.0,
                parent: Handle::NOBODY,
                origin: Origin::Unknown,
                heading: 0.0,
                animation: 0,
                played: 0.0,
            },
        };
        self.world.tables[sprite].push(row);
        self.world.next_id += 1;
    }

    fn live(&self) -> Vec<Entity> {
        let rows =
            |sprite: SpriteId| self.world.tables[sprite].live_rows().map(move |row| Entity { sprite, row: row as u32 });
        self.game.sprite_ids().flat_map(rows).collect()
    }

    /// Does one of the things that rules do.
    fn disturb(&mut self) {
        let live = self.live();
        let Entity { sprite, row } = live[self.below(live.len())];
        let (choice, place, velocity, scale) = (self.below(6), self.point(120), self.velocity(), self.point(2));
        let (table, row) = (&mut self.world.tables[sprite], row as usize);
        match choice {
            0 => return self.spawn(),
            1 => return table.kill(row),
            2 => {
                table.velocity[row] = velocity;
                return table.revisions.motion += 1;
            }
            3 => table.position[row] = place,
            4 => table.scale[row] = scale,
            _ => table.angle[row] = place.x,
        }
        table.edit(row);
    }

    /// Drops the dead that are in no contact.
    fn compact(&mut self, sprite: SpriteId) {
        let needed: BTreeSet<_> = self.world.contacts.pairs().flatten().collect();
        let table = &mut self.world.tables[sprite];
        let stays = |&row: &u32| table.is_alive(row as usize) || needed.contains(&Entity { sprite, row });
        let kept: Vec<_> = (0..table.rows() as u32).filter(stays).collect();
        table.keep(&kept);
        rows_moved(&mut self.world, &mut self.space, sprite, &kept);
    }

    /// When a pair's contact began in this tick.
    fn model_time(&self, pair: [Entity; 2]) -> Option<f32> {
        let [a, b] = pair.map(|entity| Moving::of(&self.game, &self.world, entity));
        let (a, b, counts) = (a?, b?, self.game.touching_counts);
        let (at_start, at_end) = (a.start.overlaps(&b.start, counts), a.end.overlaps(&b.end, counts));
        let hit = a.sweep(&b, counts);
        hit.filter(|_| at_end || !at_start).map(|hit| hit.time)
    }

    fn tick_and_compare(&mut self) {
        let mut events = Vec::new();
        advance(&self.game, &mut self.world, &mut self.space).unwrap();
        collide(&self.game, &mut self.world, &mut self.space, &mut events).unwrap();

        let ids = |pair: [Entity; 2]| pair.map(|entity| self.world.id(&self.game, entity));
        let live = self.live();
        let pairs = live.iter().flat_map(|&a| live.iter().map(move |&b| [a, b]));
        let tested = pairs.filter(|&pair| {
            let [a, b] = pair.map(|entity| LAYERS[entity.sprite.index()]);
            ids(pair)[0] < ids(pair)[1] && PAIRINGS.contains(&[a.min(b), a.max(b)])
        });
        let now: BTreeSet<_> = tested.filter(|&pair| self.model_time(pair).is_some()).map(ids).collect();
        let found = BTreeSet::from_iter(contact_ids(&self.game, &self.world));
        assert_eq!(found.symmetric_difference(&now).next(), None);

        let heard = |phase| {
            events
                .iter()
                .filter(move |event| event.phase == phase)
                .map(|event| super::ids(&self.game, &self.world, event.pair).items())
        };
        let sorted = |phase| BTreeSet::from_iter(heard(phase));
        assert_eq!(events.len(), now.union(&self.contacts).count());
        assert_eq!(sorted(Phase::Enter), &now - &self.contacts);
        assert_eq!(sorted(Phase::Touching), &now & &self.contacts);
        assert_eq!(sorted(Phase::Exit), &self.contacts - &now);
        assert!(heard(Phase::Touching).is_sorted() && heard(Phase::Exit).is_sorted());
        let entered = events.iter().filter(|event| event.phase == Phase::Enter);
        assert!(entered.map(|event| self.model_time(event.pair).unwrap()).is_sorted_by(|a, b| *a <= b + 1e-4));
        self.contacts = now;
    }

    fn ask_and_compare(&mut self) {
        let (point, direction) = (self.point(120), Vec2::from_angle(self.below(360) as f32));
        self.space.catch_up(&self.game, &mut self.world, TAG);
        let (game, world, space) = (&self.game, &self.world, &self.space);
        let placed = |entity| Moving::of(game, world, entity).map(|body| body.end).filter(|body| !body.is_empty());

        let area = Aabb::around(point, Vec2::splat(30.0));
        let meets = |&entity: &Entity| placed(entity).is_some_and(|body| body.bounds().meets(&area));
        let mut found = Vec::new();
        let _ = space.meeting(game, world, TAG, area, |entity| {
            found.extend(Some(entity).filter(meets));
            ControlFlow::Continue(())
        });
        found.sort();
        assert_eq!(found, world.tagged(game, TAG).filter(meets).collect::<Vec<_>>());

        let least =
            |measure: &dyn Fn(Entity) -> f32| world.tagged(game, TAG).map(measure).fold(f32::INFINITY, f32::min);
        let distance = |entity: Entity| world.tables[entity.sprite].position[entity.row as usize].distance(point);
        let mut nearest = f32::INFINITY;
        space.near(game, world, TAG, point, |entity| {
            nearest = nearest.min(distance(entity));
            nearest
        });
        assert_eq!(nearest, least(&distance));

        let hit = |entity| placed(entity).and_then(|body| body.ray(point, direction * 512.0));
        let along = |entity| hit(entity).map_or(f32::INFINITY, |hit| hit.time * 512.0);
        let mut first = f32::INFINITY;
        space.along_ray(game, world, TAG, point, direction, 512.0, |entity| {
            first = first.min(along(entity));
            first
        });
        assert_eq!(first, least(&along));
    }
}

#[test]
fn contacts_events_and_queries_match_the_model_whatever_rules_do() {
    for seed in 0..4 {
        let mut trial = Trial::new(seed);
        for _ in 0..50 {
            trial.tick_and_compare();
            for _ in 0..[0, 0, 2, 50][trial.below(4)] {
                trial.disturb();
                trial.ask_and_compare();
            }
            match trial.below(16) {
                sprite @ 0..4 => trial.compact(SpriteId(sprite as u32)),
                4 => trial.space = Space::default(),
                5 => trial.world.contacts.remap(Some),
                _ => {}
            }
        }
    }
}
