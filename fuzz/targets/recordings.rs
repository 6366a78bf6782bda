//! Any text as a recording of the built-in game.

#![no_main]

use duszek::{Playthrough, Replay, Script};
use duszek_fuzz::{ASTEROIDS, files_with, play, show};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let script = match Script::load(&files_with("input.ron", text), "input.ron".as_ref(), &ASTEROIDS) {
        Ok(script) => script,
        Err(messages) => {
            assert!(messages.iter().any(|message| message.is_error()));
            return show(&messages);
        }
    };
    let mut game = Playthrough::new(ASTEROIDS.clone(), script.seed.unwrap_or(0), &script.saved);
    let mut replay = Replay::new(script);
    for tick in 0..5 {
        game.tick(replay.events(tick));
        _ = replay.check(&game);
    }
    play(&mut game, 0);
});
