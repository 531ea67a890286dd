use std::f32::consts::PI;

use kineo::math::direction_2d;
use kineo::testing::{Frame, render};

use super::*;
use crate::pictures::stills;
use crate::pixels::assert_shows;

fn points<const N: usize>(list: [(f32, f32); N]) -> [Vec2; N] {
    list.map(Vec2::from)
}

fn shot(node: impl Into<Node>) -> Picture {
    render(&plane().with(node), 128, 128).unwrap()
}

fn area(picture: &Picture) -> f32 {
    centers(picture).map(|at| red_at(picture, at.x, at.y)).sum()
}

/// Holds each pixel to the share of 64 points in it that pass a test.
#[track_caller]
fn assert_covers(picture: &Picture, holds: impl Fn(Vec2) -> bool) {
    for at in centers(picture).step_by(3) {
        let samples = (0..64).map(|it| at + (vec2((it % 8) as f32, (it / 8) as f32) - 3.5) / 8.0);
        let share = samples.filter(|point| holds(*point)).count() as f32 / 64.0;
        let found = red_at(picture, at.x, at.y);
        assert!((found - share).abs() < 0.11, "{found} for {share} at {at}");
    }
}

#[test]
fn a_concave_polygon_is_filled_in_either_winding_even_where_it_leaves_the_view() {
    for seed in 0..4 {
        let rng = &mut Rng::new(seed);
        let star =
            (0..14).map(|at| direction_2d(at as f32 * 360.0 / 14.0) * rng.range(15.0..110.0));
        let mut star: Vec<Vec2> = star.collect();
        if seed % 2 == 1 {
            star.reverse();
        }
        assert_covers(&shot(Sprite::polygon(1, star.clone())), |point| {
            let edges = star.iter().zip(star.iter().cycle().skip(1));
            let level = edges.filter(|(a, b)| (a.y > point.y) != (b.y > point.y));
            level.filter(|(a, b)| a.lerp(**b, (point.y - a.y) / (b.y - a.y)).x < point.x).count()
                % 2
                == 1
        });
    }
    let huge = Sprite::polygon(1, points([(-1e4, -1e4), (1e4, -1e4), (1e4, 7.0), (-1e4, 7.0)]));
    assert_covers(&shot(huge), |point| point.y < 7.0);
}

#[test]
fn a_polygon_turns_scales_and_flips_about_its_position() {
    let wedge = Sprite::polygon(1, points([(0.0, 0.0), (20.0, 0.0), (0.0, 10.0)]));
    let wedge = wedge.with_pos(vec2(5.0, 5.0)).with_scale(Vec2::splat(2.0)).with_flip(true, false);
    assert_covers(&shot(Group::new(1).with_rotation_2d(90.0).with(wedge)), |at| {
        let own = at - vec2(5.0, -5.0);
        own.min_element() > 0.0 && own.x / 20.0 + own.y / 40.0 < 1.0
    });
}

#[test]
fn joins_and_caps_have_their_areas() {
    let bent = Sprite::polyline(1, points([(-30.0, 0.0), (10.0, 0.0), (10.0, 30.0)]), 10.0);
    let square = points([(0.0, 0.0), (30.0, 0.0), (30.0, 30.0), (0.0, 30.0), (0.0, 0.0)]);
    for (line, expected) in [
        (bent.clone(), 700.0),
        (bent.clone().with_join(LineJoin::Bevel), 700.0 - 12.5),
        (bent.clone().with_join(LineJoin::Round), 700.0 - 25.0 + PI * 6.25),
        (bent.clone().with_cap(LineCap::Square), 800.0),
        (bent.with_cap(LineCap::Round), 700.0 + PI * 25.0),
        (Sprite::polyline(1, square, 4.0).with_closed(true), 34.0 * 34.0 - 26.0 * 26.0),
        (Sprite::polyline(1, square, 0.25).with_closed(true), 30.0),
        (Sprite::polyline(1, [Vec2::ONE; 3], 20.0).with_cap(LineCap::Round), PI * 100.0),
        (Sprite::polyline(1, [], 20.0), 0.0),
        (Sprite::polyline(1, square, -1.0), 0.0),
    ] {
        let found = area(&shot(line.with_rotation(20.0)));
        assert!((found - expected).abs() < 3.0, "{found} for {expected}");
    }
}

