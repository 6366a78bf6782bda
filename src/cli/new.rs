//! `duszek new`

use std::fs::{self, File};
use std::io::Write;
use std::path::PathBuf;

use super::common::{Outcome, cannot_write, print};
use crate::source::Problem;

static STARTER: &[(&str, &[u8])] = include!(concat!(env!("OUT_DIR"), "/starter.rs"));

/// Make a small commented game to start from
#[derive(clap::Args)]
pub struct Args {
    /// The folder to put it in; no file there is ever overwritten
    dir: PathBuf,
}

pub fn run(args: &Args) -> Outcome {
    let files = || STARTER.iter().map(|&(name, bytes)| (args.dir.join(name), bytes));
    if let Some((taken, _)) = files().find(|(path, _)| path.symlink_metadata().is_ok()) {
        let problem = Problem::new(format!("`{}` already exists", taken.display()));
        return Err(problem.help("choose another folder; nothing was written").into());
    }
    for (path, bytes) in files() {
        let folder = path.parent().map_or(Ok(()), fs::create_dir_all);
        folder.and_then(|()| File::create_new(&path)?.write_all(bytes)).map_err(|error| cannot_write(&path, error))?;
    }
    let level = args.dir.join("game.ron");
    print(format!("Made {0}. Play it, and edit it while it runs:\n\n    duszek {0:?}", level.display()))
}
