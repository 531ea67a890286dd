//! Lists of which only the rows in view are made. A row is 40 high, and ten are in view.

use std::ops::Range;

use super::*;

#[derive(Clone, Serialize, Deserialize)]
struct Log {
    count: usize,
    follows_end: bool,
    rows: Range<usize>,
    clicked: Option<u32>,
}

impl Game for Log {
    fn init(config: &Config) -> (Self, Vec<Command>) {
        let (count, follows_end) = (config.args()[0].parse().unwrap(), config.args().len() > 1);
        (Log { count, follows_end, rows: 0..0, clicked: None }, vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.rows = input.visible_rows("log");
        self.count = if input.pressed(Key::F2) {
            5
        } else {
            self.count + usize::from(input.pressed(Key::F1))
        };
        if let [.., UiEvent::Clicked(id)] = input.ui_events() {
            self.clicked = id.index_in("row");
        }
        vec![]
    }

    fn view(&self) -> Scene {
        let row = |index: usize| Ui::button(Id::new("row", index as u32), index.to_string());
        let list = Ui::list("log", self.count, 40.0, self.rows.clone(), row);
        Scene::default()
            .with_ui(list.with_size(vec2(300.0, 400.0)).with_follow_end(self.follows_end))
    }
}

fn clicked(run: &mut Harness<Log>, script: &str) -> u32 {
    run.play(&script.replace(';', "\n")).unwrap();
    assert!(run.scene().ui[0].texts().len() <= 17);
    run.model().clicked.unwrap()
}

#[test]
fn ten_million_rows_are_scrolled_to_the_pixel() {
    let mut run = Harness::<Log>::new(Config::default().with_args(["10000000"]));
    assert_eq!(clicked(&mut run, "pointer 9 9; wheel 0 -500; wait 1; click 9 9"), 500);
    assert_eq!(clicked(&mut run, "tap End; wait 1; tap Enter"), 9_999_999);
    assert_eq!(clicked(&mut run, "wheel 0 0.025; wait 1; click 9 0"), 9_999_989);
    assert_eq!(run.widget(Id::new("row", 9_999_990)).unwrap().min.y, 1.0);
    assert_eq!(clicked(&mut run, "tap Home; wait 1; tap Enter"), 0);
}

#[test]
fn the_focus_walks_through_the_rows_and_stays_in_view_when_they_are_scrolled() {
    let mut run = Harness::<Log>::new(Config::default().with_args(["1000"]));
    assert_eq!(clicked(&mut run, &format!("{}tap Enter", "tap Down;".repeat(100))), 100);
    assert_eq!(clicked(&mut run, "pointer 9 9; wheel 0 -300.5; wait 2; tap Enter"), 397);
    assert!(clicked(&mut run, "tap F2; wait 2; tap Enter") < 5);
    assert_eq!(run.scene().ui[0].texts(), ["0", "1", "2", "3", "4"]);
}

#[test]
fn a_log_follows_its_end_until_the_player_scrolls_away() {
    let mut run = Harness::<Log>::new(Config::default().with_args(["100", "follows"]));
    assert_eq!(clicked(&mut run, "wait 2; tap F1; wait 2; click 9 399"), 100);
    assert_eq!(clicked(&mut run, "wheel 0 9; wait 1; tap F1; wait 2; click 9 399"), 91);
    assert_eq!(clicked(&mut run, "wheel 0 -99; wait 1; tap F1; wait 2; click 9 399"), 102);
}
