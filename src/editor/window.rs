//! Design mode and the profiler, as the window sees them.

use std::sync::Arc;

use glam::Vec2;
use winit::dpi::LogicalSize;
use winit::event::WindowEvent;
use winit::window::{CursorIcon, Window};

use super::design::{Design, Moment};
use super::gui::Gui;
use super::profiler::Profiler;
use super::{Draft, Flow};
use crate::assets::Library;
use crate::level::{Loaded, Project};
use crate::playthrough::{History, Playthrough};
use crate::render::{Gpu, Renderer, Scene};
use crate::sim::Probe;
use crate::source::Problem;

/// The panels leave little of the game in a smaller window, in points, so opening them enlarges it.
const SMALLEST_WINDOW: Vec2 = Vec2::new(800.0, 520.0);

/// What design mode needs done to the game.
pub(crate) enum Request {
    Reload(Project),
    Seek(u64),
    /// Plays one tick: with the input that it had, if it has been played before.
    Step,
    /// Tells the terminal how a save went.
    Tell(Result<String, Problem>),
    /// Closes design mode.
    Close,
    Quit,
}

/// While design mode and the profiler are closed, this holds no more than the unsaved edits.
#[derive(Default)]
pub(crate) struct Editor {
    /// None until a game has loaded from the disk, so always in a pack.
    design: Option<Design>,
    is_open: bool,
    /// As of the last event, to tell when it opens.
    was_open: bool,
    profiler: Option<Profiler>,
    gui: Option<Gui>,
    /// Ctrl, or on a Mac Cmd, is down.
    is_commanding: bool,
}

impl Editor {
    /// Takes up what was loaded from the disk, and gives it back with the unsaved edits.
    pub fn adopt(&mut self, loaded: Loaded, library: &Arc<Library>) -> Loaded {
        match &mut self.design {
            Some(design) => design.draft.reload(loaded),
            None => {
                self.design = loaded.project.clone().map(|project| Design::new(Draft::new(project, library.clone())));
                loaded
            }
        }
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn has_unsaved_edits(&self) -> bool {
        self.design.as_ref().is_some_and(|design| !design.draft.unsaved_files().is_empty())
    }

    /// Opens design mode, paused, or closes it.
    pub fn toggle(&mut self) {
        if let Some(design) = &mut self.design {
            design.settle();
            self.is_open ^= true;
        }
    }

    pub fn toggle_profiler(&mut self) {
        self.profiler = (self.profiler.is_none() && self.design.is_some()).then(Profiler::new);
    }

    /// Whether the window may close. If that would lose edits, design mode opens to ask instead.
    pub fn may_quit(&mut self) -> bool {
        let has_unsaved_edits = self.has_unsaved_edits();
        if let Some(design) = self.design.as_mut().filter(|_| has_unsaved_edits) {
            design.settle();
            (design.is_asking, self.is_open) = (true, true);
        }
        !has_unsaved_edits
    }

    fn open(&self) -> Option<&Design> {
        self.design.as_ref().filter(|_| self.is_open)
    }

    /// Where ticks come from, and how many times as fast as usual.
    pub fn flow(&self) -> (Flow, f64) {
        match self.open() {
            None => (Flow::Live, 1.0),
            Some(design) if design.timeline.flow == Flow::Paused || design.is_editing() => (Flow::Paused, 0.0),
            Some(design) => (design.timeline.flow, design.timeline.speed()),
        }
    }

    /// Stops the game, as at the end of a replay.
    pub fn pause(&mut self) {
        self.design.iter_mut().for_each(|design| design.timeline.flow = Flow::Paused);
    }

    /// What times a tick that is about to begin, if anything does.
    pub fn probe(&mut self) -> Option<&mut dyn Probe> {
        let profiler = self.profiler.as_mut()?;
        profiler.begin_tick();
        Some(profiler)
    }

    /// Whether a key is for the game. In design mode those are the ones that it binds, while the player plays.
    pub fn yields_key(&self, is_bound: bool) -> bool {
        !self.is_open || (is_bound && !self.is_commanding && self.flow().0 == Flow::Live)
    }

    /// The point of the level's view under a pixel of the window, if design mode has moved the view.
    pub fn to_view(&self, pixel: Vec2) -> Option<Vec2> {
        Some(self.open()?.viewport.frame.inverse().transform_point2(pixel / self.gui.as_ref()?.pixels_per_point()))
    }

    pub fn hear(&mut self, window: &Window, gpu: &Gpu, event: &WindowEvent) {
        if let WindowEvent::ModifiersChanged(modifiers) = event {
            self.is_commanding = modifiers.state().control_key() || modifiers.state().super_key();
        }
        self.wake(window, gpu);
        self.gui.iter_mut().for_each(|gui| gui.hear(window, event));
    }

    /// Starts egui if it has something to show, ends it if not, and makes room for it.
    fn wake(&mut self, window: &Window, gpu: &Gpu) {
        let is_needed = self.is_open || self.profiler.is_some();
        if self.gui.take_if(|gui| !is_needed || gui.is_lost()).is_some() {
            window.set_cursor(CursorIcon::Default);
        }
        if is_needed && self.gui.is_none() {
            self.gui = Some(Gui::new(window, gpu));
        }
        if !std::mem::replace(&mut self.was_open, self.is_open) && self.is_open {
            let size = window.inner_size().to_logical::<f32>(window.scale_factor());
            let roomy = LogicalSize::new(size.width.max(SMALLEST_WINDOW.x), size.height.max(SMALLEST_WINDOW.y));
            if roomy != size {
                _ = window.request_inner_size(roomy);
            }
        }
    }

    /// Works out the panels of one frame, and what the designer wants of the game.
    pub fn lay_out(
        &mut self,
        window: &Window,
        gpu: &Gpu,
        play: &mut Playthrough,
        history: &History,
        progress: f32,
    ) -> Vec<Request> {
        self.wake(window, gpu);
        let mut requests = Vec::new();
        if let Some(gui) = &mut self.gui {
            let moment = Moment { tick: play.ticks(), view: play.view(), history, progress };
            gui.lay_out(window, |ui| {
                let mut corner = egui::Pos2::ZERO;
                if let Some(design) = self.design.as_mut().filter(|_| self.is_open) {
                    design.show(ui, moment, &mut requests);
                    corner = design.viewport.rect.min;
                }
                self.profiler.iter_mut().for_each(|profiler| profiler.show(ui, corner, moment.view));
            });
        }
        requests
    }

    /// Draws a scene, and whatever was laid out around it.
    pub fn draw(&mut self, renderer: &mut Renderer, scene: &Scene, target: &wgpu::Texture) {
        let inset = self.open().zip(scene.view).filter(|(design, _)| design.viewport.rect.is_positive()).map(
            |(design, view)| {
                let camera = Some(design.viewport.sight(view, scene.progress).camera);
                (
                    Scene { camera, notice: scene.notice.filter(|_| !design.has_message()), ..*scene },
                    design.viewport.rect,
                )
            },
        );
        if inset.is_none() {
            renderer.compose(scene, glam::uvec2(target.width(), target.height()));
            renderer.draw(&target.create_view(&Default::default()), target.format());
        }
        // A device that was lost since the layout has been replaced by now.
        if let Some(gui) = self.gui.as_mut().filter(|gui| !gui.is_lost()) {
            gui.draw(renderer, inset.as_ref().map(|(scene, rect)| (scene, *rect)), target);
        }
    }
}
