//! Running a rule for a crowd, a block of rows at a time. The outcome is always that of running it row by row.

use std::ops::Range;

use super::read::narrow;
use super::run::Run;
use super::write::write;
use super::{Entity, flag};
use crate::expr::{Env, LANES, specialise};
use crate::level::{Action, Formula, MAX_COORDINATE, Prop, Read, Rule, SpriteId, Subject, Target};

/// With fewer rows than this, setting a block up costs more than it saves.
pub(super) const CROWD: usize = 8;

/// Whether something reads differently for each entity of a sprite, or the same for all. `None` if it cannot be read
/// in blocks.
fn is_own(what: &Read) -> Option<bool> {
    match what {
        // Measuring a text works other expressions out.
        Read::Stored(Target::Prop(_, Prop::Width | Prop::Height)) => None,
        Read::Stored(Target::OwnVar(_) | Target::Prop(Subject::Me, _)) => Some(true),
        Read::Stored(Target::Prop(subject, _) | Target::EntityVar(subject, _)) => {
            matches!(subject, Subject::Tag(_)).then_some(false)
        }
        Read::Stored(_) | Read::Time | Read::Dt | Read::Mouse(_) | Read::Held(_) | Read::Count(_) => Some(false),
        _ => None,
    }
}

/// Looks ahead for the next row at which a condition calls for anything.
pub(super) struct Sieve<'a> {
    condition: &'a Formula,
    /// The slot that holds the condition's last outcome, if only a change matters.
    last: Option<u32>,
    /// How many rows to try next. A find may change what the rest read, so after one it starts small again.
    stride: usize,
}

impl<'a> Sieve<'a> {
    pub fn new(condition: &'a Formula, last: Option<u32>) -> Option<Self> {
        condition.expr.reads_only(&|what| is_own(what).is_some()).then_some(Self { condition, last, stride: CROWD })
    }

    pub fn next(&mut self, run: &mut Run, sprite: SpriteId, mut rows: Range<usize>) -> usize {
        // Where most rows are finds, looking ahead only doubles the work.
        if self.stride < CROWD {
            self.stride += 1;
            return rows.start;
        }
        let (from, mut values) = (rows.start, [0.0; LANES]);
        while !rows.is_empty() {
            let values = &mut values[..self.stride.min(rows.len())];
            run.block_values(self.condition, sprite, rows.start, values);
            let table = &run.world.tables[sprite];
            let was_true = |row| self.last.is_some_and(|slot| table.row_slots(row)[slot as usize] != 0.0);
            let matters = |&(row, &value): &(usize, &f64)| (value != 0.0) != was_true(row) || !value.is_finite();
            if let Some((row, _)) = rows.clone().zip(&*values).filter(matters).find(|&(row, _)| table.is_alive(row)) {
                self.stride = if row - from < 2 { 0 } else { CROWD };
                return row;
            }
            (rows.start, self.stride) = (rows.start + values.len(), (self.stride * 2).min(LANES));
        }
        rows.end
    }
}

