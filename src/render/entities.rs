//! Draws the world's entities: pictures, bare colliders and text.

use fearless_simd::{Level, dispatch};
use glam::{Affine2, Mat2};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::atlas::{Rim, Stamp};
use super::batch::LANES;
use super::canvas::{Axes, Canvas, scale_squared, transformed};
use super::list::Tint;
use super::poses::{Fit, Poses};
use super::sight::Sight;
use super::stage::{Space, Stage};
use super::text::{Layouts, Style};
use crate::collision::{Aabb, Transform};
use crate::level::{Art, Cel, Game, SpriteId};

/// Soft edges and rounding take art this far beyond its extent, in the target's pixels.
const FRINGE_PX: f32 = 2.0;
/// Slanted corners are not rounded alike, so floor tiles overlap by this much, in the target's pixels, to leave no gap.
const SEAM_PX: f32 = 1.0 / 64.0;
/// Two to this many stamps are kept at hand. A game that shows more cels at once looks some up in the atlas.
const STAMP_BITS: u32 = 12;

/// What is remembered of a game's entities from frame to frame.
#[derive(Default)]
pub(super) struct Entities {
    /// For each table.
    sights: Vec<Sight>,
    /// For each cel, how far its picture and its collider reach from the entity's position.
    reach: Vec<f32>,
    /// How cels were last drawn, by [`Fit::hash`].
    stamps: Vec<(Fit, Option<Stamp>)>,
    rows: Vec<u32>,
    poses: Box<Poses>,
}

impl Entities {
    /// Forgets everything of the last game.
    pub fn change_game(&mut self, game: &Game) {
        // In an isometric level, an upright picture stands in front of more ground than its own size.
        let to_ground = game.projection.map_or(Mat2::IDENTITY, |projection| projection.inverse()).transpose();
        let stretch = scale_squared(&to_ground).max_element().sqrt().max(1.0);
        let reach = |cel: &Cel| {
            let collider = cel.collider.as_ref().map_or(cel.extent, |shape| shape.bounds(&Transform::IDENTITY));
            let Aabb { min, max } = cel.extent.union(&collider);
            min.abs().max(max.abs()).length() * stretch
        };
        self.reach = game.cels.iter().map(reach).collect();
        self.forget_stamps();
    }

    /// Forgets everything of the last world.
    pub fn change_world(&mut self, game: &Game) {
        self.sights = game.sprites.iter().map(|_| Sight::default()).collect();
    }

