//! Finds a way through each cave by trying keys on clones of the Model, and writes it as a script.
//!
//! It always goes on from the untried moment that is nearest to the door, and drops any in which
//! the hero was hurt.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap, VecDeque};

use caverns::{Cave, Caverns, MAPS};
use kineo::prelude::*;

use crate::{step, title};

/// The steps for which keys are held before they are chosen anew.
const BEAT: u32 = 16;
const MOST_MOMENTS: usize = 200_000;

type Keys = Vec<Key>;

struct Moment {
    game: Caverns,
    keys: Keys,
    before: Option<usize>,
    beats: u32,
}

pub fn script() -> String {
    let mut script =
        String::from("# Written by tests/caverns/bot.rs; see README.md.\nversion 1\ntap Enter\n");
    let mut run = title(Config::default());
    run.play("tap Enter").unwrap();
    for (level, map) in MAPS.iter().enumerate() {
        let mut lines = format!("\n# {map}\n{}", lines(&search(run.model())));
        run.play(&lines).unwrap();
        let waits = (0..600).take_while(|_| {
            let is_still_here = run.model().level == level && !run.model().won;
            is_still_here && run.play("wait 1").is_ok()
        });
        lines += &format!("wait {}\n", waits.count());
        script += &lines;
    }
    script + "wait 1s\n"
}

fn lines(beats: &[Keys]) -> String {
    let (mut lines, mut held) = (String::new(), &Keys::new());
    for alike in beats.chunk_by(|a, b| a == b) {
        lines += &changes("up", held, &alike[0]);
        lines += &changes("down", &alike[0], held);
        lines += &format!("wait {}\n", alike.len() as u32 * BEAT);
        held = &alike[0];
    }
    lines + &changes("up", held, &[])
}

fn changes(verb: &str, keys: &[Key], except: &[Key]) -> String {
    keys.iter().filter(|key| !except.contains(key)).map(|key| format!("{verb} {key:?}\n")).collect()
}

fn search(start: &Caverns) -> Vec<Keys> {
    let distances = distances(&start.cave);
    let mut moments = vec![Moment { game: start.clone(), keys: vec![], before: None, beats: 0 }];
    let (mut untried, mut seen) = (BinaryHeap::from([Reverse((0, 0))]), BTreeSet::new());
    while let Some(Reverse((_, at))) = untried.pop().filter(|_| moments.len() < MOST_MOMENTS) {
        if moments[at].game.cave.is_left() {
            eprintln!("{}: a way after {} moments", MAPS[start.level], moments.len());
            let way = std::iter::successors(Some(at), |&at| moments[at].before);
            let beats: Vec<Keys> = way.map(|at| moments[at].keys.clone()).collect();
            return beats.into_iter().rev().skip(1).collect();
        }
        for keys in choices(&moments[at]) {
            let Some(game) = after(&moments[at], &keys) else { continue };
            let (hero, beats) = (&game.cave.hero.body, moments[at].beats + 1);
            // Waiting is worth a try only on the ground, for a lift to come.
            let waits = if hero.on_ground() && keys.is_empty() { beats } else { beats / 8 };
            let (place, speed) = ((hero.pos / 6.0).as_ivec2(), (hero.velocity / 90.0).as_ivec2());
            if seen.insert((place.to_array(), speed.to_array(), keys.contains(&Key::Space), waits))
            {
                let cell = game.cave.ground.cell_at(hero.pos).to_array();
                let distance = distances.get(&cell).map_or(1000, |&cells| cells);
                let cost = distance * 8 + beats + u32::from(!hero.on_ground()) * 12;
                untried.push(Reverse((if game.cave.is_left() { 0 } else { cost }, moments.len())));
                moments.push(Moment { game, keys, before: Some(at), beats });
            }
        }
    }
    panic!("the bot found no way through {}", MAPS[start.level]);
}

fn choices(moment: &Moment) -> Vec<Keys> {
    let Cave { hero, enemies, ground, .. } = &moment.game.cave;
    let is_threatened = enemies.iter().any(|it| it.body.pos.distance(hero.body.pos) < 36.0);
    let swing = (is_threatened && !moment.keys.contains(&Key::X)).then_some(Key::X);
    let holds_jump = moment.keys.contains(&Key::Space);
    let may_jump = if holds_jump { hero.body.velocity.y > 0.0 } else { hero.body.on_ground() };
    let jumps = [None, Some(Key::Space)].into_iter().take(1 + usize::from(may_jump));
    // In the air it keeps its way or lets go, which leaves far fewer flights to try.
    let is_free = hero.body.on_ground() || moment.keys == [Key::Space];
    let is_open = |way: &Option<Key>| is_free || way.is_none_or(|key| moment.keys.contains(&key));
    let ways = || [Some(Key::Right), None, Some(Key::Left)].into_iter().filter(is_open);
    let keys = |way, jump| -> Keys { [way, jump, swing].into_iter().flatten().collect() };
    let is_on_plank =
        ground.properties(ground.cell_at(hero.feet() - Vec2::Y)).get("one_way") == Some(true);
    let drop = (is_on_plank && may_jump && !holds_jump).then(|| vec![Key::Down, Key::Space]);
    jumps.flat_map(|jump| ways().map(move |way| keys(way, jump))).chain(drop).collect()
}

fn after(moment: &Moment, keys: &[Key]) -> Option<Caverns> {
    let held = keys.iter().fold(Input::default(), |input, &key| input.with_held(key));
    let new = keys.iter().filter(|key| !moment.keys.contains(key));
    let pressed = new.fold(held.clone(), |input, &key| input.with_pressed(key));
    let mut game = moment.game.clone();
    for at in 0..BEAT {
        step(&mut game, if at == 0 { &pressed } else { &held });
    }
    (game.cave.hero.hearts >= moment.game.cave.hero.hearts).then_some(game)
}

/// How many cells each open one is from the door, for something that flies.
fn distances(cave: &Cave) -> BTreeMap<[i32; 2], u32> {
    let door = cave.ground.cell_at(cave.door().unwrap() + Vec2::Y);
    let (mut distances, mut next) = (BTreeMap::new(), VecDeque::from([(door, 0)]));
    while let Some((cell, distance)) = next.pop_front() {
        let is_rock = cave.ground.properties(cell).get("solid") == Some(true);
        if !is_rock && !distances.contains_key(&cell.to_array()) {
            distances.insert(cell.to_array(), distance);
            next.extend(
                [IVec2::X, IVec2::Y, -IVec2::X, -IVec2::Y].map(|it| (cell + it, distance + 1)),
            );
        }
    }
    distances
}
