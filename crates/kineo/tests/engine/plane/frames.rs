use kineo::math::IVec2;
use kineo::testing::{Frame, Harness, Stats, render};
use kineo::{TileMap, Tileset};
use serde::{Deserialize, Serialize};

use super::*;

fn halfway(from: impl Into<Node>, to: impl Into<Node>) -> Sprite {
    Frame::between(&plane().with(from), &plane().with(to), 0.5).sprite(1).unwrap().clone()
}

fn painted(scene: &Scene) -> Vec<u64> {
    Frame::between(scene, scene, 1.0).views()[0].sprites().iter().map(|id| (*id).into()).collect()
}

#[test]
fn a_sprite_is_interpolated_and_turns_the_short_way() {
    let from = block(1, 2.0, 2.0).with_rotation(350.0).with_tint(RED);
    let to =
        block(1, 4.0, 2.0).with_rotation(10.0).with_pos(vec2(8.0, -2.0)).with_scale(vec2(3.0, 1.0));
    let shown = halfway(from.clone(), to.clone());
    assert_eq!((shown.transform.pos, shown.transform.right()), (vec2(4.0, -1.0), Vec2::X));
    assert_eq!((shown.transform.scale(), shown.size()), (vec2(2.0, 1.0), Some(vec2(3.0, 2.0))));
    assert_eq!(shown.tint, Color::WHITE);
    assert_eq!(halfway(from, to.clone().with_cut(true)).transform, to.transform);
}

#[test]
fn a_flip_is_not_interpolated_through_zero() {
    let shown = halfway(block(1, 2.0, 2.0), block(1, 2.0, 2.0).with_flip(true, false));
    assert_eq!((shown.transform.scale(), shown.flip()), (Vec2::ONE, (true, false)));
}

#[test]
fn a_sprite_follows_its_turning_group_and_does_not_jump_to_another() {
    let child = block(1, 1.0, 1.0).with_pos(vec2(10.0, 0.0));
    let group = |id: u64, degrees| Group::new(id).with_rotation_2d(degrees).with(child.clone());
    let on_arc = halfway(group(1, 0.0), group(1, 90.0)).transform;
    assert!(on_arc.pos.abs_diff_eq(vec2(1.0, -1.0) * 50_f32.sqrt(), 1e-4));
    let handed_over = halfway(group(1, 0.0), group(2, 90.0)).transform;
    assert!(handed_over.pos.abs_diff_eq(vec2(5.0, -5.0), 1e-4));
    assert!((on_arc.rotation - 45.0).abs() < 1e-3 && (handed_over.rotation - 45.0).abs() < 1e-3);
}

#[test]
fn the_cameras_centre_and_zoom_are_interpolated() {
    let [from, to] = [(0.0, 1.0), (10.0, 3.0)]
        .map(|(x, zoom)| Scene::new(Camera2d::new(vec2(x, 0.0)).with_zoom(zoom)));
    let camera = Frame::between(&from, &to, 0.5).views()[0].camera();
    assert_eq!((camera.target().x, camera.orthographic()), (5.0, Some(270.0)));
}

#[test]
fn a_resized_sprite_is_not_culled_by_its_old_bounds() {
    let small = Sprite::new(1, Image::WHITE).with_pos(vec2(600.0, 0.0));
    for large in
        [small.clone().with_size(vec2(300.0, 1.0)), small.clone().with_scale(vec2(600.0, 1.0))]
    {
        let [from, to] = [small.clone(), large].map(|sprite| plane().with(sprite));
        assert_eq!(Frame::between(&from, &from, 0.5).seen_in(1), [0; 0]);
        assert_eq!(Frame::between(&from, &to, 0.5).seen_in(1), [0]);
    }
}

#[test]
fn sprites_are_sorted_by_layer_and_then_by_list_order_or_y() {
    let at = |id: u64, y: f32| block(id, 1.0, 1.0).with_pos(vec2(0.0, y));
    let scene = plane()
        .with(at(1, 0.0).with_layer(70_000))
        .with(at(2, -5.0).with_y_sort(true))
        .with(Group::new(1).with_pos_2d(vec2(0.0, 9.0)).with(at(3, -6.0).with_y_sort(true)))
        .with(at(4, -5.0).with_y_sort(true))
        .with(at(5, -9.0))
        .with(at(6, 9.0))
        .with(at(7, 0.0).with_layer(-1));
    assert_eq!(painted(&scene), [7, 5, 6, 3, 2, 4, 1]);
}

