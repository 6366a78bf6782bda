//! Reading the world, for expressions.

use glam::Vec2;
use rand_core::Rng;

use super::run::Run;
use super::{Entity, flag, physics};
use crate::collision::{Aabb, Transform};
use crate::expr::{Env, direction, heading_of};
use crate::level::{Art, Formula, Prop, Read, Subject, TICK_RATE, Target};
use crate::source::Problem;

/// What `ray` and `distance` give when they find nothing.
const FAR: f64 = 1e9;

/// The most entities that the queries of one tick may look at. Only crowds that search piles come near it.
const MAX_SEARCHED: usize = 100_000_000;

impl Env<Read> for Run<'_> {
    #[inline(always)]
    fn read(&mut self, what: &Read) -> f64 {
        match what {
            Read::Stored(target) => self.get(*target),
            Read::Dt => self.dt(),
            _ => self.ask(what),
        }
    }

    fn random(&mut self) -> f64 {
        // A text's size is part of the state, which must not depend on how often it has been shown.
        if self.measuring {
            return 0.5;
        }
        let rng = if self.cosmetic { &mut self.work.cosmetic_rng } else { &mut self.world.rng };
        f64::from(rng.next_u32()) / (f64::from(u32::MAX) + 1.0)
    }
}

impl Run<'_> {
    /// A formula's value, which is always finite.
    #[inline(always)]
    pub fn value(&mut self, formula: &Formula) -> f64 {
        let value = formula.expr.eval(self);
        if value.is_finite() { value } else { self.not_finite(formula) }
    }

    #[cold]
    pub fn not_finite(&mut self, formula: &Formula) -> f64 {
        self.warn(formula.span, || {
            Problem::new("this gave no finite number, so 0 is used instead")
                .help("look for a division by zero, or the square root of a negative number")
        });
        0.0
    }

    pub fn vector(&mut self, pair: &[Formula; 2]) -> Vec2 {
        Vec2::new(narrow(self.value(&pair[0])), narrow(self.value(&pair[1])))
    }

    #[inline]
    pub fn entity(&self, subject: Subject) -> Option<Entity> {
        match subject {
            Subject::Me => self.firing.me,
            Subject::Other => self.firing.other,
            Subject::Parent => {
                let me = self.firing.me?;
                self.world.find(self.game, self.world.tables[me.sprite].detail[me.row as usize].parent)
            }
            Subject::Tag(tag) => self.world.oldest(self.game, tag),
        }
    }

    #[inline(always)]
    pub fn get(&mut self, target: Target) -> f64 {
        match (target, self.firing.me) {
            (Target::Var(var), _) => self.world.vars[var as usize],
            (Target::OwnVar(slot), Some(me)) => *self.world.tables[me.sprite].slot(me.row as usize, slot),
            (Target::Prop(Subject::Me, prop), Some(me)) => self.prop(me, prop),
            _ => self.get_elsewhere(target).unwrap_or(0.0),
        }
    }

    fn get_elsewhere(&mut self, target: Target) -> Option<f64> {
        Some(match target {
            Target::CameraX => self.world.camera.centre.x.into(),
            Target::CameraY => self.world.camera.centre.y.into(),
            Target::CameraZoom => self.world.camera.zoom.into(),
            Target::TimeScale => self.world.time_scale,
            Target::EntityVar(subject, var) => {
                let entity = self.entity(subject)?;
                let slot = self.game.sprites[entity.sprite].slot_of(var)?;
                self.world.tables[entity.sprite].row_slots(entity.row as usize)[slot]
            }
            Target::Prop(subject, prop) => match self.entity(subject)? {
                tile if self.game.sprites[tile.sprite].tiles.is_some() => self.tile_prop(tile, prop)?,
                entity => self.prop(entity, prop),
            },
            Target::Var(_) | Target::OwnVar(_) => return None,
        })
    }

    #[inline(always)]
    pub fn prop(&mut self, entity: Entity, prop: Prop) -> f64 {
        let (table, row) = (&self.world.tables[entity.sprite], entity.row as usize);
        match prop {
            Prop::X => table.position[row].x.into(),
            Prop::Y => table.position[row].y.into(),
            Prop::Vx => table.velocity[row].x.into(),
            Prop::Vy => table.velocity[row].y.into(),
            Prop::Angle => table.angle[row].into(),
            Prop::Spin => table.spin[row].into(),
            Prop::Scale | Prop::ScaleX => table.scale[row].x.into(),
            Prop::ScaleY => table.scale[row].y.into(),
            Prop::Alpha => table.alpha[row].into(),
            Prop::Z => table.z[row].into(),
            Prop::FlipX => table.has(row, flag::FLIP_X).into(),
            Prop::FlipY => table.has(row, flag::FLIP_Y).into(),
            Prop::Visible => (!table.has(row, flag::HIDDEN)).into(),
            Prop::Grounded => table.has(row, flag::GROUNDED).into(),
            Prop::Crushed => table.has(row, flag::CRUSHED).into(),
            Prop::Speed => (table.velocity[row].as_dvec2().length() as f32).into(),
            Prop::Heading => table.heading(row).into(),
            Prop::Frame => self.game.cels[table.cel[row]].frame.into(),
            Prop::Age => (self.world.now(self.game.sprites[entity.sprite].hud) - table.detail[row].born) / TICK_RATE,
            Prop::Width | Prop::Height => {
                let scale = table.scale[row].abs();
                (self.extent(entity).size() * scale)[usize::from(prop == Prop::Height)].into()
            }
        }
    }

    fn tile_prop(&self, tile: Entity, prop: Prop) -> Option<f64> {
        let (shape, transform) = self.world.body(self.game, tile)?;
        Some(f64::from(match prop {
            Prop::X => transform.position.x,
            Prop::Y => transform.position.y,
            Prop::Width => shape.bounds(&transform).size().x,
            Prop::Height => shape.bounds(&transform).size().y,
            Prop::Scale | Prop::ScaleX | Prop::ScaleY | Prop::Alpha | Prop::Visible => 1.0,
            _ => 0.0,
        }))
    }

    fn ask(&mut self, what: &Read) -> f64 {
        let (game, firing) = (self.game, self.firing);
        let searches = matches!(what, Read::Overlaps(..) | Read::Ray(..) | Read::Distance(_) | Read::AngleTo(_));
        match (what, firing.me) {
            _ if searches && !self.may_search() => 0.0,
            (Read::Time, _) => self.world.clock / TICK_RATE,
            (Read::Index, _) => firing.index.into(),
            (Read::Mouse(axis), _) => self.mouse()[*axis].into(),
            (Read::Contact(axis), _) => firing.point[*axis].into(),
            (Read::Normal(axis), _) => firing.normal[*axis].into(),
            (Read::Held(action), _) => self.input.actions[*action as usize].held.into(),
            (Read::Count(tag), _) => self.world.count(game, *tag) as f64,
            (Read::OverlapsMouse, Some(me)) => self.is_under_mouse(me).into(),
            (Read::Overlaps(tag, shift), Some(me)) => {
                let shift = Vec2::new(narrow(shift[0].eval(self)), narrow(shift[1].eval(self)));
                (shift.is_finite() && physics::overlaps(game, self.world, &mut self.work.space, me, *tag, shift)).into()
            }
            (Read::Ray(tag, angle), Some(me)) => {
                let way = direction(angle.eval(self)).as_vec2().try_normalize();
                let hit = way.and_then(|way| physics::ray(game, self.world, &mut self.work.space, me, *tag, way));
                hit.map_or(FAR, f64::from)
            }
            (Read::Distance(subject), Some(me)) => self.way_to(me, *subject).map_or(FAR, glam::DVec2::length),
            (Read::AngleTo(subject), Some(me)) => self.way_to(me, *subject).map_or(0.0, heading_of),
            _ => 0.0,
        }
    }

    /// Whether this tick's queries are still within their limit.
    #[inline]
    pub fn may_search(&mut self) -> bool {
        let allowed = self.work.space.searched <= MAX_SEARCHED;
        // Only the first rule to ask after that is blamed.
        if !allowed && !std::mem::replace(&mut self.search_stopped, true) {
            let span = self.firing.me.map_or_else(Default::default, |me| self.game.sprites[me.sprite].span);
            self.stop(span, || {
                Problem::new(format!("this passes the limit of {MAX_SEARCHED} entities searched in a tick"))
                    .help("spread out the entities that it asks about, or ask less often")
            });
        }
        allowed
    }

    fn way_to(&mut self, me: Entity, subject: Subject) -> Option<glam::DVec2> {
        if let Subject::Tag(tag) = subject {
            let nearest = physics::nearest(self.game, self.world, &mut self.work.space, me, tag)?;
            return Some(self.world.way(me, nearest));
        }
        // It may be a tile.
        self.entity(subject)?;
        let there = [Prop::X, Prop::Y].map(|prop| self.get(Target::Prop(subject, prop)));
        Some(glam::DVec2::from(there) - self.world.tables[me.sprite].position[me.row as usize].as_dvec2())
    }

    fn mouse(&self) -> Vec2 {
        match self.firing.me {
            Some(me) if self.game.sprites[me.sprite].hud => self.input.mouse,
            _ => self.world.camera.to_world(self.game, self.input.mouse),
        }
    }

    fn is_under_mouse(&mut self, me: Entity) -> bool {
        let (sprite, table) = (&self.game.sprites[me.sprite], &self.world.tables[me.sprite]);
        let placed = table.transform(me.row as usize);
        let (pixel, zoom) = self.in_view(me);
        let on_screen = (self.input.mouse - pixel) / zoom;
        match &self.game.cels[table.cel[me.row as usize]].collider {
            Some(shape) => {
                let on_ground =
                    self.game.projection.filter(|_| !sprite.hud).map_or(on_screen, |to| to.inverse() * on_screen);
                shape.at(&Transform { position: Vec2::ZERO, ..placed }).contains(on_ground)
            }
            None => {
                let point = direction((-placed.angle_deg).into()).as_vec2().rotate(on_screen) / placed.scale;
                let extent = self.extent(me);
                point.cmpge(extent.min).all() && point.cmplt(extent.max).all()
            }
        }
    }

    /// The view pixel at which an entity's position shows, and how many of those its own px take.
    #[inline]
    pub fn in_view(&self, entity: Entity) -> (Vec2, f32) {
        let (sprite, camera) = (&self.game.sprites[entity.sprite], self.world.camera);
        let position = self.world.tables[entity.sprite].position[entity.row as usize];
        if sprite.hud { (position, 1.0) } else { (camera.to_view(self.game, position, sprite.parallax), camera.zoom) }
    }

    /// The rectangle of an entity's picture, text or bare collider, before flips, scale and rotation.
    pub fn extent(&mut self, entity: Entity) -> Aabb {
        let cel = &self.game.cels[self.world.tables[entity.sprite].cel[entity.row as usize]];
        let (Art::Text(text), false) = (&cel.art, self.measuring) else { return cel.extent };
        let mut caption = String::new();
        self.measuring = true;
        self.caption(entity, &mut caption);
        self.measuring = false;
        let size = text.size_for(self.world.tables[entity.sprite].row_slots(entity.row as usize));
        text.anchor.extent(text.font.measure(&caption, size, text.wrap))
    }

    /// The upright box around what an entity shows, from its position.
    pub fn reach(&mut self, entity: Entity) -> Aabb {
        let extent = self.extent(entity);
        self.world.tables[entity.sprite].reach(self.game, entity.row as usize, extent)
    }

    /// Appends what an entity's text says now, if it shows one.
    pub fn caption(&mut self, entity: Entity, out: &mut String) {
        if let Art::Text(text) = &self.game.cels[self.world.tables[entity.sprite].cel[entity.row as usize]].art {
            let firing = self.firing;
            self.focus(entity);
            self.cosmetically(|run| text.template.fill(run, out));
            self.firing = firing;
        }
    }
}

/// A value as an entity stores it: small enough that sums and products of such stay finite.
#[inline]
pub(super) fn narrow(value: f64) -> f32 {
    const LARGEST: f32 = 1e12;
    (value as f32).clamp(-LARGEST, LARGEST)
}
