//! Reading a node as what it should be, or saying why it is not.
//!
//! Where a mistake has one likely meaning, it is reported and the node is then read as if it said that.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use glam::Vec2;
use rustc_hash::FxHashSet;

use super::{Kind, Node, literal};
use crate::source::problem::meant;
use crate::source::{Problem, Severity, excerpt};

impl<'a> Node<'a> {
    /// A finite number.
    pub fn number(self) -> Option<f64> {
        let written = self.written();
        let help = match (literal::number(written), self.kind()) {
            (Some(number), _) if number.is_finite() => return Some(number),
            (Some(_), _) => return self.error(Problem::new("a number must be finite").help("write one such as `1.5`")),
            (_, Kind::Text) if literal::number(self.key()).is_some() => "drop the quotes",
            (_, Kind::Text) => "this is fixed when the level loads, so it takes no expression",
            (_, Kind::Number) => "write the number alone; the units are pixels, seconds and degrees",
            _ => "write one such as `32` or `0.5`",
        };
        self.expected("a number", help)
    }

    /// A number in a range.
    pub fn within(self, range: RangeInclusive<f32>) -> Option<f32> {
        self.confine(self.number()?, range)
    }

    /// The `number` that it stands for, if that is in a range.
    pub fn confine(self, number: f64, range: RangeInclusive<f32>) -> Option<f32> {
        let (number, (low, high)) = (number as f32, range.clone().into_inner());
        let (cause, help) = match number {
            _ if range.contains(&number) => return Some(number),
            ..0.0 if low == 0.0 => ("this number cannot be negative", "write 0 or more".into()),
            ..=0.0 if low > 0.0 => ("this number must be above 0", format!("write {low} or more")),
            _ => ("this number is out of range", format!("the limit is from {low} to {high}")),
        };
        self.error(Problem::new(cause).help(help))
    }

    /// A whole number in a range. `3.0` counts.
    pub fn whole(self, range: RangeInclusive<u64>) -> Option<u64> {
        let number = self.number()?;
        let exact = literal::integer(self.written()).or((number.fract() == 0.0).then_some(number as i128));
        exact.and_then(|whole| u64::try_from(whole).ok()).filter(|whole| range.contains(whole)).or_else(|| {
            let cause = match exact {
                None => "this number must be whole",
                Some(..0) => "this number cannot be negative",
                Some(_) => "this number is out of range",
            };
            self.error(Problem::new(cause).help(match range.into_inner() {
                (low, high) if number < high as f64 => format!("write a whole number, {low} or more"),
                (low, high) => format!("the limit is from {low} to {high}"),
            }))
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
            _ if self.document.is_swamped() => None,
            Kind::Text => self.unquoted(),
            Kind::Word | Kind::Char | Kind::Number => {
                let bare = self.written().trim_matches('\'');
                self.expected("a text", format!("put it in double quotes: `\"{}\"`", excerpt(bare)))
                    .or(Some(bare.into()))
            }
            _ => self.expected("a text", "write one in double quotes"),
        }
    }

    /// One character, in single or double quotes.
    pub fn character(self) -> Option<char> {
        let is_quoted = matches!(self.kind(), Kind::Char | Kind::Text);
        let character = if is_quoted { self.unquoted()?.parse().ok() } else { self.written().parse().ok() };
        if !is_quoted || character.is_none() {
            self.expected::<()>("one character in quotes", format!("write `'{}'`", character.unwrap_or('#')));
        }
        character
    }

    fn unquoted(self) -> Option<Cow<'a, str>> {
        let report = |offset| {
            let start = self.span().start as usize + offset;
            let problem = Problem::new("a backslash starts an escape, and this one is unknown")
                .help("separate folders with `/`; for a backslash itself write `\\\\`");
            self.document.report(Severity::Error, self.document.span(start..start + 1), problem);
        };
        literal::text(self.written()).map_err(report).ok()
    }

