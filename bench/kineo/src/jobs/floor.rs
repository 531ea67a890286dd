//! The least that a frame could take: the time just to write its moving Nodes and read them back.

use std::hint::black_box;

use kineo::prelude::{Draw, Mesh, Node, Vec3};
use serde_json::json;

use crate::bench::Bench;
use crate::flags::Flags;
use crate::placement::place;
use crate::report::{Report, figure, times, whole};
use crate::timing::Result;

/// On one thread, into a list that is never freed. All kinds of Node are one size, so Draws stand
/// in for the rest.
fn floor_ms(count: usize, flags: &Flags) -> Result<f64> {
    let places: Vec<Vec3> = (0..count).map(|index| place(index).into()).collect();
    let mut nodes: Vec<Node> = Vec::with_capacity(count);
    let mut frame = || {
        let draw = |(id, pos): (usize, &Vec3)| Draw::new(id as u64, Mesh::CUBE).with_pos(*pos);
        nodes.extend(places.iter().enumerate().map(draw).map(Node::from));
        let read = |node: Node| if let Node::Draw(draw) = node { draw.pos } else { Vec3::ZERO };
        black_box(black_box(&mut nodes).drain(..).map(read).sum::<Vec3>());
        Ok(())
    };
    (0..flags.runs)
        .try_fold(f64::MAX, |best, _| Ok(best.min(flags.limit().percentiles(&mut frame)?[0])))
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new(
        "The floor",
        &["Scene", "Moving Nodes", "Floor ms", "kineo ms", "Times the floor"],
    );
    let mut floors = std::collections::BTreeMap::from([(0, None)]);
    for scene in bench.flags.scenes() {
        let (count, ms) = (scene.moving_nodes(bench.flags.scale), bench.full_size_ms(scene)?);
        let floor = match floors.get(&count) {
            Some(known) => *known,
            None => Some(floor_ms(count, bench.flags)?),
        };
        floors.insert(count, floor);
        let cells = vec![
            format!("`{}`", scene.name()),
            whole(count),
            figure(floor),
            figure(ms),
            times(floor.map(|floor| ms / floor)),
        ];
        let json = json!({ "moving_nodes": count, "floor_ms": floor, "kineo_ms": ms });
        report.add(&scene.name(), json, cells);
    }
    report.notes.push(format!("A Node is {} bytes.", size_of::<Node>()));
    Ok(report)
}
