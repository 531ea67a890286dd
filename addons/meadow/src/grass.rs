//! The Custom node.

use std::f32::consts::FRAC_PI_2;

use kineo::math::{Vec4, vec4};
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::SHADER;
use crate::blades::{LEVELS, SPREAD};
use crate::trail::Trail;

/// Blades further than this from the viewer cast no shadow.
const SHADOWED: f32 = 10.0;

/// A square patch of grass, [`Grass::SIDE`] across, that grows along +y from around its origin.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Grass {
    height: f32,
    color: Color,
    wind: Vec2,
    walker: Option<(Vec3, f32)>,
}

impl Default for Grass {
    fn default() -> Self {
        Grass { height: 0.6, color: Color::hex(0x8cb840), wind: vec2(0.5, 0.2), walker: None }
    }
}

impl Grass {
    /// A patch's width and depth.
    pub const SIDE: f32 = 4.0;

    /// How tall the tallest blades are. Default: 0.6.
    pub fn with_height(self, height: f32) -> Self {
        Grass { height, ..self }
    }

    /// The colour of the tips; the roots are darker. Default: a fresh green.
    pub fn with_color(self, color: Color) -> Self {
        Grass { color, ..self }
    }

    /// The wind along the world's x and z. A length of 1 is a gale, and more counts as 1.
    /// Default: (0.5, 0.2).
    pub fn with_wind(self, wind: Vec2) -> Self {
        Grass { wind, ..self }
    }

    /// Parts the blades within `radius` of a point in world space. They spring back slowly
    /// behind it. Default: no walker.
    pub fn with_walker(self, pos: Vec3, radius: f32) -> Self {
        Grass { walker: Some((pos, radius)), ..self }
    }

    /// A square of `patches` by `patches` around the origin, with the ids `Id::new(name, n)`.
    pub fn field(self, name: &str, patches: u16) -> impl Iterator<Item = CustomNode> {
        let side = u32::from(patches);
        (0..side * side).map(move |at| {
            let offset = |cell: u32| (cell as f32 + 0.5 - side as f32 / 2.0) * Grass::SIDE;
            // Turning the patches hides that they are all alike.
            let turns = Rng::new(at.into()).below(4) as f32;
            CustomNode::new(Id::new(name, at), self)
                .with_pos(vec3(offset(at % side), 0.0, offset(at / side)))
                .with_rot(Quat::from_rotation_y(turns * FRAC_PI_2))
        })
    }

    fn params(&self, trail: Trail) -> [Vec4; 3] {
        let wind = self.wind.clamp_length_max(1.0);
        [
            vec4(wind.x, wind.y, self.height, 0.0),
            trail.head.extend(trail.radius),
            trail.tail.extend(trail.weight),
        ]
    }
}

kineo::register_custom!(Grass);

impl Custom for Grass {
    const NAME: &'static str = "meadow.Grass";

    fn bounds(&self) -> Option<Bounds> {
        // The shader moves no vertex further than its own height.
        let half = Grass::SIDE / 2.0 + SPREAD + self.height;
        Some(Bounds { min: vec3(-half, 0.0, -half), max: vec3(half, self.height, half) })
    }

    fn parts_inherit(&self) -> bool {
        true
    }

    fn visible_update(&self, update: &mut Update) {
        let time = update.time();
        update.state::<Trail>().follow(self.walker, time);
    }

    fn render(&self, rendering: &mut Rendering) {
        let distance = rendering.distance();
        let level = match rendering.pass() {
            Pass::Color => LEVELS.iter().find(|level| distance < level.until),
            Pass::Depth => (distance < SHADOWED).then_some(&LEVELS[1]),
            // Two hemispheres would bend a blade of one triangle.
            Pass::DepthParaboloid => (distance < SHADOWED).then_some(&LEVELS[0]),
            _ => None,
        };
        let Some(level) = level else { return };
        let material = Material::default()
            .with_shader(Shader::named(SHADER))
            .with_params(self.params(rendering.state().copied().unwrap_or_default()))
            .with_displacement(self.height);
        let patch = Draw::new(Id::NONE, level.mesh()).with_scale(vec3(1.0, self.height, 1.0));
        rendering.draw(patch.with_tint(self.color).with_material(material));
    }

    fn debug_lines(&self) -> Vec<Line> {
        let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0)]
            .map(|(x, z)| vec3(x * Grass::SIDE / 2.0, self.height, z * Grass::SIDE / 2.0));
        (0..4).map(|at| Line::new(corners[at], corners[(at + 1) % 4], Color::WHITE)).collect()
    }
}
