//! A rule's `do`.

use std::sync::Arc;

use super::looks::animation_index;
use super::values::{AMOUNT, COORDINATE, WHITE, blend, color, inside};
use super::{Compiler, Context, cost, includes};
use crate::level::{
    Action, BurstPlan, Departure, Ease, Formula, ParticleStyle, Play, Spawn, Subject, Target, TweenPlan,
};
use crate::source::ron::{Kind, Node};

#[rustfmt::skip]
const ACTIONS: [&str; 18] = [
    "Set", "Add", "Spawn", "Destroy", "Animate", "Tint", "Sound", "Music", "Burst", "Shake", "Tween", "Wait", "If",
    "Signal", "Log", "GoTo", "Restart", "Quit",
];

const EASES: [(&str, Ease); 7] = [
    ("Linear", Ease::Linear),
    ("In", Ease::In),
    ("Out", Ease::Out),
    ("InOut", Ease::InOut),
    ("Back", Ease::Back),
    ("Bounce", Ease::Bounce),
    ("Elastic", Ease::Elastic),
];

impl<'a> Compiler<'a> {
    pub fn actions(&mut self, list: Option<Node<'a>>, context: &Context, out: &mut Vec<Action>) {
        for node in list.into_iter().flat_map(Node::list) {
            match node.variant("action", &ACTIONS) {
                Some("If") => _ = self.branch(node, context, out),
                Some(name) => out.extend(self.action(name, node, context)),
                None => {}
            }
        }
    }

    fn branch(&mut self, node: Node<'a>, context: &Context, out: &mut Vec<Action>) -> Option<()> {
        let [when, then, otherwise] = node.some_fields(["when", "do", "else"]).0;
        let condition = node.require(when, "when: \"score > 0\"").and_then(|node| self.formula(node, context));
        let test = out.len();
        out.push(Action::Jump(0));
        self.actions(then, context, out);
        let skip = out.len();
        out.extend(otherwise.map(|_| Action::Jump(0)));
        let after_then = out.len();
        if otherwise.is_some() {
            self.actions(otherwise, context, out);
            out[skip] = Action::Jump(out.len());
        }
        out[test] = Action::JumpUnless(condition?, after_then);
        Some(())
    }

    fn action(&mut self, name: &str, node: Node<'a>, context: &Context) -> Option<Action> {
        let argument = |example: &str| node.values(&format!("{name}({example})")).map(|[argument]| argument);
        Some(match name {
            "Set" | "Add" => {
                let [target, value] = node.values(&format!("{name}(\"score\", 10)"))?;
                (if name == "Set" { Action::Set } else { Action::Add })(
                    self.target(target, context)?,
                    self.formula(value, context)?,
                )
            }
            "Spawn" => {
                let counted = self.counted(node.field("count"), context);
                let offset = node.field("offset").and_then(|node| self.pair(node.present()?, COORDINATE, &counted));
                Action::Spawn(Box::new(Spawn { placement: self.placement(node, context, true)?, offset }))
            }
            "Destroy" => Action::Destroy(self.victim(argument("Self")?, context)?),
            "Animate" => {
                let look = self.game.sprites[node.check(context.need_self(name))?].look;
                let (animation, known) = (argument("\"run\"")?, &self.game.looks[look].animations);
                Action::Animate(match look.0 {
                    // Its image is either broken, which has been said, or left to its placements.
                    0 => self.game.names.animations.declare(&animation.text()?).0,
                    _ => known[animation_index(animation, known)?].key,
                })
            }
            "Tint" => node.check(context.need_self(name)).and(color(argument("\"red\"")?)).map(Action::Tint)?,
            "Sound" => Action::Sound(self.play(node, context)?),
            "Music" if node.kind() == Kind::Tuple && node.children().next().is_none() => Action::Music(None),
            "Music" => Action::Music(Some(self.play(node, context)?)),
            "Burst" => Action::Burst(self.burst(node, context)?),
            "Shake" => {
                let [strength, time] = node.fields(["strength", "time"])?;
                let amount = |field, default| self.amount_or(node, field, default, context);
                Action::Shake(Box::new([amount(strength, 6.0), amount(time, 0.3)]))
            }
            "Tween" => Action::Tween(self.tween(node, context)?),
            "Wait" => Action::Wait(self.bounded(argument("0.5")?, AMOUNT, context)?),
            "Signal" => Action::Signal(self.signal(argument("\"name\"")?)?),
            "Log" => Action::Log(self.template(argument("\"text\"")?, context)?),
            "GoTo" => {
                let level = argument("\"next.ron\"")?;
                let path = includes::level_path(self.files, level)?;
                self.exits.push((path.clone(), self.game.sources.site(level.span())));
                Action::Leave(Departure::GoTo(path))
            }
            "Restart" => node.values::<0>(name).map(|_| Action::Leave(Departure::Restart))?,
            _ => node.values::<0>(name).map(|_| Action::Leave(Departure::Quit))?,
        })
    }

