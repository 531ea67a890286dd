//! The settings that let the player point at, focus and drag any element.

use crate::ui::Content;
use crate::ui::widget::{Kind, PADDING, Part, Widget};
use crate::{Anchor, Id, Text, Ui};

impl Ui {
    /// Lets `step` ask about it: see `Input::clicked`, `Input::hovered` and `Input::ui_bounds`. It
    /// looks as before, and does not take the focus. A widget has an id already, which this replaces.
    pub fn with_id(self, id: impl Into<Id>) -> Self {
        let mut ui = self.known();
        if let Some(widget) = &mut ui.0.widget {
            widget.id = id.into();
        }
        ui
    }

    /// Lets keys and pads move the focus to an element that has an id, and click it as they do a
    /// button. Default: false.
    pub fn with_focusable(self, focusable: bool) -> Self {
        self.known().with_rare(|rare| rare.focusable = focusable)
    }

    /// Lets the player drag an element that has an id; see `Input::dropped`. It is drawn at the
    /// pointer meanwhile. Default: false.
    pub fn with_draggable(self, draggable: bool) -> Self {
        self.known().with_rare(|rare| rare.draggable = draggable)
    }

    /// Makes an element that has an id a place to drop what is dragged. Default: false.
    pub fn with_drop_target(self, drop_target: bool) -> Self {
        self.known().with_rare(|rare| rare.drop_target = drop_target)
    }

    /// Shows `tooltip` on a panel beside it, once the pointer or the focus has rested on it.
    pub fn with_tooltip(self, tooltip: Ui) -> Self {
        let panel = Ui::new(Content::Part(Part::Tooltip)).with_anchor(Anchor::TopLeft);
        let panel = panel.with_padding(PADDING.0, PADDING.1).with_corner_radius(PADDING.1);
        self.known().with(panel.with_inert(true).with(tooltip))
    }

    /// What a screen reader calls it. Default: the texts in it.
    pub fn with_spoken_label(self, label: impl Into<Text>) -> Self {
        self.with_rare(|rare| rare.spoken_label = Some(label.into().to_string()))
    }

    /// Has the host keep track of it, if it does not yet.
    fn known(self) -> Self {
        match self.0.widget {
            Some(_) => self,
            None => self.marked(Widget { id: Id::NONE, kind: Kind::Area }),
        }
    }
}
