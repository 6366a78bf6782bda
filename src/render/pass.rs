//! Hands a frame's quads to the GPU, as one draw.

use glam::{UVec2, Vec2};
use rustc_hash::FxHashMap;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use super::Tally;
use super::atlas::Atlas;
use super::gpu::{Gpu, extent};
use super::list::Quad;

/// The format of the atlas, and of pictures drawn off screen.
pub(super) const RGBA: TextureFormat = TextureFormat::Rgba8Unorm;

/// A composed frame.
#[derive(Default)]
pub(super) struct Composition {
    pub size: UVec2,
    /// Red, green and blue.
    pub background: [u8; 3],
    pub pixelated: bool,
    /// Whether any quad's tint is not white.
    pub is_tinted: bool,
    /// From back to front.
    pub quads: Vec<Quad>,
}

/// The GPU's side of drawing. Pipelines are made when first needed.
pub(super) struct Pass {
    pub tally: Tally,
    gpu: Gpu,
    shader: wgpu::ShaderModule,
    /// By target format, and by whether they tint.
    pipelines: FxHashMap<(TextureFormat, bool), wgpu::RenderPipeline>,
    decoders: FxHashMap<TextureFormat, wgpu::RenderPipeline>,
    sizes: wgpu::Buffer,
    instances: wgpu::Buffer,
    /// Smooth, then pixelated.
    samplers: [wgpu::Sampler; 2],
    atlas: Option<wgpu::TextureView>,
    /// Where a frame is blended when the target would blend it in linear light.
    detour: Option<wgpu::TextureView>,
}

impl Pass {
    pub fn new(gpu: Gpu) -> Self {
        let samplers = [wgpu::FilterMode::Linear, wgpu::FilterMode::Nearest].map(|filter| {
            let (label, mag_filter, min_filter) = (Some("atlas"), filter, filter);
            gpu.device.create_sampler(&wgpu::SamplerDescriptor { label, mag_filter, min_filter, ..Default::default() })
        });
        Self {
            tally: Tally::default(),
            shader: gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/quads.wgsl")),
            pipelines: FxHashMap::default(),
            decoders: FxHashMap::default(),
            sizes: buffer(&gpu, "sizes", size_of::<[Vec2; 2]>() as u64, BufferUsages::UNIFORM),
            instances: buffer(&gpu, "quads", size_of::<Quad>() as u64, BufferUsages::VERTEX),
            samplers,
            atlas: None,
            detour: None,
            gpu,
        }
    }

    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// Draws `frame` over the whole of `target`, whose format is `format`.
    pub fn draw(&mut self, frame: &Composition, atlas: &mut Atlas, target: &wgpu::TextureView, format: TextureFormat) {
        self.tally = Tally { quads: frame.quads.len(), atlas: atlas.size(), ..Tally::default() };
        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        if format.is_srgb() || format == TextureFormat::Rgba16Float {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING;
            let detour = sized(&mut self.detour, &self.gpu, "gamma-space frame", frame.size, usage);
            self.draw_quads(&mut encoder, frame, atlas, &detour, RGBA);
            self.decode(&mut encoder, &detour, target, format);
        } else {
            self.draw_quads(&mut encoder, frame, atlas, target, format);
        }
        self.gpu.queue.submit([encoder.finish()]);
    }

