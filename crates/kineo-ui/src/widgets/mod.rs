//! Runs the widgets: makes events of each step's Input, against the latest Scene's UI.
//!
//! Nothing here depends on frames or on a clock, so a window, a script and a test act alike.
//!
//! - `registry` lists the widgets, and `state` holds the hover, the focus, the caret and the
//!   scrolling.
//! - `pointer` handles the mouse, and `touch` and `panning` fingers. `navigation_keys` maps keys and
//!   pads to actions, which `keys` applies.
//! - `focus` moves the focus through the rows and columns that `blocks` finds.
//! - `editing`, `scrolling` and `slider` have the logic of text fields, scroll areas and sliders.
//!
//! A new widget is declared in `kineo_core::ui::widget`. It reacts in `pointer` and `keys`, with a
//! file here for any logic of its own. If it has a new kind of control, that gets a `Visual` in
//! `layout::item`, a size in `layout` and its boxes in `paint::theme`.

mod blocks;
mod editing;
mod focus;
mod keys;
mod navigation_keys;
mod panning;
mod pointer;
mod registry;
mod scrolling;
pub(crate) mod slider;
pub(crate) mod state;
mod touch;

use std::mem;

use glam::Vec2;
use kineo_assets::Library;
use kineo_core::ui::element;
use kineo_core::ui::event::{Outcome, has_outcome, with_outcome};
use kineo_core::ui::widget::Kind;
use kineo_core::{Id, Input, MouseButton, Ui, UiEvent, Warnings};

use self::navigation_keys::KeyRepeat;
use self::panning::Pan;
use self::pointer::Drag;
use self::registry::{Member, Registry};
use self::touch::Fingers;
use crate::layout::surface::{Surface, usable};
use crate::widgets::slider::Slider;
use crate::widgets::state::{Caret, WidgetState};

/// The hover, the focus, the caret and the scrolling of one window's UI.
///
/// The UI is laid out only when the player does something, or widgets come or go.
#[derive(Default)]
pub struct Widgets {
    surface: Surface,
    registry: Registry,
    state: WidgetState,
    /// The window's size and the pointer, in logical pixels.
    size: Vec2,
    pointer: Vec2,
    scale: f32,
    /// Whether the cursor is free to point.
    can_point: bool,
    is_pointed_at: bool,
    drag: Option<Drag>,
    fingers: Fingers,
    pan: Option<Pan>,
    key_repeat: KeyRepeat,
    /// The widgets that lost the focus to another screen, for when the player comes back.
    focus_history: Vec<Id>,
    /// The widget that asked for the first focus in the last Scene.
    requested_focus: Option<Id>,
    /// Those of the step that is being worked out.
    events: Vec<UiEvent>,
}

impl Widgets {
    /// No widgets, in a window of this logical size until an Input tells another.
    pub fn new(size: Vec2) -> Widgets {
        Widgets { size, scale: 1.0, ..Widgets::default() }
    }

    /// Sets how many physical pixels make a logical one.
    pub fn set_scale(&mut self, scale: f32) {
        self.scale = usable(scale);
    }

    /// How many physical pixels make a logical one.
    pub fn scale(&self) -> f32 {
        self.scale
    }

    /// What the Painter needs to know.
    pub fn state(&self) -> &WidgetState {
        &self.state
    }

    /// The widget that has the focus.
    pub fn focus(&self) -> Option<Id> {
        self.state.focus
    }

    /// Whether the latest Scene has any widget that the mouse or the keys work.
    pub fn has_menus(&self) -> bool {
        self.registry.members().iter().any(|member| !self.kind(*member).is_touch_control())
    }

    fn are_there(&self) -> bool {
        !self.registry.members().is_empty()
    }

    /// Reads the UI of a new Scene. A locked cursor cannot point.
    pub fn follow(
        &mut self,
        ui: &[Ui],
        can_point: bool,
        library: &Library,
        warnings: &mut Warnings,
    ) {
        let ui = if ui.iter().any(|ui| element(ui).has_widgets) { ui } else { &[] };
        let is_new = self.surface.read(ui, library, warnings)
            && self.registry.update(&self.surface.tree, warnings);
        if mem::replace(&mut self.can_point, can_point) == can_point && !is_new {
            return;
        }
        let before = self.state.focus;
        self.keep_focus();
        self.state.scrolls.retain(|id, _| self.registry.find(*id).is_some());
        if self.state.pressed.and_then(|id| self.registry.find(id)).is_none_or(|it| !it.is_active) {
            (self.state.pressed, self.drag) = (None, None);
        }
        self.arrange(library, warnings);
        if self.state.focus != before {
            self.key_repeat = KeyRepeat::default();
            self.reveal_focus();
        }
        self.hover();
    }

