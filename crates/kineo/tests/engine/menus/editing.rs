//! The clipboard, undo, and text of several lines.

use super::*;

#[derive(Clone, Default, Serialize, Deserialize)]
struct Letter {
    title: String,
    body: String,
    is_sent: bool,
}

impl Game for Letter {
    fn init(_: &Config) -> (Self, Vec<Command>) {
        (Letter::default(), vec![])
    }

    fn step(&mut self, input: &Input, _: &QueryResults, _: f32) -> Vec<Command> {
        self.title = input.edited("title").unwrap_or(&self.title).into();
        self.body = input.edited("body").unwrap_or(&self.body).into();
        self.is_sent |= input.submitted("body");
        vec![]
    }

    fn view(&self) -> Scene {
        let body = Ui::text_area("body", "", &self.body, 3).with_width(130.0);
        Scene::default()
            .with_ui(column([body, Ui::text_field("title", "", &self.title).with_max_chars(9)]))
    }
}

/// `^C` stands for Ctrl+C, and a word that is no key for typing it.
fn edit(run: &mut Harness<Letter>, script: &str) -> (String, String) {
    for word in script.split(' ') {
        let line = match word.strip_prefix('^') {
            Some(keys) => format!("tap Ctrl {}\nwait 1", keys.replace('+', " ")),
            None if word.starts_with(char::is_uppercase) => {
                format!("tap {}", word.replace('+', " "))
            }
            None => {
                word.chars().for_each(|it| {
                    run.step(Input::default().with_text(it.to_string().replace('_', " ")))
                });
                continue;
            }
        };
        run.play(&line).unwrap();
    }
    (run.model().body.clone(), run.model().title.clone())
}

fn body(script: &str) -> String {
    edit(&mut Harness::new(Config::default()), script).0
}

#[test]
fn text_is_cut_copied_and_pasted_and_a_line_takes_only_what_fits_it() {
    assert_eq!(body("abc Shift+Left Shift+Left ^X Home ^V ^V"), "bcbca");
    let mut run = Harness::new(Config::default()).with_recording();
    let texts = edit(&mut run, "one Enter two Enter three ^A ^C Tab ^V");
    assert_eq!(texts, ("one\ntwo\nthree".into(), "one two t".into()));
    let folder = tempfile::tempdir().unwrap();
    run.save_replay(folder.path().join("run.replay")).unwrap();
    assert_eq!(
        Harness::<Letter>::replay(folder.path().join("run.replay")).unwrap().model().title,
        "one two t"
    );
}

#[test]
fn undo_takes_back_a_word_or_a_run_of_erasing_and_redo_puts_it_back() {
    assert_eq!(body("one_two ^Z"), "one");
    assert_eq!(body("one_two ^Z ^Z ^Z"), "");
    assert_eq!(body("one_two ^Z ^Z ^Y"), "one");
    assert_eq!(body("one_two ^Z ^Shift+Z s"), "one twos");
    assert_eq!(body("abcd Backspace Backspace ^Z"), "abcd");
    assert_eq!(body("abc Home x ^Z y ^Y"), "yabc");
    assert_eq!(body("abc Tab Tab ^Z"), "abc", "another visit has another history");
}

#[test]
fn a_shortcut_goes_by_the_letter_on_the_key() {
    let mut run = Harness::<Letter>::new(Config::default());
    edit(&mut run, "abc");
    let french = ButtonNames::default().with_key(Key::W, 'z').with_key(Key::Z, 'w');
    let press = |key| {
        Input::default()
            .with_held(Key::ControlLeft)
            .with_pressed(key)
            .with_button_names(french.clone())
    };
    run.step(press(Key::Z));
    assert_eq!(run.model().body, "abc");
    run.step(press(Key::W));
    assert_eq!(run.model().body, "");
}

#[test]
fn the_caret_goes_by_lines_as_they_wrap_and_leaves_from_the_last() {
    assert_eq!(body("000 Enter 1 Up x Down y"), "0x00\n1y");
    // Six digits fit a line.
    assert_eq!(body("0000_1111_2222 Up Home a End b ^Home c"), "c0000 a1111b 2222");
    assert_eq!(body("00 Enter 11 Enter 22 Shift+Up Shift+Up x"), "00x");
    let mut run = Harness::<Letter>::new(Config::default());
    assert_eq!(edit(&mut run, "a Enter Down b").1, "b");
    assert_eq!(edit(&mut run, "Up ^Enter").0, "a\n");
    assert!(run.model().is_sent);
}

#[test]
fn a_text_area_scrolls_to_its_caret_and_a_click_finds_the_line_that_shows() {
    let mut run = Harness::<Letter>::new(Config::default());
    edit(&mut run, "1 Enter 2 Enter 3 Enter 4 Enter 5");
    run.play("click 100 15").unwrap();
    assert_eq!(edit(&mut run, "x").0, "1\n2\n3x\n4\n5");
}
