//! What the fuzz targets share. They see only the built-in game's files, so no input can reach the disk.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use duszek::assets::Library;
use duszek::source::{Diagnostic, Files};
use duszek::{InputEvent, Playthrough, Project};

/// Where a fuzzed level lies among the built-in files.
pub const LEVEL: &str = "levels/example.ron";

/// One library for all inputs.
pub static LIBRARY: LazyLock<Arc<Library>> = LazyLock::new(Arc::default);

/// The built-in game. Holding it keeps its assets decoded.
pub static ASTEROIDS: LazyLock<Project> = LazyLock::new(|| {
    Project::load(&Files::built_in(), &LIBRARY, Files::BUILT_IN_LEVEL.as_ref()).project.expect("it has no errors")
});

/// The built-in files, and `text` as one more.
pub fn files_with(path: &str, text: &str) -> Files {
    LazyLock::force(&ASTEROIDS);
    Files::built_in().overlaid(path.as_ref(), text)
}

/// Loads `text` as a level.
pub fn load(text: &str) -> Result<Project, Vec<Diagnostic>> {
    load_from(&files_with(LEVEL, text), LEVEL.as_ref())
}

/// Loads a level, which must give either a game or an error.
pub fn load_from(files: &Files, path: &Path) -> Result<Project, Vec<Diagnostic>> {
    let loaded = Project::load(files, &LIBRARY, path);
    show(&loaded.diagnostics);
    assert_ne!(loaded.project.is_some(), loaded.diagnostics.iter().any(Diagnostic::is_error));
    loaded.project.ok_or(loaded.diagnostics)
}

/// Checks the place of every message, and renders the first and the last.
pub fn show(messages: &[Diagnostic]) {
    for site in messages.iter().filter_map(|message| message.site.as_ref()) {
        assert!(site.file.text.get(site.range.clone()).is_some(), "{:?} is no part of the text", site.range);
    }
    messages.first().into_iter().chain(messages.last()).for_each(|message| assert!(!message.to_string().is_empty()));
}

/// Plays some ticks with keys held, and checks that every number in the state is finite.
pub fn play(game: &mut Playthrough, ticks: u64) {
    let keys = ["right", "down", "fire", "jump"].map(|action| InputEvent::Press(action.into()));
    (0..ticks).for_each(|tick| _ = game.tick(if tick == 1 { &keys } else { &[] }));
    game.view();
    let mut state = Vec::new();
    game.write_state(&mut state).unwrap();
    // JSON has null for a number that is not finite.
    let state = String::from_utf8(state).unwrap().replace("\"name\":null", "");
    assert!(!state.contains("\":null,") && !state.contains("\":null}"), "{state}");
}

/// Makes choices from bytes: called with `n`, it gives a number below `n`.
pub fn picker(bytes: &[u8]) -> impl FnMut(usize) -> usize {
    let mut bytes = bytes.iter();
    move |limit| usize::from(*bytes.next().unwrap_or(&0)) % limit
}
