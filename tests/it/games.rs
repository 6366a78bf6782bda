//! The shipped levels.

use duszek::Playthrough;

use crate::program::{duszek, outcome};
use crate::support::{GAMES, load, random_input, shipped};

fn levels_in(folder: &str) -> Vec<std::path::PathBuf> {
    let paths = std::fs::read_dir(shipped(folder)).unwrap().map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == "ron")).collect()
}

#[test]
fn every_level_checks_clean_and_passes_its_own_tests() {
    assert_eq!(levels_in("levels").len(), GAMES.len());
    // The files in a game's folder are only parts of it, unless they have tests of their own.
    let parts = GAMES.iter().map(|game| format!("levels/{game}")).filter(|folder| shipped(folder).is_dir());
    let stages = parts
        .flat_map(|folder| levels_in(&folder))
        .filter(|it| std::fs::read_to_string(it).unwrap().contains("tests:"));
    let mut levels = ["levels", "levels/lessons", "levels/starter"].map(levels_in).concat();
    levels.extend(stages);
    let (status, _, told) = outcome(duszek().arg("check").args(&levels));
    assert!(status == 0 && !told.contains("warning:"), "{told}");
    let (status, report, told) = outcome(duszek().arg("test").args(&levels));
    assert!(status == 0 && !report.contains("has no `tests`"), "{report}{told}");
}

#[test]
fn the_same_seed_and_input_give_the_same_hash_and_another_seed_another() {
    for game in GAMES {
        let project = load(&shipped(&format!("levels/{game}.ron")));
        let hashes = [7, 7, 8].map(|seed| {
            let mut play = Playthrough::new(project.clone(), seed, &[]);
            random_input(1).take(300).for_each(|events| _ = play.tick(&events));
            play.hash()
        });
        assert!(hashes[0] == hashes[1] && hashes[1] != hashes[2], "{game}: {hashes:x?}");
    }
}
