//! Cuts an outline into patches: rectangles, each with the few edges that its pixels need.
//!
//! The shader adds up the signed area that each edge has to its right in a pixel, as font
//! rasterisers do. So nothing is triangulated, the rim is exact, and no pixel is painted twice.
//! Edges wholly to the left of a patch count only by the heights of their ends. Those cancel along
//! a chain, which leaves a winding number and a few steps in it.

use glam::{IVec2, Vec2, ivec2, vec2};

use super::draw_list::{EdgeRow, MOST_EDGE_ROWS};
use super::view::Rect;

/// The side of a patch, in pixels, unless there would be more than `MOST_ACROSS` in a row.
const SIDE: f32 = 32.0;
const MOST_ACROSS: f32 = 256.0;

/// The part of an edge that lies in one row of patches.
#[derive(Clone, Copy)]
struct Span {
    row: i32,
    first: i32,
    last: i32,
    edge: [Vec2; 2],
}

/// Makes patches, and keeps their buffers.
#[derive(Default)]
pub struct Patches {
    spans: Vec<Span>,
    active: Vec<Span>,
    /// The heights at which the winding number changes at the left of a patch, and by how much.
    steps: Vec<(f32, i32)>,
}

/// The patches that cover a rectangle.
struct PatchGrid {
    rect: Rect,
    side: f32,
    /// How far outside a patch an edge may still touch its pixels.
    margin: f32,
    size: IVec2,
}

impl PatchGrid {
    fn corner(&self, patch: IVec2) -> Vec2 {
        (self.rect.min + patch.as_vec2() * self.side).min(self.rect.max)
    }

    fn patch_at(&self, point: Vec2) -> IVec2 {
        ((point - self.rect.min) / self.side).floor().as_ivec2().clamp(IVec2::NEG_ONE, self.size)
    }

    fn heights(&self, row: i32) -> (f32, f32) {
        (self.corner(ivec2(0, row)).y - self.margin, self.corner(ivec2(0, row + 1)).y + self.margin)
    }

    fn spans(&self, edge @ [a, b]: [Vec2; 2]) -> impl Iterator<Item = Span> {
        let rows = self.patch_at(a.min(b) - self.margin).y.max(0)
            ..=self.patch_at(a.max(b) + self.margin).y.min(self.size.y - 1);
        rows.map(move |row| {
            let at_height = |y: f32| a.lerp(b, ((y - a.y) / (b.y - a.y)).clamp(0.0, 1.0));
            let [from, to] = <[f32; 2]>::from(self.heights(row)).map(at_height);
            let first = self.patch_at(from.min(to) - self.margin).x;
            Span { row, first, last: self.patch_at(from.max(to) + self.margin).x, edge }
        })
    }
}

impl Patches {
    /// Adds to `table` the patches of what `edges` wind around within `rect`, and gives `add` the
    /// row at which each starts. Returns whether there was room for them all.
    ///
    /// A patch is its rectangle; its winding number, its count of edges and the most that a pixel's
    /// side may be; and then those edges.
    pub fn cut(
        &mut self,
        edges: &[[Vec2; 2]],
        rect: Rect,
        pixel: f32,
        table: &mut Vec<EdgeRow>,
        mut add: impl FnMut(u32),
    ) -> bool {
        let extent = rect.max - rect.min;
        let side = (SIDE * pixel).max(extent.max_element() / MOST_ACROSS);
        let size = (extent / side).ceil().as_ivec2();
        if !extent.is_finite() || size.min_element() < 1 {
            return true;
        }
        let grid = PatchGrid { rect, side, margin: side / SIDE, size };
        let Patches { spans, active, steps } = self;
        spans.clear();
        let slanted = edges.iter().filter(|[a, b]| a.y != b.y && (*a - *b).is_finite());
        spans.extend(slanted.flat_map(|edge| grid.spans(*edge)).take(MOST_EDGE_ROWS));
        if spans.len() == MOST_EDGE_ROWS {
            return false;
        }
        spans.sort_unstable_by_key(|span| (span.row, span.first));

        for mut waiting in spans.chunk_by(|a, b| a.row == b.row) {
            let (row, mut column, mut winding) = (waiting[0].row, 0, 0);
            let (bottom, top) = grid.heights(row);
            active.clear();
            steps.clear();
            while column < size.x {
                let (reached, rest) =
                    waiting.split_at(waiting.partition_point(|span| span.first <= column));
                waiting = rest;
                active.extend_from_slice(reached);
                for Span { edge: [from, to], .. } in active.extract_if(.., |it| it.last < column) {
                    for (y, change) in [(from.y, 1), (to.y, -1)] {
                        winding += if y <= bottom { change } else { 0 };
                        steps.extend((bottom < y && y < top).then_some((y, change)));
                    }
                }
                cancel(steps);

                let next_edge = waiting.first().map_or(size.x, |span| span.first);
                let end = if active.is_empty() { next_edge } else { column + 1 };
                let (min, max) =
                    (grid.corner(ivec2(column, row)), grid.corner(ivec2(end, row + 1)));
                column = end;
                if winding == 0 && active.is_empty() && steps.is_empty() {
                    continue;
                }
                let start = table.len();
                table.extend([bytemuck::cast::<_, EdgeRow>([min, max]), [0.0; 4]]);
                table.extend(active.iter().map(|span| bytemuck::cast::<_, EdgeRow>(span.edge)));
                for &(y, change) in steps.iter() {
                    let (low, high) = (vec2(min.x - side, y), vec2(min.x - side, top + side));
                    let edge: EdgeRow =
                        bytemuck::cast(if change > 0 { [low, high] } else { [high, low] });
                    table.extend(std::iter::repeat_n(edge, change.unsigned_abs() as usize));
                }
                if table.len() > MOST_EDGE_ROWS {
                    table.truncate(start);
                    return false;
                }
                let count = table.len() - start - 2;
                table[start + 1] = [winding as f32, count as f32, 2.0 * grid.margin, 0.0];
                add(start as u32);
            }
        }
        true
    }
}

/// Adds up the steps that are at one height.
fn cancel(steps: &mut Vec<(f32, i32)>) {
    steps.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    steps.dedup_by(|next, kept| {
        let is_level = next.0 == kept.0;
        kept.1 += if is_level { next.1 } else { 0 };
        is_level
    });
    steps.retain(|step| step.1 != 0);
}
