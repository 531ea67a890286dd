//! Reads the text of `--input`: what a player does, a line at a time.

use std::path::Path;

use glam::vec2;
use kineo_core::game::launch::parse_size;
use kineo_core::input::pad;
use kineo_core::{Button, Key, MouseButton, Pad};
use serde::Deserialize;
use serde::de::IntoDeserializer;
use serde::de::value::{Error as ValueError, StrDeserializer};

use super::Script;
use crate::error::{Error, ErrorKind};
use crate::input::events::Event;
use crate::input::pads::PadEvent;
use crate::input::touches::{MOST_FINGERS, TouchEvent};

const VERSION: &str = "1";

/// More steps than this, 96 days at the default rate, are taken for a slip of the pen.
const MOST_STEPS: f64 = 1e9;

impl Script {
    pub fn read(path: &Path, step_hz: u32) -> Result<Script, Error> {
        Script::parse(&Script::text(path)?, &path.display().to_string(), step_hz)
    }

    pub fn text(path: &Path) -> Result<String, Error> {
        let fault =
            |cause: String| Error::new(ErrorKind::Script, format!("{}: {cause}", path.display()));
        let bytes = kineo_assets::read_file(path).map_err(fault)?;
        kineo_assets::formats::text::decode(&bytes).map_err(fault)
    }

    /// `name` is what errors call the text.
    pub fn parse(text: &str, name: &str, step_hz: u32) -> Result<Script, Error> {
        let mut reader = Reader::new(step_hz, Devices::default());
        for (index, line) in lines(text).enumerate() {
            let fault =
                |cause| Error::new(ErrorKind::Script, format!("{name}:{}: {cause}", index + 1));
            reader.line(line).map_err(fault)?;
        }
        Ok(Script { length: reader.script.length.max(reader.now), ..reader.script })
    }

    /// One line of a longer script. It may take no step, and then has only events that are due.
    #[cfg(not(target_family = "wasm"))]
    pub fn of_line(line: &str, step_hz: u32, devices: &mut Devices) -> Result<Script, String> {
        let mut reader = Reader::new(step_hz, *devices);
        reader.line(line)?;
        *devices = reader.devices;
        Ok(Script { length: reader.now, ..reader.script })
    }
}

/// A script's lines, trimmed.
pub fn lines(text: &str) -> impl Iterator<Item = &str> {
    let lines = text.split("\r\n").flat_map(|part| part.split(['\n', '\r']));
    lines.map(|line| line.trim_start_matches('\u{feff}').trim())
}

/// The devices that lines speak of, until a line names another.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Devices {
    pad: usize,
    finger: u64,
}

struct Reader {
    script: Script,
    now: u64,
    step_hz: u32,
    devices: Devices,
}

impl Reader {
    fn new(step_hz: u32, devices: Devices) -> Reader {
        Reader { script: Script::default(), now: 0, step_hz, devices }
    }

