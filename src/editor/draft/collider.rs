//! A collider as geometry that can be dragged, and the way back to its author's words.

use std::sync::Arc;

use glam::Vec2;

use super::edit::{Change, Edit};
use super::value::{Value, pair, within};
use crate::assets::Frame;
use crate::assets::fit::{self, Fit};
use crate::collision::{Aabb, Shape, Transform};
use crate::level::colliders::{self, Canvas};
use crate::level::{Animation, Art, CelId, Game, SpriteId};
use crate::source::ron::Node;
use crate::source::splice::{self, Step};
use crate::source::{Problem, Span};

/// One part of a collider, in px from the entity's position, before flips, scale and rotation.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// A `Box`.
    Box(Aabb),
    /// A `Capsule`, by its bounds.
    Capsule(Aabb),
    /// A `Circle`, by its centre and radius.
    Circle(Vec2, f32),
    /// A `Polygon`.
    Polygon(Vec<Vec2>),
    /// `Pixels` or a `Hull`, by the middle of the image that they are traced from. They can only move.
    Traced(Vec2),
}

impl Form {
    /// The point that it is moved by.
    pub fn centre(&self) -> Vec2 {
        match self {
            Self::Box(bounds) | Self::Capsule(bounds) => bounds.centre(),
            Self::Circle(centre, _) | Self::Traced(centre) => *centre,
            Self::Polygon(points) => points.iter().sum::<Vec2>() / points.len() as f32,
        }
    }

    /// The same form elsewhere.
    #[must_use]
    pub fn moved(&self, by: Vec2) -> Self {
        match self {
            Self::Box(bounds) => Self::Box(bounds.moved(by)),
            Self::Capsule(bounds) => Self::Capsule(bounds.moved(by)),
            Self::Circle(centre, radius) => Self::Circle(centre + by, *radius),
            Self::Polygon(points) => Self::Polygon(points.iter().map(|point| point + by).collect()),
            Self::Traced(centre) => Self::Traced(centre + by),
        }
    }
}

/// A collider that could take the place of another.
pub(crate) struct Choice {
    /// Its name in a level.
    pub kind: &'static str,
    /// How to write it.
    pub ron: String,
    /// How well it fits.
    pub note: String,
}

/// The collider that a sprite has on one frame, as it is written.
#[derive(Clone)]
pub struct Collider {
    game: Arc<Game>,
    sprite: SpriteId,
    cel: CelId,
}

impl Collider {
    pub(in crate::editor) fn new(game: &Arc<Game>, sprite: SpriteId, cel: CelId) -> Self {
        Self { game: game.clone(), sprite, cel }
    }

    /// Its sprite's name.
    pub fn sprite(&self) -> &str {
        &self.game.sprites[self.sprite].name
    }

    /// What the game collides with, if the sprite has a collider at all.
    pub fn shape(&self) -> Option<&Shape> {
        self.game.cels[self.cel].collider.as_ref()
    }

    /// Its text. The box that a picture's own file marks reads as `Box()`.
    pub fn written(&self) -> Option<&str> {
        self.span().map(|span| self.game.sources.text(span)).or(self.shape().map(|_| "Box()"))
    }

    pub(in crate::editor) fn span(&self) -> Option<Span> {
        self.animation().map_or(self.game.sprites[self.sprite].collider_span, |animation| animation.collider_span)
    }

    pub(in crate::editor) fn frame(&self) -> Option<&Frame> {
        if let Art::Picture(frame) = &self.game.cels[self.cel].art { Some(frame) } else { None }
    }

    /// The colliders that fit its picture. For one that stands upright in an isometric level, they are footprints.
    pub(crate) fn fits(&self) -> Vec<Choice> {
        let (Some(frame), sprite) = (self.frame(), &self.game.sprites[self.sprite]) else { return Vec::new() };
        if let Some(projection) = self.game.projection.filter(|_| !sprite.hud && !sprite.flat) {
            let footprints = fit::footprints(frame, -self.game.cels[self.cel].extent.min.y, &projection);
            return footprints
                .into_iter()
                .map(|(kind, ron)| Choice { kind, ron, note: "as wide as its foot".into() })
                .collect();
        }
        let choice = |Fit { kind, ron, false_share, missed_share, .. }| Choice {
            kind,
            ron,
            note: format!("{:.0}% empty, {:.0}% missed", false_share * 100.0, missed_share * 100.0),
        };
        fit::colliders(frame).into_iter().map(choice).collect()
    }

    /// The animation that brings it, if it is not the sprite's own.
    fn animation(&self) -> Option<&Animation> {
        let look = &self.game.looks[self.game.cels[self.cel].look];
        let shows = |animation: &&Animation| animation.steps.iter().any(|&(cel, _)| cel == self.cel);
        look.animations.iter().filter(|_| !look.frames.contains(&self.cel.0)).find(shows)
    }

