//! A UI that is laid out, for drawing it and for pointing at it. It lays out again only what changed.

use std::mem;
use std::ops::Range;

use glam::vec2;
use kineo_assets::Library;
use kineo_core::memory::sort::CompactSort;
use kineo_core::ui::widget::Widget;
use kineo_core::{Camera, Scene, Warnings};

use crate::layout::Layout;
use crate::layout::cameras::{self, Areas, Moment};
use crate::layout::item::Item;
use crate::layout::places::{Place, Shifts};
use crate::layout::resolve::Resolver;
use crate::layout::tree::{Changes, Tree};
use crate::text::Texts;

/// Past this many, changed subtrees are painted with all the rest.
const MOST_TOUCHED: usize = 16;

/// The room that a scroll bar takes, in logical pixels.
const GUTTER: f32 = 14.0;

/// The entries, items and places of one UI, at the same indices and in physical pixels.
#[derive(Default)]
pub struct Surface {
    pub tree: Tree,
    pub items: Vec<Item>,
    pub texts: Texts,
    /// How often `texts` has started afresh.
    pub texts_edition: u64,
    pub layout: Layout,
    pub areas: Areas,
    library_revision: u64,
    /// The Scene's, if the UI uses them.
    cameras: Vec<Camera>,
    pub(super) moment: Moment,
    pub places: Vec<Place>,
    /// The items by their layers, if any has one.
    pub(super) order: Vec<usize>,
    /// The items that are drawn over the rest, in painting order.
    pub(super) raised: Vec<usize>,
    /// What `places` are for. It is `None` while they are older than the layout.
    pub(super) shifts: Option<Shifts>,
    /// Changes when `places` or the items may have.
    pub revision: u64,
    /// Changes when the place of an element with an id may have.
    pub moves: u64,
    /// The subtrees that have changed since the Painter took this, if nothing else has.
    pub touched: Option<Vec<Range<usize>>>,
}

/// The scale that is used for one that is asked for.
pub fn usable(scale: f32) -> f32 {
    if scale.is_normal() && scale > 0.0 { scale.clamp(0.01, 100.0) } else { 1.0 }
}

impl Surface {
    /// The physical pixels of the window to a logical one.
    pub fn scale(&self) -> f32 {
        self.areas.window.scale
    }

    /// Takes the cameras of the Scene whose UI was read last, if that uses them.
    pub fn watch(&mut self, scene: &Scene, moment: impl FnOnce() -> Moment) {
        self.cameras.clear();
        if self.tree.uses_cameras {
            self.cameras.extend(cameras::of_scene(scene));
            let before = mem::replace(&mut self.moment, moment());
            self.shifts.take_if(|_| before != self.moment);
        }
    }

    /// Lays out what has changed. `place` has to follow.
    pub fn arrange(
        &mut self,
        size: (u32, u32),
        scale: f32,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let areas = Areas::new(vec2(size.0 as f32, size.1 as f32), usable(scale), &self.cameras);
        let is_alike = (mem::replace(&mut self.areas, areas) == self.areas)
            & (mem::replace(&mut self.library_revision, library.revision()) == library.revision());
        let updated = match mem::replace(&mut self.tree.changes, Changes::Some(Vec::new())) {
            Changes::Some(changed) if is_alike && changed.is_empty() => return,
            Changes::Some(changed) if is_alike => self.update(&changed, library, warnings),
            _ => None,
        };
        let Some(subtrees) = updated else {
            self.shifts = None;
            return self.lay_out(library, warnings);
        };
        if self.tree.uses_layers || !self.is_in_order() {
            self.shifts = None;
        }
        self.revision += 1;
        subtrees.iter().for_each(|subtree| self.place_again(subtree.clone()));
        self.touched.iter_mut().for_each(|touched| touched.extend(subtrees.iter().cloned()));
        self.touched.take_if(|touched| touched.len() > MOST_TOUCHED);
    }

    /// Whether the items are painted in the order of their indices.
    pub fn is_in_order(&self) -> bool {
        self.order.is_empty() && self.raised.is_empty()
    }

    fn lay_out(&mut self, library: &Library, warnings: &mut Warnings) {
        let Surface { tree, items, texts, layout, areas, .. } = self;
        self.texts_edition += u64::from(texts.follow(library));
        texts.start_paint();
        items.clear();
        let entries = tree.entries();
        Resolver { areas, library, texts, warnings }.resolve(entries, 0..entries.len(), items);
        layout.arrange(items, areas, texts);

        // Only a layout tells which areas need a bar, and a bar takes room from their children.
        let mut has_bars = false;
        for index in 0..items.len() {
            if items[index].scrolls && layout.overflow(index, items) > 0.0 {
                (items[index].gutter, has_bars) = ((GUTTER * areas.window.scale).round(), true);
            }
        }
        if has_bars {
            layout.arrange(items, areas, texts);
        }
    }

    /// Lays out again the smallest subtrees that hold some changed entries and keep their boxes, and
    /// lists them. It gives up where that is as much work as all, or a scroll bar might come or go.
    fn update(
        &mut self,
        changed: &[usize],
        library: &Library,
        warnings: &mut Warnings,
    ) -> Option<Vec<Range<usize>>> {
        let Surface { tree, items, texts, layout, areas, .. } = self;
        let mut budget = 2 * items.len();
        let mut subtree = |index: usize, items: &[Item]| {
            let range = tree.subtree(index);
            budget = budget.checked_sub(range.len())?;
            items[range.clone()].iter().all(|item| !item.scrolls).then_some(range)
        };
        let roots: Vec<_> = changed.iter().map(|&index| (index, items[index].frame)).collect();
        for &(index, before) in &roots {
            let range = subtree(index, items)?;
            Resolver { areas, library, texts, warnings }.resolve(tree.entries(), range, items);
            if items[index].frame.anchor.is_some() != before.anchor.is_some() {
                return None;
            }
        }
        let mut subtrees = Vec::new();
        for (index, before) in roots {
            let Item { frame, parent, .. } = items[index];
            let mut root =
                if frame == before || frame.anchor.is_some() { Some(index) } else { parent };
            let mut last = tree.subtree(index);
            while let Some(at) = root {
                last = subtree(at, items)?;
                let fits = layout.rearrange(last.clone(), items, areas, texts);
                root = items[at].parent.filter(|_| !fits);
            }
            subtrees.push(last);
        }
        texts.trim();
        // A parent is placed before its children.
        subtrees.compact_sort_by_key(|subtree| subtree.start);
        Some(subtrees)
    }

    pub fn widget(&self, index: usize) -> Option<&Widget> {
        self.tree.entries()[index].widget.as_ref()
    }

    /// An entry, its parent, and so on to its root.
    pub fn self_and_ancestors(&self, index: usize) -> impl Iterator<Item = usize> + '_ {
        std::iter::successors(Some(index), |&at| self.tree.entries()[at].parent)
    }
}
