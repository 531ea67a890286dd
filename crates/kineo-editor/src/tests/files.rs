//! No work is lost: not by a save, a kill, a close, or another program's change.

use std::io::{BufRead, BufReader};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::Duration;
use std::{env, fs};

use kineo_core::Rng;

use super::{Folder, LEVEL, YARD, repository};
use crate::Driver;
use crate::document::recovery::Draft;
use crate::editor::actions::Action;

fn scene_files(folder: &Path, all: &mut Vec<PathBuf>) {
    for path in fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()) {
        match path.file_name().unwrap().to_str().unwrap() {
            name if name.ends_with(".scene") && !name.starts_with("tristeon") => all.push(path),
            name if path.is_dir()
                && !name.starts_with('.')
                && name != "target"
                && name != "node_modules" =>
            {
                scene_files(&path, all)
            }
            _ => {}
        }
    }
}

fn move_crate(it: &mut Driver, x: &str) {
    it.press(&["crate"]);
    it.set("position", x);
}

fn with_crate_at(x: &str) -> String {
    YARD.replace("[0, 0, 0]", &format!("[{x}, 0, 0]"))
}

#[test]
fn opening_and_saving_changes_no_file_however_it_is_encoded() {
    let mut paths = Vec::new();
    scene_files(&repository(), &mut paths);
    assert!(paths.len() >= 9, "{paths:?}");
    let utf16 = |to: fn(u16) -> [u8; 2]| {
        Vec::from_iter(format!("\u{feff}{YARD}").encode_utf16().flat_map(to))
    };
    let odd = [
        format!("\u{feff}{YARD}"),
        YARD.replace('\n', "\r\n"),
        YARD.replace('\n', "\r"),
        YARD.trim_end().into(),
    ];
    let odd = odd
        .map(String::into_bytes)
        .into_iter()
        .chain([utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]);
    for bytes in paths.iter().map(|path| fs::read(path).unwrap()).chain(odd) {
        let folder = Folder::with(&bytes);
        let mut it = folder.open();
        fs::remove_file(folder.path(LEVEL)).unwrap();
        it.key("ctrl+S");
        assert!(
            fs::read(folder.path(LEVEL)).is_ok_and(|saved| saved == bytes),
            "{}",
            String::from_utf8_lossy(&bytes)
        );
    }
}

#[test]
fn a_save_changes_only_what_was_edited_even_if_that_is_still_being_typed() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    it.press(&["crate"]);
    it.click(it.beside("position"));
    it.send([egui::Event::Text("2.5".into())]);
    it.key("ctrl+S");
    assert_eq!(folder.read(LEVEL), with_crate_at("2.5"));
    assert_eq!(it.editor.title(), "level.scene - kineo edit");
}

#[test]
fn closing_asks_first() {
    for (answer, is_done, x) in
        [("Cancel", false, "0"), ("Discard them", true, "0"), ("Save", true, "7.0")]
    {
        let folder = Folder::with(YARD);
        let mut it = folder.open();
        move_crate(&mut it, "7");
        it.editor.ask(Action::Quit);
        (0..3).for_each(|_| it.send([]));
        assert!(!it.editor.is_done && it.shows("changes that are not saved"));
        it.press(&[answer]);
        assert_eq!((it.editor.is_done, folder.read(LEVEL)), (is_done, with_crate_at(x)));
        it.editor.keep_drafts();
        drop(it);
        assert_eq!(folder.open().shows("Unsaved work"), !is_done, "{answer}");
    }
}

#[test]
fn a_file_that_changed_on_disk_is_followed_or_asked_about() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    fs::write(folder.path(LEVEL), with_crate_at("1")).unwrap();
    it.editor.follow_files();
    it.send([]);
    assert_eq!((it.pos("crate").x, it.editor.title().contains('*')), (1.0, false));

    move_crate(&mut it, "2");
    fs::write(folder.path(LEVEL), with_crate_at("3")).unwrap();
    it.key("ctrl+S");
    it.press(&["Cancel"]);
    assert_eq!((it.pos("crate").x, folder.read(LEVEL)), (2.0, with_crate_at("3")));
    it.key("ctrl+S");
    it.press(&["Load that instead"]);
    assert_eq!(it.pos("crate").x, 3.0);
    it.key("ctrl+Z");
    fs::write(folder.path(LEVEL), with_crate_at("4")).unwrap();
    it.key("ctrl+S");
    it.press(&["Overwrite it"]);
    assert_eq!(folder.read(LEVEL), with_crate_at("2.0"));
}

#[test]
fn a_draft_comes_back_and_does_not_overwrite_a_later_file_unasked() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    assert!(
        Driver::open(&folder.path(""), LEVEL, &folder.drafts())
            .is_err_and(|it| it.ends_with("open in another editor"))
    );
    move_crate(&mut it, "5");
    it.editor.keep_drafts();
    drop(it);
    fs::write(folder.path(LEVEL), with_crate_at("6")).unwrap();
    let mut it = folder.open();
    assert_eq!(it.text(), Some(with_crate_at("5.0")));
    it.key("ctrl+S");
    assert!(it.shows("Another program has changed") && folder.read(LEVEL) == with_crate_at("6"));
}

