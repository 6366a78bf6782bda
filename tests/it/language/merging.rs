//! `like` and `include`.

use duszek::Playthrough;

use crate::program::{duszek, outcome};
use crate::support::{Folder, Play, press, start};

/// Starts the level `main` beside some other files.
fn start_beside(files: &[(&str, &str)], main: &str) -> Playthrough {
    let folder = Folder::new();
    files.iter().for_each(|(name, text)| _ = folder.write(name, text));
    Playthrough::new(folder.level(main), 0, &[])
}

fn all<const N: usize>(play: &mut Playthrough, expressions: [&str; N]) -> [f64; N] {
    expressions.map(|expression| play.get(expression))
}

#[test]
fn like_replaces_fields_merges_maps_and_appends_lists() {
    let mut play = start(
        r#"(sprites: {
            "heir": (like: "base", z: 2, tags: ["late"], vars: { "b": 20, "c": 30 }, rules: [(on: Start, do: [Log("heir")])]),
            "base": (z: 1, angle: 45, tags: ["early"], vars: { "a": 1, "b": 2 }, rules: [(on: Start, do: [Log("base")])]),
        }, place: [(sprite: "heir")])"#,
    );
    assert_eq!(play.run(1), ["base", "heir"]);
    assert_eq!(all(&mut play, ["heir.z", "heir.angle", "heir.a", "heir.b", "heir.c"]), [2.0, 45.0, 1.0, 20.0, 30.0]);
    assert_eq!(all(&mut play, ["count(base)", "count(early)", "count(late)"]), [1.0; 3]);
}

#[test]
fn a_behaviour_replaces_one_of_its_kind_even_under_while() {
    let mut play = start(
        r#"(sprites: {
            "base": (behaviors: [While(true, Gravity(600)), TopDown(speed: 60, controls: ["left", "right", "up", "down"])]),
            "fast": (like: "base", behaviors: [Gravity(0), While(true, TopDown(speed: 120))]),
            "leaf": (behaviors: [Gravity(600)]),
            "wrapping": (like: "leaf", behaviors: [Wrap]),
        }, place: [(sprite: "fast"), (sprite: "wrapping")])"#,
    );
    play.tick(&[press("right")]);
    assert_eq!(all(&mut play, ["fast.vx", "fast.vy", "wrapping.vy"]), [120.0, 0.0, 10.0]);
}

#[test]
fn ways_to_say_the_same_thing_override_one_another() {
    let mut play = start(
        r#"(sprites: {
            "a": (speed: 60, heading: 90, scale: (2, 3)), "b": (like: "a", velocity: (5, 0), scale: 4),
            "c": (velocity: (0, 7), scale: 2), "d": (like: "c", speed: 14, scale: (1, 5)),
        }, place: [(sprite: "b"), (sprite: "d")])"#,
    );
    assert_eq!(all(&mut play, ["b.vx", "b.vy", "b.scale_x", "b.scale_y"]), [5.0, 0.0, 4.0, 4.0]);
    assert_eq!(all(&mut play, ["d.vx", "d.vy", "d.scale_x", "d.scale_y"]), [0.0, 14.0, 1.0, 5.0]);
}

#[test]
fn none_takes_back_what_is_inherited() {
    let mut play = start(
        r#"(sprites: {
            "base": (
                collider: Box(size: (8, 8)), velocity: (60, 0), scale: (2, 2), z: 3, vars: { "a": 1 }, tags: ["old"],
                behaviors: [Gravity(60)], rules: [(on: Start, do: [Log("base")])],
            ),
            "heir": (
                like: "base", collider: None, velocity: None, scale: None, z: None, vars: None, tags: None,
                behaviors: None, rules: None,
            ),
        }, place: [(sprite: "heir")])"#,
    );
    assert!(play.run(5).is_empty() && play.evaluate("heir.a").is_err());
    assert_eq!(
        all(&mut play, ["heir.x", "heir.y", "heir.z", "heir.width", "heir.scale_y - 1", "count(old)"]),
        [0.0; 6]
    );
}

#[test]
fn of_two_responses_to_one_tag_the_heirs_wins() {
    let mut play = start(
        r#"(sprites: {
            "wall": (collider: Box(size: (10, 900))),
            "stops": (collider: Circle(radius: 5), velocity: (600, 0), blocked_by: { "wall": Slide }),
            "bounces": (like: "stops", blocked_by: { "wall": Bounce(1.0) }),
            "passes": (like: "stops", blocked_by: { "wall": None }),
        }, place: [(sprite: "wall", at: (50, 0)), (sprite: "stops"), (sprite: "bounces"), (sprite: "passes")])"#,
    );
    play.run(10);
    assert_eq!(all(&mut play, ["stops.vx", "bounces.vx", "passes.vx"]), [0.0, -600.0, 600.0]);
}

