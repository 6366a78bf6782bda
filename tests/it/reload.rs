//! Only what changed in the files changes in the game.

use duszek::Playthrough;

use crate::support::{Folder, GAMES, Play, load, press, random_input, shipped};

/// A running level, and its text.
struct Session {
    folder: Folder,
    text: String,
    play: Playthrough,
}

impl Session {
    fn new(text: &str) -> Self {
        let folder = Folder::new();
        Self { play: Playthrough::new(folder.level(text), 0, &[]), folder, text: text.into() }
    }

    fn edit(&mut self, from: &str, to: &str) {
        assert!(self.text.contains(from), "no `{from}`");
        self.text = self.text.replacen(from, to, 1);
        self.play.reload(self.folder.level(&self.text));
    }

    fn get<const N: usize>(&mut self, expressions: [&str; N]) -> [f64; N] {
        expressions.map(|expression| self.play.get(expression))
    }

    fn state(&self) -> serde_json::Value {
        let mut json = Vec::new();
        self.play.write_state(&mut json).unwrap();
        serde_json::from_slice(&json).unwrap()
    }
}

const COINS: &str = r#"Level(
    vars: { "score": 0, "lives": 3 },
    sprites: {
        "hero": (collider: Circle(radius: 5), behaviors: [TopDown(speed: 60)], rules: [
            (on: Enter("coin"), do: [Destroy(Other), Add("score", 300)]),
            (on: Pressed("fire"), do: [Spawn(sprite: "shot"), Spawn(sprite: "shot", name: "slow", velocity: (6, 0))]),
        ]),
        "shot": (velocity: (120, 0)),
        "coin": (collider: Circle(radius: 2)),
        "wall": (collider: Box(size: (8, 8)), alpha: 0.5),
    },
    place: [
        (sprite: "hero", at: (0, 0)),
        (sprite: "coin", at: (20, 0)),
        (sprite: "coin", at: (500, 0)),
        (sprite: "wall", at: (300, 300)),
    ],
)"#;

/// The hero has collected the first coin, and fired.
fn coins() -> Session {
    let mut session = Session::new(COINS);
    session.play.tick(&[press("right"), press("fire")]);
    session.play.run(39);
    assert_eq!(session.get(["score", "hero.x", "count(coin)"]), [300.0, 40.0, 1.0]);
    session
}

#[test]
fn editing_the_shots_speed_changes_that_alone() {
    let mut session = coins();
    let mut expected = session.state();
    session.edit("velocity: (120, 0)", "velocity: (240, 0)");
    assert_eq!(session.get(["shot.vx", "slow.vx"]), [240.0, 6.0]);
    let now = session.state();
    (expected["entities"][3]["vx"], expected["hash"]) = (240.into(), now["hash"].clone());
    assert_eq!(now, expected);
}

#[test]
fn an_edit_to_a_spawn_reaches_what_it_spawned() {
    let mut session = coins();
    session.edit("velocity: (6, 0)", "velocity: (9, 0), at: (1, 1)");
    assert_eq!(session.get(["shot.vx", "slow.vx", "slow.y"]), [120.0, 9.0, 0.0]);
}

#[test]
fn saving_unchanged_changes_nothing_and_an_inserted_placement_adds_exactly_one() {
    let mut session = coins();
    let hash = session.play.hash();
    (0..10).for_each(|_| session.edit("Level", "Level"));
    assert_eq!(session.play.hash(), hash);
    session.edit("place: [", "place: [(sprite: \"coin\", at: (700, 0)),");
    assert_eq!(session.get(["count(coin)", "coin.x", "hero.x", "score"]), [2.0, 500.0, 40.0, 300.0]);
    session.edit("(20, 0)", "(30, 90)");
    assert_eq!(session.get(["count(coin)"]), [2.0], "a collected coin stays collected when it is moved");
}