    /// Its parts: one, or those of a `Compound`.
    pub fn forms(&self) -> Vec<Form> {
        self.parts().into_iter().map(|(_, form)| form).collect()
    }

    fn parts(&self) -> Vec<(Vec<Step>, Form)> {
        let (document, mut parts) = (splice::parse(self.written().unwrap_or_default()), Vec::new());
        if let Some(root) = document.root()
            && let Some(canvas) = self.canvas(root)
        {
            gather(root, canvas, Vec::new(), &mut parts);
        }
        parts
    }

    /// What a collider with this text would be fitted to.
    fn canvas(&self, root: Node) -> Option<Canvas<'_>> {
        let (cel, frame) = (&self.game.cels[self.cel], self.frame());
        let canvas = Canvas { frame, centre: cel.centre, hitbox: cel.hitbox };
        if frame.is_some() {
            return Some(canvas);
        }
        let anchored = colliders::without_image(root, self.game.looks[cel.look].anchor)?;
        let plain = colliders::without_image(root, None)?;
        Some(Canvas { centre: bounds(&anchored).min - bounds(&plain).min, ..canvas })
    }

    /// The edit that gives one of its [`forms`](Self::forms) another place or size, in the words that it is written in.
    pub fn reshape(&self, part: usize, to: &Form) -> Result<Edit, Problem> {
        let parts = self.parts();
        let (route, from) = parts.get(part).ok_or_else(|| Problem::new("the collider has no such part"))?;
        let mut value = Value(self.written().unwrap_or_default().into());
        let centre = |value: &Value| value.read(&[], |root| Some(self.canvas(root)?.centre));
        let old_centre = centre(&value);
        let mut writer = Writer { value: &mut value, route, moved: Vec2::ZERO };
        match (from, to) {
            _ if is_same(&from.moved(to.centre() - from.centre()), to) => writer.shift(to.centre() - from.centre()),
            (Form::Box(from), Form::Box(to)) if writer.is_trimmed() => writer.trim(*from, *to),
            (Form::Box(from), Form::Box(to)) | (Form::Capsule(from), Form::Capsule(to)) => writer.resize(*from, *to),
            (Form::Circle(from, _), Form::Circle(to, radius)) => {
                writer.set_radius(*radius);
                writer.shift(to - from);
            }
            (Form::Polygon(from), Form::Polygon(to)) => writer.redraw(from, to),
            _ => {
                return Err(Problem::new("a part keeps its kind when it is reshaped").help("swap the collider instead"));
            }
        }
        // An anchor places a collider with no image by its bounds, which have just changed.
        if let Some((old, new)) = old_centre.zip(centre(writer.value)).filter(|_| route.is_empty()) {
            writer.shift(old - new);
        }
        writer.value.add_to_pair(&writer.field("offset"), writer.moved, Vec2::ZERO);
        self.rewrite(&value.0)
    }

    /// The edit that gives it another text. If it is inherited, the sprite gets one of its own.
    pub fn rewrite(&self, text: &str) -> Result<Edit, Problem> {
        let (sources, sprite) = (&self.game.sources, &self.game.sprites[self.sprite]);
        let (file, subject) = (sources.file(sprite.span), format!("the collider of `{}`", sprite.name));
        let document = splice::parse(&file.text);
        let change = document.root().and_then(|root| {
            let own = splice::route_to(root, sprite.span.range());
            let [Step::Field(_), Step::Key(_)] = own[..] else { return None };
            let mut route = own.clone();
            route.extend(
                self.animation().into_iter().flat_map(|it| [Step::field("animations"), Step::Key(it.name.clone())]),
            );
            let (route, text) = match splice::find(root, &route) {
                Some(_) => (within(&route, Step::field("collider")), text.to_owned()),
                // Animations merge whole, so all of the inherited one is copied.
                None => (route, self.animation_with(text)?),
            };
            let is_new = splice::find(root, &route).is_none();
            Some(Change::to(root, route, if is_new { splice::with_line_ends_of(&file.text, &text) } else { text }))
        });
        let change =
            change.ok_or_else(|| Problem::new(format!("{subject} comes from a map")).help("change it in Tiled"))?;
        Ok(Edit::new(file, subject, (Some(text) != self.written()).then_some(change)))
    }

    /// The text of its animation, with another collider.
    fn animation_with(&self, collider: &str) -> Option<String> {
        let span = self.span()?;
        let document = splice::parse(&self.game.sources.file(span).text);
        let route = splice::route_to(document.root()?, span.range());
        let (last, above) = route.split_last()?;
        let animation = splice::parse(splice::find(document.root()?, above)?.written());
        splice::set(animation.root()?, std::slice::from_ref(last), collider)
    }
}

fn bounds(shape: &Shape) -> Aabb {
    shape.bounds(&Transform::IDENTITY)
}

