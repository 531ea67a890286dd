//! The command line.

use std::path::PathBuf;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Parser, ValueEnum};

use crate::jobs::Job;
use crate::scene::Scene;
use crate::timing::Limit;

/// Measures kineo beside Bevy, and prints the tables of docs/performance.md.
///
/// The first run builds Bevy, which takes a quarter of an hour on two cores, in target/bevy or in
/// the folder that BEVY_TARGET_DIR names.
#[derive(Parser)]
#[command(name = "scripts/bench")]
pub struct Flags {
    /// The scenes to time, and the jobs to do [default: every scene, and the job frames]
    #[arg(value_name = "SCENE|JOB", value_parser = words())]
    words: Vec<Word>,
    /// Measure kineo alone, without building Bevy
    #[arg(long)]
    pub alone: bool,
    /// Print an object keyed by scene, and by job for those other than frames
    #[arg(long)]
    pub json: bool,
    /// Do the job gpu
    #[arg(long)]
    gpu: bool,
    /// Where the job frames writes its chart [default: target/bench/chart.svg]
    #[arg(long, value_name = "FILE.svg")]
    pub chart: Option<PathBuf>,
    /// Multiply each scene's number of objects
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    pub scale: f64,
    /// The runs of each scene, of which the best median counts
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u32).range(1..))]
    pub runs: u32,
    /// The most frames timed in a run
    #[arg(long, default_value_t = 300, value_parser = clap::value_parser!(u32).range(1..))]
    frames: u32,
    /// The time after which a run stops, once it has timed five frames
    #[arg(long, default_value_t = 1.0, value_parser = positive)]
    seconds: f64,
    /// Be one run of kineo, of one scene or of mixed, on the GPU that KINEO_BACKEND chooses
    #[arg(long)]
    pub run: bool,
    /// Where that run writes its picture
    #[arg(long, value_name = "FILE.png", requires = "run")]
    pub picture: Option<PathBuf>,
}

#[derive(Clone, Copy, PartialEq)]
enum Word {
    Scene(Scene),
    Job(Job),
}

fn words() -> impl TypedValueParser<Value = Word> {
    let scenes = Scene::value_variants().iter().filter_map(Scene::to_possible_value);
    let jobs = Job::value_variants().iter().filter_map(Job::to_possible_value);
    PossibleValuesParser::new(scenes.chain(jobs)).try_map(|word| {
        let job = |_| Job::from_str(&word, false).map(Word::Job);
        Scene::from_str(&word, false).map(Word::Scene).or_else(job)
    })
}

fn positive(text: &str) -> Result<f64, &'static str> {
    let number = text.parse().ok().filter(|number: &f64| number.is_finite() && *number > 0.0);
    number.ok_or("expected a number above 0")
}

impl Flags {
    /// The scenes that are named, or else `default`.
    pub fn scenes_or(&self, default: &[Scene]) -> Vec<Scene> {
        let all = Scene::value_variants().iter().copied();
        let named: Vec<Scene> = all.filter(|it| self.words.contains(&Word::Scene(*it))).collect();
        if named.is_empty() { default.to_vec() } else { named }
    }

    pub fn scenes(&self) -> Vec<Scene> {
        self.scenes_or(Scene::value_variants())
    }

    pub fn jobs(&self) -> Vec<Job> {
        let is_named = |job| self.words.contains(&Word::Job(job)) || (self.gpu && job == Job::Gpu);
        let is_wanted = |job: &Job| is_named(*job) || (is_named(Job::All) && *job < Job::All);
        let jobs: Vec<Job> = Job::value_variants().iter().copied().filter(is_wanted).collect();
        if jobs.is_empty() { vec![Job::Frames] } else { jobs }
    }

    pub fn limit(&self) -> Limit {
        Limit { frames: self.frames, seconds: self.seconds }
    }
}
