//! Draws to a window, and outlives the loss of its surface or its device.

use std::sync::Arc;

use kineo_core::Warnings;
use wgpu::{CurrentSurfaceTexture, DisplayAndWindowHandle, PresentMode};

use crate::gpu::{Gpu, GpuError, instance};
use crate::renderer::{Counts, Picture, Renderer};

/// A window's surface, and the Renderer that draws to it.
pub struct Screen {
    window: Arc<dyn DisplayAndWindowHandle>,
    /// `None` from when it is lost until the next frame.
    surface: Option<wgpu::Surface<'static>>,
    /// The size and the vsync that the surface is set up for.
    configured: Option<((u32, u32), bool)>,
    renderer: Renderer,
}

/// A drawn picture that is about to be shown, for tools to draw over.
pub struct Finished<'a> {
    /// The GPU that holds it. It is another after a lost one.
    pub device: &'a wgpu::Device,
    /// That GPU's queue.
    pub queue: &'a wgpu::Queue,
    /// The picture.
    pub view: &'a wgpu::TextureView,
    /// The format of `view`.
    pub format: wgpu::TextureFormat,
}

fn surface_of(
    window: &Arc<dyn DisplayAndWindowHandle>,
) -> Result<wgpu::Surface<'static>, GpuError> {
    instance()?
        .create_surface(window.clone())
        .map_err(|_| GpuError::no_gpu("no driver can draw to this window"))
}

impl Screen {
    /// Opens a GPU that can draw to `window`.
    pub fn new(window: Arc<impl DisplayAndWindowHandle + 'static>) -> Result<Screen, GpuError> {
        let window: Arc<dyn DisplayAndWindowHandle> = window;
        let surface = surface_of(&window)?;
        let renderer = Renderer::new(Gpu::open(Some(&surface))?);
        Ok(Screen { window, surface: Some(surface), configured: None, renderer })
    }

    /// Whether a CPU stands in for the GPU.
    pub fn is_software(&self) -> bool {
        self.renderer.gpu.is_software()
    }

    /// Draws a picture of `size` pixels and shows it, after `draw_over` has had it. Returns `None` if the window cannot take
    /// one just now, as when it is hidden, has no size or has lost its surface.
    pub fn draw(
        &mut self,
        picture: Picture,
        size: (u32, u32),
        vsync: bool,
        warnings: &mut Warnings,
        draw_over: impl FnOnce(Finished),
    ) -> Result<Option<Counts>, GpuError> {
        let most = self.renderer.gpu.limits.max_texture_dimension_2d;
        if size.0.min(size.1) == 0 || size.0.max(size.1) > most {
            return Ok(None);
        }
        if self.renderer.gpu.is_lost() {
            warnings.warn("gpu-lost", 0, || {
                "the GPU was lost, perhaps to a driver's reset, and is opened again".into()
            });
            self.surface = None;
        }
        let surface = match &mut self.surface {
            Some(surface) => surface,
            none => {
                self.configured = None;
                none.insert(surface_of(&self.window)?)
            }
        };
        if self.renderer.gpu.is_lost() {
            self.renderer = Renderer::new(Gpu::open(Some(surface))?);
        }
        let gpu = &self.renderer.gpu;
        if self.configured != Some((size, vsync)) {
            configure(surface, gpu, size, vsync)?;
            self.configured = Some((size, vsync));
        }
        let texture = match surface.get_current_texture() {
            CurrentSurfaceTexture::Success(texture) => texture,
            CurrentSurfaceTexture::Suboptimal(texture) => {
                self.configured = None;
                texture
            }
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => return Ok(None),
            CurrentSurfaceTexture::Outdated => {
                self.configured = None;
                return Ok(None);
            }
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                self.surface = None;
                // Setting a surface up fails while its window is being resized or closed.
                if let Err(fault) = gpu.check() {
                    warnings.warn("surface-lost", 0, || fault.to_string());
                }
                return Ok(None);
            }
        };
        let format = texture.texture.format().add_srgb_suffix();
        let target = texture.texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format),
            ..Default::default()
        });
        match self.renderer.draw(picture, &target, warnings) {
            Err(_) if self.renderer.gpu.is_lost() => Ok(None),
            drawn => {
                let Gpu { device, queue, .. } = &self.renderer.gpu;
                draw_over(Finished { device, queue, view: &target, format });
                queue.present(texture);
                drawn.map(Some)
            }
        }
    }
}

fn configure(
    surface: &wgpu::Surface,
    gpu: &Gpu,
    (width, height): (u32, u32),
    vsync: bool,
) -> Result<(), GpuError> {
    let unfit = || GpuError::no_gpu("it cannot show sRGB in this window");
    let mut config = surface.get_default_config(&gpu.adapter, width, height).ok_or_else(unfit)?;
    let formats = surface.get_capabilities(&gpu.adapter).formats;
    let has_srgb = formats.iter().filter(|format| format.add_srgb_suffix().is_srgb());
    config.format = *has_srgb.min_by_key(|format| !format.is_srgb()).ok_or_else(unfit)?;
    config.view_formats.extend((!config.format.is_srgb()).then(|| config.format.add_srgb_suffix()));
    config.view_formats.extend(gpu.undecoded(config.format));
    config.present_mode = if vsync { PresentMode::AutoVsync } else { PresentMode::AutoNoVsync };
    surface.configure(&gpu.device, &config);
    Ok(())
}
