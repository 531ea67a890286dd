//! A window's swapchain, with each of wgpu's outcomes sorted by what is to be done about it.

use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, ready};

use kineo_platform::jobs;
use wgpu::{CurrentSurfaceTexture, PresentMode, TextureFormat};

use crate::gpu::{Gpu, GpuError, instance};

/// What a Surface gives for one frame.
pub enum Acquired {
    Texture(wgpu::Texture),
    /// A texture that still shows, but that setting the Surface up again may improve on.
    Suboptimal(wgpu::Texture),
    /// None just now, as for a hidden window.
    Nothing,
    /// None until it is set up again.
    Outdated,
}

/// Where a Screen's pictures go. After an error it has to be released, and then set up again.
pub trait Surface {
    /// Opens a GPU that can draw to it. In a browser that takes several calls.
    fn open_gpu(&mut self) -> Poll<Result<Gpu, GpuError>>;

    fn set_up(&mut self, gpu: &Gpu, size: (u32, u32), vsync: bool) -> Result<(), GpuError>;

    /// wgpu panics if this is called on one that was never set up.
    fn acquire(&mut self, gpu: &Gpu) -> Result<Acquired, GpuError>;

    /// Shows the acquired texture.
    fn present(&mut self, gpu: &Gpu) -> Result<(), GpuError>;

    /// Lets go of the window's swapchain, and so of the GPU.
    fn release(&mut self);
}

/// What a Screen draws to.
#[cfg(not(target_family = "wasm"))]
pub type Window = Arc<dyn wgpu::DisplayAndWindowHandle>;
/// What a Screen draws to.
#[cfg(target_family = "wasm")]
pub type Window = wgpu::web_sys::HtmlCanvasElement;

type Opening = Pin<Box<dyn Future<Output = Result<Gpu, GpuError>>>>;

pub struct WindowSurface {
    // These are dropped in this order.
    opening: Option<Opening>,
    acquired: Option<wgpu::SurfaceTexture>,
    surface: Option<Arc<wgpu::Surface<'static>>>,
    window: Window,
}

impl WindowSurface {
    pub fn new(window: Window) -> WindowSurface {
        WindowSurface { opening: None, acquired: None, surface: None, window }
    }

    fn connected(&mut self) -> Result<&Arc<wgpu::Surface<'static>>, GpuError> {
        let target = self.window.clone();
        #[cfg(target_family = "wasm")]
        let target = wgpu::SurfaceTarget::Canvas(target);
        let surface = match self.surface.take() {
            Some(surface) => surface,
            None => instance()?
                .create_surface(target)
                .map_err(|_| GpuError::no_gpu("no driver can draw to this window"))?
                .into(),
        };
        Ok(self.surface.insert(surface))
    }
}

fn lost() -> GpuError {
    GpuError("the window's surface was lost".into())
}

/// The first of `offered` that encodes sRGB, or else that has a view which does.
fn srgb_format(offered: &[TextureFormat], has_views: bool) -> Option<TextureFormat> {
    let viewed = offered.iter().find(|format| has_views && format.add_srgb_suffix().is_srgb());
    offered.iter().find(|format| format.is_srgb()).or(viewed).copied()
}

/// Every surface has `Fifo`. `AutoVsync` would prefer `FifoRelaxed`, which tears a late frame.
fn present_mode(vsync: bool) -> PresentMode {
    if vsync { PresentMode::Fifo } else { PresentMode::AutoNoVsync }
}

impl Surface for WindowSurface {
    fn open_gpu(&mut self) -> Poll<Result<Gpu, GpuError>> {
        let surface = self.connected()?.clone();
        let opening = self.opening.get_or_insert_with(|| Box::pin(Gpu::request(Some(surface))));
        let opened = ready!(jobs::resolve(opening.as_mut()));
        self.opening = None;
        Poll::Ready(opened)
    }

    fn set_up(&mut self, gpu: &Gpu, size: (u32, u32), vsync: bool) -> Result<(), GpuError> {
        let surface = self.connected()?;
        let mut config =
            surface.get_default_config(&gpu.adapter, size.0, size.1).ok_or_else(lost)?;
        let format = srgb_format(&surface.get_capabilities(&gpu.adapter).formats, gpu.has_views())
            .ok_or_else(|| GpuError::no_gpu("it cannot show sRGB in this window"))?;
        config.format = format;
        config.view_formats.extend((!format.is_srgb()).then(|| format.add_srgb_suffix()));
        config.view_formats.extend(gpu.undecoded(format));
        config.present_mode = present_mode(vsync);
        surface.configure(&gpu.device, &config);
        gpu.check()
    }

    fn acquire(&mut self, gpu: &Gpu) -> Result<Acquired, GpuError> {
        let next = self.connected()?.get_current_texture();
        let mut keep = |texture| self.acquired.insert(texture).texture.clone();
        Ok(match next {
            CurrentSurfaceTexture::Success(texture) => Acquired::Texture(keep(texture)),
            CurrentSurfaceTexture::Suboptimal(texture) => Acquired::Suboptimal(keep(texture)),
            CurrentSurfaceTexture::Timeout | CurrentSurfaceTexture::Occluded => Acquired::Nothing,
            CurrentSurfaceTexture::Outdated => Acquired::Outdated,
            CurrentSurfaceTexture::Lost | CurrentSurfaceTexture::Validation => {
                return Err(gpu.check().err().unwrap_or_else(lost));
            }
        })
    }

    fn present(&mut self, gpu: &Gpu) -> Result<(), GpuError> {
        self.acquired.take().into_iter().for_each(|texture| gpu.queue.present(texture));
        gpu.check()
    }

    fn release(&mut self) {
        self.acquired = None;
        self.surface = None;
    }
}

#[cfg(test)]
mod tests {
    use TextureFormat::{Bgra8Unorm, Bgra8UnormSrgb, Rgb10a2Unorm, Rgba16Float};

    use super::*;

    #[test]
    fn with_vsync_even_a_late_frame_waits_for_the_display() {
        assert_eq!([true, false].map(present_mode), [PresentMode::Fifo, PresentMode::AutoNoVsync]);
    }

    #[test]
    fn a_window_gets_an_srgb_format_wherever_that_is_listed_or_else_a_view_of_one() {
        let metal = [Bgra8Unorm, Bgra8UnormSrgb, Rgba16Float];
        assert_eq!(srgb_format(&metal, true), Some(Bgra8UnormSrgb));
        assert_eq!(srgb_format(&[Rgb10a2Unorm, Bgra8Unorm], true), Some(Bgra8Unorm));
        assert_eq!(srgb_format(&[Rgb10a2Unorm, Bgra8Unorm], false), None);
    }
}
