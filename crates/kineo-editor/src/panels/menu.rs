//! The menus with their keys, the tools, and the tabs.

use egui::{Button, DragValue, Event, Key, KeyboardShortcut, MenuBar, Modifiers, Ui};
use glam::Vec3;
use kineo_assets::Format;
use kineo_core::asset::BUILT_IN;

use crate::editor::Editor;
use crate::editor::actions::{Action, Spot};
use crate::level::Level;
use crate::level::structure::Recipe;
use crate::viewport::gizmo::Tool;

const NONE: Modifiers = Modifiers::NONE;
const COMMAND: Modifiers = Modifiers::COMMAND;
const SHIFTED: Modifiers = Modifiers::COMMAND.plus(Modifiers::SHIFT);

/// Those with more modifiers come first. A menu shows an action's first.
const KEYS: [(Modifiers, Key, Action); 20] = [
    (SHIFTED, Key::Z, Action::Redo),
    (SHIFTED, Key::S, Action::SaveCopy),
    (Modifiers::SHIFT, Key::F5, Action::Stop),
    (COMMAND, Key::N, Action::New),
    (COMMAND, Key::S, Action::Save),
    (COMMAND, Key::W, Action::Close),
    (COMMAND, Key::Q, Action::Quit),
    (COMMAND, Key::Z, Action::Undo),
    (COMMAND, Key::Y, Action::Redo),
    (COMMAND, Key::D, Action::Duplicate),
    (COMMAND, Key::A, Action::SelectAll),
    (COMMAND, Key::P, Action::MakePrefab),
    (NONE, Key::F5, Action::Play),
    (NONE, Key::F2, Action::Rename),
    (NONE, Key::Delete, Action::Delete),
    (NONE, Key::Backspace, Action::Delete),
    (NONE, Key::F, Action::Frame),
    (NONE, Key::W, Action::Use(Tool::Move)),
    (NONE, Key::E, Action::Use(Tool::Turn)),
    (NONE, Key::R, Action::Use(Tool::Scale)),
];

/// egui tells of these by events of their own.
const CLIPBOARD_KEYS: [(Modifiers, Key, Action); 3] = [
    (COMMAND, Key::X, Action::Cut),
    (COMMAND, Key::C, Action::Copy),
    (COMMAND, Key::V, Action::Paste),
];

/// The actions whose keys have been pressed. A text field keeps all that it has a use for.
pub fn shortcuts(ui: &Ui) -> Vec<Action> {
    let is_typing = ui.ctx().text_edit_focused();
    ui.input_mut(|input| {
        if input.pointer.any_down() {
            return Vec::new();
        }
        let is_global = |action: &Action| {
            matches!(
                action,
                Action::Save | Action::SaveCopy | Action::Quit | Action::Play | Action::Stop
            )
        };
        let keys = KEYS.into_iter().filter(|(.., action)| !is_typing || is_global(action));
        let mut all = Vec::from_iter(
            keys.filter(|(modifiers, key, _)| input.consume_key(*modifiers, *key)).map(|it| it.2),
        );
        all.extend(input.events.iter().filter(|_| !is_typing).filter_map(|event| match event {
            Event::Cut => Some(Action::Cut),
            Event::Copy => Some(Action::Copy),
            Event::Paste(_) => Some(Action::Paste),
            _ => None,
        }));
        all
    })
}

fn keys_of(ui: &Ui, action: &Action) -> String {
    let keys = KEYS.into_iter().chain(CLIPBOARD_KEYS).find(|it| it.2 == *action);
    keys.map_or(String::new(), |(modifiers, key, _)| {
        ui.ctx().format_shortcut(&KeyboardShortcut::new(modifiers, key))
    })
}

fn item(ui: &mut Ui, label: &str, action: Action, is_enabled: bool, actions: &mut Vec<Action>) {
    if ui.add_enabled(is_enabled, Button::new(label).shortcut_text(keys_of(ui, &action))).clicked()
    {
        actions.push(action);
    }
}

