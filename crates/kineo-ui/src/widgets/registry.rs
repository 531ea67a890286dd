//! The widgets of a UI, and what each may do. It takes no layout to know.

use foldhash::HashMap;
use kineo_core::ui::Content;
use kineo_core::ui::widget::{Kind, Widget};
use kineo_core::{Id, Warnings};

use crate::layout::tree::Tree;

/// One widget.
#[derive(Clone, Copy, PartialEq)]
pub struct Member {
    pub id: Id,
    /// Its entry, and that of its switch, track, picker or field.
    pub index: usize,
    pub control: Option<usize>,
    /// Whether it heeds the player at all.
    pub is_active: bool,
    /// Whether keys and pads can move the focus to it.
    pub is_focusable: bool,
    pub requests_focus: bool,
}

/// What an entry has from its ancestors, and what it holds.
#[derive(Clone, Copy, Default)]
struct EntryFlags {
    root: usize,
    ignores_input: bool,
    is_pointer_only: bool,
    requests_focus: bool,
    holds_widget: bool,
    holds_focusable: bool,
    member: Option<usize>,
}

#[derive(Default)]
pub struct Registry {
    /// In painting order.
    members: Vec<Member>,
    before: Vec<Member>,
    by_id: HashMap<Id, usize>,
    /// At the entries' indices.
    flags: Vec<EntryFlags>,
}

impl Registry {
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn focusable(&self) -> impl DoubleEndedIterator<Item = Member> + Clone + '_ {
        self.members.iter().copied().filter(|member| member.is_focusable)
    }

    pub fn find(&self, id: Id) -> Option<Member> {
        self.by_id.get(&id).map(|&at| self.members[at])
    }

    /// The widget that an entry is.
    pub fn at(&self, index: usize) -> Option<Member> {
        self.flags[index].member.map(|at| self.members[at])
    }

    /// Whether an entry is part of an item of `Scene::ui` that has widgets.
    pub fn is_near_widgets(&self, index: usize) -> bool {
        self.flags[self.flags[index].root].holds_widget
    }

    /// Lists a tree's widgets, and tells whether the list changed. Their values are not in it.
    pub fn update(&mut self, tree: &Tree, warnings: &mut Warnings) -> bool {
        std::mem::swap(&mut self.members, &mut self.before);
        self.members.clear();
        self.by_id.clear();
        self.flags.clear();
        for (index, entry) in tree.entries().iter().enumerate() {
            let alone = EntryFlags { root: index, ..EntryFlags::default() };
            let (parent, style) = (entry.parent.map_or(alone, |at| self.flags[at]), &entry.style);
            let mut flags = EntryFlags {
                root: parent.root,
                ignores_input: parent.ignores_input || style.disabled || style.inert,
                is_pointer_only: parent.is_pointer_only || style.pointer_only,
                requests_focus: parent.requests_focus || style.first_focus,
                ..EntryFlags::default()
            };
            if let (Content::Part(_), Some(owner)) = (&entry.content, parent.member) {
                self.members[owner].control = Some(index);
            }
            if let Some(&Widget { id, ref kind }) = entry.widget.as_ref() {
                let at = self.members.len();
                let is_first = *self.by_id.entry(id).or_insert(at) == at;
                if !is_first {
                    warn_duplicate(id, tree, index, warnings);
                }
                let (is_active, requests_focus) =
                    (is_first && !flags.ignores_input, flags.requests_focus);
                let is_focusable = is_active && !flags.is_pointer_only && !kind.is_touch_control();
                self.members.push(Member {
                    id,
                    index,
                    control: None,
                    is_active,
                    is_focusable,
                    requests_focus,
                });
                (flags.member, flags.holds_widget) = (Some(at), !kind.is_touch_control());
            }
            self.flags.push(flags);
        }
        for (index, entry) in tree.entries().iter().enumerate().rev() {
            let mut flags = self.flags[index];
            if let Some((at, widget)) = flags.member.zip(entry.widget.as_ref()) {
                // A scroll area follows the focus of its widgets. It needs its own only without
                // any.
                self.members[at].is_focusable &=
                    widget.kind != Kind::Scroll || !flags.holds_focusable;
                flags.holds_focusable |= self.members[at].is_focusable;
            }
            if let Some(parent) = entry.parent {
                self.flags[parent].holds_widget |= flags.holds_widget;
                self.flags[parent].holds_focusable |= flags.holds_focusable;
            }
        }
        self.members != self.before
    }
}

#[cold]
fn warn_duplicate(id: Id, tree: &Tree, index: usize, warnings: &mut Warnings) {
    warnings.warn("duplicate-widget-id", id.into(), || {
        let label = match tree.entries().get(index + 1) {
            Some(child) if child.parent == Some(index) => match &child.content {
                Content::Text(text) => format!(" {text:?}"),
                _ => String::new(),
            },
            _ => String::new(),
        };
        format!(
            "The widget{label} has {id:?}, as an earlier one has, so it ignores the player. Give \
             each its own; in a list, use `Id::new(\"name\", index)`."
        )
    });
}
