//! Billboards, texts, lines, decals and outlines.

use std::f32::consts::FRAC_PI_2;

use super::*;
use crate::pixels::*;

fn seen_from(eye: Vec3) -> Scene {
    let camera = Camera::look_at(eye, Vec3::ZERO).with_orthographic(SIDE as f32 / 10.0);
    Scene::new(camera).with_tone_map(ToneMap::None)
}

/// Red, green, blue and white cells of 2 × 2 texels, in reading order.
fn four_cells() -> (Asset, SpriteSheet) {
    let colors = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255; 4]];
    let texels = (0..16).map(|at| colors[at / 8 * 2 + at % 4 / 2]).collect();
    let image = Asset::image("cells", ImageData::new(4, 4, texels));
    (image, SpriteSheet::new(Image::named("cells"), 2, 2, 2))
}

#[test]
fn a_billboard_faces_every_camera_wholly_or_about_its_upright() {
    let sign = |billboard| {
        card(Vec3::ZERO, Color::WHITE).with_scale(Vec3::splat(2.0)).with_billboard(billboard)
    };
    // From 60° above, an upright one is half as tall.
    let above = vec3(-0.3, 0.75_f32.sqrt(), -0.4) * 5.0;
    for (billboard, top) in [(Billboard::Flat, 1.0), (Billboard::Upright, 0.5)] {
        let turned = Group::new(1).with_rot(Quat::from_rotation_z(0.7)).with(sign(billboard));
        for node in [Node::from(turned), Shared::new([sign(billboard)]).into()] {
            let picture = shot(&seen_from(above).with(node));
            assert_shows(at(&picture, 0.9, top - 0.1), Vec3::ONE);
            assert_shows(at(&picture, 0.9, top + 0.1), Vec3::ZERO);
            assert_shows(at(&picture, 1.1, 0.0), Vec3::ZERO);
        }
    }
}

#[test]
fn cells_of_a_sheet_share_a_draw_call_and_do_not_bleed() {
    let (image, sheet) = four_cells();
    let run = &mut stills::made([image]);
    let cell = |cell: u32| {
        sheet.draw(Id::NONE, cell).with_material(unlit()).with_pos(Vec3::X * (cell as f32 - 1.55))
    };
    let scene = flat_scene().with_all((0..4).map(cell));
    let picture = picture(run, &scene);
    for (cell, color) in [Vec3::X, Vec3::Y, Vec3::Z, Vec3::ONE].into_iter().enumerate() {
        [-2.0, -1.2]
            .into_iter()
            .for_each(|x| assert_shows(at(&picture, x + cell as f32, 0.4), color));
    }
    assert_eq!(run.frame(1.0).views()[0].batches(), 1);
}

#[test]
fn tiling_repeats_and_scrolls_a_texture() {
    let run = &mut stills::made([four_cells().0]);
    let paint = unlit().with_texture(Image::named("cells")).with_smooth(false);
    let paint = paint.with_tiling(vec2(2.0, 1.0), vec2(0.0, 0.5));
    let picture =
        picture(run, &flat_scene().with(wall().with_scale(Vec3::splat(4.0)).with_material(paint)));
    for (x, color) in [(-1.5, Vec3::Z), (-0.9, Vec3::ONE), (0.1, Vec3::Z), (1.5, Vec3::ONE)] {
        assert_shows(at(&picture, x, 1.0), color);
    }
}

#[test]
fn a_text_is_centred_in_its_tint_and_hidden_by_walls() {
    let run = &mut stills::made([]);
    let plus = Draw::text(1, "+").with_scale(Vec3::splat(6.0)).with_tint(Color::rgb(1.0, 0.5, 0.0));
    let column = |picture: &Picture, x| {
        (-20..=20).filter(|y| at(picture, x, *y as f32 / 10.0)[0] > 128).count()
    };
    let shown = picture(run, &flat_scene().with(plus.clone()));
    assert_shows(at(&shown, 0.0, 0.0), vec3(1.0, 0.5, 0.0));
    assert!(column(&shown, 0.0) > 4 * column(&shown, 1.0) && column(&shown, -1.0) > 0);

    let from_behind = seen_from(Vec3::Z * -5.0).with(plus.clone().with_billboard(Billboard::Flat));
    assert_shows(at(&picture(run, &from_behind), 0.0, 0.0), vec3(1.0, 0.5, 0.0));
    let walled = flat_scene().with(plus).with(card(Vec3::Z, Color::gray(0.2)));
    assert_shows(at(&picture(run, &walled), 0.0, 0.0), Vec3::splat(0.2));
}

