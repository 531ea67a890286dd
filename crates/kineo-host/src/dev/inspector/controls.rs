//! The bar that moves the game through time, and the messages over the picture.

use egui::{Button, Color32, Frame, Label, Panel, RichText, ScrollArea, Slider, Ui};
use winit::keyboard::KeyCode;

use crate::dev::session::{Mode, Session, Wish};
use crate::host::Host;

const AGAIN: KeyCode = KeyCode::F6;
const BACK: KeyCode = KeyCode::F7;
const PAUSE: KeyCode = KeyCode::F8;
const STEP: KeyCode = KeyCode::F10;

pub fn has_key(key: KeyCode) -> bool {
    [AGAIN, BACK, PAUSE, STEP].contains(&key)
}

/// `keys` are those of the bar's that were pressed since the last frame.
pub fn show(ui: &mut Ui, host: &Host, session: &Session, keys: &[KeyCode]) -> Option<Wish> {
    let ((first, last), now) = (host.reach(), host.steps());
    let (toggle, hint, other_mode) = match session.mode {
        Mode::Paused => ("▶ Play", "Play on from here; the later steps are dropped", Mode::Live),
        _ => ("▮▮ Pause", "Hold the game still", Mode::Paused),
    };
    let buttons = [
        (toggle, hint, Some(PAUSE), true, Wish::Mode(other_mode)),
        ("◂", "One step back", Some(BACK), now > first, Wish::Seek(now.saturating_sub(1))),
        ("▸", "One step on", Some(STEP), true, Wish::Step),
        (
            "↻ Again",
            "Play the recorded Inputs from here",
            Some(AGAIN),
            now < last,
            Wish::Mode(Mode::Again),
        ),
        ("Start over", "Call init again; the recorded Inputs stay", None, true, Wish::StartOver),
    ];
    let mut wish = None;
    Panel::bottom("time").resizable(false).show(ui, |ui| {
        ui.horizontal(|ui| {
            for (label, hint, key, is_possible, its_wish) in buttons {
                let hint = key.map_or(hint.into(), |key| format!("{hint} ({key:?})"));
                let is_clicked =
                    ui.add_enabled(is_possible, Button::new(label)).on_hover_text(hint).clicked();
                if is_clicked || is_possible && key.is_some_and(|key| keys.contains(&key)) {
                    wish = Some(its_wish);
                }
            }
            let seconds = now as f64 / f64::from(host.launch.step_hz());
            ui.monospace(format!("step {now} of {last}, {seconds:.2} s"));
        });
        let mut step = now;
        ui.spacing_mut().slider_width = ui.available_width();
        let slider =
            ui.add(Slider::new(&mut step, first..=last).show_value(false).smart_aim(false));
        // A slider only knows of drags, and misses a click that begins and ends within one frame.
        let click = ui.input(|it| {
            it.pointer
                .interact_pos()
                .filter(|_| it.pointer.primary_pressed() && it.pointer.primary_clicked())
        });
        if let Some(click) = click.filter(|at| slider.rect.contains(*at)) {
            let share = (click.x - slider.rect.left()) / slider.rect.width();
            step = first + ((last - first) as f64 * f64::from(share)).round() as u64;
        }
        if step != now {
            wish = Some(Wish::Seek(step));
        }
    });
    wish
}

/// A heading, and what there is to read under it if it is a fault.
pub type Notice<'a> = (&'a str, Option<&'a str>);

pub fn notices<'a>(session: &'a Session, flash: Option<&'a str>, is_open: bool) -> Vec<Notice<'a>> {
    let refusal =
        session.refusal.as_deref().map(|text| ("The old code is still running", Some(text)));
    let crash = session.crash.as_ref().map(|crash| ("Paused by a panic", Some(&*crash.text)));
    let aside = session.aside.as_deref().map(|text| ("About this step", Some(text)));
    let badge = match session.mode {
        Mode::Paused if !is_open => Some("Paused; F12 opens the inspector"),
        Mode::Again if !is_open => Some("Playing recorded Inputs; F12 opens the inspector"),
        _ => None,
    };
    let line = if session.is_building { Some("building…") } else { flash.or(badge) };
    [line.map(|line| (line, None)), refusal, crash, aside].into_iter().flatten().collect()
}

pub fn show_notices(ui: &mut Ui, notices: &[Notice]) {
    let room = ui.available_rect_before_wrap().shrink(8.0);
    let has_fault = notices.iter().any(|(_, text)| text.is_some());
    let area = egui::Area::new(egui::Id::unique("notices")).fixed_pos(room.min).fade_in(false);
    area.interactable(has_fault).show(ui.ctx(), |ui| {
        ui.set_max_width(room.width());
        for &(heading, text) in notices {
            let fill = if text.is_some() {
                Color32::from_rgb(72, 12, 16)
            } else {
                Color32::from_black_alpha(200)
            };
            Frame::new().fill(fill).corner_radius(4).inner_margin(6).show(ui, |ui| {
                ui.label(RichText::new(heading).color(Color32::WHITE));
                let Some(text) = text else { return };
                let height = (room.height() / notices.len() as f32 - 48.0).max(32.0);
                let scroll = ScrollArea::vertical().id_salt(heading);
                scroll.max_height(height).min_scrolled_height(height).show(ui, |ui| {
                    ui.add(
                        Label::new(RichText::new(text).monospace().color(Color32::from_gray(235)))
                            .wrap(),
                    );
                });
            });
        }
    });
}
