//! Turns the objects of a Tiled map that name sprites into placements.

use std::collections::BTreeMap;

use glam::{Vec2, Vec4};
use rustc_hash::FxHashMap;

use super::Compiler;
use super::tiled::{Actor, Outfit, Tiled};
use crate::assets::map::{Look, Object};
use crate::collision::{Shape, Transform, direction};
use crate::level::{Art, CelId, Field, Formula, LookId, Placement, PlacementExtra, Prop, Setting, Sprite, SpriteId};

impl<'a> Compiler<'a> {
    pub fn place_actors(&mut self, map: &Tiled<'a>) -> Option<()> {
        let (span, mut tile_looks) = (map.node.span(), FxHashMap::default());
        for actor @ &Actor { sprite, name, .. } in &map.actors {
            let ((layer, object), parts) = (map.source(actor), self.definitions[sprite.index()].parts.clone());
            let outfit = Outfit::of(&parts, object);
            let look = match outfit {
                Outfit::Own => None,
                Outfit::Tile(tile) => {
                    Some(*tile_looks.entry((sprite, tile)).or_insert_with(|| self.tile_look(sprite, map, tile, object)))
                }
                Outfit::Shape => Some(self.shape_look(sprite, map, object)),
            };
            let mut numbers = self.pose(map, actor, outfit, look.unwrap_or(self.game.sprites[sprite].look));
            let has_color = parts.last("color").is_some();
            let opacity = layer.tint.w * layer.opacity * object.opacity;
            if !layer.visible || opacity == 0.0 || (outfit == Outfit::Shape && !has_color) {
                numbers.insert(Prop::Visible, 0.0);
            } else if opacity < 1.0 {
                numbers.insert(Prop::Alpha, opacity * own(&self.game.sprites[sprite], Prop::Alpha).unwrap_or(1.0));
            }
            numbers.extend(layer.z.filter(|_| parts.last("z").is_none()).map(|z| (Prop::Z, z)));

            let mut vars = BTreeMap::new();
            for (name, value) in &object.properties {
                match (Prop::named(name), self.var_slot(sprite, name)) {
                    (Some(prop), _) if prop.is_writable() => _ = numbers.insert(prop, *value as f32),
                    (None, Ok(slot)) => _ = vars.insert(Field::Var(slot), Formula::constant(*value, span)),
                    _ => {}
                }
            }
            let own_color = self.game.sprites[sprite].color;
            let tinted = layer.tint.with_w(1.0) * Vec4::from(own_color.map(f32::from));
            let color =
                Some(tinted.round().to_array().map(|channel| channel as u8)).filter(|&color| color != own_color);
            let settings = Vec::from_iter(vars.into_iter().map(|(field, value)| Setting { field, value }));
            let is_plain = name.is_none() && look.is_none() && color.is_none() && settings.is_empty();
            let extra = (!is_plain).then(|| Box::new(PlacementExtra { name, count: None, look, color, settings }));
            self.add_placement(Placement { sprite, span, numbers: numbers.into_iter().collect(), extra }, map.node)?;
        }
        Some(())
    }

    fn tile_look(&mut self, sprite: SpriteId, map: &Tiled, tile: u32, object: &Object) -> LookId {
        let mut picture = map.terrain.map.tiles[tile as usize].picture();
        // In an isometric world it stands on the middle of the cell at its foot.
        let lift = map.terrain.to_world.map(|_| Vec2::Y * (object.size.y - map.terrain.map.grid.cell.y) / 2.0);
        picture.marks.iter_mut().for_each(|marks| marks.pivot = lift.map(|lift| object.size / 2.0 + lift));
        self.tile_picture_look(sprite, &picture, &|centre| footprint(map, object, &Transform::at(centre)))
    }

    fn shape_look(&mut self, sprite: SpriteId, map: &Tiled, object: &Object) -> LookId {
        // A turn on the screen is no turn on isometric ground, so there it is made part of the shape.
        let angle_deg = if map.terrain.to_world.is_some() { object.transform.angle_deg } else { 0.0 };
        self.game.sprites[sprite].collides = true;
        self.add_plain_look(
            Art::Collider,
            Some(footprint(map, object, &Transform { angle_deg, ..Transform::IDENTITY })),
        )
    }

    /// The position, turn, flips and scale that put the middle of a look on the middle of an actor's object.
    fn pose(&self, map: &Tiled, actor: &Actor, outfit: Outfit, look: LookId) -> BTreeMap<Prop, f32> {
        let ((layer, object), sprite) = (map.source(actor), &self.game.sprites[actor.sprite]);
        let Transform { position, scale, angle_deg } = object.transform;
        let is_tile = matches!(object.look, Look::Tile(_));
        let lies_on_ground = map.terrain.to_world.is_some() && !is_tile;
        let mut numbers = BTreeMap::new();
        if angle_deg != 0.0 && !lies_on_ground {
            numbers.insert(Prop::Angle, angle_deg);
        }
        let mut stretch = Vec2::ONE;
        for (axis, (scaling, flip)) in
            [(Prop::ScaleX, Prop::FlipX), (Prop::ScaleY, Prop::FlipY)].into_iter().enumerate()
        {
            let size = scale[axis].abs() * own(sprite, scaling).or(own(sprite, Prop::Scale)).unwrap_or(1.0);
            let is_flipped = (scale[axis] < 0.0) != own(sprite, flip).is_some_and(|flag| flag != 0.0);
            numbers.extend((scale.abs() != Vec2::ONE).then_some((scaling, size)));
            numbers.extend((scale[axis] < 0.0).then_some((flip, is_flipped.into())));
            stretch[axis] = if is_flipped { -size } else { size };
        }
        let by_anchor = lies_on_ground || outfit == Outfit::Shape || object.size == Vec2::ZERO;
        let extent = self.game.cels[CelId(self.game.looks[look].frames.start)].extent;
        let angle_deg = numbers.get(&Prop::Angle).copied().or(own(sprite, Prop::Angle)).unwrap_or(0.0);
        let middle = if by_anchor {
            Vec2::ZERO
        } else {
            direction(angle_deg.into()).as_vec2().rotate(extent.centre() * stretch)
        };
        let mut at = map.terrain.point(position + layer.offset - middle);
        // A sprite's parallax is measured from the starting view, and a layer's from its map's origin for it.
        if self.at_rest().is_none() && self.definitions[actor.sprite.index()].parts.last("parallax").is_none() {
            at += (1.0 - sprite.parallax) * (self.game.size / 2.0 - map.terrain.point(map.terrain.map.parallax_origin));
        }
        numbers.extend([(Prop::X, at.x), (Prop::Y, at.y)]);
        numbers
    }
}

/// All of an object's shapes as one collider in the world.
fn footprint(map: &Tiled, object: &Object, transform: &Transform) -> Shape {
    map.terrain.reshaped(&Shape::compound(object.shapes.iter().map(|(_, shape)| shape.clone()).collect()), transform)
}

/// The plain number that a sprite gives its entities, if it gives one.
fn own(sprite: &Sprite, prop: Prop) -> Option<f32> {
    Some(sprite.settings.iter().find(|setting| setting.field == prop.into())?.value.expr.constant()? as f32)
}
