//! A Bevy App without a window, which is updated by hand.

use std::path::Path;
use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::{Arc, mpsc};
use std::time::{Duration, Instant};

use bevy::app::{PluginsState, TaskPoolOptions};
use bevy::audio::AudioPlugin;
use bevy::camera::primitives::{Aabb, Frustum};
use bevy::ecs::schedule::{ScheduleLabel, SingleThreadedExecutor};
use bevy::gltf::{GltfPlugin, GltfSkinnedMeshBoundsPolicy};
use bevy::light::cluster::{GlobalClusterGpuSettings, GlobalClusterSettings};
use bevy::log::{Level, LogPlugin};
use bevy::prelude::*;
use bevy::render::pipelined_rendering::RenderAppChannels;
use bevy::render::render_resource::{PipelineCache, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::view::screenshot::{Screenshot, ScreenshotCaptured};
use bevy::render::{Render, RenderApp, RenderPlugin, RenderSystems};
use bevy::tasks::available_parallelism;
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use bevy::winit::WinitPlugin;

use crate::device;
use crate::placement::{ASSETS, SIZE, STEP_HZ};
use crate::timing::{Result, Subject};

const PATIENCE: Duration = Duration::from_secs(120);

/// The steps that the game has finished.
#[derive(Resource, Default)]
pub struct Steps(pub u32);

pub struct Engine {
    /// Its `Update` systems run only from [`Engine::start`] on, once for each frame.
    pub app: App,
    /// What the camera draws to.
    pub target: Handle<Image>,
    /// Bevy's own setting, for a scene that has lights to sort.
    pub gpu_clustering: Option<GlobalClusterGpuSettings>,
    /// The frames that have been drawn since a pipeline was last missing.
    whole_frames: Arc<AtomicU32>,
}

/// The condition for a scene's systems.
pub fn is_playing(time: Res<Time<Virtual>>) -> bool {
    !time.is_paused()
}

fn plugins(on_device: bool) -> Result<impl PluginGroup> {
    // Left to itself, Bevy keeps cores back for I/O, and computes on only one of two.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.compute.min_threads = available_parallelism();
    let plugins = DefaultPlugins
        .set(TaskPoolPlugin { task_pool_options })
        .set(LogPlugin { level: Level::ERROR, ..default() })
        .set(AssetPlugin { file_path: ASSETS.into(), ..default() })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: if on_device { device::real() } else { device::noop()? },
            synchronous_pipeline_compilation: true,
            ..default()
        })
        // The default works out each skinned mesh's bounds anew in every frame.
        .set(GltfPlugin {
            skinned_mesh_bounds_policy: GltfSkinnedMeshBoundsPolicy::BindPose,
            ..default()
        });
    Ok(plugins.disable::<WinitPlugin>().disable::<AudioPlugin>().disable::<GilrsPlugin>())
}

/// The game and the renderer keep two cores busy, and there handing each system to a thread costs
/// more than it gains. Queries still spread over all compute threads, and so does extraction, for
/// which both the game and the renderer stop.
fn run_systems_in_turn(world: &mut World) {
    for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
        if schedule.label() != ExtractSchedule.intern() {
            schedule.set_executor(SingleThreadedExecutor::new());
        }
    }
}

