//! Characters that meet each other, beside rapier's character controller, and five times as many agents.

use crate::bench::Bench;
use crate::contest::Contest;
use crate::report::Report;
use crate::timing::Result;

const CHARACTERS: f64 = 2000.0;

pub fn run(bench: &mut Bench) -> Result<Report> {
    let count = |factor: f64| (CHARACTERS * factor * bench.flags.scale).ceil().to_string();
    let mut contest = Contest::new(bench, "A horde", false)?;
    let [characters, rapier, agents, more_characters, more_agents] = contest.run([
        contest.ours(&["characters", &count(1.0)]),
        contest.ours(&["characters-rapier", &count(1.0)]),
        contest.ours(&["agents", &count(5.0)]),
        contest.ours(&["characters", &count(10.0)]),
        contest.ours(&["agents", &count(50.0)]),
    ])?;
    contest.check_alike("the Characters' progress in rapier", [&characters, &rapier]);
    let (characters, agents) = (("The Characters", characters.ms()), ("The agents", agents.ms()));
    contest.compare("characters", [characters, ("rapier's controller", rapier.ms())], 0.5);
    contest.compare("agents", [agents, characters], 1.0);
    let tenfold = [more_characters, more_agents].map(|it| ("Ten times as many", it.ms()));
    contest.compare("characters_tenfold", [tenfold[0], characters], 15.0);
    contest.compare("agents_tenfold", [tenfold[1], agents], 15.0);
    Ok(contest.report)
}
