//! What frames and reloads ask of the GPU.

use super::*;

fn tallies(studio: &mut Studio, game: &mut Played) -> [duszek::render::Tally; 2] {
    studio.shoot(game);
    studio.renderers.each_ref().map(Renderer::tally)
}

#[test]
#[ignore = "needs a graphics adapter"]
fn any_mix_of_sprites_is_one_draw_call() {
    let mut studio = Studio::open();
    for count in [1, 3000] {
        let scattered = format!(r#"count: {count}, at: ("random(0, 64)", "random(0, 64)"), z: "random(0, 9)""#);
        let level = format!(
            r#"Level(size: (64, 64), sprites: {{
                "disc": (image: "disc.png"), "glow": (like: "disc", blend: Additive, color: "red"),
                "ball": (collider: Circle(radius: 2)), "letter": (text: "ż", font_size: 8),
            }}, place: [
                (sprite: "disc", {scattered}), (sprite: "glow", {scattered}),
                (sprite: "ball", {scattered}), (sprite: "letter", {scattered}),
            ])"#
        );
        for tally in tallies(&mut studio, &mut Played::new(&level, &[("disc.png", disc(8))])) {
            assert!(tally.draw_calls == 1 && tally.quads >= count * 39 / 10, "{tally:?}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn what_is_out_of_sight_is_not_handed_to_the_gpu() {
    let level = r#"Level(size: (64, 64), sprites: {"disc": (image: "disc.png"), "word": (text: "far")}, place: [
        (sprite: "disc", count: 10000, at: ("8 + i % 100 * 16", "8 + floor(i / 100) * 16")), (sprite: "word", at: (900, 0)),
    ])"#;
    for tally in tallies(&mut Studio::open(), &mut Played::new(level, &[("disc.png", disc(8))])) {
        assert_eq!((tally.quads, tally.uploads), (16, 1));
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_reload_uploads_only_the_repainted_picture_and_a_thousand_do_not_grow_the_atlas() {
    let level = r#"Level(size: (30, 10), sprites: {
        "kept": (image: "kept.png"), "repainted": (image: "repainted.png"), "ball": (collider: Circle(radius: 300)),
    }, place: [(sprite: "ball"), (sprite: "kept", at: (25, 5)), (sprite: "repainted", at: (-10, 5))])"#;
    let (mut studio, mut after_ten) = (Studio::open(), UVec2::ZERO);
    for reload in 0..=1000_u32 {
        let colour = [reload as u8, (reload >> 8) as u8, 7];
        let pictures =
            [("kept.png", paint(8, 8, |_, _| RED)), ("repainted.png", paint(40, 24 + reload % 9, |_, _| colour))];
        for shot in studio.shoot(&mut Played::new(level, &pictures)) {
            assert_eq!([5, 15, 25].map(|x| shot.at(x, 5)), [colour, WHITE, RED]);
        }
        for tally in studio.renderers.each_ref().map(Renderer::tally) {
            assert_eq!(tally.uploads, if reload == 0 { 3 } else { 1 }, "reload {reload}");
            after_ten = if reload <= 10 { tally.atlas } else { after_ten };
            assert_eq!(tally.atlas, after_ten);
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn scenery_that_stays_as_it_is_on_screen_is_sent_once() {
    let level = r#"Level(size: (64, 64), sprites: {"disc": (image: "disc.png"), "bird": (like: "disc", velocity: (60, 0))},
        place: [(sprite: "disc", count: 5000, at: ("random(0, 64)", "random(0, 64)")), (sprite: "bird", at: (9, 9))])"#;
    let (mut studio, mut game) = (Studio::open(), Played::new(level, &[("disc.png", disc(8))]));
    assert_eq!(tallies(&mut studio, &mut game).map(|tally| tally.quads_sent), [5001; 2]);
    assert_eq!(tallies(&mut studio, &mut game).map(|tally| tally.quads_sent), [0; 2]);
    game.tick(1);
    for tally in tallies(&mut studio, &mut game) {
        assert!(tally.quads == 5001 && (1..=256).contains(&tally.quads_sent), "{tally:?}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn what_is_kept_from_earlier_frames_never_shows() {
    let level = r#"Level(size: (96, 96), sprites: {
        "dot": (collider: Box(size: (5, 5)), vars: {"n": "floor(random(0, 300))"}),
        "red": (like: "dot", color: "red", rules: [
            (on: Every(0.1), when: "random(0, 1) < 0.1", do: [Set("self.z", "round(random(-1, 1))")]),
        ]),
        "green": (like: "dot", color: "lime", rules: [(on: Every(0.15), when: "self.n < 9 * time", do: [Destroy(Self)])]),
        "blue": (like: "dot", color: "blue", velocity: (40, 0), behaviors: [Wrap]),
        "veil": (like: "dot", color: "gray", blend: Difference),
        "lamp": (like: "dot", rules: [(on: Every(0.2), do: [Set("self.visible", "!self.visible")])]),
    }, place: [
        (sprite: "red", count: 600, at: ("random(0, 96)", "random(0, 96)")),
        (sprite: "green", count: 300, at: ("random(0, 96)", "random(0, 96)")),
        (sprite: "veil", count: 20, at: ("random(0, 20)", "random(0, 20)")),
        (sprite: "lamp", count: 300, at: ("random(0, 96)", "random(0, 96)"), z: -1),
        (sprite: "blue", count: 300, at: ("random(0, 96)", "random(0, 96)")),
    ], rules: [
        (on: Every(0.25), do: [Spawn(sprite: "red", count: 300, at: ("random(0, 96)", "random(0, 96)"))]),
        (on: After(0.35), do: [Add("camera.x", 40)]),
        (on: After(0.55), do: [Restart]),
    ])"#;
    let (mut studio, mut game) = (Studio::open(), Played::new(level, &[]));
    for tick in 0..48 {
        game.tick(1);
        let kept = studio.shoot(&mut game);
        if tick % 4 == 2 {
            let fresh = studio.renderers.each_ref().map(|renderer| Renderer::new(renderer.gpu().clone()));
            assert!(kept == fresh.map(|mut fresh| Shot(fresh.screenshot(&game.scene()).unwrap())), "tick {tick}");
        }
    }
}
