//! The side panel: the Model, the Scene, the warnings, the timings and the Debug pass.

use egui::{Color32, Grid, Label, Panel, RichText, ScrollArea, Sense, Ui};
use kineo_core::DebugView;

use super::Retouches;
use super::outline::{Item, Opened, outline};
use crate::host::Host;

/// How many more of a long list's items each click shows.
const PAGE: usize = 100;

/// How many of each phase's latest times are summed up.
const TIMES: usize = 240;

const DEBUG_VIEWS: [(DebugView, &str); 6] = [
    (DebugView::Bounds, "Bounds"),
    (DebugView::Colliders, "Colliders"),
    (DebugView::Lights, "The reach of lights"),
    (DebugView::Frusta, "Frusta"),
    (DebugView::Cells, "Octree cells"),
    (DebugView::Custom, "Custom nodes' lines"),
];

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Model,
    Scene,
    Warnings,
    Timings,
    Debug,
}

#[derive(Default)]
pub struct Tabs {
    tab: Tab,
    model: Opened,
    scene: Opened,
}

impl Tabs {
    pub fn show(&mut self, ui: &mut Ui, host: &mut Host, retouches: &mut Retouches) {
        host.diagnostics.timings.keep(TIMES);
        let width = (ui.available_width() * 0.45).min(390.0);
        Panel::right("tabs").default_size(width).show(ui, |ui| {
            ui.horizontal_wrapped(|ui| {
                let warnings = format!("Warnings ({})", host.diagnostics.warnings.all().len());
                let tabs = [
                    (Tab::Model, "Model"),
                    (Tab::Scene, "Scene"),
                    (Tab::Warnings, &warnings),
                    (Tab::Timings, "Timings"),
                    (Tab::Debug, "Debug"),
                ];
                tabs.into_iter()
                    .for_each(|(tab, name)| _ = ui.selectable_value(&mut self.tab, tab, name));
            });
            ui.separator();
            let scroll = ScrollArea::vertical().id_salt(self.tab as u8).auto_shrink(false);
            scroll.show(ui, |ui| match self.tab {
                Tab::Model => tree(ui, host.simulation.program.as_serde(), &mut self.model),
                Tab::Scene => tree(ui, &**host.simulation.scene(), &mut self.scene),
                Tab::Warnings => warnings(ui, host),
                Tab::Timings => timings(ui, host),
                Tab::Debug => debug(ui, host, retouches),
            });
        });
    }
}

fn tree(ui: &mut Ui, value: &dyn erased_serde::Serialize, opened: &mut Opened) {
    opened.entry(Item::ROOT).or_insert(PAGE);
    ui.spacing_mut().item_spacing.y = 1.0;
    let root = outline(value, opened);
    match root.length {
        0 => _ = ui.monospace(root.preview()),
        _ => children(ui, &root, 0, opened),
    }
}

fn children(ui: &mut Ui, item: &Item, depth: usize, opened: &mut Opened) {
    let row = |ui: &mut Ui, text: String, color: Color32| {
        let text = RichText::new("  ".repeat(depth) + &text).monospace().color(color);
        ui.add(Label::new(text).truncate().selectable(false).sense(Sense::click())).clicked()
    };
    for (label, child) in &item.children {
        let is_open = opened.contains_key(&child.id);
        let (mark, value) = match (child.length, is_open) {
            (0, _) => (' ', child.preview()),
            (_, false) => ('▸', child.preview()),
            (_, true) => ('▾', child.heading()),
        };
        let color = if is_open { Color32::WHITE } else { Color32::from_gray(200) };
        if row(ui, format!("{mark} {label}: {value}"), color) && opened.remove(&child.id).is_none()
        {
            opened.insert(child.id, PAGE);
        } else if is_open {
            children(ui, child, depth + 1, opened);
        }
    }
    let rest = item.length - item.children.len();
    if rest > 0 && row(ui, format!("  … {rest} more"), Color32::LIGHT_BLUE) {
        opened.insert(item.id, item.children.len() + PAGE);
    }
}

fn warnings(ui: &mut Ui, host: &Host) {
    if host.diagnostics.warnings.all().is_empty() {
        ui.label("There are none.");
    }
    for warning in host.diagnostics.warnings.all() {
        ui.colored_label(ui.visuals().warn_fg_color, warning.code());
        ui.label(warning.message());
        ui.add_space(4.0);
    }
}

fn timings(ui: &mut Ui, host: &Host) {
    Grid::new("timings").striped(true).show(ui, |ui| {
        let timings = &host.diagnostics.timings;
        let passes = Vec::from_iter(timings.pass_summaries(TIMES));
        let tables = [("CPU, ms", Vec::from_iter(timings.summaries(TIMES))), ("GPU, ms", passes)];
        for (title, summaries) in tables.into_iter().filter(|it| !it.1.is_empty()) {
            [title, "p50", "p99", "most"].into_iter().for_each(|heading| _ = ui.strong(heading));
            ui.end_row();
            for summary in summaries {
                ui.label(summary.phase);
                summary.times.into_iter().for_each(|time| _ = ui.monospace(format!("{time:7.3}")));
                ui.end_row();
            }
        }
    });
    ui.separator();
    ui.label(host.presenter.last_frame.unwrap_or_default().to_string());
}

fn debug(ui: &mut Ui, host: &Host, retouches: &mut Retouches) {
    let mut flies = retouches.camera.is_some();
    if ui.checkbox(&mut flies, "Debug camera").changed() {
        retouches.camera = flies.then(|| host.simulation.program.view().camera);
    }
    ui.label("Hold the right button to look or pan, and with it W A S D Q E to fly; Shift is faster. The wheel zooms.");
    ui.separator();
    for (view, name) in DEBUG_VIEWS {
        let mut is_on = retouches.debug.contains(&view);
        if ui.checkbox(&mut is_on, name).changed() {
            retouches.debug.retain(|other| *other != view);
            retouches.debug.extend(is_on.then_some(view));
        }
    }
}
