//! A game over time: levels entered and left, input, reload and rewind.

mod history;
mod music;
mod particles;
mod replay;
mod state;
mod trial;
mod view;

use std::collections::BTreeMap;
use std::sync::Arc;

use rand_core::SeedableRng;
use rand_pcg::Pcg32;

pub use history::History;
pub use particles::{Cloud, Particles};
pub use replay::Replay;
pub use trial::Verdict;
pub use view::View;

use crate::level::{Departure, Game, InputEvent, Placement, Project};
use crate::sim::{Effect, Entity, Input, Probe, Sim, Stage, Voice};

/// A game being played. The same project, seed and input always give the same state.
pub struct Playthrough {
    project: Project,
    sim: Sim,
    progress: Progress,
    particles: Particles,
    /// What the last tick asked for, or before the first what entering the level did.
    effects: Vec<Effect>,
    /// Whether `effects` have been handed out.
    told: bool,
    captions: Vec<(Entity, String)>,
    epoch: u64,
}

/// The state that outlasts a level.
#[derive(Clone, Default)]
struct Progress {
    ticks: u64,
    input: Input,
    /// The running level's vars as they were when it was entered.
    entry_vars: Vec<f64>,
    /// The `saved` vars by game id and name, as they were when a level that has them was last left.
    saved: BTreeMap<(String, String), f64>,
    music: Option<Voice>,
    quit: bool,
}

impl Playthrough {
    /// Enters a project's first level. `saved` gives the starting values of `saved` vars, by name. Where levels
    /// differ in their `game`, a name is the first one's unless it is written `game/name`.
    pub fn new(project: Project, seed: u64, saved: &[(String, f64)]) -> Self {
        Self::begin(project, seed, saved, &[], &[])
    }

    fn begin(project: Project, seed: u64, saved: &[(String, f64)], vars: &[(usize, f64)], extra: &[Placement]) -> Self {
        let (game, mut progress, mut effects) = (project.first().clone(), Progress::default(), Vec::new());
        let ids = || project.games.iter().filter_map(|game| game.save_id.as_deref());
        for (name, value) in saved {
            let qualified = ids().find_map(|id| Some((id, name.strip_prefix(id)?.strip_prefix('/')?)));
            let var = qualified.or(ids().next().map(|id| (id, name.as_str())));
            progress.saved.extend(var.map(|(id, name)| owned((id, name, *value))));
        }
        progress.input.bind(&game);
        let given = |index| vars.iter().find(|&&(var, _)| var == index).map(|&(_, value)| value);
        let carried = |index| given(index).or_else(|| progress.saved_value(&game, index));
        let sim = Sim::enter(game.clone(), Pcg32::seed_from_u64(seed), carried, extra, &progress.input, &mut effects);
        progress.entry_vars.clone_from(&sim.world.vars);
        let particles = Particles::default();
        Self { project, sim, progress, particles, effects, told: false, captions: Vec::new(), epoch: next_epoch() }
    }

    /// Plays one tick, after the `events` that came since the last. Returns what it wants heard, seen and told.
    pub fn tick(&mut self, events: &[InputEvent]) -> &[Effect] {
        self.tick_probed(events, &mut ())
    }

    /// The same, telling `probe` as each stage ends.
    pub(crate) fn tick_probed(&mut self, events: &[InputEvent], probe: &mut dyn Probe) -> &[Effect] {
        self.untold();
        self.told = true;
        if self.progress.quit {
            return &self.effects;
        }
        if events.contains(&InputEvent::Restart) {
            self.depart(&Departure::Restart);
        }
        self.progress.input.apply(&self.sim.game, events);
        let departure = self.sim.step(&self.progress.input, &mut self.effects, probe);
        self.progress.ticks += 1;

        for effect in &self.effects {
            self.particles.hear(effect);
            if let Effect::Music(voice) = effect {
                self.progress.music.clone_from(voice);
            }
        }
        self.particles.tick(self.sim.world.time_scale);
        probe.stage_done(Stage::Particles);
        departure.inspect(|departure| self.depart(departure));
        &self.effects
    }

    /// Carries on with a new version of the files. Only what differs between the two versions changes in the game.
    pub fn reload(&mut self, project: Project) {
        self.untold();
        let (old, progress) = (self.sim.game.clone(), &mut self.progress);
        let same_level = project.level(&old.path).or((old.path == self.project.first().path).then(|| project.first()));
        let (same_level, first) = (same_level.cloned(), project.first().path.clone());
        let music =
            progress.music.as_ref().and_then(|playing| music::edited(playing, &old.path, &self.project, &project));
        if let Some(voice) = music {
            self.effects.push(Effect::Music(Some(progress.music.insert(voice).clone())));
        }
        self.project = project;
        let Some(game) = same_level else { return self.depart(&Departure::GoTo(first)) };
        if !self.sim.fits(&game) {
            // Entering it afresh meets the same limit, and tells of it.
            return self.depart(&Departure::GoTo(game.path.clone()));
        }
        progress.saved.extend(saved_vars(&old, &self.sim.world.vars).map(owned));
        progress.input.bind(&game);
        let saved = |index| progress.saved_value(&game, index);
        let carried = self.sim.reload(game.clone(), saved, &progress.input, &mut self.effects);
        let entry_value = |(old, &now): (Option<usize>, _)| old.map_or(now, |old| progress.entry_vars[old]);
        progress.entry_vars = carried.into_iter().zip(&self.sim.world.vars).map(entry_value).collect();
        self.epoch = next_epoch();
    }