    fn line(&mut self, line: &str) -> Result<(), String> {
        let (verb, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        if verb.eq_ignore_ascii_case("text") {
            // Only `text` takes its line as it stands, with any `#`.
            self.add(Event::Text(rest.trim_start().into()));
            return Ok(());
        }
        let words: Vec<&str> = line.split('#').next().unwrap_or("").split_whitespace().collect();
        let Some((verb, words)) = words.split_first() else { return Ok(()) };
        match (verb.to_lowercase().as_str(), words) {
            ("version", [VERSION]) => {}
            ("version", [other]) => {
                return Err(format!(
                    "this is a script of version {other}, and only {VERSION} is known; update kineo"
                ));
            }
            ("wait", [length]) => self.now += self.steps(length)?,
            ("tap", [_, ..]) => self.hold(words, 1)?,
            ("hold", [buttons @ .., word, length])
                if !buttons.is_empty() && word.eq_ignore_ascii_case("for") =>
            {
                self.hold(buttons, self.steps(length)?)?;
            }
            ("down", [_, ..]) => {
                buttons(words)?.into_iter().for_each(|button| self.add(self.edge(button, true)))
            }
            ("up", [_, ..]) => {
                buttons(words)?.into_iter().for_each(|button| self.add(self.edge(button, false)))
            }
            ("pointer", [x, y]) => self.add(Event::Pointer(vec2(number(x)?, number(y)?))),
            ("click", [x, y]) => {
                self.add(Event::Pointer(vec2(number(x)?, number(y)?)));
                self.hold(&["MouseLeft"], 1)?;
                self.now += 1;
            }
            ("pad", [slot]) => {
                self.devices.pad = (slot.parse().ok().filter(|slot| *slot < Pad::SLOTS))
                    .ok_or_else(|| format!("expected a slot from 0 to 3, found {slot:?}"))?;
            }
            ("finger", [finger]) => {
                self.devices.finger = (finger.parse().ok().filter(|it| *it < MOST_FINGERS as u64))
                    .ok_or_else(|| format!("expected a finger from 0 to 31, found {finger:?}"))?;
            }
            ("touch", [x, y]) => {
                let event = TouchEvent::Down(vec2(number(x)?, number(y)?));
                self.add(Event::Touch(self.devices.finger, event));
            }
            ("lift", []) => self.add(Event::Touch(self.devices.finger, TouchEvent::Up)),
            ("plug", []) => self.add(Event::Pad(self.devices.pad, PadEvent::Plug)),
            ("unplug", []) => self.add(Event::Pad(self.devices.pad, PadEvent::Unplug)),
            ("stick", [which, x, y]) => {
                let place = vec2(fraction(x, -1.0)?, fraction(y, -1.0)?);
                self.add(Event::Pad(self.devices.pad, PadEvent::Stick(side(which)?, place)));
            }
            ("trigger", [which, pull]) => {
                let event = PadEvent::Trigger(side(which)?, fraction(pull, 0.0)?);
                self.add(Event::Pad(self.devices.pad, event));
            }
            ("motion", [x, y]) => self.add(Event::StepMotion(vec2(number(x)?, number(y)?))),
            ("wheel", [x, y]) => self.add(Event::Wheel(vec2(number(x)?, number(y)?))),
            ("size", [size]) => {
                let (width, height) = parse_size(size)?;
                self.add(Event::Size(vec2(width as f32, height as f32)));
            }
            ("focus", []) => self.add(Event::Focus(true)),
            ("blur", []) => self.add(Event::Focus(false)),
            ("close", []) => self.add(Event::Close),
            (verb, _) => return Err(usage(verb, line)),
        }
        Ok(())
    }

    fn add(&mut self, event: Event) {
        self.script.events.push_back((self.now, event));
        self.script.length = self.now + 1;
    }

    fn edge(&self, button: Button, down: bool) -> Event {
        match (button, down) {
            (Button::Pad(button), true) => Event::Pad(self.devices.pad, PadEvent::Down(button)),
            (Button::Pad(button), false) => Event::Pad(self.devices.pad, PadEvent::Up(button)),
            (_, true) => Event::Down(button),
            (_, false) => Event::Up(button),
        }
    }

    fn hold(&mut self, names: &[&str], steps: u64) -> Result<(), String> {
        let buttons = buttons(names)?;
        buttons.iter().for_each(|button| self.add(self.edge(*button, true)));
        self.now += steps;
        for button in buttons {
            self.script.events.push_back((self.now, self.edge(button, false)));
        }
        Ok(())
    }

    fn steps(&self, word: &str) -> Result<u64, String> {
        let steps = match word.strip_suffix(['s', 'S']) {
            Some(seconds) => seconds
                .parse::<f64>()
                .ok()
                .map(|seconds| (seconds * f64::from(self.step_hz)).round()),
            None => word.parse::<u64>().ok().map(|steps| steps as f64),
        };
        match steps.filter(|steps| *steps >= 0.0) {
            Some(steps) if self.now as f64 + steps <= MOST_STEPS => Ok(steps as u64),
            Some(_) => Err(format!("{word} takes the script past the limit of {MOST_STEPS} steps")),
            None => Err(format!(
                "expected a whole number of steps, or seconds such as 0.5s, found {word:?}"
            )),
        }
    }
}

fn usage(verb: &str, line: &str) -> String {
    let forms = [
        "wait 30",
        "tap Space",
        "hold W for 0.5s",
        "down W",
        "up W",
        "pointer 480 270",
        "click 480 270",
        "motion 10 0",
        "wheel 0 1",
        "text hello",
        "pad 1",
        "plug",
        "unplug",
        "stick left 0.5 -1",
        "trigger right 0.5",
        "finger 1",
        "touch 480 270",
        "lift",
        "size 960x540",
        "focus",
        "blur",
        "close",
        "version 1",
    ];
    let first_word = |form: &'static str| form.split(' ').next().unwrap_or(form);
    match forms.into_iter().find(|form| first_word(form) == verb) {
        Some(form) => format!("expected a line like {form:?}, found {line:?}"),
        None => format!("expected one of {}, found {verb:?}", forms.map(first_word).join(", ")),
    }
}

fn number(word: &str) -> Result<f32, String> {
    word.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("expected a number, found {word:?}"))
}