#[test]
fn many_sprites_are_culled_and_sorted_alike_inline_and_in_a_shared() {
    let rng = &mut Rng::new(1);
    let sprites = (0..21_000).map(|id| {
        let pos = vec2(rng.range(-900.0..900.0), rng.range(-900.0..900.0)).round() + 0.5;
        block(id, 20.0, 10.0).with_pos(pos).with_layer(rng.below(3) as i32).with_y_sort(id % 2 == 0)
    });
    let sprites: Vec<_> = sprites.collect();
    // The view is 960×540, and culling allows two pixels more all round.
    let mut expected: Vec<_> = sprites
        .iter()
        .filter(|it| it.transform.pos.abs().cmplt(vec2(492.0, 277.0)).all())
        .collect();
    expected
        .sort_by_key(|it| (it.layer(), it.y_sort().then_some((-2.0 * it.transform.pos.y) as i32)));
    let expected: Vec<u64> = expected.iter().map(|sprite| sprite.id.into()).collect();
    let (first, rest) = sprites.split_at(500);
    assert_eq!(painted(&plane().with_all(sprites.clone())), expected);
    assert_eq!(
        painted(&plane().with(Shared::new(first.to_vec())).with_all(rest.to_vec())),
        expected
    );
    assert_eq!(
        painted(&plane().with_all(first.to_vec()).with(Shared::new(rest.to_vec()))),
        expected
    );
}

#[test]
fn a_shared_looks_as_its_nodes_would_inline() {
    let inner = Group::new(1).with_rotation_2d(90.0).with_pos_2d(vec2(3.0, 0.0));
    let nodes: [Node; 3] = [
        Sprite::circle(1, 6.0).with_overlay(RED.with_alpha(0.5)).into(),
        inner
            .with(block(2, 9.0, 3.0))
            .with(Light2d::point(vec2(2.0, 0.0), Color::WHITE, 15.0))
            .into(),
        TileMap::image(Image::WHITE, (1, 1)).with_scale(4.0).with_tint(GREEN).into(),
    ];
    let outer = Group::new(9).with_pos_2d(vec2(-2.0, 5.0)).with_rotation_2d(180.0);
    let shared = plane().with(outer.clone().with(Shared::new(nodes.clone()).with_scope(7)));
    let inline = render(&plane().with(outer.with_all(nodes)), 32, 32).unwrap();
    assert!(render(&shared, 32, 32).unwrap() == inline && inline.pixel(14, 11) != BLACK);
    let (frame, id) = (Frame::between(&shared, &shared, 0.5), Id::from(2).in_scope(7));
    assert_eq!(
        (frame.sprite(id).unwrap().transform.pos, frame.seen_in(id)),
        (vec2(-5.0, 5.0), vec![0])
    );
}

#[test]
fn broken_nodes_warn_and_leave_the_rest_alone() {
    let scene = Scene::new(Camera2d::default().with_zoom(0.0))
        .with(block(1, 1.0, 1.0).with_scale(Vec2::NAN))
        .with(Light2d::point(Vec2::ZERO, RED, 0.0))
        .with(TileMap::default().with_scale(0.0))
        .with(Sprite::text(4, "gone").with_font_size(-3.0))
        .with_all([
            block(2, 2.0, 2.0),
            block(2, 1.0, 1.0),
            block(3, 1e38, 1e38).with_pos(Vec2::MAX),
        ]);
    let frame = Frame::between(&scene, &scene, 0.5);
    let expected = [
        "not-finite",
        "light-without-range",
        "broken-tile-map",
        "duplicate-sprite-id",
        "camera-lens",
    ];
    assert_eq!(codes(frame.warnings()), expected);
    assert_eq!(extent(&render(&scene, 8, 8).unwrap(), |pixel| pixel != BLACK), [3, 3, 2, 2]);
}

/// A tile map and a Shared of Sprites, as many cells across as its arguments say.
#[derive(Clone, Serialize, Deserialize)]
struct Field(TileMap, Shared);

