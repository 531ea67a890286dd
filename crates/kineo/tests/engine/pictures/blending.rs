//! Which parts of blended and faded meshes hide which.

use kineo::prelude::*;
use kineo::testing::Harness;
use serde_json::json;

use crate::pictures::stills;
use crate::pictures::stills::Still;
use crate::pixels::*;
use crate::quads::{square, write_gltf};

const RED: Color = Color::rgb(1.0, 0.0, 0.0);
const GREEN: Color = Color::rgb(0.0, 1.0, 0.0);
const BLUE: Color = Color::rgb(0.0, 0.0, 1.0);

fn unlit() -> Material {
    Material::default().with_unlit(true)
}

/// One mesh of squares, in this order: each has a z and a colour, and faces +z unless it is turned.
fn layers(squares: &[(f32, Color, bool)]) -> Harness<Still> {
    let corners = squares.iter().flat_map(|&(z, color, turned)| {
        let order = if turned { [2, 1, 0, 3, 1, 2] } else { [0, 1, 2, 2, 1, 3] };
        order.map(|at| (square(Vec3::Z * z, 3.0, 1.0)[at].0, color))
    });
    let (positions, colors): (Vec<_>, Vec<_>) = corners.unzip();
    let data = MeshData::new(positions, (0..colors.len() as u32).collect()).with_colors(colors);
    stills::made([Asset::mesh("layers", data)])
}

#[track_caller]
fn assert_middle(run: &mut Harness<Still>, scene: Scene, expected: Vec3) {
    for samples in [1, 4] {
        let scene = scene.clone().with_window(WindowSettings::default().with_msaa(samples));
        assert_shows(at(&stills::picture(run, &scene, SIDE), 0.3, 0.1), expected);
    }
}

#[test]
fn a_blended_mesh_looks_the_same_in_either_order_of_its_triangles() {
    let half = |color: Color| color.with_alpha(0.5);
    let material = unlit().with_alpha_mode(AlphaMode::Blend).with_double_sided(true);
    for (near, far, far_is_turned, expected) in [
        (RED, BLUE, false, Vec3::X),
        (RED, BLUE, true, Vec3::X),
        (RED, half(BLUE), false, Vec3::X),
        (half(RED), BLUE, false, vec3(0.5, 0.0, 0.5)),
        (half(RED), half(BLUE), true, vec3(0.5, 0.25, 0.25)),
    ] {
        let (near, far) = ((0.5, near, false), (-0.5, far, far_is_turned));
        for order in [[near, far], [far, near]] {
            let draw = Draw::new(1, Mesh::named("layers")).with_material(material);
            assert_middle(
                &mut layers(&order),
                flat_scene().with_clear_color(GREEN).with(draw),
                expected,
            );
        }
    }
}

#[test]
fn a_faded_draw_hides_its_own_far_side_and_nothing_else() {
    let (near, far) = ((1.0, RED, false), (-3.0, BLUE, false));
    for (order, mode) in [
        ([near, far], AlphaMode::Opaque),
        ([far, near], AlphaMode::Mask(0.5)),
        ([near, far], AlphaMode::Blend),
    ] {
        let ghost = Draw::new(1, Mesh::named("layers"))
            .with_material(unlit().with_alpha_mode(mode))
            .with_tint(Color::WHITE.with_alpha(0.5));
        let (run, scene) = (&mut layers(&order), flat_scene().with(ghost.clone()));
        assert_middle(run, scene.clone(), Vec3::X * 0.5);
        assert_middle(run, flat_scene().with(Shared::new([ghost.clone()])), Vec3::X * 0.5);
        assert_middle(run, scene.clone().with(ghost.with_pos(Vec3::Z * 0.5)), Vec3::X * 0.75);

        let pane =
            |z: f32, color| wall().with_pos(Vec3::Z * z).with_tint(color).with_material(unlit());
        assert_middle(run, scene.clone().with(pane(-4.0, GREEN)), vec3(0.5, 0.5, 0.0));
        // This one is inside it, and is drawn after it.
        let inside = pane(0.0, GREEN.with_alpha(0.5));
        assert_middle(run, scene.clone().with(inside), vec3(0.25, 0.5, 0.0));
        // What hid a later one before it was drawn still does.
        let walled = scene.with(pane(-2.0, GREEN.with_alpha(0.5)).with_layer(1));
        assert_middle(run, walled.clone(), vec3(0.25, 0.5, 0.0));
        assert_middle(run, walled.with(pane(-1.0, BLUE)), vec3(0.5, 0.0, 0.5));
    }
    let cube = Draw::new(1, Mesh::CUBE).with_material(unlit().with_double_sided(true));
    assert_shows(middle(&flat_scene().with(cube.with_tint(RED.with_alpha(0.5)))), Vec3::X * 0.5);
}

#[test]
fn the_parts_of_a_faded_model_hide_one_another_but_its_glass_does_not() {
    let folder = tempfile::tempdir().unwrap();
    let material = |color: [f32; 4], mode| json!({"pbrMetallicRoughness": {"baseColorFactor": color}, "alphaMode": mode});
    let materials = [
        material([0.0, 1.0, 0.0, 0.5], "BLEND"),
        material([1.0, 0.0, 0.0, 1.0], "OPAQUE"),
        material([0.0, 0.0, 1.0, 1.0], "OPAQUE"),
    ];
    let quads = [1.0, 0.0, -1.0].map(|z| vec![square(Vec3::Z * z, 3.0, 1.0)]);
    write_gltf(folder.path(), "car.gltf", &quads, json!({"materials": materials}));
    let car = Draw::new(1, Mesh::named("car.gltf")).with_material(unlit());
    let car = car.with_tint(Color::WHITE.with_alpha(0.5));
    let run = &mut stills::open(folder.path(), ["car.gltf"]);
    let one = vec3(0.375, 0.25, 0.0);
    assert_middle(run, flat_scene().with(car.clone()), one);
    let pair = [car.clone().with_pos(Vec3::Z * 0.5), car];
    assert_middle(run, flat_scene().with(Shared::new(pair)), one * 1.375);
}

#[test]
fn blended_cards_in_one_plane_keep_the_order_of_the_list() {
    let card = |color, x: f32| {
        let draw = wall().with_pos(Vec3::X * x).with_tint(color);
        draw.with_material(unlit().with_alpha_mode(AlphaMode::Blend))
    };
    assert_shows(
        middle(&flat_scene().with_all([card(RED.with_alpha(0.5), 0.0), card(BLUE, 0.3)])),
        Vec3::Z,
    );
    // From the side, the one whose centre is nearer wins in every pixel.
    let mut slanted = flat_scene().with_all([card(RED, 0.0), card(BLUE, 0.3)]);
    slanted.camera = Camera::look_at(vec3(1.0, 0.4, 2.0), Vec3::ZERO);
    assert!(shot(&slanted).pixels().iter().all(|pixel| *pixel == [0, 0, 255, 255]));
}
