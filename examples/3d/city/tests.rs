use kineo::prelude::*;
use kineo::testing::Harness;

use crate::plan::{self, Plan};
use crate::traffic::Traffic;
use crate::{City, streets};

fn city(blocks: &str) -> Harness<City> {
    Harness::new(Config::default().with_args([blocks]))
}

#[test]
fn the_full_city_has_over_a_million_draws() {
    assert!(streets::scenery(Plan::new(0, plan::FULL)).count() > 1_000_000);
}

#[test]
fn the_seed_decides_the_city() {
    let scenery = |seed| streets::scenery(Plan::new(seed, 2));
    assert!(scenery(7).eq(scenery(7)) && !scenery(7).eq(scenery(8)));
}

#[test]
fn in_the_street_occlusion_skips_four_fifths_of_the_parts_in_view() {
    let mut run = Harness::<City>::new(Config::default());
    assert_eq!(run.scene().camera.far(), None);
    // The count is of the last frame that the GPU finished, and the first has no pyramid to go by.
    let stats = [(); 3].map(|()| run.measure(1.0, 480, 270).unwrap())[2];
    assert!(stats.occluded() * 5 >= stats.visible() * 4, "{stats}");
}

#[test]
fn occlusion_changes_no_pixel() {
    let (mut run, mut plain) = (city("24"), city("24"));
    assert!([(); 3].map(|()| run.measure(1.0, 480, 270).unwrap())[2].occluded() > 1000);
    run.step(Input::default());
    plain.step(Input::default().with_pressed(Key::O));
    let [with, without] = [&mut run, &mut plain].map(|run| run.screenshot(480, 270).unwrap());
    let above_the_help = ..480 * 200;
    assert!(with.pixels()[above_the_help] == without.pixels()[above_the_help]);
    assert_eq!(run.warnings(), []);
}

#[test]
fn lamps_near_the_camera_cast_shadows_in_both_passes() {
    let frame = city("4").frame(1.0);
    for pass in [Pass::Depth, Pass::DepthParaboloid] {
        assert!(frame.shadows().iter().any(|shadow| {
            shadow.pass() == pass && shadow.light().range() > 0.0 && !shadow.casters().is_empty()
        }));
    }
}

#[test]
fn cars_never_meet_and_never_jump_without_a_cut() {
    let mut traffic = Traffic::new(Plan::new(3, 3));
    let mut before = traffic.cars(&[Vec3::ZERO]);
    for _ in 0..750 {
        traffic.step(1.0 / 30.0);
        let cars = traffic.cars(&[Vec3::ZERO]);
        assert_eq!(cars.len(), before.len());
        for (at, car) in cars.iter().enumerate() {
            assert!(cars[..at].iter().all(|other| other.pos.distance(car.pos) > 4.6));
            let earlier = before.iter().find(|earlier| earlier.id == car.id).unwrap();
            assert!(car.cut() || earlier.pos.distance(car.pos) < 0.5);
        }
        before = cars;
    }
}

#[test]
fn the_tour_and_the_player_keep_to_the_roads() {
    let mut run = city("2");
    let tour = ["wait 0.5s"; 190];
    let drive = ["hold W A for 0.4s", "hold W for 3s"].repeat(8);
    for script in tour.into_iter().chain(drive) {
        run.play(script).unwrap();
        assert!(run.model().plan.is_road(run.model().driver.pose.pos), "{script}");
    }
}

#[test]
fn a_size_out_of_range_is_refused_with_the_range() {
    for text in ["1", "65", "-4", "big", ""] {
        assert!(plan::parse_size(text).unwrap_err().contains("2 to 64"));
    }
}
