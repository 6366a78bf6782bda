//! The order of one plane's quads, which is worked out again only when it changes.

use super::list::Rank;
use crate::collision::broad::Sorter;

/// Quads of one rank that were pushed one after another are a run, and are sorted as one: a whole burst, caption or
/// layer of tiles. The runs of the last frame stay until others replace them.
#[derive(Default)]
pub(super) struct Runs {
    /// For each field of a rank, its value in each run.
    ranks: [Vec<u32>; 3],
    /// Each run's first quad.
    starts: Vec<u32>,
    /// The keys of the last frame and of this one, each with its first run and its first quad.
    keys: [Vec<(u64, usize, u32)>; 2],
    /// How many runs this frame has so far.
    used: usize,
    /// Whether they have changed since `sorted` was made from them.
    is_stale: bool,
    /// Indices of quads, from back to front.
    sorted: Vec<u32>,
}

impl Runs {
    pub fn clear(&mut self) {
        self.used = 0;
        self.keys.swap(0, 1);
        self.keys[1].clear();
    }

    /// Starts a run at the `next` quad, unless the last one has this rank.
    #[inline(always)]
    pub fn go_on(&mut self, rank: Rank, next: u32) {
        let last = self.used.wrapping_sub(1);
        if !self.ranks.iter().zip(&rank).rev().all(|(column, field)| column.get(last) == Some(field)) {
            self.start_each(rank.each_ref().map(std::slice::from_ref), next);
        }
    }

    /// Starts `count` runs at the `next` quad and after with the ranks that they had in the last frame, if they were
    /// there then under the same `key`. That stands for all that their ranks depend on.
    #[inline(always)]
    pub fn start_again(&mut self, key: u64, count: usize, next: u32) -> bool {
        let [last_frame, this_frame] = &mut self.keys;
        let is_known = last_frame.get(this_frame.len()) == Some(&(key, self.used, next));
        this_frame.push((key, self.used, next));
        self.used += if is_known { count } else { 0 };
        is_known
    }

    /// Starts a run for each rank, the first at the `next` quad and the others a quad apart.
    #[inline(always)]
    pub fn start_each(&mut self, ranks: [&[u32]; 3], next: u32) {
        let first = self.used;
        self.used += ranks[0].len();
        if self.starts.len() < self.used {
            self.resize();
        }
        let mut differing = 0;
        for (column, fields) in self.ranks.iter_mut().zip(ranks) {
            for (kept, &field) in column[first..self.used].iter_mut().zip(fields) {
                differing |= std::mem::replace(kept, field) ^ field;
            }
        }
        for (nth, kept) in self.starts[first..self.used].iter_mut().enumerate() {
            differing |= std::mem::replace(kept, next + nth as u32) ^ (next + nth as u32);
        }
        self.is_stale |= differing != 0;
    }

    /// The indices of so many `quads`, from back to front.
    pub fn sorted(&mut self, quads: u32, sorting: &mut Sorting) -> &[u32] {
        if self.is_stale || self.used != self.starts.len() || self.sorted.len() != quads as usize {
            self.resize();
            sorting.sort(&self.ranks, &self.starts, quads, &mut self.sorted);
            self.is_stale = false;
        }
        &self.sorted
    }

    fn resize(&mut self) {
        self.ranks.iter_mut().chain([&mut self.starts]).for_each(|column| column.resize(self.used, 0));
        self.is_stale = true;
    }
}

/// A stable sort of runs, which spends time only on the bits in which their ranks differ.
#[derive(Default)]
pub(super) struct Sorting {
    sorter: Sorter,
    /// One field of a rank, above a position in the order so far.
    keys: Vec<u64>,
    spare: Vec<u32>,
}

impl Sorting {
    /// Each table's entities arrive in order of creation, and merging fewer stretches than this beats a radix sort.
    const FEW_STRETCHES: usize = 32;

    /// Replaces the contents of `sorted` with the indices of so many `quads`, from back to front.
    fn sort(&mut self, ranks: &[Vec<u32>; 3], starts: &[u32], quads: u32, sorted: &mut Vec<u32>) {
        sorted.clear();
        sorted.extend(0..starts.len() as u32);
        for fields in ranks.iter().rev() {
            let differing @ 1.. = fields.iter().fold(0, |bits, field| bits | field ^ fields[0]) else { continue };
            let value = |run: u32| fields[run as usize] >> differing.trailing_zeros();
            self.keys.clear();
            self.keys.extend(sorted.iter().zip(0..).map(|(&run, position)| u64::from(value(run)) << 32 | position));
            match self.keys.array_windows().filter(|[key, next]| key > next).take(Self::FEW_STRETCHES).count() {
                0 => continue,
                Self::FEW_STRETCHES => {
                    self.sorter.sort(&mut self.keys, differing.ilog2() + 1 - differing.trailing_zeros(), 0);
                }
                _ => self.keys.sort(),
            }
            std::mem::swap(sorted, &mut self.spare);
            sorted.clear();
            sorted.extend(self.keys.iter().map(|&key| self.spare[key as u32 as usize]));
        }
        if starts.len() != quads as usize {
            std::mem::swap(sorted, &mut self.spare);
            sorted.clear();
            for &run in &self.spare {
                sorted.extend(starts[run as usize]..starts.get(run as usize + 1).copied().unwrap_or(quads));
            }
        }
    }
}
