//! Aseprite's own files: its visible layers flattened, its tags as animations, and its slices as pivot and hitbox.

mod blend;
mod flatten;
mod read;

use std::ops::Range;

use aseprite_loader::binary::chunk::Chunk;
use aseprite_loader::binary::chunks::slice::{SliceChunk, SliceKey};
use aseprite_loader::binary::chunks::tags::{AnimationDirection, Tag};
use glam::{IVec2, UVec2, Vec2};
use image::{RgbaImage, imageops};

use super::budget::{Budget, check_size, frame_bytes};
use super::picture::{Direction, Marks};
use super::{Clip, Frame, Picture, damaged};
use crate::collision::Aabb;
use crate::source::Problem;

pub(super) fn recognises(bytes: &[u8]) -> bool {
    bytes.get(4..6) == Some(&0xA5E0_u16.to_le_bytes()) && !bytes.starts_with(b"RIFF")
}

/// The whole sprite, or with a `fragment`, that tag's frames or that slice of every frame.
pub(super) fn decode(bytes: &[u8], fragment: Option<&str>, budget: &Budget) -> Result<Picture, Problem> {
    let file = read::file(bytes).ok_or_else(|| damaged("its chunks do not add up"))?;
    let (mut tags, mut slices) = (Vec::new(), Vec::new());
    for chunk in file.frames.iter().flat_map(|frame| &frame.chunks) {
        match chunk {
            Chunk::Tags(chunk) => tags.extend(&chunk.tags),
            Chunk::Slice(slice) => slices.push(slice),
            _ => {}
        }
    }
    let seconds = Vec::from_iter(file.frames.iter().map(|frame| f32::from(frame.duration) / 1000.0));
    let mut animations = tags.iter().map(|tag| clip(tag, &seconds, budget)).collect::<Result<Vec<_>, _>>()?;
    if animations.is_empty() && seconds.len() > 1 {
        animations.push(Clip::unnamed((0..).zip(seconds).collect()));
    }
    let size = UVec2::new(file.header.width.into(), file.header.height.into());
    let whole_frames = |range: Range<usize>| {
        budget.spend_on_frames(size, range.len() as u64)?;
        let marks = range.clone().map(|frame| marks(&slices, frame as u32)).collect();
        Ok::<_, Problem>(Picture {
            marks,
            ..Picture::of(flatten::frames(&file, size, range, budget)?.into_iter().map(Frame::new))
        })
    };

    let all = 0..file.frames.len();
    let Some(name) = fragment else { return Ok(Picture { animations, ..whole_frames(all)? }) };
    if let Some(index) = tags.iter().position(|tag| tag.name == name) {
        let (first, count) = (usize::from(*tags[index].frames.start()), tags[index].frames.len());
        let mut clip = animations.swap_remove(index);
        clip.steps.iter_mut().for_each(|(frame, _)| *frame -= first as u32);
        return Ok(Picture { animations: vec![clip], ..whole_frames(first..first + count)? });
    }
    let known = tags.iter().map(|tag| tag.name).chain(slices.iter().map(|slice| slice.name));
    let slice =
        slices.iter().find(|slice| slice.name == name).ok_or_else(|| Problem::unknown("tag or slice", name, known))?;
    check_size(size)?;
    budget.afford(frame_bytes(size) * all.len() as u64)?;
    Ok(Picture { animations, ..cropped(&flatten::frames(&file, size, all, budget)?, slice, budget)? })
}

fn clip(tag: &Tag, seconds: &[f32], budget: &Budget) -> Result<Clip, Problem> {
    let direction = match tag.animation_direction {
        AnimationDirection::Forward => Direction::Forward,
        AnimationDirection::Reverse => Direction::Reverse,
        AnimationDirection::PingPong => Direction::PingPong,
        AnimationDirection::PingPongReverse => Direction::PingPongReverse,
        AnimationDirection::Unknown(code) => return Err(too_new(format!("direction {code}"))),
    };
    let frames = u32::from(*tag.frames.start())..=u32::from(*tag.frames.end());
    Clip::tagged(tag.name.into(), frames, direction, tag.animation_repeat.into(), seconds, budget)
}

/// The slice named `hitbox` is the hitbox. The pivot is that of the slice named `pivot`, or of the first that has one.
fn marks(slices: &[&SliceChunk], frame: u32) -> Marks {
    let named = |name: &str| {
        slices.iter().find(|slice| slice.name.eq_ignore_ascii_case(name)).and_then(|slice| key(slice, frame))
    };
    let pivot = named("pivot").map(|key| pivot(key).unwrap_or(area(key).centre()));
    Marks {
        pivot: pivot.or_else(|| slices.iter().find_map(|slice| self::pivot(key(slice, frame)?))),
        hitbox: named("hitbox").map(area),
    }
}

/// One slice of every frame, with that slice's pivot.
fn cropped(images: &[RgbaImage], slice: &SliceChunk, budget: &Budget) -> Result<Picture, Problem> {
    let (mut frames, mut marks) = (Vec::new(), Vec::new());
    for (index, image) in (0..).zip(images) {
        let key = key(slice, index).ok_or_else(|| damaged(format!("the slice `{}` has no place", slice.name)))?;
        let size = UVec2::new(key.width, key.height).max(UVec2::ONE);
        budget.spend_on_frames(size, 1)?;
        let mut part = RgbaImage::new(size.x, size.y);
        if key.width.min(key.height) > 0 {
            imageops::replace(&mut part, image, -i64::from(key.x), -i64::from(key.y));
        }
        frames.push(Frame::new(part));
        marks.push(Marks { pivot: pivot(key).map(|pivot| pivot - area(key).min), hitbox: None });
    }
    Ok(Picture { marks, ..Picture::of(frames) })
}

/// Where a slice is in a frame. Its first place also serves the frames before that.
fn key<'a>(slice: &'a SliceChunk, frame: u32) -> Option<&'a SliceKey> {
    slice.slice_keys.get(slice.slice_keys.partition_point(|key| key.frame_number <= frame).saturating_sub(1))
}

fn area(key: &SliceKey) -> Aabb {
    let min = IVec2::new(key.x, key.y).as_vec2();
    Aabb { min, max: min + UVec2::new(key.width, key.height).as_vec2() }
}

fn pivot(key: &SliceKey) -> Option<Vec2> {
    key.pivot.map(|pivot| area(key).min + IVec2::new(pivot.x, pivot.y).as_vec2())
}

fn too_new(feature: String) -> Problem {
    Problem::new(format!("it uses {feature}, which is not known here"))
        .help("export it as a sprite sheet with JSON data")
}
