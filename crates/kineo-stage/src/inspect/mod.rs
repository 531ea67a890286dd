//! A Frame as tests read it: plain values, by id.

mod reading;

use foldhash::HashMap;
use glam::Vec3;
use kineo_assets::Library;
use kineo_core::{
    Camera, Collider2d, Draw, Id, Launch, Light, Light2d, Line, Pass, Pose, Scene, Sprite, Warning,
    Warnings,
};

pub use self::reading::inspect;
use crate::stage::Stage;

/// What the host would draw at one moment between two Scenes. Making one needs no GPU.
#[derive(Clone, Debug, PartialEq)]
pub struct Frame {
    draws: HashMap<Id, Draw>,
    sprites: HashMap<Id, Sprite>,
    groups: HashMap<Id, Pose>,
    customs: HashMap<Id, Pose>,
    particles: HashMap<Id, Vec<Vec3>>,
    lights: Vec<Light>,
    lights_2d: Vec<Light2d>,
    casters_2d: Vec<Collider2d>,
    views: Vec<CameraView>,
    shadows: Vec<ShadowView>,
    warnings: Vec<Warning>,
}

/// What one camera sees of a [`Frame`]. What occlusion hides is still listed.
#[derive(Clone, Debug, PartialEq)]
pub struct CameraView {
    camera: Camera,
    seen: Visibility,
    sprites: Vec<Id>,
    point_lights: Vec<Light>,
    spot_lights: Vec<Light>,
    cameras: Vec<usize>,
    lines: Vec<Line>,
}

/// What casts into one of the Sun's cascades, or into the shadow of one Point or Spot.
#[derive(Clone, Debug, PartialEq)]
pub struct ShadowView {
    light: Light,
    pass: Pass,
    seen: Visibility,
}

#[derive(Clone, Debug, PartialEq)]
struct Visibility {
    opaque: Vec<Id>,
    blended: Vec<Id>,
    customs: Vec<Id>,
    batches: usize,
    triangles: usize,
}

impl Frame {
    /// The Frame a fraction `alpha` of the way from `previous` to `current`, in a 960×540 view
    /// and with only the built-in meshes loaded.
    pub fn between(previous: &Scene, current: &Scene, alpha: f32) -> Frame {
        let (launch, library, mut warnings) =
            (Launch::default(), Library::default(), Warnings::default());
        let mut stage = Stage::new(&launch, previous.clone());
        stage.check(&library, &mut warnings);
        stage.advance(current.clone());
        inspect(&mut stage, alpha, launch.size(), &library, &mut warnings)
    }

    /// The first Draw with this id, interpolated and in world space, whether it is seen or not.
    pub fn draw(&self, id: impl Into<Id>) -> Option<&Draw> {
        self.draws.get(&id.into())
    }

    /// The first Sprite with this id, interpolated and in world space, whether it is seen or not.
    pub fn sprite(&self, id: impl Into<Id>) -> Option<&Sprite> {
        self.sprites.get(&id.into())
    }

    /// The interpolated world Pose of the first Group with this id.
    pub fn group(&self, id: impl Into<Id>) -> Option<Pose> {
        self.groups.get(&id.into()).copied()
    }

    /// The interpolated world Pose of the first Custom node with this id.
    pub fn custom(&self, id: impl Into<Id>) -> Option<Pose> {
        self.customs.get(&id.into()).copied()
    }

    /// Where the living particles of the Emitters with this id are, seen or not, the oldest first.
    pub fn particles(&self, id: impl Into<Id>) -> &[Vec3] {
        self.particles.get(&id.into()).map_or(&[], Vec::as_slice)
    }

    /// The Lights that are used, in world space: the Ambient, then the others in order.
    pub fn lights(&self) -> &[Light] {
        &self.lights
    }

    /// The 2D lights that are used, in world space.
    pub fn lights_2d(&self) -> &[Light2d] {
        &self.lights_2d
    }

    /// The Colliders that cast shadows in any 2D light that has them, in world space.
    pub fn casters_2d(&self) -> &[Collider2d] {
        &self.casters_2d
    }

    /// What each camera sees: the Scene's, its further ones, then those of Custom nodes.
    pub fn views(&self) -> &[CameraView] {
        &self.views
    }

    /// The places in [`Frame::views`] of those that see a Draw, Sprite or Custom node with this id.
    pub fn seen_in(&self, id: impl Into<Id>) -> Vec<usize> {
        let id = id.into();
        let sees = |CameraView { seen, sprites, .. }: &CameraView| {
            [&seen.opaque, &seen.blended, &seen.customs, sprites]
                .iter()
                .any(|ids| ids.contains(&id))
        };
        (0..self.views.len()).filter(|view| sees(&self.views[*view])).collect()
    }

    /// The Sun's cascades for each camera, then the shadows of Points and Spots, nearest first.
    pub fn shadows(&self) -> &[ShadowView] {
        &self.shadows
    }

    /// All warnings up to this Frame.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }
}

impl CameraView {
    /// The interpolated camera.
    pub fn camera(&self) -> Camera {
        self.camera
    }

    /// The Draws and Custom nodes of which a solid part is in view, in the Scene's order.
    pub fn opaque(&self) -> &[Id] {
        &self.seen.opaque
    }

    /// Those of which a transparent part is in view, from back to front.
    pub fn blended(&self) -> &[Id] {
        &self.seen.blended
    }

    /// The Sprites that are in view, in the order in which they are painted.
    pub fn sprites(&self) -> &[Id] {
        &self.sprites
    }

    /// The Points that reach into view, in world space.
    pub fn point_lights(&self) -> &[Light] {
        &self.point_lights
    }

    /// The Spots that reach into view, in world space.
    pub fn spot_lights(&self) -> &[Light] {
        &self.spot_lights
    }

    /// The places in [`Frame::views`] of the other cameras whose bounds are in view.
    pub fn cameras(&self) -> &[usize] {
        &self.cameras
    }

    /// What its Debug pass draws.
    pub fn lines(&self) -> &[Line] {
        &self.lines
    }

    /// How many instanced draws it takes.
    pub fn batches(&self) -> usize {
        self.seen.batches
    }

    /// How many triangles it draws, at the levels of detail that it chose.
    pub fn triangles(&self) -> usize {
        self.seen.triangles
    }
}

impl ShadowView {
    /// The light, in world space.
    pub fn light(&self) -> Light {
        self.light
    }

    /// The pass that draws it.
    pub fn pass(&self) -> Pass {
        self.pass
    }

    /// The Draws and Custom nodes that cast into it, in the Scene's order.
    pub fn casters(&self) -> &[Id] {
        &self.seen.opaque
    }

    /// How many triangles it draws to each of its maps.
    pub fn triangles(&self) -> usize {
        self.seen.triangles
    }
}
