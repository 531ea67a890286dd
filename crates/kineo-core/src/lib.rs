//! The plain values that a kineo game and its host exchange.
//!
//! Nothing here does I/O, starts a thread or keeps a mutable global. Games use these types
//! through the `kineo` crate, which re-exports them one by one. Free functions, and types that
//! `kineo` leaves out, are for the engine's own crates and may change in any release.

pub mod animation;
pub mod animator;
pub mod asset;
pub mod bounds;
pub mod camera;
pub mod color;
pub mod command;
pub mod config;
pub mod custom;
pub mod debug;
pub mod draw;
pub mod game;
pub mod group;
pub mod id;
pub mod input;
pub mod key;
pub mod launch;
pub mod light;
pub mod look;
pub mod made;
pub mod manifest;
pub mod material;
pub mod pose;
pub mod quality;
pub mod query;
pub mod register;
pub mod rng;
pub mod scene;
pub mod shared;
pub mod sky;
pub mod ui;
pub mod warning;
pub mod window;

pub use animation::{Animation, Clip};
pub use animator::Animator;
pub use asset::{Font, Image, Mesh, Shader, Sound};
pub use bounds::Bounds;
pub use camera::{Camera, Ray};
pub use color::Color;
pub use command::{Asset, Command, Play};
pub use config::Config;
pub use custom::{Custom, CustomNode, Rendering, Update};
pub use debug::{DebugView, Line};
pub use draw::Draw;
pub use game::Game;
pub use group::Group;
pub use id::Id;
pub use input::Input;
pub use key::{Button, Key, MouseButton};
pub use launch::Launch;
pub use light::{Light, LightKind};
pub use look::{Bloom, Fog, ToneMap};
pub use made::{ImageData, MeshData};
pub use manifest::{AssetError, AssetErrorKind, ClipInfo, ImageInfo, Manifest, MeshInfo, NodeInfo};
pub use material::{AlphaMode, Material};
pub use pose::Pose;
pub use quality::{Pass, Quality};
pub use query::QueryResults;
pub use rng::Rng;
pub use scene::{Node, Scene};
pub use shared::Shared;
pub use sky::Sky;
pub use ui::{Align, Anchor, Ui};
pub use warning::{Warning, Warnings};
pub use window::{Cursor, WindowSettings};
