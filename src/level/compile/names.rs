//! Every name that a level declares, gathered before anything refers to one.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::sprites::Use;
use super::{Compiler, placements};
use crate::level::{Button, SpriteId, Tag, TagId};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, Span};

/// The names of one kind, each with its index.
#[derive(Default)]
pub struct Namespace {
    indices: FxHashMap<Arc<str>, u32>,
    names: Vec<Arc<str>>,
}

impl Namespace {
    pub fn get(&self, name: &str) -> Option<u32> {
        self.indices.get(name).copied()
    }

    /// The name's index, and whether it is new.
    pub fn declare(&mut self, name: &str) -> (u32, bool) {
        if let Some(index) = self.get(name) {
            return (index, false);
        }
        let (index, name) = (self.names.len() as u32, Arc::<str>::from(name));
        self.indices.insert(name.clone(), index);
        self.names.push(name);
        (index, true)
    }

    /// The names in order of declaration.
    pub fn all(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|name| &**name)
    }

    /// The name's index, or the nearest name, or else the `remedy`.
    pub fn find(&self, kind: &str, name: &str, remedy: &str) -> Result<u32, Problem> {
        self.get(name).ok_or_else(|| Problem::unknown_or(kind, name, self.all(), remedy))
    }
}

#[derive(Default)]
pub struct Names {
    pub vars: Namespace,
    pub entity_vars: Namespace,
    pub controls: Namespace,
    pub sprites: Namespace,
    pub tags: Namespace,
    pub signals: Namespace,
    pub animations: Namespace,
}

impl Names {
    pub fn var(&self, name: &str) -> Result<u32, Problem> {
        self.vars.find("var", name, "declare it in the level's `vars`")
    }

    pub fn control(&self, name: &str) -> Result<u32, Problem> {
        self.controls.get(name).ok_or_else(|| {
            let listed: Vec<_> = self.controls.all().take(20).collect();
            let remedy = match Button::named(name) {
                Ok(_) => format!("that is a key; bind an action to it, as in `controls: {{ \"dash\": [\"{name}\"] }}`"),
                Err(_) => format!("bind it to keys in `controls`, or choose from `{}`", listed.join("`, `")),
            };
            Problem::unknown_or("input action", name, self.controls.all(), &remedy)
        })
    }

    pub fn tag(&self, name: &str) -> Result<TagId, Problem> {
        let remedy = match name {
            "mouse" | "cursor" => "the mouse is no entity: use `when: \"overlaps(mouse)\"`, or `mouse.x` and `mouse.y`",
            _ => "a tag is a sprite's name, one of its `tags`, or a placement's `name`",
        };
        self.tags.find("tag", name, remedy).map(TagId)
    }
}

impl<'a> Compiler<'a> {
    pub fn sprite(&self, node: Node) -> Option<SpriteId> {
        node.check(self.game.names.sprites.find("sprite", &node.text()?, "define it in `sprites`")).map(SpriteId)
    }

    pub fn tag(&self, node: Node) -> Option<TagId> {
        node.check(self.game.names.tag(&node.text()?))
    }

    pub fn control(&self, node: Node) -> Option<u32> {
        node.check(self.game.names.control(&node.text()?))
    }

    pub fn declare_tag(&mut self, name: &str, span: Span) -> TagId {
        let (index, new) = self.game.names.tags.declare(name);
        if new {
            self.game.tags.push(Tag { name: name.to_owned(), span, ..Tag::default() });
        }
        TagId(index)
    }

    /// Notes that entities of a sprite are created, perhaps under a name.
    pub fn declare_use(&mut self, sprite: SpriteId, how: Use, name: Option<(&str, Span)>) {
        let definition = &mut self.definitions[sprite.index()];
        definition.used = definition.used.max(how);
        definition.dressed |= how == Use::Dressed;
        let Some((name, span)) = name else { return };
        let tag = self.declare_tag(name, span);
        if self.named.insert((tag, sprite)) && self.game.tags[tag].sprites.binary_search(&sprite).is_err() {
            self.game.tags[tag].named_in.push(sprite);
        }
    }

    /// Every rule of the level and of its sprites, each once.
    pub fn written_rules(&self) -> Vec<Node<'a>> {
        let of_sprites = self.definitions.iter().flat_map(|definition| definition.own.items("rules"));
        self.level.items("rules").chain(of_sprites).collect()
    }

    /// Finds which sprites are placed or spawned, and the names that they are given.
    pub fn declare_placed(&mut self) {
        let spawns = self.written_rules().into_iter().flat_map(Node::descendants).filter(|node| node.name() == "Spawn");
        let legends =
            self.level.all("legend").into_iter().flat_map(Node::pairs).flat_map(|(_, entry)| entry.one_or_list());
        let tested = self.own_tests().into_iter().filter_map(|test| test.field("place")).flat_map(Node::children);
        for placement in self.level.items("place").chain(spawns).chain(legends).chain(tested) {
            let mut fields = [None; placements::FIELDS.len()];
            match placement.kind() {
                Kind::Fields | Kind::Map => fields = placement.some_fields(placements::FIELDS).0,
                _ => fields[0] = placement.children().next().or(Some(placement)),
            }
            let [sprite, _, _, _, name, _, _, image, text, ..] = fields;
            let sprite = sprite.filter(|node| node.kind() == Kind::Text).and_then(Node::text);
            let name = name.and_then(|node| Some((node.text()?, node.span())));
            let name = name.as_ref().map(|(name, span)| (&**name, *span));
            let how = if image.or(text).is_some() { Use::Dressed } else { Use::Plain };
            match sprite.and_then(|sprite| self.game.names.sprites.get(&sprite)) {
                Some(sprite) => self.declare_use(SpriteId(sprite), how, name),
                None => _ = name.map(|(name, span)| self.declare_tag(name, span)),
            }
        }
    }
}
