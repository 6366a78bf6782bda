//! The files here are put together from Aseprite's published specification.

use glam::Vec2;

use super::*;
use crate::collision::Aabb;

const VISIBLE: u16 = 1;
const BACKGROUND: u16 = 8;
const REFERENCE: u16 = 64;
const GROUP: u16 = 1;
const TILEMAP: u16 = 2;
const MULTIPLY: u16 = 1;

fn words(values: &[u16]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn longs(values: &[u32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn string(text: &str) -> Vec<u8> {
    [&words(&[text.len() as u16]), text.as_bytes()].concat()
}

/// Puts the length of the whole before these parts.
fn sized(parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as u32 + 4]), body].concat()
}

fn layer(flags: u16, kind: u16, depth: u16, mode: u16, opacity: u8) -> Vec<u8> {
    sized(&[words(&[0x2004, flags, kind, depth, 0, 0, mode]), vec![opacity, 0, 0, 0], string("layer"), longs(&[0])])
}

fn any_cel(layer: u16, kind: u16, z: i16, content: Vec<u8>) -> Vec<u8> {
    sized(&[words(&[0x2005, layer, 0, 0]), vec![255], words(&[kind, z.cast_unsigned()]), vec![0; 5], content])
}

/// One row of pixels.
fn cel(layer: u16, z: i16, colors: &[[u8; 4]]) -> Vec<u8> {
    any_cel(layer, 2, z, [words(&[colors.len() as u16, 1]), zlib(colors.as_flattened())].concat())
}

fn tag(name: &str, frames: [u16; 2], direction: u8, times: u16) -> Vec<u8> {
    sized(&[
        words(&[0x2018, 1]),
        vec![0; 8],
        words(&frames),
        vec![direction],
        words(&[times]),
        vec![0; 10],
        string(name),
    ])
}

/// Each key is a frame, a rectangle and, if `flags` is 2, a pivot.
fn slice(name: &str, flags: u32, keys: &[&[u32]]) -> Vec<u8> {
    sized(&[words(&[0x2022]), longs(&[keys.len() as u32, flags, 0]), string(name), longs(&keys.concat())])
}

/// A square sprite in which frame n lasts n + 1 tenths of a second, and whose groups have opacity.
fn sprite(side: u16, depth: u16, frames: &[Vec<Vec<u8>>]) -> Vec<u8> {
    let header = [words(&[0xA5E0, frames.len() as u16, side, side, depth]), longs(&[3]), vec![0; 110]].concat();
    let frame = |(chunks, number): (&Vec<Vec<u8>>, u16)| {
        sized(&[words(&[0xF1FA, chunks.len() as u16, number * 100, 0, 0, 0]), chunks.concat()])
    };
    sized(&[header, frames.iter().zip(1..).flat_map(frame).collect()])
}

fn load(bytes: Vec<u8>, fragment: &str) -> Result<Arc<Picture>, Problem> {
    Shelf::new().put("a.aseprite", bytes).picture(&format!("a.aseprite{fragment}"))
}

fn one_pixel(chunks: Vec<Vec<u8>>) -> [u8; 4] {
    pixels(&load(sprite(1, 32, &[chunks]), "").unwrap().frames[0])[0]
}

fn plain() -> Vec<u8> {
    layer(VISIBLE, 0, 0, 0, 255)
}

#[test]
fn tags_play_in_their_direction_with_each_frames_duration() {
    let play = |frames, direction, times| {
        let picture = load(sprite(1, 32, &[vec![tag("go", frames, direction, times)], vec![], vec![]]), "").unwrap();
        let clip = &picture.animations[0];
        assert!(clip.steps.iter().all(|&(frame, seconds)| seconds == (frame + 1) as f32 / 10.0));
        assert_eq!(clip.repeat, times == 0);
        Vec::from_iter(clip.steps.iter().map(|step| step.0))
    };
    assert_eq!(play([1, 2], 0, 0), [1, 2]);
    assert_eq!(play([0, 2], 1, 2), [2, 1, 0, 2, 1, 0]);
    assert_eq!(play([0, 2], 2, 0), [0, 1, 2, 1]);
    assert_eq!(play([0, 2], 2, 2), [0, 1, 2, 1, 0]);
    assert_eq!(play([0, 2], 3, 0), [2, 1, 0, 1]);
    assert_eq!(play([0, 1], 2, 0), [0, 1]);
    assert_eq!(play([1, 1], 2, 0), [1]);
}

