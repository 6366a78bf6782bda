//! A window that shows frames as fast as they can be made.

use std::time::Instant;

use glam::uvec2;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::window::WindowId;

use super::display;
use super::screen::Screen;
use crate::level::Game;
use crate::render::Scene;
use crate::source::Problem;

/// The window's next frame.
pub(crate) struct Canvas<'a> {
    screen: &'a mut Screen,
    target: wgpu::SurfaceTexture,
}

impl Canvas<'_> {
    /// Draws and presents a scene. Returns when our own work on it ended, and the driver's began.
    pub(crate) fn show(self, scene: &Scene) -> Instant {
        self.screen.renderer.compose(scene, uvec2(self.target.texture.width(), self.target.texture.height()));
        let composed = Instant::now();
        self.screen.present(self.target);
        composed
    }
}

/// Opens a window for `game` without vsync, and calls `frame` until that returns false or the window is closed.
pub(crate) fn race(game: &Game, frame: impl FnMut(Canvas) -> bool) -> Result<(), Problem> {
    let event_loop = display::connect()?;
    event_loop.set_control_flow(ControlFlow::Poll);
    let mut race = Race { game, frame, instance: display::graphics(&event_loop), screen: None, outcome: Ok(()) };
    event_loop.run_app(&mut race).map_err(display::lost)?;
    race.outcome
}

struct Race<'a, F> {
    game: &'a Game,
    frame: F,
    instance: wgpu::Instance,
    screen: Option<Screen>,
    outcome: Result<(), Problem>,
}

impl<F: FnMut(Canvas) -> bool> Race<'_, F> {
    /// Returns whether to go on.
    fn lap(&mut self, event_loop: &ActiveEventLoop) -> Result<bool, Problem> {
        let screen = match &mut self.screen {
            Some(screen) => screen,
            none => {
                none.insert(Screen::open(event_loop, &self.instance, Some(self.game), wgpu::PresentMode::AutoNoVsync)?)
            }
        };
        Ok(screen.acquire()?.is_none_or(|target| (self.frame)(Canvas { screen, target })))
    }
}

impl<F: FnMut(Canvas) -> bool> ApplicationHandler for Race<'_, F> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        if matches!(event, WindowEvent::CloseRequested | WindowEvent::Destroyed) {
            event_loop.exit();
        }
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        if event_loop.exiting() {
            return;
        }
        let lap = self.lap(event_loop);
        if lap != Ok(true) {
            self.outcome = lap.map(drop);
            event_loop.exit();
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface has to go before the connection to the display does.
        self.screen = None;
    }
}