    /// The items of a list.
    pub fn list(self) -> impl Iterator<Item = Self> {
        let (kind, first) = (self.kind(), self.children().next().map(Self::kind));
        let has_wrong_brackets = kind == Kind::Tuple && self.name().is_empty() && first != Some(Kind::Number);
        let is_lone_item = !has_wrong_brackets && !matches!(kind, Kind::List | Kind::Map | Kind::Broken);
        if is_lone_item {
            let help =
                format!("put it in square brackets, even if it is the only one: `[{}]`", excerpt(self.written()));
            self.expected::<()>("a list", help);
        } else if kind != Kind::List {
            self.expected::<()>("a list", "use square brackets: `[...]`");
        }
        let items = self.children().take_while(move |_| kind == Kind::List || has_wrong_brackets);
        items.chain(is_lone_item.then_some(self)).take_while(move |_| !self.document.is_swamped())
    }

    /// The items of a list, or else the one value that it is.
    pub fn one_or_list(self) -> impl Iterator<Item = Self> {
        let is_list = self.kind() == Kind::List;
        let items = self.children().take_while(move |_| is_list).chain((!is_list).then_some(self));
        items.take_while(move |_| !self.document.is_swamped())
    }

    /// The entries of a map, each with its key as `read` gives it. A key that comes twice is reported.
    pub fn entries<K: Clone + Eq + std::hash::Hash>(self, read: impl Fn(Self) -> Option<K>) -> Vec<(K, Self, Self)> {
        if self.kind() != Kind::Map {
            self.expected::<()>("a map", "write `{ \"name\": value, ... }`, in curly brackets");
        }
        let mut seen = FxHashSet::default();
        let entry = |(key, value): (Self, Self)| match read(key)? {
            name if seen.insert(name.clone()) => Some((name, key, value)),
            name => {
                let (first, _) = self.pairs().find(|&(key, _)| read(key).as_ref() == Some(&name))?;
                let problem = Problem::new(format!("`{}` is defined twice", excerpt(key.written())));
                key.error(problem.help(format!("rename or remove this one, or the one on line {}", first.line())))
            }
        };
        self.pairs().take_while(|_| !self.document.is_swamped()).filter_map(entry).collect()
    }

    fn line(self) -> usize {
        self.document.file.text.as_bytes()[..self.span().start as usize].iter().filter(|&&byte| byte == b'\n').count()
            + 1
    }

    /// Exactly `N` unnamed values in round brackets. `usage` shows how it is written.
    pub fn values<const N: usize>(self, usage: &str) -> Option<[Self; N]> {
        let mut children = self.children();
        let found = [(); N].map(|()| children.next());
        let bracketed = self.kind() == Kind::Tuple || (N == 0 && self.kind() == Kind::Word);
        if bracketed && children.next().is_none() && found.iter().all(Option::is_some) {
            return Some(found.map(|child| child.unwrap_or(self)));
        }
        if self.kind() == Kind::Tuple && self.has_errors() {
            return None;
        }
        let (name, help) = (usage.split('(').next().unwrap_or(usage), format!("write `{usage}`"));
        let wanted = match (N, self.kind()) {
            (0, _) => "no values".into(),
            (1, Kind::Fields) => "one value with no name".into(),
            (1, _) => "one value in round brackets".into(),
            (_, Kind::Fields) => format!("{N} values with no names"),
            _ => format!("{N} values in round brackets"),
        };
        match name {
            "" => self.expected(&wanted, help),
            _ => self.error(Problem::new(format!("`{name}` takes {wanted}")).help(help)),
        }
    }

    /// A pair of numbers, each in a range.
    pub fn vector(self, range: RangeInclusive<f32>) -> Option<Vec2> {
        let [x, y] = self.values("(x, y)")?.map(|part| part.within(range.clone()));
        Some(Vec2::new(x?, y?))
    }

