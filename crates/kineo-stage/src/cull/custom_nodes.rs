//! Runs the Custom nodes of one frame: their hooks, their tests and their Draws.

use foldhash::HashMap;
use glam::{Affine3A, Vec3};
use kineo_core::math::bounds::placed_box;
use kineo_core::scene::custom::{State, abilities, rendering, update};
use kineo_core::scene::id::hash_name;
use kineo_core::{Bounds, Draw, Id, Pose};

use crate::batch::instance_writer::MeshLookup;
use crate::cull::chunk::FrameContext;
use crate::cull::view_test::ViewTest;
use crate::cull::visible_set::{CullOutput, Owners, PartSource};
use crate::cull::volume::pose_matrix;
use crate::extract::flat_scene::FlatCustom;
use crate::extract::validation::Checker;
use crate::interpolate::InterpolatedDraw;

/// Past this a box's corners cannot be squared, nor told apart from a plane through the origin.
const HUGE: f32 = 1e15;

/// What the host keeps of one Node.
#[derive(Default)]
struct CustomState {
    pose: Option<Pose>,
    state: State,
}

/// One Node in this frame.
pub struct PlacedCustom {
    /// Its id, and how many earlier Nodes have that id too.
    key: (Id, u32),
    kept: CustomState,
    pub pose: Pose,
    pub bounds: Option<Bounds>,
    /// Its range of [`CustomNodes::views`].
    views: (usize, usize),
}

/// The Scene's Custom nodes. They run on one thread, in the Scene's order.
#[derive(Default)]
pub struct CustomNodes {
    pub placed: Vec<PlacedCustom>,
    /// For each Node in turn, the views that see it.
    views: Vec<usize>,
    kept: HashMap<(Id, u32), CustomState>,
    repeats: HashMap<Id, u32>,
    draws: Vec<Draw>,
    pub output: CullOutput,
}

impl CustomNodes {
    /// Places the Nodes, and tells those that have moved.
    pub fn place(&mut self, context: &FrameContext, checker: &mut Checker) {
        self.kept.extend(self.placed.drain(..).map(|placed| (placed.key, placed.kept)));
        self.repeats.clear();
        for custom in &context.pair.current.flat.customs {
            let repeats = self.repeats.entry(custom.id).or_default();
            let key = (custom.id, std::mem::replace(repeats, *repeats + 1));
            let (pose, mut kept) =
                (context.poses[custom.list as usize], self.kept.remove(&key).unwrap_or_default());
            if kept.pose.replace(pose) != Some(pose) {
                abilities(&custom.node).move_update(&mut update(
                    pose,
                    context.time,
                    &mut kept.state,
                ));
            }
            self.placed.push(PlacedCustom {
                key,
                kept,
                pose,
                bounds: usable_bounds(custom, checker),
                views: (0, 0),
            });
        }
        self.kept.clear();
    }

    /// The box around all that have bounds.
    pub fn bounds(&self) -> Option<Bounds> {
        let boxes = self
            .placed
            .iter()
            .map(|placed| placed_box(&pose_matrix(placed.pose), placed.bounds.unwrap_or_default()));
        boxes.reduce(Bounds::union)
    }

    /// The views that see a Node.
    pub fn views_of(&self, placed: &PlacedCustom) -> &[usize] {
        &self.views[placed.views.0..placed.views.1]
    }

    /// Tests the Nodes, tells those that are seen, and packs their Draws.
    pub fn find(&mut self, context: &FrameContext, tests: &[ViewTest], checker: &mut Checker) {
        self.output.reset(Owners::CustomNodes, 0..tests.len(), context.library);
        self.views.clear();
        let flat = context.pair.current.flat;
        for (custom, placed) in flat.customs.iter().zip(&mut self.placed) {
            let matrix: Affine3A = pose_matrix(placed.pose);
            let sees = |test: &ViewTest| {
                test.layers != 0
                    && placed.bounds.is_none_or(|bounds| {
                        test.volume.meets_box(&matrix, bounds.center(), bounds.size() * 0.5)
                    })
            };
            let start = self.views.len();
            self.views.extend((0..tests.len()).filter(|view| sees(&tests[*view])));
            placed.views = (start, self.views.len());
            if start < self.views.len() {
                abilities(&custom.node).visible_update(&mut update(
                    placed.pose,
                    context.time,
                    &mut placed.kept.state,
                ));
            }
        }

        let CullOutput { writer, sets, .. } = &mut self.output;
        let mut meshes = MeshLookup::new(context.library);
        for (owner, (custom, placed)) in (0..).zip(flat.customs.iter().zip(&self.placed)) {
            let (node, bounds) = (abilities(&custom.node), placed.bounds.unwrap_or_default());
            let (center, radius) =
                (placed.pose.pos + placed.pose.rot * bounds.center(), bounds.size().length() * 0.5);
            let place = &|| {
                format!("{} ({})", flat.path(flat.lists[custom.list as usize].slot), node.name())
            };
            for &view in &self.views[placed.views.0..placed.views.1] {
                let (test, start) = (&tests[view], writer.parts.len() as u32);
                node.render(&mut rendering(
                    test.pass,
                    test.viewer.distance(center, radius),
                    &placed.kept.state,
                    &mut self.draws,
                ));
                for draw in self.draws.drain(..) {
                    if checker.draw(&draw, place) {
                        checker.reach(draw.mesh, &draw, place);
                        let number = writer.parts.len() as u32;
                        writer.pack(
                            &InterpolatedDraw::unpaired(&draw, placed.pose),
                            number,
                            &mut meshes,
                        );
                    }
                }
                let (source, inherit) = (
                    PartSource { writer, test, owner, order: Some(custom.order) },
                    node.parts_inherit(),
                );
                (start..writer.parts.len() as u32)
                    .for_each(|part| sets[view].add_if_visible(&source, part, inherit));
            }
        }
    }
}

/// A Node's bounds, or `None` with a warning if they cannot be tested.
fn usable_bounds(custom: &FlatCustom, checker: &mut Checker) -> Option<Bounds> {
    let node = abilities(&custom.node);
    let bounds = node.bounds()?;
    let within = |corner: Vec3| corner.abs().cmplt(Vec3::splat(HUGE)).all();
    if within(bounds.min)
        && within(bounds.max)
        && bounds.size().min_element() >= 0.0
        && bounds.size() != Vec3::ZERO
    {
        return Some(bounds);
    }
    checker.warnings.warn("bad-bounds", hash_name(node.name()), || {
        format!(
            "the bounds of a {} are {} to {}, which is empty, huge or NaN, so it is never culled; \
             give the box around what it renders",
            node.name(),
            bounds.min,
            bounds.max
        )
    });
    None
}
