//! Runs the widgets: makes events of each step's Input, against the latest Scene's UI.
//!
//! Nothing here depends on frames or on a clock, so a window, a script and a test act alike.
//!
//! - `registry` lists the widgets, and `state` holds the hover, the focus, the caret and the
//!   scrolling.
//! - `pointer` handles the mouse, and `touch` and `panning` fingers. `navigation_keys` maps keys and
//!   pads to actions, which `keys` applies.
//! - `focus` moves the focus through the rows and columns that `blocks` finds.
//! - `editing` with its `history`, `scrolling`, `slider` and `dropdown` have the logic of those widgets,
//!   and `dragging` and `tooltip` what any element can have.
//! - `report` tells `step` where things are, and `speech` tells a screen reader. `tester` serves
//!   the play tester.
//!
//! A new widget is declared in `kineo_core::ui::widget`. It reacts in `pointer` and `keys`, with a
//! file here for any logic of its own. If it has a new kind of control, that gets a `Visual` in
//! `layout::item`, a size in `layout` and its boxes in `paint::theme`.

mod blocks;
mod dragging;
mod dropdown;
pub(crate) mod editing;
mod focus;
mod history;
mod keys;
mod navigation_keys;
mod panning;
mod pointer;
mod registry;
mod report;
mod scrolling;
pub(crate) mod slider;
pub(crate) mod speech;
pub(crate) mod state;
pub(crate) mod tester;
mod tooltip;
mod touch;

use std::mem;

use glam::Vec2;
use kineo_assets::Library;
use kineo_core::input::typing::typing;
use kineo_core::memory::sort::CompactSort;
use kineo_core::ui::element;
use kineo_core::ui::event::{Outcome, has_outcome, with_outcome, with_places};
use kineo_core::ui::widget::Kind;
use kineo_core::{Cursor, Id, Input, MouseButton, Scene, Ui, UiEvent, Warnings};

use self::dragging::Carry;
use self::editing::ClipboardRequest;
use self::history::History;
use self::navigation_keys::KeyRepeat;
use self::panning::Pan;
use self::pointer::Drag;
use self::registry::{Member, Mode, Registry};
use self::report::Report;
use self::speech::Request;
use self::tooltip::Rest;
use self::touch::Fingers;
use crate::layout::cameras::Moment;
use crate::layout::surface::{Surface, usable};
use crate::layout::tree::is_named;
use crate::widgets::slider::Slider;
use crate::widgets::state::WidgetState;

/// The layout, the hover, the focus, the caret and the scrolling of one window's UI.
///
/// A UI without widgets is laid out only for frames.
#[derive(Default)]
pub struct Widgets {
    surface: Surface,
    /// The address and the length of the latest Scene's UI, if that has widgets and so has been read.
    read: Option<(usize, usize)>,
    registry: Registry,
    mode: Mode,
    state: WidgetState,
    /// The window's size and the pointer, in logical pixels.
    size: Vec2,
    pointer: Vec2,
    scale: f32,
    /// Whether the cursor is free to point.
    can_point: bool,
    is_pointed_at: bool,
    /// The elements under the pointer, from the innermost.
    hovered: Vec<Id>,
    drag: Option<Drag>,
    /// Where the pointer went down, and how many seconds ago.
    press: (Vec2, f32),
    carry: Option<Carry>,
    rest: Rest,
    history: History,
    clipboard_request: Option<ClipboardRequest>,
    /// What a screen reader has asked for since the last step.
    requests: Vec<(Id, Request)>,
    report: Report,
    fingers: Fingers,
    pan: Option<Pan>,
    key_repeat: KeyRepeat,
    /// The widgets that lost the focus to another screen, for when the player comes back.
    focus_history: Vec<Id>,
    /// The widget that asked for the first focus in the last Scene.
    requested_focus: Option<Id>,
    /// The list that the focus is in, whose rows come and go.
    list_of_focus: Option<Id>,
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

    /// Gives the Painter the layout, with a frame's UI read into it, and all else that it shows.
    pub(crate) fn lend(
        &mut self,
        ui: &[Ui],
        library: &Library,
        warnings: &mut Warnings,
    ) -> (&mut Surface, &WidgetState) {
        self.check(ui, library, warnings);
        (&mut self.surface, &self.state)
    }

    pub(crate) fn index_of(&self, id: Id) -> Option<usize> {
        self.registry.find(id).map(|member| member.index)
    }

    pub(crate) fn hovered_widget(&self) -> Option<Id> {
        self.state.hover
    }

