//! `duszek bench`

use std::path::PathBuf;
use std::time::Instant;

use serde_json::{Map, Value, json};

use super::common::{Outcome, hear, load, print, progress, script};
use super::play::no_window;
use crate::app::{self, Canvas};
use crate::playthrough::{Playthrough, Replay};
use crate::render::Scene;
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
    /// Also time frames in a window, one tick to a frame and without vsync
    #[arg(long)]
    window: bool,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// The milliseconds that each tick, and each of its stages, took.
struct Timings {
    ticks: Vec<f64>,
    stages: [Vec<f64>; Stage::ALL.len()],
    lap: Instant,
    /// Each tick together with filling the instance buffers.
    cpu: Vec<f64>,
    /// From each presented frame to the next.
    frames: Vec<f64>,
    presented: Instant,
}

impl Probe for Timings {
    fn stage_done(&mut self, stage: Stage) {
        let began = std::mem::replace(&mut self.lap, Instant::now());
        self.stages[stage as usize].push((self.lap - began).as_secs_f64() * 1e3);
    }
}

impl Timings {
    fn new() -> Self {
        let now = Instant::now();
        Self {
            ticks: Vec::new(),
            stages: Default::default(),
            lap: now,
            cpu: Vec::new(),
            frames: Vec::new(),
            presented: now,
        }
    }

    fn tick(&mut self, play: &mut Playthrough, replay: &mut Replay) -> Outcome {
        let events = replay.events(play.ticks());
        let began = Instant::now();
        self.lap = began;
        let effects = play.tick_probed(events, self);
        self.ticks.push(began.elapsed().as_secs_f64() * 1e3);
        hear(effects)
    }

    fn frame(&mut self, play: &mut Playthrough, replay: &mut Replay, canvas: Canvas) -> Outcome {
        let began = Instant::now();
        self.tick(play, replay)?;
        let composed = canvas.show(&Scene::of(play.view()));
        self.cpu.push((composed - began).as_secs_f64() * 1e3);
        let before = std::mem::replace(&mut self.presented, Instant::now());
        self.frames.push((self.presented - before).as_secs_f64() * 1e3);
        Ok(())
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
    let goes_on = |play: &Playthrough| {
        bar.set_position(play.ticks());
        play.ticks() < WARM_UP + args.ticks && !play.has_quit()
    };
    if args.window {
        let mut outcome = Ok(());
        let raced = app::race(&play.game().clone(), |canvas| {
            outcome = timings.frame(&mut play, &mut replay, canvas);
            outcome.is_ok() && goes_on(&play)
        });
        raced.map_err(|problem| no_window(problem, Some(&args.level)))?;
        outcome?;
    } else {
        while goes_on(&play) {
            timings.tick(&mut play, &mut replay)?;
        }
    }
    drop(bar);

    let timed = &timings.ticks[timings.ticks.len().saturating_sub(args.ticks as usize)..];
    let stage =
        |(stage, name): (Stage, &str)| (name.to_owned(), percentile(&timings.stages[stage as usize], 0.5).into());
    let world = play.view().world;
    let mut report = json!({
        "ticks": timed.len(),
        "entities": world.population,
        "contacts": world.contacts.pairs().count(),
        "load_ms": load_ms,
        "tick_ms": percentile(&timings.ticks, 0.5),
        "tick_mean_ms": (timed.iter().sum::<f64>() / timed.len() as f64 * 1e6).round() / 1e6,
        "tick_p99_ms": percentile(&timings.ticks, 0.99),
        "stages": Map::from_iter(Stage::ALL.map(stage)),
    });
    if args.window {
        report["cpu_ms"] = percentile(&timings.cpu, 0.5).into();
        report["frame_ms"] = percentile(&timings.frames, 0.5).into();
        report["frame_p99_ms"] = percentile(&timings.frames, 0.99).into();
    }
    if args.json { print(report) } else { print_table(&report, 0) }
}

fn print_table(report: &Value, indent: usize) -> Outcome {
    report.as_object().into_iter().flatten().try_for_each(|(name, value)| match value {
        Value::Object(_) => print(name).and_then(|()| print_table(value, indent + 2)),
        _ => print(format!("{:indent$}{name:width$}{value}", "", width = 14 - indent)),
    })
}
