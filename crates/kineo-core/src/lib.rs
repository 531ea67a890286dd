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

pub mod actions;
pub mod animation;
pub mod animator;
pub mod asset;
pub mod bounds;
pub mod bus;
pub mod cache;
pub mod camera;
pub mod camera2d;
pub mod collision;
pub mod color;
pub mod command;
pub mod config;
pub mod custom;
pub mod debug;
pub mod digest;
pub mod draw;
pub mod emitter;
mod emitter2d;
pub mod encoding;
pub mod finite;
pub mod game;
pub mod group;
pub mod id;
pub mod input;
pub mod key;
mod labels;
pub mod launch;
pub mod light;
pub mod light2d;
pub mod limit;
pub mod look;
pub mod made;
pub mod manifest;
pub mod material;
pub mod misspelt;
mod nesting;
pub mod pad;
pub mod pose;
pub mod properties;
pub mod quality;
mod rare;
pub mod register;
pub mod rng;
mod rumble;
pub mod save;
pub mod scene;
pub mod shared;
pub mod sheet;
pub mod sky;
pub mod sound;
pub mod spare;
pub mod sprite;
pub mod tiled;
pub mod tilemap;
pub mod transform2d;
pub mod ui;
pub mod ui_event;
pub mod warning;
pub mod widget;
pub mod window;

pub use actions::Actions;
pub use animation::{Animation, Clip};
pub use animator::Animator;
pub use asset::{Font, Image, Mesh, Shader, Sound};
pub use bounds::{Bounds, Bounds2d};
pub use bus::{Bus, Buses};
pub use camera::{Camera, Ray};
pub use camera2d::Camera2d;
pub use collision::{Character, Character2d, Collider, Collider2d, Colliders, Contact, Contact2d};
pub use collision::{Hit, Hit2d, Query, Query2d, QueryResults, Role, Shape, Shape2d};
pub use color::Color;
pub use command::{Asset, Command};
pub use config::Config;
pub use custom::{Custom, CustomNode, Rendering, Update};
pub use debug::{DebugView, Line};
pub use draw::Draw;
pub use emitter::Emitter;
pub use emitter2d::Emitter2d;
pub use game::Game;
pub use group::Group;
pub use id::Id;
pub use input::Input;
pub use key::{Button, Key, MouseButton};
pub use launch::Launch;
pub use light::{Light, LightKind};
pub use light2d::{Light2d, LightKind2d};
pub use look::{Bloom, Fog, ToneMap};
pub use made::{ImageData, MeshData};
pub use manifest::{AssetError, AssetErrorKind, ClipInfo, ImageInfo, Manifest, MeshInfo, NodeInfo};
pub use material::{AlphaMode, Material};
pub use pad::{Pad, PadButton};
pub use pose::Pose;
pub use properties::Properties;
pub use quality::{Pass, Quality};
pub use rng::Rng;
pub use rumble::Rumble;
pub use save::{Savable, SaveError, SaveErrorKind, Saves, Slot};
pub use scene::{Node, Scene};
pub use shared::Shared;
pub use sheet::{Region, SpriteClip, SpriteSheet};
pub use sky::Sky;
pub use sound::{Play, SoundInfo, Speaker};
pub use sprite::{Blend, Sprite};
pub use tiled::{MapLayer, MapObject, ObjectShape, TiledMap};
pub use tilemap::{Grid, Stagger, Tile, TileMap, TileShape, Tileset};
pub use transform2d::Transform2d;
pub use ui::{Align, Anchor, Ui};
pub use ui_event::UiEvent;
pub use warning::{Warning, Warnings};
pub use window::{Cursor, WindowSettings};
