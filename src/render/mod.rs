//! Draws a game into any texture view.
//!
//! A frame has two halves. [`Renderer::compose`] is all our own work: it turns what can be seen into a sorted list of
//! quads, and touches no driver. [`Renderer::draw`] hands that list to the GPU as one instanced draw, unless
//! it has blend modes. [`Renderer::screenshot`] does both, off screen:
//!
//! ```no_run
//! use duszek::render::{Gpu, Renderer, Scene};
//! use duszek::{Playthrough, Project, assets::Library, source::Files};
//!
//! let loaded = Project::load(&Files::disk(), &Library::default(), "levels/asteroids.ron".as_ref());
//! let mut play = Playthrough::new(loaded.project.expect("the level has no errors"), 0, &[]);
//! let mut renderer = Renderer::new(pollster::block_on(Gpu::headless())?);
//! renderer.screenshot(&Scene::of(play.view()))?.save("asteroids.png").expect("it can be written");
//! # Ok::<(), duszek::source::Problem>(())
//! ```

mod art;
mod atlas;
mod batch;
mod canvas;
mod entities;
mod gpu;
mod hitboxes;
mod instances;
mod letterbox;
mod list;
mod panels;
mod particles;
mod pass;
mod pipelines;
mod poses;
mod raster;
mod runs;
mod sight;
mod stage;
mod steps;
mod text;
mod tiles;

use std::sync::{Arc, Weak};

use glam::{UVec2, Vec2};
use image::RgbaImage;

pub use gpu::{Gpu, instance_descriptor};
pub(crate) use letterbox::Letterbox;

use crate::collision::Aabb;
use crate::level::{Filter, Game};
use crate::playthrough::View;
pub use crate::sim::Camera;
use crate::source::Problem;
use atlas::Atlas;
use canvas::Canvas;
use entities::Entities;
use list::{Tint, premultiply};
use pass::{Composition, Pass};
use stage::Stage;
use text::Layouts;
use tiles::Tiles;

/// What one frame shows.
#[derive(Clone, Copy)]
pub struct Scene<'a> {
    /// The game, unless none has loaded yet.
    pub view: Option<View<'a>>,
    /// How far things have come from the tick before (0) to the latest (1).
    pub progress: f32,
    /// Whether colliders, their bounding boxes and contacts are drawn.
    pub hitboxes: bool,
    /// Looks from here instead of through the game's own camera, and without shake.
    pub camera: Option<Camera>,
    /// A short message for the view's bottom edge.
    pub notice: Option<&'a str>,
    /// A report of several lines, without colour codes, for a panel at the window's top.
    pub error: Option<&'a str>,
    /// The display's scale factor, which sizes the notice and the error.
    pub ui_scale: f32,
}

impl Default for Scene<'_> {
    fn default() -> Self {
        Self { view: None, progress: 1.0, hitboxes: false, camera: None, notice: None, error: None, ui_scale: 1.0 }
    }
}

impl<'a> Scene<'a> {
    /// The game as of its latest tick, with hitboxes if its level asks for them.
    pub fn of(view: View<'a>) -> Self {
        Self { view: Some(view), hitboxes: view.game.hitboxes, ..Self::default() }
    }
}

/// What a frame asked of the GPU.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Tally {
    /// Sprites, tiles, glyphs, particles and lines.
    pub quads: usize,
    /// How many of those were sent. The rest were there from an earlier frame.
    pub quads_sent: usize,
    /// One, or two for a target that expects linear light. Blend modes other than `Additive` take more.
    pub draw_calls: u32,
    /// Pictures, shapes and glyphs that were new to the atlas.
    pub uploads: usize,
    /// The atlas's width and height.
    pub atlas: UVec2,
}

/// Draws scenes. It holds nothing but caches, so a new one can take over at any time, as after a lost device.
pub struct Renderer {
    canvas: Canvas,
    entities: Entities,
    layouts: Layouts,
    tiles: Tiles,
    /// The game and the [`View::epoch`] that the caches are good for.
    game: Weak<Game>,
    epoch: Option<u64>,
    composition: Composition,
    pass: Pass,
}

impl Renderer {
    /// A renderer with an empty atlas.
    pub fn new(gpu: Gpu) -> Self {
        Self {
            canvas: Canvas::new(Atlas::new(gpu.largest_side())),
            entities: Entities::default(),
            layouts: Layouts::default(),
            tiles: Tiles::default(),
            game: Weak::new(),
            epoch: None,
            composition: Composition { size: UVec2::ONE, ..Composition::default() },
            pass: Pass::new(gpu),
        }
    }

