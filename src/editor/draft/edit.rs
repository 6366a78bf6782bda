//! An edit names the values that it changes by their routes, not their bytes, so it still applies after other parts of
//! the file have changed.

use std::path::PathBuf;

use super::trace::Trace;
use crate::source::ron::{Kind, Node};
use crate::source::splice::{self, Step};
use crate::source::{Problem, SourceFile};

/// One step of undo: a change to a few values of one file.
#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub(super) path: PathBuf,
    /// What it changes, as in "the collider of `ship`".
    pub(super) subject: String,
    pub(super) changes: Vec<Change>,
    trace: Trace,
}

/// A value that is replaced, added or removed.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Change {
    pub route: Vec<Step>,
    pub before: Option<String>,
    pub after: Option<String>,
}

impl Edit {
    pub(super) fn new(file: &SourceFile, subject: String, changes: impl IntoIterator<Item = Change>) -> Self {
        let changes = changes.into_iter().filter(|change| change.before != change.after).collect();
        Self { path: file.path.clone(), subject, changes, trace: Trace::default() }
    }

    pub(super) fn inverse(&self) -> Self {
        let back =
            |change: &Change| Change { before: change.after.clone(), after: change.before.clone(), ..change.clone() };
        Self { changes: self.changes.iter().rev().map(back).collect(), trace: self.trace.inverse(), ..self.clone() }
    }

    /// The text after this edit, unless a value that it changes is no longer as it was.
    pub(super) fn apply(&self, text: &str) -> Option<String> {
        let change = |text: String, change: &Change| change.apply(splice::parse(&text).root()?);
        self.trace.apply(text, || self.changes.iter().try_fold(text.to_owned(), change))
    }

    /// Why it does not apply.
    pub(super) fn conflict(&self) -> Problem {
        let problem =
            Problem::new(format!("{} has changed in `{}` since it was edited here", self.subject, self.path.display()));
        match self.changes.iter().find_map(|change| change.after.as_ref()) {
            Some(after) => {
                problem.help(format!("drop the edit, which was `{after}`, or take back the change in the file"))
            }
            None => problem.help("drop the edit, which deleted it, or take back the change in the file"),
        }
    }
}

/// Applies every edit that still can be, and gives the others.
pub(super) fn apply_all<'a>(text: &mut String, edits: impl IntoIterator<Item = &'a Edit>) -> Vec<Edit> {
    edits.into_iter().filter(|edit| edit.apply(text).map(|new| *text = new).is_none()).cloned().collect()
}

impl Change {
    /// Gives a new value to whatever is at the end of a route, or adds it there.
    pub fn to(root: Node, route: Vec<Step>, after: String) -> Self {
        Self { before: splice::find(root, &route).map(|node| node.written().into()), after: Some(after), route }
    }

    fn apply(&self, root: Node) -> Option<String> {
        let (last, above) = self.route.split_last()?;
        let Some(before) = &self.before else {
            let is_free = matches!(last, Step::Item(_)) || splice::find(root, &self.route).is_none();
            return is_free.then(|| splice::add(root, above, last, self.after.as_ref()?))?;
        };
        let mut route = self.route.clone();
        // Others may have come and gone around a placement. A grid's row is nothing without its index.
        if let ([Step::Field(_)], &Step::Item(index)) = (above, last) {
            let items = splice::find(root, above).filter(|list| list.kind() == Kind::List)?.children().enumerate();
            let alike = items.filter(|(_, item)| item.written() == before).map(|(at, _)| at);
            route[1] = Step::Item(alike.min_by_key(|at| at.abs_diff(index))?);
        }
        let old = splice::find(root, &route).filter(|node| node.written() == before)?;
        self.after.as_ref().map_or_else(|| splice::remove(root, &route), |after| Some(splice::replace(old, after)))
    }
}
