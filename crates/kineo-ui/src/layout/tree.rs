//! A flat copy of the last UI, less what is not finite or nests too deep.
//!
//! Cloning or comparing a `Ui` recurses as deep as it nests. This copy is made and compared in
//! one loop, which stops at the limit.

use std::cmp::Reverse;
use std::fmt::Write;
use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use kineo_assets::Library;
use kineo_core::memory::sort::CompactSort;
use kineo_core::scene::MAX_DEPTH;
use kineo_core::ui::rare::Rare;
use kineo_core::ui::widget::{Kind, Part, Widget};
use kineo_core::ui::{Content, Element, Style, TextStyle, element};
use kineo_core::{Id, Ui, Warnings};

use super::validation::{check_assets, not_finite};

/// An element without its children. All its numbers are finite.
pub struct Entry {
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    pub content: Content,
    pub style: Style,
    pub text: TextStyle,
    pub widget: Option<Widget>,
    pub rare: Option<Box<Rare>>,
}

impl Entry {
    pub fn part(&self) -> Option<&Part> {
        if let Content::Part(part) = &self.content { Some(part) } else { None }
    }

    /// Whether one of its rare settings holds.
    pub fn has(&self, setting: impl FnOnce(&Rare) -> bool) -> bool {
        self.rare.as_deref().is_some_and(setting)
    }
}

/// The id of the entry at an index, if the game has given it none.
pub fn unnamed(index: usize) -> Id {
    Id::new(UNNAMED, index as u32)
}

const UNNAMED: &str = "kineo:unnamed";

/// Whether the game knows an id.
pub fn is_named(id: Id) -> bool {
    // The family's hash is worked out once, by the compiler.
    const FIRST: Id = Id::new(UNNAMED, 0);
    u64::from(id) >> 32 != u64::from(FIRST) >> 32
}

/// What has changed since a UI was laid out.
#[derive(Default)]
pub enum Changes {
    /// Entries have come or gone, or too many have changed to list.
    #[default]
    All,
    /// Only the settings or the contents of these.
    Some(Vec<usize>),
}

/// The entries of a UI, each before its children.
#[derive(Default)]
pub struct Tree {
    entries: Vec<Entry>,
    pub changes: Changes,
    /// Changes with all but the words of texts, which do not bear on what the player can do.
    pub revision: u64,
    /// Whether any entry is pinned, or is laid out in a camera's picture.
    pub uses_cameras: bool,
    pub(super) uses_layers: bool,
}

/// A list of siblings that is being read.
struct Level<'a> {
    siblings: &'a [Ui],
    /// How many of them have been taken.
    taken: usize,
    parent: Option<usize>,
}

impl Tree {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// The id of an entry that is a widget.
    pub fn id(&self, index: usize) -> Option<Id> {
        let Widget { id, kind } = self.entries[index].widget.as_ref()?;
        Some(if *id == Id::NONE && *kind == Kind::Area { unnamed(index) } else { *id })
    }

    /// An entry and all that is inside it.
    pub fn subtree(&self, index: usize) -> Range<usize> {
        let inside = self.entries[index + 1..].iter().take_while(|it| it.parent >= Some(index));
        index..index + 1 + inside.count()
    }

    /// The entries in painting order, if any has a layer that changes it.
    pub fn order_of_layers(&self) -> Vec<usize> {
        if !self.uses_layers {
            return Vec::new();
        }
        let (mut children, mut pending) = (vec![Vec::new(); self.entries.len()], Vec::new());
        for (index, entry) in self.entries.iter().enumerate().rev() {
            entry.parent.map_or(&mut pending, |parent| &mut children[parent]).push(index);
        }
        let layer =
            |index: &usize| Reverse(self.entries[*index].rare.as_ref().map_or(0, |it| it.layer));
        children
            .iter_mut()
            .chain([&mut pending])
            .for_each(|siblings| siblings.compact_sort_by_key(layer));
        let next = || pending.pop().inspect(|index| pending.append(&mut children[*index]));
        std::iter::from_fn(next).collect()
    }

