//! The file that holds one game's `saved` vars.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use tempfile::NamedTempFile;
use xxhash_rust::xxh3::xxh3_64;

use crate::source::Problem;

/// The format that is written. Whoever raises it keeps the older ones readable.
const FORMAT: u64 = 1;

/// Values by name.
pub(super) type Vars = BTreeMap<String, f64>;

#[derive(Serialize, Deserialize)]
struct Content {
    format: u64,
    game: String,
    vars: Vars,
}

/// What every format has in common.
#[derive(Deserialize)]
struct Header {
    format: u64,
}

/// Where one game's vars are stored.
pub(super) struct SaveFile {
    game: String,
    path: PathBuf,
}

impl SaveFile {
    /// The file of the `game` with this id. The id comes from a level, so the name takes only its plain letters, to be
    /// recognised by, and a hash, to be distinct.
    pub(super) fn new(folder: &Path, game: &str) -> Self {
        const LONGEST_STEM: usize = 40;
        let plain = |letter: char| if letter.is_ascii_alphanumeric() { letter } else { '_' };
        let stem: String = game.chars().take(LONGEST_STEM).map(plain).collect();
        Self { game: game.into(), path: folder.join(format!("{stem}-{:016x}.json", xxh3_64(game.as_bytes()))) }
    }

    /// The stored vars. A damaged file is moved aside, with a word to `warn`, and counts as empty.
    pub(super) fn read(&self, warn: impl FnOnce(Problem)) -> Result<Vars, Problem> {
        let bytes = match fs::read(&self.path) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vars::new()),
            bytes => bytes.map_err(|error| self.failed("read", error))?,
        };
        let json = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes);
        if serde_json::from_slice(json).is_ok_and(|header: Header| header.format > FORMAT) {
            let problem = Problem::new(format!("`{}` was saved by a newer Duszek", self.path.display()));
            return Err(problem.help("update Duszek; until then the file is left as it is, and nothing is saved"));
        }
        serde_json::from_slice(json).map(|content: Content| content.vars).or_else(|damage| {
            let aside = self.set_aside().map_err(|error| self.failed("set aside the damaged", error))?;
            let problem = Problem::new(format!("the saved vars in `{}` are damaged: {damage}", self.path.display()));
            warn(problem.help(format!("the file is kept as `{}`, and the game starts afresh", aside.display())));
            Ok(Vars::new())
        })
    }

    /// Stores `changes` and keeps every other name. The file is whole at every moment.
    pub(super) fn update(&self, changes: &Vars, warn: impl FnOnce(Problem)) -> Result<(), Problem> {
        let mut vars = self.read(warn)?;
        vars.extend(changes.clone());
        self.replace(&Content { format: FORMAT, game: self.game.clone(), vars })
            .map_err(|error| self.failed("write", error))
    }

    fn replace(&self, content: &Content) -> io::Result<()> {
        let folder = self.path.parent().expect("the path was made from a folder");
        fs::create_dir_all(folder)?;
        let mut file = NamedTempFile::new_in(folder)?;
        file.write_all((serde_json::to_string_pretty(content)? + "\n").as_bytes())?;
        file.as_file().sync_all()?;
        file.persist(&self.path)?;
        Ok(())
    }

    fn set_aside(&self) -> io::Result<PathBuf> {
        let mut names = (1_u64..).map(|number| self.path.with_extension(format!("damaged-{number}.json")));
        let aside = names.find(|name| !name.exists()).expect("the names never run out");
        fs::rename(&self.path, &aside).map(|()| aside)
    }

    fn failed(&self, verb: &str, error: io::Error) -> Problem {
        Problem::new(format!("cannot {verb} saved vars in `{}`: {error}", self.path.display()))
            .help("check that the folder is writable and the disk has room")
    }
}

#[cfg(test)]
mod tests {
    use tempfile::TempDir;

    use super::*;

    const FORMAT_1: &str = include_str!("../../tests/fixtures/saved-format-1.json");

