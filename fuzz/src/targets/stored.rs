//! The files that the host reads: replays, saves and input scripts.

use std::collections::BTreeMap;

use glam::{IVec2, Vec2};
use kineo_assets::Library;
use kineo_core::game::save;
use kineo_core::game::save::Encoded;
use kineo_core::input::change::between;
use kineo_core::serial::digest::digest;
use kineo_core::serial::encoding::{decode, encode};
use kineo_core::{Actions, Animator, ClipInfo, Draw, Input, Key, Mesh, Rng, Scene, Shared};
use kineo_core::{Collider2d, Image, PadButton, Shape2d, SpriteSheet, TileMap, Tileset};
use kineo_graph::Graph;
use serde::{Deserialize, Serialize};

use super::{Target, play};
use crate::input::events::Events;
use crate::input::script::Script;
use crate::replay::format::{Block, Frame, Replay, opening, pack, seal};
use crate::saves;

const SCRIPTS: [&str; 2] = [
    include_str!("../../../crates/kineo-host/fixtures/input-1.txt"),
    include_str!("../../../crates/kineo-host/fixtures/input-1-pads.txt"),
];

pub const SCRIPT: Target = Target {
    run: |bytes| {
        let inputs =
            kineo_assets::formats::text::decode(bytes).ok().and_then(|text| play_script(&text));
        inputs.inspect(|inputs| inputs.iter().for_each(use_input)).is_some()
    },
    seeds: || SCRIPTS.map(Into::into).into(),
};

/// The Inputs of its first steps.
fn play_script(text: &str) -> Option<Vec<Input>> {
    let mut script = Script::parse(text, "input.txt", 120).ok()?;
    let mut events = Events::new(Vec2::splat(64.0));
    let step = || {
        (!script.is_over()).then(|| {
            script.feed(&mut events);
            events.take(1)
        })
    };
    Some(std::iter::from_fn(step).take(64).collect())
}

fn use_input(input: &Input) {
    let actions = Actions::default().with(0_u8, Key::A).with(1, PadButton::South);
    std::hint::black_box((actions.axis(input, 0, 1), actions.listen(input), input.left_stick()));
    decode::<Input>(&encode(input).unwrap()).unwrap();
}

pub const REPLAY: Target = Target {
    run: |bytes| replay(bytes) | replay(&with_right_sums(bytes)),
    seeds: || {
        let stored = include_bytes!("../../../crates/kineo/tests/fixtures/format-1.replay");
        let header = Replay::parse("", stored).unwrap().header;
        let blocks = SCRIPTS.map(|text| {
            let inputs = play_script(text).unwrap();
            let inputs = inputs.iter().map(|input| between(&Input::default(), input)).collect();
            pack(&Frame::Block(Block { inputs, ..Block::default() }))
        });
        vec![stored.into(), [opening(), pack(&Frame::Header(header)), blocks.concat()].concat()]
    },
};

fn replay(bytes: &[u8]) -> bool {
    let Ok(replay) = Replay::parse("input.replay", bytes) else { return false };
    let saves = replay.header.config.saves();
    saves.names().for_each(|name| drop(saves.slot(name).read::<Model>()));
    assert_eq!(replay.inputs().inspect(use_input).count() as u64, replay.steps);
    true
}

/// A replay with the lengths and checksums that its frames need, wherever those now start.
fn with_right_sums(bytes: &[u8]) -> Vec<u8> {
    const STARTS: [&[u8]; 3] = [b"\x81\xa6Header", b"\x81\xa5Block", b"\x81\xa6Ending"];
    let numbers = seal(&[]).len();
    let is_start = |at: &usize| STARTS.iter().any(|start| bytes[*at..].starts_with(start));
    let starts = Vec::from_iter((0..bytes.len()).filter(is_start).chain([bytes.len() + numbers]));
    let frames = starts.windows(2).filter_map(|it| bytes.get(it[0]..it[1].checked_sub(numbers)?));
    [opening()].into_iter().chain(frames.map(seal)).flatten().collect()
}

/// The engine's values that games keep in their saves.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Model {
    graph: Option<Graph>,
    scene: Option<Scene>,
    animator: Option<Animator>,
    actions: Actions<u8>,
    rng: Option<Rng>,
    scores: BTreeMap<(i32, i32), String>,
}

pub const SAVE: Target = Target {
    run: save,
    seeds: || {
        let graph = Graph::from_json(include_str!("../../seeds/all.scene")).unwrap();
        let tiles = Tileset::sheet(SpriteSheet::new(Image::WHITE, 8, 8, 2), 2);
        let map = TileMap::new(tiles.with_solid([1]), Vec2::splat(8.0))
            .with_tiles([(IVec2::ZERO, 1_u32), (IVec2::NEG_ONE, 3)]);
        let scene = Scene::default()
            .with(Collider2d::new(1, Shape2d::tiles(&map)))
            .with(map)
            .with(Shared::new([Draw::new(1, Mesh::CUBE)]));
        let mut animator = Animator::new(&["a", "b"].map(|name| ClipInfo::new(name, 1.0)));
        animator.play("a", 0.0);
        animator.play("b", 0.5);
        let models = [
            Model { scene: Some(Scene::default().with_all(graph.nodes())), ..Model::default() },
            Model { graph: Some(graph), ..Model::default() },
            Model { scene: Some(scene), ..Model::default() },
            Model {
                animator: Some(animator),
                actions: Actions::default().with(0, Key::Space),
                rng: Some(Rng::new(1)),
                scores: [((1, -2), "Ada".into())].into(),
                ..Model::default()
            },
        ];
        let saved = |model| Encoded { version: 1, bytes: encode(&model).unwrap().into() };
        models.map(|model| saves::format::pack(&saved(model))).into()
    },
};

fn save(bytes: &[u8]) -> bool {
    thread_local!(static LIBRARY: Library = Library::default());
    let saved = saves::format::unpack(bytes).or_else(|_| {
        let body = &bytes[..bytes.len().saturating_sub(4)];
        saves::format::unpack(&[body, &crc32fast::hash(body).to_le_bytes()].concat())
    });
    let Ok(Ok(model)) = saved.map(|it| save::slot(Ok(it), None).read::<Model>()) else {
        return false;
    };
    digest(&model).unwrap();
    model.graph.iter().for_each(|graph| drop(graph.to_json()));
    model.actions.label(0);
    model.rng.into_iter().for_each(|mut rng| assert!(rng.below(10) < 10));
    if let Some(mut animator) = model.animator {
        animator.advance(0.125);
        animator.play("a", 0.25);
        std::hint::black_box((animator.crossed(0.5), animator.animation()));
    }
    LIBRARY.with(|library| {
        model.graph.into_iter().for_each(|graph| play::graph(graph, library));
        model.scene.into_iter().for_each(|scene| play::scenes([scene.clone(), scene], library));
    });
    true
}
