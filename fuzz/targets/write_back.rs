//! Any text as a level that design mode edits and saves. Its last bytes choose the edits.

#![no_main]

#[path = "../../tests/it/editor/random.rs"]
mod random;

use std::fs;
use std::sync::LazyLock;

use duszek::editor::Draft;
use duszek::source::Files;
use duszek_fuzz::{LEVEL, LIBRARY, load, load_from, picker};
use random::Intent;
use tempfile::TempDir;

static FOLDER: LazyLock<TempDir> = LazyLock::new(|| TempDir::new().unwrap());

libfuzzer_sys::fuzz_target!(|text: &str| {
    // With no other file named, the only one that is read or written is our own.
    if ["include", "GoTo", "image", "file", "font:", "Tiled"].iter().any(|word| text.contains(word))
        || load(text).is_err()
    {
        return;
    }
    let path = FOLDER.path().join(std::path::Path::new(LEVEL).file_name().unwrap());
    fs::write(&path, text).unwrap();
    let open = || load_from(&Files::disk(), &path).map(|project| Draft::new(project, LIBRARY.clone()));
    let Ok(mut draft) = open() else { return };

    let choices: Vec<_> = text.bytes().rev().collect();
    let (mut pick, mut made) = (picker(&choices), 0);
    for _ in 0..3 {
        let edit = Intent::choose(&draft, &mut pick).and_then(|intent| intent.edit(&draft).ok());
        made += usize::from(edit.is_some_and(|edit| draft.apply(edit).is_ok()));
    }
    draft.save().unwrap();
    let saved = open().unwrap_or_else(|messages| panic!("what was saved does not load: {}", messages[0]));
    assert_eq!(saved.placements().count(), draft.placements().count());

    (0..made).for_each(|_| _ = draft.undo());
    draft.save().unwrap();
    assert_eq!(fs::read_to_string(&path).unwrap(), text, "undoing every edit must restore every byte");
});
