//! Sets up a frame's views: each camera with the lights that reach into it, and then each of
//! those lights that casts a shadow.
//!
//! `cameras` interpolates and checks each camera, and `lens` is its projection. A new setting for
//! the whole picture is checked in `post_settings`.

pub(crate) mod cameras;
pub(crate) mod lens;
pub(crate) mod post_settings;

use glam::Affine3A;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene::light;
use kineo_core::{Bounds, Color, DebugView, Light, LightKind, Pass};

use crate::cull::chunk::FrameContext;
use crate::cull::jobs::Jobs;
use crate::cull::view_test::{ViewTest, Viewer};
use crate::cull::volume::Volume;
use crate::extract::scene_pair::ScenePair;
use crate::extract::validation::Checker;
use crate::frame::{CameraView, Frame, LightShadow, ShadowView};
use crate::lights::depth_range::DepthRange;
use crate::lights::shadow_views;

/// The most maps that Points and Spots have in one frame: 32 cubes, or 192 Spots.
pub const MOST_FACES: usize = 192;

/// A Point or Spot that some camera sees, and that casts a shadow.
struct Caster {
    light: Light,
    /// From the nearest such camera to the edge of its range.
    distance: f32,
    /// Each camera that sees it, and its place among that camera's Points or Spots.
    seen_by: (usize, usize),
}

/// The tests of a frame's views, and the buffers that making them takes.
#[derive(Default)]
pub struct Views {
    /// For each of the Frame's cameras, and then for each of its shadows.
    pub tests: Vec<ViewTest>,
    /// Whether a test is to learn which parts each view sees.
    pub traces: bool,
    casters: Vec<Caster>,
    places: Vec<(usize, usize)>,
}

impl Views {
    /// Returns how many of the views the jobs have had to search already.
    pub fn set_up(
        &mut self,
        frame: &mut Frame,
        scenes: &ScenePair,
        context: &FrameContext,
        window: (u32, u32),
        jobs: &mut Jobs,
        checker: &mut Checker,
    ) -> usize {
        let mut measured = None;
        let mut content = |jobs: &mut Jobs| *measured.get_or_insert_with(|| jobs.bounds(context));
        let quality = frame.look.quality;
        let carried = context
            .pair
            .current
            .flat
            .cameras
            .iter()
            .map(|(list, camera)| (context.poses[*list as usize], *camera));
        let overlaid = cameras::overlaid_layers(&scenes.current.scene, carried.clone());
        self.tests.clear();
        for (index, camera) in
            cameras::all(&scenes.previous().scene, &scenes.current.scene, context.alpha, carried)
                .enumerate()
        {
            let camera = if camera.is_overlay() {
                camera
            } else {
                camera.with_mask(camera.mask() & !overlaid)
            };
            frame.cameras.resize_with(frame.cameras.len().max(index + 1), CameraView::default);
            let view = &mut frame.cameras[index];
            cameras::aim(view, camera, window, frame.display_scale, checker, || {
                let particles = context.particles.bounds(scenes.time(context.alpha));
                content(jobs).into_iter().chain(particles).reduce(Bounds::union)
            });
            view.background_alpha =
                if camera.is_overlay() { 0.0 } else { frame.look.background_alpha() };
            let drawn = view.target.as_ref().filter(|_| quality.pass(Pass::Color));
            let viewer = Viewer::new(
                &view.lens,
                drawn.map_or(1, |target| target.size().1),
                quality.detail_tolerance(),
            );
            let layers = if drawn.is_some() { camera.mask() } else { 0 };
            self.tests.push(ViewTest {
                volume: view.lens.volume(),
                layers,
                pass: Pass::Color,
                viewer,
                traces: self.traces
                    || view.lens.orthographic
                    || scenes.current.scene.debug.contains(&DebugView::Bounds),
            });
        }
        frame.cameras.truncate(self.tests.len());

        self.gather_lights(frame, context);
        self.open_unless_culling(frame);
        frame.sun =
            frame.directionals.iter().position(Light::shadow).filter(|_| quality.pass(Pass::Depth));
        let lit = frame.sun.and_then(|sun| Some((frame.directionals[sun], content(jobs)?)));
        let mut shadows = 0;
        let searched = self.add_cascades(frame, &mut shadows, lit, jobs, context);
        self.add_casters(frame, &mut shadows, checker);
        frame.shadows.truncate(shadows);
        self.open_unless_culling(frame);
        searched
    }

    fn open_unless_culling(&mut self, frame: &Frame) {
        if !frame.look.quality.frustum_culling() {
            self.tests
                .iter_mut()
                .for_each(|test| test.volume = Volume { planes: [Volume::OPEN; 6] });
        }
    }

