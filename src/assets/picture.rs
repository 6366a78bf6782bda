//! Pictures as frames and animations, whatever file they came from.

use std::ops::RangeInclusive;
use std::sync::Arc;

use glam::{UVec2, Vec2};
use image::{Rgba, RgbaImage, imageops};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::budget::Budget;
use crate::collision::Aabb;
use crate::source::Problem;

/// One still image. x runs right and y down from its top left corner.
#[derive(Debug, PartialEq)]
pub struct Frame {
    /// A hash of everything else here.
    pub key: u64,
    /// The size before any transparent border was trimmed away.
    pub size: UVec2,
    /// Where `pixels` lies within `size`.
    pub offset: UVec2,
    /// This frame alone, with straight alpha; never empty.
    pub pixels: RgbaImage,
}

impl Frame {
    /// An untrimmed frame.
    pub fn new(pixels: RgbaImage) -> Self {
        Self::trimmed(pixels.dimensions().into(), UVec2::ZERO, pixels)
    }

    /// A frame of `size` that is transparent but for `pixels` at `offset`.
    pub fn trimmed(size: UVec2, offset: UVec2, pixels: RgbaImage) -> Self {
        let layout = xxh3_64(bytemuck::bytes_of(&[size, offset, pixels.dimensions().into()]));
        Self { key: xxh3_64_with_seed(&pixels, layout), size, offset, pixels }
    }

    /// A pixel of the untrimmed frame; clear outside it.
    pub fn pixel(&self, x: u32, y: u32) -> Rgba<u8> {
        let pixel = self.pixels.get_pixel_checked(x.wrapping_sub(self.offset.x), y.wrapping_sub(self.offset.y));
        pixel.copied().unwrap_or(Rgba([0; 4]))
    }

    /// The alpha of that pixel.
    pub fn alpha(&self, x: u32, y: u32) -> u8 {
        self.pixel(x, y)[3]
    }

    /// A copy of a rectangle of the untrimmed frame, transparent where it reaches outside.
    pub fn cut(&self, corner: UVec2, size: UVec2) -> RgbaImage {
        let mut part = RgbaImage::new(size.x, size.y);
        let shift = self.offset.as_dvec2() - corner.as_dvec2();
        imageops::replace(&mut part, &self.pixels, shift.x as i64, shift.y as i64);
        part
    }
}

/// An animation that a picture's file brings with it.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// What `Animate` calls it.
    pub name: String,
    /// Each frame to show, and for how many seconds; never empty.
    pub steps: Vec<(u32, f32)>,
    /// Whether it starts over at its end.
    pub repeat: bool,
}

/// The order in which a range of frames plays.
#[derive(Clone, Copy, Default, PartialEq, serde::Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Direction {
    #[default]
    Forward,
    Reverse,
    PingPong,
    #[serde(rename = "pingpong_reverse")]
    PingPongReverse,
}

impl Clip {
    /// How many seconds a frame shows when its file does not say.
    pub(super) const USUAL_STEP: f32 = 0.1;

    /// The loop of a file that names no animation.
    pub(super) fn unnamed(steps: Vec<(u32, f32)>) -> Self {
        Self { name: "default".into(), steps, repeat: true }
    }

    /// Plays `frames` so many `times`, or without end if that is 0. Each way of a ping-pong is one time, and the frame
    /// at which it turns shows once. `seconds` has every frame's duration.
    pub(super) fn tagged(
        name: String,
        frames: RangeInclusive<u32>,
        direction: Direction,
        times: u32,
        seconds: &[f32],
        budget: &Budget,
    ) -> Result<Self, Problem> {
        if frames.is_empty() || *frames.end() as usize >= seconds.len() {
            return Err(super::damaged(format!("the tag `{name}` names frames that are not there")));
        }
        budget.spend((size_of::<(u32, f32)>() * frames.clone().count()) as u64 * u64::from(times.max(2)))?;
        let mut pass = Vec::from_iter(frames.map(|frame| (frame, seconds[frame as usize])));
        if matches!(direction, Direction::Reverse | Direction::PingPongReverse) {
            pass.reverse();
        }
        let (count, passes) = (pass.len(), times.max(1) as usize);
        let mut length = count * passes;
        if matches!(direction, Direction::PingPong | Direction::PingPongReverse) && count > 1 {
            pass.extend_from_within(1..count - 1);
            pass[count..].reverse();
            length = if times == 0 { pass.len() } else { 1 + (count - 1) * passes };
        }
        Ok(Self { name, steps: pass.into_iter().cycle().take(length).collect(), repeat: times == 0 })
    }
}

/// What the artist marked on a frame, from its top left.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Marks {
    /// The point to place it by.
    pub pivot: Option<Vec2>,
    /// The box to collide.
    pub hitbox: Option<Aabb>,
}

/// All that one `image` names.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// At least one frame.
    pub frames: Vec<Arc<Frame>>,
    /// The file's own animations.
    pub animations: Vec<Clip>,
    /// One for each frame.
    pub marks: Vec<Marks>,
}

impl Picture {
    /// Frames with no animations or marks.
    pub(super) fn of(frames: impl IntoIterator<Item = impl Into<Arc<Frame>>>) -> Self {
        let frames = Vec::from_iter(frames.into_iter().map(Into::into));
        Self { marks: vec![Marks::default(); frames.len()], frames, animations: Vec::new() }
    }

    /// The frame with this number.
    pub fn frame(&self, index: usize) -> Result<&Frame, Problem> {
        let frame = self.frames.get(index).ok_or_else(|| Problem::new(format!("there is no frame {index}")));
        Ok(frame.map_err(|problem| problem.help(format!("the image has frames 0 to {}", self.frames.len() - 1)))?)
    }

    /// Cuts a still picture into frames of size `cell`, row by row.
    pub(super) fn sheet(&self, cell: UVec2, budget: &Budget) -> Result<Self, Problem> {
        let [whole] = &self.frames[..] else {
            return Err(Problem::new(format!("it already has {} frames", self.frames.len())).help("remove `sheet`"));
        };
        let size = whole.size;
        if cell.min_element() == 0 || size % cell != UVec2::ZERO {
            let cause =
                format!("its {} x {} pixels do not divide into frames of {} x {}", size.x, size.y, cell.x, cell.y);
            return Err(Problem::new(cause).help("`sheet` is the width and height of one frame, in pixels"));
        }
        let count = size / cell;
        budget.spend_on_frames(cell, count.element_product().into())?;
        let corners = (0..count.y).flat_map(|row| (0..count.x).map(move |column| UVec2::new(column, row) * cell));
        Ok(Self::of(corners.map(|corner| Frame::new(whole.cut(corner, cell)))))
    }
}
