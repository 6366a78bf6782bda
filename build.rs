//! Embeds the built-in game: its level and the files that it names, and no others, so that editing any other level or
//! asset does not rebuild the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(".").canonicalize()?;
    let mut files = BTreeSet::new();
    gather(&root.join("levels/asteroids.ron"), &mut files);
    assert!(!files.is_empty(), "the built-in game, levels/asteroids.ron, is missing");
    let mut table = String::new();
    for file in files.iter().filter_map(|file| file.strip_prefix(&root).ok()) {
        let name = file.to_string_lossy().replace('\\', "/");
        println!("cargo::rerun-if-changed={name}");
        table += &format!("({name:?}, include_bytes!(concat!(env!(\"CARGO_MANIFEST_DIR\"), \"/\", {name:?}))),\n");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join("built_in.rs"), format!("&[{table}]"))
}

/// Adds `file` and, if it is text, every file that a string in it names: beside it, or in a folder that it names.
fn gather(file: &Path, files: &mut BTreeSet<PathBuf>) {
    let Ok(file) = file.canonicalize() else { return };
    if !file.is_file() || !files.insert(file.clone()) {
        return;
    }
    let (Ok(text), Some(beside)) = (fs::read_to_string(&file), file.parent()) else { return };
    let words: BTreeSet<&str> = text.split(['"', '#']).collect();
    for folder in words.iter().map(|word| beside.join(word)).filter(|path| path.is_dir()).chain([beside.into()]) {
        words.iter().for_each(|word| gather(&folder.join(word), files));
    }
}
