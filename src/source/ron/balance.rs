//! Which bracket to blame when they do not pair up. The pairing fails far from the slip, but indentation shows it.

use std::cmp::Ordering;
use std::ops::Range;

use logos::Logos;

use super::Kind;
use super::token::{Token, brackets};
use crate::source::{MAX_NESTING, Problem};

#[derive(Clone)]
struct Bracket {
    kind: Kind,
    range: Range<usize>,
    line: usize,
    /// The indentation of its line.
    indent: usize,
}

/// The bracket of `text` that is most likely wrong, and why. `None` if they all pair up.
pub(super) fn blame(text: &str) -> Option<(Range<usize>, Problem)> {
    let step = |(token, _)| i64::from(matches!(token, Token::Open(_))) - i64::from(matches!(token, Token::Close(_)));
    let excess = tokens(text).map(step).sum::<i64>().cmp(&0);
    // Each opener, with whether what it holds is indented, if that is known yet.
    let mut open: Vec<(Bracket, Option<bool>)> = Vec::new();
    // The last closer on this line whose opener is on an earlier one, with that opener.
    let mut ended: Option<(Bracket, Bracket)> = None;
    let (mut line, mut indent, mut done) = (1, 0, 0);
    for (token, range) in tokens(text) {
        let (gap, closes, last_line) = (&text[done..range.start], matches!(token, Token::Close(_)), line);
        if let Some((_, margin)) = gap.rsplit_once('\n') {
            (line, indent) = (line + gap.matches('\n').count(), margin.replace('\t', "    ").len());
            let is_root = open.len() == 1;
            if let Some((top, indented)) = open.last_mut().filter(|_| excess == Ordering::Greater && !is_root)
                && *indented.get_or_insert(top.range.end < done || indent > top.indent)
                && indent < top.indent + usize::from(!closes)
            {
                return Some(unclosed(top, last_line));
            }
            if let Some((closer, opener)) = ended.take().filter(|_| excess == Ordering::Less)
                && indent + usize::from(closes) > opener.indent
                && open.last().is_none_or(|(top, _)| top.line < opener.line)
            {
                return Some(surplus(&closer));
            }
        }
        done = range.end;
        match token {
            Token::Open(_) if open.len() > MAX_NESTING => return None,
            Token::Open(kind) => open.push((Bracket { kind, range, line, indent }, None)),
            Token::Close(kind) => {
                let closer = Bracket { kind, range, line, indent };
                match (open.pop(), excess) {
                    (Some((top, _)), _) if top.kind == kind && top.line < line => ended = Some((closer, top)),
                    (Some((top, _)), _) if top.kind == kind => {}
                    (Some((top, _)), Ordering::Greater) => return Some(unclosed(&top, line)),
                    (Some((top, _)), Ordering::Equal) => return Some(mismatched(&top, &closer)),
                    _ => return Some(surplus(&closer)),
                }
            }
            _ => line += text[range].matches('\n').count(),
        }
    }
    open.last().map(|(top, _)| unclosed(top, line))
}

fn tokens(text: &str) -> impl Iterator<Item = (Token, Range<usize>)> {
    let mut lexer = Token::lexer(text);
    std::iter::repeat_with(move || (Token::next(&mut lexer), lexer.span()))
        .take_while(|(token, _)| !matches!(token, Token::End | Token::Endless))
        .filter(|&(token, _)| token != Token::Hash)
}

fn unclosed(opener: &Bracket, last_line: usize) -> (Range<usize>, Problem) {
    let (open, close) = brackets(opener.kind);
    let place =
        if last_line == opener.line { "on this line".into() } else { format!("by the end of line {last_line}") };
    let problem = Problem::new(format!("this `{open}` is never closed"));
    (opener.range.clone(), problem.help(format!("add the missing `{close}`, probably {place}")))
}

fn surplus(closer: &Bracket) -> (Range<usize>, Problem) {
    let (open, close) = brackets(closer.kind);
    let problem = Problem::new(format!("this `{close}` is one too many"));
    (closer.range.clone(), problem.help(format!("remove it, or add the `{open}` that it should close")))
}

fn mismatched(opener: &Bracket, closer: &Bracket) -> (Range<usize>, Problem) {
    let ((open, wanted), (_, found)) = (brackets(opener.kind), brackets(closer.kind));
    let problem = Problem::new(format!("expected `{wanted}`, found `{found}`"));
    (closer.range.clone(), problem.help(format!("the `{open}` on line {} is still open", opener.line)))
}
