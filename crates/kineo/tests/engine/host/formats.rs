//! What a release has stored opens in every later one. No fixture here is ever written again.

use std::fmt::Debug;

use kineo::prelude::*;
use kineo::testing::Harness;
use kineo::{MaterialSettings, SaveErrorKind, TileSheet};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

const FIXTURES: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures");
const ART: Image = Image::named("art.png");
const HORN: Sound = Sound::named("horn.wav");
const RED: Color = Color::rgba(1.0, 0.25, 0.0, 0.5);
const AT: Vec3 = vec3(1.0, 2.0, 3.0);
const FLAT: Vec2 = vec2(4.0, 5.0);
const TURN: Quat = Quat::from_xyzw(0.0, 0.6, 0.0, 0.8);

/// A Model that is whatever was saved. Its replay so holds a save, and the hash of its value.
#[derive(Clone, Serialize, Deserialize)]
struct Keeper<T>(T);

trait Kept: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + 'static {}
impl<T: Clone + Debug + PartialEq + Serialize + DeserializeOwned + Send + 'static> Kept for T {}

impl<T: Kept> Game for Keeper<T> {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Keeper(config.saves().slot("kept").read().unwrap()), vec![])
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

fn stored<T: Kept>(name: &str) -> T {
    Harness::<Keeper<T>>::replay(format!("{FIXTURES}/{name}.replay")).unwrap().model().0.clone()
}

fn assert_stored<T: Kept>(name: &str, today: T) {
    assert_eq!(stored::<T>(name), today);
    assert_eq!(Slot::new(1, &today).read(), Ok(today));
}

fn tiles() -> TileMap {
    let tileset = Tileset::sheet(SpriteSheet::new(ART, 8, 16, 4).with_margin(1, 2), 2)
        .with_solid([0])
        .with_shape(1, TileShape::rectangle(Vec2::ZERO, FLAT).with_one_way(true))
        .with_animation(2, [(2, 0.5), (3, 0.25)])
        .with_properties(3, Properties::default().with("damage", 3));
    TileMap::new(tileset, FLAT)
        .with_tiles([(ivec2(-40, 3), Tile::new(1).with_flip(true, false).with_rotation(90.0))])
        .with_grid(Grid::Hexagonal { stagger: Stagger::OddRows, side: 2.0 })
        .with_parallax(FLAT)
        .with_light_layers(6)
}

#[test]
fn the_values_that_a_game_plays_with_open_and_hash_as_in_format_1() {
    let mut animator = Animator::new(&[ClipInfo::new("walk", 2.0), ClipInfo::new("jump", 1.0)]);
    animator.play("walk", 0.0);
    animator.advance(0.5);
    animator.play_once("jump", 0.5);
    animator.advance(0.25);
    let actions = Actions::default().with(1_u8, Key::Space).with(2, MouseButton::Left);
    let input = Input::default()
        .with_pressed(Key::A)
        .with_pad(1, Pad::default().with_left_stick(Vec2::X))
        .with_saved("a", Err(SaveErrorKind::Full.into()))
        .with_ui_event(UiEvent::Slid(Id::from("volume"), 0.5));
    let commands = [
        Command::load("a", [Asset::from("b.glb"), Asset::target("c", 2, 3)]),
        Command::preload("a", [Asset::image("d", ImageData::new(1, 1, vec![[1, 2, 3, 4]]))]),
        Command::load("a", [Asset::mesh("e", MeshData::new(vec![AT; 3], vec![0, 1, 2]))]),
        Play::new(HORN).with_pos(AT).with_bus(Bus::named("music")).into(),
        Command::save("a", 2, &7),
        Command::restore("a"),
        Command::rumble(1, 0.5, 2.0),
        Command::unload("a"),
        Command::Quit,
    ];
    let walkers = (
        Character::new(1, Shape::capsule(0.5, 2.0)).with_pos(AT).with_step_height(0.25),
        Character2d::new(2, Shape2d::rectangle(FLAT)).with_velocity(FLAT).with_mask(6),
    );
    let places = (
        Pose::new(AT, TURN),
        Transform2d::at(FLAT).with_rotation(30.0).with_scale(FLAT),
        Bounds { min: -AT, max: AT },
        Ray { origin: AT, dir: Vec3::X },
        Camera2d::new(FLAT).with_view_size(FLAT).with_pixel_art(true),
    );
    let options = (actions.with(3, PadButton::South).with_pad(1), Launch::default().with_msaa(2));
    let clips = (animator, SpriteClip::new(2..5, 10.0).with_ping_pong(true));
    let rng = (Rng::new(7), Id::new("coin", 3));
    assert_stored("values-1", (rng, options, clips, walkers, places, input, commands, tiles()));
}

