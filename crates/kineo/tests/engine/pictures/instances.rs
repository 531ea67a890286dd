//! Many things at once: Instances, and meshes that share a command.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use super::stills::{made, picture, show};

const COLORS: [Color; 3] =
    [Color::rgb(1.0, 0.0, 0.0), Color::rgb(0.0, 1.0, 0.0), Color::rgb(0.0, 0.0, 1.0)];

/// It sees from −4 to 4 each way, so in a picture of 64 pixels a unit is 8.
fn from_the_front() -> Scene {
    Scene::new(Camera::look_at(Vec3::Z * 9.0, Vec3::ZERO).with_orthographic(8.0))
}

/// The channel that a pixel has far more of than of the others.
fn hue(pixel: [u8; 4]) -> Option<usize> {
    (0..3).find(|&at| {
        (0..3).all(|other| other == at || pixel[at] / 2 > pixel[other].saturating_add(20))
    })
}

fn unlit() -> Material {
    Material::default().with_unlit(true)
}

#[test]
fn each_copy_shows_at_its_place_in_its_tint() {
    let places = [vec2(-2.0, 2.0), vec2(0.0, 0.0), vec2(2.0, -1.0)];
    let each = || (0_u32..).zip(places).zip(COLORS);
    let cubes =
        each().map(|((id, pos), it)| Instance::new(id).with_pos(pos.extend(0.0)).with_tint(it));
    let template = Draw::new(1, Mesh::CUBE).with_pos(Vec3::X).with_material(unlit());
    let squares =
        each().map(|((id, pos), it)| Instance2d::new(id).with_pos(pos * 8.0).with_tint(it));
    let square = Sprite::new(1, Image::WHITE).with_size(Vec2::splat(8.0)).with_pos(Vec2::X * 8.0);
    for scene in [
        from_the_front().with(Instances::new(template).with_all(cubes)),
        Scene::new(Camera2d::default()).with(Instances2d::new(square).with_all(squares)),
    ] {
        let picture = picture(&mut made([]), &scene, 64);
        let hues = [(24, 16), (40, 32), (56, 40), (32, 32)].map(|(x, y)| hue(picture.pixel(x, y)));
        assert_eq!(hues, [Some(0), Some(1), Some(2), None]);
        assert_eq!(picture.pixels().iter().filter_map(|pixel| hue(*pixel)).count(), 3 * 8 * 8);
    }
}

#[test]
fn copies_cast_the_shadows_of_their_draws() {
    let posts = (0..9).map(|at| Instance::new(at).with_pos(vec3(at as f32 - 4.0, 0.0, 2.0)));
    let posts = Instances::new(Draw::new(1, Mesh::CYLINDER).with_scale(vec3(0.3, 5.0, 0.3)))
        .with_all(posts);
    let wall = Draw::new(2, Mesh::CUBE).with_scale(vec3(9.0, 9.0, 0.1));
    let lit = |shadow| {
        let sun = Light::directional(vec3(0.25, 0.0, -1.0), Color::gray(2.0)).with_shadow(shadow);
        from_the_front().with(sun).with(wall.clone())
    };
    let [packed, plain, flat] = [
        lit(true).with(posts.clone()),
        lit(true).with_all(posts.draws()),
        lit(false).with(posts.clone()),
    ]
    .map(|scene| picture(&mut made([]), &scene, 64));
    assert!(packed.pixels() == plain.pixels());
    // Half a unit to the right of the middle post.
    assert!(packed.pixel(36, 32)[0] < flat.pixel(36, 32)[0] / 2);
}

#[test]
fn a_graph_places_copies_as_it_does_their_draws() {
    #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
    struct Row {
        is_packed: bool,
    }

    impl Behaviour for Row {
        const NAME: &str = "row";

        fn view(&self, view: &mut View) {
            let template = Draw::new(1, Mesh::CUBE).with_material(unlit()).with_tint(COLORS[1]);
            let turned = |at: u32| Pose::new(Vec3::X * at as f32, Quat::from_rotation_z(at as f32));
            let row = Instances::new(template)
                .with_all((0..3).map(|at| Instance::new(at).with_pose(turned(at))));
            match self.is_packed {
                true => view.add(row),
                false => row.draws().for_each(|draw| view.add(draw)),
            }
        }
    }

    for scale in [Vec3::ONE, vec3(1.5, 0.5, 1.0)] {
        let [packed, plain] = [true, false].map(|is_packed| {
            let (mut graph, row) = (Graph::new(1), Entity::default().with(Row { is_packed }));
            let parts = [
                Part::Located(-Vec3::ONE),
                Part::Rotated(Quat::from_rotation_z(0.6)),
                Part::Scaled(scale),
            ];
            graph.spawn(parts.into_iter().fold(row, Entity::with_part), graph.root()).unwrap();
            picture(&mut made([]), &from_the_front().with_all(graph.nodes()), 64)
        });
        let unlike = packed.pixels().iter().zip(plain.pixels()).filter(|(a, b)| a != b);
        assert!(
            unlike.count() < 4 && packed.pixels().iter().filter_map(|it| hue(*it)).count() > 80
        );
    }
}

#[test]
fn meshes_of_one_look_take_one_command_and_are_sent_once() {
    // Each is a square at a place of its own, so that a wrong range of the shared buffers shows.
    let square = |at: usize| {
        let corner = vec3((at % 8) as f32 - 4.0, (at / 8) as f32 - 4.0, 0.0);
        let corners = [Vec3::ZERO, Vec3::X, Vec3::X + Vec3::Y, Vec3::Y].map(|it| corner + it);
        Asset::mesh(format!("{at}"), MeshData::new(corners.into(), vec![0, 1, 2, 0, 2, 3]))
    };
    let draw = |at: usize| {
        Draw::new(at, Mesh::named(&format!("{at}")))
            .with_material(unlit())
            .with_tint(COLORS[at % 3])
    };
    let (mut run, scene) =
        (made((0..64).map(square)), from_the_front().with_all((0..64).map(draw)));
    let picture = picture(&mut run, &scene, 64);
    for at in 0..64 {
        assert_eq!(hue(picture.pixel(at % 8 * 8 + 4, 60 - at / 8 * 8)), Some(at as usize % 3));
    }
    show(&mut run, &scene);
    let stats = run.measure(1.0, 64, 64).unwrap();
    assert_eq!((stats.draw_calls(), stats.draw_commands()), (64, 1));
    assert!(stats.uploaded_bytes() < 4096 + 64 * 140, "{stats}");
}
