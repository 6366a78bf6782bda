//! What a sprite shows: its frames, each with a collider, and its animations.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::colliders::{self, Canvas};
use super::sprites::Use;
use super::values::{COORDINATE, LENGTH, flag};
use super::{Compiler, Context, Parts};
use crate::assets::{Align, Clip, Font, Marks, Picture, split_fragment};
use crate::collision::{Aabb, Shape, Transform};
use crate::level::{Amount, Anchor, Animation, Art, Cel, CelId, Look, LookId, SpriteId, TICK_RATE, Text};
use crate::source::ron::Node;
use crate::source::{Problem, Span};

const DEFAULT_FPS: f32 = 10.0;
const DEFAULT_FONT_SIZE: f32 = 24.0;

/// Colliders that have been made, each with where it was first written. Cels share one unless they differ in its text,
/// their extent, hitbox or centring, or the frame that it traces.
pub type Shapes<'a> = FxHashMap<(&'a str, [Option<[u32; 4]>; 2], bool, Option<u64>), (Option<Shape>, Span)>;

/// What a sprite or a placement says to show.
#[derive(Clone, Copy)]
pub enum Shown<'a> {
    Image(Node<'a>),
    Text(Node<'a>),
}

impl<'a> Shown<'a> {
    pub fn of(image: Option<Node<'a>>, text: Option<Node<'a>>) -> Option<Self> {
        if let (Some(_), Some(text)) = (image, text) {
            let problem = Problem::new("a sprite shows an `image` or a `text`, not both");
            text.error::<()>(problem.help("make the text a sprite of its own; `image: None` drops an inherited image"));
        }
        image.map(Self::Image).or(text.map(Self::Text))
    }
}

impl<'a> Compiler<'a> {
    /// Decodes every sprite's picture, several at once, so that [`Self::look`] finds them in the library.
    pub fn decode_pictures(&self) {
        let sprites = self.concrete_sprites();
        sprites
            .par_iter()
            .for_each(|(_, parts)| _ = parts.last("image").map(|image| self.picture(image, parts.last("sheet"))));
    }

    pub fn picture(&self, image: Node, sheet: Option<Node>) -> Option<Arc<Picture>> {
        let cell = |node: Node| {
            let [width, height] = node.values("(32, 32)")?.map(|side| side.whole(1..=u64::from(u16::MAX)));
            Some(UVec2::new(width? as u32, height? as u32))
        };
        let sheet = if let Some(node) = sheet { Some(cell(node)?) } else { None };
        let written = image.text()?;
        let (file, fragment) = split_fragment(&written);
        self.asset(image, file, |path| self.library.picture(self.files, path, fragment, sheet))
    }

    /// Look 0, which shows nothing. Sprites that never have entities keep it.
    pub fn add_blank_look(&mut self) {
        self.add_plain_look(Art::Collider, None);
    }

    /// Adds a look with one cel and no picture.
    pub fn add_plain_look(&mut self, art: Art, collider: Option<Shape>) -> LookId {
        let (look, first) = (LookId(self.game.looks.len() as u32), self.game.cels.len() as u32);
        let nothing = Aabb::around(Vec2::ZERO, Vec2::ZERO);
        let extent = collider.as_ref().map_or(nothing, |shape| shape.bounds(&Transform::default()));
        self.game.cels.push(Cel { look, frame: 0, art, collider, extent, centre: Vec2::ZERO, hitbox: None });
        self.game.looks.push(Look { frames: first..first + 1, ..Look::default() });
        look
    }

    /// The look that a sprite has when a placement gives it another image or text.
    pub fn other_look(&mut self, sprite: SpriteId, shown: Shown<'a>) -> LookId {
        let (Shown::Image(node) | Shown::Text(node)) = shown;
        let key = (sprite, node.span().file, matches!(shown, Shown::Text(_)), node.written());
        let look = self.other_looks.get(&key).copied().unwrap_or_else(|| self.look(sprite, Some(shown)));
        *self.other_looks.entry(key).or_insert(look)
    }

    /// Compiles a sprite's look. After a mistake it is the blank one.
    pub fn look(&mut self, sprite: SpriteId, instead: Option<Shown<'a>>) -> LookId {
        let parts = self.definitions[sprite.index()].parts.clone();
        let (anchor, collider) = (parts.last("anchor").and_then(anchor), parts.last("collider"));
        let shown = instead.or_else(|| Shown::of(parts.last("image"), parts.last("text")));
        let look = match shown {
            Some(Shown::Image(image)) => {
                self.picture(image, parts.last("sheet")).map(|picture| self.picture_look(&picture, &parts, &|_| None))
            }
            Some(Shown::Text(text)) => self.text(sprite, text, anchor, &parts).map(|text| {
                self.bare_look(Art::Text(Arc::new(text)), collider, anchor.filter(|_| !self.stands(&parts)))
            }),
            // Each of its placements brings an image or a text, for which its fields may be right.
            None if self.definitions[sprite.index()].used == Use::Dressed => None,
            None => {
                warn_of_unused(&parts);
                Some(self.bare_look(Art::Collider, collider, anchor))
            }
        };
        self.game.schedule.captioned.extend(matches!(shown, Some(Shown::Text(_))).then_some(sprite));
        self.wear(sprite, look.unwrap_or_default())
    }

    fn bare_look(&mut self, art: Art, collider: Option<Node>, anchor: Option<Anchor>) -> LookId {
        let look = self.add_plain_look(art, collider.and_then(|node| colliders::without_image(node, anchor)));
        self.game.looks[look].anchor = anchor;
        look
    }

    /// Whether a sprite stands upright in an isometric world, so that its collider is a footprint about its anchor.
    fn stands(&self, parts: &Parts) -> bool {
        self.game.projection.is_some() && !flag(parts.last("hud")) && !flag(parts.last("flat"))
    }

    /// The look of a sprite that shows a map's tile. `shape` makes the tile's collider, given where its middle goes.
    pub fn tile_picture_look(&mut self, sprite: SpriteId, picture: &Picture, shape: &dyn Fn(Vec2) -> Shape) -> LookId {
        let parts = self.definitions[sprite.index()].parts.clone();
        let look = self.picture_look(picture, &parts, &|centre| Some(shape(centre)));
        self.wear(sprite, look)
    }

    /// Notes what follows from a sprite having the newest look.
    fn wear(&mut self, sprite: SpriteId, look: LookId) -> LookId {
        let collider = self.definitions[sprite.index()].parts.last("collider");
        let has_shapes =
            self.game.cels.iter().rev().take_while(|cel| cel.look == look).any(|cel| cel.collider.is_some());
        self.game.sprites[sprite].collides |= collider.is_some() || has_shapes;
        self.game.schedule.animated.extend((!self.game.looks[look].animations.is_empty()).then_some(sprite));
        look
    }

    fn text(&self, sprite: SpriteId, text: Node, anchor: Option<Anchor>, parts: &Parts) -> Option<Text> {
        let anchor = anchor.unwrap_or(Anchor::CENTER);
        let aligns = [("Left", Align::Left), ("Center", Align::Center), ("Right", Align::Right)];
        let as_anchor = match anchor {
            Anchor::Share(share) => aligns[(share.x * 2.0) as usize].1,
            Anchor::At(_) => Align::Left,
        };
        let font = |node: Node| self.asset(node, &node.text()?, |path| self.library.font(self.files, path));
        Some(Text {
            font: parts.last("font").and_then(font).unwrap_or_else(Font::standard),
            size: self.definitions[sprite.index()].font_size.unwrap_or(Amount::Fixed(DEFAULT_FONT_SIZE)),
            align: parts.last("align").and_then(|node| node.choice("alignment", aligns)).unwrap_or(as_anchor),
            wrap: parts.last("wrap").and_then(|node| node.within(LENGTH)),
            anchor,
            template: self.template(text, &Context::of(Some(sprite)))?,
        })
    }

    /// `brought` gives the collider of a sprite that has none, if the frame marks no hitbox.
    fn picture_look(
        &mut self,
        picture: &Picture,
        parts: &Parts<'a>,
        brought: &dyn Fn(Vec2) -> Option<Shape>,
    ) -> LookId {
        let (look, first) = (LookId(self.game.looks.len() as u32), self.game.cels.len() as u32);
        let (anchor, stands) = (parts.last("anchor").and_then(anchor), self.stands(parts));
        let (clips, count) = (clips(picture, parts), picture.frames.len() as u32);
        let cels = count as usize + clips.iter().map(|(clip, _)| 1 + clip.steps.len()).sum::<usize>();
        // A collider's text is hashed for each cel.
        let colliders = clips.iter().filter_map(|&(_, collider)| collider).chain(parts.last("collider"));
        let each = size_of::<Cel>() + colliders.map(|node| node.written().len()).max().unwrap_or(0) / 8;
        if parts.0.last().is_some_and(|part| part.spend(cels.saturating_mul(each)).is_none()) {
            return LookId::default();
        }
        let shapes = &mut self.shapes;
        let mut cel = |index: u32, collider: Option<Node<'a>>| {
            let (frame, Marks { pivot, hitbox }) = (&picture.frames[index as usize], picture.marks[index as usize]);
            let extent = anchor.or(pivot.map(Anchor::At)).unwrap_or(Anchor::CENTER).extent(frame.size.as_vec2());
            let centre = if stands { Vec2::ZERO } else { extent.centre() };
            let collider = match (collider, hitbox) {
                (Some(node), _) => {
                    let bits = |area: Aabb| bytemuck::cast([area.min, area.max]);
                    let boxes = [Some(bits(extent)), hitbox.map(bits)];
                    let key = (node.written(), boxes, stands, is_traced(node).then_some(frame.key));
                    // A mistake is reported wherever it is written.
                    if !shapes.get(&key).is_some_and(|(shape, span)| shape.is_some() || *span == node.span()) {
                        let shape = colliders::shape(node, Canvas { frame: Some(frame), centre, hitbox });
                        shapes.insert(key, (shape, node.span()));
                    }
                    shapes[&key].0.clone()
                }
                (None, Some(hitbox)) => {
                    Some(Shape::rect(centre + hitbox.centre() - extent.size() / 2.0, hitbox.size()))
                }
                (None, None) => brought(extent.centre()),
            };
            Cel { look, frame: index, art: Art::Picture(frame.clone()), collider, extent, centre, hitbox }
        };
        self.game.cels.extend((0..count).map(|index| cel(index, parts.last("collider"))));

        let mut animations = Vec::new();
        for (clip, collider) in clips {
            let (mut steps, mut seconds) = (Vec::new(), 0.0);
            for (index, duration) in clip.steps {
                let id = if collider.is_some() { self.game.cels.len() as u32 } else { first + index };
                self.game.cels.extend(collider.map(|_| cel(index, collider)));
                seconds += f64::from(duration);
                steps.push((CelId(id), seconds * TICK_RATE));
            }
            let (key, _) = self.game.names.animations.declare(&clip.name);
            animations.push(Animation {
                name: clip.name,
                key,
                steps,
                repeat: clip.repeat,
                collider_span: collider.map(Node::span),
            });
        }
        let first_animation = match parts.last("animation") {
            Some(node) => animation_index(node, &animations).map(|index| index as u32),
            None => (!animations.is_empty()).then_some(0),
        };
        self.game.looks.push(Look { frames: first..first + count, animations, first_animation, anchor: None });
        look
    }
}

