//! Any text as a level.

#![no_main]

use duszek::Playthrough;
use duszek_fuzz::{load, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(project) = load(text) {
        play(&mut Playthrough::new(project, 0, &[]), 3);
    }
});
