//! The text of one collider or placement, changed a number at a time.

use glam::Vec2;

use crate::source::ron::{Kind, Node};
use crate::source::splice::{self, Step};

/// A piece of RON. A change that does not fit its form leaves it as it is.
#[derive(Clone)]
pub(in crate::editor) struct Value(pub String);

impl Value {
    pub fn read<T>(&self, route: &[Step], read: impl FnOnce(Node) -> Option<T>) -> Option<T> {
        read(splice::find(splice::parse(&self.0).root()?, route)?.present()?)
    }

    pub fn has(&self, route: &[Step]) -> bool {
        self.read(route, |_| Some(())).is_some()
    }

    /// The plain number at the end of a route.
    pub fn number(&self, route: &[Step]) -> Option<f32> {
        self.read(route, plain_number)
    }

    pub fn change(&mut self, change: impl FnOnce(Node) -> Option<String>) {
        if let Some(text) = splice::parse(&self.0).root().and_then(change) {
            self.0 = text;
        }
    }

    /// Writes a number, unless it is there already, or is the `default` and left out, or an expression is there.
    pub fn set_number(&mut self, route: &[Step], new: f32, default: f32) {
        self.change(|root| {
            let node = splice::find(root, route).and_then(Node::present);
            let old = node.map_or(Some(default), plain_number)?;
            let text = splice::number(new, node.map_or("", Node::written));
            (splice::number(old, "") != splice::number(new, "")).then(|| splice::set(root, route, &text))?
        });
    }

    /// The same for each of a pair.
    pub fn set_pair(&mut self, route: &[Step], new: Vec2, default: Vec2) {
        if self.has(route) {
            (0..2).for_each(|axis| self.set_number(&within(route, Step::Item(axis)), new[axis], default[axis]));
        } else if pair(new) != pair(default) {
            self.change(|root| splice::set(root, route, &pair(new)));
        }
    }

    /// Adds to each of a pair.
    pub fn add_to_pair(&mut self, route: &[Step], more: Vec2, default: Vec2) {
        let old = [0, 1].map(|axis| self.number(&within(route, Step::Item(axis))).unwrap_or(default[axis]));
        self.set_pair(route, Vec2::from(old) + more, default);
    }
}

pub(in crate::editor) fn plain_number(node: Node) -> Option<f32> {
    (node.kind() == Kind::Number).then(|| Some(node.number()? as f32))?
}

pub(super) fn within(route: &[Step], step: Step) -> Vec<Step> {
    [route, &[step]].concat()
}

pub(super) fn pair(point: Vec2) -> String {
    format!("({}, {})", splice::number(point.x, ""), splice::number(point.y, ""))
}
