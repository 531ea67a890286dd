//! Draws without a window, and reads the picture back.

use kineo_core::Warnings;
use wgpu::{BufferUsages, TextureFormat, TextureUsages};

use crate::gpu::descriptors::texture;
use crate::gpu::{Gpu, GpuError};
use crate::renderer::{Counts, Picture, Renderer};

/// A picture in the GPU's memory.
pub struct Offscreen {
    pub(crate) renderer: Renderer,
    target: Option<wgpu::TextureView>,
}

impl Offscreen {
    /// Opens a GPU.
    pub fn new() -> Result<Offscreen, GpuError> {
        Ok(Offscreen { renderer: Renderer::new(Gpu::open()?), target: None })
    }

    /// Draws a picture of `size` pixels, and waits for it.
    pub fn draw(
        &mut self,
        picture: Picture,
        size: (u32, u32),
        warnings: &mut Warnings,
    ) -> Result<Counts, GpuError> {
        match self.draw_once(picture, size, warnings) {
            Err(_) if self.renderer.gpu.is_lost() => {
                *self = Offscreen::new()?;
                self.draw_once(picture, size, warnings)
            }
            drawn => drawn,
        }
    }

    fn draw_once(
        &mut self,
        picture: Picture,
        size: (u32, u32),
        warnings: &mut Warnings,
    ) -> Result<Counts, GpuError> {
        let gpu = &self.renderer.gpu;
        let most = gpu.limits.max_texture_dimension_2d;
        if size.0.min(size.1) == 0 || size.0.max(size.1) > most {
            return Err(GpuError(format!(
                "a picture of {}×{} cannot be drawn: each side must be from 1 to {most}",
                size.0, size.1
            )));
        }
        self.target.take_if(|target| (target.texture().width(), target.texture().height()) != size);
        let target = self.target.get_or_insert_with(|| {
            let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
            let format = TextureFormat::Rgba8UnormSrgb;
            let undecoded = gpu.undecoded(format);
            gpu.view(&wgpu::TextureDescriptor {
                usage,
                view_formats: undecoded.as_slice(),
                ..texture("picture", size, format)
            })
        });
        let counts = self.renderer.draw(picture, target, warnings)?;
        self.renderer.gpu.wait()?;
        Ok(Counts { occluded: self.renderer.occluded(), ..counts })
    }