#[test]
fn a_round_line_is_all_within_half_its_width_of_its_points_and_never_darker() {
    let rng = &mut Rng::new(7);
    let walk = (0..14).scan(Vec2::ZERO, |at, step| {
        *at += direction_2d(rng.range(0.0..360.0)) * if step % 3 == 0 { 2.0 } else { 35.0 };
        Some(*at)
    });
    let walk: Vec<Vec2> = walk.collect();
    let line = Sprite::polyline(1, walk.clone(), 12.0).with_join(LineJoin::Round);
    let picture = shot(line.with_cap(LineCap::Round).with_tint(Color::WHITE.with_alpha(0.5)));
    for at in centers(&picture) {
        let to_step = |ends: &[Vec2]| {
            let along = (at - ends[0]).dot(ends[1] - ends[0]) / ends[0].distance_squared(ends[1]);
            at.distance(ends[0].lerp(ends[1], along.clamp(0.0, 1.0)))
        };
        let away = walk.windows(2).map(to_step).fold(f32::MAX, f32::min);
        let allowed = if away < 5.2 {
            187..=188
        } else if away > 6.8 {
            0..=0
        } else {
            0..=188
        };
        assert!(allowed.contains(&pixel_at(&picture, at.x, at.y)[0]), "at {at}");
    }
}

#[test]
fn a_sharp_mitre_is_bevelled() {
    let spike = |y: f32| Sprite::polyline(1, points([(-50.0, y), (0.0, 0.0), (-50.0, -y)]), 8.0);
    let tip = |y| extent(&shot(spike(y)), |pixel| pixel[0] > 100);
    // The tip is 4 / sin(atan(y / 50)) from the point: 10.8, and then 20.4.
    assert!(matches!([tip(20.0), tip(10.0)].map(|it| it[0] + it[2] - 64), [10 | 11, 1]));
}

#[test]
fn a_polygons_image_is_stretched_over_its_box_or_repeated_from_its_position() {
    let mut run =
        stills::made([image("four", 2, 2, |x, y| [x as u8 * 255, y as u8 * 255, 255, 255])]);
    let shape = Sprite::polygon(1, points([(-7.0, -9.0), (13.0, -9.0), (13.0, 11.0)]));
    let shape = shape.with_image(Image::named("four")).with_smooth(false);
    let stretched = stills::picture(&mut run, &plane().with(shape.clone()), 32);
    let shown = [(1.0, -7.0), (11.0, -7.0), (11.0, 5.0), (0.0, 5.0)];
    let expected = [[0, 255, 255, 255], [255; 4], [255, 0, 255, 255], BLACK];
    assert_eq!(shown.map(|(x, y)| pixel_at(&stretched, x, y)), expected);
    let repeated = stills::picture(&mut run, &plane().with(shape.with_repeat(true)), 32);
    for (x, y) in [(4, 2), (5, 2), (4, 3), (7, 5)] {
        let expected = [x % 2 * 255, y % 2 * 255, 255, 255];
        assert_eq!(pixel_at(&repeated, f32::from(x) + 0.5, -0.5 - f32::from(y)), expected);
    }
}

