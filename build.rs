//! Embeds the built-in game and the starter game, and no other files, so that editing any other level or asset does not
//! rebuild the program.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{env, fs, io};

fn main() -> io::Result<()> {
    let root = Path::new(".").canonicalize()?;
    let mut files = BTreeSet::new();
    gather(&root.join("levels/asteroids.ron"), &mut files);
    assert!(!files.is_empty(), "the built-in game, levels/asteroids.ron, is missing");
    embed("built_in.rs", &root, files)?;

    let starter = root.join("levels/starter");
    println!("cargo::rerun-if-changed=levels/starter");
    let files = fs::read_dir(&starter)?.map(|entry| Ok(entry?.path())).collect::<io::Result<_>>()?;
    embed("starter.rs", &starter, files)
}

/// Writes a table of `files`, each under its path from `folder`.
fn embed(table_name: &str, folder: &Path, files: BTreeSet<PathBuf>) -> io::Result<()> {
    let mut table = String::new();
    for (file, name) in files.iter().filter_map(|file| Some((file, file.strip_prefix(folder).ok()?))) {
        let name = name.to_string_lossy().replace('\\', "/");
        println!("cargo::rerun-if-changed={}", file.display());
        table += &format!("({name:?}, include_bytes!({file:?})),\n");
    }
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo sets OUT_DIR"));
    fs::write(out.join(table_name), format!("&[{table}]"))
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
