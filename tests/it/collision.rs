//! Collision as a level sees it. Most cases are the `tests` of the levels in `tests/levels/collision`.

use std::fmt::Write;

use duszek::assets::Library;
use duszek::source::Files;
use duszek::{Playthrough, Project};
use serde_json::Value;

use crate::shapes::Dice;
use crate::support::{Folder, Play, load, shipped, start};

fn state(play: &Playthrough) -> Value {
    let mut json = Vec::new();
    play.write_state(&mut json).unwrap();
    serde_json::from_slice(&json).unwrap()
}

fn passes_its_own_tests(name: &str) {
    let verdicts = load(&shipped("tests/levels/collision").join(name)).test();
    assert!(!verdicts.is_empty());
    for verdict in verdicts {
        let said: String = verdict.failures.iter().map(ToString::to_string).collect();
        assert!(verdict.failures.is_empty(), "{}: {said}", verdict.name);
    }
}

#[test]
fn nothing_tunnels() {
    passes_its_own_tests("sweeps.ron");
}

#[test]
fn joins_never_snag_and_walls_eject() {
    passes_its_own_tests("joins.ron");
}

#[test]
fn slopes_ledges_and_bounces_play_well() {
    passes_its_own_tests("ground.ron");
}

#[test]
fn moving_solids_carry_shove_and_crush() {
    passes_its_own_tests("moving-solids.ron");
}

#[test]
fn contacts_begin_and_end_in_order() {
    passes_its_own_tests("contacts.ron");
}

/// A box or a circle of the lessons, placed by its top left corner.
#[derive(Clone, Copy, Debug)]
struct Figure {
    x: i64,
    y: i64,
    width: i64,
    height: i64,
    round: bool,
}

/// The lessons' three formulas. `Equal` is an exact touch.
fn lesson_verdict(a: Figure, b: Figure) -> std::cmp::Ordering {
    let centre = |circle: Figure| (circle.x + circle.width / 2, circle.y + circle.height / 2, circle.width / 2);
    match (a.round, b.round) {
        (true, true) => {
            let ((x1, y1, r1), (x2, y2, r2)) = (centre(a), centre(b));
            ((x1 - x2).pow(2) + (y1 - y2).pow(2)).cmp(&(r1 + r2).pow(2))
        }
        (true, false) => {
            let (x, y, r) = centre(a);
            let (nearest_x, nearest_y) = (x.clamp(b.x, b.x + b.width), y.clamp(b.y, b.y + b.height));
            ((x - nearest_x).pow(2) + (y - nearest_y).pow(2)).cmp(&r.pow(2))
        }
        (false, true) => lesson_verdict(b, a),
        (false, false) => {
            let beside = (a.x - b.x - b.width).max(b.x - a.x - a.width);
            let above = (a.y - b.y - b.height).max(b.y - a.y - a.height);
            beside.max(above).cmp(&0)
        }
    }
}

