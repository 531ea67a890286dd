//! `kineo bake`. The pictures that baked light gives are tested in the crate `kineo`.

use std::fs;
use std::path::Path;

use crate::kineo;

/// A closed box of side 4.
const ROOM: &str = "v -2 -2 -2\nv 2 -2 -2\nv 2 2 -2\nv -2 2 -2\nv -2 -2 2\nv 2 -2 2\nv 2 2 2\nv -2 2 2\n\
    f 1 2 3 4\nf 8 7 6 5\nf 1 5 6 2\nf 2 6 7 3\nf 3 7 8 4\nf 4 8 5 1\n";

fn said(folder: &Path, arguments: &[&str]) -> (Option<i32>, String) {
    let output = kineo(folder, arguments).output().unwrap();
    (output.status.code(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

#[test]
fn a_model_and_its_scene_file_bake_to_the_same_light() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("room.obj"), ROOM).unwrap();
    let (code, told) = said(folder, &["bake", "room.obj", "--spacing", "1"]);
    assert!(
        code == Some(0) && told.contains("9 × 9 × 9 light probes, 1 apart, and 1 reflection probe"),
        "{told}"
    );
    assert_eq!(said(folder, &["check", "room.light"]).0, Some(0));

    assert_eq!(said(folder, &["convert", "room.obj", "room.scene"]).0, Some(0));
    assert_eq!(
        said(folder, &["bake", "room.scene", "--spacing", "1", "--out", "other.light"]).0,
        Some(0)
    );
    assert!(
        fs::read(folder.join("room.light")).unwrap()
            == fs::read(folder.join("other.light")).unwrap()
    );
}

#[test]
fn a_fault_is_named_and_replaces_no_file() {
    let folder = tempfile::tempdir().unwrap();
    let folder = folder.path();
    fs::write(folder.join("room.obj"), ROOM).unwrap();
    fs::write(folder.join("field.obj"), "v 0 0 0\nv 0 0 1\nv 1 0 0\nf 1 2 3\n").unwrap();
    fs::write(folder.join("notes.light"), "mine").unwrap();
    let cases: [(&[&str], _, _); 7] = [
        (&["bake", "gone.glb"], 1, "gone.glb"),
        (&["bake", "field.obj"], 1, "nothing to bake"),
        (&["bake", "room.obj", "--spacing", "0.01"], 1, "the limit is 262144"),
        (&["bake", "room.obj", "--spacing", "NaN"], 2, "above 0"),
        (&["bake", "room.obj", "--out", "room.obj"], 2, "end that with .light"),
        (&["bake", "room.obj", "--out", "notes.light"], 1, "notes.light"),
        (&["check", "notes.light"], 1, "not written by `kineo bake`"),
    ];
    for (arguments, code, cause) in cases {
        let (ended, told) = said(folder, arguments);
        assert!(ended == Some(code) && told.contains(cause), "{arguments:?}: {told}");
    }
    assert_eq!(fs::read(folder.join("notes.light")).unwrap(), b"mine");
    assert_eq!(fs::read_dir(folder).unwrap().count(), 3);
}
