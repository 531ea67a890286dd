//! The parts of a UI that the player can work.
//!
//! A widget is a row that is marked as one. Its label and its control are its children, so it is
//! laid out and styled like any other panel.

use std::ops::{Range, RangeInclusive};

use serde::{Deserialize, Serialize};

use crate::ui::Content;
use crate::{Align, Anchor, Button, Color, Id, Text, ToText, Ui};

/// The padding that widgets and panels are made with, which a theme replaces.
pub const PADDING: (f32, f32) = (14.0, 8.0);

/// The gap that widgets are made with.
pub const GAP: f32 = 16.0;

/// How many rows a list has until the game knows which are in view.
const FIRST_ROWS: usize = 64;

/// What marks an element as a widget.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Widget {
    /// What its events carry.
    pub id: Id,
    /// What it is, with the game's value.
    pub kind: Kind,
}

/// What a [`Widget`] is. Each is described at the method of [`Ui`] that makes it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[allow(missing_docs)]
pub enum Kind {
    Button,
    Toggle(bool),
    Slider {
        value: f32,
        start: f32,
        end: f32,
        step: Option<f32>,
    },
    Choice {
        chosen: usize,
        count: usize,
    },
    TextField {
        max_chars: usize,
    },
    Scroll,
    TouchButton(Button),
    /// 0 for the left stick, and 1 for the right.
    TouchStick(usize),
    /// Any other element that the host keeps track of. Its id may be [`Id::NONE`].
    Area,
    Dropdown {
        chosen: usize,
    },
    /// The option at this index of a drop-down.
    Option(usize),
    /// Its children are the rows from `first` on.
    List {
        count: usize,
        row_height: f32,
        first: usize,
    },
}

impl Kind {
    /// Whether it is an area that scrolls.
    pub fn scrolls(&self) -> bool {
        matches!(self, Kind::Scroll | Kind::List { .. })
    }

    /// Whether it stands in for a button or a stick, and only fingers work it.
    pub fn is_touch_control(&self) -> bool {
        matches!(self, Kind::TouchButton(_) | Kind::TouchStick(_))
    }
}

/// A widget's control, or a piece of one. The host gives it its size and its looks.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// A toggle's.
    Switch,
    /// A slider's.
    Track,
    /// A choice's: a row of an arrow, the chosen text and an arrow.
    Picker,
    /// The arrow to the option before.
    Previous,
    /// The arrow to the option after.
    Next,
    /// A text field's, with its text, which has no control characters.
    Field(String),
    /// A text area's, with its text and the number of lines that it shows.
    Lines(String, usize),
    /// The arrow of a drop-down.
    Expander,
    /// The list of a drop-down, which shows while that is open.
    Options,
    /// See [`Ui::with_tooltip`].
    Tooltip,
    /// See [`Ui::panel`].
    Panel,
    /// See [`Ui::bar`].
    Bar(f32),
}

impl Part {
    /// Whether it is what the player works in its widget.
    pub fn is_control(&self) -> bool {
        matches!(self, Part::Switch | Part::Track | Part::Picker | Part::Field(_) | Part::Lines(..))
    }
}

fn part(part: Part) -> Ui {
    Ui::new(Content::Part(part))
}

fn row(id: Id, kind: Kind) -> Ui {
    Ui::row()
        .marked(Widget { id, kind })
        .with_padding(PADDING.0, PADDING.1)
        .with_gap(GAP)
        .with_align(Align::Center)
        .with_corner_radius(PADDING.1)
}

/// Whether a text field cannot hold a character.
pub fn breaks_line(letter: char) -> bool {
    letter.is_control() || matches!(letter, '\u{2028}' | '\u{2029}')
}

fn label(text: Text) -> Option<Ui> {
    (!text.as_str().is_empty()).then(|| Ui::text(text).with_grow(1.0))
}

/// Without a label, the control takes the whole row.
fn labelled(id: Id, kind: Kind, text: Text, control: Ui) -> Ui {
    let stretches = text.as_str().is_empty() && !matches!(kind, Kind::Toggle(_));
    row(id, kind).with_all(label(text)).with(control.with_grow(f32::from(stretches)))
}

