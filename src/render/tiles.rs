//! Draws the layers of Tiled maps. Only the cells in sight are looked at, so a map's size costs nothing.

use glam::{Affine2, Mat2, Vec2};

use super::atlas::Stamp;
use super::canvas::{Canvas, Ink};
use super::list::{Order, Plane, Tint};
use super::stage::{Stage, affine};
use super::text::{Layouts, Style};
use crate::assets::map::{Cell, Cells, Content, Layer, Look, Map, Object};
use crate::assets::{Align, Blend, Font, Frame};
use crate::collision::{Aabb, Transform};
use crate::level::{Scenery, TICK_RATE};

/// No picture is drawn farther than this from its cell's foot.
const NUDGE_PX: f32 = 2.0;

/// Memory that is kept from frame to frame.
#[derive(Default)]
pub(super) struct Tiles {
    in_sight: Vec<Cell>,
    /// For each of a map's stamps, how it is drawn in the current layer, once that has been worked out.
    prepared: rustc_hash::FxHashMap<u32, (Option<Stamp>, Affine2)>,
}

impl Tiles {
    pub fn draw(&mut self, canvas: &mut Canvas, layouts: &mut Layouts, stage: &Stage) {
        let space = stage.world(Vec2::ONE);
        let seconds = stage.view.world.clock / TICK_RATE;
        for scenery in &stage.view.game.scenery {
            let (map, layer) = (&*scenery.map, scenery.layer());
            let lens = match map.grid.isometric_top().filter(|_| scenery.is_projected) {
                Some(top) => space.upright * Affine2::from_translation(-top),
                None => space.ground,
            };
            let centre = canvas.in_sight(&lens).centre();
            let shift = layer.offset.round() + (1.0 - layer.parallax) * (centre - scenery.parallax_origin);
            let ink = Ink {
                lens: lens * Affine2::from_translation(shift),
                order: if scenery.in_front { Order::over } else { Order::under }(space.plane, scenery.z),
                tint: picture_tint(layer, 1.0),
            };
            match &layer.content {
                Content::Cells(cells) => {
                    canvas
                        .blending(space.plane, layer.blend, |canvas| self.cells(canvas, scenery, cells, seconds, &ink));
                }
                Content::Image { frame, repeat } => canvas.blending(space.plane, layer.blend, |canvas| {
                    if repeat.any() {
                        canvas.pattern(frame, (*repeat).into(), &Affine2::IDENTITY, &ink);
                    } else {
                        canvas.picture(frame, &Affine2::IDENTITY, &ink);
                    }
                }),
                Content::Objects { objects, .. } => {
                    let sight = canvas.in_sight(&ink.lens);
                    for &(index, bounds) in scenery.objects.iter().filter(|(_, bounds)| bounds.meets(&sight)) {
                        let ink = at_depth(scenery, bounds.max.y, &ink);
                        object(canvas, layouts, scenery, &objects[index as usize], seconds, &ink);
                    }
                }
            }
        }
    }

    fn cells(&mut self, canvas: &mut Canvas, scenery: &Scenery, cells: &Cells, seconds: f64, ink: &Ink) {
        let (map, sight) = (&*scenery.map, canvas.in_sight(&ink.lens));
        let feet = Aabb { min: sight.min - scenery.reach.max, max: sight.max - scenery.reach.min }.grown(NUDGE_PX);
        self.in_sight.clear();
        self.prepared.clear();
        cells.near(&map.grid, &feet, |cell| self.in_sight.push(cell));
        if scenery.overlaps {
            self.in_sight.sort_by_key(|cell| map.grid.draw_order(cell.at));
        }
        for cell in &self.in_sight {
            let (stamp, placement) = self.prepared.entry(cell.stamp).or_insert_with(|| {
                let stamp = map.stamps[cell.stamp as usize];
                let (frame, placement) = pose(map, stamp.tile, &stamp.transform, seconds);
                (canvas.picture_stamp(frame, &(ink.lens.matrix2 * placement.matrix2)), placement)
            });
            if let Some(stamp) = stamp {
                let foot = cells.drawn_foot(&map.grid, cell.at);
                let placement = Affine2 { translation: placement.translation + foot, ..*placement };
                canvas.stamp(stamp, &placement, &at_depth(scenery, foot.y, ink));
            }
        }
    }
}

/// Sorts a picture that stands among the entities by the middle of the cell above its `bottom` edge.
#[inline]
fn at_depth(scenery: &Scenery, bottom: f32, ink: &Ink) -> Ink {
    let depth = bottom - scenery.map.grid.cell.y / 2.0;
    if scenery.stands { Ink { order: Order::new(Plane::World, scenery.z, depth, 0), ..*ink } } else { *ink }
}

fn object(canvas: &mut Canvas, layouts: &mut Layouts, scenery: &Scenery, object: &Object, seconds: f64, ink: &Ink) {
    let layer = scenery.layer();
    match &object.look {
        Look::Unseen => {}
        &Look::Tile(tile) => {
            let (frame, mut placement) = pose(&scenery.map, tile, &object.transform, seconds);
            // As in Tiled, what is only moved keeps to whole pixels, and so stays sharp.
            if placement.matrix2 == Mat2::IDENTITY {
                placement.translation = (placement.translation + layer.offset + 0.5).floor() - layer.offset.round();
            }
            let ink = Ink { tint: picture_tint(layer, object.opacity), ..*ink };
            canvas.blending(ink.order.plane, layer.blend, |canvas| canvas.picture(frame, &placement, &ink));
        }
        Look::Text(text) => {
            let (font, wrap) = (&*Font::standard(), text.wrap.then_some(object.size.x));
            let style = Style { font, size: text.size, wrap, align: text.align };
            let layout = layouts.get(&text.words, &style);
            let across = match text.align {
                Align::Left => 0.0,
                Align::Center => 0.5,
                Align::Right => 1.0,
            };
            let corner = (object.size - layout.size) * Vec2::new(across, text.drop) - object.size / 2.0;
            let ink = Ink { tint: Tint::mixed(text.color * 255.0, layer.opacity * object.opacity), ..*ink };
            canvas.text(&layout, &style, &(affine(&object.transform) * Affine2::from_translation(corner)), &ink);
        }
    }
}

/// The frame that a tile shows now, and where its pixels go. As in Tiled, every frame is stretched to the tile's size.
fn pose<'a>(map: &'a Map, tile: u32, transform: &Transform, seconds: f64) -> (&'a Frame, Affine2) {
    let tile = &map.tiles[tile as usize];
    let (frame, size) = (tile.frame_at(seconds), tile.frame.size.as_vec2());
    let centred = Affine2::from_scale_angle_translation(size / frame.size.as_vec2(), 0.0, -size / 2.0);
    (frame, affine(transform) * centred)
}

fn picture_tint(layer: &Layer, opacity: f32) -> Tint {
    Tint::mixed(layer.tint * 255.0, layer.opacity * opacity).adding(layer.blend == Blend::Additive)
}
