//! Hands a frame's quads to the GPU.

use glam::{UVec2, Vec2};
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Tally;
use super::atlas::Atlas;
use super::gpu::{Gpu, extent};
use super::instances::Instances;
use super::list::Quad;
use super::pipelines::{Job, Pipelines};
use super::steps::Step;
use crate::assets::Blend;

/// The format of the atlas, and of pictures drawn off screen.
pub(super) const RGBA: TextureFormat = TextureFormat::Rgba8Unorm;

const DRAWN_AND_READ: TextureUsages = TextureUsages::RENDER_ATTACHMENT.union(TextureUsages::TEXTURE_BINDING);
/// A frame of more passes is handed over in parts, since a driver takes much memory for each pass that waits.
const MOST_PASSES: usize = 256;

/// A composed frame.
#[derive(Default)]
pub(super) struct Composition {
    pub size: UVec2,
    /// Red, green and blue.
    pub background: [u8; 3],
    pub pixelated: bool,
    /// Whether any quad's tint is not white.
    pub is_tinted: bool,
    pub quads: Instances,
    /// All of them, in order.
    pub steps: Vec<Step>,
}

/// The GPU's side of drawing.
pub(super) struct Pass {
    pub tally: Tally,
    gpu: Gpu,
    pipelines: Pipelines,
    sizes: wgpu::Buffer,
    instances: wgpu::Buffer,
    /// Any device takes seven million quads. Of more than it takes, this many of the hindmost are left out.
    hidden: usize,
    /// Smooth, then pixelated.
    samplers: [wgpu::Sampler; 2],
    atlas: Option<wgpu::TextureView>,
    /// Where a frame is blended when the target would blend it in linear light, or when it has to be read.
    detour: Option<wgpu::TextureView>,
    /// What lay behind the last step that needed to know.
    backdrop: Option<wgpu::TextureView>,
}

