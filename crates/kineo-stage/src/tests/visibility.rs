use glam::{Vec3, vec3};
use kineo_core::{Camera, Color, Draw, Id, Material, Mesh};

use super::*;

fn cube(id: u64, pos: Vec3) -> Draw {
    Draw::new(id, Mesh::CUBE).with_pos(pos)
}

fn numbers(ids: &[Id]) -> Vec<u64> {
    ids.iter().map(|id| u64::from(*id)).collect()
}

#[test]
fn there_is_no_far_plane_unless_the_camera_has_one() {
    for camera in [Camera::default(), Camera::default().with_orthographic(5.0)] {
        let seen = |camera| {
            still(&Scene::new(camera).with(cube(1, Vec3::Z * -1e7))).views()[0].opaque().len()
        };
        assert_eq!((seen(camera), seen(camera.with_far(1000.0))), (1, 0));
    }
}

#[test]
fn a_draw_that_crosses_the_view_within_a_step_is_seen_then() {
    let at = |x| scene([cube(1, Vec3::X * x)]);
    let seen = |alpha| Frame::between(&at(-100.0), &at(100.0), alpha).views()[0].opaque().len();
    assert_eq!([0.0, 0.5, 1.0].map(seen), [0, 1, 0]);
}

#[test]
fn bounds_follow_the_interpolated_scale() {
    let at = |size| scene([cube(1, Vec3::X * 50.0).with_scale(vec3(size, 1.0, 1.0))]);
    let seen = |alpha| Frame::between(&at(200.0), &at(0.0), alpha).views()[0].opaque().len();
    assert_eq!([0.5, 0.6].map(seen), [1, 0]);
}

#[test]
fn faded_draws_go_back_to_front_with_ties_in_list_order() {
    let faded = |id, z| cube(id, Vec3::Z * z).with_tint(Color::WHITE.with_alpha(0.5));
    let gone = cube(6, Vec3::ZERO).with_tint(Color::TRANSPARENT);
    let frame = still(&scene([
        faded(1, 0.0),
        faded(4, -3.0),
        cube(5, Vec3::ZERO),
        faded(3, 0.0),
        faded(2, -9.0),
        gone,
    ]));
    assert_eq!(numbers(frame.views()[0].blended()), [2, 4, 1, 3]);
    assert_eq!(numbers(frame.views()[0].opaque()), [5]);
}

#[test]
fn a_camera_sees_only_its_layers() {
    let on = |id, layers| cube(id, Vec3::ZERO).with_camera_layers(layers);
    let frame = still(&Scene::new(Camera::default().with_mask(0b110)).with_all([
        on(1, 1),
        on(2, 0b11),
        on(3, 0b100),
    ]));
    assert_eq!(numbers(frame.views()[0].opaque()), [2, 3]);
}

#[test]
fn each_mesh_takes_one_instanced_draw_whatever_its_tints_and_parameters() {
    let draws = (0..20_000_u64).map(|id| {
        let shade = id as f32 / 20_000.0;
        Draw::new(id, [Mesh::CUBE, Mesh::SPHERE, Mesh::CONE][id as usize % 3])
            .with_tint(Color::gray(shade))
            .with_material(Material::default().with_roughness(shade))
    });
    let frame = still(&scene(draws));
    assert_eq!((frame.views()[0].opaque().len(), frame.views()[0].batches()), (20_000, 3));
}

#[test]
fn an_unknown_mesh_is_drawn_as_a_cube_and_warns_once_naming_the_node() {
    let frame = still(&scene([7, 8].map(|id| Draw::new(id, Mesh::named("typo.glb")))));
    assert_eq!(numbers(frame.views()[0].opaque()), [7, 8]);
    assert_eq!(codes(&frame), ["unknown-mesh"]);
    assert!(frame.warnings()[0].to_string().contains("nodes[0], Id(7)"));
}
