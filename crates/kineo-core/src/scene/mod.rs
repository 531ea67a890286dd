//! The [`Scene`] that `view` returns, with its 3D Nodes and its settings.
//!
//! - Nodes: `draw`, `instances`, `light`, `emitter`, `group`, `shared` and `custom`. An `id` pairs a
//!   Node across two Scenes, and a `material` changes a Draw's surfaces. `forms` has the Draws that are
//!   not meshes.
//! - Settings: `camera`, `sky`, `post_settings`, `effects`, `quality`, `window` and `debug`.
//!
//! A new kind of Node gets a file here, or in the folder of its subject, and a variant of [`Node`].
//! `kineo-stage` then reads it in `extract`, and `kineo-graph` transforms it in `view::place`. A
//! game or an add-on defines its own kinds through `custom`.

pub mod camera;
pub mod custom;
pub mod debug;
pub mod draw;
pub mod effects;
pub mod emitter;
pub mod forms;
pub mod group;
pub mod id;
pub mod instances;
pub mod light;
pub mod material;
pub mod post_settings;
pub mod quality;
pub mod shared;
pub mod sky;
pub mod window;

use serde::{Deserialize, Serialize};

use crate::{
    AmbientOcclusion, Bloom, Buses, Camera, Color, ColorGrading, Cursor, Custom, CustomNode,
    DebugView, DepthOfField, Draw, Emitter, Fog, Group, Light, Light2d, Line, Quality,
    ScreenEffect, Shared, Sky, Speaker, Sprite, ToneMap, Ui, Vignette, WindowSettings,
};

/// How deep Groups, and UI panels, may nest.
pub const MAX_DEPTH: usize = 256;

/// How many Nodes one Scene may hold.
pub const MAX_NODES: usize = 16_000_000;

/// One item of a Scene's tree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
// With a shorter tag, the padding after it is copied along with a Draw, by loads that straddle
// the stores before them. Each then waits for memory, and `view` takes twice as long.
#[repr(u64)]
pub enum Node {
    /// A mesh.
    Draw(Draw),
    /// A light.
    Light(Light),
    /// An image, a shape or a text in the plane.
    Sprite(Sprite),
    /// A light in the plane.
    Light2d(Light2d),
    /// A shape that collides.
    Collider(crate::Collider),
    /// A 2D shape that collides.
    Collider2d(crate::Collider2d),
    /// More Nodes, under a Pose.
    Group(Group),
    /// More Nodes, which do not change.
    Shared(Shared),
    /// A source of particles.
    Emitter(Emitter),
    /// A kind of Node from outside the engine.
    Custom(CustomNode),
    /// A sound that goes on.
    Speaker(Speaker),
    /// A grid of tiles.
    TileMap(crate::TileMap),
    /// Many copies of a Draw.
    Instances(crate::Instances),
    /// Many copies of a Sprite.
    Instances2d(crate::Instances2d),
}

// `view` writes every moving Node at each step, so this size is most of a step's cost.
const _: () = assert!(size_of::<Node>() <= 96);

impl Node {
    /// Whether it is a Custom node of the kind `T`.
    #[inline]
    pub fn is<T: Custom>(&self) -> bool {
        matches!(self, Node::Custom(node) if node.is::<T>())
    }

    /// Its value, if it is a Custom node of the kind `T`.
    #[inline]
    pub fn cast<T: Custom>(&self) -> Option<&T> {
        if let Node::Custom(node) = self { node.cast() } else { None }
    }
}

impl From<Draw> for Node {
    #[inline]
    fn from(draw: Draw) -> Self {
        Node::Draw(draw)
    }
}

impl From<Light> for Node {
    #[inline]
    fn from(light: Light) -> Self {
        Node::Light(light)
    }
}

impl From<Sprite> for Node {
    #[inline]
    fn from(sprite: Sprite) -> Self {
        Node::Sprite(sprite)
    }
}

impl From<Light2d> for Node {
    #[inline]
    fn from(light: Light2d) -> Self {
        Node::Light2d(light)
    }
}

impl From<Group> for Node {
    #[inline]
    fn from(group: Group) -> Self {
        Node::Group(group)
    }
}

impl From<Shared> for Node {
    #[inline]
    fn from(shared: Shared) -> Self {
        Node::Shared(shared)
    }
}

impl From<Emitter> for Node {
    #[inline]
    fn from(emitter: Emitter) -> Self {
        Node::Emitter(emitter)
    }
}

impl From<CustomNode> for Node {
    #[inline]
    fn from(node: CustomNode) -> Self {
        Node::Custom(node)
    }
}