#[test]
fn a_polyline_has_its_width_from_every_side_and_blends_once_at_its_corners() {
    let points = [vec3(0.0, -1.5, 0.0), vec3(0.0, 1.0, 0.0), vec3(1.5, 1.0, 0.0)];
    let line = Draw::polyline(1, points, 0.5).with_tint(Color::WHITE.with_alpha(0.5));
    for eye in [Vec3::Z, Vec3::X, vec3(-0.6, 0.0, -0.8)] {
        let picture = shot(&seen_from(eye * 5.0).with(line.clone()));
        for (x, light) in [(-0.3, 0.0), (-0.1, 0.5), (0.1, 0.5), (0.3, 0.0)] {
            assert_shows(at(&picture, x, -1.0), Vec3::splat(light));
        }
    }
    let picture = shot(&flat_scene().with(line));
    for (x, y) in [(0.1, 0.9), (-0.1, 1.1), (1.0, 1.1)] {
        assert_shows(at(&picture, x, y), Vec3::splat(0.5));
    }
}

#[test]
fn a_decal_paints_what_is_in_its_box_and_is_lit_as_that_is() {
    let run = &mut stills::made([four_cells().0]);
    let decal = Draw::decal(1, Image::named("cells")).with_scale(vec3(2.0, 2.0, 1.0));
    let decal = decal.with_material(Material::default().with_roughness(1.0));
    let (near, far) = (vec3(0.0, 0.0, 0.2), vec3(0.5, -1.0, 1.0));
    let scene = flat_scene()
        .with(Light::directional(vec3(-1.0, 0.0, -1.0), Color::gray(3.0)))
        .with_all([
            wall().with_tint(Color::BLACK),
            Draw::new(2, Mesh::QUAD).with_pos(near + vec3(-0.5, -0.5, 0.0)),
        ])
        .with(card(far, Color::gray(0.2)));
    let lit = |color| gltf_brdf(color, 0.0, 1.0, Vec3::Z, vec3(1.0, 0.0, 1.0).normalize()) * 3.0;
    for (samples, node) in
        [(1, Node::from(decal.clone())), (4, Shared::new([decal.clone()]).into())]
    {
        let picture = picture(run, &with_msaa(&scene, samples).with(node));
        for (x, y, color) in [
            (-0.5, 0.5, Vec3::X),
            (0.5, 0.5, Vec3::Y),
            (-0.5, -0.5, Vec3::Z),
            (1.2, 0.5, Vec3::ZERO),
        ] {
            assert_within(at(&picture, x, y), lit(color), 3.0);
        }
        assert_shows(at(&picture, 0.5, -0.7), Vec3::splat(0.2));
    }
    let edge_on = scene.with(decal.with_rot(Quat::from_rotation_y(FRAC_PI_2)));
    assert_within(at(&picture(run, &edge_on), 0.3, 0.5), lit(Vec3::ZERO), 3.0);
}

#[test]
fn an_outline_has_its_width_in_pixels_and_shows_through_walls_if_asked() {
    let green = Outline::new(Color::rgb(0.0, 1.0, 0.0)).with_width(3.0);
    let boxed = |outline| {
        card(Vec3::ZERO, Color::gray(0.5)).with_scale(Vec3::splat(2.1)).with_outline(outline)
    };
    let cover = card(vec3(0.0, 1.2, 3.0), Color::rgb(1.0, 0.0, 0.0));
    for (samples, through, covered) in
        [(1, false, Vec3::X), (4, false, Vec3::X), (4, true, Vec3::Y)]
    {
        let scene =
            flat_scene().with_all([boxed(green.with_through_walls(through)), cover.clone()]);
        let picture = shot(&with_msaa(&scene, samples));
        for (x, color) in
            [(1.0, Vec3::splat(0.5)), (1.1, Vec3::Y), (1.3, Vec3::Y), (1.5, Vec3::ZERO)]
        {
            assert_shows(at(&picture, x, 0.0), color);
        }
        assert_shows(at(&picture, 0.0, 1.2), covered);
    }
}

fn puff(color: Color) -> Emitter {
    Emitter::new(1).with_bursts(1, 1).with_size([2.0]).with_color([color]).with_image(Image::WHITE)
}

#[test]
fn particles_are_lit_soft_and_sorted_among_transparent_meshes() {
    let red = Color::rgb(1.0, 0.0, 0.0);
    let sunny = flat_scene().with(Light::sun(Vec3::NEG_Z, Color::gray(2.0)));
    let lit = sunny.with(puff(Color::WHITE).with_lit(true));
    assert_shows(middle(&lit), Vec3::splat(2.0 / std::f32::consts::PI));
    let mut shaded =
        lit.with(wall().with_pos(Vec3::Z * 6.0).with_material(unlit().with_double_sided(true)));
    shaded.camera = flat_scene().camera;
    assert_shows(middle(&shaded), Vec3::ZERO);

    for samples in [1, 4] {
        let soft = puff(red).with_softness(2.0).with_pos(Vec3::Z * 0.5);
        assert_shows(
            middle(&with_msaa(&flat_scene(), samples).with(wall()).with(soft)),
            Vec3::X * 0.25,
        );
    }
    let pane = |z| card(Vec3::Z * z, Color::rgba(0.0, 0.0, 1.0, 0.5));
    assert_shows(middle(&flat_scene().with(puff(red)).with(pane(1.0))), vec3(0.5, 0.0, 0.5));
    assert_shows(middle(&flat_scene().with(puff(red)).with(pane(-1.0))), Vec3::X);
}

