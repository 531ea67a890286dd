//! Picking, the gizmos and the camera.

use egui::{Event, Modifiers, PointerButton};
use glam::{Vec2, Vec3, vec2, vec3};

use super::{Folder, YARD};
use crate::Driver;
use crate::viewport::gizmo::ARM;

/// Where a gizmo at the origin has a point that is given in lengths of its arms.
fn on_gizmo(it: &Driver, point: Vec3) -> Vec2 {
    it.place_of(point * ARM * it.editor.tabs[0].viewport.lens().units_a_point(Vec3::ZERO)).unwrap()
}

#[test]
fn a_click_picks_by_triangles_and_a_box_takes_what_is_wholly_inside_it() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    it.press(&["View", "From the front"]);
    for (point, expected) in [
        (vec3(0.4, 0.4, 0.5), &["crate"][..]),
        (vec3(3.0, -0.3, 0.0), &["hat"]),
        (vec3(3.42, 0.45, 0.0), &[]),
    ] {
        it.click(it.place_of(point).unwrap());
        assert_eq!(it.selected(), expected);
    }
    for (right, expected) in [(3.0, &["crate"][..]), (3.9, &["crate", "hat"])] {
        it.drag(
            it.place_of(vec3(-0.8, 0.8, 0.5)).unwrap(),
            it.place_of(vec3(right, -0.8, 0.5)).unwrap(),
        );
        assert_eq!(it.selected(), expected);
    }
}

#[test]
fn gizmos_move_turn_and_scale_with_snapping_and_a_drag_is_one_undo() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    it.press(&["crate", "Snap"]);
    let matrix = |it: &Driver| it.level().world_matrix(it.level().selection[0]);
    let grip = on_gizmo(&it, Vec3::X * 0.8);
    let length = 0.8 * ARM * it.editor.tabs[0].viewport.lens().units_a_point(Vec3::ZERO);
    it.drag(grip, it.place_of(Vec3::X * (length + 1.4)).unwrap());
    assert_eq!(it.text().unwrap(), YARD.replace("[0, 0, 0]", "[1.5, 0, 0]"));
    it.key("ctrl+Z");

    it.key("E");
    it.press(&["View", "From above"]);
    it.drag(on_gizmo(&it, vec3(0.7, 0.0, 0.7)), on_gizmo(&it, vec3(0.7, 0.0, -0.65)));
    assert!(matrix(&it).x_axis.truncate().abs_diff_eq(Vec3::NEG_Z, 1e-5), "{}", matrix(&it));
    it.key("ctrl+Z");

    it.key("R");
    it.drag(on_gizmo(&it, Vec3::Z), on_gizmo(&it, Vec3::Z * 2.02));
    assert_eq!(matrix(&it).to_scale_rotation_translation().0, vec3(1.0, 1.0, 2.0));
    it.key("ctrl+Z");

    it.point(on_gizmo(&it, Vec3::X));
    it.hold(true);
    it.point(on_gizmo(&it, Vec3::X * 2.0));
    assert_ne!(it.text().unwrap(), YARD);
    it.key("Escape");
    it.hold(false);
    assert_eq!(it.text().unwrap(), YARD);
}

#[test]
fn a_drag_within_one_slow_frame_counts_and_a_child_of_a_turned_entity_follows_the_pointer() {
    let turned = r#"{"typeID": "kineo.Scaled", "scaling": [2, 2, 2]}, {"typeID": "kineo.AxisRotated", "angle": 1}, {"typeID": "kineo.Located", "location": [3"#;
    let folder =
        Folder::with(YARD.replace(r#"{"typeID": "kineo.Located", "location": [3"#, turned));
    let mut it = folder.open();
    it.click(it.place_of(Vec3::X * 3.0).unwrap());
    it.press(&["Snap"]);
    it.point(it.place_of(Vec3::X * 3.0).unwrap());
    let (press, to) =
        (it.button(PointerButton::Primary, true), it.place_of(vec3(2.0, 0.0, 1.0)).unwrap());
    let pos = egui::pos2(to.x, to.y);
    it.send([
        press,
        Event::PointerMoved(pos),
        Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed: false,
            modifiers: Modifiers::NONE,
        },
    ]);
    assert!(
        it.pos("hat").abs_diff_eq(vec3(2.0, 0.0, 1.0), 1e-3) && it.pos("guard") == Vec3::X * 3.0,
        "{}",
        it.pos("hat")
    );
}

#[test]
fn the_camera_orbits_flies_and_pans() {
    let folder = Folder::with(YARD);
    let mut it = folder.open();
    let mut steered = |button, modifiers| {
        let (before, keys) = (it.editor.tabs[0].viewport.view, it.set_modifiers(modifiers));
        it.point(vec2(400.0, 100.0));
        it.send([keys, it.button(button, true)]);
        it.point(vec2(500.0, 100.0));
        it.send([it.button(button, false)]);
        let after = it.editor.tabs[0].viewport.view;
        [
            after.eye().distance(before.eye()),
            after.target.distance(before.target),
            after.rot().angle_between(before.rot()),
        ]
        .map(|by| by > 0.01)
    };
    assert_eq!(steered(PointerButton::Middle, Modifiers::NONE), [true, false, true]);
    assert_eq!(steered(PointerButton::Primary, Modifiers::ALT), [true, false, true]);
    assert_eq!(steered(PointerButton::Secondary, Modifiers::NONE), [false, true, true]);
    assert_eq!(steered(PointerButton::Middle, Modifiers::SHIFT), [true, true, false]);
}

#[test]
fn in_2d_the_sprite_in_front_is_picked_and_gets_a_flat_transform() {
    let folder = Folder::with(crate::level::EMPTY);
    let mut it = folder.open();
    it.press(&["2D", "Add", "Sprite", "Add", "Sprite", "Snap"]);
    it.click(it.place_of(vec3(100.0, 100.0, 0.0)).unwrap());
    let corner = vec3(-10.0, -10.0, 0.0);
    for expected in ["sprite 2", "sprite"] {
        it.click(it.place_of(corner).unwrap());
        assert_eq!(it.selected(), [expected]);
    }
    it.drag(it.place_of(corner).unwrap(), it.place_of(corner + vec3(41.0, 15.0, 0.0)).unwrap());
    assert_eq!(it.pos("sprite"), vec3(40.0, 16.0, 0.0));
    assert_eq!(it.text().unwrap().matches("kineo.Transform2d").count(), 2);
}

#[test]
fn colliders_and_bodies_are_outlined_and_lights_and_cameras_have_icons() {
    let folder = Folder::with(crate::level::EMPTY);
    let mut it = folder.open();
    let lines = |it: &mut Driver| it.editor.frame((1280, 720)).0.cameras[0].lines.len();
    let grid = lines(&mut it);
    it.press(&["Add", "Collider"]);
    let collider = lines(&mut it) - grid;
    it.press(&["Add a behaviour"]);
    it.enter("kineo.rigidbody");
    assert!(collider >= 12 && lines(&mut it) == grid + 2 * collider);
    it.press(&["Add", "Point light", "Add", "Camera"]);
    assert!(it.pos("camera").distance(it.editor.tabs[0].viewport.view.eye()) < 1e-3);
    it.editor.tabs[0].viewport.view.distance *= 2.0;
    it.send([]);
    assert!(it.shows("☀") && it.shows("▣"));
}
