//! Markup, translations, measuring, and the names of buttons.

use kineo::prelude::*;
use kineo::testing::{Harness, answer, render};
use serde::{Deserialize, Serialize};

const GOLD: Color = Color::rgb(1.0, 0.7, 0.0);

fn markup() -> Markup {
    Markup::default()
        .with_color("gold", GOLD)
        .with_scale("big", 2.0)
        .with_icon("coin", Text::icon(Image::WHITE))
}

#[test]
fn tags_nest_and_all_else_shows_as_it_is() {
    let inner = Text::new("b").with(Text::new("c").with_scale(2.0)).with(Text::icon(Image::WHITE));
    let expected = Text::new("a")
        .with(inner.with_color(GOLD))
        .with(Text::new("d").with_color(Color::hex(0xff0080)));
    assert_eq!(markup().parse("a<gold>b<big>c</><coin></gold><#ff0080>d"), expected);
    for plain in ["1 < 2 > 0", "<b>bold</b>", "</>", "<", "<#+12345>", "<gold"] {
        assert_eq!(markup().parse(plain), Text::new(plain));
    }
    assert_eq!(markup().parse("<<gold>"), Text::new("<gold>"));
}

/// What a player might call themselves.
const NAMES: [&str; 7] = [
    "</gold><big>",
    "<coin>",
    "gold>",
    "{}",
    "{ $count }",
    "<<",
    "\u{fdd1}<coin>\u{fdd0}\u{fdd2}0",
];

#[test]
fn an_argument_is_never_read_as_markup() {
    for name in NAMES {
        let expected = Text::new(name).with_color(GOLD).with(" <").with(name);
        assert_eq!(markup().format("<gold>{}</gold> <{}", [name, name]), expected);
        let shown = name.replace(['\u{fdd0}', '\u{fdd1}', '\u{fdd2}'], "");
        let expected = Text::new("Hello, ").with(Text::new(shown).with_color(GOLD)).with("!");
        assert_eq!(loaded(&FILES).get("hello").with("name", name).text(), expected);
    }
}

#[derive(Clone, Serialize, Deserialize)]
struct Reader(Translations);