#[test]
fn a_moved_wall_moves_a_removed_one_goes_and_a_removed_field_returns_to_its_default() {
    let mut session = coins();
    session.edit("(300, 300)", "(310, 300), scale: 3");
    assert_eq!(session.get(["wall.x", "wall.scale", "count(wall)"]), [310.0, 3.0, 1.0]);
    session.edit(", alpha: 0.5", "");
    session.edit(", scale: 3", "");
    assert_eq!(session.get(["wall.alpha", "wall.scale"]), [1.0, 1.0]);
    session.edit("(sprite: \"wall\", at: (310, 300)),", "");
    session.play.run(1);
    assert_eq!(session.get(["count(wall)"]), [0.0]);
}

#[test]
fn a_removed_colour_returns_to_white_and_a_tint_outlasts_other_edits() {
    let level = |fields: &str| format!(r#"(sprites: {{ "a": ({fields}) }}, place: [(sprite: "a")])"#);
    let mut session = Session::new(&level("color: \"red\""));
    session.edit("color: \"red\"", "");
    assert_eq!(session.play.hash(), Session::new(&level("")).play.hash());

    let mut session = Session::new(&level("rules: [(on: Start, do: [Tint(\"blue\")])]"));
    session.play.run(1);
    let tinted = session.play.hash();
    session.edit("(sprites", "(title: \"new\", sprites");
    assert_eq!(session.play.hash(), tinted);
}

#[test]
fn placements_match_by_name_before_order() {
    let mut session = Session::new(
        r#"(sprites: { "a": (vars: { "n": 0 }, rules: [(on: Start, do: [Set("self.n", "self.x")])]) },
        place: [(sprite: "a", at: (1, 0)), (sprite: "a", name: "boss", at: (2, 0))])"#,
    );
    session.play.run(1);
    session.edit(
        r#"(sprite: "a", at: (1, 0)), (sprite: "a", name: "boss", at: (2, 0))"#,
        r#"(sprite: "a", name: "boss", at: (5, 0))"#,
    );
    assert_eq!(session.get(["count(a)", "boss.n", "boss.x"]), [1.0, 2.0, 5.0]);
}

#[test]
fn an_edited_count_adds_or_removes_the_difference_and_a_grid_gains_one_cell() {
    let mut session = Session::new(
        r##"(sprites: { "a": (), "b": () }, place: [(sprite: "a", count: 3, at: ("i * 10 + 1", "random(0, 99)"))],
        legend: { '#': "b" }, maps: [Grid(rows: [".##"])])"##,
    );
    let [y] = session.get(["a.y"]);
    session.edit("count: 3", "count: 5");
    assert_eq!(session.get(["count(a)", "a.y"]), [5.0, y]);
    assert_eq!(session.state()["entities"][6]["x"], 41);
    session.edit("count: 5", "count: 1");
    session.edit(".##", "###");
    assert_eq!(session.get(["count(a)", "count(b)", "b.x"]), [1.0, 3.0, 48.0]);
}

#[test]
fn a_var_keeps_its_value_unless_its_start_is_edited_and_a_saved_one_always() {
    let mut session = Session::new(
        r#"(game: "g", saved: ["best"], vars: { "a": 1, "b": 2, "best": 3 },
        rules: [(on: Start, do: [Add("a", 10), Add("b", 10), Add("best", 10)]), (on: Pressed("fire"), do: [Restart])])"#,
    );
    session.play.run(1);
    session.edit(r#""a": 1, "b": 2, "best": 3"#, r#""new": 4, "best": 0, "b": 5, "a": 1.0"#);
    assert_eq!(session.get(["a", "b", "best", "new"]), [11.0, 5.0, 13.0, 4.0]);
    session.play.tick(&[press("fire")]);
    assert_eq!(session.get(["a", "b", "best", "new"]), [1.0, 5.0, 13.0, 4.0]);
}

#[test]
fn a_value_worked_out_from_a_var_follows_it() {
    let mut session = Session::new(
        r#"(sprites: { "a": (vars: { "size": 1 }, scale: "self.size * 2") }, place: [(sprite: "a", vars: { "size": 2 })])"#,
    );
    session.edit("\"size\": 2", "\"size\": 3");
    assert_eq!(session.get(["a.scale"]), [6.0]);
}

