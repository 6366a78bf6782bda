//! A sprite's `behaviors`.

use glam::{DVec2, Vec2};
use rustc_hash::{FxHashMap, FxHashSet};

use super::values::{AMOUNT, COORDINATE, MAGNITUDE, flag};
use super::{Compiler, Context, Parts, cost};
use crate::level::{Behavior, BehaviorKind, Formula, Platformer, Route, SpriteId, Stops, Subject};
use crate::source::Problem;
use crate::source::ron::Node;

const KINDS: [&str; 9] = ["TopDown", "Platformer", "Gravity", "Drag", "Path", "Attach", "Wrap", "Confine", "While"];

impl Compiler<'_> {
    pub fn behaviors(&mut self, sprite: SpriteId, parts: &Parts) {
        let context = Context::of(Some(sprite));
        let mut merged: Vec<(Node, Behavior)> = Vec::new();
        for list in parts.all("behaviors") {
            // Within one list a kind may come twice, each under its own `While`.
            let own: Vec<_> = list.list().filter_map(|node| self.behavior(node, &context)).collect();
            let kinds: FxHashSet<_> = own.iter().map(|(node, _)| node.name()).collect();
            merged.retain(|(earlier, _)| !kinds.contains(earlier.name()));
            merged.extend(own);
        }
        if let Some((node, _)) = merged.iter().find(|(node, _)| node.name() == "Platformer")
            && !merged.iter().any(|(node, _)| node.name() == "Gravity")
            && !parts.all("behaviors").into_iter().any(Node::has_errors)
        {
            node.warn(Problem::new("without gravity it never lands").help("add `Gravity(1400)` to these behaviours"));
        }
        let mut seen = FxHashMap::default();
        for (node, behavior) in merged {
            let twins = seen.entry(node.name()).and_modify(|twins| *twins += 1).or_insert(0);
            let slot = self.add_slots(Some(sprite), &format!("{} {twins}", node.name()), behavior.kind.slots());
            self.game.sprites[sprite].behaviors.push(Behavior { slot, ..behavior });
        }
    }

    /// The behaviour, and its own node inside any `While`s.
    fn behavior<'n>(&self, node: Node<'n>, context: &Context) -> Option<(Node<'n>, Behavior)> {
        node.spend(cost::PLAN_COST)?;
        let amount = |field, default| self.amount_or(node, field, default, context);
        let optional = |field: Option<Node>| field.and_then(|node| self.bounded(node, AMOUNT, context));
        let kind = match node.variant("behaviour", &KINDS)? {
            "While" => {
                let [condition, inner] = node.values("While(\"condition\", Behaviour)")?;
                let (condition, inner) = (self.formula(condition, context), self.behavior(inner, context));
                let (node, mut behavior) = inner?;
                behavior.conditions.insert(0, condition?);
                return Some((node, behavior));
            }
            "TopDown" => {
                let [speed, acceleration, controls] = node.fields(["speed", "acceleration", "controls"])?;
                let controls = self.steering(controls, ["left", "right", "up", "down"])?;
                BehaviorKind::TopDown { speed: amount(speed, 200.0), acceleration: optional(acceleration), controls }
            }
            "Platformer" => {
                let [speed, jump, coyote, buffer, short_hop, acceleration, controls] =
                    node.fields(["speed", "jump", "coyote", "buffer", "short_hop", "acceleration", "controls"])?;
                BehaviorKind::Platformer(Box::new(Platformer {
                    speed: amount(speed, 200.0),
                    acceleration: optional(acceleration),
                    jump: amount(jump, 500.0),
                    coyote: amount(coyote, 0.1),
                    buffer: amount(buffer, 0.1),
                    short_hop: amount(short_hop, 1.0),
                    controls: self.steering(controls, ["left", "right", "jump"])?,
                }))
            }
            "Gravity" => {
                BehaviorKind::Gravity(self.bounded(node.values::<1>("Gravity(900)")?[0], MAGNITUDE, context)?)
            }
            "Drag" => BehaviorKind::Drag(self.bounded(node.values::<1>("Drag(0.5)")?[0], AMOUNT, context)?),
            "Path" => {
                let [points, speed, mode] = node.fields(["points", "speed", "mode"])?;
                let speed = amount(speed, 100.0);
                BehaviorKind::Path {
                    route: self.route(node.require(points, "points: [(100, 0)]")?, mode, context)?,
                    speed,
                }
            }
            "Attach" => {
                let [to, offset, turn] = node.fields(["to", "offset", "turn"])?;
                let to = match to {
                    Some(tag) if tag.text()? != "parent" => Subject::Tag(self.tag(tag)?),
                    _ => Subject::Parent,
                };
                let centred = || [0.0; 2].map(|zero| Formula::constant(zero, node.span()));
                let offset = offset.and_then(|node| self.pair(node, COORDINATE, context)).unwrap_or_else(centred);
                BehaviorKind::Attach { to, offset, turn: flag(turn) }
            }
            "Wrap" => node.values::<0>("Wrap").map(|_| BehaviorKind::Wrap)?,
            _ => node.values::<0>("Confine").map(|_| BehaviorKind::Confine)?,
        };
        Some((node, Behavior { conditions: Vec::new(), kind, slot: 0 }))
    }

    /// The actions that steer a behaviour.
    fn steering<const N: usize>(&self, given: Option<Node>, defaults: [&str; N]) -> Option<[u32; N]> {
        let controls: Option<Vec<_>> = match given {
            Some(list) => list.list().map(|node| self.control(node)).collect(),
            None => defaults.iter().map(|name| self.game.names.controls.get(name)).collect(),
        };
        let wrong =
            || given?.error(Problem::new(format!("expected {N} actions")).help(format!("write `{defaults:?}`")));
        controls?.try_into().ok().or_else(wrong)
    }

    fn route(&self, points: Node, mode: Option<Node>, context: &Context) -> Option<Route> {
        let start = [0.0; 2].map(|zero| Formula::constant(zero, points.span()));
        let given = points.list().map(|point| self.pair(point, COORDINATE, context));
        let mut stops = [Some(start)].into_iter().chain(given).collect::<Option<Vec<_>>>()?;
        let modes = ["PingPong", "Loop", "Once"].map(|mode| (mode, mode));
        let mode = mode.map_or(Some("PingPong"), |node| node.choice("mode", modes))?;
        match mode {
            "PingPong" => stops.extend(stops.clone().into_iter().rev().skip(1)),
            "Loop" => stops.push(stops[0].clone()),
            _ => {}
        }
        let plain = |[x, y]: &[Formula; 2]| Some(DVec2::new(x.expr.constant()?, y.expr.constant()?).as_vec2());
        let stops = match stops.iter().map(plain).collect() {
            Some(corners) => Stops::Fixed(points.check(measured(corners))?),
            None => Stops::Written(stops),
        };
        Some(Route { stops, repeat: mode != "Once" })
    }
}

/// Each corner of a path, with the distance walked to reach it.
fn measured(mut corners: Vec<Vec2>) -> Result<Vec<(Vec2, f64)>, Problem> {
    corners.dedup();
    if corners.len() < 2 {
        let problem = Problem::new("this path leads nowhere");
        return Err(problem.help("points are measured from where the entity starts, as in `[(100, 0)]`"));
    }
    let mut measured = vec![(Vec2::ZERO, 0.0)];
    for leg in corners.windows(2) {
        measured.push((leg[1], measured[measured.len() - 1].1 + leg[0].as_dvec2().distance(leg[1].as_dvec2())));
    }
    Ok(measured)
}
