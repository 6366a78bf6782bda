//! A compiled level. It never changes, and every name in it has become an index.

use std::path::PathBuf;

use glam::{Mat2, Vec2};

use super::{Art, Cel, Control, Formula, Look, Placement, Response, Rule, Sprite, Test, Text};
use crate::collision::Aabb;
use crate::source::{Sources, Span};

/// Declares index types, and lets each one index its vector.
macro_rules! indices {
    ($($(#[$doc:meta])* $name:ident => $item:ty;)*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub u32);

        impl $name {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl std::ops::Index<$name> for Vec<$item> {
            type Output = $item;
            #[inline]
            fn index(&self, id: $name) -> &$item {
                &self[id.index()]
            }
        }

        impl std::ops::IndexMut<$name> for Vec<$item> {
            #[inline]
            fn index_mut(&mut self, id: $name) -> &mut $item {
                &mut self[id.index()]
            }
        }
    )*};
}

indices! {
    /// A sprite, and its table in the world.
    SpriteId => Sprite;
    /// A name for a set of entities.
    TagId => Tag;
    /// One frame of one look.
    CelId => Cel;
    /// What a sprite, or a placement that overrides `image` or `text`, shows.
    LookId => Look;
    /// A rule of the level or of one sprite.
    RuleId => Rule;
}

impl TagId {
    /// The name of an entity that was given none.
    pub const NONE: Self = Self(u32::MAX);
}

/// Red, green, blue and straight alpha, in gamma space.
pub type Color = [u8; 4];

/// A level, checked and ready to run.
#[derive(Default)]
pub struct Game {
    pub path: PathBuf,
    pub sources: Sources,
    pub title: String,
    /// The view, in px. Both sides are whole numbers.
    pub size: Vec2,
    pub background: Color,
    pub filter: Filter,
    pub seed: Option<u64>,
    pub touching_counts: bool,
    /// Whether the overlay starts switched on.
    pub hitboxes: bool,
    /// The `game` field: the id under which `saved` vars are stored.
    pub save_id: Option<String>,
    pub camera: CameraPlan,
    /// For an isometric level, takes a world vector to the screen.
    pub projection: Option<Mat2>,

    pub names: super::Names,
    pub vars: Vec<Var>,
    /// The indices of `vars`, each after those that its starting value reads.
    pub var_order: Vec<u32>,
    pub controls: Vec<Control>,
    /// Every name that some sprite has among its `vars`.
    pub entity_vars: Vec<String>,
    pub signals: Vec<Signal>,
    pub tags: Vec<Tag>,
    pub sprites: Vec<Sprite>,
    pub looks: Vec<Look>,
    pub cels: Vec<Cel>,
    /// `place`, then `maps`, in order of creation.
    pub placements: Vec<Placement>,
    /// The visible layers of Tiled maps, from the back to the front.
    pub scenery: Vec<super::Scenery>,
    /// The level's own rules, then each sprite's.
    pub rules: Vec<Rule>,
    /// What the level's own rules remember between ticks.
    pub slots: Vec<super::Slot>,
    pub schedule: Schedule,
    /// The sprites that take part in collision, grouped so that all in a layer meet the same others.
    pub layers: Vec<Layer>,
    /// The pairs of layers worth testing.
    pub pairings: Vec<Pairing>,
    pub tests: Vec<Test>,
}

impl Game {
    /// Whether an entity of this sprite and name carries the tag.
    #[inline]
    pub fn has_tag(&self, sprite: SpriteId, name: TagId, tag: TagId) -> bool {
        name == tag || self.sprites[sprite].tags.contains(&tag)
    }

    /// How an entity of the `solid` sprite and name blocks a `mover`. Of several matching entries the last wins.
    pub fn response(&self, mover: SpriteId, solid: SpriteId, solid_name: TagId) -> Option<Response> {
        let mut entries = self.sprites[mover].blocked_by.iter().rev();
        entries.find(|&&(tag, _)| self.has_tag(solid, solid_name, tag)).map(|&(_, response)| response)
    }

    /// Where `Wrap` and `Confine` keep a sprite's entities: the camera's bounds, or else the view's `size`.
    pub fn arena(&self, sprite: SpriteId) -> Aabb {
        self.camera.bounds.filter(|_| !self.sprites[sprite].hud).unwrap_or(Aabb { min: Vec2::ZERO, max: self.size })
    }

    /// What a sprite says, if it shows text.
    pub fn text_of(&self, sprite: SpriteId) -> Option<&Text> {
        let first = CelId(self.looks[self.sprites[sprite].look].frames.start);
        if let Art::Text(text) = &self.cels[first].art { Some(text) } else { None }
    }

    pub fn sprite_ids(&self) -> impl Iterator<Item = SpriteId> + use<> {
        (0..self.sprites.len() as u32).map(SpriteId)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Filter {
    #[default]
    Smooth,
    /// Nearest texel, and whole-number window scaling.
    Pixelated,
}

/// The level's `camera`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CameraPlan {
    pub follow: Option<TagId>,
    /// From the followed entity to the middle of the view.
    pub offset: Vec2,
    pub bounds: Option<Aabb>,
    pub zoom: f32,
    /// Seconds in which the camera covers about two thirds of the way. 0 is at once.
    pub smoothing: f32,
}

/// A global number.
#[derive(Clone, Debug)]
pub struct Var {
    pub name: String,
    pub initial: Formula,
    /// Taken over from the level that did `GoTo`.
    pub keep: bool,
    /// Kept between runs.
    pub saved: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Signal {
    pub listeners: Vec<RuleId>,
}

/// A name for a set of entities.
#[derive(Clone, Debug, Default)]
pub(crate) struct Tag {
    pub name: String,
    /// The sprites whose every entity carries it, in order.
    pub sprites: Vec<SpriteId>,
    /// Other sprites of which some placement or `Spawn` has it as its `name`.
    pub named_in: Vec<SpriteId>,
    /// Where it was first declared.
    pub span: Span,
}

impl Tag {
    /// Every sprite that may have an entity with this tag.
    pub fn candidates(&self) -> impl Iterator<Item = SpriteId> {
        self.sprites.iter().chain(&self.named_in).copied()
    }
}

/// Who has work in each stage of a tick, in the order that they run, so that the idle cost nothing.
#[derive(Clone, Debug, Default)]
pub struct Schedule {
    pub start: Vec<RuleId>,
    pub input: Vec<RuleId>,
    pub timers: Vec<RuleId>,
    pub outside: Vec<RuleId>,
    pub becomes: Vec<RuleId>,
    pub behaving: Vec<SpriteId>,
    pub animated: Vec<SpriteId>,
    /// The sprites that may show text.
    pub captioned: Vec<SpriteId>,
}

/// Sprites that all collide with the same others. A sprite is in one layer at most.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Layer {
    pub sprites: Vec<SpriteId>,
}

/// Two layers, perhaps the same one, whose entities are tested against each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pairing {
    /// Indices into [`Game::layers`], the lower first.
    pub layers: [u32; 2],
    pub interest: Interest,
}

/// What a pairing's contacts are needed for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Interest {
    pub enter: bool,
    pub touching: bool,
    pub exit: bool,
    /// Some rule reads `contact` or `normal`.
    pub geometry: bool,
    /// One side is `blocked_by` the other.
    pub blocks: bool,
}
