//! Drag and drop: by the pointer, or by keys and pads from one drop target to the next.

use glam::Vec2;
use kineo_core::{Id, Input, Key, MouseButton, PadButton, UiDrag, UiEvent};

use super::Widgets;
use super::registry::{Member, Mode};

/// How far above a drop target an element is held by keys, as a share of its height.
const LIFT: f32 = 0.25;

/// An element that the player has hold of. Places are in logical pixels.
#[derive(Clone)]
pub struct Carry {
    pub id: Id,
    /// Where its top left corner was, and the logical pixels to one of its own lengths.
    start: Vec2,
    unit: f32,
    hold: Hold,
}

#[derive(Clone)]
enum Hold {
    /// This far from its top left corner.
    Pointer(Vec2),
    /// With what had the focus.
    Keys(Id),
}

impl Widgets {
    /// Takes hold of an element where the pointer went down.
    pub(super) fn grab_by_pointer(&mut self, member: Member) {
        let corner = self.surface.places[member.index].rect.min / self.scale;
        self.grab(member, Hold::Pointer(self.press.0 - corner));
    }

    /// Takes hold of the element that has the focus, or of one in it. Tells whether there is one, and
    /// anywhere to drop it.
    pub(super) fn grab_by_keys(&mut self, focused: Member) -> bool {
        let held = self.members_within(focused).find(|it| it.is_draggable);
        let held = held.filter(|it| !self.kind(focused).scrolls() || *it == focused);
        let first = self.registry.members().iter().copied().find(|it| it.is_drop_target);
        let Some((held, first)) = held.zip(first) else { return false };
        let home = self.members_around(held.index).find(|it| it.is_drop_target);
        self.grab(held, Hold::Keys(focused.id));
        self.set_mode(Mode::Carrying);
        self.set_focus(Some(home.unwrap_or(first).id));
        true
    }

    fn grab(&mut self, Member { id, index, .. }: Member, hold: Hold) {
        let (start, unit) = (self.surface.places[index].rect.min, self.surface.items[index].scale);
        self.carry = Some(Carry { id, start: start / self.scale, unit: unit / self.scale, hold });
        self.events.push(UiEvent::Grabbed(id));
        self.follow_carry();
    }

    /// Moves what is held to the pointer or the focus, and finds the drop target there.
    pub(super) fn follow_carry(&mut self) {
        let Some((held, hold)) =
            self.carry.as_ref().and_then(|it| Some((self.registry.find(it.id)?, &it.hold)))
        else {
            return;
        };
        let (corner, under) = match (hold, self.focused()) {
            (Hold::Pointer(grip), _) => (self.pointer - *grip, self.hit(self.pointer)),
            (Hold::Keys(_), focused) => {
                let (at, size) =
                    (focused.unwrap_or(held).index, self.surface.layout.size(held.index));
                let middle = self.surface.places[at].rect.center() - Vec2::Y * size.y * LIFT;
                let window = self.surface.areas.window.rect;
                (
                    (middle - size / 2.0).min(window.max - size).max(window.min) / self.scale,
                    Some(at),
                )
            }
        };
        let target = under.and_then(|at| self.members_around(at).find(|it| it.is_drop_target));
        (self.state.shifts.dragged, self.state.target) =
            (Some((held.id, corner)), target.map(|it| it.id));
        self.surface.place(&self.state.shifts);
    }

    pub(super) fn dragged(&self) -> Option<UiDrag> {
        let (carry, (id, corner)) = self.carry.as_ref().zip(self.state.shifts.dragged)?;
        Some(UiDrag::new(id, self.state.target, (corner - carry.start) / carry.unit))
    }

    pub(super) fn drop_carry(&mut self) {
        self.follow_carry();
        self.events.extend(self.dragged().map(UiEvent::Dropped));
        self.end_carry();
    }

    /// Lets go without a drop if the player asks to, or the window has lost the focus. Tells whether so.
    pub(super) fn cancel_drag(&mut self, input: &Input) -> bool {
        let is_asked = input.pressed(Key::Escape)
            || input.pressed(PadButton::East)
            || input.pressed(MouseButton::Right);
        let is_overruled = self.mode == Mode::Carrying && input.pressed(MouseButton::Left);
        let cancels = self.carry.is_some() && (is_asked || is_overruled || !input.focused());
        if cancels {
            self.end_carry();
        }
        cancels
    }

    pub(super) fn end_carry(&mut self) {
        let target = self.state.target.take();
        (self.state.shifts.dragged, self.state.pressed, self.drag) = (None, None, None);
        if let Some(Hold::Keys(before)) = self.carry.take().map(|carry| carry.hold) {
            self.return_focus([target, Some(before)].into_iter().flatten());
        }
    }
}