    /// Places the Lights, and gives each camera those that reach into its view.
    fn gather_lights(&mut self, frame: &mut Frame, context: &FrameContext) {
        let (flat, quality) = (context.pair.current.flat, frame.look.quality);
        frame.ambient = flat.ambient.map_or(Color::BLACK, |ambient| ambient.color());
        frame.directionals.clear();
        (frame.local_lights, frame.local_shadows) = (false, false);
        for view in &mut frame.cameras {
            view.point_lights.clear();
            view.spot_lights.clear();
        }
        self.casters.clear();
        self.places.clear();
        for (list, local) in &flat.lights {
            let light = light::placed(local, context.poses[*list as usize]);
            if light.kind() == LightKind::Directional {
                frame.directionals.push(light);
                continue;
            }
            frame.local_lights = true;
            frame.local_shadows |= light.shadow();
            let ((center, radius), start, mut distance) =
                (light::sphere(&light), self.places.len(), f32::MAX);
            for (index, (view, test)) in frame.cameras.iter_mut().zip(&self.tests).enumerate() {
                if test.layers == 0 || !test.volume.meets_sphere(center, radius) {
                    continue;
                }
                let gap = view.lens.pose.pos.distance(center) - radius;
                let lights = view.lights_of(light.kind());
                if light.shadow()
                    && quality.pass(shadow_views::pass_of(&light))
                    && quality.shadow_distance().is_none_or(|most| gap < most)
                {
                    self.places.push((index, lights.len()));
                    distance = distance.min(gap);
                }
                lights.push((light, None));
            }
            if start < self.places.len() {
                self.casters.push(Caster { light, distance, seen_by: (start, self.places.len()) });
            }
        }
        for view in &mut frame.cameras {
            view.clusters.assign(
                &view.lens,
                view.point_lights.iter().chain(&view.spot_lights).map(|(light, _)| light),
            );
        }
    }

    /// `lit` is the Sun, and the box around all that is drawn. Returns how many views have been
    /// searched: an orthographic camera's cascades may have to be fitted to what it sees.
    fn add_cascades(
        &mut self,
        frame: &mut Frame,
        count: &mut usize,
        lit: Option<(Light, Bounds)>,
        jobs: &mut Jobs,
        context: &FrameContext,
    ) -> usize {
        let (quality, cameras, mut searched) = (frame.look.quality, self.tests.len(), 0);
        for (index, view) in frame.cameras.iter_mut().enumerate() {
            let (start, camera, lens) = (*count, self.tests[index], &view.lens);
            if let Some((sun, content)) = lit.filter(|_| camera.layers != 0) {
                let asked = quality.shadow_distance();
                let splits = if lens.orthographic {
                    let mut whole = DepthRange::new(lens);
                    whole.add(&Affine3A::IDENTITY, content.center(), content.size() * 0.5);
                    let mut depths = whole.range();
                    if shadow_views::is_deep(lens, depths) {
                        if std::mem::replace(&mut searched, cameras) == 0 {
                            jobs.find(context, &self.tests[..cameras], 0);
                        }
                        depths = jobs.depths(context, index, lens).unwrap_or(depths);
                    }
                    let focus = camera.viewer.depth(view.camera.target());
                    shadow_views::orthographic_splits(lens, depths, focus, asked)
                } else {
                    let distance = shadow_views::distance(&view.camera, asked, content);
                    shadow_views::perspective_splits(lens, content, distance)
                };
                let side = frame.look.shadow_map_size;
                for cascade in shadow_views::cascades(lens, sun.dir(), content, splits, side) {
                    let shadow = next_shadow(&mut frame.shadows, count, sun, Pass::Depth);
                    shadow.faces.push(cascade.lens);
                    shadow.depths = cascade.depths;
                    // With the camera's levels of detail, a surface is its own caster exactly.
                    self.tests.push(ViewTest {
                        volume: cascade.volume,
                        layers: u32::MAX,
                        pass: Pass::Depth,
                        viewer: camera.viewer,
                        traces: self.traces,
                    });
                }
            }
            view.cascades = start..*count;
        }
        searched
    }

    fn add_casters(&mut self, frame: &mut Frame, count: &mut usize, checker: &mut Checker) {
        let (quality, side) = (frame.look.quality, frame.look.local_map_size());
        self.casters.compact_sort_by(|a, b| a.distance.total_cmp(&b.distance));
        let mut layer = 0;
        for Caster { light, seen_by, .. } in &self.casters {
            let pass = shadow_views::pass_of(light);
            let shadow = next_shadow(&mut frame.shadows, count, *light, pass);
            let volume = shadow_views::faces(light, side, &mut shadow.faces);
            let faces = shadow.faces.len() as u32;
            if (layer + faces) as usize > MOST_FACES {
                *count -= 1;
                return checker.warnings.warn("shadow-capacity", 0, || {
                    format!(
                        "the Points and Spots in view need more than {MOST_FACES} shadow maps, so \
                         the furthest cast none; set Quality::with_shadow_distance"
                    )
                });
            }
            let viewer = Viewer::new(&shadow.faces[0], side, quality.detail_tolerance());
            self.tests.push(ViewTest {
                volume,
                layers: u32::MAX,
                pass,
                viewer,
                traces: self.traces,
            });
            for &(camera, place) in &self.places[seen_by.0..seen_by.1] {
                let view = &mut frame.cameras[camera];
                let (center, radius) = light::sphere(light);
                let left = |most: f32| {
                    (1.0 - (view.lens.pose.pos.distance(center) - radius) / most)
                        / shadow_views::CASCADE_OVERLAP
                };
                let strength = quality.shadow_distance().map_or(1.0, left).min(1.0);
                view.lights_of(light.kind())[place].1 =
                    Some(LightShadow { layer, faces, strength });
            }
            layer += faces;
        }
    }
}

/// The next of a Frame's ShadowViews, with its buffers from earlier frames.
fn next_shadow<'a>(
    shadows: &'a mut Vec<ShadowView>,
    count: &mut usize,
    light: Light,
    pass: Pass,
) -> &'a mut ShadowView {
    if *count == shadows.len() {
        shadows.push(ShadowView {
            light,
            pass,
            faces: Vec::new(),
            depths: (0.0, 0.0),
            batches: Default::default(),
        });
    }
    let shadow = &mut shadows[*count];
    *count += 1;
    (shadow.light, shadow.pass) = (light, pass);
    shadow.faces.clear();
    shadow
}