    /// Warns of the faults in the latest Scene's UI that can be found without laying it out.
    pub fn check(&mut self, ui: &[Ui], library: &Library, warnings: &mut Warnings) {
        if self.read != Some(identity(ui)) {
            self.surface.tree.update(ui, library, warnings);
        }
    }

    /// The widget that has the focus. A drop-down keeps it while its list is open.
    pub fn focus(&self) -> Option<Id> {
        self.state.shifts.open.or(self.state.focus)
    }

    /// Whether the latest Scene has any widget that the mouse or the keys work.
    pub fn has_menus(&self) -> bool {
        self.registry.has_menus
    }

    fn are_there(&self) -> bool {
        !self.registry.members().is_empty()
    }

    /// Lists a Scene's widgets, and tells whether the list has changed.
    fn read_scene(&mut self, scene: &Scene, library: &Library, warnings: &mut Warnings) -> bool {
        self.read = scene.ui.iter().any(|ui| element(ui).has_widgets).then(|| identity(&scene.ui));
        if self.read.is_some() {
            self.surface.tree.update(&scene.ui, library, warnings);
            self.surface.watch(scene, || Moment::at_step(scene));
        }
        self.registry.update(self.read.map(|_| &self.surface.tree), self.mode, warnings)
    }

    /// Reads the UI of a new Scene.
    pub fn follow(&mut self, scene: &Scene, library: &Library, warnings: &mut Warnings) {
        let is_new = self.read_scene(scene, library, warnings);
        let can_point = scene.cursor != Cursor::Locked;
        let is_new = mem::replace(&mut self.can_point, can_point) != can_point || is_new;
        if !is_new && !self.has_menus() {
            return;
        }
        if is_new {
            self.report.moves = None;
            self.state.shifts.scrolls.retain(|id, _| self.registry.find(*id).is_some());
            if self
                .state
                .pressed
                .and_then(|id| self.registry.find(id))
                .is_none_or(|it| !it.is_active)
            {
                (self.state.pressed, self.drag) = (None, None);
            }
            self.end_what_is_gone();
        }
        if self.are_there() {
            self.arrange(library, warnings);
        }
        if is_new {
            self.keep_focus();
        }
        if is_new || self.report.is_older_than(&self.surface) {
            self.hover();
            self.survey();
        }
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
            self.requests.clear();
            return if has_fingers { with_outcome(input, Outcome::default()) } else { input };
        }
        let (had_keys, was_typing) = (self.state.focus.is_some(), self.is_typing());
        let was_dragging = self.drag.is_some() || self.mode != Mode::Free;
        let is_tapped = self.fingers.pointer.is_some_and(|touch| touch.on_ui());
        let key_presses =
            if had_keys { self.key_repeat.read(&input, was_typing, dt) } else { Vec::new() };
        let mouse = MouseButton::Left;
        let is_busy = is_resized
            || self.surface.scale() != self.scale
            || from != pointer
            || was_dragging
            || self.pan.is_some()
            || self.fingers.pointer.is_some()
            || input.pressed(mouse)
            || input.wheel() != Vec2::ZERO
            || !key_presses.is_empty()
            || !self.requests.is_empty()
            || (was_typing && !(input.text().is_empty() && typing(&input).pasted.is_empty()))
            || (had_keys && input.right_stick().y != 0.0);
        if is_busy {
            self.arrange(library, warnings);
            if is_resized {
                self.reveal_focus();
            }
            self.type_text(&input);
            let is_cancelled = self.cancel_drag(&input);
            if !self.pan(dt) {
                self.point(&input, from, dt);
            }
            self.scroll_by_wheel_and_stick(&input, dt);
            key_presses.iter().filter(|_| !is_cancelled).for_each(|it| self.handle_key(*it));
            self.serve_requests();
            self.follow_carry();
            self.hover();
            self.survey();
        }
        self.state.composing.clear();
        if self.is_typing() {
            self.state.composing.push_str(&typing(&input).composing);
        }
        self.rest(from != pointer || is_tapped, !key_presses.is_empty(), dt);
        let outcome = Outcome {
            events: mem::take(&mut self.events),
            has_pointer: self.is_pointed_at || was_dragging || is_tapped,
            has_keys: had_keys || self.state.focus.is_some(),
            is_typing: was_typing || self.is_typing(),
            hovered: self.hovered.iter().copied().filter(|id| is_named(*id)).collect(),
            focus: self.focus().filter(|id| is_named(*id)),
            is_pointing: self.state.is_pointing,
            drag: self.dragged(),
            rows: self.report.rows.clone(),
        };
        with_outcome(with_places(input, &self.report.places), outcome)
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

