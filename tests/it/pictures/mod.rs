//! Draws small levels on both back ends, and reads the pixels back.

mod blending;
mod economy;
mod modes;
mod sampling;
mod scenes;
mod text;
mod window;

use std::sync::{Mutex, MutexGuard, PoisonError};

use duszek::Playthrough;
use duszek::render::{Gpu, Renderer, Scene, instance_descriptor};
use glam::UVec2;
use image::{Rgba, RgbaImage};

use crate::support::Folder;

pub const BLACK: [u8; 3] = [0; 3];
pub const WHITE: [u8; 3] = [255; 3];
pub const RED: [u8; 3] = [255, 0, 0];
pub const GREEN: [u8; 3] = [0, 255, 0];
pub const BLUE: [u8; 3] = [0, 0, 255];

/// A level and its pictures, being played.
pub struct Played(Playthrough);

impl Played {
    pub fn new(level: &str, pictures: &[(&str, RgbaImage)]) -> Self {
        let folder = Folder::new();
        pictures.iter().for_each(|(name, picture)| picture.save(folder.path(name)).unwrap());
        Self(Playthrough::new(folder.level(level), 0, &[]))
    }

    pub fn tick(&mut self, ticks: u32) {
        (0..ticks).for_each(|_| _ = self.0.tick(&[]));
    }

    pub fn scene(&mut self) -> Scene<'_> {
        Scene::of(self.0.view())
    }
}

/// A renderer on the platform's own back end, and one on OpenGL.
pub struct Studio {
    pub renderers: [Renderer; 2],
    /// Drivers do not all like being opened and closed by several threads at once.
    _turn: MutexGuard<'static, ()>,
}

impl Studio {
    pub fn open() -> Self {
        static TURN: Mutex<()> = Mutex::new(());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        let renderers = [wgpu::Backends::PRIMARY, wgpu::Backends::GL].map(|backends| Renderer::new(gpu(backends)));
        Self { renderers, _turn: turn }
    }

    /// The scene in a window of this size, as each back end draws it.
    pub fn capture(&mut self, scene: &Scene, size: (u32, u32)) -> [Shot; 2] {
        self.renderers.each_mut().map(|renderer| Shot(renderer.capture(scene, UVec2::from(size)).unwrap()))
    }

    /// The game at its own size, as each back end draws it.
    pub fn shoot(&mut self, game: &mut Played) -> [Shot; 2] {
        self.renderers.each_mut().map(|renderer| Shot(renderer.screenshot(&game.scene()).unwrap()))
    }
}

pub fn gpu(backends: wgpu::Backends) -> Gpu {
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor { backends, ..instance_descriptor() });
    pollster::block_on(Gpu::new(&instance, None)).unwrap_or_else(|problem| panic!("{backends:?}: {problem}"))
}

/// The first frame of a level, on each back end.
pub fn shoot(level: &str, pictures: &[(&str, RgbaImage)]) -> [Shot; 2] {
    Studio::open().shoot(&mut Played::new(level, pictures))
}

#[derive(PartialEq)]
pub struct Shot(pub RgbaImage);

impl Shot {
    pub fn at(&self, x: u32, y: u32) -> [u8; 3] {
        let Rgba([red, green, blue, alpha]) = self.0[(x, y)];
        assert_eq!(alpha, 255, "a frame is opaque");
        [red, green, blue]
    }

    /// Each pixel's place and colour.
    pub fn pixels(&self) -> impl Iterator<Item = (UVec2, [u8; 3])> {
        self.0.enumerate_pixels().map(|(x, y, _)| (UVec2::new(x, y), self.at(x, y)))
    }

    pub fn count(&self, wanted: impl Fn([u8; 3]) -> bool) -> usize {
        self.pixels().filter(|&(_, colour)| wanted(colour)).count()
    }

    /// The left, top, right and bottom of all such pixels; the last two lie just beyond them.
    pub fn extent(&self, wanted: impl Fn([u8; 3]) -> bool) -> Option<[u32; 4]> {
        let places = self.pixels().filter(|&(_, colour)| wanted(colour)).map(|(place, _)| (place, place + 1));
        let (min, max) = places.reduce(|(min, max), (start, end)| (min.min(start), max.max(end)))?;
        Some([min.x, min.y, max.x, max.y])
    }

    pub fn extent_of(&self, colour: [u8; 3]) -> Option<[u32; 4]> {
        self.extent(|seen| seen == colour)
    }

    /// How many pixels' worth of white there is.
    pub fn light(&self) -> f32 {
        self.pixels().map(|(_, [_, green, _])| f32::from(green)).sum::<f32>() / 255.0
    }
}

/// An opaque picture.
pub fn paint(width: u32, height: u32, colour: impl Fn(u32, u32) -> [u8; 3]) -> RgbaImage {
    RgbaImage::from_fn(width, height, |x, y| {
        let [red, green, blue] = colour(x, y);
        Rgba([red, green, blue, 255])
    })
}

/// A white disc on transparent black.
pub fn disc(side: u32) -> RgbaImage {
    let from_middle = |at: u32| at as f32 + 0.5 - side as f32 / 2.0;
    let inside = |x, y| from_middle(x).hypot(from_middle(y)) < side as f32 / 2.0 - 1.0;
    RgbaImage::from_fn(side, side, |x, y| Rgba([if inside(x, y) { 255 } else { 0 }; 4]))
}