/// Widgets. The game owns their values: it passes them in here, and changes them in `step` when
/// the [`Input`](crate::Input) has an event with the widget's id. An id is a name, a number or an
/// [`Id`], and no two widgets of a Scene may share one. A label may be empty.
impl Ui {
    /// A button; see `Input::clicked`. Children, such as an image, follow its label.
    pub fn button(id: impl Into<Id>, text: impl Into<Text>) -> Ui {
        let label = label(text.into()).map(|label| label.with_text_align(Align::Center));
        row(id.into(), Kind::Button).with_justify(Align::Center).with_all(label)
    }

    /// A switch that is on or off; see `Input::toggled`.
    pub fn toggle(id: impl Into<Id>, label: impl Into<Text>, on: bool) -> Ui {
        labelled(id.into(), Kind::Toggle(on), label.into(), part(Part::Switch))
    }

    /// A number in a range; see `Input::slid`. Keys and pads move it by a twentieth of the range.
    pub fn slider(
        id: impl Into<Id>,
        label: impl Into<Text>,
        value: f32,
        range: RangeInclusive<f32>,
    ) -> Ui {
        let kind = Kind::Slider { value, start: *range.start(), end: *range.end(), step: None };
        labelled(id.into(), kind, label.into(), part(Part::Track))
    }

    /// One of several options, between arrows that go round them; see `Input::chosen`.
    pub fn choice(
        id: impl Into<Id>,
        label: impl Into<Text>,
        chosen: usize,
        options: impl IntoIterator<Item = impl ToText>,
    ) -> Ui {
        let (mut count, mut shown) = (0, Text::default());
        for option in options {
            if count == chosen {
                shown = option.to_text();
            }
            count += 1;
        }
        let shown = Ui::text(shown).with_grow(1.0).with_text_align(Align::Center);
        let picker = part(Part::Picker).with_align(Align::Center);
        let picker = picker.with_all([part(Part::Previous), shown, part(Part::Next)]);
        labelled(id.into(), Kind::Choice { chosen, count }, label.into(), picker)
    }

    /// One of several options, from a list that opens under it; see `Input::chosen`.
    pub fn dropdown(
        id: impl Into<Id>,
        label: impl Into<Text>,
        chosen: usize,
        options: impl IntoIterator<Item = impl ToText>,
    ) -> Ui {
        let (id, mut shown) = (id.into(), Text::default());
        let options = options.into_iter().enumerate().map(|(index, option)| {
            let option = option.to_text();
            if index == chosen {
                shown = option.clone();
            }
            row(Id::from(index).in_scope(id), Kind::Option(index)).with(Ui::text(option))
        });
        let list = Widget { id: Id::from("kineo:options").in_scope(id), kind: Kind::Scroll };
        let list = part(Part::Options).marked(list).with_anchor(Anchor::TopLeft);
        let list = list.with_align(Align::Fill).with_all(options);
        let picker = part(Part::Picker).with_align(Align::Center);
        let picker = picker.with_all([Ui::text(shown).with_grow(1.0), part(Part::Expander), list]);
        labelled(id, Kind::Dropdown { chosen }, label.into(), picker)
    }

    /// One line of text to edit; see `Input::edited` and `Input::submitted`.
    pub fn text_field(id: impl Into<Id>, label: impl Into<Text>, text: impl AsRef<str>) -> Ui {
        let field = part(Part::Field(text.as_ref().replace(breaks_line, " ")));
        labelled(id.into(), Kind::TextField { max_chars: 256 }, label.into(), field)
    }

    /// Text to edit that wraps, with room for `lines` lines before it scrolls. Enter starts a new
    /// line, and Ctrl+Enter submits.
    pub fn text_area(
        id: impl Into<Id>,
        label: impl Into<Text>,
        text: impl AsRef<str>,
        lines: usize,
    ) -> Ui {
        let text =
            text.as_ref().replace("\r\n", "\n").replace(|it| it != '\n' && breaks_line(it), " ");
        let (kind, area) = (Kind::TextField { max_chars: 4096 }, part(Part::Lines(text, lines)));
        labelled(id.into(), kind, label.into(), area).with_align(Align::Start)
    }

