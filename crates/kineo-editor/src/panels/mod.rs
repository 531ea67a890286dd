//! The UI around the viewport.
//!
//! The `menu` is above, the `tree` on the left and the `assets` below. The `properties` on the right
//! have a `placement` and each behaviour's `values`, which are made of `widgets`. `notices` tell the
//! user, and `dialogs` ask.

pub mod assets;
pub mod dialogs;
pub mod menu;
pub mod notices;
mod placement;
pub mod properties;
pub mod tree;
mod values;
mod widgets;

use egui::{Context, DragAndDrop, Ui};

use crate::editor::actions::Action;
use crate::level::{Level, Target};
use crate::project::Project;

/// What a panel works on.
pub struct Work<'a> {
    pub level: &'a mut Level,
    pub project: &'a mut Project,
    pub actions: &'a mut Vec<Action>,
}

impl Work<'_> {
    /// Has a refusal shown.
    pub fn check<T>(&mut self, result: Result<T, String>) -> Option<T> {
        result.map_err(|cause| self.actions.push(Action::Fail(cause))).ok()
    }
}

/// What is dragged from one panel to another.
pub enum Dragged {
    Asset(String),
    /// With its title.
    Entity(Target, String),
}

impl Dragged {
    pub fn asset(&self) -> Option<&str> {
        if let Dragged::Asset(name) = self { Some(name) } else { None }
    }
}

/// Its name follows the pointer.
pub fn show_dragged(ui: &Ui) {
    if let Some((dragged, at)) =
        DragAndDrop::payload::<Dragged>(ui.ctx()).zip(ui.ctx().pointer_latest_pos())
    {
        let (Dragged::Asset(name) | Dragged::Entity(_, name)) = &*dragged;
        let area = egui::Area::new(egui::Id::unique("dragged"))
            .order(egui::Order::Tooltip)
            .interactable(false);
        area.fixed_pos(at + egui::vec2(14.0, 10.0)).show(ui.ctx(), |ui| {
            egui::Frame::popup(ui.style()).show(ui, |ui| ui.add(egui::Label::new(name).extend()))
        });
    }
}

pub fn context() -> Context {
    let context = kineo_host::tooling::context();
    context.options_mut(|options| {
        options.input_options.surrender_focus_on = egui::SurrenderFocusOn::Presses;
        // A slow frame between a press and its release does not make it a drag.
        options.input_options.max_click_duration = f64::INFINITY;
    });
    context.all_styles_mut(|style| {
        style.interaction.selectable_labels = false;
        style.animation_time = 0.0;
        style.visuals.weak_text_alpha = 0.8;
        style.scroll_animation = egui::style::ScrollAnimation::none();
        style.visuals.text_cursor.blink = false;
        style.visuals.widgets.noninteractive.fg_stroke.color = egui::Color32::from_gray(175);
        style.visuals.widgets.inactive.fg_stroke.color = egui::Color32::from_gray(210);
        style
            .text_styles
            .values_mut()
            .filter(|font| font.size == 13.0)
            .for_each(|font| font.size = 12.5);
    });
    context
}
