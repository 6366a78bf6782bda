//! Blend modes, against the formulas of the W3C's Compositing and Blending.

use super::*;

/// Its word in a level, its word in a map, and its mix of a backdrop and a source.
type Mode = (&'static str, &'static str, fn(f64, f64) -> f64);

const MODES: [Mode; 12] = [
    ("Normal", "normal", |_, source| source),
    ("Multiply", "multiply", |back, source| back * source),
    ("Screen", "screen", screen),
    ("Overlay", "overlay", |back, source| hard_light(source, back)),
    ("Darken", "darken", f64::min),
    ("Lighten", "lighten", f64::max),
    ("ColorDodge", "color-dodge", |back, source| if back == 0.0 { 0.0 } else { (back / (1.0 - source)).min(1.0) }),
    ("ColorBurn", "color-burn", |back, source| if back == 1.0 { 1.0 } else { 1.0 - ((1.0 - back) / source).min(1.0) }),
    ("HardLight", "hard-light", hard_light),
    ("SoftLight", "soft-light", soft_light),
    ("Difference", "difference", |back, source| (back - source).abs()),
    ("Exclusion", "exclusion", |back, source| back + source - 2.0 * back * source),
];

fn screen(back: f64, source: f64) -> f64 {
    back + source - back * source
}

fn hard_light(back: f64, source: f64) -> f64 {
    if source <= 0.5 { back * 2.0 * source } else { screen(back, 2.0 * source - 1.0) }
}

fn soft_light(back: f64, source: f64) -> f64 {
    let lifted = if back <= 0.25 { ((16.0 * back - 12.0) * back + 4.0) * back } else { back.sqrt() };
    if source <= 0.5 {
        back - (1.0 - 2.0 * source) * back * (1.0 - back)
    } else {
        back + (2.0 * source - 1.0) * (lifted - back)
    }
}

fn blended((.., mix): Mode, back: [u8; 3], source: [u8; 3], alpha: f64) -> [u8; 3] {
    [0, 1, 2].map(|at| {
        let [back, source] = [back[at], source[at]].map(|byte| f64::from(byte) / 255.0);
        (255.0 * (back + alpha * (mix(back, source) - back))).round() as u8
    })
}

#[track_caller]
fn assert_near(shot: &Shot, tolerance: u8, name: &str, wanted: impl Fn(u32, u32) -> [u8; 3]) {
    for (UVec2 { x, y }, seen) in shot.pixels() {
        let wanted = wanted(x, y);
        assert!(
            (0..3).all(|at| seen[at].abs_diff(wanted[at]) <= tolerance),
            "{name} at {x}, {y}: {seen:?}, not {wanted:?}"
        );
    }
}

/// Each channel runs through 52 steps from 0 to 255. They survive being multiplied by a number of fifths.
fn ramp(at: u32) -> [u8; 3] {
    [at, 51 - at, at * 7 % 52].map(|step| step as u8 * 5)
}

