//! `duszek check`

use std::path::PathBuf;

use serde_json::{Value, json};

use super::common::{Failed, Outcome, counted, load_quietly, print, tell};
use crate::source::Diagnostic;

/// Report every problem in levels, and in those that they lead to
#[derive(clap::Args)]
pub struct Args {
    /// Level files or packs
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
    /// Print one JSON array for an editor: severity, message, help, file, line, column, end_line, end_column
    #[arg(long)]
    json: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (mut found, mut seen) = (Vec::new(), Vec::new());
    for level in &args.levels {
        let known = seen.len();
        for diagnostic in load_quietly(level).diagnostics {
            if !seen[..known].contains(&diagnostic) {
                found.push(to_json(&diagnostic, level));
                seen.push(diagnostic);
            }
        }
    }
    let errors = seen.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if args.json {
        print(Value::Array(found))?;
    } else {
        seen.iter().for_each(tell);
        let counts = [(args.levels.len(), "level"), (errors, "error"), (seen.len() - errors, "warning")];
        let [levels, errors, warnings] = counts.map(|(count, noun)| counted(count, noun));
        print(format!("checked {levels}: {errors}, {warnings}"))?;
    }
    if errors == 0 { Ok(()) } else { Err(Failed) }
}

/// A problem with no line of its own, such as a missing level, is put at the start of `level`.
fn to_json(diagnostic: &Diagnostic, level: &std::path::Path) -> Value {
    let site = diagnostic.site.as_ref();
    let [start, end] =
        site.map_or([(1, 1); 2], |site| [site.range.start, site.range.end].map(|byte| site.line_column(byte)));
    json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "message": diagnostic.problem.message,
        "help": diagnostic.problem.help,
        "file": site.map_or(level, |site| &site.file.path).to_string_lossy(),
        "line": start.0,
        "column": start.1,
        "end_line": end.0,
        "end_column": end.1,
    })
}
