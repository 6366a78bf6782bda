//! Draws the world's entities: pictures, bare colliders and text.

use glam::{Affine2, Mat2, Vec2};

use super::atlas::{Detail, Rim, Stamp};
use super::canvas::{Canvas, Ink, is_square, scale_squared, transformed};
use super::list::{Order, Tint};
use super::sight::Sight;
use super::stage::{Space, Stage, affine};
use super::text::{Layouts, Style};
use crate::collision::{Aabb, Transform};
use crate::level::{Art, Blend, Cel, CelId, Game, Sprite, SpriteId};
use crate::sim::{Table, flag};

/// Soft edges and rounding take art this far beyond its extent, in the target's pixels.
const FRINGE_PX: f32 = 2.0;
/// How many stamps are kept at hand. A game that shows more cels than this at once looks some up in the atlas.
const STAMPS_AT_HAND: usize = 1 << 12;

/// What is remembered of a game's entities from frame to frame.
#[derive(Default)]
pub(super) struct Entities {
    /// For each table.
    sights: Vec<Sight>,
    /// For each cel, how far its picture and its collider reach from the entity's position.
    reach: Vec<f32>,
    /// How cels were last drawn, by [`Fit::slot`].
    stamps: Vec<(Fit, Option<Stamp>)>,
    rows: Vec<u32>,
}

/// All that the choice of a stamp depends on: the cel, whether it is turned, and the class of its scale.
#[derive(Clone, Copy, PartialEq)]
struct Fit(u64);

impl Fit {
    const NONE: Self = Self(u64::MAX);

    #[inline(always)]
    fn new(cel: CelId, scale: Vec2, turned: bool) -> Self {
        Self(u64::from(cel.0) << 33 | u64::from(turned) << 32 | u64::from(Detail::class(scale * scale)))
    }

    #[inline(always)]
    fn slot(self) -> usize {
        /// 2⁶⁴ over the golden ratio spreads neighbours evenly.
        const SPREAD: u64 = 0x9e37_79b9_7f4a_7c15;
        (self.0.wrapping_mul(SPREAD) >> (u64::BITS - STAMPS_AT_HAND.ilog2())) as usize
    }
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
        self.stamps = vec![(Fit::NONE, None); STAMPS_AT_HAND];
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
            let poser = Poser::new(stage, &space, sprite, table);
            if sprite.tiled.any() {
                self.draw_tiled(canvas, &poser);
            } else {
                self.draw_rows(canvas, &poser);
            }
        }
    }

    fn draw_rows(&mut self, canvas: &mut Canvas, poser: &Poser) {
        for row in self.rows.iter().map(|&row| row as usize) {
            if let Some(pose) = poser.pose(row) {
                draw_cel(&mut self.stamps, canvas, poser.stage.view.game, &pose);
            }
        }
    }

    fn draw_tiled(&mut self, canvas: &mut Canvas, poser: &Poser) {
        let game = poser.stage.view.game;
        for pose in self.rows.iter().filter_map(|&row| poser.pose(row as usize)) {
            let cel = &game.cels[pose.cel];
            if let Art::Picture(frame) = &cel.art {
                let placement = pose.placement * Affine2::from_translation(cel.extent.min);
                canvas.pattern(frame, poser.sprite.tiled.into(), &placement, &pose.ink);
            } else {
                draw_cel(&mut self.stamps, canvas, game, &pose);
            }
        }
    }
}

#[inline(always)]
fn draw_cel(stamps: &mut [(Fit, Option<Stamp>)], canvas: &mut Canvas, game: &Game, pose: &Pose) {
    let fit = Fit::new(pose.cel, pose.scale, pose.turned);
    let at_hand = &mut stamps[fit.slot()];
    if at_hand.0 != fit {
        *at_hand = (fit, stamp_of(canvas, &game.cels[pose.cel], pose.scale, pose.turned));
    }
    if let Some(stamp) = &at_hand.1 {
        canvas.stamp(stamp, &pose.placement, &pose.ink);
    }
}

