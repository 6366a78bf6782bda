//! `duszek run`

use std::io::{BufWriter, Write};
use std::path::{Path, PathBuf};

use glam::UVec2;
use image::RgbaImage;

use super::common::{Outcome, cannot_write, create, hear, load_noting_files, progress, script, write_png, write_state};
use super::film::{Film, TICKS_A_FRAME};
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
    /// Write the whole run as a GIF of that size, at 30 frames a second
    #[arg(long, value_name = "FILE")]
    record_gif: Option<PathBuf>,
    /// Draw colliders, their bounding boxes and contacts in pictures
    #[arg(long)]
    hitboxes: bool,
}

pub fn run(args: &Args) -> Outcome {
    let (project, files) = load_noting_files(&args.level)?;
    files.guard_all(&[&args.state, &args.screenshot, &args.record_gif], args.input.as_deref())?;
    let script = script(args.input.as_deref(), &project)?;
    let seed = args.seed.or(script.seed).or(project.seed()).unwrap_or(0);
    let mut play = Playthrough::new(project, seed, &script.saved);
    let mut replay = Replay::new(script);
    let mut recording =
        args.record_gif.as_deref().map(|path| Recording::start(path, &mut play, args.hitboxes)).transpose()?;

    let bar = progress(args.ticks);
    let mut outcome = hear(play.pending());
    while outcome.is_ok() && play.ticks() < args.ticks && !play.has_quit() {
        let effects = play.tick(replay.events(play.ticks()));
        if !effects.is_empty() {
            outcome = bar.suspend(|| hear(effects));
        }
        outcome = outcome.and_then(|()| Ok(replay.check(&play)?));
        if let Some(recording) = recording.as_mut().filter(|_| play.ticks().is_multiple_of(TICKS_A_FRAME)) {
            recording.add(&mut play)?;
        }
        bar.set_position(play.ticks());
    }
    recording.map_or(Ok(()), Recording::finish)?;
    drop(bar);

    write_state(args.state.as_deref(), &play)?;
    if let Some(path) = &args.screenshot {
        write_png(path, &shoot(&mut renderer()?, &scene(&mut play, args.hitboxes), None)?)?;
    }
    outcome.and(hear(play.pending()))
}

fn renderer() -> Outcome<Renderer> {
    Ok(Renderer::new(pollster::block_on(Gpu::headless())?))
}

/// Draws a scene at this `size`, or else at its own. If the device is lost meanwhile, a new one has a try.
fn shoot(current: &mut Renderer, scene: &Scene, size: Option<UVec2>) -> Outcome<RgbaImage> {
    let draw = |renderer: &mut Renderer| match size {
        Some(size) => renderer.capture(scene, size),
        None => renderer.screenshot(scene),
    };
    let mut picture = draw(current);
    if picture.is_err() && current.gpu().is_lost() {
        *current = renderer()?;
        picture = draw(current);
    }
    Ok(picture?)
}

fn scene(play: &mut Playthrough, hitboxes: bool) -> Scene<'_> {
    let scene = Scene::of(play.view());
    Scene { hitboxes: scene.hitboxes || hitboxes, ..scene }
}

/// Films a run. Levels of another size than the first are letterboxed.
struct Recording<'a> {
    path: &'a Path,
    film: Film<BufWriter<Box<dyn Write + Send>>>,
    renderer: Renderer,
    size: UVec2,
    hitboxes: bool,
}

impl<'a> Recording<'a> {
    fn start(path: &'a Path, play: &mut Playthrough, hitboxes: bool) -> Outcome<Self> {
        let mut renderer = renderer()?;
        let first = shoot(&mut renderer, &scene(play, hitboxes), None)?;
        let size = first.dimensions().into();
        let file = create(path).map_err(|error| cannot_write(path, error))?;
        let film = Film::new(BufWriter::new(file), first).map_err(|error| cannot_write(path, error))?;
        Ok(Self { path, film, renderer, size, hitboxes })
    }

    fn add(&mut self, play: &mut Playthrough) -> Outcome {
        let picture = shoot(&mut self.renderer, &scene(play, self.hitboxes), Some(self.size))?;
        Ok(self.film.add(picture).map_err(|error| cannot_write(self.path, error))?)
    }

    fn finish(self) -> Outcome {
        Ok(self.film.finish().map_err(|error| cannot_write(self.path, error))?)
    }
}
