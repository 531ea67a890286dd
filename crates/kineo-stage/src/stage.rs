//! Runs the stage's steps in order, and keeps their buffers.

use std::mem;
use std::sync::Arc;

use fearless_simd::Level;
use kineo_assets::Library;
use kineo_core::memory::vec_pool::VecPool;
use kineo_core::scene::shared::hidden_count;
use kineo_core::{Launch, Pose, Scene, Warnings};

use crate::batch::Batcher;
use crate::batch::batch_key::BatchKey;
use crate::batch::pipeline_warmup;
use crate::batch::pipeline_warmup::PipelineWarmup;
use crate::cull::chunk::FrameContext;
use crate::cull::jobs::Jobs;
use crate::cull::static_batch::StaticBatches;
use crate::debug_lines;
use crate::extract::scene_pair::ScenePair;
use crate::extract::validation::Checker;
use crate::frame::{Counts, Frame};
use crate::interpolate::joints::JointAttachment;
use crate::particles::{self, Particles};
use crate::sprites::SpriteStage;
use crate::views::Views;
use crate::views::cameras;
use crate::views::post_settings::PostSettings;

/// Makes Frames from the last two Scenes that it was given.
pub struct Stage {
    launch: Launch,
    simd: Level,
    pub(crate) scenes: ScenePair,
    static_batches: StaticBatches,
    /// The Library's revision when the current Scene was extracted.
    revision: u64,
    pub(crate) attachments: Vec<JointAttachment>,
    /// Whether the jobs have been given their shares of the current Scene.
    partitioned: bool,
    pub(crate) jobs: Jobs,
    pub(crate) poses: Vec<Pose>,
    pub(crate) views: Views,
    batcher: Batcher,
    warmup: PipelineWarmup,
    pub(crate) sprite_stage: SpriteStage,
    pub(crate) particles: Particles,
    /// Debug lines that the host adds to those of the current Scene.
    pub lines: Vec<kineo_core::Line>,
    pub(crate) frame: Frame,
}

impl Stage {
    /// A Stage that shows `first`, with the step rate and the capacities of `launch`.
    pub fn new(launch: &Launch, first: impl Into<Arc<Scene>>) -> Stage {
        Stage {
            launch: launch.clone(),
            simd: Level::new(),
            scenes: ScenePair::new(first.into()),
            static_batches: StaticBatches::default(),
            revision: 0,
            attachments: Vec::new(),
            partitioned: false,
            jobs: Jobs::default(),
            poses: Vec::new(),
            views: Views::default(),
            batcher: Batcher::default(),
            warmup: PipelineWarmup::default(),
            particles: Particles::default(),
            sprite_stage: SpriteStage::default(),
            frame: Frame { display_scale: 1.0, ..Frame::default() },
            lines: Vec::new(),
        }
    }

    /// Drops both Scenes and all that came of them, and shows `first`, with shaders at `time`.
    /// The Shareds that it still holds stay indexed.
    pub fn restart(&mut self, first: Arc<Scene>, time: f64) {
        let (static_batches, revision) = (mem::take(&mut self.static_batches), self.revision);
        *self = Stage { static_batches, revision, ..Stage::new(&self.launch, first) };
        self.scenes.current.time = time;
    }

    /// The seconds that shaders see at the current Scene.
    pub fn time(&self) -> f64 {
        self.scenes.current.time
    }

    /// Frees the older of its two Scenes, and puts that one's emptied lists in `pool`, so that the
    /// next `view` takes over its memory. No frame can be made until the next [`Stage::advance`].
    pub fn recycle(&mut self, pool: &mut VecPool) {
        self.scenes.recycle(pool);
    }

    /// Makes `scene` the current one. It is not looked at until a frame needs it.
    pub fn advance(&mut self, scene: impl Into<Arc<Scene>>) {
        self.scenes.advance(1.0 / f64::from(self.launch.step_hz()), scene.into());
    }

    /// Sets the physical pixels of the window to a logical one, which 2D cameras zoom by.
    pub fn set_display_scale(&mut self, scale: f32) {
        self.frame.display_scale = scale;
    }

    /// The current Scene.
    pub fn scene(&self) -> &Scene {
        &self.scenes.current.scene
    }

    /// The Scene that frames are interpolated from.
    pub fn previous_scene(&self) -> &Arc<Scene> {
        &self.scenes.previous().scene
    }

