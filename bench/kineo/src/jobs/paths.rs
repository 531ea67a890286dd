//! The corpus's path queries, beside the crates pathfinding and polyanya.

use crate::bench::Bench;
use crate::contest::Contest;
use crate::programs::repository;
use crate::report::Report;
use crate::timing::Result;

pub fn run(bench: &mut Bench) -> Result<Report> {
    let folder = repository().join("../shared/corpus/navigation");
    if !folder.is_dir() {
        return Err(format!("the job paths needs the corpus at {}", folder.display()).into());
    }
    let (folder, mut contest) = (folder.to_string_lossy(), Contest::new(bench, "Paths", true)?);
    for (kind, what, peer, most) in [
        ("grid", "The grid queries", "pathfinding's A*", 1.0 / 3.0),
        ("mesh", "The mesh queries", "polyanya", 1.3),
    ] {
        let [ours, theirs, larger] = contest.run([
            contest.ours(&[kind, &folder, "1"]),
            contest.peer(&[kind, &folder]),
            contest.ours(&[kind, &folder, "10"]),
        ])?;
        let (ours, tenfold) = ((what, ours.ms()), ("Ten times as many", larger.ms()));
        contest.compare(kind, [ours, (peer, theirs.ms())], most);
        contest.compare(&format!("{kind}_tenfold"), [tenfold, ours], 15.0);
    }
    Ok(contest.report)
}