fn fraction(word: &str, least: f32) -> Result<f32, String> {
    Some(number(word)?)
        .filter(|number| (least..=1.0).contains(number))
        .ok_or_else(|| format!("expected a number from {least} to 1, found {word:?}"))
}

fn side(word: &str) -> Result<usize, String> {
    (["left", "right"].iter().position(|side| side.eq_ignore_ascii_case(word)))
        .ok_or_else(|| format!("expected left or right, found {word:?}"))
}

fn buttons(names: &[&str]) -> Result<Vec<Button>, String> {
    let unknown = |name| {
        format!(
            "{name:?} is no key or button; they are named like W, Digit1, Space, Up, ShiftLeft, MouseLeft and PadSouth"
        )
    };
    names.iter().map(|name| button(name).ok_or_else(|| unknown(name))).collect()
}

/// What a script calls a button.
#[cfg(not(target_family = "wasm"))]
pub fn name(button: Button) -> String {
    match button {
        Button::Key(key) => format!("{key:?}"),
        Button::Mouse(button) => format!("Mouse{button:?}"),
        Button::Pad(button) => format!("Pad{button:?}"),
        other => format!("{other:?}"),
    }
}

/// The names are those of the enums, or what is printed on some keys, in any letter case.
fn button(name: &str) -> Option<Button> {
    fn variant<'a, T: Deserialize<'a>>(name: &str) -> Option<T> {
        // The enums' names are one or two capitalised words.
        let lower = name.to_ascii_lowercase();
        let capitalised = |second: usize| -> String {
            let upper = |(at, letter): (usize, char)| {
                if at == 0 || at == second { letter.to_ascii_uppercase() } else { letter }
            };
            lower.chars().enumerate().map(upper).collect()
        };
        (0..lower.len().min(16)).map(capitalised).find_map(|name| {
            let deserializer: StrDeserializer<ValueError> = name.as_str().into_deserializer();
            T::deserialize(deserializer).ok()
        })
    }
    let lower = name.to_ascii_lowercase();
    if let Some(rest) = lower.strip_prefix("mouse") {
        return variant::<MouseButton>(rest).map(Button::from);
    }
    if let Some(rest) = lower.strip_prefix("pad") {
        let is_named = |button: &_| format!("{button:?}").eq_ignore_ascii_case(rest);
        return pad::BUTTONS.into_iter().find(is_named).map(Button::from);
    }
    let key = match lower.as_str() {
        "esc" => Key::Escape,
        "return" => Key::Enter,
        "shift" => Key::ShiftLeft,
        "ctrl" => Key::ControlLeft,
        "alt" => Key::AltLeft,
        _ if name.parse::<u8>().is_ok() => variant(&format!("digit{name}"))?,
        _ => variant(name)?,
    };
    Some(key.into())
}

#[cfg(test)]
mod tests {
    use glam::Vec2;
    use kineo_core::{Input, PadButton};

    use super::*;
    use crate::input::events::Events;

    fn inputs(text: &str) -> Vec<Input> {
        let (mut script, mut events) =
            (Script::parse(text, "keys.txt", 10).unwrap(), Events::new(vec2(960.0, 540.0)));
        let next = || {
            (!script.is_over()).then(|| {
                script.feed(&mut events);
                events.take(1)
            })
        };
        std::iter::from_fn(next).collect()
    }

