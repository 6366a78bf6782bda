//! RON's syntax, and advice for the habits that people bring from other languages.

use std::ops::Range;

use logos::{FilterResult, Lexer, Logos};

use super::{Document, Item, Kind};
use crate::source::{MAX_NESTING, Problem, Severity};

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\x0B\x0C\u{85}\u{A0}\u{200E}\u{200F}\u{2028}\u{2029}]+")]
#[logos(skip(r"//[^\n]*", allow_greedy = true))]
#[logos(skip r"#!\s*\[[^\]]*\]")]
enum Token {
    #[regex(r"[+-]?(\.?[0-9]([0-9a-zA-Z_.]|[eE][+-])*)")]
    #[regex(r"[+-](inf|NaN)")]
    Number,
    #[regex(r#""([^"\\]|\\(.|\n))*""#)]
    #[regex(r##"r#*""##, raw_text)]
    Text,
    #[regex(r"'([^'\\\n]|\\[^\n])*'")]
    Char,
    #[regex(r"(r#)?[\p{XID_Start}_]\p{XID_Continue}*")]
    Word,
    #[token("(", |_| Kind::Tuple)]
    #[token("[", |_| Kind::List)]
    #[token("{", |_| Kind::Map)]
    Open(Kind),
    #[token(")", |_| Kind::Tuple)]
    #[token("]", |_| Kind::List)]
    #[token("}", |_| Kind::Map)]
    Close(Kind),
    #[token(",")]
    Comma,
    #[token(":")]
    Colon,
    #[token("=")]
    Equals,
    #[token(";")]
    Semicolon,
    #[token("#")]
    Hash,
    #[token("/*", block_comment)]
    Stray,
    End,
}

fn raw_text(lexer: &mut Lexer<Token>) -> bool {
    let closer = format!("\"{}", lexer.slice().trim_matches(['r', '"']));
    lexer.remainder().find(&closer).map(|length| lexer.bump(length + closer.len())).is_some()
}

/// Skips a comment, which may hold others. One that never ends is a stray token.
fn block_comment(lexer: &mut Lexer<Token>) -> FilterResult<(), ()> {
    let (rest, mut depth, mut at) = (lexer.remainder().as_bytes(), 1, 0);
    while depth > 0 {
        match rest.get(at..at + 2) {
            Some(b"/*") => (depth, at) = (depth + 1, at + 2),
            Some(b"*/") => (depth, at) = (depth - 1, at + 2),
            Some(_) => at += 1,
            None => return FilterResult::Emit(()),
        }
    }
    lexer.bump(at);
    FilterResult::Skip
}

fn brackets(kind: Kind) -> (char, char) {
    match kind {
        Kind::List => ('[', ']'),
        Kind::Map => ('{', '}'),
        _ => ('(', ')'),
    }
}

/// The document's nodes, or `None` after a mistake that leaves the rest unreadable.
pub(super) fn items(document: &Document) -> Option<Vec<Item>> {
    let lexer = Token::lexer(&document.file.text);
    let mut parser = Parser { document, lexer, token: Token::End, range: 0..0, previous: 0..0, items: Vec::new() };
    parser.advance();
    if parser.token == Token::End {
        return parser.fail(0..0, Problem::new("the file is empty").help("the smallest level is `Level()`"));
    }
    parser.value(0)?;
    if parser.token != Token::End {
        let problem = Problem::new(format!("{} stands after the file's last bracket", parser.found()));
        return parser.fail(parser.range.clone(), problem.help("a closing bracket before this may be one too many"));
    }
    Some(parser.items)
}

struct Parser<'a> {
    document: &'a Document,
    lexer: Lexer<'a, Token>,
    token: Token,
    range: Range<usize>,
    previous: Range<usize>,
    items: Vec<Item>,
}

