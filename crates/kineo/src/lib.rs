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

pub use kineo_core::collision::{
    Character, Character2d, Collider, Collider2d, Colliders, Contact, Contact2d, Hit, Hit2d, Query,
    Query2d, Role, Shape, Shape2d,
};
pub use kineo_core::{
    Actions, Align, AlphaMode, Anchor, Animation, Animator, Asset, AssetError, AssetErrorKind,
    Blend, Bloom, Bounds, Bounds2d, Bus, Buses, Button, Camera, Camera2d, Clip, ClipInfo, Color,
    Command, Config, Cursor, Custom, CustomNode, DebugView, Draw, Emitter, Emitter2d, Fog, Font,
    Game, Grid, Group, Id, Image, ImageData, ImageInfo, Input, Insets, Key, Launch, Light, Light2d,
    LightKind, LightKind2d, Line, LineCap, LineJoin, Manifest, MapLayer, MapObject, Material, Mesh,
    MeshData, MeshInfo, MouseButton, Node, NodeInfo, ObjectShape, Pad, PadButton, Pass, Play, Pose,
    Properties, Quality, QueryResults, Ray, Region, Rendering, Rng, Rumble, Savable, SaveError,
    SaveErrorKind, Saves, Scene, Shader, Shared, Sky, Slot, Sound, SoundInfo, Speaker, Sprite,
    SpriteClip, SpriteSheet, Stagger, Terrain, Tile, TileMap, TileShape, TiledMap, Tileset,
    ToneMap, Touch, Transform2d, Ui, UiEvent, Update, Warning, WindowSettings,
};
pub use kineo_core::{
    AmbientOcclusion, BakedLight, Billboard, ColorGrading, DepthOfField, DepthTest, Outline,
    ScreenEffect, Vignette,
};
pub use kineo_core::{AnimationLayer, JointOverride, LookAt, RootMotion, TwoBoneIk};
pub use kineo_core::{
    Argument, ButtonNames, Markup, Message, PadBrand, Skin, Text, Theme, ThemePart, ToText,
    Translations, UiDrag,
};
pub use kineo_core::{
    Aseprite, AsepriteSlice, AsepriteTag, IntGrid, MapWorld, SpriteAnimation, SpriteAnimator,
};
pub use kineo_core::{Audit, register_custom};
pub use kineo_core::{Cooldown, Ease, FollowCamera2d, Reverb, Shake, Timer, Tween, Tweenable};
pub use kineo_core::{Instance, Instance2d, Instances, Instances2d};
pub use kineo_graph::builtin::{
    Camera2dBehaviour, CameraBehaviour, Collider2dBehaviour, ColliderBehaviour, ColliderShape,
    ColliderShape2d, DrawSettings, Emitter2dBehaviour, EmitterBehaviour, EmitterSheet,
    FlipbookBehaviour, Light2dBehaviour, LightBehaviour, MaterialSettings, MeshBehaviour,
    PrefabBehaviour, SpeakerBehaviour, SpriteBehaviour, TileMapBehaviour, TileSheet,
};
pub use kineo_graph::{
    Behaviour, Container, ContainerKind, CustomContainer, Entity, Event, EventKind, Graph,
    GraphError, GraphErrorKind, Handle, Hook, InstanceId, Part, Step, Transform, View,
    register_behaviour, register_container,
};
#[cfg(feature = "host")]
pub use kineo_host::{Error, ErrorKind};
#[cfg(feature = "nav")]
pub use kineo_nav::{
    Agent, Agent2d, AgentStatus, Crowd, Crowd2d, FlowField, NavError, NavGrid, NavLink, NavLink2d,
    NavMesh, NavMesh2d, NavPath, NavPath2d, NavSettings,
};
#[cfg(feature = "net")]
pub use kineo_net::{Match, Online, Peer, PeerState, Player, Players, RoomStatus, room_code};
#[cfg(feature = "physics")]
pub use {
    kineo_graph::builtin::{RigidBody2dBehaviour, RigidBodyBehaviour},
    kineo_physics::{
        BodyContact, BodyContact2d, Joint, Joint2d, Physics, Physics2d, RigidBody, RigidBody2d,
        Wheel, Wheel2d,
    },
};

