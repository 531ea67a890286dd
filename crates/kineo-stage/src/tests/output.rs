//! What the renderer is given, and that no fast path or cache changes it.

use glam::{Quat, Vec2, Vec3, vec2, vec3};
use kineo_core::{
    Asset, Camera, Camera2d, Color, Draw, Group, Id, Image, ImageData, Light, Material, Mesh,
    Quality, Region, Rng, Shared, Sprite,
};

use super::*;
use crate::Row;

pub const SHEET: Image = Image::named("sheet");

pub fn library() -> Library {
    let mut library = Library::default();
    let images = ["sheet", "other"]
        .map(|name| Asset::image(name, ImageData::new(16, 16, vec![[9; 4]; 256])));
    library.load("art", &images, &mut Warnings::default());
    library
}

/// One instance of a draw: its key, its level and its record, without the distance to its extras.
type Part = (String, u32, [Row; 4]);

/// A Frame without its numbering.
#[derive(PartialEq)]
pub struct Output {
    /// For each view, its opaque and its blended parts in the order in which they are drawn.
    pub views: Vec<[Vec<Part>; 2]>,
    /// Each Style, with the bytes of its quads.
    pub plane: Vec<(crate::sprites::Style, Vec<u8>)>,
}

impl Output {
    pub fn of(frame: &crate::Frame) -> Output {
        let own = frame.rows.concat();
        let record = |row: u32| {
            let resident = frame
                .residents
                .iter()
                .find(|it| (it.start()..it.start() + it.rows().len() as u32).contains(&row));
            let rows = resident.map_or_else(
                || &own[(row - frame.rows_start) as usize..],
                |it| &it.rows()[(row - it.start()) as usize..],
            );
            let [x, y, z, [a, b, extras, _]] = rows[..4].try_into().unwrap();
            // Adding 0 makes −0 into 0.
            let [x, y, z] =
                [x, y, z].map(|row: Row| row.map(|bits| (f32::from_bits(bits) + 0.0).to_bits()));
            [x, y, z, [a, b, extras.min(1), 0]]
        };
        let parts = |batches: &Vec<crate::Batch>| {
            let parts = batches.iter().flat_map(|batch| {
                let key = &frame.batch_keys[batch.batch_key as usize];
                let name =
                    format!("{} {:?} {:?}", key.primitive.vertices.len(), key.images, key.state);
                let entries = batch.entries.clone();
                entries.map(move |at| {
                    (name.clone(), batch.level, record(frame.entries[at as usize][0]))
                })
            });
            parts.collect()
        };
        let cameras = frame.cameras.iter().map(|view| &view.batches);
        let views = cameras.chain(frame.shadows.iter().map(|view| &view.batches));
        let list = &frame.cameras[0].draw_list;
        let quads = Vec::from_iter(list.slices().flatten().copied());
        let plane = list.batches.iter().map(|batch| {
            let range = batch.range.start as usize..batch.range.end as usize;
            (batch.style, bytemuck::cast_slice(&quads[range]).to_vec())
        });
        Output {
            views: views.map(|it| [&it.opaque, &it.blended].map(parts)).collect(),
            plane: plane.collect(),
        }
    }

    pub fn count(&self) -> usize {
        let quads = self.plane.iter().map(|it| it.1.len() / size_of::<crate::sprites::Quad2d>());
        self.views.iter().flatten().map(Vec::len).chain(quads).sum()
    }
}

/// The frame at 0.3 of the way between two Scenes. Tracing it turns the fast paths off.
pub fn output(scenes: [Scene; 2], library: &Library, is_traced: bool) -> (Output, Warnings) {
    let ([previous, current], mut warnings) = (scenes, Warnings::default());
    let mut stage = Stage::new(&Launch::default(), previous);
    stage.advance(current);
    (stage.sprite_stage.traces, stage.views.traces) = (is_traced.then(Vec::new), is_traced);
    (Output::of(stage.frame(0.3, (320, 200), library, &mut warnings)), warnings)
}

pub fn point(rng: &mut Rng, reach: f32) -> Vec3 {
    vec3(rng.range(-reach..reach), rng.range(-reach..reach), rng.range(-reach..reach))
}

pub fn sunlit(yaw: f32) -> Scene {
    Scene::new(Camera::look_at(Vec3::ZERO, Quat::from_rotation_y(yaw) * Vec3::NEG_Z))
        .with_quality(Quality::default().with_shadow_distance(40.0))
        .with(Light::sun(vec3(1.0, -2.0, 1.0), Color::WHITE))
}

fn props(rng: &mut Rng, count: usize) -> Vec<Draw> {
    let prop = |_| {
        let draw = Draw::new(Id::NONE, Mesh::CUBE)
            .with_pos(point(rng, 60.0))
            .with_rot(Quat::from_rotation_x(rng.next_f32()));
        match rng.below(60) {
            0 => draw.with_tint(Color::WHITE.with_alpha(0.5)),
            1 => draw.with_shadow(false),
            2 => Draw::new(Id::NONE, Mesh::SPHERE).with_pos(draw.pos),
            3..6 => draw.with_material(Material::default().with_texture(SHEET)),
            6 => draw.with_material(Material::default().with_texture(Image::named("other"))),
            _ => draw,
        }
    };
    (0..count).map(prop).collect()
}

