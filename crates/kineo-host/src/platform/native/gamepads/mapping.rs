//! What a device's buttons and axes stand for, and whether it is a pad at all.

use gilrs::ev::AxisOrBtn::{self, Axis as Ax, Btn};
use gilrs::{Axis, Button};
use kineo_core::PadButton;

use super::bindings::{self, Bindings};
use crate::input::pad_slots::Report;

/// An axis that stands for a button has it down from here on.
const PRESSED: f32 = 0.75;

/// Linux's codes for `ABS_GAS` and `ABS_BRAKE`, which gilrs has no names for.
const GAS: u32 = 3 << 16 | 0x09;
const BRAKE: u32 = 3 << 16 | 0x0a;

/// Sony and Nintendo. Only their Linux drivers name the upper face buttons by place; the others
/// give X, which is on the left, the code of the north one.
const NAMED_BY_PLACE: [u16; 2] = [0x054c, 0x057e];

/// What gilrs says of a device.
pub struct Device<'a> {
    /// As in [`std::env::consts::OS`].
    pub os: &'a str,
    pub uuid: [u8; 16],
    pub vendor: Option<u16>,
    /// Whether SDL's database, or the user, has a mapping for it.
    pub is_mapped: bool,
    /// The system's code for what gilrs gives this name, if the device has it.
    pub code: &'a dyn Fn(AxisOrBtn) -> Option<u32>,
}

impl Device<'_> {
    /// gilrs also lists wheels, pedals and flight sticks. Linux gives only pads a south button, and
    /// on Windows gilrs gives no id to what the system calls a gamepad.
    pub fn is_surely_a_pad(&self) -> bool {
        self.is_mapped
            || self.os == "linux" && (self.code)(Btn(Button::South)).is_some()
            || self.os == "windows" && self.uuid == [0; 16]
    }
}

pub enum Mapping {
    /// gilrs's names are right.
    Plain,
    Bound(Bindings),
    /// A pad on Linux that the database lacks. With a right stick of its own, its Z axes are its
    /// triggers; without, they are that stick, and the triggers are a brake and an accelerator.
    Guessed {
        has_right_stick: bool,
        has_z: bool,
        swaps_x_and_y: bool,
    },
}

impl Mapping {
    /// `user` has the user's own mappings, one a line.
    pub fn of(device: &Device, user: &str) -> Mapping {
        let has = |axis| (device.code)(Ax(axis)).is_some();
        match bindings::find(device.uuid, device.os, user) {
            Some(line) if device.is_mapped => {
                Mapping::Bound(Bindings::new(line, |button| (device.code)(Btn(button))))
            }
            _ if device.is_mapped || device.os != "linux" => Mapping::Plain,
            _ => Mapping::Guessed {
                has_right_stick: has(Axis::RightStickX) && has(Axis::RightStickY),
                has_z: has(Axis::LeftZ) && has(Axis::RightZ),
                swaps_x_and_y: !device.vendor.is_some_and(|it| NAMED_BY_PLACE.contains(&it)),
            },
        }
    }

    /// What it means that gilrs gives a button a value from 0 to 1, or an axis one from −1 to 1.
    pub fn reports(&mut self, name: AxisOrBtn, value: f32, code: u32) -> Vec<Report> {
        let pull = (value + 1.0) / 2.0;
        let changes = match *self {
            Mapping::Plain => vec![(name, value)],
            Mapping::Bound(ref mut bindings) => bindings.correct(name, value, code),
            Mapping::Guessed { has_right_stick, has_z, swaps_x_and_y } => vec![match name {
                // These would have a trigger that is barely pulled jump to its end.
                Btn(Button::LeftTrigger2 | Button::RightTrigger2) if has_right_stick && has_z => {
                    return Vec::new();
                }
                Ax(Axis::LeftZ) if has_right_stick => (Btn(Button::LeftTrigger2), pull),
                Ax(Axis::RightZ) if has_right_stick => (Btn(Button::RightTrigger2), pull),
                Ax(Axis::LeftZ) if has_z => (Ax(Axis::RightStickX), value),
                Ax(Axis::RightZ) if has_z => (Ax(Axis::RightStickY), -value),
                Ax(Axis::Unknown) if code == BRAKE => (Btn(Button::LeftTrigger2), pull),
                Ax(Axis::Unknown) if code == GAS => (Btn(Button::RightTrigger2), pull),
                Btn(Button::North) if swaps_x_and_y => (Btn(Button::West), value),
                Btn(Button::West) if swaps_x_and_y => (Btn(Button::North), value),
                _ => (name, value),
            }],
        };
        changes.into_iter().flat_map(|(name, value)| reports(name, value)).collect()
    }
}

