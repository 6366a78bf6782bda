//! One value of a document: finding its parts, and reporting on it.

use std::ops::Range;

use super::{Document, Item, Kind, literal};
use crate::source::{Problem, Severity, Span, excerpt};

/// One value of a [`Document`].
#[derive(Clone, Copy)]
pub struct Node<'a> {
    pub(super) document: &'a Document,
    pub(super) index: u32,
}

impl<'a> Node<'a> {
    fn item(self) -> &'a Item {
        &self.document.items[self.index as usize]
    }

    /// The file that it is in.
    pub fn document(self) -> &'a Document {
        self.document
    }

    /// What sort of value it is.
    pub fn kind(self) -> Kind {
        self.item().kind
    }

    /// Where it is written.
    pub fn span(self) -> Span {
        self.document.span(self.item().start as usize..self.item().end as usize)
    }

    /// Its text, exactly as written.
    pub fn written(self) -> &'a str {
        &self.document.file.text[self.span().range()]
    }

    /// The word that it is, or the one before its brackets. Empty if there is none.
    pub fn name(self) -> &'a str {
        self.document.correction(self.index).unwrap_or_else(|| self.written_name())
    }

    fn written_name(self) -> &'a str {
        let written = self.written();
        match self.kind() {
            Kind::Word => written.strip_prefix("r#").unwrap_or(written),
            Kind::Tuple | Kind::Fields => {
                written.split(|c: char| c.is_whitespace() || "({/".contains(c)).next().unwrap_or("")
            }
            _ => "",
        }
    }

    /// What its brackets hold. Keys and values come by turns.
    pub fn children(self) -> impl Iterator<Item = Self> + Clone {
        let within = move |index| (index < self.item().next).then_some(Self { index, ..self });
        std::iter::successors(within(self.index + 1), move |child| within(child.item().next))
    }

    /// Itself and all that it holds, at any depth.
    pub fn descendants(self) -> impl ExactSizeIterator<Item = Self> {
        (self.index..self.item().next).map(move |index| Self { index, ..self })
    }

    /// Its keys with their values, if it is a map or has named fields.
    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children().take_while(move |_| matches!(self.kind(), Kind::Map | Kind::Fields));
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// Its name as the key of a field, even if it is wrongly in quotes.
    pub fn key(self) -> &'a str {
        match self.name() {
            "" if self.kind() == Kind::Text => self.written().trim_matches('"'),
            name => name,
        }
    }

    /// The value of a named field, even if that is `None`.
    pub fn field(self, name: &str) -> Option<Self> {
        self.pairs().find(|(key, _)| key.key() == name).map(|(_, value)| value)
    }

    /// Itself, unless it is the word `None`.
    pub fn present(self) -> Option<Self> {
        (self.kind() != Kind::Word || self.written() != "None").then_some(self)
    }

    /// Reports an error here. A value in brackets is marked by its name.
    #[cold]
    pub fn error<T>(self, problem: Problem) -> Option<T> {
        if self.kind() != Kind::Broken {
            self.document.report(Severity::Error, self.mark(), problem);
        }
        None
    }

    /// Reports an error at some bytes of this text's value.
    #[cold]
    pub fn error_inside<T>(self, range: Range<usize>, problem: Problem) -> Option<T> {
        self.document.report(Severity::Error, self.span_inside(range), problem);
        None
    }

    /// Where some bytes of this text's value are written.
    pub fn span_inside(self, range: Range<usize>) -> Span {
        let at = |byte| self.item().start as usize + literal::offset(self.written(), byte);
        if self.kind() == Kind::Text { self.document.span(at(range.start)..at(range.end)) } else { self.mark() }
    }

    /// Reports a limit that is passed here, and ends the reading.
    #[cold]
    pub fn give_up(self, problem: Problem) {
        self.document.give_up(self.mark(), problem);
    }

    /// Whether an error has been reported in it.
    pub fn has_errors(self) -> bool {
        self.kind() == Kind::Broken || self.document.has_error_in(self.span())
    }

    /// Counts memory that it will take once compiled. Past the limit that is reported, and reading ends.
    #[inline]
    pub fn spend(self, bytes: usize) -> Option<()> {
        self.document.spend(self.span(), bytes)
    }

    /// Reports a warning here.
    pub fn warn(self, problem: Problem) {
        self.document.report(Severity::Warning, self.mark(), problem);
    }

    /// The value, or `None` once its problem is reported here.
    pub fn check<T>(self, result: Result<T, Problem>) -> Option<T> {
        result.map_or_else(|problem| self.error(problem), Some)
    }

    fn mark(self) -> Span {
        let (span, name) = (self.span(), self.written_name());
        if name.is_empty() || self.kind() == Kind::Word {
            span
        } else {
            Span { end: span.start + name.len() as u32, ..span }
        }
    }

    /// Reports that something else should stand here.
    #[cold]
    pub fn expected<T>(self, wanted: &str, help: impl Into<String>) -> Option<T> {
        let found = match self.kind() {
            Kind::Text => "a text".into(),
            Kind::List => "a list".into(),
            Kind::Map => "curly brackets".into(),
            _ => format!("`{}`", excerpt(self.written())),
        };
        self.error(Problem::new(format!("expected {wanted}, found {found}")).help(help))
    }
}
