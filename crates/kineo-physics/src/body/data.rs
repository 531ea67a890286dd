//! What both kinds of body are, and whether one can be simulated.

use glam::Vec3;
use kineo_core::collision::Space;
use kineo_core::collision::shape::Form;
use kineo_core::{Id, Pose};
use serde::{Deserialize, Serialize};

use super::wheel::{Controls, WheelData};
use crate::geometry::Geometry;
use crate::is_in_range;
use crate::world::graph::Tie;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Body {
    pub id: Id,
    pub pose: Pose,
    /// That of its centre of mass.
    pub velocity: Vec3,
    pub spin: Vec3,
    pub asleep: bool,
    pub form: Form,
    /// Its further forms.
    pub parts: Vec<(Form, Pose)>,
    pub settings: Settings,
    pub wheels: Vec<WheelData>,
    pub controls: Controls,
    /// What the next step applies.
    pub pushes: Vec<Push>,
    /// Its centre of mass in its own space, as the last step found it.
    pub center: Vec3,
    /// How far it and its wheels reach from `pos`. Without it, it is not simulated.
    pub reach: Option<f32>,
    pub tie: Option<Box<Tie>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub kinematic: bool,
    pub mass: f32,
    pub center_of_mass: Option<Vec3>,
    pub friction: f32,
    pub bounce: f32,
    pub damping: f32,
    pub spin_damping: f32,
    pub gravity_scale: f32,
    pub locked_pos: [bool; 3],
    pub locked_rot: [bool; 3],
    pub layers: u32,
    pub mask: u32,
    pub sensor: bool,
    pub continuous: bool,
    pub can_sleep: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Push {
    pub linear: Vec3,
    pub angular: Vec3,
    /// In the world. Without it, the centre of mass.
    pub point: Option<Vec3>,
    /// Otherwise it is an impulse.
    pub is_force: bool,
}

impl Push {
    /// Whether it can be applied to a body of this mass.
    pub fn is_sound(&self, mass: f32) -> bool {
        let point = self.point.unwrap_or_default();
        [self.linear / mass, self.angular * 1e-6 / mass, point].into_iter().all(is_in_range)
    }
}

impl Body {
    pub fn new(id: Id, form: Form) -> Body {
        let settings = Settings {
            kinematic: false,
            mass: 1.0,
            center_of_mass: None,
            friction: 0.5,
            bounce: 0.0,
            damping: 0.0,
            spin_damping: 0.0,
            gravity_scale: 1.0,
            locked_pos: [false; 3],
            locked_rot: [false; 3],
            layers: 1,
            mask: u32::MAX,
            sensor: false,
            continuous: false,
            can_sleep: true,
        };
        Body {
            id,
            pose: Pose::IDENTITY,
            velocity: Vec3::ZERO,
            spin: Vec3::ZERO,
            asleep: false,
            form,
            parts: Vec::new(),
            settings,
            wheels: Vec::new(),
            controls: Controls::default(),
            pushes: Vec::new(),
            center: Vec3::ZERO,
            reach: None,
            tie: None,
        }
    }

    /// All of its forms, each with its Pose in the body.
    pub fn forms(&self) -> impl Iterator<Item = (&Form, Pose)> {
        let parts = self.parts.iter().map(|(form, pose)| (form, *pose));
        [(&self.form, Pose::IDENTITY)].into_iter().chain(parts)
    }

    pub fn center_of_mass(&self) -> Vec3 {
        self.pose.pos + self.pose.rot * self.center
    }

    #[inline]
    pub fn velocity_at(&self, point: Vec3) -> Vec3 {
        self.velocity + self.spin.cross(point - self.center_of_mass())
    }

    /// Its geometry and its reach, or why it cannot be simulated.
    pub fn check(&self, space: Option<&dyn Space>) -> Result<(Vec<(Geometry, Pose)>, f32), String> {
        self.check_numbers()?;
        let (mut parts, mut reach) = (Vec::new(), 0.0_f32);
        for (form, pose) in self.forms() {
            let geometry = Geometry::of(form, space)?;
            let own = geometry
                .reach()
                .ok_or("a Shape of it is empty, or has a size that is not finite")?;
            if !is_in_range(pose.pos) || !pose.rot.is_finite() {
                return Err("the place of one of its parts is NaN or infinite".into());
            }
            reach = reach.max(pose.pos.length() + own);
            parts.push((geometry, pose));
        }
        for (wheel, index) in self.wheels.iter().zip(0..) {
            reach = reach.max(wheel.reach().ok_or_else(|| {
                format!("its wheel {index} has a number that is not finite, or a size that is not above 0")
            })?);
        }
        Ok((parts, reach))
    }

    fn check_numbers(&self) -> Result<(), String> {
        let Settings { mass, friction, bounce, damping, spin_damping, .. } = self.settings;
        if self.id == Id::NONE {
            return Err("it needs an id of its own".into());
        }
        let vectors = [
            ("pos", self.pose.pos),
            ("rotation", Vec3::splat(self.pose.rot.length())),
            ("velocity", self.velocity),
            ("spin", self.spin),
            ("centre of mass", self.settings.center_of_mass.unwrap_or_default()),
            ("gravity scale", Vec3::splat(self.settings.gravity_scale)),
            ("throttle, steering or brake", self.controls.as_vec3()),
        ];
        if let Some((name, _)) = vectors.iter().find(|(_, value)| !is_in_range(*value)) {
            return Err(format!("its {name} is NaN, infinite or past 1e9"));
        }
        if !(1e-6..=1e12).contains(&mass) {
            return Err(format!("its mass is {mass}; give it one from 1e-6 to 1e12"));
        }
        let amounts = [
            ("friction", friction),
            ("bounce", bounce),
            ("damping", damping),
            ("spin damping", spin_damping),
        ];
        match amounts.iter().find(|(_, value)| !(0.0..=1e6).contains(value)) {
            Some((name, value)) => Err(format!("its {name} is {value}; give it one from 0 to 1e6")),
            None => Ok(()),
        }
    }
}
