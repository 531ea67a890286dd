//! The plain values that a kineo game and its host exchange.
//!
//! Nothing here does I/O, starts a thread or keeps state that outlasts a call. Games use these
//! types through the `kineo` crate, which re-exports them one by one. Free functions, and types
//! that `kineo` leaves out, are for the engine's own crates and may change in any release.
//!
//! - `game`: the [`Game`] trait, its settings, and the Commands that it gives the host.
//! - `input`: keys, the mouse and gamepads, as one step sees them.
//! - `scene`: the [`Scene`], and its 3D Nodes and settings. `scene2d` has the 2D ones.
//! - `ui`, `audio`, `collision` and `animation`: the parts of a Scene for each of those subjects.
//! - `text`: words with runs of colour and font, their markup, and their translations.
//! - `asset`: the ids of assets, and the Manifest that describes a loaded Pack.
//! - `motion`: easing, tweens, timers, and cameras that follow and shake.
//! - `math`: poses, bounding boxes, colours and 2D transforms.
//! - `serial`: any serde value as bytes or as a hash, and the type register.
//! - `memory`: prefetching and list reuse, for large Scenes.

pub mod animation;
pub mod asset;
pub mod audio;
pub mod collision;
pub mod game;
pub mod input;
pub mod math;
pub mod memory;
pub mod motion;
pub mod scene;
pub mod scene2d;
pub mod serial;
pub mod text;
pub mod ui;

pub use animation::animator::Animator;
pub use animation::layer::AnimationLayer;
pub use animation::modifier::{JointOverride, LookAt, TwoBoneIk};
pub use animation::root_motion::RootMotion;
pub use animation::{Animation, Clip};
pub use asset::BakedLight;
pub use asset::manifest::{
    AssetError, AssetErrorKind, ClipInfo, ImageInfo, Manifest, MeshInfo, NodeInfo,
};
pub use asset::procedural::{ImageData, MeshData};
pub use asset::{Font, Image, Mesh, Shader, Sound};
pub use audio::bus::{Bus, Buses};
pub use audio::reverb::Reverb;
pub use audio::sound::{Play, SoundInfo, Speaker};
pub use collision::{Character, Character2d, Collider, Collider2d, Colliders, Contact, Contact2d};
pub use collision::{Hit, Hit2d, Query, Query2d, QueryResults, Role, Shape, Shape2d};
pub use game::Game;
pub use game::audit::Audit;
pub use game::command::{Asset, Command};
pub use game::config::Config;
pub use game::launch::Launch;
pub use game::rng::Rng;
pub use game::save::{Savable, SaveError, SaveErrorKind, Saves, Slot};
pub use game::warning::{Warning, Warnings};
pub use input::Input;
pub use input::actions::Actions;
pub use input::key::{Button, Key, MouseButton};
pub use input::names::{ButtonNames, PadBrand};
pub use input::pad::{Pad, PadButton};
pub use input::rumble::Rumble;
pub use input::touch::Touch;
pub use math::bounds::{Bounds, Bounds2d};
pub use math::color::Color;
pub use math::insets::Insets;
pub use math::pose::Pose;
pub use math::transform2d::Transform2d;
pub use motion::ease::Ease;
pub use motion::follow::FollowCamera2d;
pub use motion::shake::Shake;
pub use motion::timer::{Cooldown, Timer};
pub use motion::tween::Tween;
pub use motion::tweenable::Tweenable;
pub use scene::camera::{Camera, Ray};
pub use scene::custom::{Custom, CustomNode, Rendering, Update};
pub use scene::debug::{DebugView, Line};
pub use scene::draw::Draw;
pub use scene::effects::{AmbientOcclusion, ColorGrading, DepthOfField, ScreenEffect, Vignette};
pub use scene::emitter::Emitter;
pub use scene::forms::{Billboard, Outline};
pub use scene::group::Group;
pub use scene::id::Id;
pub use scene::instances::{Instance, Instances};
pub use scene::light::{Light, LightKind};
pub use scene::material::{AlphaMode, DepthTest, Material};
pub use scene::post_settings::{Bloom, Fog, ToneMap};
pub use scene::quality::{Pass, Quality};
pub use scene::shared::Shared;
pub use scene::sky::Sky;
pub use scene::window::{Cursor, WindowSettings};
pub use scene::{Node, Scene};
pub use scene2d::aseprite::{Aseprite, AsepriteSlice, AsepriteTag};
pub use scene2d::camera::Camera2d;
pub use scene2d::emitter::Emitter2d;
pub use scene2d::instances::{Instance2d, Instances2d};
pub use scene2d::light::{Light2d, LightKind2d};
pub use scene2d::properties::Properties;
pub use scene2d::sheet::{Region, SpriteClip, SpriteSheet};
pub use scene2d::sprite::{Blend, LineCap, LineJoin, Sprite};
pub use scene2d::sprite_animator::{SpriteAnimation, SpriteAnimator};
pub use scene2d::tiled::{IntGrid, MapLayer, MapObject, MapWorld, ObjectShape, TiledMap};
pub use scene2d::tilemap::{Grid, Stagger, Terrain, Tile, TileMap, TileShape, Tileset};
pub use text::markup::Markup;
pub use text::translations::{Argument, Message, Translations};
pub use text::{Text, ToText};
pub use ui::event::{UiDrag, UiEvent};
pub use ui::theme::{Skin, Theme, ThemePart};
pub use ui::{Align, Anchor, Ui};
