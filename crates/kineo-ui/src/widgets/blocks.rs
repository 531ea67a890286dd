//! The widgets that can have the focus, as columns and rows within one another.
//!
//! A direction leads to the next block of the innermost column or row that runs that way. So a
//! list is walked row by row wherever its widgets stand, and every widget can be reached.

use glam::Vec2;
use kineo_core::memory::sort::CompactSort;
use kineo_core::ui::widget::Kind;

use super::registry::{Member, Registry};
use crate::layout::item::Flow;
use crate::layout::rect::Rect;
use crate::layout::surface::Surface;

/// The axes, as indices of a `Vec2`.
const X: usize = 0;
const Y: usize = 1;

/// Neighbours may overlap by a rounding error, in physical pixels.
pub const OVERLAP: f32 = 1.0;

/// How often anchored elements are cut into columns and rows, one within another.
const MOST_CUTS: u32 = 16;

struct Block {
    /// The widget that it is, if it is no column or row.
    stop: Option<Member>,
    /// In their order along `axis`.
    children: Vec<usize>,
    axis: usize,
    parent: Option<usize>,
    /// Around its widgets as they are laid out, and as they are scrolled.
    laid: Rect,
    shown: Rect,
    /// Whether Left, and whether Right, leads out of it from any of its widgets.
    has_exit: [bool; 2],
    /// Whether it is a row that Left and Right cannot cross, as a slider or the like keeps them
    /// for itself. Up and Down then go through it in order.
    is_blocked: bool,
}

impl Block {
    fn runs_along(&self, axis: usize) -> bool {
        self.axis == axis || self.is_blocked
    }
}

/// One of the four directions.
#[derive(Clone, Copy)]
struct Direction {
    axis: usize,
    forwards: bool,
}

impl From<Vec2> for Direction {
    fn from(direction: Vec2) -> Direction {
        Direction {
            axis: if direction.x == 0.0 { Y } else { X },
            forwards: direction.element_sum() > 0.0,
        }
    }
}

/// Each block comes after its children.
pub struct Blocks(Vec<Block>);

impl Blocks {
    pub fn of(surface: &Surface, registry: &Registry) -> Blocks {
        let mut blocks = Blocks(Vec::new());
        // For each item: the blocks of its children that it lays out, and of the anchored ones.
        let mut inside = vec![[Vec::new(), Vec::new()]; surface.items.len()];
        let mut roots = Vec::new();
        for (index, item) in surface.items.iter().enumerate().rev() {
            let [mut in_line, mut free] = std::mem::take(&mut inside[index]);
            let shown = surface.places[index].rect;
            let laid = if item.float.is_some() { shown } else { surface.layout.rect(index) };
            in_line.reverse();
            free.extend(match item.flow {
                Flow::Row => blocks.line(in_line, X),
                Flow::Column => blocks.line(in_line, Y),
                Flow::Wrap | Flow::Grid(_) => blocks.cut(in_line, MOST_CUTS),
            });
            if let Some(member) = registry.at(index).filter(|member| member.is_focusable) {
                let keeps_sideways = surface.widget(index).is_some_and(|it| {
                    matches!(
                        it.kind,
                        Kind::Slider { .. } | Kind::Choice { .. } | Kind::TextField { .. }
                    )
                });
                free.push(blocks.0.len());
                blocks.0.push(Block {
                    stop: Some(member),
                    children: Vec::new(),
                    axis: Y,
                    parent: None,
                    laid,
                    shown,
                    has_exit: [!keeps_sideways; 2],
                    is_blocked: false,
                });
            }
            free.reverse();
            let Some(block) = blocks.cut(free, MOST_CUTS) else { continue };
            if surface.reach(index) > 0.0 {
                (blocks.0[block].laid, blocks.0[block].shown) = (laid, shown);
            }
            match item.parent {
                Some(parent) => {
                    inside[parent][usize::from(item.frame.anchor.is_some())].push(block)
                }
                None => roots.push(block),
            }
        }
        roots.reverse();
        blocks.cut(roots, MOST_CUTS);
        blocks
    }

    /// A column or a row of these, unless there are fewer than two.
    fn line(&mut self, children: Vec<usize>, axis: usize) -> Option<usize> {
        let [first, .., last] = children[..] else { return children.first().copied() };
        let (own, all) = (self.0.len(), || children.iter().map(|child| &self.0[*child]));
        let has_exit = match axis {
            X => [self.0[first].has_exit[0], self.0[last].has_exit[1]],
            _ => [0, 1].map(|side| all().any(|child| child.has_exit[side])),
        };
        let is_stuck = |(left, right): (&Block, &Block)| !left.has_exit[1] || !right.has_exit[0];
        let is_blocked = axis == X && all().zip(all().skip(1)).any(is_stuck);
        let laid = all().map(|child| child.laid).reduce(Rect::around)?;
        let shown = all().map(|child| child.shown).reduce(Rect::around)?;
        children.iter().for_each(|child| self.0[*child].parent = Some(own));
        let (stop, parent) = (None, None);
        self.0.push(Block { stop, children, axis, parent, laid, shown, has_exit, is_blocked });
        Some(own)
    }

