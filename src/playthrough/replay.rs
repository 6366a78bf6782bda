//! Feeding a script's input to a playthrough.

use super::Playthrough;
use crate::level::{InputEvent, Script};
use crate::source::Problem;

/// A script that is being played.
#[derive(Default)]
pub struct Replay {
    script: Script,
    events: Vec<InputEvent>,
}

impl Replay {
    /// Plays `script` from its start.
    pub fn new(script: Script) -> Self {
        Self { script, events: Vec::new() }
    }

    /// The events that come before a tick, counted from 0.
    pub fn events(&mut self, tick: u64) -> &[InputEvent] {
        self.events = events_before(tick, &self.script.events);
        &self.events
    }

    /// Whether it has nothing more to do or to check once so many ticks have been played.
    pub fn is_over(&self, ticks: u64) -> bool {
        let Script { events, checks, .. } = &self.script;
        events.last().is_none_or(|&(at, _)| at < ticks) && checks.last().is_none_or(|&(at, _)| at <= ticks)
    }

    /// Compares the state with what was recorded for this tick, if anything was.
    ///
    /// # Errors
    /// The first time that they differ.
    pub fn check(&mut self, play: &Playthrough) -> Result<(), Problem> {
        let (checks, tick) = (&self.script.checks, play.ticks());
        let Ok(index) = checks.binary_search_by_key(&tick, |&(at, _)| at) else { return Ok(()) };
        if checks[index].1 == play.hash() {
            return Ok(());
        }
        let agreed =
            index.checked_sub(1).map_or(String::new(), |last| format!("; it still fitted at tick {}", checks[last].0));
        self.script.checks.clear();
        Err(Problem::new(format!("the recording departs from the level at tick {tick}{agreed}"))
            .help("the level has changed since it was recorded; record it again"))
    }
}

/// Those of `events`, which are in order of their ticks, that come just before this one.
pub(super) fn events_before(tick: u64, events: &[(u64, InputEvent)]) -> Vec<InputEvent> {
    let rest = &events[events.partition_point(|&(at, _)| at < tick)..];
    rest.iter().take_while(|&&(at, _)| at == tick).map(|(_, event)| event.clone()).collect()
}
