//! Bleeding, gaps, shimmer, soft edges and pictures of any size.

use super::*;

const MAGENTA: [u8; 3] = [255, 0, 255];

#[test]
#[ignore = "needs a graphics adapter"]
fn tiles_show_no_neighbour_and_no_gap_at_any_camera() {
    let sheet = paint(48, 16, |x, _| if x / 16 == 1 { GREEN } else { MAGENTA });
    let mut studio = Studio::open();
    for filter in ["Smooth", "Pixelated"] {
        // The magenta frames are in the atlas too, drawn first and covered.
        let level = format!(
            r#"Level(size: (96, 64), filter: {filter}, background: "red",
                sprites: {{"tile": (image: "sheet.png", sheet: (16, 16), frame: 1)}},
                place: [
                    (sprite: "tile", count: 3, at: (5000, 5000), frame: "i"),
                    (sprite: "tile", count: 6400, at: ("4360 + i % 80 * 16", "4360 + floor(i / 80) * 16"),
                        angle: "90 * floor(random(0, 4))", flip_x: "random(0, 1) < 0.5"),
                ],
                rules: [(on: Tick, do: [
                    Set("camera.x", "random(4980, 5020)"), Set("camera.y", "random(4980, 5020)"),
                    Set("camera.zoom", "if(random(0, 1) < 0.5, random(0.1, 1), random(1, 6))"),
                ])])"#
        );
        let mut game = Played::new(&level, &[("sheet.png", sheet.clone())]);
        for tick in 0..60 {
            game.tick(1);
            for shot in studio.shoot(&mut game) {
                assert_eq!(shot.count(|colour| colour != GREEN), 0, "{filter}, tick {tick}");
            }
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn shrunk_stripes_stay_grey_as_they_move() {
    let stripes = paint(256, 256, |x, _| if x % 2 == 0 { WHITE } else { BLACK });
    let mut studio = Studio::open();
    for (filter, scale) in [("Smooth", 0.1), ("Smooth", 0.27), ("Smooth", 0.5), ("Pixelated", 0.13)] {
        let level = format!(
            r#"Level(size: (8, 8), filter: {filter}, sprites: {{"stripes": (image: "stripes.png", scale: {scale})}},
                place: [(sprite: "stripes", at: (4, 4), velocity: (7, 3))])"#
        );
        let mut game = Played::new(&level, &[("stripes.png", stripes.clone())]);
        for _ in 0..10 {
            game.tick(1);
            for shot in studio.shoot(&mut game) {
                assert_eq!(shot.count(|[grey, ..]| grey.abs_diff(128) > 8), 0, "{filter} at {scale}");
            }
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn pixel_art_keeps_every_texel_square_between_pixels() {
    let level = r#"Level(size: (40, 20), filter: Pixelated, background: "blue",
        sprites: {"board": (image: "board.png")}, place: [(sprite: "board", at: (10, 10), velocity: (7.5, 0))])"#;
    let board = paint(7, 7, |x, y| if (x + y) % 2 == 0 { WHITE } else { BLACK });
    let (mut game, mut studio) = (Played::new(level, &[("board.png", board)]), Studio::open());
    for _ in 0..16 {
        game.tick(1);
        for shot in studio.capture(&game.scene(), (130, 70)) {
            let [left, top, right, bottom] = shot.extent_of(WHITE).unwrap();
            assert_eq!([right - left, bottom - top], [21, 21]);
            assert_eq!(shot.count(|colour| colour == WHITE), 25 * 9);
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn bare_colliders_are_filled_with_soft_edges() {
    let shapes = [
        ("Circle(radius: 10)", 100.0 * std::f32::consts::PI),
        ("Capsule(size: (30, 10))", 200.0 + 25.0 * std::f32::consts::PI),
        ("Box(size: (20, 10))", 200.0),
        ("Polygon(points: [(-10, -10), (10, -10), (0, 0), (10, 10), (-10, 10)])", 300.0),
        ("Compound([Box(size: (20, 4)), Box(size: (4, 20))])", 144.0),
    ];
    let mut studio = Studio::open();
    for (collider, area) in shapes {
        let level = format!(
            r#"Level(size: (40, 40), sprites: {{"shape": (collider: {collider})}},
                place: [(sprite: "shape", at: (20, 20), angle: 30)])"#
        );
        for shot in studio.capture(&Played::new(&level, &[]).scene(), (200, 200)) {
            let (light, soft) = (shot.light(), shot.count(|colour| colour != WHITE && colour != BLACK));
            assert!((light / 25.0 / area - 1.0).abs() < 0.02, "{collider} covers {}", light / 25.0);
            assert!((100..1100).contains(&soft), "{collider} has {soft} soft pixels");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_picture_as_wide_as_the_limit_is_drawn_whole() {
    let level = r#"Level(size: (20, 4), sprites: {"strip": (image: "strip.png", anchor: Right)},
        place: [(sprite: "strip", at: (20, 2))])"#;
    for shot in shoot(level, &[("strip.png", paint(16_384, 4, |x, _| if x < 16_374 { RED } else { BLUE }))]) {
        assert_eq!([shot.at(5, 2), shot.at(15, 2)], [RED, BLUE]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn more_frames_than_the_first_atlas_holds_are_all_drawn() {
    let level = r#"Level(size: (256, 256), sprites: {"card": (image: "cards.png", sheet: (256, 256), anchor: TopLeft)},
        place: [(sprite: "card", count: 32, frame: "i", at: ("i * 8", 0))])"#;
    for shot in shoot(level, &[("cards.png", paint(32 * 256, 256, |x, _| [(x / 256) as u8, 9, 9]))]) {
        assert!((0..32).all(|card| shot.at(card * 8 + 4, 128) == [card as u8, 9, 9]));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_small_device_shows_a_wide_sheet_by_frame_and_a_large_picture_downscaled() {
    let level = r#"Level(size: (32, 16), filter: Pixelated, sprites: {
        "card": (image: "sheet.png", sheet: (8, 8), frame: 511, anchor: TopLeft),
        "strip": (image: "strip.png", anchor: BottomRight, collider: Box()),
    }, place: [(sprite: "card"), (sprite: "strip", at: (32, 16))])"#;
    let sheet = paint(4096, 8, |x, _| if x >= 4088 && x % 2 == 0 { GREEN } else { BLACK });
    let strip = paint(4096, 8, |x, _| if x < 4080 { RED } else { BLUE });
    let mut game = Played::new(level, &[("sheet.png", sheet), ("strip.png", strip)]);
    for renderer in &mut Studio::open().renderers {
        let mut gpu = renderer.gpu().clone();
        let least =
            wgpu::DeviceDescriptor { required_limits: wgpu::Limits::downlevel_webgl2_defaults(), ..Default::default() };
        (gpu.device, gpu.queue) = pollster::block_on(gpu.adapter.request_device(&least)).unwrap();
        assert_eq!(gpu.largest_side(), 2048);
        *renderer = Renderer::new(gpu);
        let shot = Shot(renderer.screenshot(&game.scene()).unwrap());
        assert_eq!((shot.extent_of(GREEN), shot.count(|colour| colour == GREEN)), (Some([0, 0, 7, 8]), 32));
        assert_eq!([shot.at(12, 12), shot.at(20, 12), shot.at(31, 12)], [RED, BLUE, BLUE]);
    }
    assert_eq!(game.0.evaluate("strip.width").unwrap(), 4096.0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn smooth_blends_neighbouring_texels_and_pixelated_does_not() {
    let mut studio = Studio::open();
    for (filter, greys) in [("Smooth", 16), ("Pixelated", 0)] {
        let level = format!(
            r#"Level(size: (32, 1), filter: {filter}, sprites: {{"pair": (image: "pair.png", scale: 16, anchor: Left)}},
                place: [(sprite: "pair")])"#
        );
        for shot in studio.shoot(&mut Played::new(&level, &[("pair.png", paint(2, 1, |x, _| [x as u8 * 255; 3]))])) {
            assert_eq!((shot.count(|colour| colour != BLACK && colour != WHITE), shot.light().round()), (greys, 16.0));
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn absurd_sizes_spoil_nothing_else_and_make_no_more_quads_than_can_be_seen() {
    let mut studio = Studio::open();
    for (scale, zoom) in [("0", 1.0), ("1e-9", 1.0), ("1e6", 1.0), ("(1e6, 1e-9)", 1.0), ("-3", 0.001), ("900", 1000.0)]
    {
        let placed = ["picture", "pattern", "ball", "words"]
            .map(|sprite| format!(r#"(sprite: "{sprite}", count: 2, at: (32, 32), scale: {scale}, angle: "i * 33"),"#));
        let level = format!(
            r#"Level(size: (64, 64), hitboxes: true, camera: (zoom: {zoom}), sprites: {{
                "picture": (image: "disc.png", collider: Pixels()), "pattern": (image: "disc.png", tiled: true),
                "ball": (collider: Circle(radius: 5)), "words": (text: "Oj", font_size: 500),
                "badge": (collider: Box(size: (12, 12)), color: "red", hud: true),
            }}, place: [{} (sprite: "badge", at: (6, 6))],
            rules: [(on: Start, do: [Burst(at: (32, 32), size: 1e6, speed: 1e6, count: 5)])])"#,
            placed.concat()
        );
        let mut game = Played::new(&level, &[("disc.png", disc(8))]);
        game.tick(1);
        for (shot, renderer) in studio.shoot(&mut game).into_iter().zip(&studio.renderers) {
            assert!(shot.count(|colour| colour == RED) >= 64, "scale {scale}");
            assert!(renderer.tally().quads < 64 * 64, "scale {scale}: {:?}", renderer.tally());
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_turned_picture_has_soft_edges_but_isometric_floors_have_no_seams() {
    let (square, mut studio) = ([("square.png", paint(16, 16, |_, _| WHITE))], Studio::open());
    let turned = r#"Level(size: (40, 40), sprites: {"crate": (image: "square.png", angle: 20)},
        place: [(sprite: "crate", at: (20, 20))])"#;
    for shot in studio.shoot(&mut Played::new(turned, &square)) {
        assert!((shot.light() - 256.0).abs() < 2.0 && shot.count(|colour| colour != WHITE && colour != BLACK) > 48);
    }
    let floor = r#"Level(size: (40, 40), projection: Isometric(), camera: (zoom: 1.37),
        sprites: {"slab": (image: "square.png", flat: true)},
        place: [(sprite: "slab", count: 100, at: ("i % 10 * 16 - 50", "floor(i / 10) * 16 - 50"))])"#;
    for shot in studio.shoot(&mut Played::new(floor, &square)) {
        assert_eq!(shot.count(|colour| colour != WHITE), 0);
    }
}
