//! The overlay: each collider as it really is, its bounding box, and where it touches others.

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::canvas::{Canvas, Ink};
use super::entities::Entities;
use super::list::{Order, Plane, Tint};
use super::stage::{Space, Stage};
use crate::collision::{Aabb, Placed};
use crate::level::{Art, CelId, Game, Sprite};
use crate::sim::Entity;

const BOUNDS: Tint = Tint::new([90, 170, 255, 150]);
const COLLIDER: Tint = Tint::new([60, 255, 120, 255]);
const IN_CONTACT: Tint = Tint::new([255, 70, 70, 255]);
const MARK: Tint = Tint::new([255, 235, 60, 255]);

/// These are in the view's pixels, whatever the zoom.
const LINE_PX: f32 = 1.25;
const MARK_PX: f32 = 5.0;
const NORMAL_PX: f32 = 14.0;

pub(super) fn draw(canvas: &mut Canvas, entities: &mut Entities, stage: &Stage) {
    let (game, world) = (stage.view.game, stage.view.world);
    let mut touching = FxHashSet::default();
    for pair in world.contacts.pairs() {
        let pen = Pen::new(stage, &stage.space_of(&game.sprites[pair[0].sprite]));
        let [Some(first), Some(second)] = pair.map(|entity| body(stage, entity)) else { continue };
        if canvas.in_sight(&pen.space.ground).meets(&first.bounds().union(&second.bounds())) {
            touching.extend(pair);
            if let Some(contact) = first.contact(&second) {
                pen.mark(canvas, contact.point, contact.normal);
            }
        }
    }

    let mut rows = Vec::new();
    for id in game.sprite_ids() {
        let sprite = &game.sprites[id];
        let pen = Pen::new(stage, &stage.space_of(sprite));
        rows.clear();
        match &sprite.tiles {
            Some(tiles) => tiles.near(canvas.in_sight(&pen.space.ground), |cell| rows.push(cell)),
            // A gauge or a veil is a collider only so as to be drawn.
            None if sprite.hud && sprite.layer.is_none() && is_bare(game, sprite) => {}
            None if sprite.collides => rows.extend(entities.in_sight(canvas, stage, id, &pen.space)),
            None => {}
        }
        for entity in rows.iter().map(|&row| Entity { sprite: id, row }).filter(|&entity| world.is_alive(entity)) {
            if let Some(body) = body(stage, entity).filter(|body| !body.is_empty()) {
                pen.outline(canvas, &body, if touching.contains(&entity) { IN_CONTACT } else { COLLIDER });
            }
        }
    }
}

fn is_bare(game: &Game, sprite: &Sprite) -> bool {
    matches!(game.cels[CelId(game.looks[sprite.look].frames.start)].art, Art::Collider)
}

/// A collider where its picture is drawn, between two ticks.
fn body<'a>(stage: &Stage<'a>, entity: Entity) -> Option<Placed<'a>> {
    let (game, world) = (stage.view.game, stage.view.world);
    let (shape, fixed) = world.body(game, entity)?;
    let is_tile = game.sprites[entity.sprite].tiles.is_some();
    Some(shape.at(&if is_tile { fixed } else { stage.transform(&world.tables[entity.sprite], entity.row as usize) }))
}

struct Pen {
    space: Space,
    /// The target's pixels to one of the view's.
    scale: f32,
}

impl Pen {
    fn new(stage: &Stage, space: &Space) -> Self {
        Self { space: *space, scale: stage.letterbox.scale }
    }

    fn ink(&self, tint: Tint, z: f32) -> Ink {
        Ink { lens: self.space.ground, order: Order::over(Plane::Hitboxes, z), tint }
    }

    fn outline(&self, canvas: &mut Canvas, body: &Placed, tint: Tint) {
        let Aabb { min, max } = body.bounds();
        let corners = [min, min.with_x(max.x), max, min.with_y(max.y), min];
        for &ends in corners.array_windows() {
            canvas.line(ends, self.scale, &self.ink(BOUNDS, 0.0));
        }
        let ink = self.ink(tint, if tint == IN_CONTACT { 2.0 } else { 1.0 });
        body.outline(|from, to| canvas.line([from, to], LINE_PX * self.scale, &ink));
    }

    fn mark(&self, canvas: &mut Canvas, point: Vec2, normal: Vec2) {
        let lens = self.space.ground;
        let (point, normal) = (lens.transform_point2(point), lens.transform_vector2(normal).normalize_or_zero());
        let ink = Ink { lens: glam::Affine2::IDENTITY, ..self.ink(MARK, 3.0) };
        canvas.rectangle(Aabb::around(point, Vec2::splat(MARK_PX / 2.0 * self.scale)), &ink);
        canvas.line([point, point + normal * NORMAL_PX * self.scale], LINE_PX * self.scale, &ink);
    }
}
