//! What menus, keys and panels can ask for.

use std::path::PathBuf;

use glam::Vec3;
use kineo_assets::Format;

use super::{Closing, Editor, Tab};
use crate::document::tree::{NodeId, ROOT};
use crate::level::Target;
use crate::level::mirror::short_name;
use crate::level::structure::Recipe;
use crate::panels::dialogs::{Dialog, Purpose};
use crate::text::values::type_id;
use crate::viewport::gizmo::Tool;

pub const IS_PART: &str =
    "That is part of a prefab. Open the prefab to change what it holds, or unpack this copy.";

#[derive(Clone, Debug, PartialEq)]
pub enum Action {
    New,
    Open(PathBuf),
    Save,
    SaveCopy,
    Revert,
    Close,
    Quit,
    Play,
    Stop,
    Use(Tool),
    Fail(String),
    /// The rest need a scene that is open.
    Undo,
    Redo,
    Cut,
    Copy,
    Paste,
    Duplicate,
    Delete,
    Rename,
    SelectAll,
    MakePrefab,
    OpenPrefab,
    Unpack,
    Add(Recipe, Spot),
    Frame,
    /// From this way.
    Look(Vec3),
    Flatten,
    AlignWithView,
}

/// Where a new entity goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Spot {
    InView,
    At(Vec3),
    Inside(NodeId),
}

impl Editor {
    pub(super) fn act(&mut self, action: Action) -> Result<(), String> {
        match action {
            Action::New => {
                self.dialog = Some(Dialog::name(Purpose::New, self.project.free_name("level")))
            }
            Action::Open(path) => self.open(&path)?,
            Action::Save if self.level().is_none() => {}
            Action::Save if self.tab().is_some_and(|tab| tab.file.has_changed_on_disk()) => {
                self.dialog = Some(Dialog::ChangedOnDisk)
            }
            Action::Save => self.write()?,
            Action::SaveCopy => {
                let name = self
                    .tab()
                    .and_then(|tab| tab.file.name.as_deref())
                    .unwrap_or("level")
                    .trim_end_matches(".scene");
                self.dialog = Some(Dialog::name(Purpose::Copy, self.project.free_name(name)));
            }
            Action::Revert => self
                .tabs
                .get_mut(self.current)
                .map_or(Ok(()), |tab| tab.file.revert(&mut self.project))?,
            Action::Close => self.closing = Some(Closing::Tab),
            Action::Quit => (self.closing, self.dialog) = (Some(Closing::All), None),
            Action::Play => self.ask_to_play()?,
            Action::Stop => self.play = None,
            Action::Use(tool) => self.settings.tool = tool,
            Action::Fail(cause) => return Err(cause),
            action => self.edit(action)?,
        }
        Ok(())
    }

