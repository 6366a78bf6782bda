//! Each limit of `docs/limits.md` that a level's text can pass: the refusal names the line and the limit.

use std::fs::File;

use crate::program::{duszek, outcome};
use crate::support::Folder;

/// Runs a level whose second line is `fields`, and returns what it was told.
fn run(folder: &Folder, fields: &str) -> (i32, String) {
    folder.write("level.ron", format!("Level(\n{fields}\n)"));
    let (status, _, told) = outcome(duszek().current_dir(folder.path("")).args(["run", "level.ron", "--ticks", "3"]));
    (status, told)
}

#[track_caller]
fn refused_in(folder: &Folder, fields: &str, limit: &str) {
    let (status, told) = run(folder, fields);
    assert!(status == 1 && told.contains(limit) && told.contains("--> level.ron:2:"), "{told}");
    assert!(told.matches("error:").count() == 1 && told.len() < 1000, "{told}");
}

#[track_caller]
fn refused(fields: &str, limit: &str) {
    refused_in(&Folder::new(), fields, limit);
}

#[track_caller]
fn allowed(fields: &str) {
    assert_eq!(run(&Folder::new(), fields), (0, String::new()));
}

fn many(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect()
}

fn svg(side: u32) -> String {
    format!(r#"<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}"><circle r="1"/></svg>"#)
}

#[test]
fn a_file_has_256_mib() {
    let folder = Folder::new();
    File::create(folder.path("big.ron")).unwrap().set_len((256 << 20) + 1).unwrap();
    refused_in(&folder, r#"include: ["big.ron"]"#, "256 MiB");
}

#[test]
fn brackets_nest_32_deep() {
    let whiles =
        |count| format!("sprites: {{ \"a\": (behaviors: [{}Wrap{}]) }}", "While(1, ".repeat(count), ")".repeat(count));
    allowed(&whiles(28));
    refused(&whiles(29), "limit of 32 brackets");
    refused(&format!("title: {}", "[".repeat(1_000_000)), "limit of 32 brackets");
    refused(&format!("title: {}", "Some(".repeat(1_000_000)), "limit of 32 brackets");
}

#[test]
fn an_expression_nests_32_deep_and_has_1024_parts() {
    let var = |expression: String| format!("vars: {{ \"a\": \"{expression}\" }}");
    let nested = |count| var(format!("{}time{}", "(".repeat(count), ")".repeat(count)));
    allowed(&nested(32));
    refused(&nested(33), "limit of 32 brackets");
    refused(&var("-".repeat(900) + "1"), "limit of 32 brackets");
    allowed(&var("time + ".repeat(511) + "1"));
    refused(&var("1 + ".repeat(1_000_000) + "1"), "limit of 1024");
}

#[test]
fn like_nests_32_deep() {
    let chain = |count| {
        format!("sprites: {{ {} \"{count}\": () }}", many(count, |i| format!("\"{i}\": (like: \"{}\"),", i + 1)))
    };
    allowed(&chain(32));
    refused(&chain(33), "limit of 32 sprites");
    refused(&chain(2000), "limit of 32 sprites");
    refused(&chain(2000).replace("()", "(like: \"0\")"), "limit of 32 sprites");
}

#[test]
fn includes_nest_32_deep_and_a_diamond_of_them_is_read_once() {
    let folder = Folder::new();
    for (depth, side) in (0..33).flat_map(|depth| [(depth, 'a'), (depth, 'b')]) {
        let next = if depth < 32 { format!("\"a{0}.ron\", \"b{0}.ron\"", depth + 1) } else { String::new() };
        folder.write(&format!("{side}{depth}.ron"), format!("Level(include: [{next}])"));
    }
    assert_eq!(run(&folder, r#"include: ["a1.ron"]"#), (0, String::new()));
    let (status, told) = run(&folder, r#"include: ["a0.ron"]"#);
    assert!(status == 1 && told.contains("limit of 32 files") && told.contains("a31.ron:1:"), "{told}");
}

#[test]
fn a_picture_has_16384_px_a_side_and_all_assets_2_gib() {
    let folder = Folder::new();
    folder.write("wide.svg", svg(60_000));
    refused_in(&folder, r#"sprites: { "a": (image: "wide.svg") }"#, "limit of 16384");
    folder.write("fine.svg", svg(4096));
    refused_in(&folder, r#"sprites: { "a": (image: "fine.svg", sheet: (1, 1)) }"#, "limit of 2 GiB");
}

#[test]
fn there_are_4_million_entities() {
    let level = |rest: &str| format!("vars: {{ \"n\": 4000000 }}, sprites: {{ \"a\": () }}, {rest}");
    for count in ["4000001", "\"1e300\"", "\"n + 1\""] {
        refused(&level(&format!("place: [(sprite: \"a\", count: {count})]")), "limit of 4000000");
    }
    refused(&level(r#"place: [(sprite: "a", count: 3000000), (sprite: "a", count: 3000000)]"#), "limit of 4000000");
    refused(
        &level(r#"place: [(sprite: "a")], rules: [(on: Tick, do: [Spawn(sprite: "a", count: "n")])]"#),
        "limit of 4000000",
    );
}

#[test]
fn live_entities_have_67_million_vars() {
    let vars = many(1000, |i| format!(r#""v{i}": 0,"#));
    refused(&format!(r#"sprites: {{ "a": (vars: {{ {vars} }}) }}, place: [(sprite: "a", count: 70000)]"#), "67108864");
}

#[test]
fn a_tick_searches_100_million_entities() {
    let asker = r#""a": (rules: [(on: Tick, do: [Set("self.z", "distance(b)")])]), "b": ()"#;
    let piles = r#"(sprite: "a", count: 200000), (sprite: "b", count: 200000, at: (9, 0))"#;
    refused(&format!("sprites: {{ {asker} }}, place: [{piles}]"), "100000000 entities searched");
}

#[test]
fn a_tick_logs_and_shows_16_mib_of_text() {
    use crate::support::{Play, start};
    let text = "x".repeat(100_000);
    for fields in [format!(r#"text: "{text}""#), format!(r#"rules: [(on: Tick, do: [Log("{text}")])]"#)] {
        let mut play = start(&format!(r#"(sprites: {{ "a": ({fields}) }}, place: [(sprite: "a", count: 999)])"#));
        play.view();
        let told = play.run(1);
        assert!(told.len() < 170 && told.last().unwrap().contains("16 MiB of text"));
    }
}

#[test]
fn a_map_has_16_million_cells() {
    refused(&format!("maps: [Grid(rows: [\"{}\"])]", ".".repeat((1 << 24) + 1)), "16777216 cells");
}

#[test]
fn a_chain_has_1024_signals_or_spawns() {
    let countdown = |from: u32| {
        let again = r#"(on: Signal("s"), when: "n > 1", do: [Add("n", -1), Signal("s")])"#;
        format!("vars: {{ \"n\": {from} }}, rules: [(on: Start, do: [Signal(\"s\")]), {again}]")
    };
    allowed(&countdown(1024));
    refused(&countdown(1025), "limit of 1024");
    refused(
        r#"sprites: { "a": (rules: [(on: Start, do: [Spawn(sprite: "a")])]) }, place: [(sprite: "a")]"#,
        "limit of 1024",
    );
}

#[test]
fn a_tick_has_20_million_actions() {
    let rule = format!("(on: Tick, do: [If(when: false, do: [{}])])", "Quit, ".repeat(2000));
    let level = |count| format!("sprites: {{ \"a\": (rules: [{rule}]) }}, place: [(sprite: \"a\", count: {count})]");
    allowed(&level(9000));
    refused(&level(10_000), "limit of 20000000 actions");
}

#[test]
fn a_tick_has_16_million_contacts() {
    let sprite = r#"sprites: { "a": (collider: Circle(radius: 4), rules: [(on: Enter("a"), do: [])]) }"#;
    refused(&format!("{sprite}, place: [(sprite: \"a\", count: 10000)]"), "limit of 16000000 contacts");
}

#[test]
fn a_polygon_has_4096_points() {
    let comb = |count: usize| {
        let teeth = many(count - 2, |i| format!("({i}, {}),", 1 + i % 2));
        format!("sprites: {{ \"a\": (collider: Polygon(points: [{teeth} ({count}, -9), (0, -9)])) }}")
    };
    allowed(&comb(4096));
    refused(&comb(4097), "limit is 4096");
}

#[test]
fn entities_stay_within_a_million_px() {
    let level =
        |fields: &str, at: &str| format!("sprites: {{ \"a\": ({fields}) }}, place: [(sprite: \"a\", at: ({at}, 0))]");
    allowed(&level("", "-1000000"));
    for at in ["1000001", "\"2 * 1e6\"", "\"time + 2e6\""] {
        refused(&level("", at), "1000000");
    }
    refused(&level("velocity: (600, 0)", "999995"), "limit of 1000000 px");
    refused(&level(r#"rules: [(on: Tick, do: [Set("self.y", 1e30)])]"#, "0"), "limit of 1000000 px");
}

#[test]
fn a_sprite_has_1024_vars() {
    let vars = |count| format!("sprites: {{ \"a\": (vars: {{ {} }}) }}", many(count, |i| format!("\"v{i}\": 0,")));
    allowed(&vars(1024));
    refused(&vars(1025), "limit of 1024 `vars`");
}

#[test]
fn what_like_multiplies_has_1_gib() {
    let heirs = many(5000, |i| format!("\"{i}\": (like: \"base\"),"));
    refused(
        &format!("sprites: {{ \"base\": (rules: [{}]), {heirs} }}", "(on: Tick, do: []),".repeat(5000)),
        "limit of 1 GiB",
    );
}

#[test]
fn there_are_4_million_pairs_of_sprites_that_collide() {
    let sprite = |i| format!(r#""{i}": (like: "all", rules: [(on: Enter("{i}"))]),"#);
    let base = r#""all": (collider: Circle(radius: 1), rules: [(on: Enter("all"))])"#;
    refused(&format!("sprites: {{ {} {base} }}", many(2001, sprite)), "limit of 4000000 pairs");
}

#[test]
fn a_hundred_errors_are_shown_each_briefly_and_in_its_place() {
    for mistake in ["(sprite: \"nobody\"),", "(sprite = \"a\"),", "(sprite: \"a\", at: (1 px, 0)),"] {
        let (status, told) =
            run(&Folder::new(), &format!("sprites: {{ \"a\": () }}, place: [{}]", mistake.repeat(20_000)));
        assert!(status == 1 && told.matches("error:").count() == 100 && told.contains("there may be more"), "{told}");
        let columns = told.split("level.ron:2:").skip(1).map(|rest| rest.lines().next().unwrap().parse().unwrap());
        assert!(columns.collect::<Vec<usize>>().windows(2).all(|pair| pair[1] - pair[0] == mistake.len()), "{told}");
        assert!(told.lines().all(|line| line.len() < 250), "{told}");
    }
}

#[cfg(unix)]
#[test]
fn a_pipe_is_not_read() {
    let folder = Folder::new();
    assert!(std::process::Command::new("mkfifo").arg(folder.path("pipe")).status().unwrap().success());
    for fields in
        [r#"sprites: { "a": (image: "pipe") }"#, r#"include: ["pipe"]"#, r#"rules: [(on: Tick, do: [GoTo("pipe")])]"#]
    {
        refused_in(&folder, fields, "not a regular file");
    }
}
