//! Where a tick's time goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use egui::{Area, Id, Pos2, RichText, Sense, Ui, vec2};
use rustc_hash::FxHashMap;

use super::theme::{self, ACCENT, LINE};
use crate::level::{Game, RuleId};
use crate::playthrough::View;
use crate::sim::{Probe, Stage};

/// Figures that change faster than this cannot be read.
const PERIOD: Duration = Duration::from_millis(500);
const RULES_SHOWN: usize = 6;
const WIDTH: f32 = 230.0;

pub(super) struct Profiler {
    /// The level whose rules are being timed.
    game: Option<Arc<Game>>,
    sums: Sums,
    shown: Report,
    tick_began: Instant,
    stage_began: Instant,
    rule_began: Instant,
}

struct Sums {
    began: Instant,
    frames: u32,
    ticks: u32,
    slowest: Duration,
    stages: [Duration; Stage::ALL.len()],
    rules: FxHashMap<RuleId, Duration>,
}

/// Times are for one tick.
#[derive(Default)]
struct Report {
    frame_rate: f32,
    slowest: Duration,
    stages: [Duration; Stage::ALL.len()],
    rules: Vec<(String, Duration)>,
    contacts: usize,
}

impl Sums {
    fn new() -> Self {
        let (slowest, stages, rules) = Default::default();
        Self { began: Instant::now(), frames: 0, ticks: 0, slowest, stages, rules }
    }
}

impl Probe for Profiler {
    fn stage_done(&mut self, stage: Stage) {
        let now = Instant::now();
        self.sums.stages[stage as usize] += now - self.stage_began;
        self.sums.slowest = self.sums.slowest.max(now - self.tick_began);
        (self.stage_began, self.rule_began) = (now, now);
    }

    fn rule_done(&mut self, rule: RuleId) {
        let now = Instant::now();
        *self.sums.rules.entry(rule).or_default() += now - std::mem::replace(&mut self.rule_began, now);
    }
}

impl Profiler {
    pub fn new() -> Self {
        let (now, shown) = (Instant::now(), Report::default());
        Self { game: None, sums: Sums::new(), shown, tick_began: now, stage_began: now, rule_began: now }
    }

    pub fn begin_tick(&mut self) {
        let now = Instant::now();
        (self.tick_began, self.stage_began, self.rule_began) = (now, now, now);
        self.sums.ticks += 1;
    }

    /// While the game is paused, the times of its last ticks stay.
    fn sum_up(&mut self, view: View) {
        let Sums { began, frames, ticks, slowest, stages, rules } = std::mem::replace(&mut self.sums, Sums::new());
        self.shown.frame_rate = frames as f32 / began.elapsed().as_secs_f32();
        self.shown.contacts = view.world.contacts.pairs().count();
        if ticks > 0 {
            let mut rules = Vec::from_iter(rules);
            rules.sort_unstable_by_key(|&(rule, time)| (std::cmp::Reverse(time), rule));
            let line = |&(id, time): &(RuleId, Duration)| {
                let rule = &view.game.rules[id];
                let owner = rule.owner.map_or("", |owner| &view.game.sprites[owner].name);
                (format!("{}  {owner}", theme::place(view.game, rule.span)), time / ticks)
            };
            self.shown.rules = rules.iter().take(RULES_SHOWN).map(line).collect();
            (self.shown.slowest, self.shown.stages) = (slowest, stages.map(|time| time / ticks));
        }
    }

    pub fn show(&mut self, ui: &Ui, corner: Pos2, view: View) {
        if !self.game.replace(view.game.clone()).is_some_and(|old| Arc::ptr_eq(&old, view.game)) {
            self.sums.rules.clear();
        }
        self.sums.frames += 1;
        if self.sums.began.elapsed() >= PERIOD {
            self.sum_up(view);
        }
        let (report, tick) = (&self.shown, self.shown.stages.iter().sum());
        let area = Area::new(Id::unique("profiler")).fixed_pos(corner + vec2(10.0, 10.0)).interactable(false);
        area.fade_in(false).show(ui.ctx(), |ui| {
            theme::card(LINE).show(ui, |ui| {
                ui.set_width(WIDTH);
                let rate = RichText::new(format!("{:.0} frames a second", report.frame_rate)).weak();
                theme::sides(ui, RichText::new("Profiler").heading(), rate);
                theme::row(ui, "entities", view.world.population.to_string());
                theme::row(ui, "contacts", report.contacts.to_string());
                if tick == Duration::ZERO {
                    ui.weak("Play on to time the ticks.");
                    return;
                }
                theme::row(ui, "a tick", milliseconds(tick));
                theme::row(ui, "the slowest", milliseconds(report.slowest));
                theme::section(ui, "Stages", "");
                Stage::ALL.iter().zip(report.stages).for_each(|((_, name), time)| bar(ui, name, time, tick));
                theme::section(ui, "Costliest rules", "");
                report.rules.iter().for_each(|(place, time)| bar(ui, place, *time, tick));
            });
        });
    }
}

fn bar(ui: &mut Ui, name: &str, time: Duration, whole: Duration) {
    ui.spacing_mut().item_spacing.y = 2.0;
    theme::sides(ui, RichText::new(name).small(), RichText::new(milliseconds(time)).monospace());
    let (track, _) = ui.allocate_exact_size(vec2(WIDTH, 2.0), Sense::hover());
    let share = time.div_duration_f32(whole.max(Duration::from_nanos(1))).min(1.0);
    ui.painter().rect_filled(track, 1, LINE);
    ui.painter().rect_filled(track.with_max_x(track.left() + WIDTH * share), 1, ACCENT);
}

fn milliseconds(time: Duration) -> String {
    format!("{:.3} ms", time.as_secs_f64() * 1000.0)
}
