//! Finding a graphics adapter, and reading pixels back from it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, mpsc};
use std::time::Duration;

use glam::UVec2;
use image::RgbaImage;

use crate::source::Problem;

/// How often a read-back looks whether drawing has finished. Short beside a frame, and long beside the look.
const READ_BACK_POLL: Duration = Duration::from_micros(500);

/// An open graphics device. Clones share it.
#[derive(Clone, Debug)]
pub struct Gpu {
    /// The hardware and driver, which know what a surface supports.
    pub adapter: wgpu::Adapter,
    /// Held to WebGL2's limits, but for the size of textures and buffers.
    pub device: wgpu::Device,
    /// The device's queue.
    pub queue: wgpu::Queue,
    lost: Arc<AtomicBool>,
}

impl Gpu {
    /// Opens the best adapter that can draw to `surface`.
    pub async fn new(instance: &wgpu::Instance, surface: Option<&wgpu::Surface<'_>>) -> Result<Self, Problem> {
        let options = wgpu::RequestAdapterOptions {
            // With no preference wgpu takes the first, which may be software Vulkan beside a graphics card's OpenGL.
            power_preference: wgpu::PowerPreference::from_env().unwrap_or(wgpu::PowerPreference::HighPerformance),
            compatible_surface: surface,
            ..Default::default()
        };
        let adapter = instance.request_adapter(&options).await.map_err(|_| {
            Problem::new("no graphics adapter was found").help(
                "install a Vulkan or OpenGL driver; Mesa's need no graphics card \
                 (on Debian and Ubuntu: `apt install mesa-vulkan-drivers`)",
            )
        })?;
        let required_limits = wgpu::Limits {
            max_buffer_size: adapter.limits().max_buffer_size,
            ..wgpu::Limits::downlevel_webgl2_defaults().using_resolution(adapter.limits())
        };
        let descriptor = wgpu::DeviceDescriptor {
            label: Some("duszek"),
            required_limits,
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await.map_err(|error| {
            Problem::new(format!("the graphics adapter `{}` cannot be used: {error}", adapter.get_info().name))
                .help("update its driver, or choose another with WGPU_BACKEND=gl or WGPU_BACKEND=vulkan")
        })?;
        let lost = Arc::new(AtomicBool::new(false));
        let [on_loss, on_error] = [lost.clone(), lost.clone()];
        device.set_device_lost_callback(move |_, _| on_loss.store(true, Ordering::Relaxed));
        device.on_uncaptured_error(Arc::new(move |error| match error {
            wgpu::Error::OutOfMemory { .. } => on_error.store(true, Ordering::Relaxed),
            // The rest of a frame that a loss interrupts fails too. Any other error is a fault of ours.
            _ => assert!(on_error.load(Ordering::Relaxed), "{error}"),
        }));
        Ok(Self { adapter, device, queue, lost })
    }

    /// Opens an adapter with no window or display. `WGPU_BACKEND` chooses among back ends.
    pub async fn headless() -> Result<Self, Problem> {
        Self::new(&wgpu::Instance::new(instance_descriptor()), None).await
    }

    /// Whether the device has gone, as after a driver reset, or run out of memory.
    /// A new `Gpu` and renderer carry on from the same world.
    pub fn is_lost(&self) -> bool {
        self.lost.load(Ordering::Relaxed)
    }

    /// The longest side that a texture, and so a window or screenshot, can have.
    pub fn largest_side(&self) -> u32 {
        self.device.limits().max_texture_dimension_2d
    }

    /// A blank texture with one layer and no mipmaps.
    pub fn texture(
        &self,
        label: &str,
        size: UVec2,
        format: wgpu::TextureFormat,
        usage: wgpu::TextureUsages,
    ) -> wgpu::Texture {
        self.device.create_texture(&wgpu::TextureDescriptor {
            label: Some(label),
            size: extent(size),
            mip_level_count: 1,
            sample_count: 1,
            dimension: wgpu::TextureDimension::D2,
            format,
            usage,
            view_formats: &[],
        })
    }

    /// Waits for all drawing, and returns the bytes of a texture that has four to a pixel.
    pub fn read(&self, texture: &wgpu::Texture) -> Result<RgbaImage, Problem> {
        let failed = |error: &dyn std::fmt::Display| Problem::new(format!("the picture cannot be read back: {error}"));
        let row = texture.width() * 4;
        let padded_row = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let size = u64::from(padded_row) * u64::from(texture.height());
        if size > self.device.limits().max_buffer_size {
            return Err(failed(&"it is too large for this graphics adapter"));
        }
        let buffer = self.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("read-back"),
            size,
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(padded_row), ..Default::default() };
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let destination = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), destination, texture.size());
        self.queue.submit([encoder.finish()]);

        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        // `Device::poll` panics if the device is lost while it waits. Submitting nothing makes the same progress, and
        // reports a loss as any other call does.
        let outcome = loop {
            self.queue.submit([]);
            if self.is_lost() {
                let problem = failed(&"the graphics adapter was lost, or has run out of memory");
                return Err(problem.help("try again, or choose another with WGPU_BACKEND=gl or WGPU_BACKEND=vulkan"));
            }
            match mapped.recv_timeout(READ_BACK_POLL) {
                Err(mpsc::RecvTimeoutError::Timeout) => {}
                outcome => break outcome,
            }
        };
        outcome.map_err(|error| failed(&error))?.map_err(|error| failed(&error))?;
        let bytes = buffer.get_mapped_range(..).map_err(|error| failed(&error))?;
        let mut image = RgbaImage::new(texture.width(), texture.height());
        for (to, from) in image.chunks_exact_mut(row as usize).zip(bytes.chunks_exact(padded_row as usize)) {
            to.copy_from_slice(&from[..row as usize]);
        }
        Ok(image)
    }
}

/// How to start wgpu; a window adds its display handle. Validation layers stay off unless the environment asks for
/// them, because people play in the dev profile.
pub fn instance_descriptor() -> wgpu::InstanceDescriptor {
    wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    }
    .with_env()
}

pub(super) fn extent(size: UVec2) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 }
}
