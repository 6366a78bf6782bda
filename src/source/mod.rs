//! Reading files, and pointing into them.

mod files;
mod pack;
mod problem;

pub use files::{Files, LARGEST_FILE};
pub use pack::{ends_in_pack, pack};
pub use problem::{Problem, nearest};