#[test]
fn a_scene_with_every_kind_of_node_opens_and_hashes_as_in_format_1() {
    let material = Material::default().with_metallic(0.5).with_alpha_mode(AlphaMode::Mask(0.5));
    let draw = Draw::new(1, Mesh::CUBE)
        .with_pose(Pose::new(AT, TURN))
        .with_material(material.with_shader(Shader::named("a.wgsl")).with_texture(ART))
        .with_animation(Animation::new("walk", 1.0).with_fade("run", 2.0, 0.5))
        .with_level(9.0, None)
        .with_hidden(["Sword"]);
    let shapes =
        [Shape::cuboid(AT), Shape::sphere(1.0), Shape::cylinder(1.0, 2.0)].into_iter().chain([
            Shape::hull([AT, -AT]),
            Shape::mesh(Mesh::CONE, AT),
            Shape::mesh_hull(Mesh::CONE, AT),
        ]);
    let flat_shapes = [Shape2d::polygon([Vec2::ZERO, Vec2::X, FLAT]), Shape2d::tiles(&tiles())];
    let group = Group::new(1).with_joint(1, "Hand").with_velocity(AT);
    let menu = Ui::column().with_padding(1.0, 2.0).with_border(1.0, RED).with_all([
        Ui::text("a").with_font(Font::named("a.ttf")).with_anchor(Anchor::Top),
        Ui::image(ART).with_nine_slice(2.0).with_align(Align::Fill),
        Ui::button(1, "b"),
        Ui::toggle(2, "c", true),
        Ui::slider(3, "d", 0.5, 0.0..=1.0),
        Ui::choice(4, "e", 1, ["f", "g"]),
        Ui::scroll(5).with(Ui::text_field(6, "h", "i")),
    ]);
    let scene = Scene::new(Camera::look_at(AT, Vec3::ZERO).with_far(9.0).with_mask(6))
        .with(Shared::new([draw.clone(), draw]).with_scope(4).with_hidden([1]))
        .with(group.with(Light::spot(AT, Vec3::X, RED, 9.0)).with(Light2d::point(FLAT, RED, 9.0)))
        .with(Sprite::new(1, ART).with_region(Region::new(1, 2, 3, 4)).with_blend(Blend::Add))
        .with_all([Sprite::text(2, "a").with_wrap(9.0), Sprite::circle(3, 2.0).with_outline(1.0)])
        .with_all(shapes.map(|shape| Collider::new(1, shape).with_spin(AT)))
        .with_all(flat_shapes.map(|shape| Collider2d::new(2, shape).with_sensor(true)))
        .with(Emitter::new(1).with_size([1.0, 2.0]))
        .with(Emitter2d::new(2).with_layer(3))
        .with(Speaker::new(1, HORN).with_range(9.0))
        .with(tiles())
        .with_queries([Query::ray(AT, Vec3::X, 9.0).without([2]), Query::contacts(1)])
        .with_query(Query2d::overlap(Shape2d::circle(1.0), FLAT))
        .with_ui(menu)
        .with_sky(Sky::gradient(RED, RED, RED).with_light(0.5))
        .with_fog(Fog::linear(RED, 1.0, 2.0))
        .with_bloom(Bloom::default())
        .with_window(WindowSettings::default().with_size(3, 4).with_vsync(false))
        .with_quality(Quality::default().with_shadow_distance(9.0).with_pass(Pass::Debug, false))
        .with_buses(Buses::default().with_volume(Bus::MAIN, 0.5))
        .with_lines([Line::new(AT, -AT, RED)])
        .with_debug([DebugView::Bounds]);
    assert_stored("scene-1", scene);
}

