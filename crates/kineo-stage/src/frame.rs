//! What the stage hands to the renderer.

use std::ops::Range;
use std::sync::Arc;

use kineo_assets::Texture;
use kineo_core::scene2d::camera::{Fit, Framing};
use kineo_core::{Camera, Color, Light, LightKind, Line, Pass};

use crate::batch::batch_key::BatchKey;
use crate::batch::instance_layout::Row;
use crate::cull::static_batch::StaticBatch;
use crate::lights::clusters::Clusters;
use crate::particles::billboards::Billboards;
use crate::sprites::DrawList2d;
use crate::views::lens::Lens;
use crate::views::post_settings::PostSettings;

/// One moment between two Scenes, culled and sorted.
#[derive(Default)]
pub struct Frame {
    /// How far it is from the previous Scene to the current one, from 0 to 1.
    pub alpha: f32,
    /// The seconds that shaders see.
    pub time: f32,
    /// The rows of the instance buffer that last from frame to frame. While they are the same,
    /// so is this allocation.
    pub residents: Arc<[Arc<StaticBatch>]>,
    /// Where the rows of this frame alone start.
    pub rows_start: u32,
    /// Those rows, in blocks to be laid end to end.
    pub rows: Vec<Vec<Row>>,
    /// For each instance of each Batch, the row of its record, and the row of the matrix that
    /// places its Shared, or 0. The renderer may hold on to them until the next frame.
    pub entries: Arc<Vec<[u32; 2]>>,
    /// What the Batches of this frame draw, and what earlier ones did.
    pub batch_keys: Vec<BatchKey>,
    /// While this stays the same, so do the assets, and `batch_keys` only grows.
    pub key_generation: u32,
    /// The places in `batch_keys` of those that this frame draws or rehearses.
    pub used_keys: Vec<u32>,
    /// If the renderer is to get ready for what later frames may show: those of `batch_keys` that
    /// it should expect.
    pub rehearsal: Option<Vec<u32>>,
    /// What each camera sees.
    pub cameras: Vec<CameraView>,
    /// Each camera's cascades, and then the shadows of Points and Spots. Those have the layers of
    /// one texture, in this order.
    pub shadows: Vec<ShadowView>,
    /// The first Ambient's colour, or black.
    pub ambient: Color,
    /// The physical pixels of the window to a logical one.
    pub display_scale: f32,
    /// The Directionals, in world space.
    pub directionals: Vec<Light>,
    /// Which of them casts shadows.
    pub sun: Option<usize>,
    /// Whether the Scene has any Point or Spot, in view or not.
    pub local_lights: bool,
    /// Whether any of those casts shadows.
    pub local_shadows: bool,
    /// The settings for the whole picture.
    pub look: PostSettings,
    /// How much there was to do.
    pub counts: Counts,
}

/// One camera's visible set.
#[derive(Default)]
pub struct CameraView {
    /// The interpolated camera.
    pub camera: Camera,
    /// How its picture is fitted, if it is a 2D camera.
    pub framing: Option<(Framing, Fit)>,
    /// Its projection.
    pub lens: Lens,
    /// What it draws to; `None` if that has no pixels.
    pub target: Option<Target>,
    /// How much its background hides of what is under its picture, from 0 to 1.
    pub background_alpha: f32,
    /// The parts that it sees.
    pub batches: Batches,
    /// The Points that reach into it, in world space.
    pub point_lights: Vec<(Light, Option<LightShadow>)>,
    /// The Spots that reach into it, in world space.
    pub spot_lights: Vec<(Light, Option<LightShadow>)>,
    /// Where those lights reach; they are numbered with the Points first.
    pub clusters: Clusters,
    /// The places of the Sun's maps for it in [`Frame::shadows`], the nearest first.
    pub cascades: Range<usize>,
    /// The 3D particles that it sees.
    pub particles: Billboards,
    /// What it sees of the plane.
    pub draw_list: DrawList2d,
    /// What its Debug pass draws.
    pub lines: Vec<Line>,
}

impl CameraView {
    /// Whether the 3D passes would draw anything but the background. A 2D camera's lines are in
    /// its DrawList2d.
    pub fn sees_3d(&self) -> bool {
        let Batches { opaque, blended } = &self.batches;
        let lines = self.framing.is_none() && !self.lines.is_empty();
        lines || !opaque.is_empty() || !blended.is_empty() || !self.particles.runs.is_empty()
    }

    /// Whether the prepass would draw anything.
    pub fn has_opaque_parts(&self) -> bool {
        !self.batches.opaque.is_empty()
    }

    pub(crate) fn lights_of(&mut self, kind: LightKind) -> &mut Vec<(Light, Option<LightShadow>)> {
        if kind == LightKind::Point { &mut self.point_lights } else { &mut self.spot_lights }
    }
}

/// The pixels that a camera draws to.
pub struct Target {
    /// The image that they are in, if not the window.
    pub image: Option<Arc<Texture>>,
    /// Left, top, width and height.
    pub pixels: [u32; 4],
}

impl Target {
    /// Width and height.
    pub fn size(&self) -> (u32, u32) {
        (self.pixels[2], self.pixels[3])
    }
}

/// Where a Point's or Spot's shadow is.
#[derive(Clone, Copy, Debug, Default)]
pub struct LightShadow {
    /// The layer of its first face.
    pub layer: u32,
    /// 1 for a cone, 2 for hemispheres and 6 for a cube.
    pub faces: u32,
    /// How dark it is, from 0 to 1: it fades out at the shadow distance.
    pub strength: f32,
}

/// The casters of one cascade, Point or Spot.
pub struct ShadowView {
    /// The light, in world space.
    pub light: Light,
    /// How its maps are drawn.
    pub pass: Pass,
    /// Its maps. A cube's look along +x, −x, +y, −y, +z and −z, and hemispheres up and down.
    pub faces: Vec<Lens>,
    /// For a cascade, the camera's depths at which it starts to fade into the next, and ends.
    pub depths: (f32, f32),
    /// Its casters, all in `opaque`.
    pub batches: Batches,
}

/// The instanced draws of one view.
#[derive(Default)]
pub struct Batches {
    /// One for each BatchKey and level. Their entries are end to end.
    pub opaque: Vec<Batch>,
    /// From back to front.
    pub blended: Vec<Batch>,
}

/// One instanced draw.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Its place in [`Frame::batch_keys`].
    pub batch_key: u32,
    /// 0 for the whole primitive, and then its levels of detail.
    pub level: u32,
    /// Its instances' places in [`Frame::entries`].
    pub entries: Range<u32>,
    /// If it is part of a faded Draw that has several, a number that only the Batches of that Draw
    /// have. They are side by side.
    pub joined: Option<u32>,
    /// If it is blended, how many of its camera's particles are drawn before it.
    pub particles: u32,
}

/// The sizes of one frame's work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The Draws in the Scene, with those in each Shared and those that Instances stand for.
    pub draws: usize,
    /// The Nodes that were looked at to take the current Scene in.
    pub extracted: usize,
    /// The parts that cameras see.
    pub visible: usize,
    /// The Sprites, tiles and 2D particles that cameras see.
    pub sprites: usize,
    /// The parts that shadow views see.
    pub casters: usize,
}
