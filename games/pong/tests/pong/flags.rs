use std::fs;
use std::process::Command;

use pong::{Mode, Phase, Pong};
use tempfile::TempDir;

/// A folder to run the executable in, with no display.
pub struct Folder(TempDir);

pub struct Ended {
    code: Option<i32>,
    stdout: String,
    stderr: String,
}

impl Folder {
    pub fn new() -> Folder {
        Folder(TempDir::new().unwrap())
    }

    pub fn command(&self, flags: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_pong"));
        command.args(flags.split_whitespace()).current_dir(&self.0);
        for name in ["DISPLAY", "WAYLAND_DISPLAY", "WAYLAND_SOCKET"] {
            command.env_remove(name);
        }
        command
    }

    #[cfg(target_os = "linux")]
    pub fn command_without_gpu(&self, flags: &str) -> Command {
        let (mut command, nothing) = (self.command(flags), self.0.path().join("no-driver.json"));
        command.env("VK_ICD_FILENAMES", &nothing).env("VK_DRIVER_FILES", &nothing);
        command
    }

    fn run(&self, flags: &str) -> Ended {
        Ended::of(&mut self.command(flags))
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.0.path().join(name)).unwrap()
    }

    pub fn model(&self, name: &str) -> Pong {
        serde_json::from_slice(&self.read(name)).unwrap()
    }

    pub fn picture(&self, name: &str) -> image::RgbImage {
        image::load_from_memory(&self.read(name)).unwrap().into_rgb8()
    }

    fn is_empty(&self) -> bool {
        fs::read_dir(&self.0).unwrap().next().is_none()
    }
}

impl Ended {
    fn of(command: &mut Command) -> Ended {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ended {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }

    #[track_caller]
    fn succeeds(self) -> String {
        assert!(self.code == Some(0) && !self.stderr.contains("warning["), "{}", self.stderr);
        self.stdout
    }

    #[track_caller]
    fn fails(self, code: i32, says: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (Some(code), ""), "{}", self.stderr);
        assert!(says.iter().all(|words| self.stderr.contains(words)), "{}", self.stderr);
        assert!(!self.stderr.contains("panicked"), "{}", self.stderr);
    }
}

#[test]
fn a_seed_gives_the_same_model_and_picture_twice_and_another_seed_does_not() {
    let folder = Folder::new();
    let [first, again, other] = [3, 3, 4].map(|seed| {
        let flags =
            format!("--headless --steps 900 --seed {seed} --dump-model m.json --screenshot p.png");
        assert_eq!(folder.run(&flags).succeeds(), "");
        (folder.read("m.json"), folder.picture("p.png"))
    });
    assert!(first == again && first.0 != other.0 && first.1 != other.1);
    assert_eq!(first.1.dimensions(), (960, 540));
}

#[test]
fn the_dumped_model_is_the_one_after_that_many_steps_from_seed_zero() {
    let folder = Folder::new();
    for steps in [0, 250] {
        folder
            .run(&format!("--headless --steps {steps} --dump-model m.json -- --its own"))
            .succeeds();
        let mut expected = crate::title(0);
        crate::wait(&mut expected, steps);
        assert_eq!(folder.model("m.json"), expected);
    }
}

#[test]
fn an_input_script_plays_to_its_end_unless_steps_says_otherwise() {
    let folder = Folder::new();
    folder.write("keys.txt", "tap Digit2\nhold W Down for 1s\ntap Space\n");
    folder.run("--headless --input keys.txt --dump-model m.json").succeeds();
    let pong = folder.model("m.json");
    assert_eq!((pong.mode, pong.phase), (Mode::TwoPlayers, Phase::Rally));
    assert!(pong.paddles.left.y > 3.4 && pong.paddles.right.y < -3.4);
    folder.run("--headless --input keys.txt --steps 5 --dump-model m.json").succeeds();
    assert!(matches!(folder.model("m.json").phase, Phase::Serve(_)));
}

