//! Windows of any size, the window's own messages, and losing the device.

use super::text::sign;
use super::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn the_view_is_centred_between_bars_that_nothing_spills_into() {
    let level = r#"Level(size: (40, 30), background: "red", sprites: {"beam": (collider: Box(size: (400, 10)))},
        place: [(sprite: "beam", at: (20, 15))])"#;
    let (mut game, mut studio) = (Played::new(level, &[]), Studio::open());
    for (window, view) in [((200, 60), [60, 0, 140, 60]), ((20, 45), [0, 15, 20, 30])] {
        for shot in studio.capture(&game.scene(), window) {
            assert_eq!(shot.extent_of(RED), Some(view));
            assert_eq!(shot.extent(|colour| colour != BLACK), Some(view));
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn windows_of_no_size_and_one_pixel_are_survived() {
    let (mut game, mut studio) = (sign(), Studio::open());
    let before = studio.shoot(&mut game);
    for size in [(0, 0), (1, 1), (0, 50), (3000, 1)] {
        let scene = Scene { hitboxes: true, notice: Some("saved"), error: Some("error: no"), ..game.scene() };
        for shot in studio.capture(&scene, size) {
            assert_eq!(shot.0.dimensions(), (size.0.max(1), size.1.max(1)));
        }
    }
    assert!(studio.shoot(&mut game) == before);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn an_error_shows_at_the_top_and_a_notice_at_the_bottom_with_no_game() {
    let report = format!("error: unknown sprite `shp`\n --> level.ron:3:9\n{}", "long ".repeat(30));
    let scene = Scene { error: Some(&report), notice: Some("Reloaded"), ..Scene::default() };
    for shot in Studio::open().capture(&scene, (400, 300)) {
        let is_text = |colour: [u8; 3]| colour.iter().all(|&channel| channel > 150);
        let rows: Vec<_> = shot.pixels().filter(|&(_, colour)| is_text(colour)).map(|(place, _)| place.y).collect();
        assert!(rows.iter().any(|&y| y < 130) && rows.iter().any(|&y| y > 250));
        assert!(!rows.iter().any(|y| (130..250).contains(y)));
        assert!(shot.extent(is_text).is_some_and(|[.., right, _]| right < 392), "long lines wrap");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_new_renderer_takes_over_from_a_lost_device() {
    let (mut game, mut studio) = (sign(), Studio::open());
    let before = studio.shoot(&mut game);
    for (renderer, backends) in studio.renderers.iter_mut().zip([wgpu::Backends::PRIMARY, wgpu::Backends::GL]) {
        renderer.gpu().device.destroy();
        // A real loss is reported at once, and this one when the queue is idle.
        renderer.gpu().device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        assert!(renderer.screenshot(&game.scene()).is_err());
        assert!(renderer.gpu().is_lost());
        *renderer = Renderer::new(gpu(backends));
    }
    assert!(studio.shoot(&mut game) == before);
}

#[test]
fn no_adapter_is_an_error_with_a_remedy() {
    let backends = wgpu::Backends::empty();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..instance_descriptor() });
    let problem = pollster::block_on(Gpu::new(&instance, None)).unwrap_err().to_string();
    assert!(problem.starts_with("no graphics adapter") && problem.contains("mesa-vulkan-drivers"), "{problem}");
}
