//! From syntax to an expression that can run: functions are checked, names handed to a scope, constants folded.

use super::{Binary, Expr, Form, Mistake, Syntax, Ternary, Unary, Word};
use crate::source::Problem;

/// Knows the names that an expression may use.
pub trait Scope {
    /// What a name resolves to.
    type Read;
    /// Resolves `name`, or `name.field`.
    fn name(&mut self, name: &Word, field: Option<&Word>) -> Result<Self::Read, Mistake>;
    /// Resolves a call of anything but the arithmetic functions.
    fn call(&mut self, name: &Word, arguments: &[Syntax]) -> Result<Self::Read, Mistake>;
}

#[derive(Clone, Copy)]
enum Function {
    One(Unary),
    Two(Binary),
    Three(Ternary),
}

/// Each function's name, its parameters as a message shows them, and its meaning.
const FUNCTIONS: [(&str, &str, Function); 15] = [
    ("abs", "x", Function::One(Unary::Abs)),
    ("sign", "x", Function::One(Unary::Sign)),
    ("floor", "x", Function::One(Unary::Floor)),
    ("ceil", "x", Function::One(Unary::Ceil)),
    ("round", "x", Function::One(Unary::Round)),
    ("sqrt", "x", Function::One(Unary::Sqrt)),
    ("sin", "degrees", Function::One(Unary::Sin)),
    ("cos", "degrees", Function::One(Unary::Cos)),
    ("min", "a, b", Function::Two(Binary::Min)),
    ("max", "a, b", Function::Two(Binary::Max)),
    ("pow", "base, exponent", Function::Two(Binary::Pow)),
    ("atan2", "y, x", Function::Two(Binary::Atan2)),
    ("random", "low, high", Function::Two(Binary::Random)),
    ("if", "condition, then, otherwise", Function::Three(Ternary::If)),
    ("clamp", "x, low, high", Function::Three(Ternary::Clamp)),
];

/// The names of the arithmetic functions.
pub fn function_names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|&(name, ..)| name)
}

/// Resolves every name in `syntax`.
pub fn resolve<S: Scope>(syntax: &Syntax, scope: &mut S) -> Result<Expr<S::Read>, Mistake> {
    Ok(match &syntax.form {
        Form::Number(value) => Expr::Constant(*value),
        Form::Name(Word { text: "true", .. }, None) => Expr::Constant(1.0),
        Form::Name(Word { text: "false", .. }, None) => Expr::Constant(0.0),
        Form::Name(name, field) => Expr::Read(scope.name(name, field.as_ref())?),
        Form::Unary(op, operand) => unary(*op, resolve(operand, scope)?),
        Form::Binary(op, operands) => binary(*op, resolve(&operands[0], scope)?, resolve(&operands[1], scope)?),
        Form::Call(name, arguments) => {
            let Some(&(_, parameters, function)) = FUNCTIONS.iter().find(|(known, ..)| *known == name.text) else {
                return scope.call(name, arguments).map(Expr::Read);
            };
            match (function, arguments.as_slice()) {
                (Function::One(op), [x]) => unary(op, resolve(x, scope)?),
                (Function::Two(op), [a, b]) => binary(op, resolve(a, scope)?, resolve(b, scope)?),
                (Function::Two(op @ (Binary::Min | Binary::Max)), [first, rest @ ..]) if !rest.is_empty() => rest
                    .iter()
                    .try_fold(resolve(first, scope)?, |so_far, next| Ok(binary(op, so_far, resolve(next, scope)?)))?,
                (Function::Three(op), [a, b, c]) => {
                    Expr::Ternary(op, Box::new([resolve(a, scope)?, resolve(b, scope)?, resolve(c, scope)?]))
                }
                _ => {
                    let problem = Problem::new(format!("wrong number of arguments for `{}`", name.text));
                    return Err(Mistake::new(
                        &syntax.range,
                        problem.help(format!("write `{}({parameters})`", name.text)),
                    ));
                }
            }
        }
    })
}

fn unary<R>(op: Unary, operand: Expr<R>) -> Expr<R> {
    match operand.constant().map(|x| op.apply(x)) {
        Some(value) if value.is_finite() => Expr::Constant(value),
        _ => Expr::Unary(op, Box::new(operand)),
    }
}

/// A result that is not finite stays unfolded, so that it is warned of when it is used.
fn binary<R>(op: Binary, left: Expr<R>, right: Expr<R>) -> Expr<R> {
    match left.constant().zip(right.constant()).map(|(a, b)| op.apply(a, b, || f64::NAN)) {
        Some(value) if value.is_finite() => Expr::Constant(value),
        _ => Expr::Binary(op, Box::new([left, right])),
    }
}
