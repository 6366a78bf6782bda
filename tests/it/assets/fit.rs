//! `duszek fit`

use super::*;

#[test]
fn every_line_printed_can_be_pasted() {
    let shelf = Shelf::new();
    shelf.put("ell.png", encode(ell(), ImageFormat::Png)).put("dot.png", png(1, &[RED]));
    shelf.put("specks.png", encode(drawn(|at| (at.x + at.y) % 2.0 == 0.0), ImageFormat::Png));
    for name in ["ell.png", "dot.png", "specks.png"] {
        let printed = shelf.output(&format!("fit {name} --compare fits.png"));
        assert_eq!(printed.matches("suggested").count(), 1, "{printed}");
        assert!(printed.matches("% missed").count() >= 5, "{printed}");
        for line in printed.lines() {
            shelf.folder.level(&format!("(sprites: {{\"a\": (image: {name:?},\n{line}\n)}})"));
        }
    }
    shelf.output("fit ell.png --compare fits.png");
    let pixels = shelf.pixels("fits.png");
    assert!(
        pixels.iter().any(|&[red, green, blue, _]| red > 200 && green > 100 && blue < 50),
        "false pixels are orange"
    );
    assert!(pixels.iter().any(|&[red, _, blue, _]| red < 100 && blue > 190), "missed pixels are blue");
}

#[test]
fn a_frame_is_picked_and_a_blank_one_is_refused() {
    let shelf = Shelf::new();
    shelf.put("two.png", png(2, &[CLEAR, RED]));
    assert!(shelf.output("fit two.png --sheet 1 1 --frame 1").contains("Box(size: (1, 1))"));
    shelf.fails("fit two.png --sheet 1 1", &["no solid pixels"]);
    shelf.fails("fit two.png --frame 1", &["no frame 1"]);
    shelf.fails("fit tow.png", &["did you mean `two.png`"]);
}
