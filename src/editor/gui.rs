//! egui's way in from the window and out to the GPU. It exists only while something of it is shown.

use egui::{ClippedPrimitive, Rect, TextureId, TexturesDelta, Ui};
use egui_wgpu::ScreenDescriptor;
use glam::{UVec2, uvec2};
use wgpu::{Texture, TextureFormat, TextureUsages, TextureView};
use winit::event::WindowEvent;
use winit::window::Window;

use super::theme;
use crate::render::{Gpu, Renderer, Scene};

/// The game's picture, which is drawn apart so that it can be shown between the panels. egui numbers these from 0.
pub(super) const GAME_TEXTURE: TextureId = TextureId::User(0);
const GAME_FORMAT: TextureFormat = TextureFormat::Rgba8Unorm;

pub(super) struct Gui {
    gpu: Gpu,
    state: egui_winit::State,
    /// Made at the first draw, which tells the format.
    painter: Option<egui_wgpu::Renderer>,
    game_picture: Option<(UVec2, TextureView)>,
    shapes: Vec<ClippedPrimitive>,
    /// Kept until a frame is drawn, which may not be the next.
    textures: TexturesDelta,
}

impl Gui {
    pub fn new(window: &Window, gpu: &Gpu) -> Self {
        let (scale, side) = (window.scale_factor() as f32, gpu.largest_side() as usize);
        let state =
            egui_winit::State::new(theme::context(), egui::ViewportId::ROOT, window, Some(scale), None, Some(side));
        let (shapes, textures) = Default::default();
        Self { gpu: gpu.clone(), state, painter: None, game_picture: None, shapes, textures }
    }

    pub fn is_lost(&self) -> bool {
        self.gpu.is_lost()
    }

    pub fn pixels_per_point(&self) -> f32 {
        self.state.egui_ctx().pixels_per_point()
    }

    pub fn hear(&mut self, window: &Window, event: &WindowEvent) {
        _ = self.state.on_window_event(window, event);
    }

    pub fn lay_out(&mut self, window: &Window, contents: impl FnMut(&mut Ui)) {
        let context = self.state.egui_ctx().clone();
        let output = context.run_ui(self.state.take_egui_input(window), contents);
        self.state.handle_platform_output(window, output.platform_output);
        self.textures.append(output.textures_delta);
        self.shapes = context.tessellate(output.shapes, output.pixels_per_point);
    }

    /// Draws what was laid out over `target`. A scene with a rectangle goes into [`GAME_TEXTURE`], at that size.
    pub fn draw(&mut self, renderer: &mut Renderer, inset: Option<(&Scene, Rect)>, target: &Texture) {
        let (Gpu { device, queue, .. }, pixels_per_point) = (&self.gpu, self.pixels_per_point());
        let options = egui_wgpu::RendererOptions { dithering: false, ..Default::default() };
        let painter = self.painter.get_or_insert_with(|| egui_wgpu::Renderer::new(device, target.format(), options));
        if let Some((scene, rect)) = inset {
            let size = pixels(rect, pixels_per_point).min(UVec2::splat(self.gpu.largest_side()));
            let is_first = self.game_picture.is_none();
            let (_, view) = self.game_picture.take().filter(|(old, _)| *old == size).unwrap_or_else(|| {
                let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
                let view =
                    self.gpu.texture("game in design mode", size, GAME_FORMAT, usage).create_view(&Default::default());
                let filter = wgpu::FilterMode::Nearest;
                match is_first {
                    true => _ = painter.register_native_texture(device, &view, filter),
                    false => painter.update_egui_texture_from_wgpu_texture(device, &view, filter, GAME_TEXTURE),
                }
                (size, view)
            });
            renderer.compose(scene, size);
            renderer.draw(&view, GAME_FORMAT);
            self.game_picture = Some((size, view));
        }

        for (id, changes) in self.textures.set.drain() {
            changes.iter().for_each(|change| painter.update_texture(device, queue, id, change));
        }
        let screen = ScreenDescriptor { size_in_pixels: [target.width(), target.height()], pixels_per_point };
        let mut encoder = device.create_command_encoder(&Default::default());
        let uploads = painter.update_buffers(device, queue, &mut encoder, &self.shapes, &screen);
        let attachment = wgpu::RenderPassColorAttachment {
            view: &target.create_view(&Default::default()),
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store },
        };
        let pass = wgpu::RenderPassDescriptor {
            label: Some("design mode"),
            color_attachments: &[Some(attachment)],
            ..Default::default()
        };
        painter.render(&mut encoder.begin_render_pass(&pass).forget_lifetime(), &self.shapes, &screen);
        queue.submit(uploads.into_iter().chain([encoder.finish()]));
        self.textures.free.drain().for_each(|id| painter.free_texture(&id));
    }
}

impl Drop for Gui {
    fn drop(&mut self) {
        self.textures.clear();
    }
}

/// How many of the window's pixels a rectangle covers.
pub(super) fn pixels(rect: Rect, pixels_per_point: f32) -> UVec2 {
    let size = (rect.size() * pixels_per_point).round();
    uvec2(size.x as u32, size.y as u32).max(UVec2::ONE)
}
