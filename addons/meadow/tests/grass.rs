//! Grass as a game sees it: in Frames and in pixels.

use kineo::prelude::*;
use kineo::testing::{Harness, Picture};
use kineo_meadow::Grass;
use serde::{Deserialize, Serialize};

/// One patch, under a sun, seen from a distance that is the game's argument. W blows a wind, and
/// Space puts a walker in its middle.
#[derive(Clone, Serialize, Deserialize)]
struct Lawn {
    distance: f32,
    grass: Grass,
}

fn calm() -> Grass {
    Grass::default().with_wind(Vec2::ZERO)
}

impl Game for Lawn {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let lawn = Lawn { distance: config.args()[0].parse().unwrap(), grass: calm() };
        (lawn, vec![Command::load("meadow", kineo_meadow::assets())])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.grass = calm().with_wind(Vec2::X * 9.0 * f32::from(input.held(Key::W)));
        if input.held(Key::Space) {
            self.grass = self.grass.with_walker(Vec3::ZERO, 1.5);
        }
        vec![]
    }

    fn view(&self) -> Scene {
        Scene::new(Camera::look_at(vec3(0.0, 1.0, self.distance), Vec3::Y * 0.3))
            .with(Light::ambient(Color::gray(0.5)))
            .with(Light::sun(vec3(1.0, -1.0, 0.0), Color::gray(2.0)))
            .with(CustomNode::new(1, self.grass))
            .with(CustomNode::new(2, self.grass).with_pos(Vec3::Z * 500.0))
    }
}

fn lawn(distance: f32) -> Harness<Lawn> {
    Harness::new(Config::default().with_args([distance.to_string()]))
}

fn after(run: &mut Harness<Lawn>, script: &str) -> Picture {
    run.play(script).unwrap();
    let picture = run.screenshot(96, 64).unwrap();
    assert_eq!(run.warnings(), []);
    picture
}

fn changed(a: &Picture, b: &Picture) -> usize {
    a.pixels().iter().zip(b.pixels()).filter(|(a, b)| a[1].abs_diff(b[1]) > 12).count()
}

#[test]
fn a_further_patch_has_fewer_triangles_and_at_last_none() {
    let triangles =
        [3.0, 12.0, 50.0, 200.0].map(|away| lawn(away).frame(1.0).views()[0].triangles());
    assert!(triangles.is_sorted_by(|near, far| near > far) && triangles[3] == 0, "{triangles:?}");
}

#[test]
fn shadows_are_cast_by_coarser_blades_and_only_near_by() {
    let cast = |away| {
        let frame = lawn(away).frame(1.0);
        assert!(frame.shadows().iter().all(|shadow| shadow.pass() == Pass::Depth));
        let most = frame.shadows().iter().map(|shadow| shadow.triangles()).max().unwrap_or(0);
        (most, frame.views()[0].triangles())
    };
    let (near, far) = (cast(3.0), cast(50.0));
    assert!(0 < near.0 && near.0 < near.1 && far.0 == 0, "{near:?} {far:?}");
}

#[test]
fn a_patch_behind_the_camera_is_not_seen() {
    let frame = lawn(3.0).frame(1.0);
    assert_eq!((frame.seen_in(1), frame.seen_in(2)), (vec![0], vec![]));
}

#[test]
fn grass_is_green_and_moves_only_in_a_wind() {
    let run = &mut lawn(3.0);
    let still = after(run, "wait 0.1s");
    let green = still.pixels().iter().filter(|[r, g, b, _]| g > r && g > b).count();
    assert!(green > 96 * 64 / 4, "{green}");
    assert_eq!(changed(&still, &after(run, "wait 0.5s")), 0);
    let blown = after(run, "hold W for 0.1s");
    assert!(changed(&blown, &after(run, "hold W for 0.5s")) > 300);
}

#[test]
fn trodden_grass_springs_back_slowly() {
    let run = &mut lawn(3.0);
    let upright = after(run, "wait 0.1s");
    let changes = ["hold Space for 0.1s", "wait 0.3s", "wait 10s"]
        .map(|script| changed(&upright, &after(run, script)));
    assert!(changes[0] > 200 && changes[1] > 100 && changes[2] == 0, "{changes:?}");
}

#[test]
fn a_fields_patches_lie_edge_to_edge_around_the_origin() {
    let patches: Vec<_> =
        Grass::default().field("lawn", 2).map(|node| (node.id, node.pos)).collect();
    let corners = [(-2.0, -2.0), (2.0, -2.0), (-2.0, 2.0), (2.0, 2.0)];
    let expected = (0..).zip(corners).map(|(at, (x, z))| (Id::new("lawn", at), vec3(x, 0.0, z)));
    assert_eq!(patches, expected.collect::<Vec<_>>());
}
