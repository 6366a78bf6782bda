//! `Tiled("map.tmx")`: its layers become scenery and tagged solids, and its objects place sprites.

use std::sync::Arc;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::cost::{SHAPE_COST, SPRITE_COST};
use super::layers::Variants;
use super::sprites::Definition;
use super::{Compiler, Parts};
use crate::assets::map::{Content, Layer, Look, Map, Object};
use crate::level::terrain::Terrain;
use crate::level::{Prop, Sprite, SpriteId, TagId};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

/// Tiles take the upper half of the numbers that tell colliders apart.
const MOST_KEYS: u64 = 1 << 31;

/// A map whose names are declared, and whose objects are yet to be placed.
pub struct Tiled<'a> {
    /// Its path, where the level writes it.
    pub node: Node<'a>,
    pub terrain: Terrain,
    /// The objects that place sprites, in the file's order.
    pub actors: Vec<Actor>,
}

/// An object that places a sprite.
pub struct Actor {
    pub sprite: SpriteId,
    pub name: Option<TagId>,
    layer: usize,
    object: usize,
}

impl Tiled<'_> {
    pub fn source(&self, actor: &Actor) -> (&Layer, &Object) {
        let layer = &self.terrain.map.layers[actor.layer];
        (layer, &layer.objects()[actor.object])
    }
}

impl<'a> Compiler<'a> {
    /// Loads each of `maps` that is Tiled's, and declares the tags and vars that they bring.
    pub fn declare_maps(&mut self) -> Vec<Option<Tiled<'a>>> {
        let mut maps = Vec::from_iter(self.level.items("maps").map(|node| self.open_map(node)));
        if maps.iter().all(Option::is_none) {
            return maps;
        }
        maps.iter().flatten().for_each(|map| self.declare_properties(map));
        self.share_layers(&maps);
        let (mentioned, mut next_key) = (self.mentioned_tags(), 0);
        let mut variants = Variants::default();
        maps.iter_mut().flatten().for_each(|map| self.declare_actors(map, &mentioned, &mut variants));
        maps.iter().flatten().for_each(|map| self.declare_solids(map, &mentioned, &mut next_key));
        maps
    }

    fn open_map(&self, node: Node<'a>) -> Option<Tiled<'a>> {
        let [node] = Some(node).filter(|node| node.name() == "Tiled")?.values("Tiled(\"map.tmx\")")?;
        let map = self.asset(node, &node.text()?, |path| self.library.map(self.files, path))?;
        node.spend(cost_of(&map))?;
        let mut actors = Vec::new();
        for (layer, objects) in map.layers.iter().map(Layer::objects).enumerate() {
            let actor = |(object, it)| Some(Actor { sprite: self.placed_by(it)?, name: None, layer, object });
            actors.extend(objects.iter().enumerate().filter_map(actor));
        }
        Some(Tiled { node, terrain: node.check(Terrain::new(map, self.game.projection))?, actors })
    }

    fn placed_by(&self, object: &Object) -> Option<SpriteId> {
        self.game.names.sprites.get(&object.class).filter(|_| !object.class.is_empty()).map(SpriteId)
    }

    /// Every name that the level's texts may use as a tag: by itself, first in a query, or before a property.
    fn mentioned_tags(&self) -> FxHashSet<String> {
        let is_field = |word: &str| Prop::named(word).is_some() || self.game.names.entity_vars.get(word).is_some();
        let mut mentioned = FxHashSet::default();
        let texts = self.level.0.iter().flat_map(|root| root.descendants()).filter(|node| node.kind() == Kind::Text);
        for text in texts.filter_map(Node::text) {
            for (at, mark) in text.match_indices(['(', '.']) {
                let after = first_name(text[at + 1..].chars());
                if mark == "(" {
                    mentioned.insert(after);
                } else if is_field(&after) {
                    mentioned.insert(first_name(text[..at].chars().rev()).chars().rev().collect());
                }
            }
            if !mentioned.contains(&*text) {
                mentioned.insert(text.into_owned());
            }
        }
        mentioned
    }

    fn declare_properties(&mut self, map: &Tiled) {
        let mut problems = Vec::new();
        for actor in &map.actors {
            let (_, object) = map.source(actor);
            for (name, _) in &object.properties {
                match Prop::named(name) {
                    None => self.add_entity_var(actor.sprite, name),
                    Some(prop) if prop.is_writable() => {}
                    Some(_) => problems.push(
                        Problem::new(format!("object {} has the property `{name}`, which cannot be set", object.id))
                            .help("every entity works that out for itself; give the property another name"),
                    ),
                }
            }
        }
        warn(map.node, problems);
    }

    /// With no camera, a map starts out as Tiled exports it: parallax shifts nothing while the view is centred here.
    pub fn at_rest(&self) -> Option<Vec2> {
        self.level.last("camera").is_none().then_some(self.game.size / 2.0)
    }

    /// Adds the scenery, and a sprite that stands for each kind of solid. No level can name such a sprite.
    fn declare_solids(
        &mut self,
        Tiled { node, terrain, .. }: &Tiled,
        mentioned: &FxHashSet<String>,
        next_key: &mut u64,
    ) {
        let is_entity = |object: &Object| self.placed_by(object).is_some();
        let (scenery, mut solids) = (terrain.scenery(is_entity, self.at_rest()), terrain.solids(is_entity, next_key));
        self.game.scenery.extend(scenery);
        // A level stays valid when the last tile of a layer or class is painted over.
        for name in terrain.map.layers.iter().flat_map(|layer| &layer.tags).chain(&terrain.map.classes) {
            self.declare_tag(name, node.span());
        }
        if *next_key > MOST_KEYS {
            let cause = format!("its cells times their classes of tile pass the limit of {MOST_KEYS}");
            node.error::<()>(Problem::new(cause).help("use fewer classes in one layer, or split the map"));
            return;
        }
        for name in solids.iter().flat_map(|(tags, _)| tags) {
            self.declare_tag(name, node.span());
        }
        // Mere decoration stays out of the hitboxes that are shown, unless the level has no use for any layer yet.
        let is_used = |tags: &[&str]| tags.iter().any(|&tag| mentioned.contains(tag));
        if solids.iter().any(|(tags, _)| is_used(tags)) {
            solids.retain(|(tags, _)| is_used(tags));
        }
        for (tags, tiles) in solids.into_iter().take_while(|_| node.spend(SPRITE_COST).is_some()) {
            let sprite = SpriteId(self.game.sprites.len() as u32);
            let (name, span) = (format!("{} in {}", tags.join(", "), node.written()), node.span());
            self.game.sprites.push(Sprite {
                name,
                span,
                parallax: Vec2::ONE,
                collides: true,
                tiles: Some(Arc::new(tiles)),
                ..Sprite::default()
            });
            self.definitions.push(Definition::default());
            tags.iter().for_each(|tag| self.give_tag(sprite, tag, span));
        }
    }
}

