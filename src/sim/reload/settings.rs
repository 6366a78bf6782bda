//! Which of an entity's starting values were edited, and giving it those alone.

use crate::level::{BehaviorKind, Field, Formula, Placement, Prop, Setting, Sprite, Text, sources};
use crate::sim::path::forget_walk;
use crate::sim::run::Run;
use crate::sim::{Entity, Origin};

/// A formula in a form that means the same in any version of the level.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Written {
    Number(u64),
    Expression(u64),
}

pub(super) fn written(formula: &Formula) -> Written {
    match formula.expr.constant() {
        Some(number) => Written::Number(number.to_bits()),
        None => Written::Expression(formula.wording),
    }
}

/// The same for a field.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Key<'a> {
    Prop(Prop),
    Var(&'a str),
}

impl<'a> Key<'a> {
    pub fn of(sprite: &'a Sprite, field: Field) -> Self {
        match field {
            Field::Position(prop) | Field::Other(prop) => Self::Prop(prop),
            Field::Var(slot) => Self::Var(&sprite.slots[slot as usize].key),
        }
    }
}

/// One starting value of an entity.
pub(super) struct Start<'a> {
    key: Key<'a>,
    written: Written,
    field: Field,
    value: Value<'a>,
}

#[derive(Clone, Copy)]
enum Value<'a> {
    Number(f64),
    Placements(&'a Formula),
    Sprites(&'a Setting),
}

/// All that an entity of this sprite and placement starts with, in the order that it is applied.
pub(super) fn starts<'a>(sprite: &'a Sprite, placement: Option<&'a Placement>) -> Vec<Start<'a>> {
    let start = |field, written, value| Start { key: Key::of(sprite, field), written, field, value };
    let formula = |field, formula: &'a Formula, value| {
        start(field, written(formula), formula.expr.constant().map_or(value, Value::Number))
    };
    let numbers =
        placement.iter().flat_map(|placement| placement.numbers.iter()).map(|(prop, it)| (prop, f64::from(it)));
    let settings = placement.and_then(|placement| placement.extra.as_ref()).into_iter().flat_map(|it| &it.settings);
    let mut starts: Vec<_> = numbers
        .map(|(prop, number)| start(prop.into(), Written::Number(number.to_bits()), Value::Number(number)))
        .chain(settings.map(|it| formula(it.field, &it.value, Value::Placements(&it.value))))
        .collect();
    let given = starts.len();
    for setting in &sprite.settings {
        if !starts[..given].iter().any(|given| given.field.overrides(setting.field)) {
            starts.push(formula(setting.field, &setting.value, Value::Sprites(setting)));
        }
    }
    let late = &sprite.settings[sprite.early_settings..];
    let place_among_late = |start: &Start| {
        late.iter().position(|it| it.field == start.field).filter(|_| matches!(start.value, Value::Sprites(_)))
    };
    starts.sort_by_key(|start| (place_among_late(start), start.field));
    starts
}

/// What has to be written to an entity, in order.
#[derive(Default)]
pub(super) struct Edits<'a>(Vec<(Field, Value<'a>)>);

impl<'a> Edits<'a> {
    pub fn between(old: &[Start], new: &[Start<'a>], text: Option<&Text>) -> Self {
        let removed = old.iter().filter(|old| new.iter().all(|new| new.key != old.key));
        let mut edits: Vec<_> = removed.filter_map(|old| Some((old.field, Value::Number(default(old.key)?)))).collect();
        let is_edited = |new: &Start| !old.iter().any(|old| (old.key, old.written) == (new.key, new.written));
        let moved = new.iter().any(|new| matches!(new.field, Field::Position(_)) && is_edited(new));
        for start in new {
            let follows = edits.iter().any(|&(field, _)| start.builds_on(field, text));
            if is_edited(start) || follows || (moved && matches!(start.field, Field::Position(_))) {
                edits.push((start.field, start.value));
            }
        }
        Self(edits)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn apply(&self, run: &mut Run, entity: Entity, origin: Origin) {
        let span = run.game.sprites[entity.sprite].span;
        for &(field, value) in &self.0 {
            run.focus(entity);
            let value = match (value, origin) {
                // Where it was spawned is history, and its spawner may be gone.
                (Value::Placements(_), Origin::Spawned { .. }) => continue,
                (_, Origin::Spawned { .. }) if matches!(field, Field::Position(_)) => continue,
                (Value::Placements(formula), Origin::Placed { index, .. }) => {
                    (run.firing.me, run.firing.index) = (None, index);
                    run.value(formula)
                }
                (Value::Placements(formula) | Value::Sprites(Setting { value: formula, .. }), _) => run.value(formula),
                (Value::Number(number), _) => number,
            };
            if matches!(field, Field::Position(_)) {
                for path in run.game.sprites[entity.sprite]
                    .behaviors
                    .iter()
                    .filter(|it| matches!(it.kind, BehaviorKind::Path { .. }))
                {
                    forget_walk(&mut run.world.tables[entity.sprite], entity.row as usize, path);
                }
            }
            // A limit has been reported where it was met.
            _ = run.set_field(entity, field, value, span);
        }
        run.world.tables[entity.sprite].settle(entity.row as usize);
    }
}

impl Start<'_> {
    /// Whether it has to be applied again after an earlier field is.
    fn builds_on(&self, earlier: Field, text: Option<&Text>) -> bool {
        self.field.builds_on(earlier)
            || matches!(self.value, Value::Sprites(setting) if sources(setting, text).contains(&earlier))
    }
}

/// What an entity has where nothing is said. A var is simply gone, and the look decides the frame.
fn default(key: Key) -> Option<f64> {
    match key {
        Key::Var(_) | Key::Prop(Prop::Frame) => None,
        Key::Prop(Prop::Scale | Prop::ScaleX | Prop::ScaleY | Prop::Alpha | Prop::Visible) => Some(1.0),
        Key::Prop(_) => Some(0.0),
    }
}

pub(super) fn picks_frame(starts: &[Start]) -> bool {
    starts.iter().any(|start| start.key == Key::Prop(Prop::Frame))
}
