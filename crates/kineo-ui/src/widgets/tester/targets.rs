//! The widgets that a player could point at now, for the play tester.

use kineo_core::Bounds2d;
use kineo_core::ui::widget::Kind;

use crate::widgets::Widgets;

/// A widget that is in sight and heeds the player.
#[derive(Clone, Copy, Debug)]
pub struct Target {
    /// What shows of its control, or else of itself, in logical pixels.
    pub bounds: Bounds2d,
    /// Whether it matters where it is clicked.
    pub has_parts: bool,
    /// Whether it takes text.
    pub is_field: bool,
    /// Whether the wheel moves its content.
    pub scrolls: bool,
    /// Whether it can be dragged.
    pub is_draggable: bool,
    /// Whether something can be dropped on it.
    pub is_drop_target: bool,
}

impl Widgets {
    /// In painting order.
    pub fn targets(&self) -> Vec<Target> {
        let members = self.registry.members().iter().copied();
        let members = members.filter(|it| it.is_active && !self.kind(*it).is_touch_control());
        let targets = members.filter_map(|member| {
            let seen = self.surface.places.get(member.control.unwrap_or(member.index))?.seen()?;
            let kind = self.kind(member);
            Some(Target {
                bounds: Bounds2d { min: seen.min / self.scale, max: seen.max / self.scale },
                has_parts: matches!(kind, Kind::Slider { .. } | Kind::Choice { .. }),
                is_field: matches!(kind, Kind::TextField { .. }),
                scrolls: kind.scrolls(),
                is_draggable: member.is_draggable,
                is_drop_target: member.is_drop_target,
            })
        });
        targets.collect()
    }
}
