//! Has taffy share out the room inside one panel.

use std::iter::Copied;
use std::slice;

use glam::{Vec2, vec2};
use kineo_core::Align;
use taffy::{
    AlignContent, AlignItems, AvailableSpace, Dimension, FlexDirection, FlexWrap, JustifyContent,
    LayoutFlexboxContainer, LayoutInput, LayoutOutput, LayoutPartialTree, LengthPercentage,
    LengthPercentageAuto, Line, NodeId, RequestedAxis, RunMode, Size, SizingMode, Style,
    TraversePartialTree, compute_flexbox_layout,
};

use super::item::{Flow, Item};
use super::rect::Sides;
use super::{ItemLayout, Solver};

impl Solver<'_> {
    /// Has taffy place an item's children, or measure them if its height is not known.
    pub(super) fn flex(&mut self, index: usize, width: f32, height: Option<f32>) -> Size<f32> {
        let input = LayoutInput {
            run_mode: height.map_or(RunMode::ComputeSize, |_| RunMode::PerformLayout),
            sizing_mode: SizingMode::ContentSize,
            axis: if height.is_some() { RequestedAxis::Both } else { RequestedAxis::Vertical },
            known_dimensions: Size { width: Some(width), height },
            known_dimensions_are_definite: Size { width: true, height: true },
            parent_size: Size::NONE,
            available_space: Size {
                width: AvailableSpace::Definite(width),
                height: AvailableSpace::MaxContent,
            },
            vertical_margins_are_collapsible: Line::FALSE,
        };
        compute_flexbox_layout(self, index.into(), input).size
    }
}

fn sides<T>(Sides { before, after }: Sides, length: fn(f32) -> T) -> taffy::Rect<T> {
    taffy::Rect {
        left: length(before.x),
        right: length(after.x),
        top: length(before.y),
        bottom: length(after.y),
    }
}

impl TraversePartialTree for Solver<'_> {
    type ChildIter<'a>
        = Copied<slice::Iter<'a, NodeId>>
    where
        Self: 'a;

    fn child_ids(&self, parent: NodeId) -> Self::ChildIter<'_> {
        self.layout.children(parent.into()).iter().copied()
    }

    fn child_count(&self, parent: NodeId) -> usize {
        self.layout.children(parent.into()).len()
    }

    fn get_child_id(&self, parent: NodeId, index: usize) -> NodeId {
        self.layout.children(parent.into())[index]
    }
}

impl LayoutPartialTree for Solver<'_> {
    type CoreContainerStyle<'a>
        = Style
    where
        Self: 'a;
    type CustomIdent = String;

    fn get_core_container_style(&self, node: NodeId) -> Style {
        self.get_flexbox_container_style(node)
    }

    fn set_unrounded_layout(&mut self, node: NodeId, layout: &taffy::Layout) {
        let index = usize::from(node);
        let origin = self.items[index].parent.map_or(Vec2::ZERO, |at| self.layout.rect(at).min);
        let slot = &mut self.layout.slots[index];
        slot.corner = origin + vec2(layout.location.x, layout.location.y);
        slot.size = vec2(layout.size.width, layout.size.height);
    }

    /// Answers from what `arrange` has found so far, and never descends.
    fn compute_child_layout(&mut self, node: NodeId, input: LayoutInput) -> LayoutOutput {
        let ItemLayout { widths, own_height, .. } = self.layout.slots[usize::from(node)];
        let width = input.known_dimensions.width.unwrap_or(match input.available_space.width {
            AvailableSpace::Definite(room) => widths.fit(room),
            AvailableSpace::MinContent => widths.wrapped,
            AvailableSpace::MaxContent => widths.full,
        });
        let height = input.known_dimensions.height.unwrap_or(own_height);
        LayoutOutput::from_outer_size(Size { width, height })
    }
}

impl LayoutFlexboxContainer for Solver<'_> {
    type FlexboxContainerStyle<'a>
        = Style
    where
        Self: 'a;
    type FlexboxItemStyle<'a>
        = Style
    where
        Self: 'a;

    fn get_flexbox_container_style(&self, node: NodeId) -> Style {
        let item = &self.items[usize::from(node)];
        let gap = LengthPercentage::length(item.gap);
        Style {
            flex_direction: if item.flow == Flow::Column {
                FlexDirection::Column
            } else {
                FlexDirection::Row
            },
            flex_wrap: if item.flow == Flow::Wrap { FlexWrap::Wrap } else { FlexWrap::NoWrap },
            align_content: if item.flow == Flow::Wrap {
                AlignContent::START
            } else {
                AlignContent::STRETCH
            },
            padding: taffy::Rect {
                right: LengthPercentage::length(item.frame.inset.after.x + item.gutter),
                ..sides(item.frame.inset, LengthPercentage::length)
            },
            gap: Size { width: gap, height: gap },
            align_items: match item.align {
                Align::Center => AlignItems::CENTER,
                Align::End => AlignItems::END,
                Align::Fill => AlignItems::STRETCH,
                _ => AlignItems::START,
            },
            justify_content: match item.justify {
                // What overflowed above its top could not be scrolled to.
                _ if item.gutter > 0.0 => JustifyContent::START,
                Align::Center => JustifyContent::CENTER,
                Align::End => JustifyContent::END,
                Align::Fill => JustifyContent::SPACE_BETWEEN,
                _ => JustifyContent::START,
            },
            ..Style::DEFAULT
        }
    }

    fn get_flexbox_child_style(&self, node: NodeId) -> Style {
        let Item { frame, parent, .. } = &self.items[usize::from(node)];
        let widths = self.layout.slots[usize::from(node)].widths;
        let in_row = parent.is_some_and(|parent| self.items[parent].flow != Flow::Column);
        let dimension = |side: Option<f32>, share: Option<f32>| {
            side.map(Dimension::length)
                .or(share.map(Dimension::percent))
                .unwrap_or(Dimension::auto())
        };
        let (auto, length) = (LengthPercentageAuto::auto(), LengthPercentageAuto::length);
        let least = if in_row { widths.wrapped } else { widths.least };
        Style {
            size: Size {
                width: dimension(frame.width.map(|_| widths.full), frame.width_share),
                height: dimension(frame.height, frame.height_share),
            },
            min_size: Size {
                width: length(frame.width_share.map_or(least, |_| frame.min_size.x)),
                height: length(frame.min_size.y),
            },
            max_size: Size {
                width: frame.max_width.map_or(auto, length),
                height: frame.max_height.map_or(auto, length),
            },
            margin: sides(frame.margin, length),
            padding: sides(frame.inset, LengthPercentage::length),
            flex_grow: frame.grow,
            // Text can give up width by wrapping, and only a scroll area can give up height.
            flex_shrink: if in_row || frame.can_shrink { 1.0 } else { 0.0 },
            ..Style::DEFAULT
        }
    }
}
