//! Makes an [`Item`] of each entry.

use std::mem;
use std::ops::Range;
use std::sync::{Arc, LazyLock};

use glam::{Vec2, Vec4, vec2};
use kineo_assets::Library;
use kineo_core::text::Styled;
use kineo_core::text::effects::TextEffects;
use kineo_core::ui::rare::Rare;
use kineo_core::ui::theme::look;
use kineo_core::ui::widget::{GAP, Kind, PADDING, Part};
use kineo_core::ui::{Content, TextStyle};
use kineo_core::{Anchor, Color, Skin, ThemePart, Warnings};

use crate::layout::cameras::Areas;
use crate::layout::item::{Float, Flow, Frame, Inherited, Item, MAX_LENGTH, Rows, Visual, tinted};
use crate::layout::patch::Patch;
use crate::layout::rect::Sides;
use crate::layout::tree::Entry;
use crate::text::Texts;
use crate::text::fonts::{TextFormat, usable_line_height};

/// An image of no size would have no shape to keep.
const LEAST_SCALE: f32 = 1e-6;

const DEFAULT_FONT_SIZE: f32 = 20.0;

/// Sky blue and dark slate: `0x5cb8ff` and `0x2b3247` in sRGB.
const DEFAULT_ACCENT: Color = Color::rgb(0.107, 0.479, 1.0);
const DEFAULT_WIDGET_COLOR: Color = Color::rgb(0.024, 0.032, 0.063);

/// How bright a panel is beside the widgets on it.
const PANEL_SHADE: f32 = 0.35;

/// The opacity of what is disabled.
const DIMMED: f32 = 0.3;

/// In font sizes: the width of a switch and of the widest tooltip, and a drop-down's tallest list.
const SWITCH_WIDTH: f32 = 2.2;
const TOOLTIP_WIDTH: f32 = 18.0;
const OPTIONS_HEIGHT: f32 = 13.0;

static USUAL: LazyLock<Rare> = LazyLock::new(Rare::default);

/// What is needed to make items.
pub struct Resolver<'a> {
    pub areas: &'a Areas,
    pub library: &'a Library,
    pub texts: &'a mut Texts,
    pub warnings: &'a mut Warnings,
}

