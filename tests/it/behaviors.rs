//! Behaviours, and the camera.

use duszek::{InputEvent, Playthrough};

use crate::support::{Play, press, start};

/// One 20 px box called `a`, at (100, 100), over a floor whose top is at y 110 from x 0 to 200.
fn one(fields: &str) -> Playthrough {
    start(&format!(
        r#"(vars: {{ "on": 1 }}, sprites: {{ "a": (collider: Box(size: (20, 20)), {fields}), "floor": (collider: Box(size: (200, 20))) }},
        place: [(sprite: "a", at: (100, 100)), (sprite: "floor", at: (100, 120))],
        rules: [(on: Pressed("click"), do: [Set("on", "!on")])])"#
    ))
}

fn near(play: &mut Playthrough, expression: &str, expected: f64) {
    let value = play.get(expression);
    assert!((value - expected).abs() < 0.01, "{expression} is {value}, not {expected}");
}

fn release(action: &str) -> InputEvent {
    InputEvent::Release(action.into())
}

#[test]
fn top_down_starts_and_stops_at_once_and_is_no_faster_on_a_diagonal() {
    let mut play = one("behaviors: [TopDown(speed: 120)]");
    play.tick(&[press("right")]);
    near(&mut play, "a.x", 102.0);
    play.tick(&[press("up")]);
    near(&mut play, "a.speed", 120.0);
    play.tick(&[release("up"), release("right")]);
    near(&mut play, "a.speed", 0.0);
    play.tick(&[InputEvent::Stick(0, glam::vec2(0.5, 0.0))]);
    near(&mut play, "a.vx", 60.0);
}

#[test]
fn isometric_top_down_goes_in_screen_directions_and_diagonals_follow_the_grid() {
    let mut play = start(
        r#"(projection: Isometric(), sprites: { "a": (behaviors: [TopDown(speed: 100)]) }, place: [(sprite: "a")])"#,
    );
    play.tick(&[press("right")]);
    near(&mut play, "a.heading", -45.0);
    play.tick(&[press("down")]);
    near(&mut play, "a.vx", 100.0);
    near(&mut play, "a.vy", 0.0);
}

#[test]
fn while_stops_the_steering_and_the_entity() {
    let mut play = one(r#"behaviors: [While("on", TopDown(speed: 60))]"#);
    play.tick(&[press("right"), press("click")]);
    play.run(10);
    near(&mut play, "a.x", 101.0);
}

const JUMPER: &str = r#"blocked_by: { "floor": Slide },
    behaviors: [Gravity(1200), Platformer(speed: 600, jump: 300, coyote: 0.1, buffer: 0.1, short_hop: 0.5)]"#;

#[test]
fn a_platformer_may_jump_just_after_leaving_the_ground_but_not_later() {
    for (late, jumps) in [(3, true), (12, false)] {
        let mut play = one(JUMPER);
        play.tick(&[press("right")]);
        while play.get("a.grounded") == 1.0 {
            play.run(1);
        }
        play.run(late);
        play.tick(&[press("jump")]);
        assert_eq!(play.get("a.vy") < 0.0, jumps, "{late} ticks late");
    }
}

#[test]
fn a_jump_pressed_just_before_landing_happens_and_letting_go_shortens_it() {
    let mut play = one(JUMPER);
    play.run(2);
    play.tick(&[press("jump")]);
    near(&mut play, "a.vy", -300.0);
    play.tick(&[release("jump")]);
    near(&mut play, "a.vy", -140.0);
    while play.get("a.vy") < 100.0 {
        play.run(1);
    }
    play.tick(&[press("jump")]);
    assert_eq!(play.get("a.grounded"), 0.0);
    play.run(8);
    assert!(play.get("a.vy") < -100.0);
}

#[test]
fn gravity_and_drag_have_their_stated_rates() {
    let mut play = one("behaviors: [Gravity(600)]");
    play.run(60);
    near(&mut play, "a.vy", 600.0);
    let mut play = one("velocity: (100, 0), behaviors: [Drag(0.693147)]");
    play.run(60);
    near(&mut play, "a.vx", 50.0);
}

#[test]
fn a_path_goes_back_round_or_stops_and_does_not_drift() {
    for (mode, ticks, x, y) in
        [("PingPong", 8, 30, 30), ("PingPong", 14_000, 0, 0), ("Loop", 12_000, 0, 0), ("Once", 99, 30, 40)]
    {
        let mut play = one(&format!("behaviors: [Path(points: [(30, 0), (30, 40)], speed: 600, mode: {mode})]"));
        play.run(ticks);
        near(&mut play, "a.x - 100", x.into());
        near(&mut play, "a.y - 100", y.into());
    }
}

#[test]
fn wrap_waits_until_it_is_out_of_sight_and_confine_keeps_it_wholly_in() {
    let mut play = one("velocity: (-60, 0), behaviors: [Wrap]");
    play.run(110);
    near(&mut play, "a.x", -10.0);
    play.run(5);
    near(&mut play, "a.x", 805.0);
    let mut play = one("velocity: (-600, 6000), behaviors: [Confine]");
    play.run(60);
    near(&mut play, "a.x", 10.0);
    near(&mut play, "a.y", 590.0);
}

#[test]
fn a_chain_of_attachments_never_lags_and_ends_with_its_root() {
    let mut play = start(
        r#"(sprites: {
            "tip": (behaviors: [Attach(to: "parent", offset: (0, 5))]),
            "link": (behaviors: [Attach(to: "parent", offset: (10, 0), turn: true)], rules: [(on: Start, do: [Spawn(sprite: "tip")])]),
            "root": (velocity: (60, 0), angle: 90, rules: [(on: Start, do: [Spawn(sprite: "link")]), (on: After(1), do: [Destroy(Self)])]),
        }, place: [(sprite: "root")])"#,
    );
    play.run(30);
    near(&mut play, "tip.x", 25.0);
    near(&mut play, "tip.y", 10.0);
    play.run(30);
    near(&mut play, "count(tip) + count(link)", 0.0);
}