impl Pass {
    pub fn new(gpu: Gpu) -> Self {
        let samplers = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            let (label, mag_filter, min_filter) = (Some("atlas"), filter, filter);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { label, mag_filter, min_filter, ..Default::default() })
        });
        Self {
            tally: Tally::default(),
            pipelines: Pipelines::default(),
            sizes: buffer(&gpu, "sizes", size_of::<[Vec2; 2]>() as u64, BufferUsages::UNIFORM),
            instances: buffer(&gpu, "quads", size_of::<Quad>() as u64, BufferUsages::VERTEX),
            hidden: 0,
            samplers,
            atlas: None,
            detour: None,
            backdrop: None,
            gpu,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws `frame` over the whole of `target`, whose format is `format`.
    pub fn draw(
        &mut self,
        frame: &mut Composition,
        atlas: &mut Atlas,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) {
        self.tally = Tally { quads: frame.quads.all().len(), atlas: atlas.size(), ..Tally::default() };
        self.upload_atlas(atlas);
        self.upload_quads(&mut frame.quads);
        let sizes = [Vec2::new(2.0, -2.0) / frame.size.as_vec2(), atlas.size().as_vec2().recip()];
        self.gpu.queue.write_buffer(&self.sizes, 0, bytemuck::bytes_of(&sizes));

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let is_linear = format.is_srgb() || format == TextureFormat::Rgba16Float;
        if is_linear || frame.steps.iter().any(Step::needs_backdrop) {
            let detour = sized(&mut self.detour, &self.gpu, "gamma-space frame", frame.size, DRAWN_AND_READ);
            self.draw_steps(&mut encoder, frame, &detour, RGBA);
            let mut pass = begin(&mut encoder, target, wgpu::LoadOp::Clear(wgpu::Color::BLACK));
            self.prepare(&mut pass, frame, if is_linear { Job::Decode } else { Job::Copy }, format, Some(&detour));
            pass.draw(0..3, 0..1);
        } else {
            self.draw_steps(&mut encoder, frame, target, format);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_steps(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Composition,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) {
        let [r, g, b] = frame.background.map(|channel| f64::from(channel) / 255.0);
        let mut pass = begin(encoder, target, wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }));
        let mut passes = 0;
        for step in &frame.steps {
            let [first, end] = [step.quads.start, step.quads.end].map(|index| index.saturating_sub(self.hidden) as u32);
            let mut backdrop = None;
            if step.needs_backdrop() {
                drop(pass);
                passes += 2;
                if passes % MOST_PASSES == 0 {
                    let next = self.gpu.device.create_command_encoder(&Default::default());
                    self.gpu.queue.submit([std::mem::replace(encoder, next).finish()]);
                }
                let kept =
                    backdrop.insert(sized(&mut self.backdrop, &self.gpu, "backdrop", frame.size, DRAWN_AND_READ));
                pass = begin(encoder, kept, wgpu::LoadOp::Load);
                self.prepare(&mut pass, frame, Job::Keep, RGBA, Some(target));
                pass.draw(0..4, first..end);
                drop(pass);
                pass = begin(encoder, target, wgpu::LoadOp::Load);
            }
            let job =
                if frame.is_tinted || step.blend != Blend::Normal { Job::Blend(step.blend) } else { Job::Untinted };
            self.prepare(&mut pass, frame, job, format, backdrop.as_ref());
            pass.draw(0..4, first..end);
        }
    }

    /// Gets a pass ready for one draw into a target of this `format`. Some jobs `read` another frame.
    fn prepare(
        &mut self,
        pass: &mut wgpu::RenderPass,
        frame: &Composition,
        job: Job,
        format: TextureFormat,
        read: Option<&wgpu::TextureView>,
    ) {
        let resources = [
            Some(self.sizes.as_entire_binding()),
            self.atlas.as_ref().map(wgpu::BindingResource::TextureView),
            Some(wgpu::BindingResource::Sampler(&self.samplers[usize::from(frame.pixelated)])),
            read.map(wgpu::BindingResource::TextureView),
        ];
        let entry = |&binding| Some(wgpu::BindGroupEntry { binding, resource: resources[binding as usize].clone()? });
        let entries = &Vec::from_iter(job.bindings().iter().filter_map(entry));
        let pipeline = self.pipelines.get(&self.gpu, job, format);
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some("frame"), layout: &pipeline.get_bind_group_layout(0), entries };
        pass.set_pipeline(pipeline);
        pass.set_bind_group(0, &self.gpu.device.create_bind_group(&descriptor), &[]);
        if job.draws_quads() {
            pass.set_vertex_buffer(0, self.instances.slice(..));
        }
        self.tally.draw_calls += 1;
    }

    fn upload_atlas(&mut self, atlas: &mut Atlas) {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = sized(&mut self.atlas, &self.gpu, "atlas", atlas.size(), usage);
        for (UVec2 { x, y }, pixels) in atlas.take_uploads() {
            let origin = wgpu::Origin3d { x, y, z: 0 };
            let place = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pixels.width() * 4), ..Default::default() };
            self.gpu.queue.write_texture(place, &pixels, layout, extent(pixels.dimensions().into()));
            self.tally.uploads += 1;
        }
    }

    fn upload_quads(&mut self, quads: &mut Instances) {
        let (largest, count) = (self.gpu.device.limits().max_buffer_size, quads.all().len());
        let hidden = (count as u64).saturating_sub(largest / size_of::<Quad>() as u64) as usize;
        let size = size_of_val(&quads.all()[hidden..]) as u64;
        let is_outgrown = size > self.instances.size();
        if is_outgrown {
            self.instances = buffer(&self.gpu, "quads", size.next_power_of_two().min(largest), BufferUsages::VERTEX);
        }
        if std::mem::replace(&mut self.hidden, hidden) != hidden || is_outgrown {
            quads.change(0..count);
        }
        quads.send_changes(|first, quads| {
            let shown = quads.get(hidden.saturating_sub(first)..).unwrap_or_default();
            let offset = first.saturating_sub(hidden) * size_of::<Quad>();
            self.gpu.queue.write_buffer(&self.instances, offset as u64, bytemuck::cast_slice(shown));
            self.tally.quads_sent += shown.len();
        });
    }
}

fn buffer(gpu: &Gpu, label: &str, size: u64, usage: BufferUsages) -> wgpu::Buffer {
    let (label, usage) = (Some(label), usage | BufferUsages::COPY_DST);
    gpu.device.create_buffer(&wgpu::BufferDescriptor { label, size, usage, mapped_at_creation: false })
}

/// The texture in `slot`, replaced first unless it has this size.
fn sized(
    slot: &mut Option<wgpu::TextureView>,
    gpu: &Gpu,
    label: &str,
    size: UVec2,
    usage: TextureUsages,
) -> wgpu::TextureView {
    slot.take_if(|view| view.texture().size() != extent(size));
    slot.get_or_insert_with(|| gpu.texture(label, size, RGBA, usage).create_view(&Default::default())).clone()
}

fn begin<'a>(
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    load: wgpu::LoadOp<wgpu::Color>,
) -> wgpu::RenderPass<'a> {
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("frame"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    })
}