/// A cel's art, about the entity's position.
#[cold]
fn stamp_of(canvas: &mut Canvas, cel: &Cel, scale: Vec2, turned: bool) -> Option<Stamp> {
    match &cel.art {
        Art::Picture(frame) => {
            let stamp = canvas.rimmed_stamp(frame, scale * scale, if turned { Rim::Soft } else { Rim::Hard })?;
            Some(Stamp { rect: stamp.rect.moved(cel.extent.min), ..stamp })
        }
        Art::Collider => canvas.shape_stamp(cel.collider.as_ref()?, scale, turned),
        Art::Text(_) => None,
    }
}

/// Where and how an entity's cel is drawn.
struct Pose {
    cel: CelId,
    placement: Affine2,
    ink: Ink,
    /// About how many of the target's pixels one of the cel's becomes, along each of its axes.
    scale: Vec2,
    /// Whether its upright edges are slanted on screen, and it is no floor tile, which has to join its neighbours.
    turned: bool,
}

/// Poses the entities of one sprite.
struct Poser<'a> {
    stage: &'a Stage<'a>,
    space: &'a Space,
    sprite: &'a Sprite,
    table: &'a Table,
    /// How much the ground's lens magnifies.
    ground_zoom: f32,
}

impl<'a> Poser<'a> {
    fn new(stage: &'a Stage<'a>, space: &'a Space, sprite: &'a Sprite, table: &'a Table) -> Self {
        Self { stage, space, sprite, table, ground_zoom: space.ground.matrix2.x_axis.length() }
    }

    /// `None` for an entity that cannot be seen.
    #[inline(always)]
    fn pose(&self, row: usize) -> Option<Pose> {
        let Self { stage, space, sprite, table, ground_zoom } = *self;
        let tint = Tint::faded(table.color[row], table.alpha[row]).adding(sprite.blend == Blend::Additive);
        if table.flags[row] & (flag::ALIVE | flag::HIDDEN) != flag::ALIVE || tint.is_invisible() {
            return None;
        }
        let (cel, transform) = (table.cel[row], stage.transform(table, row));
        let mut placement = affine(&transform);
        let mut turned = transform.angle_deg != 0.0 && !is_square(&placement.matrix2);
        let (lens, zoom, depth) = match space.projection {
            None => (space.ground, ground_zoom, 0.0),
            // What lies on the ground is behind whatever stands on it.
            Some(_) if sprite.flat || matches!(stage.view.game.cels[cel].art, Art::Collider) => {
                turned = !sprite.flat;
                (space.ground, ground_zoom, f32::MIN)
            }
            Some(projection) => {
                placement.translation = projection * placement.translation;
                (space.upright, space.upright.matrix2.x_axis.x, placement.translation.y)
            }
        };
        let ink = Ink { lens, order: Order::new(space.plane, table.z[row], depth, table.id[row]), tint };
        Some(Pose { cel, placement, ink, scale: transform.scale * zoom, turned })
    }
}

/// Draws every entity that shows text.
pub(super) fn draw_captions(canvas: &mut Canvas, layouts: &mut Layouts, stage: &Stage) {
    let (game, world) = (stage.view.game, stage.view.world);
    for (entity, words) in stage.view.captions {
        let (sprite, table, row) = (&game.sprites[entity.sprite], &world.tables[entity.sprite], entity.row as usize);
        if let Art::Text(text) = &game.cels[table.cel[row]].art
            && let Some(Pose { placement, ink, .. }) =
                Poser::new(stage, &stage.space_of(sprite), sprite, table).pose(row)
        {
            let style = Style { font: &text.font, size: text.size, wrap: text.wrap, align: text.align };
            // Laying text out is dear, so first see whether the largest block that it could make is in sight.
            let largest = style.largest_block(words);
            let reach = text.anchor.extent(largest).union(&text.anchor.extent(Vec2::ZERO)).grown(style.size);
            if transformed(reach, &(ink.lens * placement)).meets(&canvas.area) {
                let layout = layouts.get(words, &style);
                let from_anchor = Affine2::from_translation(text.anchor.extent(layout.size).min);
                canvas.text(&layout, &style, &(placement * from_anchor), &ink);
            }
        }
    }
}
