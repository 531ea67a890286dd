//! Tells of faults, and of what has just happened.

use egui::{Align, Label, Layout, Panel, RichText, ScrollArea, Ui};

use crate::editor::Editor;
use crate::editor::actions::Action;
use crate::editor::open_file::Notice;
use crate::level::Broken;

const MOST_WARNINGS: usize = 200;

pub fn status(ui: &mut Ui, editor: &mut Editor) {
    ui.horizontal(|ui| {
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            warnings(ui, editor);
            ui.with_layout(Layout::left_to_right(Align::Center), |ui| {
                let playing = editor
                    .play
                    .as_ref()
                    .filter(|_| !editor.status.is_fault)
                    .map(|play| format!("Playing: {}", play.last_line()));
                let color = if editor.status.is_fault {
                    ui.visuals().error_fg_color
                } else {
                    ui.visuals().text_color()
                };
                ui.add(
                    Label::new(
                        RichText::new(playing.unwrap_or(editor.status.line.clone())).color(color),
                    )
                    .truncate(),
                );
            });
        });
    });
}

fn warnings(ui: &mut Ui, editor: &mut Editor) {
    let mut level =
        editor.tabs.get_mut(editor.current).and_then(|tab| tab.file.level.as_mut().ok());
    let count = editor.project.warnings.all().len()
        + level.as_ref().map_or(0, |level| level.mirror.faults.len());
    if count == 0 {
        return;
    }
    ui.menu_button(RichText::new(format!("⚠ {count}")).color(ui.visuals().warn_fg_color), |ui| {
        ui.set_width(700.0);
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Wrap);
        ScrollArea::vertical().max_height(400.0).show(ui, |ui| {
            if let Some(level) = &mut level {
                let mut faults = level.mirror.faults.iter().take(MOST_WARNINGS);
                let line = |node, all: &[String]| {
                    format!("{}: {}", level.mirror.title(node), all.join("; "))
                };
                let clicked = faults
                    .by_ref()
                    .filter(|(node, all)| ui.button(line((**node).into(), all)).clicked())
                    .last();
                clicked.map(|it| *it.0).into_iter().for_each(|node| level.select([node.into()]));
            }
            for warning in editor.project.warnings.all().iter().take(MOST_WARNINGS) {
                ui.add(Label::new(warning.message()).selectable(true));
            }
        });
    });
}

/// The lines above the viewport.
pub fn show(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    if let Some(fault) = &editor.build_fault {
        Panel::top("build").show(ui, |ui| {
            ui.colored_label(
                ui.visuals().error_fg_color,
                "The game's code is not reloaded. The editor goes on with the old code.",
            );
            ScrollArea::both().max_height(140.0).show(ui, |ui| {
                ui.add(Label::new(RichText::new(fault).monospace()).selectable(true).extend())
            });
        });
    }
    let Some(notice) = editor.tabs.get_mut(editor.current).map(|tab| &mut tab.file.notice) else {
        return;
    };
    let (words, revert) = match notice.clone() {
        Some(Notice::Restored) => {
            ("Unsaved work of an earlier run is back.".into(), Some("Discard it"))
        }
        Some(Notice::ChangedOnDisk) => {
            ("Another program has changed this file.".into(), Some("Load that instead"))
        }
        Some(Notice::Other(words)) => (words, None),
        None => return,
    };
    Panel::top("notice").show(ui, |ui| {
        ui.horizontal_wrapped(|ui| {
            ui.add(
                Label::new(RichText::new(words).color(ui.visuals().warn_fg_color)).selectable(true),
            );
            actions
                .extend(revert.filter(|label| ui.button(*label).clicked()).map(|_| Action::Revert));
            notice.take_if(|_| ui.button("OK").clicked());
        });
    });
}

pub fn broken(ui: &mut Ui, broken: &Broken) {
    ui.heading("This file cannot be opened");
    ui.add(
        Label::new(RichText::new(&broken.message).color(ui.visuals().error_fg_color))
            .selectable(true),
    );
    ui.add_space(8.0);
    ui.add(Label::new(RichText::new(&broken.excerpt).monospace()).selectable(true).extend());
    ui.add_space(8.0);
    ui.label("Mend it in a text editor. It opens here as soon as it is saved.");
}