#[test]
fn a_headless_run_mixes_the_same_wav_file_twice() {
    let folder = Folder::new();
    folder.write("keys.txt", "tap Digit1\nwait 5\ntap Space\n");
    let [first, again] = [(); 2].map(|()| {
        folder.run("--headless --input keys.txt --steps 120 --mix m.wav").succeeds();
        folder.read("m.wav")
    });
    assert!(first == again && first.starts_with(b"RIFF") && first.len() == 44 + 48_000 * 4);
    assert!(first[44..].iter().any(|byte| *byte != 0));
    folder.run("--mix m.wav").fails(2, &["--headless"]);
    folder.run("--headless --steps 1 --mix m.ogg").fails(2, &[".wav"]);
}

#[test]
fn a_script_that_is_wrong_or_missing_is_named() {
    let folder = Folder::new();
    folder.write("keys.txt", "wait 1\ntap Spacebar\n");
    folder.run("--headless --input keys.txt").fails(1, &["keys.txt:2", "Spacebar"]);
    folder.run("--headless --input none.txt").fails(1, &["none.txt"]);
}

#[test]
fn size_is_that_of_the_picture_and_of_the_window_that_the_game_sees() {
    let folder = Folder::new();
    folder
        .run("--headless --steps 1 --size 101x203 --screenshot p.png --dump-model m.json")
        .succeeds();
    assert_eq!(folder.picture("p.png").dimensions(), (101, 203));
    let model: serde_json::Value = serde_json::from_slice(&folder.read("m.json")).unwrap();
    assert_eq!(model["window"], serde_json::json!([101.0, 203.0]));
}

#[test]
fn stats_count_the_steps_on_stdout() {
    let stats = Folder::new().run("--headless --steps 37 --stats").succeeds();
    assert!(
        stats.lines().any(|line| line.split_whitespace().take(2).eq(["step", "37"])),
        "{stats}"
    );
}

#[test]
fn a_damaged_replay_plays_what_it_can_and_says_what_is_wrong() {
    let folder = Folder::new();
    folder.run("--headless --steps 200 --seed 4 --record whole.replay").succeeds();
    let whole = folder.read("whole.replay");
    let middle = whole.len() * 2 / 3;
    let mut garbled = whole.clone();
    garbled[middle] ^= 1;
    for (bytes, code, says) in [(&whole[..middle], 0, "cut short"), (&garbled, 1, "garbled")] {
        fs::write(folder.0.path().join("bad.replay"), bytes).unwrap();
        let ended = folder.run("--headless --replay bad.replay --dump-model m.json");
        assert!(ended.code == Some(code) && ended.stderr.contains(says), "{}", ended.stderr);
        let steps = ended.stderr.split(" steps").next().unwrap().rsplit(' ').next().unwrap();
        let mut expected = crate::title(4);
        crate::wait(&mut expected, steps.parse().unwrap());
        assert!(steps != "0" && folder.model("m.json") == expected);
    }
    folder.run("--headless --replay whole.replay --seed 1").fails(2, &["--seed"]);
    folder.run("--headless --replay m.json").fails(1, &["m.json", "not a replay"]);
    folder.run("--headless --steps 1 --record no/x.replay").fails(1, &["no/x.replay"]);

    let recorded = folder.read("whole.replay");
    for slip in ["--headless --input missing.txt", "--headless --steps 1 --mix no/x.wav"] {
        folder.run(&format!("{slip} --record whole.replay")).fails(1, &[]);
        assert_eq!(folder.read("whole.replay"), recorded, "{slip}");
    }
}