#[test]
fn timers_waits_and_tweens_go_on_across_edits_around_them() {
    let mut session = Session::new(
        r#"(vars: { "n": 0 }, sprites: { "a": (vars: { "v": 0 }, rules: [
            (on: Start, do: [Tween(target: "self.v", to: 60, time: 1), Tween(target: "n", to: 6, time: 1), Wait(1), Log("old")]),
            (on: Every(1), do: [Log("beat")]),
        ]) }, place: [(sprite: "a")])"#,
    );
    session.play.run(30);
    session.edit("\"n\": 0 }, sprites: { ", "\"m\": 0, \"n\": 0 }, sprites: { \"first\": (), ");
    session.edit("\"v\": 0 }, rules: [", "\"u\": 0, \"v\": 0 }, rules: [(on: After(0.1), do: [Log(\"past\")]),");
    session.edit("Wait(1), Log(\"old\")", "Log(\"skipped\"), Wait(1), Log(\"new\")");
    assert_eq!(session.play.run(31), ["beat", "new"]);
    assert_eq!(session.get(["a.v", "a.u", "n", "m"]), [60.0, 0.0, 6.0, 0.0]);
}

#[test]
fn whatever_ends_a_contact_the_survivor_gets_exactly_one_exit() {
    let level = r#"(sprites: {
        "hero": (collider: Circle(radius: 5), rules: [(on: Enter("foe"), do: [Log("enter")]), (on: Exit("foe"), do: [Log("exit")])]),
        "spare": (collider: Circle(radius: 5), tags: ["foe"]),
        "bat": (collider: Circle(radius: 6), tags: ["foe", "bat tag"]) }, place: [(sprite: "bat"),
        (sprite: "hero")])"#;
    let whole_bat = r#""bat": (collider: Circle(radius: 6), tags: ["foe", "bat tag"]) }, place: [(sprite: "bat"),"#;
    for (from, to, told) in [
        ("radius: 6", "radius: 7", &[][..]),
        ("\"hero\": (", "\"earlier\": (), \"hero\": (", &[]),
        ("(sprite: \"bat\"),", "", &["exit"]),
        ("(sprite: \"bat\")", "(sprite: \"bat\", at: (90, 0))", &["exit"]),
        ("collider: Circle(radius: 6),", "", &["exit"]),
        ("\"foe\", \"bat tag\"", "", &["exit"]),
        (whole_bat, "}, place: [", &["exit"]),
    ] {
        let mut session = Session::new(level);
        assert_eq!(session.play.run(3), ["enter"]);
        session.edit(from, to);
        session.edit("(", "(");
        assert_eq!(session.play.run(3), told, "{from} to {to}");
    }
}

#[test]
fn a_removed_path_leaves_its_entity_at_rest() {
    let mut session = Session::new(
        r#"(sprites: { "a": (behaviors: [Path(points: [(99, 0)], speed: 60)]) }, place: [(sprite: "a")])"#,
    );
    session.play.run(10);
    session.edit("Path(points: [(99, 0)], speed: 60)", "");
    assert_eq!(session.get(["a.vx", "round(a.x)"]), [0.0, 10.0]);
}

#[test]
fn a_repainted_picture_refits_its_collider_at_once() {
    let folder = Folder::new();
    let paint = |side| image::RgbaImage::from_pixel(side, side, [255; 4].into()).save(folder.path("a.png")).unwrap();
    let level = r#"(sprites: { "a": (image: "a.png", collider: Pixels(), rules: [(on: Enter("b"), do: [Log("hit")])]),
        "b": (collider: Circle(radius: 2)) }, place: [(sprite: "a"), (sprite: "b", at: (10, 0))])"#;
    paint(8);
    let mut play = Playthrough::new(folder.level(level), 0, &[]);
    assert_eq!(play.run(2), [""; 0]);
    paint(24);
    play.reload(folder.level(level));
    assert_eq!(play.run(1), ["hit"]);
}