    #[test]
    fn a_script_of_version_1_plays_as_it_always_has() {
        let none = Input::default;
        let there = || none().with_pointer(vec2(10.0, 20.5)).with_window_size(vec2(64.0, 48.0));
        let expected = [
            none(),
            none().with_pressed(Key::W).with_pressed(Key::ShiftLeft),
            none().with_held(Key::W).with_held(Key::ShiftLeft),
            none().with_released(Key::W).with_released(Key::ShiftLeft).with_pressed(Key::Space),
            there().with_released(Key::Space).with_pressed(MouseButton::Left).with_pressed(Key::A),
            there()
                .with_released(MouseButton::Left)
                .with_held(Key::A)
                .with_mouse_motion(Vec2::X * 3.0)
                .with_wheel(-Vec2::Y)
                .with_text("no. #1"),
            there().with_released(Key::A).with_focused(false),
            there().with_closing(true),
        ];
        assert_eq!(inputs(include_str!("../../../fixtures/input-1.txt")), expected);
    }

    #[test]
    fn a_script_does_all_that_a_pad_does() {
        let idle = Pad::default().with_connected(true);
        let with = |pad| Input::default().with_pad(0, idle).with_pad(2, pad);
        let pushed = idle.with_left_stick(vec2(0.25, -0.75)).with_right_trigger(0.3);
        let gone = idle.with_released(PadButton::LeftStickDown).with_connected(false);
        let expected = [
            Input::default().with_pressed(PadButton::South),
            with(idle).with_released(PadButton::South),
            with(pushed.with_pressed(PadButton::LeftStickDown)),
            with(gone).with_pointer(vec2(3.0, 4.0)).with_pressed(MouseButton::Left),
            with(Pad::default()).with_pointer(vec2(3.0, 4.0)).with_released(MouseButton::Left),
        ];
        assert_eq!(inputs(include_str!("../../../fixtures/input-1-pads.txt")), expected);
        assert_eq!(inputs("tap padleftstickup")[0].left_stick(), Vec2::Y);
    }

    #[test]
    fn case_line_ends_and_spacing_do_not_matter() {
        let clean = inputs("hold ShiftLeft MouseRight for 2\nwait 1\n");
        for text in [
            "\u{feff}HOLD shiftleft mouseright FOR 2\r\n\twait  1 # rest\r\n",
            "hold\tSHIFTLEFT MouseRight for 0.2s\rwait 1",
        ] {
            assert_eq!(inputs(text), clean);
        }
    }

    #[test]
    fn keys_can_be_called_what_is_printed_on_them() {
        assert_eq!(
            inputs("tap 2 Esc Return Shift Ctrl Alt"),
            inputs("tap Digit2 Escape Enter ShiftLeft ControlLeft AltLeft")
        );
    }

    #[test]
    fn a_fault_names_the_file_the_line_and_the_cause() {
        for (line, cause) in [
            ("jump", "expected one of wait, tap"),
            ("tap Spacebar", "\"Spacebar\" is no key"),
            ("hold W 30", "expected a line like \"hold W for 0.5s\""),
            ("wait -1s", "expected a whole number of steps"),
            ("wait 1.5", "expected a whole number of steps"),
            ("wait 1e30s", "1e30s takes the script past the limit"),
            ("pointer 1 NaN", "expected a number, found \"NaN\""),
            ("pad 4", "expected a slot from 0 to 3"),
            ("finger -1", "expected a finger from 0 to 31"),
            ("touch 5", "expected a line like \"touch 480 270\""),
            ("stick middle 0 0", "expected left or right"),
            ("trigger left 255", "expected a number from 0 to 1, found \"255\""),
            ("size 0x5", "width is 0"),
            ("version 2", "this is a script of version 2"),
        ] {
            let message = Script::parse(&format!("wait 1\n\n{line}"), "keys.txt", 120)
                .unwrap_err()
                .to_string();
            assert!(message.starts_with(&format!("keys.txt:3: {cause}")), "{message}");
        }
    }
}