#[test]
fn the_camera_follows_within_its_bounds_and_the_mouse_is_in_the_world() {
    let mut play = start(
        r#"(camera: (follow: "a", bounds: (2000, 600), zoom: 2), sprites: { "a": (velocity: (6000, 0)) }, place: [(sprite: "a")])"#,
    );
    assert_eq!([play.get("camera.x"), play.get("camera.y")], [200.0, 150.0]);
    play.run(9);
    play.tick(&[InputEvent::Mouse(glam::vec2(600.0, 300.0))]);
    near(&mut play, "mouse.x", 1100.0);
    play.run(60);
    near(&mut play, "camera.x", 1800.0);
}

#[test]
fn a_path_of_expressions_is_walked_like_one_of_numbers() {
    for (mode, speed) in [("PingPong", 70), ("Loop", 70), ("Once", 70), ("Loop", -70), ("PingPong", 2500)] {
        let path = |x| {
            one(&format!(
                "behaviors: [Path(points: [({x}, 0), ({x}, 0), (0, -40)], speed: \"{speed} * on\", mode: {mode})]"
            ))
        };
        let (mut plain, mut written) = (path("30"), path(r#""30 * on""#));
        for _ in 0..300 {
            plain.run(1);
            written.run(1);
            ["a.x", "a.y"].into_iter().for_each(|axis| near(&mut written, axis, plain.get(axis)));
        }
    }
}

#[test]
fn each_point_of_a_path_is_worked_out_as_the_entity_sets_out_for_it() {
    let mut play = one(r#"vars: {"reach": 30}, behaviors: [Path(points: [("self.reach * on", 0)], speed: 60)]"#);
    play.run(10);
    play.tick(&[press("click")]);
    play.run(19);
    near(&mut play, "a.x", 130.0);
    play.run(100);
    assert_eq!([play.get("a.x"), play.get("a.vx")], [100.0, 0.0], "a path of no length is waited on");
}

#[test]
fn a_bounce_takes_its_share_from_an_expression() {
    for (share, wanted) in [("self.spring * on", -150.0), ("-on", 0.0), ("1 / 4", -75.0)] {
        let fields = r#"velocity: (0, 300), vars: {"spring": 0.5}"#;
        let mut play = one(&format!(r#"{fields}, blocked_by: {{"floor": Bounce("{share}")}}"#));
        play.run(2);
        near(&mut play, "a.vy", wanted);
    }
}

#[test]
fn a_path_that_runs_once_counts_nothing_beyond_its_ends() {
    for point in ["100", r#""100 + 0 * on""#] {
        let mut play =
            one(&format!(r#"behaviors: [Path(points: [({point}, 0)], speed: "if(on, -60, 60)", mode: Once)]"#));
        play.run(300);
        play.tick(&[press("click")]);
        play.run(30);
        near(&mut play, "a.x", 130.0);
    }
}

#[test]
fn a_paths_first_point_is_worked_out_when_the_entity_sets_out() {
    let waiting = r#"behaviors: [Path(points: [("if(on, 9, 50)", 0)], speed: "600 * !on", mode: Once)]"#;
    let started = r#"vars: {"far": 0}, behaviors: [Path(points: [("self.far", 0)], speed: 600, mode: Once)],
        rules: [(on: Start, do: [Set("self.far", 50)])]"#;
    for mut play in [waiting, started].map(one) {
        play.run(9);
        play.tick(&[press("click")]);
        play.run(9);
        near(&mut play, "a.x", 150.0);
    }
}

#[test]
fn a_path_comes_to_rest_as_time_slows_without_end() {
    let mut play = one(
        r#"behaviors: [Path(points: [(200, 0)], speed: 60)], rules: [(on: Tick, do: [Set("time_scale", "time_scale * 0.5")])]"#,
    );
    assert_eq!(play.run(1200), [""; 0]);
    near(&mut play, "a.x", 102.0);
}

#[test]
fn a_confined_crate_stops_its_pusher_at_the_edge() {
    let mut play = start(
        r#"(sprites: {
            "hero": (collider: Box(size: (20, 20)), behaviors: [TopDown(speed: 700)], blocked_by: {"crate": Push}),
            "crate": (collider: Box(size: (20, 20)), behaviors: [Confine]),
        }, place: [(sprite: "crate", at: (400, 560)), (sprite: "hero", at: (400, 500))])"#,
    );
    play.tick(&[press("down")]);
    play.run(30);
    near(&mut play, "crate.y", 590.0);
    near(&mut play, "hero.y", 570.0);
}

#[test]
fn what_a_wall_stops_keeps_its_heading() {
    let mut play = one(r#"behaviors: [TopDown()], blocked_by: {"floor": Slide}"#);
    play.tick(&[press("down")]);
    assert_eq!(["a.speed", "a.heading"].map(|it| play.get(it)), [0.0, 90.0]);
}

#[test]
fn a_stack_stands_on_the_confines_edge_until_a_press_crushes_it_there() {
    let mut play = start(
        r#"(sprites: {
            "box": (collider: Box(size: (20, 20)), behaviors: [Gravity(900), Confine], blocked_by: {"box": Slide, "press": Slide}),
            "press": (collider: Box(size: (40, 40)), velocity: (0, 60)),
        }, place: [
            (sprite: "box", at: (400, 590)), (sprite: "box", at: (400, 570)), (sprite: "box", at: (400, 550), name: "top"),
            (sprite: "box", at: (100, 590), name: "lone"), (sprite: "press", at: (100, 440)),
        ])"#,
    );
    play.run(115);
    near(&mut play, "top.y", 550.0);
    assert_eq!(
        ["top.grounded", "box.grounded", "top.crushed", "lone.crushed"].map(|it| play.get(it)),
        [1.0, 1.0, 0.0, 0.0]
    );
    play.run(10);
    assert_eq!(["lone.crushed", "lone.y"].map(|it| play.get(it)), [1.0, 590.0]);
}

#[test]
fn what_is_attached_to_a_tag_outlives_its_holder_and_never_holds_itself() {
    let mut play = start(
        r#"(sprites: {
            "ship": (rules: [(on: Start, do: [Spawn(sprite: "turret")]), (on: After(0.1), do: [Destroy(Self)])]),
            "turret": (behaviors: [Attach(to: "parent")]), "marker": (behaviors: [Attach(to: "turret")]),
            "duck": (behaviors: [Attach(to: "duck", offset: (-20, 0))]),
        }, place: [(sprite: "ship"), (sprite: "marker"), (sprite: "duck", at: (400, 0)), (sprite: "duck", name: "young")])"#,
    );
    play.run(20);
    assert_eq!(
        ["count(turret)", "count(marker)", "duck.x", "young.x"].map(|it| play.get(it)),
        [0.0, 1.0, 400.0, 380.0]
    );
}
