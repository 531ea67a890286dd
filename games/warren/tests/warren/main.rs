//! That warren can be won with each device, and what it saves, says and shows.

mod bot;

use std::fs;

use kineo::SaveErrorKind;
use kineo::prelude::*;
use kineo::testing::Harness;
use warren::{Bag, Item, Quest, Screen, Warren};

use crate::bot::{Bot, Device};

const HERE: &str = env!("CARGO_MANIFEST_DIR");

fn title(config: Config) -> Harness<Warren> {
    Harness::open(config, format!("{HERE}/assets")).unwrap()
}

fn resumed(quest: &Quest) -> Harness<Warren> {
    let mut run = title(
        Config::default().with_saves(Saves::default().with_slot("quest", Slot::new(1, quest))),
    );
    run.click("continue");
    run
}

#[test]
fn the_playthrough_wins() {
    let path = format!("{HERE}/playthrough.txt");
    if std::env::var_os("REWRITE_PLAYTHROUGH").is_some() {
        let script = Bot::win(Device::Keys).script();
        fs::write(
            &path,
            format!("# Written by tests/warren/bot.rs; see README.md.\nversion 1\n{script}"),
        )
        .unwrap();
    }
    let mut run = title(Config::default().with_seed(7));
    run.play(&fs::read_to_string(path).unwrap()).unwrap();
    let advice = "if the game has changed, run this test with REWRITE_PLAYTHROUGH=1";
    assert!(run.model().won && run.model().screen == Screen::End, "{advice}");
    assert_eq!(run.warnings(), []);
}

#[test]
fn it_is_won_by_pad_and_by_touch() {
    for device in [Device::Pad, Device::Touch] {
        let game = Bot::win(device).run.model().clone();
        assert!(game.won && game.quest.bag.0[Bag::PAW] == Some(Item::Thorn), "{device:?}");
    }
}

#[test]
fn a_quest_goes_on_at_the_door_of_its_room_and_a_damaged_one_from_its_copy() {
    let mut bot = Bot::new(Device::Keys);
    bot.arm();
    bot.go_to("Gallery");
    bot.fight();
    let quest = bot.run.model().quest.clone();
    let damaged = Slot::failed(SaveErrorKind::Damaged).with_previous(Slot::new(1, &quest));
    for (saves, is_troubled) in
        [(bot.run.saves(), false), (Saves::default().with_slot("quest", damaged), true)]
    {
        let mut run = title(Config::default().with_saves(saves));
        run.click("continue");
        let game = run.model();
        assert_eq!((&game.quest, Some(game.hero.body.pos)), (&quest, quest.entrance));
        assert!(game.room.map.name() == "Gallery" && game.room.horde.is_gone());
        assert_eq!(game.trouble.is_some(), is_troubled);
    }
}

#[test]
fn a_hero_who_stands_still_is_found_by_the_horde_and_wakes_at_the_door() {
    let entrance = vec2(35.0, -15.0) * 16.0;
    let mut run = resumed(&Quest { entrance: Some(entrance), wounds: 8, ..Quest::default() });
    run.play("wait 15s").unwrap();
    assert_eq!((run.model().quest.wounds, run.model().hero.body.pos), (0, entrance));
    assert!(run.scene().ui[0].texts().contains(&"You faint, and wake by the door."));
}

#[test]
fn it_speaks_french_with_every_message_and_remembers_that() {
    let mut run = title(Config::default());
    run.click("language");
    run.play("tap Down\ntap Enter\nwait 2").unwrap();
    let mut run = title(Config::default().with_saves(run.saves()));
    run.play("wait 1").unwrap();
    assert!(run.scene().ui[0].texts().contains(&"Commencer avec Sorrel"));
    assert_eq!(run.model().art.words.missing(), []);
}

#[test]
fn a_pillar_casts_a_shadow_from_a_torch() {
    let mut run = resumed(&Quest { entrance: Some(vec2(830.0, -88.0)), ..Quest::default() });
    run.play("wait 1").unwrap();
    let picture = run.screenshot(320, 180).unwrap();
    assert_eq!(run.warnings(), []);
    let camera = run.scene().camera.eye().truncate();
    let red = |point: Vec2| {
        let at = ((point - camera) * vec2(1.0, -1.0) + vec2(158.0, 88.0)).as_uvec2();
        (0..16).map(|it| u32::from(picture.pixel(at.x + it % 4, at.y + it / 4)[0])).sum::<u32>()
    };
    let (torch, pillar) = (vec2(872.0, -42.0), vec2(920.0, -58.0));
    let [left, behind, right] = [-0.3, 0.0, 0.3]
        .map(|angle| red(torch + Vec2::from_angle(angle).rotate(pillar - torch) * 1.5));
    assert!(behind < left.min(right) * 9 / 10, "{left}, {behind}, {right}");
}
