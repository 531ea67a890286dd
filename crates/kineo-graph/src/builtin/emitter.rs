//! Gives off particles.

use std::f32::consts::PI;

use glam::Vec3;
use kineo_core::{Color, Emitter, Image};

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
        /// The layers that they are on, a bit each. Default: 1.
        layers: u32 = 1, with_layers(u32);
        /// Keeps them in the plane, among the Sprites of this layer. Default: they are 3D.
        layer_2d: Option<i32> = None, with_layer_2d(i32);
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

impl Behaviour for EmitterBehaviour {
    const NAME: &'static str = "kineo.Emitter";

    fn view(&self, view: &mut View) {
        let id = view.id();
        let it =
            (self.layer_2d.map_or_else(|| Emitter::new(id), |layer| Emitter::new_2d(id, layer)))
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
                .with_additive(self.additive)
                .with_layers(self.layers);
        let it = with_keys!(it.with_size(self.size));
        let it = with_keys!(it.with_color(self.color));
        view.add(with(it, named(&self.image, Image::named), Emitter::with_image));
    }

    fn assets(&self) -> Vec<String> {
        vec![self.image.clone()]
    }
}
