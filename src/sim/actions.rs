//! Carrying out a rule's actions.

use super::read::narrow;
use super::run::{Consequence, Run, Stopped, ticks};
use super::{Burst, Effect, Handle, Origin, Voice, Wait, flag};
use crate::level::{Action, BurstPlan, Event, Formula, MAX_ENTITIES, Play, RuleId, Subject, Target};
use crate::source::{Problem, Span};

const MAX_ACTIONS: usize = 20_000_000;
/// The longest run of signals, spawns and destructions in which each causes the next.
const MAX_CHAIN: u32 = 1024;
/// The most sounds, bursts, shakes and lines of log in a tick.
const MAX_EFFECTS: usize = 1_000_000;
/// The most bytes of text that are logged in a tick, or shown at once.
const MAX_TEXT: usize = 16 << 20;

impl<'a> Run<'a> {
    /// Runs a rule's actions for the present firing, starting with the one at `next`.
    #[inline]
    pub fn perform(&mut self, id: RuleId, mut next: usize) -> Result<(), Stopped> {
        let rule = &self.game.rules[id];
        self.spend(rule.actions.len().saturating_sub(next))?;
        while let Some(action) = rule.actions.get(next) {
            next += 1;
            match action {
                Action::Set(target, formula) => {
                    let value = self.value(formula);
                    if self.may_be_tweened(*target) {
                        self.end_tween(*target);
                    }
                    self.set(*target, value, rule.span)?;
                }
                Action::Add(target, formula) => self.add(*target, formula)?,
                Action::JumpUnless(condition, to) if self.value(condition) == 0.0 => next = *to,
                Action::JumpUnless(..) => {}
                Action::Jump(to) => next = *to,
                Action::Wait(seconds) => return self.wait(seconds, id, next),
                Action::Spawn(spawn) => {
                    let origin = Origin::Spawned { rule: id, action: next as u32 - 1 };
                    self.spawn(&spawn.placement, spawn.offset.as_ref(), origin)?;
                }
                _ => self.act(action, id)?,
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn add(&mut self, target: Target, formula: &Formula) -> Result<(), Stopped> {
        let sum = self.value(formula) + self.get(target);
        let sum = if sum.is_finite() { sum } else { self.not_finite(formula) };
        self.set(target, sum, formula.span)
    }

    #[inline(never)]
    fn act(&mut self, action: &'a Action, rule: RuleId) -> Result<(), Stopped> {
        match (action, self.firing.me) {
            (Action::Destroy(Subject::Tag(tag)), _) => {
                let mut victims: Vec<_> = self.world.tagged(self.game, *tag).collect();
                victims.sort_by_key(|&victim| self.world.id(self.game, victim));
                victims.into_iter().try_for_each(|victim| self.destroy(victim))?;
            }
            (Action::Destroy(subject), _) => self.entity(*subject).map_or(Ok(()), |victim| self.destroy(victim))?,
            (Action::Animate(key), Some(me)) => self.animate(me, *key),
            (Action::Tint(color), Some(me)) => {
                let table = &mut self.world.tables[me.sprite];
                table.revisions.look +=
                    u64::from(std::mem::replace(&mut table.color[me.row as usize], *color) != *color);
            }
            (Action::Tween(plan), _) => self.begin_tween(plan, rule),
            (Action::Signal(signal), _) => self.cause(Consequence::Signal(*signal))?,
            (Action::Leave(departure), _) => _ = self.departure.get_or_insert(departure),
            (Action::Log(_), _) if self.text_done > MAX_TEXT => return Err(Stopped),
            _ if self.effects.len() >= MAX_EFFECTS => {
                return Err(self.stop(Span::default(), || {
                    Problem::new(format!("this passes the limit of {MAX_EFFECTS} sounds, bursts and logs in a tick"))
                        .help("give the rule a `when` or a `cooldown`")
                }));
            }
            _ => {
                let effect = self.cosmetically(|run| run.effect(action));
                if let Some(Effect::Log(line)) = &effect {
                    self.spend_text(line.len(), Span::default())?;
                }
                self.effects.extend(effect);
            }
        }
        Ok(())
    }

    fn effect(&mut self, action: &Action) -> Option<Effect> {
        Some(match action {
            Action::Sound(play) => Effect::Sound(self.voice(play)),
            Action::Music(play) => Effect::Music(play.as_ref().map(|play| self.voice(play))),
            Action::Burst(plan) => Effect::Burst(self.burst(plan)),
            Action::Shake(amounts) => {
                let [strength, seconds] = self.range(amounts);
                Effect::Shake { strength, seconds }
            }
            Action::Log(template) => {
                let mut line = String::new();
                template.fill(self, &mut line);
                Effect::Log(line)
            }
            _ => return None,
        })
    }

    fn amount(&mut self, formula: &Formula) -> f32 {
        narrow(self.value(formula)).max(0.0)
    }

    fn range(&mut self, ends: &[Formula; 2]) -> [f32; 2] {
        [self.amount(&ends[0]), self.amount(&ends[1])]
    }

    fn voice(&mut self, play: &Play) -> Voice {
        Voice::new(play.sound.clone(), self.value(&play.volume), self.value(&play.pitch))
    }

    fn burst(&mut self, plan: &BurstPlan) -> Burst {
        let at = plan.at.as_ref().map(|at| self.vector(at));
        let me = self.firing.me;
        let own_z = me.map_or(0.0, |me| self.world.tables[me.sprite].z[me.row as usize]);
        Burst {
            style: plan.style.clone(),
            at: self.point(at, plan.offset.as_ref()),
            hud: me.is_some_and(|me| self.game.sprites[me.sprite].hud),
            z: plan.z.as_ref().map_or(own_z, |z| narrow(self.value(z))),
            count: self.value(&plan.count) as u32,
            speed: self.range(&plan.speed),
            life: self.range(&plan.life),
            size: self.range(&plan.size),
            heading: narrow(self.value(&plan.heading)),
            spread: self.amount(&plan.spread),
            gravity: narrow(self.value(&plan.gravity)),
            drag: self.amount(&plan.drag),
        }
    }

    fn wait(&mut self, seconds: &Formula, rule: RuleId, resume: usize) -> Result<(), Stopped> {
        if self.world.waits.len() >= MAX_ENTITIES {
            return Err(self.stop(seconds.span, || {
                Problem::new(format!("this passes the limit of {MAX_ENTITIES} firings that wait at once"))
                    .help("give the rule a `when` or a `cooldown`")
            }));
        }
        let (due, firing) = (self.now() + ticks(self.value(seconds)), self.firing);
        if let (Event::Destroyed, Some(me)) = (&self.game.rules[rule].event, firing.me) {
            self.world.tables[me.sprite].set_flag(me.row as usize, flag::HELD, true);
        }
        let [me, other] =
            [firing.me, firing.other].map(|it| it.map_or(Handle::NOBODY, |it| self.world.handle(self.game, it)));
        self.world.waits.push(Wait { due, rule, resume, me, other, point: firing.point, normal: firing.normal });
        Ok(())
    }

    /// Queues what the running firing set off.
    pub fn cause(&mut self, consequence: Consequence) -> Result<(), Stopped> {
        if self.chain >= MAX_CHAIN {
            return Err(self.stop(Span::default(), || {
                Problem::new(format!("this passes the limit of {MAX_CHAIN} signals and spawns that cause one another"))
                    .help("this rule sets itself off again within the tick; break the loop with a `when` or a `Wait`")
            }));
        }
        self.work.queue.push_back((consequence, self.chain + 1));
        Ok(())
    }

    /// Counts actions against the tick's limit. Only the rule that passes it is blamed.
    #[inline]
    pub fn spend(&mut self, actions: usize) -> Result<(), Stopped> {
        self.actions_done += actions;
        if self.actions_done <= MAX_ACTIONS { Ok(()) } else { Err(self.overspent(actions)) }
    }

    pub fn spend_text(&mut self, bytes: usize, span: Span) -> Result<(), Stopped> {
        self.text_done += bytes;
        let problem = || {
            Problem::new(format!("this passes the limit of {} MiB of text in a tick", MAX_TEXT >> 20))
                .help("shorten the text, or give it to fewer entities")
        };
        if self.text_done <= MAX_TEXT { Ok(()) } else { Err(self.stop(span, problem)) }
    }

    pub fn is_spent(&self) -> bool {
        self.actions_done > MAX_ACTIONS
    }

    #[cold]
    fn overspent(&mut self, actions: usize) -> Stopped {
        if self.actions_done - actions > MAX_ACTIONS {
            return Stopped;
        }
        self.stop(Span::default(), || {
            Problem::new(format!("this passes the limit of {MAX_ACTIONS} actions in a tick"))
                .help("look for a signal or a spawn that multiplies itself")
        })
    }
}
