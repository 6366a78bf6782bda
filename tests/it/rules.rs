//! Events, their order, and actions.

use duszek::{Effect, InputEvent, Playthrough};

use crate::program::{duszek, outcome};
use crate::support::{Folder, Play, press, start};

#[test]
fn events_run_in_their_stated_order() {
    let mut play = start(
        r#"(sprites: { "a": (collider: Circle(radius: 5), rules: [
            (on: Becomes("1"), do: [Log("becomes")]),
            (on: Outside(0), do: [Log("outside")]),
            (on: Tick, do: [Log("tick")]),
            (on: Enter("b"), do: [Log("enter")]),
            (on: Pressed("fire"), do: [Log("pressed")]),
            (on: Start, do: [Log("start")]),
        ]), "b": (collider: Circle(radius: 5)) },
        place: [(sprite: "a", at: (-50, 0)), (sprite: "b", at: (-50, 0))])"#,
    );
    let effects = play.tick(&[press("fire")]);
    let logs: Vec<_> =
        effects.iter().filter_map(|it| if let Effect::Log(line) = it { Some(line) } else { None }).collect();
    assert_eq!(logs, ["start", "pressed", "enter", "tick", "outside", "becomes"]);
}

#[test]
fn the_level_goes_first_then_sprites_as_declared_rule_by_rule() {
    let mut play = start(
        r#"(sprites: {
            "z": (rules: [(on: Tick, do: [Log("z1 {self.x}")]), (on: Tick, do: [Log("z2 {self.x}")])]),
            "a": (rules: [(on: Tick, do: [Log("a")])]),
        },
        place: [(sprite: "a"), (sprite: "z", at: (1, 0)), (sprite: "z", at: (2, 0))],
        rules: [(on: Tick, do: [Log("level")])])"#,
    );
    assert_eq!(play.run(1), ["level", "z1 1", "z1 2", "z2 1", "z2 2", "a"]);
}

#[test]
fn signals_starts_and_destructions_drain_first_in_first_out() {
    let mut play = start(
        r#"(sprites: {
            "old": (rules: [(on: Destroyed, do: [Log("destroyed {count(old)}"), Signal("last")])]),
            "new": (velocity: (60, 0), rules: [(on: Start, do: [Log("started")]), (on: Tick, do: [Log("at {self.x}")])]),
        },
        place: [(sprite: "old")],
        rules: [
            (on: Start, do: [Destroy(All("old")), Signal("first"), Spawn(sprite: "new"), Log("rule ends")]),
            (on: Signal("first"), do: [Log("first")]),
            (on: Signal("last"), do: [Log("last")]),
        ])"#,
    );
    assert_eq!(play.run(1), ["rule ends", "destroyed 0", "first", "started", "last"]);
    assert_eq!(play.run(1), ["at 1"]);
}

#[test]
fn inside_spawn_self_is_the_spawner_and_the_offset_turns_with_it() {
    let mut play = start(
        r#"(sprites: {
            "gun": (angle: 90, scale: 2, vars: { "power": 7 }, rules: [
                (on: Start, do: [Spawn(sprite: "shot", offset: (10, 0), vars: { "power": "self.power + 1" })]),
            ]),
            "shot": (vars: { "power": 0, "twice": "self.power * 2", "origin": "parent.x" }),
        }, place: [(sprite: "gun", at: (100, 100))])"#,
    );
    play.run(1);
    assert_eq!(
        ["shot.x", "shot.y", "shot.power", "shot.twice", "shot.origin"].map(|it| play.get(it)),
        [100.0, 120.0, 8.0, 16.0, 100.0]
    );
}

#[test]
fn becomes_fires_on_each_rise_the_first_tick_included() {
    let mut play = start(
        r#"(vars: { "n": 0 }, rules: [(on: Tick, do: [Add("n", 1)]), (on: Becomes("n % 4 == 1 || n % 4 == 2"), do: [Log("{n}")])])"#,
    );
    assert_eq!(play.run(10), ["1", "5", "9"]);
}

