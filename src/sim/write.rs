//! Writing to the world, for actions, tweens and new entities.

use glam::Vec2;

use super::read::narrow;
use super::run::{Run, Stopped};
use super::{Detail, Entity, Table, flag};
use crate::expr::direction;
use crate::level::{CelId, Game, MAX_COORDINATE, Prop, Subject, Target, ZOOM};
use crate::source::{Problem, Span};

/// A write that moves something further than this many px is shown as a jump, and a shorter one as a glide.
const LONGEST_GLIDE: f32 = 48.0;
/// The same for a turn, in degrees.
const LONGEST_TURN: f32 = 45.0;
/// A tick any shorter, other than a pause, would make velocities that are worked out from a move overflow.
const SLOWEST_TIME: f64 = 1e-6;
const FASTEST_TIME: f64 = 100.0;

impl Run<'_> {
    /// Writes a finite value. `span` is to blame if that passes a limit outside any rule.
    #[inline(always)]
    pub fn set(&mut self, target: Target, value: f64, span: Span) -> Result<(), Stopped> {
        match (target, self.firing.me) {
            (Target::Var(var), _) => self.world.vars[var as usize] = value,
            (Target::OwnVar(slot), Some(me)) => *self.world.tables[me.sprite].slot(me.row as usize, slot) = value,
            (Target::Prop(Subject::Me, prop), Some(me)) => return self.set_prop(me, prop, value, span),
            _ => return self.set_elsewhere(target, value, span),
        }
        Ok(())
    }

    fn set_elsewhere(&mut self, target: Target, value: f64, span: Span) -> Result<(), Stopped> {
        match (self.locate(target), &mut self.world.camera) {
            (Some((Some(entity), Target::Prop(_, prop))), _) => return self.set_prop(entity, prop, value, span),
            (Some((Some(entity), Target::OwnVar(slot))), _) => {
                *self.world.tables[entity.sprite].slot(entity.row as usize, slot) = value;
            }
            (Some((_, Target::CameraX | Target::CameraY)), camera) => {
                camera.centre[usize::from(target == Target::CameraY)] =
                    narrow(value).clamp(-MAX_COORDINATE, MAX_COORDINATE);
                glide(&mut camera.last_centre, camera.centre);
            }
            (Some((_, Target::CameraZoom)), camera) => camera.zoom = narrow(value).clamp(*ZOOM.start(), *ZOOM.end()),
            (Some((_, Target::TimeScale)), _) => {
                self.world.time_scale = if value > 0.0 { value.clamp(SLOWEST_TIME, FASTEST_TIME) } else { 0.0 };
            }
            _ => {}
        }
        Ok(())
    }

    /// The entity that a target belongs to, if any, and the target as that entity would name it. Nothing can be
    /// written to nobody, to a tile, or to what was destroyed before this tick.
    pub fn locate(&self, target: Target) -> Option<(Option<Entity>, Target)> {
        let (entity, own) = match target {
            Target::OwnVar(_) => (self.firing.me?, target),
            Target::Prop(subject, prop) => (self.entity(subject)?, Target::Prop(Subject::Me, prop)),
            Target::EntityVar(subject, var) => {
                let entity = self.entity(subject)?;
                (entity, Target::OwnVar(self.game.sprites[entity.sprite].slot_of(var)? as u32))
            }
            _ => return Some((None, target)),
        };
        let flags = self.world.tables[entity.sprite].flags.get(entity.row as usize)?;
        (flags & (flag::ALIVE | flag::DYING | flag::HELD) != 0).then_some((Some(entity), own))
    }

    #[inline]
    pub fn set_prop(&mut self, entity: Entity, prop: Prop, value: f64, span: Span) -> Result<(), Stopped> {
        let value = narrow(value);
        if prop <= Prop::Y && value.abs() > MAX_COORDINATE {
            return Err(self.stop(span, || {
                Problem::new(format!("{value} is beyond the limit of {MAX_COORDINATE} px from the origin"))
                    .help("keep positions nearer, or destroy what leaves with `Outside`")
            }));
        }
        write(self.game, &mut self.world.tables[entity.sprite], entity.row as usize, prop, value);
        Ok(())
    }
}