/// All that is to be seen and heard after one step, as a plain value.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Scene {
    /// Where it is seen and heard from.
    pub camera: Camera,
    /// Further cameras, for split screen and for images. They pair by their place in this list,
    /// and later ones are drawn over earlier ones.
    pub extra_cameras: Vec<Camera>,
    /// The world. The order matters only for Lights, for the Sprites of one layer, and to break ties.
    pub nodes: Vec<Node>,
    /// Questions about the Colliders among `nodes`. The next `step` gets the answers.
    pub queries: Vec<crate::Query>,
    /// What is drawn over the world, later items on top. Each is placed by its anchor.
    pub ui: Vec<Ui>,
    /// The background. Default: none.
    pub sky: Sky,
    /// The background where there is no sky; it is tone mapped like the rest, except under a 2D
    /// camera. An alpha below 1 lets earlier cameras show through, and makes a camera's image
    /// transparent. Default: black.
    pub clear_color: Color,
    /// Haze. Default: none.
    pub fog: Option<Fog>,
    /// Glow. Default: none.
    pub bloom: Option<Bloom>,
    /// Multiplies all light before the tone map. Default: 1.
    pub exposure: f32,
    /// How light is fitted to the display. Default: Khronos PBR Neutral; but none in a Scene made
    /// with a `Camera2d`, so that a white light shows each texel as it is.
    pub tone_map: ToneMap,
    /// The sky's light and the bounced light in a level that stands at the origin. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub baked_light: Option<crate::BakedLight>,
    /// Darkness in creases and corners. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub ambient_occlusion: Option<AmbientOcclusion>,
    /// Blur by distance. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub depth_of_field: Option<DepthOfField>,
    /// A lookup table for the finished picture's colours. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub color_grading: Option<ColorGrading>,
    /// A fade towards the corners. Default: none.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub vignette: Option<Vignette>,
    /// The game's own effects, which run in this order, after the vignette and before the UI.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub effects: Vec<ScreenEffect>,
    /// What the mouse pointer does. Default: free.
    pub cursor: Cursor,
    /// Changes to the window. Default: none.
    pub window: WindowSettings,
    /// Shadows, levels of detail and culling.
    pub quality: Quality,
    /// The volume and pause of each kind of sound. Default: all play, at full volume.
    pub buses: Buses,
    /// How fast the time of particles, shaders and Custom nodes runs; 0 pauses it. Default: 1.
    pub time_scale: f32,
    /// The game's own debug lines, in world space. They are not interpolated.
    pub lines: Vec<Line>,
    /// What the host shows of its own workings. Default: nothing.
    pub debug: Vec<DebugView>,
}

impl Default for Scene {
    fn default() -> Self {
        Scene::new(Camera::default())
    }
}

impl Scene {
    /// An empty, unlit Scene.
    pub fn new(camera: impl Into<Camera>) -> Scene {
        let camera = camera.into();
        let is_2d = crate::scene::camera::framing(&camera).is_some();
        Scene {
            camera,
            nodes: crate::memory::vec_pool::root(),
            queries: Vec::new(),
            ui: Vec::new(),
            sky: Sky::NONE,
            clear_color: Color::BLACK,
            fog: None,
            bloom: None,
            exposure: 1.0,
            tone_map: if is_2d { ToneMap::None } else { ToneMap::default() },
            baked_light: None,
            ambient_occlusion: None,
            depth_of_field: None,
            color_grading: None,
            vignette: None,
            effects: Vec::new(),
            cursor: Cursor::default(),
            window: WindowSettings::default(),
            extra_cameras: Vec::new(),
            quality: Quality::default(),
            buses: Buses::default(),
            time_scale: 1.0,
            lines: Vec::new(),
            debug: Vec::new(),
        }
    }

    /// Adds a Node.
    #[inline]
    pub fn with(mut self, node: impl Into<Node>) -> Self {
        self.nodes.push(node.into());
        self
    }

    /// Adds Nodes, reserving room for them at once. An `Option` adds one or none.
    #[inline]
    pub fn with_all(mut self, nodes: impl IntoIterator<Item = impl Into<Node>>) -> Self {
        let nodes = nodes.into_iter();
        // The spare places keep a few more `with` calls from moving a long list.
        self.nodes.reserve(nodes.size_hint().0.saturating_add(16));
        crate::memory::prefetch::extend(&mut self.nodes, nodes.map(Into::into));
        self
    }

    /// Adds a [`Query`](crate::Query) or a [`Query2d`](crate::Query2d) to `queries`.
    pub fn with_query(self, query: impl Into<crate::Query>) -> Self {
        self.with_queries([query])
    }

    /// Adds several to `queries`. An `Option` adds one or none.
    pub fn with_queries(
        mut self,
        queries: impl IntoIterator<Item = impl Into<crate::Query>>,
    ) -> Self {
        self.queries.extend(queries.into_iter().map(Into::into));
        self
    }

    /// Adds to `extra_cameras`.
    pub fn with_extra_camera(mut self, camera: impl Into<Camera>) -> Self {
        self.extra_cameras.push(camera.into());
        self
    }

    /// Adds to `lines`.
    pub fn with_lines(mut self, lines: impl IntoIterator<Item = Line>) -> Self {
        self.lines.extend(lines);
        self
    }

    /// Adds to `debug`.
    pub fn with_debug(mut self, views: impl IntoIterator<Item = DebugView>) -> Self {
        self.debug.extend(views);
        self
    }

    /// Sets `quality`.
    pub fn with_quality(self, quality: Quality) -> Self {
        Scene { quality, ..self }
    }