#[test]
fn layers_are_flattened_as_aseprite_exports_them() {
    let over_red = |layers: &[Vec<u8>], z| {
        one_pixel(
            [&[plain()], layers, &[cel(0, 0, &[RED]), cel(layers.len() as u16, z, &[[128, 128, 255, 255]])]].concat(),
        )
    };
    assert_eq!(over_red(&[plain()], 0), [128, 128, 255, 255]);
    assert_eq!(over_red(&[plain()], -1), RED);
    assert_eq!(over_red(&[layer(VISIBLE, 0, 0, MULTIPLY, 255)], 0), [128, 0, 0, 255]);
    assert_eq!(over_red(&[layer(VISIBLE | REFERENCE, 0, 0, 0, 255)], 0), RED);
    assert_eq!(over_red(&[layer(0, GROUP, 0, 0, 255), layer(VISIBLE, 0, 1, 0, 255)], 0), RED);
    assert_eq!(over_red(&[layer(VISIBLE, GROUP, 0, 0, 51), layer(VISIBLE, 0, 1, 0, 255)], 0), [230, 25, 51, 255]);
}

#[test]
fn a_colour_profile_and_unknown_chunks_are_ignored() {
    let profile = sized(&[words(&[0x2007, 2, 0]), vec![0; 12], longs(&[4, 0])]);
    let odd_user_data = sized(&[words(&[0x2020]), longs(&[7])]);
    assert_eq!(one_pixel(vec![profile, sized(&[words(&[0x7777])]), odd_user_data, plain(), cel(0, 0, &[RED])]), RED);
}

#[test]
fn the_transparent_index_is_a_colour_on_the_background() {
    let palette = |color: [u8; 4]| sized(&[words(&[0x2019]), longs(&[1, 0, 0, 0, 0]), words(&[0]), color.to_vec()]);
    let colors = |flags| {
        let first = vec![palette(RED), layer(flags, 0, 0, 0, 255), any_cel(0, 0, 0, vec![1, 0, 1, 0, 0])];
        let picture = load(sprite(1, 8, &[first, vec![palette(BLUE), any_cel(0, 1, 0, words(&[0]))]]), "").unwrap();
        Vec::from_iter(picture.frames.iter().flat_map(|frame| pixels(frame)))
    };
    assert_eq!(colors(VISIBLE), [CLEAR, CLEAR]);
    assert_eq!(colors(VISIBLE | BACKGROUND), [RED, BLUE]);
}

#[test]
fn a_palette_may_be_large_or_change_in_part() {
    let palette = |first: u32, colors: &[[u8; 4]]| {
        let entries = colors.iter().flat_map(|color| [&[0, 0], &color[..]].concat()).collect();
        sized(&[words(&[0x2019]), longs(&[300, first, first + colors.len() as u32 - 1, 0, 0]), entries])
    };
    let first = vec![palette(0, &[RED; 300]), plain(), any_cel(0, 0, 0, vec![1, 0, 1, 0, 255])];
    let second = vec![palette(255, &[BLUE]), palette(299, &[GREEN]), any_cel(0, 1, 0, words(&[0]))];
    let picture = load(sprite(1, 8, &[first, second]), "").unwrap();
    assert_eq!(Vec::from_iter(picture.frames.iter().flat_map(|frame| pixels(frame))), [RED, BLUE]);
}

#[test]
fn tiles_flip() {
    let [flip_x, flip_y, diagonal] = [1 << 31, 1 << 30, 1 << 29];
    let flipped = |number: u32| {
        let tiles = zlib([RED, GREEN, BLUE, CLEAR].as_flattened());
        let set = sized(&[
            words(&[0x2023]),
            longs(&[0, 2, 1]),
            words(&[2, 2, 1]),
            vec![0; 14],
            string("set"),
            longs(&[tiles.len() as u32]),
            tiles,
        ]);
        let map = [
            words(&[1, 1, 32]),
            longs(&[diagonal - 1, flip_x, flip_y, diagonal]),
            vec![0; 10],
            zlib(&longs(&[number])),
        ];
        let chunks = vec![set, layer(VISIBLE, TILEMAP, 0, 0, 255), any_cel(0, 3, 0, map.concat())];
        pixels(&load(sprite(2, 32, &[chunks]), "").unwrap().frames[0])
    };
    assert_eq!(flipped(flip_x), [GREEN, RED, CLEAR, BLUE]);
    assert_eq!(flipped(flip_y), [BLUE, CLEAR, RED, GREEN]);
    assert_eq!(flipped(diagonal), [RED, BLUE, GREEN, CLEAR]);
}

fn hero() -> Vec<u8> {
    let slices =
        [slice("Hitbox", 0, &[&[0, 0, 0, 2, 2], &[1, 1, 0, 1, 2]]), slice("head", 2, &[&[0, 1, 0, 1, 1, 0, 1]])];
    let first = [&[plain(), cel(0, 0, &[RED, GREEN]), tag("duck", [1, 1], 0, 0)], &slices[..]].concat();
    sprite(2, 32, &[first, vec![cel(0, 0, &[BLUE])]])
}

