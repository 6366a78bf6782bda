//! Imports run one way.

use std::path::{Path, PathBuf};

use crate::support::shipped;

/// Each may use only those before it.
const LAYERS: [&str; 13] = [
    "collision",
    "source",
    "assets",
    "expr",
    "level",
    "sim",
    "playthrough",
    "render",
    "audio",
    "editor",
    "app",
    "cli",
    "tests",
];

fn files(folder: &Path) -> Vec<PathBuf> {
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files(&path) } else { vec![path] }).collect()
}

#[test]
fn a_module_uses_only_those_before_it() {
    let mut seen = 0;
    for file in files(&shipped("src")).iter().filter(|file| file.parent() != Some(&shipped("src"))) {
        let layer = file.strip_prefix(shipped("src")).unwrap().iter().next().unwrap();
        let rank = LAYERS.iter().position(|it| layer == *it).expect("every module has a layer");
        let text = std::fs::read_to_string(file).unwrap();
        let code: String = text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        // Going through the crate's root, or several at once, would hide the layer. The empty name catches both.
        for used in code.split("crate::").skip(1).map(|rest| rest.split(|c: char| !c.is_lowercase()).next().unwrap()) {
            assert!(LAYERS[..=rank].contains(&used), "{} uses `crate::{used}`", file.display());
            seen += 1;
        }
    }
    assert!(seen > 100);
}
