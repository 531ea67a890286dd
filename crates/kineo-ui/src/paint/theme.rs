//! What widgets look like: rounded boxes in sizes that follow the font's, or else a theme's skins.

use glam::{Vec2, Vec4, vec2};
use kineo_assets::Library;
use kineo_core::ui::widget::Kind;
use kineo_core::{Id, Skin, ThemePart};

use crate::layout::field::FieldLayout;
use crate::layout::item::{Item, Visual};
use crate::layout::patch::Patch;
use crate::layout::rect::Rect;
use crate::layout::surface::Surface;
use crate::widgets::slider::Slider;
use crate::widgets::state::WidgetState;

/// What multiplies a widget's skin under the pointer, and while it is pressed.
const LIGHTER: f32 = 1.35;
const DARKER: f32 = 0.65;

/// A box to draw.
#[derive(Clone, Copy)]
pub struct RoundedBox<'a> {
    pub rect: Rect,
    /// With a skin, what multiplies that.
    pub color: Vec4,
    pub radius: f32,
    pub border: f32,
    pub border_color: Vec4,
    pub skin: Option<&'a Skin>,
}

impl<'a> RoundedBox<'a> {
    fn or_skin(self, skin: Option<&'a Skin>, item: &Item) -> RoundedBox<'a> {
        skin.map_or(self, |_| RoundedBox { skin, color: item.tint, ..self })
    }

    /// With the theme's skin for a part, in place of its colour and border.
    fn or_part(self, part: ThemePart, item: &'a Item) -> RoundedBox<'a> {
        let skin = item.skin(part);
        RoundedBox { border: skin.map_or(self.border, |_| 0.0), ..self }.or_skin(skin, item)
    }

    fn square(self) -> RoundedBox<'a> {
        RoundedBox { radius: 0.0, ..self }
    }
}

/// A box whose ends are half circles.
fn pill<'a>(rect: Rect, color: Vec4) -> RoundedBox<'a> {
    RoundedBox { rect, color, radius: f32::MAX, border: 0.0, border_color: Vec4::ZERO, skin: None }
}

/// On whole pixels, so that a disc stays round wherever it is.
fn knob<'a>(center: Vec2, size: Vec2, color: Vec4) -> RoundedBox<'a> {
    pill(Rect::new((center - size / 2.0).round(), size), color)
}

fn faded(color: Vec4, share: f32) -> Vec4 {
    color.with_w(color.w * share)
}

/// Mixes square roots, which are near to what the eye sees: the same share then shows as well on
/// a dark colour as on a light one.
fn mix(from: Vec4, to: Vec4, share: f32) -> Vec4 {
    let from = if from.w > 0.0 { from } else { to.with_w(0.0) };
    let mixed = from.map(f32::sqrt).lerp(to.map(f32::sqrt), share);
    mixed * mixed
}

type Add<'a, 'b> = &'b mut dyn FnMut(RoundedBox<'a>);

pub struct Looks<'a> {
    pub surface: &'a Surface,
    pub state: &'a WidgetState,
    pub library: &'a Library,
}

