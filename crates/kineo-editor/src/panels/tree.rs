//! The entities as a tree. Only the rows that show are laid out.

use std::rc::Rc;

use egui::{
    Align2, Color32, FontId, Id, Key, Rect, Response, ScrollArea, Sense, Stroke, StrokeKind,
    TextEdit, Ui, pos2, vec2,
};
use foldhash::HashSet;
use kineo_graph::editing::behaviour_names;

use super::widgets::{self, matches};
use super::{Dragged, Work, menu};
use crate::document::tree::{NodeId, Place, ROOT};
use crate::editor::actions::{Action, Spot};
use crate::level::structure::Recipe;
use crate::level::{Level, Selection, Target};

const ROW: f32 = 19.0;
const INDENT: f32 = 13.0;

/// The colour of what comes from a prefab.
pub const PREFAB: Color32 = Color32::from_rgb(125, 185, 255);

#[derive(Clone, Copy)]
struct Row {
    target: Target,
    depth: u16,
    has_children: bool,
}

#[derive(Default)]
pub struct TreePanel {
    search: String,
    /// The entities that are unfolded, besides the root.
    unfolded: HashSet<Target>,
    rows: Vec<Row>,
    /// The mirror's count when those were listed, unless they have to be again.
    listed: Option<u64>,
    /// The selection that was last seen, also as a set.
    seen: Selection,
    selected: HashSet<Target>,
    /// With whether its field has yet to take the focus.
    renaming: Option<(NodeId, bool)>,
}

impl TreePanel {
    pub fn rename(&mut self, level: &Level) {
        self.renaming =
            level.selection.last().filter(|it| it.member.is_none()).map(|it| (it.node, true));
        self.seen = Selection::default();
    }

    fn list(&mut self, level: &Level) {
        if self.listed.replace(level.mirror.structure) == Some(level.mirror.structure) {
            return;
        }
        self.rows.clear();
        self.add_rows(ROOT, 0, level);
        if !self.search.trim().is_empty() {
            let words = |target| {
                let names = level.entity(target).into_iter().flat_map(behaviour_names);
                names.fold(level.mirror.title(target), |all, name| all + " " + name)
            };
            self.rows.retain(|row| matches(&words(row.target), &self.search));
            self.rows.iter_mut().for_each(|row| (row.depth, row.has_children) = (0, false));
        }
    }

    fn is_unfolded(&self, target: Target) -> bool {
        target == ROOT.into() || self.unfolded.contains(&target) || !self.search.trim().is_empty()
    }

    fn add_rows(&mut self, node: NodeId, depth: u16, level: &Level) {
        let members = level.mirror.copies.get(&node).map_or(&[][..], |copy| &copy.members);
        let has_children = !members.is_empty() || level.tree.children(node).next().is_some();
        self.rows.push(Row { target: node.into(), depth, has_children });
        if !has_children || !self.is_unfolded(node.into()) {
            return;
        }
        let mut deepest = usize::MAX;
        for (at, member) in members.iter().enumerate() {
            if member.depth <= deepest {
                let target = Target { node, member: Some(at as u32) };
                let has_children =
                    members.get(at + 1).is_some_and(|next| next.depth > member.depth);
                self.rows.push(Row {
                    target,
                    depth: depth + 1 + member.depth as u16,
                    has_children,
                });
                deepest = if self.is_unfolded(target) { usize::MAX } else { member.depth };
            }
        }
        level.tree.children(node).for_each(|child| self.add_rows(child, depth + 1, level));
    }

    /// Unfolds the way to a selection that is new, and gives its row.
    fn reveal(&mut self, level: &Level) -> Option<usize> {
        if Rc::ptr_eq(&self.seen, &level.selection) {
            return None;
        }
        (self.seen, self.selected) =
            (level.selection.clone(), level.selection.iter().copied().collect());
        let (last, graph) = (*level.selection.last()?, &level.mirror.graph);
        for node in
            std::iter::successors(level.mirror.handle(last), |node| graph.container(*node)).skip(1)
        {
            if node != graph.root() && self.unfolded.insert(level.mirror.target(node)) {
                self.listed = None;
            }
        }
        self.list(level);
        self.rows.iter().position(|row| row.target == last)
    }