#[test]
fn particles_play_a_sheet_in_3d_and_in_2d() {
    let (image, sheet) = four_cells();
    let flat = Emitter2d::new(1).with_bursts(1, 1).with_velocity(Vec2::ZERO).with_size([20.0]);
    let flat = flat.with_color([Color::WHITE]).with_sheet(sheet, 1..3);
    let round = puff(Color::WHITE).with_velocity(Vec3::ZERO).with_sheet(sheet, 1..3);
    for scene in [flat_scene().with(round), Scene::new(Camera2d::default()).with(flat)] {
        let run = &mut stills::made([image.clone()]);
        for color in [Vec3::Y, Vec3::Z] {
            (0..40).for_each(|_| stills::show(run, &scene));
            assert_shows(at(&picture(run, &scene), 0.8, 0.8), color);
        }
    }
}

#[test]
fn particles_stretch_along_their_velocity_or_are_meshes() {
    let spark =
        puff(Color::WHITE).with_size([0.5]).with_velocity(vec3(1.0, 1.0, 0.0)).with_spread(0.0);
    let picture = shot(&flat_scene().with(spark.with_stretch(2.0)));
    for (x, y, light) in [(1.0, 1.0, 1.0), (-1.0, -1.0, 1.0), (1.4, 1.4, 0.0), (0.3, -0.3, 0.0)] {
        assert_shows(at(&picture, x, y), Vec3::splat(light));
    }
    let rock = puff(Color::rgb(1.0, 0.5, 0.0)).with_mesh(Mesh::SPHERE);
    let picture = shot(&flat_scene().with(Light::ambient(Color::gray(0.5))).with(rock));
    assert_shows(at(&picture, 0.0, 0.8), vec3(0.5, 0.25, 0.0));
    assert_shows(at(&picture, 0.9, 0.9), Vec3::ZERO);
}

#[test]
fn a_trail_is_one_band_along_the_way_that_its_emitter_came() {
    let run = &mut stills::made([]);
    let trail = Emitter::trail(1).with_size([0.5]).with_color([Color::WHITE.with_alpha(0.5)]);
    let scene =
        |step: u32| flat_scene().with(trail.clone().with_pos(Vec3::X * (step as f32 / 20.0 - 1.5)));
    for step in 0..60 {
        stills::show(run, &scene(step));
    }
    let picture = picture(run, &scene(60));
    for x in -12..=12 {
        assert_shows(at(&picture, x as f32 / 10.0, 0.1), Vec3::splat(0.5));
        assert_shows(at(&picture, x as f32 / 10.0, 0.4), Vec3::ZERO);
    }
}

#[test]
fn an_outlined_wall_does_not_hide_an_outline_that_shows_through_walls() {
    let green = Outline::new(Color::rgb(0.0, 1.0, 0.0)).with_through_walls(true);
    let cover = card(Vec3::Z, Color::gray(0.5)).with_scale(Vec3::splat(3.0));
    let hero = card(Vec3::ZERO, Color::WHITE).with_scale(Vec3::splat(1.1)).with_outline(green);
    let picture =
        shot(&flat_scene().with_all([cover.with_outline(Outline::new(Color::WHITE)), hero]));
    assert_shows(at(&picture, 0.6, 0.0), Vec3::Y);
}

#[test]
fn a_polyline_keeps_its_width_where_it_doubles_back_and_a_loop_has_no_notch() {
    let (low, high) = (Vec3::Y * -1.5, Vec3::Y * 1.5);
    let picture = shot(&flat_scene().with(Draw::polyline(1, [low, high, low], 0.5)));
    assert_shows(at(&picture, 0.2, 1.4), Vec3::ONE);
    let corners = [(-1.0, -1.0), (1.0, -1.0), (1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0)];
    let ring = Draw::polyline(1, corners.map(|(x, y)| vec3(x, y, 0.0)), 0.7);
    let picture = shot(&flat_scene().with(ring.with_tint(Color::WHITE.with_alpha(0.5))));
    for (x, y) in [(-1.2, -1.1), (-0.8, -0.9)] {
        assert_shows(at(&picture, x, y), Vec3::splat(0.5));
    }
}

#[test]
fn a_text_in_focus_stays_sharp_and_one_that_is_too_long_is_named() {
    let plus = Draw::text(1, "+").with_scale(Vec3::splat(6.0));
    let focused =
        flat_scene().with_depth_of_field(DepthOfField::new(5.0).with_range(1.0).with_blur(0.05));
    let run = &mut stills::made([]);
    assert_shows(at(&picture(run, &focused.with(plus)), 1.0, 0.0), Vec3::ONE);
    stills::picture(run, &flat_scene().with(Draw::text(1, "word ".repeat(200))), SIDE);
    assert_eq!(run.warnings()[0].code(), "text-too-long");
}
