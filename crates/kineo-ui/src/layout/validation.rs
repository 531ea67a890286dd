//! Finds what is wrong with one element: values that are not finite, and assets that are not loaded.

use glam::Vec2;
use kineo_assets::{Library, region_fits};
use kineo_core::text::Styled;
use kineo_core::ui::rare::Rare;
use kineo_core::ui::theme::{Look, look};
use kineo_core::ui::widget::{Kind, Part, Widget};
use kineo_core::ui::{Content, Element, Style, TextStyle};
use kineo_core::{Color, Image, Insets, Region, Skin, Warnings};

use crate::text::{check_font, check_runs};

/// The method that was given the first value that is NaN or infinite.
pub fn not_finite(element: &Element) -> Option<&'static str> {
    // Naming every field makes a new one a compile error here.
    let Style {
        anchor: _,
        fill: _,
        width,
        height,
        max_width,
        max_height,
        grow,
        margin,
        padding,
        gap,
        align: _,
        justify: _,
        background,
        border,
        corner_radius,
        tint,
        region: _,
        nine_slice,
        scale,
        smooth: _,
        first_focus: _,
        disabled: _,
        inert: _,
        pointer_only: _,
    } = element.style;
    let TextStyle { font: _, size, color, align: _, accent, widget } = element.text;
    let row_height = match element.widget.as_deref() {
        Some(&Widget { kind: Kind::List { row_height, .. }, .. }) => row_height,
        _ => 0.0,
    };
    let (slider, step) = match element.widget.as_deref() {
        Some(&Widget { kind: Kind::Slider { value, start, end, step }, .. }) => {
            ([value, start, end], step)
        }
        _ => ([0.0; 3], None),
    };
    let settings = [
        ("with_width", width.is_none_or(f32::is_finite)),
        ("with_height", height.is_none_or(f32::is_finite)),
        ("with_max_width", max_width.is_none_or(f32::is_finite)),
        ("with_max_height", max_height.is_none_or(f32::is_finite)),
        ("with_grow", grow.is_finite()),
        ("with_margin", margin.0.is_finite() && margin.1.is_finite()),
        ("with_padding", padding.0.is_finite() && padding.1.is_finite()),
        ("with_gap", gap.is_finite()),
        ("with_background", background.is_none_or(Color::is_finite)),
        ("with_border", border.is_none_or(|(width, color)| width.is_finite() && color.is_finite())),
        ("with_corner_radius", corner_radius.is_finite()),
        ("with_tint", tint.is_finite()),
        ("with_nine_slice", nine_slice.is_none_or(f32::is_finite)),
        ("with_scale", scale.is_none_or(f32::is_finite)),
        ("with_font_size", size.is_none_or(f32::is_finite)),
        ("with_text_color", color.is_none_or(Color::is_finite)),
        ("with_accent_color", accent.is_none_or(Color::is_finite)),
        ("with_widget_color", widget.is_none_or(Color::is_finite)),
        ("with_step", step.is_none_or(f32::is_finite)),
        ("Ui::slider", slider.into_iter().all(f32::is_finite)),
        ("Ui::list", row_height.is_finite()),
        ("Ui::bar", !matches!(element.content, Content::Part(Part::Bar(it)) if it.is_nan())),
        ("Text", element.content.text().is_none_or(Styled::is_finite)),
    ];
    first_fault(settings).or_else(|| rare_not_finite(element.rare.as_deref()?))
}

fn first_fault<const N: usize>(settings: [(&'static str, bool); N]) -> Option<&'static str> {
    settings.into_iter().find(|(_, is_finite)| !is_finite).map(|(name, _)| name)
}

fn rare_not_finite(rare: &Rare) -> Option<&'static str> {
    let Rare {
        min_size,
        width_share,
        height_share,
        margin,
        padding,
        pos,
        pos_share,
        offset,
        layer: _,
        wrap: _,
        clip: _,
        camera: _,
        pin,
        skin,
        theme,
        effects,
        reveal: _,
        focusable: _,
        draggable: _,
        drop_target: _,
        follows_end: _,
        spoken_label: _,
    } = rare;
    let is_finite = |insets: Insets| insets.size().is_finite();
    let is_sound = |skin: &Skin| is_finite(skin.borders) && skin.tint.is_finite();
    let is_usable = |Look { skins, padding, .. }: &Look| {
        skins.values().all(is_sound) && padding.is_none_or(|it| Vec2::from(it).is_finite())
    };
    first_fault([
        ("with_min_width", min_size.x.is_finite()),
        ("with_min_height", min_size.y.is_finite()),
        ("with_width_percent", width_share.is_none_or(f32::is_finite)),
        ("with_height_percent", height_share.is_none_or(f32::is_finite)),
        ("with_margin_sides", margin.is_none_or(is_finite)),
        ("with_padding_sides", padding.is_none_or(is_finite)),
        ("with_pos", pos.is_finite()),
        ("with_pos_percent", pos_share.is_finite()),
        ("with_offset", offset.is_finite()),
        ("with_pin", pin.is_none_or(|(_, point)| point.is_finite())),
        ("with_skin", skin.as_ref().is_none_or(is_sound)),
        ("with_theme", theme.as_ref().map(look).is_none_or(is_usable)),
    ])
    .or_else(|| effects.not_finite())
}

/// This is done for unchanged elements too, since their assets may have been unloaded.
pub fn check_assets(
    element: &Element,
    path: &dyn Fn() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    check_font(element.text.font, path, library, warnings);
    match &element.content {
        Content::Image(image) => check_image(*image, element.style.region, path, library, warnings),
        Content::Rich(text) => check_runs(kineo_core::text::styled(text), path, library, warnings),
        _ => {}
    }
    if let Some(Rare { skin, theme, .. }) = element.rare.as_deref() {
        for skin in theme.iter().flat_map(|theme| look(theme).skins.values()).chain(skin) {
            check_image(skin.image, skin.region, path, library, warnings);
        }
    }
}

pub fn check_image(
    image: Image,
    region: Option<Region>,
    user: &dyn Fn() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    match (library.image(image), region) {
        (None, _) => library.warn_unknown("unknown-image", image.into(), user, warnings),
        (Some(texture), Some(region)) if !region_fits(region, texture.size) => {
            library.warn_outside(image, region, texture.size, user, warnings);
        }
        _ => {}
    }
}
