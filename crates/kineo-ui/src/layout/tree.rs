//! A flat copy of the last UI, less what is not finite or nests too deep.
//!
//! Cloning or comparing a `Ui` recurses as deep as it nests. This copy is made and compared in
//! one loop, which stops at the limit.

use std::fmt::Write;
use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use kineo_assets::{Library, region_fits};
use kineo_core::scene::MAX_DEPTH;
use kineo_core::ui::widget::{Kind, Widget};
use kineo_core::ui::{Content, Element, Style, TextStyle, element};
use kineo_core::{Color, Ui, Warnings};

/// An element without its children. All its numbers are finite.
pub struct Entry {
    /// The index of its parent, which comes before it.
    pub parent: Option<usize>,
    pub content: Content,
    pub style: Style,
    pub text: TextStyle,
    pub widget: Option<Widget>,
}

/// The entries of a UI, in painting order.
#[derive(Default)]
pub struct Tree {
    entries: Vec<Entry>,
}

/// A list of siblings that is being read.
struct Level<'a> {
    siblings: &'a [Ui],
    /// How many of them have been taken.
    taken: usize,
    parent: Option<usize>,
}

impl Tree {
    pub fn entries(&self) -> &[Entry] {
        &self.entries
    }

    /// Makes this a copy of `ui`, and tells whether that changed it. Warns of the UI's faults.
    pub fn update(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) -> bool {
        if ui.is_empty() && self.entries.is_empty() {
            return false;
        }
        let (mut changed, mut count) = (false, 0);
        let mut levels = vec![Level { siblings: ui, taken: 0, parent: None }];
        while let Some(level) = levels.last_mut() {
            let Some(element) = level.siblings.get(level.taken).map(element) else {
                levels.pop();
                continue;
            };
            level.taken += 1;
            let parent = level.parent;
            if !self.holds(count, parent, element) {
                if let Some(setting) = not_finite(element) {
                    warn_not_finite(&levels, setting, warnings);
                    continue;
                }
                self.set(count, parent, element);
                changed = true;
            }
            check_assets(element, &|| path(&levels), library, warnings);
            if !element.children.is_empty() {
                if levels.len() < MAX_DEPTH {
                    let siblings = &element.children;
                    levels.push(Level { siblings, taken: 0, parent: Some(count) });
                } else {
                    warn_too_deep(levels[0].taken - 1, warnings);
                }
            }
            count += 1;
        }
        changed |= count < self.entries.len();
        self.entries.truncate(count);
        changed
    }

    fn holds(&self, index: usize, parent: Option<usize>, element: &Element) -> bool {
        self.entries.get(index).is_some_and(|entry| {
            entry.parent == parent
                && entry.content == element.content
                && entry.style == element.style
                && entry.text == element.text
                && entry.widget.as_ref() == element.widget.as_deref()
        })
    }

    fn set(&mut self, index: usize, parent: Option<usize>, element: &Element) {
        let Element { content, style, text, widget, has_widgets: _, children: _ } = element;
        let widget = widget.as_deref().cloned();
        let entry =
            Entry { parent, content: content.clone(), style: style.clone(), text: *text, widget };
        match self.entries.get_mut(index) {
            Some(old) => *old = entry,
            None => self.entries.push(entry),
        }
    }
}

/// The method that was given the first value that is NaN or infinite.
fn not_finite(element: &Element) -> Option<&'static str> {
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
    ];
    settings.into_iter().find(|(_, finite)| !finite).map(|(name, _)| name)
}

/// Where the element that was taken last is, as in `ui[0].children[2]`.
fn path(levels: &[Level]) -> String {
    let mut path = format!("ui[{}]", levels[0].taken - 1);
    for level in &levels[1..] {
        let _ = write!(path, ".children[{}]", level.taken - 1);
    }
    path
}

/// This is done for unchanged elements too, since their assets may have been unloaded.
fn check_assets(
    element: &Element,
    path: &dyn Fn() -> String,
    library: &Library,
    warnings: &mut Warnings,
) {
    if let Some(font) = element.text.font.filter(|&font| library.font(font).is_none()) {
        library.warn_unknown("unknown-font", font.into(), path, warnings);
    }
    let Content::Image(image) = element.content else { return };
    match (library.image(image), element.style.region) {
        (None, _) => library.warn_unknown("unknown-image", image.into(), path, warnings),
        (Some(texture), Some(region)) if !region_fits(region, texture.size) => {
            library.warn_outside(image, region, texture.size, path, warnings);
        }
        _ => {}
    }
}

#[cold]
fn warn_not_finite(levels: &[Level], setting: &str, warnings: &mut Warnings) {
    let indices: Vec<usize> = levels.iter().map(|level| level.taken - 1).collect();
    warnings.warn("not-finite", FixedState::default().hash_one(&indices), || {
        let path = path(levels);
        format!(
            "{path} has a NaN or infinite value, so it and its children are left out. Check what \
             is passed to its `{setting}`."
        )
    });
}

#[cold]
fn warn_too_deep(root: usize, warnings: &mut Warnings) {
    warnings.warn("too-deep", FixedState::default().hash_one(("ui", root)), || {
        format!(
            "ui[{root}] nests past the limit of {MAX_DEPTH} levels, and what is deeper is left \
             out. Put elements side by side in one panel, not each inside the last."
        )
    });
}