#[test]
fn includes_merge_in_order_before_the_level_and_each_once() {
    let says = |name: &str, rest: &str| format!("(rules: [(on: Start, do: [Log(\"{name}\")])], {rest})");
    let shared =
        says("shared", r#"vars: { "a": 1, "b": 1, "c": 1 }, sprites: { "dot": () }, place: [(sprite: "dot")]"#);
    let left = says("left", r#"include: ["../shared.ron"], vars: { "b": 2, "c": 2 }, tests: [(expect: "false")]"#);
    let right = says("right", r#"include: ["./parts/../shared.ron"], vars: { "c": 3 }"#);
    let folder = Folder::new();
    for (name, text) in [("shared.ron", shared), ("parts/left.ron", left), ("right.ron", right)] {
        folder.write(name, text);
    }
    let project = folder.level(&says("level", r#"include: ["parts/left.ron", "right.ron", "shared.ron"]"#));
    assert!(project.test().is_empty());
    let mut play = Playthrough::new(project, 0, &[]);
    assert_eq!(play.run(1), ["shared", "left", "right", "level"]);
    assert_eq!(all(&mut play, ["a", "b", "c", "count(dot)"]), [1.0, 2.0, 3.0, 1.0]);
}

#[test]
fn a_file_reached_by_two_paths_merges_once_from_any_folder() {
    let folder = Folder::new();
    folder.write("levels/shared.ron", r#"(sprites: { "dot": () }, place: [(sprite: "dot")])"#);
    folder.write("parts/part.ron", r#"(include: ["../levels/shared.ron"])"#);
    folder.write(
        "levels/a.ron",
        r#"(include: ["shared.ron", "../parts/part.ron"], tests: [(expect: "count(dot) == 1")])"#,
    );
    for (from, level) in [("", "levels/a.ron"), ("levels", "a.ron"), ("parts", "../levels/a.ron")] {
        let (status, report, told) = outcome(duszek().current_dir(folder.path(from)).args(["test", level]));
        assert_eq!(status, 0, "from `{from}`: {report}{told}");
    }
}

#[test]
fn a_later_sprite_replaces_an_included_one_unless_it_is_like_it() {
    let included = r#"(sprites: { "a": (z: 1, angle: 9), "b": (z: 1, angle: 9), "heir": (like: "b") })"#;
    let mut play = start_beside(
        &[("common.ron", included)],
        r#"(include: ["common.ron"], sprites: { "a": (z: 2), "b": (like: "b", z: 2) },
            place: [(sprite: "a"), (sprite: "heir")])"#,
    );
    assert_eq!(all(&mut play, ["a.z", "a.angle", "heir.z", "heir.angle"]), [2.0, 0.0, 2.0, 9.0]);
}

#[test]
fn the_camera_and_the_legend_merge_by_key() {
    let included = r#"(camera: (follow: "a", zoom: 2), sprites: { "a": (), "b": () }, legend: { 'x': "a", 'y': "a" })"#;
    let mut play = start_beside(
        &[("common.ron", included)],
        r#"(include: ["common.ron"], camera: (zoom: 4), legend: { 'y': "b" }, maps: [Grid(rows: ["xyy"])])"#,
    );
    play.run(1);
    assert_eq!(all(&mut play, ["count(a)", "count(b)", "camera.zoom", "camera.x"]), [1.0, 2.0, 4.0, 16.0]);
}

#[test]
fn an_inherited_path_starts_from_the_file_that_names_it() {
    let svg = |side| {
        format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><circle r="4"/></svg>"#)
    };
    let included = r#"(assets: "art", sprites: { "base": (image: "dot.svg") })"#;
    let mut play = start_beside(
        &[("parts/common.ron", included), ("parts/art/dot.svg", &svg(8)), ("other/dot.svg", &svg(20))],
        r#"(assets: "other", include: ["parts/common.ron"], sprites: { "heir": (like: "base") },
            place: [(sprite: "heir", name: "kept"), (sprite: "heir", name: "changed", image: "dot.svg")])"#,
    );
    assert_eq!(all(&mut play, ["kept.width", "changed.width"]), [8.0, 20.0]);
}

#[test]
fn the_levels_own_names_are_not_hidden_by_built_in_ones() {
    let mut play = start(
        r#"(vars: { "i": 7 }, sprites: { "mouse": (), "dot": () },
            place: [(sprite: "mouse", at: ("i", 0)), (sprite: "dot", count: 1, at: ("i", "'mouse'.x"))])"#,
    );
    assert_eq!(all(&mut play, ["'mouse'.x", "mouse.x == 7", "dot.x", "dot.y"]), [7.0, 0.0, 0.0, 7.0]);
}
