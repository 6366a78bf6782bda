//! Warnings of what is legal but cannot work.

use rustc_hash::FxHashSet;

use super::sprites::Use;
use super::{Compiler, Parts};
use crate::expr::{self, Form, Syntax, Word};
use crate::level::{SpriteId, Tag};
use crate::source::ron::{Kind, Node};
use crate::source::{Problem, Severity};

const CONTACTS: [&str; 3] = ["Enter", "Touching", "Exit"];

impl Compiler<'_> {
    pub fn lint(&self) {
        let game = &self.game;
        let solid: Vec<_> =
            game.tags.iter().map(|tag| tag.candidates().any(|sprite| game.sprites[sprite].collides)).collect();
        for (sprite, parts) in self.concrete_sprites() {
            // An included file may offer a sprite to build on, and a mistake may be all that hides a field.
            let is_offer = self.definitions[sprite.index()].used == Use::Never && game.sprites[sprite].span.file != 0;
            if !is_offer && !parts.0.iter().any(|part| part.has_errors()) {
                self.missing_colliders(sprite, &parts, &solid);
                self.idle_fields(sprite, &parts);
            }
        }
        self.written_rules().into_iter().for_each(idle_actions);
        self.tiles_as_entities();
        for name in ["mouse", "camera"] {
            let Some(tag) = game.names.tags.get(name).map(|tag| &game.tags[tag as usize]) else { continue };
            let problem = Problem::new(format!("in expressions, `{name}.x` is the real {name}'s, not this one's"));
            let help = format!("choose another name; or reach this one with single quotes, as in `'{name}'.x`");
            self.level.0.iter().filter(|root| root.span().file == tag.span.file).for_each(|root| {
                root.document().report(Severity::Warning, tag.span, problem.clone().help(&help));
            });
        }
    }

    /// Contact rules, `blocked_by` entries and queries that can never find anything. `solid` is by tag.
    fn missing_colliders(&self, sprite: SpriteId, parts: &Parts, solid: &[bool]) {
        let me = &self.game.sprites[sprite];
        let check = |node: Node, tag: &str, needs_mine: bool| {
            let without = match self.game.names.tags.get(tag) {
                Some(_) if needs_mine && !me.collides => &me.name,
                Some(index) if !solid[index as usize] => tag,
                _ => return,
            };
            let problem = Problem::new(format!("this can never collide, since `{without}` has no collider"));
            node.warn(problem.help("give it one, such as `collider: Box()`"));
        };
        let events = parts.items("rules").filter_map(|rule| rule.field("on"));
        let watched = events.filter(|on| CONTACTS.contains(&on.name())).flat_map(Node::children);
        let blockers = parts.entries("blocked_by").into_iter().filter_map(|(_, key, how)| how.present().and(Some(key)));
        for node in watched.chain(blockers) {
            node.text().inspect(|tag| check(node, tag, true));
        }
        let written = parts.items("rules").chain(parts.items("behaviors")).flat_map(Node::descendants);
        let texts = written.filter(|node| node.kind() == Kind::Text);
        for node in texts.filter(|node| node.written().contains("overlaps") || node.written().contains("ray")) {
            each_part(node, |form| {
                if let Form::Call(Word { text: query @ ("overlaps" | "ray"), .. }, arguments) = form
                    && let Some(Form::Name(tag, None)) = arguments.first().map(|first| &first.form)
                    && !tag.is_bare("mouse")
                {
                    check(node, tag.text, *query == "overlaps");
                }
            });
        }
    }

    fn idle_fields(&self, sprite: SpriteId, parts: &Parts) {
        let definition = &self.definitions[sprite.index()];
        let has = |field| parts.last(field).is_some();
        // An heir or a placement may bring what this one lacks.
        if !definition.inherited && definition.used == Use::Plain && !definition.dressed && !has("text") {
            for field in ["font", "font_size", "align", "wrap"] {
                let problem =
                    || Problem::new(format!("`{field}` does nothing without a text")).help("add `text: \"...\"`");
                definition.own.last(field).inspect(|node| node.warn(problem()));
            }
            if let Some(color) = definition.own.last("color").filter(|_| !has("image") && !has("collider")) {
                let problem = Problem::new("this sprite has no shape to show in this colour");
                color.warn(problem.help("give it an `image`, a `text`, or a collider such as `Box(size: (32, 32))`"));
            }
        }
        let alpha = parts.last("alpha").filter(|alpha| alpha.kind() == Kind::Number);
        if let Some(alpha) = alpha.filter(|alpha| alpha.number() > Some(1.0)) {
            alpha.warn(Problem::new("an `alpha` above 1 is the same as 1").help("it runs from 0, unseen, to 1, solid"));
        }
    }

    /// Rules that count, find or read a tag that only a map's tiles carry.
    fn tiles_as_entities(&self) {
        let game = &self.game;
        let is_tiles = |tag: &&Tag| {
            tag.candidates().next().is_some() && tag.candidates().all(|it| game.sprites[it].tiles.is_some())
        };
        let tiled: FxHashSet<_> = game.tags.iter().filter(is_tiles).map(|tag| &*tag.name).collect();
        for node in self.written_rules().into_iter().filter(|_| !tiled.is_empty()).flat_map(Node::descendants) {
            each_part(node, |form| {
                let tag = match form {
                    Form::Name(tag, Some(_)) => tag,
                    Form::Call(Word { text: "count" | "distance" | "angle_to", .. }, arguments) => {
                        match arguments.first() {
                            Some(Syntax { form: Form::Name(tag, None), .. }) => tag,
                            _ => return,
                        }
                    }
                    _ => return,
                };
                if tiled.contains(tag.text) {
                    let problem = Problem::new(format!(
                        "this finds nothing, since `{}` is part of a map and no entity",
                        tag.text
                    ));
                    node.warn(problem.help("define a sprite named after its class, and the map will place that"));
                }
            });
        }
    }
}

/// Visits every part of the expression that a node is, if it is one.
fn each_part(node: Node, mut visit: impl FnMut(&Form)) {
    if node.kind() == Kind::Text
        && let Some(text) = node.text()
        && let Ok(syntax) = expr::parse(&text)
    {
        let mut open = vec![&syntax];
        while let Some(part) = open.pop() {
            visit(&part.form);
            open.extend(part.operands());
        }
    }
}

fn idle_actions(rule: Node) {
    let Some(event) = rule.field("on").map(Node::name) else { return };
    let Some(list) = rule.field("do") else {
        // A contact rule makes a pair be tested, which shows in the state and in the overlay.
        if !CONTACTS.contains(&event) && !rule.has_errors() {
            rule.warn(Problem::new("this rule does nothing").help("add `do: [...]`"));
        }
        return;
    };
    let is_wait = |action: &Node| action.name() == "Wait";
    if let Some(wait) = list.children().last().filter(is_wait).filter(|_| event != "Destroyed") {
        let problem = Problem::new("nothing comes after this `Wait`, and it does not stop the rule firing again");
        wait.warn(problem.help("to limit how often a rule runs, give it `cooldown: 0.5`"));
    }
    let ends_self =
        |action: &Node| action.name() == "Destroy" && action.children().any(|victim| victim.name() == "Self");
    for list in list.descendants().filter(|list| list.kind() == Kind::List && event != "Destroyed") {
        if let Some(wait) = list.children().skip_while(|action| !ends_self(action)).find(is_wait) {
            let problem = Problem::new("this `Wait` never ends, since its entity has been destroyed");
            wait.warn(problem.help("move it, and what follows, to a rule that is `on: Destroyed`"));
        }
    }
}
