//! The `duszek` command.

fn main() {}
