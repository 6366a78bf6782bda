//! Text: sharpness, letters, fonts, alignment and wrapping.

use super::*;

pub fn sign() -> Played {
    let level = r#"Level(size: (100, 40), sprites: {"sign": (text: "Żółw {1 + 1}", font_size: 20)},
        place: [(sprite: "sign", at: (50, 20))])"#;
    Played::new(level, &[])
}

/// One caption with these fields, at the top left of a small view.
fn caption(studio: &mut Studio, fields: &str) -> [Shot; 2] {
    let level = format!(
        r#"Level(size: (160, 90), sprites: {{"words": (anchor: TopLeft, font_size: 20, {fields})}},
            place: [(sprite: "words", at: (10, 10))])"#
    );
    studio.shoot(&mut Played::new(&level, &[]))
}

/// The left and right of the ink in these rows.
fn span(shot: &Shot, rows: std::ops::Range<u32>) -> [u32; 2] {
    let inked = || {
        shot.pixels().filter(|(place, colour)| rows.contains(&place.y) && *colour != BLACK).map(|(place, _)| place.x)
    };
    [inked().min().unwrap(), inked().max().unwrap() + 1]
}

#[test]
#[ignore = "needs a graphics adapter"]
fn text_is_as_crisp_in_a_large_window_as_in_a_small_one() {
    let (mut game, mut studio) = (sign(), Studio::open());
    let shots = studio.shoot(&mut game).into_iter().zip(studio.capture(&game.scene(), (800, 320)));
    for (small, large) in shots {
        let [left, _, right, _] = small.extent(|colour| colour != BLACK).unwrap();
        assert!(right - left > 60 && (left + right).abs_diff(100) <= 2, "from {left} to {right}");
        assert!((large.light() / small.light() / 64.0 - 1.0).abs() < 0.05);
        // Edges are eight times as long. Magnified, they would also be eight times as wide.
        let [few, many] = [small, large].map(|shot| shot.count(|colour| colour != BLACK && colour != WHITE));
        assert!(many < few * 10, "{few} soft pixels became {many}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn every_polish_letter_has_a_glyph_of_its_own() {
    let (mut studio, mut seen) = (Studio::open(), Vec::new());
    for letter in "acelnoszACELNOSZąćęłńóśźżĄĆĘŁŃÓŚŹŻ\u{e000}".chars() {
        let shots = caption(&mut studio, &format!(r#"text: "{letter}""#));
        assert!(shots[0] == shots[1] && !seen.contains(&shots), "{letter}");
        seen.push(shots);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_short_line_is_aligned_under_a_long_one() {
    let mut studio = Studio::open();
    for (align, share) in [("Left", 0.0), ("Center", 0.5), ("Right", 1.0)] {
        for shot in caption(&mut studio, &format!(r#"text: "HHHHHHHH\nHH", align: {align}"#)) {
            let [long, short] = [10..33, 34..57].map(|rows| span(&shot, rows).map(|x| x as f32));
            let point = |[left, right]: [f32; 2]| left + (right - left) * share;
            assert!((point(long) - point(short)).abs() <= 1.0, "{align}: {long:?} over {short:?}");
        }
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn wrapped_text_is_drawn_as_if_it_had_newlines() {
    let mut studio = Studio::open();
    let wrapped = caption(&mut studio, r#"text: "one two three four", wrap: 90"#);
    assert!(wrapped == caption(&mut studio, r#"text: "one two\nthree\nfour""#));
    assert!(wrapped.iter().all(|shot| span(shot, 57..80)[1] > 40));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_font_of_the_levels_own_is_used() {
    let folder = Folder::new();
    let font = folder.write("mono.ttf", epaint_default_fonts::HACK_REGULAR);
    let mut studio = Studio::open();
    let mut widths = |fields: &str| {
        ["|iiii|", "|MMMM|"]
            .map(|text| caption(&mut studio, &format!("text: {text:?}, {fields}")).map(|shot| span(&shot, 0..90)))
    };
    let ([narrow, wide], [fixed, same]) = (widths(""), widths(&format!("font: {font:?}")));
    assert!(narrow != wide && fixed == same);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn text_takes_its_colour_and_turns_and_reaches_in_from_outside() {
    let level = r#"Level(size: (40, 60), sprites: {"words": (text: "HHHHHHHHHHHH", font_size: 30, anchor: Left, color: "red")},
        place: [(sprite: "words", at: (20, -200), angle: 90)])"#;
    for shot in shoot(level, &[]) {
        let [left, top, right, bottom] = shot.extent_of(RED).unwrap();
        assert!((19..=24).contains(&(right - left)) && top < 8 && bottom > 52, "{left} {top} {right} {bottom}");
    }
}
