//! A heap of rigid bodies, beside bare rapier and Bevy with avian.

use crate::bench::Bench;
use crate::contest::Contest;
use crate::report::{Report, figure};
use crate::timing::Result;

const BODIES: f64 = 4000.0;

pub fn run(bench: &mut Bench) -> Result<Report> {
    let [count, more] = [1.0, 10.0].map(|it| (BODIES * it * bench.flags.scale).ceil().to_string());
    let mut contest = Contest::new(bench, "A pile of bodies", true)?;
    let [ours, rapier, avian, at_rest, larger] = contest.run([
        contest.ours(&["pile", &count]),
        contest.ours(&["pile-rapier", &count]),
        contest.peer(&["pile", &count]),
        contest.ours(&["pile-at-rest", &count]),
        contest.ours(&["pile", &more]),
    ])?;
    let step = ("A step", ours.ms());
    let clone = at_rest.get("cloned_ms").zip(ours.ms()).map(|(with, step)| (with - step).max(0.0));
    contest.compare("rapier", [step, ("Bare rapier", rapier.ms())], 1.3);
    contest.compare("avian", [step, ("Bevy with avian", avian.ms())], 1.0);
    contest.compare("asleep", [("A step asleep", at_rest.ms()), step], 0.05);
    contest.compare("clone", [("A clone, with its copying", clone), step], 1.0);
    contest.compare("tenfold", [("Ten times the bodies", larger.ms()), step], 15.0);
    contest.check_alike("the heap's height in rapier", [&ours, &rapier]);
    contest.check_alike("the heap's height in avian", [&ours, &avian]);
    contest
        .report
        .notes
        .push(format!("The heap sleeps after {} s.", figure(at_rest.get("outcome"))));
    Ok(contest.report)
}