impl<'a> Looks<'a> {
    fn own_box(&self, index: usize) -> RoundedBox<'a> {
        let (item, rect) = (&self.surface.items[index], self.surface.places[index].rect);
        let Item { background: color, radius, border, border_color, .. } = *item;
        let own = self.surface.tree.entries()[index].rare.as_ref().and_then(|it| it.skin.as_ref());
        let skin = own.or_else(|| item.skin(item.theme_part?));
        RoundedBox { rect, color, radius, border, border_color, skin: None }.or_skin(skin, item)
    }

    fn patch(&self, part: ThemePart, item: &Item) -> Option<Patch> {
        Some(Patch::of(item.skin(part)?, item.scale, self.library))
    }

    fn focus_width(&self) -> f32 {
        (2.0 * self.surface.scale()).round().max(1.0)
    }

    /// Whether an item's own border marks the focus, as that of a widget without a skin does.
    fn marks_itself(&self, index: usize, kind: &Kind) -> bool {
        let has_ring = self.surface.items[index].skin(ThemePart::Focus).is_some();
        !has_ring && *kind != Kind::Area && self.own_box(index).skin.is_none()
    }

    /// What is drawn over an item and its children, if it has the focus or a drop would land on it.
    pub fn ring(&self, index: usize) -> Option<RoundedBox<'a>> {
        let (id, item) = (self.surface.tree.id(index), &self.surface.items[index]);
        let kind = &self.surface.widget(index)?.kind;
        // With a mouse, a frame on a card or a slot would look like a choice that the player had made.
        let shows_focus =
            || !(self.marks_itself(index, kind) || self.state.is_pointing && *kind == Kind::Area);
        let is_marked = self.state.target == id || self.state.focus == id && shows_focus();
        is_marked.then(|| {
            let own = self.own_box(index);
            let radius = own.skin.map_or(own.radius, |_| 0.0);
            let (border, border_color) = (self.focus_width(), item.accent);
            RoundedBox { radius, border, border_color, ..pill(own.rect, Vec4::ZERO) }
                .or_part(ThemePart::Focus, item)
        })
    }

    /// Gives `add` an item's own box, as the WidgetState changes it, and then the boxes of its control.
    pub fn boxes(&self, index: usize, field: Option<&FieldLayout>, add: Add<'a, '_>) {
        let (surface, item, own) = (self.surface, &self.surface.items[index], self.own_box(index));
        match surface.widget(index).zip(surface.tree.id(index)) {
            Some((widget, id)) if widget.kind.is_touch_control() => {
                return touch_boxes(item, &widget.kind, own, self.state.touched.get(&id), add);
            }
            Some((widget, id)) if widget.kind != Kind::Area => {
                return self.widget_boxes(index, id, &widget.kind, own, add);
            }
            _ => {}
        }
        if let Visual::Bar(fraction) = item.visual {
            return self.bar_boxes(index, own, fraction, add);
        }
        add(own);
        if !matches!(item.visual, Visual::Switch(_) | Visual::Track | Visual::Field { .. }) {
            return;
        }
        let Some((owner, widget)) = item.parent.and_then(|at| Some((at, surface.widget(at)?)))
        else {
            return;
        };
        let (rect, fill) = (own.rect.snapped(), surface.items[owner].background);
        let groove = mix(fill, item.text_color, 0.25);
        match (&item.visual, &widget.kind) {
            (Visual::Switch(_), &Kind::Toggle(on)) => switch_boxes(item, rect, groove, on, add),
            (Visual::Track, kind) => self.track_boxes(index, groove, kind, add),
            _ => field.into_iter().for_each(|field| self.field_boxes(item, rect, fill, field, add)),
        }
    }

    fn widget_boxes(
        &self,
        index: usize,
        id: Id,
        kind: &Kind,
        mut own: RoundedBox<'a>,
        add: Add<'a, '_>,
    ) {
        let (item, state) = (&self.surface.items[index], self.state);
        let [is_hovered, is_pressed, has_focus] =
            [state.hover, state.pressed, state.focus].map(|it| it == Some(id));
        if has_focus && self.marks_itself(index, kind) {
            (own.border, own.border_color) = (self.focus_width(), item.accent);
        }
        if item.scrolls {
            add(own);
            let Some((groove, thumb)) = self.surface.bar(index) else { return };
            let color = if is_pressed { item.accent } else { faded(item.text_color, 0.3) };
            add(pill(groove, faded(item.text_color, 0.04)).or_part(ThemePart::ScrollTrack, item));
            add(pill(thumb, color).or_part(ThemePart::ScrollThumb, item));
        } else if own.skin.is_some() {
            let (part, shade) = if is_pressed {
                (ThemePart::Pressed, DARKER)
            } else {
                (ThemePart::Hovered, LIGHTER)
            };
            let shaded = RoundedBox { color: (own.color * shade).with_w(own.color.w), ..own };
            let skin = item.theme_part.and_then(|_| item.skin(part));
            add(if is_hovered { shaded.or_skin(skin, item) } else { own });
        } else {
            let lit = if is_pressed && is_hovered { 0.3 } else { f32::from(has_focus) * 0.14 };
            let color = mix(
                mix(own.color, item.accent, lit),
                item.text_color,
                f32::from(is_hovered) * 0.08,
            );
            add(RoundedBox { color, ..own });
        }
    }

    fn bar_boxes(&self, index: usize, own: RoundedBox<'a>, fraction: f32, add: Add<'a, '_>) {
        let (item, entry) = (&self.surface.items[index], &self.surface.tree.entries()[index]);
        add(own);
        let mut inside = own.rect.snapped().shrunk(Vec2::splat(item.border));
        if let Some(skin) = own.skin {
            inside = inside.inside(Patch::of(skin, item.scale, self.library).edges);
        }
        // Only an empty bar looks empty, and only a full one full.
        let (width, ends) = (inside.size().x, f32::from(fraction > 0.0 && fraction < 1.0));
        let full = inside
            .between(inside.min.x, inside.min.x + (width * fraction).min(width - ends).max(ends));
        let radius = own.skin.map_or(own.radius - item.border, |_| 0.0).max(0.0);
        let fill = RoundedBox { radius, ..pill(full, item.accent) };
        add(if entry.text.accent.is_some() {
            fill
        } else {
            fill.or_part(ThemePart::BarFill, item)
        });
    }

    fn track_boxes(&self, index: usize, groove: Vec4, kind: &Kind, add: Add<'a, '_>) {
        let (item, rect) = (&self.surface.items[index], self.surface.places[index].rect.snapped());
        let ((from, to), height) = (self.surface.travel(index), rect.size().y);
        let x = from + (to - from) * Slider::of(kind).map_or(0.0, |it| it.fraction() as f32);
        let spare =
            self.patch(ThemePart::Track, item).map_or(height * 0.75, |it| height - it.size.y);
        let rail = rect.shrunk(vec2(0.0, (spare / 2.0).round()));
        add(pill(rail, groove).or_part(ThemePart::Track, item));
        add(pill(rail.between(rail.min.x, x), item.accent).or_part(ThemePart::TrackFill, item));
        let disc = Vec2::splat(height - 2.0 * (height / 12.0).round());
        let size = self.patch(ThemePart::Knob, item).map_or(disc, |patch| patch.size.round());
        add(knob(rect.center().with_x(x), size, item.text_color).or_part(ThemePart::Knob, item));
    }

    fn field_boxes(
        &self,
        item: &'a Item,
        rect: Rect,
        fill: Vec4,
        field: &FieldLayout,
        add: Add<'a, '_>,
    ) {
        // The well reaches into the widget's padding, so that the row is as high as the others.
        let out = Vec2::Y * (item.em * 0.15).round();
        let well = RoundedBox {
            radius: item.em * 0.25,
            border: (item.em / 20.0).round().max(1.0),
            border_color: mix(fill, item.text_color, 0.25),
            ..pill(Rect { min: rect.min - out, max: rect.max + out }, (fill * 0.4).with_w(fill.w))
        };
        add(well.or_part(ThemePart::Field, item));
        let width = (item.em / 12.0).round().max(1.0);
        for &marked in &field.marked {
            let underline = Rect { min: marked.min.with_y(marked.max.y - width), ..marked };
            add(match self.state.composing.is_empty() {
                true => pill(marked.within(field.window), faded(item.accent, 0.35)).square(),
                false => pill(underline.within(field.window), item.accent).square(),
            });
        }
        if let Some(caret) = field.caret {
            let left = caret.min.x.round().min(field.window.max.x - width);
            add(pill(caret.between(left, left + width), item.accent).square());
        }
    }
}

