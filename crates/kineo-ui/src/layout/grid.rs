//! Lays out a grid: each column as wide as its widest cell, and each row as high as its highest.

use glam::{Vec2, vec2};
use kineo_core::Align;

use super::item::MAX_LENGTH;
use super::rect::Sides;
use super::{Solver, Widths};

impl Solver<'_> {
    /// The widths that each column can have. A grid with few children keeps its empty columns, so that
    /// a cell does not change as others come.
    pub(super) fn columns(&self, index: usize, columns: usize) -> Vec<Widths> {
        let children = self.layout.children(index);
        let cells =
            |column| children.iter().skip(column).step_by(columns).map(|it| self.outer_widths(*it));
        let mut widths: Vec<_> =
            (0..columns.min(children.len())).map(|it| Widths::widest(cells(it))).collect();
        let widest = Widths::widest(widths.iter().copied());
        widths.resize(columns.min(children.len() + MOST_EMPTY_COLUMNS), widest);
        widths
    }

    fn rows(&self, index: usize, columns: usize) -> Vec<f32> {
        let outer = |&child: &taffy::NodeId| {
            let child = usize::from(child);
            self.layout.slots[child].own_height + self.items[child].frame.margin.sum().y
        };
        let rows = self.layout.children(index).chunks(columns);
        rows.map(|row| row.iter().map(outer).fold(0.0, f32::max)).collect()
    }

    pub(super) fn grid_height(&self, index: usize, columns: usize) -> f32 {
        let (item, rows) = (&self.items[index], self.rows(index, columns));
        rows.iter().sum::<f32>() + item.gap * (rows.len() - 1) as f32 + item.frame.inset.sum().y
    }

    pub(super) fn place_cells(&mut self, index: usize, columns: usize) {
        let item = &self.items[index];
        let inside = self.layout.rect(index).inside(item.frame.inset);
        let (widths, mut heights) = (self.columns(index, columns), self.rows(index, columns));

        // Columns share what is left over equally, and give up width by how far they can wrap.
        let all = Widths::in_line(widths.iter().copied(), item.gap);
        let spare = inside.size().x - all.full;
        let squeeze = (-spare / (all.full - all.wrapped).max(1.0)).clamp(0.0, 1.0);
        let share = spare.max(0.0) / widths.len() as f32;
        let widths: Vec<_> =
            widths.iter().map(|it| it.full + share - (it.full - it.wrapped) * squeeze).collect();
        let spare = self.layout.size(index).y - self.grid_height(index, columns);
        let share = spare.max(0.0) / heights.len() as f32;
        heights.iter_mut().for_each(|height| *height += share);

        let mut corner = inside.min;
        for at in 0..self.layout.children(index).len() {
            let (column, row) = (at % columns, at / columns);
            if column == 0 && row > 0 {
                corner = vec2(inside.min.x, corner.y + heights[row - 1] + item.gap);
            }
            let child = self.layout.children(index)[at].into();
            self.place_in_cell(child, corner, vec2(widths[column], heights[row]), item.align);
            corner.x += widths[column] + item.gap;
        }
    }

    fn place_in_cell(&mut self, index: usize, corner: Vec2, cell: Vec2, align: Align) {
        let (frame, slot) = (&self.items[index].frame, &mut self.layout.slots[index]);
        let Sides { before, after } = frame.margin;
        let (room, stretches) = (cell - before - after, align == Align::Fill);
        let side = |fixed: Option<f32>, share: Option<f32>, axis: usize| match share {
            Some(share) => Some((share * cell[axis]).min(MAX_LENGTH)),
            None => (stretches && fixed.is_none()).then_some(room[axis]),
        };
        let width = side(frame.width, frame.width_share, 0).map(|it| frame.bound_width(it));
        let height = side(frame.height, frame.height_share, 1).map(|it| frame.bound_height(it));
        slot.size =
            vec2(width.unwrap_or(slot.widths.fit(room.x)), height.unwrap_or(slot.own_height));
        let share = match align {
            Align::Center => 0.5,
            Align::End => 1.0,
            _ => 0.0,
        };
        slot.corner = corner + before + (room - slot.size) * share;
    }
}

/// A bound on the memory that an absurd number of columns takes.
const MOST_EMPTY_COLUMNS: usize = 1024;
