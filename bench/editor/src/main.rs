//! Times the editor among 10,000 and 100,000 entities, for `scripts/bench editor`.
//!
//! Each figure is of whole frames on the CPU: the input, the UI, the edit, and the Scene up to the
//! point where the GPU would take it.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use kineo::prelude::*;
use kineo_editor::Driver;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FILE: &str = "field.scene";
const SPACING: f32 = 3.0;

/// Cubes with Colliders on a square field, all in the root, and a camera above its middle.
fn field(count: usize) -> Result<String> {
    let (mut graph, side) = (Graph::new(1), count.isqrt());
    let eye = Transform::default()
        .with_location(vec3(0.0, 15.0, 15.0))
        .with_rotation(Quat::from_rotation_x(-0.8));
    graph.spawn(
        Entity::named("camera").with_part(eye).with(CameraBehaviour::default()),
        graph.root(),
    )?;
    for at in 0..count {
        let [x, z] = [at % side, at / side].map(|it| (it as f32 - (side / 2) as f32) * SPACING);
        let cube = Entity::named(&format!("cube {at}")).with_part(Part::Located(vec3(x, 0.0, z)));
        graph.spawn(
            cube.with(MeshBehaviour::default()).with(ColliderBehaviour::default()),
            graph.root(),
        )?;
    }
    Ok(graph.to_json()?)
}

fn millis<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = black_box(work());
    (start.elapsed().as_secs_f64() * 1e3, result)
}

fn median(mut all: Vec<f64>) -> f64 {
    all.sort_by(f64::total_cmp);
    all[all.len() / 2]
}

/// The milliseconds to load, to open, to select, for one frame of a drag, and to undo that drag.
fn measure(count: usize) -> Result<[f64; 5]> {
    let (folder, text) = (tempfile::tempdir()?, field(count)?);
    let assets = folder.path().join("assets");
    std::fs::create_dir(&assets)?;
    std::fs::write(assets.join(FILE), &text)?;
    let open = || Driver::open(&assets, FILE, &folder.path().join("drafts"));
    let mut times: [Vec<f64>; 5] = Default::default();
    for _ in 0..5 {
        times[0].push(millis(|| Graph::from_json(&text).map(|graph| (graph.nodes(), graph))).0);
        times[1].push(millis(open).0);
    }
    let mut editor = open()?;
    for turn in 0..45 {
        let cube = vec3((turn % 5 - 2) as f32, 0.0, (turn % 3 - 1) as f32) * SPACING;
        let at = editor.place_of(cube).ok_or("the cube is out of view")?;
        times[2].push(millis(|| editor.click(at)).0);
        editor.hold(true);
        times[3].extend(
            (1..=10).map(|step| millis(|| editor.point(at + vec2(8.0, 3.0) * step as f32)).0),
        );
        editor.hold(false);
        if turn == 0 && editor.text().as_ref() == Some(&text) {
            return Err("the drag has moved nothing".into());
        }
        times[4].push(millis(|| editor.key("ctrl+Z")).0);
    }
    if editor.text() != Some(text) {
        Err("the drags are not undone".into())
    } else {
        Ok(times.map(median))
    }
}

fn main() -> Result<()> {
    let [few, many] = [measure(10_000)?, measure(100_000)?];
    println!("| Milliseconds | 10,000 | 100,000 | Ratio |\n|---|---|---|---|");
    let names =
        ["`from_json` and `nodes()`", "Opening", "Selecting", "A frame of a drag", "Undoing"];
    for ((name, few), many) in names.into_iter().zip(few).zip(many) {
        println!("| {name} | {few:.2} | {many:.2} | {:.2} |", many / few);
    }
    println!("\nOpening 100,000 takes {:.2} times as long as loading them.", many[1] / many[0]);
    Ok(())
}