pub fn animation_index(node: Node, animations: &[Animation]) -> Option<usize> {
    let (name, names) = (node.text()?, animations.iter().map(|animation| animation.name.as_str()));
    let unknown = || Problem::unknown_or("animation", &name, names.clone(), "define it in the sprite's `animations`");
    node.check(names.clone().position(|known| known == name).ok_or_else(unknown))
}

/// Whether a frame's number lies within a picture of `count` frames. If not, that is reported.
pub fn frame_index(node: Node, count: usize) -> Option<u32> {
    let index = node.whole(0..=u64::from(u32::MAX))?;
    if index < count as u64 {
        return Some(index as u32);
    }
    let help = match count {
        1 => "the image is one frame, number 0; cut it up with `sheet: (width, height)`".into(),
        _ => format!("the image has frames 0 to {}", count - 1),
    };
    node.error(Problem::new(format!("there is no frame {index}")).help(help))
}

/// The sprite's own animations, each with its collider, and then the rest of the picture's.
fn clips<'a>(picture: &Picture, parts: &Parts<'a>) -> Vec<(Clip, Option<Node<'a>>)> {
    let mut clips = Vec::new();
    for (name, key, node) in parts.entries("animations") {
        let [frames, fps, repeat, collider] = node.some_fields(["frames", "fps", "repeat", "collider"]).0;
        let brought = picture.animations.iter().find(|clip| clip.name == name);
        let mut steps = match (frames, brought) {
            (None, Some(clip)) => clip.steps.clone(),
            _ => {
                let frames = key.require(frames, "frames: [0, 1, 2]").into_iter().flat_map(Node::list);
                frames.map(|node| (frame_index(node, picture.frames.len()).unwrap_or(0), 1.0 / DEFAULT_FPS)).collect()
            }
        };
        if steps.is_empty() {
            frames.inspect(|node| _ = node.error::<()>(Problem::new("an animation needs a frame").help("write `[0]`")));
            steps.push((0, 1.0));
        }
        if let Some(fps) = fps.and_then(|node| node.within(0.001..=1000.0)) {
            steps.iter_mut().for_each(|(_, seconds)| *seconds = 1.0 / fps);
        }
        let repeat = repeat.and_then(Node::flag).or(brought.map(|clip| clip.repeat)).unwrap_or(true);
        clips.push((Clip { name: name.into_owned(), steps, repeat }, collider));
    }
    let own = clips.len();
    for clip in &picture.animations {
        if !clips[..own].iter().any(|(known, _)| known.name == clip.name) {
            clips.push((clip.clone(), None));
        }
    }
    clips
}

/// Whether a collider follows the pixels of each frame.
fn is_traced(collider: Node) -> bool {
    let mut parts = collider.children().flat_map(Node::children);
    matches!(collider.name(), "Pixels" | "Hull") || (collider.name() == "Compound" && parts.any(is_traced))
}

fn warn_of_unused(parts: &Parts) {
    for field in ["sheet", "animations", "animation"] {
        let problem = || Problem::new(format!("`{field}` does nothing without an image")).help("add `image: \"...\"`");
        parts.last(field).inspect(|node| node.warn(problem()));
    }
}

fn anchor(node: Node) -> Option<Anchor> {
    const NAMES: [&str; 10] =
        ["TopLeft", "Top", "TopRight", "Left", "Center", "Right", "BottomLeft", "Bottom", "BottomRight", "At"];
    let name = node.variant("anchor", &NAMES)?;
    if name == "At" {
        return node.vector(COORDINATE).map(Anchor::At);
    }
    node.values::<0>(name)?;
    let index = NAMES.iter().position(|&known| known == name)?;
    Some(Anchor::Share(Vec2::new((index % 3) as f32, (index / 3) as f32) / 2.0))
}