    /// Makes this a copy of `ui`. Warns of the UI's faults.
    pub fn update(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) {
        if ui.is_empty() && self.entries.is_empty() {
            return;
        }
        let mut count = 0;
        let mut levels = vec![Level { siblings: ui, taken: 0, parent: None }];
        (self.uses_cameras, self.uses_layers) = (false, false);
        while let Some(level) = levels.last_mut() {
            let Some(element) = level.siblings.get(level.taken).map(element) else {
                levels.pop();
                continue;
            };
            level.taken += 1;
            let parent = level.parent;
            let is_alike = self.holds_settings(count, parent, element);
            if !is_alike || self.entries[count].content != element.content {
                if let Some(setting) = not_finite(element) {
                    warn_not_finite(&levels, setting, warnings);
                    continue;
                }
                self.set(count, parent, element, is_alike);
            }
            check_assets(element, &|| path(&levels), library, warnings);
            if let Some(rare) = &element.rare {
                self.uses_cameras |= rare.camera.is_some() || rare.pin.is_some();
                self.uses_layers |= rare.layer != 0;
            }
            if !element.children.is_empty() {
                if levels.len() < MAX_DEPTH {
                    let siblings = &element.children;
                    levels.push(Level { siblings, taken: 0, parent: Some(count) });
                } else {
                    warn_too_deep(levels[0].taken - 1, warnings);
                }
            }
            count += 1;
        }
        if count < self.entries.len() {
            self.entries.truncate(count);
            (self.changes, self.revision) = (Changes::All, self.revision + 1);
        }
    }

    fn holds_settings(&self, index: usize, parent: Option<usize>, element: &Element) -> bool {
        self.entries.get(index).is_some_and(|entry| {
            entry.parent == parent
                && entry.style == element.style
                && entry.text == element.text
                && entry.widget.as_ref() == element.widget.as_deref()
                && entry.rare == element.rare
        })
    }

    fn set(&mut self, index: usize, parent: Option<usize>, element: &Element, is_alike: bool) {
        let Element { content, style, text, widget, has_widgets: _, children: _, rare } = element;
        let (content, style, widget) = (content.clone(), style.clone(), widget.as_deref().cloned());
        let entry = Entry { parent, content, style, text: *text, widget, rare: rare.clone() };
        let old = self.entries.get(index);
        let is_text = |entry: &Entry| matches!(entry.content, Content::Text(_) | Content::Rich(_));
        self.revision += u64::from(!(is_alike && is_text(&entry) && old.is_some_and(is_text)));
        let is_in_place = old.is_some_and(|old| old.parent == parent);
        match &mut self.changes {
            Changes::Some(some) if is_in_place && some.len() < self.entries.len() / 4 => {
                some.push(index)
            }
            changes => *changes = Changes::All,
        }
        match self.entries.get_mut(index) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }
}

/// Where the element that was taken last is, as in `ui[0].children[2]`.
fn path(levels: &[Level]) -> String {
    let mut path = format!("ui[{}]", levels[0].taken - 1);
    for level in &levels[1..] {
        let _ = write!(path, ".children[{}]", level.taken - 1);
    }
    path
}

#[cold]
fn warn_not_finite(levels: &[Level], setting: &str, warnings: &mut Warnings) {
    let indices: Vec<usize> = levels.iter().map(|level| level.taken - 1).collect();
    warnings.warn("not-finite", FixedState::default().hash_one(&indices), || {
        let path = path(levels);
        format!(
            "{path} has a NaN or infinite value, so it and its children are left out. Check what \
             is passed to its `{setting}`."
        )
    });
}

#[cold]
fn warn_too_deep(root: usize, warnings: &mut Warnings) {
    warnings.warn("too-deep", FixedState::default().hash_one(("ui", root)), || {
        format!(
            "ui[{root}] nests past the limit of {MAX_DEPTH} levels, and what is deeper is left \
             out. Put elements side by side in one panel, not each inside the last."
        )
    });
}
