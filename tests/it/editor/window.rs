//! Design mode in the real window.

use std::fs;

use crate::desktop::Desktop;
use crate::program::outcome;
use crate::support::shipped;

const PANEL: [u8; 3] = [0x17, 0x18, 0x28];
const GRIP: [u8; 3] = [0xff, 0xd8, 0x4d];

/// Between the panels a view of 800 x 600 px is shown at 0.7 of its size, with its middle at (280, 278). So a px of this
/// ship is 3.5 points, and its hitbox starts at x = 238.
const SHIP: &str = r#"// A ship.
Level(
    sprites: {
        "ship": (
            image: "ship.png", sheet: (104, 48), scale: 5, /* large */
            collider: Box(trim: (left: 40)),   // the flame, 40 px, is harmless
        ),
    },
    place: [(sprite: "ship", at: (400, 300))],
)
"#;

fn open_design_mode(desktop: &Desktop) {
    desktop.xdotool("key F2");
    desktop.until_pixel((795, 3), PANEL);
}

/// Plays `level`, and drags the left edge of the ship's hitbox in by 8 px.
fn drag_the_edge(level: &str) -> Desktop {
    let mut desktop = Desktop::new();
    desktop.write("ship.png", fs::read(shipped("assets/asteroids/ship.png")).unwrap());
    desktop.write("level.ron", level);
    desktop.play("level.ron");
    open_design_mode(&desktop);
    desktop.xdotool("mousemove 330 300 click 1");
    desktop.until_pixel((238, 240), GRIP);
    desktop.xdotool("mousemove 238 240 mousedown 1 mousemove 250 244 mousemove 266 250 mouseup 1 mousemove 20 100");
    desktop.until_pixel((266, 240), GRIP);
    desktop
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn dragging_the_hitbox_and_saving_changes_only_that_number() {
    let level = SHIP.replace('\n', "\r\n");
    let desktop = drag_the_edge(&level);
    assert_eq!(desktop.read("level.ron"), level);
    desktop.xdotool("key ctrl+s");
    desktop.until_said("Saved level.ron");
    assert_eq!(desktop.read("level.ron"), level.replace("left: 40", "left: 48"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn quitting_asks_first_and_a_file_saved_meanwhile_keeps_its_changes() {
    let mut desktop = drag_the_edge(SHIP);
    let theirs = SHIP.replace("A ship.", "The ship.");
    desktop.write("level.ron", &theirs);
    desktop.until_said("Reloaded level.ron");
    desktop.xdotool("key F2 Escape");
    save_when_asked(&mut desktop);
    assert_eq!(desktop.read("level.ron"), theirs.replace("left: 40", "left: 48"));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn ctrl_c_asks_first_too() {
    let mut desktop = drag_the_edge(SHIP);
    desktop.signal("INT");
    desktop.until_said("unsaved edits");
    save_when_asked(&mut desktop);
    assert_eq!(desktop.read("level.ron"), SHIP.replace("left: 40", "left: 48"));
}

fn save_when_asked(desktop: &mut Desktop) {
    // The question dims the panels, and its Save button is the only grip in the middle that stays bright.
    desktop.until("the question", || {
        let screen = desktop.screen();
        screen[(795, 3)].0 != PANEL && (400..600).any(|x| (300..360).any(|y| screen[(x, y)].0 == GRIP))
    });
    desktop.xdotool("key Return");
    assert!(desktop.exit_status().success(), "{}", desktop.terminal());
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_hit_is_rewound_and_replayed_and_the_recording_follows() {
    let level = r#"Level(
        sprites: {
            "ball": (collider: Circle(radius: 10), velocity: (600, 0), rules: [
                (on: Enter("wall"), do: [Log("hit by {self.x}"), Destroy(Self)]),
            ]),
            "wall": (collider: Box(size: (20, 600))),
        },
        place: [(sprite: "ball", at: (5, 300)), (sprite: "wall", at: (300, 300))],
        rules: [(on: After(1), do: [Log("later")])],
    )"#;
    let mut desktop = Desktop::new();
    desktop.write("level.ron", level);
    desktop.play("level.ron --record played.ron --state state.json");
    desktop.until_said("later");
    open_design_mode(&desktop);
    desktop.xdotool("key Prior");
    // The ball is back, at x = 275, a tick before the hit.
    desktop.until_pixel((192, 278), [255; 3]);
    desktop.xdotool("key period");
    desktop.until("the hit again", || desktop.terminal().matches("hit by 285").count() == 2);
    desktop.xdotool("key F2");
    desktop.until("the game to play on", || desktop.terminal().matches("later").count() == 2);
    desktop.quit();

    let state = desktop.json("state.json");
    let replay = format!("run level.ron --input played.ron --ticks {} --state -", state["tick"]);
    let (status, replayed, errors) = outcome(&mut desktop.duszek(&replay));
    assert_eq!(status, 0, "{errors}");
    assert_eq!(serde_json::from_str::<serde_json::Value>(&replayed).unwrap(), state);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_pack_has_no_design_mode() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", r#"Level(rules: [(on: Pressed("fire"), do: [Log("fired")])])"#);
    assert_eq!(outcome(&mut desktop.duszek("pack level.ron -o game.pack")).0, 0);
    desktop.play("game.pack");
    // Design mode would pause the game, and take the key.
    desktop.xdotool("key F2 x");
    desktop.until_said("fired");
    desktop.quit();
}