#[test]
fn outside_fires_once_when_wholly_beyond_the_margin() {
    let mut play = start(
        r#"(sprites: { "a": (collider: Box(size: (20, 20)), velocity: (60, 0), rules: [(on: Outside(5), do: [Log("{self.x}")])]) },
        place: [(sprite: "a", at: (800, 300))])"#,
    );
    assert_eq!(play.run(60), ["816"]);
}

#[test]
fn timers_round_to_ticks_count_from_creation_and_never_drift() {
    let mut play = start(
        r#"(vars: { "beats": 0, "fast": 0 },
        sprites: { "late": (rules: [(on: After(0.5), do: [Log("{round(time * 60)}")])]) },
        rules: [
            (on: Every(0.1), do: [Add("beats", 1)]),
            (on: Every(0), do: [Add("fast", 1)]),
            (on: After(1), do: [Spawn(sprite: "late")]),
        ])"#,
    );
    play.run(5);
    assert_eq!(play.get("beats"), 0.0);
    assert_eq!(play.run(5995), ["90"]);
    assert_eq!([play.get("beats"), play.get("fast")], [1000.0, 6000.0]);
}

#[test]
fn a_cooldown_starts_only_when_the_actions_run() {
    let mut play = start(
        r#"(vars: { "n": 0 }, rules: [(on: Tick, do: [Add("n", 1)]), (on: Tick, when: "n >= 3", cooldown: 0.1, do: [Log("{n}")])])"#,
    );
    assert_eq!(play.run(16), ["3", "9", "15"]);
}

#[test]
fn wait_dies_with_its_entity_except_under_destroyed() {
    let mut play = start(
        r#"(sprites: { "a": (rules: [
            (on: Start, do: [Wait(0.05), Log("early"), Wait(1), Log("never")]),
            (on: After(0.1), do: [Destroy(Self)]),
            (on: Destroyed, do: [Wait(1), Log("ghost at {self.x}")]),
        ]) }, place: [(sprite: "a", at: (7, 0), count: 1)])"#,
    );
    assert_eq!(play.run(200), ["early", "ghost at 7"]);
}

#[test]
fn if_chooses_and_a_wait_inside_it_resumes_there() {
    let mut play = start(
        r#"(rules: [(on: Start, do: [
            If(when: "1", do: [Wait(0), Log("then")], else: [Log("else")]),
            If(when: "0", do: [Log("then")], else: [Log("else")]),
        ])])"#,
    );
    assert_eq!(play.run(1), [""; 0]);
    assert_eq!(play.run(1), ["then", "else"]);
}

#[test]
fn a_press_however_brief_reaches_exactly_one_tick() {
    let mut play = start(
        r#"(vars: { "p": 0, "h": 0, "r": 0 }, rules: [
            (on: Pressed("fire"), do: [Add("p", 1)]), (on: Held("fire"), do: [Add("h", 1)]), (on: Released("fire"), do: [Add("r", 1)]),
        ])"#,
    );
    play.tick(&[press("fire"), InputEvent::Release("fire".into())]);
    play.run(5);
    assert_eq!(["p", "h", "r"].map(|it| play.get(it)), [1.0; 3]);
}

#[test]
fn restart_restores_entry_values_but_not_saved_ones_and_goto_carries_kept_ones() {
    let folder = Folder::new();
    folder.write(
        "next.ron",
        r#"(game: "g", vars: { "score": 0, "best": 0, "lost": 0 }, keep: ["score"], saved: ["best"], rules: [
            (on: Tick, do: [Add("score", 1), Add("best", 1)]),
            (on: Pressed("fire"), do: [Restart, Quit]),
        ])"#,
    );
    let first =
        r#"(vars: { "score": 50, "lost": 9 }, rules: [(on: Start, do: [GoTo("next.ron"), Restart, Add("score", 1)])])"#;
    let mut play = Playthrough::new(folder.level(first), 0, &[("best".into(), 100.0)]);
    play.run(4);
    assert_eq!(["score", "best", "lost"].map(|it| play.get(it)), [54.0, 103.0, 0.0]);
    play.tick(&[press("fire")]);
    assert_eq!(["score", "best"].map(|it| play.get(it)), [51.0, 104.0]);
    assert!(!play.has_quit());
}

