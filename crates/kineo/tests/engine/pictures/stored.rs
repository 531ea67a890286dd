use kineo::ErrorKind;
use kineo::prelude::*;
use kineo::testing::{Picture, render};

#[test]
fn a_picture_is_compared_with_a_stored_one_and_a_failure_shows_where() {
    let square = |side: f32, gray: u32| {
        let panel = Ui::row().with_width(side).with_height(side).with_anchor(Anchor::TopLeft);
        render(&Scene::default().with_ui(panel.with_background(Color::hex(gray))), 20, 10).unwrap()
    };
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join("pictures").join(name);
    let (stored, picture) = (file("a.png"), square(4.0, 0x808080));
    let missing = picture.check_against(&stored, 0.0).unwrap_err();
    assert!(missing.kind() == ErrorKind::Mismatch && !stored.exists());
    std::fs::rename(file("a.new.png"), &stored).unwrap();

    square(4.0, 0x828282).check_against(&stored, 0.0).unwrap();
    let told = square(5.0, 0x808080).check_against(&stored, 0.04).unwrap_err().to_string();
    assert!(told.contains("9 of its 200 pixels"), "{told}");
    let diff = Picture::open(file("a.diff.png")).unwrap();
    assert_eq!([diff.pixel(4, 4), diff.pixel(5, 5)], [[255, 0, 255, 255], [0, 0, 0, 255]]);
    square(5.0, 0x808080).check_against(&stored, 0.05).unwrap();
    assert!(!file("a.diff.png").exists() && !file("a.new.png").exists());
    assert!(render(&Scene::default(), 10, 20).unwrap().check_against(&stored, 1.0).is_err());
}
