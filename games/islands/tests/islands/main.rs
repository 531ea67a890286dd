//! Tests of Islands.

mod bot;
mod menus;
mod playthrough;
mod rules;
mod saves;

use islands::Islands;
use kineo::prelude::*;
use kineo::testing::Harness;

/// The game on its title screen, with these saves.
fn start(saves: Saves) -> Harness<Islands> {
    Harness::new(Config::default().with_saves(saves))
}

/// All the words on the screen.
fn words(run: &Harness<Islands>) -> String {
    run.scene().ui.iter().flat_map(Ui::texts).collect::<Vec<_>>().join("\n")
}
