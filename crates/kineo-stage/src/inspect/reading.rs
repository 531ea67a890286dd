//! Reads a Stage's buffers into the values that tests see.

use foldhash::{HashMap, HashSet};
use kineo_assets::Library;
use kineo_core::animation::modifier::placed;
use kineo_core::scene::draw::local_matrix;
use kineo_core::{Id, Light, Pose, Shared, Warnings};

use super::{CameraView, Frame, ShadowView, Visibility};
use crate::cull::visible_set::{CullOutput, Owners, Sighting};
use crate::cull::volume::Volume;
use crate::extract::shared_contents::SharedContents;
use crate::frame::{Batches, LightShadow};
use crate::interpolate::ScenePairRef;
use crate::interpolate::instances::DrawPlace;
use crate::sprites::inspect as inspect_2d;
use crate::stage::Stage;

impl Frame {
    /// Adds the Draws and Groups of a Scene, or of a Shared under `parent`. Returns every Draw's
    /// place and id.
    fn add(
        &mut self,
        pair: ScenePairRef,
        poses: &[Pose],
        alpha: f32,
        within: Option<(&Shared, Pose)>,
    ) -> Vec<(DrawPlace, Id)> {
        let parent = within.map_or(Pose::IDENTITY, |(_, pose)| pose);
        let (flat, mut ids) = (pair.current.flat, Vec::new());
        for (list, pose) in flat.lists.iter().zip(poses) {
            if let Some(id) = list.owner.filter(|id| *id != Id::NONE) {
                self.groups.entry(id).or_insert(parent.compose(*pose));
            }
        }
        pair.each_draw(poses, alpha, &mut |shown, place| {
            let id = match place {
                DrawPlace::Copy { id: Id::NONE, .. } => return ids.push((place, Id::NONE)),
                DrawPlace::Copy { id, .. } => id,
                DrawPlace::Own(index) => {
                    let (id, slot) = (flat.draw_ids[index], flat.draws[index].slot);
                    let hides = |(shared, _): (&Shared, _)| shared.is_hidden(slot.child as usize);
                    if id == Id::NONE || (slot.list == 0 && within.is_some_and(hides)) {
                        // It may be a repeat, which pairs by none.
                        return ids.push((place, shown.draw.id));
                    }
                    id
                }
            };
            self.draws.entry(id).or_insert_with(|| {
                let mut draw = shown
                    .draw
                    .clone()
                    .with_pose(parent.compose(shown.pose))
                    .with_scale(shown.scale);
                draw.id = id;
                let draw = draw.with_scale_rot(shown.scale_rot);
                let animation = placed(shown.animation(), &local_matrix(&draw), false);
                draw.with_animation(animation)
            });
            ids.push((place, id));
        });
        ids
    }
}

