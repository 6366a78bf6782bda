//! Draws the world's entities: pictures, bare colliders and text.

use glam::{Affine2, Mat2, Vec2};

use super::atlas::Stamp;
use super::canvas::{Canvas, Ink, scale_squared, transformed};
use super::list::{Order, Tint};
use super::sight::Sight;
use super::stage::{Space, Stage, affine};
use super::text::{Layouts, Style};
use crate::collision::{Aabb, Transform};
use crate::level::{Art, Blend, Cel, Game, Sprite, SpriteId};
use crate::sim::{Table, flag};

/// Soft edges and rounding take art this far beyond its extent, in the target's pixels.
const FRINGE_PX: f32 = 2.0;

/// What is remembered of a game's entities from frame to frame.
#[derive(Default)]
pub(super) struct Entities {
    /// For each table.
    sights: Vec<Sight>,
    /// For each cel, how far its picture and its collider reach from the entity's position.
    reach: Vec<f32>,
    /// For each cel, how it was last drawn. Entities of a kind mostly share a size, and so skip the atlas's lookup.
    stamps: Vec<Option<(Fit, Option<Stamp>)>>,
    /// Goes up with each game, so that its shapes are told from an earlier one's.
    generation: u32,
    rows: Vec<u32>,
}

/// All that the choice of a cel's stamp depends on.
#[derive(Clone, Copy, PartialEq)]
struct Fit {
    /// The entity's scale times the lens's.
    scale: Vec2,
    turned: bool,
}

impl Entities {
    /// Forgets everything of the last game and world.
    pub fn reset(&mut self, game: &Game) {
        // In an isometric level, an upright picture stands in front of more ground than its own size.
        let to_ground = game.projection.map_or(Mat2::IDENTITY, |projection| projection.inverse()).transpose();
        let stretch = scale_squared(&to_ground).max_element().sqrt().max(1.0);
        let reach = |cel: &Cel| {
            let collider = cel.collider.as_ref().map_or(cel.extent, |shape| shape.bounds(&Transform::IDENTITY));
            let Aabb { min, max } = cel.extent.union(&collider);
            min.abs().max(max.abs()).length() * stretch
        };
        self.sights = game.sprites.iter().map(|_| Sight::default()).collect();
        self.reach = game.cels.iter().map(reach).collect();
        self.stamps = vec![None; game.cels.len()];
        self.generation += 1;
    }

    /// The atlas has started afresh.
    pub fn forget_stamps(&mut self) {
        self.stamps.fill(None);
    }

    /// The rows of a sprite's table that may be seen, dead ones included.
    pub fn in_sight(&mut self, canvas: &Canvas, stage: &Stage, id: SpriteId, space: &Space) -> &[u32] {
        let (sprite, table) = (&stage.view.game.sprites[id], &stage.view.world.tables[id]);
        if sprite.tiled.any() {
            self.rows.clear();
            self.rows.extend(0..table.rows() as u32);
            return &self.rows;
        }
        let area = transformed(canvas.area.grown(FRINGE_PX), &space.ground.inverse());
        self.sights[id.index()].find(table, &self.reach, area, &mut self.rows);
        &self.rows
    }

    /// Draws every entity that shows a picture or a bare collider.
    pub fn draw(&mut self, canvas: &mut Canvas, stage: &Stage) {
        let (game, world) = (stage.view.game, stage.view.world);
        for id in game.sprite_ids().filter(|&id| world.tables[id].live > 0) {
            let (sprite, table) = (&game.sprites[id], &world.tables[id]);
            let space = stage.space_of(sprite);
            self.in_sight(canvas, stage, id, &space);
            let zoom = space.upright.matrix2.x_axis.x;
            for row in self.rows.iter().map(|&row| row as usize) {
                let cel_id = table.cel[row];
                let cel = &game.cels[cel_id];
                let Some((placement, ink)) = pose(stage, &space, sprite, table, row, cel) else { continue };
                if let (true, Art::Picture(frame)) = (sprite.tiled.any(), &cel.art) {
                    let placement = placement * Affine2::from_translation(cel.extent.min);
                    canvas.pattern(frame, sprite.tiled.into(), &placement, &ink);
                    continue;
                }
                let fit =
                    Fit { scale: table.scale[row] * zoom, turned: placement.matrix2.x_axis.element_product() != 0.0 };
                let stamp = match &mut self.stamps[cel_id.index()] {
                    Some((last, stamp)) if *last == fit => stamp,
                    last => {
                        let key = u64::from(self.generation) << 32 | u64::from(cel_id.0);
                        &last.insert((fit, stamp_of(canvas, cel, key, &(ink.lens * placement)))).1
                    }
                };
                if let Some(stamp) = stamp {
                    canvas.stamp(stamp, &placement, &ink);
                }
            }
        }
    }
}

/// A cel's art, about the entity's position.
fn stamp_of(canvas: &mut Canvas, cel: &Cel, key: u64, to_target: &Affine2) -> Option<Stamp> {
    match &cel.art {
        Art::Picture(frame) => {
            let stamp = canvas.picture_stamp(frame, &to_target.matrix2)?;
            Some(Stamp { rect: stamp.rect.moved(cel.extent.min), ..stamp })
        }
        Art::Collider => canvas.shape_stamp(key, cel.collider.as_ref()?, &to_target.matrix2),
        Art::Text(_) => None,
    }
}

/// Where and how an entity's cel is drawn, unless it cannot be seen.
#[inline(always)]
fn pose(stage: &Stage, space: &Space, sprite: &Sprite, table: &Table, row: usize, cel: &Cel) -> Option<(Affine2, Ink)> {
    let tint = Tint::faded(table.color[row], table.alpha[row]).adding(sprite.blend == Blend::Additive);
    if table.flags[row] & (flag::ALIVE | flag::HIDDEN) != flag::ALIVE || tint.is_invisible() {
        return None;
    }
    let mut placement = affine(&stage.transform(table, row));
    let (lens, depth) = match space.projection {
        None => (space.ground, 0.0),
        // What lies on the ground is behind whatever stands on it.
        Some(_) if sprite.flat || matches!(cel.art, Art::Collider) => (space.ground, f32::MIN),
        Some(projection) => {
            placement.translation = projection * placement.translation;
            (space.upright, placement.translation.y)
        }
    };
    Some((placement, Ink { lens, order: Order::new(space.plane, table.z[row], depth, table.id[row]), tint }))
}

/// Draws every entity that shows text.
pub(super) fn draw_captions(canvas: &mut Canvas, layouts: &mut Layouts, stage: &Stage) {
    let (game, world) = (stage.view.game, stage.view.world);
    for (entity, words) in stage.view.captions {
        let (sprite, table, row) = (&game.sprites[entity.sprite], &world.tables[entity.sprite], entity.row as usize);
        let cel = &game.cels[table.cel[row]];
        if let Art::Text(text) = &cel.art
            && let Some((placement, ink)) = pose(stage, &stage.space_of(sprite), sprite, table, row, cel)
        {
            let style = Style { font: &text.font, size: text.size, wrap: text.wrap, align: text.align };
            let layout = layouts.get(words, &style);
            let from_anchor = Affine2::from_translation(text.anchor.extent(layout.size).min);
            canvas.text(&layout, &style, &(placement * from_anchor), &ink);
        }
    }
}
