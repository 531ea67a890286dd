//! Keeps the last two Scenes, and runs the stage's steps over them in order.

use std::mem;

use fearless_simd::Level;
use kineo_assets::Library;
use kineo_core::{Bounds, Color, Id, Launch, LightKind, Pose, Scene, Warnings, light};
use rayon::prelude::*;

use crate::batch::Batcher;
use crate::chunk::{CHUNK, Chunk, Moment};
use crate::clusters::sphere_of;
use crate::flat::{Flat, Slot};
use crate::frame::{CameraView, Counts, Frame};
use crate::look::Look;
use crate::pairing::Pairing;
use crate::view::{Lens, Test, camera_between, check_camera};
use crate::world::{Hanger, Pair, Side};

/// With fewer Draws than this, waking other threads costs more than they save.
const THREADS_FROM: usize = 4 * CHUNK;

/// A Scene, and its arrays once they have been made.
#[derive(Default)]
struct Held {
    scene: Scene,
    flat: Flat,
    taken_in: bool,
}

/// The last two Scenes, and what is known of them.
#[derive(Default)]
pub(crate) struct Scenes {
    previous: Held,
    current: Held,
    /// Whether `previous` holds a Scene. The first Scene has no partners, which shows it as
    /// pairing it with itself would.
    two: bool,
    draws: Pairing,
    lists: Pairing,
}

impl Scenes {
    pub(crate) fn pair(&self) -> Pair<'_> {
        let previous = if self.two { &self.previous } else { &self.current };
        Pair {
            previous: Side { scene: &previous.scene, flat: &previous.flat },
            current: Side { scene: &self.current.scene, flat: &self.current.flat },
            draw_partners: &self.draws.partners,
            list_partners: &self.lists.partners,
        }
    }

    fn take_in(&mut self, launch: &Launch, library: &Library, warnings: &mut Warnings) {
        if self.two && !self.previous.taken_in {
            // What is wrong in a Scene that is only interpolated from may have been mended since,
            // as when it showed an asset that has now been unloaded.
            let unheard = &mut Warnings::default();
            self.previous.flat.take_in(&self.previous.scene, launch, library, unheard);
            // The arrays of an older Scene are still at hand, and mostly have the same ids.
            pair(
                &self.current.flat,
                &mut self.previous.flat,
                &mut self.draws,
                &mut self.lists,
                unheard,
            );
            self.previous.taken_in = true;
        }
        self.current.flat.take_in(&self.current.scene, launch, library, warnings);
        pair(
            &self.previous.flat,
            &mut self.current.flat,
            &mut self.draws,
            &mut self.lists,
            warnings,
        );
        self.current.taken_in = true;
    }
}

/// Pairs Draws and Groups, and warns of the ids that `current` repeats.
fn pair(
    previous: &Flat,
    current: &mut Flat,
    draws: &mut Pairing,
    lists: &mut Pairing,
    warnings: &mut Warnings,
) {
    let (mut draw_ids, mut list_ids) =
        (mem::take(&mut current.draw_ids), mem::take(&mut current.list_ids));
    let mut warn = |code, kind: &str, id: Id, slot: Slot| {
        warnings.warn(code, id.into(), || {
            format!(
                "the {kind} at {} repeats {id:?}, and only the first is interpolated; give each \
                 its own id, or Id::NONE if it never moves",
                current.path(slot)
            )
        });
    };
    draws.pair(&previous.draw_ids, &mut draw_ids, |at, id| {
        warn("duplicate-draw-id", "Draw", id, current.draws[at].slot)
    });
    lists.pair(&previous.list_ids, &mut list_ids, |at, id| {
        warn("duplicate-group-id", "Group", id, current.lists[at].slot)
    });
    (current.draw_ids, current.list_ids) = (draw_ids, list_ids);
}

/// Makes Frames from the last two Scenes that it was given.
pub struct Stage {
    launch: Launch,
    simd: Level,
    pub(crate) scenes: Scenes,
    /// The Library's revision when the current Scene was taken in.
    revision: u64,
    hangers: Vec<Hanger>,
    /// Whether `chunks` are those of the current Scene.
    bounded: bool,
    pub(crate) chunks: Vec<Chunk>,
    pub(crate) poses: Vec<Pose>,
    tests: Vec<Test>,
    batcher: Batcher,
    pub(crate) frame: Frame,
}

impl Stage {
    /// A Stage that shows `first`, with the capacities of `launch`.
    pub fn new(launch: &Launch, first: Scene) -> Stage {
        Stage {
            launch: launch.clone(),
            simd: Level::new(),
            scenes: Scenes {
                current: Held { scene: first, ..Held::default() },
                ..Scenes::default()
            },
            revision: 0,
            hangers: Vec::new(),
            bounded: false,
            chunks: Vec::new(),
            poses: Vec::new(),
            tests: Vec::new(),
            batcher: Batcher::default(),
            frame: Frame::default(),
        }
    }

