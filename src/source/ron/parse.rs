//! RON's syntax. A slip with one meaning is read past, and what cannot be read becomes one [`Kind::Broken`] node.

use std::ops::Range;

use logos::{Lexer, Logos};

use super::ledger::MOST_MESSAGES;
use super::token::Token;
use super::{Item, Kind, balance};
use crate::source::{MAX_NESTING, Problem, excerpt};

/// Room for the most entities, each placed with several fields. Their nodes take 1 GiB.
const MOST_VALUES: usize = 1 << 26;

/// A mistake in the syntax, and where it is.
pub(super) type Slip = (Range<usize>, Problem);

/// The nodes of `text`, none after a mistake that leaves the rest unreadable, and its mistakes.
pub(super) fn parse(text: &str) -> (Vec<Item>, Vec<Slip>) {
    let (lexer, items, slips) = (Token::lexer(text), Vec::new(), Vec::new());
    let mut parser = Parser { text, lexer, token: Token::End, range: 0..0, previous: 0..0, items, slips };
    if parser.file().is_none() {
        parser.items.clear();
    }
    parser.items.shrink_to_fit();
    (parser.items, parser.slips)
}

/// Its methods return `None` when the rest of the file cannot be read.
struct Parser<'a> {
    text: &'a str,
    lexer: Lexer<'a, Token>,
    token: Token,
    range: Range<usize>,
    previous: Range<usize>,
    items: Vec<Item>,
    slips: Vec<Slip>,
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Option<()> {
        self.advance();
        if self.token == Token::End {
            return self.fail(0..0, Problem::new("the file is empty").help("the smallest level is `Level()`"));
        }
        self.value(0)?;
        let stray = self.range.clone();
        if matches!(self.token, Token::Comma | Token::Semicolon) {
            self.advance();
        }
        let problem = Problem::new(format!("`{}` stands after the file's last bracket", excerpt(self.slice(&stray))));
        match self.items[0].kind {
            Kind::Broken => return None,
            Kind::Fields | Kind::Tuple | Kind::Map | Kind::List if self.token == Token::End => {}
            Kind::Fields | Kind::Tuple | Kind::Map | Kind::List => {
                return self.unbalanced(stray, problem.help("move it inside the brackets, or remove it"));
            }
            _ if self.token != Token::End => {
                let problem = Problem::new("a file is one value in round brackets");
                return self.fail(self.span_of(0), problem.help("write `Level(` before all this, and `)` after it"));
            }
            _ => {}
        }
        if self.previous == stray && !stray.is_empty() {
            self.slip(stray, problem.help("remove it"));
        }
        Some(())
    }

    #[inline]
    fn advance(&mut self) {
        self.previous = self.range.clone();
        loop {
            (self.token, self.range) = (Token::next(&mut self.lexer), self.lexer.span());
            if self.token != Token::Hash {
                return;
            }
            let hash = self.range.start..self.range.start + 1;
            self.slip(hash, Problem::new("`#` does not start a comment").help("write `//` instead"));
        }
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        match self.token {
            Token::Number => self.leaf(Kind::Number),
            Token::Text => self.leaf(Kind::Text),
            Token::Char => self.leaf(Kind::Char),
            Token::Open(kind) => self.group(kind, self.range.start, depth)?,
            Token::Word => {
                self.leaf(Kind::Word);
                if let Token::Open(bracket) = self.token {
                    self.named(bracket, depth)?;
                }
            }
            _ => self.garbled(self.items.len(), self.range.start)?,
        }
        Some(())
    }

    fn leaf(&mut self, kind: Kind) {
        self.push(kind, self.range.clone());
        self.advance();
    }

    fn push(&mut self, kind: Kind, range: Range<usize>) {
        let next = self.items.len() as u32 + 1;
        self.items.push(Item { kind, start: range.start as u32, end: range.end as u32, next });
    }

    /// Joins the word just read to the brackets after it, if it is their name.
    fn named(&mut self, bracket: Kind, depth: usize) -> Option<()> {
        let (name, index) = (self.slice(&self.previous), self.items.len() - 1);
        let (is_capital, start) = (name.starts_with(char::is_uppercase), self.previous.start);
        if bracket == Kind::Tuple && (is_capital || self.previous.end == self.range.start) {
            self.items.pop();
            self.group(bracket, start, depth)?;
            let is_one_value = self.items.get(index + 1).is_some_and(|inner| inner.next as usize == self.items.len());
            if name == "Some" && is_one_value {
                self.items.remove(index);
                self.items[index..].iter_mut().for_each(|item| item.next -= 1);
            }
        } else if bracket == Kind::Map && is_capital {
            let problem = Problem::new("fields go in round brackets, not curly ones");
            self.slip(self.range.clone(), problem.help(format!("write `{name}(...)`")));
            self.items.pop();
            self.group(bracket, start, depth)?;
            if self.items[index].kind == Kind::Map {
                self.items[index].kind = Kind::Fields;
            }
        }
        Some(())
    }

    fn group(&mut self, bracket: Kind, start: usize, depth: usize) -> Option<()> {
        if depth >= MAX_NESTING {
            let problem = Problem::new(format!("this passes the limit of {MAX_NESTING} brackets inside one another"));
            return self.fail(self.range.clone(), problem.help("move the inner part to a rule of its own"));
        }
        let index = self.items.len();
        self.push(bracket, start..start);
        self.advance();
        while !matches!(self.token, Token::Close(_) | Token::End) {
            if self.items.len() + 2 * MAX_NESTING > MOST_VALUES {
                let problem = Problem::new(format!("this passes the limit of {MOST_VALUES} values in a file"));
                return self.fail(self.range.clone(), problem.help("place many entities with `count`, or with a map"));
            }
            (self.slips.len() < MOST_MESSAGES).then_some(())?;
            self.entry(index, depth + 1)?;
            if self.token == Token::Comma {
                self.advance();
            }
        }
        if self.token != Token::Close(bracket) {
            return self.unbalanced(start..start, Problem::new("these brackets do not pair up").help("close each one"));
        }
        (self.items[index].end, self.items[index].next) = (self.range.end as u32, self.items.len() as u32);
        self.advance();
        Some(())
    }

    /// Reads `value` or `key: value`. The first entry in round brackets decides which the others must be.
    fn entry(&mut self, group: usize, depth: usize) -> Option<()> {
        let (first, kind) = (self.items.len(), self.items[group].kind);
        match self.token {
            Token::Word if kind == Kind::Fields => self.leaf(Kind::Word),
            _ => self.value(depth)?,
        }
        let may_be_key = matches!(kind, Kind::Fields | Kind::Map) || (kind == Kind::Tuple && first == group + 1);
        let is_name = kind == Kind::Map || matches!(self.items[first].kind, Kind::Word | Kind::Text);
        match self.token {
            Token::Colon if may_be_key && is_name => self.advance(),
            Token::Comma | Token::Close(_) if matches!(kind, Kind::Tuple | Kind::List) => return Some(()),
            Token::Equals if may_be_key && is_name && self.peek() != Token::Equals => {
                let help = format!("write `{}:`", excerpt(self.slice(&self.previous)));
                self.slip(self.range.clone(), Problem::new("expected `:`, found `=`").help(help));
                self.advance();
            }
            _ if may_be_key && self.lacks_colon(first, kind) => {
                let help = format!("write `{}:`", self.slice(&self.previous));
                self.slip(self.previous.end..self.previous.end, Problem::new("a colon is missing").help(help));
            }
            Token::Colon => return self.misfit(group, first),
            _ if matches!(kind, Kind::Fields | Kind::Map) => return self.misfit(group, first),
            _ => return self.stumble(first, false),
        }
        if kind == Kind::Tuple {
            self.items[group].kind = Kind::Fields;
        }
        let value = self.items.len();
        if self.token == Token::Word && self.on_new_line() && self.peek() == Token::Colon {
            let here = self.previous.end..self.previous.end;
            self.slip(here.clone(), Problem::new("a value is missing").help("write one after the `:`"));
            self.push(Kind::Broken, here);
            return Some(());
        }
        self.value(depth)?;
        if matches!(self.token, Token::Comma | Token::Close(_)) { Some(()) } else { self.stumble(value, true) }
    }
}

