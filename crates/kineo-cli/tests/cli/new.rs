//! `kineo new`, and what `dev` and `ship` say outside a game.

use std::fs;
use std::path::Path;

use crate::kineo;

fn refusal(folder: &Path, arguments: &[&str]) -> String {
    let output = kineo(folder, arguments).output().unwrap();
    assert_eq!(output.status.code(), Some(1));
    String::from_utf8(output.stderr).unwrap()
}

#[test]
fn a_game_depends_on_this_kineo_or_on_the_one_that_is_named() {
    let folder = tempfile::tempdir().unwrap();
    let engine =
        Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("kineo").canonicalize().unwrap();
    let own = format!("kineo = {{ path = {:?} }}", engine.to_str().unwrap());
    let checkout = engine.join("../..");
    for (arguments, dependency) in [
        (&["a"][..], &*own),
        (&["b/c", "--engine", checkout.to_str().unwrap()], &own),
        (&["d", "--engine", "file:///k#ab12"], r#"kineo = { git = "file:///k", rev = "ab12" }"#),
    ] {
        assert!(
            kineo(folder.path(), &[&["new"], arguments].concat())
                .output()
                .unwrap()
                .status
                .success()
        );
        let manifest =
            fs::read_to_string(folder.path().join(arguments[0]).join("Cargo.toml")).unwrap();
        assert!(cfg!(windows) || manifest.contains(dependency), "{manifest}");
    }
}

#[test]
fn nothing_is_made_over_other_files_or_for_a_wrong_engine() {
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("mine"), "precious").unwrap();
    assert!(refusal(folder.path(), &["new", "."]).contains("not an empty folder"));
    assert!(refusal(folder.path(), &["new", "mine"]).contains("mine: it exists"));
    assert!(refusal(folder.path(), &["new", "a", "--engine", "."]).contains("--engine ."));
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
    for command in ["dev", "ship"] {
        assert!(refusal(folder.path(), &[command]).contains("no Cargo.toml"));
    }
}

#[test]
fn two_games_of_one_name_have_save_folders_of_their_own() {
    let (folder, long) = (tempfile::tempdir().unwrap(), "long".repeat(20));
    let names = [&["a/game"][..], &["b/game", "--2d"], &[&long]].map(|arguments| {
        assert!(kineo(folder.path(), &[&["new"], arguments].concat()).status().unwrap().success());
        let code = fs::read_to_string(folder.path().join(arguments[0]).join("src/lib.rs")).unwrap();
        let name = code.split_once("SAVE_FOLDER").unwrap().1.split('"').nth(1).unwrap();
        kineo_core::game::save::check_name(name).unwrap();
        name.to_owned()
    });
    assert!(names[0] != names[1] && names[1].starts_with("game-"), "{names:?}");
}
