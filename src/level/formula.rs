//! What the names in a level's expressions resolve to.

use super::TagId;
use crate::source::Span;

pub type Expr = crate::expr::Expr<Read>;
pub type Template = crate::expr::Template<Read>;

/// A number or an expression, and where it was written.
#[derive(Clone, Debug)]
pub struct Formula {
    pub expr: Expr,
    pub span: Span,
    /// A hash of its text, which is the same in any version of the level.
    pub wording: u64,
}

impl Formula {
    pub fn constant(value: f64, span: Span) -> Self {
        Self { expr: Expr::Constant(value), span, wording: 0 }
    }
}

/// Something that an expression reads.
#[derive(Clone, Debug, PartialEq)]
pub enum Read {
    Stored(Target),
    Time,
    Dt,
    /// `i`, in a placement.
    Index,
    /// These three hold an axis: 0 for x, and 1 for y.
    Mouse(usize),
    Contact(usize),
    Normal(usize),
    Held(u32),
    Count(TagId),
    Overlaps(TagId, Box<[Expr; 2]>),
    OverlapsMouse,
    Ray(TagId, Box<Expr>),
    Distance(Subject),
    AngleTo(Subject),
}

/// A stored number, which actions can write unless it is a read-only property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Target {
    Var(u32),
    /// A var of `self`, by its slot.
    OwnVar(u32),
    /// A var of some other entity, by its index in `Game::entity_vars`.
    EntityVar(Subject, u32),
    Prop(Subject, Prop),
    CameraX,
    CameraY,
    CameraZoom,
    TimeScale,
}

/// Which entity is meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Subject {
    Me,
    Other,
    Parent,
    Tag(TagId),
}

/// What every entity has. A new entity is given them in this order, so `heading` turns a `velocity`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Prop {
    X,
    Y,
    Angle,
    Spin,
    /// Reads as `ScaleX`, and writes both.
    Scale,
    ScaleX,
    ScaleY,
    FlipX,
    FlipY,
    Vx,
    Vy,
    Heading,
    Speed,
    Visible,
    Alpha,
    Z,
    Frame,
    Width,
    Height,
    Age,
    Grounded,
    Crushed,
}

impl Prop {
    pub const NAMES: [(&str, Self); 22] = [
        ("x", Self::X),
        ("y", Self::Y),
        ("angle", Self::Angle),
        ("spin", Self::Spin),
        ("scale", Self::Scale),
        ("scale_x", Self::ScaleX),
        ("scale_y", Self::ScaleY),
        ("flip_x", Self::FlipX),
        ("flip_y", Self::FlipY),
        ("vx", Self::Vx),
        ("vy", Self::Vy),
        ("heading", Self::Heading),
        ("speed", Self::Speed),
        ("visible", Self::Visible),
        ("alpha", Self::Alpha),
        ("z", Self::Z),
        ("frame", Self::Frame),
        ("width", Self::Width),
        ("height", Self::Height),
        ("age", Self::Age),
        ("grounded", Self::Grounded),
        ("crushed", Self::Crushed),
    ];

    pub fn named(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|(known, _)| *known == name).map(|&(_, prop)| prop)
    }

    pub fn is_writable(self) -> bool {
        self < Self::Width
    }
}