#[test]
fn polygons_are_sorted_culled_and_lit_like_other_sprites() {
    let tile = |id: u64, y: f32| {
        let corners = points([(-8.0, 0.0), (8.0, 0.0), (8.0, 16.0), (-8.0, 16.0)]);
        Sprite::polygon(id, corners).with_pos(vec2(0.0, y)).with_y_sort(true)
    };
    let scene = plane()
        .with(Light2d::ambient(Color::rgb(1.0, 1.0, 0.0)))
        .with(tile(1, -8.0))
        .with(block(2, 40.0, 40.0).with_pos(vec2(0.0, -4.0)).with_y_sort(true).with_tint(RED))
        .with(Shared::new([tile(3, 0.0), tile(4, 9000.0)]));
    assert_eq!(Frame::between(&scene, &scene, 1.0).views()[0].sprites(), [3, 2, 1].map(Id::from));
    let picture = render(&scene, 64, 64).unwrap();
    assert_eq!(pixel_at(&picture, 0.0, 4.0), [255, 255, 0, 255]);
    assert_eq!(pixel_at(&picture, 0.0, 12.0), [255, 0, 0, 255]);
}

#[test]
fn a_shader_colours_and_moves_a_polygon() {
    let source = "
        fn displace(point: Point) -> vec3f { return vec3f(-90.0, 0.0, 0.0); }
        fn surface(point: Point, base: Surface) -> Surface {
            var changed = base;
            changed.color *= vec3f(point.uv, point.local.x / 40.0);
            return changed;
        }";
    let mut run = stills::made([Asset::shader("probe", source)]);
    let material = Material::default().with_shader(Shader::named("probe")).with_displacement(90.0);
    let wedge = Sprite::polygon(1, points([(0.0, 0.0), (20.0, 0.0), (0.0, 10.0)]));
    let scene = plane().with(wedge.with_pos(vec2(90.0, 0.0)).with_material(material));
    let picture = stills::picture(&mut run, &scene, 64);
    assert_shows(pixel_at(&picture, 4.5, 2.5), vec3(0.225, 0.75, 0.1125));
    assert_eq!((pixel_at(&picture, 15.5, 7.5), run.warnings()), (BLACK, &[][..]));
}

#[test]
fn thousands_of_polygons_each_keep_their_own_edges() {
    let dots = (0..128 * 64).map(|at| {
        let (pos, width) =
            (vec2((at % 128) as f32, (at / 128 * 2) as f32) - 64.0, (at % 5) as f32 / 4.0);
        let corners = points([(0.0, 0.0), (width, 0.0), (width, 1.0), (0.0, 1.0)]);
        Sprite::polygon(Id::NONE, corners).with_pos(pos)
    });
    let picture = render(&plane().with_all(dots), 128, 128).unwrap();
    for at in 0..128 * 64 {
        assert_shows(
            picture.pixel(at % 128, 127 - at / 128 * 2),
            Vec3::splat((at % 5) as f32 / 4.0),
        );
    }
}

#[test]
fn points_are_interpolated_while_their_number_stays_the_same() {
    let rope = |heights: &[f32]| {
        let points = (0..).zip(heights).map(|(x, y)| vec2(x as f32 * 10.0, *y));
        plane().with(Sprite::polyline(1, points, 2.0))
    };
    for (next, y) in [(rope(&[16.0; 2]), 4.0), (rope(&[16.0; 3]), 16.0)] {
        let frame = Frame::between(&rope(&[0.0; 2]), &next, 0.25);
        assert_eq!(frame.sprite(1).unwrap().points().unwrap()[1], vec2(10.0, y));
    }
}

#[test]
fn a_broken_or_endless_path_is_left_out_with_a_warning() {
    let scene = plane()
        .with(Sprite::polygon(1, [Vec2::ZERO, Vec2::X, Vec2::NAN]))
        .with(Sprite::polyline(2, (0..70_000).map(|at| vec2(at as f32, 0.0)), 9.0))
        .with(Sprite::polyline(3, points([(-3e38, 1e30), (3e38, 2e30), (0.0, 3e38)]), 1e20));
    assert_eq!(
        codes(Frame::between(&scene, &scene, 1.0).warnings()),
        ["not-finite", "too-many-points"]
    );
    render(&scene, 8, 8).unwrap();
}
