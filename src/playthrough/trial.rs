//! Playing a level's own `tests`.

use std::sync::Arc;

use super::{Playthrough, Replay};
use crate::level::{Condition, Expr, Game, InputEvent, Project, Test, expectation};
use crate::sim::Effect;
use crate::source::{Diagnostic, Problem};

/// How one of a level's tests went.
pub struct Verdict {
    /// The test's name.
    pub name: String,
    /// Why it failed. Empty if it passed.
    pub failures: Vec<Diagnostic>,
    /// What it logged, and was warned of.
    pub output: Vec<String>,
}

impl Project {
    /// Plays each of the first level's `tests`.
    pub fn test(&self) -> Vec<Verdict> {
        use rayon::prelude::*;
        self.first().tests.par_iter().map(|test| self.try_out(test)).collect()
    }

    fn try_out(&self, test: &Test) -> Verdict {
        let mut verdict = Verdict { name: test.name.clone(), failures: self.unknown_names(test), output: Vec::new() };
        let seed = test.script.seed.or(self.seed()).unwrap_or(0);
        let mut play = Playthrough::begin(self.clone(), seed, &[], &test.vars, &test.place);
        let mut replay = Replay::new(test.script.clone());
        let mut until = test.until.as_ref().map(Watch::new);
        let mut hands: Vec<_> = test.hold.iter().map(|(action, when)| (action, Watch::new(when), false)).collect();
        verdict.hear(play.pending());
        while play.ticks() < test.ticks && !play.has_quit() && verdict.failures.is_empty() {
            if until.as_mut().is_some_and(|until| until.holds(&mut play)) {
                break;
            }
            let mut events = replay.events(play.ticks()).to_vec();
            for (action, when, down) in &mut hands {
                if std::mem::replace(down, when.holds(&mut play)) != *down {
                    events.push(if *down { InputEvent::Press } else { InputEvent::Release }((*action).clone()));
                }
            }
            verdict.hear(play.tick(&events));
        }
        if verdict.failures.is_empty() {
            // A test with no `expect` expects its `until`.
            let expected =
                test.expect.iter().filter(|it| test.until.as_ref().is_none_or(|until| until.span != it.span));
            let failure = |it: &Condition| Some(self.first().sources.error(it.span, play.judge(&it.text).err()?));
            verdict.failures = test.until.iter().chain(expected).filter_map(failure).collect();
        }
        verdict
    }

    /// Errors for what a test presses or waits for that none of the levels has.
    fn unknown_names(&self, test: &Test) -> Vec<Diagnostic> {
        let scripted = test.script.events.iter().filter_map(|(_, event)| match event {
            InputEvent::Press(action) | InputEvent::Release(action) => Some(action),
            _ => None,
        });
        let mut actions = scripted.chain(test.hold.iter().map(|(action, _)| action));
        let action = actions.find_map(|action| Some((test.span, self.knows_action(action).err()?)));
        let conditions = test.hold.iter().map(|(_, when)| when).chain(&test.until).filter_map(|condition| {
            let mistakes: Option<Vec<_>> =
                self.games.iter().map(|game| expectation(game, &condition.text).err()).collect();
            Some((condition.span, mistakes?.swap_remove(0).problem))
        });
        action.into_iter().chain(conditions).map(|(span, problem)| self.first().sources.error(span, problem)).collect()
    }
}

/// A condition that is looked at every tick. It is false in a level that lacks one of its names.
struct Watch<'a> {
    text: &'a str,
    resolved: Option<(Arc<Game>, Option<Expr>)>,
}

impl<'a> Watch<'a> {
    fn new(condition: &'a Condition) -> Self {
        Self { text: &condition.text, resolved: None }
    }

    fn holds(&mut self, play: &mut Playthrough) -> bool {
        let game = &play.sim.game;
        self.resolved.take_if(|(resolved_in, _)| !Arc::ptr_eq(resolved_in, game));
        let resolve = || (game.clone(), expectation(game, self.text).ok().map(|(whole, _)| whole));
        let (_, expr) = self.resolved.get_or_insert_with(resolve);
        expr.as_ref().is_some_and(|expr| is_true(play.sim.evaluate(&play.progress.input, expr)))
    }
}

fn is_true(value: f64) -> bool {
    value != 0.0 && value.is_finite()
}

impl Verdict {
    fn hear(&mut self, effects: &[Effect]) {
        for effect in effects {
            match effect {
                Effect::Report(report) if report.is_error() => self.failures.push(report.clone()),
                Effect::Report(report) => self.output.push(report.to_string()),
                Effect::Log(line) => self.output.push(line.clone()),
                _ => {}
            }
        }
    }
}

impl Playthrough {
    /// The value of an expression, such as `ship.x` or `count(rock)`, in the running level.
    ///
    /// # Errors
    /// If the expression has a mistake.
    pub fn evaluate(&mut self, expression: &str) -> Result<f64, Problem> {
        let (whole, _) = expectation(&self.sim.game, expression).map_err(|mistake| mistake.problem)?;
        Ok(self.sim.evaluate(&self.progress.input, &whole))
    }

    fn judge(&mut self, text: &str) -> Result<(), Problem> {
        let (game, tick) = (self.sim.game.clone(), self.ticks());
        let (whole, parts) = expectation(&game, text)
            .map_err(|mistake| mistake.problem.at(format!("the test ended in `{}`", game.path.display())))?;
        let mut value = |expr| self.sim.evaluate(&self.progress.input, expr);
        if is_true(value(&whole)) {
            return Ok(());
        }
        let mut values: Vec<_> =
            parts.iter().map(|(range, part)| format!("{} = {}", &text[range.clone()], value(part))).collect();
        values.dedup();
        let problem = Problem::new(format!("this is false after {tick} ticks"));
        Err(if values.is_empty() { problem } else { problem.help(values.join(", ")) })
    }
}
