//! Images in place of the plain boxes of panels and widgets.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::ui::TextStyle;
use crate::{Aseprite, AsepriteSlice, Color, Font, Image, Insets, Region, Ui};

/// An image that is stretched over a box. Its borders keep their size, as a nine-slice's do.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Skin {
    /// What it shows.
    pub image: Image,
    /// The texels that it shows. Default: all.
    pub region: Option<Region>,
    /// In texels. What is inside the box is at least this far from its edges. Default: 0.
    pub borders: Insets,
    /// Multiplies its colours. Default: white.
    pub tint: Color,
}

impl Skin {
    /// The whole of an image.
    pub const fn new(image: Image) -> Skin {
        Skin { image, region: None, borders: Insets::ZERO, tint: Color::WHITE }
    }

    /// Sets [`Skin::region`].
    pub const fn with_region(self, region: Region) -> Self {
        Skin { region: Some(region), ..self }
    }

    /// Sets [`Skin::borders`].
    pub fn with_borders(self, borders: impl Into<Insets>) -> Self {
        Skin { borders: borders.into(), ..self }
    }

    /// Sets [`Skin::tint`].
    pub const fn with_tint(self, tint: Color) -> Self {
        Skin { tint, ..self }
    }
}

/// A nine-slice keeps its borders.
impl From<AsepriteSlice> for Skin {
    fn from(slice: AsepriteSlice) -> Skin {
        let borders = slice.insets.unwrap_or(Insets::ZERO);
        Skin::new(slice.image).with_region(slice.region).with_borders(borders)
    }
}

/// What a [`Theme`] can give a [`Skin`]. A part without one is drawn as a plain box.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ThemePart {
    /// A [`Ui::panel`].
    Panel,
    /// A tooltip, and a drop-down's list. Default: the panel's skin.
    Popup,
    /// A button, and the row of any other widget.
    Widget,
    /// That under the pointer. Default: the widget's skin, lighter.
    Hovered,
    /// That while it is pressed. Default: the widget's skin, darker.
    Pressed,
    /// What is drawn over the element that has the focus, or that a drop would land on.
    Focus,
    /// The well of a text field.
    Field,
    /// A toggle's switch while it is off, at its own size.
    SwitchOff,
    /// The same while it is on.
    SwitchOn,
    /// A slider's track, at its own height.
    Track,
    /// The part of that track before the knob.
    TrackFill,
    /// A slider's knob, at its own size.
    Knob,
    /// The groove of a scroll bar.
    ScrollTrack,
    /// The thumb of a scroll bar.
    ScrollThumb,
    /// A [`Ui::bar`].
    Bar,
    /// The part of it that is full, inside the bar's borders.
    BarFill,
}

impl ThemePart {
    /// Letter case, spaces and punctuation do not count.
    fn named(name: &str) -> Option<ThemePart> {
        use ThemePart::*;
        let letters = name.replace(|it: char| !it.is_alphanumeric(), "");
        let mut all = [Panel, Popup, Widget, Hovered, Pressed, Focus, Field, SwitchOff, SwitchOn]
            .into_iter()
            .chain([Track, TrackFill, Knob, ScrollTrack, ScrollThumb, Bar, BarFill]);
        all.find(|part| format!("{part:?}").eq_ignore_ascii_case(&letters))
    }
}

/// The look of all the panels and widgets in a UI. It is cheap to clone.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Theme(Arc<Look>);

/// What a [`Theme`] holds.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[allow(missing_docs, reason = "each is described by the method of Theme that sets it")]
pub struct Look {
    pub skins: BTreeMap<ThemePart, Skin>,
    pub text: TextStyle,
    pub padding: Option<(f32, f32)>,
}

/// What a Theme holds.
pub fn look(theme: &Theme) -> &Look {
    &theme.0
}

impl Theme {
    fn changed(mut self, change: impl FnOnce(&mut Look)) -> Self {
        change(Arc::make_mut(&mut self.0));
        self
    }

    /// Draws a part with a skin.
    pub fn with_skin(self, part: ThemePart, skin: impl Into<Skin>) -> Self {
        self.changed(|look| _ = look.skins.insert(part, skin.into()))
    }

    /// Draws each part with the slice of its name, such as `Panel` or `bar-fill`, in an Aseprite
    /// file's first frame. Other slices are left out.
    pub fn with_slices(self, art: &Aseprite) -> Self {
        let skins = art.slices(0).filter_map(|it| Some((ThemePart::named(&it.name)?, it.into())));
        self.changed(|look| look.skins.extend(skins))
    }

    /// The padding of panels and widgets: `x` to the left and right, `y` above and below. Their gaps
    /// and corners follow it. Default: 14 and 8.
    pub fn with_padding(self, x: f32, y: f32) -> Self {
        self.changed(|look| look.padding = Some((x, y)))
    }

    /// See [`Ui::with_font`].
    pub fn with_font(self, font: Font) -> Self {
        self.changed(|look| look.text.font = Some(font))
    }

    /// See [`Ui::with_font_size`].
    pub fn with_font_size(self, size: f32) -> Self {
        self.changed(|look| look.text.size = Some(size))
    }

    /// See [`Ui::with_text_color`].
    pub fn with_text_color(self, color: Color) -> Self {
        self.changed(|look| look.text.color = Some(color))
    }

    /// See [`Ui::with_accent_color`].
    pub fn with_accent_color(self, color: Color) -> Self {
        self.changed(|look| look.text.accent = Some(color))
    }

    /// See [`Ui::with_widget_color`].
    pub fn with_widget_color(self, color: Color) -> Self {
        self.changed(|look| look.text.widget = Some(color))
    }
}

impl Ui {
    /// Gives it and all inside it a theme. An element's own settings come first.
    pub fn with_theme(self, theme: &Theme) -> Self {
        self.passing_down(|text| *text = text.within(theme.0.text))
            .with_rare(|rare| rare.theme = Some(theme.clone()))
    }

    /// Draws its box with a skin, in place of the theme's. Default: none.
    pub fn with_skin(self, skin: impl Into<Skin>) -> Self {
        self.with_rare(|rare| rare.skin = Some(skin.into()))
    }
}
