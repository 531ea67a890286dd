//! One run of another library, for the jobs `pile` and `paths` of `scripts/bench`. Its arguments and
//! its output are as in bench/physics.

mod paths;
mod pile;
#[allow(dead_code)]
#[path = "../../shared/placement.rs"]
mod placement;
#[allow(dead_code)]
#[path = "../../shared/routes.rs"]
mod routes;
#[allow(dead_code)]
#[path = "../../shared/timing.rs"]
mod timing;
#[allow(dead_code)]
#[path = "../../shared/worlds.rs"]
mod worlds;

use std::path::Path;

fn main() -> timing::Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let figures = match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["pile", count] => pile::fall(count.parse()?),
        ["grid", folder] => paths::grid(Path::new(folder))?,
        ["mesh", folder] => paths::mesh(Path::new(folder))?,
        _ => return Err("this program is for scripts/bench".into()),
    };
    println!("{figures}");
    Ok(())
}
