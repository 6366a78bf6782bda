//! `new`, GIFs, and what any command does with a user's files and with a stranger's.

use image::AnimationDecoder;

use super::*;

#[test]
fn a_new_game_plays_at_once_and_nothing_is_overwritten() {
    let shelf = Shelf::new();
    assert!(shelf.output("new gry/żółw").contains("game.ron"));
    assert!(shelf.output("check gry/żółw/game.ron").contains("0 errors, 0 warnings"));
    shelf.output("run gry/żółw/game.ron --ticks 600");

    shelf.put("mine/star.png", "my star").fails("new mine", &["star.png", "already exists"]);
    assert_eq!((shelf.read("mine/star.png"), shelf.path("mine").read_dir().unwrap().count()), (b"my star".into(), 1));
    shelf.fails("new mine/star.png", &["cannot write"]);
}

#[test]
fn no_output_replaces_an_input() {
    let (shelf, picture) = (Shelf::new(), png(1, &[RED]));
    shelf.put("a.ron", r#"(sprites: {"a": (image: "a.png")})"#).put("a.png", &picture).put("in.ron", "Input()");
    shelf.put("notes.txt", "mine").put("sub/other", "").output("pack a.ron -o pack");
    std::fs::hard_link(shelf.path("a.png"), shelf.path("linked.png")).unwrap();
    let contents = || ["a.ron", "a.png", "in.ron", "pack", "notes.txt"].map(|name| shelf.read(name));
    let before = contents();
    for words in [
        "run a.ron --ticks 1 --state a.ron",
        "run a.ron --ticks 1 --screenshot sub/../a.png",
        "run a.ron --ticks 1 --record-gif linked.png",
        "run a.ron --ticks 1 --input in.ron --state ./in.ron",
        "run pack --ticks 1 --state pack",
        "fit a.png --compare a.png",
        "pack a.ron -o a.ron",
        "pack pack -o pack --standalone",
    ] {
        shelf.fails(words, &["would destroy"]);
    }
    shelf.fails("pack a.ron -o notes.txt", &["not a pack"]);
    assert_eq!(contents(), before);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gif_shows_every_second_tick_at_the_games_pace() {
    let shelf = Shelf::new();
    let shades = RgbaImage::from_fn(32, 32, |x, y| Rgba([8 * x as u8, 8 * y as u8, 99, 255]));
    shelf.put("shades.png", encode(shades, ImageFormat::Png));
    // Few colours are kept exactly, and many nearly.
    for (fields, tolerance) in [(r#"collider: Box(size: (8, 8)), color: "gold""#, 0), (r#"image: "shades.png""#, 32)] {
        let sprite = format!(r#"({fields}, velocity: (60, 0), rules: [(on: After(0.4), do: [Set("self.vx", 0)])])"#);
        shelf.put(
            "a.ron",
            format!(r#"(size: (64, 48), sprites: {{"a": {sprite}}}, place: [(sprite: "a", at: (16, 24))])"#),
        );
        shelf.output("run a.ron --ticks 58 --record-gif a.gif");
        let decoder = image::codecs::gif::GifDecoder::new(Cursor::new(shelf.read("a.gif"))).unwrap();
        let frames = decoder.into_frames().collect_frames().unwrap();
        let length: std::time::Duration = frames.iter().map(|frame| std::time::Duration::from(frame.delay())).sum();
        assert_eq!((frames.len(), length.as_millis()), (30, 1000));
        for index in [0, 7, 29] {
            shelf.output(&format!("run a.ron --ticks {} --screenshot a.png", 2 * index));
            let (filmed, shot) = (frames[index].buffer().iter(), shelf.pixels("a.png"));
            let worst = filmed.zip(shot.as_flattened()).map(|(a, b)| a.abs_diff(*b)).max();
            assert!(worst <= Some(tolerance), "{fields}: frame {index} is off by {worst:?}");
        }
    }
}

#[test]
#[cfg(target_os = "linux")]
#[ignore = "needs util-linux's `script`, for a terminal"]
fn progress_shows_on_a_terminal_and_nowhere_else() {
    let shelf = Shelf::new();
    assert_eq!(shelf.put("a.ron", "()").run("run a.ron --ticks 777"), (0, String::new(), String::new()));
    let mut terminal = std::process::Command::new("script");
    terminal.args(["--quiet", "--command", r#""$DUSZEK" run a.ron --ticks 777"#, "typescript"]);
    terminal.envs([("DUSZEK", env!("CARGO_BIN_EXE_duszek")), ("TERM", "xterm")]).current_dir(shelf.path(""));
    let (_, shown, _) = outcome(&mut terminal);
    assert!(shown.contains("/777"), "{shown}");
}

#[test]
#[cfg(target_os = "linux")]
fn a_strangers_files_are_refused_at_their_line_within_4_gib() {
    use base64::prelude::{BASE64_STANDARD, Engine};

    let shelf = shelf();
    let mut huge = png(1, &[RED]);
    huge[16..24].copy_from_slice(&[60_000_u32.to_be_bytes(); 2].concat());
    let mut checksum = flate2::Crc::new();
    checksum.update(&huge[12..29]);
    huge[29..33].copy_from_slice(&checksum.sum().to_be_bytes());
    // Eight gigabytes, in frames of a megabyte.
    let endless = BASE64_STANDARD.encode(zstd::encode_all(&vec![0; 1 << 20][..], 1).unwrap().repeat(8192));
    let layer = |side| {
        format!(
            r#"<layer width="{side}" height="{side}"><data encoding="base64" compression="zstd">{endless}</data></layer>"#
        )
    };
    shelf
        .put("huge.png", huge)
        .put("huge.svg", r#"<svg xmlns="http://www.w3.org/2000/svg" width="60000" height="60000"/>"#);
    shelf.put("endless.tmx", tmx("", &layer(2))).put("wide.tmx", tmx("", &layer(60_000)));
    shelf.put("cut.png", &png(1, &[RED])[..40]).put("lost.tmx", tmx("", "").replace("set.tsx", "sets.tsx"));
    let frame = [&b"GIF89a\x08\0\x08\0\x80\0\0"[..], &[0; 6], b",\0\0\0\0\x60\xEA\x60\xEA\0\x02\x02\x44\x01\0;"];
    let pattern = r#"<svg xmlns="http://www.w3.org/2000/svg" width="9" height="9"><rect width="9" height="9" fill="url(#p)"/>
        <pattern id="p" width="60000" height="60000" patternUnits="userSpaceOnUse"><rect width="9" height="9"/></pattern></svg>"#;
    let echoes = tmx("", &r#"<objectgroup name="&a;"/>"#.repeat(20_000));
    shelf.put("frame.gif", frame.concat()).put("pattern.svg", pattern);
    shelf.put("echoes.tmx", format!(r#"<!DOCTYPE map [<!ENTITY a "{}">]>{echoes}"#, "x".repeat(1 << 20)));
    shelf.put("map.tmj", "{}");
    assert!(std::process::Command::new("mkfifo").arg(shelf.path("pipe.png")).status().unwrap().success());

    for (name, told) in [
        ("huge.png", "limit of 16384"),
        ("huge.svg", "limit of 16384"),
        ("frame.gif", "limit"),
        ("pattern.svg", "limit of 2 GiB"),
        ("echoes.tmx", "limit of 256 MiB"),
        ("pipe.png", "not a regular file"),
        ("cut.png", "cut short"),
        ("endless.tmx", "more tiles than its size"),
        ("wide.tmx", "limit of 16777216 cells"),
        ("lost.tmx", "did you mean `art/set.tsx`"),
        ("map.tmj", "Save As"),
    ] {
        let field = match name.contains(".tm") {
            true => format!("maps: [Tiled({name:?})]"),
            false => format!(r#"sprites: {{"a": (image: {name:?})}}"#),
        };
        shelf.put("a.ron", format!("Level(\n{field})"));
        let mut capped = std::process::Command::new("sh");
        capped.args([
            "-c",
            r#"ulimit -v 4194304 && exec "$0" run a.ron --ticks 0 --threads 2"#,
            env!("CARGO_BIN_EXE_duszek"),
        ]);
        let (status, _, errors) = outcome(capped.current_dir(shelf.path("")));
        assert_eq!(status, 1, "{name}: {errors}");
        refused::<()>(Err(Problem::new(errors)), &[name, "a.ron:2:", told]);
    }
}
