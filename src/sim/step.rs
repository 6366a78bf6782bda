//! A level being played: entering it, and the tick.

use std::sync::Arc;

use rand_pcg::Pcg32;

use super::physics::{self, Breach, MAX_CONTACTS};
use super::run::{Firing, Run, Work};
use super::{Effect, Entity, Input, Origin, World, camera, flag};
use crate::level::{Art, Departure, Expr, Game, MAX_COORDINATE, Phase, Placement, RuleId};
use crate::source::Problem;

/// The parts of a tick, in order.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Behaviours and animations.
    Behaviors,
    /// Movement, with blocking.
    Movement,
    /// Finding contacts.
    Collision,
    /// Rules, waits and tweens.
    Rules,
    /// Removing the destroyed, and moving the camera.
    Removal,
    /// Particles, which are no part of the simulation itself.
    Particles,
}

impl Stage {
    /// Every stage, with its name.
    pub const ALL: [(Self, &str); 6] = [
        (Self::Behaviors, "behaviors"),
        (Self::Movement, "movement"),
        (Self::Collision, "collision"),
        (Self::Rules, "rules"),
        (Self::Removal, "removal"),
        (Self::Particles, "particles"),
    ];
}

/// Is told as each part of a tick ends, so that it can time them. `()` ignores it all.
pub trait Probe {
    /// A stage has ended.
    fn stage_done(&mut self, _stage: Stage) {}
    /// A rule has run, for one contact or for all of its entities.
    #[doc(hidden)]
    fn rule_done(&mut self, _rule: RuleId) {}
}

impl Probe for () {}

/// A game and its world.
pub struct Sim {
    pub game: Arc<Game>,
    pub world: World,
    pub(super) work: Work,
}

impl Sim {
    /// Carries on from a snapshot.
    pub fn resume(game: Arc<Game>, world: World) -> Self {
        Self { game, world, work: Work::default() }
    }

    /// Enters a level. `carried` gives the vars that do not take their own starting values, and `extra` more entities.
    pub fn enter(
        game: Arc<Game>,
        rng: Pcg32,
        carried: impl Fn(usize) -> Option<f64>,
        extra: &[Placement],
        input: &Input,
        effects: &mut Vec<Effect>,
    ) -> Self {
        let mut sim = Self::resume(game.clone(), World::new(&game, rng));
        let mut run = sim.run(input, effects);
        for index in game.var_order.iter().map(|&index| index as usize) {
            run.world.vars[index] = carried(index).unwrap_or_else(|| run.value(&game.vars[index].initial));
        }
        let placed = game.placements.iter().zip(0..).try_for_each(|(placement, index)| {
            let count = run.count(placement);
            run.place(index, 0..count)
        });
        // A limit has been reported where it was met.
        _ = placed.and_then(|()| extra.iter().try_for_each(|placement| run.spawn(placement, None, Origin::Unknown)));
        run.attach();
        camera::follow(&game, run.world, true);
        run.world.camera.last_centre = run.world.camera.centre;
        sim
    }

    pub(super) fn run<'a>(&'a mut self, input: &'a Input, effects: &'a mut Vec<Effect>) -> Run<'a> {
        Run::new(&self.game, &mut self.world, &mut self.work, input, effects)
    }

    /// Plays one tick, and says if the level is then to be left.
    pub fn step(&mut self, input: &Input, effects: &mut Vec<Effect>, probe: &mut dyn Probe) -> Option<Departure> {
        let mut run = self.run(input, effects);
        let (game, playing) = (run.game, run.pace > 0.0);
        run.world.tick += 1;
        run.world.clock += run.pace;
        run.world.camera.begin_tick();

        run.behave();
        run.advance_animations();
        probe.stage_done(Stage::Behaviors);

        let moved = physics::advance(game, run.world, &mut run.work.space);
        run.report(moved);
        run.confine();
        run.attach();
        probe.stage_done(Stage::Movement);

        run.work.events.clear();
        if playing {
            let collided = physics::collide(game, run.world, &mut run.work.space, &mut run.work.events);
            run.report(collided);
        }
        probe.stage_done(Stage::Collision);

        run.drain();
        run.start_rules();
        run.scheduled_rules(&game.schedule.input, probe);
        if playing {
            run.contact_rules(probe);
        }
        run.resume_waits();
        run.advance_tweens();
        run.scheduled_rules(&game.schedule.timers, probe);
        run.animation_rules();
        run.scheduled_rules(&game.schedule.outside, probe);
        run.scheduled_rules(&game.schedule.becomes, probe);
        run.attach();
        run.drain();
        probe.stage_done(Stage::Rules);

        run.remove_destroyed();
        camera::follow(game, run.world, false);
        probe.stage_done(Stage::Removal);
        run.departure.cloned()
    }

    /// How many contacts that some rule listens for began in the last tick.
    pub fn entered(&self) -> u32 {
        self.work.events.iter().filter(|event| event.phase == Phase::Enter).count() as u32
    }

    /// An expression's value between two ticks. The state stays as it is.
    pub fn evaluate(&mut self, input: &Input, expr: &Expr) -> f64 {
        self.run(input, &mut Vec::new()).cosmetically(|run| expr.eval(run))
    }

    /// Works out what each visible entity that shows text says now, reusing the strings in `captions`.
    /// Returns the report of a limit, if they pass one.
    pub fn captions(&mut self, input: &Input, captions: &mut Vec<(Entity, String)>) -> Vec<Effect> {
        let (mut effects, mut count) = (Vec::new(), 0);
        let mut run = self.run(input, &mut effects);
        'sprites: for &sprite in &run.game.schedule.captioned {
            for row in run.world.tables[sprite].oldest..run.world.tables[sprite].rows() {
                let (table, entity) = (&run.world.tables[sprite], Entity { sprite, row: row as u32 });
                let shown = table.is_alive(row) && !table.has(row, flag::HIDDEN);
                if shown && matches!(run.game.cels[table.cel[row]].art, Art::Text(_)) {
                    captions.extend((count == captions.len()).then(|| (entity, String::new())));
                    captions[count].0 = entity;
                    captions[count].1.clear();
                    run.caption(entity, &mut captions[count].1);
                    if run.spend_text(captions[count].1.len(), run.game.sprites[sprite].span).is_err() {
                        break 'sprites;
                    }
                    count += 1;
                }
            }
        }
        captions.truncate(count);
        effects
    }
}

impl Run<'_> {
    fn report(&mut self, outcome: Result<(), Breach>) {
        let Err(breach @ (Breach::Strayed(sprite) | Breach::Crowded(sprite))) = outcome else { return };
        let sprite = &self.game.sprites[sprite];
        self.firing = Firing::default();
        self.stop(sprite.span, || match breach {
            Breach::Strayed(_) => Problem::new(format!(
                "a `{}` moved beyond the limit of {MAX_COORDINATE} px from the origin",
                sprite.name
            ))
            .help("destroy what leaves for good: `(on: Outside(100), do: [Destroy(Self)])`"),
            Breach::Crowded(_) => {
                Problem::new(format!("`{}` passes the limit of {MAX_CONTACTS} contacts in a tick", sprite.name))
                    .help("spread these entities out, or have fewer")
            }
        });
    }
}
