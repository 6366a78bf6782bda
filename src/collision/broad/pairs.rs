//! Lists the pairs of boxes that meet, a leaf of sixteen at a time.

use std::fmt;

use bytemuck::{Pod, Zeroable};
use fearless_simd::{Level, dispatch, mask32x16, prelude::*, u32x16};

use super::node::{Boxes, LANES, Lanes, Node};
use super::{Index, Waiting};
use crate::collision::Aabb;

/// Two items, ordered by the lower and then the higher.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Pod, Zeroable)]
#[repr(transparent)]
pub struct Pair(u64);

impl Pair {
    /// The pair of `a` and `b`, in either order.
    #[inline(always)]
    pub fn new(a: u32, b: u32) -> Self {
        Self(u64::from(a.min(b)) << 32 | u64::from(a.max(b)))
    }

    /// The lower item and the higher.
    #[inline(always)]
    pub fn items(self) -> [u32; 2] {
        [(self.0 >> 32) as u32, self.0 as u32]
    }
}

/// A search was given up because it found more pairs than its limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct TooManyPairs;

impl fmt::Display for TooManyPairs {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("more boxes overlap than the limit allows")
    }
}

impl std::error::Error for TooManyPairs {}

impl Index {
    /// Appends each pair of its boxes that overlap or touch, in no particular order.
    ///
    /// # Errors
    /// Stops soon after `out` has grown beyond `limit`, since the boxes in a pile make billions of pairs.
    pub fn pairs(&self, out: &mut Vec<Pair>, limit: usize) -> Result<(), TooManyPairs> {
        dispatch!(Level::new(), simd => self.join_itself(&mut Join::new(simd, out, limit)))
    }

    /// Appends each pair of one of its boxes and one of `other`'s that overlap or touch, in no particular order.
    /// The items of `other` count from `offset`, so that the two sets can be told apart.
    ///
    /// # Errors
    /// Stops soon after `out` has grown beyond `limit`.
    pub fn pairs_with(&self, other: &Self, offset: u32, out: &mut Vec<Pair>, limit: usize) -> Result<(), TooManyPairs> {
        let (few, many) =
            if self.len <= other.len { ((self, 0), (other, offset)) } else { ((other, offset), (self, 0)) };
        dispatch!(Level::new(), simd => Join::new(simd, out, limit).between(few, many))
    }

    /// Each leaf meets itself, then what comes after it under each of its ancestors.
    #[inline(always)]
    fn join_itself<S: Simd>(&self, join: &mut Join<S>) -> Result<(), TooManyPairs> {
        for (number, leaf) in self.nodes[..self.leaves].iter().enumerate() {
            let probe = Probe::new(join.simd, leaf, 0);
            join.within(&probe);
            let (mut level, mut place) = (0..self.leaves, number);
            while level.len() > 1 {
                level = level.end..level.end + level.len().div_ceil(LANES);
                join.open(&probe, &self.nodes[level.start + place / LANES], Lanes(!0).after(place % LANES));
                place /= LANES;
            }
            join.descend(&probe, self, 0)?;
        }
        join.flush()
    }
}

/// A leaf in search of partners.
struct Probe<'a, S: Simd> {
    leaf: &'a Node,
    boxes: Boxes<S>,
    bounds: Aabb,
    offset: u32,
}

impl<'a, S: Simd> Probe<'a, S> {
    #[inline(always)]
    fn new(simd: S, leaf: &'a Node, offset: u32) -> Self {
        let boxes = leaf.load(simd);
        Self { leaf, boxes, bounds: boxes.bounds(), offset }
    }
}

/// How many pairs gather in the nearest cache before they are handed over.
const BATCH: usize = 256;
/// Room for a batch that is nearly full, and then all that two leaves can add, twice.
const ROOM: usize = BATCH + 2 * LANES * LANES;

/// A search in progress.
struct Join<'a, S: Simd> {
    simd: S,
    /// Nodes to visit, each with the lanes of the probe that meet it.
    waiting: Waiting<(u32, Lanes)>,
    firsts: [u32; ROOM],
    seconds: [u32; ROOM],
    found: usize,
    out: &'a mut Vec<Pair>,
    limit: usize,
}

impl<'a, S: Simd> Join<'a, S> {
    #[inline(always)]
    fn new(simd: S, out: &'a mut Vec<Pair>, limit: usize) -> Self {
        Self { simd, waiting: Waiting::new(), firsts: [0; ROOM], seconds: [0; ROOM], found: 0, out, limit }
    }

    /// Searches one index with each leaf of another. Each comes with the number that its items count from.
    #[inline(always)]
    fn between(&mut self, few: (&Index, u32), many: (&Index, u32)) -> Result<(), TooManyPairs> {
        let Some(root) = many.0.root() else { return Ok(()) };
        for leaf in &few.0.nodes[..few.0.leaves] {
            let probe = Probe::new(self.simd, leaf, few.1);
            self.waiting.push((root as u32, probe.boxes.used()));
            self.descend(&probe, many.0, many.1)?;
        }
        self.flush()
    }

    /// Finds the pairs among the probe's own boxes.
    #[inline(always)]
    fn within(&mut self, probe: &Probe<S>) {
        let items = u32x16::simd_from(self.simd, probe.leaf.below);
        for lane in 0..LANES - 1 {
            let later = mask32x16::from_bitmask(self.simd, !1 << lane);
            self.record(probe.leaf.below[lane], items, probe.boxes.meeting(probe.leaf.get(lane)) & later);
        }
    }

    /// Queues those children of `node`, out of `among`, that one of the probe's boxes meets.
    #[inline(always)]
    fn open(&mut self, probe: &Probe<S>, node: &Node, among: Lanes) {
        for lane in Lanes(Lanes::of(node.load(self.simd).meeting(probe.bounds)).0 & among.0) {
            let lanes = Lanes::of(probe.boxes.meeting(node.get(lane)));
            self.waiting.push_if(lanes.0 != 0, (node.below[lane], lanes));
        }
    }

    /// Finds the probe's partners under all the waiting nodes.
    #[inline(always)]
    fn descend(&mut self, probe: &Probe<S>, index: &Index, offset: u32) -> Result<(), TooManyPairs> {
        loop {
            if self.found >= BATCH {
                self.flush()?;
            }
            let Some((number, lanes)) = self.waiting.pop() else { return Ok(()) };
            let node = &index.nodes[number as usize];
            if number as usize >= index.leaves {
                self.open(probe, node, Lanes(!0));
                continue;
            }
            let (boxes, items) = (node.load(self.simd), u32x16::simd_from(self.simd, node.below) + offset);
            for lane in lanes {
                self.record(probe.leaf.below[lane] + probe.offset, items, boxes.meeting(probe.leaf.get(lane)));
            }
        }
    }

    /// Writes whole vectors and counts only the lanes that met, which takes no branch.
    #[inline(always)]
    fn record(&mut self, item: u32, others: u32x16<S>, met: mask32x16<S>) {
        self.firsts[self.found..][..LANES].fill(item);
        others.compress(met).store_slice(&mut self.seconds[self.found..][..LANES]);
        self.found += Lanes::of(met).size();
    }

    #[inline(always)]
    fn flush(&mut self) -> Result<(), TooManyPairs> {
        let (start, found) = (self.out.len(), std::mem::take(&mut self.found));
        self.out.resize(start + found, Pair(0));
        for (pair, (&a, &b)) in self.out[start..].iter_mut().zip(self.firsts.iter().zip(&self.seconds)) {
            *pair = Pair::new(a, b);
        }
        if self.out.len() > self.limit { Err(TooManyPairs) } else { Ok(()) }
    }
}
