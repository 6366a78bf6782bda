//! From an expression's text to a tree that remembers where each part stood.

use std::ops::Range;

use logos::Logos;

use super::{Binary, Unary};
use crate::source::{MAX_NESTING, Problem, excerpt};

/// Bounds the depth of a long sum, and with it the stack that evaluation needs.
const MAX_TOKENS: usize = 1024;

/// A problem at some bytes of an expression's text.
#[derive(Clone, Debug, PartialEq)]
pub struct Mistake {
    pub range: Range<usize>,
    pub problem: Problem,
}

impl Mistake {
    pub fn new(range: &Range<usize>, problem: Problem) -> Self {
        Self { range: range.clone(), problem }
    }
}

/// A name as written, without its quotes.
#[derive(Clone, Debug)]
pub struct Word<'a> {
    pub text: &'a str,
    pub range: Range<usize>,
}

impl Word<'_> {
    /// Whether it is this word with no quotes. In quotes, a word is always one of the level's own names.
    pub fn is_bare(&self, word: &str) -> bool {
        self.text == word && self.range.len() == word.len()
    }
}

#[derive(Debug)]
pub struct Syntax<'a> {
    pub form: Form<'a>,
    pub range: Range<usize>,
}

impl Syntax<'_> {
    /// Its operands or arguments.
    pub fn operands(&self) -> &[Self] {
        match &self.form {
            Form::Number(_) | Form::Name(..) => &[],
            Form::Call(_, arguments) => arguments,
            Form::Unary(_, operand) => std::slice::from_ref(operand),
            Form::Binary(_, operands) => &**operands,
        }
    }
}

#[derive(Debug)]
pub enum Form<'a> {
    Number(f64),
    /// `score`, or `ship.y`.
    Name(Word<'a>, Option<Word<'a>>),
    Call(Word<'a>, Vec<Syntax<'a>>),
    Unary(Unary, Box<Syntax<'a>>),
    Binary(Binary, Box<[Syntax<'a>; 2]>),
}

#[derive(Logos, Clone, Copy, Debug, PartialEq)]
#[logos(skip r"\s+")]
enum Token {
    #[regex(r"([0-9][0-9_]*(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")]
    Number,
    #[regex(r"[\p{XID_Start}_]\p{XID_Continue}*")]
    #[regex(r"'[^']*'")]
    Word,
    #[token("||", |_| Binary::Or)]
    #[token("&&", |_| Binary::And)]
    #[token("==", |_| Binary::Equal)]
    #[token("!=", |_| Binary::NotEqual)]
    #[token("<", |_| Binary::Less)]
    #[token("<=", |_| Binary::LessOrEqual)]
    #[token(">", |_| Binary::Greater)]
    #[token(">=", |_| Binary::GreaterOrEqual)]
    #[token("+", |_| Binary::Add)]
    #[token("-", |_| Binary::Subtract)]
    #[token("*", |_| Binary::Multiply)]
    #[token("/", |_| Binary::Divide)]
    #[token("%", |_| Binary::Remainder)]
    Operator(Binary),
    #[token("!")]
    Not,
    #[token("(")]
    Open,
    #[token(")")]
    Close,
    #[token(",")]
    Comma,
    #[token(".")]
    Dot,
    Stray,
    End,
}

const COMPARISON: u8 = 3;
const PREFIX: u8 = 6;

fn precedence(op: Binary) -> u8 {
    match op {
        Binary::Or => 1,
        Binary::And => 2,
        Binary::Add | Binary::Subtract => 4,
        Binary::Multiply | Binary::Divide | Binary::Remainder => 5,
        _ => COMPARISON,
    }
}

/// Parses a whole expression.
pub fn parse(text: &str) -> Result<Syntax<'_>, Mistake> {
    let lexed = Token::lexer(text).spanned().map(|(token, range)| (token.unwrap_or(Token::Stray), range));
    let mut tokens: Vec<_> = lexed.take(MAX_TOKENS + 1).collect();
    if let Some((_, range)) = tokens.get(MAX_TOKENS) {
        let problem =
            Problem::new(format!("this passes the limit of {MAX_TOKENS} names, numbers and signs in an expression"));
        return Err(Mistake::new(range, problem.help("work out parts of it in vars")));
    }
    tokens.push((Token::End, text.len()..text.len()));
    let mut parser = Parser { text, tokens, next: 0 };
    let syntax = parser.binary(0, 0)?;
    parser.expect(Token::End, "an operator")?;
    Ok(syntax)
}

struct Parser<'a> {
    text: &'a str,
    tokens: Vec<(Token, Range<usize>)>,
    next: usize,
}

impl<'a> Parser<'a> {
    fn peek(&self) -> Token {
        self.tokens[self.next].0
    }

    fn eat(&mut self, token: Token) -> bool {
        let found = self.peek() == token;
        self.next += usize::from(found);
        found
    }

    fn expect(&mut self, token: Token, wanted: &str) -> Result<(), Mistake> {
        if self.eat(token) { Ok(()) } else { Err(self.unexpected(wanted)) }
    }