pub fn show(ui: &mut Ui, editor: &mut Editor, actions: &mut Vec<Action>) {
    let is_flat = editor.tab().is_some_and(|tab| tab.viewport.view.is_flat);
    MenuBar::new().ui(ui, |ui| {
        ui.menu_button("File", |ui| file(ui, editor, actions));
        if let Some(level) = editor.level() {
            ui.menu_button("Edit", |ui| {
                item(ui, "Undo", Action::Undo, level.history.can_undo(), actions);
                item(ui, "Redo", Action::Redo, level.history.can_redo(), actions);
                item(ui, "Select all", Action::SelectAll, true, actions);
                ui.separator();
                edit(ui, level, actions);
            });
            ui.menu_button("Add", |ui| add(ui, Spot::InView, is_flat, actions));
            ui.menu_button("View", |ui| view(ui, editor, is_flat, actions));
            ui.separator();
            tools(ui, editor, is_flat, actions);
        }
        ui.separator();
        let (label, action) = if editor.play.is_some() {
            ("■ Stop", Action::Stop)
        } else {
            ("▶ Play", Action::Play)
        };
        if ui.button(label).on_hover_text(keys_of(ui, &action)).clicked() {
            actions.push(action);
        }
    });
    ui.horizontal_wrapped(|ui| {
        for (at, tab) in editor.tabs.iter().enumerate() {
            let label = ui
                .selectable_label(at == editor.current, tab.file.title())
                .on_hover_text(tab.file.path().display().to_string());
            let closes = ui.add(Button::new("×").frame(false)).clicked() || label.middle_clicked();
            actions
                .extend((closes || label.clicked()).then(|| Action::Open(tab.file.path().into())));
            actions.extend(closes.then_some(Action::Close));
        }
    });
}

fn file(ui: &mut Ui, editor: &Editor, actions: &mut Vec<Action>) {
    item(ui, "New…", Action::New, true, actions);
    ui.menu_button("Open", |ui| {
        egui::ScrollArea::vertical().max_height(500.0).show(ui, |ui| {
            for name in editor.project.files.iter().filter(|name| Format::of(name) == Format::Scene)
            {
                item(ui, name, Action::Open(editor.project.folder.join(name)), true, actions);
            }
        });
    });
    for (label, action) in
        [("Save", Action::Save), ("Save a copy…", Action::SaveCopy), ("Revert", Action::Revert)]
    {
        item(ui, label, action, editor.level().is_some(), actions);
    }
    ui.separator();
    item(ui, "Close", Action::Close, editor.tab().is_some(), actions);
    item(ui, "Quit", Action::Quit, true, actions);
}

fn edit(ui: &mut Ui, level: &Level, actions: &mut Vec<Action>) {
    let last = level.selection.last();
    let is_copy = last.is_some_and(|it| level.mirror.copies.contains_key(&it.node));
    for (label, action, is_enabled) in [
        ("Cut", Action::Cut, last.is_some()),
        ("Copy", Action::Copy, last.is_some()),
        ("Paste", Action::Paste, true),
        ("Duplicate", Action::Duplicate, last.is_some()),
        ("Rename", Action::Rename, last.is_some_and(|it| it.member.is_none())),
        ("Delete", Action::Delete, last.is_some()),
    ] {
        item(ui, label, action, is_enabled, actions);
    }
    ui.separator();
    item(ui, "Make a prefab…", Action::MakePrefab, last.is_some(), actions);
    item(ui, "Open the prefab", Action::OpenPrefab, is_copy, actions);
    item(ui, "Unpack the copy", Action::Unpack, is_copy, actions);
}

/// The menu of the right button.
pub fn of_entities(
    ui: &mut Ui,
    level: &Level,
    spot: Spot,
    is_flat: bool,
    actions: &mut Vec<Action>,
) {
    ui.menu_button(if matches!(spot, Spot::Inside(_)) { "Add inside" } else { "Add here" }, |ui| {
        add(ui, spot, is_flat, actions)
    });
    ui.separator();
    edit(ui, level, actions);
}