impl Game for Field {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let [tiles, sprites] = [0, 1].map(|at| config.args()[at].parse::<i32>().unwrap());
        let mut map = TileMap::new(Tileset::image(Image::WHITE, (1, 1)), Vec2::ONE).with_scale(8.0);
        map.fill(IVec2::ZERO, IVec2::splat(tiles - 1), 0);
        let sprite = |at: i32| {
            block(Id::NONE, 2.0, 2.0)
                .with_pos(IVec2::new(at % sprites, at / sprites).as_vec2() * 8.0)
        };
        (Field(map, Shared::new((0..sprites * sprites).map(sprite))), vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::new(Camera2d::new(Vec2::splat(60.0))).with(self.0.clone()).with(self.1.clone())
    }
}

#[test]
fn a_huge_map_or_shared_costs_a_frame_no_more_than_a_small_one() {
    let cost = |sides: [&str; 2]| -> Stats {
        let mut run = Harness::<Field>::new(Config::default().with_args(sides));
        run.measure(1.0, 64, 64).unwrap();
        run.step(Input::default());
        run.measure(0.5, 64, 64).unwrap()
    };
    let small = cost(["16", "16"]);
    assert_eq!(cost(["4096", "200"]), small);
    assert_eq!((small.sprites(), small.draw_calls(), small.nodes_taken_in()), (81 + 64, 1, 2));
}

#[test]
fn a_spot_without_a_direction_is_left_out_until_it_is_aimed() {
    let aimless = Light2d::spot(Vec2::ZERO, Vec2::ZERO, RED, 9.0);
    let scene = plane().with(aimless).with(aimless.with_rotation(90.0));
    let frame = Frame::between(&scene, &scene, 1.0);
    assert_eq!(codes(frame.warnings()), ["light-without-direction"]);
    assert!(frame.lights_2d().iter().map(Light2d::dir).eq([Vec2::NEG_Y]));
}

#[test]
fn a_tile_that_the_tileset_lacks_is_named_and_an_invisible_wall_is_not() {
    let warnings = |tile: u32| {
        let tileset = Tileset::image(Image::WHITE, (1, 1)).with_solid([5]);
        let scene =
            plane().with(TileMap::new(tileset, Vec2::ONE).with_tiles([(ivec2(3, -2), tile)]));
        Frame::between(&scene, &scene, 1.0).warnings().to_vec()
    };
    assert_eq!([warnings(0), warnings(5)], [[], []]);
    let told = warnings(1);
    assert_eq!(codes(&told), ["unknown-tile"]);
    assert!(told[0].message().contains("[3, -2]") && told[0].message().contains("the tile 1;"));
}

#[test]
fn a_tile_maps_missing_image_is_told_though_no_frame_shows_it() {
    let map = TileMap::image(Image::named("gone.png"), (4, 4)).with_pos(Vec2::splat(1e5));
    let scene = Scene::new(Camera2d::default()).with(map);
    let frame = Frame::between(&scene, &scene, 1.0);
    assert!(
        matches!(frame.warnings(), [it] if it.message().starts_with("the TileMap at nodes[0]"))
    );
}

#[test]
fn a_graphs_behaviours_keep_shadows_slices_and_sorting_through_serde() {
    let sheet = kineo::TileSheet::default().with_sort_offsets(vec![(0, -4.0)]);
    let map = TileMapBehaviour::new([sheet], Vec2::ONE).with_y_sort(true).with_sort_offset(2.0);
    let light = Light2dBehaviour::default().with_shadow(true).with_shadow_mask(6).with_radius(3.0);
    let sprite = SpriteBehaviour::default().with_nine_slice(2.0.into()).with_repeat(true);
    let mut graph = Graph::new(7);
    graph.spawn(Entity::default().with(map).with(light).with(sprite), graph.root()).unwrap();
    let graph: Graph = serde_json::from_str(&serde_json::to_string(&graph).unwrap()).unwrap();
    let scene = plane().with_all(graph.nodes());
    let frame = Frame::between(&scene, &scene, 1.0);
    let light = frame.lights_2d()[0];
    assert_eq!((light.shadow(), light.shadow_mask(), light.radius()), (true, 6, 3.0));
    let sprite = frame.sprite(frame.views()[0].sprites()[0]).unwrap();
    assert_eq!((sprite.nine_slice(), sprite.repeat()), (2.0.into(), true));
    let map = graph.all::<TileMapBehaviour>().next().unwrap().1.map();
    assert_eq!((map.y_sort(), map.sort_offset()), (true, 2.0));
}
