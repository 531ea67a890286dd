use std::sync::Mutex;

use glam::{Vec3, vec3};
use kineo_core::{
    Bounds, Camera, Color, Custom, CustomNode, DebugView, Draw, Group, Id, Light, Line, Mesh, Pass,
    Rendering, Shared, Update,
};
use serde::{Deserialize, Serialize};

use super::*;

const UNIT: Bounds = Bounds { min: Vec3::splat(-0.5), max: Vec3::splat(0.5) };

static CALLS: Mutex<Vec<String>> = Mutex::new(Vec::new());

/// Writes down its hooks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Spy(char);

impl Custom for Spy {
    const NAME: &'static str = "test.Spy";

    fn bounds(&self) -> Option<Bounds> {
        Some(UNIT)
    }

    fn move_update(&self, update: &mut Update) {
        CALLS.lock().unwrap().push(format!("{} moved to {}", self.0, update.pose().pos.x));
    }

    fn visible_update(&self, update: &mut Update) {
        *update.state::<u32>() += 1;
        CALLS.lock().unwrap().push(format!("{} seen at {:.3}", self.0, update.time()));
    }

    fn render(&self, rendering: &mut Rendering) {
        CALLS.lock().unwrap().push(format!("{} drawn {:?}", self.0, rendering.state::<u32>()));
    }
}

#[test]
fn hooks_run_in_order_on_those_that_moved_and_once_on_those_that_are_seen() {
    let at = |x: f32| {
        scene([Group::new(1).with_pos(Vec3::X * x).with(CustomNode::new(1, Spy('a')))])
            .with(CustomNode::new(2, Spy('b')).with_pos(Vec3::X * 100.0))
            .with_extra_camera(Camera::default())
            .with_time_scale(2.0)
    };
    let mut stage = Stage::new(&Launch::default().with_step_hz(10), at(0.0));
    let calls = |stage: &mut Stage| {
        stage.frame(0.5, (9, 9), &Library::default(), &mut Warnings::default());
        std::mem::take(&mut *CALLS.lock().unwrap())
    };
    assert_eq!(
        calls(&mut stage),
        ["a moved to 0", "b moved to 100", "a seen at 0.000", "a drawn Some(1)", "a drawn Some(1)"]
    );
    stage.advance(at(1.0));
    assert_eq!(
        calls(&mut stage),
        ["a moved to 0.5", "a seen at 0.100", "a drawn Some(2)", "a drawn Some(2)"]
    );
    assert_eq!(calls(&mut stage), ["a seen at 0.100", "a drawn Some(3)", "a drawn Some(3)"]);
}

/// Has every ability.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Lamp {
    bounds: Bounds,
    inherit: bool,
}

const LAMP: Lamp = Lamp { bounds: UNIT, inherit: false };

impl Custom for Lamp {
    const NAME: &'static str = "test.Lamp";

    fn bounds(&self) -> Option<Bounds> {
        Some(self.bounds)
    }

    fn render(&self, rendering: &mut Rendering) {
        let fine = rendering.pass() == Pass::Color && rendering.distance() < 10.0;
        rendering.draw(Draw::new(Id::NONE, if fine { Mesh::CUBE } else { Mesh::QUAD }));
        rendering.draw(Draw::new(Id::NONE, Mesh::QUAD).with_pos(Vec3::Y * 500.0));
    }

    fn parts_inherit(&self) -> bool {
        self.inherit
    }

    fn camera(&self) -> Option<Camera> {
        Some(Camera::look_at(Vec3::Y, vec3(0.0, 1.0, 1.0)))
    }

    fn light(&self) -> Option<Light> {
        Some(Light::point(Vec3::Y, Color::WHITE, 3.0).with_shadow(true))
    }

    fn debug_lines(&self) -> Vec<Line> {
        vec![Line::new(Vec3::ZERO, Vec3::Y, Color::WHITE)]
    }
}

#[test]
fn a_custom_node_is_paired_lit_shadowed_and_looked_through_like_a_built_in() {
    let at = |x: f32| {
        scene([CustomNode::new(7, LAMP).with_pos(Vec3::X * x)]).with_debug([DebugView::Custom])
    };
    let frame = Frame::between(&at(0.0), &at(2.0), 0.5);
    let (top, view) = (vec3(1.0, 1.0, 0.0), &frame.views()[0]);
    assert_eq!((frame.custom(7).unwrap().pos, view.opaque()), (Vec3::X, &[Id::from(7)][..]));
    assert_eq!(
        (view.point_lights()[0].pos(), frame.views()[1].camera().eye(), view.cameras()),
        (top, top, &[1][..])
    );
    assert_eq!((frame.shadows()[0].casters(), frame.seen_in(7)), (&[Id::from(7)][..], vec![0]));
    assert_eq!(view.lines(), [Line::new(Vec3::X, top, Color::WHITE)]);

    let lamps = Shared::new([Group::new(1).with_pos(Vec3::X).with(CustomNode::new(7, LAMP))]);
    let inside = still(&scene([lamps]).with_debug([DebugView::Custom]));
    assert_eq!((inside.views(), inside.lights()), (frame.views(), frame.lights()));
}

#[test]
fn it_chooses_its_geometry_by_pass_and_distance_and_its_parts_may_inherit_its_test() {
    let frame = |z: f32, inherit| {
        still(&scene([CustomNode::new(1, Lamp { inherit, ..LAMP }).with_pos(Vec3::Z * z)]))
    };
    let triangles = [(0.0, false), (-20.0, false), (0.0, true)]
        .map(|(z, inherit)| frame(z, inherit).views()[0].triangles());
    assert_eq!((triangles, frame(0.0, false).shadows()[0].triangles()), ([12, 2, 14], 2));
}

#[test]
fn bounds_that_are_empty_or_huge_warn_and_do_no_harm() {
    for max in [Vec3::splat(-0.5), Vec3::splat(-9.0), Vec3::MAX, Vec3::NAN] {
        let lamp = CustomNode::new(1, Lamp { bounds: Bounds { max, ..UNIT }, ..LAMP });
        let frame = still(&scene([lamp]).with(Light::sun(Vec3::NEG_Y, Color::WHITE)));
        assert_eq!((frame.views()[0].opaque().len(), codes(&frame)), (1, vec!["bad-bounds"]));
    }
}

#[test]
fn custom_nodes_have_an_id_space_of_their_own() {
    let lamp = || CustomNode::new(1, LAMP);
    assert_eq!(
        still(&scene([lamp()]).with(Group::new(1)).with(Draw::new(1, Mesh::CUBE))).warnings(),
        []
    );
    assert_eq!(codes(&still(&scene([lamp(), lamp()]))), ["duplicate-custom-id"]);
}
