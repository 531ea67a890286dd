//! The plain values that a kineo game and its host exchange.
//!
//! Nothing here does I/O, starts a thread or keeps state that outlasts a call. Games use these types
//! through the `kineo` crate, which re-exports them one by one. Free functions, and types that
//! `kineo` leaves out, are for the engine's own crates and may change in any release.
//!
//! Most modules hold the value that they are named for. The others:
//!
//! - `encoding` writes any serde value as bytes, and `digest` hashes one.
//! - `register` finds a game's own types by the names that stored values carry.
//! - `spare` lends emptied lists to `view`, `rare` keeps seldom-set fields out of a Node, and
//!   `cache` asks for memory ahead.
//! - `labels` names buttons for players, and `finite` names the field that holds a NaN.

pub mod animation;
pub mod asset;
pub mod audio;
pub mod collision;
pub mod game;
pub mod input;
pub mod math;
pub mod memory;
pub mod scene;
pub mod scene2d;
pub mod serial;
pub mod ui;

pub use animation::animator::Animator;
pub use animation::{Animation, Clip};
pub use asset::manifest::{
    AssetError, AssetErrorKind, ClipInfo, ImageInfo, Manifest, MeshInfo, NodeInfo,
};
pub use asset::procedural::{ImageData, MeshData};
pub use asset::{Font, Image, Mesh, Shader, Sound};
pub use audio::bus::{Bus, Buses};
pub use audio::sound::{Play, SoundInfo, Speaker};
pub use collision::{Character, Character2d, Collider, Collider2d, Colliders, Contact, Contact2d};
pub use collision::{Hit, Hit2d, Query, Query2d, QueryResults, Role, Shape, Shape2d};
pub use game::Game;
pub use game::command::{Asset, Command};
pub use game::config::Config;
pub use game::launch::Launch;
pub use game::rng::Rng;
pub use game::save::{Savable, SaveError, SaveErrorKind, Saves, Slot};
pub use game::warning::{Warning, Warnings};
pub use input::Input;
pub use input::actions::Actions;
pub use input::key::{Button, Key, MouseButton};
pub use input::pad::{Pad, PadButton};
pub use input::rumble::Rumble;
pub use math::bounds::{Bounds, Bounds2d};
pub use math::color::Color;
pub use math::pose::Pose;
pub use math::transform2d::Transform2d;
pub use scene::camera::{Camera, Ray};
pub use scene::custom::{Custom, CustomNode, Rendering, Update};
pub use scene::debug::{DebugView, Line};
pub use scene::draw::Draw;
pub use scene::emitter::Emitter;
pub use scene::group::Group;
pub use scene::id::Id;
pub use scene::light::{Light, LightKind};
pub use scene::material::{AlphaMode, Material};
pub use scene::post_settings::{Bloom, Fog, ToneMap};
pub use scene::quality::{Pass, Quality};
pub use scene::shared::Shared;
pub use scene::sky::Sky;
pub use scene::window::{Cursor, WindowSettings};
pub use scene::{Node, Scene};
pub use scene2d::camera::Camera2d;
pub use scene2d::emitter::Emitter2d;
pub use scene2d::light::{Light2d, LightKind2d};
pub use scene2d::properties::Properties;
pub use scene2d::sheet::{Region, SpriteClip, SpriteSheet};
pub use scene2d::sprite::{Blend, Sprite};
pub use scene2d::tiled::{MapLayer, MapObject, ObjectShape, TiledMap};
pub use scene2d::tilemap::{Grid, Stagger, Tile, TileMap, TileShape, Tileset};
pub use ui::event::UiEvent;
pub use ui::{Align, Anchor, Ui};
