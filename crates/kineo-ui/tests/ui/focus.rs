//! Where the arrows move the focus, in generated layouts.

use std::collections::{BTreeMap, BTreeSet};

use glam::vec2;
use kineo_assets::Library;
use kineo_core::{Align, Anchor, Id, Input, Key, Rng, Ui, Warnings};
use kineo_core::{Cursor, Scene};
use kineo_ui::Widgets;

const ALIGNS: [Align; 4] = [Align::Start, Align::Center, Align::End, Align::Fill];
const WORDS: [&str; 4] = ["", "Axe", "Greater potion of healing", "Two\nlines"];

struct Player {
    widgets: Widgets,
    library: Library,
}

impl Player {
    fn new(ui: &[Ui], scale: f32) -> Player {
        let (mut widgets, library) = (Widgets::new(vec2(960.0, 540.0)), Library::default());
        widgets.set_scale(scale);
        let mut scene = Scene::default().with_cursor(Cursor::Locked);
        scene.ui = ui.to_vec();
        widgets.follow(&scene, &library, &mut Warnings::default());
        Player { widgets, library }
    }

    /// Gives the number of the widget that then has the focus.
    fn tap(&mut self, key: Key) -> u32 {
        let input = Input::default().with_window_size(vec2(960.0, 540.0)).with_pressed(key);
        self.widgets.step(input, 0.01, &self.library, &mut Warnings::default());
        self.widgets.focus().unwrap().index_in("widget").unwrap()
    }
}

/// Makes layouts, and numbers the widgets that can have the focus.
struct Maker {
    rng: Rng,
    count: u32,
}

impl Maker {
    fn pick<T: Copy>(&mut self, from: &[T]) -> T {
        from[self.rng.below(from.len())]
    }

    fn id(&mut self) -> Id {
        self.count += 1;
        Id::new("widget", self.count - 1)
    }

    fn widget(&mut self) -> Ui {
        let (id, label) = (self.id(), self.pick(&WORDS));
        match self.rng.below(8) {
            0 => Ui::slider(id, label, 0.5, 0.0..=1.0),
            1 => Ui::choice(id, label, 0, ["a", "b"]),
            2 => Ui::text_field(id, label, "text"),
            3 => Ui::toggle(id, label, true),
            4 => Ui::scroll(id).with_height(30.0).with(Ui::text("1\n2")),
            _ => Ui::button(id, label),
        }
    }

    fn spare_id(&mut self) -> Id {
        Id::from(self.rng.next_u64())
    }

    fn styled(&mut self, panel: Ui) -> Ui {
        let (align, justify, gap) =
            (self.pick(&ALIGNS), self.pick(&ALIGNS), self.pick(&[0.0, 9.0]));
        panel.with_align(align).with_justify(justify).with_gap(gap)
    }

    fn element(&mut self, depth: u32) -> Ui {
        let panel = match self.rng.below(if depth == 0 { 1 } else { 6 }) {
            0 => None,
            1 => Some(Ui::scroll(self.spare_id()).with_height(self.pick(&[50.0, 200.0]))),
            2 | 3 => Some(Ui::row()),
            _ => Some(Ui::column()),
        };
        let element = match panel {
            None => self.widget(),
            Some(panel) => {
                let idle = Ui::button(self.spare_id(), "off").with_disabled(true);
                let panel = self.styled(panel).with_all(self.rng.chance(0.3).then_some(idle));
                (0..=self.rng.below(3)).fold(panel, |panel, _| panel.with(self.element(depth - 1)))
            }
        };
        let anchors = [Anchor::TopLeft, Anchor::Center, Anchor::Right, Anchor::Bottom];
        match self.rng.below(8) {
            0 => element.with_anchor(self.pick(&anchors)),
            1 => element.with_margin(self.pick(&[-30.0, 70.0]), self.pick(&[-15.0, 40.0])),
            _ => element,
        }
    }
}

#[test]
fn the_arrows_lead_from_any_widget_to_every_other() {
    for seed in 0..300 {
        let mut maker = Maker { rng: Rng::new(seed), count: 0 };
        let ui = Vec::from_iter((0..=maker.rng.below(2)).map(|_| maker.element(3)));
        let mut player = Player::new(&ui, maker.pick(&[1.0, 1.5]));
        let mut moves = BTreeMap::<u32, Vec<u32>>::new();
        for from in 0..maker.count {
            for key in [Key::Up, Key::Down, Key::Left, Key::Right] {
                assert!((0..maker.count).any(|_| player.tap(Key::Tab) == from));
                // An area of text scrolls to its end first.
                let to = (0..3).map(|_| player.tap(key)).find(|to| *to != from);
                moves.entry(from).or_default().extend(to);
            }
        }
        for start in 0..maker.count {
            let (mut reached, mut open) = (BTreeSet::from([start]), vec![start]);
            while let Some(from) = open.pop() {
                open.extend(moves[&from].iter().filter(|to| reached.insert(**to)));
            }
            assert_eq!(reached.len(), maker.count as usize, "seed {seed}, from {start}: {moves:?}");
        }
    }
}

