//! Writes what the player does as an input file.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use super::messages::warn;
use crate::level::{InputEvent, RECORDING_VERSION};
use crate::source::Problem;

/// Ticks between two hashes of the state. Hashing reads the whole world, which is too much for every tick.
const CHECK_EVERY: u64 = 30;

/// A recording in the making. Each event is a line, written at once, so a game that is killed leaves a usable file.
pub(super) struct Recorder {
    path: PathBuf,
    file: File,
    /// How many bytes have been written.
    length: u64,
    /// Each tick that has lines, with the byte at which they begin.
    starts: Vec<(u64, u64)>,
    has_warned: bool,
}

impl Recorder {
    /// Starts the recording of a game that begins with this seed and these saved vars.
    pub(super) fn create(path: &Path, seed: u64, saved: &[(String, f64)]) -> Result<Self, Problem> {
        let file = File::create(path).map_err(|error| failed(path, error))?;
        let mut recorder = Self { path: path.into(), file, length: 0, starts: Vec::new(), has_warned: false };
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
        self.cut_back(tick)?;
        self.starts.extend((!lines.is_empty()).then_some((tick, self.length)));
        self.write(&lines)
    }

    /// Warns, once, that the files have changed under the recording.
    pub(super) fn note_reload(&mut self) {
        if !std::mem::replace(&mut self.has_warned, true) {
            let problem = Problem::new(format!("`{}` records input, but not this edit", self.path.display()));
            warn(problem.help("if the edit changes how the game goes, the recording will depart from it"));
        }
    }

    /// Ends the recording of a game that ran for `ticks`, and so came to `hash`.
    pub(super) fn finish(mut self, ticks: u64, hash: u64) -> Result<(), Problem> {
        self.cut_back(ticks)?;
        let last = if ticks.is_multiple_of(CHECK_EVERY) { String::new() } else { check(ticks, hash) };
        self.write(&(last + "    ],\n)\n"))
    }

    /// Drops `tick` and all after it. There are such only if the game was rewound.
    fn cut_back(&mut self, tick: u64) -> Result<(), Problem> {
        let kept = self.starts.partition_point(|&(at, _)| at < tick);
        let Some((_, length)) = self.starts.drain(kept..).next() else { return Ok(()) };
        self.length = length;
        let cut = self.file.set_len(length).and_then(|()| self.file.seek(io::SeekFrom::Start(length)));
        cut.map(drop).map_err(|error| failed(&self.path, error))
    }

    fn write(&mut self, text: &str) -> Result<(), Problem> {
        self.length += text.len() as u64;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rewound_game_is_recorded_as_it_was_finally_played() {
        let folder = tempfile::TempDir::new().unwrap();
        let record = |ticks: &mut dyn Iterator<Item = u64>| {
            let path = folder.path().join("game.ron");
            let mut recorder = Recorder::create(&path, 0, &[]).unwrap();
            for tick in ticks {
                let events = [InputEvent::Press("fire".into())];
                recorder.tick(tick, &events[..usize::from(tick % 7 == 0)], || tick).unwrap();
            }
            recorder.finish(60, 59).unwrap();
            std::fs::read_to_string(path).unwrap()
        };
        assert_eq!(record(&mut (0..100).chain(20..50).chain(49..200)), record(&mut (0..60)));
    }
}
