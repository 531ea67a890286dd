//! How one run is timed. Both engines' programs compile this file, so they follow one rule.

#[path = "memory.rs"]
pub mod memory;

use std::error::Error;
use std::path::Path;
use std::time::Instant;

use serde_json::{Value, json};

use crate::placement::SIZE;

pub type Result<T> = std::result::Result<T, Box<dyn Error>>;

/// The frames before what is in view is counted and pictured, which is so at the same step in both
/// engines, however fast they are.
const FIRST_FRAMES: u32 = 2;

/// The side of the blocks of pixels by which two pictures are compared.
const BLOCK: usize = 20;

/// An engine that is playing a scene.
pub trait Subject {
    /// Steps the game and draws it.
    fn frame(&mut self) -> Result<()>;
    /// How many Sprites and parts of meshes were in view.
    fn visible(&mut self) -> usize;
    /// Writes the latest step's picture as a PNG file, and gives its pixels.
    fn picture(&mut self, path: &Path) -> Result<Vec<[u8; 4]>>;
}

pub fn ms_since(start: Instant) -> f64 {
    start.elapsed().as_secs_f64() * 1000.0
}

/// The mean, and not the median, for steps whose work changes as they go.
#[allow(dead_code, reason = "Bevy's scenes do not need it")]
pub fn mean_ms(steps: u32, mut step: impl FnMut()) -> f64 {
    let start = Instant::now();
    (0..steps).for_each(|_| step());
    ms_since(start) / f64::from(steps)
}

/// Timing ends at whichever of these comes first.
#[derive(Clone, Copy)]
pub struct Limit {
    pub frames: u32,
    pub seconds: f64,
}

impl Limit {
    /// Each frame's milliseconds. The time does not end it before `least` frames.
    fn time(self, least: usize, frame: &mut dyn FnMut() -> Result<()>) -> Result<Vec<f64>> {
        let (began, mut times) = (Instant::now(), Vec::new());
        while times.len() < self.frames as usize
            && (times.len() < least || began.elapsed().as_secs_f64() < self.seconds)
        {
            let start = Instant::now();
            frame()?;
            times.push(ms_since(start));
        }
        Ok(times)
    }

    /// Warms up, and then gives the median and the 99th percentile of a frame's milliseconds.
    pub fn percentiles(self, frame: &mut dyn FnMut() -> Result<()>) -> Result<[f64; 2]> {
        Limit { frames: self.frames.div_ceil(10), seconds: self.seconds / 4.0 }.time(2, frame)?;
        let mut times = self.time(5, frame)?;
        times.sort_by(f64::total_cmp);
        Ok([50, 99].map(|percent| times[(times.len() * percent).div_ceil(100) - 1]))
    }
}

/// Times a scene, and gives what the driver reads from a run.
pub fn measure(subject: &mut dyn Subject, limit: Limit, picture: Option<&Path>) -> Result<Value> {
    (0..FIRST_FRAMES).try_for_each(|_| subject.frame())?;
    let visible = subject.visible();
    let pixels = picture.map(|path| subject.picture(path)).transpose()?;
    let [ms, p99_ms] = limit.percentiles(&mut || subject.frame())?;
    Ok(json!({
        "ms": ms,
        "p99_ms": p99_ms,
        "rss_mib": memory::status_mib("VmHWM"),
        "visible": visible,
        "blocks": pixels.as_deref().map(blocks),
    }))
}

/// The sum of red, green and blue in each block of a picture.
fn blocks(pixels: &[[u8; 4]]) -> Vec<u32> {
    let width = SIZE.0 as usize;
    let mut sums = vec![0; pixels.len() / (BLOCK * BLOCK)];
    for (at, pixel) in pixels.iter().enumerate() {
        sums[at / width / BLOCK * (width / BLOCK) + at % width / BLOCK] +=
            pixel[..3].iter().copied().map(u32::from).sum::<u32>();
    }
    sums
}
