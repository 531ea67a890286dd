//! No driver fails on demand, so these draw on a real GPU to a Surface that fails by a script.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use kineo_assets::Library;
use kineo_core::{Draw, Launch, Scene};
use kineo_stage::Stage;

use super::*;
use crate::gpu::descriptors::texture;

#[derive(Clone, Copy, PartialEq)]
enum SurfaceError {
    NoGpu,
    SetUpFails,
    Lost,
    Outdated,
    Suboptimal,
    Timeout,
    /// The device goes after it has given the frame's texture.
    Reset,
    PresentFails,
}

#[derive(Default)]
struct State {
    /// Each happens at its first chance, after those before it.
    mishaps: VecDeque<SurfaceError>,
    texture: Option<wgpu::Texture>,
    set_ups: usize,
}

#[derive(Clone, Default)]
struct Scripted(Rc<RefCell<State>>);

impl Scripted {
    fn has(&self, mishap: SurfaceError) -> bool {
        self.0.borrow_mut().mishaps.pop_front_if(|next| *next == mishap).is_some()
    }

    fn fails(&self, mishap: SurfaceError) -> Result<(), GpuError> {
        if self.has(mishap) { Err(GpuError("a mishap".into())) } else { Ok(()) }
    }
}

impl Surface for Scripted {
    fn open_gpu(&mut self) -> Poll<Result<Gpu, GpuError>> {
        Poll::Ready(self.fails(SurfaceError::NoGpu).and_then(|()| Gpu::open()))
    }

    fn set_up(&mut self, gpu: &Gpu, size: (u32, u32), _: bool) -> Result<(), GpuError> {
        self.fails(SurfaceError::SetUpFails)?;
        let (state, format) = (&mut self.0.borrow_mut(), wgpu::TextureFormat::Bgra8UnormSrgb);
        state.texture = Some(gpu.device.create_texture(&texture("window", size, format)));
        state.set_ups += 1;
        gpu.check()
    }

    fn acquire(&mut self, gpu: &Gpu) -> Result<Acquired, GpuError> {
        let texture = self.0.borrow().texture.clone().expect("it has been set up");
        self.fails(SurfaceError::Lost)?;
        Ok(if self.has(SurfaceError::Outdated) {
            Acquired::Outdated
        } else if self.has(SurfaceError::Timeout) {
            Acquired::Nothing
        } else if self.has(SurfaceError::Suboptimal) {
            Acquired::Suboptimal(texture)
        } else {
            if self.has(SurfaceError::Reset) {
                gpu.device.destroy();
                gpu.wait().ok();
            }
            Acquired::Texture(texture)
        })
    }

    fn present(&mut self, _: &Gpu) -> Result<(), GpuError> {
        self.fails(SurfaceError::PresentFails)
    }

    fn release(&mut self) {
        self.0.borrow_mut().texture = None;
    }
}

struct Rig {
    screen: Screen,
    surface: Scripted,
    stage: Stage,
    library: Library,
    warnings: Warnings,
}

impl Rig {
    fn new(mishaps: &[SurfaceError]) -> Rig {
        let surface = Scripted::default();
        let mut screen = Screen::on(Box::new(surface.clone()));
        assert!(screen.open().unwrap());
        surface.0.borrow_mut().mishaps.extend(mishaps);
        let stage = Stage::new(&Launch::default(), Scene::default().with(Draw::default()));
        Rig { screen, surface, stage, library: Library::default(), warnings: Warnings::default() }
    }

    /// Whether a frame is shown.
    fn draw(&mut self, size: (u32, u32)) -> Result<bool, GpuError> {
        let Rig { screen, stage, library, warnings, .. } = self;
        let frame = stage.frame(1.0, (4, 4), library, warnings);
        let picture =
            Picture { frame, canvas: &Default::default(), library, msaa: 1, pass_times: None };
        screen.draw(picture, size, true, warnings, |_| {}).map(|counts| counts.is_some())
    }

    fn frames<const N: usize>(&mut self) -> [bool; N] {
        [(); N].map(|()| self.draw((4, 4)).unwrap())
    }

    fn warned(&self) -> Vec<&str> {
        self.warnings.all().iter().map(|warning| warning.code()).collect()
    }
}

#[test]
fn a_window_of_size_zero_or_past_the_gpus_limit_is_skipped_until_it_has_a_size_again() {
    let mut rig = Rig::new(&[]);
    let shown = [(0, 0), (4, 4), (4, 0), (1 << 20, 4), (4, 4)].map(|size| rig.draw(size).unwrap());
    assert_eq!(shown, [false, true, false, false, true]);
    assert_eq!(rig.warned(), ["gpu-limit"]);
}

#[test]
fn a_lost_surface_is_set_up_again_wherever_it_fails() {
    let mut rig =
        Rig::new(&[SurfaceError::SetUpFails, SurfaceError::Lost, SurfaceError::PresentFails]);
    assert_eq!(rig.frames(), [false, false, false, true]);
    assert_eq!((rig.surface.0.borrow().set_ups, rig.warned()), (3, vec!["surface-lost"]));
}

#[test]
fn a_surface_is_set_up_when_outdated_and_once_for_a_run_of_suboptimal_textures() {
    use SurfaceError::{Outdated, Suboptimal, Timeout};
    let mut rig = Rig::new(&[Timeout, Outdated, Suboptimal, Suboptimal, Suboptimal]);
    assert_eq!(rig.frames(), [false, false, true, true, true, true]);
    assert_eq!((rig.surface.0.borrow().set_ups, rig.warned()), (3, vec![]));
}

#[test]
fn a_device_that_is_lost_in_the_middle_of_a_frame_is_replaced_once_there_is_one() {
    let mut rig = Rig::new(&[SurfaceError::Reset, SurfaceError::NoGpu, SurfaceError::NoGpu]);
    assert_eq!(rig.frames(), [false, false, false, true]);
    assert_eq!(rig.warned(), ["gpu-lost"]);
}

#[test]
fn a_cpu_does_not_take_the_place_of_a_gpu_that_is_being_reset() {
    let mut rig = Rig::new(&[SurfaceError::Reset]);
    let has_only_a_cpu = rig.screen.is_software.replace(false) == Some(true);
    assert_eq!(rig.frames(), [false, !has_only_a_cpu]);
    assert_eq!(rig.screen.has_gpu(), !has_only_a_cpu);
}

#[test]
fn a_device_that_is_lost_again_and_again_ends_the_run() {
    let mut rig = Rig::new(&[SurfaceError::Reset; 4]);
    assert_eq!(rig.frames(), [false; 4]);
    assert!(rig.draw((4, 4)).unwrap_err().0.contains("4 times in a row"));
}

#[test]
fn a_surface_that_never_comes_back_ends_the_run() {
    let mut rig = Rig::new(&[SurfaceError::SetUpFails; 20]);
    assert_eq!(rig.frames(), [false; 19]);
    rig.screen.failing.as_mut().unwrap().0 -= PATIENCE;
    assert_eq!(rig.draw((4, 4)).unwrap_err().0, "a mishap");
}
