//! What the stage hands to the renderer.

use std::ops::Range;

use kineo_core::{Camera, Color, Light};

use crate::clusters::Clusters;
use crate::kind::Kind;
use crate::look::Look;
use crate::pack::Row;
use crate::view::Lens;

/// One moment between two Scenes, culled and sorted.
#[derive(Default)]
pub struct Frame {
    /// How far it is from the previous Scene to the current one, from 0 to 1.
    pub alpha: f32,
    /// The blocks of the instance buffer, to be laid end to end.
    pub rows: Vec<Vec<Row>>,
    /// For each instance of each Batch, where its record starts in that buffer.
    pub entries: Vec<u32>,
    /// What the Batches draw.
    pub kinds: Vec<Kind>,
    /// What each camera sees.
    pub cameras: Vec<CameraView>,
    /// The first Ambient's colour, or black.
    pub ambient: Color,
    /// The Directionals, in world space.
    pub directionals: Vec<Light>,
    /// The settings for the whole picture.
    pub look: Look,
    /// How much there was to do.
    pub counts: Counts,
}

/// One camera's visible set.
#[derive(Default)]
pub struct CameraView {
    /// The interpolated camera.
    pub camera: Camera,
    /// Its projection.
    pub lens: Lens,
    /// The parts that it sees.
    pub batches: Batches,
    /// The Points that reach into it, in world space.
    pub point_lights: Vec<Light>,
    /// The Spots that reach into it, in world space.
    pub spot_lights: Vec<Light>,
    /// Where those lights reach; they are numbered with the Points first.
    pub clusters: Clusters,
}

/// The instanced draws of one view.
#[derive(Default)]
pub struct Batches {
    /// One for each Kind.
    pub opaque: Vec<Batch>,
    /// From back to front.
    pub blended: Vec<Batch>,
}

/// One instanced draw.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Its place in [`Frame::kinds`].
    pub kind: u32,
    /// Its instances' places in [`Frame::entries`].
    pub entries: Range<u32>,
}

/// The sizes of one frame's work.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Counts {
    /// The Draws in the Scene.
    pub draws: usize,
    /// The parts that cameras see.
    pub visible: usize,
    /// The instanced draws.
    pub batches: usize,
}
