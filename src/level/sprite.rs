//! A compiled sprite: the template that entities are made from.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use glam::{BVec2, Vec2};

use super::{Behavior, CelId, Color, Formula, LookId, Numbers, Prop, RuleId, SpriteId, TagId, Template, TileSolids};
use crate::assets::{Align, Blend, Font, Frame};
use crate::collision::{Aabb, Shape};
use crate::source::Span;

#[derive(Clone, Default)]
pub(crate) struct Sprite {
    pub name: String,
    /// Tells apart, in every version of a level, the copies of a sprite that take something from a map's layers.
    pub variant: Option<u64>,
    /// Its name where it is defined.
    pub span: Span,
    /// The value of its `collider` field, which may be inherited.
    pub collider_span: Option<Span>,
    /// Its own name, those it inherits from, and its `tags`.
    pub tags: Vec<TagId>,
    pub look: LookId,
    pub color: Color,
    pub blend: Blend,
    /// How far it moves with the camera: 1 is with the world, and 0 not at all.
    pub parallax: Vec2,
    /// The axes along which its picture repeats without end.
    pub tiled: BVec2,
    /// It lives in the view, not the world, is drawn over all else and ignores `time_scale`.
    pub hud: bool,
    /// In an isometric level, its picture lies on the ground instead of standing upright.
    pub flat: bool,
    /// What a new entity is given. The early ones are sorted by field. The rest read later fields, and follow all else.
    pub settings: Vec<Setting>,
    pub early_settings: usize,
    /// Each entity's numbers: first its vars, then what its rules and behaviours remember.
    pub slots: Vec<Slot>,
    /// For each var's slot, its index in `Game::entity_vars`.
    pub vars: Vec<u32>,
    pub blocked_by: Vec<(TagId, Response)>,
    pub behaviors: Vec<Behavior>,
    pub on_start: Vec<RuleId>,
    pub on_destroyed: Vec<RuleId>,
    pub on_animation_end: Vec<RuleId>,
    pub on_contact: Vec<RuleId>,
    /// Whether any of its looks has a collider.
    pub collides: bool,
    /// Its index in `Game::layers`.
    pub layer: Option<u32>,
    /// Set if it stands for tiles of a map. Its table is then empty, and an entity's row is a cell.
    pub tiles: Option<Arc<TileSolids>>,
}

impl Sprite {
    /// The slot that holds one of `Game::entity_vars`.
    #[inline]
    pub fn slot_of(&self, var: u32) -> Option<usize> {
        self.vars.iter().position(|&own| own == var)
    }
}

/// A number that each entity, or the level, keeps between ticks. It starts at 0.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// A var's name, or a description of the behaviour that survives edits around it.
    pub key: String,
}

/// A number that all of a sprite's entities share, or the slot in which each keeps what an expression gave it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Amount {
    Fixed(f32),
    Slot(u32),
}

impl Amount {
    /// Its value for the entity that has these slots.
    #[inline]
    pub fn of(self, slots: &[f64]) -> f64 {
        match self {
            Self::Fixed(number) => number.into(),
            Self::Slot(slot) => slots[slot as usize],
        }
    }
}

/// What a solid does to an entity that moves into it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Response {
    Slide,
    /// Solid only when landed on from above.
    OneWay,
    /// Keeps this share of the speed into the solid, reversed.
    Bounce(Amount),
    /// The solid gives way, if it can.
    Push,
}

/// Everything that one `image` or `text` can show.
#[derive(Clone, Default)]
pub(crate) struct Look {
    /// One cel for each frame of the picture. Text and bare colliders have one.
    pub frames: Range<u32>,
    pub animations: Vec<Animation>,
    /// The animation that a new entity plays.
    pub first_animation: Option<u32>,
    /// The `anchor` that places its collider, if it has no picture.
    pub anchor: Option<Anchor>,
}

impl Look {
    /// What a new entity shows.
    pub fn first_cel(&self) -> CelId {
        self.first_animation.map_or(CelId(self.frames.start), |first| self.animations[first as usize].steps[0].0)
    }
}

/// Durations come as seconds in an `f32`, so a step may end this many ticks after the tick that it was meant to.
pub const STEP_SLACK: f64 = 1e-3;

#[derive(Clone, Debug)]
pub struct Animation {
    pub name: String,
    /// Stands for the name, in every look.
    pub key: u32,
    /// Each cel, and the ticks from the start of the animation until it gives way to the next.
    pub steps: Vec<(CelId, f64)>,
    pub repeat: bool,
    /// The value of its own `collider` field.
    pub collider_span: Option<Span>,
}

