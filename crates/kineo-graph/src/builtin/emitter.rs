//! Gives off particles, in space and in the plane.

use std::f32::consts::PI;

use glam::{Vec2, Vec3};
use kineo_core::serial::is_default;
use kineo_core::{Color, Emitter, Emitter2d, Id, Image, Mesh, SpriteSheet};

use super::{named, with};
use crate::{Behaviour, View};

settings! {
    /// An Emitter at its entity. Each setting is as the Emitter's builder of its name says.
    EmitterBehaviour {
        /// Particles a second. Default: 0.
        rate: f32 = 0.0, with_rate(f32);
        /// A counter, and the particles for each rise of it. Default: none.
        bursts: (u32, u32) = (0, 0), with_bursts((u32, u32));
        /// The least and most seconds that a particle lives. Default: 1 and 1.
        lifetime: (f32, f32) = (1.0, 1.0), with_lifetime((f32, f32));
        /// The size of the box in which they are born. Default: zero.
        area: Vec3 = Vec3::ZERO, with_area(Vec3);
        /// Their velocity at birth. Default: 1 along +y.
        velocity: Vec3 = Vec3::Y, with_velocity(Vec3);
        /// How far their directions may be from that, in radians. Default: π.
        spread: f32 = PI, with_spread(f32);
        /// The least and greatest factor of their velocity. Default: 1 and 1.
        speed: (f32, f32) = (1.0, 1.0), with_speed((f32, f32));
        /// Their acceleration, in world space. Default: zero.
        gravity: Vec3 = Vec3::ZERO, with_gravity(Vec3);
        /// How fast they slow. Default: 0.
        drag: f32 = 0.0, with_drag(f32);
        /// How fast they may turn, in radians a second. Default: 0.
        spin: f32 = 0.0, with_spin(f32);
        /// Up to four widths, from birth to death. Default: 0.2.
        size: Vec<f32> = vec![0.2], with_size(Vec<f32>);
        /// Up to four colours, from birth to death. Default: white, fading out.
        color: Vec<Color> = vec![Color::WHITE, Color::WHITE.with_alpha(0.0)], with_color(Vec<Color>);
        /// What each shows. Default: `""`, a dot.
        image: String = String::new(), with_image(&str);
        /// Whether they add their light to what is behind them. Default: false.
        additive: bool = false, with_additive(bool);
        /// The layers of the cameras that see them. Default: 1.
        camera_layers: u32 = 1, with_camera_layers(u32);
        /// The cells of its image that each plays. Default: all of the image.
        #[serde(skip_serializing_if = "is_default")]
        sheet: Option<EmitterSheet> = None, with_sheet(EmitterSheet);
        /// The seconds of its way that each is lengthened by. Default: 0.
        #[serde(skip_serializing_if = "is_default")]
        stretch: f32 = 0.0, with_stretch(f32);
        /// The distance over which they fade in front of a surface. Default: 0.
        #[serde(skip_serializing_if = "is_default")]
        softness: f32 = 0.0, with_softness(f32);
        /// Whether lights fall on them. Default: only on meshes.
        #[serde(skip_serializing_if = "is_default")]
        lit: Option<bool> = None, with_lit(bool);
        /// The mesh that each is, or `""`.
        #[serde(skip_serializing_if = "is_default")]
        mesh: String = String::new(), with_mesh(&str);
        /// Whether they are joined into a band. Default: false.
        #[serde(skip_serializing_if = "is_default")]
        trail: bool = false, with_trail(bool);
    }
}

