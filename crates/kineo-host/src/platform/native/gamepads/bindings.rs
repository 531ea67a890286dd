//! The parts of SDL's mappings that gilrs reads and then drops: halves of axes, and inversion.
//!
//! gilrs names each of a pad's inputs for the last thing that it is bound to, and reports it whole.
//! From that name this finds the input again, and works out all that is bound to it.

use gilrs::ev::AxisOrBtn::{self, Axis as Ax, Btn};
use gilrs::{Axis, Button};

/// gilrs does not give the text of its mappings, so these are the ones that need this.
const MAPPINGS: &str = include_str!("mappings.txt");

#[derive(Clone, Copy, PartialEq)]
enum Input {
    Axis(u32),
    Button(u32),
    HatX,
    HatY,
}

/// One field of a mapping, such as `dpup:-a1` or `+rightx:b4`.
struct Binding {
    input: Input,
    /// The sign of the input's half that counts, or 0 for all of it.
    input_half: f32,
    is_inverted: bool,
    output: AxisOrBtn,
    output_half: f32,
    /// What gilrs calls the input.
    name: AxisOrBtn,
    /// What it adds to the output at present.
    value: f32,
}

/// The mapping of one pad.
pub struct Bindings {
    all: Vec<Binding>,
    /// The system's code, and SDL's index, of each button whose name has told it.
    codes: Vec<(u32, u32)>,
}

/// The mapping for a device on a system, unless gilrs does all that it asks. Those of the `user`
/// come first, as they do in gilrs.
pub fn find<'a>(uuid: [u8; 16], os: &str, user: &'a str) -> Option<&'a str> {
    let uuid = format!("{:032x}", u128::from_be_bytes(uuid));
    let platform = match os {
        "windows" => "Windows",
        "macos" => "Mac OS X",
        _ => "Linux",
    };
    MAPPINGS.lines().chain(user.lines()).rfind(|line| {
        let mut fields = line.split(',');
        fields.next().is_some_and(|it| it.eq_ignore_ascii_case(&uuid))
            && fields.filter_map(|it| it.strip_prefix("platform:")).all(|it| it == platform)
    })
}

impl Bindings {
    pub fn new(mapping: &str, code_of: impl Fn(Button) -> Option<u32>) -> Bindings {
        let mut all: Vec<_> = mapping.split(',').skip(2).filter_map(Binding::parse).collect();
        for at in 0..all.len() {
            let last = all.iter().rfind(|it| it.input == all[at].input).unwrap_or(&all[at]);
            all[at].name = last.name;
        }
        let code = |it: &Binding| match (it.input, it.name) {
            (Input::Button(index), Btn(button)) if button != Button::Unknown => {
                Some((code_of(button)?, index))
            }
            _ => None,
        };
        Bindings { codes: all.iter().filter_map(code).collect(), all }
    }

    /// What gilrs would have reported if it had followed the mapping, in place of what it did.
    pub fn correct(&mut self, name: AxisOrBtn, value: f32, code: u32) -> Vec<(AxisOrBtn, f32)> {
        // The two buttons of a stick's axis have one name. Codes run in the order of the indices,
        // so the nearest button that is known tells which this is.
        let nearest = self.codes.iter().min_by_key(|(known, _)| known.abs_diff(code));
        let index = nearest
            .map_or(0, |&(known, index)| i64::from(index) + i64::from(code) - i64::from(known));
        let named = self.all.iter().filter(|it| it.name == name).map(|it| it.input);
        let Some(input) = named.min_by_key(|input| match input {
            Input::Button(own) => index.abs_diff(i64::from(*own)),
            _ => 0,
        }) else {
            return vec![(name, value)];
        };
        // From −1 to 1 with +y down, as SDL has it.
        let raw = match (input, name) {
            (Input::Button(_), _) | (_, Btn(_)) => value * 2.0 - 1.0,
            (_, Ax(axis)) => value * y_sign(axis),
        };
        self.all.iter_mut().filter(|it| it.input == input).for_each(|it| it.follow(raw));
        let sum =
            |output| self.all.iter().filter(|it| it.output == output).map(|it| it.value).sum();
        self.all
            .iter()
            .filter(|it| it.input == input)
            .map(|it| (it.output, sum(it.output)))
            .collect()
    }
}

