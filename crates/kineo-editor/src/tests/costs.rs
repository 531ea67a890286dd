//! The work of an edit does not grow with the scene.

use glam::{Vec3, vec2};

use super::Folder;

/// The allocations of a click, a drag and an undo among so many cubes.
fn allocations(count: usize) -> [u64; 3] {
    let cube = |at: usize| {
        let part = format!(
            r#"{{"typeID": "kineo.Located", "location": [{}, 0, {}]}}"#,
            at % 50 * 3,
            at / 50 * 3
        );
        format!(
            r#"{{"name": "cube {at}", "typeID": "kineo.Entity", "parts": [{part}], "behaviours": [{{"typeID": "kineo.Mesh"}}]}}"#
        )
    };
    let cubes = Vec::from_iter((0..count).map(cube)).join(",\n");
    let folder = Folder::with(format!(
        r#"{{"typeID": "kineo.Entity", "version": 1, "children": [{cubes}]}}"#
    ));
    let mut it = folder.open();
    it.press(&["cube 1"]);
    it.key("F");
    it.press(&["cube 2"]);
    let at = it.place_of(Vec3::X * 3.0).unwrap();
    let click = allocation_counter::measure(|| it.click(at));
    let drag = allocation_counter::measure(|| it.drag(at, at + vec2(60.0, 0.0)));
    assert!(it.pos("cube 1").x > 3.0);
    let undo = allocation_counter::measure(|| it.key("ctrl+Z"));
    [click, drag, undo].map(|it| it.count_total)
}

#[test]
fn selecting_dragging_and_undoing_allocate_no_more_in_a_larger_scene() {
    let [few, many] = [2000, 20_000].map(allocations);
    assert!(few.iter().zip(many).all(|(few, many)| many < few + few / 4), "{few:?} {many:?}");
}