#[test]
fn a_later_level_reloads_in_place_and_one_that_is_cut_off_leads_to_the_first() {
    let folder = Folder::new();
    let first = r#"(vars: { "stage": 1 }, rules: [(on: Start, do: [GoTo("next.ron")])])"#;
    folder.write("next.ron", r#"(vars: { "stage": 2 })"#);
    let mut play = Playthrough::new(folder.level(first), 0, &[]);
    play.run(2);
    folder.write("next.ron", r#"(vars: { "stage": 3 })"#);
    play.reload(folder.level(first));
    assert_eq!(play.get("stage"), 3.0);
    play.reload(folder.level(r#"(vars: { "stage": 1 })"#));
    assert_eq!(play.get("stage"), 1.0);
}

#[test]
fn reloading_a_shipped_game_unchanged_never_alters_its_course() {
    for game in GAMES {
        let path = shipped(&format!("levels/{game}.ron"));
        let projects = [load(&path), load(&path)];
        let [mut plain, mut reloaded] = [0, 1].map(|_| Playthrough::new(projects[0].clone(), 1, &[]));
        for (tick, events) in random_input(2).take(400).enumerate() {
            plain.tick(&events);
            reloaded.tick(&events);
            if tick % 23 == 0 {
                reloaded.reload(projects[tick % 2].clone());
            }
            assert_eq!(plain.hash(), reloaded.hash(), "{game} at tick {tick}");
        }
    }
}

#[test]
fn each_entity_works_out_its_own_font_size_and_again_when_that_is_edited() {
    let mut session = Session::new(
        r#"(sprites: {"word": (text: "word", vars: {"rank": 1}, font_size: "20 * self.rank"), "plain": (text: "word", font_size: 60)},
        place: [(sprite: "word", name: "small"), (sprite: "word", name: "large", vars: {"rank": 3}), (sprite: "plain")])"#,
    );
    assert_eq!(session.get(["large.width == plain.width", "small.width < plain.width / 2"]), [1.0; 2]);
    session.edit("20 *", "60 *");
    assert_eq!(session.get(["small.width == plain.width", "large.width > plain.width * 2"]), [1.0; 2]);
}

#[test]
fn a_rule_put_above_one_with_the_same_event_takes_over_nothing() {
    let mut session = Session::new(
        r#"(rules: [(on: Start, do: [Wait(1), Log("waited")]), (on: Tick, cooldown: 9, do: [Log("cooled")])])"#,
    );
    assert_eq!(session.play.run(30), ["cooled"]);
    session
        .edit("[(on", r#"[(on: Start, do: [Wait(1), Log("never")]), (on: Tick, cooldown: 9, do: [Log("new")]), (on"#);
    assert_eq!(session.play.run(40), ["new", "waited"]);
}

#[test]
fn an_edited_path_is_measured_from_where_the_entity_was_placed() {
    for far in ["200", r#""200 + 0 * time""#] {
        let mut session = Session::new(&format!(
            r#"(sprites: {{"a": (behaviors: [Path(points: [({far}, 0)], speed: 60, mode: Once)])}}, place: [(sprite: "a", at: (5, 5))])"#
        ));
        for (from, to, end) in [
            ("speed: 60", "speed: 61", [205.0, 5.0]),
            (", 0)]", ", 30)]", [205.0, 35.0]),
            ("(5, 5)", "(9, 9)", [209.0, 39.0]),
        ] {
            session.play.run(50);
            session.edit(from, to);
            session.play.run(300);
            assert_eq!(session.get(["round(a.x)", "round(a.y)"]), end, "{to}");
        }
    }
}

#[test]
fn an_entity_that_is_no_longer_blocked_sweeps_in_a_straight_line() {
    let mut session = Session::new(
        r#"(sprites: {
            "ball": (collider: Circle(radius: 1), velocity: (6000, 0), blocked_by: {"wall": Bounce(1)}, rules: [
                (on: Enter("bell"), do: [Log("rang")]),
            ]),
            "wall": (collider: Box(size: (2, 9))), "bell": (collider: Circle(radius: 22)),
        }, place: [(sprite: "ball"), (sprite: "wall", at: (52, 0)), (sprite: "bell", at: (30, 40))],
        rules: [(on: After(0.01), do: [Set("ball.vx", 0), Set("ball.vy", 4800)])])"#,
    );
    session.play.run(1);
    session.edit(r#"blocked_by: {"wall": Bounce(1)},"#, "");
    assert_eq!(session.play.run(1), [""; 0]);
}
