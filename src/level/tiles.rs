//! What stays of a Tiled map in a game: colliders that never move, and layers to draw. Neither is made of entities.

use std::ops::ControlFlow;
use std::sync::Arc;

use glam::Vec2;

use crate::assets::map::{Cell, Cells, Content, Grid, Layer, Map};
use crate::collision::{Aabb, Index, Shape, Transform};

/// The colliders of one layer that carry the same tags. A cell's slot, or an object's number here, serves as its row.
pub struct TileSolids {
    /// With a row, tells the collider apart from every other in the level. Below 2^31.
    pub first_key: u32,
    bounds: Aabb,
    bodies: Bodies,
}

/// A shape and where it stands.
pub(super) type Body = (Shape, Transform);

enum Bodies {
    Cells {
        map: Arc<Map>,
        layer: usize,
        grid: Box<Grid>,
        /// For each stamp that is solid here, its bounds and collider in a cell whose foot is at the origin.
        stamps: rustc_hash::FxHashMap<u32, (Aabb, Body)>,
        /// Contains all of those.
        reach: Aabb,
    },
    Objects(Vec<Body>, Index),
}

impl TileSolids {
    /// The cells of a tile layer that show one of `stamps`, of which there is at least one.
    pub(super) fn cells(first_key: u32, map: &Arc<Map>, layer: usize, grid: &Grid, stamps: Vec<(u32, Body)>) -> Self {
        let reach = around(stamps.iter().map(|(_, body)| bounds(body)));
        let feet = cells_of(map, layer).feet_bounds(grid).unwrap_or_default();
        let stamps = stamps.into_iter().map(|(stamp, body)| (stamp, (bounds(&body), body))).collect();
        let bounds = Aabb { min: feet.min + reach.min, max: feet.max + reach.max };
        Self {
            first_key,
            bounds,
            bodies: Bodies::Cells { map: Arc::clone(map), layer, grid: Box::new(grid.clone()), stamps, reach },
        }
    }

    /// Colliders that stand anywhere.
    pub(super) fn objects(first_key: u32, bodies: Vec<Body>) -> Self {
        let boxes = Vec::from_iter(bodies.iter().map(bounds));
        Self { first_key, bounds: around(boxes.iter().copied()), bodies: Bodies::Objects(bodies, Index::new(&boxes)) }
    }

    /// Visits the row of every collider whose bounding box overlaps or touches `area`.
    #[inline]
    pub fn near(&self, area: Aabb, mut visit: impl FnMut(u32)) {
        match &self.bodies {
            Bodies::Cells { map, layer, grid, stamps, reach } => {
                let feet = Aabb { min: area.min - reach.max, max: area.max - reach.min };
                cells_of(map, *layer).near(grid, &feet, |Cell { at, stamp, slot }| {
                    if stamps.get(&stamp).is_some_and(|(bounds, _)| bounds.moved(grid.foot(at)).meets(&area)) {
                        visit(slot);
                    }
                });
            }
            Bodies::Objects(_, index) => {
                let _ = index.meeting(area, &mut |row| {
                    visit(row);
                    ControlFlow::Continue(())
                });
            }
        }
    }

    /// Contains every collider.
    pub fn bounds(&self) -> Aabb {
        self.bounds
    }

    /// The collider of a row, and where it stands.
    #[inline]
    pub fn body(&self, row: u32) -> Option<(&Shape, Transform)> {
        match &self.bodies {
            Bodies::Cells { map, layer, grid, stamps, .. } => {
                let cell = cells_of(map, *layer).get(row)?;
                let (_, (shape, transform)) = stamps.get(&cell.stamp)?;
                Some((shape, moved(transform, grid.foot(cell.at))))
            }
            Bodies::Objects(bodies, _) => bodies.get(row as usize).map(|(shape, transform)| (shape, *transform)),
        }
    }
}

/// A visible layer of a map, to be drawn.
pub struct Scenery {
    /// The map.
    pub map: Arc<Map>,
    pub(super) layer: usize,
    /// Where it comes among the entities.
    pub z: f32,
    /// With the view centred on this point of the map, parallax shifts nothing.
    pub parallax_origin: Vec2,
    /// Whether it is drawn after the entities of the same `z`, and not before them.
    pub in_front: bool,
    /// Whether it is an isometric map's, in an isometric level. Its pictures then need no projecting.
    pub is_projected: bool,
    /// Whether its pictures are then sorted by depth among the entities.
    pub stands: bool,
    /// In a tile layer, a box around all its pictures as they stand on a foot at the origin.
    pub reach: Aabb,
    /// In a tile layer, whether pictures may overlap, so that their order matters.
    pub overlaps: bool,
    /// In an object layer, the objects to draw, in order, with their bounds. Those that became entities are left out.
    pub objects: Vec<(u32, Aabb)>,
}

impl Scenery {
    /// The layer.
    pub fn layer(&self) -> &Layer {
        &self.map.layers[self.layer]
    }
}

#[inline]
fn cells_of(map: &Map, layer: usize) -> &Cells {
    match &map.layers[layer].content {
        Content::Cells(cells) => cells,
        _ => unreachable!("only a tile layer is given solid cells"),
    }
}

#[inline]
pub(super) fn moved(transform: &Transform, offset: Vec2) -> Transform {
    Transform { position: transform.position + offset, ..*transform }
}

fn bounds((shape, transform): &Body) -> Aabb {
    shape.bounds(transform)
}

pub(super) fn around(boxes: impl Iterator<Item = Aabb>) -> Aabb {
    boxes.reduce(|a, b| a.union(&b)).unwrap_or_default()
}