#[test]
fn down_and_up_visit_the_rows_of_a_list_in_order_and_go_round() {
    for seed in 0..200 {
        let mut maker = Maker { rng: Rng::new(seed), count: 0 };
        let list = match maker.rng.below(3) {
            0 => Ui::column(),
            _ => Ui::scroll("list").with_height(maker.pick(&[20.0, 130.0, 400.0])),
        };
        let (mut list, mut row_of) = (maker.styled(list), Vec::new());
        let rows = if seed == 0 { 500 } else { 2 + maker.rng.below(14) };
        for row in 0..rows {
            let text = Ui::text(maker.pick(&WORDS));
            let button = |maker: &mut Maker| Ui::button(maker.id(), maker.pick(&WORDS));
            let element = match maker.rng.below(5) {
                0 => button(&mut maker),
                1 => Ui::slider(maker.id(), maker.pick(&WORDS), 0.0, 0.0..=1.0),
                2 => Ui::row().with(button(&mut maker)).with(text).with(button(&mut maker)),
                _ => maker.styled(Ui::row()).with(text).with(button(&mut maker)),
            };
            list = list.with(element.with_margin(maker.pick(&[0.0, 0.0, 150.0]), 0.0));
            row_of.resize(maker.count as usize, row);
        }
        let mut player = Player::new(&[list], maker.pick(&[1.0, 1.25, 2.0]));
        let down = (1..rows).chain([0]).map(|row| (Key::Down, row));
        for (key, row) in down.chain((0..rows).rev().map(|row| (Key::Up, row))) {
            assert_eq!(row_of[player.tap(key) as usize], row, "seed {seed}, {key:?}");
        }
    }
}

#[test]
fn a_screen_reader_is_told_of_widgets_and_texts_and_can_work_them() {
    use kineo_core::UiEvent;
    use kineo_ui::{Request, Role};

    let icon = Ui::row()
        .with_id("bag")
        .with_focusable(true)
        .with_spoken_label("Bag")
        .with_tooltip(Ui::text("Open it"));
    let menu = Ui::column().with_all([
        Ui::text("Options").with_reveal(1),
        Ui::toggle("on", "Subtitles", true).with_disabled(true),
        Ui::slider("loud", "Volume", 0.5, 0.0..=1.0),
        Ui::dropdown("pick", "Size", 1, ["Small", "Large"]),
        Ui::text_field("name", "Name", "Al"),
        icon,
        Ui::button("under", "Hidden").with_inert(true),
    ]);
    let (scene, library, warnings) =
        (Scene::default().with_ui(menu), Library::default(), &mut Warnings::default());
    let mut widgets = Widgets::new(vec2(960.0, 540.0));
    widgets.follow(&scene, &library, warnings);
    let spoken = widgets.describe();
    let told: Vec<_> = spoken.iter().map(|it| (it.label.as_str(), it.role.clone())).collect();
    assert_eq!(
        told,
        [
            ("Options", Role::Text { is_live: true }),
            ("Subtitles", Role::Toggle(true)),
            ("Volume", Role::Slider { value: 0.5, start: 0.0, end: 1.0 }),
            ("Size", Role::Choice("Large".into())),
            ("Name", Role::TextField { text: "Al".into(), has_lines: false }),
            ("Bag", Role::Button),
        ]
    );
    assert!(spoken[1].is_disabled && spoken[5].hint == "Open it");
    assert_eq!(widgets.spoken_focus().as_ref(), Some(&spoken[2]));

    for (id, request) in [
        ("on", Request::Click),
        ("loud", Request::Nudge(true)),
        ("name", Request::SetText("Bo".into())),
    ] {
        widgets.request(id.into(), request);
    }
    let input = widgets.step(Input::default(), 0.01, &library, warnings);
    let name = "name".into();
    assert_eq!(
        input.ui_events(),
        [
            UiEvent::Slid("loud".into(), 0.55),
            UiEvent::Focused(name),
            UiEvent::Edited(name, "Bo".into())
        ]
    );
}

#[test]
fn what_an_input_method_is_composing_shows_at_the_caret_and_is_no_edit() {
    use kineo_core::input::typing::{Typing, with_typing};

    let mut window = crate::Window::new();
    let ui = [Ui::text_field("name", "", "00")];
    window.scene.ui = ui.to_vec();
    window.widgets = Widgets::new(vec2(400.0, 300.0));
    window.widgets.follow(&window.scene, &window.library, &mut window.warnings);
    let mut glyphs_after = |input: Input| {
        let input = input.with_window_size(vec2(400.0, 300.0));
        assert!(
            window
                .widgets
                .step(input, 0.01, &window.library, &mut window.warnings)
                .ui_events()
                .is_empty()
        );
        let glyphs =
            window.paint(&ui).quads.iter().filter(|quad| quad.kind == kineo_ui::Quad::GLYPH);
        glyphs.map(|quad| quad.rect).collect::<Vec<_>>()
    };
    let plain = glyphs_after(Input::default().with_pressed(Key::Left));
    let shown = glyphs_after(with_typing(
        Input::default(),
        Typing { composing: "11".into(), ..Typing::default() },
    ));
    assert!(
        shown.len() == 4
            && shown[0] == plain[0]
            && (24.0..27.0).contains(&(shown[3][0] - plain[1][0]))
    );
    assert_eq!(glyphs_after(Input::default()), plain);
}
