use std::f32::consts::PI;

use kineo::math::{asin, direction_2d};
use kineo::testing::{Frame, render};

use super::*;
use crate::pictures::stills;

/// Gives every point that it reaches exactly its colour.
fn lamp(x: f32, y: f32) -> Light2d {
    Light2d::point(vec2(x, y), Color::WHITE, 2e4).with_inner_range(1e4).with_shadow(true)
}

fn room() -> Scene {
    plane().with(block(Id::NONE, 400.0, 400.0))
}

fn solid(id: impl Into<Id>, pos: Vec2, width: f32, height: f32) -> Collider2d {
    Collider2d::new(id, Shape2d::rectangle(vec2(width, height))).with_pos(pos)
}

/// Cells of 8 units, with (0, 0) at the bottom left of a picture whose side is 64.
fn walls(rows: &[&str]) -> TileMap {
    let tileset = Tileset::sheet(SpriteSheet::new(Image::WHITE, 8, 8, 4), 1)
        .with_solid([0])
        .with_shape(1, TileShape::polygon([Vec2::ZERO, vec2(8.0, 0.0), vec2(8.0, 8.0)]))
        .with_shape(2, TileShape::CELL.with_shadow(false))
        .with_shape(3, TileShape::rectangle(Vec2::ZERO, vec2(8.0, 4.0)));
    let legend = [('#', 0), ('/', 1), ('~', 2), ('_', 3)];
    TileMap::new(tileset, Vec2::splat(8.0)).with_rows(rows, &legend).with_pos(Vec2::splat(-32.0))
}

fn tiles(rows: &[&str]) -> Collider2d {
    Collider2d::new(9, Shape2d::tiles(&walls(rows)))
}

fn shot(scene: &Scene) -> Picture {
    render(scene, 64, 64).unwrap()
}

/// Holds a picture to the manual: a point is dark if the way to it leaves a solid. Pixels near the
/// edge of a shadow or a solid are passed over.
#[track_caller]
fn assert_hard_shadows(picture: &Picture, light: Vec2, is_solid: impl Fn(Vec2) -> bool) {
    let is_lit = |point: Vec2| {
        let way = (0..=400).map(|step| is_solid(light.lerp(point, step as f32 / 400.0)));
        way.skip_while(|solid| !solid).all(|solid| solid)
    };
    let mut seen = [0, 0];
    for at in centers(picture).step_by(5) {
        let lit = is_lit(at);
        let around = [(1.5, 1.5), (-1.5, 1.5), (1.5, -1.5), (-1.5, -1.5)];
        if around
            .into_iter()
            .map(|step| at + Vec2::from(step))
            .all(|it| (is_lit(it), is_solid(it)) == (lit, is_solid(at)))
        {
            assert_eq!(pixel_at(picture, at.x, at.y)[0], if lit { 255 } else { 0 }, "at {at}");
            seen[usize::from(lit)] += 1;
        }
    }
    assert!(seen[0] > 20 && seen[1] > 20, "{seen:?}");
}

#[test]
fn each_shape_is_lit_itself_and_shades_what_is_behind_it() {
    let (light, pos, right) = (vec2(-20.0, 5.0), vec2(2.0, -1.0), direction_2d(30.0));
    let own = |point: Vec2| vec2(right.dot(point - pos), right.perp_dot(point - pos));
    let corner = [(-8.0, -8.0), (8.0, -8.0), (8.0, 0.0), (0.0, 0.0), (0.0, 8.0), (-8.0, 8.0)];
    type Holds = fn(Vec2) -> bool;
    let cases: [(Shape2d, Holds); 4] = [
        (Shape2d::rectangle(vec2(10.0, 16.0)), |at| at.abs().cmplt(vec2(5.0, 8.0)).all()),
        (Shape2d::circle(7.0), |at| at.length() < 7.0),
        (Shape2d::capsule(4.0, 20.0), |at| at.distance(vec2(0.0, at.y.clamp(-6.0, 6.0))) < 4.0),
        (Shape2d::polygon(corner.map(Vec2::from)), |at| {
            at.abs().max_element() < 8.0 && at.min_element() < 0.0
        }),
    ];
    for (shape, holds) in cases {
        let collider = Collider2d::new(1, shape).with_pos(pos).with_rotation(30.0);
        let picture = shot(&room().with(lamp(light.x, light.y)).with(collider));
        assert_hard_shadows(&picture, light, |point| holds(own(point)));
    }
}