    pub fn show(&mut self, ui: &mut Ui, work: &mut Work, is_flat: bool) {
        ui.add_space(3.0);
        if ui
            .add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search the entities")
                    .desired_width(f32::INFINITY),
            )
            .changed()
        {
            (self.listed, self.seen) = Default::default();
        }
        self.list(work.level);
        self.follow_arrows(ui, work.level);
        let revealed = self.reveal(work.level);
        ui.spacing_mut().item_spacing.y = 0.0;
        let whole = ui.available_rect_before_wrap();
        let rest = ui.interact(whole, Id::unique("below the rows"), Sense::click());
        ScrollArea::vertical().id_salt("rows").auto_shrink(false).show_rows(
            ui,
            ROW,
            self.rows.len() + 1,
            |ui, shown| {
                let top = ui.cursor().top() - shown.start as f32 * ROW;
                if let Some(at) = revealed {
                    ui.scroll_to_rect(
                        Rect::from_min_size(
                            pos2(whole.left(), top + at as f32 * ROW),
                            vec2(1.0, ROW),
                        ),
                        None,
                    );
                }
                (shown.start..shown.end.min(self.rows.len()))
                    .for_each(|at| self.row(ui, at, work, is_flat));
                // What is dragged to an edge scrolls the list.
                if let Some(at) = ui
                    .ctx()
                    .pointer_latest_pos()
                    .filter(|_| rest.dnd_hover_payload::<Dragged>().is_some())
                {
                    let push = (whole.top() + ROW - at.y).max(0.0)
                        - (at.y + ROW - whole.bottom()).max(0.0);
                    ui.scroll_with_delta(vec2(0.0, push * 0.5));
                    ui.ctx().request_repaint();
                }
            },
        );
        if rest.clicked() {
            work.level.select([]);
        }
        rest.context_menu(|ui| {
            menu::of_entities(ui, work.level, Spot::InView, is_flat, work.actions)
        });
        if let Some(dragged) = rest.dnd_release_payload::<Dragged>() {
            drop_at(&dragged, work.level.tree.end_of(ROOT), work);
        }
    }

    fn follow_arrows(&mut self, ui: &Ui, level: &mut Level) {
        let is_free =
            ui.memory(|memory| memory.focused().is_none() && memory.top_modal_layer().is_none());
        let keys = [Key::ArrowUp, Key::ArrowDown, Key::ArrowLeft, Key::ArrowRight];
        let Some(key) =
            keys.into_iter().find(|key| is_free && ui.input(|input| input.key_pressed(*key)))
        else {
            return;
        };
        ui.memory_mut(|memory| memory.move_focus(egui::FocusDirection::None));
        let at = self.rows.iter().position(|row| Some(&row.target) == level.selection.last());
        match (key, at) {
            (Key::ArrowLeft | Key::ArrowRight, Some(at)) => {
                self.fold(self.rows[at].target, key == Key::ArrowLeft)
            }
            _ => {
                let next =
                    at.map_or(
                        0,
                        |at| if key == Key::ArrowUp { at.saturating_sub(1) } else { at + 1 },
                    );
                self.rows.get(next).into_iter().for_each(|row| level.select([row.target]));
            }
        }
        self.list(level);
    }

    fn fold(&mut self, target: Target, folds: bool) {
        _ = if folds { self.unfolded.remove(&target) } else { self.unfolded.insert(target) };
        self.listed = None;
    }

    fn row(&mut self, ui: &mut Ui, at: usize, work: &mut Work, is_flat: bool) {
        let (Row { target, depth, has_children }, (_, rect)) =
            (self.rows[at], ui.allocate_space(vec2(ui.available_width(), ROW)));
        let response = ui.interact(rect, Id::unique(("row", target)), Sense::CLICK | Sense::DRAG);
        let (left, painter) = (
            rect.left() + (f32::from(depth) * INDENT).min(rect.width() - 80.0) + 3.0,
            ui.painter_at(rect),
        );
        if self.selected.contains(&target) {
            painter.rect_filled(rect, 2.0, ui.visuals().selection.bg_fill.gamma_multiply(0.8));
        } else if response.hovered() {
            painter.rect_filled(rect, 2.0, ui.visuals().faint_bg_color);
        }
        let (title, mirror) = (work.level.mirror.title(target), &work.level.mirror);
        let color = match mirror.copies.contains_key(&target.node) {
            _ if target.member.is_none() && mirror.faults.contains_key(&target.node) => {
                ui.visuals().warn_fg_color
            }
            true if target.member.is_some() => PREFAB.gamma_multiply(0.75),
            true => PREFAB,
            false => Color32::from_gray(215),
        };
        if has_children && target != ROOT.into() {
            let sign = if self.is_unfolded(target) { "▾" } else { "▸" };
            painter.text(
                pos2(left, rect.center().y),
                Align2::LEFT_CENTER,
                sign,
                FontId::proportional(13.0),
                Color32::GRAY,
            );
        }
        let words = rect.with_min_x(left + INDENT);
        match self.renaming.as_mut().filter(|it| Target::from(it.0) == target) {
            Some((_, is_new)) => {
                let (id, name) = (
                    Id::unique(("rename", target)),
                    work.level.entity(target).and_then(|it| it.label()).unwrap_or_default(),
                );
                if std::mem::take(is_new) {
                    widgets::focus(ui, id, 0..name.chars().count());
                }
                let new = widgets::text(
                    &mut ui.new_child(egui::UiBuilder::new().max_rect(words)),
                    id,
                    name,
                    "",
                );
                if let Some(new) = new {
                    let renamed = work.level.rename(target.node, new.trim(), work.project);
                    work.check(renamed);
                }
                self.renaming.take_if(|_| !ui.memory(|memory| memory.has_focus(id)));
            }
            None => {
                _ = painter.text(
                    words.left_center(),
                    Align2::LEFT_CENTER,
                    &title,
                    FontId::proportional(12.5),
                    color,
                )
            }
        }

        if response.clicked()
            && has_children
            && response.interact_pointer_pos().is_some_and(|at| at.x < words.left())
        {
            self.fold(target, self.is_unfolded(target));
        } else if response.double_clicked() && self.selected.contains(&target) {
            work.actions.push(Action::Frame);
        } else if response.clicked()
            || response.secondary_clicked() && !self.selected.contains(&target)
        {
            self.select(at, ui.input(|input| input.modifiers), work.level);
        }
        response.context_menu(|ui| {
            menu::of_entities(ui, work.level, Spot::Inside(target.node), is_flat, work.actions)
        });
        response.dnd_set_drag_payload(Dragged::Entity(target, title));
        self.take_drop(ui, &response, target, words, work);
    }

    fn select(&self, at: usize, modifiers: egui::Modifiers, level: &mut Level) {
        let anchor = modifiers
            .shift
            .then(|| self.rows.iter().position(|row| Some(&row.target) == level.selection.first()));
        match anchor.flatten() {
            Some(from) if from <= at => {
                level.select(self.rows[from..=at].iter().map(|row| row.target))
            }
            Some(from) => level.select(self.rows[at..=from].iter().rev().map(|row| row.target)),
            None if modifiers.command => level.toggle(self.rows[at].target),
            None => level.select([self.rows[at].target]),
        }
    }

    /// The edges of a row stand for the places beside its entity, and the middle for its inside.
    fn take_drop(&self, ui: &Ui, response: &Response, target: Target, rect: Rect, work: &mut Work) {
        let Some(pointer) =
            response.dnd_hover_payload::<Dragged>().and(ui.ctx().pointer_latest_pos())
        else {
            return;
        };
        let (tree, share, stroke) =
            (&work.level.tree, (pointer.y - rect.top()) / ROW, Stroke::new(1.5, Color32::WHITE));
        let is_open = self.is_unfolded(target) && tree.children(target.node).next().is_some();
        let beside = tree.place(target.node).filter(|_| target.member.is_none());
        let place = match beside {
            Some(before) if share < 0.25 => {
                (ui.painter().hline(rect.x_range(), rect.top(), stroke), before).1
            }
            Some(before) if share > 0.75 && !is_open => {
                (
                    ui.painter().hline(rect.x_range(), rect.bottom(), stroke),
                    Place { after: Some(target.node), ..before },
                )
                    .1
            }
            _ => {
                (
                    ui.painter().rect_stroke(rect, 2.0, stroke, StrokeKind::Inside),
                    tree.end_of(target.node),
                )
                    .1
            }
        };
        if let Some(dragged) = response.dnd_release_payload::<Dragged>() {
            drop_at(&dragged, place, work);
        }
    }
}

fn drop_at(dragged: &Dragged, place: Place, work: &mut Work) {
    match dragged {
        Dragged::Asset(name) => work
            .actions
            .extend(Recipe::of_asset(name).map(|it| Action::Add(it, Spot::Inside(place.parent)))),
        Dragged::Entity(Target { member: Some(_), .. }, _) => {
            work.actions.push(Action::Fail(crate::editor::actions::IS_PART.into()))
        }
        // It has been let go where it was taken up.
        Dragged::Entity(target, _) if target.node == place.parent => work.level.select([*target]),
        Dragged::Entity(target, _) => {
            let kept = if work.level.selection.contains(target) {
                work.level.selection.to_vec()
            } else {
                vec![*target]
            };
            work.level.select(kept);
            let moved = work.level.reparent(place, work.project);
            work.check(moved);
        }
    }
}