#[test]
fn no_output_replaces_a_file_that_the_run_reads_or_one_of_another_kind() {
    let folder = Folder::new();
    folder.write("keys", "wait 5\n");
    folder.write("lib.rs", "fn main() {}");
    folder.run("--headless --steps 9 --record run --dump-model m.json --mix mix").succeeds();
    let sounds = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    fs::copy(sounds.join("paddle.wav"), folder.0.path().join("paddle.wav")).unwrap();
    for (flags, says) in [
        ("--input keys --record keys", "which this run reads"),
        ("--input keys --screenshot ./keys", "which this run reads"),
        ("--replay run --dump-model run", "which this run reads"),
        ("--replay run --mix run", "which this run reads"),
        ("--steps 1 --assets . --mix paddle.wav", "which this run reads"),
        ("--steps 1 --record lib.rs", "is not a replay"),
        ("--steps 1 --record m.json", "is not a replay"),
        ("--steps 1 --dump-model lib.rs", "is not a dumped Model"),
        ("--steps 1 --screenshot mix", "is not a PNG"),
        ("--steps 1 --mix run", "is not a WAV"),
    ] {
        let file = flags.rsplit(' ').next().unwrap();
        let before = folder.read(file);
        folder.run(&format!("--headless {flags}")).fails(1, &[file, says]);
        assert_eq!(folder.read(file), before, "{flags}");
    }
    folder.run("--headless --steps 1 --record new --dump-model ./new").fails(1, &["two flags"]);
    folder.run("--headless --steps 1 --record run --dump-model m.json --mix mix").succeeds();
}

#[test]
fn no_output_replaces_an_asset_that_this_run_does_not_read() {
    let folder = Folder::new();
    let art = folder.0.path().join("art");
    fs::create_dir(&art).unwrap();
    for sound in fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/assets")).unwrap().flatten() {
        fs::copy(sound.path(), art.join(sound.file_name())).unwrap();
    }
    let flags = "--headless --steps 1 --assets art --mix art/unused.wav";
    folder.run(flags).succeeds();
    folder.run(flags).fails(1, &["unused.wav", "one of the game's assets"]);
    let mut inside = folder.command("--headless --steps 1 --assets . --mix unused.wav");
    Ended::of(inside.current_dir(art)).succeeds();
}

#[test]
fn a_replay_is_recorded_in_place_only_by_a_run_that_plays_all_of_it() {
    let folder = Folder::new();
    folder.run("--headless --steps 200 --record whole").succeeds();
    let mut garbled = folder.read("whole");
    let middle = garbled.len() * 2 / 3;
    garbled[middle] ^= 1;
    fs::write(folder.0.path().join("garbled"), garbled).unwrap();
    for (file, flags) in [("whole", "--steps 100"), ("whole", "--steps 0"), ("garbled", "")] {
        let before = folder.read(file);
        let ended = folder.run(&format!("--headless --replay {file} --record ./{file} {flags}"));
        ended.fails(1, &["left as it was"]);
        assert_eq!(folder.read(file), before);
    }
    folder.run("--headless --replay whole --record whole").succeeds();
    assert!(folder.run("--headless --replay whole").stderr.contains("played 200 steps"));
}

#[test]
fn the_assets_folder_must_exist() {
    let folder = Folder::new();
    let soundless = folder.run("--headless --steps 1 --assets .");
    assert!(soundless.code == Some(0) && soundless.stderr.contains("paddle.wav"));
    folder.run("--headless --steps 1 --assets nowhere").fails(1, &["nowhere"]);
}

#[test]
fn help_lists_the_flags_on_stdout() {
    let help = Folder::new().run("--help").succeeds();
    assert!(["pong", "--headless", "--dump-model"].iter().all(|it| help.contains(it)), "{help}");
}

#[test]
fn wrong_usage_exits_with_two_and_names_the_flag() {
    for (flags, says) in [
        ("--headles", &["--headles", "--headless"][..]),
        ("--headless", &["--steps", "--input"]),
        ("--headless --steps many", &["--steps", "many"]),
        ("--headless --steps -1", &["--steps", "-1"]),
        ("--seed 1.5", &["--seed", "1.5"]),
        ("--size 960", &["--size", "1280x720"]),
        ("--size 0x540", &["--size", "from 1 to 16384"]),
        ("--screenshot", &["--screenshot"]),
        ("--screenshot p.jpg", &["--screenshot", "PNG"]),
        ("stray", &["stray"]),
    ] {
        Folder::new().run(flags).fails(2, says);
    }
}