#[test]
fn contacts_and_overlaps_agree_with_the_lessons_formulas() {
    let mut dice = Dice::new(1);
    let mut figure = |case: i64, round: bool| {
        let [x, y, width, height] = [14, 14, 6, 6].map(|end| i64::from(dice.below(end)));
        let (width, height) = (2 + 2 * width, 2 + 2 * if round { width } else { height });
        // Each case has a cell of its own, and the cells reach almost to the edge of the world.
        Figure { x: case % 100 * 9900 + x, y: case / 100 * -9900 + y, width, height, round }
    };
    // The three kinds of pair take turns, and every fourth is drawn until it is an exact touch.
    let draw = |case: i64| loop {
        let [a, b] = [figure(case, case % 3 > 0), figure(case, case % 3 > 1)];
        if case % 4 > 0 || lesson_verdict(a, b).is_eq() {
            break [a, b];
        }
    };
    let cases: Vec<_> = (0..6000).map(draw).collect();
    let mut place = String::new();
    for Figure { x, y, width, height, round } in cases.iter().flatten() {
        let sprite = if *round { "circle" } else { "box" };
        writeln!(place, r#"(sprite: "{sprite}", at: ({x}, {y}), scale: ({width}, {height})),"#).unwrap();
    }
    for touching_counts in [false, true] {
        let mut play = start(&format!(
            r#"Level(touching_counts: {touching_counts}, place: [{place}], sprites: {{
                "figure": (anchor: TopLeft, collider: Box(size: (1, 1)), vars: {{ "entered": 0, "asked": 0 }}, rules: [
                    (on: Enter("figure"), do: [Add("self.entered", 1)]),
                    (on: Tick, do: [Set("self.asked", "overlaps(figure)")]),
                ]),
                "box": (like: "figure"),
                "circle": (like: "figure", collider: Circle(radius: 0.5)),
            }})"#
        ));
        play.tick(&[]);
        let state = state(&play);
        for (id, &[a, b]) in cases.iter().flat_map(|case| [case; 2]).enumerate() {
            let collide = if touching_counts { lesson_verdict(a, b).is_le() } else { lesson_verdict(a, b).is_lt() };
            let answers = ["entered", "asked"].map(|var| state["entities"][id]["vars"][var].as_f64());
            assert_eq!(answers, [Some(collide.into()); 2], "{a:?} and {b:?}, touching_counts: {touching_counts}");
        }
    }
}

