//! The broad phase: which boxes are near which.
//!
//! An [`Index`] is a tree with sixteen children a node, packed along a Hilbert curve, so that one vector comparison
//! tests a whole node. It has no cell size to choose, and its cost depends on the number of boxes and of results,
//! never on how large the boxes are or how far apart.

mod build;
mod node;
mod pairs;
mod search;
mod sort;
#[cfg(test)]
mod tests;

pub use pairs::{Pair, TooManyPairs};
pub(crate) use {node::Lanes, sort::Sorter};

use node::Node;

/// A spatial index over a set of boxes. Its *items* are their positions in the slice that it was built from.
///
/// ```
/// use duszek::collision::{Aabb, Index, Pair};
/// use glam::{Vec2, vec2};
///
/// let boxes = [vec2(0.0, 0.0), vec2(500.0, 0.0), vec2(15.0, 5.0)].map(|at| Aabb::around(at, Vec2::splat(10.0)));
/// let mut pairs = Vec::new();
/// Index::new(&boxes).pairs(&mut pairs, usize::MAX)?;
/// assert_eq!(pairs, [Pair::new(0, 2)]);
/// # Ok::<(), duszek::collision::TooManyPairs>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct Index {
    /// The leaves, then each level above them; the root is last.
    nodes: Vec<Node>,
    leaves: usize,
    len: usize,
}

impl Index {
    /// How many boxes it holds.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether it holds no box.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    fn root(&self) -> Option<usize> {
        self.nodes.len().checked_sub(1)
    }
}

/// The most levels that `u32` items can fill.
const MAX_DEPTH: usize = 8;
/// The most nodes that a walk has waiting: the siblings on each level.
const MAX_WAITING: usize = MAX_DEPTH * node::LANES;

/// What a depth-first walk has yet to visit.
struct Waiting<T> {
    entries: [T; MAX_WAITING],
    len: usize,
}

impl<T: Copy + Default> Waiting<T> {
    #[inline(always)]
    fn new() -> Self {
        Self { entries: [T::default(); MAX_WAITING], len: 0 }
    }

    #[inline(always)]
    fn push(&mut self, entry: T) {
        self.push_if(true, entry);
    }

    /// Free of branches, for conditions that the processor cannot guess.
    #[inline(always)]
    fn push_if(&mut self, wanted: bool, entry: T) {
        self.entries[self.len] = entry;
        self.len += usize::from(wanted);
    }

    #[inline(always)]
    fn pop(&mut self) -> Option<T> {
        self.len = self.len.checked_sub(1)?;
        Some(self.entries[self.len])
    }
}
