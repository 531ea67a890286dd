//! From `kineo new` through `kineo dev` to `kineo ship`, outside the checkout, in a real window.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use kineo_probe::{Desktop, wait_for};
use tempfile::TempDir;

use crate::kineo;

fn target() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// A game that `kineo new` has made.
struct Project(TempDir);

impl Project {
    /// It is built in the workspace's target folder, where its libraries are built already. Only
    /// the engine's crates are not, and those are left unoptimised.
    fn new(flags: &[&str]) -> Project {
        let project = Project(tempfile::tempdir().unwrap());
        let made = kineo(project.0.path(), &[&["new", "Trial Game"], flags].concat()).status();
        assert!(made.unwrap().success());
        let crates = fs::read_dir(repository().join("crates")).unwrap();
        let levels =
            crates.map(|it| format!("{}.opt-level = 0\n", it.unwrap().file_name().display()));
        let table = "[profile.dev.package]\n";
        project.edit(".cargo/config.toml", table, &format!("{table}{}", String::from_iter(levels)));
        // The workspace turns these features on, and so they are part of what is built.
        let features = "[dependencies]\nbyteorder = '1'\nthiserror = '2'\n\
            stable_deref_trait = { version = '1', default-features = false, features = ['std'] }\n\
            hashbrown = { version = '0.16', features = ['serde'] }\n\
            displaydoc = '0.2'\ntypenum = { version = '1', features = ['const-generics'] }\n\
            uuid = { version = '1', features = ['v4'] }\nfutures = { version = '0.3', default-features = false, features = ['std'] }\n";
        let serde = ("[\"derive\"]", "['derive', 'alloc']");
        let [nav, physics] = [("# \"kineo/nav", "\"kineo/nav"), ("# \"kineo/ph", "\"kineo/ph")];
        project.edit_all("Cargo.toml", &[("[dependencies]\n", features), serde, nav, physics]);
        project
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join("Trial Game").join(name)
    }

    #[track_caller]
    fn edit(&self, file: &str, old: &str, new: &str) {
        self.edit_all(file, &[(old, new)]);
    }

    #[track_caller]
    fn edit_all(&self, file: &str, changes: &[(&str, &str)]) {
        let mut text = fs::read_to_string(self.path(file)).unwrap();
        for (old, new) in changes {
            assert!(text.contains(old), "{file} has no {old:?}");
            text = text.replacen(old, new, 1);
        }
        fs::write(self.path(file), text).unwrap();
    }

    fn command(&self, program: &str, words: &str) -> Command {
        let mut command = Command::new(program);
        command.args(words.split(' ')).current_dir(self.path("")).env("CARGO_NET_OFFLINE", "true");
        command.env("CARGO_TARGET_DIR", target());
        command
    }

    #[track_caller]
    fn succeed(&self, program: &str, words: &str) -> String {
        let output = self.command(program, words).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert!(output.status.success() && !stderr.contains("warning"), "{stdout}{stderr}");
        stdout
    }

    /// Runs its own test. That also builds the engine, which is too slow to wait for in a window.
    fn test(&self) {
        assert!(self.succeed(env!("CARGO"), "test --lib --features dev").contains("1 passed"));
    }

    fn dev(&self) -> Desktop {
        let desktop = Desktop::run(&mut self.command(KINEO, "dev --size 160x90 --seed 1"));
        desktop.hear("running");
        desktop.wait_for_focus();
        desktop
    }
}

const KINEO: &str = env!("CARGO_BIN_EXE_kineo");
const LIB: &str = "src/lib.rs";

fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// What the game prints when P is pressed.
fn ask(desktop: &Desktop) -> String {
    desktop.xdotool("key p");
    desktop.line()
}

fn await_color(desktop: &Desktop, (x, y): (i16, i16), strongest: usize) {
    wait_for("a colour", || {
        let pixel = desktop.pixel(x, y).map(u16::from);
        (0..3).all(|at| at == strongest || pixel[strongest] > pixel[at] + 30).then_some(())
    });
}

fn close(mut desktop: Desktop) {
    desktop.close();
    let (status, stderr) = desktop.end();
    assert!(
        status.success() && stderr.lines().filter(|it| *it == "running").count() == 1,
        "{stderr}"
    );
}

