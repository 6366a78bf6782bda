//! Every name that a level declares, gathered before anything refers to one.

use std::collections::BTreeMap;

use rustc_hash::FxHashMap;

use super::Compiler;
use super::sprites::Use;
use crate::level::{Signal, SpriteId, Tag, TagId};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, Span, nearest};

/// The names of one kind, each with its index.
#[derive(Default)]
pub struct Namespace(FxHashMap<String, u32>);

impl Namespace {
    pub fn get(&self, name: &str) -> Option<u32> {
        self.0.get(name).copied()
    }

    /// The name's index, and whether it is new.
    pub fn declare(&mut self, name: &str) -> (u32, bool) {
        let next = self.0.len() as u32;
        self.get(name).map_or_else(|| (*self.0.entry(name.to_owned()).or_insert(next), true), |index| (index, false))
    }

    /// The names in order of declaration.
    pub fn all(&self) -> Vec<&str> {
        let by_index: BTreeMap<_, _> = self.0.iter().map(|(name, index)| (index, name.as_str())).collect();
        by_index.into_values().collect()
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
        let remedy = format!("bind it to keys in `controls`, or choose from `{}`", self.controls.all().join("`, `"));
        self.controls.find("action", name, &remedy)
    }

    pub fn tag(&self, name: &str) -> Result<TagId, Problem> {
        self.tags.find("tag", name, "a tag is a sprite's name, one of its `tags`, or a placement's `name`").map(TagId)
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

    pub fn signal(&self, node: Node) -> Option<u32> {
        self.game.names.signals.get(&node.text()?)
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
        let Some((name, span)) = name else { return };
        let tag = self.declare_tag(name, span);
        if !self.game.sprites[sprite].tags.contains(&tag) && !self.game.tags[tag].named_in.contains(&sprite) {
            self.game.tags[tag].named_in.push(sprite);
        }
    }

    /// Every rule of the level and of its sprites, each once.
    fn written_rules(&self) -> Vec<Node<'a>> {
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
            let quoted = |node: Node<'a>| (node.kind() == Kind::Text).then(|| node.text()).flatten();
            let sprite = quoted(placement.field("sprite").unwrap_or(placement));
            let name = placement.field("name").and_then(|node| Some((quoted(node)?, node.span())));
            let name = name.as_ref().map(|(name, span)| (&**name, *span));
            let how =
                if placement.field("image").or(placement.field("text")).is_some() { Use::Dressed } else { Use::Plain };
            match sprite.and_then(|sprite| self.game.names.sprites.get(&sprite)) {
                Some(sprite) => self.declare_use(SpriteId(sprite), how, name),
                None => _ = (name.map(|(name, span)| self.declare_tag(name, span))),
            }
        }
    }

    /// Finds the signals, and checks that each is both sent and heard.
    pub fn declare_signals(&mut self) {
        let (mut heard, mut sent) = (Vec::new(), Vec::new());
        for (key, value) in self.written_rules().into_iter().flat_map(Node::pairs) {
            let names = value.descendants().filter(|node| node.name() == "Signal").flat_map(Node::children);
            let names = names.filter_map(|node| Some((node.text()?, node)));
            if key.key() == "on" { heard.extend(names) } else { sent.extend(names) }
        }
        let sides = [
            (&heard, &sent, "sends", "add the action `Signal(...)` to a rule"),
            (&sent, &heard, "hears", "add a rule that is `on: Signal(...)`"),
        ];
        for (these, others, verb, remedy) in sides {
            let mut known = Namespace::default();
            others.iter().for_each(|(name, _)| _ = known.declare(name));
            for (name, node) in these.iter().take_while(|(_, node)| !node.document().is_swamped()) {
                if self.game.names.signals.declare(name).1 {
                    self.game.signals.push(Signal { name: name.to_string(), listeners: Vec::new() });
                }
                if known.get(name).is_some() {
                    continue;
                }
                let near = nearest(name, known.all());
                let help = near.map_or(remedy.into(), |near| format!("did you mean `{near}`?"));
                let problem = Problem::new(format!("unknown signal `{name}`: no rule {verb} it")).help(help);
                // An included file may offer signals that this level has no use for.
                match near {
                    _ if node.span().file == 0 => _ = node.error::<()>(problem),
                    Some(near) if !these.iter().any(|(name, _)| name == near) => node.warn(problem),
                    _ => {}
                }
            }
        }
    }
}
