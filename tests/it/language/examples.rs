//! The levels in the documentation.

use std::fs;

use duszek::source::Files;
use duszek::{InputEvent, Playthrough, Script};

use super::{among_the_games, try_among_the_games};
use crate::support::{Play, press, shipped};

/// Every block of RON in the README and in `docs`.
fn examples() -> Vec<String> {
    let pages = fs::read_dir(shipped("docs")).unwrap().chain(fs::read_dir(shipped("")).unwrap());
    let pages = pages.map(|entry| entry.unwrap().path()).filter(|path| path.extension().is_some_and(|end| end == "md"));
    let blocks = |page: String| -> Vec<_> {
        page.split("```ron").skip(1).map(|rest| rest.split("```").next().unwrap().to_owned()).collect()
    };
    pages.flat_map(|path| blocks(fs::read_to_string(path).unwrap())).collect()
}

#[test]
fn every_example_loads_without_a_warning_plays_and_passes_its_tests() {
    let (recordings, levels): (Vec<_>, Vec<_>) = examples().into_iter().partition(|it| it.trim().starts_with("Input("));
    for recording in recordings {
        let (path, project) = ("input.ron".as_ref(), among_the_games("Level()").0);
        let script = Script::load(&Files::disk().overlaid(path, &recording), path, &project);
        assert_eq!(script.map(|script| script.warnings), Ok(Vec::new()));
    }
    assert!(levels.len() >= 15);
    for example in levels {
        let (project, warnings) = among_the_games(&example);
        assert!(warnings.is_empty(), "{}", warnings.join("\n"));
        let failures: Vec<_> = project.test().into_iter().flat_map(|verdict| verdict.failures).collect();
        assert!(failures.is_empty(), "{}", failures[0]);
        let told = Playthrough::new(project, 0, &[]).run(90);
        assert!(!told.iter().any(|line| line.starts_with("error") || line.starts_with("warning")), "{told:?}");
    }
}

/// A message lists the words that may stand in a place, so the compiler itself says what needs an example.
#[test]
fn every_field_and_word_has_an_example() {
    let examples = examples().concat();
    let used: Vec<_> = examples.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    let sprite = |fields: &str| format!("sprites: {{ \"a\": (image: \"../assets/ship.png\", {fields}) }}");
    let rule = |action: &str| format!("rules: [(on: Tick, do: [{action}])]");
    let mut places = Vec::from(["?: 0", "camera: (?: 0)", "place: [(?: 0)]", "tests: [(?: 0)]"].map(String::from));
    places.extend(["maps: [?]", "maps: [Grid(?: 0)]", "rules: [(?: 0)]", "rules: [(on: ?)]"].map(String::from));
    places.extend(["filter: ?", "projection: Isometric(?: 0)"].map(String::from));
    places.extend(["?: 0", "collider: ?", "behaviors: [?]", "blend: ?", "blocked_by: { \"a\": ? }"].map(sprite));
    places.extend(["Box", "Circle", "Polygon", "Pixels"].map(|kind| sprite(&format!("collider: {kind}(?: 0)"))));
    places
        .extend(["TopDown", "Platformer", "Path", "Attach"].map(|kind| sprite(&format!("behaviors: [{kind}(?: 0)]"))));
    places.push(sprite("animations: { \"a\": (?: 0) }"));
    places.extend(["?", "Destroy(?)", "Wait(\"?(0)\")"].map(rule));
    places.extend(["Sound", "Burst", "Shake", "Tween", "If"].map(|action| rule(&format!("{action}(?: 0)"))));

    let mut missing = Vec::new();
    for place in places {
        let text = format!("Level({})", place.replace('?', "qqqqq"));
        let loaded = try_among_the_games(&text);
        let listed = loaded.diagnostics.iter().find_map(|it| it.problem.help.as_ref()?.strip_prefix("choose from "));
        let words = listed.unwrap_or_else(|| panic!("{text} lists nothing")).split(", ");
        missing.extend(words.map(|word| word.trim_matches('`').to_owned()).filter(|word| !used.contains(&&**word)));
    }
    assert!(missing.is_empty(), "no example shows {missing:?}");
}

const SMALLEST_ASTEROIDS: &str = r##"
Level(
    title: "Asteroids",
    size: (800, 600),
    background: "#05060f",
    assets: "../assets",
    vars: { "score": 0, "lives": 3 },
    sprites: {
        "ship": (
            image: "ship.png",
            collider: Box(trim: (left: 40)),      // the engine flame does not collide
            behaviors: [TopDown(speed: 260), Confine],
            rules: [
                (on: Enter("asteroid"), do: [Destroy(Other), Add("lives", -1)]),
                (on: Held("fire"), cooldown: 0.2, do: [Spawn(sprite: "shot", offset: (48, 0))]),
            ],
        ),
        "asteroid": (
            image: "asteroid.png",                // 64 x 64
            collider: Circle(radius: 32, offset: (0, 0)),
            velocity: ("-random(80, 200)", 0),
            rules: [(on: Outside(64), do: [Destroy(Self)])],
        ),
        "shot": (collider: Circle(radius: 3), color: "#ffe080", velocity: (900, 0), rules: [
            (on: Enter("asteroid"), do: [Destroy(Self), Destroy(Other), Add("score", 10)]),
            (on: Outside(0), do: [Destroy(Self)]),
        ]),
        "score": (text: "Score {score}", font_size: 24, hud: true, anchor: TopLeft),
    },
    place: [(sprite: "ship", at: (100, 300)), (sprite: "score", at: (12, 8))],
    rules: [
        (on: Every(0.8), do: [Spawn(sprite: "asteroid", at: (840, "random(0, 600)"))]),
        (on: Becomes("lives <= 0"), do: [Restart]),
    ],
)
"##;

#[test]
fn the_smallest_asteroids_steers_shoots_scores_and_restarts() {
    let (project, warnings) = among_the_games(SMALLEST_ASTEROIDS);
    assert!(warnings.is_empty(), "{warnings:?}");
    let mut play = Playthrough::new(project.clone(), 0, &[]);
    play.tick(&[press("right"), press("fire")]);
    assert_eq!([play.get("count(shot)"), play.get("round(shot.x - ship.x)")], [1.0, 48.0]);
    play.run(59);
    assert!((play.get("ship.x") - 360.0).abs() < 0.01 && play.get("count(asteroid)") == 1.0);
    assert!((-200.0..=-80.0).contains(&play.get("asteroid.vx")));
    play.tick(&[InputEvent::Release("right".into())]);
    while play.get("score") == 0.0 && play.ticks() < 60_000 {
        play.run(1);
    }
    assert_eq!(play.get("score"), 10.0);

    // A ship that never fires loses its lives one by one, and then all starts again.
    let (mut play, mut lives) = (Playthrough::new(project, 0, &[]), vec![3.0]);
    while lives.len() < 4 && play.ticks() < 60_000 {
        play.run(1);
        lives.extend(play.var("lives").filter(|now| lives.last() != Some(now)));
    }
    assert_eq!((lives, play.get("count(asteroid)")), (vec![3.0, 2.0, 1.0, 3.0], 0.0));
}
