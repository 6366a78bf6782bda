//! The `duszek` command.

fn main() -> std::process::ExitCode {
    duszek::cli::main()
}
