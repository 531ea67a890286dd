//! Instances show as the Draws and Sprites that they stand for.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use kineo_core::{
    Billboard, Camera2d, Color, DebugView, Draw, Group, Id, Instance, Instance2d, Instances,
    Instances2d, Material, Mesh, Region, Rng, Shared, Sprite,
};

use super::output::{SHEET, library, output, point, sunlit};
use super::*;

/// The ids at one of two steps. Some leave, some join, and some change places.
fn ids(count: u32, step: u32) -> Vec<u32> {
    let mut ids = Vec::from_iter((0..count).filter(|id| id % 37 != step));
    ids[..20].rotate_left(step as usize * 11);
    ids
}

fn copies(count: u32, step: u32) -> impl Iterator<Item = Instance> {
    ids(count, step).into_iter().map(move |id| {
        let (rng, step) = (&mut Rng::new(id.into()), step as f32);
        let copy = Instance::new(id).with_pos(point(rng, 30.0) + point(rng, 4.0) * step);
        match rng.below(10) {
            0 => copy.with_rot(Quat::from_rotation_z(step + rng.next_f32())),
            1 => copy.with_scale(point(rng, 4.0) + step),
            2 => copy.with_tint(Color::gray(0.5).with_alpha(rng.range(-0.2..1.2))),
            3 => copy.with_cut(true),
            4 => Instance::default().with_pos(copy.pos),
            _ => copy,
        }
    })
}

fn copies_2d(count: u32, step: u32, has_sheet: bool) -> impl Iterator<Item = Instance2d> {
    ids(count, step).into_iter().map(move |id| {
        let (rng, step) = (&mut Rng::new(id.into()), step as f32);
        let copy =
            Instance2d::new(id).with_pos((point(rng, 200.0) + point(rng, 9.0) * step).truncate());
        match rng.below(10) {
            0 => copy.with_rotation(step * 50.0 + rng.next_f32()),
            1 => copy.with_scale(point(rng, 2.0).truncate() + step),
            2 => copy.with_tint(Color::gray(0.5).with_alpha(0.5)).with_flip(true, false),
            3 => copy.with_cut(true),
            4 if has_sheet => copy.with_region(Region::new(id % 8, 0, 4, 6)),
            _ => copy,
        }
    })
}

/// Holds packed Nodes to what they stand for: alone, under a Group that moves, and in a Shared.
fn compare(
    scene: impl Fn() -> Scene,
    packed: impl Fn(u32) -> Node,
    plain: impl Fn(u32) -> Vec<Node>,
) {
    let library = library();
    for setting in 0..3 {
        let sides: [&dyn Fn(u32) -> Vec<Node>; 2] = [&|step| vec![packed(step)], &plain];
        let [(ours, warnings), (theirs, _)] = sides.map(|nodes| {
            let shared = Shared::new(nodes(0));
            let scenes = [0, 1].map(|step| match setting {
                0 => scene().with_all(nodes(step)),
                1 => {
                    let group = Group::new(1)
                        .with_pos(Vec3::X * step as f32)
                        .with_rotation_2d(20.0 * step as f32);
                    scene().with(group.with_all(nodes(step)))
                }
                _ => scene().with(shared.clone()),
            });
            output(scenes, &library, false)
        });
        assert!(warnings.all().is_empty(), "{:?}", warnings.all());
        // The cascades are fitted to a box around all, which depends on how that is cut into chunks.
        assert!(ours.views[0] == theirs.views[0] && ours.plane == theirs.plane, "{setting}");
        assert!(ours.count() > 20 && ours.count().abs_diff(theirs.count()) <= ours.count() / 50);
    }
}

#[test]
fn instances_are_drawn_as_the_draws_that_they_stand_for() {
    let material = Material::default().with_texture(SHEET).with_displacement(0.7);
    let templates = [
        Draw::new(7, Mesh::CUBE),
        Draw::new(7, Mesh::SPHERE)
            .with_scale(vec3(1.0, -2.0, 1.0))
            .with_rot(Quat::from_rotation_x(1.0)),
        Draw::new(7, Mesh::CONE).with_material(material).with_tint(Color::gray(0.7)),
        Draw::new(7, Mesh::QUAD).with_billboard(Billboard::Upright),
        Draw::new(Id::NONE, Mesh::CUBE).with_level(20.0, Mesh::CONE),
    ];
    for (template, count) in templates.into_iter().zip([9000, 600, 600, 600, 600]) {
        let packed = |step: u32| {
            Instances::new(template.clone().with_pos(Vec3::Y * step as f32))
                .with_all(copies(count, step))
        };
        compare(
            || sunlit(0.0),
            |step| packed(step).into(),
            |step| packed(step).draws().map(Node::from).collect(),
        );
    }
}

