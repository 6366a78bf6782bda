//! Colour, blending and order.

use duszek::render::Renderer;
use glam::UVec2;
use image::{Rgba, RgbaImage};
use wgpu::{TextureFormat, TextureUsages};

use super::*;

/// Over black: a grey picture, half-transparent white as a picture and as a colour, then a gap, then the same added twice.
fn greys() -> Played {
    let level = r##"Level(size: (50, 10), sprites: {
        "grey": (image: "grey.png"), "veil": (image: "veil.png"), "box": (collider: Box(size: (10, 10)), alpha: 0.5),
        "glow": (like: "box", alpha: 1, color: "#404040", blend: Additive),
    }, place: [
        (sprite: "grey", at: (5, 5)), (sprite: "veil", at: (15, 5)), (sprite: "box", at: (25, 5)),
        (sprite: "glow", at: (45, 5), count: 2),
    ])"##;
    let veil = RgbaImage::from_pixel(10, 10, Rgba([255, 255, 255, 128]));
    Played::new(level, &[("grey.png", paint(10, 10, |_, _| [128; 3])), ("veil.png", veil)])
}

fn draw_in(renderer: &mut Renderer, game: &mut Played, format: TextureFormat) -> Shot {
    let (size, usage) = (UVec2::new(50, 10), TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC);
    let texture = renderer.gpu().texture("test", size, format, usage);
    renderer.compose(&game.scene(), size);
    renderer.draw(&texture.create_view(&Default::default()), format);
    Shot(renderer.gpu().read(&texture).unwrap())
}

#[test]
#[ignore = "needs a graphics adapter"]
fn grey_and_half_white_read_back_as_128_in_every_format() {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgba8Unorm, Rgba8UnormSrgb};
    let (mut game, mut studio) = (greys(), Studio::open());
    for renderer in &mut studio.renderers {
        for format in [Rgba8Unorm, Rgba8UnormSrgb, Bgra8Unorm, Bgra8UnormSrgb] {
            let shot = draw_in(renderer, &mut game, format);
            assert_eq!(
                [5, 15, 25, 35, 45].map(|x| shot.at(x, 5)),
                [128, 128, 128, 0, 128].map(|v| [v; 3]),
                "{format:?}"
            );
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_background_is_the_colour_that_was_written() {
    for shot in shoot(r##"Level(size: (4, 4), background: "#804020")"##, &[]) {
        assert_eq!(shot.count(|colour| colour == [128, 64, 32]), 16);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn colour_multiplies_a_picture_and_additive_hides_nothing() {
    let level = r##"Level(size: (20, 10), background: "blue", sprites: {"tile": (image: "yellow.png", color: "#80ffff"),
        "glow": (like: "tile", blend: Additive)}, place: [(sprite: "tile", at: (5, 5)), (sprite: "glow", at: (15, 5))])"##;
    for shot in shoot(level, &[("yellow.png", paint(10, 10, |_, _| [255, 255, 0]))]) {
        assert_eq!([shot.at(5, 5), shot.at(15, 5)], [[128, 255, 0], [128, 255, 255]]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_white_disc_turned_over_white_leaves_no_fringe() {
    let level = r#"Level(size: (160, 80), background: "white", sprites: {"disc": (image: "disc.png")},
        place: [(sprite: "disc", count: 8, at: ("10.3 + i * 20", 40.6), angle: "13 + i * 20", scale: "0.1 + i * 0.3")])"#;
    for shot in shoot(level, &[("disc.png", disc(32))]) {
        assert_eq!(shot.count(|colour| colour != WHITE), 0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn z_decides_and_then_creation_whatever_the_sprite() {
    let level = r#"Level(size: (40, 10), sprites: {
        "red": (collider: Box(size: (10, 10)), color: "red"), "blue": (like: "red", color: "blue"),
        "panel": (like: "red", color: "lime", hud: true, z: -5),
    }, place: [
        (sprite: "red", at: (5, 5)), (sprite: "blue", at: (5, 5)),
        (sprite: "blue", at: (15, 5)), (sprite: "red", at: (15, 5)),
        (sprite: "red", at: (25, 5), z: 0.5), (sprite: "blue", at: (25, 5)),
        (sprite: "panel", at: (35, 5)), (sprite: "red", at: (35, 5), z: 100),
    ], rules: [(on: After(0.05), do: [Set("red.z", 1)])])"#;
    let (mut game, mut studio) = (Played::new(level, &[]), Studio::open());
    for (ticks, first) in [(0, BLUE), (1, BLUE), (5, RED)] {
        game.tick(ticks);
        for shot in studio.shoot(&mut game) {
            assert_eq!([5, 15, 25, 35].map(|x| shot.at(x, 5)), [first, RED, RED, GREEN]);
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_pictures_gamma_is_ignored() {
    let folder = Folder::new();
    paint(4, 4, |_, _| [128; 3]).save(folder.path("grey.png")).unwrap();
    let mut png = std::fs::read(folder.path("grey.png")).unwrap();
    // After the header: a chunk that declares linear light, with its checksum.
    png.splice(33..33, *b"\0\0\0\x04gAMA\0\x01\x86\xa0\x31\xe8\x96\x5f");
    let linear = folder.write("linear.png", png);
    let level = format!(r#"Level(size: (2, 2), sprites: {{"grey": (image: {linear:?})}}, place: [(sprite: "grey")])"#);
    for shot in shoot(&level, &[]) {
        assert_eq!(shot.at(1, 1), [128; 3]);
    }
}
