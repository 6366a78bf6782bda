//! Editing files under a real window.

use std::fs::{self, File};
use std::io::{Cursor, Write};
use std::thread::sleep;
use std::time::Duration;

use image::{ImageFormat, Rgb, RgbImage};

use crate::desktop::{Desktop, RED};

const GREEN: [u8; 3] = [0, 255, 0];
const BLUE: [u8; 3] = [0, 0, 255];

/// Where the ship starts, and where a click has taken it.
const START: (u32, u32) = (50, 250);
const SHIP: (u32, u32) = (300, 200);
/// A pixel of the background that the error panel covers.
const SKY: (u32, u32) = (370, 17);
/// One that the notice covers, for a while.
const NOTICE: (u32, u32) = (20, 275);

const SHIP_PART: &str = r#"// A file cut short after this comment must not pass for one with no sprites.
Level(sprites: {
    "ship": (image: "ship.png", rules: [
        (on: Pressed("click"), do: [Set("self.x", "mouse.x"), Set("self.y", "mouse.y"), Add("score", 300)]),
    ]),
}, place: [(sprite: "ship", at: (50, 250))])"#;

fn level([red, green, blue]: [u8; 3]) -> String {
    let background = format!("rgb({red}, {green}, {blue})");
    format!(r#"Level(size: (400, 300), background: "{background}", include: ["ship.ron"], vars: {{ "score": 0 }})"#)
}

fn png(colour: [u8; 3]) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    RgbImage::from_pixel(16, 16, Rgb(colour)).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

fn project() -> Desktop {
    let desktop = Desktop::new();
    desktop.write("level.ron", level(BLUE));
    desktop.write("ship.ron", SHIP_PART);
    desktop.write("ship.png", png(RED));
    desktop
}

/// Plays until there is state to lose, does `edit`, and expects the state to be kept.
fn keeps_state(edit: impl FnOnce(&Desktop)) {
    let mut desktop = project();
    desktop.play("level.ron --state state.json");
    desktop.until_pixel(START, RED);
    desktop.xdotool("mousemove 300 200 click 1");
    desktop.until_pixel(SHIP, RED);
    edit(&desktop);
    desktop.quit();
    let state = desktop.json("state.json");
    let ship = &state["entities"][0];
    let kept = [&state["vars"]["score"], &ship["id"], &ship["x"], &ship["y"]].map(|value| value.as_f64().unwrap());
    assert_eq!(kept, [300.0, 0.0, 300.0, 200.0], "{state}");
}

/// Truncates a file, and writes it in two parts with pauses before them.
fn write_slowly(desktop: &Desktop, name: &str, (first, rest): (&[u8], &[u8]), pause_ms: u64) {
    let mut file = File::create(desktop.path(name)).unwrap();
    for part in [first, rest] {
        sleep(Duration::from_millis(pause_ms));
        file.write_all(part).unwrap();
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn saves_by_rename_apply_and_are_announced() {
    keeps_state(|desktop| {
        for colour in [GREEN, BLUE, GREEN] {
            desktop.write("level.tmp", level(colour));
            fs::rename(desktop.path("level.tmp"), desktop.path("level.ron")).unwrap();
            desktop.until_pixel(SKY, colour);
        }
        desktop.until_said("Reloaded level.ron");
        desktop.until_pixel(NOTICE, GREEN);
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_deleted_picture_is_an_error_until_it_is_restored() {
    keeps_state(|desktop| {
        fs::remove_file(desktop.path("ship.png")).unwrap();
        desktop.until_said("cannot find `ship.png`");
        desktop.until("the error panel", || desktop.screen()[SKY].0 != BLUE);
        desktop.until_pixel(SHIP, RED);
        desktop.write("ship.png", png(GREEN));
        desktop.until_pixel(SHIP, GREEN);
        desktop.until_pixel(SKY, BLUE);
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn empty_and_half_written_files_cost_nothing() {
    keeps_state(|desktop| {
        for (pause_ms, sky, ship) in [(50, RED, GREEN), (400, BLUE, RED)] {
            write_slowly(
                desktop,
                "ship.ron",
                SHIP_PART.as_bytes().split_at(SHIP_PART.find("Level").unwrap()),
                pause_ms,
            );
            write_slowly(desktop, "level.ron", level(sky).as_bytes().split_at(40), pause_ms);
            desktop.until_pixel(SKY, sky);
            write_slowly(desktop, "ship.png", png(ship).split_at(50), pause_ms);
            desktop.until_pixel(SHIP, ship);
        }
    });
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_level_broken_at_start_opens_on_its_error_and_starts_when_fixed() {
    let mut desktop = project();
    desktop.write("level.ron", "Level(size: (400, 300)");
    desktop.write("ship.ron", SHIP_PART.replace("ship.png", "art/new/ship.png"));
    desktop.play("level.ron");
    desktop.until_said("level.ron:1:");
    desktop.until("the error panel", || desktop.screen()[SKY].0 != [0; 3]);

    desktop.write("level.ron", level(BLUE));
    desktop.until_said("ship.ron:3:");
    fs::create_dir_all(desktop.path("art/new")).unwrap();
    desktop.write("art/new/ship.png", png(RED));
    desktop.until_pixel(START, RED);
    desktop.until_pixel(SKY, BLUE);
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn leaving_a_level_that_never_started_is_a_failure() {
    let mut desktop = project();
    desktop.write("level.ron", "Level(");
    desktop.play("level.ron");
    desktop.xdotool("key Escape");
    assert_eq!(desktop.exit_status().code(), Some(1));
    assert_eq!(desktop.finish(desktop.duszek("missing.ron")), Some(1));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_colour_is_removed_a_wall_moved_and_a_sprite_removed_in_mid_contact() {
    let mut desktop = Desktop::new();
    let mut level = r#"Level(size: (400, 300), sprites: {
        "hero": (collider: Box(size: (20, 20)), color: "red", z: 1, rules: [(on: Exit("thing"), do: [Log("parted")])]),
        "wall": (collider: Box(size: (20, 20)), color: "blue", tags: ["thing"]),
        "mud": (collider: Box(size: (60, 60)), color: "lime", tags: ["thing"]),
    }, place: [(sprite: "hero", at: (50, 150)), (sprite: "wall", at: (200, 150)), (sprite: "mud", at: (50, 150))])"#
        .to_owned();
    desktop.write("level.ron", &level);
    desktop.play("level.ron");
    desktop.until_pixel((75, 150), GREEN);
    for (from, to, pixel, colour) in [
        (r#"color: "red", "#, "", (50, 150), [255; 3]),
        ("(200, 150)", "(300, 150)", (300, 150), BLUE),
        (r#", (sprite: "mud", at: (50, 150))"#, "", (75, 150), [0; 3]),
    ] {
        level = level.replace(from, to);
        level = if level.contains("sprite: \"mud") { level } else { level.replace("\"mud\":", "//") };
        desktop.write("level.ron", &level);
        desktop.until_pixel(pixel, colour);
    }
    desktop.until_said("parted");
    desktop.quit();
    assert_eq!(desktop.terminal().matches("parted").count(), 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn ten_unchanged_saves_and_an_inserted_placement_bring_no_coin_back() {
    let mut desktop = Desktop::new();
    let level = r#"Level(size: (400, 300), sprites: {
        "coin": (collider: Circle(radius: 9), color: "red", rules: [
            (on: Pressed("click"), when: "overlaps(mouse)", do: [Destroy(Self), Log("collected")]),
        ]),
    }, place: [(sprite: "coin", at: (100, 150)), (sprite: "coin", at: (200, 150))])"#;
    desktop.write("level.ron", level);
    desktop.play("level.ron --state state.json");
    desktop.until_pixel((100, 150), RED);
    desktop.xdotool("mousemove 100 150 click 1");
    desktop.until_said("collected");
    for _ in 0..10 {
        let reloads = desktop.terminal().matches("Reloaded").count();
        desktop.write("level.ron", level);
        desktop.until("a reload", || desktop.terminal().matches("Reloaded").count() > reloads);
    }
    desktop.write("level.ron", level.replace("place: [", r#"place: [(sprite: "coin", at: (300, 150)), "#));
    desktop.until_pixel((300, 150), RED);
    desktop.quit();
    let state = desktop.json("state.json");
    let coins: Vec<_> = state["entities"].as_array().unwrap().iter().map(|coin| coin["x"].as_f64().unwrap()).collect();
    assert_eq!(coins, [200.0, 300.0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn two_mistakes_are_told_at_once_while_the_game_runs_on() {
    keeps_state(|desktop| {
        let mistaken =
            SHIP_PART.replace("image:", "collider: Circle(raduis: 8), image:").replace("e: \"ship\",", "e: \"shpi\",");
        desktop.write("ship.ron", mistaken);
        ["ship.ron:3:", "`radius`", "ship.ron:6:", "`ship`"].into_iter().for_each(|words| desktop.until_said(words));
        desktop.until("the error panel", || desktop.screen()[SKY].0 != BLUE);
        desktop.write("ship.ron", SHIP_PART);
        desktop.until_pixel(SKY, BLUE);
    });
}
