//! Opens and closes the list of a drop-down.

use kineo_core::UiEvent;
use kineo_core::ui::widget::Kind;

use super::Widgets;
use super::registry::{Member, Mode};

impl Widgets {
    pub(super) fn open_list(&mut self, dropdown: Member, chosen: usize) {
        self.set_mode(Mode::Choosing(dropdown.id));
        let is_other = |option: &Member| *self.kind(*option) != Kind::Option(chosen);
        let option =
            self.members_within(dropdown).filter(|it| it.is_focusable).min_by_key(is_other);
        self.state.shifts.open = Some(dropdown.id);
        self.surface.place(&self.state.shifts);
        self.set_focus(option.map(|option| option.id));
        self.reveal_focus();
    }

    pub(super) fn choose(&mut self, index: usize) {
        let dropdown = self.state.shifts.open.and_then(|id| self.registry.find(id));
        let changed = dropdown.filter(|it| *self.kind(*it) != Kind::Dropdown { chosen: index });
        self.events.extend(changed.map(|dropdown| UiEvent::Chosen(dropdown.id, index)));
        self.close_list();
    }

    /// Tells whether one was open.
    pub(super) fn close_list(&mut self) -> bool {
        let Some(dropdown) = self.state.shifts.open.take() else { return false };
        self.return_focus(Some(dropdown));
        true
    }
}