/// Movers of every shape and response are flung about a closed room full of turned obstacles.
#[test]
fn no_mover_ever_leaves_a_room_or_sinks_into_a_wall() {
    let hill = shipped("tests/levels/collision/hill.svg");
    let colliders = [
        "Box(size: (14, 22))",
        "Circle(radius: 8)",
        "Capsule(size: (24, 9))",
        "Polygon(points: [(-12, -9), (0, -2), (12, -9), (0, 11)])",
        "Compound([Circle(radius: 5, offset: (-6, 0)), Box(size: (16, 4))])",
    ];
    for (response, behaviors) in
        [("Slide", ""), ("Bounce(1.0)", ""), ("Slide", "Gravity(900)"), ("Slide", "Gravity(900), Platformer()")]
    {
        let (mut sprites, mut place) = (String::new(), String::new());
        for (n, collider) in colliders.iter().enumerate() {
            write!(
                sprites,
                r#""m{n}": (like: "mover", collider: {collider}, vars: {{ "convex": {} }}), "#,
                u8::from(n < 3)
            )
            .unwrap();
            write!(sprites, r#""w{n}": (tags: ["wall"], collider: {collider}), "#).unwrap();
            let turned = r#"angle: "random(0, 360)", flip_x: "i % 2", at: ("random(-170, 170)", "random(-170, 170)")"#;
            write!(place, r#"(sprite: "w{n}", count: 3, scale: ("random(1, 3)", 2), {turned}), "#).unwrap();
            write!(place, r#"(sprite: "m{n}", count: 4, scale: (1, "1 + i % 2"), {turned}), "#).unwrap();
        }
        let mut play = start(&format!(
            r#"Level(
                vars: {{ "escaped": 0, "sunk": 0, "hits": 0 }},
                sprites: {{ {sprites}
                    "side": (tags: ["wall"], collider: Box(size: (1, 500))),
                    "hill": (tags: ["wall"], image: {hill:?}, collider: Pixels()),
                    "mover": (vars: {{ "convex": 0 }}, collider: Circle(radius: 1),
                        behaviors: [{behaviors}], blocked_by: {{ "wall": {response} }}, rules: [
                        (on: Every(0.25), do: [Set("self.heading", "random(0, 360)"), Set("self.speed", "pow(random(0, 80), 2)")]),
                        (on: Enter("wall"), do: [Add("hits", 1)]),
                        (on: Tick, do: [
                            Add("escaped", "max(abs(self.x), abs(self.y)) > 240"),
                            Add("sunk", "self.crushed"),
                            // Shrunk a little, a convex mover that rests against a wall is clear of it.
                            Set("self.scale_x", "self.scale_x * 0.98"), Set("self.scale_y", "self.scale_y * 0.98"),
                            Add("sunk", "self.convex && overlaps(wall)"),
                            Set("self.scale_x", "round(self.scale_x)"), Set("self.scale_y", "round(self.scale_y)"),
                        ]),
                    ]),
                }},
                place: [{place}
                    (sprite: "side", count: 4, angle: "i * 90", at: ("240 * cos(i * 90)", "240 * sin(i * 90)")),
                    (sprite: "hill", at: (0, 225)),
                ],
            )"#
        ));
        play.run(150);
        let [escaped, sunk, hits] = ["escaped", "sunk", "hits"].map(|name| play.var(name).unwrap());
        assert!(escaped == 0.0 && sunk == 0.0 && hits > 50.0, "{response} {behaviors}: {escaped}, {sunk}, {hits}");
    }
}

#[test]
fn bad_colliders_are_located_load_errors() {
    for (collider, cause) in [
        ("Polygon(points: [(0, 0), (9, 9), (9, 0), (0, 9)])", "crosses itself"),
        ("Polygon(points: [(0, 0), (9, 9)])", "at least three"),
        ("Polygon(points: [(0, 0), (4, 4), (9, 9)])", "one line"),
        ("Compound([])", "is empty"),
        ("Box(size: (10, 10), trim: (left: 6, right: 6))", "leaves nothing"),
        ("Pixels()", "no image"),
        ("Hull()", "no image"),
    ] {
        let folder = Folder::new();
        let path = folder.write(
            "level.ron",
            format!("Level(\n sprites: {{\n \"a\": (collider: {collider}) }}, place: [(sprite: \"a\")])"),
        );
        let loaded = Project::load(&Files::disk(), &Library::default(), &path);
        let said = loaded.diagnostics.iter().map(ToString::to_string).collect::<String>();
        assert!(
            loaded.project.is_none() && said.contains(cause) && said.contains("level.ron:3:"),
            "{collider}: {said}"
        );
    }
}

/// A crowd of every kind of collider and response, which spawns, dies, grows, jumps and asks about itself.
fn crowd(count: usize) -> Playthrough {
    let level =
        format!(r#"Level(include: [{:?}], vars: {{ "crowd": {count} }})"#, shipped("tests/levels/collision/crowd.ron"));
    start(&level)
}

#[test]
fn the_state_is_the_same_on_one_thread_and_on_two() {
    let hash_on = |threads| {
        let mut play = crowd(500);
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| play.run(6));
        assert!(play.var("hits").unwrap() > 1000.0);
        play.hash()
    };
    assert_eq!(hash_on(1), hash_on(2));
}

/// A reload starts every index and cache afresh, as a rewind does.
#[test]
fn the_state_does_not_depend_on_what_the_indexes_have_been_through() {
    let (mut straight, mut resumed) = (crowd(20), crowd(20));
    for tick in 0..240 {
        if tick % 7 == 3 {
            resumed.reload(resumed.project().clone());
        }
        straight.tick(&[]);
        resumed.tick(&[]);
        assert_eq!(straight.hash(), resumed.hash(), "at tick {tick}");
    }
    assert!(straight.var("hits").unwrap() > 1000.0 && straight.var("exits").unwrap() > 1000.0);
}

#[test]
fn a_pile_of_every_collider_on_one_point_stays_finite() {
    let mut play = crowd(0);
    assert_eq!(play.run(30), [""; 0], "a number that is not finite gives a warning");
    let state = state(&play);
    let entities = state["entities"].as_array().unwrap();
    assert!(entities.iter().all(|entity| ["x", "y", "vx", "vy"].iter().all(|field| entity[field].is_number())));
    assert!(play.var("hits").unwrap() > 100.0);
}

#[test]
fn a_ball_that_gains_speed_at_every_bounce_stays_between_its_walls() {
    for share in [1.2, 1e12] {
        let mut play = start(&format!(
            r#"(sprites: {{
                "ball": (collider: Circle(radius: 5), velocity: (300, 0), blocked_by: {{"wall": Bounce({share})}}),
                "wall": (collider: Box(size: (20, 600))),
            }}, place: [(sprite: "ball"), (sprite: "wall", count: 2, at: ("200 * i - 100", 0))])"#
        ));
        assert_eq!(play.run(300), [""; 0]);
        assert_eq!(play.get("abs(ball.x) < 85.1 && ball.speed > 1e6 && ball.speed < 1e9"), 1.0);
    }
}

