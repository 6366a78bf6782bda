//! Any text as an expression, a target and a template, in a rule where every name has a meaning.

#![no_main]

use duszek::Playthrough;
use duszek_fuzz::{load, play};

const LEVEL: &str = r#"Level(
    vars: { "a": 1, "b": -2.5 },
    sprites: { "s": (collider: Circle(radius: 9), vars: { "v": 3 }, rules: [(on: Touching("s"), do: [ACTION])]) },
    place: [(sprite: "s"), (sprite: "s", name: "n", at: (4, 0))],
)"#;

libfuzzer_sys::fuzz_target!(|text: &str| {
    for action in [format!("Add(\"a\", {text:?})"), format!("Set({text:?}, \"b\")"), format!("Log({text:?})")] {
        if let Ok(project) = load(&LEVEL.replace("ACTION", &action)) {
            play(&mut Playthrough::new(project, 0, &[]), 2);
        }
    }
});
