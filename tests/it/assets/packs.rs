//! A game in one file.

use super::*;
use crate::support::shipped;

const FIRST: &str = r#"Level(
    assets: "../art", include: ["../levels/żółw rules.ron"], maps: [Tiled("../a.tmx")], vars: {"laps": 0},
    sprites: {"a": (image: "set.png", collider: Pixels(), velocity: ("random(1, 99)", 0))},
    place: [(sprite: "a")],
    tests: [(name: "it goes on", ticks: 40, expect: "count(b) == 1")],
)"#;

/// A game of two levels that reaches out of its first one's folder, beside a file that it does not use.
fn game() -> Shelf {
    let shelf = shelf();
    shelf.put("levels/first.ron", FIRST).put("a.tmx", tmx("", "")).put("art/notes.txt", "private");
    shelf.put("levels/żółw rules.ron", r#"(rules: [(on: After(0.5), do: [GoTo("later/second.ron")])])"#);
    shelf.put("levels/later/b.png", png(1, &[RED]));
    shelf.put("levels/later/second.ron", r#"(sprites: {"b": (image: "b.png", spin: 9)}, place: [(sprite: "b")])"#);
    shelf
}

fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let mut zip = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, text) in entries {
        zip.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

const MANIFEST: (&str, &str) = ("duszek-pack.json", r#"{"format": 1, "level": "a.ron"}"#);

#[test]
fn every_command_takes_a_pack_with_the_folder_gone() {
    let (game, away) = (game(), Shelf::new());
    let state =
        |shelf: &Shelf, level| [20, 50].map(|ticks| shelf.output(&format!("run {level} --ticks {ticks} --state -")));
    let expected = state(&game, "levels/first.ron");
    game.output("pack levels/first.ron -o game.duszek");
    away.put("renamed.ron", game.read("game.duszek"));
    drop(game);

    assert_eq!(state(&away, "renamed.ron"), expected);
    assert!(away.output("check renamed.ron").contains("0 errors, 0 warnings"));
    assert!(away.output("test renamed.ron").contains("1 passed"));
    assert!(away.output("bench renamed.ron --ticks 5 --json").contains("tick_ms"));
    assert!(away.output("pack renamed.ron -o again").contains("7 files"));
    assert_eq!(away.read("again"), away.read("renamed.ron"));
    let archive = zip::ZipArchive::new(Cursor::new(away.read("again"))).unwrap();
    assert!(archive.index_for_name("art/set.tsx").is_some() && archive.index_for_name("art/notes.txt").is_none());
}

#[test]
fn a_path_may_leave_its_folder_and_come_back() {
    let shelf = Shelf::new();
    shelf
        .put("game/a.ron", r#"(assets: "../game", sprites: {"a": (image: "a.png")})"#)
        .put("game/a.png", png(1, &[RED]));
    assert!(shelf.output("pack game/a.ron -o a.duszek").contains("2 files"));
}

#[test]
fn a_pack_of_format_1_still_plays() {
    let report = outcome(duszek().arg("test").arg(shipped("tests/fixtures/format-1.duszek")));
    assert!(report.0 == 0 && report.1.contains("1 passed"), "{report:?}");
}

#[test]
fn a_standalone_game_is_the_program_and_a_pack() {
    let (game, name) = (game(), format!("game{}", std::env::consts::EXE_SUFFIX));
    game.output(&format!("pack levels/first.ron -o {name} --standalone"));
    assert!(game.read(&name).starts_with(&std::fs::read(env!("CARGO_BIN_EXE_duszek")).unwrap()));
    let report = outcome(std::process::Command::new(game.path(&name)).arg("test").arg(game.path(&name)));
    assert!(report.0 == 0 && report.1.contains("1 passed"), "{report:?}");
}

#[test]
fn a_pack_reads_nothing_outside_itself() {
    let shelf = Shelf::new();
    shelf.put("secret.png", png(1, &[RED]));
    let absolute = shelf.path("secret.png");
    for path in ["secret.png", "../secret.png", absolute.to_str().unwrap()] {
        let level = format!(r#"(sprites: {{"a": (image: {path:?})}})"#);
        for name in ["pack", "inner/pack"] {
            shelf.put(name, zip(&[MANIFEST, ("a.ron", &level)])).fails(&format!("check {name}"), &["in the pack"]);
        }
    }
    for name in ["../b.png", "/b.png", "a\\..\\..\\b.png"] {
        shelf.put("pack", zip(&[MANIFEST, ("a.ron", "()"), (name, "")])).fails("check pack", &["leads outside"]);
    }
    shelf.put("a.ron", "()").put("inner/pack", zip(&[(MANIFEST.0, r#"{"format": 1, "level": "../a.ron"}"#)]));
    shelf.fails("check inner/pack", &["nothing outside itself"]);
}

#[test]
fn a_pack_that_would_not_play_is_not_written() {
    let game = game();
    game.output("pack levels/first.ron -o game.duszek");
    let (good, absolute) = (game.read("game.duszek"), format!("{:?}", game.path("art/set.png")));
    for (image, told) in [(&*absolute, "relative paths"), ("\"lost.png\"", "cannot find")] {
        game.put("levels/first.ron", FIRST.replace("\"set.png\"", image));
        game.fails("pack levels/first.ron -o game.duszek", &["first.ron:3", told]);
        assert_eq!((game.read("game.duszek"), game.path("").read_dir().unwrap().count()), (good.clone(), 4));
    }
}

#[test]
fn other_archives_and_damaged_packs_are_refused() {
    let (shelf, whole) = (Shelf::new(), zip(&[MANIFEST, ("a.ron", "Level(title: \"A game\")")]));
    shelf.put("pack", zip(&[("a.ron", "()")])).fails("check pack", &["not a pack"]);
    shelf.put("pack", zip(&[(MANIFEST.0, r#"{"format": 2}"#)])).fails("check pack", &["format 2", "newer"]);
    shelf.put("pack", &whole[..whole.len() - 30]).fails("check pack", &["damaged"]);
    for bytes in mutations(&whole, 500) {
        if let Ok(text) =
            Files::open(&shelf.put("pack", bytes).path("pack")).and_then(|(files, level)| files.read_text(&level))
        {
            assert_eq!(text, "Level(title: \"A game\")");
        }
    }
}

#[test]
#[cfg(unix)]
fn two_files_that_a_link_keeps_apart_are_not_packed_as_one() {
    let shelf = Shelf::new();
    shelf.put("shared/levels/lib.ron", r#"(sprites: {"a": (image: "../a.png")})"#).put("shared/a.png", png(1, &[RED]));
    shelf.put("game/a.ron", r#"(include: ["levels/lib.ron"], sprites: {"b": (image: "a.png")})"#);
    shelf.put("game/a.png", png(1, &[BLUE]));
    std::os::unix::fs::symlink("../shared/levels", shelf.path("game/levels")).unwrap();
    shelf.fails("pack game/a.ron -o a.pack", &["different files", "rename"]);
}

#[test]
fn a_file_that_was_looked_for_in_vain_leaves_no_trace_in_a_pack() {
    let (shelf, atlas) = (
        Shelf::new(),
        r#"<TextureAtlas imagePath="/gone/a.png"><SubTexture name="a" x="0" y="0" width="1" height="1"/></TextureAtlas>"#,
    );
    let [one, two] = ["one", "two"].map(|folder| {
        shelf.put(&format!("{folder}/a.xml"), atlas).put(&format!("{folder}/a.png"), png(1, &[RED]));
        shelf.put(&format!("{folder}/a.ron"), r#"(sprites: {"a": (image: "a.xml#a")})"#);
        shelf.output(&format!("pack {folder}/a.ron -o a.pack"));
        shelf.read("a.pack")
    });
    assert!(one == two);
}