    /// The last picture's sRGB pixels, in rows from the top.
    pub fn read(&self) -> Result<Vec<[u8; 4]>, GpuError> {
        let gpu = &self.renderer.gpu;
        let Some(texture) = self.target.as_ref().map(wgpu::TextureView::texture) else {
            return Ok(Vec::new());
        };
        let stride = (texture.width() * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = gpu.device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("pixels"),
            size: u64::from(stride) * u64::from(texture.height()),
            usage: BufferUsages::COPY_DST | BufferUsages::MAP_READ,
            mapped_at_creation: false,
        });
        let mut encoder = gpu.device.create_command_encoder(&Default::default());
        let layout =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(stride), ..Default::default() };
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        gpu.queue.submit([encoder.finish()]);
        gpu.check()?;
        // A failure to map shows again below, as a range that cannot be had.
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        gpu.wait()?;
        let bytes = buffer
            .get_mapped_range(..)
            .map_err(|error| GpuError(format!("the picture could not be read back: {error}")))?;
        let rows = bytes
            .chunks(stride as usize)
            .flat_map(|row| &row.as_chunks::<4>().0[..texture.width() as usize]);
        Ok(rows.copied().collect())
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec3;
    use kineo_assets::Library;
    use kineo_core::{
        Asset, Color, Draw, Id, Image, ImageData, Launch, Material, Mesh, MeshData, Scene, Shared,
        Sky, ToneMap, Ui,
    };
    use kineo_stage::Stage;
    use kineo_ui::{Painter, Shot, Widgets};

    use super::*;

    const RED: [u8; 4] = [255, 0, 0, 255];
    const GREEN: [u8; 4] = [0, 255, 0, 255];

    #[test]
    fn a_lost_device_is_replaced() {
        let (library, warnings) = (Library::default(), &mut Warnings::default());
        let scene = Scene::default()
            .with_clear_color(Color::rgb(0.0, 1.0, 0.0))
            .with_tone_map(ToneMap::None);
        let mut stage = Stage::new(&Launch::default(), scene);
        let frame = stage.frame(1.0, (2, 1), &library, warnings);
        let picture = Picture {
            frame,
            canvas: &Default::default(),
            library: &library,
            msaa: 1,
            pass_times: None,
        };
        let mut offscreen = Offscreen::new().unwrap();
        offscreen.draw(picture, (2, 1), warnings).unwrap();

        offscreen.renderer.gpu.device.destroy();
        offscreen.renderer.gpu.wait().ok();
        assert!(offscreen.renderer.gpu.is_lost());
        offscreen.draw(picture, (2, 1), warnings).unwrap();
        assert_eq!(offscreen.read().unwrap(), [GREEN; 2]);
    }

    #[test]
    fn an_image_that_is_larger_than_the_gpu_takes_is_scaled_down_with_a_warning() {
        let (mut library, warnings) = (Library::default(), &mut Warnings::default());
        let pixels = (0..64 * 2).map(|at| if at % 64 < 32 { RED } else { GREEN }).collect();
        library.load("all", &[Asset::image("banner", ImageData::new(64, 2, pixels))], warnings);
        let banner = Ui::image(Image::named("banner")).with_width(8.0).with_height(8.0);
        let (scene, (mut painter, mut widgets)) =
            (Scene::default().with_ui(banner), <(Painter, Widgets)>::default());
        let canvas = painter.paint(&mut widgets, Shot::of(&scene, (8, 8), 1.0), &library, warnings);
        let mut stage = Stage::new(&Launch::default(), Scene::default());
        let frame = stage.frame(1.0, (8, 8), &library, warnings);
        let mut offscreen = Offscreen::new().unwrap();
        offscreen.renderer.gpu.limits.max_texture_dimension_2d = 8;
        offscreen
            .draw(
                Picture { frame, canvas, library: &library, msaa: 1, pass_times: None },
                (8, 8),
                warnings,
            )
            .unwrap();

        assert_eq!(offscreen.read().unwrap()[4 * 8..][..8], [[RED; 4], [GREEN; 4]].concat());
        let told: Vec<_> = warnings.all().iter().map(ToString::to_string).collect();
        assert!(told.len() == 1 && told[0].contains("banner is 64×2 and is scaled"), "{told:?}");
    }

    #[test]
    fn a_camera_that_sees_only_sprites_needs_no_3d_targets() {
        let (library, warnings) = (Library::default(), &mut Warnings::default());
        let scene = Scene::new(kineo_core::Camera2d::default()).with(kineo_core::Sprite::default());
        let mut stage = Stage::new(&Launch::default(), scene);
        let frame = stage.frame(1.0, (1024, 1024), &library, warnings);
        let picture = Picture {
            frame,
            canvas: &Default::default(),
            library: &library,
            msaa: 4,
            pass_times: None,
        };
        let mut offscreen = Offscreen::new().unwrap();
        assert_eq!(offscreen.draw(picture, (1024, 1024), warnings).unwrap().draw_calls, 1);
        let Some(report) = offscreen.renderer.gpu.device.generate_allocator_report() else {
            return eprintln!("skipped: this GPU does not count its memory");
        };
        // The picture takes 4 MiB, and the HDR colour alone would take 8 more.
        assert!(report.total_allocated_bytes < 10 << 20, "{}", report.total_allocated_bytes);
    }

    #[test]
    fn a_thousand_loads_and_unloads_leave_the_gpus_memory_where_it_began() {
        let (mut library, warnings) = (Library::default(), &mut Warnings::default());
        let triangle = MeshData::new(vec![Vec3::ZERO, Vec3::X, Vec3::Y], vec![0, 1, 2]);
        let pixels = ImageData::new(64, 64, vec![[200; 4]; 64 * 64]);
        let assets = [Asset::mesh("sail", triangle), Asset::image("cloth", pixels)];
        let cloth = Material::default().with_texture(Image::named("cloth"));
        let draws = [Mesh::named("sail"), Mesh::CUBE]
            .map(|mesh| Draw::new(Id::NONE, mesh).with_material(cloth));
        let sky = Sky::image(Image::named("cloth"));
        let scene = Scene::default().with_sky(sky).with_all(draws.clone()).with(Shared::new(draws));
        // A warm-up binds the plain cube for good, so that is there from the start.
        let scene = scene.with(Draw::default());
        let (mut stage, mut offscreen) =
            (Stage::new(&Launch::default(), scene), Offscreen::new().unwrap());

        let mut allocated = |library: &Library, warnings: &mut Warnings| {
            // What the first frame uploads is still in staging buffers until the second.
            for _ in 0..2 {
                let frame = stage.frame(1.0, (4, 4), library, warnings);
                let picture = Picture {
                    frame,
                    canvas: &Default::default(),
                    library,
                    msaa: 1,
                    pass_times: None,
                };
                offscreen.draw(picture, (4, 4), warnings).unwrap();
            }
            offscreen
                .renderer
                .gpu
                .device
                .generate_allocator_report()
                .map(|report| report.total_allocated_bytes)
        };
        let Some(before) = allocated(&library, warnings) else {
            return eprintln!("skipped: this GPU does not count its memory");
        };
        for round in 0..1000 {
            library.load("boat", &assets, warnings);
            assert!(allocated(&library, warnings) > Some(before + 64 * 64 * 4));
            library.unload("boat", warnings);
            assert_eq!(allocated(&library, warnings), Some(before), "round {round}");
        }
    }
}
