//! Bytes choose two valid levels. The first is played, and then reloaded into the second.

#![no_main]

#[path = "../../tests/it/language/generator.rs"]
mod generator;

use duszek::Playthrough;
use duszek_fuzz::{load, picker, play};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let level = |bytes| {
        let text = generator::level(&mut picker(bytes));
        // The generator does not see that two starting values may read each other, which is rightly refused.
        load(&text).map_err(|told| assert!(told[0].problem.message.contains("in a circle"), "{}\n{text}", told[0]))
    };
    let (first, second) = bytes.split_at(bytes.len() / 2);
    let (Ok(first), Ok(second)) = (level(first), level(second)) else { return };
    let mut game = Playthrough::new(first, 0, &[]);
    play(&mut game, 30);
    game.reload(second);
    play(&mut game, 10);
});
