//! Clips from other files.

use kineo_assets::{Library, Source};
use kineo_core::{Asset, Mesh, Warnings};
use serde_json::Value;

use super::*;
use crate::others::corpus;

fn bowing(mut file: Gltf, hips: &[f32]) -> Gltf {
    let tracks = [
        (SPINE, "rotation", &quarter(Vec3::X)[..]),
        (HEAD, "translation", &[0., 1.00001, 0., 0., 1., 0.]),
        (HIPS, "translation", hips),
    ];
    add_clip(&mut file, "bow", &tracks);
    file
}

fn lent(own: &Gltf, lender: &Gltf, asset: impl Fn(Asset) -> Asset) -> Game {
    let mut game = Game::new();
    game.write("hero.glb", own.glb());
    game.write("moves.glb", lender.glb());
    game.load("pack", ["hero.glb".into(), asset("hero.glb".into())]);
    game
}

#[test]
fn joints_are_found_by_name_and_keep_their_own_lengths() {
    let lender = bowing(skeleton(), &[0., 2., 0., 0., 1., 0.])
        .with("nodes/2/name", json!("mixamorig1:Spine"));
    let tall = skeleton()
        .with("nodes/3/translation", json!([0, 5, 0]))
        .with("nodes/1/children", json!([THIGH, SPINE]));
    let game =
        lent(&tall, &lender, |it| it.with_clips("moves.glb").with_clip("greet", "moves.glb"));
    assert!(game.codes().is_empty());
    for clip in ["bow", "greet"] {
        let (mesh, animation) = (game.mesh("hero.glb"), Animation::new(clip, 1.0));
        assert_near(place(&mesh, &animation, "Head"), [0.0, 2.0, 5.0]);
        assert_bounds_hold(&mesh, &posed(&mesh, &animation));
    }
}

#[test]
fn the_lender_may_have_other_units_another_way_up_and_another_pose_at_rest() {
    let (lying, upright) = (Quat::from_rotation_x(FRAC_PI_2), Quat::from_rotation_x(-FRAC_PI_2));
    let lender = skeleton()
        .with("nodes/0/rotation", json!(lying.to_array()))
        .with("nodes/0/scale", json!([0.01, 0.01, 0.01]))
        .with("nodes/1/rotation", json!(upright.to_array()))
        .with("nodes/4/rotation", json!(Quat::from_rotation_z(FRAC_PI_2).to_array()));
    let game = lent(&skeleton(), &bowing(lender, &[0., 0., -200., 0., 300., -100.]), |it| {
        it.with_clips("moves.glb")
    });
    let (mesh, animation) = (game.mesh("hero.glb"), Animation::new("bow", 1.0));
    assert_near(place(&mesh, &animation, "Head"), [0.0, 2.0, 4.0]);
    assert_near(place(&mesh, &animation, "Foot"), [2.0, 1.0, 3.0]);
}

#[test]
fn a_lender_that_fails_is_named_and_one_that_changes_is_read_again() {
    let lender = bowing(skeleton(), &[0.0; 6]);
    let game = lent(&Gltf::triangle(), &lender, |it| {
        it.with_clips("moves.glb").with_clips("gone.fbx").with_clips("a.png")
    });
    let causes = ["moves.glb: none of the joints", "gone.fbx: no such file", "a.png: only glTF"];
    assert_eq!((game.codes().len(), game.mesh("hero.glb").clips.len()), (3, 0));
    game.warnings.all().iter().zip(causes).for_each(|(warning, cause)| assert_says(warning, cause));

    let mut game = lent(&skeleton(), &lender, |it| it.with_clips("moves.glb"));
    game.write("moves.glb", lender.with("animations/0/name", json!("nod")).glb());
    assert_eq!(game.library.reload(|_| true, &mut game.warnings).len(), 1);
    assert_eq!(game.mesh("hero.glb").clips[0].name, "nod");
}

#[test]
fn a_real_character_takes_the_poses_that_another_engine_gives_it() {
    let Some(corpus) = corpus() else { return };
    let expected: Value =
        serde_json::from_slice(&std::fs::read(corpus.join("fbx/expected.json")).unwrap()).unwrap();
    let mut poses = 0;
    for (lender, facts) in expected.as_object().unwrap() {
        let Some(hero) = facts["played_on"].as_str() else { continue };
        let (mut library, mut warnings) =
            (Library::new(Source::open(&corpus).unwrap()), Warnings::default());
        library.load("hero", &[Asset::from(hero).with_clips(lender)], &mut warnings);
        assert_eq!(warnings.all(), []);
        let mesh = library.mesh(Mesh::named(hero)).unwrap();
        for pose in facts["posed"].as_array().unwrap() {
            let animation = Animation::new(
                pose["clip"].as_str().unwrap(),
                pose["time"].as_f64().unwrap() as f32,
            );
            assert_bounds_are(mesh.tight_bounds(&posed(mesh, &animation)), pose, 1.0);
            poses += 1;
        }
    }
    assert!(poses > 20);
}