    /// Makes the next Scene the current one. It is not looked at until a frame needs it.
    ///
    /// The oldest Scene is dropped before `view` is called, so that the new one takes over its
    /// memory while that is still in the cache.
    pub fn advance(&mut self, view: impl FnOnce() -> Scene) {
        let scenes = &mut self.scenes;
        scenes.previous.scene = Scene::default();
        scenes.previous.scene = view();
        scenes.previous.taken_in = false;
        mem::swap(&mut scenes.previous, &mut scenes.current);
        scenes.two = true;
    }

    /// The current Scene.
    pub fn scene(&self) -> &Scene {
        &self.scenes.current.scene
    }

    /// Takes in the current Scene, if that has not been done, and warns of its faults.
    pub fn check(&mut self, library: &Library, warnings: &mut Warnings) {
        if self.scenes.current.taken_in && self.revision == library.revision() {
            return;
        }
        self.revision = library.revision();
        self.bounded = false;
        self.scenes.take_in(&self.launch, library, warnings);
        self.hangers = self.scenes.pair().hangers(library, warnings);
        check_camera(&self.scene().camera, warnings);
        self.frame.look = Look::of(self.scene(), library, warnings);
    }

    /// The Frame a fraction `alpha` of the way from the previous Scene to the current one, for a
    /// picture of `size` pixels.
    pub fn frame(
        &mut self,
        alpha: f32,
        size: (u32, u32),
        library: &Library,
        warnings: &mut Warnings,
    ) -> &Frame {
        self.check(library, warnings);
        let alpha = if alpha.is_nan() { 1.0 } else { alpha.clamp(0.0, 1.0) };
        let pair = self.scenes.pair();
        let draws = pair.current.flat.draws.len();
        let threaded = draws >= THREADS_FROM;
        if !mem::replace(&mut self.bounded, true) {
            self.chunks.resize_with(draws.div_ceil(CHUNK), Chunk::default);
            each(&mut self.chunks, threaded, |index, chunk| chunk.bound(index * CHUNK, &pair));
        }
        pair.place_lists(&self.hangers, library, alpha, &mut self.poses);
        let moment = Moment { pair, alpha, poses: &self.poses, library, simd: self.simd };

        let frame = &mut self.frame;
        frame.alpha = alpha;
        frame.cameras.resize_with(1, CameraView::default);
        let view = &mut frame.cameras[0];
        view.camera =
            camera_between(&pair.previous.scene.camera, &pair.current.scene.camera, alpha);
        let content =
            || self.chunks.iter().filter_map(|chunk| chunk.bounds(&moment)).reduce(Bounds::union);
        view.lens = Lens::of(&view.camera, size.0.max(1) as f32 / size.1.max(1) as f32, content);
        self.tests.clear();
        self.tests.push(Test::new(&view.lens, view.camera.layers()));
        gather_lights(&moment, &self.tests, frame);

        each(&mut self.chunks, threaded, |_, chunk| chunk.find(&moment, &self.tests));
        self.batcher.begin(self.chunks.iter_mut().map(|chunk| &mut chunk.found), frame);
        for (index, view) in frame.cameras.iter_mut().enumerate() {
            let jobs = self.chunks.iter().map(|chunk| &chunk.found);
            self.batcher.merge(index, jobs, &mut frame.entries, &mut view.batches);
        }
        let batches =
            frame.cameras.iter().map(|view| view.batches.opaque.len() + view.batches.blended.len());
        frame.counts = Counts { draws, visible: frame.entries.len(), batches: batches.sum() };
        frame
    }
}

fn each<T: Send>(jobs: &mut [T], threaded: bool, work: impl Fn(usize, &mut T) + Sync) {
    if threaded {
        jobs.par_iter_mut().enumerate().for_each(|(index, job)| work(index, job));
    } else {
        jobs.iter_mut().enumerate().for_each(|(index, job)| work(index, job));
    }
}

/// Places the Lights, and gives each camera those that reach into its view.
fn gather_lights(moment: &Moment, tests: &[Test], frame: &mut Frame) {
    let flat = moment.pair.current.flat;
    frame.ambient = flat.ambient.map_or(Color::BLACK, |ambient| ambient.color());
    frame.directionals.clear();
    for view in &mut frame.cameras {
        view.point_lights.clear();
        view.spot_lights.clear();
    }
    for (list, local) in &flat.lights {
        let light = light::placed(local, moment.poses[*list as usize]);
        if light.kind() == LightKind::Directional {
            frame.directionals.push(light);
            continue;
        }
        let (center, radius) = sphere_of(&light);
        for (view, test) in frame.cameras.iter_mut().zip(tests) {
            if test.volume.meets_sphere(center, radius) {
                let point = light.kind() == LightKind::Point;
                (if point { &mut view.point_lights } else { &mut view.spot_lights }).push(light);
            }
        }
    }
    for view in &mut frame.cameras {
        view.clusters.assign(&view.lens, view.point_lights.iter().chain(&view.spot_lights));
    }
}
