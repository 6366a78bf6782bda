//! Reading a node as what it should be, or saying why it is not.

use std::borrow::Cow;
use std::ops::{Range, RangeInclusive};

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{Document, Item, Kind, literal};
use crate::source::{Problem, Severity, Span};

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
        let written = self.written();
        match self.kind() {
            Kind::Word => written.strip_prefix("r#").unwrap_or(written),
            Kind::Tuple | Kind::Fields => {
                written.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or("")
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
    pub fn descendants(self) -> impl Iterator<Item = Self> {
        (self.index..self.item().next).map(move |index| Self { index, ..self })
    }

    /// Its keys with their values, if it is a map or has named fields.
    pub fn pairs(self) -> impl Iterator<Item = (Self, Self)> {
        let mut children = self.children().take_while(move |_| matches!(self.kind(), Kind::Map | Kind::Fields));
        std::iter::from_fn(move || children.next().zip(children.next()))
    }

    /// Its name as the key of a field. Quotes around it were reported by the parser.
    pub fn key(self) -> &'a str {
        if self.kind() == Kind::Text { self.written().trim_matches('"') } else { self.name() }
    }

    /// The value of a named field, even if that is `None`.
    pub fn field(self, name: &str) -> Option<Self> {
        self.pairs().find(|(key, _)| self.kind() == Kind::Fields && key.key() == name).map(|(_, value)| value)
    }

    /// Itself, unless it is the word `None`.
    pub fn present(self) -> Option<Self> {
        (self.kind() != Kind::Word || self.written() != "None").then_some(self)
    }

    /// Reports an error here. A value in brackets is marked by its name.
    #[cold]
    pub fn error<T>(self, problem: Problem) -> Option<T> {
        self.document.report(Severity::Error, self.mark(), problem);
        None
    }

    /// Reports an error at some bytes of this text's value.
    #[cold]
    pub fn error_inside<T>(self, range: Range<usize>, problem: Problem) -> Option<T> {
        let at = |byte| self.item().start as usize + literal::offset(self.written(), byte);
        self.document.report(Severity::Error, self.document.span(at(range.start)..at(range.end)), problem);
        None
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
        let (span, name) = (self.span(), self.name());
        if name.is_empty() { span } else { Span { end: span.start + name.len() as u32, ..span } }
    }

    /// Reports that something else should stand here.
    #[cold]
    pub fn expected<T>(self, wanted: &str, help: impl Into<String>) -> Option<T> {
        let found = match self.kind() {
            Kind::Text => "a text".into(),
            Kind::List => "a list".into(),
            Kind::Map => "`{ }`".into(),
            Kind::Tuple | Kind::Fields => format!("`{}(...)`", self.name()),
            _ => format!("`{}`", self.written().chars().take(40).collect::<String>()),
        };
        self.error(Problem::new(format!("expected {wanted}, found {found}")).help(help))
    }

    /// A finite number.
    pub fn number(self) -> Option<f64> {
        match literal::number(self.written()) {
            Some(number) if number.is_finite() => Some(number),
            Some(_) => self.error(Problem::new("a number must be finite").help("write one such as `0` or `1.5`")),
            None if self.kind() == Kind::Text => self.expected("a number", "this takes no expression: drop the quotes"),
            None => self.expected("a number", "write one such as `32` or `0.5`, with no unit"),
        }
    }

    /// A number in a range.
    pub fn within(self, range: RangeInclusive<f32>) -> Option<f32> {
        let (number, (low, high)) = (self.number()? as f32, range.clone().into_inner());
        if range.contains(&number) {
            return Some(number);
        }
        let cause = if low >= 0.0 && number < 0.0 { "cannot be negative" } else { "is out of range" };
        self.error(Problem::new(format!("this number {cause}")).help(format!("write one from {low} to {high}")))
    }

    /// A whole number in a range. `3.0` counts.
    pub fn whole(self, range: RangeInclusive<u64>) -> Option<u64> {
        let number = self.number()?;
        let exact = literal::integer(self.written()).or((number.fract() == 0.0).then_some(number as i128));
        exact.and_then(|whole| u64::try_from(whole).ok()).filter(|whole| range.contains(whole)).or_else(|| {
            let (low, high) = range.into_inner();
            self.expected("a whole number in range", format!("write one from {low} to {high}"))
        })
    }

    /// `true` or `false`.
    pub fn flag(self) -> Option<bool> {
        let parsed = self.written().parse().ok();
        parsed.or_else(|| self.expected("`true` or `false`", "write it in lower case, with no quotes"))
    }

    /// A text in double quotes.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match self.kind() {
            Kind::Text => self.unquoted(),
            Kind::Word | Kind::Char | Kind::Number => {
                let bare = self.written().trim_matches('\'');
                self.expected("a text", format!("put it in double quotes: `\"{bare}\"`"))
            }
            _ => self.expected("a text", "write one in double quotes"),
        }
    }

    /// One character, in single or double quotes.
    pub fn character(self) -> Option<char> {
        let text = if matches!(self.kind(), Kind::Char | Kind::Text) { self.unquoted()? } else { "".into() };
        text.parse().ok().or_else(|| self.expected("one character", "write it in single quotes, as in `'#'`"))
    }

    fn unquoted(self) -> Option<Cow<'a, str>> {
        let report = |offset| {
            let start = self.item().start as usize + offset;
            let problem = Problem::new("a backslash starts an escape, and this one is unknown")
                .help("separate folders with `/`; for a backslash itself write `\\\\`");
            self.document.report(Severity::Error, self.document.span(start..start + 1), problem);
        };
        literal::text(self.written()).map_err(report).ok()
    }

    /// The items of a list. If it is none, that is reported and there are no items.
    pub fn list(self) -> impl Iterator<Item = Self> {
        let is_list = self.kind() == Kind::List;
        if !is_list {
            self.expected::<()>("a list", "put the items in square brackets, even if there is only one: `[...]`");
        }
        self.children().take_while(move |_| is_list)
    }

    /// The items of a list, or else the one value that it is.
    pub fn one_or_list(self) -> impl Iterator<Item = Self> {
        let is_list = self.kind() == Kind::List;
        self.children().take_while(move |_| is_list).chain((!is_list).then_some(self))
    }

    /// The entries of a map, each with its key as `read` gives it. A key that comes twice is reported.
    pub fn entries<K: Clone + Eq + std::hash::Hash>(self, read: impl Fn(Self) -> Option<K>) -> Vec<(K, Self, Self)> {
        if self.kind() != Kind::Map {
            return self.expected("a map", "write `{ \"name\": value, ... }`, in curly brackets").unwrap_or_default();
        }
        let mut seen = FxHashSet::default();
        let entry = |(key, value): (Self, Self)| match read(key)? {
            name if seen.insert(name.clone()) => Some((name, key, value)),
            _ => key.error(Problem::new(format!("{} is defined twice", key.written())).help("rename or remove one")),
        };
        self.pairs().filter_map(entry).collect()
    }

    /// Exactly `N` unnamed values in round brackets. `usage` shows how it is written.
    pub fn values<const N: usize>(self, usage: &str) -> Option<[Self; N]> {
        let mut children = self.children();
        let found = [(); N].map(|()| children.next());
        let bracketed = self.kind() == Kind::Tuple || (N == 0 && self.kind() == Kind::Word);
        if bracketed && children.next().is_none() && found.iter().all(Option::is_some) {
            return Some(found.map(|child| child.unwrap_or(self)));
        }
        let wanted = match N {
            0 => "no values".into(),
            1 => "one unnamed value in round brackets".into(),
            _ => format!("{N} unnamed values in round brackets"),
        };
        self.error(Problem::new(format!("expected {wanted}")).help(format!("write `{usage}`")))
    }

    /// A pair of numbers, each in a range.
    pub fn vector(self, range: RangeInclusive<f32>) -> Option<Vec2> {
        let [x, y] = self.values("(x, y)")?.map(|part| part.within(range.clone()));
        Some(Vec2::new(x?, y?))
    }

    /// Whether it is round brackets that hold named fields or nothing. If not, that is reported.
    pub fn has_fields(self, example: &str) -> bool {
        let (name, first) = (self.name(), self.children().next());
        let help = match (self.kind(), first.map(Self::kind)) {
            (Kind::Fields, _) | (Kind::Tuple, None) => return true,
            (Kind::Word, _) => format!("add brackets, even if they are empty: `{name}()` or `{name}({example}: ...)`"),
            (Kind::Tuple, Some(Kind::Fields)) => format!("one pair of brackets is enough: `{name}({example}: ...)`"),
            (Kind::Map, _) => {
                format!("this is RON, not JSON: write `({example}: ...)`, with no quotes around the names")
            }
            _ => format!("name each value, as in `{name}({example}: ...)`"),
        };
        self.expected::<()>("named fields in round brackets", help).is_some()
    }

    /// The values of the `known` fields, in that order, and whether it has no others and none twice.
    pub fn some_fields<const N: usize>(self, known: [&str; N]) -> ([Option<Self>; N], bool) {
        let (mut values, mut sound) = ([None; N], self.has_fields(known[0]));
        for (key, value) in self.pairs().take_while(|_| self.kind() == Kind::Fields) {
            let name = key.key();
            let problem = match known.iter().position(|&known| known == name) {
                Some(index) if values[index].replace(value).is_none() => continue,
                Some(_) => Problem::new(format!("`{name}` is given twice")).help("remove one"),
                None => Problem::unknown("field", name, known),
            };
            key.error::<()>(problem);
            sound = false;
        }
        (values.map(|value| value.and_then(Self::present)), sound)
    }

    /// The values of the `known` fields, in that order, if it has no others.
    pub fn fields<const N: usize>(self, known: [&str; N]) -> Option<[Option<Self>; N]> {
        let (values, sound) = self.some_fields(known);
        sound.then_some(values)
    }

    /// One of its fields that has no default.
    pub fn require(self, field: Option<Self>, usage: &str) -> Option<Self> {
        let name = usage.split(':').next().unwrap_or(usage);
        field.or_else(|| self.error(Problem::new(format!("`{name}` is missing")).help(format!("add `{usage}`"))))
    }

    /// The name that it is, or that stands before its brackets, if that is one of the `known` of its `kind`.
    pub fn variant(self, kind: &str, known: &[&str]) -> Option<&'a str> {
        let (name, known) = (self.name(), known.iter().copied());
        if known.clone().any(|known| known == name) {
            return Some(name);
        }
        let problem = Problem::unknown(kind, if name.is_empty() { self.key() } else { name }, known);
        match self.kind() {
            _ if !name.is_empty() => self.error(problem),
            Kind::Text => self.expected("a word with no quotes", problem.help.unwrap_or_default()),
            _ => self.expected(&format!("the name of the {kind}"), problem.help.unwrap_or_default()),
        }
    }

    /// The meaning of the word that it is.
    pub fn choice<T: Copy, const N: usize>(self, kind: &str, words: [(&str, T); N]) -> Option<T> {
        let name = self.variant(kind, &words.map(|(word, _)| word))?;
        self.values::<0>(name)?;
        words.iter().find(|&&(word, _)| word == name).map(|&(_, meaning)| meaning)
    }
}
