//! The widgets of a UI, and what each may do. It takes no layout to know.

use foldhash::HashMap;
use kineo_core::ui::Content;
use kineo_core::ui::widget::Kind;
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
    pub is_stop: bool,
    pub wishes_focus: bool,
}

/// What an entry has from its ancestors, and what it holds.
#[derive(Clone, Copy, Default)]
struct Traits {
    root: usize,
    is_deaf: bool,
    is_pointer_only: bool,
    wishes_focus: bool,
    holds_widget: bool,
    holds_stop: bool,
    member: Option<usize>,
}

#[derive(Default)]
pub struct Registry {
    /// In painting order.
    members: Vec<Member>,
    before: Vec<Member>,
    by_id: HashMap<Id, usize>,
    /// At the entries' indices.
    traits: Vec<Traits>,
}

impl Registry {
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    pub fn stops(&self) -> impl DoubleEndedIterator<Item = Member> + Clone + '_ {
        self.members.iter().copied().filter(|member| member.is_stop)
    }

    pub fn find(&self, id: Id) -> Option<Member> {
        self.by_id.get(&id).map(|&at| self.members[at])
    }

    /// The widget that an entry is.
    pub fn at(&self, index: usize) -> Option<Member> {
        self.traits[index].member.map(|at| self.members[at])
    }

    /// Whether an entry is part of an item of `Scene::ui` that has widgets.
    pub fn is_near_widgets(&self, index: usize) -> bool {
        self.traits[self.traits[index].root].holds_widget
    }

    /// Lists a tree's widgets, and tells whether the list changed. Their values are not in it.
    pub fn update(&mut self, tree: &Tree, warnings: &mut Warnings) -> bool {
        std::mem::swap(&mut self.members, &mut self.before);
        self.members.clear();
        self.by_id.clear();
        self.traits.clear();
        for (index, entry) in tree.entries().iter().enumerate() {
            let alone = Traits { root: index, ..Traits::default() };
            let (parent, style) = (entry.parent.map_or(alone, |at| self.traits[at]), &entry.style);
            let mut traits = Traits {
                root: parent.root,
                is_deaf: parent.is_deaf || style.disabled || style.inert,
                is_pointer_only: parent.is_pointer_only || style.pointer_only,
                wishes_focus: parent.wishes_focus || style.first_focus,
                ..Traits::default()
            };
            if let (Content::Part(_), Some(owner)) = (&entry.content, parent.member) {
                self.members[owner].control = Some(index);
            }
            if let Some(id) = entry.widget.as_ref().map(|widget| widget.id) {
                let at = self.members.len();
                let is_first = *self.by_id.entry(id).or_insert(at) == at;
                if !is_first {
                    warn_duplicate(id, tree, index, warnings);
                }
                let (is_active, wishes_focus) = (is_first && !traits.is_deaf, traits.wishes_focus);
                let is_stop = is_active && !traits.is_pointer_only;
                self.members.push(Member {
                    id,
                    index,
                    control: None,
                    is_active,
                    is_stop,
                    wishes_focus,
                });
                (traits.member, traits.holds_widget) = (Some(at), true);
            }
            self.traits.push(traits);
        }
        for (index, entry) in tree.entries().iter().enumerate().rev() {
            let mut traits = self.traits[index];
            if let Some((at, widget)) = traits.member.zip(entry.widget.as_ref()) {
                // A scroll area follows the focus of its widgets. It needs its own only without any.
                self.members[at].is_stop &= widget.kind != Kind::Scroll || !traits.holds_stop;
                traits.holds_stop |= self.members[at].is_stop;
            }
            if let Some(parent) = entry.parent {
                self.traits[parent].holds_widget |= traits.holds_widget;
                self.traits[parent].holds_stop |= traits.holds_stop;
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