#[test]
fn a_stack_of_several_sprites_rides_a_platform_in_whatever_order_they_are_declared() {
    for [lower, upper] in [["a", "b"], ["b", "a"]] {
        let mut play = start(&format!(
            r#"(sprites: {{
                "lift": (collider: Box(size: (200, 20)), velocity: (60, 0), tags: ["solid"]),
                "box": (collider: Box(size: (20, 20)), tags: ["solid"], behaviors: [Gravity(900)], blocked_by: {{"solid": Slide}}),
                "a": (like: "box"), "b": (like: "box"),
            }}, place: [
                (sprite: "lift"), (sprite: "{lower}", at: (0, -20)), (sprite: "{upper}", at: (0, -40)),
                (sprite: "{lower}", at: (0, -60), name: "top"),
            ])"#
        ));
        play.run(20);
        assert_eq!(["a.x", "b.x", "top.x"].map(|it| play.get(it).round()), [20.0; 3]);
    }
}

#[test]
fn a_name_that_many_share_is_searched_as_a_tag_is() {
    let states = [(r#"tags: ["solid"]"#, ""), ("", r#"name: "solid""#)].map(|(tags, name)| {
        let spot = r#"at: ("random(0, 800)", "random(0, 600)")"#;
        let mut play = start(&format!(
            r#"(sprites: {{
                "decoy": (collider: Box(size: (20, 20))), "wall": (like: "decoy", velocity: (9, 0), {tags}),
                "bug": (collider: Circle(radius: 3), velocity: (90, 40), blocked_by: {{"solid": Bounce(1)}}, vars: {{"sum": 0}}, rules: [
                    (on: Tick, do: [Add("self.sum", "ray(solid, 30) + distance(solid) + overlaps(solid, 9, 9)")]),
                    (on: Enter("solid"), do: [Destroy(Other)]),
                ]),
            }}, place: [(sprite: "wall", count: 40, {spot}, {name}), (sprite: "decoy", count: 40, {spot}), (sprite: "bug", count: 200, {spot})])"#
        ));
        play.run(90);
        assert!((1.0..16.0).contains(&play.get("count(solid)")), "it ends with few");
        state(&play).to_string().replace(r#""solid""#, "null")
    });
    assert_eq!(states[0], states[1]);
}

#[test]
fn a_rider_is_carried_wherever_its_anchor_and_its_carriers_lie() {
    let mut play = start(
        r#"(sprites: {
            "floor": (collider: Box(size: (900, 20)), tags: ["solid"]),
            "thing": (tags: ["solid"], behaviors: [Gravity(900)], blocked_by: {"solid": Slide}),
            "rider": (like: "thing", collider: Box(size: (20, 20)), anchor: Bottom),
            "cart": (like: "thing", collider: Box(size: (60, 20), offset: (0, 50)), velocity: (60, 0)),
        }, place: [(sprite: "floor", at: (0, 70)), (sprite: "rider", at: (0, 40)), (sprite: "cart")])"#,
    );
    play.run(60);
    assert_eq!(["cart.x", "rider.x", "rider.y"].map(|it| play.get(it).round()), [60.0, 60.0, 40.0]);
}