impl Resolver<'_> {
    /// Makes the items of whole subtrees, in place of those that `items` has for them.
    pub fn resolve(&mut self, entries: &[Entry], range: Range<usize>, items: &mut Vec<Item>) {
        for index in range.clone() {
            let entry = &entries[index];
            let item = self.item(entry, entry.parent.map(|parent| &items[parent]));
            match items.get_mut(index) {
                Some(old) => mem::replace(old, item)
                    .visual
                    .text()
                    .into_iter()
                    .for_each(|id| self.texts.release(id)),
                None => items.push(item),
            }
        }
        for index in range.clone().rev() {
            let Item { frame: Frame { can_shrink, anchor, .. }, parent, .. } = items[index];
            let parent = parent.filter(|it| range.contains(it) && can_shrink && anchor.is_none());
            if let Some(frame) = parent.map(|parent| &mut items[parent].frame) {
                frame.can_shrink = frame.height.is_none();
            }
        }
    }

    fn item(&mut self, entry: &Entry, parent: Option<&Item>) -> Item {
        let (style, rare, part) =
            (&entry.style, entry.rare.as_deref().unwrap_or(&USUAL), entry.part());
        let camera =
            parent.map_or(rare.camera.map(|it| it.min(u16::MAX.into()) as u16), |it| it.camera);
        let area = self.areas.of(camera);
        let outer = parent.map_or(area.scale, |parent| parent.scale);
        let scale = (outer * style.scale.unwrap_or(1.0)).clamp(LEAST_SCALE, MAX_LENGTH);
        let length = |logical: f32| (logical * scale).clamp(0.0, MAX_LENGTH);
        let signed = |logical: Vec2| {
            (logical * scale).clamp(Vec2::splat(-MAX_LENGTH), Vec2::splat(MAX_LENGTH))
        };

        let float = match part {
            Some(Part::Tooltip) => Some(Float::Tooltip),
            Some(Part::Options) => Some(Float::Options),
            _ => rare.pin.map(|_| Float::Pin),
        };
        // A tooltip can say why its element is dimmed.
        let under = parent.filter(|_| float != Some(Float::Tooltip));
        let mut tint = tinted(style.tint, under.map_or(Vec4::ONE, |parent| parent.tint));
        let is_in_disabled = under.is_some_and(|parent| parent.disabled);
        if style.disabled && !is_in_disabled {
            tint.w *= DIMMED;
        }
        let text = parent.map_or(entry.text, |parent| entry.text.within(parent.text));
        let inherited = inherit(rare, parent.and_then(|parent| parent.inherited.as_ref()));
        let em = length(text.size.unwrap_or(DEFAULT_FONT_SIZE));

        let kind = entry.widget.as_ref().map(|widget| &widget.kind);
        let scrolls = kind.is_some_and(Kind::scrolls);
        let is_row = kind.is_some_and(|kind| !scrolls && *kind != Kind::Area);
        let theme_part = match part {
            Some(Part::Panel) => Some(ThemePart::Panel),
            Some(Part::Tooltip | Part::Options) => Some(ThemePart::Popup),
            Some(Part::Bar(_)) => Some(ThemePart::Bar),
            _ => (is_row && !matches!(kind, Some(Kind::Option(_)))).then_some(ThemePart::Widget),
        };
        let widget_color = text.widget.unwrap_or(DEFAULT_WIDGET_COLOR);
        let background = style.background.or(theme_part.map(|part| match part {
            ThemePart::Panel => {
                widget_color.lerp(Color::BLACK.with_alpha(widget_color.a), 1.0 - PANEL_SHADE)
            }
            _ => widget_color,
        }));
        let theme_part = theme_part.filter(|_| style.background.is_none() && rare.skin.is_none());
        let theme_part =
            theme_part.filter(|part| *part != ThemePart::Widget || entry.text.widget.is_none());
        let skin = rare.skin.as_ref().or_else(|| inherited.as_ref()?.skin(theme_part?));

        // The theme's measures replace only those that the element was made with.
        let theme = inherited.as_ref().and_then(|it| it.theme.as_ref());
        let is_themed = is_row || matches!(part, Some(Part::Panel | Part::Tooltip));
        let usual = theme.and_then(|theme| look(theme).padding).filter(|_| is_themed);
        let padding = usual.filter(|_| style.padding == PADDING).unwrap_or(style.padding);
        let gap = usual.filter(|_| is_row && style.gap == GAP).map_or(style.gap, |it| it.0);
        let radius = usual
            .filter(|_| style.corner_radius == PADDING.1)
            .map_or(style.corner_radius, |it| it.1);

        let has_edge = theme_part == Some(ThemePart::Popup) && skin.is_none();
        let edge =
            has_edge.then(|| (1.0 / scale, text.color.unwrap_or(Color::WHITE).with_alpha(0.15)));
        let (border, border_color) = style.border.or(edge).unwrap_or((0.0, Color::TRANSPARENT));
        // A hairline would otherwise round to nothing.
        let border = if border > 0.0 { length(border).round().max(1.0) } else { 0.0 };
        let pinned = style.fill || parent.is_none();
        let mut item = Item {
            parent: entry.parent,
            visual: Visual::Panel,
            flow: match entry.content {
                Content::Row if rare.wrap => Flow::Wrap,
                Content::Row | Content::Part(Part::Picker) => Flow::Row,
                Content::Grid(columns) => Flow::Grid(columns.max(1)),
                _ => Flow::Column,
            },
            frame: Frame {
                anchor: style.anchor.or(pinned.then(Anchor::default)),
                fill: style.fill,
                width: style.width.map(length),
                height: style.height.map(length),
                width_share: rare.width_share.filter(|_| style.width.is_none()).map(usable_share),
                height_share: rare
                    .height_share
                    .filter(|_| style.height.is_none())
                    .map(usable_share),
                min_size: rare.min_size.map(length),
                max_width: (style.max_width.map(length))
                    .or((float == Some(Float::Tooltip)).then_some(TOOLTIP_WIDTH * em)),
                max_height: (style.max_height.map(length))
                    .or((float == Some(Float::Options)).then_some(OPTIONS_HEIGHT * em)),
                grow: style.grow.clamp(0.0, MAX_LENGTH),
                margin: rare
                    .margin
                    .map_or(Sides::both(style.margin.into()), Sides::from)
                    .map(signed),
                inset: rare
                    .padding
                    .map_or(Sides::both(padding.into()), Sides::from)
                    .map(|it| it.map(length)),
                can_shrink: false,
            },
            float,
            camera,
            pos: (signed(rare.pos), rare.pos_share.map(|it| usable_share(it.abs()).copysign(it))),
            offset: signed(rare.offset).round(),
            gap: length(gap),
            align: style.align,
            justify: style.justify,
            tint,
            background: background.map_or(Vec4::ZERO, |color| tinted(color, tint)),
            theme_part,
            border,
            border_color: tinted(border_color, tint),
            radius: length(radius),
            em,
            text_color: tinted(text.color.unwrap_or(Color::WHITE), tint),
            accent: tinted(text.accent.unwrap_or(DEFAULT_ACCENT), tint),
            scrolls,
            clips: scrolls || rare.clip,
            is_for_touch: parent.is_some_and(|parent| parent.is_for_touch)
                || kind.is_some_and(Kind::is_touch_control),
            gutter: 0.0,
            rows: None,
            smooth: style.smooth.or(parent.map(|parent| parent.smooth)).unwrap_or(area.smooth),
            scale,
            disabled: style.disabled || is_in_disabled,
            known_height: None,
            text,
            inherited: inherited.clone(),
        };
        if let Some(&Kind::List { count, row_height, first }) = kind {
            let pitch = f64::from(length(row_height) + item.gap).max(1.0);
            item.rows = Some(Box::new(Rows { count, first, pitch }));
        }
        item.visual = self.visual(entry, &item);

        // What is inside a nine-slice or a skin keeps clear of its borders. A bar's text lies over them.
        let skin = skin.filter(|_| !matches!(item.visual, Visual::Bar(_)));
        let mut edges =
            skin.map_or(Sides::default(), |skin| Patch::of(skin, scale, self.library).edges);
        if let Visual::NineSlice(patch) = &item.visual {
            edges = edges.max(patch.edges);
        }
        item.frame.inset = item.frame.inset.max(edges).map(|padding| padding + border);
        settle_height(&mut item, parent, area.rect.size().y);
        item.frame.can_shrink = scrolls && item.frame.height.is_none();
        item
    }

    fn visual(&mut self, entry: &Entry, item: &Item) -> Visual {
        let plain = TextStyle { align: None, ..item.text };
        let accented = TextStyle { color: plain.accent.or(Some(DEFAULT_ACCENT)), ..plain };
        let part = match &entry.content {
            Content::Part(part) => part,
            &Content::Image(image) => {
                let borders = entry.style.nine_slice;
                let mut skin = Skin::new(image);
                skin.region = entry.style.region;
                let whole = Patch::of(&skin, item.scale, self.library);
                let Some(borders) = borders else { return Visual::Image(Box::new(whole)) };
                let skin =
                    skin.with_borders(borders.min(whole.size.min_element() / item.scale / 2.0));
                return Visual::NineSlice(Box::new(Patch::of(&skin, item.scale, self.library)));
            }
            content => {
                return content.text().map_or(Visual::Panel, |it| self.text(it, item.text, item));
            }
        };
        match part {
            Part::Switch => {
                let skin = item.skin(ThemePart::SwitchOff);
                let own = skin.map(|skin| Patch::of(skin, item.scale, self.library).size);
                Visual::Switch(own.unwrap_or(vec2(SWITCH_WIDTH * item.em, item.line())).round())
            }
            Part::Track => Visual::Track,
            Part::Picker => Visual::Picker,
            Part::Previous => self.text(Styled::plain("◄"), accented, item),
            Part::Next => self.text(Styled::plain("►"), accented, item),
            Part::Expander => self.text(Styled::plain("▼"), accented, item),
            Part::Field(words) | Part::Lines(words, _) => {
                let lines =
                    if let Part::Lines(_, lines) = part { Some(*lines.max(&1)) } else { None };
                let id = self.text(Styled::plain(words), plain, item).text();
                id.map_or(Visual::Panel, |id| Visual::Field { id, lines })
            }
            Part::Bar(fraction) => Visual::Bar(fraction.clamp(0.0, 1.0)),
            Part::Options | Part::Tooltip | Part::Panel => Visual::Panel,
        }
    }

    fn text(&mut self, text: Styled, style: TextStyle, item: &Item) -> Visual {
        // Nothing smaller can be seen, and to the rasteriser a size of 0 means the font's units.
        if item.em < 0.5 {
            return Visual::Panel;
        }
        let (align, line_height) =
            (style.align.unwrap_or_default(), usable_line_height(item.effects().line_height));
        let format = TextFormat { font: style.font, size: item.em, align, line_height };
        Visual::Text {
            id: self.texts.shape(text, format, self.library, self.warnings),
            color: tinted(style.color.unwrap_or(Color::WHITE), item.tint),
        }
    }
}