    /// Whether it is round brackets that hold named fields or nothing. If not, that is reported.
    pub fn has_fields(self, example: &str) -> bool {
        if self.kind() == Kind::Fields {
            return true;
        }
        let (name, mut values) = (self.name(), self.children());
        let shown = |node: Self| excerpt(node.written());
        let (cause, help) = match (self.kind(), values.next(), values.next()) {
            (Kind::Tuple, None, _) => return true,
            (Kind::Tuple, ..) if self.has_errors() => return false,
            (Kind::Word, ..) if name.starts_with(char::is_uppercase) => (
                format!("`{name}` needs round brackets"),
                format!("add them, even if they are empty: `{name}()` or `{name}({example}: ...)`"),
            ),
            (Kind::Tuple, Some(inner), None) if inner.kind() == Kind::Fields && inner.name().is_empty() => {
                ("one pair of round brackets is enough".into(), format!("write `{name}{}`", shown(inner)))
            }
            (Kind::Tuple, Some(only), None) => {
                ("this value needs its name".into(), format!("write `{name}({example}: {})`", shown(only)))
            }
            (Kind::Tuple, Some(x), Some(y)) if example == "size" => {
                ("these values need a name".into(), format!("write `{name}(size: ({}, {}))`", shown(x), shown(y)))
            }
            (Kind::Tuple, ..) => {
                ("these values need their names".into(), format!("name each, as in `{name}({example}: ...)`"))
            }
            (Kind::Map, ..) => (
                "fields go in round brackets, not curly ones".into(),
                format!("this is RON, not JSON: write `({example}: ...)`, with no quotes around the names"),
            ),
            (kind, ..) => {
                let value = if kind == Kind::Text { shown(self) } else { "...".into() };
                self.expected::<()>("fields in round brackets", format!("write `({example}: {value})`"));
                return false;
            }
        };
        self.error::<()>(Problem::new(cause).help(help)).is_some()
    }

    /// The values of the `known` fields, in that order, and whether all of its fields were understood.
    pub fn some_fields<const N: usize>(self, known: [&'static str; N]) -> ([Option<Self>; N], bool) {
        let (mut values, mut sound) = ([None; N], self.has_fields(known[0]));
        for (key, value) in self.pairs().take_while(|_| !self.document.is_swamped()) {
            let name = key.key();
            let index = known.iter().position(|&known| known == name).or_else(|| {
                key.error::<()>(Problem::unknown("field", name, known));
                let meant = meant(name, &known).filter(|meant| self.field(meant).is_none())?;
                self.document.correct(key.index, meant);
                known.iter().position(|&known| known == meant)
            });
            match index {
                None => sound = false,
                Some(index) if values[index].is_none() => values[index] = Some(value),
                Some(_) => _ = key.error::<()>(Problem::new(format!("`{name}` is given twice")).help("remove one")),
            }
            if key.kind() == Kind::Text && self.kind() == Kind::Fields {
                key.error::<()>(Problem::new("a field's name takes no quotes").help(format!("write `{name}:`")));
            }
        }
        (values.map(|value| value.and_then(Self::present)), sound)
    }

    /// The values of the `known` fields, in that order, if it has no others.
    pub fn fields<const N: usize>(self, known: [&'static str; N]) -> Option<[Option<Self>; N]> {
        let (values, sound) = self.some_fields(known);
        sound.then_some(values)
    }

    /// One of its fields that has no default. After another mistake in it, that one is blamed.
    pub fn require(self, field: Option<Self>, usage: &str) -> Option<Self> {
        if field.is_some() || self.has_errors() {
            return field;
        }
        let name = usage.split(':').next().unwrap_or(usage);
        self.error(Problem::new(format!("`{name}` is missing")).help(format!("add `{usage}`")))
    }

    /// The name that it is, or that stands before its brackets, if that is one of the `known` of its `kind`.
    pub fn variant(self, kind: &str, known: &[&'static str]) -> Option<&'a str> {
        let name = self.name();
        if known.contains(&name) {
            return Some(name);
        }
        if name.is_empty() {
            let word = self.key().split('(').next().unwrap_or_default();
            let wanted =
                if self.kind() == Kind::Text { "a word with no quotes".into() } else { format!("the {kind}'s name") };
            let listed = || format!("choose from `{}`", known.join("`, `"));
            return self.expected(&wanted, meant(word, known).map_or_else(listed, |meant| format!("write `{meant}`")));
        }
        self.error::<()>(Problem::unknown(kind, name, known.iter().copied()));
        meant(name, known).inspect(|meant| self.document.correct(self.index, meant))
    }

    /// The meaning of the word that it is.
    pub fn choice<T: Copy, const N: usize>(self, kind: &str, words: [(&'static str, T); N]) -> Option<T> {
        let name = self.variant(kind, &words.map(|(word, _)| word))?;
        self.values::<0>(name)?;
        words.iter().find(|&&(word, _)| word == name).map(|&(_, meaning)| meaning)
    }
}
