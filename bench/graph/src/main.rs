//! Times the Graph's containers, its clone, its step and its loading, with no host.
//!
//! Its one argument is the largest number of nodes; the default is a million.

use std::error::Error;
use std::hint::black_box;
use std::time::Instant;

use kineo::prelude::*;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The least seconds that `work` takes in five runs. Dropping what it gives is not timed.
fn seconds<T>(mut work: impl FnMut() -> Result<T>) -> Result<f64> {
    (0..5).try_fold(f64::INFINITY, |least, _| {
        let start = Instant::now();
        let _result = black_box(work()?);
        Ok(least.min(start.elapsed().as_secs_f64()))
    })
}

fn cube(rng: &mut Rng) -> Entity {
    let pos = Vec3::from([(); 3].map(|()| rng.range(-500.0..500.0)));
    Entity::default().with_part(Part::Located(pos)).with(MeshBehaviour::default())
}

/// The nanoseconds to enter a node into a container of `size` children, and to make a random one
/// leave it.
fn container(kind: &ContainerKind, size: usize) -> Result<[f64; 2]> {
    let rng = &mut Rng::new(1);
    let mut graph = Graph::from_root(1, Entity::default().with_container(kind.clone()));
    let root = graph.root();
    let nodes = (0..size).map(|at| graph.spawn(Entity::default().with_layer(at as i32 % 8), root));
    let mut nodes = nodes.collect::<std::result::Result<Vec<_>, _>>()?;
    let mut least = [f64::INFINITY; 2];
    for _ in 0..5 {
        rng.shuffle(&mut nodes);
        let some = &nodes[..size.min(200)];
        graph.step(&Input::default(), &QueryResults::default(), 0.0);
        let start = Instant::now();
        some.iter().try_for_each(|node| graph.leave(*node, root))?;
        let left = Instant::now();
        some.iter().try_for_each(|node| graph.enter(*node, root))?;
        let each =
            [left.elapsed(), left - start].map(|it| it.as_secs_f64() * 1e9 / some.len() as f64);
        least = [least[0].min(each[0]), least[1].min(each[1])];
    }
    Ok(least)
}

fn containers(most: usize) -> Result<()> {
    let sizes = std::iter::successors(Some(most), |size| Some(size / 10).filter(|it| *it >= 1000));
    let mut sizes: Vec<_> = sizes.collect();
    sizes.reverse();
    print!("{:<20}", "ns to enter, leave");
    sizes.iter().for_each(|size| print!("{size:>18}"));
    use ContainerKind::{Array, Bag, HashTable, Layered, List};
    for kind in [Array, Bag, HashTable, Layered(8), List] {
        print!("\n{:<20}", format!("{kind:?}"));
        for size in &sizes {
            let [enter, leave] = container(&kind, *size)?;
            print!("{:>18}", format!("{enter:.0}, {leave:.0}"));
        }
    }
    println!("\n");
    Ok(())
}

fn frames(count: usize) -> Result<()> {
    let (rng, mut graph) = (&mut Rng::new(1), Graph::new(1));
    let cubes = (0..count).map(|_| graph.spawn(cube(rng), graph.root()));
    let cubes = cubes.collect::<std::result::Result<Vec<_>, _>>()?;
    let frame = |graph: &mut Graph, moving: &[Handle]| -> Result<f64> {
        let start = Instant::now();
        for node in moving {
            graph.set_pos(*node, graph.entity(*node).map_or(Vec3::ZERO, Entity::pos) + 0.03)?;
        }
        graph.step(&Input::default(), &QueryResults::default(), 1.0 / 60.0);
        black_box(graph.nodes());
        Ok(start.elapsed().as_secs_f64() * 1e3)
    };
    println!("{count} cubes, ms");
    println!("  the first step and nodes()    {:10.3}", frame(&mut graph, &[])?);
    println!("  the same when none moves      {:10.3}", seconds(|| frame(&mut graph, &[]))? * 1e3);
    let mut times = Vec::new();
    for _ in 0..5 {
        let mut moving: Vec<_> = (0..count / 100).map(|_| cubes[rng.below(count)]).collect();
        moving.sort_unstable();
        for _ in 0..60 {
            times.push(frame(&mut graph, &moving)?);
        }
    }
    times.sort_by(f64::total_cmp);
    println!("  when a new 1% moves each 60   {:10.3} at the median", times[times.len() / 2]);
    println!("{:32}{:10.3} at worst", "", times[times.len() - 1]);
    println!("  clone                         {:10.3}\n", seconds(|| Ok(graph.clone()))? * 1e3);
    Ok(())
}

fn files(count: usize) -> Result<()> {
    let (rng, mut graph) = (&mut Rng::new(1), Graph::new(1));
    for number in 0..count {
        graph.spawn(cube(rng).with_name(&format!("cube {number}")), graph.root())?;
    }
    let text = graph.to_json()?;
    let ours = seconds(|| Ok(Graph::from_json(&text)?))? * 1e3;
    let theirs = seconds(|| Ok(serde_json::from_str::<serde_json::Value>(&text)?))? * 1e3;
    println!("a file of {count} named cubes and {} MB, ms", text.len() / 1_000_000);
    println!("  to_json                       {:10.3}", seconds(|| Ok(graph.to_json()?))? * 1e3);
    println!("  serde_json, to a Value        {theirs:10.3}");
    println!("  from_json                     {ours:10.3}, or {:.2} times that", ours / theirs);
    Ok(())
}

fn main() -> Result<()> {
    let most = std::env::args().nth(1).map_or(Ok(1_000_000), |count| count.parse());
    let most = most.ok().filter(|most| *most >= 1000).ok_or("give a number of nodes from 1000")?;
    containers(most)?;
    frames(most)?;
    files(most / 10)
}
