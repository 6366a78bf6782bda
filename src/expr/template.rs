//! Text with expressions in braces, such as `Score {score:05}`.

use std::fmt::Write;

use super::{Env, Expr, Mistake, Scope, parse, resolve};
use crate::source::Problem;

/// Enough to show any number that a person typed, and few enough to hide rounding noise.
const DEFAULT_DECIMALS: usize = 4;

/// Rounds as `round` does. A whole number is left as it is, however large.
fn rounded(value: f64, decimals: usize) -> f64 {
    let scale = 10f64.powi(decimals.min(f64::DIGITS as usize) as i32);
    // Adding zero turns -0 into 0.
    (if value.fract() == 0.0 { value } else { (value * scale).round() / scale }) + 0.0
}

/// A text whose numbers are filled in each time it is shown.
#[derive(Clone, Debug, PartialEq)]
pub struct Template<R>(Vec<Piece<R>>);

#[derive(Clone, Debug, PartialEq)]
enum Piece<R> {
    Literal(String),
    Value { expr: Expr<R>, width: usize, decimals: Option<usize> },
}

impl<R> Template<R> {
    pub fn parse(text: &str, scope: &mut impl Scope<Read = R>) -> Result<Self, Mistake> {
        let mut pieces = Vec::new();
        let mut done = 0;
        while let Some(brace) = text[done..].find(['{', '}']).map(|found| done + found) {
            let rest = &text[brace..];
            if rest.starts_with("{{") || rest.starts_with("}}") {
                pieces.push(Piece::Literal(text[done..=brace].into()));
                done = brace + 2;
                continue;
            }
            let Some(length) = rest.find('}').filter(|&length| length > 0) else {
                let problem = Problem::new("this brace has no partner")
                    .help("write `{score}` to show a value, and `{{` or `}}` to show a brace");
                return Err(Mistake::new(&(brace..brace + 1), problem));
            };
            pieces.push(Piece::Literal(text[done..brace].into()));
            pieces.push(Piece::value(&rest[1..length], scope).map_err(|Mistake { range, problem }| Mistake {
                range: range.start + brace + 1..range.end + brace + 1,
                problem,
            })?);
            done = brace + length + 1;
        }
        pieces.push(Piece::Literal(text[done..].into()));
        Ok(Self(pieces))
    }

    /// The expressions in its braces.
    pub fn values(&self) -> impl Iterator<Item = &Expr<R>> {
        self.0.iter().filter_map(|piece| if let Piece::Value { expr, .. } = piece { Some(expr) } else { None })
    }

    /// Appends the text as it stands now. A value that is not finite shows as 0.
    pub fn fill(&self, env: &mut impl Env<R>, out: &mut String) {
        for piece in &self.0 {
            let written = match piece {
                Piece::Literal(text) => out.write_str(text),
                Piece::Value { expr, width, decimals } => {
                    let value = Some(expr.eval(env)).filter(|value| value.is_finite()).unwrap_or(0.0);
                    match decimals {
                        Some(decimals) => write!(out, "{:0width$.decimals$}", rounded(value, *decimals)),
                        None => write!(out, "{:0width$}", rounded(value, DEFAULT_DECIMALS)),
                    }
                }
            };
            debug_assert!(written.is_ok(), "a String takes any text");
        }
    }
}

impl<R> Piece<R> {
    /// Parses what stands between the braces: an expression, then perhaps `:05`, `:.2` or `:05.2`.
    fn value(inside: &str, scope: &mut impl Scope<Read = R>) -> Result<Self, Mistake> {
        let (source, format) =
            inside.rsplit_once(':').filter(|(_, format)| !format.contains('\'')).unwrap_or((inside, ""));
        let digits = |text: &str| {
            text.parse::<u8>().map(usize::from).map_err(|_| {
                let problem = Problem::new(format!("unknown number format `{}`", crate::source::excerpt(format)))
                    .help("`{score:05}` pads to five digits, and `{time:.1}` shows one decimal");
                Mistake::new(&(source.len() + 1..inside.len()), problem)
            })
        };
        let (width, decimals) = format.split_once('.').map_or((format, None), |(width, rest)| (width, Some(rest)));
        Ok(Self::Value {
            expr: resolve(&parse(source)?, scope)?,
            width: if width.is_empty() { 0 } else { digits(width)? },
            decimals: decimals.map(digits).transpose()?,
        })
    }
}