/// Where the entity that an object places gets its picture and collider.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Outfit {
    /// From its sprite.
    Own,
    /// From the object's tile, since the sprite shows nothing.
    Tile(u32),
    /// From the object's shape, since the sprite has neither picture nor collider.
    Shape,
}

impl Outfit {
    pub fn of(sprite: &Parts, object: &Object) -> Self {
        let has = |field| sprite.last(field).is_some();
        match object.look {
            _ if has("image") || has("text") => Self::Own,
            Look::Tile(tile) => Self::Tile(tile),
            _ if has("collider") || object.shapes.iter().all(|(_, shape)| shape.is_empty()) => Self::Own,
            _ => Self::Shape,
        }
    }
}

/// Roughly the bytes that each use of a map adds to a game. Its cells are shared.
fn cost_of(map: &Map) -> usize {
    let things = |layer: &Layer| match &layer.content {
        Content::Cells(cells) => cells.stamps.len(),
        _ => layer.objects().len(),
    };
    map.layers.iter().map(|layer| (1 + things(layer)) * SHAPE_COST).sum()
}

/// The word, or the name in single quotes, with which a part of an expression begins.
fn first_name(letters: impl Iterator<Item = char>) -> String {
    let mut letters = letters.skip_while(|letter| letter.is_whitespace()).peekable();
    let is_quoted = letters.next_if_eq(&'\'').is_some();
    letters
        .take_while(|&letter| if is_quoted { letter != '\'' } else { letter.is_alphanumeric() || letter == '_' })
        .collect()
}

/// A place in a level keeps one warning, so the first of a map's stands for the rest.
fn warn(node: Node, problems: impl IntoIterator<Item = Problem>) {
    let mut problems = problems.into_iter();
    let Some(mut first) = problems.next() else { return };
    if let more @ 1.. = problems.count() {
        first.message += &format!(" (and {more} more)");
    }
    node.warn(first);
}
