//! The shaders, and the ways in which they are set up. Each is made when it is first needed.

use rustc_hash::FxHashMap;
use wgpu::{BlendFactor, BlendState, TextureFormat};

use super::gpu::Gpu;
use super::list::Quad;
use crate::assets::Blend;

const QUADS: &str = include_str!("../../shaders/quads.wgsl");
const BLENDS: &str = concat!(include_str!("../../shaders/quads.wgsl"), include_str!("../../shaders/blends.wgsl"));
const TRANSFER: &str = include_str!("../../shaders/transfer.wgsl");

/// What a draw does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Job {
    /// Draws quads that are all white and have no blend mode.
    Untinted,
    Blend(Blend),
    /// Copies what lies behind quads.
    Keep,
    /// Copies a whole frame.
    Copy,
    /// The same, into linear light.
    Decode,
}

/// A job's source, its fragment entry point, and how what that gives meets the target.
type Recipe = (&'static str, &'static str, Option<BlendState>);

impl Job {
    fn recipe(self) -> Recipe {
        use BlendFactor::{Dst, One, OneMinusDst, OneMinusSrc, OneMinusSrcAlpha};
        let over = BlendState::PREMULTIPLIED_ALPHA_BLENDING;
        // Over an opaque frame, and with premultiplied colours, these are exact.
        let weighted = |src_factor, dst_factor| {
            let color = wgpu::BlendComponent { src_factor, dst_factor, ..over.color };
            (QUADS, "tinted", Some(BlendState { color, ..over }))
        };
        let shaded = |entry| (BLENDS, entry, Some(over));
        match self {
            Self::Untinted => (QUADS, "untinted", Some(over)),
            Self::Blend(Blend::Normal | Blend::Additive) => weighted(One, OneMinusSrcAlpha),
            Self::Blend(Blend::Multiply) => weighted(Dst, OneMinusSrcAlpha),
            Self::Blend(Blend::Screen) => weighted(One, OneMinusSrc),
            Self::Blend(Blend::Exclusion) => weighted(OneMinusDst, OneMinusSrc),
            Self::Blend(Blend::Overlay) => shaded("overlay"),
            Self::Blend(Blend::Darken) => shaded("darken"),
            Self::Blend(Blend::Lighten) => shaded("lighten"),
            Self::Blend(Blend::ColorDodge) => shaded("color_dodge"),
            Self::Blend(Blend::ColorBurn) => shaded("color_burn"),
            Self::Blend(Blend::HardLight) => shaded("hard_light"),
            Self::Blend(Blend::SoftLight) => shaded("soft_light"),
            Self::Blend(Blend::Difference) => shaded("difference"),
            Self::Keep => (BLENDS, "keep", None),
            Self::Copy => (TRANSFER, "copy", None),
            Self::Decode => (TRANSFER, "decode", None),
        }
    }

    /// The bindings that its shaders use: 0 is the sizes, 1 and 2 the atlas and its sampler, and 3 a frame to read.
    pub fn bindings(self) -> &'static [u32] {
        match self {
            Self::Copy | Self::Decode => &[3],
            Self::Keep => &[0, 3],
            _ if self.needs_backdrop() => &[0, 1, 2, 3],
            _ => &[0, 1, 2],
        }
    }

    /// Whether it is a blend mode beyond what a GPU's own blending can do.
    pub fn needs_backdrop(self) -> bool {
        use Blend::{Additive, Exclusion, Multiply, Normal, Screen};
        matches!(self, Self::Blend(blend) if !matches!(blend, Normal | Additive | Multiply | Screen | Exclusion))
    }

    pub fn draws_quads(self) -> bool {
        !matches!(self, Self::Copy | Self::Decode)
    }
}

#[derive(Default)]
pub(super) struct Pipelines {
    /// By source.
    shaders: FxHashMap<&'static str, wgpu::ShaderModule>,
    made: FxHashMap<(Job, TextureFormat), wgpu::RenderPipeline>,
}

impl Pipelines {
    pub fn get(&mut self, gpu: &Gpu, job: Job, format: TextureFormat) -> &wgpu::RenderPipeline {
        self.made.entry((job, format)).or_insert_with(|| {
            let (source, entry, blend) = job.recipe();
            let (label, compilation_options) = (Some(entry), wgpu::PipelineCompilationOptions::default());
            let module = &*self.shaders.entry(source).or_insert_with(|| {
                let source = wgpu::ShaderSource::Wgsl(source.into());
                gpu.device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source })
            });
            let instances = [Some(wgpu::VertexBufferLayout {
                array_stride: size_of::<Quad>() as u64,
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: &wgpu::vertex_attr_array![0 => Float32x2, 1 => Float32x4, 2 => Uint16x4, 3 => Unorm8x4],
            })];
            let buffers = if job.draws_quads() { &instances[..] } else { &[] };
            gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
                label,
                layout: None,
                vertex: wgpu::VertexState {
                    module,
                    entry_point: None,
                    compilation_options: Default::default(),
                    buffers,
                },
                primitive: wgpu::PrimitiveState {
                    topology: wgpu::PrimitiveTopology::TriangleStrip,
                    ..Default::default()
                },
                depth_stencil: None,
                multisample: Default::default(),
                fragment: Some(wgpu::FragmentState {
                    module,
                    entry_point: Some(entry),
                    compilation_options,
                    targets: &[Some(wgpu::ColorTargetState { blend, ..format.into() })],
                }),
                multiview_mask: None,
                cache: None,
            })
        })
    }
}
