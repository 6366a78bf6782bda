//! Placements, and the settings that they share with sprites.

use super::looks::{Shown, frame_index};
use super::values::{COORDINATE, MAGNITUDE, color};
use super::{Compiler, Context};
use crate::level::{Field, Formula, LookId, MAX_ENTITIES, Placement, PlacementExtra, Prop, Setting, SpriteId};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

#[rustfmt::skip]
const FIELDS: [&str; 21] = [
    "sprite", "at", "velocity", "scale", "name", "count", "color", "image", "text", "offset", "speed", "heading",
    "angle", "spin", "flip_x", "flip_y", "z", "alpha", "visible", "frame", "vars",
];

impl<'a> Compiler<'a> {
    pub fn place(&mut self) {
        let context = Context::default();
        for node in self.level.items("place") {
            let go_on = match self.placement(node, &context, false) {
                Some(placement) => self.add_placement(placement, node).is_some(),
                None => !node.document().is_swamped(),
            };
            if !go_on {
                break;
            }
        }
    }

    /// Adds to what the level starts with, unless that passes the limit.
    pub fn add_placement(&mut self, placement: Placement, node: Node) -> Option<()> {
        let count = placement.extra.as_ref().and_then(|extra| extra.count.as_ref()?.expr.constant());
        self.placed += count.unwrap_or(1.0) as usize;
        if self.placed > MAX_ENTITIES {
            let problem = Problem::new(format!("this passes the limit of {MAX_ENTITIES} entities"));
            return node.error(problem.help("place fewer; the tiles of a Tiled map do not count"));
        }
        self.game.placements.push(placement);
        Some(())
    }

    /// Reads a placement. A `Spawn` may also have an `offset`, which is left to the caller.
    pub fn placement(&mut self, node: Node<'a>, context: &Context, spawned: bool) -> Option<Placement> {
        let ([sprite, _, _, _, name, count, tint, image, text, offset, ..], sound) = node.some_fields(FIELDS);
        if let Some(offset) = offset.filter(|_| !spawned) {
            offset.error::<()>(Problem::new("only a `Spawn` has an `offset`").help("give the position in `at`"));
        }
        let sprite = self.sprite(if sound { node.require(sprite, "sprite: \"name\"")? } else { sprite? })?;
        let look = Shown::of(image, text).map(|shown| self.other_look(sprite, shown));

        let mut settings = Vec::with_capacity(8);
        let counted = Context { counted: true, ..context.clone() };
        self.settings(node, sprite, look.unwrap_or(self.game.sprites[sprite].look), &counted, &mut settings);
        let mut numbers = Vec::with_capacity(settings.len());
        settings.retain(|setting| match (setting.field, setting.value.expr.constant()) {
            (Field::Position(prop) | Field::Other(prop), Some(number)) => {
                numbers.push((prop, number as f32));
                false
            }
            _ => true,
        });
        let extra = PlacementExtra {
            name: name.and_then(|node| self.tag(node)),
            count: count.and_then(|node| self.count(node, context)),
            color: tint.and_then(color),
            look,
            settings,
        };
        let plain = extra.settings.is_empty() && [name, count, tint, image, text].iter().all(Option::is_none);
        Some(Placement { sprite, span: node.span(), numbers: numbers.into(), extra: (!plain).then(|| Box::new(extra)) })
    }

    fn count(&self, node: Node, context: &Context) -> Option<Formula> {
        if node.kind() == Kind::Number && node.number()? > MAX_ENTITIES as f64 {
            let problem = Problem::new(format!("`count` passes the limit of {MAX_ENTITIES} entities"));
            return node.error(problem.help("place fewer"));
        }
        if node.kind() == Kind::Number {
            node.whole(0..=MAX_ENTITIES as u64)?;
        }
        self.formula(node, context)
    }

    /// Adds what a sprite's or a placement's fields give a new entity to `settings`, in place of what they override.
    pub fn settings(&self, node: Node, sprite: SpriteId, look: LookId, context: &Context, settings: &mut Vec<Setting>) {
        let mut set = |field: Field, value: Option<Formula>| {
            settings.retain(|earlier| !field.overrides(earlier.field));
            settings.extend(value.map(|value| Setting { field, value }));
        };
        let mut velocity = None;
        for (key, value) in node.pairs().filter(|(_, value)| value.present().is_some()) {
            let (props, range) = match key.key() {
                "at" => ([Prop::X, Prop::Y], COORDINATE),
                "velocity" => ([Prop::Vx, Prop::Vy], MAGNITUDE),
                "scale" if value.kind() == Kind::Tuple => ([Prop::ScaleX, Prop::ScaleY], COORDINATE),
                "vars" => {
                    for (name, key, value) in value.entries(Node::text) {
                        if let Some(slot) = key.check(self.var_slot(sprite, &name)) {
                            set(Field::Var(slot), self.formula(value, context));
                        }
                    }
                    continue;
                }
                name => {
                    let Some(&(_, prop)) = Prop::NAMES.iter().find(|(known, _)| *known == name) else { continue };
                    if prop == Prop::Frame && value.kind() == Kind::Number && look.0 != 0 {
                        frame_index(value, self.game.looks[look].frames.len());
                    }
                    set(
                        prop.into(),
                        self.bounded(value, if prop == Prop::Scale { COORDINATE } else { MAGNITUDE }, context),
                    );
                    continue;
                }
            };
            velocity = velocity.or((props[0] == Prop::Vx).then_some(key));
            for (prop, part) in props.into_iter().zip(self.pair(value, range, context).into_iter().flatten()) {
                set(prop.into(), Some(part));
            }
        }
        if let Some(key) = velocity.filter(|_| node.field("speed").or(node.field("heading")).is_some()) {
            let problem = Problem::new("`velocity` says the same as `speed` and `heading`");
            key.error::<()>(problem.help("keep one or the other"));
        }
        settings.sort_by_key(|setting| setting.field);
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
