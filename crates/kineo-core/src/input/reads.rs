//! Notes which controls a game asks an Input about, so that the play tester knows what to try.

use std::ops::BitOr;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use serde::Deserialize;
use serde::de::value::{Error, U32Deserializer};

use super::pad::BUTTONS;
use crate::{Button, Input, Key, MouseButton};

/// Something that a game can read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Control {
    /// Whether a button has gone down or come up.
    Edge(Button),
    /// Whether a button is down, or how far.
    Level(Button),
    /// All of the pad in a slot.
    Pad(usize),
    /// Whether any button was pressed.
    AnyButton,
    /// The pointer's place.
    Pointer,
    /// The mouse's motion.
    Motion,
    /// The wheel.
    Wheel,
    /// The typed text.
    Text,
    /// The fingers.
    Touches,
    /// The window's size.
    Size,
    /// Whether the window has the focus.
    Focus,
    /// Whether the window was closed.
    Closing,
}

const OTHERS: [Control; 13] = {
    use Control::*;
    [
        Pad(0),
        Pad(1),
        Pad(2),
        Pad(3),
        AnyButton,
        Pointer,
        Motion,
        Wheel,
        Text,
        Touches,
        Size,
        Focus,
        Closing,
    ]
};

/// Where the bits of each kind of button start, and how many all kinds have.
const MOUSE: usize = 128;
const PAD: usize = 136;
const BUTTON_BITS: usize = 168;
const WORDS: usize = (2 * BUTTON_BITS + OTHERS.len()).div_ceil(64);

impl Control {
    /// A small number that no other has.
    pub fn index(self) -> usize {
        let of = |button| match button {
            Button::Key(key) => key as usize,
            Button::Mouse(button) => MOUSE + button as usize,
            Button::Pad(button) => PAD + button as usize,
        };
        match self {
            Control::Edge(button) => of(button),
            Control::Level(button) => BUTTON_BITS + of(button),
            other => 2 * BUTTON_BITS + OTHERS.iter().position(|it| *it == other).unwrap_or(0),
        }
    }

    fn at(index: usize) -> Option<Control> {
        let variant = |at: usize| U32Deserializer::<Error>::new(at as u32);
        let button = || match index % BUTTON_BITS {
            at @ ..MOUSE => Key::deserialize(variant(at)).ok().map(Button::Key),
            at @ ..PAD => MouseButton::deserialize(variant(at - MOUSE)).ok().map(Button::Mouse),
            at => BUTTONS.get(at - PAD).copied().map(Button::Pad),
        };
        match index / BUTTON_BITS {
            0 => button().map(Control::Edge),
            1 => button().map(Control::Level),
            _ => OTHERS.get(index - 2 * BUTTON_BITS).copied(),
        }
    }
}

/// A set of [`Control`]s.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Controls([u64; WORDS]);

impl Controls {
    /// Whether it has this one.
    pub fn contains(&self, control: Control) -> bool {
        self.0[control.index() / 64] >> (control.index() % 64) & 1 == 1
    }

    /// All that it has, in a fixed order.
    pub fn iter(&self) -> impl Iterator<Item = Control> + use<> {
        let words = self.0;
        (0..WORDS * 64)
            .filter(move |at| words[at / 64] >> (at % 64) & 1 == 1)
            .filter_map(Control::at)
    }
}

impl BitOr for Controls {
    type Output = Controls;

    fn bitor(self, other: Controls) -> Controls {
        Controls(std::array::from_fn(|at| self.0[at] | other.0[at]))
    }
}

/// Where Inputs note what is read of them. The default notes nothing. It is no part of an Input's
/// value.
#[derive(Clone, Debug, Default)]
pub struct ReadLog(Option<Arc<[AtomicU64; WORDS]>>);

impl ReadLog {
    /// One that takes notes.
    pub fn open() -> ReadLog {
        ReadLog(Some(Arc::default()))
    }

    /// Has `input` note its reads here.
    pub fn attach(&self, input: &mut Input) {
        input.reads.clone_from(self);
    }

    /// What has been read since the last call.
    pub fn take(&self) -> Controls {
        let take = |words: &Arc<[AtomicU64; WORDS]>| {
            Controls(words.each_ref().map(|word| word.swap(0, Ordering::Relaxed)))
        };
        self.0.as_ref().map(take).unwrap_or_default()
    }

    #[inline]
    pub(super) fn note(&self, control: Control) {
        if let Some(words) = &self.0 {
            set(words, control);
        }
    }
}

#[cold]
fn set(words: &[AtomicU64; WORDS], control: Control) {
    let (word, bit) = (&words[control.index() / 64], 1 << (control.index() % 64));
    if word.load(Ordering::Relaxed) & bit == 0 {
        word.fetch_or(bit, Ordering::Relaxed);
    }
}

impl PartialEq for ReadLog {
    fn eq(&self, _: &ReadLog) -> bool {
        true
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Actions, PadButton};

    #[test]
    fn an_input_notes_what_is_read_of_it_and_stays_equal_to_one_that_does_not() {
        let (log, mut input) = (ReadLog::open(), Input::default());
        log.attach(&mut input);
        let actions = Actions::default().with(0, PadButton::RightStickRight).with_pad(2);
        let _ = (input.pressed(Key::NumpadEnter), input.held(MouseButton::Forward), input.wheel());
        let _ = (actions.value(&input, 0), input.closing());
        let expected = [
            Control::Edge(Key::NumpadEnter.into()),
            Control::Level(MouseButton::Forward.into()),
            Control::Pad(2),
            Control::Wheel,
            Control::Closing,
        ];
        assert_eq!(Vec::from_iter(log.take().iter()), expected);
        assert_eq!((log.take(), input), (Controls::default(), Input::default()));
    }
}
