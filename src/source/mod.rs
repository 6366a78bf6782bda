//! Reading files, and pointing into them.

mod problem;

pub use problem::{Problem, nearest};