fn usable_share(share: f32) -> f32 {
    share.clamp(0.0, 1000.0)
}

fn inherit(rare: &Rare, outer: Option<&Arc<Inherited>>) -> Option<Arc<Inherited>> {
    if rare.theme.is_none() && rare.effects == TextEffects::default() {
        return outer.cloned();
    }
    let Inherited { effects, theme } = outer.map(|it| Inherited::clone(it)).unwrap_or_default();
    let (effects, theme) = (rare.effects.within(effects), rare.theme.clone().or(theme));
    Some(Arc::new(Inherited { effects, theme }))
}

/// Turns a share of a height that is known into a length, so that an image's width can follow it.
fn settle_height(item: &mut Item, parent: Option<&Item>, window: f32) {
    let frame = &mut item.frame;
    let room = parent.filter(|_| item.float.is_none()).map_or(Some(window), |parent| {
        let insets = frame.anchor.map_or(parent.frame.inset.sum().y, |_| 2.0 * parent.border);
        parent.known_height.map(|height| (height - insets).max(0.0))
    });
    if let Some((share, room)) = frame.height_share.zip(room) {
        (frame.height, frame.height_share) = (Some((share * room).min(MAX_LENGTH)), None);
    }
    let filled = room.filter(|_| frame.fill).map(|room| room - frame.margin.sum().y);
    let is_fixed = frame.anchor.is_some() || frame.grow == 0.0;
    item.known_height =
        frame.height.or(filled).filter(|_| is_fixed).map(|it| frame.bound_height(it));
}
