//! All of `kineo` that needs no host. Depend on `kineo`, which re-exports it.
//!
//! It is a crate of its own so that `kineo dev` can build a game's library against it alone. The
//! compiler and the linker then read a seventh of the libraries at each reload.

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

/// Declares the prelude. `kineo` declares its own, as rustdoc would give each item of a re-exported
/// one a second page.
#[doc(hidden)]
#[macro_export]
#[allow(clippy::crate_in_macro_def, reason = "it names the items of the crate that calls it")]
macro_rules! __prelude {
    () => {
        /// All that most games need, in one import.
        pub mod prelude {
            #[doc(no_inline)]
            pub use crate::math::{IVec2, Quat, Vec2, Vec3, ivec2, vec2, vec3, vec4};
            #[doc(no_inline)]
            pub use crate::{
                Actions, Align, AlphaMode, Anchor, Animation, Animator, Asset, Audit, Behaviour,
                Blend, Bloom, Bounds, Bounds2d, Bus, Buses, Button, Camera, Camera2d,
                Camera2dBehaviour, CameraBehaviour, Character, Character2d, Clip, ClipInfo,
                Collider, Collider2d, Collider2dBehaviour, ColliderBehaviour, ColliderShape,
                ColliderShape2d, Colliders, Color, Command, Config, Contact, Contact2d,
                ContainerKind, Cursor, Custom, CustomNode, DebugView, Draw, Emitter, Emitter2d,
                Emitter2dBehaviour, EmitterBehaviour, Entity, FlipbookBehaviour, Fog, Font, Game,
                Graph, GraphError, Grid, Group, Handle, Hit, Hit2d, Hook, Id, Image, ImageData,
                Input, Insets, Instance, Instance2d, InstanceId, Instances, Instances2d, Key,
                Launch, Light, Light2d, Light2dBehaviour, LightBehaviour, LightKind, LightKind2d,
                Line, LineCap, LineJoin, Manifest, MapLayer, MapObject, Material, Mesh,
                MeshBehaviour, MeshData, MeshInfo, MouseButton, Node, NodeInfo, ObjectShape, Pad,
                PadButton, Part, Pass, Play, Pose, PrefabBehaviour, Properties, Quality, Query,
                Query2d, QueryResults, Ray, Region, Rendering, Rng, Role, Rumble, Saves, Scene,
                Shader, Shape, Shape2d, Shared, Sky, Slot, Sound, Speaker, SpeakerBehaviour,
                Sprite, SpriteBehaviour, SpriteClip, SpriteSheet, Stagger, Step, Terrain, Tile,
                TileMap, TileMapBehaviour, TileShape, TiledMap, Tileset, ToneMap, Touch, Transform,
                Transform2d, Ui, UiEvent, Update, View, WindowSettings, register_behaviour,
            };
            #[cfg(feature = "nav")]
            #[doc(no_inline)]
            pub use crate::{
                Agent, Agent2d, AgentStatus, Crowd, Crowd2d, FlowField, NavGrid, NavLink,
                NavLink2d, NavMesh, NavMesh2d, NavPath, NavPath2d, NavSettings,
            };
            #[doc(no_inline)]
            pub use crate::{
                AmbientOcclusion, BakedLight, Billboard, ColorGrading, DepthOfField, DepthTest,
                Outline, ScreenEffect, Vignette,
            };
            #[doc(no_inline)]
            pub use crate::{AnimationLayer, JointOverride, LookAt, RootMotion, TwoBoneIk};
            pub use crate::{Aseprite, IntGrid, MapWorld, SpriteAnimation, SpriteAnimator};
            #[cfg(feature = "physics")]
            #[doc(no_inline)]
            pub use crate::{
                BodyContact, BodyContact2d, Joint, Joint2d, Physics, Physics2d, RigidBody,
                RigidBody2d, RigidBody2dBehaviour, RigidBodyBehaviour, Wheel, Wheel2d,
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
    };
}

__prelude!();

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
            fn kineo_build() -> $crate::__reload::Build {
                $crate::__reload::Build::of::<$game>()
            }
            #[cfg(kineo_reload)]
            #[unsafe(no_mangle)]
            fn kineo_types() -> $crate::__reload::Types {
                $crate::__reload::Types::linked()
            }
            <$game as $crate::Game>::launch
        };
    };
}

/// For [`reloadable!`] alone.
#[doc(hidden)]
pub mod __reload {
    pub use kineo_core::game::program::Build;
    pub use kineo_graph::editing::Types;
}
