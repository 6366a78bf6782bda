//! The window, and the surface that frames are presented on.

use std::sync::Arc;

use glam::{UVec2, Vec2, uvec2, vec2};
use wgpu::{CurrentSurfaceTexture, PresentMode, Surface, SurfaceConfiguration, SurfaceTexture};
use winit::dpi::{LogicalSize, PhysicalSize};
use winit::event_loop::ActiveEventLoop;
use winit::monitor::MonitorHandle;
use winit::window::{Fullscreen, Window};

use crate::editor::Editor;
use crate::level::{Filter, Game};
use crate::render::{Gpu, Renderer, Scene};
use crate::source::Problem;

/// The size of a window that has only an error to show.
const EMPTY_SIZE: Vec2 = vec2(800.0, 600.0);
/// Pixel art opens magnified as far as fits in this.
const PIXEL_ART_ROOM: Vec2 = vec2(1280.0, 800.0);

/// A window that scenes can be shown in.
pub(super) struct Screen {
    pub window: Arc<Window>,
    pub renderer: Renderer,
    /// The system has said that nothing of the window can be seen.
    pub is_occluded: bool,
    /// As last told. Asking X11 costs a round trip, and winit panics if the window has just been destroyed.
    pub inner_size: PhysicalSize<u32>,
    instance: wgpu::Instance,
    /// None from its loss until the next frame.
    surface: Option<Surface<'static>>,
    /// None while the surface has to be configured anew.
    config: Option<SurfaceConfiguration>,
    present_mode: PresentMode,
    title: String,
}

impl Screen {
    /// Opens a window that suits `game`.
    pub(super) fn open(
        event_loop: &ActiveEventLoop,
        instance: &wgpu::Instance,
        game: Option<&Game>,
        present_mode: PresentMode,
    ) -> Result<Self, Problem> {
        let (title, size) = (title(game), size_for(game, event_loop.primary_monitor()));
        let window = event_loop.create_window(Window::default_attributes().with_title(&title).with_inner_size(size));
        let window = Arc::new(window.map_err(|error| Problem::new(format!("cannot open a window: {error}")))?);
        let surface = create_surface(instance, &window)?;
        let renderer = create_renderer(instance, &surface)?;
        let (instance, surface) = (instance.clone(), Some(surface));
        Ok(Self {
            inner_size: window.inner_size(),
            window,
            renderer,
            is_occluded: false,
            instance,
            surface,
            config: None,
            present_mode,
            title,
        })
    }

    /// The pixels to draw. A window too large for the adapter gets fewer, which the system stretches or pads.
    pub(super) fn size(&self) -> UVec2 {
        let size = self.inner_size;
        uvec2(size.width, size.height).min(UVec2::splat(self.renderer.gpu().largest_side()))
    }

    /// Takes the size that it would have opened with for `game`.
    pub(super) fn fit(&mut self, game: &Game) {
        // Wayland grants it at once, and sends no event.
        let granted = self.window.request_inner_size(size_for(Some(game), self.window.current_monitor()));
        self.inner_size = granted.unwrap_or(self.inner_size);
    }

    pub(super) fn toggle_fullscreen(&self) {
        self.window.set_fullscreen(self.window.fullscreen().is_none().then_some(Fullscreen::Borderless(None)));
    }

    /// Draws and presents a scene with the editor's panels, unless it would not be seen.
    pub(super) fn show(&mut self, scene: &Scene, editor: &mut Editor) -> Result<(), Problem> {
        let title = title(scene.view.map(|view| &**view.game));
        if self.title != title {
            self.window.set_title(&title);
            self.title = title;
        }
        if editor.is_open() {
            // It may have enlarged the window, for which Wayland sends no event.
            self.inner_size = self.window.inner_size();
        }
        if let Some(target) = self.acquire()? {
            editor.draw(&mut self.renderer, scene, &target.texture);
            self.hand_over(target);
        }
        Ok(())
    }

    /// The texture for the next frame, or none if this frame has to be skipped. Replaces whatever has been lost.
    pub(super) fn acquire(&mut self) -> Result<Option<SurfaceTexture>, Problem> {
        let size = self.size();
        if size.min_element() == 0 || self.is_occluded || self.window.is_minimized() == Some(true) {
            return Ok(None);
        }
        let is_device_lost = self.renderer.gpu().is_lost();
        // A window takes one surface at a time, so the old one goes first.
        let surface = match self.surface.take().filter(|_| !is_device_lost) {
            Some(surface) => surface,
            None => {
                self.config = None;
                create_surface(&self.instance, &self.window)?
            }
        };
        if is_device_lost {
            self.renderer = create_renderer(&self.instance, &surface)?;
        }
        if self.config.as_ref().is_none_or(|config| uvec2(config.width, config.height) != size) {
            self.config = configure(&surface, self.renderer.gpu(), size, self.present_mode);
        }
        let status = if self.config.is_some() { surface.get_current_texture() } else { CurrentSurfaceTexture::Lost };
        self.surface = (!matches!(status, CurrentSurfaceTexture::Lost)).then_some(surface);
        if matches!(
            status,
            CurrentSurfaceTexture::Suboptimal(_) | CurrentSurfaceTexture::Outdated | CurrentSurfaceTexture::Validation
        ) {
            self.config = None;
        }
        Ok(match status {
            CurrentSurfaceTexture::Success(target) | CurrentSurfaceTexture::Suboptimal(target) => Some(target),
            _ => None,
        })
    }

