//! Reading files, and pointing into them.

mod diagnostic;
mod files;
mod habits;
mod pack;
mod problem;
pub(crate) mod ron;
mod sources;
pub(crate) mod splice;

pub use diagnostic::{Diagnostic, Severity, Site, SourceFile, Span};
pub use files::{Files, LARGEST_FILE};
pub(crate) use files::{decode_text, keep_apart, read_limited};
pub use pack::{ends_in_pack, pack};
pub(crate) use problem::excerpt;
pub use problem::{Problem, nearest};
pub(crate) use sources::Sources;

/// How deep RON, expressions, `include` and `like` may nest. It keeps recursion far from the end of any stack.
pub const MAX_NESTING: usize = 32;
