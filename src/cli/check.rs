//! `duszek check`

use std::path::PathBuf;
use std::sync::Arc;

use serde_json::{Value, json};

use super::common::{Failed, Outcome, counted, load_quietly, print, tell};
use crate::source::{Diagnostic, Site, SourceFile};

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
    let mut seen = Vec::new();
    for level in &args.levels {
        let mut found = load_quietly(level).diagnostics;
        // An editor needs a place for every message, so one with none, such as a missing level, is put at its start.
        for diagnostic in found.iter_mut().filter(|_| args.json) {
            let file = || Arc::new(SourceFile { path: level.clone(), text: String::new() });
            diagnostic.site.get_or_insert_with(|| Site { file: file(), range: 0..0 });
        }
        seen.append(&mut found);
    }
    Diagnostic::dedup(&mut seen);
    let errors = seen.iter().filter(|diagnostic| diagnostic.is_error()).count();
    if args.json {
        print(seen.iter().filter_map(to_json).collect::<Value>())?;
    } else {
        seen.iter().for_each(tell);
        let counts = [(args.levels.len(), "level"), (errors, "error"), (seen.len() - errors, "warning")];
        let [levels, errors, warnings] = counts.map(|(count, noun)| counted(count, noun));
        print(format!("checked {levels}: {errors}, {warnings}"))?;
    }
    if errors == 0 { Ok(()) } else { Err(Failed) }
}

fn to_json(diagnostic: &Diagnostic) -> Option<Value> {
    let site = diagnostic.site.as_ref()?;
    let [start, end] = [site.range.start, site.range.end].map(|byte| site.line_column(byte));
    Some(json!({
        "severity": if diagnostic.is_error() { "error" } else { "warning" },
        "message": diagnostic.problem.message,
        "help": diagnostic.problem.help,
        "file": site.file.path.to_string_lossy(),
        "line": start.0,
        "column": start.1,
        "end_line": end.0,
        "end_column": end.1,
    }))
}
