//! Rules and their events.

use rustc_hash::FxHashMap;

use super::values::{AMOUNT, COORDINATE};
use super::{Compiler, Context, Parts};
use crate::level::{Event, Phase, Rule, SpriteId, TagId};
use crate::source::Problem;
use crate::source::ron::Node;

#[rustfmt::skip]
const EVENTS: [&str; 15] = [
    "Start", "Tick", "Every", "After", "Pressed", "Held", "Released", "Enter", "Touching", "Exit", "Outside",
    "Destroyed", "AnimationEnd", "Becomes", "Signal",
];

impl<'a> Compiler<'a> {
    pub fn rules(&mut self) {
        self.rules_of(None, &self.level.clone());
        for (sprite, parts) in self.concrete_sprites() {
            self.rules_of(Some(sprite), &parts);
        }
    }

    fn rules_of(&mut self, owner: Option<SpriteId>, parts: &Parts<'a>) {
        let mut twins: FxHashMap<String, usize> = FxHashMap::default();
        for node in parts.items("rules") {
            let event: String = node.field("on").map_or("", Node::written).split_whitespace().collect();
            let seen = twins.entry(event.clone()).or_default();
            *seen += 1;
            let rule = self.rule(node, owner, format!("{event} {seen}"));
            self.game.rules.extend(rule);
        }
    }

    fn rule(&mut self, node: Node<'a>, owner: Option<SpriteId>, key: String) -> Option<Rule> {
        let ([on, when, cooldown, list], sound) = node.some_fields(["on", "when", "cooldown", "do"]);
        let on = if sound { node.require(on, "on: Tick")? } else { on? };
        let mut context = Context::of(owner);
        let event = self.event(on, &key, &context);
        context.other = match event {
            Some(Event::Contact(_, tag)) => Some(tag),
            // Without its event there is no telling whether the rest may say `other`.
            None if node.written().contains("other") || node.written().contains("Other") => return None,
            None if node.written().contains("contact.") || node.written().contains("normal.") => return None,
            _ => None,
        };
        let when = when.and_then(|node| self.formula(node, &context));
        let cooldown = cooldown.and_then(|node| self.bounded(node, AMOUNT, &context));
        let cooldown = cooldown.map(|seconds| (seconds, self.add_slots(owner, &format!("{key} cooldown"), 1)));
        let mut actions = Vec::new();
        self.actions(list, &context, &mut actions);

        let event = event?;
        let realtime = match owner {
            Some(sprite) => self.game.sprites[sprite].hud,
            None => matches!(event, Event::Pressed(_) | Event::Held(_) | Event::Released(_)),
        };
        let reads_geometry = context.reads_geometry.get();
        Some(Rule { span: node.span(), key, owner, event, when, cooldown, realtime, reads_geometry, actions })
    }

    fn event(&mut self, node: Node, key: &str, context: &Context) -> Option<Event> {
        let name = node.variant("event", &EVENTS)?;
        if matches!(name, "Enter" | "Touching" | "Exit" | "Outside" | "Destroyed" | "AnimationEnd") {
            node.check(context.need_self(name))?;
        }
        let argument = |example: &str| node.values(&format!("{name}({example})")).map(|[argument]| argument);
        let plain = |event| node.values::<0>(name).map(|_| event);
        Some(match name {
            "Start" => plain(Event::Start)?,
            "Tick" => plain(Event::Tick)?,
            "Destroyed" => plain(Event::Destroyed)?,
            "AnimationEnd" => {
                let look = self.game.sprites[context.me?].look;
                if look.0 != 0 && self.game.looks[look].animations.is_empty() {
                    node.warn(Problem::new("this sprite has no animation to end").help("give it `animations`"));
                }
                plain(Event::AnimationEnd)?
            }
            "Every" | "After" => Event::Timer {
                seconds: self.bounded(argument("0.5")?, AMOUNT, context)?,
                repeat: name == "Every",
                slot: self.add_slots(context.me, key, 1),
            },
            "Pressed" => Event::Pressed(self.control(argument("\"fire\"")?)?),
            "Held" => Event::Held(self.control(argument("\"fire\"")?)?),
            "Released" => Event::Released(self.control(argument("\"fire\"")?)?),
            "Enter" => Event::Contact(Phase::Enter, self.tag(argument("\"tag\"")?)?),
            "Touching" => Event::Contact(Phase::Touching, self.tag(argument("\"tag\"")?)?),
            "Exit" => Event::Contact(Phase::Exit, self.tag(argument("\"tag\"")?)?),
            "Outside" => Event::Outside {
                margin: self.bounded(argument("0")?, COORDINATE, context)?,
                slot: self.add_slots(context.me, key, 1),
            },
            "Becomes" => Event::Becomes {
                condition: self.formula(argument("\"lives <= 0\"")?, context)?,
                slot: self.add_slots(context.me, key, 1),
            },
            _ => Event::Signal(self.signal(argument("\"name\"")?)?),
        })
    }

    /// Warns of contact rules and `blocked_by` entries that can never apply.
    pub fn warn_of_missing_colliders(&self) {
        let game = &self.game;
        let solid: Vec<_> =
            game.tags.iter().map(|tag| tag.candidates().any(|sprite| game.sprites[sprite].collides)).collect();
        for (sprite, parts) in self.concrete_sprites() {
            let events = parts.items("rules").filter_map(|rule| rule.field("on"));
            let watched =
                events.filter(|on| matches!(on.name(), "Enter" | "Touching" | "Exit")).flat_map(Node::children);
            let blockers = parts.all("blocked_by").into_iter().flat_map(Node::pairs).map(|(key, _)| key);
            for node in watched.chain(blockers) {
                let Some(TagId(tag)) = self.tag(node) else { continue };
                let without = match solid[tag as usize] {
                    _ if !game.sprites[sprite].collides => &game.sprites[sprite].name,
                    false => &game.tags[tag as usize].name,
                    true => continue,
                };
                let problem = Problem::new(format!("this can never collide, since `{without}` has no collider"));
                node.warn(problem.help("give it one, such as `collider: Box()`"));
            }
        }
    }
}
