//! Sprites: their names and inheritance, then their fields.

use glam::{BVec2, Vec2};

use super::values::{AMOUNT, WHITE, blend, color, flag, one_or_pair};
use super::{Compiler, Context, Parts, cost};
use crate::assets::map::PARALLAX;
use crate::level::ordering::order_settings;
use crate::level::{
    Amount, Behavior, BehaviorKind, Field, Formula, Prop, Response, Setting, Slot, Sprite, SpriteId, Text,
};
use crate::source::ron::Node;
use crate::source::{MAX_NESTING, Problem, nearest};

/// Every entity carries all of its sprite's vars, and animations are looked for one by one.
const MOST_ENTRIES: usize = 1024;

#[rustfmt::skip]
const FIELDS: [&str; 35] = [
    "image", "like", "tags", "sheet", "animations", "animation", "frame", "text", "font", "font_size", "align", "wrap",
    "anchor", "z", "color", "alpha", "blend", "visible", "scale", "angle", "spin", "flip_x", "flip_y", "velocity",
    "speed", "heading", "parallax", "tiled", "hud", "flat", "vars", "collider", "blocked_by", "behaviors", "rules",
];

/// Whether placements, `Spawn`s or maps name a sprite.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Use {
    #[default]
    Never,
    /// Only with an `image` or a `text` of their own.
    Dressed,
    Plain,
}

/// A sprite as it is written.
#[derive(Clone, Default)]
pub struct Definition<'a> {
    /// Its last entry in `sprites`, after the earlier ones that this extends by being `like` its own name.
    pub own: Parts<'a>,
    /// Those, after the same of each ancestor.
    pub parts: Parts<'a>,
    pub used: Use,
    /// Some placement gives it an `image` or a `text`.
    pub dressed: bool,
    pub inherited: bool,
    /// Serves its own text, and any that a placement gives it.
    pub font_size: Option<Amount>,
    /// What it is `like` is unknown, so whatever it seems to lack may come from there.
    orphaned: bool,
}

impl Definition<'_> {
    /// It only passes things on, so it may lack what its heirs supply, such as the image for its `Box()`.
    pub fn is_abstract(&self) -> bool {
        self.orphaned || (self.inherited && self.used == Use::Never)
    }
}

impl<'a> Compiler<'a> {
    pub fn declare_sprites(&mut self) {
        for (name, history) in self.level.histories("sprites") {
            history.iter().for_each(|(_, value)| _ = value.some_fields(FIELDS));
            let extends =
                |value: Node| value.field("like").and_then(Node::present).and_then(Node::text) == Some(name.clone());
            let first = history.iter().rposition(|&(_, value)| !extends(value)).unwrap_or(0);
            let own = Parts(history[first..].iter().map(|&(_, value)| value).collect());
            let span = history[history.len() - 1].0.span();
            if history[0].0.spend(cost::SPRITE_COST).is_some() {
                self.add_sprite(Sprite { name: name.to_string(), span, parallax: Vec2::ONE, ..Sprite::default() }, own);
            }
        }
        let bases: Vec<_> = self.game.sprite_ids().map(|sprite| self.base(sprite)).collect();
        let mut too_deep = false;
        for sprite in self.game.sprite_ids() {
            let (lineage, whole) = self.lineage(sprite, &bases, &mut too_deep);
            self.definitions[sprite.index()].orphaned = !whole;
            let parts = lineage.iter().rev().flat_map(|ancestor| &self.definitions[ancestor.index()].own.0);
            let parts =
                Parts(parts.copied().take_while(|&part| part.spend(cost::of_definition(part)).is_some()).collect());
            for &ancestor in &lineage {
                self.definitions[ancestor.index()].inherited |= ancestor != sprite;
                let Sprite { name, span, .. } = &self.game.sprites[ancestor];
                self.give_tag(sprite, &name.clone(), *span);
            }
            for node in parts.items("tags") {
                node.text().inspect(|name| self.give_tag(sprite, name, node.span()));
            }
            self.declare_entity_vars(sprite, &parts);
            self.definitions[sprite.index()].parts = parts;
        }
    }

    /// Adds a sprite under a name that no other has.
    pub fn add_sprite(&mut self, sprite: Sprite, own: Parts<'a>) -> SpriteId {
        let (index, _) = self.game.names.sprites.declare(&sprite.name);
        self.game.sprites.push(sprite);
        self.definitions.push(Definition { own, ..Definition::default() });
        SpriteId(index)
    }

