//! The measurements. Each is a file with a `run` that gives a Report, and a variant of [`Job`].

mod cold_build;
mod cube;
mod floor;
mod frames;
mod gpu;
mod horde;
pub mod list;
pub mod mixed;
mod paths;
mod pile;
mod reload;
mod rewind;
mod spikes;
mod tenth;
mod window;

use clap::ValueEnum;

use crate::bench::Bench;
use crate::report::Report;
use crate::timing::Result;

/// They run in this order, and `All` stands for those before it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, ValueEnum)]
pub enum Job {
    /// Job: the CPU's side of a frame, and peak memory
    Frames,
    /// Job: the time just to write and read back the moving Nodes
    Floor,
    /// Job: the cost of an object at a tenth of the size
    Tenth,
    /// Job: whole frames on the real device, with pictures; by default of moving, static, sprites and varied
    Gpu,
    /// Job: sprites in a window, beside macroquad
    Window,
    /// Job: the most entities that a game with a little of everything keeps at 60 frames a second
    Mixed,
    /// Job: a frame of a list of 100,000 rows as it scrolls, beside one of 100
    List,
    /// Job: the one-cube game's size, and its time to a first frame
    Cube,
    /// Job: slow frames in the playthroughs of islands and caverns
    Spikes,
    /// Job: what recording and rewinding cost in ten minutes of islands
    Rewind,
    /// Job: 4,000 rigid bodies that fall into a heap
    Pile,
    /// Job: the path queries of the corpus, on grids and on a mesh
    Paths,
    /// Job: 2,000 Characters, and 10,000 agents, that cross a room both ways
    Horde,
    /// Job: the time from saving an edit under `kineo dev` until it shows, fifty times
    Reload,
    /// Every job above
    All,
    /// Job: the release builds from nothing of the one-cube game, and of a 2D one
    ColdBuild,
}

impl Job {
    pub fn run(self, bench: &mut Bench) -> Result<Option<Report>> {
        let run = match self {
            Job::Frames => frames::run,
            Job::Floor => floor::run,
            Job::Tenth => tenth::run,
            Job::Gpu => gpu::run,
            Job::Window => window::run,
            Job::Mixed => mixed::run,
            Job::List => list::run,
            Job::Cube => cube::run,
            Job::Spikes => spikes::run,
            Job::Rewind => rewind::run,
            Job::Pile => pile::run,
            Job::Paths => paths::run,
            Job::Horde => horde::run,
            Job::Reload => reload::run,
            Job::All => return Ok(None),
            Job::ColdBuild => cold_build::run,
        };
        run(bench).map(Some)
    }

    /// The key of its object in what `--json` prints. That of `Frames` is the top one.
    pub fn key(self) -> Option<String> {
        let word = self.to_possible_value().filter(|_| self != Job::Frames)?;
        Some(word.get_name().into())
    }
}
