//! The keyboard, the mouse and the window, through a real X server.
#![cfg(target_os = "linux")]

use std::io::{BufRead, BufReader};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Stdio};

use kineo::prelude::{Input, Key, MouseButton, Vec2, vec2};
use kineo_probe::{Desktop, Process, wait_for};

const ORANGE: [u8; 3] = [255, 128, 0];
const GREEN: [u8; 3] = [0, 255, 0];

fn probe() -> Command {
    Command::new(env!("CARGO_BIN_EXE_probe"))
}

/// Starts the probe, and waits until it hears keys.
fn start(probe: &mut Command) -> Desktop {
    let desktop = Desktop::run(probe);
    desktop.wait_for_focus();
    act(&desktop, "mousemove 1 1");
    desktop
}

/// The Inputs up to and with the first that passes.
fn until(desktop: &Desktop, passes: impl Fn(&Input) -> bool) -> Vec<Input> {
    let mut inputs = Vec::new();
    while !inputs.last().is_some_and(&passes) {
        inputs.push(serde_json::from_str(&desktop.line()).unwrap());
    }
    inputs
}

/// All the Inputs that come of these xdotool words: a key sent after them marks their end.
fn act(desktop: &Desktop, words: &str) -> Vec<Input> {
    desktop.xdotool(words);
    desktop.xdotool("key F12");
    until(desktop, |input| input.released(Key::F12))
}

/// All the motion so far. It is shared out over a frame's steps, so some may follow the first mark.
fn motion(desktop: &Desktop) -> Vec2 {
    (0..2).flat_map(|_| act(desktop, "key F11")).map(|input| input.mouse_motion()).sum()
}

/// Whether the pointer can be moved out of the window.
fn escapes(desktop: &Desktop) -> bool {
    desktop.xdotool("mousemove 600 600");
    desktop.pointer() == (600, 600)
}

fn count(inputs: &[Input], passes: impl Fn(&Input) -> bool) -> usize {
    inputs.iter().filter(|input| passes(input)).count()
}

fn wait_for_color(desktop: &Desktop, (x, y): (i16, i16), color: [u8; 3]) {
    let near = |shown: [u8; 3]| (0..3).all(|at| shown[at].abs_diff(color[at]) <= 1);
    wait_for("the colour", || near(desktop.pixel(x, y)).then_some(()));
}

#[track_caller]
fn assert_ends_well(desktop: &mut Desktop) {
    let (status, stderr) = desktop.end();
    assert!(status.success() && !stderr.contains("panicked"), "{status}: {stderr}");
}

#[test]
fn the_window_has_the_title_and_size_of_the_launch_and_shows_the_scene_in_srgb() {
    let desktop = start(&mut probe());
    assert_eq!((desktop.title().as_str(), desktop.size()), ("probe", (160, 120)));
    wait_for_color(&desktop, (159, 119), ORANGE);
}

#[test]
fn the_size_flag_sizes_the_window() {
    let desktop = Desktop::run(probe().args(["--size", "90x70"]));
    assert_eq!(until(&desktop, |_| true)[0].window_size(), vec2(90.0, 70.0));
    assert_eq!(desktop.size(), (90, 70));
}

#[test]
fn each_tap_is_one_press_and_one_release() {
    let inputs = act(&start(&mut probe()), "key --delay 0 a a a Left KP_Enter");
    for (key, taps) in [(Key::A, 3), (Key::Left, 1), (Key::NumpadEnter, 1)] {
        assert_eq!(count(&inputs, |input| input.pressed(key)), taps, "{key:?}");
        assert_eq!(count(&inputs, |input| input.released(key)), taps, "{key:?}");
    }
}

#[test]
fn typed_text_has_shifted_characters_and_no_control_keys() {
    let inputs = act(&start(&mut probe()), "key shift+h i Return BackSpace space shift+1 Escape");
    assert_eq!(inputs.iter().map(Input::text).collect::<String>(), "Hi !");
}

#[test]
fn a_dead_key_composes_once_with_the_input_method_off_and_on() {
    let desktop = start(&mut probe());
    desktop.set_layout("de");
    let typed = || act(&desktop, "key a dead_acute e").iter().map(Input::text).collect::<String>();
    assert_eq!(typed(), "aé");
    act(&desktop, "key F8");
    assert!(act(&desktop, "key F11").last().unwrap().ui_is_typing());
    assert_eq!(typed(), "aé");
}

#[test]
fn key_repeat_types_but_is_no_press() {
    let desktop = start(&mut probe());
    desktop.xdotool("keydown a");
    let inputs: Vec<_> =
        (0..3).flat_map(|_| until(&desktop, |it| it.text().contains('a'))).collect();
    assert_eq!(count(&inputs, |input| input.pressed(Key::A)), 1);
    assert_eq!(count(&inputs, |input| input.released(Key::A)), 0);
    assert!(inputs.last().unwrap().held(Key::A));
}

