//! Running the program itself.

use std::process::{Command, Output};

use crate::support::shipped;

/// The `duszek` program, to be run in the repository.
pub fn duszek() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_duszek"));
    command.current_dir(shipped(""));
    command
}

/// The exit status, standard output and standard error.
pub fn outcome(command: &mut Command) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command.output().expect("the program starts");
    (status.code().expect("it was not killed"), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}
