//! Placements, and the settings that they share with sprites.

use std::borrow::Cow;

use super::looks::{Shown, frame_index};
use super::values::{COORDINATE, MAGNITUDE, color};
use super::{Compiler, Context, cost};
use crate::level::{Field, Formula, LookId, MAX_ENTITIES, Numbers, Placement, PlacementExtra, Prop, Setting, SpriteId};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

#[rustfmt::skip]
pub const FIELDS: [&str; 21] = [
    "sprite", "at", "velocity", "scale", "name", "count", "color", "image", "text", "offset", "speed", "heading",
    "angle", "spin", "flip_x", "flip_y", "z", "alpha", "visible", "frame", "vars",
];

impl<'a> Compiler<'a> {
    pub fn place(&mut self) {
        let context = Context::default();
        for node in self.level.items("place") {
            self.placement(node, &context, false).and_then(|placement| self.add_placement(placement, node));
        }
    }

    /// Adds to what the level starts with, unless that passes the limit.
    pub fn add_placement(&mut self, placement: Placement, node: Node) -> Option<()> {
        let count = placement.extra.as_ref().and_then(|extra| extra.count.as_ref()?.expr.constant());
        self.placed = self.placed.saturating_add(count.unwrap_or(1.0) as usize);
        if self.placed > MAX_ENTITIES {
            let problem = Problem::new(format!("this passes the limit of {MAX_ENTITIES} entities"));
            node.give_up(problem.help("place fewer; the tiles of a Tiled map do not count"));
            return None;
        }
        node.spend(cost::of_placement(&placement))?;
        self.game.placements.push(placement);
        Some(())
    }

    /// Reads a placement. A `Spawn` may also have an `offset`, which is left to the caller.
    pub fn placement(&mut self, node: Node<'a>, context: &Context, spawned: bool) -> Option<Placement> {
        let ([sprite, _, _, _, name, count, tint, image, text, offset, .., vars], sound) = node.some_fields(FIELDS);
        if let Some(offset) = offset.filter(|_| !spawned) {
            offset.error::<()>(Problem::new("only a `Spawn` has an `offset`").help("give the position in `at`"));
        }
        let sprite = self.sprite(if sound { node.require(sprite, "sprite: \"name\"")? } else { sprite? })?;
        let look = Shown::of(image, text).map(|shown| self.other_look(sprite, shown));

        let mut settings = Vec::with_capacity(8);
        let counted = self.counted(count, context);
        self.settings(node, look.unwrap_or(self.game.sprites[sprite].look), &counted, &mut settings);
        self.var_settings(vars.map(|map| map.entries(Node::text)).unwrap_or_default(), sprite, &counted, &mut settings);
        let mut numbers = Numbers::default();
        settings.retain(|setting| match (setting.field, setting.value.expr.constant()) {
            (Field::Position(prop) | Field::Other(prop), Some(number)) => {
                *numbers.entry(prop) = number as f32;
                false
            }
            _ => true,
        });
        settings.shrink_to_fit();
        let extra = PlacementExtra {
            name: name.and_then(|node| self.tag(node)),
            count: count.and_then(|node| self.count(node, context)),
            color: tint.and_then(color),
            look,
            settings,
        };
        let plain = extra.settings.is_empty() && [name, count, tint, image, text].iter().all(Option::is_none);
        Some(Placement { sprite, span: node.span(), numbers, extra: (!plain).then(|| Box::new(extra)) })
    }

    /// Where a placement's expressions stand. They see `i`, unless that is a var and there is no `count`.
    pub fn counted(&self, count: Option<Node>, context: &Context) -> Context {
        Context { counted: count.is_some() || self.game.names.vars.get("i").is_none(), ..context.clone() }
    }

    fn count(&self, node: Node, context: &Context) -> Option<Formula> {
        let count = self.formula(node, context)?;
        if count.expr.constant().is_some_and(|count| count > MAX_ENTITIES as f64) {
            let problem = Problem::new(format!("`count` passes the limit of {MAX_ENTITIES} entities"));
            return node.error(problem.help("place fewer"));
        }
        if node.kind() == Kind::Number {
            node.whole(0..=MAX_ENTITIES as u64)?;
        }
        Some(count)
    }

    /// Adds what a sprite's or a placement's fields give a new entity to `settings`, in place of what they override.
    pub fn settings(&self, node: Node, look: LookId, context: &Context, settings: &mut Vec<Setting>) {
        for (key, value) in node.pairs() {
            let (props, range): (&[Prop], _) = match key.key() {
                "at" => (&[Prop::X, Prop::Y], COORDINATE),
                "velocity" => (&[Prop::Vx, Prop::Vy], MAGNITUDE),
                "scale" if value.present().is_none() => (&[Prop::Scale, Prop::ScaleX, Prop::ScaleY], COORDINATE),
                "scale" if matches!(value.kind(), Kind::Tuple | Kind::List) => {
                    (&[Prop::ScaleX, Prop::ScaleY], COORDINATE)
                }
                "scale" => (&[Prop::Scale], COORDINATE),
                "sprite" => continue,
                name => match Prop::NAMES.iter().find(|(known, _)| *known == name) {
                    Some((_, prop)) => (std::slice::from_ref(prop), MAGNITUDE),
                    None => continue,
                },
            };
            let formulas = match (value.present(), props) {
                (None, _) => {
                    settings.retain(|earlier| props.iter().all(|&prop| earlier.field != prop.into()));
                    continue;
                }
                (_, [_]) => [self.bounded(value, range, context), None],
                _ => self.pair(value, range, context).map(|pair| pair.map(Some)).unwrap_or_default(),
            };
            for (field, value) in props.iter().map(|&prop| Field::from(prop)).zip(formulas) {
                settings.retain(|earlier| !field.overrides(earlier.field));
                settings.extend(value.map(|value| Setting { field, value }));
            }
            match props[0] {
                Prop::Frame if value.kind() == Kind::Number && look.0 != 0 => {
                    frame_index(value, self.game.looks[look].frames.len());
                }
                Prop::Vx
                    if ["speed", "heading"].iter().any(|field| node.field(field).and_then(Node::present).is_some()) =>
                {
                    let problem = Problem::new("`velocity` says the same as `speed` and `heading`");
                    key.error::<()>(problem.help("keep one or the other"));
                }
                _ => {}
            }
        }
    }

    /// Adds the entries of `vars` to `settings`, and puts them all in order.
    pub fn var_settings(
        &self,
        vars: Vec<(Cow<str>, Node, Node)>,
        sprite: SpriteId,
        context: &Context,
        settings: &mut Vec<Setting>,
    ) {
        for (name, key, value) in vars {
            let setting = key.check(self.var_slot(sprite, &name)).zip(self.formula(value, context));
            settings.extend(setting.map(|(slot, value)| Setting { field: Field::Var(slot), value }));
        }
        settings.sort_unstable_by_key(|setting| setting.field);
    }

    pub fn var_slot(&self, sprite: SpriteId, name: &str) -> Result<u32, Problem> {
        let sprite = &self.game.sprites[sprite];
        let slot = self.game.names.entity_vars.get(name).and_then(|var| sprite.slot_of(var));
        slot.map(|slot| slot as u32).ok_or_else(|| {
            let known = sprite.slots[..sprite.vars.len()].iter().map(|slot| slot.key.as_str());
            Problem::unknown_or("var", name, known, &format!("declare it in the `vars` of `{}`", sprite.name))
        })
    }
}
