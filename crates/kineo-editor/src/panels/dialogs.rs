//! The questions that the editor asks.

use egui::{Id, Key, Modal, TextEdit, Ui};

use crate::document::file::File;
use crate::document::tree::NodeId;
use crate::editor::Editor;
use crate::editor::actions::Action;

/// Each is about the current tab.
pub enum Dialog {
    Unsaved,
    ChangedOnDisk,
    /// The game starts with this other file.
    Play {
        start: String,
    },
    Name {
        purpose: Purpose,
        name: String,
        fault: Option<String>,
        is_new: bool,
    },
}

/// What a new file is for.
#[derive(Clone, Copy)]
pub enum Purpose {
    New,
    Copy,
    Prefab(NodeId),
}

impl Dialog {
    pub fn name(purpose: Purpose, name: String) -> Dialog {
        Dialog::Name { purpose, name, fault: None, is_new: true }
    }

    /// Its question and its answers, besides Cancel. Enter gives the first.
    fn words(&self, file: &str) -> (String, Vec<String>) {
        let (question, answers): (_, &[&str]) = match self {
            Dialog::Unsaved => {
                (format!("{file} has changes that are not saved."), &["Save", "Discard them"])
            }
            Dialog::ChangedOnDisk => (
                format!("Another program has changed {file} since it was read."),
                &["Save a copy…", "Overwrite it", "Load that instead"],
            ),
            Dialog::Play { start } => (
                format!("The game starts with {start}, which does not lead to {file}."),
                &["Play this in its place", "Start as usual"],
            ),
            Dialog::Name { purpose: Purpose::New, .. } => {
                ("The new scene's name in the assets folder:".into(), &["Make it"])
            }
            Dialog::Name { purpose: Purpose::Copy, .. } => {
                ("The copy's name in the assets folder:".into(), &["Save"])
            }
            Dialog::Name { purpose: Purpose::Prefab(_), .. } => {
                ("The prefab's name in the assets folder:".into(), &["Make it"])
            }
        };
        (question, answers.iter().map(|it| it.to_string()).collect())
    }
}

pub fn show(ui: &mut Ui, editor: &mut Editor) {
    let Some(mut dialog) = editor.dialog.take() else { return };
    let file = editor
        .tab()
        .and_then(|tab| tab.file.path().file_name())
        .unwrap_or_default()
        .to_string_lossy();
    let (question, answers) = dialog.words(&file);
    let modal = Modal::new(Id::unique("dialog")).show(ui.ctx(), |ui| {
        ui.set_width(400.0);
        ui.label(question);
        let is_entered = ui.input(|input| input.key_pressed(Key::Enter));
        let is_on_button =
            ui.memory(|memory| memory.focused().is_some()) && !ui.ctx().text_edit_focused();
        if let Dialog::Name { name, fault, is_new, .. } = &mut dialog {
            let id = Id::unique("new name");
            if !ui.is_sizing_pass() && std::mem::take(is_new) {
                let stem = name.rfind('/').map_or(0, |at| name[..=at].chars().count())
                    ..name.trim_end_matches(".scene").chars().count();
                super::widgets::focus(ui, id, stem);
            }
            ui.add(TextEdit::singleline(name).id(id).return_key(None).desired_width(f32::INFINITY));
            fault.iter().for_each(|fault| _ = ui.colored_label(ui.visuals().error_fg_color, fault));
        }
        ui.add_space(8.0);
        let buttons = answers.iter().map(String::as_str).chain(["Cancel"]);
        let clicked = ui
            .horizontal(|ui| Vec::from_iter(buttons.map(|label| ui.button(label).clicked())))
            .inner;
        clicked.iter().position(|it| *it).or((is_entered && !is_on_button).then_some(0))
    });
    match modal.inner {
        Some(answer) if answer < answers.len() => {
            let result = answered(dialog, answer, editor);
            editor.report(result);
            ui.ctx().request_repaint();
        }
        None if !modal.should_close() => editor.dialog = Some(dialog),
        _ => editor.closing = None,
    }
}

fn answered(dialog: Dialog, answer: usize, editor: &mut Editor) -> Result<(), String> {
    match (dialog, answer) {
        (Dialog::Unsaved, 0) => editor.ask(Action::Save),
        (Dialog::Unsaved, _) => editor.close_tab(),
        (Dialog::ChangedOnDisk, 0) => editor.ask(Action::SaveCopy),
        (Dialog::ChangedOnDisk, 1) => editor.write()?,
        (Dialog::ChangedOnDisk, _) => {
            // The editor stays, so that this can be undone.
            editor.closing = None;
            editor.ask(Action::Revert);
        }
        (Dialog::Play { start }, _) => editor.start_playing((answer == 0).then_some(start))?,
        (Dialog::Name { purpose, name, .. }, _) => {
            editor.closing = None;
            if let Err(fault) = make(purpose, &name, editor) {
                editor.dialog =
                    Some(Dialog::Name { purpose, name, fault: Some(fault), is_new: true });
            }
        }
    }
    Ok(())
}

fn make(purpose: Purpose, name: &str, editor: &mut Editor) -> Result<(), String> {
    let path = editor.project.path_for(name)?;
    match (purpose, editor.tabs.get_mut(editor.current).map(|tab| &mut tab.file.level)) {
        (Purpose::Prefab(node), Some(Ok(level))) => {
            return level.make_prefab(node, &path, &mut editor.project);
        }
        (Purpose::Copy, Some(Ok(level))) => File::at(path.clone()).write(level.tree.text())?,
        _ => {}
    }
    editor.ask(Action::Open(path));
    Ok(())
}
