//! Reading files, and pointing into them.

mod diagnostic;
mod files;
mod habits;
mod pack;
mod problem;
pub(crate) mod ron;
mod sources;
pub(crate) mod splice;

pub(crate) use diagnostic::Span;
pub use diagnostic::{Diagnostic, Severity, Site, SourceFile};
pub use files::Files;
pub(crate) use files::{LARGEST_FILE, decode_text, read_limited};
pub(crate) use pack::{ends_in_pack, pack};
pub use problem::Problem;
pub(crate) use problem::{excerpt, nearest};
pub(crate) use sources::Sources;

/// How deep RON, expressions, `include` and `like` may nest. It keeps recursion far from the end of any stack.
pub(crate) const MAX_NESTING: usize = 32;