#[test]
fn an_output_that_cannot_be_written_is_told_before_the_run() {
    let folder = Folder::new();
    let endless = format!("--headless --steps {}", u64::MAX);
    folder.run(&format!("{endless} --dump-model no/m.json")).fails(1, &["m.json", "no folder"]);
    folder.run(&format!("{endless} --screenshot no/p.png")).fails(1, &["p.png", "no folder"]);
    folder.run(&format!("{endless} --dump-model .")).fails(1, &["it is a folder"]);
    assert!(folder.is_empty());
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_a_fault() {
    Folder::new().run("--headless --steps 1 --dump-model /dev/full").fails(1, &["/dev/full"]);
}

#[test]
fn an_unknown_backend_is_told_the_known_ones() {
    let folder = Folder::new();
    let mut command = folder.command("--headless --steps 1 --screenshot p.png");
    Ended::of(command.env("KINEO_BACKEND", "glide")).fails(1, &["KINEO_BACKEND", "vulkan"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_display_the_message_points_to_headless() {
    Folder::new().run("").fails(1, &["no display", "--headless"]);
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_gpu_a_headless_run_works_and_only_its_picture_asks_for_a_driver() {
    let folder = Folder::new();
    Ended::of(&mut folder.command_without_gpu("--headless --steps 9")).succeeds();
    Ended::of(&mut folder.command_without_gpu("--headless --steps 9 --screenshot p.png"))
        .fails(1, &["no GPU", "mesa-vulkan-drivers"]);
    assert!(folder.is_empty());
}

#[test]
#[cfg(target_os = "linux")]
fn a_match_ends_the_same_with_jobs_inline() {
    let script = "tap Digit1\nwait 5\ntap Space\nhold W for 1s\nwait 20s\n";
    kineo_probe::check_inline_jobs(env!("CARGO_BIN_EXE_pong"), script);
}

#[test]
fn an_unknown_way_to_run_jobs_is_told_the_known_ones() {
    let folder = Folder::new();
    let mut command = folder.command("--headless --steps 1");
    Ended::of(command.env("KINEO_JOBS", "one")).fails(1, &["KINEO_JOBS", "inline or threads"]);
}

#[test]
fn exploring_a_sound_game_prints_no_script_and_writes_nothing() {
    let folder = Folder::new();
    let mut command = folder.command("--explore 20000 --seed 1");
    let ended =
        Ended::of(command.env("XDG_DATA_HOME", folder.0.path()).env("TMPDIR", folder.0.path()));
    assert!(ended.stderr.contains("0 found"), "{}", ended.stderr);
    assert!(ended.succeeds().is_empty() && folder.is_empty());
    folder.run("--explore 10 --record a.replay").fails(2, &["--record"]);
}

#[cfg(target_os = "linux")]
#[test]
fn stats_time_each_pass_on_the_gpu() {
    let folder = Folder::new();
    let game = kineo_probe::Desktop::run(&mut folder.command("--steps 120 --size 64x64 --stats"));
    while !game.line().starts_with("pass on the GPU") {}
    let rows = std::iter::repeat_with(|| game.line()).take_while(|line| !line.is_empty());
    let most = |line: &str| line.split_whitespace().last().unwrap().parse::<f32>().unwrap();
    let passes = Vec::from_iter(rows.map(|line| (line[..18].trim().to_owned(), most(&line))));
    let (all, each) = passes.split_last().unwrap();
    assert!(all.0 == "all" && all.1 > 0.0 && each.iter().any(|it| it.0 == "ui"), "{passes:?}");
}
