//! The tweens that are under way.

use super::Handle;
use crate::level::{Ease, RuleId, Target};

/// The entity written to, or nobody for a global, and which of its values.
type Key = (Handle, Target);

/// However few tweens there are, this many changes may wait to be merged.
const FEW_CHANGES: usize = 1024;

#[derive(Clone, Copy, Debug)]
pub struct Tween {
    pub from: f64,
    pub to: f64,
    /// Readings of its clock.
    pub start: f64,
    pub end: f64,
    pub realtime: bool,
    pub ease: Ease,
    /// The rule that began it.
    pub rule: RuleId,
}

/// At most one tween for each key. A tick reads them all in order, so they are a sorted list, and changes are merged
/// into it in bulk.
#[derive(Clone, Default)]
pub struct Tweens {
    /// `None` has been ended.
    sorted: Vec<(Key, Option<Tween>)>,
    /// The changes that wait, each with its place in their order.
    changes: Vec<(Key, u32, Option<Tween>)>,
}

impl Tweens {
    /// Begins a tween, in place of any that the key has.
    pub fn begin(&mut self, key: Key, tween: Tween) {
        self.change(key, Some(tween));
    }

    pub fn end(&mut self, key: Key) {
        if !self.changes.is_empty() {
            self.change(key, None);
        } else if let Ok(place) = self.sorted.binary_search_by_key(&key, |&(key, _)| key) {
            self.sorted[place].1 = None;
        }
    }

    /// Visits each in order of key, and ends those for which `goes_on` is false.
    pub fn retain(&mut self, mut goes_on: impl FnMut(Key, &Tween) -> bool) {
        self.merge();
        self.sorted.retain(|(key, tween)| tween.as_ref().is_some_and(|tween| goes_on(*key, tween)));
    }

    /// Each in order of key.
    pub fn into_iter(mut self) -> impl Iterator<Item = (Key, Tween)> {
        self.merge();
        self.sorted.into_iter().filter_map(|(key, tween)| Some((key, tween?)))
    }

    /// The memory that a clone takes.
    pub fn bytes(&self) -> usize {
        size_of_val(&self.sorted[..]) + size_of_val(&self.changes[..])
    }

    fn change(&mut self, key: Key, tween: Option<Tween>) {
        self.changes.push((key, self.changes.len() as u32, tween));
        if self.changes.len() > FEW_CHANGES.max(self.sorted.len()) {
            self.merge();
        }
    }

    fn merge(&mut self) {
        if self.changes.is_empty() {
            return;
        }
        self.changes.sort_unstable_by_key(|&(key, place, _)| (key, place));
        // From the back, so that it needs no other room. Where a key is met again, the rest close up.
        let mut unmerged = self.sorted.len();
        self.sorted.resize(unmerged + self.changes.len(), (self.changes[0].0, None));
        let mut merged = self.sorted.len();
        for same in self.changes.chunk_by(|a, b| a.0 == b.0).rev() {
            let (key, _, tween) = same[same.len() - 1];
            while let Some(&later) = self.sorted[..unmerged].last().filter(|(other, _)| *other >= key) {
                unmerged -= 1;
                if later.0 != key {
                    merged -= 1;
                    self.sorted[merged] = later;
                }
            }
            if tween.is_some() {
                merged -= 1;
                self.sorted[merged] = (key, tween);
            }
        }
        self.sorted.drain(unmerged..merged);
        self.changes.clear();
    }
}

impl Extend<(Key, Tween)> for Tweens {
    fn extend<T: IntoIterator<Item = (Key, Tween)>>(&mut self, tweens: T) {
        tweens.into_iter().for_each(|(key, tween)| self.begin(key, tween));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeMap;

    use rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::level::SpriteId;

    #[test]
    fn any_changes_leave_what_a_map_would_hold() {
        let (mut rng, mut tweens, mut map) = (rand_pcg::Pcg32::seed_from_u64(1), Tweens::default(), BTreeMap::new());
        for round in 0..200 {
            for _ in 0..rng.next_u32() % (1 << (round % 13)) {
                let key = (Handle { id: rng.next_u32() % 300, sprite: SpriteId(0) }, Target::Var(rng.next_u32() % 3));
                let (to, rule) = (rng.next_u32().into(), RuleId(0));
                if rng.next_u32() % 3 == 0 {
                    tweens.end(key);
                    map.remove(&key);
                } else {
                    let tween = Tween { from: 0.0, to, start: 0.0, end: 1.0, realtime: false, ease: Ease::In, rule };
                    tweens.begin(key, tween);
                    map.insert(key, to);
                }
            }
            assert!(tweens.clone().into_iter().map(|(key, tween)| (key, tween.to)).eq(map.clone()), "round {round}");
            tweens.retain(|_, tween| tween.to % 7.0 != f64::from(round % 7));
            map.retain(|_, to| *to % 7.0 != f64::from(round % 7));
        }
    }
}
