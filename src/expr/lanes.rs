//! Working one expression out for many entities at once, so that deciding what to do is paid for once a block.

use super::eval::{Binary, Expr, Ternary, Unary};

/// The most values in a block.
pub const LANES: usize = 128;
/// Each level of an expression holds two blocks on the stack, of which Windows gives a program 1 MiB.
const DEEPEST: u32 = 64;

/// Runs `$body` with `$value` as a constant for each of the listed variants, so that a loop in it has no `match` left.
macro_rules! specialise {
    ($value:ident in $kind:ident::{$($variant:ident),*} => $body:expr) => {
        match $value {
            $($kind::$variant => {
                let $value = $kind::$variant;
                $body
            })*
            _ => $body,
        }
    };
}
pub(crate) use specialise;

impl<R> Expr<R> {
    /// Whether it can be worked out in lanes: it is not too deep, draws no random number, and reads only what is `allowed`.
    pub fn reads_only(&self, allowed: &impl Fn(&R) -> bool) -> bool {
        self.fits_lanes(DEEPEST, allowed)
    }

    fn fits_lanes(&self, depth: u32, allowed: &impl Fn(&R) -> bool) -> bool {
        let fits = |operand: &Self| depth > 0 && operand.fits_lanes(depth - 1, allowed);
        match self {
            Self::Constant(_) => true,
            Self::Read(what) => allowed(what),
            Self::Unary(_, operand) => fits(operand),
            Self::Binary(op, operands) => *op != Binary::Random && operands.iter().all(fits),
            Self::Ternary(_, operands) => operands.iter().all(fits),
        }
    }

    /// Fills `out` with what [`Self::eval`] would give for each lane. Both sides of a choice are worked out, so it
    /// must draw no random number.
    pub fn eval_lanes(&self, read: &mut impl FnMut(&R, &mut [f64]), out: &mut [f64]) {
        match self {
            Self::Constant(value) => out.fill(*value),
            Self::Read(what) => read(what, out),
            &Self::Unary(op, ref operand) => {
                operand.eval_lanes(read, out);
                specialise!(op in Unary::{Negate, Not, Abs} => out.iter_mut().for_each(|x| *x = op.apply(*x)));
            }
            &Self::Binary(op, ref operands) => {
                let right = &mut [0.0; LANES][..out.len()];
                operands[0].eval_lanes(read, out);
                operands[1].eval_lanes(read, right);
                specialise!(op in Binary::{
                    Add, Subtract, Multiply, Divide, Less, LessOrEqual, Greater, GreaterOrEqual, Equal, And, Or, Min, Max
                } => out.iter_mut().zip(&*right).for_each(|(a, &b)| *a = op.apply(*a, b, || 0.0)));
            }
            Self::Ternary(op, operands) => {
                let [second, third] = &mut [[0.0; LANES]; 2];
                operands[0].eval_lanes(read, out);
                operands[1].eval_lanes(read, &mut second[..out.len()]);
                operands[2].eval_lanes(read, &mut third[..out.len()]);
                for ((a, &b), &c) in out.iter_mut().zip(&*second).zip(&*third) {
                    *a = match op {
                        Ternary::If => std::hint::select_unpredictable(*a != 0.0, b, c),
                        Ternary::Clamp => a.max(b).min(c),
                    };
                }
            }
        }
    }
}
