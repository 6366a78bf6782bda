//! Saving changes the edited bytes and nothing else, or nothing at all.

use std::fs;

use duszek::Project;
use duszek::assets::Library;
use duszek::collision::Vec2;
use duszek::editor::Draft;
use duszek::source::Files;

use super::{collider, edges, open, placed, read, reshape};
use crate::support::Folder;

const LEVEL: &str = r#"// Zażółć 🚀
Level(
    sprites: {"ship": (image: "ship.png", collider: Box(trim: (left: 40)))},
    place: [
        (sprite: "ship", at: (10, 20)),
    ],
)
"#;

/// A draft of [`LEVEL`] in which the trim is 33.
fn dragged() -> (Folder, Draft) {
    let (folder, mut draft) = open(LEVEL);
    reshape(&mut draft, "ship", edges(-7.0, 0.0));
    (folder, draft)
}

/// Writes the level as a text editor would, and tells the draft as hot reload does.
fn change_on_disk(folder: &Folder, draft: &mut Draft, text: &str) {
    let from_disk = Project::load(&Files::disk(), &Library::default(), &folder.write("level.ron", text));
    draft.reload(from_disk);
}

#[test]
fn a_byte_order_mark_and_the_encoding_are_kept() {
    let encodings: [fn(String) -> Vec<u8>; 3] = [
        String::into_bytes,
        |text| text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        |text| text.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ];
    for encode in encodings {
        let text = format!("\u{feff}{}", LEVEL.replace('\n', "\r\n"));
        let (folder, mut draft) = open(encode(text.clone()));
        reshape(&mut draft, "ship", edges(-7.0, 0.0));
        draft.save().unwrap();
        assert_eq!(fs::read(folder.path("level.ron")).unwrap(), encode(text.replace("40", "33")));
    }
}

#[test]
fn nothing_is_written_before_a_save_and_undo_reaches_past_it() {
    let (folder, mut draft) = dragged();
    draft.apply(placed(&draft, 0).delete().unwrap()).unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL);
    draft.save().unwrap();
    let saved = read(&folder, "level.ron");

    (0..3).for_each(|_| draft.undo().unwrap());
    assert_eq!(collider(&draft, "ship").written(), Some("Box(trim: (left: 40))"));
    (0..3).for_each(|_| draft.redo().unwrap());
    assert!(draft.unsaved_files().is_empty());
    assert_eq!(read(&folder, "level.ron"), saved);

    (0..2).for_each(|_| draft.undo().unwrap());
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL);
}

#[test]
fn a_value_goes_back_to_the_file_that_it_came_from() {
    let (folder, _) = open(LEVEL);
    let mut draft = Draft::open(&folder.write("game/first.ron", r#"Level(include: ["../level.ron"])"#)).unwrap();
    reshape(&mut draft, "ship", edges(-7.0, 0.0));
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL.replace("40", "33"));
}

#[test]
fn other_changes_on_disk_join_the_edits() {
    let (folder, mut draft) = dragged();
    draft.apply(placed(&draft, 0).move_to(Vec2::new(11.0, 20.0)).unwrap()).unwrap();
    let theirs = LEVEL.replace("place: [", "place: [(sprite: \"ship\", at: (10, 99)),").replace("image", "z: 1, image");
    for broken in ["", "Level(", &LEVEL.replace("40)", "40")] {
        change_on_disk(&folder, &mut draft, broken);
        assert_eq!(draft.conflict(), None);
        assert!(draft.save().unwrap_err().message.contains("has a mistake on line"));
        assert_eq!(read(&folder, "level.ron"), broken);
    }
    change_on_disk(&folder, &mut draft, &theirs);
    assert_eq!(Vec::from_iter(draft.placements().map(|it| it.position().x)), [10.0, 11.0]);
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), theirs.replace("40", "33").replace("10, 20", "11, 20"));
}

#[test]
fn a_value_that_changed_on_disk_is_not_overwritten_and_its_edit_is_kept() {
    let (folder, mut draft) = open(LEVEL);
    [-3.0, -4.0].into_iter().for_each(|by| reshape(&mut draft, "ship", edges(by, 0.0)));
    let theirs = LEVEL.replace("40", "50");
    folder.write("level.ron", &theirs);
    let refusal = draft.save().unwrap_err().to_string();
    assert!(refusal.contains("the collider of `ship` has changed") && refusal.contains("left: 33"), "{refusal}");
    assert_eq!(read(&folder, "level.ron"), theirs);

    folder.write("level.ron", LEVEL);
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL.replace("40", "33"));
}

