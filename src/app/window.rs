//! The event loop, and the frame.

use std::path::PathBuf;
use std::time::Instant;

use glam::{Vec2, vec2};
use winit::application::ApplicationHandler;
use winit::event::{ElementState, KeyEvent, WindowEvent};
use winit::event_loop::{ActiveEventLoop, ControlFlow};
use winit::keyboard::{KeyCode, PhysicalKey};
use winit::window::WindowId;

use super::clock::{Clock, Pace};
use super::display;
use super::input;
use super::loader::{self, Load};
use super::options::Options;
use super::screen::Screen;
use super::session::Session;
use crate::playthrough::Playthrough;
use crate::render::{Letterbox, Scene};
use crate::source::{Files, Problem};

/// Plays `level` in a window until the player or the game quits, and gives the game to `at_exit`. On macOS the process
/// may end right after that.
///
/// Returns whether all went well; whatever did not has been told. Fails if there can be no window.
pub(crate) fn play(
    files: Files,
    level: PathBuf,
    options: Options,
    at_exit: &mut dyn FnMut(&Playthrough),
) -> Result<bool, Problem> {
    let event_loop = display::connect()?;
    let proxy = event_loop.create_proxy();
    loader::spawn(files, level, move |load| proxy.send_event(load).is_ok());
    let mut app = App {
        instance: display::graphics(&event_loop),
        screen: None,
        session: Session::new(options),
        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        gamepads: super::gamepad::Gamepads::open(),
        pointer: None,
        clock: Clock::default(),
        pace: Pace::new(),
        awaits_redraw: false,
        flips_hitboxes: [false; 2],
        game_key: None,
        failure: None,
        at_exit,
    };
    if let Err(error) = event_loop.run_app(&mut app) {
        app.session.fail(display::lost(error));
    }
    app.failure.map_or(Ok(app.session.went_well()), Err)
}

struct App<'a> {
    instance: wgpu::Instance,
    /// Opened when the first load tells its size.
    screen: Option<Screen>,
    session: Session,
    #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
    gamepads: super::gamepad::Gamepads,
    /// Where the mouse was last seen, in the window's pixels.
    pointer: Option<Vec2>,
    clock: Clock,
    pace: Pace,
    /// A redraw was asked for and has not come.
    awaits_redraw: bool,
    /// F1 has turned the showing of hitboxes to its opposite: in play, and in design mode.
    flips_hitboxes: [bool; 2],
    /// The last key to go down, if it went to the game. Design mode must not act on its repeats.
    game_key: Option<KeyCode>,
    /// Why the window could not be opened.
    failure: Option<Problem>,
    at_exit: &'a mut dyn FnMut(&Playthrough),
}

