//! Sorts what a Tiled map holds into solids and scenery.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::{Affine2, Mat2, Vec2};

use super::tiles::{Body, around, moved};
use super::{Scenery, TileSolids};
use crate::assets::map::{Cells, Content, Grid, Layer, Look, Map, Object, rectangle_bounds};
use crate::collision::{Shape, Transform};
use crate::source::Problem;

/// A map as it lies in a level's world.
pub(super) struct Terrain {
    pub map: Arc<Map>,
    /// From Tiled's picture to the world. They differ only for an isometric map in an isometric level.
    pub to_world: Option<Affine2>,
    /// The map's grid, in the world.
    grid: Grid,
}

/// Colliders by the tags that they add to their layer's.
type Kinds<'a, T> = BTreeMap<[&'a str; 3], Vec<T>>;

impl Terrain {
    pub fn new(map: Arc<Map>, projection: Option<Mat2>) -> Result<Self, Problem> {
        /// Shapes of diamond that differ by less than this share are the same but for rounding.
        const SAME_SLOPE: f32 = 1e-4;
        let Some((projection, top)) = projection.zip(map.grid.isometric_top()) else {
            return Ok(Self { grid: map.grid.clone(), map, to_world: None });
        };
        let (cell, step) = (map.grid.cell, projection.x_axis);
        if (cell.x * step.y / (cell.y * step.x) - 1.0).abs() > SAME_SLOPE {
            return Err(Problem::new("this map's diamonds have another shape than the level's `projection`")
                .help(format!("write `projection: Isometric(tile: ({}, {}), cell: {})`", cell.x, cell.y, cell.y)));
        }
        let to_world = Affine2::from_mat2(projection.inverse()) * Affine2::from_translation(-top);
        Ok(Self { grid: map.grid.flattened(&to_world), map, to_world: Some(to_world) })
    }

    /// The colliders of every layer, each set with its tags. `next_key` is the first key that is still free.
    pub fn solids(&self, is_entity: impl Fn(&Object) -> bool, next_key: &mut u64) -> Vec<(Vec<&str>, TileSolids)> {
        let mut solids = Vec::new();
        let mut take_keys = |count: u32| std::mem::replace(next_key, *next_key + u64::from(count)) as u32;
        for (index, layer) in self.map.layers.iter().enumerate() {
            let tags =
                |own: [_; 3]| layer.tags.iter().map(String::as_str).chain(own).filter(|tag| !tag.is_empty()).collect();
            match &layer.content {
                Content::Cells(cells) => {
                    for (own, stamps) in self.cell_kinds(layer, cells) {
                        let key = take_keys(cells.slots());
                        solids.push((tags(own), TileSolids::cells(key, &self.map, index, &self.grid, stamps)));
                    }
                }
                Content::Objects { objects, .. } => {
                    for (own, bodies) in self.object_kinds(layer, objects.iter().filter(|object| !is_entity(object))) {
                        solids.push((tags(own), TileSolids::objects(take_keys(bodies.len() as u32), bodies)));
                    }
                }
                Content::Image { .. } => {}
            }
        }
        solids
    }

