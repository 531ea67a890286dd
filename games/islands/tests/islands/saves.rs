//! Saving a journey, and continuing it.

use islands::{Progress, Screen};
use kineo::SaveErrorKind;
use kineo::prelude::*;

use crate::bot::Bot;
use crate::{start, words};

fn journey(checkpoint: usize) -> Slot {
    Slot::new(1, &Some(Progress { checkpoint, ..Progress::default() }))
}

#[test]
fn continue_starts_at_the_last_flag_with_the_coins_taken() {
    let first = start(Saves::default());
    assert!(!words(&first).contains("Continue"));
    let mut bot = Bot::new(first);
    bot.play_until(|game| game.world.progress.checkpoint == 1);
    let coins = bot.run.model().world.progress.coins.clone();
    assert!(coins.len() > 5);

    let mut second = start(bot.run.saves());
    second.click("continue");
    let game = second.model();
    assert_eq!((game.screen, &game.world.progress.coins), (Screen::Playing, &coins));
    assert!(game.world.hero.feet().distance(game.level.checkpoints[1].pose.pos) < 0.2);
}

#[test]
fn closing_the_window_saves_a_journey_but_the_title_leaves_it_alone() {
    let mut playing = start(Saves::default().with_slot("journey", journey(2)));
    playing.play("tap Enter\nhold W for 2s\nclose").unwrap();
    let progress = playing.model().world.progress.clone();
    assert!(progress.seconds > 1.9);

    let mut on_title = start(playing.saves());
    on_title.play("wait 5\nclose").unwrap();
    assert_eq!(on_title.saves().slot("journey").read(), Ok(Some(progress)));
}

#[test]
fn a_damaged_save_is_told_of_and_the_one_before_is_offered() {
    let damaged = Slot::failed(SaveErrorKind::Damaged).with_previous(journey(3));
    let mut run = start(Saves::default().with_slot("journey", damaged));
    assert!(words(&run).contains("earlier save of your journey"));
    run.click("continue");
    assert_eq!(run.model().world.progress.checkpoint, 3);

    run.step(Input::default().with_saved("journey", Err(SaveErrorKind::Full.into())));
    assert!(words(&run).contains("journey could not be saved"));
}

#[test]
fn a_save_from_a_longer_level_starts_at_the_last_checkpoint() {
    let mut run = start(Saves::default().with_slot("journey", journey(999)));
    run.play("tap Enter\nwait 0.5s").unwrap();
    let game = run.model();
    assert_eq!(game.world.progress.checkpoint, game.level.checkpoints.len() - 1);
    assert!(game.world.hero.body.on_ground());
}