    /// A scroll area of `count` rows, each `row_height` high, of which only those in view are made.
    /// `rows` is what `Input::visible_rows` last gave, and `row` makes the row at an index.
    pub fn list(
        id: impl Into<Id>,
        count: usize,
        row_height: f32,
        rows: Range<usize>,
        row: impl FnMut(usize) -> Ui,
    ) -> Ui {
        let shown = if rows.is_empty() { FIRST_ROWS } else { rows.len() }.min(count);
        // A list that has lost rows scrolls back by itself.
        let first = rows.start.min(count - shown);
        let rows = (first..first + shown).map(row).map(|row| row.with_height(row_height));
        let list = Widget { id: id.into(), kind: Kind::List { count, row_height, first } };
        Ui::column().marked(list).with_align(Align::Fill).with_all(rows)
    }

    /// A column with padding, on a box that a [`Theme`](crate::Theme) can give a skin.
    pub fn panel() -> Ui {
        part(Part::Panel).with_padding(PADDING.0, PADDING.1).with_corner_radius(PADDING.1)
    }

    /// A bar that is `fraction` full, from 0 to 1, in the accent colour. It is 10 font sizes wide
    /// unless told otherwise. Its children, such as a text, are centred over it.
    pub fn bar(fraction: f32) -> Ui {
        part(Part::Bar(fraction)).with_align(Align::Center).with_justify(Align::Center)
    }

    /// Has a scroll area or a list start at its end, and stay there as it grows unless the player
    /// has scrolled away: for a log or a chat. Default: false.
    pub fn with_follow_end(self, follows_end: bool) -> Self {
        self.with_rare(|rare| rare.follows_end = follows_end)
    }

    /// A column that scrolls when its children are higher than it is. Give it a height or a
    /// `max_height`; or else it is as high as its children, until the window has no more room.
    pub fn scroll(id: impl Into<Id>) -> Ui {
        Ui::column().marked(Widget { id: id.into(), kind: Kind::Scroll }).with_align(Align::Fill)
    }

    /// Makes a slider stop only at multiples of `step` from the start of its range, and at its
    /// end. Keys and pads move it by one step. Default: it stops anywhere.
    pub fn with_step(mut self, step: f32) -> Self {
        if let Some(Kind::Slider { step: own, .. }) = self.kind_mut() {
            *own = Some(step);
        }
        self
    }

    /// How many characters can be typed into a text field. Default: 256, and 4,096 in a text area.
    pub fn with_max_chars(mut self, max_chars: usize) -> Self {
        if let Some(Kind::TextField { max_chars: own }) = self.kind_mut() {
            *own = max_chars;
        }
        self
    }

    /// Gives this widget, or the first one in this panel, the focus as it appears. Default: the
    /// first widget of the UI has it.
    pub fn with_first_focus(self, first_focus: bool) -> Self {
        self.styled(|style| style.first_focus = first_focus)
    }

    /// Dims it, and makes the widgets in it ignore the player. Default: false.
    pub fn with_disabled(self, disabled: bool) -> Self {
        self.styled(|style| style.disabled = disabled)
    }

    /// Makes the widgets in it ignore the player, but look as ever: for a menu that lies under a
    /// dialog, or waits for a key to bind. The focus comes back afterwards. Default: false.
    pub fn with_inert(self, inert: bool) -> Self {
        self.styled(|style| style.inert = inert)
    }

    /// Keeps the focus from the widgets in it, so that keys and pads stay the game's: for buttons
    /// that show during play. A text field in it takes keys after a click. Default: false.
    pub fn with_pointer_only(self, pointer_only: bool) -> Self {
        self.styled(|style| style.pointer_only = pointer_only)
    }

    /// The colour that the widgets in it mark the focus and their values with. Default: sky blue.
    pub fn with_accent_color(self, color: Color) -> Self {
        self.passing_down(|style| style.accent = Some(color))
    }

    /// The colour that the widgets in it are filled with, unless one has a background of its own.
    /// Default: dark slate.
    pub fn with_widget_color(self, color: Color) -> Self {
        self.passing_down(|style| style.widget = Some(color))
    }
}
