//! The commands, and their exit status.

mod bench;
mod check;
mod common;
mod film;
mod fit;
mod new;
mod pack;
mod play;
mod run;
mod test;

use std::num::NonZeroU16;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use common::Outcome;

/// Plays 2D games that are made of RON text, pictures and sounds.
#[derive(Parser)]
#[command(name = "duszek", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    play: play::Args,
    /// How many threads to work on; results never depend on it [default: one for each core]
    #[arg(long, global = true, value_name = "N")]
    threads: Option<NonZeroU16>,
}

const AFTER_HELP: &str = "\
In the window: Esc quits, F1 shows hitboxes, F2 opens design mode, F3 the profiler, F5 restarts, F11 fills the screen.
Saving a file changes the running game.
Exit status: 0 fine, 1 bad content or a failed test, 2 bad usage.";

#[derive(Subcommand)]
enum Command {
    Check(check::Args),
    Run(run::Args),
    Test(test::Args),
    Bench(bench::Args),
    New(new::Args),
    Fit(fit::Args),
    Pack(pack::Args),
    /// Print a script that completes these commands in a shell
    Completions {
        /// The shell that will read it
        shell: clap_complete::Shell,
    },
}

/// Runs the command that the process was started with.
pub fn main() -> ExitCode {
    if dispatch(Cli::parse()).is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn dispatch(cli: Cli) -> Outcome {
    if let Some(threads) = cli.threads {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.get().into()).build_global();
        pool.map_err(|error| crate::source::Problem::new(format!("cannot start {threads} threads: {error}")))?;
    }
    if cli.command.is_some() && cli.play != play::Args::default() {
        let misuse = "a level and its options go after the command, as in `duszek run LEVEL --seed 1`";
        Cli::command().error(clap::error::ErrorKind::ArgumentConflict, misuse).exit();
    }
    match cli.command {
        None => play::run(cli.play),
        Some(Command::Check(args)) => check::run(&args),
        Some(Command::Run(args)) => run::run(&args),
        Some(Command::Test(args)) => test::run(&args),
        Some(Command::Bench(args)) => bench::run(&args),
        Some(Command::New(args)) => new::run(&args),
        Some(Command::Fit(args)) => fit::run(&args),
        Some(Command::Pack(args)) => pack::run(&args),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "duszek", &mut script);
            common::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}