    /// Tags every entity of a sprite.
    pub fn give_tag(&mut self, sprite: SpriteId, name: &str, span: crate::source::Span) {
        let tag = self.declare_tag(name, span);
        if let Err(place) = self.game.tags[tag].sprites.binary_search(&sprite) {
            self.game.tags[tag].sprites.insert(place, sprite);
            self.game.sprites[sprite].tags.push(tag);
        }
    }

    /// A sprite's `like`, and the sprite that it names or is a slip for.
    fn base(&self, sprite: SpriteId) -> Option<(Node<'a>, Option<SpriteId>)> {
        let (like, names) =
            (self.definitions[sprite.index()].own.0[0].field("like")?.present()?, &self.game.names.sprites);
        let meant = || names.get(nearest(&like.text()?, names.all())?).map(SpriteId).filter(|&base| base != sprite);
        Some((like, self.sprite(like).or_else(meant)))
    }

    /// The sprite, then what it is `like`, and so on; and whether that came to a proper end.
    fn lineage(
        &self,
        sprite: SpriteId,
        bases: &[Option<(Node, Option<SpriteId>)>],
        too_deep: &mut bool,
    ) -> (Vec<SpriteId>, bool) {
        let mut lineage = vec![sprite];
        while let Some((like, base)) = bases[lineage[lineage.len() - 1].index()] {
            match base {
                // Only the first sprite of a circle reports it.
                Some(base) if base == sprite && lineage.iter().all(|&heir| heir >= sprite) => {
                    let chain: Vec<_> = lineage.iter().chain([&base]).map(|&id| &*self.game.sprites[id].name).collect();
                    let problem = Problem::new(format!("`like` goes round in a circle: {}", chain.join(" -> ")));
                    like.error::<()>(problem.help("move what they share to a sprite that is like none of them"));
                }
                Some(base) if lineage.contains(&base) => {}
                Some(base) if lineage.len() <= MAX_NESTING => {
                    lineage.push(base);
                    continue;
                }
                Some(_) if !std::mem::replace(too_deep, true) => {
                    let problem = Problem::new(format!(
                        "this passes the limit of {MAX_NESTING} sprites that are `like` one another"
                    ));
                    like.error::<()>(problem.help("inherit from an earlier sprite of the chain"));
                }
                _ => {}
            }
            return (lineage, false);
        }
        (lineage, true)
    }

    fn declare_entity_vars(&mut self, sprite: SpriteId, parts: &Parts) {
        let [vars, _] = ["vars", "animations"].map(|field| {
            let mut entries = parts.entries(field);
            if let Some((_, key, _)) = entries.get(MOST_ENTRIES) {
                let problem = Problem::new(format!("this passes the limit of {MOST_ENTRIES} `{field}` in a sprite"));
                key.give_up(problem.help("share them out among several sprites"));
                entries.clear();
            }
            entries
        });
        for (name, key, _) in vars {
            if Prop::NAMES.iter().any(|(prop, _)| *prop == name) {
                let problem = Problem::new(format!("every entity already has `{name}`"));
                key.error::<()>(problem.help("give this var another name"));
            }
            self.add_entity_var(sprite, &name);
        }
    }

    /// Gives each entity of a sprite a var, unless it has it.
    pub fn add_entity_var(&mut self, sprite: SpriteId, name: &str) {
        let (var, new) = self.game.names.entity_vars.declare(name);
        self.game.entity_vars.extend(new.then(|| name.to_owned()));
        let sprite = &mut self.game.sprites[sprite];
        if sprite.slot_of(var).is_none() {
            sprite.vars.push(var);
            sprite.slots.push(Slot { key: name.to_owned() });
        }
    }

    /// The sprites that can have entities, with their merged definitions.
    pub fn concrete_sprites(&self) -> Vec<(SpriteId, Parts<'a>)> {
        let concrete = |(_, definition): &(_, &Definition)| {
            !definition.is_abstract() && definition.parts.0.first().is_some_and(|part| !part.document().is_swamped())
        };
        let sprites = self.game.sprite_ids().zip(&self.definitions).filter(concrete);
        sprites.map(|(id, definition)| (id, definition.parts.clone())).collect()
    }