impl Binding {
    fn parse(field: &str) -> Option<Binding> {
        let (output, input) = field.split_once(':')?;
        let ((output_half, output), (input_half, input)) = (half(output), half(input));
        let (is_inverted, input) = (input.ends_with('~'), input.trim_end_matches('~'));
        let (input, input_half) = match input.split_at_checked(1)? {
            ("a", index) => (Input::Axis(index.parse().ok()?), input_half),
            ("b", index) => (Input::Button(index.parse().ok()?), 0.0),
            ("h", "0.1") => (Input::HatY, -1.0),
            ("h", "0.2") => (Input::HatX, 1.0),
            ("h", "0.4") => (Input::HatY, 1.0),
            ("h", "0.8") => (Input::HatX, -1.0),
            _ => return None,
        };
        let output = element(output);
        let name = match (input, output) {
            (Input::Axis(_) | Input::Button(_), _) => output,
            (_, Btn(Button::DPadLeft | Button::DPadRight)) => Ax(Axis::DPadX),
            (_, Btn(Button::DPadUp | Button::DPadDown)) => Ax(Axis::DPadY),
            _ => output,
        };
        Some(Binding { input, input_half, is_inverted, output, output_half, name, value: 0.0 })
    }

    fn follow(&mut self, raw: f32) {
        let far = match self.input_half {
            0.0 => (raw + 1.0) / 2.0,
            half => (raw * half).max(0.0),
        };
        let far = if self.is_inverted { 1.0 - far } else { far };
        self.value = match (self.output, self.output_half) {
            (Btn(_), _) => far,
            (Ax(axis), 0.0) => (far * 2.0 - 1.0) * y_sign(axis),
            (Ax(axis), half) => far * half * y_sign(axis),
        };
    }
}

/// The sign that a name starts with, or else 0, and the rest of it.
fn half(name: &str) -> (f32, &str) {
    match name.split_at_checked(1) {
        Some(("+", rest)) => (1.0, rest),
        Some(("-", rest)) => (-1.0, rest),
        _ => (0.0, name),
    }
}

/// gilrs has +y up.
fn y_sign(axis: Axis) -> f32 {
    if matches!(axis, Axis::LeftStickY | Axis::RightStickY | Axis::DPadY) { -1.0 } else { 1.0 }
}

/// gilrs's name for one of SDL's.
fn element(name: &str) -> AxisOrBtn {
    match name {
        "a" => Btn(Button::South),
        "b" => Btn(Button::East),
        "x" => Btn(Button::West),
        "y" => Btn(Button::North),
        "dpup" => Btn(Button::DPadUp),
        "dpdown" => Btn(Button::DPadDown),
        "dpleft" => Btn(Button::DPadLeft),
        "dpright" => Btn(Button::DPadRight),
        "leftshoulder" => Btn(Button::LeftTrigger),
        "rightshoulder" => Btn(Button::RightTrigger),
        "lefttrigger" => Btn(Button::LeftTrigger2),
        "righttrigger" => Btn(Button::RightTrigger2),
        "leftstick" => Btn(Button::LeftThumb),
        "rightstick" => Btn(Button::RightThumb),
        "back" => Btn(Button::Select),
        "start" => Btn(Button::Start),
        "guide" => Btn(Button::Mode),
        "leftx" => Ax(Axis::LeftStickX),
        "lefty" => Ax(Axis::LeftStickY),
        "rightx" => Ax(Axis::RightStickX),
        "righty" => Ax(Axis::RightStickY),
        _ => Btn(Button::Unknown),
    }
}
