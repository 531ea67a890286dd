//! What widgets look like: rounded boxes, in sizes that follow the font's.

use glam::{Vec2, Vec4, vec2};
use kineo_core::ui::widget::Kind;

use crate::layout::item::{Item, Visual};
use crate::layout::rect::Rect;
use crate::layout::surface::{FieldLayout, Surface};
use crate::widgets::slider::Slider;
use crate::widgets::state::WidgetState;

/// A box to draw.
#[derive(Clone, Copy)]
pub struct RoundedBox {
    pub rect: Rect,
    pub color: Vec4,
    pub radius: f32,
    pub border: f32,
    pub border_color: Vec4,
}

/// A box whose ends are half circles.
fn pill(rect: Rect, color: Vec4) -> RoundedBox {
    RoundedBox { rect, color, radius: f32::MAX, border: 0.0, border_color: Vec4::ZERO }
}

/// A disc on whole pixels, so that it stays round wherever it is.
fn knob(center: Vec2, size: f32, color: Vec4) -> RoundedBox {
    pill(Rect::new((center - size / 2.0).round(), Vec2::splat(size)), color)
}

/// Mixes square roots, which are near to what the eye sees: the same share then shows as well on
/// a dark colour as on a light one.
fn mix(from: Vec4, to: Vec4, share: f32) -> Vec4 {
    let from = if from.w > 0.0 { from } else { to.with_w(0.0) };
    let mixed = from.map(f32::sqrt).lerp(to.map(f32::sqrt), share);
    mixed * mixed
}

/// Gives `add` an item's own box, as the WidgetState changes it, and then the boxes of its control.
pub fn widget_boxes(
    surface: &Surface,
    index: usize,
    mut own: RoundedBox,
    state: &WidgetState,
    field: Option<FieldLayout>,
    mut add: impl FnMut(RoundedBox),
) {
    let item = &surface.items[index];
    if let Some(control) = surface.widget(index).filter(|it| it.kind.is_touch_control()) {
        return touch_boxes(item, &control.kind, own, state.touched.get(&control.id), add);
    }
    if let Some(id) = surface.widget(index).map(|widget| Some(widget.id)) {
        let (is_hovered, is_pressed) = (state.hover == id, state.pressed == id);
        if state.focus == id {
            (own.border, own.border_color) = ((2.0 * surface.scale).round().max(1.0), item.accent);
        }
        if !item.scrolls {
            let lit =
                if is_pressed && is_hovered { 0.3 } else { f32::from(state.focus == id) * 0.14 };
            own.color = mix(
                mix(own.color, item.accent, lit),
                item.text_color,
                f32::from(is_hovered) * 0.08,
            );
        }
        add(own);
        if let Some((groove, thumb)) = surface.bar(index) {
            add(pill(groove, item.text_color.with_w(item.text_color.w * 0.04)));
            add(pill(
                thumb,
                if is_pressed {
                    item.accent
                } else {
                    item.text_color.with_w(item.text_color.w * 0.3)
                },
            ));
        }
        return;
    }
    add(own);
    let Some((owner, widget)) = item.parent.and_then(|at| Some((at, surface.widget(at)?))) else {
        return;
    };
    let (rect, fill) = (own.rect.snapped(), surface.items[owner].background);
    let groove = mix(fill, item.text_color, 0.25);
    match (&item.visual, &widget.kind) {
        (Visual::Switch, &Kind::Toggle(on)) => {
            add(pill(rect, if on { item.accent } else { groove }));
            let height = rect.size().y;
            let x = if on { rect.max.x - height / 2.0 } else { rect.min.x + height / 2.0 };
            add(knob(
                rect.center().with_x(x),
                height - 2.0 * (height / 8.0).round(),
                item.text_color,
            ));
        }
        (Visual::Track, kind) => {
            let ((from, to), height) = (surface.travel(index), rect.size().y);
            let x = from + (to - from) * Slider::of(kind).map_or(0.0, |it| it.fraction() as f32);
            let rail = rect.shrunk(vec2(0.0, (height * 0.375).round()));
            add(pill(rail, groove));
            add(pill(rail.between(rail.min.x, x), item.accent));
            add(knob(
                rect.center().with_x(x),
                height - 2.0 * (height / 12.0).round(),
                item.text_color,
            ));
        }
        _ => field.into_iter().for_each(|field| field_boxes(item, rect, fill, field, &mut add)),
    }
}

fn touch_boxes(
    item: &Item,
    kind: &Kind,
    own: RoundedBox,
    pushed: Option<&Vec2>,
    mut add: impl FnMut(RoundedBox),
) {
    let lit = |color: Vec4| pushed.map_or(color, |_| item.accent.with_w(item.accent.w * 0.6));
    if !matches!(kind, Kind::TouchStick(_)) {
        return add(RoundedBox { color: lit(own.color), ..own });
    }
    let (size, pushed) = (own.rect.size().min_element(), pushed.copied().unwrap_or_default());
    let center = own.rect.center() + pushed * vec2(1.0, -1.0) * size * 0.28;
    add(own);
    add(knob(center, (size * 0.42).round(), lit(item.text_color.with_w(item.text_color.w * 0.4))));
}

fn field_boxes(
    item: &Item,
    rect: Rect,
    fill: Vec4,
    field: FieldLayout,
    mut add: impl FnMut(RoundedBox),
) {
    // The well reaches into the widget's padding, so that the row is as high as the others.
    let out = Vec2::Y * (item.em * 0.15).round();
    add(RoundedBox {
        radius: item.em * 0.25,
        border: (item.em / 20.0).round().max(1.0),
        border_color: mix(fill, item.text_color, 0.25),
        ..pill(Rect { min: rect.min - out, max: rect.max + out }, (fill * 0.4).with_w(fill.w))
    });
    let Some([head, tail]) = field.caret else { return };
    let selection = rect.between(head.min(tail), head.max(tail)).within(field.window);
    add(RoundedBox { radius: 0.0, ..pill(selection, item.accent.with_w(item.accent.w * 0.35)) });
    let (left, width) = (head.round(), (item.em / 12.0).round().max(1.0));
    add(RoundedBox { radius: 0.0, ..pill(rect.between(left, left + width), item.accent) });
}