/// gilrs calls the bumpers triggers, and the triggers `…Trigger2`.
fn reports(name: AxisOrBtn, value: f32) -> Vec<Report> {
    let stick = |side, axis| vec![Report::Stick { side, axis, at: value }];
    let button = |button| vec![Report::Button(button, value >= PRESSED)];
    let pair = |less, more| {
        vec![Report::Button(less, value <= -PRESSED), Report::Button(more, value >= PRESSED)]
    };
    match name {
        Ax(Axis::LeftStickX) => stick(0, 0),
        Ax(Axis::LeftStickY) => stick(0, 1),
        Ax(Axis::RightStickX) => stick(1, 0),
        Ax(Axis::RightStickY) => stick(1, 1),
        Ax(Axis::DPadX) => pair(PadButton::Left, PadButton::Right),
        Ax(Axis::DPadY) => pair(PadButton::Down, PadButton::Up),
        Btn(Button::LeftTrigger2) => vec![Report::Trigger(0, value)],
        Btn(Button::RightTrigger2) => vec![Report::Trigger(1, value)],
        Btn(Button::South) => button(PadButton::South),
        Btn(Button::East) => button(PadButton::East),
        Btn(Button::West) => button(PadButton::West),
        Btn(Button::North) => button(PadButton::North),
        Btn(Button::DPadUp) => button(PadButton::Up),
        Btn(Button::DPadDown) => button(PadButton::Down),
        Btn(Button::DPadLeft) => button(PadButton::Left),
        Btn(Button::DPadRight) => button(PadButton::Right),
        Btn(Button::LeftTrigger) => button(PadButton::LeftBumper),
        Btn(Button::RightTrigger) => button(PadButton::RightBumper),
        Btn(Button::LeftThumb) => button(PadButton::LeftStick),
        Btn(Button::RightThumb) => button(PadButton::RightStick),
        Btn(Button::Select) => button(PadButton::Select),
        Btn(Button::Start) => button(PadButton::Start),
        Btn(Button::Mode) => button(PadButton::Guide),
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use glam::{Vec2, vec2};
    use kineo_core::Pad;

    use super::*;
    use crate::input::events::Events;
    use crate::input::pad_slots::Slots;

    /// A device in slot 0, which is given what gilrs would report.
    struct Rig(Mapping, Slots<u8>, Events);

    impl Rig {
        fn of(device: Device, user: &str) -> Rig {
            Rig(Mapping::of(&device, user), Slots::default(), Events::new(Vec2::ONE))
        }

        /// A pad of the database on Linux, whose south button has the code 0x120 and this index.
        fn mapped(uuid: u128, south: u32, user: &str) -> Rig {
            let code = |name| (name == Btn(Button::South)).then_some(0x120 + south);
            let uuid = uuid.to_be_bytes();
            Rig::of(Device { os: "linux", uuid, vendor: None, is_mapped: true, code: &code }, user)
        }

        fn unknown(vendor: u16, axes: &[Axis]) -> Rig {
            let code = |name| axes.iter().any(|axis| name == Ax(*axis)).then_some(0);
            let (uuid, vendor) = ([1; 16], Some(vendor));
            Rig::of(Device { os: "linux", uuid, vendor, is_mapped: false, code: &code }, "")
        }

        fn after(&mut self, name: AxisOrBtn, value: f32, code: u32) -> Pad {
            let Rig(mapping, slots, events) = self;
            mapping
                .reports(name, value, code)
                .into_iter()
                .for_each(|it| slots.report(0, it, events));
            *events.take(1).pad(0)
        }

        /// Which ways the d-pad is held.
        fn ways(&mut self, name: AxisOrBtn, value: f32) -> Vec<PadButton> {
            let (pad, ways) = (self.after(name, value, 0), [Up, Down, Left, Right]);
            ways.into_iter().filter(|way| pad.held(*way)).collect()
        }
    }

    use PadButton::{Down, Left, LeftTrigger, Right, RightTrigger, Up};

    #[test]
    fn a_d_pad_that_is_two_axes_goes_all_four_ways() {
        // 8BitDo NES30: `dpdown:+a1,dpleft:-a0,dpright:+a0,dpup:-a1`.
        let mut nes = Rig::mapped(0x03000000008000000210000011010000, 1, "");
        let (x, y) = (Btn(Button::DPadRight), Btn(Button::DPadUp));
        let seen = [(y, 1.0), (y, 0.0), (x, 0.0), (y, 0.498), (x, 1.0), (x, 0.502)];
        let expected: [&[_]; 6] = [&[Down], &[Up], &[Up, Left], &[Left], &[Right], &[]];
        assert_eq!(seen.map(|(name, value)| nes.ways(name, value)), expected);
        assert!(nes.after(Btn(Button::South), 1.0, 0x121).held(PadButton::South));
    }

    #[test]
    fn a_hat_is_a_d_pad_also_where_it_is_turned() {
        let mut plain = Rig::mapped(7, 0, "");
        assert_eq!(plain.ways(Ax(Axis::DPadY), 1.0), [Up]);
        assert_eq!(plain.ways(Ax(Axis::DPadY), -1.0), [Down]);
        assert_eq!(plain.ways(Ax(Axis::DPadX), -1.0), [Down, Left]);
        // `dpdown:h0.1,dpleft:h0.2,dpright:h0.8,dpup:h0.4`.
        let mut turned = Rig::mapped(0x030000005e0400008e02000001000000, 0, "");
        assert_eq!(turned.ways(Ax(Axis::DPadY), 1.0), [Down]);
        assert_eq!(turned.ways(Ax(Axis::DPadX), -1.0), [Down, Right]);
    }

    #[test]
    fn triggers_that_share_an_axis_rest_in_its_middle() {
        // Cyborg V3: `lefttrigger:+a3,righttrigger:-a3`.
        let mut rig = Rig::mapped(0x03000000a306000022f6000011010000, 1, "");
        let pulls = [0.5, 1.0, 0.0].map(|value| {
            let pad = rig.after(Btn(Button::RightTrigger2), value, 0);
            [pad.value(LeftTrigger), pad.value(RightTrigger)]
        });
        assert_eq!(pulls, [[0.0, 0.0], [1.0, 0.0], [0.0, 1.0]]);
    }

    #[test]
    fn an_inverted_axis_and_buttons_that_stand_for_a_stick_push_it_the_right_way() {
        // Switch 2 Pro Controller: `leftx:a0,lefty:a1~`.
        let mut pro = Rig::mapped(0x030000007e0500006920000011010000, 0, "");
        assert_eq!(pro.after(Ax(Axis::LeftStickY), 1.0, 0).left_stick(), Vec2::NEG_Y);
        pro.after(Ax(Axis::LeftStickY), 0.0, 0);
        assert_eq!(pro.after(Ax(Axis::LeftStickX), 1.0, 0).left_stick(), Vec2::X);
        // Raphnet N64 Adapter: `+rightx:b9,+righty:b7,-rightx:b8,-righty:b6`.
        let mut n64 = Rig::mapped(0x030000009b2800003c00000001010000, 0, "");
        let (x, y) = (Ax(Axis::RightStickX), Ax(Axis::RightStickY));
        let seen = [(x, 1.0, 8), (x, 1.0, 9), (x, 0.0, 8), (x, 0.0, 9), (y, 1.0, 6)]
            .map(|(name, value, index)| n64.after(name, value, 0x120 + index).right_stick());
        assert_eq!(seen, [Vec2::NEG_X, Vec2::ZERO, Vec2::X, Vec2::ZERO, Vec2::Y]);
    }

    #[test]
    fn the_users_mapping_for_this_system_comes_before_the_databases() {
        let line = |rest| format!("03000000008000000210000011010000,Mine,{rest},\n");
        let user = line("dpup:+a1,dpdown:-a1") + &line("dpup:-a1,dpdown:+a1,platform:Windows");
        let mut rig = Rig::mapped(0x03000000008000000210000011010000, 0, &user);
        assert_eq!(rig.ways(Btn(Button::DPadDown), 1.0), [Up]);
    }

    #[test]
    fn a_pad_that_the_database_lacks_has_both_triggers_and_both_sticks_on_linux() {
        use Axis::{LeftZ, RightStickX, RightStickY, RightZ};
        let mut xbox = Rig::unknown(0x045e, &[LeftZ, RightZ, RightStickX, RightStickY]);
        assert_eq!(xbox.after(Ax(LeftZ), 1.0, 0).value(LeftTrigger), 1.0);
        assert_eq!(xbox.after(Ax(LeftZ), -1.0, 0).value(LeftTrigger), 0.0);
        assert_eq!(xbox.after(Btn(Button::RightTrigger2), 1.0, 0).value(RightTrigger), 0.0);
        assert!((xbox.after(Ax(RightZ), 0.04, 0).value(RightTrigger) - 0.5).abs() < 1e-6);
        assert!(xbox.after(Btn(Button::North), 1.0, 0).held(PadButton::West));

        let mut android = Rig::unknown(0x18d1, &[LeftZ, RightZ]);
        assert_eq!(android.after(Ax(RightZ), -1.0, 0).right_stick(), vec2(0.0, 1.0));
        assert_eq!(android.after(Ax(Axis::Unknown), 1.0, 0x3_000a).value(LeftTrigger), 1.0);
        assert_eq!(android.after(Ax(Axis::Unknown), 1.0, 0x3_0009).value(RightTrigger), 1.0);
        assert!(Rig::unknown(0x054c, &[]).after(Btn(Button::North), 1.0, 0).held(PadButton::North));
    }

    #[test]
    fn a_device_is_surely_a_pad_if_the_database_or_the_system_says_so() {
        let is_pad = |os, is_mapped, id, south: Option<u32>| {
            Device { os, uuid: [id; 16], vendor: None, is_mapped, code: &|_| south }
                .is_surely_a_pad()
        };
        assert!(is_pad("macos", true, 1, None) && !is_pad("macos", false, 1, Some(0)));
        assert!(is_pad("linux", false, 1, Some(0)) && !is_pad("linux", false, 0, None));
        assert!(is_pad("windows", false, 0, Some(0)) && !is_pad("windows", false, 1, Some(0)));
    }
}
