//! The fields of an entity itself: where it is, and how it is held.

use egui::{ComboBox, Id, Ui};
use glam::{EulerRot, Quat, Vec3};
use kineo_core::math::transform2d::{degrees_of, right_of, rot_of};
use kineo_graph::editing::json::{Json, Value};

use super::properties::field_name;
use super::{Work, widgets};
use crate::level::Target;
use crate::level::transform::{Parts, tidy};
use crate::text::values::{Owned, field, integer, object, text, type_id};

const CONTAINERS: [&str; 5] =
    ["kineo.Bag", "kineo.Array", "kineo.List", "kineo.HashTable", "kineo.Layered"];

/// As a decimal has it, so that 0.1 does not show as 0.10000000149.
fn widened(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// A rotation as degrees about x, y and z. The angles that were last typed stay, though others
/// would turn it alike.
pub fn angles(ui: &mut Ui, id: Id, rot: Quat) -> Option<Quat> {
    let to_rot = |it: Vec3| {
        Quat::from_euler(EulerRot::YXZ, it.y.to_radians(), it.x.to_radians(), it.z.to_radians())
    };
    let (y, x, z) = rot.to_euler(EulerRot::YXZ);
    let typed = ui
        .data(|data| data.get_temp::<Vec3>(id))
        .filter(|it| to_rot(*it).dot(rot).abs() > 1.0 - 1e-6);
    let mut degrees =
        typed.unwrap_or(Vec3::new(x, y, z).map(|it| (it.to_degrees() * 100.0).round() / 100.0));
    let (at, new) = widgets::vector(ui, &degrees.to_array().map(widened), 0.5)?;
    degrees[at] = new as f32;
    ui.data_mut(|data| data.insert_temp(id, degrees));
    Some(to_rot(degrees))
}

/// A change is made to each entity of the selection.
pub fn transform(ui: &mut Ui, target: Target, is_flat: bool, work: &mut Work) {
    let parts = work.level.parts(target);
    let is_flat = parts.is_flat() || is_flat && parts.0.is_empty();
    let (count, is_overridden) =
        (3 - usize::from(is_flat), work.level.is_overridden(target, None, "parts"));
    let name = |name| field_name(name, is_overridden);
    let numbers = |ui: &mut Ui, vector: Vec3, speed| {
        widgets::vector(ui, &vector.to_array().map(widened)[..count], speed)
    };
    let (first, pos) = widgets::row(ui, name("position"), |ui| {
        numbers(ui, parts.pos(), if is_flat { 0.5 } else { 0.02 })
    });
    let (second, rot) = widgets::row(ui, name("rotation"), |ui| match is_flat {
        true => widgets::number(
            ui,
            widened(tidy(degrees_of(right_of(parts.rot())))),
            0.5,
            widgets::share(ui, 2),
        )
        .map(|it| rot_of(it as f32)),
        false => angles(ui, ui.make_persistent_id("angles"), parts.rot()),
    });
    let (third, scale) = widgets::row(ui, name("scale"), |ui| numbers(ui, parts.scale(), 0.01));
    [first, second, third].iter().for_each(|label| reset(label, target, "parts", work));
    if pos.is_none() && rot.is_none() && scale.is_none() {
        return;
    }
    let with = |mut vector: Vec3, (at, new): (usize, f64)| (vector[at] = new as f32, vector).1;
    for target in work.level.selection.clone().iter() {
        let mut parts: Parts = work.level.parts(*target);
        pos.into_iter().for_each(|new| parts.set_pos(with(parts.pos(), new)));
        rot.into_iter().for_each(|new| parts.set_rot(new));
        scale.into_iter().for_each(|new| parts.set_scale(with(parts.scale(), new)));
        let set = work.level.set_parts(*target, &parts, work.project);
        work.check(set);
    }
    work.level.sync(work.project);
}

fn reset(label: &egui::Response, target: Target, key: &str, work: &mut Work) {
    label.context_menu(|ui| {
        if ui.button(if target.member.is_some() { "Use the prefab's" } else { "Reset" }).clicked() {
            set(target, key, None, work);
        }
    });
}

fn set(target: Target, key: &str, value: Option<Owned>, work: &mut Work) {
    let set = work.level.set_own(target, key, value, work.project);
    work.check(set);
}

/// Its `layer`, `moving`, `container` and `extras`.
pub fn rest(ui: &mut Ui, target: Target, work: &mut Work) {
    let Some((layer, mut moving)) = work.level.entity(target).map(|it| (it.layer(), it.moving()))
    else {
        return;
    };
    let is_copy = target.member.is_some();
    let name = |key, work: &Work| field_name(key, work.level.is_overridden(target, None, key));
    let (label, new) =
        widgets::row(ui, name("layer", work), |ui| widgets::number(ui, layer.into(), 0.1, 60.0));
    reset(&label.on_hover_text("Its place in a Layered container"), target, "layer", work);
    if let Some(layer) = new.map(|it| it.round() as i32) {
        set(target, "layer", (layer != 0 || is_copy).then(|| Json::number(layer)), work);
    }
    let (label, is_changed) =
        widgets::row(ui, name("moving", work), |ui| ui.checkbox(&mut moving, "").changed());
    reset(
        &label.on_hover_text("Whether it is expected to move at most steps"),
        target,
        "moving",
        work,
    );
    if is_changed {
        set(target, "moving", (moving || is_copy).then(|| Value::Bool(moving).into()), work);
    }
    if is_copy {
        return;
    }
    let written = work.level.written(target.node);
    let old = written.get("container").map_or(CONTAINERS[0], type_id);
    let mut new = old;
    widgets::row(ui, "container", |ui| {
        ComboBox::from_id_salt("container").selected_text(old).show_ui(ui, |ui| {
            CONTAINERS
                .into_iter()
                .chain((work.project.types.containers)())
                .for_each(|name| _ = ui.selectable_value(&mut new, name, name));
        })
    });
    if new != old {
        set(
            target,
            "container",
            (new != CONTAINERS[0]).then(|| object([("typeID", text(new))])),
            work,
        );
    } else if old == "kineo.Layered" {
        let count =
            crate::text::values::find(&written, &[field("container"), field("layer_count")])
                .and_then(integer);
        if let Some(count) = widgets::row(ui, "layer_count", |ui| {
            widgets::number(ui, count.unwrap_or(1) as f64, 0.1, 60.0)
        })
        .1
        {
            let layered = object([
                ("layer_count", Json::number(count.round().max(1.0))),
                ("typeID", text(old)),
            ]);
            set(target, "container", Some(layered), work);
        }
    }
    let extras = written.get("extras").map_or(String::new(), crate::text::values::one_line);
    if let Some(typed) = widgets::row(ui, "extras", |ui| {
        widgets::text(ui, ui.make_persistent_id("extras"), &extras, "JSON")
    })
    .1
    {
        let parsed =
            (!typed.trim().is_empty()).then(|| crate::text::values::parse(&typed)).transpose();
        work.check(parsed).into_iter().for_each(|new| set(target, "extras", new, work));
    }
}
