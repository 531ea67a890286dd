//! What is loaded.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

pub const GOLD: Color = Color::rgb(1.0, 0.6, 0.06);
pub const INK: Color = Color::rgb(0.008, 0.005, 0.014);
pub const FONT: Font = Font::named("font.png");
/// The bus of what sounds in the rooms.
pub const ECHO: Bus = Bus::named("echo");

const LETTERS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ\nabcdefghijklmnopqrstuvwxyz\n\
                       0123456789.,:!?'-+/%\nàâçèéêîôùûÉ";

/// The world, the sprites and the words.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Art {
    /// The rooms.
    pub world: MapWorld,
    /// All that is written.
    pub words: Translations,
    pub(crate) heroes: [Aseprite; 2],
    pub(crate) rat: Aseprite,
    pub(crate) king: Aseprite,
    pub(crate) props: Aseprite,
    pub(crate) icons: Aseprite,
    pub(crate) theme: Theme,
}

pub fn load(config: &Config) -> Command {
    let files = config.assets().iter().filter(|name| *name != "font.png").map(Asset::from);
    Command::load("all", files.chain([Asset::font_sheet("font.png", 6, 9, LETTERS)]))
}

impl Art {
    pub(crate) fn new(manifest: &Manifest) -> Art {
        let art = |name: &str| manifest.aseprite(name).cloned().unwrap_or_default();
        let icons = art("icons.aseprite");
        let markup = Markup::default().with_color("gold", GOLD).with_slices(&icons);
        let mut words = Translations::new("en").with_markup(markup);
        words.load(manifest);
        let theme = Theme::default().with_slices(&art("theme.aseprite")).with_padding(5.0, 3.0);
        Art {
            world: manifest.map_world("warren.ldtk").cloned().unwrap_or_default(),
            words,
            heroes: ["bramble.aseprite", "sorrel.aseprite"].map(art),
            rat: art("rat.aseprite"),
            king: art("king.aseprite"),
            props: art("props.aseprite"),
            icons,
            theme: theme.with_font(FONT).with_font_size(9.0).with_accent_color(GOLD),
        }
    }
}

pub fn sound(name: &str) -> Command {
    Play::new(Sound::named(&format!("sounds/{name}.flac"))).with_bus(ECHO).into()
}
