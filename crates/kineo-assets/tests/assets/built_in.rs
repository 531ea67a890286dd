//! The meshes and images that come from no file.

use std::f32::consts::PI;

use glam::{Vec2, Vec3, vec2, vec3};
use kineo_assets::{Library, Primitive};
use kineo_core::{Asset, Color, Image, ImageData, Mesh, MeshData};

use crate::builder::*;

fn triangles(primitive: &Primitive) -> impl Iterator<Item = [usize; 3]> {
    primitive.indices.as_chunks::<3>().0.iter().map(|corners| corners.map(|at| at as usize))
}

#[test]
fn built_in_meshes_have_their_sizes_and_volumes_and_face_outwards() {
    let library = Library::default();
    let shapes = [
        (Mesh::CUBE, Vec3::ONE, 1.0),
        (Mesh::SPHERE, Vec3::ONE, PI / 6.0),
        (Mesh::CYLINDER, Vec3::ONE, PI / 4.0),
        (Mesh::CONE, Vec3::ONE, PI / 12.0),
        (Mesh::CAPSULE, vec3(0.5, 1.0, 0.5), PI / 32.0 + PI / 48.0),
        (Mesh::PLANE, vec3(1.0, 0.0, 1.0), 0.0),
        (Mesh::QUAD, vec3(1.0, 1.0, 0.0), 0.0),
    ];
    for (id, size, volume) in shapes {
        let mesh = library.mesh(id).unwrap();
        assert_near(mesh.bounds.min, size * -0.5);
        assert_near(mesh.bounds.max, size * 0.5);
        assert_bounds_hold(mesh, &posed(mesh, &Default::default()));

        let primitive = &mesh.parts[0].primitive;
        let mut enclosed = 0.0;
        for corners in triangles(primitive) {
            let [a, b, c] = corners.map(|at| primitive.vertices[at].pos);
            enclosed += a.dot(b.cross(c)) / 6.0;
            let face = (b - a).cross(c - a).normalize();
            assert!(corners.iter().all(|&at| primitive.vertices[at].normal.dot(face) > 0.95));
            // With v running down, an image that is not mirrored goes round the other way.
            let [a, b, c] = corners.map(|at| Vec2::from(primitive.details[at].uvs[0]));
            assert!(
                (b - a).perp_dot(c - a) < 0.0
                    && a.clamp(Vec2::ZERO, Vec2::ONE).abs_diff_eq(a, 1e-6)
            );
        }
        assert!((enclosed - volume).abs() <= volume * 0.02, "{id:?}: {enclosed}");
        let surface = &primitive.surface;
        assert_eq!(
            (surface.base_color, surface.metallic, surface.roughness),
            (Color::WHITE, 0.0, 1.0)
        );
        assert!(!surface.double_sided);
    }
}

#[test]
fn the_floor_faces_up_and_the_poster_forwards_with_its_image_upright() {
    let library = Library::default();
    let first = |id| {
        let primitive = &library.mesh(id).unwrap().parts[0].primitive;
        (primitive.vertices[0].normal, primitive.vertices[0].pos, primitive.details[0].uvs[0])
    };
    assert_eq!(first(Mesh::PLANE), (Vec3::Y, vec3(-0.5, 0.0, -0.5), [0.0; 2]));
    assert_eq!(first(Mesh::QUAD), (Vec3::Z, vec3(-0.5, 0.5, 0.0), [0.0; 2]));
}

#[test]
fn the_placeholders_are_magenta_even_in_the_dark() {
    let library = Library::default();
    let glow = library.fallback_mesh().parts[0].primitive.surface.emissive;
    assert!(glow.r > 0.0 && glow.g == 0.0 && glow.b == glow.r);
    assert_eq!(library.fallback_image().levels[0][..4], [255, 0, 255, 255]);
}

fn corners() -> Vec<Vec3> {
    vec![Vec3::ZERO, Vec3::X, Vec3::Y]
}

#[test]
fn a_game_can_make_meshes_and_images() {
    let data = MeshData::new(corners(), vec![0, 2, 1])
        .with_uvs(vec![vec2(0.5, 1.0); 3])
        .with_colors(vec![Color::BLACK; 3]);
    let image = ImageData::new(2, 1, vec![[9; 4]; 2]);
    let mut game = Game::new();
    game.load(
        "made",
        [
            Asset::mesh("hill", data),
            Asset::mesh("air", MeshData::default()),
            Asset::image("dot", image),
        ],
    );
    let hill = &game.mesh("hill").parts[0].primitive;
    assert_eq!(
        (hill.vertices[0].normal, hill.details[0].uvs[0], hill.colored),
        (Vec3::NEG_Z, [0.5, 1.0], true)
    );
    assert_eq!(game.manifest.mesh("air").unwrap().triangles(), 0);
    assert_eq!(game.manifest.image("dot").unwrap().size(), (2, 1));
    assert_eq!(game.library.image(Image::named("dot")).unwrap().levels, [vec![9; 8], vec![9; 4]]);
}

#[test]
fn faults_in_what_a_game_made_name_the_list() {
    let mesh = |positions, indices| Asset::mesh("a", MeshData::new(positions, indices));
    let cases = [
        (mesh(corners(), vec![0, 1]), "a: indices: there are 2"),
        (mesh(corners(), vec![0, 1, 3]), "a: indices[2]: 3 is out of range"),
        (mesh(vec![Vec3::X, Vec3::NAN], vec![]), "a: positions[1]: it is NaN"),
        (
            Asset::mesh("a", MeshData::new(corners(), vec![]).with_normals(vec![Vec3::Y])),
            "a: normals: there are 1 for 3",
        ),
        (Asset::image("a", ImageData::new(2, 2, vec![[0; 4]])), "a: pixels: there are 1"),
        (Asset::image("a", ImageData::default()), "0 × 0"),
        (Asset::image("a", ImageData::new(u32::MAX, u32::MAX, vec![])), "limit"),
    ];
    for (asset, message) in cases {
        let mut game = Game::new();
        game.load("made", [asset]);
        assert_says(game.error("a"), message);
    }
}

#[test]
fn a_built_in_mesh_cannot_be_replaced_or_unloaded() {
    let mut game = Game::new();
    game.load("made", [Asset::mesh("kineo:cube", MeshData::default())]);
    assert_says(game.error("kineo:cube"), "built-in");
    game.unload("made");
    assert_eq!(game.mesh("kineo:cube").triangles(), 12);
}
