//! The level's own settings: the view, vars, controls and camera.

use glam::{Mat2, Vec2};

use super::cost::VAR_COST;
use super::values::{COORDINATE, POSITIVE, color, flag};
use super::{Compiler, Context, Parts, scope};
use crate::collision::Aabb;
use crate::level::ordering::order_vars;
use crate::level::{Button, CameraPlan, Control, Filter, Formula, Var, ZOOM, controls};
use crate::source::Problem;
use crate::source::ron::{Kind, Node};

#[rustfmt::skip]
pub const FIELDS: [&str; 22] = [
    "title", "size", "background", "filter", "seed", "touching_counts", "hitboxes", "assets", "include", "game", "vars",
    "keep", "saved", "controls", "sprites", "place", "legend", "maps", "rules", "camera", "projection", "tests",
];

/// The longest side of the view: the largest texture that common graphics cards draw to.
const LARGEST_VIEW: u64 = 16_384;

impl Compiler<'_> {
    pub fn header(&mut self) {
        let (level, game) = (&self.level, &mut self.game);
        game.title = level.last("title").and_then(Node::text).unwrap_or("Duszek".into()).into_owned();
        game.size = level.last("size").and_then(view_size).unwrap_or(Vec2::new(800.0, 600.0));
        game.background = level.last("background").and_then(color).unwrap_or([0, 0, 0, 255]);
        let filters = [("Smooth", Filter::Smooth), ("Pixelated", Filter::Pixelated)];
        game.filter = level.last("filter").and_then(|node| node.choice("filter", filters)).unwrap_or_default();
        game.seed = level.last("seed").and_then(|node| node.whole(0..=u64::MAX));
        game.touching_counts = flag(level.last("touching_counts"));
        game.hitboxes = flag(level.last("hitboxes"));
        game.save_id = level.last("game").and_then(Node::text).map(String::from).filter(|id| !id.is_empty());
        game.projection = level.last("projection").and_then(projection);
    }

    pub fn declare_vars(&mut self) {
        for (name, key, value) in self.level.entries("vars") {
            if scope::GLOBALS.contains(&&*name) {
                key.error::<()>(Problem::new(format!("`{name}` is built in")).help("give this var another name"));
            }
            key.spend(VAR_COST + 2 * name.len());
            self.game.names.vars.declare(&name);
            let initial = Formula::constant(0.0, value.span());
            self.game.vars.push(Var { name: name.into_owned(), initial, keep: false, saved: false });
        }
    }

    /// Reports a starting value that needs itself.
    pub fn circular(&self, span: crate::source::Span) {
        let problem = Problem::new("this starting value depends on values that go round in a circle");
        let part = self.level.0.iter().find(|part| part.span().file == span.file);
        let problem = problem.help("give one of them a plain number");
        part.into_iter().for_each(|part| part.document().report(crate::source::Severity::Error, span, problem.clone()));
    }

    pub fn define_vars(&mut self) {
        for (index, (_, _, value)) in self.level.entries("vars").into_iter().enumerate() {
            if let Some(initial) = self.formula(value, &Context::default()) {
                self.game.vars[index].initial = initial;
            }
        }
        self.game.var_order = order_vars(&self.game.vars).map_err(|span| self.circular(span)).unwrap_or_default();
        for (field, saved) in [("keep", false), ("saved", true)] {
            for node in self.level.items(field) {
                let Some(index) = node.text().and_then(|name| node.check(self.game.names.var(&name))) else { continue };
                let var = &mut self.game.vars[index as usize];
                *(if saved { &mut var.saved } else { &mut var.keep }) = true;
                if saved && self.game.save_id.is_none() {
                    let problem = Problem::new("`saved` vars need an id to be stored under");
                    node.error::<()>(problem.help("add `game: \"my-game\"` to the level"));
                    return;
                }
            }
        }
    }

    pub fn controls(&mut self) {
        for (name, buttons) in controls::DEFAULTS {
            self.bind(name, buttons.iter().filter_map(|name| Button::named(name).ok()).collect());
        }
        let button = |node: Node| match node.kind() {
            Kind::Word | Kind::Number => node.check(Button::named(node.written())),
            Kind::Char => node.check(Button::named(node.written().trim_matches('\''))),
            _ => node.check(Button::named(&node.text()?)),
        };
        for (name, _, buttons) in self.level.entries("controls") {
            self.bind(&name, buttons.one_or_list().filter_map(button).collect());
        }
    }

    fn bind(&mut self, name: &str, buttons: Vec<Button>) {
        match self.game.names.controls.declare(name) {
            (_, true) => self.game.controls.push(Control { name: name.to_owned(), buttons }),
            (index, false) => self.game.controls[index as usize].buttons = buttons,
        }
    }

    pub fn camera(&mut self) {
        const FIELDS: [&str; 5] = ["follow", "offset", "bounds", "zoom", "smoothing"];
        let parts = Parts(self.level.all("camera"));
        parts.0.iter().for_each(|part| _ = part.some_fields(FIELDS));
        let [follow, offset, area, zoom, smoothing] = FIELDS.map(|field| parts.last(field));
        self.game.camera = CameraPlan {
            follow: follow.and_then(|node| self.tag(node)),
            offset: offset.and_then(|node| node.vector(COORDINATE)).unwrap_or_default(),
            bounds: area.and_then(bounds),
            zoom: zoom.and_then(|node| node.within(ZOOM)).unwrap_or(1.0),
            smoothing: smoothing.and_then(|node| node.within(0.0..=1000.0)).unwrap_or(0.0),
        };
    }
}

fn view_size(node: Node) -> Option<Vec2> {
    let [width, height] = node.values("(800, 600)")?.map(|side| side.whole(1..=LARGEST_VIEW));
    Some(Vec2::new(width? as f32, height? as f32))
}

fn bounds(node: Node) -> Option<Aabb> {
    if node.children().count() == 2 && node.children().all(|side| side.kind() != Kind::Tuple) {
        return Some(Aabb { min: Vec2::ZERO, max: node.vector(POSITIVE)? });
    }
    let [x, y, width, height] = node.values("(x, y, width, height)")?;
    let min = Vec2::new(x.within(COORDINATE)?, y.within(COORDINATE)?);
    Some(Aabb { min, max: min + Vec2::new(width.within(POSITIVE)?, height.within(POSITIVE)?) })
}

fn projection(node: Node) -> Option<Mat2> {
    node.variant("projection", &["Isometric"])?;
    let [tile, cell] = node.fields(["tile", "cell"])?;
    let tile = tile.and_then(|node| node.vector(POSITIVE)).unwrap_or(Vec2::new(64.0, 32.0));
    let step = tile / 2.0 / cell.and_then(|node| node.within(POSITIVE)).unwrap_or(32.0);
    Some(Mat2::from_cols(step, Vec2::new(-step.x, step.y)))
}
