//! One run for the jobs `pile`, `paths` and `horde` of `scripts/bench`. It takes what to time and a
//! count, or for paths a folder and a count, and prints JSON. docs/performance.md gives the method.

mod bare_rapier;
mod horde;
mod paths;
mod pile;

use std::path::Path;

use kineo::testing::Harness;
use kineo::{Game, Input};
use kineo_bench_shared::timing::{Result, mean_ms};

/// The mean milliseconds of a game's next steps. One that warns is not doing the work that it should.
fn play<G: Game>(game: &mut Harness<G>, steps: u32) -> Result<f64> {
    let ms = mean_ms(steps, || game.step(Input::default()));
    game.warnings().first().map_or(Ok(ms), |warning| Err(warning.to_string().into()))
}

fn main() -> Result<()> {
    let args = Vec::from_iter(std::env::args().skip(1));
    let figures = match Vec::from_iter(args.iter().map(String::as_str))[..] {
        ["pile", count] => pile::fall(count.parse()?)?,
        ["pile-at-rest", count] => pile::rest(count.parse()?)?,
        ["pile-rapier", count] => bare_rapier::pile(count.parse()?)?,
        ["characters", count] => horde::characters(count.parse()?)?,
        ["characters-rapier", count] => bare_rapier::characters(count.parse()?),
        ["agents", count] => horde::agents(count.parse()?)?,
        ["grid", folder, rounds] => paths::grid(Path::new(folder), rounds.parse()?)?,
        ["mesh", folder, rounds] => paths::mesh(Path::new(folder), rounds.parse()?)?,
        _ => return Err("this program is for scripts/bench".into()),
    };
    println!("{figures}");
    Ok(())
}
