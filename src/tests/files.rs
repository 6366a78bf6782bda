use std::path::Path;

use super::*;

#[test]
fn a_missing_file_names_the_one_that_was_meant() {
    let shelf = Shelf::new();
    shelf.put("art/Ship.png", "");
    let files = Files::disk();
    let read = |written| files.read(&files.resolve(&shelf.path(""), written));
    refused(read("art/shp.png"), &["cannot find", "shp.png", "did you mean", "Ship.png"]);
    refused(read("atr/Ship.webp"), &["did you mean", "Ship.png"]);
    // Each system either refuses these or warns that another would.
    for (written, remedy) in [("Art/ship.png", "Ship.png"), ("art\\Ship.png", "backslash")] {
        let warned = |_| files.portability(&files.resolve(&shelf.path(""), written)).map_or(Ok(()), Err);
        refused(read(written).and_then(warned), &[remedy]);
    }
    assert_eq!(files.portability(&shelf.path("art").join("Ship.png")), None);
    assert_eq!(files.touched().len(), 4);
}

#[test]
fn text_is_utf_8_or_marked_utf_16() {
    let shelf = Shelf::new();
    let read = |bytes: &[u8]| Files::disk().read_text(&shelf.put("a.ron", bytes).path("a.ron"));
    let utf_16 = |text: &str, order: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(order));
    assert_eq!(read("\u{feff}żółw".as_bytes()).unwrap(), "żółw");
    assert_eq!(read(&utf_16("\u{feff}żółw", u16::to_le_bytes)).unwrap(), "żółw");
    assert_eq!(read(&utf_16("\u{feff}żółw", u16::to_be_bytes)).unwrap(), "żółw");
    refused(read(b"Level(\n// \xBF\xF3\xB3w\n)"), &["a.ron", "line 2", "UTF-8"]);
    refused(read(&utf_16("Level()", u16::to_le_bytes)), &["UTF-16"]);
}

#[test]
fn a_file_past_the_limit_is_refused_unread() {
    let shelf = Shelf::new();
    std::fs::File::create(shelf.path("big.png")).unwrap().set_len(crate::source::LARGEST_FILE + 1).unwrap();
    refused(shelf.picture("big.png"), &["big.png", "256 MiB"]);
}

#[test]
#[cfg(unix)]
fn only_regular_files_are_read() {
    let shelf = Shelf::new();
    assert!(std::process::Command::new("mkfifo").arg(shelf.path("pipe.png")).status().unwrap().success());
    refused(shelf.picture("pipe.png"), &["pipe.png", "not a regular file"]);
    refused(shelf.picture("."), &["folder"]);
}

#[test]
#[cfg(unix)]
fn a_step_up_from_a_linked_folder_leads_where_the_system_says() {
    let shelf = Shelf::new();
    shelf.put("game/levels/one.ron", "").put("game/art.png", "art");
    std::os::unix::fs::symlink(shelf.path("game/levels"), shelf.path("link")).unwrap();
    let files = Files::disk();
    assert_eq!(&*files.read(&files.resolve(&shelf.path("link"), "../art.png")).unwrap(), b"art");
}

#[test]
fn the_built_in_game_reads_nothing_from_the_disk() {
    let files = Files::built_in();
    assert!(files.read(&files.resolve(Path::new("levels"), "../assets/ship.png")).is_ok());
    refused(files.read(Path::new("Cargo.toml")), &["cannot find"]);
}

#[test]
fn unsaved_text_is_read_in_place_of_its_file() {
    let shelf = Shelf::new();
    let [edited, other] = ["a.ron", "b.ron"].map(|name| shelf.put(name, "saved").path(name));
    let files = Files::disk().overlaid(&edited, "unsaved").fresh();
    assert_eq!([&edited, &other].map(|path| files.read_text(path).unwrap()), ["unsaved", "saved"]);
}
