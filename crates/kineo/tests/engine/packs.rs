use kineo::AssetErrorKind;
use kineo::prelude::*;
use kineo::testing::Harness;
use serde::{Deserialize, Serialize};

use crate::pictures::stills;
use crate::pixels::*;

#[test]
fn a_missing_or_broken_model_is_told_once_and_shows_as_the_placeholder() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("cut.glb"), b"glTF\x02\0\0\0\xff\0\0\0").unwrap();
    std::fs::write(folder.path().join("unlisted.glb"), b"").unwrap();
    let mut run = stills::open(folder.path(), ["cut.glb", "gone.glb", "CUT.glb"]);
    let kinds = ["cut.glb", "gone.glb", "CUT.glb"]
        .map(|name| run.model().manifest.error(name).unwrap().kind());
    assert_eq!(
        kinds,
        [AssetErrorKind::Malformed, AssetErrorKind::NotFound, AssetErrorKind::WrongCase]
    );

    for name in ["cut.glb", "gone.glb", "unlisted.glb"] {
        let scene =
            flat_scene().with(Light::ambient(Color::WHITE)).with(Draw::new(1, Mesh::named(name)));
        assert_eq!(at(&stills::picture(&mut run, &scene, SIDE), 0.0, 0.0), [255, 0, 255, 255]);
    }
    let told: Vec<_> = run.warnings().iter().map(|warning| warning.code()).collect();
    assert_eq!(told, ["asset-failed", "asset-failed", "asset-failed", "unknown-mesh"]);
    assert!(run.warnings()[3].to_string().contains("unlisted.glb"));
}

/// Preloads, loads or unloads a green triangle, as it is told.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Loader {
    progress: Option<f32>,
}

impl Game for Loader {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Loader::default(), vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.progress = input.progress("level");
        let data = MeshData::new(
            vec![vec3(-1.0, -1.0, 0.0), vec3(1.0, -1.0, 0.0), Vec3::Y],
            vec![0, 1, 2],
        );
        let assets = [Asset::mesh("wedge", data.with_colors(vec![Color::rgb(0.0, 1.0, 0.0); 3]))];
        match input.text() {
            "preload" => vec![Command::preload("level", assets)],
            "load" => vec![Command::load("level", assets)],
            "forget" => vec![Command::load("level", None::<Asset>)],
            "unload" => vec![Command::unload("level")],
            _ => vec![],
        }
    }

    fn view(&self) -> Scene {
        flat_scene().with(Light::ambient(Color::WHITE)).with(Draw::new(1, Mesh::named("wedge")))
    }
}

#[test]
fn a_mesh_shows_from_its_load_to_its_unload_and_a_preload_reports_progress() {
    let mut run = Harness::<Loader>::new(Config::default());
    let (green, magenta) = ([0, 255, 0, 255], [255, 0, 255, 255]);
    for (command, progress, color) in [
        ("preload", None, magenta),
        ("", Some(1.0), magenta),
        ("load", Some(1.0), green),
        ("", None, green),
        ("unload", None, magenta),
        ("load", None, green),
    ] {
        run.step(Input::default().with_text(command));
        assert_eq!(
            (run.model().progress, at(&run.screenshot(SIDE, SIDE).unwrap(), 0.0, 0.0)),
            (progress, color),
            "{command}"
        );
    }
}

#[test]
fn a_test_can_hold_a_preload_half_way_and_a_load_that_drops_it_warns() {
    let mut run = Harness::<Loader>::new(Config::default());
    run.step(Input::default().with_text("preload"));
    run.step(Input::default().with_progress("level", 0.5).with_text("forget"));
    assert_eq!(run.model_mut().progress.take(), Some(0.5));
    assert_eq!(run.model().progress, None);
    let told = run.warnings().iter().find(|warning| warning.code() == "preload-dropped");
    assert!(told.unwrap().message().contains("wedge"));
}

#[test]
fn a_unit_test_can_make_a_manifest() {
    let dot = Asset::image("dot", ImageData::new(2, 1, vec![[9; 4]; 2]));
    assert_eq!(kineo::testing::manifest([dot]).unwrap().image("dot").unwrap().size(), (2, 1));
}

#[test]
fn an_asset_is_uploaded_once() {
    let mut run =
        stills::made([Asset::image("big", ImageData::new(256, 256, vec![[9; 4]; 256 * 256]))]);
    stills::show(
        &mut run,
        &flat_scene()
            .with(wall().with_material(Material::default().with_texture(Image::named("big")))),
    );
    let uploads = [(); 2].map(|()| run.measure(1.0, 8, 8).unwrap().uploaded_bytes());
    assert!(uploads[0] > 256 * 256 * 4 && uploads[1] < 4096, "{uploads:?}");
}