/// One test, as the games share a target folder and a name.
#[test]
fn a_new_game_is_edited_while_it_runs_and_is_then_shipped() {
    let project = Project::new(&[]);
    project.test();
    ships(&project);
    survives_each_edit(&project);
    let project = Project::new(&["--2d"]);
    project.test();
    a_custom_node_reloads(&project);
    village_reloads(&project);
    a_level_is_built_and_played(&project);
    a_bug_is_found_and_the_saves_are_left_alone(&project);
}

const FLOOR: (i16, i16) = (60, 62);

fn survives_each_edit(project: &Project) {
    let report = r#"self.time += dt;
        if input.pressed(Key::P) {
            let jumps = matches!(self.motion, Motion::Jumping { .. });
            println!("{} {jumps} {GRAVITY}", self.score);
        }"#;
    project.edit(LIB, "self.time += dt;", report);
    let desktop = project.dev();
    desktop.xdotool("keydown Right");
    wait_for("a coin", || (ask(&desktop) == "1 false 24").then_some(()));
    desktop.xdotool("keyup Right");
    let reload = |changes: &[(&str, &str)]| {
        project.edit_all(LIB, changes);
        desktop.hear("reloaded in ");
        ask(&desktop)
    };

    assert_eq!(reload(&[("GRAVITY: f32 = 24.0", "GRAVITY: f32 = 0.0")]), "1 false 0");
    desktop.xdotool("key space");
    wait_for("a jump that never ends", || (ask(&desktop) == "1 true 0").then_some(()));
    let field = [
        ("    hero: Vec3,", "    lives: u8,\n    hero: Vec3,"),
        ("score: 0,", "score: 0, lives: 3,"),
        (r#"{GRAVITY}", self.score"#, r#"{}", self.score, self.lives"#),
    ];
    assert_eq!(reload(&field), "1 true 3");
    let reordered =
        [("    Standing,\n", ""), ("Jumping { rise: f32 },", "Jumping { rise: f32 }, Standing,")];
    assert_eq!(reload(&reordered), "1 true 3");

    project.edit(LIB, "const JUMP", "konst JUMP");
    desktop.hear("the old code is still running");
    await_color(&desktop, (12, 12), 0);
    assert_eq!(ask(&desktop), "1 true 3");
    assert_eq!(reload(&[("konst JUMP", "const JUMP")]), "1 true 3");

    project.edit_all(LIB, &[("lives: u8", "lives: bool"), ("lives: 3", "lives: true")]);
    desktop.hear("cannot read the Model: lives");
    assert_eq!(ask(&desktop), "1 true 3");
    let spoiler =
        "self.time += dt; if input.pressed(Key::K) { self.score = 99; panic!(\"boom\"); }";
    let mended =
        [("lives: bool", "lives: u8"), ("lives: true", "lives: 5"), ("self.time += dt;", spoiler)];
    assert_eq!(reload(&mended), "1 true 3");

    desktop.xdotool("key k");
    assert!(desktop.hear("the game panicked at src/lib.rs:").ends_with("boom"));
    fs::remove_file(desktop.hear("--replay ").rsplit_once("--replay ").unwrap().1).unwrap();
    assert_eq!(reload(&[(spoiler, "self.time += dt;")]), "1 true 3");

    // So far the library has been linked without the host, whose crates it would name.
    let library = fs::read(target().join("debug/deps/libtrial_game.so")).unwrap();
    assert!(!library.windows(10).any(|it| it == b"kineo_host"));
    let main = "pub fn main() { kineo::run::<Model>(); }\nconst JUMP";
    assert_eq!(reload(&[("const JUMP", main)]), "1 true 3");
    assert_eq!(reload(&[("pub fn main() { kineo::run::<Model>(); }\n", "")]), "1 true 3");

    await_color(&desktop, FLOOR, 1);
    let floor = project.path("assets/floor.png");
    fs::write(&floor, &fs::read(&floor).unwrap()[..200]).unwrap();
    desktop.hear("warning[asset-kept]: floor.png");
    await_color(&desktop, FLOOR, 1);
    image::RgbImage::from_pixel(2, 2, image::Rgb([255, 0, 0])).save(&floor).unwrap();
    await_color(&desktop, FLOOR, 0);
    assert_eq!(ask(&desktop), "1 true 3");

    desktop.xdotool("key F12");
    wait_for("the inspector", || (desktop.pixel(2, 88).iter().all(|it| *it < 60)).then_some(()));
    close(desktop);
}

fn a_custom_node_reloads(project: &Project) {
    fs::write(project.path(LIB), include_str!("../games/beacon.rs")).unwrap();
    let (desktop, middle) = (project.dev(), (80, 55));
    await_color(&desktop, middle, 0);
    assert_eq!(ask(&desktop), "1 Beacon { size: 2.0 }");
    project.edit_all(
        LIB,
        &[
            ("struct Beacon {", "struct Beacon { name: String,"),
            ("Beacon { size: 2.0 }", "Beacon { name: \"new\".into(), size: 9.0 }"),
            ("frames: u8", "trail: Vec<String>, frames: u8"),
            (".frames = 1", ".trail.push(self.name.clone())"),
            ("0xff0000", "0x0000ff"),
        ],
    );
    await_color(&desktop, middle, 2);
    assert_eq!(ask(&desktop), "2 Beacon { name: \"new\", size: 2.0 }");

    // The host calls this hook, so its panic has to cross from the library.
    project.edit(LIB, "update.state", "assert!(self.size < 0.0, \"unlit\"); update.state");
    desktop.hear("the game panicked");
    fs::remove_file(desktop.hear("--replay ").rsplit_once("--replay ").unwrap().1).unwrap();
    project.edit_all(LIB, &[("self.size < 0.0", "true"), ("0x0000ff", "0x00ff00")]);
    await_color(&desktop, middle, 1);
    assert!(ask(&desktop).starts_with("3 "));
    close(desktop);
}

fn village_reloads(project: &Project) {
    for folder in ["src", "assets"] {
        let from = repository().join("games/village").join(folder);
        assert!(
            Command::new("cp")
                .arg("-r")
                .arg(from)
                .arg(project.path(""))
                .status()
                .unwrap()
                .success()
        );
    }
    project.edit("src/main.rs", "village::", "trial_game::");
    let report = "if input.pressed(Key::P) {
        let hero = self.world.node(\"hero\").unwrap();
        println!(\"{:?} {:?}\", self.world.world_pose(hero), self.world.behaviour::<Hero>(hero));
    } let mut commands";
    project.edit(LIB, "let mut commands", report);
    let desktop = project.dev();
    let start = ask(&desktop);
    desktop.xdotool("keydown d");
    wait_for("a walk", || (ask(&desktop) != start).then_some(()));
    desktop.xdotool("keyup d");
    let moved = ask(&desktop);
    project.edit(
        "src/hero.rs",
        "pub speed: f32,",
        "pub speed: f32, #[serde(default)] pub naps: u8,",
    );
    desktop.hear("reloaded in ");
    assert_eq!(ask(&desktop), moved.strip_suffix(" })").unwrap().to_owned() + ", naps: 0 })");
    close(desktop);
}

/// The editor's window is 1024 by 720, and the game's covers only its menus.
fn a_level_is_built_and_played(project: &Project) {
    let report = "for (_, door) in self.world.all::<Door>() { println!(\"{}\", door.angle); }
        println!(\"{} entities\", self.world.descendants(self.world.root()).count()); }
    fn step(";
    project.edit(LIB, "    }\n\n    fn step(", report);
    let desktop = Desktop::run(&mut project.command(KINEO, "edit farm.scene -- --size 160x40"));
    desktop.hear("editing");
    desktop.wait_for_focus();
    let click = |(x, y): (u16, u16)| desktop.xdotool(&format!("mousemove {x} {y} click 1"));
    let enter =
        |words: &str| [&format!("type {words}"), "key Return"].map(|it| desktop.xdotool(it));
    let set = |field, words| {
        click(field);
        enter(words);
    };
    let place = |name: &str, (x, y): (u16, u16)| {
        click((370, 575));
        desktop.xdotool("key ctrl+a");
        enter(name);
        desktop.xdotool(&format!(
            "mousemove 278 625 mousedown 1 mousemove 300 500 mousemove {x} {y} mouseup 1"
        ));
    };
    place("cube", (400, 300));
    // The gizmo's x axis.
    wait_for("the gizmo", || {
        (260..330)
            .any(|y| desktop.pixel(450, y)[0] > 200 && desktop.pixel(450, y)[2] < 120)
            .then_some(())
    });
    set((850, 454), "door");
    set((830, 526), "0.25");
    desktop.xdotool("key ctrl+p");
    enter("gate");
    place("gate.scene", (550, 400));
    // The second copy overrides the angle.
    click((755, 88));
    set((830, 594), "0.5");
    desktop.xdotool("key ctrl+s");
    desktop.hear("saved farm.scene");
    let read = |name: &str| fs::read_to_string(project.path("assets").join(name)).unwrap();
    assert!(
        read("prefabs/gate.scene").contains("\"angle\": 0.25"),
        "{}",
        read("prefabs/gate.scene")
    );
    assert_eq!(
        read("farm.scene").matches("prefabs/gate.scene").count(),
        2,
        "{}",
        read("farm.scene")
    );

    // The game has what is not saved, too.
    set((830, 594), "0.75");
    desktop.xdotool("key F5 Return");
    let played = || [(); 3].map(|()| desktop.line());
    assert_eq!(played(), ["0.25", "0.75", "4 entities"]);
    desktop.hear("running");
    desktop.xdotool("windowfocus --sync WINDOW");
    set((830, 594), "1.5");
    desktop.xdotool("key ctrl+s");
    assert_eq!(played(), ["0.25", "1.5", "4 entities"]);

    desktop.xdotool("key shift+F5");
    project.edit(
        "src/door.rs",
        "pub angle: f32,",
        "pub angle: f32, #[serde(default)] pub creaks: u8,",
    );
    desktop.hear("the game's code is reloaded");
    set((830, 618), "7");
    desktop.xdotool("key ctrl+s");
    desktop.hear("saved farm.scene");
    assert!(read("farm.scene").contains("\"creaks\": 7"), "{}", read("farm.scene"));
    close(desktop);
}

fn a_bug_is_found_and_the_saves_are_left_alone(project: &Project) {
    project.edit(LIB, "Ok(world))) => {", "Ok(world))) => { let world: Graph = world; assert!(world.node(\"none\").is_some(), \"lost\");");
    let (data, mut command) = (
        tempfile::tempdir().unwrap(),
        project.command(KINEO, "explore --steps 30000 --findings found --seed 1"),
    );
    let output = command.env("XDG_DATA_HOME", data.path()).output().unwrap();
    let [printed, told] = [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
    let scripts = Vec::from_iter(printed.lines().filter(|line| line.ends_with(".txt")));
    assert!(output.status.code() == Some(1) && scripts.len() == 1, "{scripts:?} {told}");
    assert_eq!(fs::read_dir(data.path()).unwrap().count(), 0);
    let text = fs::read_to_string(project.path(scripts[0])).unwrap();
    assert!(
        text.contains("lost")
            && text.contains("F5")
            && text.contains("F9")
            && text.lines().count() < 7,
        "{text}"
    );
}

fn ships(project: &Project) {
    fs::write(project.path("LICENSE"), "mine").unwrap();
    for private in ["license_key.txt", "assets/hero.blend"] {
        fs::write(project.path(private), "private").unwrap();
    }
    let paths = project.succeed(KINEO, "ship --profile dev");
    let (elsewhere, zip) = (tempfile::tempdir().unwrap(), paths.lines().last().unwrap());
    zip::ZipArchive::new(fs::File::open(zip).unwrap()).unwrap().extract(&elsewhere).unwrap();
    let folder = elsewhere.path().join(Path::new(zip).file_stem().unwrap());
    let notices = fs::read_to_string(folder.join("THIRD-PARTY-NOTICES.txt")).unwrap();
    assert!(
        ["wgpu 3", "Bitstream", "Permission is hereby", "kineo-core"]
            .iter()
            .all(|it| notices.contains(it))
    );
    assert!(
        !notices.contains("egui")
            && !notices.contains("kineo-editor")
            && folder.join("LICENSE").is_file()
    );
    assert!(!folder.join("license_key.txt").exists() && !folder.join("assets/hero.blend").exists());
    let program = fs::read(folder.join("trial-game")).unwrap();
    assert!(!String::from_utf8_lossy(&program).contains("opens the inspector"));

    let mut game = Command::new(folder.join("trial-game"));
    game.args(["--size", "160x90"]).current_dir("/").env_remove("CARGO_MANIFEST_DIR");
    let mut desktop = Desktop::run(game.env_remove("LD_LIBRARY_PATH"));
    desktop.wait_for_focus();
    await_color(&desktop, FLOOR, 1);
    desktop.xdotool("key Escape");
    let (status, stderr) = desktop.end();
    assert!(status.success() && !stderr.contains("warning"), "{stderr}");
}
