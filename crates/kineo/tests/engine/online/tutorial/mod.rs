//! The tutorial's changes lead from the game of `kineo new` to the one beside this file.

#[allow(missing_docs)]
mod game;

#[test]
fn the_tutorial_changes_under_40_lines_and_leads_to_the_game_that_is_tested() {
    let page = include_str!("../../../../../../docs/online-tutorial.md");
    let blocks = |kind: &'static str| page.split("```").filter_map(move |it| it.strip_prefix(kind));
    let mut game = include_str!("../../../../../kineo-cli/template/game_3d.rs").to_owned();
    let mut changed = 0;
    for diff in blocks("diff\n") {
        let [before, after] = ['+', '-'].map(|other| {
            String::from_iter(
                diff.split_inclusive('\n').filter(|it| !it.starts_with(other)).map(|it| &it[1..]),
            )
        });
        assert_eq!(game.matches(&before).count(), 1, "{before}");
        game = game.replace(&before, &after);
        changed += ['+', '-']
            .map(|mark| diff.lines().filter(|it| it.starts_with(mark)).count())
            .iter()
            .max()
            .unwrap();
    }
    // Here the floor's image is missing, of which it warns.
    game = game.replace("        assert_eq!(run.warnings(), []);\n", "");
    game.extend(blocks("rust,ignore"));
    assert_eq!(game, include_str!("game.rs"));
    assert!(changed < 40, "{changed}");
}
