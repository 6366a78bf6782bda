//! `duszek pack`

use std::io::Write;
use std::path::{Path, PathBuf};

use super::common::{Failed, Outcome, cannot_write, counted, load_noting_files, load_quietly, print, progress, tell};
use crate::source::{self, Problem};

/// Put a level, and all that it can reach, in one file to hand to players
#[derive(clap::Args)]
pub struct Args {
    /// A level file or a pack
    level: PathBuf,
    /// The file to write; it replaces an earlier pack, but nothing else
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Make a program that plays the game, on this kind of system
    #[arg(long)]
    standalone: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (project, files) = load_noting_files(&args.level)?;
    let level = project.first().path.clone();
    drop(project);
    let output = &args.output;
    files.guard(output)?;
    if output.metadata().is_ok_and(|about| !about.is_file() || (about.len() > 0 && !source::ends_in_pack(output))) {
        let problem = Problem::new(format!("`{}` already exists, and is not a pack", output.display()));
        return Err(problem.help("choose another name, or remove it first").into());
    }

    let program = if args.standalone { std::env::current_exe().and_then(std::fs::read) } else { Ok(Vec::new()) };
    let program = program.map_err(|error| Problem::new(format!("cannot copy this program: {error}")))?;
    let bar = progress(files.touched().len() as u64);
    let bytes = source::pack(&files, &level, program, || bar.inc(1))?;
    let count = bar.position() as usize;
    drop(bar);

    // An earlier pack stays until the new one is whole and has been seen to load.
    let draft = write_draft(output, &bytes, args.standalone).map_err(|error| cannot_write(output, error))?;
    let loaded = load_quietly(&draft);
    if loaded.project.is_none() {
        loaded.diagnostics.iter().filter(|message| message.is_error()).for_each(tell);
        return Err(Failed);
    }
    draft.persist(output).map_err(|error| cannot_write(output, error.error))?;
    print(format!(
        "Packed {} into {} ({})",
        counted(count, "file"),
        output.display(),
        indicatif::DecimalBytes(bytes.len() as u64)
    ))
}

/// Writes a file beside `output`, which is removed unless it is kept.
fn write_draft(output: &Path, bytes: &[u8], is_program: bool) -> std::io::Result<tempfile::TempPath> {
    let mut builder = tempfile::Builder::new();
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(if is_program { 0o777 } else { 0o666 }));
    #[cfg(not(unix))]
    let _ = (&mut builder, is_program);
    let mut file = builder.tempfile_in(output.parent().unwrap_or(output))?;
    file.write_all(bytes)?;
    Ok(file.into_temp_path())
}