#[test]
fn a_wall_of_tiles_or_of_boxes_is_evenly_lit_and_lets_no_light_through() {
    let boxes = (-8..8).map(|x| solid((x + 8) as u64, vec2(x as f32 * 8.0 + 4.0, 4.0), 8.0, 8.0));
    let cases = [
        (room().with(tiles(&["########", "", "", "", ""])), 8.0),
        (room().with(tiles(&["########", "########", "", "", "", ""])), 16.0),
        (room().with(tiles(&["________", "########", "", "", "", ""])), 12.0),
        (room().with_all(boxes), 8.0),
    ];
    for (scene, top) in cases {
        // Some lights are in line with a seam, and some sources reach through the wall.
        for (x, y, radius) in
            [(0.0, -9.0, 0.0), (-21.3, -2.0, 0.0), (8.0, -6.0, 4.0), (3.0, -1.0, 20.0)]
        {
            let picture = shot(&scene.clone().with(lamp(x, y).with_radius(radius)));
            for at in centers(&picture) {
                let red = pixel_at(&picture, at.x, at.y)[0];
                assert!(at.y < top || red == 0, "{red} at {at}, from {x} with a top of {top}");
                assert!(at.y > top || radius > 4.0 || red == 255, "{red} at {at}, from {x}");
            }
        }
    }
}

#[test]
fn a_crate_is_not_lit_through_the_wall_that_it_stands_against() {
    let scene = room().with(tiles(&["########", "", "", "", ""])).with(lamp(0.0, -20.0));
    let picture = shot(&scene.with(solid(1, vec2(4.0, 12.0), 8.0, 8.0)));
    assert_eq!((red_at(&picture, 4.0, 4.0), red_at(&picture, 4.0, 12.0)), (1.0, 0.0));
}

#[test]
fn no_light_slips_between_tiles_that_meet_at_a_corner_or_a_slope() {
    let rows = ["#", " #", "  #", "   #", "    #", "     #", "      #", "       #"];
    for radius in [0.0, 5.0] {
        let picture = shot(&room().with(tiles(&rows)).with(lamp(-8.0, -8.0).with_radius(radius)));
        let behind = centers(&picture).filter(|at| at.x + at.y > 9.0);
        behind.for_each(|at| assert_eq!(pixel_at(&picture, at.x, at.y), BLACK, "at {at}"));
    }
    let light = vec2(-25.0, 10.0);
    let picture =
        shot(&room().with(tiles(&["    /#", "   /##", "", ""])).with(lamp(light.x, light.y)));
    assert_hard_shadows(&picture, light, |at| {
        at.x < 16.0 && at.y > -16.0 && at.y < (at.x - 8.0).min(0.0)
    });
}

#[test]
fn shadows_keep_to_the_pixels_of_a_scrolled_pixel_art_camera_far_from_the_origin() {
    let far = vec2(40_000.0, -30_000.0);
    let camera = Camera2d::new(far + vec2(0.3, 0.1)).with_zoom(2.0).with_pixel_art(true);
    let map = walls(&["########", "", "", "", ""]).with_pos(far - 32.0);
    let scene = Scene::new(camera)
        .with(block(1, 99.0, 99.0).with_pos(far))
        .with(Collider2d::new(1, Shape2d::tiles(&map)))
        .with(TileMap::image(Image::WHITE, (1, 1)).with_scale(8.0).with_pos(far).with_tint(RED))
        .with(lamp(far.x - 7.0, far.y - 9.0));
    let picture = shot(&scene);
    let (lit, wall) =
        (extent(&picture, |it| it[0] > 0), extent(&picture, |it| it == [255, 0, 0, 255]));
    assert_eq!((lit[1], wall[3]), (wall[1], 16));
    assert!(picture.pixels().iter().all(|pixel| matches!(pixel[0], 0 | 255)));
}

#[test]
fn a_penumbra_is_the_share_of_the_sources_disc_that_is_in_sight() {
    let (light, radius) = (vec2(-60.0, 0.0), 12.0);
    let wall = solid(1, vec2(-20.5, -100.0), 1.0, 200.0);
    // A second wall that hides nothing more must darken nothing more.
    let twin = solid(2, vec2(-10.0, -120.0), 1.0, 200.0);
    let picture =
        shot(&room().with(lamp(light.x, light.y).with_radius(radius)).with_all([wall, twin]));
    for at in centers(&picture).filter(|at| at.x > 10.0 && at.y.abs() < 20.0) {
        // How far the line past the wall's corner misses the source's centre.
        let miss = (vec2(-20.0, 0.0) - at).normalize().perp_dot(light - at);
        let cut = (-miss / radius).clamp(-1.0, 1.0);
        let share = 0.5 + (cut * (1.0 - cut * cut).sqrt() + asin(cut)) / PI;
        let found = red_at(&picture, at.x, at.y);
        assert!((found - share).abs() < 0.035, "{found} for {share} at {at}");
    }
}