    /// The device that it draws with.
    pub fn gpu(&self) -> &Gpu {
        self.pass.gpu()
    }

    /// What the last frame drawn asked of the GPU.
    pub fn tally(&self) -> Tally {
        self.pass.tally
    }

    /// Works out the next frame, for a target of `size` pixels.
    pub fn compose(&mut self, scene: &Scene, size: UVec2) {
        let size = size.max(UVec2::ONE);
        self.canvas.atlas.start_frame();
        self.layouts.start_frame();
        if let Some(view) = scene.view
            && self.epoch.replace(view.epoch) != Some(view.epoch)
        {
            self.entities.change_world(view.game);
            if self.game.as_ptr() != Arc::as_ptr(view.game) {
                self.game = Arc::downgrade(view.game);
                self.canvas.atlas.note_reload();
                self.entities.change_game(view.game);
            }
        }
        self.paint(scene, size);
        while self.canvas.atlas.make_room() {
            self.canvas.list.clear();
            self.entities.forget_stamps();
            self.paint(scene, size);
        }
        let Composition { quads, steps, is_tinted, .. } = &mut self.composition;
        *is_tinted = self.canvas.list.arrange(quads, steps);
        steps::into_waves(steps, quads);
        let [red, green, blue, _] = premultiply(scene.view.map_or([0; 4], |view| view.game.background));
        self.composition.background = [red, green, blue];
        self.composition.pixelated = self.canvas.pixelated;
        self.composition.size = size;
    }

    fn paint(&mut self, scene: &Scene, size: UVec2) {
        let Self { canvas, entities, layouts, tiles, .. } = self;
        let window = Aabb { min: Vec2::ZERO, max: size.as_vec2() };
        let stage = scene.view.map(|view| Stage::new(scene, view, Letterbox::of(view.game, size)));
        let shown = stage.as_ref().map_or(window, |stage| stage.letterbox.area);
        canvas.area = shown;
        if let Some(stage) = &stage {
            canvas.pixelated = stage.view.game.filter == Filter::Pixelated;
            tiles.draw(canvas, layouts, stage);
            entities.draw(canvas, stage);
            entities.draw_captions(canvas, layouts, stage);
            particles::draw(canvas, stage);
            if scene.hitboxes {
                hitboxes::draw(canvas, entities, stage);
            }
        }

        canvas.area = window;
        for bar in stage.iter().flat_map(|stage| stage.letterbox.bars(size)) {
            canvas.rectangle(bar, &panels::window_ink(Tint::BLACK));
        }
        if let Some(notice) = scene.notice {
            panels::notice(canvas, layouts, notice, shown, scene.ui_scale);
        }
        if let Some(report) = scene.error {
            panels::error(canvas, layouts, report, scene.ui_scale);
        }
    }

    /// Draws the composed frame over the whole of `target`, a view in `format` of the size that was composed for.
    ///
    /// Colours come out the same in any format, but an sRGB or floating-point one costs an extra copy.
    pub fn draw(&mut self, target: &wgpu::TextureView, format: wgpu::TextureFormat) {
        self.pass.draw(&mut self.composition, &mut self.canvas.atlas, target, format);
    }

    /// Draws a scene off screen, and returns its pixels.
    pub fn capture(&mut self, scene: &Scene, size: UVec2) -> Result<RgbaImage, Problem> {
        let (size, largest) = (size.max(UVec2::ONE), self.gpu().largest_side());
        if size.max_element() > largest {
            let cause = format!("a picture of {} x {} px is too large for this graphics adapter", size.x, size.y);
            return Err(Problem::new(cause).help(format!("keep the level's `size` within {largest} px a side")));
        }
        let usage = wgpu::TextureUsages::RENDER_ATTACHMENT | wgpu::TextureUsages::COPY_SRC;
        let texture = self.gpu().texture("screenshot", size, pass::RGBA, usage);
        self.compose(scene, size);
        self.draw(&texture.create_view(&Default::default()), pass::RGBA);
        self.gpu().read(&texture)
    }

    /// Draws a scene off screen at its level's own `size`.
    pub fn screenshot(&mut self, scene: &Scene) -> Result<RgbaImage, Problem> {
        self.capture(scene, scene.view.map_or(UVec2::ONE, |view| view.game.size.as_uvec2()))
    }
}
