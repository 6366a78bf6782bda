//! Where each entity is on the screen, and which are under the pointer.

use glam::{Affine2, FloatExt, Mat2, Vec2};

use super::{Collider, Placed};
use crate::collision::{Aabb, Transform};
use crate::level::{Art, Cel, Sprite};
use crate::playthrough::View;
use crate::sim::{Camera, Entity, Origin, flag};

/// How far from a collider a click still counts, in points.
const SLACK: f32 = 3.0;

/// One frame's view of the game, in the screen's points.
#[derive(Clone, Copy)]
pub(super) struct Sight<'a> {
    pub view: View<'a>,
    pub camera: Camera,
    /// From the level's view to the screen.
    pub frame: Affine2,
    /// How far things have come from the tick before (0) to the latest (1).
    pub progress: f32,
}

/// A camera that stands still.
pub(super) fn camera(centre: Vec2, zoom: f32) -> Camera {
    Camera { centre, zoom, last_centre: centre, last_zoom: zoom }
}

/// The game's own camera between two ticks.
pub(super) fn game_camera(view: View, progress: f32) -> Camera {
    let Camera { centre, zoom, last_centre, last_zoom } = view.world.camera;
    camera(last_centre.lerp(centre, progress), last_zoom.lerp(zoom, progress))
}

/// The live entity with this id.
pub(super) fn find(view: View, id: u32) -> Option<Entity> {
    let row_in = |sprite| Some(Entity { sprite, row: view.world.tables[sprite].id.binary_search(&id).ok()? as u32 });
    view.game.sprite_ids().find_map(row_in).filter(|&entity| view.world.is_alive(entity))
}

pub(super) fn position(view: View, entity: Entity) -> Vec2 {
    view.world.tables[entity.sprite].position[entity.row as usize]
}

pub(super) fn collider(view: View, entity: Entity) -> Collider {
    Collider::new(view.game, entity.sprite, view.world.tables[entity.sprite].cel[entity.row as usize])
}

pub(super) fn origin(view: View, entity: Entity) -> Origin {
    view.world.tables[entity.sprite].detail[entity.row as usize].origin
}

/// The placement that made an entity, unless it was spawned.
pub(super) fn placed(view: View, entity: Entity) -> Option<Placed> {
    let Origin::Placed { placement, .. } = origin(view, entity) else { return None };
    Placed::new(view.game, placement as usize)
}

impl<'a> Sight<'a> {
    pub fn cel(&self, entity: Entity) -> &'a Cel {
        &self.view.game.cels[self.view.world.tables[entity.sprite].cel[entity.row as usize]]
    }

    /// From the space that a sprite lives in to the screen.
    pub fn ground(&self, sprite: &Sprite) -> Affine2 {
        let game = self.view.game;
        let slant = game.projection.unwrap_or(Mat2::IDENTITY) * self.camera.zoom;
        let world = Affine2::from_mat2_translation(slant, self.camera.to_view(game, Vec2::ZERO, sprite.parallax));
        if sprite.hud { self.frame } else { self.frame * world }
    }

    fn pose(&self, entity: Entity) -> Affine2 {
        let (table, row) = (&self.view.world.tables[entity.sprite], entity.row as usize);
        let position = table.last_position[row].lerp(table.position[row], self.progress);
        Affine2::from_scale_angle_translation(table.signed_scale(row), table.angle[row].to_radians(), position)
    }

    /// From an entity's collider to the screen.
    pub fn lens(&self, entity: Entity) -> Affine2 {
        self.ground(&self.view.game.sprites[entity.sprite]) * self.pose(entity)
    }

    /// The same for its picture, which in an isometric level stands upright.
    pub fn picture_lens(&self, entity: Entity) -> Affine2 {
        let (sprite, lens) = (&self.view.game.sprites[entity.sprite], self.lens(entity));
        if sprite.hud || sprite.flat || matches!(self.cel(entity).art, Art::Collider) {
            return lens;
        }
        Affine2 { matrix2: self.frame.matrix2 * self.camera.zoom * self.pose(entity).matrix2, ..lens }
    }

    /// The rectangle of its picture or text.
    pub fn extent(&self, entity: Entity) -> Aabb {
        let Art::Text(text) = &self.cel(entity).art else { return self.cel(entity).extent };
        let caption = self.view.captions.binary_search_by_key(&entity, |&(entity, _)| entity);
        let caption = caption.map_or("", |index| &self.view.captions[index].1);
        let size = text.size_for(self.view.world.tables[entity.sprite].row_slots(entity.row as usize));
        text.anchor.extent(text.font.measure(caption, size, text.wrap))
    }

    /// The entities under a point, the smallest first, so that a backdrop does not hide what is before it.
    pub fn under(&self, pointer: Vec2) -> Vec<Entity> {
        let (View { game, world, .. }, mut found) = (self.view, Vec::new());
        for sprite in game.sprite_ids().filter(|&sprite| !game.sprites[sprite].tiled.any()) {
            let (table, to_ground) = (&world.tables[sprite], self.ground(&game.sprites[sprite]).inverse());
            let (at, slack) =
                (to_ground.transform_point2(pointer), to_ground.transform_vector2(Vec2::splat(SLACK)).length());
            for row in table.live_rows() {
                let (entity, cel) = (Entity { sprite, row: row as u32 }, &game.cels[table.cel[row]]);
                let reach = (-cel.extent.min)
                    .max(cel.extent.max)
                    .length()
                    .max(cel.collider.as_ref().map_or(0.0, |it| it.reach()));
                // Twice as far, for a picture that stands on an isometric floor.
                let is_near =
                    table.position[row].distance(at) <= 2.0 * reach * table.scale[row].abs().max_element() + slack;
                if (is_near || matches!(cel.art, Art::Text(_))) && self.covers(entity, pointer) {
                    let area =
                        self.extent(entity).size().element_product() * self.lens(entity).matrix2.determinant().abs();
                    found.push((entity, area));
                }
            }
        }
        let is_scenery = |entity: Entity| game.sprites[entity.sprite].layer.is_none();
        found.sort_by(|a, b| is_scenery(a.0).cmp(&is_scenery(b.0)).then(a.1.total_cmp(&b.1)));
        found.into_iter().map(|(entity, _)| entity).collect()
    }

    fn covers(&self, entity: Entity, pointer: Vec2) -> bool {
        let (cel, table) = (self.cel(entity), &self.view.world.tables[entity.sprite]);
        let [on_ground, on_picture] =
            [self.lens(entity), self.picture_lens(entity)].map(|lens| lens.inverse().transform_point2(pointer));
        let is_seen = !table.has(entity.row as usize, flag::HIDDEN) && table.alpha[entity.row as usize] > 0.0;
        let in_picture = || match &cel.art {
            _ if !self.extent(entity).meets(&Aabb::around(on_picture, Vec2::ZERO)) => false,
            Art::Picture(frame) => {
                let pixel = (on_picture - cel.extent.min).as_uvec2();
                frame.alpha(pixel.x, pixel.y) > 0
            }
            art => matches!(art, Art::Text(_)),
        };
        let in_collider = |shape: &crate::collision::Shape| shape.at(&Transform::IDENTITY).contains(on_ground);
        on_ground.is_finite() && (cel.collider.as_ref().is_some_and(in_collider) || (is_seen && in_picture()))
    }
}