/// Makes a Stage's Frame, and reads it.
pub fn inspect(
    stage: &mut Stage,
    alpha: f32,
    size: (u32, u32),
    library: &Library,
    warnings: &mut Warnings,
) -> Frame {
    (stage.sprite_stage.traces, stage.views.traces) = (Some(Vec::new()), true);
    let alpha = stage.frame(alpha, size, library, warnings).alpha;
    stage.views.traces = false;
    let traces = stage.sprite_stage.traces.take().unwrap_or_default();
    let Stage { scenes, poses, jobs, frame: made, views, .. } = &*stage;
    let flat = scenes.pair().current.flat;

    let mut frame = Frame {
        draws: HashMap::default(),
        sprites: HashMap::default(),
        lights_2d: inspect_2d::lights(flat, poses),
        casters_2d: inspect_2d::casters(scenes.pair(), poses, alpha, Pose::IDENTITY),
        groups: HashMap::default(),
        customs: flat
            .customs
            .iter()
            .rev()
            .filter(|custom| custom.id != Id::NONE)
            .map(|custom| (custom.id, poses[custom.list as usize]))
            .collect(),
        particles: HashMap::default(),
        lights: flat.placed_lights(poses),
        views: Vec::new(),
        shadows: Vec::new(),
        warnings: warnings.all().to_vec(),
    };
    for (id, _, group) in stage.particles.at(scenes.time(alpha)) {
        frame.particles.entry(id).or_default().extend(group.map(|particle| particle.pos));
    }
    let all_draws = frame.add(scenes.pair(), poses, alpha, None);
    let own_ids = all_draws.iter().filter(|it| matches!(it.0, DrawPlace::Own(_))).map(|it| it.1);
    let draw_ids = Vec::from_iter(own_ids);
    let sprite_ids =
        inspect_2d::add_sprites(&mut frame.sprites, scenes.pair(), poses, alpha, Pose::IDENTITY);
    let use_ids = flat.uses.iter().map(|used| {
        let contents = SharedContents::of(
            &used.shared,
            used.shared.scope(),
            library,
            &mut Warnings::default(),
        );
        let (pair, parent) = (contents.pair(), poses[used.list as usize]);
        frame.casters_2d.extend(inspect_2d::casters(pair, &contents.poses, 1.0, parent));
        let sprites =
            inspect_2d::add_sprites(&mut frame.sprites, pair, &contents.poses, 1.0, parent);
        (frame.add(pair, &contents.poses, 1.0, Some((&used.shared, parent))), sprites)
    });
    let (use_ids, members): (Vec<_>, Vec<_>) = use_ids.unzip();

    // A part's Node: its place in the Scene's order, and its id.
    let node_of = |output: &CullOutput, Sighting { owner, part }: Sighting| {
        let (draw, owner) =
            (output.writer_of(owner, flat).parts[part as usize].draw, owner as usize);
        match output.owners {
            Owners::Draws => (([draw, u32::MAX], 0), draw_ids[draw as usize]),
            Owners::Instances => {
                let id = scenes.pair().instances(owner).map_or(Id::NONE, |it| it.id(draw as usize));
                ((flat.instances[owner].order, draw), id)
            }
            Owners::Particles => unreachable!("they are no Nodes, and are left out"),
            Owners::CustomNodes => ((flat.customs[owner].order, 0), flat.customs[owner].id),
            Owners::Uses => ((flat.uses[owner].order, draw), use_ids[owner][draw as usize].1),
        }
    };
    let visibility = |view: usize, batches: &Batches| {
        let once_each = |nodes: &mut dyn Iterator<Item = (_, Id)>| {
            let mut listed = HashSet::default();
            nodes.filter(|(place, _)| listed.insert(*place)).map(|(_, id)| id).collect()
        };
        let (mut opaque, mut blended) = (Vec::new(), Vec::new());
        for output in jobs.outputs().filter(|output| output.owners != Owners::Particles) {
            let set = &output.sets[view];
            opaque.extend(set.traces.iter().map(|seen| node_of(output, *seen)));
            blended.extend(set.blended.iter().map(|part| (part, node_of(output, part.seen))));
        }
        opaque.sort_unstable();
        blended.sort_unstable_by(|a, b| a.0.compare(b.0));
        let customs = flat
            .customs
            .iter()
            .zip(&jobs.customs.placed)
            .filter(|(_, placed)| jobs.customs.views_of(placed).contains(&view));
        let all = batches.opaque.iter().chain(&batches.blended);
        Visibility {
            opaque: once_each(&mut opaque.into_iter()),
            blended: once_each(&mut blended.into_iter().map(|(_, node)| node)),
            customs: customs.map(|(custom, _)| custom.id).collect(),
            batches: all.clone().count(),
            triangles: all
                .map(|batch| {
                    made.batch_keys[batch.batch_key as usize].triangles(batch.level)
                        * batch.entries.len()
                })
                .sum(),
        }
    };

    let bare =
        |lights: &[(Light, Option<LightShadow>)]| lights.iter().map(|(light, _)| *light).collect();
    for (index, view) in made.cameras.iter().enumerate() {
        let in_view = |other: &usize| {
            let bounds = made.cameras[*other].camera.bounds();
            *other != index
                && views.tests[index].volume.crossed_by(bounds, Volume::ALL_PLANES).is_some()
        };
        let seen = visibility(index, &view.batches);
        frame.views.push(CameraView {
            camera: view.camera,
            seen: Visibility { batches: seen.batches + view.draw_list.batches.len(), ..seen },
            sprites: inspect_2d::seen(&traces[index], flat, &sprite_ids, &members),
            point_lights: bare(&view.point_lights),
            spot_lights: bare(&view.spot_lights),
            cameras: (0..made.cameras.len()).filter(in_view).collect(),
            lines: view.lines.clone(),
        });
    }
    for (index, shadow) in (made.cameras.len()..).zip(&made.shadows) {
        frame.shadows.push(ShadowView {
            light: shadow.light,
            pass: shadow.pass,
            seen: visibility(index, &shadow.batches),
        });
    }
    frame
}