    /// The atlas has started afresh.
    pub fn forget_stamps(&mut self) {
        self.stamps = vec![(Fit::NONE, None); 1 << STAMP_BITS];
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
            let space = stage.space_of(&game.sprites[id]);
            self.in_sight(canvas, stage, id, &space);
            canvas.blending(space.plane, game.sprites[id].blend, |canvas| {
                if game.sprites[id].tiled.any() {
                    self.draw_tiled(canvas, stage, id, &space);
                } else {
                    dispatch!(Level::new(), _ => self.draw_rows(canvas, stage, id, &space));
                }
            });
        }
    }

    #[inline(always)]
    fn draw_rows(&mut self, canvas: &mut Canvas, stage: &Stage, id: SpriteId, space: &Space) {
        let (poses, stamps) = (&mut *self.poses, self.stamps.as_mut_slice());
        let table = &stage.view.world.tables[id];
        let is_alike =
            self.rows.len() == table.rows() && table.rows() > LANES && self.sights[id.index()].is_alike(table);
        // In an isometric level the order also follows from where things stand.
        let order = [stage.view.epoch, id.0.into(), table.revisions.layout, table.revisions.order];
        let order = space.projection.is_none().then(|| xxh3_64(bytemuck::bytes_of(&order)));
        for (index, rows) in self.rows.chunks(LANES).enumerate() {
            if index == 0 || !is_alike {
                poses.dress(stage, id, space, if is_alike { &[0; LANES] } else { rows });
            }
            poses.stand(stage, id, space, rows);
            if !poses.are_alike() {
                for lane in poses.batch.lanes() {
                    if poses.batch.tints[lane] != Tint::BLANK {
                        let stamp = stamp_at_hand(stamps, canvas, stage.view.game, poses, lane, space);
                        poses.batch.set_stamp(lane..lane + 1, stamp);
                    }
                }
            } else if poses.batch.tints[..rows.len()].iter().any(|&tint| tint != Tint::BLANK) {
                let stamp = stamp_at_hand(stamps, canvas, stage.view.game, poses, 0, space);
                poses.batch.set_stamp(poses.batch.lanes(), stamp);
            }
            let key = order.map(|order| xxh3_64_with_seed(bytemuck::cast_slice(rows), order));
            canvas.list.rank_each(space.plane, rows.len(), key, || poses.rank(table, space, rows));
            let quads = poses.batch.quads(canvas, &space.upright);
            canvas.list.push_ranked(space.plane, quads);
        }
    }

    fn draw_tiled(&mut self, canvas: &mut Canvas, stage: &Stage, id: SpriteId, space: &Space) {
        let game = stage.view.game;
        for &row in &self.rows {
            let Some((placement, ink)) = self.poses.single(stage, id, space, row) else { continue };
            let fit = self.poses.fit(0);
            let cel = &game.cels[fit.cel()];
            if let Art::Picture(frame) = &cel.art {
                let placement = placement * Affine2::from_translation(cel.extent.min);
                canvas.pattern(frame, game.sprites[id].tiled.into(), &placement, &ink);
            } else if let Some(stamp) = stamp_of(canvas, game, fit, Axes::of(&placement), space) {
                canvas.stamp(&stamp, &placement, &ink);
            }
        }
    }

    /// Draws every entity that shows text.
    pub fn draw_captions(&mut self, canvas: &mut Canvas, layouts: &mut Layouts, stage: &Stage) {
        let (game, world) = (stage.view.game, stage.view.world);
        for (entity, words) in stage.view.captions {
            let space = stage.space_of(&game.sprites[entity.sprite]);
            if let Art::Text(text) = &game.cels[world.tables[entity.sprite].cel[entity.row as usize]].art
                && let Some((placement, ink)) = self.poses.single(stage, entity.sprite, &space, entity.row)
            {
                let size = text.size_for(world.tables[entity.sprite].row_slots(entity.row as usize));
                let style = Style { font: &text.font, size, wrap: text.wrap, align: text.align };
                // Laying text out is dear, so first see whether the largest block that it could make is in sight.
                let largest = text.anchor.extent(style.largest_block(words)).grown(style.size);
                if transformed(largest, &(ink.lens * placement)).meets(&canvas.area) {
                    let layout = layouts.get(words, &style);
                    let from_anchor = Affine2::from_translation(text.anchor.extent(layout.size).min);
                    canvas.blending(space.plane, game.sprites[entity.sprite].blend, |canvas| {
                        canvas.text(&layout, &style, &(placement * from_anchor), &ink);
                    });
                }
            }
        }
    }
}

#[inline(always)]
fn stamp_at_hand(
    stamps: &mut [(Fit, Option<Stamp>)],
    canvas: &mut Canvas,
    game: &Game,
    poses: &Poses,
    lane: usize,
    space: &Space,
) -> Option<Stamp> {
    let fit = poses.fit(lane);
    let at_hand = &mut stamps[fit.hash(STAMP_BITS)];
    if at_hand.0 != fit {
        *at_hand = (fit, stamp_of(canvas, game, fit, poses.batch.placements.get(lane), space));
    }
    at_hand.1
}

/// A cel's art, about the entity's position.
#[cold]
#[inline(never)]
fn stamp_of(canvas: &mut Canvas, game: &Game, fit: Fit, placement: Axes, space: &Space) -> Option<Stamp> {
    let (cel, scale_squared) = (&game.cels[fit.cel()], placement.scale_squared() * (space.zoom() * space.zoom()));
    match &cel.art {
        Art::Picture(frame) => {
            let rim = if fit.is_slanted() && !fit.is_floor() { Rim::Soft } else { Rim::Hard };
            let stamp = canvas.rimmed_stamp(frame, scale_squared, rim)?;
            let overlap = if fit.is_floor() { SEAM_PX / scale_squared.min_element().sqrt().max(SEAM_PX) } else { 0.0 };
            Some(Stamp { rect: stamp.rect.moved(cel.extent.min).grown(overlap), ..stamp })
        }
        Art::Collider => canvas.shape_stamp(cel.collider.as_ref()?, scale_squared, fit.is_slanted()),
        Art::Text(_) => None,
    }
}
