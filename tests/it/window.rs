//! Playing in a real window: keys, the mouse, sizes, and what is said where there can be none.

use std::fs;

use crate::desktop::{Desktop, LEVEL, RED, playing};

const BLACK: [u8; 3] = [0, 0, 0];

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn the_built_in_ship_is_steered_by_key_and_esc_quits() {
    let mut desktop = Desktop::new();
    desktop.play("--seed 1 --state state.json");
    desktop.until("the first frame", || desktop.screen()[(400, 300)].0 != BLACK);
    let bright_at_the_right_edge = |desktop: &Desktop| {
        let screen = desktop.screen();
        let area = (730..800).flat_map(|x| (285..315).map(move |y| (x, y)));
        area.filter(|&at| screen[at].0.iter().any(|&channel| channel > 160)).count()
    };
    desktop.xdotool("key Return keydown d");
    desktop.until("the ship to arrive", || bright_at_the_right_edge(&desktop) > 700);
    desktop.quit();
    let state = desktop.json("state.json");
    let ship = state["entities"].as_array().unwrap().iter().find(|entity| entity["sprite"] == "ship").unwrap();
    assert!(ship["x"].as_f64().unwrap() > 650.0 && ship["y"] == 300, "{ship}");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn it_plays_on_opengl_too() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL.replace("\"red\"", "\"#808080\""));
    let mut command = desktop.duszek("level.ron");
    command.env("WGPU_BACKEND", "gl");
    desktop.start(command);
    desktop.until_pixel((50, 50), [128; 3]);
    desktop.quit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn each_of_many_brief_presses_counts_once() {
    let mut desktop = playing("level.ron --state state.json");
    desktop.xdotool("key --delay 2 space x space x space x space x space x");
    desktop.until_said("shot 10");
    desktop.quit();
    assert_eq!(desktop.json("state.json")["vars"]["shots"], 10);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn without_the_focus_keys_are_released_and_the_game_runs_on() {
    let desktop = playing("level.ron");
    desktop.xdotool("keydown Right");
    desktop.until_pixel((390, 50), RED);
    desktop.xdotool("windowunmap --sync WINDOW");
    desktop.until_said("let go");
    let seconds = || desktop.terminal().matches("a second passed").count();
    let before = seconds();
    desktop.until("another second", || seconds() > before);
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.until_pixel((390, 50), RED);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn the_mouse_hits_the_same_point_after_any_resizing() {
    let mut desktop = playing("level.ron --state state.json");
    desktop.xdotool("windowsize --sync WINDOW 1 1");
    desktop.until_said("a second passed");
    // Half the size, between bars of 300 px.
    desktop.xdotool("windowsize --sync WINDOW 800 150");
    desktop.until_pixel((325, 25), RED);
    desktop.xdotool("mousemove 450 100 click 1");
    desktop.until_pixel((450, 100), RED);
    desktop.quit();
    let hero = &desktop.json("state.json")["entities"][0];
    assert_eq!([&hero["x"], &hero["y"]].map(|at| at.as_f64().unwrap()), [300.0, 200.0]);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn f1_shows_hitboxes_and_f5_restarts() {
    let desktop = playing("level.ron");
    let plain = desktop.screen();
    desktop.xdotool("key F1");
    desktop.until("hitboxes", || desktop.screen() != plain);
    desktop.xdotool("key F1");
    desktop.until("no hitboxes", || desktop.screen() == plain);
    desktop.xdotool("mousemove 300 200 click 1");
    desktop.until_pixel((50, 50), BLACK);
    desktop.xdotool("key F5");
    desktop.until_pixel((50, 50), RED);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_level_may_take_esc_for_itself() {
    let mut desktop = Desktop::new();
    let rules = r#"(on: Pressed("menu"), do: [Log("menu")]), (on: Pressed("fire"), do: [Log("still here"), Quit])"#;
    desktop.write("level.ron", format!(r#"Level(controls: {{ "menu": [Escape] }}, rules: [{rules}])"#));
    desktop.play("level.ron");
    desktop.xdotool("key Escape");
    desktop.until_said("menu");
    desktop.xdotool("key space");
    assert!(desktop.exit_status().success());
    assert!(desktop.terminal().contains("still here"));
}

#[test]
#[ignore = "needs Xvfb and a graphics adapter"]
fn bench_times_frames_in_a_window() {
    let desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    let output = desktop.duszek("bench level.ron --window --ticks 20 --json").output().unwrap();
    let report: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let [tick, cpu, frame] = ["tick_ms", "cpu_ms", "frame_ms"].map(|name| report[name].as_f64().unwrap());
    assert!(tick <= cpu && cpu < frame, "{report}");
}

#[test]
#[ignore = "needs Xvfb, xdotool, openbox and a graphics adapter"]
fn f11_fills_the_screen_and_a_minimised_game_runs_on() {
    let mut desktop = Desktop::new();
    desktop.manage();
    desktop.write("level.ron", LEVEL);
    desktop.play("level.ron");
    desktop.xdotool("key F11");
    desktop.until_pixel((100, 100), RED);
    desktop.xdotool("windowminimize --sync WINDOW");
    desktop.until_pixel((100, 100), BLACK);
    let seconds = desktop.terminal().matches("a second passed").count();
    desktop.until("another second", || desktop.terminal().matches("a second passed").count() > seconds);
    desktop.xdotool("windowactivate --sync WINDOW");
    desktop.until_pixel((100, 100), RED);
    desktop.xdotool("key F11");
    desktop.until("the old size", || desktop.xdotool("getwindowgeometry WINDOW").contains("400x300"));
    // The window manager asks the window to close.
    desktop.xdotool("key alt+F4");
    assert!(desktop.exit_status().success(), "{}", desktop.terminal());
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn on_a_scaled_display_the_view_is_magnified_and_the_mouse_still_hits() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    let mut command = desktop.duszek("level.ron");
    command.env("WINIT_X11_SCALE_FACTOR", "2");
    desktop.start(command);
    desktop.until_pixel((118, 118), RED);
    desktop.xdotool("mousemove 700 500 click 1");
    desktop.until_pixel((718, 518), RED);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_pack_and_a_standalone_game_play_without_their_sources() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    for options in ["-o game.pack", "-o game --standalone"] {
        assert_eq!(desktop.finish(desktop.duszek(&format!("pack level.ron {options}"))), Some(0));
    }
    fs::remove_file(desktop.path("level.ron")).unwrap();
    for (best, command) in
        [desktop.duszek("game.pack"), desktop.command(desktop.path("game"), "")].into_iter().enumerate()
    {
        desktop.start(command);
        desktop.until_pixel((50, 50), RED);
        desktop.until_said(&format!("best is {best}"));
        let plain = desktop.screen();
        // In design mode a click would not reach the game.
        desktop.xdotool("key F2 space mousemove 300 200 click 1");
        desktop.until_pixel((300, 200), RED);
        desktop.xdotool("mousemove 50 50 click 1");
        desktop.until("the game and nothing else", || desktop.screen() == plain);
        desktop.quit();
    }
}

#[test]
#[ignore = "needs Xvfb and a graphics adapter"]
fn with_no_display_or_adapter_it_gives_a_command_that_makes_a_picture() {
    let mut desktop = Desktop::new();
    desktop.write("level.ron", LEVEL);
    for (variable, value, missing) in [("WGPU_BACKEND", "metal", "no graphics adapter"), ("DISPLAY", "", "no display")]
    {
        let mut command = desktop.duszek("level.ron");
        command.env(variable, value);
        assert_eq!(desktop.finish(command), Some(1));
        let said = desktop.terminal();
        assert!(said.contains(missing) && said.contains("duszek run level.ron --ticks"), "{said}");
    }
    let mut advised = desktop.duszek(desktop.terminal().rsplit_once("duszek ").unwrap().1);
    advised.env_remove("DISPLAY");
    assert_eq!(desktop.finish(advised), Some(0));
    assert_eq!(image::open(desktop.path("shot.png")).unwrap().to_rgb8()[(50, 50)].0, RED);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_signal_or_a_destroyed_window_ends_the_game_as_tidily_as_esc() {
    let endings: [fn(&Desktop); 3] =
        [|it| it.signal("INT"), |it| it.signal("TERM"), |it| _ = it.xdotool("windowclose WINDOW")];
    for end in endings {
        let mut desktop = playing("level.ron --state state.json --record game.ron");
        end(&desktop);
        assert!(desktop.exit_status().success(), "{}", desktop.terminal());
        let last_line = format!("hash: {}),\n    ],\n)\n", desktop.json("state.json")["hash"]);
        assert!(desktop.read("game.ron").ends_with(&last_line), "{}", desktop.read("game.ron"));
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_mouse_that_has_not_moved_points_into_the_next_levels_view() {
    let mut desktop = Desktop::new();
    let rules = r#"(on: Start, do: [Log("ready")]), (on: Becomes("mouse.x == 600"), do: [GoTo("small.ron")])"#;
    desktop.write("large.ron", format!("(rules: [{rules}])"));
    desktop
        .write("small.ron", r#"(size: (400, 300), rules: [(on: After(0.2), do: [Log("at {mouse.x}, {mouse.y}")])])"#);
    desktop.play("large.ron");
    desktop.until_said("ready");
    desktop.xdotool("mousemove 600 400");
    desktop.until_said("at 300, 200");
}
