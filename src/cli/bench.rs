//! `duszek bench`

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value, json};

use super::common::{Outcome, hear, load, print, progress, script};
use crate::playthrough::{Playthrough, Replay};
use crate::sim::{Probe, Stage};

/// Ticks that are played before the timed ones, while indexes are built and buffers grow.
const WARM_UP: u64 = 10;

/// Time a level's ticks
#[derive(clap::Args)]
pub struct Args {
    /// A level file or a pack
    level: PathBuf,
    /// How many ticks to time, after 10 to warm up
    #[arg(long, value_name = "N", default_value_t = 300, value_parser = clap::value_parser!(u64).range(1..=10_000_000))]
    ticks: u64,
    /// Take input from this file or recording
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The milliseconds that each tick, and each of its stages, took.
struct Timings {
    ticks: Vec<f64>,
    stages: [Vec<f64>; Stage::ALL.len()],
    lap: Instant,
}

impl Probe for Timings {
    fn stage_done(&mut self, stage: Stage) {
        let began = std::mem::replace(&mut self.lap, Instant::now());
        self.stages[stage as usize].push((self.lap - began).as_secs_f64() * 1e3);
    }
}

impl Timings {
    fn new() -> Self {
        Self { ticks: Vec::new(), stages: Default::default(), lap: Instant::now() }
    }

    fn tick(&mut self, play: &mut Playthrough, replay: &mut Replay) -> Outcome {
        let events = replay.events(play.ticks());
        let began = Instant::now();
        self.lap = began;
        let effects = play.tick_probed(events, self);
        self.ticks.push(began.elapsed().as_secs_f64() * 1e3);
        hear(effects)
    }
}

/// The figure that this share of the timed samples do not exceed, to the nanosecond.
fn percentile(samples: &[f64], share: f64) -> f64 {
    // A level that quits early is judged on what it played.
    let mut timed = samples.get(WARM_UP as usize..).filter(|timed| !timed.is_empty()).unwrap_or(samples).to_vec();
    timed.sort_by(f64::total_cmp);
    timed.get((timed.len() as f64 * share) as usize).map_or(0.0, |sample| (sample * 1e6).round() / 1e6)
}

pub fn run(args: &Args) -> Outcome {
    let began = Instant::now();
    let project = load(&args.level)?;
    let script = script(args.input.as_deref(), &project)?;
    let seed = script.seed.or(project.seed()).unwrap_or(0);
    let mut play = Playthrough::new(project, seed, &script.saved);
    let load_ms = began.elapsed().as_micros() as f64 / 1e3;
    hear(play.pending())?;

    let (mut replay, mut timings, bar) = (Replay::new(script), Timings::new(), progress(WARM_UP + args.ticks));
    while play.ticks() < WARM_UP + args.ticks && !play.has_quit() {
        timings.tick(&mut play, &mut replay)?;
        bar.inc(1);
    }
    drop(bar);

    let timed = &timings.ticks[timings.ticks.len().saturating_sub(args.ticks as usize)..];
    let stage =
        |(stage, name): (Stage, &str)| (name.to_owned(), percentile(&timings.stages[stage as usize], 0.5).into());
    let world = play.view().world;
    let report = json!({
        "ticks": timed.len(),
        "entities": world.population,
        "contacts": world.contacts.pairs().count(),
        "load_ms": load_ms,
        "tick_ms": percentile(&timings.ticks, 0.5),
        "tick_mean_ms": (timed.iter().sum::<f64>() / timed.len() as f64 * 1e6).round() / 1e6,
        "tick_p99_ms": percentile(&timings.ticks, 0.99),
        "stages": Map::from_iter(Stage::ALL.map(stage)),
    });
    if args.json { print(report) } else { print_table(&report, 0) }
}

fn print_table(report: &Value, indent: usize) -> Outcome {
    report.as_object().into_iter().flatten().try_for_each(|(name, value)| match value {
        Value::Object(_) => print(name).and_then(|()| print_table(value, indent + 2)),
        _ => print(format!("{:indent$}{name:width$}{value}", "", width = 14 - indent)),
    })
}