#[test]
fn nobody_reads_as_zero_and_takes_no_writes() {
    let mut play = start(
        r#"(sprites: {
            "me": (rules: [(on: Start, do: [Set("gone.x", 5), Log("{gone.x} {distance(gone)} {ray(gone, 0)} {rock.x} {distance(rock)} {angle_to(rock)}")])]),
            "gone": (collider: Circle(radius: 1)), "rock": (),
        }, place: [(sprite: "me"), (sprite: "rock", at: (90, 0)), (sprite: "rock", at: (0, 30))])"#,
    );
    assert_eq!(play.run(1), ["0 1000000000 1000000000 90 30 90"]);
}

#[test]
fn a_result_that_is_not_finite_becomes_zero_with_one_located_warning() {
    let mut play = start("(vars: { \"n\": 5, \"zero\": 0 },\nrules: [(on: Tick, do: [Set(\"n\", \"1 / zero\")])])");
    let told = play.run(3);
    assert!(told.len() == 1 && told[0].starts_with("warning") && told[0].contains("level.ron:2:"), "{told:?}");
    assert_eq!(play.get("n"), 0.0);
}

#[test]
fn what_is_only_seen_or_heard_leaves_the_random_numbers_alone() {
    let level = |effects: &str| {
        let mut play = start(&format!(
            r#"(vars: {{ "n": 0 }}, sprites: {{ "label": (text: "{{random(0, 1)}}") }}, place: [(sprite: "label")],
            rules: [(on: Tick, do: [{effects} Set("n", "random(0, 1)")])])"#
        ));
        for _ in 0..5 {
            play.run(1);
            _ = (!effects.is_empty()).then(|| play.view());
        }
        play.hash()
    };
    assert_eq!(
        level(""),
        level(r#"Burst(count: "random(1, 9)"), Shake(strength: "random(1, 9)"), Log("{random(0, 1)}"),"#)
    );
}

#[test]
fn a_pause_stops_all_but_the_hud_and_the_levels_input_rules() {
    let mut play = start(
        r#"(vars: { "ticks": 0 },
        sprites: { "world": (velocity: (60, 0)), "panel": (velocity: (60, 0), hud: true) },
        place: [(sprite: "world"), (sprite: "panel")],
        rules: [(on: Pressed("fire"), do: [Set("time_scale", "!time_scale")]), (on: Tick, do: [Add("ticks", 1)])])"#,
    );
    play.tick(&[press("fire")]);
    play.tick(&[InputEvent::Release("fire".into())]);
    play.run(8);
    assert_eq!(["world.x", "panel.x", "ticks"].map(|it| play.get(it)), [1.0, 10.0, 1.0]);
    play.tick(&[press("fire")]);
    play.run(2);
    assert_eq!(play.get("world.x"), 3.0);
}

#[test]
fn every_easing_starts_and_ends_exactly_and_a_set_ends_a_tween() {
    for ease in ["Linear", "In", "Out", "InOut", "Back", "Bounce", "Elastic"] {
        let mut play = start(&format!(
            r#"(vars: {{ "n": 0, "cut": 0 }}, rules: [(on: Start, do: [
                Tween(target: "n", from: 10, to: 70, time: 1, ease: {ease}), Tween(target: "cut", to: 9, time: 1), Wait(0.5), Set("cut", -1),
            ])])"#
        ));
        play.run(1);
        assert_eq!(play.get("n"), 10.0, "{ease}");
        play.run(30);
        assert_eq!(play.get("n") == 40.0, ["Linear", "InOut"].contains(&ease), "{ease}");
        play.run(30);
        assert_eq!([play.get("n"), play.get("cut")], [70.0, -1.0], "{ease}");
    }
}