#[test]
fn the_pointer_and_the_size_are_in_logical_pixels() {
    let desktop = start(probe().env("WINIT_X11_SCALE_FACTOR", "2"));
    let input = act(&desktop, "mousemove 101 60").pop().unwrap();
    assert_eq!((input.pointer(), input.window_size()), (vec2(50.5, 30.0), vec2(160.0, 120.0)));
    assert_eq!(desktop.size(), (320, 240));
    wait_for_color(&desktop, (319, 239), ORANGE);
}

#[test]
fn each_mouse_button_is_pressed_held_and_released() {
    use MouseButton::*;
    let desktop = start(&mut probe());
    for (number, button) in [(1, Left), (2, Middle), (3, Right), (8, Back), (9, Forward)] {
        let down = act(&desktop, &format!("mousedown {number}"));
        assert_eq!(count(&down, |input| input.pressed(button)), 1, "{button:?}");
        assert!(down.last().unwrap().held(button));
        let up = act(&desktop, &format!("mouseup {number}"));
        assert_eq!(count(&up, |input| input.released(button)), 1, "{button:?}");
    }
}

#[test]
fn a_click_of_the_wheel_is_one_notch() {
    let desktop = start(&mut probe());
    for (words, notches) in
        [("click 4", Vec2::Y), ("click 5 click 5", -2.0 * Vec2::Y), ("click 7", Vec2::X)]
    {
        assert_eq!(act(&desktop, words).iter().map(Input::wheel).sum::<Vec2>(), notches, "{words}");
    }
}

#[test]
fn mouse_motion_adds_up_with_a_button_held_or_not() {
    let desktop = start(&mut probe());
    desktop.xdotool("mousemove_relative 5 2 mousedown 1 mousemove_relative 5 2 mouseup 1");
    assert_eq!(motion(&desktop), vec2(10.0, 4.0));
}

#[test]
fn losing_focus_releases_everything() {
    let desktop = start(&mut probe());
    act(&desktop, "keydown w mousedown 1");
    desktop.blur();
    let input = until(&desktop, |input| !input.focused()).pop().unwrap();
    assert!(input.released(Key::W) && input.released(MouseButton::Left) && !input.held(Key::W));
    desktop.xdotool("keyup w mouseup 1 windowfocus WINDOW");
    assert_eq!(count(&until(&desktop, Input::focused), |input| input.pressed(Key::W)), 0);
}

#[test]
fn a_locked_cursor_stays_in_the_window_while_motion_goes_on() {
    let desktop = start(&mut probe());
    desktop.xdotool("key F1");
    wait_for("the lock", || (!escapes(&desktop)).then_some(()));
    act(&desktop, "mousemove 80 60");
    desktop.xdotool("mousemove_relative 300 0 mousemove_relative 300 0 mousemove_relative 0 20");
    assert_eq!(motion(&desktop), vec2(600.0, 20.0));
    assert!(desktop.pointer().0 < 160);

    desktop.blur();
    wait_for("the lock to go with the focus", || escapes(&desktop).then_some(()));
    desktop.xdotool("windowfocus WINDOW");
    wait_for("the lock to come back", || (!escapes(&desktop)).then_some(()));
    desktop.xdotool("key F2");
    wait_for("the cursor to be free", || escapes(&desktop).then_some(()));
}

#[test]
fn a_confined_cursor_points_and_moves_but_cannot_leave() {
    let desktop = start(&mut probe());
    for key in ["key Insert", "key Prior"] {
        desktop.xdotool(key);
        wait_for("the cursor to be held", || (!escapes(&desktop)).then_some(()));
        act(&desktop, "mousemove 80 60");
        desktop.xdotool("mousemove_relative 10 5");
        assert_eq!(motion(&desktop), vec2(10.0, 5.0));
        assert_eq!(desktop.pointer(), (90, 65));
        desktop.xdotool("key F2");
        wait_for("the cursor to be free", || escapes(&desktop).then_some(()));
    }
}

#[test]
fn the_scene_resizes_the_window_once_and_the_player_still_can() {
    let desktop = start(&mut probe());
    desktop.xdotool("key F3");
    until(&desktop, |input| input.window_size() == vec2(200.0, 100.0));
    wait_for_color(&desktop, (199, 99), ORANGE);
    desktop.xdotool("windowsize WINDOW 300 200 key F4 F5");
    until(&desktop, |input| input.window_size() == vec2(300.0, 200.0));
    wait_for_color(&desktop, (299, 199), GREEN);
    assert_eq!(desktop.size(), (300, 200));
}

#[test]
fn a_window_of_one_pixel_is_survived() {
    let mut desktop = start(&mut probe());
    desktop.xdotool("windowsize WINDOW 1 1");
    until(&desktop, |input| input.window_size() == Vec2::ONE);
    desktop.xdotool("key F5");
    wait_for_color(&desktop, (0, 0), GREEN);
    desktop.xdotool("windowsize WINDOW 64 64");
    wait_for_color(&desktop, (63, 63), GREEN);
    desktop.close();
    assert_ends_well(&mut desktop);
}

