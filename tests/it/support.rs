//! What many tests need: a folder of levels, and a game to play.

use std::path::{Path, PathBuf};

use duszek::assets::Library;
use duszek::source::Files;
use duszek::{Effect, InputEvent, Loaded, Playthrough, Project};
use rand_core::{Rng, SeedableRng};

/// A file of this repository.
pub fn shipped(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// Loads a level that has no errors.
pub fn load(path: &Path) -> Project {
    let Loaded { project, diagnostics } = Project::load(&Files::disk(), &Library::default(), path);
    project.unwrap_or_else(|| panic!("{}", diagnostics.iter().map(|it| format!("{it}\n")).collect::<String>()))
}

/// A folder that is removed afterwards.
pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }

    /// Writes `level.ron` and loads it.
    pub fn level(&self, text: &str) -> Project {
        load(&self.write("level.ron", text))
    }
}

/// Starts a level that needs no other file, with seed 0.
pub fn start(text: &str) -> Playthrough {
    Playthrough::new(Folder::new().level(text), 0, &[])
}

pub fn press(action: &str) -> InputEvent {
    InputEvent::Press(action.into())
}

pub const GAMES: [&str; 7] = ["asteroids", "breakout", "cave", "dungeon", "invaders", "platformer", "swarm"];

/// For each tick without end, what a player does who hits keys blindly.
pub fn random_input(seed: u64) -> impl Iterator<Item = Vec<InputEvent>> {
    let mut rng = rand_pcg::Pcg32::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let mut below = |limit: u32| rng.next_u32() % limit;
        let action = ["left", "right", "up", "down", "fire", "jump", "click", "start"][below(8) as usize].into();
        match below(12) {
            0 => vec![InputEvent::Press(action)],
            1 => vec![InputEvent::Release(action)],
            2 => vec![InputEvent::Mouse(glam::vec2(below(800) as f32, below(600) as f32))],
            _ => Vec::new(),
        }
    })
}

/// Short ways to play and to ask.
pub trait Play {
    /// Plays some ticks, and returns what they logged and reported.
    fn run(&mut self, ticks: u64) -> Vec<String>;
    /// The value of an expression.
    fn get(&mut self, expression: &str) -> f64;
}

impl Play for Playthrough {
    fn run(&mut self, ticks: u64) -> Vec<String> {
        let told = |effect: &Effect| match effect {
            Effect::Log(line) => Some(line.clone()),
            Effect::Report(report) => Some(report.to_string()),
            _ => None,
        };
        (0..ticks).flat_map(|_| self.tick(&[]).iter().filter_map(told).collect::<Vec<_>>()).collect()
    }

    fn get(&mut self, expression: &str) -> f64 {
        self.evaluate(expression).unwrap_or_else(|problem| panic!("{expression}: {problem:?}"))
    }
}
