//! Makes up what a player might do next, from what the game reads and the widgets that it shows.

use glam::{Vec2, vec2};
use kineo_core::input::pad::BUTTONS;
use kineo_core::input::reads::{Control, Controls};
use kineo_core::{Button, Key, MouseButton, PadButton, Rng, Scene};
use kineo_ui::Target;

use super::line::Line;
use super::whereabouts::on_screen;

const TEXTS: [&str; 10] = [
    "a",
    "Ada",
    "7",
    "0",
    "-1",
    "99999999999",
    "two words",
    "é漢🙂",
    "<b>{x}%s\\",
    "abcdefghijklmnopqrstuvwxyz0123456789",
];

const SIZES: [&str; 5] = ["1x1", "320x200", "400x900", "1920x1080", "3440x400"];

/// What is tried where a game takes any button.
const USUAL: [Key; 6] = [Key::Space, Key::Enter, Key::Escape, Key::J, Key::Digit1, Key::F1];

const MENU_KEYS: [Key; 8] =
    [Key::Up, Key::Down, Key::Left, Key::Right, Key::Enter, Key::Escape, Key::Tab, Key::Escape];

pub struct Situation<'a> {
    pub controls: Controls,
    pub widgets: Vec<Target>,
    pub scene: &'a Scene,
    pub window: Vec2,
    pub step_hz: u32,
    /// The buttons of the last hold, which the next often goes on with.
    pub held: &'a [Button],
}

/// One of the `options`, by their weights.
pub fn weighted<T>(rng: &mut Rng, options: impl Iterator<Item = (T, f32)> + Clone) -> Option<T> {
    let mut left = rng.next_f32() * options.clone().map(|(_, weight)| weight).sum::<f32>();
    let mut chosen = None;
    for (option, weight) in options.filter(|(_, weight)| *weight > 0.0) {
        (chosen, left) = (Some(option), left - weight);
        if left < 0.0 {
            break;
        }
    }
    chosen
}

type Move<'a> = fn(&Situation<'a>, &mut Rng) -> Vec<Line>;