fn add(ui: &mut Ui, spot: Spot, is_flat: bool, actions: &mut Vec<Action>) {
    let mut offer = |ui: &mut Ui, recipe: Recipe| {
        let (first, rest) = recipe.name.split_at(1);
        item(ui, &(first.to_uppercase() + rest), Action::Add(recipe.clone(), spot), true, actions);
    };
    offer(ui, Recipe { name: "entity".into(), behaviours: Vec::new(), is_flat });
    let meshes = BUILT_IN.iter().filter(|_| !is_flat).filter_map(|name| Recipe::of_asset(name));
    ui.separator();
    meshes.for_each(|recipe| offer(ui, recipe));
    let behaviours: &[_] = match is_flat {
        true => &[
            ("sprite", r#"{"size": [32.0, 32.0], "typeID": "kineo.Sprite"}"#),
            ("point light", r#"{"typeID": "kineo.Light2d"}"#),
            ("ambient light", r#"{"kind": "Ambient", "typeID": "kineo.Light2d"}"#),
            ("camera", r#"{"typeID": "kineo.Camera2d"}"#),
            ("collider", r#"{"shape": {"Rectangle": [32.0, 32.0]}, "typeID": "kineo.Collider2d"}"#),
            ("emitter", r#"{"rate": 20.0, "typeID": "kineo.Emitter2d"}"#),
        ],
        false => &[
            (
                "sun",
                r#"{"color": [3.0, 2.8, 2.5, 1.0], "dir": [0.4, -0.8, -0.45], "kind": "Directional", "shadow": true, "typeID": "kineo.Light"}"#,
            ),
            ("point light", r#"{"color": [5.0, 5.0, 5.0, 1.0], "typeID": "kineo.Light"}"#),
            (
                "spot light",
                r#"{"color": [10.0, 10.0, 10.0, 1.0], "dir": [0.0, -1.0, 0.0], "kind": "Spot", "typeID": "kineo.Light"}"#,
            ),
            ("camera", r#"{"typeID": "kineo.Camera"}"#),
            ("collider", r#"{"typeID": "kineo.Collider"}"#),
            ("emitter", r#"{"rate": 20.0, "typeID": "kineo.Emitter"}"#),
        ],
    };
    if !is_flat {
        ui.separator();
    }
    for (name, json) in behaviours {
        offer(
            ui,
            Recipe {
                name: name.to_string(),
                behaviours: Vec::from_iter(kineo_graph::editing::json::parse(json).ok()),
                is_flat,
            },
        );
    }
}

fn view(ui: &mut Ui, editor: &mut Editor, is_flat: bool, actions: &mut Vec<Action>) {
    item(ui, "Frame the selection", Action::Frame, true, actions);
    for (label, from) in
        [("From above", Vec3::Y), ("From the front", Vec3::Z), ("From the right", Vec3::X)]
    {
        item(ui, label, Action::Look(from), !is_flat, actions);
    }
    let has_selection = editor.level().is_some_and(|level| !level.selection.is_empty());
    item(ui, "Put the selection at this view", Action::AlignWithView, has_selection, actions);
    ui.separator();
    ui.checkbox(&mut editor.settings.shows_grid, "Grid");
    ui.checkbox(&mut editor.settings.shows_colliders, "Colliders");
    ui.checkbox(&mut editor.settings.shows_icons, "Icons");
}

fn tools(ui: &mut Ui, editor: &mut Editor, is_flat: bool, actions: &mut Vec<Action>) {
    let settings = &mut editor.settings;
    for (label, tool) in [("Move", Tool::Move), ("Turn", Tool::Turn), ("Scale", Tool::Scale)] {
        ui.selectable_value(&mut settings.tool, tool, label)
            .on_hover_text(keys_of(ui, &Action::Use(tool)));
    }
    ui.separator();
    ui.toggle_value(&mut settings.is_local, "Local").on_hover_text("Use the entity's own axes");
    ui.toggle_value(&mut settings.snaps, "Snap").on_hover_text("Holding Ctrl does the opposite");
    ui.add(
        DragValue::new(&mut settings.steps[usize::from(is_flat)])
            .range(0.001..=10_000.0)
            .speed(0.05),
    )
    .on_hover_text("The step of a move");
    ui.add(DragValue::new(&mut settings.degrees).range(0.1..=180.0).suffix("°"))
        .on_hover_text("The step of a turn");
    ui.separator();
    if ui.selectable_label(is_flat, "2D").clicked() {
        actions.push(Action::Flatten);
    }
}