impl Run<'_> {
    /// Whether a rule's firings only write their own entities, and read nothing that another of them writes.
    pub fn is_solitary(&self, rule: &Rule, sprite: SpriteId) -> bool {
        let allowed = |what: &Read| match what {
            Read::Stored(Target::Prop(Subject::Tag(tag), _) | Target::EntityVar(Subject::Tag(tag), _)) => {
                is_own(what).is_some() && self.game.tags[*tag].candidates().all(|other| other != sprite)
            }
            _ => is_own(what).is_some(),
        };
        let is_plain = |action: &Action| match action {
            Action::Set(target, value) | Action::Add(target, value) => {
                matches!(target, Target::OwnVar(_) | Target::Prop(Subject::Me, _)) && value.expr.reads_only(&allowed)
            }
            _ => false,
        };
        rule.cooldown.is_none()
            && rule.pick.is_none()
            && rule.actions.iter().all(is_plain)
            && rule.when.as_ref().is_none_or(|when| when.expr.reads_only(&allowed))
    }

    /// Fires a solitary rule for the live ones among at most [`LANES`] rows, action by action.
    pub fn fire_block(&mut self, rule: &Rule, sprite: SpriteId, rows: Range<usize>) {
        let (values, firing) = (&mut [1.0; LANES][..rows.len()], &mut [false; LANES][..rows.len()]);
        let flags = &self.world.tables[sprite].flags[rows.clone()];
        firing.iter_mut().zip(flags).for_each(|(firing, flags)| *firing = flags & flag::ALIVE != 0);
        if let Some(when) = &rule.when {
            self.block_values(when, sprite, rows.start, values);
            self.make_finite(when, values, firing);
            firing.iter_mut().zip(&*values).for_each(|(firing, &value)| *firing &= value != 0.0);
        }
        let count = firing.iter().filter(|&&firing| firing).count();
        if count == 0 || self.spend(count * rule.actions.len()).is_err() {
            return;
        }
        for action in &rule.actions {
            let (&Action::Set(target, ref formula) | &Action::Add(target, ref formula)) = action else { continue };
            self.block_values(formula, sprite, rows.start, values);
            self.make_finite(formula, values, firing);
            if matches!(action, Action::Add(..)) {
                let before = &mut [0.0; LANES][..rows.len()];
                self.read_block(&Read::Stored(target), sprite, rows.start, before);
                values.iter_mut().zip(&*before).for_each(|(value, before)| *value += before);
                self.make_finite(formula, values, firing);
            } else if self.may_be_tweened(target) {
                for (row, _) in rows.clone().zip(&*firing).filter(|&(_, &firing)| firing) {
                    self.firing.me = Some(Entity { sprite, row: row as u32 });
                    self.end_tween(target);
                }
            }
            self.write_block(target, sprite, rows.start, values, firing);
        }
    }

    fn block_values(&mut self, formula: &Formula, sprite: SpriteId, first: usize, out: &mut [f64]) {
        formula.expr.eval_lanes(&mut |what, out| self.read_block(what, sprite, first, out), out);
    }

    fn make_finite(&mut self, formula: &Formula, values: &mut [f64], firing: &[bool]) {
        if values.iter().fold(false, |any, value| any | !value.is_finite()) {
            let unsound = values.iter_mut().zip(firing).filter(|(value, firing)| **firing && !value.is_finite());
            unsound.for_each(|(value, _)| *value = self.not_finite(formula));
        }
    }

    fn read_block(&mut self, what: &Read, sprite: SpriteId, first: usize, out: &mut [f64]) {
        let entity = |row: usize| Entity { sprite, row: row as u32 };
        let lanes = out.iter_mut().zip(first..);
        match *what {
            Read::Stored(Target::OwnVar(slot)) => {
                let table = &self.world.tables[sprite];
                lanes.for_each(|(out, row)| *out = table.slots[row * table.stride + slot as usize]);
            }
            Read::Stored(Target::Prop(Subject::Me, prop)) => specialise!(prop in Prop::{X, Y, Vx, Vy, Angle, Age} => {
                lanes.for_each(|(out, row)| *out = self.prop(entity(row), prop));
            }),
            _ => {
                self.firing.me = Some(entity(first));
                out.fill(self.read(what));
            }
        }
    }

    fn write_block(&mut self, target: Target, sprite: SpriteId, first: usize, values: &[f64], firing: &mut [bool]) {
        let (game, table) = (self.game, &mut self.world.tables[sprite]);
        let lanes = (first..).zip(values).zip(firing).filter(|(_, firing)| **firing);
        let is_near = |value: &f64| value.abs() <= MAX_COORDINATE.into();
        match target {
            Target::OwnVar(slot) => lanes.for_each(|((row, &value), _)| *table.slot(row, slot) = value),
            Target::Prop(_, prop) if prop > Prop::Y || values.iter().all(is_near) => {
                specialise!(prop in Prop::{X, Y, Vx, Vy, Angle, Alpha, Z} => {
                    lanes.for_each(|((row, &value), _)| write(game, table, row, prop, narrow(value)));
                });
            }
            // A position beyond the limit ends its firing.
            _ => lanes.for_each(|((row, &value), firing)| {
                self.firing.me = Some(Entity { sprite, row: row as u32 });
                *firing = self.set(target, value, game.sprites[sprite].span).is_ok();
            }),
        }
    }
}