#[test]
fn the_game_goes_on_while_its_window_is_unmapped_and_is_drawn_when_it_is_back() {
    let desktop = start(&mut probe());
    desktop.xdotool("windowunmap --sync WINDOW");
    until(&desktop, |input| !input.focused());
    desktop.xdotool("windowmap --sync WINDOW");
    desktop.wait_for_focus();
    desktop.xdotool("key F5");
    wait_for_color(&desktop, (80, 60), GREEN);
}

#[test]
fn closing_runs_one_last_step() {
    for close in [Desktop::close, Desktop::destroy] {
        let mut desktop = start(&mut probe());
        close(&desktop);
        assert_ends_well(&mut desktop);
        until(&desktop, Input::closing);
    }
}

/// The probe, with the signals as `env` sets them, whatever the tests themselves have inherited.
fn probe_under(setting: &str) -> Command {
    let mut command = Command::new("env");
    command.args([setting, env!("CARGO_BIN_EXE_probe")]);
    command
}

#[test]
fn each_polite_signal_runs_the_closing_step_and_ends_the_recording() {
    let folder = tempfile::tempdir().unwrap();
    let replay = folder.path().join("run.replay");
    for signals in [&["TERM"][..], &["INT"], &["HUP", "TERM"]] {
        let mut desktop = start(probe_under("--default-signal").arg("--record").arg(&replay));
        signals.iter().for_each(|signal| desktop.signal(signal));
        assert_ends_well(&mut desktop);
        until(&desktop, Input::closing);
        let again = probe().args(["--headless", "--replay"]).arg(&replay).output().unwrap();
        assert!(again.status.success() && !String::from_utf8_lossy(&again.stderr).contains("cut"));
    }
}

#[test]
fn a_signal_closes_a_headless_run_and_under_nohup_a_hangup_does_not() {
    let mut command = probe_under("--ignore-signal=HUP");
    command.args(["--headless", "--steps", &u64::MAX.to_string()]);
    let mut game = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    let mut lines = BufReader::new(game.0.stdout.take().unwrap()).lines().map(Result::unwrap);
    lines.next().unwrap();
    let status = std::fs::read_to_string(format!("/proc/{}/status", game.0.id())).unwrap();
    let ignored = status.lines().find_map(|line| line.strip_prefix("SigIgn:")).unwrap();
    assert_eq!(u64::from_str_radix(ignored.trim(), 16).unwrap() & 1, 1);
    game.signal("TERM");
    assert!(serde_json::from_str::<Input>(&lines.last().unwrap()).unwrap().closing());
    assert_eq!(game.0.wait().unwrap().code(), Some(1));
}

#[test]
fn a_game_that_hangs_is_still_ended_by_signals() {
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("keys"), "tap Pause").unwrap();
    let mut command = probe();
    command.args(["--headless", "--input"]).arg(folder.path().join("keys"));
    let mut game = Process(command.stdout(Stdio::piped()).spawn().unwrap());
    BufReader::new(game.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let status = wait_for("the game to end", || {
        game.signal("TERM");
        game.0.try_wait().unwrap()
    });
    assert_eq!(status.signal(), Some(15));
}

#[test]
fn a_quit_command_ends_the_run_and_escape_does_not() {
    let mut desktop = start(&mut probe());
    act(&desktop, "key Escape");
    desktop.xdotool("key F6");
    assert_ends_well(&mut desktop);
}

#[test]
fn a_lost_display_runs_the_closing_step_and_is_a_fault_and_no_panic() {
    let mut desktop = start(&mut probe());
    desktop.unplug();
    let (status, stderr) = desktop.end();
    assert!(status.code() == Some(1) && !stderr.contains("panicked"), "{status}: {stderr}");
    assert!(stderr.contains("the display was lost"), "{stderr}");
    until(&desktop, Input::closing);
}

/// Plays the replay that `stderr` names, and gives what that run said.
fn replay_crash(stderr: &str) -> String {
    let replay = stderr.trim().rsplit_once("--replay ").expect(stderr).1;
    let output = probe().args(["--headless", "--replay", replay]).output().unwrap();
    assert_eq!(std::fs::metadata(replay).unwrap().permissions().mode() & 0o777, 0o600);
    std::fs::remove_file(replay).unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_panic_leaves_a_replay_that_reproduces_it() {
    let mut desktop = start(&mut probe());
    desktop.xdotool("key F7");
    let (status, in_window) = desktop.end();
    assert_eq!(status.code(), Some(1), "{in_window}");
    let at_start = probe().args(["--headless", "--steps", "1", "--", "doomed"]).output().unwrap();
    let at_start = String::from_utf8(at_start.stderr).unwrap();

    for (stderr, cause) in [(in_window, "F7 was pressed"), (at_start, "it was doomed")] {
        let error = stderr.lines().find(|line| line.starts_with("error: at ")).expect(&stderr);
        assert!(error.contains("src/main.rs:") && error.ends_with(cause), "{error}");
        assert!(replay_crash(&stderr).contains(error));
    }
}