    /// One block of some that may stand anywhere. It cuts them apart along the gaps that run right
    /// across them; those that no such gap parts, as in a hand of cards, are one line along the way that
    /// they are spread.
    fn cut(&mut self, mut blocks: Vec<usize>, cuts: u32) -> Option<usize> {
        if blocks.len() < 2 {
            return blocks.pop();
        }
        for axis in [Y, X].into_iter().filter(|_| cuts > 0) {
            let (mut bands, mut end) = (Vec::<Vec<usize>>::new(), f32::MIN);
            for block in self.sorted(blocks.clone(), axis) {
                let Rect { min, max } = self.0[block].laid;
                match bands.last_mut() {
                    Some(band) if min[axis] < end - OVERLAP => band.push(block),
                    _ => bands.push(vec![block]),
                }
                end = end.max(max[axis]);
            }
            if bands.len() > 1 {
                let bands = bands.into_iter().filter_map(|band| self.cut(band, cuts - 1)).collect();
                return self.line(bands, axis);
            }
        }
        let centers = blocks.iter().map(|block| self.0[*block].laid.center());
        let spread = centers.map(|it| Rect::new(it, Vec2::ZERO)).reduce(Rect::around)?.size();
        let axis = if spread.x > spread.y { X } else { Y };
        self.line(self.sorted(blocks, axis), axis)
    }

    fn sorted(&self, mut blocks: Vec<usize>, axis: usize) -> Vec<usize> {
        blocks.compact_sort_by(|a, b| {
            self.0[*a].laid.min[axis].total_cmp(&self.0[*b].laid.min[axis])
        });
        blocks
    }

    /// A widget's block, and those around it.
    fn self_and_ancestors(&self, member: Member) -> impl Iterator<Item = usize> {
        let own = self.0.iter().position(|block| block.stop == Some(member));
        std::iter::successors(own, |at| self.0[*at].parent)
    }

    /// The widget after `from` along `direction`, if a column or row that it is in goes on.
    pub fn next(&self, from: Member, direction: Vec2) -> Option<Member> {
        let (direction, mut aim) =
            (Direction::from(direction), self.0[self.self_and_ancestors(from).next()?].shown);
        for at in self.self_and_ancestors(from) {
            aim = aim.moved_into(self.0[at].shown);
            let parent = &self.0[self.0[at].parent?];
            let place = parent.children.iter().position(|child| *child == at)?;
            let place = if direction.forwards { place + 1 } else { place.wrapping_sub(1) };
            if let Some(next) =
                parent.children.get(place).filter(|_| parent.runs_along(direction.axis))
            {
                return self.enter(*next, direction, aim);
            }
        }
        None
    }

    /// Whether Up and Down lead sideways from this widget, in the end.
    pub fn is_in_blocked_row(&self, member: Member) -> bool {
        self.self_and_ancestors(member).any(|at| self.0[at].is_blocked)
    }

    /// The first widget along `direction`, as nearly in line with `from` as may be.
    pub fn first(&self, from: Member, direction: Vec2) -> Option<Member> {
        let aim =
            self.self_and_ancestors(from).map(|at| self.0[at].shown).reduce(Rect::moved_into)?;
        self.enter(self.self_and_ancestors(from).last()?, direction.into(), aim)
    }

    fn enter(&self, mut at: usize, direction: Direction, mut aim: Rect) -> Option<Member> {
        while self.0[at].stop.is_none() {
            let (block, across) = (&self.0[at], 1 - direction.axis);
            aim = aim.moved_into(block.shown);
            // Of two that are both in line, the one that starts where the aim does is nearer.
            let distance = |child: &usize| {
                let Rect { min, max } = self.0[*child].shown;
                let gap = (min - aim.max).max(aim.min - max)[across];
                (gap + OVERLAP).max(0.0) + (min - aim.min)[across].abs() / 1024.0
            };
            at = *match (block.runs_along(direction.axis), direction.forwards) {
                (true, true) => block.children.first(),
                (true, false) => block.children.last(),
                _ => block.children.iter().min_by(|a, b| distance(a).total_cmp(&distance(b))),
            }?;
        }
        self.0[at].stop
    }
}