    pub fn define_sprites(&mut self) {
        self.add_blank_look();
        for (id, parts) in self.concrete_sprites() {
            let (mut settings, context) = (Vec::from_iter(self.font_size(id, &parts)), Context::of(Some(id)));
            let look = self.look(id, None);
            self.game.sprites[id].look = look;
            parts.0.iter().for_each(|&part| self.settings(part, look, &context, &mut settings));
            self.var_settings(parts.entries("vars"), id, &context, &mut settings);
            let early = order_settings(&mut settings, self.game.text_of(id)).map_err(|span| self.circular(span));

            let sprite = &mut self.game.sprites[id];
            sprite.early_settings = early.unwrap_or(0);
            sprite.settings = settings;
            sprite.collider_span = parts.last("collider").map(Node::span);
            sprite.color = parts.last("color").and_then(color).unwrap_or(WHITE);
            sprite.blend = parts.last("blend").and_then(blend).unwrap_or(sprite.blend);
            sprite.parallax =
                parts.last("parallax").and_then(|node| one_or_pair(node, PARALLAX)).unwrap_or(sprite.parallax);
            sprite.tiled = parts.last("tiled").and_then(tiled).unwrap_or(BVec2::FALSE);
            sprite.hud = flag(parts.last("hud"));
            sprite.flat = flag(parts.last("flat"));
            self.behaviors(id, &parts);
            for (name, key, value) in parts.entries("blocked_by") {
                let entry = value.present().and_then(|value| self.tag(key).zip(self.response(id, &name, value)));
                self.game.sprites[id].blocked_by.extend(entry);
            }
        }
    }

    /// Notes a sprite's `font_size`. If it is an expression, this gives the setting that works it out.
    fn font_size(&mut self, sprite: SpriteId, parts: &Parts) -> Option<Setting> {
        let value = self.bounded(parts.last("font_size")?, Text::SIZES, &Context::of(Some(sprite)))?;
        let size = self.amount(sprite, "font_size", &value);
        self.definitions[sprite.index()].font_size = Some(size);
        if let Amount::Slot(slot) = size { Some(Setting { field: Field::Var(slot), value }) } else { None }
    }

    /// What a solid with the tag `name` does to a sprite.
    fn response(&mut self, sprite: SpriteId, name: &str, node: Node) -> Option<Response> {
        let kind = node.variant("response", &["Slide", "OneWay", "Bounce", "Push"])?;
        let response = match kind {
            "Bounce" => {
                let formula = self.bounded(node.values::<1>("Bounce(1.0)")?[0], AMOUNT, &Context::of(Some(sprite)))?;
                let share = self.amount(sprite, &format!("Bounce {name}"), &formula);
                if let Amount::Slot(slot) = share {
                    let kind = BehaviorKind::Share(formula);
                    self.game.sprites[sprite].behaviors.push(Behavior { conditions: Vec::new(), kind, slot });
                }
                return Some(Response::Bounce(share));
            }
            "Slide" => Response::Slide,
            "OneWay" => Response::OneWay,
            _ => Response::Push,
        };
        node.values::<0>(kind).map(|_| response)
    }

    /// A formula's value if it is constant, or else a new slot to keep it in.
    fn amount(&mut self, sprite: SpriteId, key: &str, formula: &Formula) -> Amount {
        let fixed = formula.expr.constant().map(|number| Amount::Fixed(number as f32));
        fixed.unwrap_or_else(|| Amount::Slot(self.add_slots(Some(sprite), key, 1)))
    }

    /// Gives the level, or each entity of a sprite, some more slots. Returns the first.
    pub fn add_slots(&mut self, owner: Option<SpriteId>, key: &str, count: u32) -> u32 {
        let slots = owner.map_or(&mut self.game.slots, |sprite| &mut self.game.sprites[sprite].slots);
        // The line break keeps these apart from any var that a person would name.
        slots.extend((0..count).map(|index| Slot { key: format!("{key}\n{index}") }));
        slots.len() as u32 - count
    }
}

fn tiled(node: Node) -> Option<BVec2> {
    let (x, y) = (BVec2::new(true, false), BVec2::new(false, true));
    node.choice("tiling", [("true", BVec2::TRUE), ("false", BVec2::FALSE), ("X", x), ("Y", y)])
}