fn gather(node: Node, canvas: Canvas, route: Vec<Step>, parts: &mut Vec<(Vec<Step>, Form)>) -> Option<()> {
    let point = |node: Node| node.vector(f32::MIN..=f32::MAX);
    let origin = canvas.centre + node.field("offset").and_then(Node::present).and_then(point).unwrap_or_default();
    let bounds = || colliders::shape(node, canvas).as_ref().map(bounds);
    let form = match node.name() {
        "Box" => Form::Box(bounds()?),
        "Capsule" => Form::Capsule(bounds()?),
        "Circle" => Form::Circle(origin, bounds()?.size().x / 2.0),
        "Polygon" => Form::Polygon(node.field("points")?.children().filter_map(point).map(|at| origin + at).collect()),
        "Compound" => {
            for (index, part) in node.children().next()?.children().enumerate() {
                gather(part, canvas, [&route[..], &[Step::Item(0), Step::Item(index)]].concat(), parts);
            }
            return Some(());
        }
        _ => Form::Traced(origin),
    };
    parts.push((route, form));
    Some(())
}

/// Half of the thousandth that numbers are written to.
const UNWRITTEN_PX: f32 = 0.0005;

fn is_same(a: &Form, b: &Form) -> bool {
    let near = |a: &Vec2, b: &Vec2| a.abs_diff_eq(*b, UNWRITTEN_PX);
    match (a, b) {
        (Form::Box(a), Form::Box(b)) | (Form::Capsule(a), Form::Capsule(b)) => near(&a.size(), &b.size()),
        (Form::Circle(_, a), Form::Circle(_, b)) => (a - b).abs() <= UNWRITTEN_PX,
        (Form::Polygon(a), Form::Polygon(b)) => a.len() == b.len() && a.iter().zip(b).all(|(a, b)| near(a, b)),
        (a, b) => matches!((a, b), (Form::Traced(_), Form::Traced(_))),
    }
}

/// Changes the fields of one part.
struct Writer<'a> {
    value: &'a mut Value,
    route: &'a [Step],
    /// What its `offset` has yet to gain. Shifts may cancel out, and then none is written.
    moved: Vec2,
}

impl Writer<'_> {
    fn field(&self, name: &str) -> Vec<Step> {
        within(self.route, Step::field(name))
    }

    fn shift(&mut self, by: Vec2) {
        self.moved += by;
    }

    /// Whether a box is told by what it leaves out of its image, not by its size.
    fn is_trimmed(&self) -> bool {
        self.value.has(&self.field("trim")) || !self.value.has(&self.field("size"))
    }

    fn trim(&mut self, from: Aabb, to: Aabb) {
        let (mut old_whole, mut new_whole) = (from, to);
        for (side, axis, is_min) in [("left", 0, true), ("right", 0, false), ("top", 1, true), ("bottom", 1, false)] {
            let route = within(&self.field("trim"), Step::field(side));
            let inward = if is_min { to.min[axis] - from.min[axis] } else { from.max[axis] - to.max[axis] };
            let old = self.value.number(&route).unwrap_or_default();
            let new = (old + inward).max(0.0);
            self.value.set_number(&route, new, 0.0);
            for (whole, trim) in [(&mut old_whole, old), (&mut new_whole, new)] {
                if is_min { whole.min[axis] -= trim } else { whole.max[axis] += trim }
            }
        }
        // A trim cannot be negative, so what reaches past the image has to be said by size.
        self.resize(old_whole, new_whole);
    }

    fn resize(&mut self, from: Aabb, to: Aabb) {
        self.value.add_to_pair(&self.field("size"), to.size() - from.size(), from.size());
        self.shift(to.centre() - from.centre());
    }

    fn set_radius(&mut self, radius: f32) {
        let fit = self.field("fit");
        self.value.set_number(&self.field("radius"), radius, -1.0);
        self.value.change(|root| splice::remove(root, &fit));
    }

    /// Keeps the points that both outlines start and end with, and moves, adds or removes those between.
    fn redraw(&mut self, from: &[Vec2], to: &[Vec2]) {
        let points = self.field("points");
        let point = |index| within(&points, Step::Item(index));
        let first = [0, 1].map(|axis| self.value.number(&within(&point(0), Step::Item(axis))).unwrap_or_default());
        let origin = from[0] - Vec2::from(first);
        let tail = from.iter().rev().zip(to.iter().rev()).take_while(|(old, new)| old == new).count();
        let (from, to) = (&from[..from.len() - tail], &to[..to.len() - tail]);
        for (index, new) in to.iter().enumerate().filter(|&(index, new)| from.get(index) != Some(new)) {
            match index < from.len() {
                true => self.value.set_pair(&point(index), new - origin, Vec2::ZERO),
                false => self.value.change(|root| splice::add(root, &points, &Step::Item(index), &pair(new - origin))),
            }
        }
        (to.len()..from.len()).for_each(|_| self.value.change(|root| splice::remove(root, &point(to.len()))));
    }
}