impl<'a> Situation<'a> {
    /// A few lines, of which the last leaves every device at rest.
    pub fn next_move(&self, rng: &mut Rng) -> Vec<Line> {
        let reads = |control| f32::from(self.controls.contains(control));
        let (levels, edges) = (self.buttons(true).len() as f32, self.buttons(false).len() as f32);
        let has_widgets = f32::from(!self.widgets.is_empty());
        let pads = (0..4).map(|slot| reads(Control::Pad(slot))).fold(0.0, f32::max);
        let stick = reads(Control::Level(PadButton::LeftStickUp.into()));
        let moves: [(Move<'a>, f32); 14] = [
            (|it, rng| vec![Line::wait(it.duration(rng))], 1.0),
            (Self::hold, levels.min(4.0) * 3.0),
            (Self::tap, edges.min(3.0) + reads(Control::AnyButton) * 0.3),
            (Self::use_widget, has_widgets * (3.0 + self.widgets.len().min(6) as f32)),
            (Self::use_menu_key, has_widgets * 1.5),
            (Self::point, reads(Control::Pointer) * 5.0),
            (Self::look, reads(Control::Motion) * 2.5),
            (Self::turn_wheel, reads(Control::Wheel) * 0.4),
            (Self::type_text, reads(Control::Text) * 1.5),
            (Self::touch, reads(Control::Touches) * 0.5),
            (Self::push_stick, stick.max(pads) * 0.3),
            (Self::use_pad, pads * if levels + edges > 0.0 { 0.3 } else { 8.0 }),
            (Self::upset_window, 0.05 + (reads(Control::Size) + reads(Control::Focus)) * 0.03),
            (|_, _| vec![Line::other("close"), Line::wait(1)], reads(Control::Closing) * 0.05),
        ];
        weighted(rng, moves.into_iter()).map_or(Vec::new(), |make| make(self, rng))
    }

    /// From a twentieth of a second to three, and now and then far longer.
    fn duration(&self, rng: &mut Rng) -> u32 {
        let seconds = [0.05, 0.1, 0.2, 0.2, 0.4, 0.4, 0.4, 0.8, 0.8, 1.5][rng.below(10)];
        let seconds = seconds * rng.range(1.0..2.0) * if rng.chance(0.02) { 6.0 } else { 1.0 };
        ((seconds * self.step_hz as f32) as u32).max(1)
    }

    /// The buttons that are read for being down, or those that are read only for their presses.
    /// Keys are likelier, as most of a pad's buttons do what some key does.
    fn buttons(&self, are_levels: bool) -> Vec<(Button, f32)> {
        let read = self.controls.iter().filter_map(|control| match control {
            Control::Level(button) if are_levels => Some(button),
            Control::Edge(button) if !are_levels => Some(button),
            _ => None,
        });
        read.map(|button| (button, if matches!(button, Button::Pad(_)) { 0.1 } else { 1.0 }))
            .collect()
    }

    fn button(&self, is_level: bool, rng: &mut Rng) -> Option<Button> {
        weighted(rng, self.buttons(is_level).into_iter())
    }

    fn hold(&self, rng: &mut Rng) -> Vec<Line> {
        let kept = self.held.iter().filter(|it| self.controls.contains(Control::Level(**it)));
        let goes_on = rng.chance(0.4);
        let mut buttons = Vec::from_iter(kept.copied().filter(|_| goes_on && rng.chance(0.75)));
        let fresh = usize::from(buttons.is_empty()) + [0, 0, 0, 1, 1, 2][rng.below(6)];
        buttons.extend(
            (0..fresh.min(3 - buttons.len().min(3))).filter_map(|_| self.button(true, rng)),
        );
        if rng.chance(0.25) {
            buttons.extend(self.button(false, rng));
        }
        buttons.sort();
        buttons.dedup();
        vec![Line::Hold { buttons, steps: self.duration(rng) }]
    }

    fn tap(&self, rng: &mut Rng) -> Vec<Line> {
        let takes_any = self.controls.contains(Control::AnyButton) && rng.chance(0.1);
        let button = self.button(false, rng).filter(|_| !takes_any);
        let buttons = vec![button.unwrap_or_else(|| USUAL[rng.below(USUAL.len())].into())];
        let (times, steps) = match rng.below(10) {
            0..=5 => (1, 1),
            6..=7 => (1, self.duration(rng)),
            _ => (2 + rng.below(4), self.duration(rng).min(self.step_hz / 2).max(1)),
        };
        vec![Line::Hold { buttons, steps }; times]
    }

    fn use_menu_key(&self, rng: &mut Rng) -> Vec<Line> {
        let buttons = vec![MENU_KEYS[rng.below(MENU_KEYS.len())].into()];
        vec![Line::Hold { buttons, steps: 1 }; [1, 1, 1, 2, 6][rng.below(5)]]
    }

    fn use_widget(&self, rng: &mut Rng) -> Vec<Line> {
        let widget = self.widgets[rng.below(self.widgets.len())];
        let share = [0.01, 0.99, rng.next_f32()][rng.below(3)];
        let share = vec2(if widget.has_parts { share } else { 0.5 }, 0.5);
        let at = widget.bounds.min + widget.bounds.size() * share;
        if widget.is_draggable && rng.chance(0.7) {
            let targets = Vec::from_iter(self.widgets.iter().filter(|it| it.is_drop_target));
            let to = rng.pick(&targets).map(|it| it.bounds.center()).filter(|_| rng.chance(0.9));
            return drag(at, to.unwrap_or_else(|| self.anywhere(rng)));
        }
        let mut lines = vec![at_place(if widget.scrolls { "pointer" } else { "click" }, at)];
        if widget.scrolls {
            lines.extend(self.turn_wheel(rng));
        } else if widget.is_field {
            let erase = Line::Hold { buttons: vec![Key::Backspace.into()], steps: self.step_hz };
            lines.extend(rng.chance(0.3).then_some(erase));
            lines.extend(self.type_text(rng));
        }
        lines
    }

    fn anywhere(&self, rng: &mut Rng) -> Vec2 {
        self.window * vec2(rng.next_f32(), rng.next_f32())
    }

    fn point(&self, rng: &mut Rng) -> Vec<Line> {
        let things = on_screen(self.scene, self.window);
        let place = |rng: &mut Rng| {
            rng.pick(&things)
                .copied()
                .filter(|_| rng.chance(0.6))
                .unwrap_or_else(|| self.anywhere(rng))
        };
        let at = place(rng);
        let read = [true, false].into_iter().flat_map(|are_levels| self.buttons(are_levels));
        let mice = Vec::from_iter(read.map(|it| it.0).filter(|it| matches!(it, Button::Mouse(_))));
        match (rng.pick(&mice).copied(), rng.below(8)) {
            (Some(Button::Mouse(MouseButton::Left)), 0..=4) => vec![at_place("click", at)],
            (Some(Button::Mouse(MouseButton::Left)), 5) => drag(at, place(rng)),
            (button, _) => {
                let steps = if rng.chance(0.5) { 1 } else { self.duration(rng) };
                vec![at_place("pointer", at), Line::Hold { buttons: Vec::from_iter(button), steps }]
            }
        }
    }

    fn look(&self, rng: &mut Rng) -> Vec<Line> {
        let reach = [60.0, 400.0, 1200.0][rng.below(3)];
        let tilt = if rng.chance(0.2) { rng.range(-0.5..0.5) } else { 0.0 };
        let mut lines = vec![at_place("motion", vec2(rng.range(-1.0..1.0), tilt) * reach)];
        lines.extend(self.hold(rng));
        lines
    }

    fn turn_wheel(&self, rng: &mut Rng) -> Vec<Line> {
        let notches = [1, -1, 3, -3, 50, -50][rng.below(6)];
        vec![Line::other(format_args!("wheel 0 {notches}")), Line::wait(1)]
    }

    fn type_text(&self, rng: &mut Rng) -> Vec<Line> {
        let text = Line::other(format_args!("text {}", TEXTS[rng.below(TEXTS.len())]));
        let enter = Line::Hold { buttons: vec![Key::Enter.into()], steps: 1 };
        [text, Line::wait(1)].into_iter().chain(rng.chance(0.5).then_some(enter)).collect()
    }

    fn touch(&self, rng: &mut Rng) -> Vec<Line> {
        let strokes = (0..1 + rng.below(2))
            .flat_map(|_| [at_place("touch", self.anywhere(rng)), Line::wait(self.duration(rng))]);
        strokes.chain([Line::other("lift"), Line::wait(1)]).collect()
    }

    fn push_stick(&self, rng: &mut Rng) -> Vec<Line> {
        let side = if rng.chance(0.7) { "left" } else { "right" };
        let [x, y] = [(); 2].map(|()| rng.range_int(-10..11) as f32 / 10.0);
        let rest = if rng.chance(0.2) { "unplug".into() } else { format!("stick {side} 0 0") };
        let push = Line::other(format_args!("stick {side} {x} {y}"));
        vec![push, Line::wait(self.duration(rng)), Line::other(rest), Line::wait(1)]
    }

    fn use_pad(&self, rng: &mut Rng) -> Vec<Line> {
        let slots =
            Vec::from_iter((0..4).filter(|slot| self.controls.contains(Control::Pad(*slot))));
        let buttons = (0..1 + rng.below(2)).map(|_| BUTTONS[rng.below(BUTTONS.len())].into());
        let mut buttons: Vec<Button> = buttons.collect();
        buttons.dedup();
        let hold = Line::Hold { buttons, steps: self.duration(rng) };
        match rng.pick(&slots) {
            None | Some(0) => vec![hold],
            Some(slot) => vec![
                Line::other(format_args!("pad {slot}")),
                hold,
                Line::other("pad 0"),
                Line::wait(1),
            ],
        }
    }

    fn upset_window(&self, rng: &mut Rng) -> Vec<Line> {
        let (upset, back) = match rng.below(2 * SIZES.len()) {
            at if at < SIZES.len() => {
                (format!("size {}", SIZES[at]), format!("size {}x{}", self.window.x, self.window.y))
            }
            _ => ("blur".into(), "focus".into()),
        };
        vec![Line::other(upset), Line::wait(self.duration(rng)), Line::other(back), Line::wait(1)]
    }
}

fn at_place(verb: &str, place: Vec2) -> Line {
    Line::other(format_args!("{verb} {} {}", place.x as i32, place.y as i32))
}

fn drag(from: Vec2, to: Vec2) -> Vec<Line> {
    let (down, up) = (Line::other("down MouseLeft"), Line::other("up MouseLeft"));
    let wait = || Line::wait(1);
    vec![at_place("pointer", from), down, wait(), at_place("pointer", to), wait(), up, wait()]
}