    /// Sets `buses`.
    pub fn with_buses(self, buses: Buses) -> Self {
        Scene { buses, ..self }
    }

    /// Sets `time_scale`.
    pub fn with_time_scale(self, time_scale: f32) -> Self {
        Scene { time_scale, ..self }
    }

    /// Adds to `ui`. An `Option` adds one or none.
    pub fn with_ui(mut self, ui: impl Into<Option<Ui>>) -> Self {
        self.ui.extend(ui.into());
        self
    }

    /// Sets `sky`.
    pub fn with_sky(self, sky: Sky) -> Self {
        Scene { sky, ..self }
    }

    /// Sets `clear_color`.
    pub fn with_clear_color(self, clear_color: Color) -> Self {
        Scene { clear_color, ..self }
    }

    /// Sets `fog`.
    pub fn with_fog(self, fog: impl Into<Option<Fog>>) -> Self {
        Scene { fog: fog.into(), ..self }
    }

    /// Sets `bloom`.
    pub fn with_bloom(self, bloom: impl Into<Option<Bloom>>) -> Self {
        Scene { bloom: bloom.into(), ..self }
    }

    /// Sets `exposure`.
    pub fn with_exposure(self, exposure: f32) -> Self {
        Scene { exposure, ..self }
    }

    /// Sets `tone_map`.
    pub fn with_tone_map(self, tone_map: ToneMap) -> Self {
        Scene { tone_map, ..self }
    }

    /// Sets `baked_light`.
    pub fn with_baked_light(self, baked_light: impl Into<Option<crate::BakedLight>>) -> Self {
        Scene { baked_light: baked_light.into(), ..self }
    }

    /// Sets `ambient_occlusion`.
    pub fn with_ambient_occlusion(
        self,
        ambient_occlusion: impl Into<Option<AmbientOcclusion>>,
    ) -> Self {
        Scene { ambient_occlusion: ambient_occlusion.into(), ..self }
    }

    /// Sets `depth_of_field`.
    pub fn with_depth_of_field(self, depth_of_field: impl Into<Option<DepthOfField>>) -> Self {
        Scene { depth_of_field: depth_of_field.into(), ..self }
    }

    /// Sets `color_grading`.
    pub fn with_color_grading(self, color_grading: impl Into<Option<ColorGrading>>) -> Self {
        Scene { color_grading: color_grading.into(), ..self }
    }

    /// Sets `vignette`.
    pub fn with_vignette(self, vignette: impl Into<Option<Vignette>>) -> Self {
        Scene { vignette: vignette.into(), ..self }
    }

    /// Adds to `effects`. An `Option` adds one or none.
    pub fn with_effect(mut self, effect: impl Into<Option<ScreenEffect>>) -> Self {
        self.effects.extend(effect.into());
        self
    }

    /// Sets `cursor`.
    pub fn with_cursor(self, cursor: Cursor) -> Self {
        Scene { cursor, ..self }
    }

    /// Sets `window`.
    pub fn with_window(self, window: WindowSettings) -> Self {
        Scene { window, ..self }
    }
}

#[cfg(test)]
mod tests {
    use glam::{Quat, Vec3};

    use super::*;
    use crate::{Animation, Id, Mesh};

    fn sample() -> Scene {
        let fox = Draw::new(1, Mesh::named("fox.glb")).with_animation(Animation::new("Run", 0.5));
        Scene::default()
            .with(Light::ambient(Color::WHITE))
            .with(Group::new(1).with_pos(Vec3::X).with(fox))
            .with_all(None::<Draw>)
            .with_ui(Ui::text("score"))
    }

    #[test]
    fn a_scene_can_be_matched_with_slice_patterns() {
        let scene = sample();
        let [Node::Light(_), Node::Group(group)] = &scene.nodes[..] else { panic!("{scene:?}") };
        assert!(matches!(&group.children[..], [Node::Draw(fox)] if fox.id == Id::from(1)));
    }

    #[test]
    fn only_a_3d_scene_is_tone_mapped_by_default() {
        let tone_maps =
            [Scene::default(), Scene::new(crate::Camera2d::default())].map(|it| it.tone_map);
        assert_eq!(tone_maps, [ToneMap::Neutral, ToneMap::None]);
    }

    #[test]
    fn a_scene_survives_serde() {
        let text = serde_json::to_string(&sample()).unwrap();
        assert_eq!(serde_json::from_str::<Scene>(&text).unwrap(), sample());
    }

    #[test]
    fn a_rare_field_set_to_its_default_changes_nothing() {
        assert_eq!(Draw::default().with_scale_rot(Quat::IDENTITY), Draw::default());
    }

    #[test]
    fn a_tree_nested_far_past_the_limit_is_freed_without_overflowing_the_stack() {
        let deep = (0..200_000).fold(Group::new(0), |inner, _| Group::new(0).with(inner));
        assert_eq!(deep.children.len(), 1);
        let deep = (0..200_000).fold(Shared::default(), |inner, _| Shared::new([inner]));
        assert_eq!(deep.nodes().len(), 1);
    }
}