#[test]
fn a_graph_with_every_built_in_behaviour_opens_and_hashes_as_in_format_1() {
    let entity = Entity::named("all")
        .with_container(ContainerKind::Layered(3))
        .with_part(Transform::default().with_location(AT))
        .with(MeshBehaviour::new("a.glb").with_material(MaterialSettings::default()))
        .with(SpriteBehaviour::new("a.png"))
        .with(FlipbookBehaviour::default().with_rate(2.0))
        .with(TileMapBehaviour::new([TileSheet::default()], FLAT).with_tiles([(ivec2(1, 2), 0)]))
        .with(LightBehaviour::default().with_color(RED))
        .with(Light2dBehaviour::default().with_color(RED))
        .with(CameraBehaviour::default().with_mask(6))
        .with(Camera2dBehaviour::default().with_upright(true))
        .with(ColliderBehaviour::new(ColliderShape::Capsule { radius: 1.0, height: 3.0 }))
        .with(Collider2dBehaviour::new(ColliderShape2d::Circle(2.0)))
        .with(EmitterBehaviour::default().with_area(AT))
        .with(Emitter2dBehaviour::default().with_area(FLAT))
        .with(SpeakerBehaviour::new("a.wav"))
        .with(PrefabBehaviour::new("a.scene"));
    let mut graph = Graph::new(7);
    let node = graph.spawn(entity, graph.root()).unwrap();
    let text = graph.to_json().unwrap();
    let file = std::fs::read_to_string(format!("{FIXTURES}/built-in-1.scene")).unwrap();
    let read = Graph::from_json(&file).unwrap();
    assert_eq!((read.to_json().unwrap(), read.warnings()), (text, vec![]));
    assert_stored("graph-1", (graph, node));
}

/// Keeps what a Load of all its assets tells.
#[derive(Clone, Serialize, Deserialize)]
struct Loader(Manifest);

impl Game for Loader {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (Loader(Manifest::default()), vec![Command::load("all", config.assets())])
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.0 = manifest.clone();
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[test]
fn a_zip_of_assets_and_the_facts_that_were_kept_of_it_open_as_in_format_1() {
    let run = Harness::<Loader>::open(Config::default(), format!("{FIXTURES}/assets-1.zip"));
    let loaded = run.unwrap().model().0.clone();
    for manifest in [loaded, stored("manifest-1")] {
        assert_eq!(manifest.errors().map(|it| it.name()).collect::<Vec<_>>(), ["broken.png"]);
        assert_eq!(manifest.text("notes/café.txt"), Some("open late\n"));
        assert_eq!(manifest.image("maps/flag.png").unwrap().size(), (12, 8));
        assert_eq!(manifest.sound("hush.wav").unwrap().duration(), 0.01);
        let model = manifest.mesh("triangle.gltf").unwrap();
        assert_eq!((model.triangles(), model.node("Sail").unwrap().pose().pos), (1, AT));
        let map = manifest.tiled_map("maps/level.tmx").unwrap();
        assert_eq!(map.properties().get("gravity"), Some(9.5));
        assert_eq!(map.layer("ground").and_then(MapLayer::tiles).unwrap().tiles().count(), 4);
        assert_eq!(map.object("sign").unwrap().text(), Some("Mind the gap"));
    }
}
