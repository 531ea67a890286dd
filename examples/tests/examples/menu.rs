//! Works the menu example in its real window, by mouse and keyboard.

use std::process::Command;

use kineo_probe::{Desktop, wait_for};
use serde_json::{Value, json};

const PANEL: [u8; 3] = [0x14, 0x18, 0x24];

#[test]
fn the_menu_works_in_a_real_window_at_scales_of_one_and_one_and_a_half() {
    for scale in [1.0, 1.5] {
        let folder = tempfile::tempdir().unwrap();
        let mut desktop = Desktop::run(
            Command::new(env!("CARGO_BIN_EXE_menu"))
                .current_dir(folder.path())
                .env("WINIT_X11_SCALE_FACTOR", scale.to_string())
                .args(["--size", "640x360", "--dump-model", "model.json"]),
        );
        let pixel = |x: f32, y: f32| ((x * scale) as i16, (y * scale) as i16);
        let point = |x, y| {
            let (x, y) = pixel(x, y);
            format!("mousemove {x} {y}")
        };
        let shows_menu = |desktop: &Desktop| {
            let (x, y) = pixel(90.0, 180.0);
            desktop.pixel(x, y) == PANEL
        };
        desktop.wait_for_focus();
        wait_for("the menu", || shows_menu(&desktop).then_some(()));

        // Nothing here waits for a frame, so the order has to hold within one.
        for words in [
            format!("{} click 1 {} click 1", point(320.0, 236.0), point(490.0, 98.0)),
            "key ctrl+a".into(),
            "type --delay 0 Grx".into(),
            "key --delay 0 BackSpace e Left a c".into(),
            format!("{} mousedown 1 {} mouseup 1", point(400.0, 144.0), point(600.0, 30.0)),
            "key Left Tab Tab Tab Tab shift+Tab Return Down".into(),
            format!("{} click 1", point(320.0, 308.0)),
        ] {
            desktop.xdotool(&words);
        }
        wait_for("the game", || (!shows_menu(&desktop)).then_some(()));
        desktop.close();
        let (status, stderr) = desktop.end();
        assert!(status.success(), "{stderr}");

        let model = std::fs::read(folder.path().join("model.json")).unwrap();
        let options = &serde_json::from_slice::<Value>(&model).unwrap()["options"];
        let values = ["name", "brightness", "smoothing"].map(|field| &options[field]);
        assert_eq!(json!(values), json!(["Grace", 1.45, 1]), "at a scale of {scale}");
        assert_eq!(options["actions"]["bindings"][0], json!(["Left", {"Key": "Down"}]));
    }
}
