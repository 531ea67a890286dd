//! Effects, baked light and glTF's extensions, checked by worked-out pixels.

mod built_in;
mod depth;
mod extensions;
mod forms;
mod indoors;
mod screen;
mod surfaces;

use kineo::prelude::*;
use kineo::testing::{Harness, Picture};

use crate::pictures::stills::{self, Still};
use crate::pixels::SIDE;

fn unlit() -> Material {
    Material::default().with_unlit(true)
}

/// An unlit square of side 1 that faces +z.
fn card(pos: Vec3, color: Color) -> Draw {
    Draw::new(Id::NONE, Mesh::QUAD).with_pos(pos).with_tint(color).with_material(unlit())
}

fn with_msaa(scene: &Scene, samples: u32) -> Scene {
    scene.clone().with_window(WindowSettings::default().with_msaa(samples))
}

/// A picture that gives no warning.
fn picture(run: &mut Harness<Still>, scene: &Scene) -> Picture {
    let picture = stills::picture(run, scene, SIDE);
    assert_eq!(run.warnings(), []);
    picture
}

fn linear(byte: u8) -> f32 {
    Color::hex(byte.into()).b
}