    fn vars<const N: usize>(pairs: [(&str, f64); N]) -> Vars {
        pairs.into_iter().map(|(name, value)| (name.to_owned(), value)).collect()
    }

    fn unexpected(warning: Problem) {
        panic!("{warning}");
    }

    #[test]
    fn format_1_is_found_and_read_and_its_unknown_names_are_kept() {
        let folder = TempDir::new().unwrap();
        let path = folder.path().join("example_asteroids-c86002b884737d50.json");
        fs::write(&path, FORMAT_1).unwrap();
        let file = SaveFile::new(folder.path(), "example.asteroids");
        assert_eq!(file.path, path);
        assert_eq!(file.read(unexpected), Ok(vars([("best", 12500.0), ("fastest", 41.25), ("żółte klucze", -3.0)])));
        file.update(&vars([("best", 13000.0)]), unexpected).unwrap();
        assert!(fs::read_to_string(path).unwrap().lines().eq(FORMAT_1.replace("12500", "13000").lines()));
    }

    #[test]
    fn every_value_comes_back_bit_for_bit() {
        let folder = TempDir::new().unwrap();
        let file = SaveFile::new(folder.path(), "game");
        let values = std::iter::successors(Some(1e-300), |value| Some(value * -3.7)).take(1000);
        let stored: Vars = values.map(|value: f64| (value.to_bits().to_string(), value)).collect();
        file.update(&stored, unexpected).unwrap();
        assert!(file.read(unexpected).unwrap() == stored);
    }

    /// What a reader finds at some moment is what a kill at that moment would leave.
    #[test]
    fn the_file_is_whole_at_every_moment_of_a_save() {
        let folder = TempDir::new().unwrap();
        let file = SaveFile::new(folder.path(), "game");
        let save =
            |round: u32| file.update(&(0..500).map(|n| (n.to_string(), round.into())).collect(), unexpected).unwrap();
        save(0);
        std::thread::scope(|scope| {
            let saver = scope.spawn(|| (1..30).for_each(save));
            while !saver.is_finished() {
                let found = file.read(unexpected).unwrap();
                assert!(found.len() == 500 && found.values().all(|value| *value == found["0"]));
            }
        });
    }

    #[test]
    fn each_damaged_file_is_set_aside() {
        let folder = TempDir::new().unwrap();
        let file = SaveFile::new(folder.path(), "game");
        for (number, damaged) in (1..).zip(["", &FORMAT_1[..60], "{\"format\": 1, \"vars\": 3}"]) {
            fs::write(&file.path, damaged).unwrap();
            let mut warned = false;
            file.update(&vars([("best", 1.0)]), |_| warned = true).unwrap();
            assert!(warned);
            assert_eq!(
                fs::read_to_string(file.path.with_extension(format!("damaged-{number}.json"))).unwrap(),
                damaged
            );
            assert_eq!(file.read(unexpected), Ok(vars([("best", 1.0)])));
        }
    }

    #[test]
    fn a_newer_format_is_left_alone() {
        let folder = TempDir::new().unwrap();
        let file = SaveFile::new(folder.path(), "game");
        fs::write(&file.path, "{\"format\": 2}").unwrap();
        let refusal = file.update(&vars([("best", 1.0)]), unexpected).unwrap_err();
        assert!(refusal.message.contains("newer"), "{refusal}");
        assert_eq!(fs::read_to_string(&file.path).unwrap(), "{\"format\": 2}");
    }

    #[test]
    fn any_id_gets_a_file_of_its_own_inside_the_folder() {
        let root = TempDir::new().unwrap();
        let folder = root.path().join("saved");
        let ids =
            ["", ".", "..", "../up", "..\\up", "a/b", "a_b", "A_B", "C:x", "NUL", "nul\0", "żółw", &"x".repeat(999)];
        for id in ids {
            SaveFile::new(&folder, id).update(&vars([("best", 1.0)]), unexpected).unwrap();
        }
        assert_eq!([root.path(), &folder].map(|folder| fs::read_dir(folder).unwrap().count()), [1, ids.len()]);
    }
}
