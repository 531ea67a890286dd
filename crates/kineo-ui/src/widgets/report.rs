//! What `step` is told of the layout: where the elements with ids are, and which rows are in view.

use std::mem;
use std::ops::Range;
use std::sync::Arc;

use kineo_core::ui::event::Places;
use kineo_core::{Bounds2d, Id};

use super::Widgets;
use crate::layout::surface::Surface;
use crate::layout::tree::is_named;

#[derive(Default)]
pub struct Report {
    /// The Surface's, when this was made.
    revision: u64,
    /// Its `moves`, unless the members have changed since.
    pub moves: Option<u64>,
    pub places: Places,
    /// The same in painting order, which is quicker to compare, and a buffer for the next.
    listed: [Vec<(Id, Bounds2d)>; 2],
    pub rows: Vec<(Id, Range<usize>)>,
}

impl Report {
    pub fn is_older_than(&self, surface: &Surface) -> bool {
        self.revision != surface.revision
    }
}

impl Widgets {
    /// Brings the Report up to date. The UI must be laid out.
    pub(super) fn survey(&mut self) {
        let Widgets { surface, registry, report, scale, .. } = self;
        report.revision = surface.revision;
        if report.moves.replace(surface.moves) == Some(surface.moves) {
            return;
        }
        let rows = |&index: &usize| surface.tree.id(index).zip(surface.rows_in_view(index));
        report.rows = registry.lists.iter().filter_map(rows).collect();

        let [before, now] = &mut report.listed;
        now.clear();
        let members = if registry.has_menus { registry.members() } else { &[] };
        now.extend(members.iter().filter(|member| is_named(member.id)).filter_map(|member| {
            let place = &surface.places[member.index];
            let rect = place.seen().map(|_| place.rect.snapped())?;
            Some((member.id, Bounds2d { min: rect.min / *scale, max: rect.max / *scale }))
        }));
        if now != before {
            // Of two with one id, the first counts.
            report.places =
                (!now.is_empty()).then(|| Arc::new(now.iter().rev().copied().collect()));
            mem::swap(now, before);
        }
    }
}