impl App<'_> {
    /// One frame: input, the ticks that are due, design mode, and the picture if that `is_wanted`.
    fn frame(&mut self, event_loop: &ActiveEventLoop, is_wanted: bool) {
        // The view may have changed under a mouse that has not moved.
        self.aim();
        let Some(screen) = self.screen.as_mut().filter(|_| !event_loop.exiting()) else { return };
        let now = Instant::now();

        #[cfg(any(feature = "gamepad", not(target_os = "linux")))]
        self.gamepads.poll(&mut self.session.input, screen.window.has_focus());
        let (_, speed) = self.session.editor.flow();
        self.session.run(self.clock.advance(now, speed));
        let progress = if speed > 0.0 { self.clock.blend() } else { 1.0 };
        self.session.design(screen, progress);
        if self.session.is_over() {
            return event_loop.exit();
        }
        if !is_wanted {
            return;
        }

        let (view, is_designing) = (self.session.play.as_mut().map(Playthrough::view), self.session.editor.is_open());
        let has_hitboxes = is_designing || view.is_some_and(|view| view.game.hitboxes);
        let scene = Scene {
            view,
            progress,
            hitboxes: has_hitboxes != self.flips_hitboxes[usize::from(is_designing)],
            notice: self.session.messages.notice(now),
            error: self.session.messages.error(),
            ui_scale: screen.window.scale_factor() as f32,
            ..Scene::default()
        };
        if let Err(problem) = screen.show(&scene, &mut self.session.editor) {
            self.session.fail(problem);
            event_loop.exit();
        }
    }

    /// Takes up a load, for which the window is opened if it is the first.
    fn take(&mut self, event_loop: &ActiveEventLoop, load: Load) -> Result<(), Problem> {
        let game = load.loaded.project.as_ref().map(|project| &**project.first());
        match (&mut self.screen, game) {
            (None, _) => {
                self.screen = Some(Screen::open(event_loop, &self.instance, game, wgpu::PresentMode::AutoVsync)?);
                self.follow_monitor();
            }
            (Some(screen), Some(game)) if self.session.play.is_none() => screen.fit(game),
            _ => {}
        }
        self.session.take(load);
        Ok(())
    }

    /// A key goes to the game, or if the level has no use for it, to the window. Design mode takes some first.
    fn key(&mut self, code: KeyCode, state: ElementState) {
        let (button, is_designing) = (input::key(code), self.session.editor.is_open());
        let is_bound = self.session.input.binds(&button);
        let is_for_game = state.is_pressed() && self.session.editor.yields_key(is_bound);
        self.game_key = if state.is_pressed() { is_for_game.then_some(code) } else { self.game_key };
        if state.is_pressed() && !(is_bound && is_for_game) {
            match code {
                KeyCode::Escape if !is_designing => self.session.quit(),
                KeyCode::F1 => self.flips_hitboxes[usize::from(is_designing)] ^= true,
                KeyCode::F2 => self.session.toggle_design_mode(),
                KeyCode::F3 => self.session.editor.toggle_profiler(),
                KeyCode::F5 => self.session.input.restart(),
                KeyCode::F11 => self.screen.iter().for_each(Screen::toggle_fullscreen),
                _ => {}
            }
        }
        self.session.input.set(button, is_for_game);
    }

    fn tell_editor(&mut self, event: &WindowEvent) {
        let is_game_key = matches!(event, WindowEvent::KeyboardInput { event: key, .. }
            if key.state.is_pressed() && self.game_key.is_some_and(|code| key.physical_key == code));
        if let Some(screen) = self.screen.as_ref().filter(|_| !is_game_key) {
            self.session.editor.hear(&screen.window, screen.renderer.gpu(), event);
        }
    }

    /// Tells the game which point of its view the mouse is over.
    fn aim(&mut self) {
        if let (Some(screen), Some(play), Some(pointer)) = (&self.screen, &self.session.play, self.pointer) {
            let inset = self.session.editor.to_view(pointer);
            self.session
                .input
                .point(inset.unwrap_or_else(|| Letterbox::of(play.game(), screen.size()).to_view(pointer)));
        }
    }

    fn follow_monitor(&mut self) {
        let monitor = self.screen.as_ref().and_then(|screen| screen.window.current_monitor());
        self.pace.follow(monitor.and_then(|monitor| monitor.refresh_rate_millihertz()));
    }
}

impl ApplicationHandler<Load> for App<'_> {
    fn resumed(&mut self, _: &ActiveEventLoop) {}

    fn user_event(&mut self, event_loop: &ActiveEventLoop, load: Load) {
        match self.take(event_loop, load) {
            // The designer is waiting to see it.
            Ok(()) => self.screen.iter().for_each(|screen| screen.window.request_redraw()),
            Err(failure) => {
                self.failure = Some(failure);
                event_loop.exit();
            }
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => self.session.quit(),
            WindowEvent::Destroyed => event_loop.exit(),
            WindowEvent::RedrawRequested => {
                self.awaits_redraw = false;
                self.frame(event_loop, true);
            }
            // Synthetic presses are of keys that went down in another window.
            WindowEvent::KeyboardInput {
                event: KeyEvent { physical_key: PhysicalKey::Code(code), state, repeat: false, .. },
                is_synthetic: false,
                ..
            } => self.key(code, state),
            WindowEvent::MouseInput { button, state, .. } => {
                if let Some(button) = input::mouse_button(button) {
                    self.session.input.set(button, state.is_pressed() && !self.session.editor.is_open());
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                self.pointer = Some(vec2(position.x as f32, position.y as f32));
                self.aim();
            }
            WindowEvent::Focused(false) => self.session.input.release_all(),
            WindowEvent::Occluded(is_occluded) => {
                self.screen.iter_mut().for_each(|screen| screen.is_occluded = is_occluded)
            }
            WindowEvent::Resized(size) => {
                self.screen.iter_mut().for_each(|screen| screen.inner_size = size);
                self.aim();
            }
            WindowEvent::Moved(_) | WindowEvent::ScaleFactorChanged { .. } => self.follow_monitor(),
            _ => {}
        }
        self.tell_editor(&event);
    }

    fn about_to_wait(&mut self, event_loop: &ActiveEventLoop) {
        let Some(screen) = &self.screen else { return };
        if self.pace.is_due(Instant::now()) {
            screen.window.request_redraw();
            // A hidden window may never be given its redraw, and the game has to run on.
            if std::mem::replace(&mut self.awaits_redraw, true) {
                self.frame(event_loop, false);
            }
        }
        event_loop.set_control_flow(ControlFlow::WaitUntil(self.pace.next()));
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.session.end();
        self.session.play.iter().for_each(&mut self.at_exit);
        // The surface has to go before the connection to the display does.
        self.screen = None;
    }
}
