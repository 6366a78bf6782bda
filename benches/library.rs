//! Times what only the library shows: reloading, write-back, rewinding, allocation, and memory over an hour of play.
//!
//! `cargo bench --bench library [-- PART]` prints the tables as Markdown.

use std::alloc::System;
use std::time::Instant;

use duszek::editor::Draft;
use duszek::{History, Playthrough, Project};
use stats_alloc::{INSTRUMENTED_SYSTEM, StatsAlloc};

#[path = "../tests/it/support.rs"]
#[allow(dead_code, reason = "the tests use the rest")]
mod support;
use support::{Folder, GAMES, Play, load, random_input, shipped};

#[global_allocator]
static HEAP: &StatsAlloc<System> = &INSTRUMENTED_SYSTEM;

const MINUTE: usize = 3600;

fn main() {
    let parts: [(&str, fn()); 5] = [
        ("reload", reload),
        ("write-back", write_back),
        ("rewind", rewind),
        ("allocation", allocation),
        ("hour", hour),
    ];
    let wanted = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    parts.iter().filter(|(name, _)| wanted.as_ref().is_none_or(|it| it == name)).for_each(|(_, part)| part());
}

fn heading(cells: &[&str]) {
    println!("\n| {} |\n|{}", cells.join(" | "), " --- |".repeat(cells.len()));
}

fn ms(work: impl FnOnce()) -> f64 {
    let began = Instant::now();
    work();
    began.elapsed().as_secs_f64() * 1e3
}

fn median(samples: impl Iterator<Item = f64>) -> f64 {
    let mut samples: Vec<_> = samples.collect();
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

fn heap_mb() -> f64 {
    let stats = HEAP.stats();
    (stats.bytes_allocated - stats.bytes_deallocated) as f64 / f64::from(1 << 20)
}

fn game(name: &str) -> Project {
    load(&shipped(&format!("levels/{name}.ron")))
}

fn churn() -> Project {
    load(&shipped("benches/collision/levels/churn.ron"))
}

/// A level of single placements.
fn coins(count: usize, first: &str, spin: u32) -> String {
    let place: String =
        (0..count).map(|n| format!("(sprite: \"coin\", at: ({}, {})),\n", n % 999 * 9, n / 999 * 9)).collect();
    format!("(sprites: {{\"coin\": (collider: Circle(radius: 3), spin: {spin})}}, place: [{first}{place}])")
}

fn reload() {
    heading(&["The game's pause for a reload, ms", "One placement inserted", "Every entity changed"]);
    for count in [10_000, 100_000, 1_000_000] {
        let folder = Folder::new();
        let before = folder.level(&coins(count, "", 0));
        let [inserted, changed] =
            [coins(count, "(sprite: \"coin\", at: (-9, 0)),", 0), coins(count, "", 9)].map(|text| {
                let (versions, mut play) =
                    ([folder.level(&text), before.clone()], Playthrough::new(before.clone(), 0, &[]));
                median((0..5).map(|turn| ms(|| play.reload(versions[turn % 2].clone()))))
            });
        println!("| {count} placements | {inserted:.1} | {changed:.1} |");
    }
}

fn write_back() {
    heading(&["Moving a placement in design mode, ms", "The edit, with its load", "Saving"]);
    for count in [100, 10_000, 100_000] {
        let folder = Folder::new();
        let mut draft = Draft::open(&folder.write("level.ron", coins(count, "", 0))).expect("it has no errors");
        let turns = [1.0, 2.0, 3.0, 4.0, 5.0].map(|x| {
            let edit = draft.placements().next().unwrap().move_to(glam::vec2(x, 0.0)).unwrap();
            [ms(|| draft.apply(edit).unwrap()), ms(|| draft.save().unwrap())]
        });
        let [edit, save] = [0, 1].map(|step| median(turns.iter().map(|turn| turn[step])));
        println!("| among {count} | {edit:.1} | {save:.1} |");
    }
}

fn rewind() {
    heading(&["Rewind, over a minute of play", "Added to a tick", "Memory, MB", "Reach, s", "Slowest seek, ms"]);
    for (name, project) in [
        ("asteroids", game("asteroids")),
        ("platformer", game("platformer")),
        ("swarm", game("swarm")),
        ("100,000 colliding", churn()),
    ] {
        let [mut plain, mut kept] = [0, 1].map(|_| Playthrough::new(project.clone(), 1, &[]));
        let (mut history, mut spent) = (History::default(), [0.0; 2]);
        // In turns of a second, so that both meet the same noise.
        for second in random_input(1).take(MINUTE).collect::<Vec<_>>().chunks(60) {
            spent[0] += ms(|| second.iter().for_each(|events| _ = plain.tick(events)));
            spent[1] += ms(|| second.iter().for_each(|events| _ = history.tick(&mut kept, events, &mut ())));
        }
        let span = history.span().expect("two keyframes fit");
        let seeks = span.clone().step_by(span.clone().count() / 12).map(|tick| ms(|| history.seek(&mut kept, tick)));
        let (slowest, with_history) = (seeks.fold(0.0, f64::max), heap_mb());
        drop(history);
        let (added, memory, reach) = (100.0 * (spent[1] / spent[0] - 1.0), with_history - heap_mb(), span.count() / 60);
        println!("| {name} | {added:.1}% | {memory:.1} | {reach} | {slowest:.1} |");
    }
}

fn allocation() {
    heading(&["Of 600 steady ticks", "Those that allocate"]);
    for (name, project) in
        [("100,000 colliding, 2,000 spawned and destroyed a tick", churn()), ("swarm", game("swarm"))]
    {
        let mut play = Playthrough::new(project, 1, &[]);
        play.run(600);
        let calls = || HEAP.stats().allocations + HEAP.stats().reallocations;
        let allocates = |_: &u32| {
            let before = calls();
            play.tick(&[]);
            calls() > before
        };
        let allocating = (0..600).filter(allocates).count();
        println!("| {name} | {allocating} |");
    }
}

fn hour() {
    heading(&["Most heap in use on random input, MB", "Minutes 1 to 20", "21 to 40", "41 to 60"]);
    for name in GAMES {
        let (mut play, mut input) = (Playthrough::new(game(name), 1, &[]), random_input(1));
        let peaks = [0; 3].map(|_| {
            let ticks = input.by_ref().take(20 * MINUTE).map(|events| _ = play.tick(&events));
            format!("{:.1}", ticks.map(|()| heap_mb()).fold(0.0, f64::max))
        });
        assert!(!play.has_quit());
        println!("| {name} | {} |", peaks.join(" | "));
    }
}