/// Plays a map of 3 x 1 cells of 4 px, whose tile `over.png` may be larger, in front of `under.png`.
fn map(layers: &str, under: RgbaImage, over: RgbaImage, fields: &str) -> Played {
    let (folder, (width, height)) = (Folder::new(), over.dimensions());
    let tileset = format!(
        r#"<tileset firstgid="1" tilewidth="{width}" tileheight="{height}"><image source="over.png"/></tileset>"#
    );
    let behind = r#"<imagelayer><image source="under.png"/></imagelayer>"#;
    folder.write(
        "a.tmx",
        format!(r#"<map width="3" height="1" tilewidth="4" tileheight="4">{tileset}{behind}{layers}</map>"#),
    );
    under.save(folder.path("under.png")).and(over.save(folder.path("over.png"))).unwrap();
    let level = format!(r#"Level(size: {:?}, maps: [Tiled("a.tmx")], {fields})"#, under.dimensions());
    Played(Playthrough::new(folder.level(&level), 0, &[]))
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_mode_follows_its_formula_in_layers_and_in_sprites() {
    let (mut studio, under) = (Studio::open(), paint(52, 52, |x, _| ramp(x)));
    for (mode @ (word, tiled_word, _), alpha) in MODES.into_iter().flat_map(|mode| [(mode, 255), (mode, 153)]) {
        let mut over = paint(52, 52, |_, y| ramp(y));
        over.pixels_mut().for_each(|pixel| pixel[3] = alpha);
        let image = format!(r#"<imagelayer mode="{tiled_word}"><image source="over.png"/></imagelayer>"#);
        let objects = |class| {
            format!(r#"<objectgroup mode="{tiled_word}"><object gid="1" y="52" type="{class}"/></objectgroup>"#)
        };
        let sprite =
            format!(r#"sprites: {{"it": (image: "over.png", blend: {word})}}, place: [(sprite: "it", at: (26, 26))]"#);
        for (layers, fields) in
            [(&*image, ""), (&objects(""), ""), (&objects("it"), r#"sprites: {"it": ()}"#), ("", &sprite)]
        {
            for shot in studio.shoot(&mut map(layers, under.clone(), over.clone(), fields)) {
                assert_near(&shot, 1, word, |x, y| blended(mode, ramp(x), ramp(y), f64::from(alpha) / 255.0));
            }
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn each_tile_blends_with_those_before_it_and_a_group_passes_on_its_opacity_alone() {
    let (mut studio, back, source) = (Studio::open(), |x, y| ramp(x + 10 * y), |x: u32| ramp(20 + 2 * x));
    for mode @ (word, tiled_word, _) in MODES {
        let layer =
            format!(r#"<layer mode="{tiled_word}" width="3" height="1"><data encoding="csv">1,1,1</data></layer>"#);
        let group = format!(r#"<group mode="add" opacity="0.6">{layer}</group>"#);
        let lid =
            r#"sprites: {"lid": (collider: Box(size: (2, 8)), color: "red")}, place: [(sprite: "lid", at: (17, 0))]"#;
        for shot in studio.shoot(&mut map(&group, paint(20, 4, back), paint(10, 4, |x, _| source(x)), lid)) {
            assert_near(&shot, 3, word, |x, y| {
                let covering = [0, 4, 8].into_iter().filter(|left| (*left..left + 10).contains(&x));
                let mixed = covering.fold(back(x, y), |back, left| blended(mode, back, source(x - left), 0.6));
                if (16..18).contains(&x) { RED } else { mixed }
            });
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_heap_blends_in_turn_and_what_lies_apart_blends_at_once() {
    let mut studio = Studio::open();
    // An odd number of differences from white inverts what lies behind.
    for (placement, draw_calls) in
        [("count: 301, at: (150, 1), scale: (300, 1)", 603), (r#"count: 300, at: ("i + 0.5", 1)"#, 3)]
    {
        let level = format!(
            r##"Level(size: (300, 2), background: "#204080", place: [(sprite: "it", {placement})],
                sprites: {{"it": (collider: Box(size: (1, 2)), blend: Difference)}})"##
        );
        for shot in studio.shoot(&mut Played::new(&level, &[])) {
            assert_near(&shot, 0, placement, |_, _| [0xdf, 0xbf, 0x7f]);
        }
        assert_eq!(studio.renderers.each_ref().map(|renderer| renderer.tally().draw_calls), [draw_calls; 2]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_tint_pales_half_clear_pixels_as_tileds_does() {
    let over = RgbaImage::from_fn(2, 1, |x, _| Rgba([100, 100, 100, [255, 128][x as usize]]));
    let layer = r##"<imagelayer tintcolor="#ff8000"><image source="over.png"/></imagelayer>"##;
    for shot in Studio::open().shoot(&mut map(layer, paint(2, 1, |_, _| BLACK), over, "")) {
        assert_near(&shot, 1, "tint", |x, _| [[100, 50, 0], [89, 45, 0]][x as usize]);
    }
}