#[test]
fn dropping_an_edit_in_conflict_lets_the_others_be_saved() {
    let (folder, mut draft) = dragged();
    draft.apply(placed(&draft, 0).move_to(Vec2::new(11.0, 20.0)).unwrap()).unwrap();
    change_on_disk(&folder, &mut draft, &LEVEL.replace("40", "50"));
    assert!(draft.conflict().is_some());
    draft.drop_conflict();
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL.replace("40", "50").replace("10, 20", "11, 20"));
}

#[test]
fn a_read_only_or_missing_file_keeps_the_edit() {
    let (folder, mut draft) = dragged();
    let path = folder.path("level.ron");
    let mut permissions = fs::metadata(&path).unwrap().permissions();
    permissions.set_readonly(true);
    fs::set_permissions(&path, permissions).unwrap();
    assert!(draft.save().unwrap_err().message.contains("read-only"));
    assert_eq!(read(&folder, "level.ron"), LEVEL);

    fs::rename(&path, folder.path("aside.ron")).unwrap();
    assert!(draft.save().unwrap_err().message.contains("cannot find"));
    folder.write("level.ron", LEVEL);
    draft.save().unwrap();
    assert_eq!(read(&folder, "level.ron"), LEVEL.replace("40", "33"));
}

#[cfg(unix)]
#[test]
fn a_link_stays_a_link_and_permissions_stay() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let (folder, _) = open(LEVEL);
    fs::set_permissions(folder.path("level.ron"), fs::Permissions::from_mode(0o664)).unwrap();
    symlink("level.ron", folder.path("link.ron")).unwrap();
    let mut draft = Draft::open(&folder.path("link.ron")).unwrap();
    reshape(&mut draft, "ship", edges(-7.0, 0.0));
    draft.save().unwrap();
    assert!(folder.path("link.ron").is_symlink());
    assert_eq!(read(&folder, "level.ron"), LEVEL.replace("40", "33"));
    assert_eq!(fs::metadata(folder.path("level.ron")).unwrap().permissions().mode() & 0o777, 0o664);
}

/// It runs itself again in a process whose files may grow to one block only, which is how a full disk looks from inside.
#[cfg(unix)]
#[test]
fn a_full_disk_keeps_the_edit_and_the_file() {
    const LIMITED_LEVEL: &str = "DUSZEK_TEST_LIMITED_LEVEL";
    if let Some(path) = std::env::var_os(LIMITED_LEVEL) {
        let mut draft = Draft::open(path.as_ref()).unwrap();
        reshape(&mut draft, "ship", edges(-7.0, 0.0));
        println!("{}", draft.save().unwrap_err());
        return assert_eq!(draft.unsaved_files().len(), 1);
    }
    let text = format!("{LEVEL}{}", "// A long remark.\n".repeat(500));
    let (folder, _) = open(&text);
    let script = r#"trap "" XFSZ; ulimit -f 1; exec "$0" a_full_disk_keeps_the_edit_and_the_file --nocapture"#;
    let mut shell = std::process::Command::new("sh");
    shell.args(["-c", script]).arg(std::env::current_exe().unwrap()).env(LIMITED_LEVEL, folder.path("level.ron"));
    let (status, said, _) = crate::program::outcome(&mut shell);
    assert!(status == 0 && said.contains("there is no room"), "{said}");
    assert_eq!(read(&folder, "level.ron"), text);
    assert_eq!(fs::read_dir(folder.path("")).unwrap().count(), 2, "only the level and its picture are left");
}

#[test]
fn undoing_a_saved_deletion_restores_even_odd_spacing() {
    let folder = Folder::new();
    let level =
        "(sprites: {\"a\": ()}, place: [(sprite: \"a\"),(sprite: \"a\", z: 1) /* ż */  ,\t(sprite: \"a\", z: 2)])";
    for index in 0..3 {
        let mut draft = Draft::open(&folder.write("level.ron", level)).unwrap();
        draft.apply(placed(&draft, index).delete().unwrap()).unwrap();
        draft.save().unwrap();
        draft.undo().unwrap();
        draft.save().unwrap();
        assert_eq!(read(&folder, "level.ron"), level);
    }
}