/// Making sense of mistakes.
impl<'a> Parser<'a> {
    fn slice(&self, range: &Range<usize>) -> &'a str {
        &self.text[range.clone()]
    }

    fn span_of(&self, item: usize) -> Range<usize> {
        self.items[item].start as usize..self.items[item].end as usize
    }

    fn peek(&self) -> Token {
        Token::next(&mut self.lexer.clone())
    }

    fn on_new_line(&self) -> bool {
        self.text[self.previous.end..self.range.start].contains('\n')
    }

    #[cold]
    fn slip(&mut self, range: Range<usize>, problem: Problem) {
        self.slips.extend((self.slips.len() < MOST_MESSAGES).then_some((range, problem)));
    }

    #[cold]
    fn fail<T>(&mut self, range: Range<usize>, problem: Problem) -> Option<T> {
        self.slip(range, problem);
        None
    }

    /// Blames a bracket, or if they pair up reports `problem`. What was made of the text after it is taken back.
    #[cold]
    fn unbalanced(&mut self, range: Range<usize>, problem: Problem) -> Option<()> {
        let (range, problem) = balance::blame(self.text).unwrap_or((range, problem));
        let line = self.text[..range.start].rfind('\n').unwrap_or(0);
        self.slips.retain(|(slip, _)| slip.start < line);
        self.fail(range, problem)
    }

    /// Whether the item just read is a key, and its value follows with nothing between.
    #[cold]
    fn lacks_colon(&self, key: usize, group: Kind) -> bool {
        let name = self.slice(&self.span_of(key));
        let is_key = match self.items[key].kind {
            Kind::Word => name.starts_with(char::is_lowercase) && !matches!(name, "true" | "false" | "not"),
            Kind::Text | Kind::Char => group == Kind::Map && self.previous.end < self.range.start,
            _ => false,
        };
        let is_sum = group == Kind::Tuple && self.slice(&self.range).starts_with(['+', '-', '.']);
        is_key && !is_sum && self.token.starts_value() && !self.on_new_line() && self.peek() != Token::Colon
    }

    /// Deals with what follows a value in place of a comma.
    #[cold]
    fn stumble(&mut self, value: usize, keyed: bool) -> Option<()> {
        self.check_quotes()?;
        let is_word_of_a_sum = |text: &str| text.starts_with(|c: char| c.is_lowercase() || "+-.".contains(c));
        let is_next_entry = match self.token {
            Token::End => return Some(()),
            Token::Semicolon => {
                self.slip(self.range.clone(), Problem::new("expected `,`, found `;`").help("commas separate entries"));
                self.advance();
                return Some(());
            }
            token if !token.starts_value() => false,
            _ if self.on_new_line() => true,
            _ if keyed => matches!(self.peek(), Token::Colon | Token::Equals),
            _ => {
                !is_word_of_a_sum(self.slice(&self.range))
                    && !self.slice(&self.previous).starts_with(char::is_lowercase)
            }
        };
        if !is_next_entry {
            return self.garbled(value, self.span_of(value).start);
        }
        if self.items[value].kind != Kind::Broken {
            let problem = Problem::new("a comma is missing").help("put `,` here, between the two entries");
            self.slip(self.previous.end..self.previous.end, problem);
        }
        Some(())
    }

    /// A missing quote turns every later text inside out. It shows where a text touches its neighbour.
    fn check_quotes(&mut self) -> Option<()> {
        let (before, here) = (self.slice(&self.previous), self.slice(&self.range));
        let touches = self.previous.end == self.range.start && !self.range.is_empty();
        let is_separator = matches!(self.token, Token::Comma | Token::Colon | Token::Close(_) | Token::Semicolon);
        let spans_lines = before.contains('\n');
        if before.starts_with('"') && !is_separator && (touches || (spans_lines && !self.on_new_line())) {
            let (cause, help) = match before {
                _ if spans_lines => ("this text is not closed on its line", "end it with `\"`"),
                _ if before.ends_with("(\"") => {
                    ("a quote ends this text too early", "names in an expression take no quotes: `\"count(rock)\"`")
                }
                _ => (
                    "a quote is missing here, or is one too many",
                    "end each text with `\"`, and write one inside it as `\\\"`",
                ),
            };
            return self.fail(self.previous.clone(), Problem::new(cause).help(help));
        }
        if here.starts_with('"') && touches && before.ends_with(char::is_alphanumeric) {
            let problem = Problem::new("this quote ends a text that never began").help("begin the text with `\"` too");
            return self.fail(self.range.start..self.range.start + 1, problem);
        }
        if self.token == Token::Endless {
            let (what, end) = if here == "/*" { ("comment", "*/") } else { ("text", "\"") };
            let problem = Problem::new(format!("this {what} never ends")).help(format!("end it with `{end}`"));
            return self.fail(self.range.clone(), problem);
        }
        Some(())
    }

    /// Skips to the end of the group, or else to a comma or to a line that begins after `start`.
    fn skip(&mut self, whole_group: bool, start: usize) -> Option<()> {
        let mut depth = 0;
        loop {
            self.check_quotes()?;
            let ends_entry = self.token == Token::Comma || (self.range.start > start && self.on_new_line());
            match self.token {
                Token::End => return Some(()),
                Token::Close(_) if depth == 0 => return Some(()),
                _ if depth == 0 && !whole_group && ends_entry => return Some(()),
                Token::Close(_) => depth -= 1,
                Token::Open(_) => depth += 1,
                _ => {}
            }
            self.advance();
        }
    }

    /// Makes one broken node of the value that begins at `start`, in place of the items from `first` on.
    #[cold]
    fn garbled(&mut self, first: usize, start: usize) -> Option<()> {
        let was_broken = self.items.get(first).is_some_and(|item| item.kind == Kind::Broken);
        self.skip(false, self.range.start)?;
        let range = start..self.previous.end.max(start);
        let (whole, shown) = (self.slice(&range), excerpt(self.slice(&range)));
        let unit = whole.trim_start_matches(|c: char| c.is_ascii_digit() || "-.".contains(c));
        let is_measure = unit.len() < whole.len() && unit.trim().chars().all(|c| c.is_alphabetic() || "%°".contains(c));
        let help = match whole.chars().next() {
            None if self.slice(&self.previous) == ":" => "write one after the `:`".into(),
            None => "write one here, or remove the comma".into(),
            Some('“' | '”' | '„' | '‘' | '’') => {
                "write straight quotes, `\"`, not a word processor's curly ones".into()
            }
            _ if whole.contains('\x1b') => "it holds a terminal's colour codes: save the file as plain text".into(),
            Some('#') if whole.starts_with("#:") => "a legend's character goes in single quotes: `'#'`".into(),
            Some('#') => format!("a colour goes in quotes: `\"{shown}\"`"),
            Some(':' | '=') => "one `:` is enough between a name and its value".into(),
            _ if is_measure => "write the number alone; the units are pixels, seconds and degrees".into(),
            _ if whole.starts_with("--") || whole.starts_with("<!--") => "a comment starts with `//`".into(),
            _ if whole.contains("::") => "write the last word alone, with nothing before `::`".into(),
            _ if whole.contains(": ") => "a value or a comma is missing before this name".into(),
            _ if whole.contains('"') => {
                "put the whole of an expression in one pair of quotes, and commas between entries".into()
            }
            _ => format!("a text, a path or an expression goes in quotes: `\"{shown}\"`"),
        };
        let cause = if whole.is_empty() { "a value is missing".into() } else { format!("cannot read `{shown}`") };
        if !was_broken {
            self.slip(range.clone(), Problem::new(cause).help(help));
        }
        self.items.truncate(first);
        self.push(Kind::Broken, range);
        Some(())
    }

    /// Deals with an entry that has a name where its group takes none, or the other way round.
    #[cold]
    fn misfit(&mut self, group: usize, first: usize) -> Option<()> {
        let (kind, key, mark) = (self.items[group].kind, self.items[first].kind, self.span_of(first));
        let (before, name) = (&self.text[..mark.start], excerpt(self.slice(&mark)));
        let is_decimal =
            key == Kind::Number && before.strip_suffix(',').is_some_and(|before| before.ends_with(char::is_numeric));
        let (cause, help) = match (kind, key) {
            (Kind::List, Kind::Word) => {
                ("a list's items have no names", format!("put each item in its own brackets: `[({name}: ...)]`"))
            }
            (Kind::List, _) => ("a list's items have no names", format!("use curly brackets: `{{ {name}: ... }}`")),
            (Kind::Tuple, _) => {
                ("named and unnamed values cannot be mixed", "name every value in these brackets, or none".into())
            }
            _ if is_decimal => {
                ("this number has no name", "decimals take a point, as in `1.5`; a pair is `(1, 5)`".into())
            }
            (Kind::Map, _) => {
                ("expected `\"name\": value`", "names go in quotes, and a plain list goes in `[ ]`".into())
            }
            (_, Kind::Word) if name.starts_with(char::is_lowercase) => (
                "expected `:` and a value after this name",
                "a field looks like `font_size: 24`, with its name in one word".into(),
            ),
            (_, Kind::Number) => {
                ("this number has no name", "a pair goes in brackets of its own, as in `at: (10, 20)`".into())
            }
            _ => ("this value has no name", "every value in these brackets needs one, as in `collider: Box()`".into()),
        };
        // One bad field leaves the others readable. Elsewhere the whole group is in doubt.
        self.skip(kind != Kind::Fields, mark.start)?;
        if key != Kind::Broken {
            self.slip(mark, Problem::new(cause).help(help));
        }
        self.items.truncate(if kind == Kind::Fields { first } else { group + 1 });
        if kind != Kind::Fields {
            self.items[group].kind = Kind::Broken;
        } else if key == Kind::Number && self.items[first - 1].kind == Kind::Number {
            self.items[first - 1].kind = Kind::Broken;
        }
        Some(())
    }
}
