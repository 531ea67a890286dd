//! Particles in pictures.

use kineo::prelude::*;

use crate::pixels::{assert_shows, at, flat_scene, middle, shot, wall};

fn dot(id: u64, z: f32, color: Color) -> Emitter {
    Emitter::new(id).with_pos(Vec3::Z * z).with_bursts(1, 1).with_size([2.0]).with_color([color])
}

#[test]
fn a_particle_is_an_unlit_dot_of_its_size_and_colour() {
    let picture = shot(&flat_scene().with(dot(1, 0.0, Color::rgb(0.8, 0.4, 0.1))));
    assert_shows(at(&picture, 0.3, 0.0), vec3(0.8, 0.4, 0.1));
    assert_shows(at(&picture, 0.0, -0.7), vec3(0.4, 0.2, 0.05));
    assert_shows(at(&picture, 0.8, 0.8), Vec3::ZERO);
}

#[test]
fn particles_mix_from_back_to_front_or_add_their_light() {
    let (red, blue) = (Color::rgba(1.0, 0.0, 0.0, 0.5), Color::rgba(0.0, 0.0, 1.0, 0.5));
    let behind = flat_scene().with(dot(2, 0.0, blue));
    assert_shows(middle(&behind.clone().with(dot(1, 1.0, red))), vec3(0.5, 0.0, 0.25));
    assert_shows(middle(&behind.with(dot(1, 1.0, red).with_additive(true))), vec3(0.5, 0.0, 0.5));
}

#[test]
fn walls_fog_and_layers_hide_particles() {
    assert_shows(middle(&flat_scene().with(wall()).with(dot(1, -1.0, Color::WHITE))), Vec3::ZERO);
    let fog = Fog::linear(Color::rgb(0.0, 1.0, 0.0), 0.0, 10.0);
    let foggy = flat_scene().with_fog(fog).with(dot(1, 0.0, Color::rgb(1.0, 0.0, 0.0)));
    assert_shows(middle(&foggy), vec3(0.5, 0.5, 0.0));
    let mut masked = flat_scene().with(dot(1, 0.0, Color::WHITE).with_camera_layers(2));
    masked.camera = masked.camera.with_mask(1);
    assert_shows(middle(&masked), Vec3::ZERO);
}