impl Engine {
    pub fn new(on_device: bool) -> Result<Engine> {
        let mut app = App::new();
        app.add_plugins(plugins(on_device)?)
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs(1) / STEP_HZ))
            // It pays only for trees that stand still, and no scene has one.
            .insert_resource(StaticTransformOptimizations::Disabled)
            .init_resource::<Steps>()
            .add_systems(Last, (|mut steps: ResMut<Steps>| steps.0 += 1).run_if(is_playing));

        let whole_frames = Arc::new(AtomicU32::new(0));
        let count = whole_frames.clone();
        let end_frame = move |pipelines: Res<PipelineCache>, device: Res<RenderDevice>| {
            if on_device {
                device.poll(wgpu::PollType::wait_indefinitely()).expect("the device is lost");
            }
            match pipelines.waiting_pipelines().next() {
                Some(_) => count.store(0, Ordering::Relaxed),
                None => _ = count.fetch_add(1, Ordering::Relaxed),
            }
        };
        app.sub_app_mut(RenderApp).add_systems(Render, end_frame.in_set(RenderSystems::Cleanup));

        if available_parallelism() <= 2 {
            run_systems_in_turn(app.world_mut());
            run_systems_in_turn(app.sub_app_mut(RenderApp).world_mut());
        }

        while app.plugins_state() == PluginsState::Adding {
            bevy::tasks::tick_global_task_pools_on_main_thread();
        }
        app.finish();
        app.cleanup();
        // Sorting lights into clusters on the GPU takes passes even when there are none to sort.
        let gpu_clustering = app.world_mut().resource_mut::<GlobalClusterSettings>().gpu_clustering.take();
        let picture =
            Image::new_target_texture(SIZE.0, SIZE.1, TextureFormat::Rgba8UnormSrgb, None);
        let target = app.world_mut().add_asset(picture);
        let mut engine = Engine { app, target, gpu_clustering, whole_frames };
        engine.clock().pause();
        Ok(engine)
    }

    fn clock(&mut self) -> Mut<'_, Time<Virtual>> {
        self.app.world_mut().resource_mut()
    }

    /// Draws frames until there is an answer.
    pub fn wait_for<T>(
        &mut self,
        what: &str,
        mut answer: impl FnMut(&mut World) -> Option<T>,
    ) -> Result<T> {
        let start = Instant::now();
        while start.elapsed() < PATIENCE {
            self.frame()?;
            if let Some(answer) = answer(self.app.world_mut()) {
                return Ok(answer);
            }
        }
        Err(format!("gave up waiting for {what}").into())
    }

    /// Waits until all can be drawn, as Bevy skips what has no pipeline yet, and starts the game.
    pub fn start(&mut self) -> Result<()> {
        let whole_frames = self.whole_frames.clone();
        whole_frames.store(0, Ordering::Relaxed);
        let are_ready = |_: &mut World| (whole_frames.load(Ordering::Relaxed) >= 3).then_some(());
        self.wait_for("the pipelines", are_ready)?;
        self.clock().unpause();
        Ok(())
    }

    /// Waits for the frame that is being drawn, and frees nothing.
    pub fn abandon(mut self) {
        let channels = self.app.world_mut().remove_resource::<RenderAppChannels>();
        std::mem::forget(channels.map(|mut channels| {
            let render_app = bevy::tasks::block_on(channels.recv());
            (channels, render_app)
        }));
        std::mem::forget(self);
    }
}

impl Subject for Engine {
    fn frame(&mut self) -> Result<()> {
        self.app.update();
        // After a fault of the GPU's, Bevy stops drawing and asks to exit.
        self.app.should_exit().map_or(Ok(()), |_| Err("Bevy gave up".into()))
    }

    /// Bevy's own test, done here because it keeps no count of what the GPU culls.
    fn visible(&mut self) -> usize {
        let world = self.app.world_mut();
        let mut cameras = world.query_filtered::<&Frustum, With<Camera>>();
        let mut things = world.query_filtered::<(&Aabb, &GlobalTransform, &ViewVisibility), (Without<PointLight>, Without<SpotLight>)>();
        let mut buttons = world.query_filtered::<&UiGlobalTransform, With<Button>>();
        let buttons = buttons.iter(world).filter(|it| it.translation.y < SIZE.1 as f32).count();
        let Ok(frustum) = cameras.single(world) else { return 0 };
        let is_seen = |(aabb, place, shown): &(&Aabb, &GlobalTransform, &ViewVisibility)| {
            shown.get() && frustum.intersects_obb(aabb, &place.affine(), true, false)
        };
        things.iter(world).filter(is_seen).count() + buttons
    }

    fn picture(&mut self, path: &Path) -> Result<Vec<[u8; 4]>> {
        let (sender, pictures) = mpsc::channel();
        let send = move |taken: On<ScreenshotCaptured>| _ = sender.send(taken.image.clone());
        self.app.world_mut().spawn(Screenshot::image(self.target.clone())).observe(send);
        self.clock().pause();
        let picture = self.wait_for("the picture", |_| pictures.try_recv().ok())?;
        self.clock().unpause();
        let picture = picture.try_into_dynamic()?.to_rgba8();
        picture.save(path)?;
        Ok(picture.pixels().map(|pixel| pixel.0).collect())
    }
}
