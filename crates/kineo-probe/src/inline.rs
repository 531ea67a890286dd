//! Checks that a game plays the same with its jobs inline as with threads.

use std::fs;
use std::process::Command;
use std::time::Duration;

/// Plays an input script headless, both ways, and compares the Models and the mixed sound.
///
/// The inline run is also watched for threads. It may have two: its own, and the one that waits
/// for signals.
pub fn check_inline_jobs(executable: &str, script: &str) {
    let play = |jobs: &str| {
        let folder = tempfile::tempdir().unwrap();
        let file = |name: &str| folder.path().join(name);
        fs::write(file("script.txt"), script).unwrap();
        let flags =
            "--headless --input script.txt --saves saves --dump-model end.json --mix mix.wav";
        let mut command = Command::new(executable);
        command.args(flags.split(' ')).current_dir(&folder).env("KINEO_JOBS", jobs);
        let mut game = command.stderr(fs::File::create(file("said")).unwrap()).spawn().unwrap();
        let mut most_threads = 0;
        while game.try_wait().unwrap().is_none() {
            let threads = fs::read_dir(format!("/proc/{}/task", game.id()));
            most_threads = most_threads.max(threads.map_or(0, Iterator::count));
            std::thread::sleep(Duration::from_millis(1));
        }
        let said = fs::read_to_string(file("said")).unwrap();
        assert!(game.wait().unwrap().success() && !said.contains("warning["), "{jobs}: {said}");
        (["end.json", "mix.wav"].map(|name| fs::read(file(name)).unwrap()), most_threads)
    };
    let (([model, mix], _), ([inline_model, inline_mix], threads)) =
        (play("threads"), play("inline"));
    assert!(model == inline_model, "the Models differ");
    assert!(mix == inline_mix, "the mixes differ");
    assert!(threads <= 2, "the inline run had {threads} threads");
}
