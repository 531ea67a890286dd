//! Whole frames on the real device, waiting for it, and whether the engines' pictures are alike.

use crate::bench::{Bench, Match};
use crate::programs::output_folder;
use crate::report::{Report, figure, percent, times, verdict};
use crate::scene::Scene;
use crate::timing::Result;

const AIM: f64 = 2.0;

/// The engines shade a little differently; a wrong camera or missing objects cost far more.
const MOST_DIFFERENCE: f64 = 0.15;

/// The share of the pictures' light that is not in the same blocks in both.
fn difference(it: &Match) -> Option<f64> {
    let pairs = it.kineo.blocks.as_ref()?.iter().zip(it.bevy()?.blocks.as_ref()?);
    let (apart, all) = pairs.fold((0, 1), |(apart, all), (ours, theirs)| {
        (apart + ours.abs_diff(*theirs), all + ours.max(theirs))
    });
    Some(f64::from(apart) / f64::from(all))
}

pub fn run(bench: &mut Bench) -> Result<Report> {
    let mut report = Report::new(
        "Frames on the device",
        &["Scene", "kineo ms", "Bevy ms", "Speed", "Aim", "Pictures differ by", "Bevy's mode"],
    );
    let usual = [Scene::Moving, Scene::Static, Scene::Sprites, Scene::Varied];
    for scene in bench.flags.scenes_or(&usual) {
        let it = bench.compare(scene, true)?;
        let (name, difference) = (scene.name(), difference(&it));
        let aim = verdict(&format!("{AIM}×"), it.speed().map(|speed| speed >= AIM));
        let cells = vec![
            format!("`{name}`"),
            figure(it.kineo.ms),
            figure(it.bevy().map(|run| run.ms)),
            times(it.speed()),
            if usual.contains(&scene) { aim } else { figure(None) },
            percent(difference),
            it.bevy_mode().map_or(figure(None), String::from),
        ];
        let mut json = it.json();
        json["picture_difference"] = difference.into();
        report.add(&name, json, cells);
        let failed = |mode| format!("In `{name}`, Bevy's {mode} failed on this device.");
        report.notes.extend(it.failed_modes.iter().map(failed));
        report.faults.extend(it.fault());
        if difference.is_some_and(|share| share > MOST_DIFFERENCE) {
            report.faults.push(format!("the pictures of {name} are not alike"));
        }
    }
    eprintln!("The pictures are in {}", output_folder()?.display());
    Ok(report)
}
