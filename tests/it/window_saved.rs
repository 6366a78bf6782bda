//! `saved` vars from one run to the next.

use std::fs;
use std::path::PathBuf;

use crate::desktop::{Desktop, LEVEL, playing};

/// The file of the one game that has saved something.
fn save_file(desktop: &Desktop) -> PathBuf {
    let files = fs::read_dir(desktop.path("data/duszek/saved")).unwrap().map(|entry| entry.unwrap().path());
    files.into_iter().find(|path| path.extension().is_some_and(|extension| extension == "json")).unwrap()
}

/// A desktop on which a best of 1 has been earned.
fn with_a_record() -> Desktop {
    let mut desktop = playing("level.ron");
    desktop.xdotool("key space");
    desktop.until_said("shot 1");
    desktop.quit();
    desktop
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn saved_vars_outlive_an_exit_and_a_kill_and_headless_commands_ignore_them() {
    let mut desktop = with_a_record();
    desktop.play("level.ron");
    desktop.until_said("best is 1");
    desktop.xdotool("key space");
    desktop.until("the save", || fs::read_to_string(save_file(&desktop)).unwrap().contains("\"best\": 2"));
    desktop.kill();

    desktop.play("level.ron");
    desktop.until_said("best is 2");
    desktop.quit();
    assert_eq!(desktop.finish(desktop.duszek("run level.ron --ticks 1")), Some(0));
    assert_eq!(desktop.terminal(), "best is 0\n");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_damaged_file_is_set_aside_and_the_game_starts_afresh() {
    let mut desktop = with_a_record();
    let file = save_file(&desktop);
    fs::write(&file, "{\"form").unwrap();
    desktop.play("level.ron");
    desktop.until_said("best is 0");
    assert_eq!(desktop.terminal().matches("are damaged").count(), 1);
    assert_eq!(fs::read_to_string(file.with_extension("damaged-1.json")).unwrap(), "{\"form");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_var_that_a_reload_makes_saved_takes_its_stored_value() {
    let mut desktop = with_a_record();
    desktop.write("level.ron", LEVEL.replace(r#"game: "../test","#, "").replace(r#"saved: ["best"],"#, ""));
    desktop.play("level.ron --state state.json");
    desktop.until_said("best is 0");
    desktop.write("level.ron", LEVEL);
    desktop.until_said("Reloaded");
    desktop.quit();
    assert_eq!(desktop.json("state.json")["vars"]["best"], 1);
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn each_game_of_a_collection_keeps_its_own() {
    let mut desktop = with_a_record();
    let rule = r#"(on: Start, do: [Log("the menu has {best}"), Set("best", 9), GoTo("level.ron")])"#;
    desktop
        .write("menu.ron", format!(r#"Level(game: "menu", vars: {{ "best": 0 }}, saved: ["best"], rules: [{rule}])"#));
    for menu in ["the menu has 0", "the menu has 9"] {
        desktop.play("menu.ron");
        desktop.until_said(menu);
        desktop.until_said("best is 1");
        desktop.quit();
    }
}
