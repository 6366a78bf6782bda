//! Rules and their events.

use xxhash_rust::xxh3::xxh3_64;

use super::values::{AMOUNT, COORDINATE};
use super::{Compiler, Context, Parts, cost};
use crate::level::{Event, Phase, Rule, SpriteId, TagId};
use crate::source::Problem;
use crate::source::ron::Node;

#[rustfmt::skip]
const EVENTS: [&str; 15] = [
    "Start", "Tick", "Every", "After", "Pressed", "Held", "Released", "Enter", "Touching", "Exit", "Outside",
    "Destroyed", "AnimationEnd", "Becomes", "Signal",
];

/// The key of every rule's slots, which a reload finds through their rule.
const RULE: &str = "rule";

const OF_SPRITES: [&str; 6] = ["Enter", "Touching", "Exit", "Outside", "Destroyed", "AnimationEnd"];

impl<'a> Compiler<'a> {
    pub fn rules(&mut self) {
        self.level.all("rules").into_iter().for_each(|list| _ = list.spend(cost::of_definition(list)));
        self.rules_of(None, &self.level.clone());
        for (sprite, parts) in self.concrete_sprites() {
            self.rules_of(Some(sprite), &parts);
        }
    }

    fn rules_of(&mut self, owner: Option<SpriteId>, parts: &Parts<'a>) {
        for node in parts.items("rules") {
            let rule = self.rule(node, owner);
            self.game.rules.extend(rule);
        }
    }

    fn rule(&mut self, node: Node<'a>, owner: Option<SpriteId>) -> Option<Rule> {
        let ([on, other, when, cooldown, list], sound) = node.some_fields(["on", "other", "when", "cooldown", "do"]);
        let on = if sound { node.require(on, "on: Tick")? } else { on? };
        let mut context = Context::of(owner);
        let event = self.event(on, &context);
        context.other = match event {
            Some(Event::Contact(_, tag)) => Some(tag),
            Some(_) => None,
            // It may be a sprite's rule in the wrong place, where each `self` would be blamed too.
            None if owner.is_none() && OF_SPRITES.contains(&on.name()) => return None,
            None => Some(TagId::NONE),
        };
        let pick = other.and_then(|node| self.pick(node, &mut context));
        let when = when.and_then(|node| self.formula(node, &context));
        let cooldown = cooldown.and_then(|node| self.bounded(node, AMOUNT, &context));
        let cooldown = cooldown.map(|seconds| (seconds, self.add_slots(owner, RULE, 1)));
        let mut actions = Vec::new();
        self.actions(list, &context, &mut actions);

        let event = event?;
        let realtime = match owner {
            Some(sprite) => self.game.sprites[sprite].hud,
            None => matches!(event, Event::Pressed(_) | Event::Held(_) | Event::Released(_)),
        };
        let reads_geometry = context.reads_geometry.get();
        let wording = [node, on].map(|it| xxh3_64(String::from_iter(it.written().split_whitespace()).as_bytes()));
        Some(Rule { span: node.span(), wording, owner, event, pick, when, cooldown, realtime, reads_geometry, actions })
    }

    fn event(&mut self, node: Node, context: &Context) -> Option<Event> {
        let name = node.variant("event", &EVENTS)?;
        if OF_SPRITES.contains(&name) && context.me.is_none() {
            let problem = Problem::new(format!("`{name}` happens to an entity, but this rule is the level's"));
            return node.error(problem.help("move it to the `rules` of the sprite that it is about"));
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
                slot: self.add_slots(context.me, RULE, 1),
            },
            "Pressed" => Event::Pressed(self.control(argument("\"fire\"")?)?),
            "Held" => Event::Held(self.control(argument("\"fire\"")?)?),
            "Released" => Event::Released(self.control(argument("\"fire\"")?)?),
            "Enter" => Event::Contact(Phase::Enter, self.tag(argument("\"tag\"")?)?),
            "Touching" => Event::Contact(Phase::Touching, self.tag(argument("\"tag\"")?)?),
            "Exit" => Event::Contact(Phase::Exit, self.tag(argument("\"tag\"")?)?),
            "Outside" => Event::Outside {
                margin: self.bounded(argument("0")?, COORDINATE, context)?,
                slot: self.add_slots(context.me, RULE, 1),
            },
            "Becomes" => Event::Becomes {
                condition: self.formula(argument("\"lives <= 0\"")?, context)?,
                slot: self.add_slots(context.me, RULE, 1),
            },
            _ => Event::Signal(self.signal(argument("\"name\"")?)?),
        })
    }
}