#[test]
fn only_solid_colliders_in_the_mask_cast_and_only_if_the_light_asks() {
    let wall = solid(1, Vec2::ZERO, 8.0, 8.0);
    let behind = |light: Light2d, collider: Collider2d| {
        red_at(&shot(&room().with(light).with(collider)), 20.0, 0.0)
    };
    let light = lamp(-20.0, 0.0);
    assert_eq!(behind(light, wall.clone()), 0.0);
    assert_eq!(behind(light.with_shadow_mask(6), wall.clone().with_layers(2)), 0.0);
    assert_eq!(behind(light.with_shadow_mask(6), wall.clone()), 1.0);
    assert_eq!(behind(light.with_shadow(false), wall.clone()), 1.0);
    assert_eq!(behind(light, wall.clone().with_sensor(true)), 1.0);
    assert_eq!(behind(light, wall.clone().with_pos(Vec2::NAN)), 1.0);
    assert_eq!(behind(light, tiles(&["    ~", "    ~", "", "", ""])), 1.0);
    assert_eq!(behind(Light2d::ambient(Color::WHITE).with_shadow(true), wall), 1.0);
}

#[test]
fn a_light_shines_out_of_its_carrier_and_of_a_walls_tile() {
    let corner = [(-8.0, -8.0), (8.0, -8.0), (8.0, 2.0), (2.0, 2.0), (2.0, 8.0), (-8.0, 8.0)];
    for shape in [Shape2d::circle(5.0), Shape2d::polygon(corner.map(Vec2::from))] {
        let picture =
            shot(&room().with(Collider2d::new(1, shape)).with(lamp(0.0, 0.0).with_radius(9.0)));
        assert!(picture.pixels().iter().all(|pixel| *pixel == [255; 4]));
    }
    let scene = room().with(tiles(&["########", "########", "", "", "", ""]));
    for (x, y) in [(4.0, 3.0), (8.0, 3.0), (4.0, 0.0)] {
        let picture = shot(&scene.clone().with(lamp(x, y)));
        assert_eq!((red_at(&picture, 8.0, -20.0), red_at(&picture, 4.0, 20.0)), (1.0, 0.0));
    }
    // On the very face of a thin wall, it is outside.
    let picture = shot(&room().with(tiles(&["########", "", "", "", ""])).with(lamp(4.0, 0.0)));
    assert_eq!((red_at(&picture, -9.0, -20.0), red_at(&picture, 4.0, 20.0)), (1.0, 0.0));
}

#[test]
fn a_caster_far_outside_the_view_casts_into_it_from_a_group_or_a_shared() {
    let wall = solid(1, vec2(0.0, -150.0), 100.0, 10.0);
    let turned =
        |node: Node| Group::new(1).with_pos_2d(vec2(0.0, 50.0)).with_rotation_2d(90.0).with(node);
    let shared = Shared::new([Node::from(Emitter2d::new(1).with_rate(0.0)), wall.clone().into()]);
    let nested = Shared::new([turned(shared.clone().into())]);
    for node in [turned(wall.into()).into(), turned(shared.into()).into(), Node::from(nested)] {
        let picture = shot(&room().with(node).with(lamp(-300.0, 0.0)));
        assert_hard_shadows(&picture, vec2(-300.0, 0.0), |at| {
            (at.x + 150.0).abs() < 5.0 && at.y > 0.0
        });
    }
}