fn switch_boxes<'a>(item: &'a Item, rect: Rect, groove: Vec4, on: bool, add: Add<'a, '_>) {
    let (color, part) =
        if on { (item.accent, ThemePart::SwitchOn) } else { (groove, ThemePart::SwitchOff) };
    add(pill(rect, color).or_part(part, item));
    if item.skin(part).is_none() {
        let height = rect.size().y;
        let x = if on { rect.max.x - height / 2.0 } else { rect.min.x + height / 2.0 };
        let size = Vec2::splat(height - 2.0 * (height / 8.0).round());
        add(knob(rect.center().with_x(x), size, item.text_color));
    }
}

fn touch_boxes<'a>(
    item: &Item,
    kind: &Kind,
    own: RoundedBox<'a>,
    pushed: Option<&Vec2>,
    add: Add<'a, '_>,
) {
    let lit = |color: Vec4| pushed.map_or(color, |_| faded(item.accent, 0.6));
    if !matches!(kind, Kind::TouchStick(_)) {
        return add(RoundedBox { color: lit(own.color), ..own });
    }
    let (size, pushed) = (own.rect.size().min_element(), pushed.copied().unwrap_or_default());
    let center = own.rect.center() + pushed * vec2(1.0, -1.0) * size * 0.28;
    add(own);
    add(knob(center, Vec2::splat((size * 0.42).round()), lit(faded(item.text_color, 0.4))));
}
