//! What the widgets tell a step.

use serde::{Deserialize, Serialize};

use crate::{Id, Input};

/// One thing that the player did to a widget. A new value is only a wish: the widget shows what
/// the next `view` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UiEvent {
    /// A button was clicked, or pressed by key or pad.
    Clicked(Id),
    /// A toggle was switched to this.
    Toggled(Id, bool),
    /// A slider was moved to this value.
    Slid(Id, f32),
    /// A choice was turned to the option at this index.
    Chosen(Id, usize),
    /// A text field's whole text was changed to this.
    Edited(Id, String),
    /// Enter was pressed in a text field, or a pad finished spelling in it.
    Submitted(Id),
    /// The player moved the focus to this widget.
    Focused(Id),
    /// Escape, a pad's East button or the mouse's Back, while a widget had the focus.
    Back,
}

/// All that the widgets add to an Input.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Outcome {
    /// In the order that they happened.
    pub events: Vec<UiEvent>,
    /// See [`Input::ui_has_pointer`].
    pub has_pointer: bool,
    /// See [`Input::ui_has_keys`].
    pub has_keys: bool,
    /// See [`Input::ui_is_typing`].
    pub is_typing: bool,
}

/// Gives an Input its outcome, unless it has one: from a test, or from the run that recorded it.
pub fn with_outcome(mut input: Input, outcome: Outcome) -> Input {
    input.ui.get_or_insert(outcome);
    input
}

/// Whether the widgets are to add nothing more to an Input.
pub fn has_outcome(input: &Input) -> bool {
    input.ui.is_some()
}

/// What the widgets of the latest Scene made of this Input. The keys and buttons that they acted
/// on are still in it.
impl Input {
    /// All that happened to widgets, in order.
    pub fn ui_events(&self) -> &[UiEvent] {
        self.ui.as_ref().map_or(&[], |ui| &ui.events)
    }

    /// Whether this button was clicked, or pressed by key or pad.
    pub fn clicked(&self, id: impl Into<Id>) -> bool {
        self.ui_events().contains(&UiEvent::Clicked(id.into()))
    }

    /// What this toggle was switched to.
    pub fn toggled(&self, id: impl Into<Id>) -> Option<bool> {
        self.last_of(id.into(), |event| match event {
            UiEvent::Toggled(id, on) => Some((*id, *on)),
            _ => None,
        })
    }

    /// The value that this slider was moved to.
    pub fn slid(&self, id: impl Into<Id>) -> Option<f32> {
        self.last_of(id.into(), |event| match event {
            UiEvent::Slid(id, value) => Some((*id, *value)),
            _ => None,
        })
    }

    /// The index of the option that this choice was turned to.
    pub fn chosen(&self, id: impl Into<Id>) -> Option<usize> {
        self.last_of(id.into(), |event| match event {
            UiEvent::Chosen(id, index) => Some((*id, *index)),
            _ => None,
        })
    }

    /// The whole text that this text field was changed to.
    pub fn edited(&self, id: impl Into<Id>) -> Option<&str> {
        self.last_of(id.into(), |event| match event {
            UiEvent::Edited(id, text) => Some((*id, text.as_str())),
            _ => None,
        })
    }

    /// Whether the player finished with this text field, as by Enter.
    pub fn submitted(&self, id: impl Into<Id>) -> bool {
        self.ui_events().contains(&UiEvent::Submitted(id.into()))
    }

    /// Whether the player asked to leave the menu: see [`UiEvent::Back`].
    pub fn ui_back(&self) -> bool {
        self.ui_events().contains(&UiEvent::Back)
    }

    /// Whether the pointer is on a widget or its panel, or is dragging from one. A click or a turn
    /// of the wheel is then not meant for the world.
    pub fn ui_has_pointer(&self) -> bool {
        self.ui.as_ref().is_some_and(|ui| ui.has_pointer)
    }

    /// Whether a widget has the focus, and so acts on the arrows, Tab, Enter, Space, Escape and
    /// the pads.
    pub fn ui_has_keys(&self) -> bool {
        self.ui.as_ref().is_some_and(|ui| ui.has_keys)
    }

    /// Whether that widget is a text field, which takes all other keys too.
    pub fn ui_is_typing(&self) -> bool {
        self.ui.as_ref().is_some_and(|ui| ui.is_typing)
    }

    /// Adds an event. The host adds nothing to an Input that was given this, or any of the three
    /// below.
    pub fn with_ui_event(mut self, event: UiEvent) -> Self {
        self.ui.get_or_insert_default().events.push(event);
        self
    }

    /// Sets whether the UI has the pointer.
    pub fn with_ui_has_pointer(mut self, has_pointer: bool) -> Self {
        self.ui.get_or_insert_default().has_pointer = has_pointer;
        self
    }

    /// Sets whether a widget has the focus.
    pub fn with_ui_has_keys(mut self, has_keys: bool) -> Self {
        self.ui.get_or_insert_default().has_keys = has_keys;
        self
    }

    /// Sets whether a text field has the focus.
    pub fn with_ui_is_typing(mut self, is_typing: bool) -> Self {
        self.ui.get_or_insert_default().is_typing = is_typing;
        self
    }

    fn last_of<'a, T>(
        &'a self,
        id: Id,
        read: impl Fn(&'a UiEvent) -> Option<(Id, T)>,
    ) -> Option<T> {
        let found = self.ui_events().iter().filter_map(read).rfind(|(of, _)| *of == id);
        found.map(|(_, value)| value)
    }
}
