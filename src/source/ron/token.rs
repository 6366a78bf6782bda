//! RON's tokens, and those that people bring from other languages.

use logos::{FilterResult, Lexer, Logos};

use super::Kind;

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"[ \t\r\n\x0B\x0C\u{85}\u{A0}\u{200E}\u{200F}\u{2028}\u{2029}\u{FEFF}]+")]
#[logos(skip(r"//[^\r\n]*", allow_greedy = true))]
#[logos(skip r"#[ \t]*!\s*\[[^\]#]*\]")]
pub(super) enum Token {
    #[regex(r"[+-]?(\.?[0-9]([0-9a-zA-Z_.]|[eE][+-])*)")]
    #[regex(r"[+-](inf|NaN)")]
    Number,
    #[token("\"", text)]
    #[regex(r##"r#*""##, raw_text)]
    Text,
    #[token("'", character)]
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
    /// A comment in the style of Python.
    #[token("#", hash_comment)]
    Hash,
    /// A text or a comment that runs to the end of the file.
    #[token("/*", block_comment)]
    Endless,
    Stray,
    End,
}

impl Token {
    /// The next token, with the lexer's refusals sorted out.
    #[inline]
    pub(super) fn next(lexer: &mut Lexer<Self>) -> Self {
        match lexer.next() {
            Some(Ok(token)) => token,
            Some(Err(())) if lexer.slice().ends_with('"') => Self::Endless,
            Some(Err(())) => Self::Stray,
            None => Self::End,
        }
    }

    pub(super) fn starts_value(self) -> bool {
        matches!(self, Self::Number | Self::Text | Self::Char | Self::Word | Self::Open(_))
    }
}

/// The brackets of a kind of group.
pub(super) fn brackets(kind: Kind) -> (char, char) {
    match kind {
        Kind::List => ('[', ']'),
        Kind::Map => ('{', '}'),
        _ => ('(', ')'),
    }
}

/// How many bytes reach to just past the first `quote` that is not escaped.
fn quoted(rest: &[u8], quote: u8) -> Option<usize> {
    let mut at = 0;
    loop {
        at += rest.get(at..)?.iter().position(|&byte| byte == quote || byte == b'\\')?;
        if rest[at] == quote {
            return Some(at + 1);
        }
        at += 2;
    }
}

fn text(lexer: &mut Lexer<Token>) -> bool {
    quoted(lexer.remainder().as_bytes(), b'"').map(|length| lexer.bump(length)).is_some()
}

/// Takes in whole words too, since people quote them so. A lone apostrophe is a stray token.
fn character(lexer: &mut Lexer<Token>) -> bool {
    const LONGEST: usize = 200;
    let rest = lexer.remainder().as_bytes();
    let line = rest.iter().take(LONGEST).take_while(|&&byte| byte != b'\n').count();
    quoted(&rest[..line], b'\'').map(|length| lexer.bump(length)).is_some()
}

fn raw_text(lexer: &mut Lexer<Token>) -> bool {
    let closer = format!("\"{}", lexer.slice().trim_matches(['r', '"']));
    lexer.remainder().find(&closer).map(|length| lexer.bump(length + closer.len())).is_some()
}

/// Reads to the end of the line, unless the `#` is more likely a colour, a legend's key or part of a text.
fn hash_comment(lexer: &mut Lexer<Token>) -> bool {
    let (before, rest) = (&lexer.source()[..lexer.span().start], lexer.remainder());
    let is_colour =
        before.trim_end_matches(' ').ends_with([':', '=', '(']) && rest.starts_with(|c: char| c.is_ascii_hexdigit());
    if is_colour || before.ends_with('"') || rest.starts_with(':') {
        return false;
    }
    lexer.bump(rest.find(['\r', '\n']).unwrap_or(rest.len()));
    true
}

/// Skips a comment, which may hold others.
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
