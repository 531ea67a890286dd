//! A 2D and 3D game engine in which a game is five pure calls over one value.
//!
//! Implement [`Game`] for your Model, and hand it to [`run`]. `view` returns a [`Scene`], a plain
//! value; the host pairs it with the last one, interpolates, culls and draws. [`testing`] runs
//! the same game without a window.
//!
//! Units: +y is up, the axes are right-handed, time is in seconds, angles are in radians (in
//! 2D, degrees clockwise), and colours are linear.
//!
//! ```no_run
//! use kineo::prelude::*;
//! use serde::{Deserialize, Serialize};
//!
//! #[derive(Clone, Serialize, Deserialize)]
//! struct Spinner {
//!     angle: f32,
//! }
//!
//! impl Game for Spinner {
//!     fn init(_: &Config) -> (Self, Vec<Command>) {
//!         (Spinner { angle: 0.0 }, vec![])
//!     }
//!
//!     fn step(&mut self, _: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
//!         self.angle += dt;
//!         vec![]
//!     }
//!
//!     fn view(&self) -> Scene {
//!         Scene::new(Camera::look_at(vec3(0.0, 1.5, 3.0), Vec3::ZERO))
//!             .with(Light::sun(vec3(-1.0, -2.0, -1.5), Color::gray(3.0)))
//!             .with(Draw::new(1, Mesh::CUBE).with_rot(Quat::from_rotation_y(self.angle)))
//!     }
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     kineo::run::<Spinner>()
//! }
//! ```

#[cfg(doctest)]
mod manual;
pub mod math;

pub use kineo_core::collision::{Character, Character2d, Collider, Collider2d, Colliders, Query};
pub use kineo_core::collision::{Contact, Contact2d, Hit, Hit2d, Role, Shape, Shape2d};
pub use kineo_core::register_custom;
pub use kineo_core::{Actions, Pad, PadButton, Rumble, UiEvent};
pub use kineo_core::{
    Align, AlphaMode, Anchor, Animation, Animator, Asset, AssetError, AssetErrorKind, Bloom,
    Bounds, Button, Camera, Clip, ClipInfo, Color, Command, Config, Cursor, Custom, CustomNode,
    DebugView, Draw, Emitter, Fog, Font, Game, Group, Id, Image, ImageData, ImageInfo, Input, Key,
    Launch, Light, LightKind, Line, Manifest, Material, Mesh, MeshData, MeshInfo, MouseButton,
    Node, NodeInfo, Pass, Play, Pose, Quality, QueryResults, Ray, Rendering, Rng, Scene, Shader,
    Shared, Sky, Sound, ToneMap, Ui, Update, Warning, WindowSettings,
};
pub use kineo_core::{
    Blend, Camera2d, Light2d, LightKind2d, Region, Sprite, SpriteClip, SpriteSheet, Transform2d,
};
pub use kineo_core::{Bus, Buses, SaveError, SaveErrorKind, Saves, Slot, SoundInfo, Speaker};
pub use kineo_core::{
    Grid, MapLayer, MapObject, ObjectShape, Properties, Stagger, Tile, TileMap, TileShape,
    TiledMap, Tileset,
};
pub use kineo_graph::builtin::{
    Camera2dBehaviour, CameraBehaviour, Collider2dBehaviour, ColliderBehaviour, ColliderShape,
    ColliderShape2d, EmitterBehaviour, FlipbookBehaviour, Light2dBehaviour, LightBehaviour,
    MaterialSettings, MeshBehaviour, PrefabBehaviour, SpeakerBehaviour, SpriteBehaviour,
    TileMapBehaviour, TileSheet,
};
pub use kineo_graph::{
    Behaviour, Container, ContainerKind, CustomContainer, Entity, Event, EventKind, Graph,
    GraphError, GraphErrorKind, Handle, Hook, InstanceId, Part, Step, Transform, View,
    register_behaviour, register_container,
};
#[cfg(feature = "host")]
pub use kineo_host::{Error, ErrorKind};

/// All that most games need, in one import.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::math::{IVec2, Quat, Vec2, Vec3, ivec2, vec2, vec3, vec4};
    #[doc(no_inline)]
    pub use crate::{Actions, Pad, PadButton, Rumble, UiEvent};
    #[doc(no_inline)]
    pub use crate::{
        Align, AlphaMode, Anchor, Animation, Animator, Asset, Bloom, Bounds, Button, Camera, Clip,
        ClipInfo, Color, Command, Config, Cursor, Custom, CustomNode, DebugView, Draw, Emitter,
        Fog, Font, Game, Group, Id, Image, ImageData, Input, Key, Launch, Light, Line, Manifest,
        Material, Mesh, MeshData, MeshInfo, MouseButton, Node, NodeInfo, Pass, Play, Pose, Quality,
        QueryResults, Ray, Rendering, Rng, Scene, Shader, Shared, Sky, Sound, ToneMap, Ui, Update,
        WindowSettings,
    };
    #[doc(no_inline)]
    pub use crate::{
        Behaviour, Camera2dBehaviour, CameraBehaviour, Collider2dBehaviour, ColliderBehaviour,
        ColliderShape, ColliderShape2d, ContainerKind, EmitterBehaviour, Entity, Graph, GraphError,
        Handle, Hook, InstanceId, Light2dBehaviour, LightBehaviour, MeshBehaviour, Part,
        SpeakerBehaviour, SpriteBehaviour, Step, TileMapBehaviour, Transform, View,
        register_behaviour,
    };
    #[doc(no_inline)]
    pub use crate::{
        Blend, Camera2d, Light2d, Region, Sprite, SpriteClip, SpriteSheet, Transform2d,
    };
    #[doc(no_inline)]
    pub use crate::{Bus, Buses, Saves, Slot, Speaker};
    #[doc(no_inline)]
    pub use crate::{Character, Character2d, Collider, Collider2d, Colliders, Query};
    #[doc(no_inline)]
    pub use crate::{Contact, Contact2d, Hit, Hit2d, Role, Shape, Shape2d};
    #[doc(no_inline)]
    pub use crate::{
        Grid, MapLayer, MapObject, ObjectShape, Properties, Stagger, Tile, TileMap, TileShape,
        TiledMap, Tileset,
    };
}

/// Runs games and draws Scenes in tests, without a window.
#[cfg(feature = "host")]
pub mod testing {
    pub use kineo_host::testing::{Harness, Mix, Picture, Stats, answer, manifest, render};
    pub use kineo_stage::inspect::{Frame, ShadowView, View};
}

/// Runs a game as the command line says: in a window, or with `--headless` without one.
///
/// Call it once, from `main`. The exit code is 0 for success, 1 for a fault in the input or the
/// run, and 2 for wrong usage.
#[cfg(feature = "host")]
pub fn run<G: Game>() -> std::process::ExitCode {
    kineo_host::run(kineo_host::Entry::of::<G>())
}
