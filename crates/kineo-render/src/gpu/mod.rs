//! Finds a GPU, and reports its faults as values.

pub(crate) mod descriptors;
pub(crate) mod offscreen;
pub(crate) mod screen;
pub(crate) mod surface;

use std::panic::{self, AssertUnwindSafe};
use std::pin::pin;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};
use std::task::Poll;
use std::{env, fmt};

use kineo_core::memory::sort::CompactSort;
use kineo_platform::jobs;

/// Why nothing could be drawn.
#[derive(Clone, Debug)]
pub struct GpuError(pub(crate) String);

impl fmt::Display for GpuError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for GpuError {}

impl GpuError {
    pub(crate) fn no_gpu(cause: impl fmt::Display) -> GpuError {
        if cfg!(target_family = "wasm") {
            return GpuError(format!(
                "no GPU can be used ({cause}). Turn on the browser's graphics acceleration, or \
                 update it and your graphics card's driver"
            ));
        }
        let driver = if cfg!(target_os = "linux") {
            "a Vulkan driver (mesa-vulkan-drivers on Debian and Ubuntu, which also draws without a GPU)"
        } else {
            "your graphics card's driver"
        };
        GpuError(format!(
            "no GPU can be used ({cause}). Install {driver}, or use --headless without --screenshot"
        ))
    }
}

/// A device and its queue.
pub struct Gpu {
    pub adapter: wgpu::Adapter,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    pub limits: wgpu::Limits,
    /// Why it was lost, once it has been.
    loss: Arc<OnceLock<String>>,
    /// The first error since it was last asked for. wgpu would otherwise panic.
    fault: Arc<Mutex<Option<String>>>,
}

/// The process's one instance: Vulkan's loader does not survive several being made and dropped
/// at once, as the threads of a test run would.
pub fn instance() -> Result<&'static wgpu::Instance, GpuError> {
    static INSTANCE: OnceLock<Result<wgpu::Instance, GpuError>> = OnceLock::new();
    let made = INSTANCE.get_or_init(|| {
        let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle();
        descriptor.flags = wgpu::InstanceFlags::empty().with_env();
        descriptor.backends = match env::var("KINEO_BACKEND").unwrap_or_default().as_str() {
            "" => wgpu::Backends::PRIMARY,
            "vulkan" => wgpu::Backends::VULKAN,
            "metal" => wgpu::Backends::METAL,
            "dx12" => wgpu::Backends::DX12,
            "noop" => wgpu::Backends::NOOP,
            other => {
                return Err(GpuError(format!(
                    "KINEO_BACKEND is {other:?}, but must be vulkan, metal, dx12 or noop"
                )));
            }
        };
        descriptor.backend_options.noop.enable = descriptor.backends == wgpu::Backends::NOOP;
        // Left to itself it claims features and limits that the rest of wgpu cannot work with. It keeps
        // one that every desktop GPU has.
        descriptor.backend_options.noop.features = Some(wgpu::Features::INDIRECT_FIRST_INSTANCE);
        descriptor.backend_options.noop.limits = Some(wgpu::Limits::default());
        Ok(wgpu::Instance::new(descriptor))
    });
    made.as_ref().map_err(GpuError::clone)
}

/// A software renderer allocates and frees tens of megabytes in each frame. glibc would hand them
/// back to the system each time, and faulting them in again takes a fifth of the frame. It keeps up
/// to twice the largest block under 32 MiB that it has seen freed, so this shows it one, untouched.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(31 << 20)));
}

/// WebGPU's least limits, which are all that the renderer counts on, and so what tests hold it to on
/// any machine; but sizes as large as the adapter allows.
fn limits_for(offered: &wgpu::Limits) -> wgpu::Limits {
    let wanted = wgpu::Limits {
        max_texture_dimension_2d: u32::MAX,
        max_buffer_size: u64::MAX,
        // Metal offers more, but its shaders are told a buffer's length in 32 bits.
        max_storage_buffer_binding_size: 1 << 31,
        ..wgpu::Limits::default()
    };
    wanted.or_worse_values_from(offered)
}

/// A browser lists no GPUs, but picks one.
async fn adapters() -> Result<Vec<wgpu::Adapter>, GpuError> {
    if cfg!(target_family = "wasm") {
        let power_preference = wgpu::PowerPreference::HighPerformance;
        let options = wgpu::RequestAdapterOptions { power_preference, ..Default::default() };
        return Ok(Vec::from_iter(instance()?.request_adapter(&options).await));
    }
    Ok(instance()?.enumerate_adapters(wgpu::Backends::all()).await)
}

/// The best sorts first. Direct3D 12 comes after Vulkan: under wine it passes for a real GPU, and then
/// compiles no shader.
fn rank(adapter: &wgpu::Adapter) -> (bool, u8) {
    let info = adapter.get_info();
    let slowness = match info.device_type {
        wgpu::DeviceType::DiscreteGpu => 0,
        wgpu::DeviceType::IntegratedGpu => 1,
        wgpu::DeviceType::Other | wgpu::DeviceType::VirtualGpu => 2,
        wgpu::DeviceType::Cpu => 3,
    };
    (info.backend == wgpu::Backend::Dx12, slowness)
}

fn describe(error: &wgpu::Error) -> String {
    match error {
        wgpu::Error::OutOfMemory { .. } => "it is out of memory; close other programs, or use \
             smaller images, smaller shadow maps or less MSAA"
            .into(),
        _ => error.to_string(),
    }
}

