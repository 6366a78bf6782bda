//! Times existing 2D collision libraries on a scene file. See ../README.md.

mod layered;
mod peers;
mod scene;

use std::process::ExitCode;
use std::time::Instant;

use cpu_time::ThreadTime;
use scene::{Pair, Scene};

const WARM_UP_TICKS: usize = 10;
const TIMED_TICKS: usize = 60;
/// A variant is dropped if its best warm-up tick is this much slower than the leader.
const HOPELESS: f64 = 2.0;

/// Moves every body once and appends the overlapping pairs.
type Tick<'a> = Box<dyn FnMut(&mut Vec<Pair>) + 'a>;

/// One way to use a peer. Only the fastest is reported.
struct Variant<'a> {
    name: String,
    start: Box<dyn FnOnce() -> Tick<'a> + 'a>,
}

impl<'a> Variant<'a> {
    fn new(name: String, start: impl FnOnce() -> Tick<'a> + 'a) -> Self {
        Variant {
            name,
            start: Box::new(start),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Clock {
    Wall,
    /// This thread's CPU time: steadier on a busy machine, but blind to other threads.
    Cpu,
}

impl Clock {
    fn milliseconds(self, work: impl FnOnce()) -> f64 {
        let elapsed = match self {
            Clock::Wall => {
                let began = Instant::now();
                work();
                began.elapsed()
            }
            Clock::Cpu => {
                let began = ThreadTime::now();
                work();
                began.elapsed()
            }
        };
        elapsed.as_secs_f64() * 1e3
    }
}

struct Outcome {
    variant: String,
    median_ms: f64,
    mean_ms: f64,
    pairs: usize,
}

/// Runs a variant, and returns its outcome if that beats `leader_ms`.
fn challenge(variant: Variant, leader_ms: f64, clock: Clock) -> Option<Outcome> {
    let mut tick = (variant.start)();
    let mut pairs = Vec::new();
    let mut sorted_times = |count| {
        let time_one = |_| {
            pairs.clear();
            clock.milliseconds(|| tick(&mut pairs))
        };
        let mut times: Vec<f64> = (0..count).map(time_one).collect();
        times.sort_by(f64::total_cmp);
        times
    };
    if sorted_times(WARM_UP_TICKS)[0] > leader_ms * HOPELESS {
        return None;
    }
    let times = sorted_times(TIMED_TICKS);
    let median_ms = times[TIMED_TICKS / 2];
    (median_ms < leader_ms).then(|| Outcome {
        variant: variant.name,
        median_ms,
        mean_ms: times.iter().sum::<f64>() / TIMED_TICKS as f64,
        pairs: pairs.len(),
    })
}

fn fastest(variants: Vec<Variant>, clock: Clock) -> Option<Outcome> {
    variants
        .into_iter()
        .fold(None, |leader: Option<Outcome>, variant| {
            let leader_ms = leader
                .as_ref()
                .map_or(f64::INFINITY, |outcome| outcome.median_ms);
            challenge(variant, leader_ms, clock).or(leader)
        })
}

fn run() -> Result<(), String> {
    let names = peers::ALL.map(|(name, _)| name);
    let usage = || {
        format!(
            "usage: collision-peers SCENE [--cpu-time] [--peer NAME]...\npeers: {}",
            names.join(" ")
        )
    };
    let (mut path, mut chosen, mut clock) = (None, Vec::new(), Clock::Wall);
    let mut args = std::env::args().skip(1);
    while let Some(arg) = args.next() {
        if arg == "--peer" {
            chosen.push(
                args.next()
                    .filter(|name| names.contains(&name.as_str()))
                    .ok_or_else(usage)?,
            );
        } else if arg == "--cpu-time" {
            clock = Clock::Cpu;
        } else if arg.starts_with('-') || path.replace(arg).is_some() {
            return Err(usage());
        }
    }
    let path = path.ok_or_else(usage)?;
    let text = std::fs::read_to_string(&path).map_err(|error| format!("{path}: {error}"))?;
    let scene = Scene::parse(&text).map_err(|error| format!("{path}: {error}"))?;

    for (peer, variants) in peers::ALL {
        if !chosen.is_empty() && !chosen.iter().any(|name| name == peer) {
            continue;
        }
        if clock == Clock::Cpu && peer == peers::THREADED {
            eprintln!("{peer}: skipped, since --cpu-time sees only one thread");
        } else if let Some(best) = fastest(variants(&scene), clock) {
            println!(
                r#"{{"peer":"{peer}","median_ms":{:.5},"mean_ms":{:.5},"pairs":{},"variant":"{}"}}"#,
                best.median_ms, best.mean_ms, best.pairs, best.variant
            );
        }
    }
    Ok(())
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
