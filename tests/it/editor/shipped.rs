//! Random edits to copies of the shipped levels.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use duszek::Project;
use duszek::assets::Library;
use duszek::collision::{Transform, Vec2};
use duszek::editor::{Draft, Form};
use duszek::source::Files;
use rand_core::{Rng, SeedableRng};
use rand_pcg::Pcg32;

use super::random::Intent;
use crate::support::{Folder, shipped};

const EDITS_PER_LEVEL: usize = 12;

#[test]
fn random_edits_load_hold_their_value_and_keep_every_other_byte() {
    let (folder, library) = (Folder::new(), Arc::<Library>::default());
    for file in ["levels", "assets"].iter().flat_map(|name| files_in(&shipped(name))) {
        folder.write(file.strip_prefix(shipped("")).unwrap().to_str().unwrap(), fs::read(&file).unwrap());
    }
    let texts = || -> BTreeMap<_, _> {
        let levels =
            files_in(&folder.path("levels")).into_iter().filter(|it| it.extension().is_some_and(|end| end == "ron"));
        levels.map(|path| (path.clone(), fs::read_to_string(path).unwrap())).collect()
    };
    let load = |path: &Path| Some(Draft::new(Project::load(&Files::disk(), &library, path).project?, library.clone()));
    let (originals, mut made) = (texts(), [0; 6]);
    let is_game = |path: &&PathBuf| {
        path.parent().is_some_and(|it| ["levels", "lessons", "starter"].iter().any(|name| it.ends_with(name)))
    };
    for (seed, path) in originals.keys().filter(is_game).enumerate() {
        let mut draft = load(path).unwrap_or_else(|| panic!("{} does not load", path.display()));
        let mut rng = Pcg32::seed_from_u64(seed as u64);
        for _ in 0..EDITS_PER_LEVEL {
            let Some(intent) = Intent::choose(&draft, &mut |limit| rng.next_u32() as usize % limit) else { continue };
            let (before, count) = (texts(), draft.placements().count());
            let outcome = intent.edit(&draft).and_then(|edit| draft.apply(edit));
            draft.save().unwrap();
            let changed: Vec<_> = texts().into_iter().filter(|(path, text)| before[path] != *text).collect();
            assert!(changed.len() <= usize::from(outcome.is_ok()), "{outcome:?} changed {} files", changed.len());
            let Some((file, after)) = changed.first() else { continue };
            let context = format!("{} became\n{after}", file.display());
            let kind = holds(&intent, &load(path).unwrap_or_else(|| panic!("{context}")), count);
            made[kind.unwrap_or_else(|| panic!("the value is not there: {context}"))] += 1;
            assert!(keeps_the_rest(&intent, &before[file], after), "more than the value changed: {context}");
        }
        originals.iter().for_each(|(path, text)| fs::write(path, text).unwrap());
    }
    assert!(made.iter().all(|&count| count >= 5), "too few edits of some kind were accepted: {made:?}");
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// The number of the edit's kind, if a fresh load shows what was meant.
fn holds(intent: &Intent, fresh: &Draft, old_count: usize) -> Option<usize> {
    let collider = |name: &str| fresh.colliders().find(|it| it.sprite() == name).unwrap();
    let has = |sprite: &str, at: Vec2, written: &str| {
        // A character goes to a cell near by, and an expression stays.
        let slack = if written.chars().count() == 1
            || written.contains("at: (\"")
            || written.contains("\"),")
            || written.contains("\"))")
        {
            f32::MAX
        } else {
            0.001
        };
        fresh.placements().any(|it| it.sprite() == sprite && it.position().distance(at) <= slack)
    };
    let growth = fresh.placements().count().cmp(&old_count);
    let (kind, is_so) = match intent {
        Intent::Reshape(old, part, form) => {
            let new = collider(old.sprite());
            let bounds = new.shape().unwrap().bounds(&Transform::IDENTITY).grown(0.002);
            let is_within = outline(form).iter().all(|&it| it.cmpge(bounds.min).all() && it.cmple(bounds.max).all());
            let (wanted, found) = (outline(form), outline(&new.forms()[*part]));
            let is_same = wanted.len() == found.len() && wanted.iter().zip(found).all(|(a, b)| a.distance(b) < 0.002);
            (0, is_same && (is_within || matches!(form, Form::Traced(_))))
        }
        Intent::Rewrite(old, text) => (1, collider(old.sprite()).written() == Some(text)),
        Intent::Move(placed, at) => (2, growth.is_eq() && has(placed.sprite(), *at, placed.written())),
        Intent::Copy(placed, at) => (3, growth.is_gt() && has(placed.sprite(), *at, placed.written())),
        Intent::Delete(_) => (4, growth.is_lt()),
        Intent::Add(sprite, at) => (5, growth.is_gt() && has(sprite, *at, "")),
    };
    is_so.then_some(kind)
}

fn outline(form: &Form) -> Vec<Vec2> {
    match form {
        Form::Box(bounds) | Form::Capsule(bounds) => vec![bounds.min, bounds.max],
        Form::Circle(centre, radius) => vec![centre - radius, centre + radius],
        Form::Polygon(points) => points.clone(),
        Form::Traced(centre) => vec![*centre],
    }
}

/// Whether the two texts differ only in the value, or by one added or removed entry.
fn keeps_the_rest(intent: &Intent, before: &str, after: &str) -> bool {
    let is_within = |value: &str| {
        let around = |at: usize| after.starts_with(&before[..at]) && after.ends_with(&before[at + value.len()..]);
        before.match_indices(value).any(|(at, _)| around(at))
    };
    let is_addition = |short: &str, long: &str, marker: &str| {
        let head = short.bytes().zip(long.bytes()).take_while(|(a, b)| a == b).count();
        let added = long.len().checked_sub(short.len());
        long.ends_with(&short[head..])
            && added.is_some()
            && long.matches(marker).count() == short.matches(marker).count() + 1
    };
    let differing = before.chars().zip(after.chars()).filter(|(a, b)| a != b).count();
    match intent {
        Intent::Reshape(old, ..) | Intent::Rewrite(old, _) => {
            is_within(old.written().unwrap()) || is_addition(before, after, "collider:")
        }
        Intent::Move(old, _) | Intent::Copy(old, _) | Intent::Delete(old) if old.written().chars().count() == 1 => {
            before.len() == after.len() && differing == if matches!(intent, Intent::Move(..)) { 2 } else { 1 }
        }
        Intent::Move(old, _) => is_within(old.written()),
        Intent::Copy(..) | Intent::Add(..) => is_addition(before, after, "sprite:"),
        Intent::Delete(_) => is_addition(after, before, "sprite:"),
    }
}
