//! Missing assets cost in step with their number. The work is counted in allocations.

use kineo_core::scene::id::hash_name;
use serde_json::json;

use crate::builder::*;
use crate::sources::{from_zip, zip};

/// `work` is given a number of assets, and counts what they cost.
#[track_caller]
fn assert_linear(work: impl Fn(usize) -> u64 + Sync) {
    // On one thread, since allocations are counted by thread.
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let [few, many] = [200, 1000].map(|count| pool.install(|| work(count)));
    assert!(many < few * 7, "200 cost {few}, and 1,000 cost {many}");
}

fn counted(work: impl FnOnce()) -> u64 {
    allocation_counter::measure(work).count_total
}

fn names(start: &str, count: usize) -> Vec<String> {
    (0..count).map(|at| format!("{start}_{at:05}.txt")).collect()
}

fn folder(count: usize) -> Game {
    let game = Game::new();
    names("icon", count).iter().for_each(|name| game.write(name, ""));
    game
}

#[test]
fn missing_files_in_a_folder_or_a_zip_are_linear() {
    let archive = |count| {
        from_zip(&zip(&Vec::from_iter(names("icon", count).into_iter().map(|it| (it, Vec::new())))))
    };
    for source in [folder, archive] {
        for (start, says) in [("item", "no such file"), ("icno", "is it"), ("Icon", "letter case")]
        {
            assert_linear(|count| {
                let (mut game, names) = (source(count), names(start, count));
                let cost = counted(|| game.load("pack", &names));
                names.iter().for_each(|name| assert_says(game.error(name), says));
                cost
            });
        }
    }
}

#[test]
fn packs_that_each_lack_a_file_are_linear() {
    assert_linear(|count| {
        let mut game = folder(count);
        counted(|| names("item", count).iter().for_each(|name| game.load(name, [name])))
    });
}

#[test]
fn missing_nodes_are_linear() {
    assert_linear(|count| {
        let nodes = names("node", count).into_iter().map(|name| json!({"name": name})).collect();
        let mut game = Game::with_file("a.glb", Gltf::triangle().with("nodes", nodes).glb());
        counted(|| game.load("nodes", names("a.glb#gone", count)))
    });
}

#[test]
fn only_the_first_unknown_id_pays_for_the_search_of_its_name() {
    let mut game = folder(50);
    let mut warn = |name: &str| {
        let (library, warnings) = (&game.library, &mut game.warnings);
        counted(|| library.warn_unknown("unknown-image", hash_name(name), &String::new, warnings))
    };
    let first = warn("sky.png");
    let others: u64 = names("item", 50).iter().map(|name| warn(name)).sum();
    assert!(others * 10 < first, "{first}, then {others}");
}