#[test]
fn a_moving_caster_is_interpolated_as_its_sprite_is() {
    let quarter = |from: Scene, to: Scene| {
        let frame = Frame::between(&from, &to, 0.25);
        Vec::from_iter(frame.casters_2d().iter().map(|it| (it.pos.x, it.rotation)))
    };
    let at = |id: u64, x: f32| solid(id, vec2(x, 0.0), 4.0, 4.0);
    let of = |parts: &[(u64, f32)]| plane().with_all(parts.iter().map(|&(id, x)| at(id, x)));
    let turned = |degrees| plane().with(at(1, 0.0).with_rotation(degrees));
    assert_eq!(quarter(turned(0.0), turned(40.0)), [(0.0, 10.0)]);
    let (from, to) = (of(&[(1, 0.0), (2, 9.0), (1, 4.0)]), of(&[(1, 8.0), (1, 12.0), (3, 7.0)]));
    assert_eq!(quarter(from.clone(), to.clone()), [(2.0, 0.0), (6.0, 0.0), (7.0, 0.0)]);
    assert_eq!(quarter(from.clone(), to.with(block(1, 1.0, 1.0).with_cut(true)))[0].0, 8.0);
    // One of two walls that share an id is gone, and the other must not slide to its place.
    assert_eq!(quarter(from, of(&[(1, 4.0)])), [(4.0, 0.0)]);

    let shared = Shared::new([at(1, 1.0)]);
    let carried = |x: f32| {
        let group = Group::new(1).with_pos_2d(vec2(x, 0.0)).with(shared.clone());
        plane().with(group.with(Shared::new([at(1, x)]).with_scope(5)))
    };
    assert_eq!(quarter(carried(0.0), carried(8.0)), [(4.0, 0.0), (3.0, 0.0)]);
}

#[test]
fn spots_light_sprites_and_dozens_of_points_each_have_their_own_shadows() {
    let wall = solid(1, Vec2::ZERO, 8.0, 8.0);
    let spot = Light2d::spot(vec2(-20.0, 0.0), Vec2::X, Color::WHITE, 2e4).with_cone(180.0, 180.0);
    let glow = Light2d::sprite(vec2(-20.0, 0.0), Image::WHITE, Color::WHITE, Vec2::splat(200.0));
    for light in [spot.with_inner_range(1e4), glow] {
        let picture = shot(&room().with(wall.clone()).with(light.with_shadow(true)));
        assert_hard_shadows(&picture, light.pos(), |at| at.abs().max_element() < 4.0);
    }
    // Of 60 lights in a row, the wall hides from (0.5, 20.5) those within 8 units of x = −0.5.
    let lights = (0..60).map(|at| lamp(at as f32 * 2.0 - 59.5, -20.5).with_intensity(1.0 / 60.0));
    let picture = shot(&room().with(solid(1, Vec2::ZERO, 8.0, 0.01)).with_all(lights));
    assert!((red_at(&picture, 0.5, 20.5) - 52.0 / 60.0).abs() < 0.01);
}

#[test]
fn what_is_sorted_by_y_is_not_shaded_by_the_shape_that_it_stands_in() {
    let tree = block(1, 16.0, 30.0).with_origin(vec2(0.5, 0.0)).with_pos(vec2(0.0, -2.0));
    let scene = room().with(lamp(0.0, -25.0)).with(solid(1, Vec2::ZERO, 4.0, 4.0));
    let canopy = |scene: &Scene, node: Node| red_at(&shot(&scene.clone().with(node)), 0.0, 20.0);
    assert_eq!(canopy(&scene, tree.clone().into()), 0.0);
    assert_eq!(canopy(&scene, tree.clone().with_y_sort(true).into()), 1.0);
    let walled = scene.with(solid(2, vec2(0.0, -6.0), 40.0, 8.0));
    assert_eq!(
        canopy(&walled, tree.with_y_sort(true).with_overlay(RED.with_alpha(0.0)).into()),
        0.0
    );

    let tall = Tileset::image(Image::WHITE, (1, 1)).with_size(vec2(8.0, 32.0)).with_solid([0]);
    let map = TileMap::new(tall, Vec2::splat(8.0)).with_rows(&["#"], &[('#', 0)]);
    let scene = room().with(lamp(0.0, -25.0)).with(Collider2d::new(1, Shape2d::tiles(&map)));
    assert_eq!(red_at(&shot(&scene.clone().with(map.clone())), 4.0, 20.0), 0.0);
    assert_eq!(red_at(&shot(&scene.with(map.with_y_sort(true))), 4.0, 20.0), 1.0);
}

#[test]
fn shadows_take_no_draw_call_and_colliders_cost_nothing_without_them() {
    let mut run = stills::made([]);
    let mut cost = |scene: Scene| {
        stills::show(&mut run, &scene);
        run.measure(1.0, 64, 64).unwrap();
        let stats = run.measure(1.0, 64, 64).unwrap();
        (stats.draw_calls(), stats.uploaded_bytes())
    };
    let (light, wall) = (lamp(-20.0, 0.0), solid(1, Vec2::ZERO, 8.0, 8.0));
    let plain = cost(room().with(light.with_shadow(false)));
    assert_eq!(cost(room().with(light.with_shadow(false)).with(wall.clone())), plain);
    assert_eq!(cost(room().with(light).with(wall)).0, plain.0);
}
