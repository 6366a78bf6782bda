//! Bytes choose two valid levels. The first is played, and then reloaded into the second.

#![no_main]

#[path = "../../tests/it/language/generator.rs"]
mod generator;

use duszek::Playthrough;
use duszek_fuzz::{load, picker, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let level = |bytes| {
        let text = generator::level(&mut picker(bytes));
        load(&text).unwrap_or_else(|messages| panic!("{}\n{text}", messages[0]))
    };
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let mut game = Playthrough::new(level(first), 0, &[]);
    play(&mut game, 30);
    game.reload(level(second));
    play(&mut game, 10);
});
