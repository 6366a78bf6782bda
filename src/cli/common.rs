//! What several commands do alike: loading, telling of problems and writing results.

use std::fmt::Display;
use std::fs::File;
use std::io::{self, BufWriter, Write};
use std::path::Path;

use crate::assets::Library;
use crate::level::{Loaded, Project, Script};
use crate::playthrough::Playthrough;
use crate::sim::Effect;
use crate::source::{Diagnostic, Files, Problem};

/// A command failed, and has said why.
pub struct Failed;

pub type Outcome<T = ()> = Result<T, Failed>;

/// Lets `?` print a problem on its way out.
impl From<Problem> for Failed {
    fn from(problem: Problem) -> Self {
        tell(&problem.into());
        Self
    }
}

/// Writes a message to standard error, in colour on a terminal.
pub fn tell(diagnostic: &Diagnostic) {
    // With standard error closed there is nobody left to tell.
    _ = writeln!(anstream::stderr(), "{}\n", diagnostic.styled());
}

/// Writes a line to standard output.
pub fn print(line: impl Display) -> Outcome {
    write_to(Path::new("-"), |out| writeln!(out, "{line}"))
}

/// Writes a file, or for `-` standard output.
pub fn write_to(path: &Path, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Outcome {
    match create(path).map(BufWriter::new).and_then(|mut out| write(&mut out).and_then(|()| out.flush())) {
        // A reader such as `head` has all that it wants.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        outcome => outcome.map_err(|error| cannot_write(path, error).into()),
    }
}

/// Opens a file for writing, or for `-` standard output.
pub fn create(path: &Path) -> io::Result<Box<dyn Write + Send>> {
    Ok(if path == "-" { Box::new(io::stdout()) } else { Box::new(File::create(path)?) })
}

pub fn write_png(path: &Path, picture: &image::RgbaImage) -> Outcome {
    write_to(path, |out| picture.write_with_encoder(image::codecs::png::PngEncoder::new(out)).map_err(io::Error::other))
}

pub fn cannot_write(path: &Path, error: impl Display) -> Problem {
    Problem::new(format!("cannot write `{}`: {error}", path.display()))
        .help("name a file in a folder that you can write to")
}

/// Loads a level or a pack, and keeps its messages.
pub fn load_quietly(path: &Path) -> Loaded {
    match Files::open(path) {
        Ok((files, level)) => Project::load(&files, &Library::default(), &level),
        Err(problem) => Loaded { project: None, diagnostics: vec![problem.into()] },
    }
}

/// Loads a level or a pack, and prints its messages.
pub fn load(path: &Path) -> Outcome<Project> {
    load_noting_files(path).map(|(project, _)| project)
}

/// The same, and also gives the files that were read.
pub fn load_noting_files(path: &Path) -> Outcome<(Project, Files)> {
    let (files, level) = Files::open(path)?;
    let loaded = Project::load(&files, &Library::default(), &level);
    loaded.diagnostics.iter().for_each(tell);
    Ok((loaded.project.ok_or(Failed)?, files))
}

/// Reads an input file or a recording, if one was named.
pub fn script(path: Option<&Path>, project: &Project) -> Outcome<Script> {
    let script = path.map_or(Ok(Script::default()), |path| Script::load(&Files::disk(), path, project));
    script.inspect(|script| script.warnings.iter().for_each(tell)).map_err(|messages| {
        messages.iter().for_each(tell);
        Failed
    })
}

/// Prints the logs and reports among a tick's effects. Fails if a limit was passed.
pub fn hear(effects: &[Effect]) -> Outcome {
    let mut outcome = Ok(());
    for effect in effects {
        match effect {
            Effect::Log(line) => _ = writeln!(anstream::AutoStream::never(io::stderr()), "{line}"),
            Effect::Report(report) => {
                tell(report);
                outcome = if report.is_error() { Err(Failed) } else { outcome };
            }
            _ => {}
        }
    }
    outcome
}

pub fn write_state(path: Option<&Path>, play: &Playthrough) -> Outcome {
    path.map_or(Ok(()), |path| write_to(path, |out| play.write_state(out)))
}

/// A bar that shows on a terminal only, and clears itself.
pub fn progress(steps: u64) -> indicatif::ProgressBar {
    indicatif::ProgressBar::new(steps).with_finish(indicatif::ProgressFinish::AndClear)
}

/// `1 error`, `2 errors`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