    /// Extracts the current Scene, if that has not been done, and warns of its faults.
    pub fn check(&mut self, library: &Library, warnings: &mut Warnings) {
        let assets_changed =
            mem::replace(&mut self.revision, library.revision()) != library.revision();
        if self.scenes.current.extracted && !assets_changed {
            return;
        }
        let is_new = !self.scenes.current.extracted;
        self.partitioned = false;
        self.static_batches.sweep(assets_changed.then_some(library));
        self.scenes.extract(&self.launch, &mut self.static_batches, library, warnings);
        let (pair, scene) = (self.scenes.pair(), &self.scenes.current.scene);
        self.attachments = pair.attachments(library, warnings);
        self.sprite_stage.shadows.gather(pair);
        let checker = &mut Checker { library, warnings };
        cameras::check(scene, pair.current.flat.cameras.iter().map(|(_, camera)| camera), checker);
        self.frame.look = PostSettings::of(scene, &self.launch, checker);
        if is_new {
            self.emit(library, warnings);
        }
    }

    /// Whether each Scene has to be extracted, also one that no frame shows.
    pub fn needs_every_scene(&self) -> bool {
        self.particles.are_used()
    }

    /// Runs the current Scene's Emitters for one step.
    fn emit(&mut self, library: &Library, warnings: &mut Warnings) {
        let pair = self.scenes.pair();
        let flat = pair.current.flat;
        let pose = pair.poses_at_step(
            flat.emitters.iter().map(|(list, _)| *list),
            &self.attachments,
            library,
            &mut self.poses,
        );
        let emitters = flat.emitters.iter().map(|(list, emitter)| (pose(*list), emitter));
        self.particles.step(emitters, (self.scenes.time(0.0), self.scenes.time(1.0)), warnings);
    }

    /// The Frame a fraction `alpha` of the way from the previous Scene to the current one, for a
    /// window of `size` pixels.
    pub fn frame(
        &mut self,
        alpha: f32,
        size: (u32, u32),
        library: &Library,
        warnings: &mut Warnings,
    ) -> &Frame {
        self.check(library, warnings);
        let Stage { scenes, jobs, frame, views, batcher, .. } = self;
        let (pair, checker) = (scenes.pair(), &mut Checker { library, warnings });
        let flat = pair.current.flat;
        batcher.exchange_rows(jobs.outputs_mut(), frame);
        if !mem::replace(&mut self.partitioned, true) {
            jobs.partition(flat);
        }

        frame.alpha = if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) };
        let time = scenes.time(frame.alpha);
        frame.time = time as f32;
        pair.place_lists(&self.attachments, library, frame.alpha, &mut self.poses);
        let context = &FrameContext {
            pair,
            alpha: frame.alpha,
            time: frame.time,
            poses: &self.poses,
            library,
            particles: &self.particles,
            simd: self.simd,
        };
        jobs.customs.place(context, checker);
        let searched = views.set_up(frame, scenes, context, size, jobs, checker);

        let tests = &views.tests[..];
        jobs.find(context, tests, searched);
        jobs.customs.find(context, tests, checker);
        particles::meshes::find(&mut jobs.particles, context, time, tests);
        for (view, test) in frame.cameras.iter_mut().zip(tests) {
            view.particles.gather(&self.particles, time, test, library);
        }
        debug_lines::draw(
            frame,
            &scenes.current.scene,
            &self.lines,
            context,
            tests,
            jobs.outputs(),
            &jobs.customs,
        );

        let sprites = self.sprite_stage.paint(&mut frame.cameras, tests, context, time, checker);

        (frame.residents, frame.rows_start) =
            (self.static_batches.list(), self.static_batches.end());
        batcher.begin(jobs.outputs(), context, frame);
        for (index, view) in frame.cameras.iter_mut().enumerate() {
            batcher.merge(index, jobs.outputs(), flat, Some(&view.particles), &mut view.batches);
        }
        let visible = batcher.written;
        for (index, shadow) in (frame.cameras.len()..).zip(&mut frame.shadows) {
            batcher.merge(index, jobs.outputs(), flat, None, &mut shadow.batches);
        }
        frame.rehearsal = self.warmup.is_due(library).then(|| {
            let expected = pipeline_warmup::batch_keys(pair.current, library);
            let casters = Vec::from_iter(expected.iter().filter_map(BatchKey::as_caster));
            expected.iter().chain(&casters).map(|key| batcher.keys.add(key)).collect()
        });
        batcher.finish(jobs.outputs_mut(), frame);
        let shown = flat
            .uses
            .iter()
            .map(|it| it.static_batch.draws.saturating_sub(hidden_count(&it.shared)));
        let draws = flat.draw_count() + shown.sum::<usize>();
        frame.counts = Counts {
            draws,
            extracted: flat.visited,
            visible,
            sprites,
            casters: frame.entries.len() - visible,
        };
        frame
    }
}
