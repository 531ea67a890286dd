//! When a tooltip shows, and whose.

use kineo_core::Id;

use super::Widgets;
use super::registry::Mode;

/// How long the pointer or the focus rests on an element before its tooltip shows, in seconds.
const DELAY: f32 = 0.5;

#[derive(Clone, Default)]
pub struct Rest {
    /// Whether the player has used keys or a pad since the pointer last moved.
    follows_focus: bool,
    on: Option<Id>,
    seconds: f32,
}

impl Widgets {
    /// Lets a step's time pass.
    pub(super) fn rest(&mut self, has_pointed: bool, has_pressed_key: bool, dt: f32) {
        self.rest.follows_focus = has_pressed_key || self.rest.follows_focus && !has_pointed;
        self.state.is_pointing = !has_pressed_key && (self.state.is_pointing || has_pointed);
        let owner = match self.focused().filter(|_| self.rest.follows_focus) {
            _ if self.carry.is_some() || self.mode != Mode::Free => None,
            Some(focused) if self.kind(focused).scrolls() => {
                Some(focused).filter(|it| it.has_tooltip)
            }
            Some(focused) => self.members_within(focused).find(|it| it.has_tooltip),
            None => self
                .hovered
                .iter()
                .filter_map(|id| self.registry.find(*id))
                .find(|it| it.has_tooltip),
        };
        let (on, shown) = (owner.map(|member| member.id), &mut self.state.shifts.tooltip);
        // From one tooltip, the player goes to the next without a wait.
        if std::mem::replace(&mut self.rest.on, on) != on && shown.is_none() {
            self.rest.seconds = 0.0;
        }
        self.rest.seconds += dt;
        *shown = on.filter(|_| self.rest.seconds >= DELAY);
    }
}