    fn edit(&mut self, action: Action) -> Result<(), String> {
        let (project, Some(Tab { file, viewport, tree, .. })) =
            (&mut self.project, self.tabs.get_mut(self.current))
        else {
            return Ok(());
        };
        let Ok(level) = &mut file.level else { return Ok(()) };
        let last = level.selection.last().copied();
        if matches!(
            action,
            Action::Cut | Action::Copy | Action::Duplicate | Action::Delete | Action::MakePrefab
        ) && level.movable().is_empty()
        {
            return match last {
                Some(Target { member: Some(_), .. }) => Err(IS_PART.into()),
                Some(_) => Err("That cannot be done to the scene itself.".into()),
                None => Ok(()),
            };
        }
        level.commit();
        match action {
            Action::Undo | Action::Redo => level.travel(action == Action::Redo, project),
            Action::Copy => self.clipboard.copy(&level.copy()),
            Action::Cut => {
                self.clipboard.copy(&level.copy());
                level.delete(project);
            }
            Action::Paste => {
                let place =
                    last.and_then(|it| level.after(it.node)).unwrap_or(level.tree.end_of(ROOT));
                level.paste(&self.clipboard.paste().unwrap_or_default(), place, project)?;
            }
            Action::Duplicate => level.duplicate(project)?,
            Action::Delete => level.delete(project),
            Action::Rename => tree.rename(level),
            Action::SelectAll => {
                level.select(Vec::from_iter(level.tree.children(ROOT).map(Target::from)))
            }
            Action::MakePrefab => {
                let [node] = level.movable()[..] else {
                    return Err(
                        "A prefab is made of one entity, with all that is inside it.".into()
                    );
                };
                let title = level.mirror.title(node.into());
                let name =
                    project.free_name(&format!("prefabs/{}", title.trim_matches(['(', ')'])));
                self.dialog = Some(Dialog::name(Purpose::Prefab(node), name));
            }
            Action::OpenPrefab | Action::Unpack => {
                let copy = last.and_then(|it| {
                    Some((it.node, level.mirror.copies.get(&it.node)?.file.clone()))
                });
                let (node, name) = copy.ok_or("Select a copy of a prefab first.")?;
                match (action, Format::of(&name)) {
                    (Action::Unpack, _) => level.unpack(node, project)?,
                    (_, Format::Scene) => {
                        let path = project.folder.join(name);
                        self.open(&path)?;
                    }
                    _ => return Err(format!("{name} is a model, and no scene file.")),
                }
            }
            Action::Add(recipe, spot) => {
                if let Some((prefab, own)) = recipe
                    .prefab()
                    .zip(file.name.as_deref())
                    .filter(|(prefab, own)| prefab == own || project.needs(prefab, own))
                {
                    return Err(format!(
                        "{} would then hold a copy of itself, by way of {prefab}.",
                        short_name(own)
                    ));
                }
                let (parent, point) = match spot {
                    Spot::InView => (
                        ROOT,
                        viewport.middle(level, project, &self.settings) + Vec3::Y * recipe.height(),
                    ),
                    Spot::At(point) => (ROOT, point + Vec3::Y * recipe.height()),
                    Spot::Inside(node) => (node, level.world_matrix(node.into()).w_axis.truncate()),
                };
                let recipe = Recipe { is_flat: recipe.is_flat || viewport.view.is_flat, ..recipe };
                let is_first = level.tree.children(ROOT).next().is_none();
                let node = level.create(&recipe, level.tree.end_of(parent), point, project)?;
                if spot == Spot::InView
                    && recipe.behaviours.iter().any(|it| type_id(it) == "kineo.Camera")
                {
                    viewport.align(node.into(), level, project)?;
                }
                if is_first && recipe.is_flat && !viewport.view.is_flat {
                    viewport.flatten(level, project);
                }
            }
            Action::Frame => viewport.frame_selection(level, project),
            Action::Look(from) => viewport.view.look_from(from),
            Action::Flatten => viewport.flatten(level, project),
            Action::AlignWithView => {
                last.map_or(Ok(()), |target| viewport.align(target, level, project))?
            }
            _ => {}
        }
        Ok(())
    }

    pub fn close_tab(&mut self) {
        if self.current < self.tabs.len() {
            self.tabs.remove(self.current).file.discard_draft();
        }
        self.current = self.current.min(self.tabs.len().saturating_sub(1));
        self.closing.take_if(|closing| *closing == Closing::Tab);
    }

    pub(super) fn go_on_closing(&mut self) {
        let Some(closing) =
            self.closing.filter(|_| self.dialog.is_none() && self.actions.is_empty())
        else {
            return;
        };
        let is_at_stake = |at: &usize| {
            self.tabs[*at].file.is_unsaved() && (closing == Closing::All || *at == self.current)
        };
        match (0..self.tabs.len()).find(is_at_stake) {
            Some(at) => (self.current, self.dialog) = (at, Some(Dialog::Unsaved)),
            None if closing == Closing::Tab => self.close_tab(),
            None => self.is_done = true,
        }
        self.context.request_repaint();
    }
}