#[test]
fn animations_advance_end_and_are_not_restarted_by_asking_again() {
    let folder = Folder::new();
    image::RgbaImage::new(32, 8).save(folder.path("sheet.png")).unwrap();
    let level = r#"(sprites: { "a": (image: "sheet.png", sheet: (8, 8), animations: {
        "run": (frames: [0, 1, 2], fps: 30), "die": (frames: [3, 1], fps: 60, repeat: false),
    }, rules: [
        (on: Tick, do: [Animate("run"), Log("{self.frame}")], when: "self.age < 0.11"),
        (on: After(0.2), do: [Animate("die")]),
        (on: AnimationEnd, do: [Log("end")]),
    ]) }, place: [(sprite: "a")])"#;
    let mut play = Playthrough::new(folder.level(level), 0, &[]);
    assert_eq!(play.run(60), ["0", "1", "1", "2", "2", "0", "end", "end", "end"]);
    assert_eq!(play.get("a.frame"), 1.0);
}

#[test]
fn values_in_text_are_formatted_as_documented() {
    let mut play = start(r#"(rules: [(on: Start, do: [Log("{3.0} {1 / 3} {42:05} {2.26:.1} {-10 % 360} {{x}}")])])"#);
    assert_eq!(play.run(1), ["3 0.3333 00042 2.3 350 {x}"]);
}

#[test]
fn a_runaway_rule_is_stopped_and_named_once_and_the_rest_goes_on() {
    let mut play = start(
        "(vars: { \"n\": 0 }, rules: [(on: Tick, do: [Signal(\"loop\"), Add(\"n\", 1)]),\n(on: Signal(\"loop\"), do: [Signal(\"loop\")])])",
    );
    let told = play.run(3);
    assert!(told.len() == 1 && told[0].contains("1024") && told[0].contains("level.ron:2:"), "{told:?}");
    assert_eq!(play.get("n"), 3.0);
}

/// A crowd's rules run in blocks, unless they hold an `If` or a query. So adding those must change nothing.
#[test]
fn a_crowd_plays_just_as_its_entities_would_one_by_one() {
    let rules = [
        r#"on: Tick, do: [Add("self.n", "dt * self.x"), Set("self.vx", "clamp(self.n, -9, 9) % 4"), Set("self.angle", "sin(self.n)")"#,
        r#"on: Tick, when: "self.x > hero.x && !self.flip_x QUERY", do: [Set("self.y", "if(self.n, 1 / self.n, 7)"), Add("self.n", "self.y")"#,
        r#"on: Tick, do: [Set("self.n", "1 / floor(self.x / 50)"), Set("self.x", "self.x * 3"), Add("self.n", 1)"#,
        r#"on: Tick, do: [Add("self.x", "a.x / 9"), Set("self.alpha", 0.5)"#,
        r#"on: Tick, when: "self.x < limit QUERY", do: [Add("limit", -1), Destroy(Self)"#,
        r#"on: Becomes("(self.x + time * 99 + limit) % 90 < 9 QUERY"), do: [Add("limit", 1), Add("self.n", "limit")"#,
    ];
    for rule in rules {
        let [blocks, rows] = [("", ""), ("|| overlaps(mouse) * 0", r#", If(when: "0", do: [Quit])"#)].map(|(query, end)| {
            let rule = rule.replace("QUERY", query);
            let mut play = start(&format!(
                r#"(vars: {{ "limit": 300 }}, sprites: {{ "hero": (velocity: (600, 0)), "a": (vars: {{ "n": 0 }}, rules: [
                    (on: Start, do: [Tween(target: "self.alpha", to: 0, time: 9)]),
                    (on: Every("random(0.1, 3)"), do: [Destroy(Self)]),
                    ({rule}{end}]),
                ]) }}, place: [(sprite: "hero"), (sprite: "a", count: 300, at: ("random(0, 400)", 0))])"#
            ));
            (play.run(40).len(), play.hash())
        });
        assert_eq!(blocks, rows, "{rule}");
    }
}

