//! Resolved expressions and their arithmetic. Trigonometry goes through libm, so every machine gets the same bits.

use glam::DVec2;

/// Supplies what an expression cannot work out alone.
pub trait Env<R> {
    /// The value of a resolved name or query.
    fn read(&mut self, what: &R) -> f64;
    /// A random number from 0 up to, but not including, 1.
    fn random(&mut self) -> f64;
}

/// An expression whose names have been resolved to `R`. True is 1 and false is 0.
#[derive(Clone, Debug, PartialEq)]
pub enum Expr<R> {
    Constant(f64),
    Read(R),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
    Ternary(Ternary, Box<[Self; 3]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Unary {
    Negate,
    Not,
    Abs,
    Sign,
    Floor,
    Ceil,
    Round,
    Sqrt,
    Sin,
    Cos,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Less,
    LessOrEqual,
    Greater,
    GreaterOrEqual,
    Equal,
    NotEqual,
    And,
    Or,
    Min,
    Max,
    Pow,
    Atan2,
    Random,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ternary {
    If,
    Clamp,
}

impl<R> Expr<R> {
    /// The value now. It may be infinite or NaN.
    #[inline(always)]
    pub fn eval(&self, env: &mut impl Env<R>) -> f64 {
        // Most operands are leaves, and answering them here saves a call each.
        match self {
            Self::Constant(value) => *value,
            Self::Read(what) => env.read(what),
            _ => self.eval_branch(env),
        }
    }

    fn eval_branch(&self, env: &mut impl Env<R>) -> f64 {
        match self {
            Self::Constant(value) => *value,
            Self::Read(what) => env.read(what),
            Self::Unary(op, operand) => op.apply(operand.eval(env)),
            Self::Binary(op, operands) => {
                let left = operands[0].eval(env);
                match op {
                    Binary::And if left == 0.0 => 0.0,
                    Binary::Or if left != 0.0 => 1.0,
                    _ => op.apply(left, operands[1].eval(env), || env.random()),
                }
            }
            Self::Ternary(Ternary::If, operands) => {
                let chosen = if operands[0].eval(env) != 0.0 { 1 } else { 2 };
                operands[chosen].eval(env)
            }
            Self::Ternary(Ternary::Clamp, operands) => {
                operands[0].eval(env).max(operands[1].eval(env)).min(operands[2].eval(env))
            }
        }
    }

    /// Visits all that it reads.
    pub fn for_each_read(&self, visit: &mut impl FnMut(&R)) {
        match self {
            Self::Constant(_) => {}
            Self::Read(what) => visit(what),
            Self::Unary(_, operand) => operand.for_each_read(visit),
            Self::Binary(_, operands) => operands.iter().for_each(|operand| operand.for_each_read(visit)),
            Self::Ternary(_, operands) => operands.iter().for_each(|operand| operand.for_each_read(visit)),
        }
    }

    /// The value, if it never changes.
    pub fn constant(&self) -> Option<f64> {
        match self {
            Self::Constant(value) => Some(*value),
            _ => None,
        }
    }
}

impl Unary {
    #[inline]
    pub(super) fn apply(self, x: f64) -> f64 {
        match self {
            Self::Negate => -x,
            Self::Not => f64::from(x == 0.0),
            Self::Abs => x.abs(),
            Self::Sign => f64::from(x > 0.0) - f64::from(x < 0.0),
            Self::Floor => x.floor(),
            Self::Ceil => x.ceil(),
            Self::Round => x.round(),
            Self::Sqrt => x.sqrt(),
            Self::Sin => sine(x, 0),
            Self::Cos => sine(x, 1),
        }
    }
}

impl Binary {
    #[inline(always)]
    pub(super) fn apply(self, a: f64, b: f64, random: impl FnOnce() -> f64) -> f64 {
        match self {
            Self::Add => a + b,
            Self::Subtract => a - b,
            Self::Multiply => a * b,
            Self::Divide => a / b,
            // The result takes the divisor's sign, so that `-10 % 360` is 350.
            Self::Remainder => match a - b * (a / b).floor() {
                // Rounding can take it just outside its range.
                rest if rest * b < 0.0 || rest.abs() >= b.abs() => 0.0,
                rest => rest,
            },
            Self::Less => f64::from(a < b),
            Self::LessOrEqual => f64::from(a <= b),
            Self::Greater => f64::from(a > b),
            Self::GreaterOrEqual => f64::from(a >= b),
            Self::Equal => f64::from(a == b),
            Self::NotEqual => f64::from(a != b),
            Self::And => f64::from(a != 0.0 && b != 0.0),
            Self::Or => f64::from(a != 0.0 || b != 0.0),
            Self::Min => a.min(b),
            Self::Max => a.max(b),
            Self::Pow => libm::pow(a, b),
            Self::Atan2 => heading_of(DVec2::new(b, a)),
            Self::Random => a + (b - a) * random(),
        }
    }
}

/// The sine of `degrees` plus some quarter turns, exact at every right angle.
fn sine(degrees: f64, quarter_turns: i64) -> f64 {
    let quarters = (degrees / 90.0 + 0.5f64.copysign(degrees)) as i64;
    let rest = (degrees - quarters as f64 * 90.0).to_radians();
    match quarters.wrapping_add(quarter_turns) & 3 {
        0 => libm::sin(rest),
        1 => libm::cos(rest),
        2 => 0.0 - libm::sin(rest),
        _ => -libm::cos(rest),
    }
}

/// The unit vector that points `degrees` clockwise from the right.
pub fn direction(degrees: f64) -> DVec2 {
    DVec2::new(sine(degrees, 1), sine(degrees, 0))
}

/// The degrees clockwise from the right that a vector points, from -180 to 180.
pub fn heading_of(vector: DVec2) -> f64 {
    libm::atan2(vector.y, vector.x).to_degrees()
}
