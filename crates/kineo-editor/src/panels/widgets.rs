//! The fields that the panels are made of. Each gives its new value, once it has one.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{
    Button, DragValue, Id, Key, Label, Popup, PopupCloseBehavior, Response, RichText, ScrollArea,
    TextEdit, Ui, vec2,
};

use crate::level::transform::tidy;
use crate::viewport::gizmo::AXIS_COLORS;

/// A list to choose from shows this many; a search finds the others.
pub const MOST_CHOICES: usize = 200;

/// Whether a text has each word of a search, in any case.
pub fn matches(text: &str, search: &str) -> bool {
    let text = text.to_lowercase();
    search.split_whitespace().all(|word| text.contains(&word.to_lowercase()))
}

/// Gives a text field the focus, with some of its characters selected.
pub fn focus(ui: &Ui, id: Id, selected: Range<usize>) {
    let mut state = TextEdit::load_state(ui.ctx(), id).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(
        CCursor::new(selected.start),
        CCursor::new(selected.end),
    )));
    state.store(ui.ctx(), id);
    ui.memory_mut(|memory| memory.request_focus(id));
}

/// A name on the left, and what `add` makes on the right.
pub fn row<R>(
    ui: &mut Ui,
    name: impl Into<RichText>,
    add: impl FnOnce(&mut Ui) -> R,
) -> (Response, R) {
    let row = ui.horizontal(|ui| {
        let size =
            vec2((ui.available_width() - 200.0).clamp(56.0, 150.0), ui.spacing().interact_size.y);
        let label = ui.allocate_ui_with_layout(
            size,
            egui::Layout::left_to_right(egui::Align::Center),
            |ui| {
                ui.set_min_size(size);
                ui.add(Label::new(name.into()).truncate().sense(egui::Sense::CLICK))
            },
        );
        (label.inner, add(ui))
    });
    row.inner
}

/// What is typed counts when the field loses the focus, unless that is by Escape.
pub fn text(ui: &mut Ui, id: Id, value: &str, hint: &str) -> Option<String> {
    let mut typed = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or(value.into());
    let field = if value.contains('\n') {
        TextEdit::multiline(&mut typed).desired_rows(2)
    } else {
        TextEdit::singleline(&mut typed)
    };
    let response = ui.add(field.id(id).hint_text(hint).desired_width(ui.available_width()));
    if ui.memory(|memory| memory.has_focus(id)) {
        ui.data_mut(|data| data.insert_temp(id, typed));
        return None;
    }
    (response.enabled() && typed != value && !ui.input(|input| input.key_pressed(Key::Escape)))
        .then_some(typed)
}

pub fn number(ui: &mut Ui, value: f64, speed: f64, width: f32) -> Option<f64> {
    let mut new = value;
    // All the digits show once it is typed in, so that none is lost by a mere click.
    let is_typed = ui.memory(|memory| memory.has_focus(ui.next_auto_id()));
    let format = |value: f64, _| {
        if is_typed {
            value.to_string()
        } else {
            ((value * 1000.0).round() / 1000.0 + 0.0).to_string()
        }
    };
    let field = DragValue::new(&mut new)
        .speed(speed)
        .max_decimals(6)
        .custom_formatter(format)
        .update_while_editing(false);
    ui.add(field.min_size(vec2(width, ui.spacing().interact_size.y)));
    (new != value && new.is_finite()).then_some(new)
}

/// The width of each of so many fields in the rest of a row.
pub fn share(ui: &Ui, count: usize) -> f32 {
    ((ui.available_width() + ui.spacing().item_spacing.x) / count as f32
        - ui.spacing().item_spacing.x
        - 1.0)
        .clamp(30.0, 90.0)
}

/// Gives the place of the number that has changed, too.
pub fn vector(ui: &mut Ui, values: &[f64], speed: f64) -> Option<(usize, f64)> {
    ui.spacing_mut().item_spacing.x = 3.0;
    let width = share(ui, values.len());
    let fields = values.iter().enumerate().filter_map(|(at, value)| {
        let corner = ui.cursor().left_top();
        let new = number(ui, *value, speed, width);
        AXIS_COLORS.get(at).into_iter().for_each(|color| {
            _ = ui.painter().vline(corner.x + 1.0, corner.y + 3.0..=corner.y + 15.0, (2.0, *color))
        });
        Some((at, new?))
    });
    fields.last()
}