    /// Adds what the widgets make of an Input to it. `dt` is the step's length.
    pub fn step(
        &mut self,
        mut input: Input,
        dt: f32,
        library: &Library,
        warnings: &mut Warnings,
    ) -> Input {
        let is_resized = mem::replace(&mut self.size, input.window_size()) != self.size;
        self.state.uses_touch = input.uses_touch();
        let has_fingers = !self.fingers.are_idle(&input);
        if has_fingers {
            if !input.touches().is_empty() {
                self.arrange(library, warnings);
            }
            // A replay's Input has all this already, and may be laid out at another scale.
            let recorded = has_outcome(&input).then(|| input.clone());
            input = recorded.unwrap_or(self.hear_fingers(input));
        }
        let pointer = Some(input.pointer()).filter(|it| it.is_finite()).unwrap_or(self.pointer);
        let from = mem::replace(&mut self.pointer, pointer);
        if !self.are_there() {
            self.pan = None;
            return if has_fingers { with_outcome(input, Outcome::default()) } else { input };
        }
        let (had_keys, was_typing) = (self.state.focus.is_some(), self.is_typing());
        let was_dragging = self.drag.is_some();
        let is_tapped = self.fingers.pointer.is_some_and(|touch| touch.on_ui());
        let key_presses =
            if had_keys { self.key_repeat.read(&input, was_typing, dt) } else { Vec::new() };
        let mouse = MouseButton::Left;
        let is_busy = is_resized
            || self.surface.scale != self.scale
            || from != pointer
            || was_dragging
            || self.pan.is_some()
            || self.fingers.pointer.is_some()
            || input.pressed(mouse)
            || input.wheel() != Vec2::ZERO
            || !key_presses.is_empty()
            || (was_typing && !input.text().is_empty())
            || (had_keys && input.right_stick().y != 0.0);
        if is_busy {
            self.arrange(library, warnings);
            if is_resized {
                self.reveal_focus();
            }
            self.type_text(&input);
            if !self.pan(dt) {
                self.point(&input, from);
            }
            self.scroll_by_wheel_and_stick(&input, dt);
            key_presses.into_iter().for_each(|key_press| self.handle_key(key_press));
            self.hover();
        }
        let outcome = Outcome {
            events: mem::take(&mut self.events),
            has_pointer: self.is_pointed_at || was_dragging || is_tapped,
            has_keys: had_keys || self.state.focus.is_some(),
            is_typing: was_typing || self.is_typing(),
        };
        with_outcome(input, outcome)
    }

    /// A widget's top left and bottom right corners in a window of `size`, in logical pixels.
    pub fn corners(
        &mut self,
        id: Id,
        size: Vec2,
        library: &Library,
        warnings: &mut Warnings,
    ) -> Option<(Vec2, Vec2)> {
        let index = self.registry.find(id)?.index;
        self.size = size;
        self.arrange(library, warnings);
        let rect = self.surface.places[index].rect.snapped();
        Some((rect.min / self.scale, rect.max / self.scale))
    }

    /// Scrolls a widget into view, and gives the middle of its control, or else of itself.
    pub fn aim(
        &mut self,
        id: Id,
        size: Vec2,
        library: &Library,
        warnings: &mut Warnings,
    ) -> Option<Vec2> {
        self.corners(id, size, library, warnings)?;
        let Member { index, control, .. } = self.registry.find(id)?;
        self.reveal(index);
        Some(self.surface.places[control.unwrap_or(index)].rect.center() / self.scale)
    }

    fn arrange(&mut self, library: &Library, warnings: &mut Warnings) {
        let size = (self.size * self.scale).round();
        self.surface.arrange((size.x as u32, size.y as u32), self.scale, library, warnings);
        self.surface.scroll(&self.state);
        // The Painter has moved the text in the same way, to keep the caret in view.
        if let Some(control) = self.focused().and_then(|member| member.control)
            && let Some(field) = self.surface.field(control, &self.state)
        {
            self.state.caret.shift = field.shift / self.scale;
        }
    }

    fn focused(&self) -> Option<Member> {
        self.registry.find(self.state.focus?)
    }

    fn kind(&self, member: Member) -> &Kind {
        &self.surface.widget(member.index).expect("a member is a widget").kind
    }

    /// Whether a text field has the focus.
    pub fn is_typing(&self) -> bool {
        self.focused().is_some_and(|member| matches!(self.kind(member), Kind::TextField { .. }))
    }

    /// Tells whether that moved it.
    fn set_focus(&mut self, focus: Option<Id>) -> bool {
        let moves = mem::replace(&mut self.state.focus, focus) != focus;
        if moves {
            self.state.caret = Caret::default();
        }
        moves
    }

    /// Moves the focus as the player asked.
    fn give_focus(&mut self, member: Member) {
        if self.set_focus(Some(member.id)) {
            self.events.push(UiEvent::Focused(member.id));
        }
    }

    /// Presses a button, switches a toggle or turns a choice.
    fn activate(&mut self, member: Member, forwards: bool) {
        let id = member.id;
        self.events.extend(match *self.kind(member) {
            Kind::Button => Some(UiEvent::Clicked(id)),
            Kind::Toggle(on) => Some(UiEvent::Toggled(id, !on)),
            Kind::Choice { chosen, count } if count > 0 => {
                let turn = if forwards { 1 } else { count - 1 };
                let next = if chosen < count { (chosen + turn) % count } else { 0 };
                (next != chosen).then_some(UiEvent::Chosen(id, next))
            }
            _ => None,
        });
    }

    fn slide(&mut self, member: Member, to: impl FnOnce(&Slider) -> f32) {
        let Some(slider) = Slider::of(self.kind(member)) else { return };
        let value = to(&slider);
        self.events.extend((value != slider.value).then_some(UiEvent::Slid(member.id, value)));
    }
}
