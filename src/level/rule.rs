//! Compiled rules, actions and behaviours.

use std::path::PathBuf;
use std::sync::Arc;

use glam::Vec2;

use super::{Color, Formula, Placement, SpriteId, Subject, TagId, Target, Template};
use crate::assets::{Blend, Frame, Sound};
use crate::source::Span;

#[derive(Clone)]
pub(crate) struct Rule {
    pub span: Span,
    /// Hashes of its text and of its event's, by which a reload knows it again.
    pub wording: [u64; 2],
    /// The sprite whose entities run it, unless it is the level's.
    pub owner: Option<SpriteId>,
    pub event: Event,
    pub pick: Option<Box<Pick>>,
    pub when: Option<Formula>,
    /// The seconds, and the slot that holds the clock's reading when it may run again.
    pub cooldown: Option<(Formula, u32)>,
    /// It ignores `time_scale`.
    pub realtime: bool,
    /// It reads `contact` or `normal`.
    pub reads_geometry: bool,
    /// `If` is flattened to jumps, so that a `Wait` can resume from a plain index.
    pub actions: Vec<Action>,
}

impl Rule {
    /// The slots of its event and of its cooldown.
    pub fn slots(&self) -> [Option<u32>; 2] {
        let event = match self.event {
            Event::Timer { slot, .. } | Event::Outside { slot, .. } | Event::Becomes { slot, .. } => Some(slot),
            _ => None,
        };
        [event, self.cooldown.as_ref().map(|&(_, slot)| slot)]
    }
}

/// Who is to be `other` in a rule that has no contact. With nobody to pick, it does not fire.
#[derive(Clone)]
pub struct Pick {
    pub tag: TagId,
    /// Px between the two positions.
    pub within: Option<Formula>,
    /// What to pick the highest of, instead of the nearest.
    pub most: Option<Formula>,
}

/// A `slot` holds what the event remembers for each entity.
#[derive(Clone, Debug)]
pub enum Event {
    Start,
    Tick,
    /// `Every` and `After`. The slot holds the clock's reading when it is due, or 0 before it is first set.
    Timer {
        seconds: Formula,
        repeat: bool,
        slot: u32,
    },
    /// These three hold an index into `Game::controls`.
    Pressed(u32),
    Held(u32),
    Released(u32),
    Contact(Phase, TagId),
    Outside {
        margin: Formula,
        slot: u32,
    },
    Destroyed,
    AnimationEnd,
    Becomes {
        condition: Formula,
        slot: u32,
    },
    Signal(u32),
}

/// Where in its life a contact is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// Its first tick, in which `Touching` rules run too.
    Enter,
    Touching,
    /// The tick after its last.
    Exit,
}

#[derive(Clone)]
pub enum Action {
    Set(Target, Formula),
    Add(Target, Formula),
    Spawn(Box<Spawn>),
    /// With a tag, every entity that carries it.
    Destroy(Subject),
    /// An animation's `key`.
    Animate(u32),
    Tint(Color),
    Sound(Box<Play>),
    /// With nothing to play, stops the music.
    Music(Option<Box<Play>>),
    Burst(Box<BurstPlan>),
    /// Px, and seconds.
    Shake(Box<[Formula; 2]>),
    Tween(Box<TweenPlan>),
    Wait(Formula),
    /// Goes on from the given action if the condition is false.
    JumpUnless(Formula, usize),
    Jump(usize),
    Signal(u32),
    Log(Template),
    Leave(Departure),
}

/// A way out of the running level.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Departure {
    Restart,
    GoTo(PathBuf),
    Quit,
}

#[derive(Clone)]
pub struct Spawn {
    pub placement: Placement,
    /// From `self` or from `at`, following the flips, scale and rotation of `self`.
    pub offset: Option<[Formula; 2]>,
}

#[derive(Clone)]
pub struct Play {
    pub sound: Arc<Sound>,
    pub volume: Formula,
    pub pitch: Formula,
}

#[derive(Clone)]
pub struct BurstPlan {
    pub at: Option<[Formula; 2]>,
    pub offset: Option<[Formula; 2]>,
    pub count: Formula,
    /// These three are ranges, from which each particle draws its own.
    pub speed: [Formula; 2],
    pub life: [Formula; 2],
    pub size: [Formula; 2],
    pub heading: Formula,
    pub spread: Formula,
    pub gravity: Formula,
    pub drag: Formula,
    pub z: Option<Formula>,
    pub style: Arc<ParticleStyle>,
}

/// How the particles of a burst look. Each fades out over its life.
pub struct ParticleStyle {
    /// Without a picture, a particle is a disc.
    pub picture: Option<Arc<Frame>>,
    pub color: Color,
    /// The colour that it turns to by the end of its life.
    pub end_color: Color,
    /// Its size at the end of its life, as a share of its first.
    pub end_scale: f32,
    pub blend: Blend,
}

#[derive(Clone)]
pub struct TweenPlan {
    pub target: Target,
    pub from: Option<Formula>,
    pub to: Formula,
    pub seconds: Formula,
    pub ease: Ease,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Ease {
    Linear,
    In,
    Out,
    InOut,
    Back,
    Bounce,
    Elastic,
}

/// A behaviour, and the conditions of the `While`s around it.
#[derive(Clone, Debug)]
pub struct Behavior {
    pub conditions: Vec<Formula>,
    pub kind: BehaviorKind,
    /// The first of the slots in which it remembers things.
    pub slot: u32,
}

#[derive(Clone, Debug)]
pub enum BehaviorKind {
    /// The controls are left, right, up and down.
    TopDown {
        speed: Formula,
        acceleration: Option<Formula>,
        controls: [u32; 4],
    },
    Platformer(Box<Platformer>),
    Gravity(Formula),
    Drag(Formula),
    Path {
        route: Route,
        speed: Formula,
    },
    Attach {
        to: Subject,
        offset: [Formula; 2],
        turn: bool,
    },
    Wrap,
    Confine,
    /// No word of the format. It works out the expression in a `Bounce`, for the move that follows.
    Share(Formula),
}

impl BehaviorKind {
    pub fn steers(&self) -> bool {
        matches!(self, Self::TopDown { .. } | Self::Platformer(_) | Self::Path { .. })
    }

    /// How many slots it needs. Those that steer keep the velocity that they last gave in the first two.
    pub fn slots(&self) -> u32 {
        match self {
            Self::Gravity(_) | Self::Share(_) => 1,
            Self::TopDown { .. } => 2,
            Self::Platformer(_) | Self::Path { route: Route { stops: Stops::Fixed(_), .. }, .. } => 5,
            Self::Path { .. } => 10,
            _ => 0,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Platformer {
    pub speed: Formula,
    pub acceleration: Option<Formula>,
    pub jump: Formula,
    pub coyote: Formula,
    pub buffer: Formula,
    /// The share of the upward speed that is kept when the jump button is let go.
    pub short_hop: Formula,
    /// Left, right and jump.
    pub controls: [u32; 3],
}

/// Where a `Path` leads, from where the entity starts.
#[derive(Clone, Debug)]
pub struct Route {
    /// The first is the start, and so is the last if it repeats.
    pub stops: Stops,
    pub repeat: bool,
}

#[derive(Clone, Debug)]
pub enum Stops {
    /// Each with the distance walked to reach it.
    Fixed(Vec<(Vec2, f64)>),
    /// Each is worked out as the entity sets out for it.
    Written(Vec<[Formula; 2]>),
}
