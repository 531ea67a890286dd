use std::collections::BTreeMap;

use kineo::prelude::*;
use kineo::testing::Harness;
use kineo::{SaveError, SaveErrorKind};
use serde::{Deserialize, Serialize};

/// Counts its steps. It saves the count at an `s` and as it closes, and restores at an `r`.
#[derive(Clone, Default, Serialize, Deserialize)]
struct Counter {
    count: u32,
    saved: Option<Result<(), SaveError>>,
    restored: Option<Slot>,
}

impl Game for Counter {
    fn launch(config: &Config) -> Launch {
        let (width, height) = config.saves().slot("size").read().unwrap_or((100, 100));
        Launch::default().with_size(width, height)
    }

    fn init(config: &Config) -> (Self, Vec<Command>) {
        let count = config.saves().slot("count").read().unwrap_or_default();
        (Counter { count, ..Counter::default() }, vec![Command::restore("count")])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.count += 1;
        self.saved = input.saved("count").map(|outcome| outcome.map_err(Clone::clone));
        self.restored = input.restored("count").cloned();
        let command = |letter| match letter {
            's' => Command::save("count", 3, &self.count),
            'x' => Command::save("count", 3, &Unsavable),
            _ => Command::restore("count"),
        };
        input.text().chars().chain(input.closing().then_some('s')).map(command).collect()
    }

    fn view(&self) -> Scene {
        Scene::default()
    }
}

#[derive(Deserialize)]
struct Unsavable;

impl Serialize for Unsavable {
    fn serialize<S: serde::Serializer>(&self, _: S) -> Result<S::Ok, S::Error> {
        Err(serde::ser::Error::custom("it holds a socket"))
    }
}

/// The Model once the Commands of `letters` have had their outcomes.
fn after<'a>(run: &'a mut Harness<Counter>, letters: &str) -> &'a Counter {
    run.step(Input::default().with_text(letters));
    run.step(Input::default());
    run.model()
}

fn with_slot(name: &str, slot: Slot) -> Config {
    Config::default().with_saves(Saves::default().with_slot(name, slot))
}

#[test]
fn an_outcome_arrives_in_the_next_input_and_no_other() {
    let mut run = Harness::<Counter>::new(Config::default());
    run.step(Input::default().with_text("s"));
    assert!(run.model().saved.is_none() && run.model().restored.as_ref().unwrap().is_empty());
    run.step(Input::default());
    assert_eq!((&run.model().saved, &run.model().restored), (&Some(Ok(())), &None));
    run.step(Input::default());
    assert_eq!((&run.model().saved, run.warnings()), (&None, &[][..]));
}

#[test]
fn recovering_falls_back_on_the_previous_copy_and_says_why() {
    let recovered = |slot: &Slot| {
        let (value, error) = slot.recover::<u32>();
        (value, error.map(|error| error.kind()))
    };
    let damaged = || Slot::failed(SaveErrorKind::Damaged);
    let why = Some(SaveErrorKind::Damaged);
    assert_eq!(recovered(&Slot::new(1, &5).with_previous(Slot::new(1, &4))), (Some(5), None));
    assert_eq!(recovered(&damaged().with_previous(Slot::new(1, &4))), (Some(4), why));
    assert_eq!(recovered(&damaged().with_previous(damaged())), (None, why));
    assert_eq!(recovered(Saves::default().slot("none")), (None, None));
}

#[test]
fn commands_act_in_list_order_and_a_slot_keeps_its_version_and_previous_copy() {
    let mut run = Harness::<Counter>::new(Config::default());
    assert_eq!(after(&mut run, "sr").restored, Some(Slot::new(3, &1)));
    assert_eq!(after(&mut run, "rs").restored, Some(Slot::new(3, &1)));
    let slot = after(&mut run, "r").restored.clone().unwrap();
    assert_eq!((slot.version(), slot.read()), (Some(3), Ok(3)));
    assert_eq!(slot.previous().unwrap().read(), Ok(1));
}