impl Gpu {
    /// The fastest GPU, to draw off screen.
    pub fn open() -> Result<Gpu, GpuError> {
        match jobs::resolve(pin!(Gpu::request(None))) {
            Poll::Ready(opened) => opened,
            Poll::Pending => Err(GpuError("a browser draws only to its page".into())),
        }
    }

    /// The fastest GPU that can draw to `surface`, and opens. Windows lists each under two APIs, so
    /// one broken driver is not the end.
    pub async fn request(surface: Option<Arc<wgpu::Surface<'static>>>) -> Result<Gpu, GpuError> {
        let mut adapters = adapters().await?;
        let any = !adapters.is_empty();
        adapters
            .retain(|adapter| surface.as_ref().is_none_or(|it| adapter.is_surface_supported(it)));
        adapters.compact_sort_by_key(rank);
        let mut first_fault = None;
        for adapter in adapters {
            let name = adapter.get_info().name;
            match Gpu::on(adapter).await {
                Ok(gpu) => return Ok(gpu),
                Err(fault) => _ = first_fault.get_or_insert(format!("{name}: {fault}")),
            }
        }
        let none = if any { "none can draw to this window" } else { "no driver offers one" };
        Err(GpuError::no_gpu(first_fault.as_deref().unwrap_or(none)))
    }

    async fn on(adapter: wgpu::Adapter) -> Result<Gpu, wgpu::RequestDeviceError> {
        let limits = limits_for(&adapter.limits());
        let descriptor = wgpu::DeviceDescriptor {
            required_features: adapter.features()
                & (wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES
                    | wgpu::Features::TEXTURE_COMPRESSION_BC
                    | wgpu::Features::TEXTURE_COMPRESSION_ETC2
                    | wgpu::Features::TEXTURE_COMPRESSION_ASTC
                    | wgpu::Features::INDIRECT_FIRST_INSTANCE
                    | wgpu::Features::TIMESTAMP_QUERY),
            required_limits: limits.clone(),
            memory_hints: wgpu::MemoryHints::MemoryUsage,
            ..Default::default()
        };
        let (device, queue) = adapter.request_device(&descriptor).await?;

        let (loss, fault) = (Arc::new(OnceLock::new()), Arc::new(Mutex::new(None)));
        let cause = loss.clone();
        device.set_device_lost_callback(move |_, message| _ = cause.set(message));
        let first = fault.clone();
        device.on_uncaptured_error(Arc::new(move |error: wgpu::Error| {
            first
                .lock()
                .unwrap_or_else(PoisonError::into_inner)
                .get_or_insert_with(|| describe(&error));
        }));
        let gpu = Gpu { adapter, device, queue, limits, loss, fault };
        if gpu.is_software() && cfg!(target_os = "linux") {
            keep_freed_memory();
        }
        Ok(gpu)
    }

    /// Whether a texture can be viewed both as sRGB and as plain bytes.
    pub fn has_views(&self) -> bool {
        let needed =
            wgpu::DownlevelFlags::VIEW_FORMATS | wgpu::DownlevelFlags::SURFACE_VIEW_FORMATS;
        self.adapter.get_downlevel_capabilities().flags.contains(needed)
    }

    /// The format that shows an sRGB texture's bytes as they are, if this GPU has such views.
    pub fn undecoded(&self, format: wgpu::TextureFormat) -> Option<wgpu::TextureFormat> {
        (self.has_views() && format.is_srgb()).then(|| format.remove_srgb_suffix())
    }

    pub fn is_software(&self) -> bool {
        self.adapter.get_info().device_type == wgpu::DeviceType::Cpu
    }

    pub fn is_lost(&self) -> bool {
        self.loss.get().is_some()
    }

    /// Its loss, or else the first thing that went wrong since the last call.
    pub fn check(&self) -> Result<(), GpuError> {
        let fault = self.fault.lock().unwrap_or_else(PoisonError::into_inner).take();
        match (self.loss.get().map(String::as_str), fault) {
            (Some(""), _) => Err(GpuError("the GPU was lost".into())),
            (Some(cause), _) => Err(GpuError(format!("the GPU was lost ({cause})"))),
            (None, Some(fault)) => Err(GpuError(format!("the GPU could not draw: {fault}"))),
            (None, None) => Ok(()),
        }
    }

    /// Waits for all that has been submitted.
    pub fn wait(&self) -> Result<(), GpuError> {
        let poll = || self.device.poll(wgpu::PollType::wait_indefinitely());
        match panic::catch_unwind(AssertUnwindSafe(poll)) {
            Ok(Err(error)) => Err(GpuError(format!("the GPU did not finish: {error}"))),
            // A panic is wgpu's only way to tell of a device that is lost during the wait.
            Ok(Ok(_)) | Err(_) => self.check(),
        }
    }

    /// The most samples, up to `asked`, that all these formats can have.
    pub fn samples(&self, asked: u32, formats: &[wgpu::TextureFormat]) -> u32 {
        let features = self.device.features();
        let can = |count: u32, format: &wgpu::TextureFormat| {
            let known =
                match features.contains(wgpu::Features::TEXTURE_ADAPTER_SPECIFIC_FORMAT_FEATURES) {
                    true => self.adapter.get_texture_format_features(*format),
                    false => format.guaranteed_format_features(features),
                };
            known.flags.sample_count_supported(count)
        };
        let mut counts = [8, 4, 2].into_iter().filter(|count| *count <= asked);
        counts.find(|count| formats.iter().all(|format| can(*count, format))).unwrap_or(1)
    }
}
