//! `duszek LEVEL`, and `duszek` alone.

use std::path::{Path, PathBuf};

use super::common::{Failed, Outcome, write_state};
use crate::app::{self, Interrupt, Options};
use crate::source::{Files, Problem, ends_in_pack, nearest};

#[derive(clap::Args, Default, PartialEq)]
pub struct Args {
    /// A level file or a pack to play [default: the built-in Asteroids]
    level: Option<PathBuf>,
    /// The random seed [default: the recording's, the level's, or a new one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write what is played as a recording
    #[arg(long, value_name = "FILE")]
    record: Option<PathBuf>,
    /// Replay this recording or input file
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Write the state at exit as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
}

pub fn run(Args { level, seed, record, input, state }: Args) -> Outcome {
    // A standalone game is the program with a pack behind it.
    let path = level.or_else(|| std::env::current_exe().ok().filter(|program| ends_in_pack(program)));
    let (files, level) = match &path {
        Some(path) => Files::open(path)?,
        None => (Files::built_in(), Files::BUILT_IN_LEVEL.into()),
    };
    // A mistake in the level can be fixed under the open window, but not one in the command.
    files.read(&level).map_err(|problem| or_command(problem, &level))?;

    let options = Options { seed, record, input, state: state.clone(), interrupt: Interrupt::catch() };
    let mut written = Ok(());
    let went_well = app::play(files, level, options, &mut |play| written = write_state(state.as_deref(), play));
    if went_well.map_err(|problem| no_window(problem, path.as_deref()))? { written } else { Err(Failed) }
}

/// A first word that is no file may have been meant as a command.
fn or_command(problem: Problem, level: &Path) -> Problem {
    let cli = <super::Cli as clap::CommandFactory>::command();
    match nearest(&level.to_string_lossy(), cli.get_subcommands().map(clap::Command::get_name)) {
        Some(command) => problem.help(format!("did you mean `duszek {command}`?")),
        None => problem,
    }
}

/// Adds the command that makes a picture of `level` with no window.
pub fn no_window(problem: Problem, level: Option<&Path>) -> Problem {
    let program = if std::env::var_os("CARGO_MANIFEST_DIR").is_some() { "cargo run --" } else { "duszek" };
    let level = level.or(Some(Path::new(Files::BUILT_IN_LEVEL)).filter(|level| level.is_file()));
    let (first, level) = match level.map(|level| level.display().to_string()) {
        Some(level) if level.contains(' ') => (String::new(), format!("\"{level}\"")),
        Some(level) => (String::new(), level),
        None => (format!("{program} new game\n    "), "game/game.ron".into()),
    };
    let remedy = problem.help.as_ref().map_or(String::new(), |help| format!("{help}\n"));
    let command = format!("{first}{program} run {level} --ticks 120 --screenshot shot.png");
    problem.help(format!("{remedy}this makes a picture without a window:\n    {command}"))
}