settings! {
    /// An Emitter2d at its entity. Each setting is as its builder of that name says.
    Emitter2dBehaviour {
        /// Particles a second. Default: 0.
        rate: f32 = 0.0, with_rate(f32);
        /// A counter, and the particles for each rise of it. Default: none.
        bursts: (u32, u32) = (0, 0), with_bursts((u32, u32));
        /// The least and most seconds that a particle lives. Default: 1 and 1.
        lifetime: (f32, f32) = (1.0, 1.0), with_lifetime((f32, f32));
        /// The size of the rectangle in which they are born. Default: zero.
        area: Vec2 = Vec2::ZERO, with_area(Vec2);
        /// Their velocity at birth. Default: 40 along +y.
        velocity: Vec2 = Vec2::Y * 40.0, with_velocity(Vec2);
        /// How far their directions may be from that, in degrees. Default: 180.
        spread: f32 = 180.0, with_spread(f32);
        /// The least and greatest factor of their velocity. Default: 1 and 1.
        speed: (f32, f32) = (1.0, 1.0), with_speed((f32, f32));
        /// Their acceleration, in world space. Default: zero.
        gravity: Vec2 = Vec2::ZERO, with_gravity(Vec2);
        /// How fast they slow. Default: 0.
        drag: f32 = 0.0, with_drag(f32);
        /// How fast they may turn, in degrees a second. Default: 0.
        spin: f32 = 0.0, with_spin(f32);
        /// Up to four widths, from birth to death. Default: 4.
        size: Vec<f32> = vec![4.0], with_size(Vec<f32>);
        /// Up to four colours, from birth to death. Default: white, fading out.
        color: Vec<Color> = vec![Color::WHITE, Color::WHITE.with_alpha(0.0)], with_color(Vec<Color>);
        /// What each shows. Default: `""`, a square.
        image: String = String::new(), with_image(&str);
        /// Whether they add their light to what is behind them. Default: false.
        additive: bool = false, with_additive(bool);
        /// Their layer among the Sprites. Default: 0.
        layer: i32 = 0, with_layer(i32);
        /// The layers of the cameras that see them. Default: 1.
        camera_layers: u32 = 1, with_camera_layers(u32);
        /// The cells of its image that each plays. Default: all of the image.
        #[serde(skip_serializing_if = "is_default")]
        sheet: Option<EmitterSheet> = None, with_sheet(EmitterSheet);
        /// The seconds of its way that each is lengthened by. Default: 0.
        #[serde(skip_serializing_if = "is_default")]
        stretch: f32 = 0.0, with_stretch(f32);
    }
}

settings! {
    /// How the image of an emitter's behaviour is cut into cells.
    EmitterSheet {
        /// The width and height of a cell, in texels. Default: 16.
        cell_size: (u32, u32) = (16, 16), with_cell_size((u32, u32));
        /// The cells in a row. Default: 1.
        columns: u32 = 1, with_columns(u32);
        /// The first cell, and the one after the last. Default: 0 and 1.
        cells: (u32, u32) = (0, 1), with_cells((u32, u32));
    }
}

/// Calls a builder that takes an array of one to four keys with those of a list.
macro_rules! with_keys {
    ($emitter:ident.$builder:ident($keys:expr)) => {
        match $keys[..] {
            [] => $emitter,
            [a] => $emitter.$builder([a]),
            [a, b] => $emitter.$builder([a, b]),
            [a, b, c] => $emitter.$builder([a, b, c]),
            [a, b, c, d, ..] => $emitter.$builder([a, b, c, d]),
        }
    };
}

/// Makes a behaviour of the settings that both kinds have, and of `$start`, which has the rest.
macro_rules! behaviour {
    ($kind:ident $name:literal $start:expr, $assets:expr) => {
        impl Behaviour for $kind {
            const NAME: &'static str = $name;

            fn view(&self, view: &mut View) {
                let it = $start(self, view.id())
                    .with_rate(self.rate)
                    .with_bursts(self.bursts.0, self.bursts.1)
                    .with_lifetime(self.lifetime.0..self.lifetime.1)
                    .with_area(self.area)
                    .with_velocity(self.velocity)
                    .with_spread(self.spread)
                    .with_speed(self.speed.0..self.speed.1)
                    .with_gravity(self.gravity)
                    .with_drag(self.drag)
                    .with_spin(self.spin)
                    .with_stretch(self.stretch)
                    .with_additive(self.additive)
                    .with_camera_layers(self.camera_layers);
                let it = with_keys!(it.with_size(self.size));
                let it = with_keys!(it.with_color(self.color));
                let image = named(&self.image, Image::named);
                view.add(with(it, image, |it, image| match self.sheet {
                    Some(EmitterSheet { cell_size: (width, height), columns, cells }) => it
                        .with_sheet(
                            SpriteSheet::new(image, width, height, columns),
                            cells.0..cells.1,
                        ),
                    None => it.with_image(image),
                }));
            }

            fn assets(&self) -> Vec<String> {
                $assets(self)
            }
        }
    };
}

fn start(settings: &EmitterBehaviour, id: Id) -> Emitter {
    let it = if settings.trail { Emitter::trail(id) } else { Emitter::new(id) };
    let it = with(it, named(&settings.mesh, Mesh::named), Emitter::with_mesh);
    with(it.with_softness(settings.softness), settings.lit, Emitter::with_lit)
}

behaviour!(EmitterBehaviour "kineo.Emitter" start, |it: &Self| vec![it.image.clone(), it.mesh.clone()]);
behaviour!(Emitter2dBehaviour "kineo.Emitter2d" |it: &Self, id| Emitter2d::new(id).with_layer(it.layer), |it: &Self| vec![it.image.clone()]);
