//! Every menu, by each device and at two display scales.

use islands::{Action, Detail, Islands, Screen};
use kineo::prelude::*;
use kineo::testing::Harness;

use crate::{start, words};

#[derive(Clone, Copy, PartialEq)]
enum Device {
    Mouse,
    Keyboard,
    Pad,
}

/// Someone who works the menus with one device. Only the mouse's user needs keys to play.
struct User {
    run: Harness<Islands>,
    device: Device,
}

impl User {
    fn tap(&mut self, key: &str, pad: &str) {
        let button = if self.device == Device::Pad { pad } else { key };
        self.run.play(&format!("tap {button}\nwait 1")).unwrap();
    }

    /// Moves the focus towards a widget, as someone who sees the screen would.
    fn focus(&mut self, id: &str) {
        for _ in 0..20 {
            let Some(focus) = self.run.focus().filter(|focus| *focus != Id::from(id)) else {
                break;
            };
            let to = self.run.widget(id).unwrap().min - self.run.widget(focus).unwrap().min;
            let in_footer = |it: Id| ["controls", "defaults", "back"].map(Id::from).contains(&it);
            let way = match (in_footer(focus), in_footer(id.into())) {
                (true, true) if to.y.abs() < 1.0 => {
                    if to.x > 0.0 {
                        "Right"
                    } else {
                        "Left"
                    }
                }
                (false, true) if self.screen() != Screen::Paused => "Down",
                (true, false) if !matches!(self.screen(), Screen::Paused | Screen::StartOver) => {
                    "Up"
                }
                _ if to.y > 0.0 => "Down",
                _ => "Up",
            };
            self.tap(way, &format!("Pad{way}"));
        }
        assert_eq!(self.run.focus(), Some(id.into()), "{id}");
    }

    fn press(&mut self, id: &str) {
        if self.device == Device::Mouse {
            self.run.click(id);
            self.run.play("wait 1").unwrap();
        } else {
            self.focus(id);
            self.tap("Enter", "PadSouth");
        }
    }

    /// Lowers a slider, or turns a choice.
    fn change(&mut self, id: &str) {
        if self.device == Device::Mouse {
            self.press(id);
        } else {
            self.focus(id);
            self.tap("Left", "PadLeft");
        }
    }

    fn screen(&self) -> Screen {
        self.run.model().screen
    }
}

/// In a window of 960×540 pixels, so that at the larger scale the lists have to scroll.
fn tour(device: Device, scale: f32) {
    let mut user = User { run: start(Saves::default()), device };
    user.run.set_display_scale(scale);
    user.run.play(&format!("size {}x{}\nwait 2", 960.0 / scale, 540.0 / scale)).unwrap();

    user.press("options");
    ["music", "effects", "quality", "look speed"].into_iter().for_each(|id| user.change(id));
    ["fullscreen", "invert look", "rumble"].into_iter().for_each(|id| user.press(id));
    let options = user.run.model().options.clone();
    assert!(options.music < 0.8 && options.effects < 0.8 && options.look_speed != 1.0);
    assert!(user.run.model().detail() < Detail::High && options.invert_look && !options.rumble);
    let window = user.run.scene().window;
    assert_eq!((window.fullscreen(), window.msaa()), (Some(true), Some(1)));

    user.press("controls");
    user.press("Look down");
    user.tap("K", "PadNorth");
    assert!(["K /", "/ Pad Y"].iter().any(|label| words(&user.run).contains(label)));
    user.press("defaults");
    assert_eq!(user.run.model().options.actions, Action::defaults());
    user.press("Jump");
    user.tap("Escape", "PadStart");
    assert_eq!(user.screen(), Screen::Controls { paused: false, binding: None });
    user.press("Jump");
    user.tap("J", "PadWest");
    user.press("back");
    user.press("back");
    assert_eq!(user.run.saves().slot("options").read().as_ref(), Ok(&user.run.model().options));

    user.press("new");
    user.run.play("wait 10").unwrap();
    assert_eq!((user.screen(), user.run.scene().cursor), (Screen::Playing, Cursor::Locked));
    user.tap("Space", "PadSouth");
    assert!(user.run.model().world.hero.body.on_ground());
    user.tap("J", "PadWest");
    assert!(user.run.model().world.hero.body.velocity.y > 5.0);

    user.tap("Escape", "PadStart");
    let paused_at = user.run.model().world.time;
    user.press("options");
    user.tap("Escape", "PadEast");
    assert_eq!((user.screen(), user.run.model().world.time), (Screen::Paused, paused_at));
    user.press("back");
    assert!(user.run.model().world.time > paused_at);

    user.tap("Escape", "PadStart");
    user.press("title");
    user.press("new");
    user.press("back");
    user.press("continue");
    assert!(user.run.model().world.progress.seconds > 0.1);
    user.tap("Escape", "PadStart");
    user.press("title");
    user.press("new");
    user.press("start over");
    assert!(user.screen() == Screen::Playing && user.run.model().world.progress.seconds < 0.1);

    let game = user.run.model_mut();
    game.world.hero.body.pos = game.level.goal.unwrap();
    user.run.play("wait 3.5s").unwrap();
    assert_eq!(user.screen(), Screen::Results);
    user.press("title");
    user.press("quit");
    assert!(user.run.has_quit());
    assert_eq!(user.run.warnings(), []);
    assert!(Islands::launch(&Config::default().with_saves(user.run.saves())).fullscreen());
}

#[test]
fn the_menus_work_by_mouse() {
    tour(Device::Mouse, 1.0);
    tour(Device::Mouse, 1.5);
}

#[test]
fn the_menus_work_by_keyboard() {
    tour(Device::Keyboard, 1.0);
    tour(Device::Keyboard, 1.5);
}

#[test]
fn the_menus_work_by_pad() {
    tour(Device::Pad, 1.0);
    tour(Device::Pad, 1.5);
}

#[test]
fn a_landing_shakes_the_pad_in_use_and_losing_the_focus_pauses() {
    let mut run = start(Saves::default());
    run.play("tap Enter\nwait 10\nhold Space for 1s").unwrap();
    assert_eq!(run.rumbles(), []);
    run.play("pad 2\nhold PadSouth for 1s").unwrap();
    assert_eq!(run.rumbles()[0].pad(), 2);
    run.play("blur\nwait 1").unwrap();
    assert_eq!((run.model().screen, run.scene().cursor), (Screen::Paused, Cursor::Free));
}
