//! The order in which starting values are worked out: each after those that it reads, and otherwise as they stand.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use rustc_hash::FxHashMap;

use super::{Amount, Expr, Field, Prop, Read, Setting, Subject, Target, Text, Var};
use crate::source::Span;

/// The indices of a level's vars in that order, or the place of one that depends on itself.
pub fn order_vars(vars: &[Var]) -> Result<Vec<u32>, Span> {
    let needs = |var: &Var| {
        let read = targets(&var.initial.expr).into_iter();
        read.filter_map(|target| if let Target::Var(var) = target { Some(var) } else { None }).collect()
    };
    sort(&vars.iter().map(needs).collect::<Vec<_>>()).map_err(|index| vars[index].initial.span)
}

/// Sorts a sprite's settings, which come in order of field. Returns how many keep that order, in which a placement's
/// values go between them; the rest read a later field, and follow all else.
pub fn order_settings(settings: &mut Vec<Setting>, text: Option<&Text>) -> Result<usize, Span> {
    let by_field: FxHashMap<_, _> = settings.iter().map(|setting| setting.field).zip(0..).collect();
    let sources: Vec<_> = settings.iter().map(|setting| sources(setting, text)).collect();
    let needs: Vec<Vec<u32>> =
        sources.iter().map(|fields| fields.iter().filter_map(|field| by_field.get(field).copied()).collect()).collect();
    let order = sort(&needs).map_err(|index| settings[index].value.span)?;
    let mut late = vec![false; settings.len()];
    for index in order.iter().map(|&index| index as usize) {
        late[index] = sources[index].iter().any(|&field| field > settings[index].field)
            || needs[index].iter().any(|&need| late[need as usize]);
    }
    let early: Vec<_> = (0..settings.len()).filter(|&index| !late[index]).collect();
    let rest = order.iter().map(|&index| index as usize).filter(|&index| late[index]);
    *settings = early.iter().copied().chain(rest).map(|index| settings[index].clone()).collect();
    Ok(early.len())
}

/// The fields that have to be in place before a setting is applied to an entity that may show `text`.
pub fn sources(setting: &Setting, text: Option<&Text>) -> Vec<Field> {
    const MOTION: &[Prop] = &[Prop::Vx, Prop::Vy, Prop::Heading, Prop::Speed];
    const SCALE: &[Prop] = &[Prop::Scale, Prop::ScaleX, Prop::ScaleY];
    let group = |prop: Prop| [MOTION, SCALE].into_iter().find(|group| group.contains(&prop));
    let mut fields = Vec::new();
    let mut read = targets(&setting.value.expr);
    let is_size = |target: &Target| matches!(target, Target::Prop(Subject::Me, Prop::Width | Prop::Height));
    if let Some(text) = text.filter(|_| read.iter().any(is_size)) {
        let font_size = if let Amount::Slot(slot) = text.size { Some(Target::OwnVar(slot)) } else { None };
        let shown = text.template.values().flat_map(targets).chain(font_size);
        read.extend(shown.filter(|&it| !matches!(it, Target::OwnVar(slot) if setting.field == Field::Var(slot))));
    }
    for target in read {
        match target {
            Target::OwnVar(slot) => fields.push(Field::Var(slot)),
            Target::Prop(Subject::Me, Prop::Width | Prop::Height) => {
                fields.extend(SCALE.iter().map(|&it| Field::Other(it)))
            }
            Target::Prop(Subject::Me, prop) => {
                fields.extend(group(prop).unwrap_or(&[prop]).iter().map(|&it| Field::from(it)))
            }
            _ => {}
        }
    }
    // Within a group each builds on those before it, as in `speed: "self.speed * 2"` or `scale: "32 / self.width"`.
    if let Field::Other(prop) = setting.field {
        fields.retain(|field| !matches!(field, Field::Other(it) if *it == prop || group(prop).is_some_and(|group| group.contains(it))));
        fields.extend(
            group(prop).into_iter().flatten().map(|&it| Field::Other(it)).filter(|it| setting.field.builds_on(*it)),
        );
    }
    fields
}

fn targets(expr: &Expr) -> Vec<Target> {
    let mut targets = Vec::new();
    expr.for_each_read(&mut |read| targets.extend(if let Read::Stored(target) = read { Some(*target) } else { None }));
    targets
}

/// Puts each index after those that it needs, the lowest first. Fails with one that waits for a circle.
fn sort(needs: &[Vec<u32>]) -> Result<Vec<u32>, usize> {
    let mut missing: Vec<_> = needs.iter().map(Vec::len).collect();
    let mut users = vec![Vec::new(); needs.len()];
    for (needs, user) in needs.iter().zip(0..) {
        needs.iter().for_each(|&need| users[need as usize].push(user));
    }
    let mut ready: BinaryHeap<_> = (0..).zip(&missing).filter(|&(_, &it)| it == 0).map(|(it, _)| Reverse(it)).collect();
    let mut order = Vec::new();
    while let Some(Reverse(index)) = ready.pop() {
        order.push(index);
        for &user in &users[index as usize] {
            missing[user as usize] -= 1;
            ready.extend((missing[user as usize] == 0).then_some(Reverse(user)));
        }
    }
    missing.iter().position(|&missing| missing > 0).map_or(Ok(order), Err)
}