    /// Gives the stored value of a `saved` var that a reload is about to bring. One that is known already is left alone.
    pub(crate) fn recall(&mut self, game: &str, name: &str, value: f64) {
        self.progress.saved.entry((game.into(), name.into())).or_insert(value);
    }

    /// The music that should be heard now.
    pub(crate) fn music(&self) -> Option<&Voice> {
        self.progress.music.as_ref()
    }

    /// The files as they were last loaded.
    pub fn project(&self) -> &Project {
        &self.project
    }

    /// What has come up and was not yet returned by a tick, such as a limit passed on entering the first level.
    pub fn pending(&mut self) -> &[Effect] {
        if std::mem::replace(&mut self.told, true) { &[] } else { &self.effects }
    }

    /// Drops the effects that have been handed out, so that new ones can be added.
    fn untold(&mut self) -> &mut Vec<Effect> {
        if std::mem::take(&mut self.told) {
            self.effects.clear();
        }
        &mut self.effects
    }

    fn depart(&mut self, departure: &Departure) {
        let (old, world, progress) = (&self.sim.game, &self.sim.world, &mut self.progress);
        progress.saved.extend(saved_vars(old, &world.vars).map(owned));
        let game = match departure {
            Departure::Restart => old,
            Departure::GoTo(path) => self.project.level(path).unwrap_or(old),
            Departure::Quit => return progress.quit = true,
        };
        progress.input.bind(game);
        let kept = |index: usize| match departure {
            Departure::Restart => Some(progress.entry_vars[index]),
            _ => old
                .names
                .vars
                .get(&game.vars[index].name)
                .filter(|_| game.vars[index].keep)
                .map(|var| world.vars[var as usize]),
        };
        let carried = |index| progress.saved_value(game, index).or_else(|| kept(index));
        // Random numbers run on, so that a second attempt differs from the first.
        self.sim = Sim::enter(game.clone(), world.rng.clone(), carried, &[], &progress.input, &mut self.effects);
        progress.entry_vars.clone_from(&self.sim.world.vars);
        self.particles.clear();
        self.epoch = next_epoch();
    }

    /// The game as it stands, for drawing.
    pub fn view(&mut self) -> View<'_> {
        let reports = self.sim.captions(&self.progress.input, &mut self.captions);
        if !reports.is_empty() {
            self.untold().extend(reports);
        }
        let Self { sim: Sim { game, world, .. }, captions, particles, epoch, .. } = self;
        View { game, world, captions, particles, epoch: *epoch }
    }

    /// The running level.
    pub(crate) fn game(&self) -> &Arc<Game> {
        &self.sim.game
    }

    /// How many ticks have been played, in all levels.
    pub fn ticks(&self) -> u64 {
        self.progress.ticks
    }

    /// Whether a rule did `Quit`. Later ticks do nothing.
    pub fn has_quit(&self) -> bool {
        self.progress.quit
    }

    /// The value of one of the running level's vars.
    pub fn var(&self, name: &str) -> Option<f64> {
        self.sim.game.names.vars.get(name).map(|var| self.sim.world.vars[var as usize])
    }

    /// Every `saved` var so far, as its game's id, its name and its value. Of two with the same name the later is right.
    pub fn saved_vars(&self) -> impl Iterator<Item = (&str, &str, f64)> {
        let earlier = self.progress.saved.iter().map(|((id, name), &value)| (id.as_str(), name.as_str(), value));
        earlier.chain(saved_vars(&self.sim.game, &self.sim.world.vars))
    }
}

impl Progress {
    fn saved_value(&self, game: &Game, index: usize) -> Option<f64> {
        let var = Some(&game.vars[index]).filter(|var| var.saved)?;
        self.saved.get(&(game.save_id.clone()?, var.name.clone())).copied()
    }
}

fn saved_vars<'a>(game: &'a Game, values: &'a [f64]) -> impl Iterator<Item = (&'a str, &'a str, f64)> {
    let saved = game.vars.iter().zip(values).filter(|(var, _)| var.saved);
    saved.filter_map(|(var, &value)| Some((game.save_id.as_deref()?, var.name.as_str(), value)))
}

fn owned((id, name, value): (&str, &str, f64)) -> ((String, String), f64) {
    ((id.into(), name.into()), value)
}

/// A number that no world has had, so that one renderer can draw several playthroughs.
fn next_epoch() -> u64 {
    static EPOCHS: std::sync::atomic::AtomicU64 = std::sync::atomic::AtomicU64::new(1);
    EPOCHS.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
}
