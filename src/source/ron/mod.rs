//! RON as a tree in which every value knows where it was written.
//!
//! serde's data model has no positions and stops at the first mistake. Levels need both a position for every value
//! (for messages, reload and write-back) and all of their mistakes in one run, so they are read through this tree.
//! Whoever reads a [`Node`] wrongly gets `None`, and the [`Document`] keeps the message.

mod literal;
mod node;
mod parse;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use node::Node;

use super::{Diagnostic, Problem, Severity, Site, SourceFile, Span};

/// Past this many messages for one file, more would not be read.
const MOST_MESSAGES: usize = 100;

/// What sort of value a node is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// `1.5`
    Number,
    /// `"text"`
    Text,
    /// `'c'`
    Char,
    /// `true` or `Slide`, or the name of a field.
    Word,
    /// `(1, 2)` or `Bounce(1)`, or empty brackets.
    Tuple,
    /// `(x: 1)` or `Circle(radius: 1)`. Its children are names and values by turns.
    Fields,
    /// `[1, 2]`
    List,
    /// `{"a": 1}`. Its children are keys and values by turns.
    Map,
}

/// A node. Its descendants follow it in the document, depth first.
#[derive(Clone, Copy)]
struct Item {
    kind: Kind,
    start: u32,
    end: u32,
    /// The index after its last descendant.
    next: u32,
}

/// A parsed file, and the messages about it.
pub struct Document {
    /// Its text.
    pub file: Arc<SourceFile>,
    number: u32,
    items: Vec<Item>,
    messages: Mutex<Vec<Diagnostic>>,
}

impl Document {
    /// Parses a file, whose spans will carry `number`. Slips with only one meaning are reported and read past.
    pub fn parse(file: Arc<SourceFile>, number: u32) -> Self {
        let mut document = Self { file, number, items: Vec::new(), messages: Mutex::default() };
        document.items = parse::items(&document).unwrap_or_default();
        document
    }

    /// The file's one value, unless its syntax is beyond reading.
    pub fn root(&self) -> Option<Node<'_>> {
        (!self.items.is_empty()).then_some(Node { document: self, index: 0 })
    }

    /// Whether it has so many messages that looking for more is a waste.
    pub fn is_swamped(&self) -> bool {
        self.lock().iter().filter(|message| message.is_error()).count() >= MOST_MESSAGES
    }

    /// Hands over the messages so far, in order of position.
    pub fn take_messages(&self) -> Vec<Diagnostic> {
        let mut messages = std::mem::take(&mut *self.lock());
        messages.sort_by_key(|message| message.site.as_ref().map(|site| site.range.start));
        messages
    }

    /// Adds a message, unless the place has one: an inherited rule is read once for each heir.
    pub fn report(&self, severity: Severity, span: Span, problem: Problem) {
        let mut messages = self.lock();
        let alike = |known: &&Diagnostic| known.severity == severity;
        let here = |known: &Diagnostic| known.site.as_ref().is_some_and(|site| site.range == span.range());
        if messages.iter().filter(alike).count() < MOST_MESSAGES && !messages.iter().filter(alike).any(here) {
            let site = Some(Site { file: self.file.clone(), range: span.range() });
            messages.push(Diagnostic { severity, problem, site });
        }
    }

    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span { file: self.number, start: range.start as u32, end: range.end as u32 }
    }

    fn lock(&self) -> MutexGuard<'_, Vec<Diagnostic>> {
        self.messages.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