    fn draw_quads(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &Composition,
        atlas: &mut Atlas,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) {
        let texture = self.upload_atlas(atlas);
        let count = self.upload_quads(&frame.quads);
        let sizes = [Vec2::new(2.0, -2.0) / frame.size.as_vec2(), atlas.size().as_vec2().recip()];
        self.gpu.queue.write_buffer(&self.sizes, 0, bytemuck::bytes_of(&sizes));

        let tints = frame.is_tinted;
        let pipeline = self.pipelines.entry((format, tints)).or_insert_with(|| {
            let instances = wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4],
            };
            let blend = Some(wgpu::BlendState::PREMULTIPLIED_ALPHA_BLENDING);
            let target = wgpu::ColorTargetState { blend, ..format.into() };
            pipeline(&self.gpu, &self.shader, if tints { "tinted" } else { "untinted" }, &[Some(instances)], target)
        });
        let resources = [
            self.sizes.as_entire_binding(),
            wgpu::BindingResource::TextureView(&texture),
            wgpu::BindingResource::Sampler(&self.samplers[usize::from(frame.pixelated)]),
        ];
        let [r, g, b] = frame.background.map(|channel| f64::from(channel) / 255.0);
        let mut pass = begin(&self.gpu, encoder, target, wgpu::Color { r, g, b, a: 1.0 }, pipeline, resources);
        pass.set_vertex_buffer(0, self.instances.slice(..));
        pass.draw(0..4, 0..count);
        self.tally.draw_calls += 1;
    }

    fn decode(
        &mut self,
        encoder: &mut wgpu::CommandEncoder,
        frame: &wgpu::TextureView,
        target: &wgpu::TextureView,
        format: TextureFormat,
    ) {
        let pipeline = self.decoders.entry(format).or_insert_with(|| {
            let shader = self.gpu.device.create_shader_module(wgpu::include_wgsl!("../../shaders/decode.wgsl"));
            pipeline(&self.gpu, &shader, "decode", &[], format.into())
        });
        let resources = [wgpu::BindingResource::TextureView(frame)];
        begin(&self.gpu, encoder, target, wgpu::Color::BLACK, pipeline, resources).draw(0..3, 0..1);
        self.tally.draw_calls += 1;
    }

    fn upload_atlas(&mut self, atlas: &mut Atlas) -> wgpu::TextureView {
        let usage = TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST;
        let view = sized(&mut self.atlas, &self.gpu, "atlas", atlas.size(), usage);
        for (UVec2 { x, y }, pixels) in atlas.take_uploads() {
            let origin = wgpu::Origin3d { x, y, z: 0 };
            let place = wgpu::TexelCopyTextureInfo { origin, ..view.texture().as_image_copy() };
            let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pixels.width() * 4), ..Default::default() };
            self.gpu.queue.write_texture(place, &pixels, layout, extent(pixels.dimensions().into()));
            self.tally.uploads += 1;
        }
        view
    }

    /// Returns how many were uploaded. Any device takes seven million; of more than it takes, the hindmost are hidden.
    fn upload_quads(&mut self, quads: &[Quad]) -> u32 {
        let largest = self.gpu.device.limits().max_buffer_size;
        let hidden = (quads.len() as u64).saturating_sub(largest / size_of::<Quad>() as u64);
        let quads = &quads[hidden as usize..];
        let size = size_of_val(quads) as u64;
        if size > self.instances.size() {
            self.instances = buffer(&self.gpu, "quads", size.next_power_of_two().min(largest), BufferUsages::VERTEX);
        }
        self.gpu.queue.write_buffer(&self.instances, 0, bytemuck::cast_slice(quads));
        quads.len() as u32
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

fn pipeline(
    gpu: &Gpu,
    module: &wgpu::ShaderModule,
    fragment: &str,
    buffers: &[Option<wgpu::VertexBufferLayout>],
    target: wgpu::ColorTargetState,
) -> wgpu::RenderPipeline {
    gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some(fragment),
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: Default::default(), buffers },
        primitive: wgpu::PrimitiveState { topology: wgpu::PrimitiveTopology::TriangleStrip, ..Default::default() },
        depth_stencil: None,
        multisample: Default::default(),
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: Some(fragment),
            compilation_options: Default::default(),
            targets: &[Some(target)],
        }),
        multiview_mask: None,
        cache: None,
    })
}

/// Clears `target`, and gets ready to draw to it with `resources` bound in order.
fn begin<'a, const N: usize>(
    gpu: &Gpu,
    encoder: &'a mut wgpu::CommandEncoder,
    target: &wgpu::TextureView,
    clear: wgpu::Color,
    pipeline: &wgpu::RenderPipeline,
    resources: [wgpu::BindingResource; N],
) -> wgpu::RenderPass<'a> {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    let bindings =
        gpu.device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some("frame"), layout, entries: &entries });
    let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some("frame"),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: target,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load: wgpu::LoadOp::Clear(clear), store: wgpu::StoreOp::Store },
        })],
        ..Default::default()
    });
    pass.set_pipeline(pipeline);
    pass.set_bind_group(0, &bindings, &[]);
    pass
}