#[test]
fn a_shared_is_searched_in_blocks_as_it_is_part_by_part() {
    let (library, rng) = (library(), &mut Rng::new(2));
    let level = Shared::new(props(rng, 9000));
    for (yaw, level) in [(0.0, level.clone()), (2.0, level.with_hidden((0..9000).step_by(7)))] {
        let [quick, slow] = [false, true].map(|is_traced| {
            output([(); 2].map(|()| sunlit(yaw).with(level.clone())), &library, is_traced).0
        });
        assert!(quick == slow && quick.count() > 1000);
    }
}

#[test]
fn a_frame_is_the_same_whatever_frames_came_before_it_and_finds_no_key_twice() {
    let (library, warnings) = (library(), &mut Warnings::default());
    let (level, movers) =
        (Shared::new(props(&mut Rng::new(3), 2000)), props(&mut Rng::new(4), 500));
    let scene = |step: u32| sunlit(step as f32).with(level.clone()).with_all(movers.clone());
    let (mut stage, mut keys) = (Stage::new(&Launch::default(), scene(0)), Vec::new());
    for step in (1..8).chain(1..8) {
        stage.advance(scene(step));
        let frame = stage.frame(1.0, (320, 200), &library, warnings);
        keys.push((frame.key_generation, frame.batch_keys.len()));
        let mut fresh = Stage::new(&Launch::default(), scene(step));
        assert!(Output::of(frame) == Output::of(fresh.frame(1.0, (320, 200), &library, warnings)));
    }
    assert_eq!(keys[6], keys[13]);
}

#[test]
fn casters_that_differ_only_in_a_solid_texture_share_a_draw() {
    let (library, warnings) = (library(), &mut Warnings::default());
    let cubes = ["sheet", "other"].map(|name| {
        let material = Material::default().with_texture(Image::named(name));
        Draw::default().with_pos(Vec3::NEG_Z * 3.0).with_material(material)
    });
    let mut stage = Stage::new(&Launch::default(), sunlit(0.0).with_all(cubes));
    let frame = stage.frame(1.0, (320, 200), &library, warnings);
    let draws = [&frame.cameras[0].batches, &frame.shadows[0].batches].map(|it| it.opaque.len());
    assert_eq!(draws, [2, 1]);
}

#[test]
fn keys_that_are_out_of_use_are_let_go() {
    let (library, warnings) = (Library::default(), &mut Warnings::default());
    let (mut stage, mut most) = (Stage::new(&Launch::default(), Scene::default()), 0);
    for step in 0..300 {
        stage.advance(scene((0..50).map(|at| Draw::text(Id::NONE, format!("{step} {at}")))));
        most = stage.frame(1.0, (8, 8), &library, warnings).batch_keys.len().max(most);
    }
    assert!((50..5000).contains(&most), "{most}");
}

#[test]
fn runs_of_plain_sprites_are_painted_as_each_is_by_itself() {
    let library = library();
    for seed in 0..24 {
        let scene = |step: u32| {
            let (rng, step) = (&mut Rng::new(seed), step as f32);
            let camera =
                Camera2d::new(vec2(0.3, step)).with_pixel_art(seed % 2 == 0).with_zoom(1.5);
            let sprites = |rng: &mut Rng, first: u32| {
                let (y_sort, layer) = (rng.chance(0.4), rng.below(2) as i32);
                let sprite = |id: u32| {
                    let (pos, way) = (
                        point(rng, 150.0).truncate(),
                        point(rng, 3.0) * f32::from(rng.chance(0.7)),
                    );
                    let sprite = Sprite::new(id, SHEET)
                        .with_pos(pos + way.truncate() * step)
                        .with_flip(rng.chance(0.2), rng.chance(0.2))
                        .with_cut(rng.chance(0.1))
                        .with_y_sort(y_sort)
                        .with_layer(layer);
                    match rng.below(12) {
                        0 => sprite.with_rotation(way.z * 50.0 * (step + 1.0)),
                        1 => sprite.with_scale(way.truncate() + step),
                        2 => sprite.with_region(Region::new(1, 2, 5, 7)).with_origin(Vec2::Y),
                        3 => sprite.with_size(vec2(40.0, 3.0)).with_tint(Color::gray(0.3)),
                        4 if step == 0.0 => {
                            sprite.with_scale_rotation(30.0).with_scale(vec2(2.0, 1.0))
                        }
                        5 if id.is_multiple_of(9) => sprite.with_image(Image::named("other")),
                        _ => sprite,
                    }
                };
                Vec::from_iter((first..first + 200).map(sprite))
            };
            let turned = Group::new(1).with_pos_2d(vec2(step, 9.0)).with_rotation_2d(40.0 + step);
            // These change their parent.
            let (plain, strays) = (sprites(rng, 0), sprites(rng, 400));
            Scene::new(camera)
                .with_all(plain)
                .with(turned.with_all(sprites(rng, 200)))
                .with(Group::new(2 + step as u32).with_pos_2d(Vec2::X * step).with_all(strays))
        };
        let [quick, slow] =
            [false, true].map(|is_traced| output([0, 1].map(scene), &library, is_traced).0);
        assert!(quick == slow && (100..550).contains(&quick.count()), "{seed}");
    }
}