    fn unexpected(&self, wanted: &str) -> Mistake {
        let (token, range) = &self.tokens[self.next];
        let found = &self.text[range.clone()];
        let last = self.next.checked_sub(1).map(|last| &self.tokens[last]);
        let (last, before) = last.map_or((Token::End, ""), |(token, range)| (*token, &self.text[range.clone()]));
        let help = match (before, found) {
            ("==" | "!=", "=") => "two signs are enough: `==` or `!=`",
            _ if ["+=", "-=", "*=", "++"].iter().any(|sign| self.text.contains(sign)) || self.text.ends_with("--") => {
                "an expression changes nothing; use an action such as `Add(\"score\", 1)`"
            }
            (_, "=") => "compare with `==`, `<=` or `>=`; to change a value, use the `Set` action",
            ("<", ">") | (_, "~") => "write `!=`",
            ("not", _) => "write `!` for `not`",
            (_, "and" | "AND" | "&") => "write `&&`",
            (_, "or" | "OR" | "|") => "write `||`",
            (_, "^") | ("*", "*") => "write `pow(a, b)`",
            (_, "?") | ("if", _) => "write `if(condition, a, b)`",
            (_, "(") if last == Token::Word => "functions stand alone, as in `floor(x)`",
            (")", ".") => "a function gives a number; an entity is `self`, `other`, `parent` or a tag",
            (_, ".") => "one `.` is enough, as in `self.x` or `self.vx`",
            (_, ",") if last == Token::Number => "decimals take a point, as in `1.5`, and a pair is `(\"x\", \"y\")`",
            (_, "{" | "}" | "$") => "braces belong in `text`; here, write the name alone",
            (_, "'" | "\"") => "a name needs no quotes, or if it has spaces single ones: `count('Tile Layer 1')`",
            (_, ")") if !wanted.contains("number") => "remove it, or add the `(` that it should close",
            (_, "") if wanted.contains(')') => "add the missing `)`",
            _ if *token == Token::Word && last == Token::Word => {
                "a name with spaces goes in single quotes: `'big rock'.x`"
            }
            _ if *token == Token::Word && last == Token::Number => "numbers take no unit; to multiply, write `2 * x`",
            _ => "an expression looks like `score + 10` or `lives <= 0 && !won`",
        };
        let found =
            if *token == Token::End { "the end of the expression".into() } else { format!("`{}`", excerpt(found)) };
        Mistake::new(range, Problem::new(format!("expected {wanted}, found {found}")).help(help))
    }

    /// Parses operators that bind tighter than `floor`.
    fn binary(&mut self, floor: u8, depth: usize) -> Result<Syntax<'a>, Mistake> {
        let mut left = self.operand(depth)?;
        let mut compared = false;
        while let Token::Operator(op) = self.peek()
            && precedence(op) > floor
        {
            let equality = matches!(op, Binary::Equal | Binary::NotEqual);
            if precedence(op) == COMPARISON && std::mem::replace(&mut compared, true) && !equality {
                let problem = Problem::new("comparisons cannot be chained").help("write `a < b && b < c`");
                return Err(Mistake::new(&self.tokens[self.next].1, problem));
            }
            self.next += 1;
            let right = self.binary(precedence(op), depth)?;
            left = Syntax { range: left.range.start..right.range.end, form: Form::Binary(op, Box::new([left, right])) };
        }
        Ok(left)
    }

    fn operand(&mut self, depth: usize) -> Result<Syntax<'a>, Mistake> {
        let (token, range) = self.tokens[self.next].clone();
        if depth > MAX_NESTING {
            let problem =
                Problem::new(format!("this passes the limit of {MAX_NESTING} brackets and signs inside one another"));
            return Err(Mistake::new(&range, problem.help("work out parts of it in vars")));
        }
        let form = if self.eat(Token::Number) {
            let number = self.text[range.clone()].replace('_', "").parse().ok().filter(|n: &f64| n.is_finite());
            Form::Number(number.ok_or_else(|| {
                Mistake::new(&range, Problem::new("this number is too large").help("write one below 1e308"))
            })?)
        } else if self.eat(Token::Open) {
            let inner = self.binary(0, depth + 1)?;
            self.expect(Token::Close, "`)`")?;
            inner.form
        } else if self.eat(Token::Operator(Binary::Add)) {
            self.binary(PREFIX, depth + 1)?.form
        } else if self.eat(Token::Not) || self.eat(Token::Operator(Binary::Subtract)) {
            let op = if token == Token::Not { Unary::Not } else { Unary::Negate };
            Form::Unary(op, Box::new(self.binary(PREFIX, depth + 1)?))
        } else {
            self.name_or_call(depth)?
        };
        Ok(Syntax { form, range: range.start..self.tokens[self.next - 1].1.end })
    }

    fn name_or_call(&mut self, depth: usize) -> Result<Form<'a>, Mistake> {
        let name = self.word("a number or a name")?;
        if self.eat(Token::Dot) {
            return Ok(Form::Name(name, Some(self.word("a name after the `.`")?)));
        }
        if !self.eat(Token::Open) {
            return Ok(Form::Name(name, None));
        }
        let mut arguments = Vec::new();
        while !self.eat(Token::Close) {
            if !arguments.is_empty() {
                self.expect(Token::Comma, "`,` or `)`")?;
            }
            arguments.push(self.binary(0, depth + 1)?);
        }
        Ok(Form::Call(name, arguments))
    }

    fn word(&mut self, wanted: &str) -> Result<Word<'a>, Mistake> {
        let range = self.tokens[self.next].1.clone();
        self.expect(Token::Word, wanted)?;
        Ok(Word { text: self.text[range.clone()].trim_matches('\''), range })
    }
}