impl Parser<'_> {
    #[inline]
    fn advance(&mut self) {
        self.previous = self.range.clone();
        loop {
            self.token = self.lexer.next().map_or(Token::End, |token| token.unwrap_or(Token::Stray));
            self.range = self.lexer.span();
            if self.token != Token::Hash || !self.skip_hash_comment() {
                return;
            }
        }
    }

    /// Reads past a comment in the style of Python. `#fff` with no space is more likely a colour.
    #[cold]
    fn skip_hash_comment(&mut self) -> bool {
        let line = self.lexer.remainder().lines().next().unwrap_or_default();
        let word = line.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        if word.len() >= 3 && word.chars().all(|c| c.is_ascii_hexdigit()) {
            return false;
        }
        self.slip(self.range.clone(), Problem::new("`#` does not start a comment").help("write `//` instead"));
        self.lexer.bump(line.len());
        true
    }

    fn slip(&self, range: Range<usize>, problem: Problem) {
        self.document.report(Severity::Error, self.document.span(range), problem);
    }

    #[cold]
    fn fail<T>(&self, range: Range<usize>, problem: Problem) -> Option<T> {
        self.slip(range, problem);
        None
    }

    fn text(&self, range: &Range<usize>) -> &str {
        self.document.file.text.get(range.clone()).unwrap_or_default()
    }

    fn found(&self) -> String {
        match self.token {
            Token::End => "the end of the file".into(),
            Token::Text => "a text".into(),
            _ => format!("`{}`", self.text(&self.range).chars().take(20).collect::<String>()),
        }
    }

    #[cold]
    fn unexpected<T>(&self, wanted: &str) -> Option<T> {
        let start = self.document.file.text.floor_char_boundary(self.range.start);
        let rest = &self.document.file.text[start..];
        let first = rest.chars().next().unwrap_or_default();
        let here = start..(start + first.len_utf8()).min(start + rest.len());
        // Text may span lines, so a missing quote shows only where the next text begins.
        if self.text(&self.previous).starts_with('"') && self.text(&self.previous).contains('\n') {
            let problem = Problem::new("this text runs on over several lines").help("end it with `\"`");
            return self.fail(self.previous.clone(), problem);
        }
        let problem = Problem::new(format!("expected {wanted}, found {}", self.found()));
        let problem = match first {
            '"' if self.token == Token::Stray => Problem::new("this text never ends").help("end it with `\"`"),
            '/' if rest.starts_with("/*") => Problem::new("this comment never ends").help("end it with `*/`"),
            '“' | '”' | '„' | '‘' | '’' => {
                problem.help("write straight quotes, `\"`, not a word processor's curly ones")
            }
            '#' => problem.help("a colour goes in quotes, as in `\"#ff8800\"`"),
            '+' | '-' | '*' | '/' | '<' | '>' | '.' | '%' | '!' | '&' | '|' => {
                problem.help("an expression or a path goes in quotes, as in `\"self.x + 10\"`")
            }
            ':' => problem.help("named fields go in round brackets, and cannot be mixed with unnamed values"),
            ',' => problem.help("write a value before the comma, or remove the comma"),
            _ => problem.help("a value is a number, a \"text\", a word, or several of them in brackets"),
        };
        self.fail(here, problem)
    }

    fn leaf(&mut self, kind: Kind) {
        let next = self.items.len() as u32 + 1;
        self.items.push(Item { kind, start: self.range.start as u32, end: self.range.end as u32, next });
        self.advance();
    }

    fn value(&mut self, depth: usize) -> Option<()> {
        match self.token {
            Token::Number => self.leaf(Kind::Number),
            Token::Text => self.leaf(Kind::Text),
            Token::Char => self.leaf(Kind::Char),
            Token::Open(kind) => self.group(kind, self.range.start, depth)?,
            Token::Word => {
                self.leaf(Kind::Word);
                if self.token == Token::Open(Kind::Tuple) {
                    self.items.pop();
                    match self.text(&self.previous) {
                        "Some" => self.some(depth)?,
                        _ => self.group(Kind::Tuple, self.previous.start, depth)?,
                    }
                }
            }
            _ => return self.unexpected("a value"),
        }
        Some(())
    }

    /// `Some(value)` is just the value.
    fn some(&mut self, depth: usize) -> Option<()> {
        self.enter(depth)?;
        self.value(depth + 1)?;
        if self.token == Token::Comma {
            self.advance();
        }
        if self.token != Token::Close(Kind::Tuple) {
            return self.unexpected("`)`");
        }
        self.advance();
        Some(())
    }

    fn enter(&mut self, depth: usize) -> Option<()> {
        if depth >= MAX_NESTING {
            let problem = Problem::new(format!("brackets may nest {MAX_NESTING} deep at most"));
            return self.fail(self.range.clone(), problem.help("move the inner part to a rule of its own"));
        }
        self.advance();
        Some(())
    }

    fn group(&mut self, bracket: Kind, start: usize, depth: usize) -> Option<()> {
        let (index, opener) = (self.items.len(), self.range.clone());
        self.enter(depth)?;
        self.items.push(Item { kind: bracket, start: start as u32, end: 0, next: 0 });
        while !matches!(self.token, Token::Close(_) | Token::End) {
            self.entry(index, depth)?;
            self.separator(bracket)?;
        }
        if self.token != Token::Close(bracket) {
            return self.unclosed(bracket, opener);
        }
        (self.items[index].end, self.items[index].next) = (self.range.end as u32, self.items.len() as u32);
        self.advance();
        Some(())
    }

    /// Reads `value` or `key: value`. The first entry in round brackets decides which the others must be.
    fn entry(&mut self, group: usize, depth: usize) -> Option<()> {
        let first = self.items.len();
        self.value(depth + 1)?;
        let (key, keyed) = (self.items[first], matches!(self.token, Token::Colon | Token::Equals));
        if keyed && first == group + 1 && self.items[group].kind == Kind::Tuple {
            self.items[group].kind = Kind::Fields;
        }
        let kind = self.items[group].kind;
        if matches!(kind, Kind::Tuple | Kind::List) {
            return Some(());
        }
        let range = key.start as usize..key.end as usize;
        if !keyed || (kind == Kind::Fields && !matches!(key.kind, Kind::Word | Kind::Text)) {
            let help = match kind {
                Kind::Map => "entries in `{ }` look like `\"name\": value`; a plain list goes in `[ ]`",
                _ => "every value in these brackets needs a name, as in `radius: 8`",
            };
            return self.fail(range, Problem::new("expected a name and then `:`").help(help));
        }
        if kind == Kind::Fields && key.kind == Kind::Text {
            let name = self.text(&range).trim_matches('"');
            self.slip(range.clone(), Problem::new("a field's name takes no quotes").help(format!("write `{name}:`")));
        }
        if self.token == Token::Equals {
            self.slip(self.range.clone(), Problem::new("expected `:`, found `=`").help("write `name: value`"));
        }
        self.advance();
        self.value(depth + 1)
    }

    #[inline]
    fn separator(&mut self, bracket: Kind) -> Option<()> {
        match self.token {
            Token::Comma => self.advance(),
            Token::Close(_) | Token::End => {}
            _ if self.document.is_swamped() => return None,
            Token::Semicolon => {
                self.slip(self.range.clone(), Problem::new("expected `,`, found `;`").help("commas separate entries"));
                self.advance();
            }
            Token::Number | Token::Text | Token::Char | Token::Word | Token::Open(_)
                if !self.text(&self.previous).contains('\n')
                    && !self.text(&self.range).starts_with(['.', '+', '-']) =>
            {
                let problem = Problem::new("a comma is missing").help("put `,` here, between the two entries");
                self.slip(self.previous.end..self.previous.end, problem);
            }
            _ => return self.unexpected(&format!("`,` or `{}`", brackets(bracket).1)),
        }
        Some(())
    }

    #[cold]
    fn unclosed(&self, bracket: Kind, opener: Range<usize>) -> Option<()> {
        let (open, close) = brackets(bracket);
        if self.token == Token::End {
            let problem = Problem::new(format!("this `{open}` is never closed"));
            return self.fail(opener, problem.help(format!("add the missing `{close}`")));
        }
        let line = self.document.file.text[..opener.start].split('\n').count();
        let problem = Problem::new(format!("expected `{close}`, found {}", self.found()));
        self.fail(self.range.clone(), problem.help(format!("the `{open}` on line {line} is still open")))
    }
}
