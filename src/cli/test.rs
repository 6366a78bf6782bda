//! `duszek test`

use std::path::PathBuf;

use super::common::{Failed, Outcome, load, print, tell};

/// Run the `tests` of levels without a window
#[derive(clap::Args)]
pub struct Args {
    /// Level files or packs
    #[arg(required = true, value_name = "LEVEL")]
    levels: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Outcome {
    let (mut passed, mut failed) = (0, 0);
    for level in &args.levels {
        let shown = level.display();
        let Ok(project) = load(level) else {
            failed += 1;
            print(format!("FAILED {shown}: it does not load"))?;
            continue;
        };
        let verdicts = project.test();
        if verdicts.is_empty() {
            print(format!("{shown} has no `tests`"))?;
        }
        for verdict in verdicts {
            let sound = verdict.failures.is_empty();
            *(if sound { &mut passed } else { &mut failed }) += 1;
            print(format!("{} {shown}: {}", if sound { "ok    " } else { "FAILED" }, verdict.name))?;
            verdict.output.iter().for_each(|line| anstream::eprintln!("{line}"));
            verdict.failures.iter().for_each(tell);
        }
    }
    print(format!("{passed} passed, {failed} failed"))?;
    if failed == 0 { Ok(()) } else { Err(Failed) }
}
