//! Playing a level's own `tests`.

use super::{Playthrough, Replay};
use crate::level::{InputEvent, Project, Test, expectation};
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
        let sources = &self.first().sources;
        let mut verdict = Verdict { name: test.name.clone(), failures: Vec::new(), output: Vec::new() };
        let unknown = test.script.events.iter().find_map(|(_, event)| match event {
            InputEvent::Press(action) | InputEvent::Release(action) => self.knows_action(action).err(),
            _ => None,
        });
        verdict.failures.extend(unknown.map(|problem| sources.error(test.span, problem)));

        let seed = test.script.seed.or(self.seed()).unwrap_or(0);
        let mut play = Playthrough::begin(self.clone(), seed, &[], &test.vars, &test.place);
        let mut replay = Replay::new(test.script.clone());
        verdict.hear(play.pending());
        while play.ticks() < test.ticks && !play.has_quit() && verdict.failures.is_empty() {
            let events = replay.events(play.ticks());
            verdict.hear(play.tick(events));
        }
        if verdict.failures.is_empty() {
            let failed =
                test.expect.iter().filter_map(|(text, span)| Some(sources.error(*span, play.judge(text).err()?)));
            verdict.failures = failed.collect();
        }
        verdict
    }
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
        if Some(value(&whole)).is_some_and(|outcome| outcome != 0.0 && outcome.is_finite()) {
            return Ok(());
        }
        let mut values: Vec<_> =
            parts.iter().map(|(range, part)| format!("{} = {}", &text[range.clone()], value(part))).collect();
        values.dedup();
        let problem = Problem::new(format!("this is false after {tick} ticks"));
        Err(if values.is_empty() { problem } else { problem.help(values.join(", ")) })
    }
}
