//! A line that names a frame or an animation, and then any text as an atlas in XML or JSON.

#![no_main]

use duszek::Playthrough;
use duszek_fuzz::{LEVEL, files_with, load_from, play};

libfuzzer_sys::fuzz_target!(|text: &str| {
    let Some((part, atlas)) = text.split_once('\n') else { return };
    let file = if atlas.starts_with('<') { "atlas.xml" } else { "atlas.json" };
    let image = format!("../assets/{file}#{part}");
    let level = format!(r#"(sprites: {{ "a": (image: {image:?}, collider: Box()) }}, place: [(sprite: "a")])"#);
    let files = files_with(LEVEL, &level).overlaid(format!("assets/{file}").as_ref(), atlas);
    match load_from(&files, LEVEL.as_ref()) {
        Ok(project) => play(&mut Playthrough::new(project, 0, &[]), 3),
        // This is what a decoder's panic becomes.
        Err(messages) => assert!(!messages[0].problem.message.contains("contradict each other")),
    }
});