    fn target(&self, node: Node, context: &Context) -> Option<Target> {
        inside(node, |text| context.scope(&self.game).target(text))
    }

    fn victim(&self, node: Node, context: &Context) -> Option<Subject> {
        if node.kind() == Kind::Text {
            return node.expected(
                "`Self`, `Other` or `All(...)`",
                match node.key() {
                    "self" | "Self" => "write `Self`, with no quotes".into(),
                    "other" | "Other" => "write `Other`, with no quotes".into(),
                    _ => format!("write `All({})`", node.written()),
                },
            );
        }
        match node.variant("entity", &["Self", "Other", "All"])? {
            "Self" => node.values::<0>("Self").and(node.check(context.need_self("Self"))).map(|_| Subject::Me),
            "Other" => node.values::<0>("Other").and(node.check(context.need_other("Other"))).map(|_| Subject::Other),
            _ => self.tag(node.values::<1>("All(\"tag\")")?[0]).map(Subject::Tag),
        }
    }

    fn play(&mut self, node: Node<'a>, context: &Context) -> Option<Box<Play>> {
        let [file, volume, pitch] = node.fields(["file", "volume", "pitch"])?;
        let [volume, pitch] = [volume, pitch].map(|field| self.amount_or(node, field, 1.0, context));
        let file = node.require(file, "file: \"boom.ogg\"")?;
        let key = (file.span().file, file.written());
        if !self.sounds.contains_key(&key) {
            let sound = self.asset(file, &file.text()?, |path| self.library.sound(self.files, path))?;
            self.sounds.insert(key, sound);
        }
        let sound = self.sounds[&key].clone();
        Some(Box::new(Play { sound, volume, pitch }))
    }

    fn tween(&self, node: Node, context: &Context) -> Option<Box<TweenPlan>> {
        let [target, to, from, time, ease] = node.fields(["target", "to", "from", "time", "ease"])?;
        let target = node.require(target, "target: \"self.x\"").and_then(|node| self.target(node, context));
        Some(Box::new(TweenPlan {
            from: from.and_then(|node| self.formula(node, context)),
            seconds: self.amount_or(node, time, 0.5, context),
            ease: ease.and_then(|node| node.choice("easing", EASES)).unwrap_or(Ease::Linear),
            to: self.formula(node.require(to, "to: 100")?, context)?,
            target: target?,
        }))
    }

    fn burst(&self, node: Node, context: &Context) -> Option<Box<BurstPlan>> {
        node.spend(cost::PLAN_COST)?;
        #[rustfmt::skip]
        let [count, at, offset, z, speed, life, size, heading, spread, gravity, drag, tint, end_color, end_scale, image, mode] =
            node.fields([
                "count", "at", "offset", "z", "speed", "life", "size", "heading", "spread", "gravity", "drag", "color",
                "end_color", "end_scale", "image", "blend",
            ])?;
        let range = |field: Option<Node>, default: [f64; 2]| {
            let given = field.and_then(|node| match node.kind() {
                Kind::Tuple => self.pair(node, AMOUNT, context),
                _ => self.bounded(node, AMOUNT, context).map(|value| [value.clone(), value]),
            });
            given.unwrap_or(default.map(|end| Formula::constant(end, node.span())))
        };
        let tint = tint.and_then(color).unwrap_or(WHITE);
        let style = ParticleStyle {
            picture: image.and_then(|node| Some(self.picture(node, None)?.frames[0].clone())),
            color: tint,
            end_color: end_color.and_then(color).unwrap_or(tint),
            end_scale: end_scale.and_then(|node| node.within(0.0..=1000.0)).unwrap_or(1.0),
            blend: mode.and_then(blend).unwrap_or_default(),
        };
        Some(Box::new(BurstPlan {
            at: at.and_then(|node| self.pair(node, COORDINATE, context)),
            offset: offset.and_then(|node| self.pair(node, COORDINATE, context)),
            count: self.amount_or(node, count, 20.0, context),
            speed: range(speed, [40.0, 160.0]),
            life: range(life, [0.3, 0.7]),
            size: range(size, [3.0, 6.0]),
            heading: self.signed(node, heading, context),
            spread: self.amount_or(node, spread, 360.0, context),
            gravity: self.signed(node, gravity, context),
            drag: self.amount_or(node, drag, 0.0, context),
            z: z.and_then(|node| self.formula(node, context)),
            style: Arc::new(style),
        }))
    }
}
