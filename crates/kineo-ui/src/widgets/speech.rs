//! What a screen reader is told of the UI, and what it can ask for.

use kineo_core::ui::widget::{Kind, Part};
use kineo_core::{Bounds2d, Id};

use super::Widgets;
use super::history::Edit;
use super::registry::Mode;
use crate::layout::places::Layer;
use crate::layout::tree::unnamed;

/// What a [`Spoken`] is, with its value.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs, reason = "each is named for its element")]
pub enum Role {
    /// Whether it is to be read as it comes, as a line of dialogue is.
    Text {
        is_live: bool,
    },
    Image,
    Button,
    Toggle(bool),
    Slider {
        value: f32,
        start: f32,
        end: f32,
    },
    /// A choice or a drop-down, with the option that it shows.
    Choice(String),
    Option,
    TextField {
        text: String,
        has_lines: bool,
    },
    Bar(f32),
}

/// One thing that a screen reader can read or work.
#[derive(Clone, Debug, PartialEq)]
pub struct Spoken {
    /// No two have the same.
    pub id: Id,
    /// What it is.
    pub role: Role,
    /// What it is called.
    pub label: String,
    /// The words of its tooltip.
    pub hint: String,
    /// Whether it is dimmed.
    pub is_disabled: bool,
    /// Whether the focus can go to it.
    pub is_focusable: bool,
    /// In physical pixels.
    pub bounds: Bounds2d,
}

/// What a screen reader can ask of a widget. It reaches the game with the next step, as an event.
#[derive(Clone, Debug, PartialEq)]
pub enum Request {
    /// To move the focus to it.
    Focus,
    /// To press it.
    Click,
    /// To move a slider or turn a choice, forwards or back.
    Nudge(bool),
    /// To replace a text field's text.
    SetText(String),
}

impl Widgets {
    /// Changes when what [`Widgets::describe`] gives may have.
    pub fn edition(&self) -> (u64, Option<Id>) {
        (self.surface.revision, self.state.focus)
    }

    /// All that was painted last and can be read, in order.
    pub fn describe(&self) -> Vec<Spoken> {
        let (mut all, mut labelled) = (Vec::new(), 0..0);
        for index in 0..self.surface.places.len().min(self.surface.tree.entries().len()) {
            let is_label = labelled.contains(&index) && self.registry.at(index).is_none();
            let Some(spoken) = self.spoken(index).filter(|_| !is_label) else { continue };
            if !labelled.contains(&index) && !matches!(spoken.role, Role::Text { .. }) {
                labelled = self.surface.tree.subtree(index);
            }
            all.push(spoken);
        }
        all
    }

    /// What has the focus, which for an open drop-down is one of its options.
    pub fn spoken_focus(&self) -> Option<Spoken> {
        self.focused()
            .filter(|it| it.index < self.surface.places.len())
            .and_then(|it| self.spoken(it.index))
    }

    /// The texts that are being revealed, each whole.
    pub fn live_texts(&self) -> impl Iterator<Item = &str> {
        let live =
            self.surface.tree.entries().iter().filter(|entry| entry.has(|it| it.reveal.is_some()));
        live.filter_map(|entry| Some(entry.content.text()?.words))
    }

    fn spoken(&self, index: usize) -> Option<Spoken> {
        let (surface, member) = (&self.surface, self.registry.at(index));
        let (entry, item, place) =
            (&surface.tree.entries()[index], &surface.items[index], surface.places[index]);
        let is_inert =
            surface.self_and_ancestors(index).any(|at| surface.tree.entries()[at].style.inert);
        if is_inert || item.is_for_touch || place.layer == Layer::Hidden {
            return None;
        }
        let own_label = entry.rare.as_ref().and_then(|rare| rare.spoken_label.clone());
        let control = member.and_then(|member| member.control);
        let role = match (member.map(|member| self.kind(member)), entry.part()) {
            (Some(Kind::Button), _) => Role::Button,
            (Some(Kind::Area), _) if member.is_some_and(|it| it.is_focusable) => Role::Button,
            (Some(&Kind::Toggle(on)), _) => Role::Toggle(on),
            (Some(&Kind::Slider { value, start, end, .. }), _) => {
                Role::Slider { value, start, end }
            }
            (Some(Kind::Choice { .. } | Kind::Dropdown { .. }), _) => {
                Role::Choice(self.words_in(control?))
            }
            (Some(Kind::Option(_)), _) => Role::Option,
            (Some(Kind::TextField { .. }), _) => {
                let has_lines =
                    matches!(surface.tree.entries()[control?].part(), Some(Part::Lines(..)));
                Role::TextField { text: self.words_in(control?), has_lines }
            }
            (_, Some(&Part::Bar(fraction))) => Role::Bar(fraction.clamp(0.0, 1.0)),
            (_, None) if entry.content.text().is_some() => {
                Role::Text { is_live: entry.has(|it| it.reveal.is_some()) }
            }
            _ => own_label.as_ref().map(|_| Role::Image)?,
        };
        let is_tooltip = |at: &usize| surface.tree.entries()[*at].part() == Some(&Part::Tooltip);
        Some(Spoken {
            id: member
                .filter(|it| self.registry.find(it.id) == Some(*it))
                .map_or(unnamed(index), |it| it.id),
            role,
            label: own_label.unwrap_or_else(|| self.words_in(index)),
            hint: surface
                .tree
                .subtree(index)
                .find(is_tooltip)
                .map_or(String::new(), |at| self.words_in(at)),
            is_disabled: item.disabled,
            is_focusable: member.is_some_and(|member| member.is_focusable),
            bounds: Bounds2d { min: place.rect.min, max: place.rect.max },
        })
    }

    /// The words of an entry and those inside it, less those of its control, tooltips and lists.
    fn words_in(&self, root: usize) -> String {
        let (tree, mut words) = (&self.surface.tree, Vec::new());
        let mut inside = tree.subtree(root);
        while let Some(at) = inside.next() {
            let entry = &tree.entries()[at];
            let label =
                entry.rare.as_ref().and_then(|it| it.spoken_label.as_deref()).filter(|_| at > root);
            let is_apart =
                |it: &Part| it.is_control() || matches!(it, Part::Tooltip | Part::Options);
            if label.is_some() || at > root && entry.part().is_some_and(is_apart) {
                words.extend(label);
                inside.start = tree.subtree(at).end;
            } else {
                words.extend(entry.content.text().map(|text| text.words));
            }
        }
        words.join(" ").replace(kineo_core::text::ICON, "")
    }

    /// Has the next step act on a screen reader's wish.
    pub fn request(&mut self, id: Id, request: Request) {
        self.requests.push((id, request));
    }

    pub(super) fn serve_requests(&mut self) {
        for (id, request) in std::mem::take(&mut self.requests) {
            let Some(member) = self.registry.find(id).filter(|it| it.is_active) else { continue };
            if !member.is_focusable && self.mode != Mode::Free {
                continue;
            } else if member.is_focusable {
                self.give_focus(member);
                self.reveal_focus();
            }
            match (request, self.text_of(member)) {
                (Request::Click, _) => self.activate(member, true),
                (Request::Nudge(forwards), _)
                    if matches!(self.kind(member), Kind::Choice { .. }) =>
                {
                    self.activate(member, forwards);
                }
                (Request::Nudge(forwards), _) => {
                    self.slide(member, |slider| slider.nudged(forwards))
                }
                (Request::SetText(new), Some(old)) => {
                    self.replace(member, &old, 0..old.len(), &new, Edit::Other)
                }
                (Request::Focus | Request::SetText(_), _) => {}
            }
        }
    }
}
