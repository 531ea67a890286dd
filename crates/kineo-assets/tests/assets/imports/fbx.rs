//! Variations on one small FBX file: a sail whose top hangs from a hand.

use base64::Engine;
use kineo_core::{AlphaMode, Animator, AssetErrorKind, Color};

use super::*;
use crate::garble::garble;
use crate::mutation::survive;

const RIG: &str = include_str!("../../../../../fuzz/seeds/rig.fbx");

fn edited(changes: &[(&str, &str)]) -> Game {
    let change = |text: String, &(old, new): &(&str, &str)| {
        assert!(text.contains(old), "{old}");
        text.replacen(old, new, 1)
    };
    let mut game = Game::new();
    game.write("a.fbx", changes.iter().fold(RIG.to_owned(), change));
    game.write("a.fbm/dots.png", png([0, 255, 0, 255]));
    game.load("pack", ["a.fbx"]);
    game
}

fn corners(game: &Game, time: f32) -> Vec<Vec3> {
    assert_eq!(game.warnings.all(), []);
    points(&game.mesh("a.fbx"), &Animation::new("Wave", time))
}

#[test]
fn a_take_moves_the_skin_and_the_blend_shapes_on_the_files_timeline() {
    let game = edited(&[]);
    let expected = [[0.0, 0.0, 0.0], [1.0, 0.0, 1.8], [-1.0, 1.0, 0.0], [-1.0, 0.0, 0.0]];
    corners(&game, 2.0).into_iter().zip(expected).for_each(|(found, it)| assert_near(found, it));
    let info = game.manifest.mesh("a.fbx").unwrap();
    let mut animator = Animator::new(info.clips());
    animator.play_once("Wave", 0.0);
    assert_eq!(
        (animator.time(), animator.duration(), info.node("Arm").unwrap().extra("health")),
        (1.0, 2.0, Some(7))
    );
}

#[test]
fn each_kind_of_key_gives_its_curve() {
    // The third is level at both ends, and the fourth leaves at 360 a second.
    for (flags, data, percent) in [
        ("4", "0,0", 18.0),
        ("2", "0,0", 0.0),
        ("24840", "0,0", 9.36),
        ("1032", "1135869952,0", 55.44),
    ] {
        let game = edited(&[
            ("{ a: 4 }", &format!("{{ a: {flags} }}")),
            ("0,0,2184", &format!("{data},2184")),
        ]);
        assert_near(corners(&game, 1.2)[1], [1.0, 0.0, percent / 50.0]);
    }
}

#[test]
fn it_comes_in_metres_with_y_up() {
    let in_inches = edited(&[("\"\",100", "\"\",2.54")]);
    assert_near(corners(&in_inches, 2.0)[2], [-0.0254, 0.0254, 0.0]);
    let z_up = [
        ("Axis\", \"int\", \"Integer\", \"\",2", "Axis\", \"\", \"\", \"\",1"),
        ("\"\",1\n", "\"\",2\n"),
        ("Sign\", \"int\", \"Integer\", \"\",1", "Sign\", \"\", \"\", \"\",-1"),
    ];
    assert_near(corners(&edited(&z_up), 2.0)[1], [1.0, 1.8, 0.0]);
}

#[test]
fn pivots_turns_and_each_way_to_inherit_scale_place_a_joint() {
    let top_right = |changes: &[(&str, &str)]| corners(&edited(changes), 1.0)[2];
    let added =
        |property: &str| top_right(&[("P: \"Inherit", &format!("{property}\nP: \"Inherit"))]);
    let quarter = r#"P: "Lcl Rotation", "", "", "",0,0,90"#;
    assert_near(added(quarter), [0.0, 2.0, 0.0]);
    assert_near(
        added(&format!(r#"{quarter} P: "RotationPivot", "", "", "",2,0,0"#)),
        [2.0, 0.0, 0.0],
    );
    assert_near(
        added(&format!(r#"{quarter} P: "PreRotation", "", "", "",90,0,0"#)),
        [0.0, 1.0, 1.0],
    );
    assert_near(
        added(r#"P: "Lcl Rotation", "", "", "",0,90,90 P: "RotationOrder", "", "", "",5"#),
        [0.0, 2.0, 0.0],
    );
    assert_near(added(r#"P: "Lcl Rotation", "", "", "",0,90,90"#), [0.0, 1.0, -1.0]);
    for (kind, reach) in [(1, 3.0), (0, 2.0), (2, 1.0)] {
        let inherits = format!("\"enum\", \"\", \"\",{kind}\n{quarter}");
        let found =
            top_right(&[("\"A\",1,1,1", "\"A\",2,3,1"), ("\"enum\", \"\", \"\",1", &inherits)]);
        assert_near(found, [0.0, 3.0 + reach, 0.0]);
    }
}

#[test]
fn a_material_finds_its_image_beside_the_file_or_in_it() {
    let held = base64::engine::general_purpose::STANDARD.encode(png([0, 0, 255, 255]));
    let video = format!(
        "Video: 20, \"\", \"\" {{ RelativeFilename: \"D:\\art\\dots.png\" Content: , \"{held}\" }}\nDeformer: 7"
    );
    for (game, texel) in
        [(edited(&[]), [0, 255, 0]), (edited(&[("Deformer: 7", &video)]), [0, 0, 255])]
    {
        let primitive = &game.mesh("a.fbx").parts[0].primitive;
        let surface = &primitive.surface;
        assert_eq!(
            (surface.base_color, surface.alpha_mode),
            (Color::rgba(0.5, 0.25, 0.0, 0.25), AlphaMode::Blend)
        );
        assert_eq!(
            (surface.emissive, &surface.maps[4].as_ref().unwrap().texture.levels[0][..3]),
            (Color::WHITE, &texel[..])
        );
        assert_eq!(primitive.details[1].uvs[0], [1.0, 0.75]);
    }
}

#[test]
fn a_fault_is_named_with_its_place() {
    let deep = "A: {".repeat(100_000);
    for (old, new, cause) in [
        ("7400", "6100", "FBX 6.1; export it as FBX 2011"),
        ("0,1,2,-4", "0,1,9,-4", "Model \"Sail\": PolygonVertexIndex[2]: 9 is out of range"),
        ("0,1,2,-4", "0,1,x", "line 21, column 35: expected a number"),
        ("Connections", "Links", "it has no Connections"),
        ("92372316000", "9000000000000000000", "AnimationStack \"Wave\": it is too long"),
        ("a: 0,90", "a: 0,1e999", "Model \"Arm\": a key is NaN"),
        ("Objects", &deep, "64 levels"),
    ] {
        assert_says(edited(&[(old, new)]).error("a.fbx"), cause);
    }
}

#[test]
fn a_binary_file_that_is_cut_or_garbled_fails_cleanly() {
    let Some(corpus) = corpus() else { return };
    let bytes = std::fs::read(corpus.join("fbx/ufbx/blender_279_sausage_7400_binary.fbx")).unwrap();
    let cut = Game::with_file("a.fbx", &bytes[..bytes.len() / 2]);
    assert_eq!(cut.error("a.fbx").kind(), AssetErrorKind::Malformed);
    assert_says(cut.error("a.fbx"), "cut short");
    survive("a.fbx", 150, |rng| garble(rng, &bytes));
}
