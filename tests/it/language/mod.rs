//! The level format: its words, its syntax, how files merge, and its limits.

mod examples;
mod generator;
mod limits;
mod merging;
mod random;
mod spelling;

use duszek::assets::Library;
use duszek::source::Files;
use duszek::{Loaded, Playthrough, Project};

use crate::support::shipped;

/// Loads a level as if it were a file in `levels`.
fn try_among_the_games(text: &str) -> Loaded {
    let path = shipped("levels/example.ron");
    Project::load(&Files::disk().overlaid(&path, text), &Library::default(), &path)
}

/// The same for a level with no errors, and its warnings.
fn among_the_games(text: &str) -> (Project, Vec<String>) {
    let loaded = try_among_the_games(text);
    let told: Vec<_> = loaded.diagnostics.iter().map(ToString::to_string).collect();
    (loaded.project.unwrap_or_else(|| panic!("{}\nin\n{text}", told.join("\n"))), told)
}

fn state(play: &Playthrough) -> serde_json::Value {
    let mut json = Vec::new();
    play.write_state(&mut json).unwrap();
    serde_json::from_slice(&json).unwrap()
}
