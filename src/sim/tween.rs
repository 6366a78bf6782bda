//! Values that move over time.

use std::f64::consts::TAU;

use super::run::{CLOCK_SLACK, Firing, Run, ticks};
use super::{Handle, Tween};
use crate::level::{Ease, Prop, RuleId, Target, TweenPlan};

/// Stands for a target, whichever entity it belongs to. Several share a bit.
fn bit(target: Target) -> u64 {
    1 << match target {
        Target::Prop(_, Prop::ScaleX | Prop::ScaleY) => Prop::Scale as u32,
        Target::Prop(_, prop) => prop as u32,
        Target::OwnVar(_) | Target::EntityVar(..) => 30,
        Target::Var(var) => 32 + var % 32,
        _ => 31,
    }
}

impl Run<'_> {
    /// Spares nearly every `Set` the search for a tween to end.
    #[inline]
    pub fn may_be_tweened(&self, target: Target) -> bool {
        self.work.tweened & bit(target) != 0
    }

    fn tween_key(&self, target: Target) -> Option<(Handle, Target)> {
        let (entity, own) = self.locate(target)?;
        Some((entity.map_or(Handle::NOBODY, |entity| self.world.handle(self.game, entity)), own))
    }

    pub fn begin_tween(&mut self, plan: &TweenPlan, rule: RuleId) {
        let Some(key) = self.tween_key(plan.target) else { return };
        let from = match &plan.from {
            Some(from) => self.value(from),
            None => self.get(plan.target),
        };
        let (to, length) = (self.value(&plan.to), ticks(self.value(&plan.seconds)));
        // One that ran on the clock which it slows would never reach 0, nor leave it.
        let realtime = self.firing.realtime || plan.target == Target::TimeScale;
        let start = self.world.now(realtime);
        self.work.tweened |= bit(plan.target);
        if self.set(plan.target, from, plan.to.span).is_ok() {
            self.world
                .tweens
                .begin(key, Tween { from, to, start, end: start + length, realtime, ease: plan.ease, rule });
        }
    }

    pub fn end_tween(&mut self, target: Target) {
        let Some((owner, own)) = self.tween_key(target) else { return };
        self.world.tweens.end((owner, own));
        let (subject, overlapping): (_, &[Prop]) = match own {
            Target::Prop(subject, Prop::Scale) => (subject, &[Prop::ScaleX, Prop::ScaleY]),
            Target::Prop(subject, Prop::ScaleX | Prop::ScaleY) => (subject, &[Prop::Scale]),
            _ => return,
        };
        overlapping.iter().for_each(|&prop| self.world.tweens.end((owner, Target::Prop(subject, prop))));
    }

    pub fn advance_tweens(&mut self) {
        let mut tweens = std::mem::take(&mut self.world.tweens);
        self.work.tweened = 0;
        tweens.retain(|(handle, target), tween| {
            self.work.tweened |= bit(target);
            let me = self.world.find(self.game, handle).filter(|&me| self.world.is_alive(me));
            if me.is_none() && handle != Handle::NOBODY {
                return false;
            }
            self.firing = Firing { me, rule: Some(tween.rule), realtime: tween.realtime, ..Firing::default() };
            let over = self.now() + CLOCK_SLACK >= tween.end;
            let share =
                if over { 1.0 } else { ease(tween.ease, (self.now() - tween.start) / (tween.end - tween.start)) };
            let value = (tween.from * (1.0 - share) + tween.to * share).clamp(f64::MIN, f64::MAX);
            self.set(target, value, self.game.rules[tween.rule].span).is_ok() && !over
        });
        self.world.tweens = tweens;
    }
}

/// How much of the way is covered after a share `t` of the time. The last three ease out: they overshoot or rebound at the end.
fn ease(ease: Ease, t: f64) -> f64 {
    let left = 1.0 - t;
    match ease {
        Ease::Linear => t,
        Ease::In => t * t,
        Ease::Out => 1.0 - left * left,
        Ease::InOut => t * t * (3.0 - 2.0 * t),
        Ease::Back => 1.0 - left * left * (1.0 - 2.7 * t),
        Ease::Bounce => 1.0 - left * left * libm::cos(t * t * 1.75 * TAU).abs(),
        Ease::Elastic => 1.0 - left * left * left * libm::cos(t * 3.0 * TAU),
    }
}