#[test]
fn a_starting_value_may_read_one_that_is_written_after_it() {
    let mut play = start(
        r#"(vars: { "first": "last + 1", "last": 1 }, sprites: { "a": (
            vars: { "hp": "self.most", "most": "self.base * 2", "base": 5 },
            scale: "self.hp", angle: "self.heading", velocity: ("self.z", 0), z: 3,
        ) }, place: [(sprite: "a", heading: 90)])"#,
    );
    assert_eq!(["first", "a.hp", "a.scale", "a.angle", "a.vy"].map(|it| play.get(it)), [2.0, 10.0, 10.0, 90.0, 3.0]);
    for circle in [r#"(vars: { "a": "b", "b": "a" })"#, r#"(sprites: { "a": (vars: { "n": "self.z" }, z: "self.n") })"#]
    {
        let (status, _, told) = outcome(duszek().arg("check").arg(Folder::new().write("l.ron", circle)));
        assert!(status == 1 && told.contains("circle") && told.contains("l.ron:1:"), "{told}");
    }
}

#[test]
fn a_rule_picks_the_nearest_other_or_the_one_with_the_most() {
    let mut play = start(
        r#"(sprites: { "bug": (vars: { "hp": "self.x % 70" }), "tower": (rules: [
            (on: Start, other: "bug", do: [Log("nearest {other.x}")]),
            (on: Start, other: (tag: "bug", within: 5), do: [Log("none in reach")]),
            (on: Start, other: (tag: "bug", within: 50, most: "other.hp"), do: [Log("strongest {other.x}"), Destroy(Other)]),
        ]) },
        place: [(sprite: "tower"), (sprite: "bug", count: 200, at: ("2000 - i * 10", 0))],
        rules: [(on: Tick, other: (tag: "bug", most: "other.hp"), do: [Log("oldest of the best {other.x}")])])"#,
    );
    assert_eq!(play.run(1), ["nearest 10", "strongest 50", "oldest of the best 1950"]);
}

#[test]
fn numbers_in_text_round_as_round_does_and_a_remainder_stays_in_range() {
    let mut play =
        start(r#"(rules: [(on: Start, do: [Log("{-0.01:.1} {2.5:.0} {-5:04} {-1e-15 % 360} {1e20:.1}")])])"#);
    assert_eq!(play.run(1), ["0.0 3 -005 0 100000000000000000000.0"]);
}

#[test]
fn setting_one_axis_of_the_scale_ends_a_tween_of_both() {
    let mut play = start(
        r#"(sprites: {"a": (rules: [
            (on: Start, do: [Tween(target: "self.scale", to: 3, time: 1)]), (on: After(0.5), do: [Set("self.scale_x", 1)]),
        ])}, place: [(sprite: "a")])"#,
    );
    play.run(70);
    assert_eq!(play.get("a.scale_x"), 1.0);
}

#[test]
fn a_texts_width_waits_for_what_it_shows_and_owes_nothing_to_what_was_logged() {
    let mut play = start(
        r#"(sprites: {
            "a": (text: "{self.n}", z: 40, font_size: "self.z", vars: {"w": "self.width", "n": "self.z * 1000"}),
            "b": (text: "{random(0, 1e6)}"),
        }, place: [(sprite: "a"), (sprite: "b")], rules: [(on: Tick, do: [Log("{random(0, 1)}")])])"#,
    );
    assert_eq!(play.get("a.w"), play.get("a.width"));
    let width = play.get("b.width");
    for _ in 0..9 {
        play.run(1);
        assert_eq!(play.get("b.width"), width);
    }
}