/// One that is brighter than white shows as a colour and an intensity.
pub fn color(ui: &mut Ui, [r, g, b, a]: [f32; 4]) -> Option<[f32; 4]> {
    let intensity = r.max(g).max(b).max(1.0);
    let mut shown = [r / intensity, g / intensity, b / intensity, a];
    let is_picked = ui.color_edit_button_rgba_unmultiplied(&mut shown).changed();
    ui.label("×");
    let brighter = number(ui, tidy(intensity).into(), 0.02, 48.0).map(|it| it.max(0.0) as f32);
    let ([r, g, b, picked], by) = (
        if is_picked { shown } else { [r / intensity, g / intensity, b / intensity, a] },
        brighter.unwrap_or(intensity),
    );
    (is_picked || brighter.is_some())
        .then(|| [r * by, g * by, b * by, picked].map(|it| (it * 1e4).round() / 1e4))
}

/// Layers, a bit each.
pub fn bits(ui: &mut Ui, value: u32) -> Option<u32> {
    let set = Vec::from_iter(
        (0..32).filter(|bit| value >> bit & 1 == 1).map(|bit| (1_u32 << bit).to_string()),
    );
    let words = match set.len() {
        0 => "none".into(),
        32 => "all".into(),
        1..=4 => set.join(" | "),
        _ => format!("{value:#x}"),
    };
    let mut new = value;
    Popup::menu(&ui.button(words + " ▾"))
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .show(|ui| {
            egui::Grid::new("bits").min_col_width(22.0).spacing([2.0, 2.0]).show(ui, |ui| {
                for bit in 0..32 {
                    new ^= u32::from(
                        ui.selectable_label(value >> bit & 1 == 1, bit.to_string())
                            .on_hover_text(format!("1 << {bit}"))
                            .clicked(),
                    ) << bit;
                    if bit % 8 == 7 {
                        ui.end_row();
                    }
                }
            });
            ui.horizontal(|ui| {
                [("All", u32::MAX), ("None", 0)]
                    .map(|(label, bits)| ui.selectable_value(&mut new, bits, label))
            });
        });
    (new != value).then_some(new)
}

/// A button that opens a list with a search. `choices` gives those that match one; Enter takes the first.
pub fn picker<T>(
    ui: &mut Ui,
    label: impl Into<RichText>,
    choices: impl FnOnce(&str) -> Vec<(String, T)>,
) -> (Response, Option<T>) {
    let button = ui.add(
        Button::new(label.into())
            .right_text("▾")
            .truncate()
            .min_size(vec2(ui.available_width(), 0.0)),
    );
    let id = button.id.with("search");
    if button.clicked() {
        ui.data_mut(|data| data.remove::<String>(id));
    }
    let popup = Popup::menu(&button)
        .close_behavior(PopupCloseBehavior::CloseOnClickOutside)
        .width(button.rect.width().max(220.0));
    let chosen = popup.show(|ui| {
        let mut search = ui.data(|data| data.get_temp::<String>(id)).unwrap_or_default();
        ui.add(TextEdit::singleline(&mut search).id(id).hint_text("Search").return_key(None))
            .request_focus();
        let mut all = choices(&search);
        ui.data_mut(|data| data.insert_temp(id, search));
        let list =
            ScrollArea::vertical().max_height(300.0).min_scrolled_height(300.0).show(ui, |ui| {
                Vec::from_iter(
                    all.iter()
                        .take(MOST_CHOICES)
                        .map(|it| ui.add(Button::new(&it.0).truncate()).clicked()),
                )
            });
        let is_entered = !all.is_empty() && ui.input(|input| input.key_pressed(Key::Enter));
        let at = list.inner.iter().position(|it| *it).or(is_entered.then_some(0))?;
        ui.close();
        Some(all.swap_remove(at).1)
    });
    (button, chosen.and_then(|it| it.inner))
}
