//! Recording and replaying in a real window.

use duszek::{InputEvent, Playthrough};

use crate::desktop::{Desktop, LEVEL, RED, playing};
use crate::program::{duszek, outcome};
use crate::support::{GAMES, load, random_input, shipped};

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_recording_replays_headless_and_in_the_window() {
    let mut desktop = playing("level.ron");
    desktop.xdotool("key space");
    desktop.until_said("shot 1");
    desktop.quit();

    desktop.play("level.ron --record game.ron --state played.json");
    desktop.xdotool("key space key F5 keydown s key space mousemove 333 77 click 1");
    desktop.until_pixel((333, 290), RED);
    desktop.quit();
    let played = desktop.json("played.json");
    assert_eq!(played["vars"]["best"], 3);

    let replay = format!("run level.ron --input game.ron --ticks {} --state replayed.json", played["tick"]);
    let output = desktop.duszek(&replay).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    assert_eq!(desktop.json("replayed.json"), played);

    desktop.xdotool("keyup s");
    desktop.play("level.ron --input game.ron");
    desktop.until_said("best is 1");
    desktop.until_said("The replay has ended");
    desktop.until_pixel((333, 290), RED);
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_killed_game_leaves_a_recording_that_tells_when_the_level_has_changed() {
    let mut desktop = playing("level.ron --record game.ron");
    desktop.xdotool("key space");
    desktop.until("a hash after the shot", || {
        desktop.read("game.ron").split("release").skip(1).any(|rest| rest.contains("hash"))
    });
    desktop.kill();
    let output = desktop.duszek("run level.ron --input game.ron --ticks 4000").output().unwrap();
    assert!(output.status.success() && String::from_utf8_lossy(&output.stderr).contains("shot 1"), "{output:?}");

    desktop.write("level.ron", LEVEL.replace("at: (50, 50)", "at: (51, 50)"));
    desktop.play("level.ron --input game.ron");
    desktop.until_said("tick 30");
    desktop.xdotool("key Escape");
    assert_eq!(desktop.exit_status().code(), Some(1));
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn an_output_that_cannot_be_made_or_would_destroy_an_input_is_refused_before_play() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    desktop.write("input.ron", "Input()");
    for (options, refusal) in [
        ("--record nowhere/game.ron", "cannot record"),
        ("--state nowhere/state.json", "cannot write"),
        ("--record ./level.ron", "would destroy"),
        ("--state level.ron", "would destroy"),
        ("--input input.ron --record input.ron", "would destroy"),
        ("--input missing.ron", "cannot find"),
    ] {
        assert_eq!(desktop.finish(desktop.duszek(&format!("level.ron {options}"))), Some(1));
        assert!(desktop.terminal().contains(refusal), "{}", desktop.terminal());
    }
    assert_eq!([desktop.read("level.ron"), desktop.read("input.ron")], [LEVEL, "Input()"]);
}

/// Plays a shipped game blindly and without a window. Returns a recording with the hash of every tick.
fn recording_of(game: &str, ticks: usize) -> String {
    let mut play = Playthrough::new(load(&shipped(&format!("levels/{game}.ron"))), 5, &[]);
    let mut lines = String::new();
    for events in [vec![InputEvent::Press("start".into())]].into_iter().chain(random_input(5)).take(ticks) {
        let mut known = |event: &InputEvent| match event {
            InputEvent::Press(action) | InputEvent::Release(action) => {
                play.evaluate(&format!("held({action})")).is_ok()
            }
            _ => true,
        };
        let events: Vec<_> = events.into_iter().filter(|event| known(event)).collect();
        for event in &events {
            let field = match event {
                InputEvent::Press(action) => format!("press: {action:?}"),
                InputEvent::Release(action) => format!("release: {action:?}"),
                InputEvent::Mouse(at) => format!("mouse: ({}, {})", at.x, at.y),
                other => panic!("{other:?}"),
            };
            lines += &format!("(tick: {}, {field}),\n", play.ticks());
        }
        play.tick(&events);
        lines += &format!("(tick: {}, hash: \"{:x}\"),\n", play.ticks(), play.hash());
    }
    format!("Input(version: 1, seed: 5, events: [{lines}])")
}

#[test]
#[ignore = "needs Xvfb, xdotool, xrandr and a graphics adapter"]
fn every_shipped_game_has_the_same_hash_at_every_tick_at_30_and_144_frames_a_second() {
    let mut desktops = [30, 144].map(|hertz| {
        let desktop = Desktop::new();
        desktop.refresh_at(hertz);
        desktop
    });
    for game in GAMES {
        let recording = recording_of(game, 120);
        for desktop in &mut desktops {
            desktop.write("game.ron", &recording);
            let mut command = desktop.duszek("--input game.ron");
            command.arg(shipped(&format!("levels/{game}.ron")));
            desktop.start(command);
            // Few enough pixels for a software rasteriser to keep up.
            desktop.xdotool("windowsize WINDOW 80 60");
            desktop.until_said("The replay has ended");
            desktop.quit();
        }
    }
}

const VERSION_1: &str = "tests/fixtures/recording-version-1.ron";
const ITS_LEVEL: &str = "tests/fixtures/recorded-level.ron";

#[test]
fn a_recording_of_version_1_still_replays() {
    let (status, state, told) =
        outcome(duszek().args(["run", ITS_LEVEL, "--input", VERSION_1, "--ticks=99", "--state=-"]));
    assert_eq!((status, told.as_str()), (0, ""));
    let state: serde_json::Value = serde_json::from_str(&state).unwrap();
    let ending = [&state["tick"], &state["vars"]["best"], &state["entities"][0]["x"], &state["entities"][0]["y"]];
    assert_eq!(ending.map(|value| value.as_f64().unwrap()), [71.0, 121.0, 300.5, 210.0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn version_1_is_still_what_is_written() {
    let mut desktop = Desktop::new();
    let mut command = desktop.duszek("--record again.ron --input");
    command.args([VERSION_1, ITS_LEVEL].map(shipped));
    assert_eq!(desktop.finish(command), Some(0));
    assert!(desktop.read("again.ron").lines().eq(std::fs::read_to_string(shipped(VERSION_1)).unwrap().lines()));
}