#[test]
fn slices_give_each_frame_its_pivot_and_hitbox() {
    let marks = &load(hero(), "").unwrap().marks;
    assert_eq!(marks[0].pivot, Some(Vec2::ONE));
    assert_eq!(marks[0].hitbox, Some(Aabb { min: Vec2::ZERO, max: Vec2::splat(2.0) }));
    assert_eq!(marks[1].hitbox, Some(Aabb { min: Vec2::X, max: Vec2::splat(2.0) }));
}

#[test]
fn in_a_level_tags_play_tick_by_tick() {
    let tags = vec![tag("sway", [0, 2], 2, 0), tag("stand", [1, 1], 2, 0), tag("fall", [0, 1], 1, 1)];
    let shelf = Shelf::new();
    shelf.put("a.ase", sprite(1, 32, &[tags, vec![], vec![]]));
    // Each frame that is shown, and for how many ticks.
    let shown = |fields: &str| {
        let mut play =
            shelf.start(&format!(r#"(sprites: {{"a": (image: "a.ase", {fields})}}, place: [(sprite: "a")])"#));
        let frames = Vec::from_iter((0..66).map(|_| (play.get("a.frame") as u32, play.run(1)).0));
        Vec::from_iter(frames.chunk_by(|a, b| a == b).map(|run| (run[0], run.len())))
    };
    assert_eq!(shown(""), [(0, 6), (1, 12), (2, 18), (1, 12), (0, 6), (1, 12)]);
    assert_eq!(shown(r#"animation: "stand""#), [(1, 66)]);
    assert_eq!(shown(r#"animation: "fall""#), [(1, 12), (0, 54)]);
    assert_eq!(shown(r#"animations: {"fall": (fps: 2, repeat: true)}"#), [(1, 30), (0, 30), (1, 6)]);
}

#[test]
fn in_a_level_each_frame_has_its_own_pivot_and_hitbox() {
    let slices = vec![
        slice("hitbox", 0, &[&[0, 2, 0, 4, 16], &[1, 5, 0, 4, 16]]),
        slice("pivot", 2, &[&[0, 0, 0, 16, 16, 8, 8], &[1, 0, 0, 16, 16, 1, 8]]),
    ];
    let shelf = Shelf::new();
    shelf.put("a.ase", sprite(16, 32, &[slices, vec![]]));
    let left_edge = |fields: &str| shelf.left_edge(&format!(r#"image: "a.ase", {fields}"#));
    assert_eq!(left_edge("frame: 0"), -6.0);
    assert_eq!(left_edge("frame: 1"), 4.0);
    assert_eq!(left_edge("frame: 1, collider: Box(trim: (left: 1))"), 5.0);
    assert_eq!(left_edge("frame: 1, anchor: Right"), -11.0);
    assert_eq!(left_edge("frame: 1, flip_x: true"), -8.0);
}

#[test]
fn a_fragment_picks_a_tag_or_a_slice() {
    let duck = load(hero(), "#duck").unwrap();
    assert_eq!((pixels(&duck.frames[0])[0], &duck.animations[0].steps[..]), (BLUE, &[(0, 0.2)][..]));
    assert_eq!(pixels(&load(hero(), "#head").unwrap().frames[0]), [GREEN]);
    refused(load(hero(), "#dukc"), &["did you mean `duck`"]);
    // The whole of it would pass the limit of memory.
    let mut frames = vec![vec![]; 600];
    frames[0].push(tag("one", [7, 7], 0, 0));
    assert_eq!(load(sprite(1024, 32, &frames), "#one").unwrap().frames.len(), 1);
}

#[test]
fn what_a_file_claims_is_checked_before_it_is_allocated() {
    refused(load(sprite(60_000, 32, &[vec![]]), ""), &["16384"]);
    refused(load(sprite(16_384, 32, &[vec![], vec![], vec![]]), ""), &["2 GiB"]);
    refused(load(sprite(1, 32, &[vec![plain(), any_cel(0, 2, 0, words(&[65_535, 65_535]))]]), ""), &["2 GiB"]);
    refused(load(sprite(1, 32, &[vec![tag("go", [0, 9], 0, 0)]]), ""), &["`go`"]);
}

#[test]
fn a_damaged_file_is_refused_or_sound() {
    let (shelf, whole) = (Shelf::new(), hero());
    for length in 6..whole.len() {
        refused(shelf.put("a.ase", &whole[..length]).picture("a.ase"), &["a.ase", "cut short"]);
    }
    // The sprite's size is spared, since a large one is valid and slow.
    for mut bytes in mutations(&whole, 1000) {
        bytes[8..12].copy_from_slice(&whole[8..12]);
        match shelf.put("a.ase", bytes).picture("a.ase") {
            Ok(picture) => assert_eq!(picture.frames.len(), picture.marks.len()),
            Err(problem) => assert!(problem.message.contains("a.ase")),
        }
    }
}
