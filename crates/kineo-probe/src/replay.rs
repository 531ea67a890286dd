//! Records a game in its window, and plays that back without one.

use std::fs;
use std::process::Command;
use std::time::Duration;

use crate::{Desktop, wait_for};

/// Plays `keys`, which are pairs of words for xdotool, and moves the mouse, at an uneven frame
/// rate. Then checks that the replay gives the same Model headless, on one core and on all.
pub fn check_replay(executable: &str, keys: &str) {
    let folder = tempfile::tempdir().unwrap();
    let command = |flags: &str| {
        let mut command = Command::new(executable);
        command.args(flags.split(' ')).current_dir(&folder);
        command
    };
    let read = |name: &str| fs::read(folder.path().join(name)).unwrap();
    let mut desktop =
        Desktop::run(&mut command("--size 96x54 --record run.replay --dump-model live.json"));
    desktop.wait_for_focus();
    for (at, words) in (1..).zip(keys.split(' ').collect::<Vec<_>>().chunks(2)) {
        desktop.xdotool(&format!("{} mousemove_relative {at} 1", words.join(" ")));
        desktop.stall(Duration::from_millis(at * 37));
        // The file is made at the first step.
        let length = || fs::metadata(folder.path().join("run.replay")).map_or(0, |it| it.len());
        let before = length();
        wait_for("more steps", || (length() > before).then_some(()));
    }
    desktop.close();
    let (status, stderr) = desktop.end();
    assert!(status.success(), "{status}: {stderr}");
    drop(desktop);

    // The engine starts a thread for each core that it may use.
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let cores =
        status.lines().find_map(|line| line.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    for cores in [cores.split([',', '-']).next().unwrap(), cores] {
        let mut replay = Command::new("taskset");
        replay.args(["-c", cores, executable]).current_dir(&folder);
        let flags = "--headless --replay run.replay --dump-model again.json";
        let output = replay.args(flags.split(' ')).output().unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() && stderr.contains("as it was recorded"), "{stderr}");
        assert!(read("live.json") == read("again.json"));
    }
}
