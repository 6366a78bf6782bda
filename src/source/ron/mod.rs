//! RON as a tree in which every value knows where it was written.
//!
//! serde's data model has no positions and stops at the first mistake. Levels need both a position for every value
//! (for messages, reload and write-back) and all of their mistakes in one run, so they are read through this tree.
//! Whoever reads a [`Node`] wrongly gets `None`, and the [`Document`] keeps the message.

mod balance;
mod ledger;
mod literal;
mod node;
mod parse;
mod read;
mod token;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

pub use ledger::Ledger;
pub use node::Node;

use super::{Diagnostic, Problem, Severity, Site, SourceFile, Span};

/// What a file costs however small it is, so that the number of files has a limit too.
const FILE_COST: usize = 16 << 10;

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
    /// What the parser could not read, and has reported. Nothing more is said of it.
    Broken,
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
    ledger: Arc<Ledger>,
    messages: Mutex<Vec<Diagnostic>>,
    /// What misspelt words, by their index, are taken to mean, so that one slip gives one message.
    corrections: Mutex<FxHashMap<u32, &'static str>>,
    has_corrections: AtomicBool,
}

impl Document {
    /// Parses a file that stands alone, whose spans will carry `number`.
    pub fn parse(file: Arc<SourceFile>, number: u32) -> Self {
        Self::parse_in(&Arc::default(), file, number)
    }

    /// Parses one of the files that share a `ledger`.
    pub fn parse_in(ledger: &Arc<Ledger>, file: Arc<SourceFile>, number: u32) -> Self {
        let (items, slips) = parse::parse(&file.text);
        // The nodes count for half, since they are freed once their level is compiled.
        let cost = FILE_COST + file.text.len() + size_of_val(&items[..]) / 2;
        let (messages, corrections, has_corrections) = Default::default();
        let document = Self { file, number, items, ledger: ledger.clone(), messages, corrections, has_corrections };
        slips.into_iter().for_each(|(range, problem)| document.report(Severity::Error, document.span(range), problem));
        document.spend(document.span(0..0), cost);
        document
    }

    /// The file's one value, unless its syntax is beyond reading.
    pub fn root(&self) -> Option<Node<'_>> {
        (!self.items.is_empty()).then_some(Node { document: self, index: 0 })
    }

    /// Whether reading has been given up, after many errors or at a limit.
    #[inline]
    pub fn is_swamped(&self) -> bool {
        self.ledger.is_closed()
    }

    /// Hands over the messages so far, in order of position.
    pub fn take_messages(&self) -> Vec<Diagnostic> {
        let mut messages = std::mem::take(&mut *lock(&self.messages));
        messages.sort_by_key(|message| message.site.as_ref().map_or(usize::MAX, |site| site.range.start));
        messages
    }

    /// Adds a message, unless the place has one: an inherited rule is read once for each heir.
    pub fn report(&self, severity: Severity, span: Span, problem: Problem) {
        let mut messages = lock(&self.messages);
        if self.is_swamped() || (severity == Severity::Warning && messages.len() >= ledger::MOST_MESSAGES) {
            return;
        }
        let is_here = |known: &Diagnostic| known.site.as_ref().is_some_and(|site| site.range == span.range());
        let is_new = !messages.iter().any(|known| is_here(known) && (known.is_error() || known.severity == severity));
        if is_new {
            let site = Some(Site { file: self.file.clone(), range: span.range() });
            messages.push(Diagnostic { severity, problem, site });
        }
        if severity == Severity::Error {
            messages.extend(self.ledger.count_error(is_new));
        }
    }

    #[inline]
    fn spend(&self, span: Span, bytes: usize) -> Option<()> {
        self.ledger.spend(bytes).map_err(|problem| self.give_up(span, problem)).ok()
    }

    #[cold]
    fn give_up(&self, span: Span, problem: Problem) {
        self.report(Severity::Error, span, problem);
        self.ledger.close();
    }

    fn has_error_in(&self, span: Span) -> bool {
        let is_inside = |site: &Site| span.range().contains(&site.range.start);
        lock(&self.messages).iter().any(|message| message.is_error() && message.site.as_ref().is_some_and(is_inside))
    }

    fn correct(&self, index: u32, word: &'static str) {
        lock(&self.corrections).insert(index, word);
        self.has_corrections.store(true, Relaxed);
    }

    #[inline]
    fn correction(&self, index: u32) -> Option<&'static str> {
        self.has_corrections.load(Relaxed).then(|| lock(&self.corrections).get(&index).copied())?
    }

    fn span(&self, range: std::ops::Range<usize>) -> Span {
        Span { file: self.number, start: range.start as u32, end: range.end as u32 }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
