//! The widgets of a UI, and what each may do. It takes no layout to know.

use foldhash::HashMap;
use kineo_core::ui::widget::{Kind, Part};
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
    pub is_draggable: bool,
    pub is_drop_target: bool,
    pub has_tooltip: bool,
}

/// What the player is in the middle of, which decides where the focus can go.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Mode {
    #[default]
    Free,
    /// To the options of this drop-down.
    Choosing(Id),
    /// To the drop targets.
    Carrying,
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
    is_in_open_list: bool,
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
    /// The Tree's revision and the Mode that all this is for.
    made_for: Option<(u64, Mode)>,
    /// Whether any member is worked by the mouse or the keys.
    pub has_menus: bool,
    /// The entries of the lists.
    pub lists: Vec<usize>,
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

    /// The member that could have the focus now and stood nearest after one that has just gone, or
    /// else before it, if its id is of the same family.
    pub fn neighbour(&self, gone: Id) -> Option<Member> {
        let family = |id: Id| Some(u64::from(id) >> 32).filter(|family| *family != 0);
        let (earlier, later) =
            self.before.split_at(self.before.iter().position(|it| it.id == gone)?);
        let kin =
            later.iter().chain(earlier.iter().rev()).filter(|it| family(it.id) == family(gone));
        family(gone).and(kin.filter_map(|it| self.find(it.id)).find(|it| it.is_focusable))
    }

    /// The widget that an entry is. The Painter may have added entries after those that are listed.
    pub fn at(&self, index: usize) -> Option<Member> {
        self.flags.get(index)?.member.map(|at| self.members[at])
    }

    /// Whether an entry is part of an item of `Scene::ui` that has widgets.
    pub fn is_near_widgets(&self, index: usize) -> bool {
        self.flags.get(index).is_some_and(|flags| self.flags[flags.root].holds_widget)
    }

    /// Lists a tree's widgets, and tells whether the list changed. Their values are not in it.
    pub fn update(&mut self, tree: Option<&Tree>, mode: Mode, warnings: &mut Warnings) -> bool {
        let made_for = tree.map(|tree| (tree.revision, mode));
        if std::mem::replace(&mut self.made_for, made_for) == made_for {
            return false;
        }
        std::mem::swap(&mut self.members, &mut self.before);
        self.members.clear();
        self.by_id.clear();
        self.flags.clear();
        self.lists.clear();
        self.has_menus = false;
        if let Some(tree) = tree {
            (0..tree.entries().len()).for_each(|index| self.add(tree, index, mode, warnings));
            self.pass_up(tree);
        }
        self.members != self.before
    }

    fn add(&mut self, tree: &Tree, index: usize, mode: Mode, warnings: &mut Warnings) {
        let (entry, alone) =
            (&tree.entries()[index], EntryFlags { root: index, ..EntryFlags::default() });
        let (parent, style) = (entry.parent.map_or(alone, |at| self.flags[at]), &entry.style);
        let mut flags = EntryFlags {
            root: parent.root,
            ignores_input: parent.ignores_input || style.disabled || style.inert,
            is_pointer_only: parent.is_pointer_only || style.pointer_only,
            requests_focus: parent.requests_focus || style.first_focus,
            is_in_open_list: parent.is_in_open_list,
            ..EntryFlags::default()
        };
        match (entry.part(), parent.member) {
            (Some(part), Some(owner)) if part.is_control() => {
                self.members[owner].control = Some(index)
            }
            (Some(Part::Tooltip), Some(owner)) => self.members[owner].has_tooltip = true,
            (Some(Part::Options), _) => {
                let owner = entry.parent.and_then(|picker| tree.id(tree.entries()[picker].parent?));
                flags.is_in_open_list = owner.map(Mode::Choosing) == Some(mode);
                flags.ignores_input |= !flags.is_in_open_list;
            }
            _ => {}
        }
        if let Some((id, widget)) = tree.id(index).zip(entry.widget.as_ref()) {
            let (at, kind) = (self.members.len(), &widget.kind);
            let is_first = *self.by_id.entry(id).or_insert(at) == at;
            if !is_first {
                warn_duplicate(id, tree, index, warnings);
            }
            let (is_active, is_drop_target) =
                (is_first && !flags.ignores_input, entry.has(|it| it.drop_target));
            let takes_focus = match mode {
                Mode::Choosing(_) => flags.is_in_open_list,
                Mode::Carrying => is_drop_target,
                Mode::Free if *kind == Kind::Area => {
                    !flags.is_pointer_only && entry.has(|it| it.focusable)
                }
                Mode::Free => !flags.is_pointer_only && !kind.is_touch_control(),
            };
            self.members.push(Member {
                id,
                index,
                control: None,
                is_active,
                is_focusable: is_active && takes_focus,
                requests_focus: flags.requests_focus,
                is_draggable: is_active && entry.has(|it| it.draggable),
                is_drop_target: is_active && is_drop_target,
                has_tooltip: false,
            });
            (flags.member, flags.holds_widget) = (Some(at), !kind.is_touch_control());
            self.has_menus |= flags.holds_widget;
            self.lists.extend(matches!(kind, Kind::List { .. }).then_some(index));
        }
        self.flags.push(flags);
    }

    fn pass_up(&mut self, tree: &Tree) {
        for (index, entry) in tree.entries().iter().enumerate().rev() {
            let mut flags = self.flags[index];
            if let Some((at, widget)) = flags.member.zip(entry.widget.as_ref()) {
                // A scroll area follows the focus of its widgets. It needs its own only without
                // any.
                self.members[at].is_focusable &= !widget.kind.scrolls() || !flags.holds_focusable;
                flags.holds_focusable |= self.members[at].is_focusable;
            }
            if let Some(parent) = entry.parent {
                self.flags[parent].holds_widget |= flags.holds_widget;
                self.flags[parent].holds_focusable |= flags.holds_focusable;
            }
        }
    }
}

#[cold]
fn warn_duplicate(id: Id, tree: &Tree, index: usize, warnings: &mut Warnings) {
    warnings.warn("duplicate-widget-id", id.into(), || {
        let child = tree.entries().get(index + 1).filter(|child| child.parent == Some(index));
        let text = child.and_then(|child| child.content.text());
        let label = text.map_or(String::new(), |text| format!(" {:?}", text.words));
        format!(
            "The widget{label} has {id:?}, as an earlier one has, so it ignores the player. Give \
             each its own; in a list, use `Id::new(\"name\", index)`."
        )
    });
}
