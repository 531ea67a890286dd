//! A Frame as tests read it: plain values, by id.

use foldhash::{HashMap, HashSet};
use kineo_assets::Library;
use kineo_core::{Camera, Draw, Id, Launch, Light, Pose, Scene, Warning, Warnings, light};

use crate::batch::back_to_front;
use crate::set::Seen;
use crate::stage::Stage;

/// What the host would draw at one moment between two Scenes. Making one needs no GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    draws: HashMap<Id, Draw>,
    groups: HashMap<Id, Pose>,
    lights: Vec<Light>,
    views: Vec<View>,
    warnings: Vec<Warning>,
}

/// What one camera sees of a [`Frame`].
#[derive(Clone, Debug, PartialEq)]
pub struct View {
    camera: Camera,
    opaque: Vec<Id>,
    blended: Vec<Id>,
    point_lights: Vec<Light>,
    spot_lights: Vec<Light>,
    batches: usize,
}

impl Frame {
    /// The Frame a fraction `alpha` of the way from `previous` to `current`, in a 960×540 view
    /// and with only the built-in meshes loaded.
    pub fn between(previous: &Scene, current: &Scene, alpha: f32) -> Frame {
        let (launch, library, mut warnings) =
            (Launch::default(), Library::default(), Warnings::default());
        let mut stage = Stage::new(&launch, previous.clone());
        stage.check(&library, &mut warnings);
        stage.advance(|| current.clone());
        inspect(&mut stage, alpha, launch.size(), &library, &mut warnings)
    }

    /// The first Draw with this id, interpolated and in world space, whether it is seen or not.
    pub fn draw(&self, id: impl Into<Id>) -> Option<&Draw> {
        self.draws.get(&id.into())
    }

    /// The interpolated world Pose of the first Group with this id.
    pub fn group(&self, id: impl Into<Id>) -> Option<Pose> {
        self.groups.get(&id.into()).copied()
    }

    /// The Lights that are used, in world space: the Ambient, then the others in order.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// What each camera sees.
    pub fn views(&self) -> &[View] {
        &self.views
    }

    /// All warnings up to this Frame.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl View {
    /// The interpolated camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The Draws of which a solid part is in view, in the Scene's order.
    pub fn opaque(&self) -> &[Id] {
        &self.opaque
    }

    /// The Draws of which a see-through part is in view, from back to front.
    pub fn blended(&self) -> &[Id] {
        &self.blended
    }

    /// The Points that reach into view, in world space.
    pub fn point_lights(&self) -> &[Light] {
        &self.point_lights
    }

    /// The Spots that reach into view, in world space.
    pub fn spot_lights(&self) -> &[Light] {
        &self.spot_lights
    }

    /// How many instanced draws it takes.
    pub fn batches(&self) -> usize {
        self.batches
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
    let alpha = stage.frame(alpha, size, library, warnings).alpha;
    let pair = stage.scenes.pair();
    let flat = pair.current.flat;

    let mut draws = HashMap::default();
    for (index, id) in flat.draw_ids.iter().enumerate().filter(|(_, id)| **id != Id::NONE) {
        let shown = pair.draw(index, &stage.poses, alpha);
        let draw = shown.draw.clone().with_pose(shown.pose).with_scale(shown.scale);
        draws.insert(*id, draw.with_scale_rot(shown.scale_rot).with_animation(shown.animation()));
    }
    let mut groups = HashMap::default();
    for (list, pose) in flat.lists.iter().zip(&stage.poses) {
        if let Some(id) = list.owner.filter(|id| *id != Id::NONE) {
            groups.entry(id).or_insert(*pose);
        }
    }
    let placed =
        flat.lights.iter().map(|(list, local)| light::placed(local, stage.poses[*list as usize]));

    let ids = |parts: &mut dyn Iterator<Item = &Seen>| {
        let mut listed = HashSet::default();
        let firsts = parts.filter(|seen| listed.insert(seen.draw));
        firsts
            .map(|seen| flat.draw(pair.current.scene, flat.draws[seen.draw as usize].slot).id)
            .collect()
    };
    let views = stage.frame.cameras.iter().enumerate().map(|(index, view)| {
        let sets = stage.chunks.iter().map(|chunk| &chunk.found.sets[index]);
        let mut blended: Vec<_> = sets.clone().flat_map(|set| &set.blended).copied().collect();
        back_to_front(&mut blended);
        View {
            camera: view.camera,
            opaque: ids(&mut sets.flat_map(|set| &set.opaque)),
            blended: ids(&mut blended.iter().map(|(_, seen)| seen)),
            point_lights: view.point_lights.clone(),
            spot_lights: view.spot_lights.clone(),
            batches: view.batches.opaque.len() + view.batches.blended.len(),
        }
    });
    Frame {
        draws,
        groups,
        lights: flat.ambient.into_iter().chain(placed).collect(),
        views: views.collect(),
        warnings: warnings.all().to_vec(),
    }
}
