//! Picking the `other` of a rule that has no contact.

use super::run::Run;
use super::{Entity, physics};
use crate::level::Pick;

impl Run<'_> {
    /// Of the entities with the tag within reach: the one with the most, or else the nearest. The oldest wins a tie.
    pub fn pick(&mut self, pick: &Pick) -> Option<Entity> {
        let (game, me) = (self.game, self.firing.me);
        self.firing.other = None;
        let within = pick.within.as_ref().map(|within| self.value(within));
        self.may_search().then_some(())?;
        let (world, space) = (&mut *self.world, &mut self.work.space);
        let Some(most) = &pick.most else {
            let Some(me) = me else { return world.oldest(game, pick.tag) };
            let nearest = physics::nearest(game, world, space, me, pick.tag)?;
            return within.is_none_or(|within| world.way(me, nearest).length() <= within).then_some(nearest);
        };
        let mut found = std::mem::take(&mut self.work.found);
        match me.zip(within) {
            Some((me, within)) => physics::within(game, world, space, me, pick.tag, within, &mut found),
            None => found.extend(world.tagged(game, pick.tag).filter(|&other| Some(other) != me)),
        }
        // The index gives them in no fixed order, and `most` may draw random numbers.
        found.sort_unstable_by_key(|&other| world.id(game, other));
        found.dedup();
        let mut best = (f64::NEG_INFINITY, None);
        for &other in if self.spend(found.len()).is_ok() { &found[..] } else { &[] } {
            self.firing.other = Some(other);
            let score = self.value(most);
            best = if score > best.0 { (score, Some(other)) } else { best };
        }
        found.clear();
        self.work.found = found;
        best.1
    }
}
