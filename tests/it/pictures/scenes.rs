//! Where things are drawn: anchors, the camera, projections, particles and the overlay.

use super::*;

/// Red at the top left, and blue elsewhere.
fn flag() -> [(&'static str, RgbaImage); 1] {
    [("flag.png", paint(8, 4, |x, y| if x < 4 && y < 2 { RED } else { BLUE }))]
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pictures_flip_and_scale_then_turn_about_their_anchor() {
    let cases = [
        ("", [16, 18, 20, 20]),
        ("anchor: TopLeft", [20, 20, 24, 22]),
        ("anchor: TopLeft, flip_x: true", [16, 20, 20, 22]),
        ("anchor: TopLeft, angle: 90", [18, 20, 20, 24]),
        ("anchor: TopLeft, angle: 90, flip_x: true, scale: (2, 1)", [18, 12, 20, 20]),
    ];
    let mut studio = Studio::open();
    for (fields, red) in cases {
        let level = format!(
            r#"Level(size: (40, 40), filter: Pixelated, sprites: {{"flag": (image: "flag.png", {fields})}},
                place: [(sprite: "flag", at: (20, 20))])"#
        );
        for shot in studio.shoot(&mut Played::new(&level, &flag())) {
            assert_eq!(shot.extent_of(RED), Some(red), "{fields}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn frames_between_ticks_are_interpolated() {
    let level = r#"Level(size: (40, 10), sprites: {"box": (collider: Box(size: (4, 4)), velocity: (480, 0))},
        place: [(sprite: "box", at: (10, 5))])"#;
    let (mut game, mut studio) = (Played::new(level, &[]), Studio::open());
    game.tick(1);
    for (progress, left) in [(0.0, 8), (0.5, 12), (1.0, 16)] {
        for shot in studio.capture(&Scene { progress, ..game.scene() }, (40, 10)) {
            assert_eq!(shot.extent_of(WHITE), Some([left, 3, left + 4, 7]));
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_camera_moves_the_world_fully_parallax_partly_and_the_hud_not_at_all() {
    let level = r#"Level(size: (100, 60), camera: (follow: "hero", zoom: 2), sprites: {
        "hero": (collider: Box(size: (4, 4)), color: "red"),
        "hill": (collider: Box(size: (4, 4)), color: "lime", parallax: 0.5),
        "icon": (collider: Box(size: (4, 4)), color: "blue", hud: true),
    }, place: [(sprite: "hero", at: (70, 30)), (sprite: "hill", at: (70, 20)), (sprite: "icon", at: (10, 10))])"#;
    for shot in shoot(level, &[]) {
        let extents = [RED, GREEN, BLUE].map(|colour| shot.extent_of(colour).unwrap());
        assert_eq!(extents, [[46, 26, 54, 34], [66, 6, 74, 14], [8, 8, 12, 12]]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn tiled_pictures_repeat_along_their_axes() {
    let mut studio = Studio::open();
    for (tiled, height) in [("X", 4), ("true", 40)] {
        let level = format!(
            r#"Level(size: (200, 40), sprites: {{"flag": (image: "flag.png", anchor: TopLeft, tiled: {tiled})}},
                place: [(sprite: "flag", at: (-80000, 0))])"#
        );
        for shot in studio.shoot(&mut Played::new(&level, &flag())) {
            let wanted =
                |UVec2 { x, y }| if y >= height { BLACK } else { [BLUE, RED][usize::from(x % 8 < 4 && y % 4 < 2)] };
            assert!(shot.pixels().all(|(place, colour)| colour == wanted(place)), "tiled: {tiled}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn isometric_pictures_stand_upright_and_the_nearer_covers_the_farther() {
    let level = r#"Level(size: (100, 100), projection: Isometric(tile: (64, 32), cell: 32), sprites: {
        "post": (image: "post.png", anchor: Bottom), "floor": (collider: Box(size: (20, 20)), color: "lime"),
    }, place: [
        (sprite: "post", at: (54, 54), color: "red"), (sprite: "post", at: (50, 50), color: "blue"),
        (sprite: "floor", at: (56, 56)),
    ])"#;
    for shot in shoot(level, &[("post.png", paint(4, 20, |_, _| WHITE))]) {
        assert_eq!([RED, BLUE].map(|colour| shot.extent_of(colour).unwrap()), [[48, 34, 52, 54], [48, 30, 52, 34]]);
        assert_eq!([shot.at(34, 56), shot.at(50, 63), shot.at(34, 63)], [GREEN, GREEN, BLACK]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn indexed_scenery_is_drawn_as_if_it_were_not() {
    let level = r#"Level(size: (64, 64), camera: (follow: "walker"), sprites: {
        "tree": (image: "flag.png", rules: [(on: Enter("walker"), do: [Destroy(Self)])], collider: Box()),
        "walker": (collider: Circle(radius: 2), velocity: (170, 110)),
    }, place: [
        (sprite: "tree", count: 4000, at: ("random(0, 600)", "random(0, 600)"), scale: "random(0.5, 3)", angle: "i"),
        (sprite: "walker"),
    ], rules: [(on: After(0.5), do: [Set("tree.x", "walker.x + 20"), Set("tree.y", "walker.y - 20")])])"#;
    let (mut game, mut studio) = (Played::new(level, &flag()), Studio::open());
    let [veteran, novice] = &mut studio.renderers;
    for tick in 0..60 {
        game.tick(1);
        *novice = Renderer::new(veteran.gpu().clone());
        let [seen, wanted] = [&mut *veteran, novice].map(|renderer| renderer.screenshot(&game.scene()).unwrap());
        // The same art lies elsewhere in the two atlases, so filtering may round differently.
        assert!(seen.iter().zip(wanted.iter()).all(|(seen, &wanted)| seen.abs_diff(wanted) <= 2), "tick {tick}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn particles_fly_out_fade_and_vanish() {
    let level = r#"Level(size: (100, 100), rules: [(on: Start, do: [
        Burst(at: (50, 50), count: 400, speed: 60, life: 1, size: 4, color: "red", end_color: "blue"),
    ])])"#;
    let (mut game, mut studio) = (Played::new(level, &[]), Studio::open());
    game.tick(30);
    for shot in studio.shoot(&mut game) {
        let lit = || shot.pixels().filter(|&(_, colour)| colour != BLACK);
        assert!(lit().all(|(place, _)| (26.0..34.0).contains(&(place.as_vec2() - 49.5).length())));
        assert!(lit().all(|(_, [red, green, blue])| red.abs_diff(blue) < 16 && green == 0));
        assert!(lit().count() > 600);
    }
    game.tick(31);
    assert!(studio.shoot(&mut game).iter().all(|shot| shot.count(|colour| colour != BLACK) == 0));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shake_moves_the_world_and_not_the_hud() {
    let level = r#"Level(size: (60, 60), sprites: {
        "rock": (collider: Box(size: (4, 4)), color: "red"), "icon": (like: "rock", color: "blue", hud: true),
    }, place: [(sprite: "rock", at: (30, 30)), (sprite: "icon", at: (4, 4))],
    rules: [(on: Start, do: [Shake(strength: 10, time: 0.5)])])"#;
    let (mut game, mut studio) = (Played::new(level, &[]), Studio::open());
    for (ticks, at_rest) in [(2, false), (40, true)] {
        game.tick(ticks);
        for shot in studio.shoot(&mut game) {
            assert_eq!(shot.extent_of(RED) == Some([28, 28, 32, 32]), at_rest);
            assert_eq!(shot.extent_of(BLUE), Some([2, 2, 6, 6]));
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_overlay_follows_masks_and_marks_contacts() {
    let level = r#"Level(size: (120, 50), hitboxes: true, sprites: {
        "disc": (image: "disc.png", collider: Pixels(), visible: false),
        "gauge": (collider: Box(size: (8, 8)), hud: true, color: "black"),
        "box": (collider: Box(size: (20, 20)), visible: false, rules: [(on: Touching("box"), do: [Add("touches", 1)])]),
    }, vars: {"touches": 0},
    place: [(sprite: "disc", at: (25, 25)), (sprite: "box", at: (70, 20)), (sprite: "box", at: (88, 30)),
        (sprite: "gauge", at: (110, 8))])"#;
    let (mut game, mut studio) = (Played::new(level, &[("disc.png", disc(40))]), Studio::open());
    game.tick(1);
    for shot in studio.shoot(&mut game) {
        let is_green = |[red, green, blue]: [u8; 3]| green > 120 && red < 100 && blue < green - 40;
        let outline = || shot.pixels().filter(|&(_, colour)| is_green(colour));
        assert!(outline().count() > 120);
        assert!(outline().all(|(place, _)| (17.0..21.0).contains(&(place.as_vec2() - 24.5).length())));
        assert!(matches!(shot.at(6, 8), [red, _, blue] if blue > red), "the bounding box");
        assert_eq!(shot.extent(|[red, green, _]| red > 120 && green < 100), Some([59, 9, 99, 41]));
        assert!(shot.count(|[red, green, blue]| red > 240 && green > 220 && blue < 80) >= 16, "the contact");
    }
    for shot in studio.capture(&Scene { hitboxes: false, ..game.scene() }, (120, 50)) {
        assert_eq!(shot.count(|colour| colour != BLACK), 0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_crowd_is_drawn_as_its_members_would_be_one_to_a_sprite() {
    let look = r#"image: "flag.png", sheet: (4, 4), spin: 50, velocity: (40, 9), rules: [(on: Outside(0), do: [Destroy(Self)])]"#;
    let member = |sprite: &str, i: u32| {
        let [x, y, frame, flip, hidden] = [i * 37 % 140, i * 53 % 90, i % 2, i % 3 % 2, i % 7];
        let (scale, alpha) = (0.4 + (i % 5) as f32 * 0.5, 1.0 - (i % 4) as f32 * 0.2);
        format!(
            r#"(sprite: "{sprite}", at: ({x}, {y}), frame: {frame}, flip_x: "{flip}", visible: "{hidden}",
                scale: {scale}, alpha: {alpha}, angle: {i}, z: {frame}),"#
        )
    };
    let mut games = [3, 700].map(|kinds| {
        let sprites: String = (0..kinds).map(|kind| format!(r#""s{kind}": ({look}),"#)).collect();
        let place: String = (0..700).map(|i| member(&format!("s{}", i % kinds), i)).collect();
        Played::new(&format!("Level(size: (128, 90), sprites: {{{sprites}}}, place: [{place}])"), &flag())
    });
    let mut studio = Studio::open();
    for step in 0..6 {
        let [crowd, singles] = games.each_mut().map(|game| {
            game.tick(20);
            studio.capture(&Scene { progress: 0.3, ..game.scene() }, (128, 90))
        });
        for (crowd, singles) in crowd.iter().zip(&singles) {
            assert!(crowd.count(|colour| colour != BLACK) > 1000);
            assert!(crowd.0.iter().zip(singles.0.iter()).all(|(seen, &wanted)| seen.abs_diff(wanted) <= 2), "{step}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn one_of_many_that_looked_alike_can_change() {
    let mut studio = Studio::open();
    let changes = [
        r#"Set("self.alpha", 0.5)"#,
        r#"Set("self.flip_x", 1)"#,
        r#"Set("self.angle", 180)"#,
        r#"Set("self.scale_y", 0.5)"#,
        r#"Set("self.frame", 1)"#,
        r#"Set("self.z", -1)"#,
        r#"Set("self.visible", 0)"#,
        r#"Tint("lime")"#,
        "Destroy(Self)",
    ];
    for change in changes {
        let level = format!(
            r#"Level(size: (160, 60), filter: Pixelated, sprites: {{"flag": (image: "flags.png", sheet: (8, 4), anchor: At(4, 2),
                rules: [(on: After(0.1), when: "self.x > 150 && self.y > 55", do: [{change}])]),
                "floor": (collider: Box(size: (999, 999)), z: -0.5)}},
            place: [(sprite: "floor"), (sprite: "flag", count: 300, at: ("4 + i % 20 * 8", "2 + floor(i / 20) * 4"))])"#
        );
        let flags = paint(16, 4, |x, y| if x < 4 && y < 2 { RED } else { BLUE });
        let mut game = Played::new(&level, &[("flags.png", flags)]);
        let frames: Vec<_> = (0..10).map(|_| (game.tick(1), studio.shoot(&mut game)).1).collect();
        assert!(frames[0] == frames[3] && frames[7] == frames[9], "{change}");
        for (before, after) in frames[0].iter().zip(&frames[9]) {
            let changed: Vec<_> = before.pixels().zip(after.pixels()).filter(|(was, is)| was != is).collect();
            assert!(!changed.is_empty() && changed.iter().all(|((at, _), _)| at.x >= 152 && at.y >= 56), "{change}");
        }
    }
}