#[test]
fn a_harness_starts_with_the_closing_save_of_an_earlier_one_only_if_it_is_given() {
    let mut first = Harness::<Counter>::new(Config::default());
    first.step(Input::default());
    first.step(Input::default().with_closing(true));
    assert!(first.saves().names().eq(["count"]));
    let count = |config| Harness::<Counter>::new(config).model().count;
    assert_eq!(count(Config::default().with_saves(first.saves())), 2);
    assert_eq!(count(Config::default()), 0);
}

#[test]
fn launch_reads_a_slot() {
    assert_eq!(Counter::launch(&with_slot("size", Slot::new(1, &(640, 360)))).size(), (640, 360));
}

#[test]
fn a_value_that_cannot_be_encoded_fails_and_leaves_the_slot() {
    let mut run = Harness::<Counter>::new(with_slot("count", Slot::new(1, &7)));
    let model = after(&mut run, "xr").clone();
    assert_eq!(model.saved.unwrap().unwrap_err().kind(), SaveErrorKind::Value);
    assert_eq!(model.restored.unwrap().read(), Ok(7));
    let told = run.warnings()[0].to_string();
    assert!(["save-failed", "\"count\"", "a socket"].iter().all(|it| told.contains(it)), "{told}");
}

#[test]
fn a_damaged_slot_offers_its_previous_copy_and_never_passes_it_off_as_the_latest() {
    let slot = Slot::failed(SaveErrorKind::Damaged).with_previous(Slot::new(1, &7));
    let mut run = Harness::<Counter>::new(with_slot("count", slot));
    let slot = after(&mut run, "r").restored.clone().unwrap();
    assert_eq!(slot.read::<u32>().unwrap_err().kind(), SaveErrorKind::Damaged);
    assert_eq!((slot.is_empty(), slot.previous().unwrap().read()), (false, Ok(7)));
    assert_eq!(run.warnings()[0].code(), "save-unreadable");
}

#[test]
fn a_later_release_finds_the_save_that_an_earlier_one_could_not_read_and_saved_over() {
    let mut run = Harness::<Counter>::new(with_slot("count", Slot::new(2, &(7, 40))));
    let slot = after(&mut run, "sssr").restored.clone().unwrap();
    let kept = Vec::from_iter(slot.kept().map(|it| (it.version(), it.read())));
    assert_eq!((slot.read(), kept), (Ok(1), vec![(Some(2), Ok((7, 40)))]));
    assert_eq!(run.warnings(), []);
}

#[test]
fn a_save_that_a_new_type_reads_only_in_part_is_kept_without_a_warning() {
    #[derive(Clone, Default, Serialize, Deserialize)]
    #[serde(default)]
    struct Purse {
        gold: u32,
    }
    impl Game for Purse {
        fn init(_: &Config) -> (Self, Vec<Command>) {
            (Purse::default(), vec![Command::save("purse", 1, &Purse::default()); 2])
        }
        fn step(&mut self, _: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
            vec![]
        }
        fn view(&self) -> Scene {
            Scene::default()
        }
    }
    for (field, kept) in [("coins", 1), ("gold", 0)] {
        let old = Slot::new(1, &BTreeMap::from([(field.to_owned(), 100)]));
        let run = Harness::<Purse>::new(with_slot("purse", old.clone()));
        assert_eq!(Vec::from_iter(run.saves().slot("purse").kept()), vec![old; kept]);
        assert_eq!(run.warnings(), []);
    }
}

#[test]
fn a_test_can_stage_a_full_disk() {
    let mut run = Harness::<Counter>::new(Config::default());
    run.step(Input::default().with_text("s"));
    run.step(Input::default().with_saved("count", Err(SaveErrorKind::Full.into())));
    assert_eq!(run.model().saved, Some(Err(SaveErrorKind::Full.into())));
}

#[test]
fn the_engines_own_values_can_be_saved() {
    let scene = Scene::default()
        .with(Light::sun(Vec3::NEG_Y, Color::WHITE))
        .with(Shared::new([Group::new(1).with(Draw::new(1, Mesh::CUBE).with_pos(Vec3::INFINITY))]))
        .with_ui(Ui::text("saved"));
    let config = with_slot("inner", Slot::new(1, &2));
    let value = (scene, config, BTreeMap::from([((Id::new("coin", 3), Key::W), Rng::new(5))]));
    assert_eq!(Slot::new(1, &value).read(), Ok(value));
}