#[inline]
fn glide(from: &mut Vec2, to: Vec2) {
    if (to - *from).abs().max_element() > LONGEST_GLIDE {
        *from = to;
    }
}

/// Stores a value, and says whether that changed anything.
#[inline]
fn change<T: PartialEq + Copy>(place: &mut T, value: T) -> bool {
    std::mem::replace(place, value) != value
}

/// Writes a property, and moves the revision that watches it if it changed.
#[inline(always)]
pub(super) fn write(game: &Game, table: &mut Table, row: usize, prop: Prop, value: f32) {
    let with = |table: &Table, flag: u8, on: bool| if on { table.flags[row] | flag } else { table.flags[row] & !flag };
    let reshaped = match prop {
        Prop::X | Prop::Y => {
            let mut position = table.position[row];
            position[usize::from(prop == Prop::Y)] = value;
            if table.set_position(row, position) {
                glide(&mut table.last_position[row], position);
            }
            false
        }
        Prop::Vx | Prop::Vy | Prop::Speed | Prop::Heading | Prop::Spin => {
            write_motion(table, row, prop, value);
            false
        }
        Prop::Angle => {
            if (value - table.last_angle[row]).abs() > LONGEST_TURN {
                table.last_angle[row] = value;
            }
            change(&mut table.angle[row], value)
        }
        Prop::Scale | Prop::ScaleX | Prop::ScaleY => {
            let axes = glam::BVec2::new(prop != Prop::ScaleY, prop != Prop::ScaleX);
            let scale = Vec2::select(axes, Vec2::splat(value.clamp(-MAX_COORDINATE, MAX_COORDINATE)), table.scale[row]);
            change(&mut table.scale[row], scale)
        }
        Prop::FlipX | Prop::FlipY => {
            let flags = with(table, if prop == Prop::FlipX { flag::FLIP_X } else { flag::FLIP_Y }, value != 0.0);
            change(&mut table.flags[row], flags)
        }
        Prop::Frame => {
            let frames = &game.looks[game.cels[table.cel[row]].look].frames;
            table.detail[row].animation = Detail::STILL;
            change(&mut table.cel[row], CelId(frames.start + (value as u32).min(frames.len() as u32 - 1)))
        }
        Prop::Visible => {
            let flags = with(table, flag::HIDDEN, value == 0.0);
            table.revisions.look += u64::from(change(&mut table.flags[row], flags));
            false
        }
        Prop::Alpha => {
            table.revisions.look += u64::from(change(&mut table.alpha[row], value.clamp(0.0, 1.0)));
            false
        }
        Prop::Z => {
            table.revisions.order += u64::from(change(&mut table.z[row], value + 0.0));
            false
        }
        Prop::Width | Prop::Height | Prop::Age | Prop::Grounded | Prop::Crushed => false,
    };
    if reshaped {
        table.reshape(row);
    }
}

#[inline(always)]
fn write_motion(table: &mut Table, row: usize, prop: Prop, value: f32) {
    // The dead stand still, even while a `Wait` keeps them readable.
    if !table.has(row, flag::ALIVE | flag::DYING) {
        return;
    }
    let old = table.velocity[row];
    let velocity = match prop {
        Prop::Vx => old.with_x(value),
        Prop::Vy => old.with_y(value),
        Prop::Speed => {
            let way = old.as_dvec2().try_normalize().unwrap_or_else(|| direction(table.detail[row].heading.into()));
            (way * f64::from(value)).as_vec2()
        }
        Prop::Heading => {
            table.detail[row].heading = value;
            (direction(value.into()) * old.as_dvec2().length()).as_vec2()
        }
        _ => {
            table.revisions.motion += u64::from(change(&mut table.spin[row], value));
            return;
        }
    };
    table.set_velocity(row, velocity);
}
