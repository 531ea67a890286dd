//! A shop: drag wares from a list of 100,000 into a bag, while the keeper talks in rich text.

use std::ops::Range;

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

const WARES: usize = 100_000;
const KINDS: [(&str, u32); 4] =
    [("Ruby", 0xe0405a), ("Emerald", 0x40c070), ("Sapphire", 0x4080f0), ("Topaz", 0xf0b030)];

#[derive(Clone, Default, Serialize, Deserialize)]
struct Shop {
    rows: Range<usize>,
    is_reversed: bool,
    bag: [Option<usize>; 8],
    note: String,
    /// What the keeper says, and for how many seconds they have been saying it.
    speech: (Text, f32),
}

fn markup() -> Markup {
    let gold = Color::hex(0xffcc44);
    Markup::default()
        .with_color("gold", gold)
        .with_scale("loud", 1.4)
        .with_icon("coin", Text::icon(Image::named("coin")))
}

fn name(ware: usize) -> Text {
    let (kind, color) = KINDS[ware % KINDS.len()];
    Text::new(format!("{kind} {}", ware + 1)).with_color(Color::hex(color))
}

fn gem(id: Id, ware: usize) -> Ui {
    let price = markup().format("<gold>{}</> <coin>", [(ware % 97 + 3).to_string()]);
    let gem = Text::new("◆").with_scale(1.4).with_color(Color::hex(KINDS[ware % KINDS.len()].1));
    Ui::text(gem)
        .with_text_outline(2.0, Color::BLACK)
        .with_id(id)
        .with_spoken_label(name(ware))
        .with_draggable(true)
        .with_tooltip(Ui::text(name(ware).with("\n").with(price)))
}

impl Game for Shop {
    fn launch(_: &Config) -> Launch {
        Launch::default().with_title("shop")
    }

    fn init(_: &Config) -> (Self, Vec<Command>) {
        let texel = |at: i32| match (ivec2(at % 16, at / 16) * 2 - 15).length_squared() {
            0..120 => [255, 214, 90, 255],
            120..240 => [200, 140, 30, 255],
            _ => [0; 4],
        };
        let coin = Asset::image("coin", ImageData::new(16, 16, (0..256).map(texel).collect()));
        let greeting =
            "<loud>Welcome!</> Drag a <gold>gem</> into your bag, or press Space on one. <coin>";
        (
            Shop { speech: (markup().parse(greeting), 0.0), ..Shop::default() },
            vec![Command::load("art", [coin])],
        )
    }

    fn step(&mut self, input: &Input, _: &QueryResults, dt: f32) -> Vec<Command> {
        self.rows = input.visible_rows("wares");
        self.is_reversed = input.chosen("order").map_or(self.is_reversed, |order| order == 1);
        self.note = input.edited("note").unwrap_or(&self.note).into();
        self.speech.1 += dt;
        if let Some(drop) = input.dropped()
            && let Some(to) = drop.target.and_then(|slot| slot.index_in("slot"))
        {
            if let Some(from) = drop.id.index_in("owned") {
                self.bag.swap(from as usize, to as usize);
            } else if let Some(ware) = drop.id.index_in("ware") {
                self.bag[to as usize] = Some(ware as usize);
                self.speech = (markup().format("{}: a fine choice.", [name(ware as usize)]), 0.0);
            }
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let row = |index: usize| {
            let ware = if self.is_reversed { WARES - 1 - index } else { index };
            let row = Ui::row().with_id(Id::new("row", index as u32)).with_focusable(true);
            let row = row.with_align(Align::Center).with_padding(8.0, 0.0).with_gap(10.0);
            row.with(gem(Id::new("ware", ware as u32), ware)).with(Ui::text(name(ware)))
        };
        let slots = (0..).zip(self.bag).map(|(index, ware)| {
            let slot = Ui::row()
                .with_id(Id::new("slot", index))
                .with_focusable(true)
                .with_drop_target(true);
            let slot = slot.with_size(Vec2::splat(56.0)).with_background(Color::hex(0x2b3247));
            let owned = ware.map(|ware| gem(Id::new("owned", index), ware));
            slot.with_align(Align::Center)
                .with_justify(Align::Center)
                .with_corner_radius(6.0)
                .with_all(owned)
        });
        let panel = || Ui::panel().with_width_percent(50.0).with_align(Align::Fill).with_gap(8.0);
        let wares = panel()
            .with(Ui::dropdown(
                "order",
                "Order",
                self.is_reversed.into(),
                ["First to last", "Last to first"],
            ))
            .with(Ui::list("wares", WARES, 40.0, self.rows.clone(), row).with_height(280.0));
        let full = self.bag.iter().flatten().count();
        let bag = panel()
            .with(
                Ui::bar(full as f32 / 8.0)
                    .with_corner_radius(6.0)
                    .with(Ui::text(format!("{full} of 8"))),
            )
            .with(Ui::grid(4).with_gap(6.0).with_align(Align::Center).with_all(slots))
            .with(Ui::text_area("note", "Note", &self.note, 4));
        let speech = Ui::text(&self.speech.0).with_reveal((self.speech.1 * 40.0) as usize);
        let all = Ui::column()
            .with_anchor(Anchor::Center)
            .with_width_percent(90.0)
            .with_gap(12.0)
            .with_align(Align::Fill)
            .with(speech.with_min_height(34.0).with_text_shadow(vec2(2.0, 2.0), Color::BLACK))
            .with(Ui::row().with_gap(12.0).with_align(Align::Fill).with_all([wares, bag]));
        Scene::new(Camera2d::default()).with_clear_color(Color::hex(0x4a4060)).with_ui(all)
    }
}

fn main() -> std::process::ExitCode {
    kineo::run::<Shop>()
}