    /// Draws what the renderer has composed, and presents it.
    pub(super) fn present(&mut self, target: SurfaceTexture) {
        self.renderer.draw(&target.texture.create_view(&Default::default()), target.texture.format());
        self.hand_over(target);
    }

    fn hand_over(&self, target: SurfaceTexture) {
        // Wayland then holds back redraws while the window is hidden, where presenting would block.
        self.window.pre_present_notify();
        self.renderer.gpu().queue.present(target);
    }
}

fn create_surface(instance: &wgpu::Instance, window: &Arc<Window>) -> Result<Surface<'static>, Problem> {
    instance.create_surface(window.clone()).map_err(|error| {
        Problem::new(format!("no graphics adapter can draw in a window: {error}"))
            .help("install a Vulkan or OpenGL driver (on Debian and Ubuntu: `apt install mesa-vulkan-drivers`)")
    })
}

fn create_renderer(instance: &wgpu::Instance, surface: &Surface) -> Result<Renderer, Problem> {
    pollster::block_on(Gpu::new(instance, Some(surface))).map(Renderer::new)
}

/// Gives nothing if the surface refuses, as it does when the window is closing or changes size meanwhile.
fn configure(surface: &Surface, gpu: &Gpu, size: UVec2, present_mode: PresentMode) -> Option<SurfaceConfiguration> {
    let mut config = surface.get_default_config(&gpu.adapter, size.x, size.y)?;
    config.present_mode = present_mode;
    // The renderer blends in gamma space, which these formats take without a further copy.
    let plain = [wgpu::TextureFormat::Bgra8Unorm, wgpu::TextureFormat::Rgba8Unorm];
    let offered = surface.get_capabilities(&gpu.adapter).formats;
    config.format = offered.into_iter().find(|format| plain.contains(format)).unwrap_or(config.format);
    let errors = gpu.device.push_error_scope(wgpu::ErrorFilter::Validation);
    surface.configure(&gpu.device, &config);
    pollster::block_on(errors.pop()).is_none().then_some(config)
}

fn title(game: Option<&Game>) -> String {
    let title = game.map(|game| game.title.as_str()).filter(|title| !title.is_empty());
    // X11 refuses a title with a zero byte.
    title.unwrap_or("Duszek").replace(char::is_control, " ")
}

fn size_for(game: Option<&Game>, monitor: Option<MonitorHandle>) -> LogicalSize<f32> {
    let room = monitor.map(|monitor| monitor.size().to_logical(monitor.scale_factor()));
    let room = room.map(|room| vec2(room.width, room.height)).filter(|room| room.min_element() > 0.0);
    let (view, filter) = game.map_or((EMPTY_SIZE, Filter::Smooth), |game| (game.size, game.filter));
    let size = first_size(view, filter, room.unwrap_or(vec2(1920.0, 1080.0)));
    LogicalSize::new(size.x, size.y)
}

/// The view's own size, but magnified if it is pixel art, and shrunk if the monitor has no `room` for it.
fn first_size(view: Vec2, filter: Filter, room: Vec2) -> Vec2 {
    let wanted = match filter {
        Filter::Smooth => 1.0,
        Filter::Pixelated => (PIXEL_ART_ROOM.min(room) / view).min_element().floor().max(1.0),
    };
    (view * wanted.min((room / view).min_element())).round().max(Vec2::ONE)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_window_opens_at_a_size_that_can_be_played() {
        let room = vec2(1920.0, 1080.0);
        assert_eq!(first_size(vec2(320.0, 180.0), Filter::Smooth, room), vec2(320.0, 180.0));
        assert_eq!(first_size(vec2(320.0, 180.0), Filter::Pixelated, room), vec2(1280.0, 720.0));
        assert_eq!(first_size(vec2(4000.0, 4000.0), Filter::Pixelated, room), vec2(1080.0, 1080.0));
        assert_eq!(first_size(vec2(16000.0, 1.0), Filter::Smooth, room), vec2(1920.0, 1.0));
    }
}