impl Animation {
    /// What shows after so many ticks of it.
    #[inline]
    pub fn cel_after(&self, played: f64) -> CelId {
        let shown = self.steps.partition_point(|&(_, end)| end <= played + STEP_SLACK);
        self.steps[shown.min(self.steps.len() - 1)].0
    }
}

/// One frame of one look. Its coordinates are px from the entity's position, before flips, scale and rotation.
#[derive(Clone)]
pub(crate) struct Cel {
    pub look: LookId,
    /// The value of the entity's `frame`.
    pub frame: u32,
    pub art: Art,
    pub collider: Option<Shape>,
    /// The untrimmed picture's rectangle, or with no picture the collider's bounds.
    pub extent: Aabb,
    /// What a collider's `offset` is measured from: the picture's middle, or in an isometric world the anchor.
    pub centre: Vec2,
    /// The box that the picture's file marks on this frame, from its top left.
    pub hitbox: Option<Aabb>,
}

#[derive(Clone)]
pub enum Art {
    /// The collider itself, if there is one, in the entity's colour.
    Collider,
    /// A frame whose untrimmed rectangle is the cel's `extent`.
    Picture(Arc<Frame>),
    Text(Arc<Text>),
}

pub struct Text {
    pub template: Template,
    pub font: Arc<Font>,
    pub size: Amount,
    pub align: Align,
    /// The width in px at which lines break.
    pub wrap: Option<f32>,
    pub anchor: Anchor,
}

impl Text {
    /// In px.
    pub const SIZES: RangeInclusive<f32> = 1.0..=1024.0;

    /// The font's size for the entity that has these slots.
    pub fn size_for(&self, slots: &[f64]) -> f32 {
        (self.size.of(slots) as f32).clamp(*Self::SIZES.start(), *Self::SIZES.end())
    }
}

/// The point of a picture that sits at the entity's position.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Anchor {
    /// A share of the picture's size: (0, 0) is the top left, and (1, 1) the bottom right.
    Share(Vec2),
    /// Px from the top left.
    At(Vec2),
}

impl Anchor {
    pub const CENTER: Self = Self::Share(Vec2::splat(0.5));

    /// The rectangle that a picture of this size covers, about the anchor.
    pub fn extent(self, size: Vec2) -> Aabb {
        let min = match self {
            Self::Share(share) => -share * size,
            Self::At(point) => -point,
        };
        Aabb { min, max: min + size }
    }
}

/// Something that a new entity can be given. The order of the variants is the order of application, so that
/// a sprite's own expressions can read the position and the vars that a placement gave.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Field {
    Position(Prop),
    /// A var, by its slot.
    Var(u32),
    Other(Prop),
}

impl Field {
    /// Whether this changes what `earlier` gave, and so has to follow it.
    pub fn builds_on(self, earlier: Self) -> bool {
        matches!(
            (earlier, self),
            (Self::Other(Prop::Vx | Prop::Vy), Self::Other(Prop::Heading | Prop::Speed))
                | (Self::Other(Prop::Scale), Self::Other(Prop::ScaleX | Prop::ScaleY))
        )
    }

    /// Whether giving this makes an inherited setting of `earlier` pointless or wrong.
    pub fn overrides(self, earlier: Self) -> bool {
        match (self, earlier) {
            (Self::Other(Prop::Scale), Self::Other(Prop::ScaleX | Prop::ScaleY))
            | (Self::Other(Prop::ScaleX), Self::Other(Prop::Scale))
            | (Self::Other(Prop::Vx), Self::Other(Prop::Speed | Prop::Heading)) => true,
            _ => self == earlier,
        }
    }
}

impl From<Prop> for Field {
    fn from(prop: Prop) -> Self {
        if matches!(prop, Prop::X | Prop::Y) { Self::Position(prop) } else { Self::Other(prop) }
    }
}

#[derive(Clone, Debug)]
pub struct Setting {
    pub field: Field,
    pub value: Formula,
}

/// An order to create entities, from `place`, a map or `Spawn`.
///
/// A level may hold millions, nearly all with plain numbers alone, so the rest is boxed.
#[derive(Clone, Debug)]
pub struct Placement {
    pub sprite: SpriteId,
    /// The entry in `place`, the character of a grid, or the mention of a map.
    pub span: Span,
    pub numbers: Numbers,
    pub extra: Option<Box<PlacementExtra>>,
}

#[derive(Clone, Debug, Default)]
pub struct PlacementExtra {
    pub name: Option<TagId>,
    pub count: Option<Formula>,
    pub look: Option<LookId>,
    pub color: Option<Color>,
    /// Vars and expressions.
    pub settings: Vec<Setting>,
}