#[test]
fn a_draft_of_version_1_opens_and_one_that_cannot_is_kept() {
    let draft = Draft::parse(include_str!("../../fixtures/draft-1.draft")).unwrap();
    assert!(draft.base == Some((9, 12345)) && draft.text.starts_with("{\"name\": \"kept\""));
    let folder = Folder::with(YARD);
    drop(folder.open());
    let lock = fs::read_dir(folder.drafts()).unwrap().next().unwrap().unwrap().path();
    fs::write(lock.with_extension("draft"), "{\"version\":2,\"file\":\"\",\"base\":null}\nlater")
        .unwrap();
    assert!(folder.open().shows("it is of version 2"));
    assert!(fs::read_to_string(lock.with_extension("kept-1")).unwrap().ends_with("later"));
}

#[test]
fn a_broken_file_shows_its_place_cannot_be_saved_over_and_opens_once_it_is_mended() {
    let broken = YARD.replace("[3, 0, 0]", "[3, true, 0]");
    let folder = Folder::with(&broken);
    let mut it = folder.open();
    assert!(
        it.shows("level.scene:13:61: ") && it.shows(&format!("true, 0]}}],\n{:>69}", "^")),
        "{:?}",
        Vec::from_iter(it.texts())
    );
    it.key("ctrl+S");
    assert_eq!(folder.read(LEVEL), broken);
    fs::write(folder.path(LEVEL), YARD).unwrap();
    it.editor.follow_files();
    assert_eq!(it.text().as_deref(), Some(YARD));
}

const VICTIM: &str = "KINEO_TEST_VICTIM";

/// Moves the crate ever further, and tells of each save once it is done.
fn edit_until_killed(home: &Path) {
    let mut it = Driver::open(&home.join("assets"), LEVEL, &home.join("drafts")).unwrap();
    it.press(&["crate"]);
    for count in it.pos("crate").x as u32 + 1..100_000 {
        let (editor, target) = (&mut it.editor, crate::document::tree::NodeId(1).into());
        let level = editor.tabs[0].file.level.as_mut().unwrap();
        let mut parts = level.parts(target);
        parts.set_pos(glam::Vec3::X * count as f32);
        level.set_parts(target, &parts, &mut editor.project).unwrap();
        level.commit();
        editor.tend();
        if count % 3 == 0 {
            editor.write().unwrap();
            println!("\nsaved {count}");
        } else if count % 3 == 1 {
            editor.keep_drafts();
            println!("\nkept {count}");
        }
    }
}

#[test]
fn a_kill_at_any_moment_loses_nothing_that_was_saved_or_kept() {
    if let Some(home) = env::var_os(VICTIM) {
        return edit_until_killed(home.as_ref());
    }
    let padding = format!("// {}\n", "padding ".repeat(50_000));
    let (folder, mut rng) = (Folder::with(format!("{YARD}{padding}")), Rng::new(1));
    for _ in 0..25 {
        let mut command = Command::new(env::current_exe().unwrap());
        command.args(["a_kill_at_any_moment", "--nocapture"]).env(VICTIM, folder.0.path());
        let mut victim = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let (mut saved, mut kept) = (0.0, 0.0);
        for line in BufReader::new(victim.stdout.take().unwrap()).lines().map_while(Result::ok) {
            let Some((word @ ("saved" | "kept"), Ok(count))) =
                line.split_once(' ').map(|it| (it.0, it.1.parse::<f32>()))
            else {
                continue;
            };
            if kept == 0.0 {
                std::thread::sleep(Duration::from_micros(rng.next_u64() % 40_000));
                victim.kill().unwrap();
            }
            (saved, kept) = (if word == "saved" { count } else { saved }, count);
        }
        victim.wait().unwrap();
        let graph = folder.graph();
        assert!(kept > 0.0 && folder.read(LEVEL).ends_with(&padding));
        assert!(graph.world_pose(graph.node("crate").unwrap()).unwrap().pos.x >= saved);
        let it = folder.open();
        assert!(it.pos("crate").x >= kept && !it.editor.tabs[0].file.has_changed_on_disk());
        assert_eq!(it.editor.project.files, ["lamp.scene", LEVEL]);
    }
}

#[test]
fn a_file_that_was_never_saved_comes_back_by_itself() {
    let folder = Folder::with("");
    let mut it = folder.open();
    it.key("ctrl+N");
    it.key("Enter");
    it.press(&["Add", "Cone"]);
    it.editor.keep_drafts();
    drop(it);
    let mut it = folder.open();
    it.send([]);
    it.press(&["level-2.scene *"]);
    assert!(it.text().unwrap().contains("kineo:cone") && !folder.path("level-2.scene").exists());
}