/// All that most games need, in one import.
pub mod prelude {
    #[doc(no_inline)]
    pub use crate::math::{IVec2, Quat, Vec2, Vec3, ivec2, vec2, vec3, vec4};
    #[doc(no_inline)]
    pub use crate::{
        Actions, Align, AlphaMode, Anchor, Animation, Animator, Asset, Audit, Behaviour, Blend,
        Bloom, Bounds, Bounds2d, Bus, Buses, Button, Camera, Camera2d, Camera2dBehaviour,
        CameraBehaviour, Character, Character2d, Clip, ClipInfo, Collider, Collider2d,
        Collider2dBehaviour, ColliderBehaviour, ColliderShape, ColliderShape2d, Colliders, Color,
        Command, Config, Contact, Contact2d, ContainerKind, Cursor, Custom, CustomNode, DebugView,
        Draw, Emitter, Emitter2d, Emitter2dBehaviour, EmitterBehaviour, Entity, FlipbookBehaviour,
        Fog, Font, Game, Graph, GraphError, Grid, Group, Handle, Hit, Hit2d, Hook, Id, Image,
        ImageData, Input, Insets, Instance, Instance2d, InstanceId, Instances, Instances2d, Key,
        Launch, Light, Light2d, Light2dBehaviour, LightBehaviour, LightKind, LightKind2d, Line,
        LineCap, LineJoin, Manifest, MapLayer, MapObject, Material, Mesh, MeshBehaviour, MeshData,
        MeshInfo, MouseButton, Node, NodeInfo, ObjectShape, Pad, PadButton, Part, Pass, Play, Pose,
        PrefabBehaviour, Properties, Quality, Query, Query2d, QueryResults, Ray, Region, Rendering,
        Rng, Role, Rumble, Saves, Scene, Shader, Shape, Shape2d, Shared, Sky, Slot, Sound, Speaker,
        SpeakerBehaviour, Sprite, SpriteBehaviour, SpriteClip, SpriteSheet, Stagger, Step, Terrain,
        Tile, TileMap, TileMapBehaviour, TileShape, TiledMap, Tileset, ToneMap, Touch, Transform,
        Transform2d, Ui, UiEvent, Update, View, WindowSettings, register_behaviour,
    };
    #[cfg(feature = "nav")]
    #[doc(no_inline)]
    pub use crate::{
        Agent, Agent2d, AgentStatus, Crowd, Crowd2d, FlowField, NavGrid, NavLink, NavLink2d,
        NavMesh, NavMesh2d, NavPath, NavPath2d, NavSettings,
    };
    #[doc(no_inline)]
    pub use crate::{
        AmbientOcclusion, BakedLight, Billboard, ColorGrading, DepthOfField, DepthTest, Outline,
        ScreenEffect, Vignette,
    };
    #[doc(no_inline)]
    pub use crate::{AnimationLayer, JointOverride, LookAt, RootMotion, TwoBoneIk};
    pub use crate::{Aseprite, IntGrid, MapWorld, SpriteAnimation, SpriteAnimator};
    #[cfg(feature = "physics")]
    #[doc(no_inline)]
    pub use crate::{
        BodyContact, BodyContact2d, Joint, Joint2d, Physics, Physics2d, RigidBody, RigidBody2d,
        RigidBody2dBehaviour, RigidBodyBehaviour, Wheel, Wheel2d,
    };
    #[doc(no_inline)]
    pub use crate::{
        ButtonNames, Markup, PadBrand, Skin, Text, Theme, ThemePart, Translations, UiDrag,
    };
    pub use crate::{Cooldown, Ease, FollowCamera2d, Reverb, Shake, Timer, Tween};
    #[cfg(feature = "net")]
    #[doc(no_inline)]
    pub use crate::{Match, Online, PeerState, Players, RoomStatus};
}

/// Runs games and draws Scenes in tests, without a window.
#[cfg(feature = "host")]
pub mod testing {
    #[cfg(feature = "net")]
    pub use kineo_host::testing::Network;
    #[cfg(not(target_family = "wasm"))]
    pub use kineo_host::testing::{Exploration, Explorer, Finding, FindingKind};
    pub use kineo_host::testing::{Harness, Mix, Picture, Stats, answer, manifest, render};
    pub use kineo_stage::inspect::{CameraView, Frame, ShadowView};
}

/// Runs a game as the command line says: in a window, or with `--headless` without one.
///
/// Call it once, from `main`. The exit code is 0 for success, 1 for a fault in the input or the
/// run, and 2 for wrong usage.
#[cfg(feature = "host")]
pub fn run<G: Game>() -> std::process::ExitCode {
    #[cfg(feature = "dev")]
    if let Some(code) = kineo_editor::run_if_asked(kineo_host::Build::of::<G>()) {
        return code;
    }
    // A page has no play tester, and so no need of the code that reads a whole Model.
    #[cfg(target_family = "wasm")]
    return kineo_host::run(kineo_host::Entry::of::<G>());
    #[cfg(not(target_family = "wasm"))]
    kineo_host::run(kineo_host::Build::of::<G>())
}

/// Names the Model in a game's `lib.rs`, so that `kineo dev` can reload the game's code.
///
/// In every other build it only checks that the type is a [`Game`].
#[macro_export]
macro_rules! reloadable {
    ($game:ty) => {
        #[allow(unexpected_cfgs)]
        const _: fn(&$crate::Config) -> $crate::Launch = {
            #[cfg(kineo_reload)]
            #[unsafe(no_mangle)]
            fn kineo_build() -> $crate::__Build {
                $crate::__Build::of::<$game>()
            }
            #[cfg(kineo_reload)]
            #[unsafe(no_mangle)]
            fn kineo_types() -> $crate::__Types {
                $crate::__Types::linked()
            }
            <$game as $crate::Game>::launch
        };
    };
}

/// For [`reloadable!`] alone.
#[cfg(feature = "dev")]
#[doc(hidden)]
pub use {kineo_graph::editing::Types as __Types, kineo_host::Build as __Build};
