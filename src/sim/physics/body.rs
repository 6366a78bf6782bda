//! What the fast paths know of an entity: half a cache line.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec4, Vec4Swizzles};

use crate::collision::{Aabb, RoundedBox, Transform};
use crate::level::Game;
use crate::sim::Table;

/// Px by which bounds are grown, so that rounding never hides a contact: two steps of an `f32` at `MAX_COORDINATE`.
const MARGIN: f32 = 0.125;

/// An upright rounded box that moves in a line. It is an entity's collider, or else contains it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C, align(32))]
pub(super) struct Body {
    /// Its centre at the end of the move, then at the start.
    pub path: Vec4,
    /// Half its inner size, its radius, and how well it fits: [`EXACT`], [`ROUGH`] or [`GHOST`].
    form: Vec4,
}

// The sum of two fits is the worse of them.
/// The body is the collider.
pub(super) const EXACT: f32 = 0.0;
/// The body contains the collider, so only the narrow phase can confirm a contact.
const ROUGH: f32 = 1.0;
/// There is no collider, only a position.
const GHOST: f32 = f32::NAN;

impl Body {
    /// Of a dead entity or an unused slot. It fails every comparison, even once it is given a path.
    pub const NONE: Self = Self { path: Vec4::NAN, form: Vec4::NAN };

    /// Stands in for any tile: it meets everything, roughly.
    pub const TILE: Self = Self { path: Vec4::ZERO, form: Vec4::new(1e9, 1e9, 0.0, ROUGH) };

    /// The body of a row, and the offset of its centre from the entity's position.
    #[inline]
    pub fn of(game: &Game, table: &Table, row: usize) -> (Self, Vec2) {
        if !table.is_alive(row) {
            return (Self::NONE, Vec2::ZERO);
        }
        let (RoundedBox { centre, mut half, radius }, mut fit) = enclose(game, table, row);
        if let bends @ [_, ..] = table.bends.of(row as u32)
            && !fit.is_nan()
        {
            half += bends.iter().fold(Vec2::ZERO, |widest, bend| widest.max(bend.detour.abs()));
            fit = ROUGH;
        }
        let path = path(table.position[row], table.last_position[row], centre);
        (Self { path, form: Vec4::new(half.x, half.y, radius, fit) }, centre)
    }

    #[inline]
    pub fn exists(&self) -> bool {
        !self.form.x.is_nan()
    }

    /// Whether it has a collider.
    #[inline]
    pub fn is_solid(&self) -> bool {
        !self.form.w.is_nan()
    }

    #[inline]
    pub fn is_rough(&self) -> bool {
        self.form.w == ROUGH
    }

    #[inline]
    pub fn is_disc(&self) -> bool {
        self.form.xy() == Vec2::ZERO
    }

    /// Half the size of its bounds, twice over to match `path`.
    #[inline]
    fn reach(&self) -> Vec4 {
        self.form.xyxy() + self.form.zzzz() + MARGIN
    }

    /// Contains it all through its move.
    #[inline]
    pub fn bounds(&self) -> Aabb {
        let (min, max) = (self.path - self.reach(), self.path + self.reach());
        Aabb { min: min.min(min.zwxy()).xy(), max: max.max(max.zwxy()).xy() }
    }

    /// Whether its bounds stick out of `area`.
    #[inline]
    pub fn leaves(&self, area: &Aabb) -> bool {
        let area = Vec4::from((area.min, area.max));
        ((self.path - self.reach()).cmplt(area.xyxy()) | (self.path + self.reach()).cmpgt(area.zwzw())).any()
    }
}

#[inline]
pub(super) fn path(end: Vec2, start: Vec2, offset: Vec2) -> Vec4 {
    Vec4::from((end, start)) + Vec4::from((offset, offset))
}

/// A rounded box around a row's collider, about the entity's position, and how well it fits.
#[inline]
fn enclose(game: &Game, table: &Table, row: usize) -> (RoundedBox, f32) {
    let transform @ Transform { scale, angle_deg, .. } = Transform { position: Vec2::ZERO, ..table.transform(row) };
    let collider = game.cels[table.cel[row]].collider.as_ref();
    let Some(shape) = collider.filter(|shape| !shape.is_empty() && scale.x != 0.0 && scale.y != 0.0) else {
        return (RoundedBox { centre: Vec2::ZERO, half: Vec2::ZERO, radius: 0.0 }, GHOST);
    };
    let size = scale.abs();
    if let Some(RoundedBox { centre, half, radius }) = shape.rounded_box()
        && (radius == 0.0 || size.x == size.y)
        && (angle_deg == 0.0 || (centre == Vec2::ZERO && half == Vec2::ZERO))
    {
        return (RoundedBox { centre: centre * scale, half: half * size, radius: radius * size.x }, EXACT);
    }
    if table.spin[row] != 0.0 {
        // A disc holds at any angle, where a box would outgrow its leash every tick.
        let radius = shape.reach() * size.max_element() + MARGIN;
        return (RoundedBox { centre: Vec2::ZERO, half: Vec2::ZERO, radius }, ROUGH);
    }
    let bounds = shape.bounds(&transform).grown(MARGIN);
    (RoundedBox { centre: bounds.centre(), half: bounds.size() * 0.5, radius: 0.0 }, ROUGH)
}
