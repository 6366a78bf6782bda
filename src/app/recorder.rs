//! Writes what the player does as an input file.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::level::{InputEvent, RECORDING_VERSION};
use crate::source::Problem;

/// Ticks between two hashes of the state. Hashing reads the whole world, which is too much for every tick.
const CHECK_EVERY: u64 = 30;

/// A recording in the making. Each event is a line, written at once, so a game that is killed leaves a usable file.
pub(super) struct Recorder {
    path: PathBuf,
    file: File,
}

impl Recorder {
    /// Starts the recording of a game that begins with this seed and these saved vars.
    pub(super) fn create(path: &Path, seed: u64, saved: &[(String, f64)]) -> Result<Self, Problem> {
        let file = File::create(path).map_err(|error| failed(path, error))?;
        let mut recorder = Self { path: path.into(), file };
        let saved: Vec<_> = saved.iter().map(|(name, value)| format!("{name:?}: {value:?}")).collect();
        let saved = saved.join(", ");
        recorder.write(&format!(
            "Input(\n    version: {RECORDING_VERSION},\n    seed: {seed},\n    saved: {{{saved}}},\n    events: [\n"
        ))?;
        Ok(recorder)
    }

    /// Notes the events of a tick, and now and then the `hash` of the state that it led to.
    pub(super) fn tick(&mut self, tick: u64, events: &[InputEvent], hash: impl FnOnce() -> u64) -> Result<(), Problem> {
        let mut lines: String = events.iter().map(|event| line(tick, &field(event))).collect();
        if (tick + 1).is_multiple_of(CHECK_EVERY) {
            lines += &check(tick + 1, hash());
        }
        self.write(&lines)
    }

    /// Ends the recording of a game that ran for `ticks`, and so came to `hash`.
    pub(super) fn finish(mut self, ticks: u64, hash: u64) -> Result<(), Problem> {
        let last = if ticks.is_multiple_of(CHECK_EVERY) { String::new() } else { check(ticks, hash) };
        self.write(&(last + "    ],\n)\n"))
    }

    fn write(&mut self, text: &str) -> Result<(), Problem> {
        self.file.write_all(text.as_bytes()).map_err(|error| failed(&self.path, error))
    }
}

fn line(tick: u64, field: &str) -> String {
    format!("        (tick: {tick}, {field}),\n")
}

fn check(ticks: u64, hash: u64) -> String {
    line(ticks, &format!("hash: \"{hash:016x}\""))
}

fn field(event: &InputEvent) -> String {
    match event {
        InputEvent::Press(action) => format!("press: {action:?}"),
        InputEvent::Release(action) => format!("release: {action:?}"),
        InputEvent::Mouse(at) => format!("mouse: ({}, {})", at.x, at.y),
        InputEvent::Stick(0, to) => format!("stick: ({}, {})", to.x, to.y),
        InputEvent::Stick(_, to) => format!("right_stick: ({}, {})", to.x, to.y),
        InputEvent::Restart => "restart: true".into(),
    }
}

fn failed(path: &Path, error: io::Error) -> Problem {
    Problem::new(format!("cannot record to `{}`: {error}", path.display()))
        .help("check that the folder exists and is writable, and that the disk has room")
}
