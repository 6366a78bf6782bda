//! The expression language: parsed and resolved at load, evaluated in a tick.
//!
//! What a name means is the caller's business. A [`Scope`] turns names into its own type `R`, and an [`Env`] reads them.

mod eval;
mod lanes;
mod resolve;
mod syntax;
mod template;

pub use eval::{Binary, Env, Expr, Ternary, Unary, direction, heading_of};
pub(crate) use lanes::{LANES, specialise};
pub use resolve::{Scope, function_names, resolve};
pub use syntax::{Form, Mistake, Syntax, Word, parse};
pub use template::Template;
