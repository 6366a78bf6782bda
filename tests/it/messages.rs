//! What a level's author is told of each mistake in `tests/mistakes`.
//!
//! There `=== name` begins a level, and `--- file` another file beside it. A level must give one message, or the number
//! in brackets before its name. After a change, read the `.snap.new` files and rename those that are right.

use std::fmt::Write;

use serde_json::{Value, json};

use crate::program::{duszek, outcome};
use crate::support::{Folder, shipped};

/// A folder with a level, the files after its `---` lines, and a 32 x 16 `ship.png`.
fn folder_of(files: &str) -> Folder {
    let folder = Folder::new();
    image::RgbaImage::from_pixel(32, 16, [255; 4].into()).save(folder.path("ship.png")).unwrap();
    for file in format!("level.ron\n{files}").split("--- ") {
        let (name, text) = file.split_once('\n').unwrap();
        folder.write(name, text);
    }
    folder
}

fn check(folder: &Folder, arguments: &[&str]) -> (i32, String, String) {
    outcome(duszek().current_dir(folder.path("")).arg("check").args(arguments))
}

fn snapshot(group: &str, severity: &str) {
    let cases = std::fs::read_to_string(shipped(&format!("tests/mistakes/{group}.txt"))).unwrap().replace('\r', "");
    let (mut told, mut unsound) = (String::new(), Vec::new());
    for case in format!("\n{cases}").split("\n=== ").skip(1) {
        let (name, files) = case.split_once('\n').unwrap();
        let count = name.strip_prefix('(').map_or(1, |rest| rest.split(')').next().unwrap().parse().unwrap());
        let (status, _, messages) = check(&folder_of(files), &["level.ron"]);
        let lines = |start: &str| messages.lines().filter(|line| line.trim_start().starts_with(start)).count();
        let counts = [lines(severity), lines("error") + lines("warning"), lines("--> "), lines("= help: ")];
        unsound.extend((counts != [count; 4] || status != i32::from(severity == "error")).then_some(name.to_owned()));
        write!(told, "=== {name}\n{messages}").unwrap();
    }
    insta::with_settings!({ snapshot_path => "../mistakes", prepend_module_to_snapshot => false, omit_expression => true }, {
        insta::assert_snapshot!(group, told);
    });
    assert!(unsound.is_empty(), "each mistake needs one message, with a place and a remedy: {unsound:?}");
}

#[test]
fn mistakes_of_syntax() {
    snapshot("syntax", "error");
}

#[test]
fn mistakes_in_the_formats_words() {
    snapshot("words", "error");
}

#[test]
fn mistakes_in_names_and_files() {
    snapshot("names", "error");
}

#[test]
fn mistakes_in_expressions() {
    snapshot("expressions", "error");
}

#[test]
fn what_is_legal_but_cannot_work() {
    snapshot("warnings", "warning");
}

#[test]
fn one_run_reports_line_40_and_line_90_of_200() {
    let mut lines: Vec<_> = (1..=200)
        .map(|line| match line {
            ..60 => format!("\"rock {line}\": (collider: Circle(radius: 8)),"),
            _ => format!("(sprite: \"rock 40\", at: ({line}, 0)),"),
        })
        .collect();
    lines[0] = "Level(sprites: {".into();
    lines[39] = lines[39].replace("radius", "raduis");
    lines[59] = "}, place: [".into();
    lines[89] = "(sprite: \"comet\"),".into();
    lines[199] = "])".into();
    let (status, summary, messages) = check(&folder_of(&lines.join("\n")), &["level.ron"]);
    assert_eq!((status, summary.trim()), (1, "checked 1 level: 2 errors, 0 warnings"));
    assert!(messages.contains("level.ron:40:30") && messages.contains("level.ron:90:10"), "{messages}");
}

#[test]
fn json_gives_editors_every_place_once() {
    let folder = folder_of(
        "Level(include: [\"żuk.ron\"], rules: [(on: Start)])\n--- żuk.ron\nLevel(\n  title: \"Żuk\", sise: (1, 1))\n",
    );
    let (status, printed, errors) = check(&folder, &["--json", "level.ron", "żuk.ron", "lost.ron"]);
    let found: Vec<Value> = serde_json::from_str(&printed).unwrap();
    assert_eq!((status, found.len(), &*errors), (1, 3, ""), "{printed}");
    assert_eq!((&found[0]["severity"], &found[0]["file"]), (&json!("warning"), &json!("level.ron")));
    let misspelt = json!({
        "severity": "error", "message": "unknown field `sise`", "help": "did you mean `size`?",
        "file": "żuk.ron", "line": 2, "column": 17, "end_line": 2, "end_column": 21,
    });
    assert_eq!(found[1], misspelt);
    assert_eq!((&found[2]["file"], &found[2]["line"]), (&json!("lost.ron"), &json!(1)));
    assert_eq!(check(&folder_of("Level()"), &["--json", "level.ron"]), (0, "[]\n".into(), String::new()));
}

#[test]
fn a_level_cannot_steer_the_terminal_through_a_message() {
    let folder = folder_of("Level(sprites: { \"a\\x1b[2Jb\": () }, place: [(sprite: \"a\x1b[2Jc\")])");
    let (_, _, messages) = outcome(duszek().env("CLICOLOR_FORCE", "1").arg("check").arg(folder.path("level.ron")));
    assert!(messages.contains("did you mean") && !messages.contains("\x1b[2J"), "{messages:?}");
}

#[test]
fn an_input_file_is_warned_of_and_still_played() {
    let folder = folder_of("Level()\n--- in.ron\nInput(events: [(tick: 0, press: \"up\"),\n(tick: 1, press: \"up\")])");
    let arguments = ["run", "level.ron", "--ticks", "2", "--input", "in.ron"];
    let (status, _, told) = outcome(duszek().current_dir(folder.path("")).args(arguments));
    assert!(status == 0 && told.contains("still down") && told.contains("in.ron:2:18"), "{told}");
}
