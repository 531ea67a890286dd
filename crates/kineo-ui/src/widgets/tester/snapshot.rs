//! Keeps what the player has done to the widgets, and goes back to it.

use glam::Vec2;
use kineo_assets::Library;
use kineo_core::{Id, Scene, Warnings};

use crate::widgets::Widgets;
use crate::widgets::dragging::Carry;
use crate::widgets::history::History;
use crate::widgets::navigation_keys::KeyRepeat;
use crate::widgets::panning::Pan;
use crate::widgets::pointer::Drag;
use crate::widgets::registry::Mode;
use crate::widgets::state::WidgetState;
use crate::widgets::tooltip::Rest;
use crate::widgets::touch::Fingers;

macro_rules! snapshot {
    ($($field:ident: $kind:ty,)*) => {
        /// All that [`Widgets`] hold between two steps which does not follow from the Scene.
        #[derive(Clone)]
        pub struct WidgetSnapshot {
            $($field: $kind,)*
        }

        impl Widgets {
            /// Their state now.
            pub fn snapshot(&self) -> WidgetSnapshot {
                // No `..`, so that a new field cannot be forgotten.
                let Widgets {
                    $($field,)*
                    surface: _, read: _, registry: _, report: _, clipboard_request: _, requests: _,
                    events: _,
                } = self;
                WidgetSnapshot { $($field: $field.clone(),)* }
            }

            fn take_over(&mut self, snapshot: &WidgetSnapshot) {
                $(self.$field.clone_from(&snapshot.$field);)*
            }
        }
    };
}

snapshot! {
    mode: Mode,
    state: WidgetState,
    size: Vec2,
    pointer: Vec2,
    scale: f32,
    can_point: bool,
    is_pointed_at: bool,
    hovered: Vec<Id>,
    drag: Option<Drag>,
    press: (Vec2, f32),
    carry: Option<Carry>,
    rest: Rest,
    history: History,
    fingers: Fingers,
    pan: Option<Pan>,
    key_repeat: KeyRepeat,
    focus_history: Vec<Id>,
    requested_focus: Option<Id>,
    list_of_focus: Option<Id>,
}

impl Widgets {
    /// Goes back to a snapshot, and to the Scene that it was taken at.
    pub fn restore(&mut self, snapshot: &WidgetSnapshot, scene: &Scene, library: &Library) {
        // The Scene's faults were reported when it was new.
        let warnings = &mut Warnings::default();
        self.take_over(snapshot);
        self.read_scene(scene, library, warnings);
        self.report = Default::default();
        if self.are_there() {
            self.arrange(library, warnings);
            self.survey();
        }
        self.take_over(snapshot);
    }
}
