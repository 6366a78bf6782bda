//! Edits of every kind, chosen by any source of numbers.

use duszek::collision::{Aabb, Vec2};
use duszek::editor::{Collider, Draft, Edit, Form, Placed};
use duszek::source::Problem;

/// An edit by what it means.
#[derive(Clone)]
pub enum Intent {
    Reshape(Collider, usize, Form),
    Rewrite(Collider, &'static str),
    Move(Placed, Vec2),
    Copy(Placed, Vec2),
    Delete(Placed),
    Add(String, Vec2),
}

impl Intent {
    /// `pick(n)` gives a number below `n`. There is nothing if the level has nothing of the kind that was picked.
    pub fn choose(draft: &Draft, pick: &mut dyn FnMut(usize) -> usize) -> Option<Self> {
        let kind = pick(10);
        if kind < 5 {
            let collider = one_of(draft.colliders().collect(), pick)?;
            let texts = [
                "Circle(radius: 9.0)",
                "Box(size: (8, 6), trim: (top: 1))",
                "Polygon(points: [(0, 0), (30, 0), (0, 30)])",
            ];
            let (part, form) = one_of(collider.forms().into_iter().enumerate().collect(), pick)?;
            return Some(match kind {
                0 => Self::Rewrite(collider, texts[pick(texts.len())]),
                1 => Self::Reshape(collider, part, form.moved(step(pick))),
                _ => Self::Reshape(collider, part, deform(form, pick)),
            });
        }
        // Most placements are cells of grids, which are all alike.
        let wants_cell = pick(3) == 0;
        let placed =
            one_of(draft.placements().filter(|it| wants_cell || it.written().starts_with('(')).collect(), pick)?;
        let at = placed.position() + step(pick) * 12.0;
        Some(match kind {
            5 | 6 => Self::Move(placed, at),
            7 => Self::Copy(placed, at),
            8 => Self::Delete(placed),
            _ => Self::Add(placed.sprite().into(), at),
        })
    }

    pub fn edit(&self, draft: &Draft) -> Result<Edit, Problem> {
        match self {
            Self::Reshape(collider, part, form) => collider.reshape(*part, form),
            Self::Rewrite(collider, text) => collider.rewrite(text),
            Self::Move(placed, at) => placed.move_to(*at),
            Self::Copy(placed, at) => placed.copy_to(*at),
            Self::Delete(placed) => placed.delete(),
            Self::Add(sprite, at) => Ok(draft.placing(sprite, *at)),
        }
    }
}

fn one_of<T>(mut items: Vec<T>, pick: &mut dyn FnMut(usize) -> usize) -> Option<T> {
    (!items.is_empty()).then(|| items.swap_remove(pick(items.len())))
}

/// Up to 4 px each way, in halves.
fn step(pick: &mut dyn FnMut(usize) -> usize) -> Vec2 {
    Vec2::new(pick(17) as f32, pick(17) as f32) / 2.0 - 4.0
}

fn deform(form: Form, pick: &mut dyn FnMut(usize) -> usize) -> Form {
    let mut resize = |bounds: Aabb| {
        let min = bounds.min + step(pick);
        Aabb { min, max: (bounds.max + step(pick)).max(min + 1.0) }
    };
    match form {
        Form::Box(bounds) => Form::Box(resize(bounds)),
        Form::Capsule(bounds) => Form::Capsule(resize(bounds)),
        Form::Circle(centre, radius) => Form::Circle(centre + step(pick), (radius + step(pick).x).max(1.0)),
        Form::Polygon(mut points) => {
            let (index, by) = (pick(points.len()), step(pick));
            match pick(3) {
                0 => points[index] += by,
                1 => points.insert(index + 1, points[index].midpoint(points[(index + 1) % points.len()]) + by),
                _ => _ = points.remove(index),
            }
            Form::Polygon(points)
        }
        Form::Traced(centre) => Form::Traced(centre + step(pick)),
    }
}