    fn cell_kinds(&self, layer: &Layer, cells: &Cells) -> Kinds<'_, (u32, Body)> {
        let mut kinds = Kinds::new();
        for &index in &cells.stamps {
            let stamp = self.map.stamps[index as usize];
            let tile = &self.map.tiles[stamp.tile as usize];
            if tile.shapes.is_empty() {
                let whole_cell =
                    (self.grid.shape.clone(), Transform::at(self.grid.middle + self.stretch() * layer.offset));
                kinds.entry([&tile.class, "", ""]).or_default().push((index, whole_cell));
            }
            for (class, shape) in &tile.shapes {
                let body = self.body(shape, &moved(&stamp.transform, layer.offset));
                kinds.entry([&tile.class, class, ""]).or_default().push((index, body));
            }
        }
        kinds
    }

    fn object_kinds<'a>(&self, layer: &Layer, objects: impl Iterator<Item = &'a Object>) -> Kinds<'a, Body> {
        let mut kinds = Kinds::new();
        let origin = self.point(Vec2::ZERO);
        for object in objects {
            for (class, shape) in object.shapes.iter().filter(|(_, shape)| !shape.is_empty()) {
                let (shape, transform) = self.body(shape, &moved(&object.transform, layer.offset));
                kinds.entry([&object.name, &object.class, class]).or_default().push((shape, moved(&transform, origin)));
            }
        }
        kinds
    }

    /// Where a point of Tiled's picture lies in the world.
    pub fn point(&self, point: Vec2) -> Vec2 {
        self.to_world.map_or(point, |to_world| to_world.transform_point2(point))
    }

    fn stretch(&self) -> Mat2 {
        self.to_world.map_or(Mat2::IDENTITY, |to_world| to_world.matrix2)
    }

    /// A shape of Tiled's picture in the world, both measured from the same point.
    fn body(&self, shape: &Shape, transform: &Transform) -> Body {
        match self.to_world {
            None => (shape.clone(), *transform),
            Some(to_world) => {
                let turned = self.reshaped(shape, &Transform { position: Vec2::ZERO, ..*transform });
                (turned, Transform::at(to_world.matrix2 * transform.position))
            }
        }
    }

    /// The same, with the transform made part of the shape.
    pub fn reshaped(&self, shape: &Shape, transform: &Transform) -> Shape {
        if self.to_world.is_none() && *transform == Transform::IDENTITY {
            return shape.clone();
        }
        let (stretch, mut pieces) = (self.stretch(), Vec::new());
        shape.at(transform).triangles(|corners| pieces.extend(Shape::polygon(&corners.map(|corner| stretch * corner))));
        Shape::compound(pieces)
    }

    /// The visible layers. Those above the last layer that places an entity are drawn in front of entities. Parallax
    /// shifts nothing while the view is centred on the world point `at_rest`, or else on the map's own origin for it.
    pub fn scenery(&self, is_entity: impl Fn(&Object) -> bool, at_rest: Option<Vec2>) -> Vec<Scenery> {
        let to_picture = self.to_world.unwrap_or_default().inverse();
        let parallax_origin = at_rest.map_or(self.map.parallax_origin, |point| to_picture.transform_point2(point));
        let map = &self.map;
        let places = |layer: &Layer| layer.objects().iter().any(&is_entity);
        let actors = map.layers.iter().rposition(places).unwrap_or(map.layers.len());
        let ground = map.layers.iter().position(|layer| matches!(layer.content, Content::Cells(_)));
        let mut all = Vec::new();
        for (index, layer) in map.layers.iter().enumerate().filter(|(_, layer)| layer.visible) {
            let mut scenery = Scenery {
                map: Arc::clone(map),
                layer: index,
                z: layer.z.unwrap_or_default(),
                parallax_origin,
                in_front: index > actors,
                is_projected: self.to_world.is_some(),
                stands: false,
                reach: Default::default(),
                overlaps: false,
                objects: Vec::new(),
            };
            match &layer.content {
                Content::Cells(cells) => {
                    let stamps = cells.stamps.iter().map(|&stamp| map.stamps[stamp as usize]);
                    let size = |tile: u32| map.tiles[tile as usize].frame.size.as_vec2();
                    scenery.reach = around(stamps.map(|stamp| rectangle_bounds(size(stamp.tile), &stamp.transform)));
                    scenery.overlaps = !map.grid.keeps_apart(scenery.reach.size());
                    scenery.stands =
                        scenery.is_projected && Some(index) != ground && scenery.reach.size().y > map.grid.cell.y;
                }
                Content::Objects { objects, draw_order } => {
                    let listed = draw_order.iter().map(|&index| (index, &objects[index as usize]));
                    let drawn = listed.filter(|(_, object)| {
                        !matches!(object.look, Look::Unseen) && object.opacity > 0.0 && !is_entity(object)
                    });
                    scenery.objects = drawn
                        .map(|(index, object)| (index, rectangle_bounds(object.size, &object.transform)))
                        .collect();
                    scenery.stands = scenery.is_projected;
                }
                Content::Image { .. } => {}
            }
            all.push(scenery);
        }
        all
    }
}
