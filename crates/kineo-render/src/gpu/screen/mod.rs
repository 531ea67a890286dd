//! Draws to a window, and outlives the loss of its surface or its device.

#[cfg(test)]
mod tests;

use std::task::Poll;
use std::time::Duration;

use kineo_core::Warnings;
use kineo_platform::clock;

use crate::gpu::surface::{Acquired, Surface, Window, WindowSurface};
use crate::gpu::{Gpu, GpuError};
use crate::renderer::{Counts, Picture, Renderer};

/// A driver takes seconds to come back from a reset. A Screen gives up once it has failed for this
/// long and this often, with no picture shown between.
const PATIENCE: Duration = Duration::from_secs(15);
const MOST_TRIES: u32 = 20;

/// A frame that hangs the GPU or fills its memory would do so again without end. A Screen gives up
/// after this many losses, each of which came within so many pictures of the last.
const MOST_LOSSES: u32 = 4;
const SOON: u32 = 30;

/// A window's surface, and the Renderer that draws to it.
pub struct Screen {
    surface: Box<dyn Surface>,
    /// `None` from when its device is lost until another is open.
    renderer: Option<Renderer>,
    /// Of the first GPU that it opened.
    is_software: Option<bool>,
    /// The size and the vsync that the surface is set up for.
    set_up: Option<((u32, u32), bool)>,
    /// Some drivers call every texture suboptimal, so only the first of a run is acted on.
    was_suboptimal: bool,
    /// While it fails: the time on the clock at which patience runs out, and how often it has.
    failing: Option<(Duration, u32)>,
    losses: u32,
    shown_since_loss: u32,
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

impl Screen {
    /// It has no GPU until it is opened.
    pub fn new(window: Window) -> Screen {
        Screen::on(Box::new(WindowSurface::new(window)))
    }

    fn on(surface: Box<dyn Surface>) -> Screen {
        Screen {
            is_software: None,
            renderer: None,
            surface,
            set_up: None,
            was_suboptimal: false,
            failing: None,
            losses: 0,
            shown_since_loss: 0,
        }
    }

    /// Opens a GPU if it has none, and tells whether it has one now. Only in a browser does that
    /// take more than one call.
    pub fn open(&mut self) -> Result<bool, GpuError> {
        if self.renderer.is_none()
            && let Poll::Ready(gpu) = self.surface.open_gpu()?
        {
            // The CPU is on offer while a driver resets, and would be kept for good.
            if !*self.is_software.get_or_insert(gpu.is_software()) && gpu.is_software() {
                return Err(GpuError("the GPU was lost, and has not come back".into()));
            }
            self.renderer = Some(Renderer::new(gpu));
        }
        Ok(self.has_gpu())
    }

    /// Whether a CPU stands in for the GPU.
    pub fn is_software(&self) -> bool {
        self.is_software == Some(true)
    }

    /// False while it waits for a lost GPU, which may not come back until tools let go of it too.
    pub fn has_gpu(&self) -> bool {
        self.renderer.is_some()
    }

    /// Draws a picture of `size` pixels and shows it, after `draw_over` has had it. Returns `None`
    /// if the window cannot take one just now, as when it is hidden, has no size or has lost its
    /// surface.
    pub fn draw(
        &mut self,
        picture: Picture,
        size: (u32, u32),
        vsync: bool,
        warnings: &mut Warnings,
        draw_over: impl FnOnce(Finished),
    ) -> Result<Option<Counts>, GpuError> {
        if size.0.min(size.1) == 0 {
            return Ok(None);
        }
        self.drop_lost_device(warnings)?;
        let texture = match self.next_texture(size, vsync, warnings) {
            Ok(texture) => texture,
            Err(fault) => return self.fail(fault, warnings),
        };
        let (Some(texture), Some(renderer)) = (texture, &mut self.renderer) else {
            return Ok(None);
        };
        let format = texture.format().add_srgb_suffix();
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            format: Some(format),
            ..Default::default()
        });
        let drawn = renderer.draw(picture, &view, warnings);
        if renderer.gpu.is_lost() {
            return Ok(None);
        }
        let (counts, Gpu { device, queue, .. }) = (drawn?, &renderer.gpu);
        draw_over(Finished { device, queue, view: &view, format });
        if let Err(fault) = self.surface.present(&renderer.gpu) {
            return self.fail(fault, warnings);
        }
        (self.failing, self.shown_since_loss) = (None, self.shown_since_loss.saturating_add(1));
        Ok(Some(counts))
    }

    /// It has to go before another is opened: Direct3D would hand out the same one again.
    fn drop_lost_device(&mut self, warnings: &mut Warnings) -> Result<(), GpuError> {
        let Some(Renderer { gpu, .. }) = self.renderer.take_if(|it| it.gpu.is_lost()) else {
            return Ok(());
        };
        self.release();
        self.losses = if self.shown_since_loss < SOON { self.losses + 1 } else { 1 };
        self.shown_since_loss = 0;
        warnings.warn("gpu-lost", 0, || {
            "the GPU was lost, perhaps to a driver's reset, and is opened again".into()
        });
        match gpu.check() {
            Err(loss) if self.losses >= MOST_LOSSES => Err(GpuError(format!(
                "{loss}, {MOST_LOSSES} times in a row; update its driver, or draw less"
            ))),
            _ => Ok(()),
        }
    }

    fn next_texture(
        &mut self,
        size: (u32, u32),
        vsync: bool,
        warnings: &mut Warnings,
    ) -> Result<Option<wgpu::Texture>, GpuError> {
        self.open()?;
        let Some(Renderer { gpu, .. }) = &self.renderer else { return Ok(None) };
        let most = gpu.limits.max_texture_dimension_2d;
        if size.0.max(size.1) > most {
            warnings.warn("gpu-limit", 1, || {
                format!(
                    "nothing is drawn while a side of the window is over this GPU's {most} pixels"
                )
            });
            return Ok(None);
        }
        if self.set_up != Some((size, vsync)) {
            self.surface.set_up(gpu, size, vsync)?;
            self.set_up = Some((size, vsync));
        }
        Ok(match self.surface.acquire(gpu)? {
            Acquired::Texture(texture) => {
                self.was_suboptimal = false;
                Some(texture)
            }
            Acquired::Suboptimal(texture) => {
                self.set_up = self.set_up.filter(|_| self.was_suboptimal);
                self.was_suboptimal = true;
                Some(texture)
            }
            Acquired::Nothing => None,
            Acquired::Outdated => {
                self.set_up = None;
                None
            }
        })
    }

    fn release(&mut self) {
        self.surface.release();
        self.set_up = None;
    }

    /// Has the next frame start from a new surface, unless that has been tried for long enough.
    fn fail(
        &mut self,
        fault: GpuError,
        warnings: &mut Warnings,
    ) -> Result<Option<Counts>, GpuError> {
        self.release();
        let (deadline, tries) = self.failing.get_or_insert((clock::now() + PATIENCE, 0));
        *tries += 1;
        if *tries >= MOST_TRIES && clock::now() >= *deadline {
            return Err(fault);
        }
        // Once is no news: it happens to any window that is resized or closed at the wrong moment.
        if *tries > 1 && self.renderer.as_ref().is_some_and(|it| !it.gpu.is_lost()) {
            warnings.warn("surface-lost", 0, || format!("{fault}; it is tried again"));
        }
        Ok(None)
    }
}
