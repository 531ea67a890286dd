//! What the widgets tell a step.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use glam::Vec2;
use serde::{Deserialize, Serialize};

use crate::{Bounds2d, Id, Input};

/// One thing that the player did to a widget. A new value is only a wish: the widget shows what
/// the next `view` gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum UiEvent {
    /// A button, or another element with an id, was clicked, or pressed by key or pad.
    Clicked(Id),
    /// A toggle was switched to this.
    Toggled(Id, bool),
    /// A slider was moved to this value.
    Slid(Id, f32),
    /// A choice or a drop-down was set to the option at this index.
    Chosen(Id, usize),
    /// A text field's whole text was changed to this.
    Edited(Id, String),
    /// Enter was pressed in a text field, or a pad finished spelling in it.
    Submitted(Id),
    /// The player moved the focus to this widget.
    Focused(Id),
    /// Escape, a pad's East button or the mouse's Back, while a widget had the focus.
    Back,
    /// The player began to drag this element.
    Grabbed(Id),
    /// The player let go of an element. A drag that is cancelled has no such event.
    Dropped(UiDrag),
}

/// An element that is being dragged, or has been dropped.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct UiDrag {
    /// The element.
    pub id: Id,
    /// The drop target that it is over, if any.
    pub target: Option<Id>,
    /// How far it has been moved, in the lengths of its `with_pos`.
    pub offset: Vec2,
}

impl UiDrag {
    /// A drag, for tests.
    pub fn new(id: impl Into<Id>, target: Option<Id>, offset: Vec2) -> UiDrag {
        UiDrag { id: id.into(), target, offset }
    }
}

/// Where the elements with ids are. Inputs share it until one moves.
pub type Places = Option<Arc<BTreeMap<Id, Bounds2d>>>;

/// Gives an Input the places of the elements, unless it has its outcome already.
pub fn with_places(mut input: Input, places: &Places) -> Input {
    if !has_outcome(&input) && input.places.is_none() {
        input.places.clone_from(places);
    }
    input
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
    /// See [`Input::hovered`]. The innermost is first.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub hovered: Vec<Id>,
    /// See [`Input::ui_focus`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub focus: Option<Id>,
    /// Whether the pointer was used after the keys and the pads.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub is_pointing: bool,
    /// See [`Input::dragged`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub drag: Option<UiDrag>,
    /// See [`Input::visible_rows`].
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub rows: Vec<(Id, Range<usize>)>,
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

    /// Whether this button, or another element with this id, was clicked, or pressed by key or pad.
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

    /// The index of the option that this choice or drop-down was set to.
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

    /// Whether the pointer is on this element, or on one inside it.
    pub fn hovered(&self, id: impl Into<Id>) -> bool {
        self.ui.as_ref().is_some_and(|ui| ui.hovered.contains(&id.into()))
    }

    /// The innermost element with an id that the pointer is on.
    pub fn ui_hover(&self) -> Option<Id> {
        self.ui.as_ref()?.hovered.first().copied()
    }

    /// The element that has the focus.
    pub fn ui_focus(&self) -> Option<Id> {
        self.ui.as_ref()?.focus
    }

    /// What the player is on, by the device that they used last: [`Input::ui_hover`] for the mouse or
    /// a finger, and otherwise [`Input::ui_focus`].
    pub fn ui_highlight(&self) -> Option<Id> {
        if self.ui.as_ref()?.is_pointing { self.ui_hover() } else { self.ui_focus() }
    }

    /// Where a widget, or another element with this id, is: in logical pixels from the window's top
    /// left, as the pointer is. It is `None` for one that is wholly out of sight.
    pub fn ui_bounds(&self, id: impl Into<Id>) -> Option<Bounds2d> {
        self.places.as_ref()?.get(&id.into()).copied()
    }

    /// What the player is dragging.
    pub fn dragged(&self) -> Option<UiDrag> {
        self.ui.as_ref()?.drag
    }

    /// What the player has just let go of.
    pub fn dropped(&self) -> Option<UiDrag> {
        self.ui_events().iter().find_map(|event| match event {
            UiEvent::Dropped(drag) => Some(*drag),
            _ => None,
        })
    }

    /// The rows that the next `view` is to make of this [`Ui::list`](crate::Ui::list): those in view,
    /// and a few around them. It is empty if there is no such list.
    pub fn visible_rows(&self, id: impl Into<Id>) -> Range<usize> {
        let (id, lists) = (id.into(), self.ui.as_ref().map_or(&[][..], |ui| &ui.rows));
        lists.iter().find(|(list, _)| *list == id).map_or(0..0, |(_, rows)| rows.clone())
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

    /// Adds an event. The host adds nothing to an Input that was given this, or any of the four
    /// below.
    pub fn with_ui_event(mut self, event: UiEvent) -> Self {
        self.ui.get_or_insert_default().events.push(event);
        self
    }

    /// Puts the pointer on an element, inside those that it is on already.
    pub fn with_ui_hover(mut self, id: impl Into<Id>) -> Self {
        self.ui.get_or_insert_default().hovered.insert(0, id.into());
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