    /// Scrolls a widget into view, and gives the middle of its control, or else of itself. If another
    /// element covers that, it gives the nearest point that shows.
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
        let (rect, own) =
            (self.surface.places[control.unwrap_or(index)].rect, self.surface.tree.subtree(index));
        let shares =
            (0..17 * 17).map(|at| Vec2::new((at % 17 - 8) as f32, (at / 17 - 8) as f32) / 17.0);
        let mut shares = Vec::from_iter(shares);
        shares.compact_sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
        let mut points =
            shares.into_iter().map(|it| (rect.center() + it * rect.size()) / self.scale);
        let shows = |at: &Vec2| self.hit_by_finger(*at).is_some_and(|hit| own.contains(&hit));
        Some(points.find(shows).unwrap_or(rect.center() / self.scale))
    }

    fn arrange(&mut self, library: &Library, warnings: &mut Warnings) {
        let size = (self.size * self.scale).round();
        self.surface.arrange((size.x as u32, size.y as u32), self.scale, library, warnings);
        self.surface.place(&self.state.shifts);
        // The Painter has moved the text in the same way, to keep the caret in view.
        if let Some(control) = self.focused().and_then(|member| member.control)
            && let Some(field) = self.surface.field(control, &self.state, None)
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
            (self.state.caret, self.history) = Default::default();
        }
        self.list_of_focus = self.focused().and_then(|member| self.list_around(member.index));
        moves
    }

    /// Moves the focus as the player asked.
    fn give_focus(&mut self, member: Member) {
        let is_seen = is_named(member.id) && self.state.shifts.open.is_none();
        if self.set_focus(Some(member.id)) && is_seen {
            self.events.push(UiEvent::Focused(member.id));
        }
    }

    /// Has the focus go only where the Mode lets it.
    fn set_mode(&mut self, mode: Mode) {
        self.mode = mode;
        // Reading the Scene has warned already.
        self.registry.update(
            self.are_there().then_some(&self.surface.tree),
            mode,
            &mut Warnings::default(),
        );
    }

    /// Closes a drop-down and drops what is dragged, if the Scene no longer has them.
    fn end_what_is_gone(&mut self) {
        let is_gone = |id| self.registry.find(id).is_none_or(|member| !member.is_active);
        let is_stuck = self.mode != Mode::Free && self.registry.focusable().next().is_none();
        let has_lost_list = self.state.shifts.open.is_some_and(|id| is_gone(id) || is_stuck);
        if self.carry.as_ref().is_some_and(|carry| is_gone(carry.id) || is_stuck) {
            self.end_carry();
        }
        if has_lost_list {
            self.close_list();
        }
    }

    /// The members that an entry is or is in, from the innermost.
    fn members_around(&self, index: usize) -> impl Iterator<Item = Member> + '_ {
        self.surface.self_and_ancestors(index).filter_map(|at| self.registry.at(at))
    }

    /// A member, and those inside it.
    fn members_within(&self, member: Member) -> impl Iterator<Item = Member> + '_ {
        self.surface.tree.subtree(member.index).filter_map(|at| self.registry.at(at))
    }

    /// Presses a button, switches a toggle, turns a choice or works a drop-down.
    fn activate(&mut self, member: Member, forwards: bool) {
        let id = member.id;
        let event = match *self.kind(member) {
            Kind::Dropdown { chosen } => return self.open_list(member, chosen),
            Kind::Option(index) => return self.choose(index),
            Kind::Button | Kind::Area => is_named(id).then_some(UiEvent::Clicked(id)),
            Kind::Toggle(on) => Some(UiEvent::Toggled(id, !on)),
            Kind::Choice { chosen, count } if count > 0 => {
                let turn = if forwards { 1 } else { count - 1 };
                let next = if chosen < count { (chosen + turn) % count } else { 0 };
                (next != chosen).then_some(UiEvent::Chosen(id, next))
            }
            _ => None,
        };
        self.events.extend(event);
    }

    fn slide(&mut self, member: Member, to: impl FnOnce(&Slider) -> f32) {
        let Some(slider) = Slider::of(self.kind(member)) else { return };
        let value = to(&slider);
        self.events.extend((value != slider.value).then_some(UiEvent::Slid(member.id, value)));
    }
}

fn identity(ui: &[Ui]) -> (usize, usize) {
    (ui.as_ptr().addr(), ui.len())
}