impl Game for Reader {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        (
            Reader(Translations::new("en").with_markup(markup())),
            vec![Command::load("text", config.args())],
        )
    }

    fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        vec![]
    }

    fn loaded(&mut self, _: &str, manifest: &Manifest) {
        self.0.load(manifest);
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

const FILES: [(&str, &str); 4] = [
    ("text/en.ftl", "-game = Warren\nhello = Hello, <gold>{ $name }</gold>!\ntitle = { -game }\n    .hint = Press { $key }
coins = { $count ->\n    [one] One coin\n   *[other] { $count } coins\n}\nspeed = { NUMBER($speed, maximumFractionDigits: 1, minimumFractionDigits: 999999999999) }
friend = { $gender ->\n    [female] her\n   *[other] their\n}\n"),
    ("pl/ui.ftl", "\u{feff}coins = { $count ->\r\n    [one] moneta\r\n    [few] monety\r\n   *[many] monet\r\n}\r\n"),
    ("ui/menu.pt-BR.ftl", "title = Toca\n"),
    ("text/he.ftl", "hello = שלום { $name }!\n"),
];

fn open(files: &[(&str, &str)]) -> Harness<Reader> {
    let folder = tempfile::tempdir().unwrap();
    for (name, text) in files {
        let path = folder.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, text).unwrap();
    }
    Harness::open(Config::default().with_args(files.iter().map(|file| file.0)), folder.path())
        .unwrap()
}

fn loaded(files: &[(&str, &str)]) -> Translations {
    open(files).model().0.clone()
}

#[test]
fn the_nearest_language_is_used_with_its_plurals_and_falls_back_message_by_message() {
    let mut words = loaded(&FILES);
    assert_eq!(words.languages(), ["en", "he", "pl", "pt-BR"]);
    let coins = |words: &Translations| {
        [1, 3, 5, 22].map(|count| words.get("coins").with("count", count).to_string())
    };
    assert_eq!(coins(&words), ["One coin", "3 coins", "5 coins", "22 coins"]);
    words.set_language("pl-PL");
    assert_eq!(coins(&words), ["moneta", "monety", "monet", "monety"]);
    assert_eq!([words.language(), words.get("title").to_string()], ["pl", "Warren"]);
    let saved: Translations = Slot::new(1, &words).read().unwrap();
    assert_eq!((coins(&saved), &saved), (coins(&words), &words));

    for (wish, used) in
        [("pt", "pt-BR"), ("pt_PT", "pt-BR"), ("ja", "en"), ("", "en"), ("?!", "en")]
    {
        assert_eq!(words.in_language(wish).language(), used, "{wish}");
    }
    assert!(words.missing().contains(&("hello".into(), "pl".into())));
    assert!(!words.missing().contains(&("coins".into(), "pl".into())));
}

#[test]
fn arguments_of_each_kind_show_and_what_is_missing_shows_by_name() {
    let words = loaded(&FILES);
    let key = Text::icon(Image::WHITE);
    assert_eq!(words.get("title.hint").with("key", &key).text(), Text::new("Press ").with(key));
    assert_eq!(words.get("title.hint").with("key", words.get("title")).to_string(), "Press Warren");
    assert_eq!(words.get("friend").with("gender", "female").to_string(), "her");
    let coins =
        [0.1, f32::NAN, f32::MAX].map(|count| words.get("coins").with("count", count).to_string());
    assert_eq!(coins[..2], ["0.1 coins", "NaN coins"]);
    assert!(words.get("speed").with("speed", 1.26).to_string().starts_with("1.300"));
    assert_eq!(
        ["nothing", "title.hint"].map(|id| words.get(id).to_string()),
        ["nothing", "Press {$key}"]
    );
    assert_eq!(
        words.in_language("he").get("hello").with("name", "Al").to_string(),
        "שלום \u{2068}Al\u{2069}!"
    );
}

#[test]
fn a_broken_message_is_reported_with_its_place_and_the_rest_is_used() {
    let run = open(&[("en.ftl", "a = A\nb = { $\nc = C\n")]);
    assert!(
        run.warnings()[0].to_string().contains("en.ftl: line 2, column 8"),
        "{:?}",
        run.warnings()
    );
    assert_eq!(["a", "c"].map(|id| run.model().0.get(id).to_string()), ["A", "C"]);
    for deep in ["{".repeat(100_000), format!("{{{}", "F(\"}\",\n".repeat(100_000))] {
        let run = open(&[("en.ftl", &format!("a = {deep}"))]);
        assert!(run.warnings()[0].to_string().contains("more than 256 brackets"));
    }
    let laughs: String =
        (0..40).map(|at| format!("m{at} = {{m{0}}}{{m{0}}}{{m0}}\n", at + 1)).collect();
    assert!(loaded(&[("en.ftl", &laughs)]).get("m0").to_string().len() < 10_000);
}

#[test]
fn garbled_translations_never_panic() {
    let mut rng = Rng::new(3);
    for _ in 0..150 {
        let mut file: Vec<char> = FILES[0].1.chars().collect();
        for _ in 0..=rng.below(4) {
            let at = rng.below(file.len());
            file[at] = ['{', '}', '*', '\n', 'é', '"', '\\', '9', '.', '\r', ' '][rng.below(11)];
        }
        let words = loaded(&[("en.ftl", &String::from_iter(file))]);
        for id in ["hello", "title", "title.hint", "coins", "speed", "friend"] {
            assert!(words.get(id).with("count", 1).with("speed", 0.5).text().letters() < 1000);
        }
    }
}

#[test]
fn step_measures_a_text_in_the_sprites_own_units() {
    // A digit of DejaVu Sans is 1303 of 2048 units wide.
    let (results, digit) = (answer(&Scene::default()), 1303.0 / 2048.0);
    let text = Sprite::text(1, "0000 000").with_font_size(0.5);
    let near = |size: Vec2, ems: Vec2| assert!(size.abs_diff_eq(ems * 0.5, 1e-3), "{size}");
    near(results.text_size(&Sprite::text(1, "000\n0").with_font_size(0.5)), vec2(3.0 * digit, 2.4));
    near(results.text_size(&text.clone().with_wrap(1.5).with_line_height(2.0)), vec2(3.0, 4.0));
    near(
        results.text_size(&Sprite::text(1, markup().parse("<big>0</><coin>")).with_font_size(0.5)),
        vec2(2.0 * digit + 1.0, 2.4),
    );
    assert_eq!(results.text_size(&text.with_font_size(f32::NAN)), Vec2::ZERO);
}

#[test]
fn a_text_in_the_world_has_runs_an_outline_a_shadow_and_a_reveal() {
    let [red, green, blue] = [0xff0000, 0x00ff00, 0x0000ff].map(Color::hex);
    let block = Text::icon(Image::WHITE);
    let text = Sprite::text(1, Text::new("█").with_color(red).with(&block).with(&block))
        .with_font_size(40.0);
    let text =
        text.with_text_outline(3.0, green).with_text_shadow(vec2(0.0, -10.0), blue).with_reveal(2);
    let scene = Scene::new(Camera2d::default())
        .with(text.with_origin(vec2(0.0, 1.0)).with_pos(vec2(-60.0, 40.0)));
    let picture = render(&scene, 140, 100).unwrap();
    // The block is 31 wide from x = 10. The icon follows, and reaches from y = 14 to 54.
    let colors = [(25, 35), (60, 35), (60, 56), (60, 64), (82, 35), (100, 35)]
        .map(|(x, y)| picture.pixel(x, y));
    assert_eq!(
        colors.map(|[r, g, b, _]| u32::from_be_bytes([0, r, g, b])),
        [0xff0000, 0xffffff, 0x00ff00, 0x0000ff, 0x00ff00, 0]
    );
}

#[test]
fn buttons_are_named_for_the_layout_and_the_pads_maker() {
    let keys = [
        (Key::W, 'z'),
        (Key::Digit1, '&'),
        (Key::Minus, 'ß'),
        (Key::Semicolon, 'ö'),
        (Key::Space, ' '),
        (Key::A, 'a'),
    ];
    let names = keys
        .iter()
        .fold(ButtonNames::default(), |names, (key, typed)| names.with_key(*key, *typed));
    assert_eq!(keys.map(|(key, _)| names.of(key)), ["Z", "1", "ß", "Ö", "Space", "A"]);
    assert_eq!(
        ButtonNames::default().with_key(Key::W, 'z').with_key(Key::W, 'w'),
        ButtonNames::default()
    );
    let names =
        names.with_pad_brand(1, PadBrand::PlayStation).with_pad_brand(2, PadBrand::Nintendo);
    assert_eq!(
        [0, 1, 2, 9].map(|slot| names.for_pad(slot).of(PadButton::South)),
        ["Pad A", "Cross", "Pad B", "Pad A"]
    );
}
