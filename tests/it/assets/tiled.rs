//! Tiled maps as a level sees them.

use super::*;

fn layer(attributes: &str, cells: &str) -> String {
    format!(r#"<layer {attributes} width="2" height="2"><data encoding="csv">{cells}</data></layer>"#)
}

fn objects(name: &str, objects: &str) -> String {
    format!(r#"<objectgroup name="{name}">{objects}</objectgroup>"#)
}

fn start(layers: &str, fields: &str) -> Playthrough {
    shelf().put("a.tmx", tmx("", layers)).start(&format!(r#"Level(maps: [Tiled("a.tmx")], {fields})"#))
}

/// The value of a query for an entity at `at`, whose collider is a dot.
fn ask(layers: &str, sprites: &str, at: (f32, f32), query: &str) -> f64 {
    let mut play = start(
        layers,
        &format!(
            r#"vars: {{"answer": 0}}, place: [(sprite: "eye", at: {at:?})], sprites: {{
                "eye": (collider: Circle(radius: 0.1), rules: [(on: Start, do: [Set("answer", "{query}")])]), {sprites}
            }}"#
        ),
    );
    play.run(1);
    (play.get("answer") * 1e3).round() / 1e3
}

fn values<const N: usize>(play: &mut Playthrough, expressions: [&str; N]) -> [f64; N] {
    expressions.map(|expression| play.get(expression))
}

#[test]
fn a_layers_name_blocks_and_each_class_of_tile_is_told_apart() {
    let mut play = start(
        &format!(r#"<group name="world">{}</group>"#, layer(r#"name="walls""#, "0,0,1,2")),
        r#"place: [(sprite: "ball", name: "left", at: (4, -20)), (sprite: "ball", name: "right", at: (24, -20))],
        sprites: {"ball": (collider: Box(size: (2, 2)), behaviors: [Gravity(900)], blocked_by: {"walls": Slide}, rules: [
            (on: Enter("corner"), do: [Log("corner at {other.x}"), Destroy(Other)]),
            (on: Enter("world"), do: [Log("world at {other.x}")]),
        ])}"#,
    );
    let mut log = play.run(60);
    log.sort();
    assert_eq!(log, ["corner at 8", "world at 24", "world at 8"]);
    assert_eq!(values(&mut play, ["round(left.y)", "round(right.y)", "left.grounded"]), [15.0, 15.0, 1.0]);
    let mut state = Vec::new();
    play.write_state(&mut state).unwrap();
    let state: serde_json::Value = serde_json::from_slice(&state).unwrap();
    assert_eq!((state["entities"].as_array().unwrap().len(), &state["contacts"]), (2, &serde_json::json!([])));
}

#[test]
fn a_tile_is_solid_in_one_corner_only_in_each_of_eight_flips() {
    let spots = [(6., 2.), (2., 6.), (6., 14.), (2., 10.), (10., 2.), (14., 6.), (10., 14.), (14., 10.)];
    for flags in 0..8_u32 {
        let cells = layer(r#"name="Tile Layer 1""#, &format!("{},0,0,0", flags << 29 | 1));
        for (index, spot) in (0..).zip(spots) {
            assert_eq!(ask(&cells, "", spot, "overlaps('Tile Layer 1')") == 1.0, index == flags, "{flags} {spot:?}");
        }
    }
}

#[test]
fn a_tile_object_stands_on_its_point_and_a_rectangle_hangs_from_it() {
    let both = r#"<object type="a" gid="2" x="32" y="32" width="16" height="16"/>
        <object type="b" x="32" y="32" width="16" height="16"/>"#;
    // As fixed shapes, as entities that borrow those, and as entities with their own.
    let own = r#""a": (collider: Box()), "b": (collider: Box(size: (16, 16)), anchor: TopLeft)"#;
    for sprites in ["", r#""a": (), "b": ()"#, own] {
        let edges = |tag| {
            [(0.0, 90), (100.0, 270)]
                .map(|(y, angle)| ask(&objects("things", both), sprites, (40.0, y), &format!("ray({tag}, {angle})")))
        };
        assert_eq!([edges("a"), edges("b")], [[16.0, 100.0 - 32.0], [32.0, 100.0 - 48.0]], "{sprites}");
    }
}

#[test]
fn an_object_gives_its_sprite_a_name_a_pose_and_vars() {
    let placed = objects(
        "things",
        r#"<object name="boss" gid="2147483649" x="0" y="64" width="32" height="16" rotation="90"><properties>
            <property name="angry" type="bool" value="true"/><property name="vx" type="float" value="1.5"/>
            <property name="motto" value="ignored"/></properties></object>
        <object name="start" type="corner" x="7" y="9"><point/></object>
        <object type="meaningless" x="0" y="0" width="5" height="5"/>"#,
    );
    let mut play = start(
        &placed,
        r#"sprites: {"corner": (collider: Circle(radius: 2), scale: 2, vars: {"heat": 1})}, place: [(sprite: "corner", at: (-1, 0))]"#,
    );
    assert_eq!(values(&mut play, ["count(corner)", "corner.x", "start.x", "start.y"]), [3.0, -1.0, 7.0, 9.0]);
    assert_eq!(values(&mut play, ["boss.x", "boss.y", "boss.angle", "boss.flip_x"]), [8.0, 80.0, 90.0, 1.0]);
    assert_eq!(values(&mut play, ["boss.scale_x", "boss.scale_y", "start.scale", "boss.vx"]), [4.0, 2.0, 2.0, 1.5]);
    assert_eq!(values(&mut play, ["boss.heat", "boss.angry", "start.heat", "start.angry"]), [3.0, 1.0, 1.0, 0.0]);
}

#[test]
fn a_sprite_with_no_image_plays_its_tile_and_one_with_no_collider_is_an_unseen_zone() {
    let placed = r#"<object type="lamp" gid="2" x="0" y="16"/><object type="zone" x="0" y="0" width="40" height="8"/>"#;
    let mut play = start(
        &objects("things", placed),
        r#"sprites: {"lamp": (), "zone": (rules: [(on: Enter("lamp"), do: [Log("{self.width} {self.visible}"), Destroy(Self)])])}"#,
    );
    assert_eq!(play.run(5), ["40 0"]);
    assert_eq!([0, 1, 24].map(|ticks| (play.run(ticks), play.get("lamp.frame")).1), [0.0, 1.0, 0.0]);
}

#[test]
fn entities_take_the_tags_of_their_layers() {
    let two = r#"<object type="unit" x="1" y="1"/><object type="unit" x="2" y="2"/>"#;
    let (red, blue) = (objects("red", two), objects("blue", r#"<object type="unit" x="3" y="3"/>"#));
    let layers = format!(r#"<group name="army">{red}{blue}</group>"#);
    let counts = "100 * count(army) + 10 * count(red) + count(blue)";
    assert_eq!(ask(&layers, r#""unit": ()"#, (0.0, 0.0), counts), 321.0);

    let named = layers.replace("x=\"3\"", "name=\"chief\"");
    let counts = format!("1000 * count(chief) + {counts} + 10000 * count(unit)");
    assert_eq!(ask(&named, r#""unit": ()"#, (0.0, 0.0), &counts), 31321.0);
}

#[test]
fn objects_of_one_sprite_keep_its_name_and_rules_on_unlike_layers_and_through_an_edit() {
    let layers = |far: f32| {
        let unit = |name| format!(r#"<object type="unit" name="{name}" x="1" y="1"/>"#);
        let far = format!(r#"<objectgroup name="far" parallaxx="{far}" mode="screen">{}</objectgroup>"#, unit("scout"));
        tmx("", &(far + &objects("near", &unit("guard"))))
    };
    let (shelf, unit) = (shelf(), r#"(vars: {"age_ticks": 0}, rules: [(on: Tick, do: [Add("self.age_ticks", 1)])])"#);
    let level = format!(r#"(maps: [Tiled("a.tmx")], sprites: {{"unit": {unit}}}, vars: {{"far": "count(far)"}})"#);
    let mut play = shelf.put("a.tmx", layers(0.5)).start(&level);
    play.run(3);
    play.reload(shelf.put("a.tmx", layers(0.25)).folder.level(&level));
    play.run(2);
    assert_eq!(
        ["count(unit)", "far.age_ticks", "scout.age_ticks", "guard.age_ticks"].map(|it| play.get(it)),
        [2.0, 5.0, 5.0, 5.0]
    );
    assert_eq!(shelf.output("run level.ron --ticks 1 --state -").matches(r#""sprite":"unit""#).count(), 2);
    assert_eq!(shelf.run("check level.ron").2, "");
}

#[test]
fn a_tag_outlives_its_last_tile() {
    assert_eq!(ask(&layer(r#"name="walls""#, "0,0,0,0"), "", (8.0, 8.0), "overlaps(walls) + overlaps(corner)"), 0.0);
}

#[test]
fn an_isometric_maps_cells_are_the_squares_of_an_isometric_world() {
    let placed = objects("things", r#"<object type="hero" x="8" y="8"><point/></object>"#);
    let level = r#"(projection: Isometric(tile: (16, 16), cell: 16), maps: [Tiled("a.tmx")], sprites: {"hero": (
        image: "art/set.png", anchor: Bottom, collider: Box(size: (2, 2)), velocity: (60, 0), blocked_by: {"walls": Slide},
    )})"#;
    let shelf = shelf();
    let mut play = shelf
        .put("a.tmx", tmx(r#"orientation="isometric""#, &(layer(r#"name="walls""#, "0,2,0,0") + &placed)))
        .start(level);
    play.run(30);
    assert_eq!(values(&mut play, ["round(hero.x)", "hero.y"]), [15.0, 8.0]);
    shelf.put("b.ron", level.replace("tile: (16, 16)", "tile: (32, 16)")).fails("check b.ron", &["tile: (16, 16)"]);
}

#[test]
fn saving_a_map_keeps_the_game_going() {
    let (shelf, coin) = (shelf(), r#"<object type="coin" x="24" y="10"><point/></object>"#);
    let level = r#"(maps: [Tiled("a.tmx")], place: [(sprite: "ball", at: (24, 0))], sprites: {
        "coin": (collider: Circle(radius: 1)),
        "ball": (collider: Box(size: (2, 2)), behaviors: [Gravity(900)], blocked_by: {"walls": Slide}, rules: [
            (on: Enter("coin"), do: [Destroy(Other)]), (on: Enter("walls"), do: [Log("in")]), (on: Exit("walls"), do: [Log("out")]),
        ]),
    })"#;
    let paint = |cells| shelf.put("a.tmx", tmx("", &(layer(r#"name="walls""#, cells) + &objects("things", coin))));
    let mut play = paint("0,0,0,2").start(level);
    assert_eq!(play.run(30), ["in"]);
    play.reload(paint("1,0,0,2").folder.level(level));
    assert_eq!((play.run(30), play.get("count(coin)")), (vec![], 0.0));
    play.reload(paint("1,0,0,0").folder.level(level));
    assert_eq!(play.run(30), ["out"]);
    assert!(play.get("ball.y") > 50.0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn layers_are_drawn_flipped_tinted_animated_and_around_the_entities() {
    let layers = [
        layer(r##"tintcolor="#808080""##, "2,0,0,2147483649"),
        objects("things", r#"<object type="dot" x="0" y="0" width="16" height="2"/>"#),
        layer(r#"offsetx="-4" opacity="0.5""#, "1,0,0,0"),
    ];
    let shelf = shelf();
    shelf.put("a.tmx", tmx("", &layers.concat()));
    shelf.put("a.ron", r#"(size: (32, 32), maps: [Tiled("a.tmx")], sprites: {"dot": (color: "lime")})"#);
    let seen = |ticks: u32| {
        shelf.output(&format!("run a.ron --ticks {ticks} --screenshot a.png"));
        let pixels = shelf.pixels("a.png");
        // To the nearest half of full strength.
        [(8, 8), (8, 1), (1, 1), (30, 17), (18, 17)]
            .map(|(x, y)| pixels[y * 32 + x].map(|value| (value / 64).div_ceil(2)))
    };
    assert_eq!(seen(0), [[0, 0, 1, 2], [0, 2, 0, 2], [1, 1, 0, 2], [1, 0, 0, 2], [0, 0, 0, 2]]);
    assert_eq!(seen(7)[0], [0, 0, 0, 2]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn parallax_starts_from_the_maps_origin_or_with_no_camera_from_the_view() {
    let far = r#"<objectgroup parallaxx="0.5"><object gid="2" type="cloud" x="16" y="16"/></objectgroup>"#;
    let also_near = far.to_owned() + &objects("near", r#"<object gid="2" type="cloud" x="900"/>"#);
    let (shelf, scroll) = (shelf(), r#"rules: [(on: Start, do: [Add("camera.x", 10)])]"#);
    let blue_from = |fields: &str| {
        shelf.put("a.ron", format!(r#"(size: (48, 8), maps: [Tiled("a.tmx")], sprites: {{"cloud": ()}}, {fields})"#));
        let words = "run a.ron --ticks 1 --screenshot a.png".split(' ');
        let (status, _, errors) =
            outcome(duszek().current_dir(shelf.path("")).env("XDG_RUNTIME_DIR", shelf.path("")).args(words));
        assert_eq!((status, &*errors), (0, ""), "neither we nor the driver have anything to say");
        shelf.pixels("a.png").iter().position(|&pixel| pixel == BLUE)
    };
    for layers in [&layer(r#"parallaxx="0.5""#, "0,2,0,0"), far, &also_near] {
        shelf.put("a.tmx", tmx(r#"parallaxoriginx="8""#, layers));
        let found = ["", scroll, "camera: ()", &format!("camera: (), {scroll}")].map(blue_from);
        assert_eq!(found, [16, 11, 24, 19].map(Some), "{layers}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn hitboxes_scroll_with_the_layers_in_use_and_leave_out_decoration() {
    let shelf = shelf();
    shelf.put(
        "a.tmx",
        tmx("", &(layer(r#"name="walls" visible="0""#, "0,2,0,0") + &layer(r#"visible="0""#, "2,0,0,0"))),
    );
    shelf.put(
        "a.ron",
        r#"(size: (48, 16), maps: [Tiled("a.tmx")], camera: (bounds: (-8, 0, 48, 16)),
            sprites: {"a": (collider: Circle(radius: 1), blocked_by: {"walls": Slide})})"#,
    );
    shelf.output("run a.ron --ticks 1 --hitboxes --screenshot a.png");
    let row = &shelf.pixels("a.png")[8 * 48..][..48];
    assert_eq!([8, 16, 24, 32, 40].map(|x| row[x][1] > 0), [false, false, true, false, true]);
}

#[test]
fn what_was_destroyed_stays_so_when_layers_are_swapped_or_change_their_parallax() {
    let layer = |name: &str, x: u32, parallax: f32| {
        let coins = format!(r#"<object type="coin" x="{x}" y="1"/><object type="coin" x="{x}" y="50"/>"#);
        format!(r#"<objectgroup name="{name}" parallaxy="{parallax}">{coins}</objectgroup>"#)
    };
    let coin = r#"(rules: [(on: Becomes("self.y > 25 && time < 0.03"), do: [Destroy(Self)])])"#;
    let (shelf, level) = (shelf(), format!(r#"(maps: [Tiled("a.tmx")], sprites: {{"coin": {coin}}})"#));
    let map = |layers: [String; 3]| tmx("", &layers.concat());
    let mut play = shelf.put("a.tmx", map([layer("a", 1, 0.5), layer("b", 2, 0.25), layer("c", 3, 1.0)])).start(&level);
    play.run(9);
    for (layers, ids) in [
        ([layer("b", 2, 0.25), layer("a", 1, 0.5), layer("c", 3, 1.0)], [0, 2, 4]),
        ([layer("b", 2, 0.25), layer("a", 1, 1.0), layer("c", 3, 1.0)], [2, 4, 6]),
        ([layer("b", 2, 0.25), layer("a", 1, 1.0), layer("c", 3, 2.0)], [2, 6, 7]),
    ] {
        play.reload(shelf.put("a.tmx", map(layers)).folder.level(&level));
        play.run(1);
        let mut state = Vec::new();
        play.write_state(&mut state).unwrap();
        let state: serde_json::Value = serde_json::from_slice(&state).unwrap();
        assert_eq!(Vec::from_iter(state["entities"].as_array().unwrap().iter().map(|it| &it["id"])), ids);
    }
}

#[test]
#[cfg(unix)]
fn a_path_inside_a_map_that_would_fail_elsewhere_is_flagged() {
    let shelf = shelf();
    shelf.put("a.ron", r#"(maps: [Tiled("a.tmx")])"#).put("art\\sky.png", png(1, &[BLUE]));
    shelf.put("a.tmx", tmx("", r#"<imagelayer><image source="art\sky.png"/></imagelayer>"#));
    let (status, out, told) = shelf.run("check a.ron");
    assert!(status == 0 && (out + &told).contains("on Windows only"));
}
