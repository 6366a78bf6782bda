//! `duszek run`

use std::path::{Path, PathBuf};

use super::common::{Outcome, cannot_write, hear, load, progress, script, write_state};
use crate::playthrough::{Playthrough, Replay};
use crate::render::{Gpu, Renderer, Scene};

/// Play a level for some ticks without a window
#[derive(clap::Args)]
pub struct Args {
    /// A level file or a pack
    level: PathBuf,
    /// How many ticks to play, 60 to a second; may be 0
    #[arg(long, value_name = "N")]
    ticks: u64,
    /// Take input from this file or recording
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The random seed [default: the recording's, the level's, or 0]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Write the last state as JSON; `-` is standard output
    #[arg(long, value_name = "FILE")]
    state: Option<PathBuf>,
    /// Write the last frame as a PNG of the level's `size`
    #[arg(long, value_name = "FILE")]
    screenshot: Option<PathBuf>,
    /// Draw colliders, their bounding boxes and contacts in pictures
    #[arg(long)]
    hitboxes: bool,
}

pub fn run(args: &Args) -> Outcome {
    let project = load(&args.level)?;
    let script = script(args.input.as_deref(), &project)?;
    let seed = args.seed.or(script.seed).or(project.seed()).unwrap_or(0);
    let mut play = Playthrough::new(project, seed, &script.saved);
    let mut replay = Replay::new(script);

    let bar = progress(args.ticks);
    let mut outcome = hear(play.pending());
    while outcome.is_ok() && play.ticks() < args.ticks && !play.has_quit() {
        let effects = play.tick(replay.events(play.ticks()));
        if !effects.is_empty() {
            outcome = bar.suspend(|| hear(effects));
        }
        outcome = outcome.and_then(|()| Ok(replay.check(&play)?));
        bar.set_position(play.ticks());
    }
    drop(bar);

    write_state(args.state.as_deref(), &play)?;
    if let Some(path) = &args.screenshot {
        screenshot(&mut play, args.hitboxes, path)?;
    }
    outcome
}

fn screenshot(play: &mut Playthrough, hitboxes: bool, path: &Path) -> Outcome {
    let mut renderer = Renderer::new(pollster::block_on(Gpu::headless())?);
    let mut scene = Scene::of(play.view());
    scene.hitboxes |= hitboxes;
    let picture = renderer.screenshot(&scene)?;
    Ok(picture.save_with_format(path, image::ImageFormat::Png).map_err(|error| cannot_write(path, error))?)
}
