//! What an object that places a sprite takes from its layer: tags, parallax and a blend mode.
//!
//! These belong to a sprite and not to an entity. So where a sprite's entities differ in them, some are made from a
//! *variant*: a copy of the sprite that goes by the same name.

use std::collections::BTreeMap;
use std::hash::BuildHasher;

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};

use super::sprites::Use;
use super::tiled::{Outfit, Tiled};
use super::{Compiler, cost};
use crate::assets::Blend;
use crate::assets::map::Layer;
use crate::level::{Sprite, SpriteId, TagId};
use crate::source::ron::Node;

/// The tags of a variant's layer and those that it adds, which say which it is; the bits of its parallax; its blend mode.
type Traits = ([Vec<String>; 2], [u32; 2], Blend);

/// For each sprite, its variants so far.
pub type Variants = FxHashMap<SpriteId, FxHashMap<Traits, SpriteId>>;

impl Compiler<'_> {
    /// Gives each sprite that only maps place the tags, the parallax and the blend mode that all its layers agree on.
    pub fn share_layers(&mut self, maps: &[Option<Tiled>]) {
        let mut layers = BTreeMap::<SpriteId, Vec<&Layer>>::new();
        for map in maps.iter().flatten() {
            for actor in &map.actors {
                let (layers, (layer, _)) = (layers.entry(actor.sprite).or_default(), map.source(actor));
                layers
                    .extend(Some(layer).filter(|&layer| !layers.last().is_some_and(|&last| std::ptr::eq(last, layer))));
            }
        }
        layers.retain(|sprite, _| self.definitions[sprite.index()].used == Use::Never);
        for (id, layers) in layers {
            let (first, sprite) = (layers[0], &mut self.game.sprites[id]);
            if layers.iter().all(|layer| layer.parallax == first.parallax) {
                sprite.parallax = first.parallax;
            }
            if layers.iter().all(|layer| layer.blend == first.blend) {
                sprite.blend = first.blend;
            }
            for name in first.tags.iter().filter(|name| layers.iter().all(|layer| layer.tags.contains(name))) {
                self.give_tag(id, name, self.game.sprites[id].span);
            }
        }
    }

    /// Settles the sprite and the name of each object that places one.
    pub fn declare_actors(&mut self, map: &mut Tiled, mentioned: &FxHashSet<String>, variants: &mut Variants) {
        for index in 0..map.actors.len() {
            let (base, (layer, object)) = (map.actors[index].sprite, map.source(&map.actors[index]));
            let (sprite, parts) = (&self.game.sprites[base], &self.definitions[base.index()].parts);
            let lacks =
                |name: &&String| !self.game.names.tags.get(name).is_some_and(|tag| sprite.tags.contains(&TagId(tag)));
            // An entity has one tag of its own, which serves for its layer if it has no name.
            let from_layer = layer.tags.iter().filter(|&name| mentioned.contains(name) && *name != object.name);
            let mut own = [&object.name].into_iter().filter(|name| !name.is_empty()).chain(from_layer.filter(lacks));
            let name = own.next().map(|name| (name.as_str(), map.node.span()));
            let parallax = if parts.last("parallax").is_some() { sprite.parallax } else { layer.parallax };
            let blend = if parts.last("blend").is_some() { sprite.blend } else { layer.blend };
            let traits: Traits = ([layer.tags.to_vec(), own.cloned().collect()], bytemuck::cast(parallax), blend);
            let is_plain = traits.0[1].is_empty() && (parallax, blend) == (sprite.parallax, sprite.blend);
            let how = if Outfit::of(parts, object) == Outfit::Own { Use::Plain } else { Use::Dressed };

            self.declare_use(base, how, None);
            let variant = (!is_plain).then(|| self.variant(base, traits, variants.entry(base).or_default(), map.node));
            let sprite = variant.flatten().unwrap_or(base);
            self.declare_use(sprite, how, name);
            let name = name.map(|(name, span)| self.declare_tag(name, span));
            (map.actors[index].sprite, map.actors[index].name) = (sprite, name);
        }
    }

    /// The variant of `base` that has these traits, unless a new one would make the game too large.
    fn variant(
        &mut self,
        base: SpriteId,
        traits: Traits,
        known: &mut FxHashMap<Traits, SpriteId>,
        map: Node,
    ) -> Option<SpriteId> {
        if let Some(&variant) = known.get(&traits) {
            return Some(variant);
        }
        let (original, definition) = (self.game.sprites[base].clone(), self.definitions[base.index()].clone());
        map.spend(cost::SPRITE_COST + definition.parts.0.iter().map(|&part| cost::of_definition(part)).sum::<usize>())?;
        let (id, (names @ [_, added], parallax, blend)) = (SpriteId(self.game.sprites.len() as u32), &traits);
        let tags = original.tags.iter().map(|&tag| self.game.tags[tag].name.clone());
        let tags = Vec::from_iter(tags.chain(added.iter().cloned()));
        let namesakes = known.keys().filter(|other| other.0 == *names).count();
        let (variant, parallax) = (Some(FxBuildHasher.hash_one((names, namesakes))), bytemuck::cast(*parallax));
        self.game.sprites.push(Sprite { variant, tags: Vec::new(), parallax, blend: *blend, ..original });
        self.definitions.push(definition);
        tags.iter().for_each(|tag| self.give_tag(id, tag, map.span()));
        known.insert(traits, id);
        Some(id)
    }
}
