//! `run`, `test` and `bench`, and exit statuses.

use serde_json::{Value, json};

use crate::program::{duszek, outcome};
use crate::support::Folder;

const LEVEL: &str = r#"Level(
    vars: { "hits": 0 },
    sprites: {
        "hero": (collider: Circle(radius: 5), behaviors: [TopDown(speed: 60)], vars: { "hp": 2.5 }, rules: [
            (on: Enter("rock"), do: [Add("hits", 1), Log("ouch")]),
        ]),
        "rock": (collider: Circle(radius: 5)),
    },
    place: [(sprite: "rock", name: "żółty", at: (30, 0)), (sprite: "hero")],
    tests: [
        (name: "walks", input: [(tick: 0, press: "right")], ticks: 30, expect: "hits == 1"),
        (name: "steers", hold: { "right": "hero.x < rock.x" }, until: "hits", ticks: 99, expect: "hero.x == 21"),
        (name: "stands", vars: { "hits": 4 }, expect: "hits + hero.hp == 0"),
        (name: "never arrives", until: "hero.x > 5"),
    ],
)"#;

#[test]
fn run_writes_the_state_and_logs_to_standard_error() {
    let folder = Folder::new();
    let input = folder.write("in.ron", r#"Input(events: [(tick: 0, press: "right"), (tick: 25, release: "right")])"#);
    let level = folder.write("level.ron", LEVEL);
    let (status, out, told) =
        outcome(duszek().arg("run").arg(level).args(["--ticks", "30", "--state", "-", "--input"]).arg(input));
    assert_eq!((status, told.as_str()), (0, "ouch\n"));
    let state: Value = serde_json::from_str(&out).unwrap();
    let expected = json!({ "tick": 30, "hash": state["hash"], "vars": { "hits": 1 }, "entities": [
        { "id": 0, "sprite": "rock", "name": "żółty", "x": 30, "y": 0, "vx": 0, "vy": 0, "angle": 0, "vars": {} },
        { "id": 1, "sprite": "hero", "name": null, "x": 25, "y": 0, "vx": 0, "vy": 0, "angle": 0, "vars": { "hp": 2.5 } },
    ], "contacts": [[0, 1]] });
    assert_eq!(state, expected);
}

#[test]
fn test_shows_the_values_behind_a_failure() {
    let folder = Folder::new();
    let (status, out, told) = outcome(duszek().arg("test").arg(folder.write("level.ron", LEVEL)));
    assert!(status == 1 && out.ends_with("2 passed, 2 failed\n"), "{out}");
    assert!(told.contains("level.ron:13:") && told.contains("hits = 4, hero.hp = 2.5"), "{told}");
    assert_eq!(told.matches("hero.x = 0").count(), 1, "{told}");
}

#[test]
fn bench_reports_ticks_and_stages() {
    let (status, out, _) =
        outcome(duszek().args(["bench", "levels/asteroids.ron", "--ticks", "20", "--json", "--threads", "1"]));
    let report: Value = serde_json::from_str(&out).unwrap();
    assert!(status == 0 && report["tick_p99_ms"].as_f64() >= report["tick_ms"].as_f64(), "{out}");
    assert!(report["tick_ms"].is_number() && report["stages"]["collision"].is_number(), "{out}");
}

#[test]
fn a_limit_ends_a_run_at_that_tick_with_its_state() {
    let folder = Folder::new();
    let level = r#"(rules: [(on: After(0.1), do: [Signal("s")]), (on: Signal("s"), do: [Signal("s")])])"#;
    let (status, out, told) =
        outcome(duszek().arg("run").arg(folder.write("l.ron", level)).args(["--ticks", "99", "--state", "-"]));
    assert!(status == 1 && out.starts_with("{\"tick\":6,") && told.contains("l.ron:1:"), "{out}{told}");
}

#[test]
fn bad_content_is_1_and_bad_usage_2() {
    for (arguments, expected) in [
        (&["run", "no-such.ron", "--ticks", "0"][..], 1),
        (&["no-such.ron"], 1),
        (&["test", "Cargo.toml"], 1),
        (&["run", "levels/asteroids.ron"], 2),
        (&["check"], 2),
        (&["check", "levels/asteroids.ron", "--threads", "0"], 2),
        (&["run", "levels/asteroids.ron", "--ticks", "0"], 0),
        (&["completions", "bash"], 0),
    ] {
        assert_eq!(outcome(duszek().args(arguments)).0, expected, "{arguments:?}");
    }
}

#[test]
fn two_outputs_cannot_have_one_name() {
    let folder = Folder::new();
    folder.write("a.ron", "()");
    let words = "run a.ron --ticks 1 --state x --screenshot ./x".split(' ');
    let (status, _, told) = outcome(duszek().current_dir(folder.path("")).args(words));
    assert!(status == 1 && told.contains("named for two outputs") && !folder.path("x").exists(), "{told}");
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_screenshot_of_too_much_text_fails() {
    let (folder, text) = (Folder::new(), "x".repeat(100_000));
    folder.write(
        "a.ron",
        format!(r#"(sprites: {{"a": (text: "{text}")}}, place: [(sprite: "a", count: 999, at: (0, 9000))])"#),
    );
    let words = "run a.ron --ticks 1 --screenshot a.png".split(' ');
    let (status, _, told) = outcome(duszek().current_dir(folder.path("")).args(words));
    assert!(status == 1 && told.contains("16 MiB of text"), "{told}");
}
