use kineo::prelude::{Game, Input, vec2};
use kineo_probe::{Desktop, wait_for};
use pong::court::lift;
use pong::{Mode, Pong};

use crate::flags::Folder;

#[test]
fn keys_move_the_paddles_and_closing_the_window_writes_the_results() {
    let (folder, size) = (Folder::new(), vec2(480.0, 270.0));
    let flags = "--seed 1 --size 480x270 --dump-model m.json --screenshot p.png";
    let mut desktop = Desktop::run(&mut folder.command(flags));
    desktop.wait_for_focus();
    assert_eq!(desktop.title(), "Pong");
    desktop.xdotool("key 2 keydown w keydown Down");

    let mut pong = crate::title(1);
    crate::run(&mut pong, &Input::default().with_window_size(size), 1);
    let pixel_at = |x, y| pong.view().camera.to_screen(lift(vec2(x, y), 0.24), size).unwrap();
    let (top_left, bottom_right) = (pixel_at(-7.6, 4.1), pixel_at(7.6, -4.1));
    wait_for("the paddles to show in opposite corners", || {
        let [left, right] =
            [top_left, bottom_right].map(|at| desktop.pixel(at.x as i16, at.y as i16));
        (left[2] > 240 && right[0] > 240).then_some(())
    });

    desktop.close();
    let (status, stderr) = desktop.end();
    assert!(status.success() && !stderr.contains("warning["), "{status}: {stderr}");
    let Pong { mode, paddles, .. } = folder.model("m.json");
    assert!(mode == Mode::TwoPlayers && paddles.left.y > 2.5 && paddles.right.y < -2.5);
    assert_eq!(folder.picture("p.png").dimensions(), (480, 270));
}

#[test]
fn a_script_plays_in_a_window_as_it_does_headless() {
    let folder = Folder::new();
    folder.write("keys.txt", "tap Digit1\nhold S for 9\ntap Space\n");
    let flags = "--seed 5 --size 320x180 --steps 90 --input keys.txt --dump-model";
    let (status, stderr) = Desktop::run(&mut folder.command(&format!("{flags} a.json"))).end();
    assert!(status.success(), "{status}: {stderr}");
    assert!(folder.command(&format!("{flags} b.json --headless")).status().unwrap().success());
    assert_eq!(folder.model("a.json"), folder.model("b.json"));
}

#[test]
fn a_window_with_no_gpu_says_what_to_install() {
    let folder = Folder::new();
    let (status, stderr) = Desktop::run(&mut folder.command_without_gpu("")).end();
    assert!(status.code() == Some(1) && stderr.contains("mesa-vulkan-drivers"), "{stderr}");
}

#[test]
fn a_window_with_no_audio_device_warns_once_and_runs() {
    let folder = Folder::new();
    folder.write("no-devices.conf", "");
    folder.write("keys.txt", "tap Digit1\nwait 5\ntap Space\n");
    let mut game = folder.command("--size 64x64 --steps 240 --input keys.txt");
    game.env("KINEO_AUDIO", "on").env("ALSA_CONFIG_PATH", "no-devices.conf");
    let (status, stderr) = Desktop::run(&mut game).end();
    assert!(status.success() && !stderr.contains("ALSA lib"), "{status}: {stderr}");
    assert_eq!(stderr.matches("warning[no-audio]").count(), 1, "{stderr}");
}

#[test]
fn a_run_in_a_window_replays_headless() {
    kineo_probe::check_replay(env!("CARGO_BIN_EXE_pong"), "key 1 keydown w key space keyup w");
}