#[test]
fn instances_2d_are_painted_as_the_sprites_that_they_stand_for() {
    let templates = [
        Sprite::new(7, SHEET),
        Sprite::new(7, SHEET)
            .with_y_sort(true)
            .with_flip(true, true)
            .with_rotation(10.0)
            .with_origin(Vec2::ZERO),
        Sprite::circle(7, 5.0).with_layer(-1),
        Sprite::new(Id::NONE, SHEET).with_overlay(Color::WHITE),
    ];
    for (template, count) in templates.into_iter().zip([9000, 600, 600, 600]) {
        let packed =
            |step: u32| {
                Instances2d::new(template.clone().with_pos(Vec2::Y * step as f32))
                    .with_all(copies_2d(count, step, template.image == SHEET))
            };
        for pixel_art in [false, true] {
            let scene = || {
                Scene::new(Camera2d::default().with_pixel_art(pixel_art)).with(Sprite::default())
            };
            compare(
                scene,
                |step| packed(step).into(),
                |step| packed(step).sprites().map(Node::from).collect(),
            );
        }
    }
}

#[test]
fn a_test_finds_a_copy_by_its_id_in_the_scope_of_its_template() {
    let scene = |x: f32| {
        let cubes =
            [Instance::new(1).with_pos(Vec3::X * x), Instance::new(2).with_pos(Vec3::Z * 99.0)];
        let dot = Instance2d::new(1).with_pos(vec2(0.0, x));
        Scene::default()
            .with_debug([DebugView::Bounds])
            .with(Instances::new(Draw::new("cubes", Mesh::CUBE)).with_all(cubes))
            .with(Instances2d::new(Sprite::circle("dots", 1.0)).with(dot))
    };
    let frame = Frame::between(&scene(0.0), &scene(1.0), 0.25);
    let (cube, dot) = (Id::from(1).in_scope("cubes"), Id::from(1).in_scope("dots"));
    assert_eq!(frame.draw(cube).unwrap().pos, Vec3::X * 0.25);
    assert_eq!(frame.sprite(dot).unwrap().transform.pos, vec2(0.0, 0.25));
    let view = &frame.views()[0];
    assert_eq!((view.opaque(), view.sprites(), view.lines().len()), (&[cube][..], &[dot][..], 12));
}

#[test]
fn a_copy_that_is_not_finite_is_left_out_and_named_and_is_no_partner() {
    let scene = |x: f32| {
        let cubes =
            [0.0, x].into_iter().enumerate().map(|(id, x)| Instance::new(id).with_pos(Vec3::X * x));
        let dots =
            [x, 0.0].into_iter().enumerate().map(|(id, x)| Instance2d::new(id).with_rotation(x));
        Scene::default()
            .with(Instances::new(Draw::new(1, Mesh::CUBE)).with_all(cubes))
            .with(Instances2d::new(Sprite::circle(2, 1.0)).with_all(dots))
    };
    let frame = still(&scene(f32::NAN));
    assert_eq!((frame.views()[0].opaque().len(), frame.views()[0].sprites().len()), (1, 1));
    let said = Vec::from_iter(frame.warnings().iter().map(ToString::to_string));
    assert!(
        said[0].contains("instance at place 1 (Id(1)) of nodes[0]") && said[0].contains("its pos"),
        "{said:?}"
    );
    assert!(
        said[1].contains("place 0 (Id(0)) of nodes[1]") && said[1].contains("its rotation"),
        "{said:?}"
    );
    let frame = Frame::between(&scene(f32::INFINITY), &scene(2.0), 0.5);
    assert_eq!(frame.draw(Id::from(1).in_scope(1)).unwrap().pos.x, 2.0);
}

#[test]
fn repeated_ids_unknown_clips_and_stray_regions_are_warned_of() {
    let cubes =
        Instances::new(Draw::new(1, Mesh::CUBE)).with(Instance::new(5).with_clip("Run", 0.0));
    let frame = still(&scene([cubes.clone().with_all([5, 6, 6].map(Instance::new)), cubes]));
    assert_eq!(codes(&frame), ["unknown-clip", "duplicate-template-id", "duplicate-instance-id"]);
    let stray = Instances2d::new(Sprite::new(1, SHEET))
        .with(Instance2d::new(1).with_region(Region::new(9, 0, 9, 9)));
    let (_, warnings) = output([(); 2].map(|()| scene([stray.clone()])), &library(), false);
    assert_eq!(warnings.all().len(), 1);
}
