//! Makes a script as short as it can be while it still leads to the same Cause.
//!
//! It drops runs of lines, as delta debugging does. Since that moves all that follows, it also joins
//! holds, and replaces a winding way with a straight one to the same place.

use std::collections::BTreeMap;

use glam::Vec3;
use kineo_core::Button;

use super::line::Line;

/// How far apart two lines may be to be joined.
const NEAR: usize = 5;

/// Less is better.
pub fn cost(lines: &[Line]) -> (usize, usize, u64) {
    let holds = || lines.iter().filter_map(Line::hold);
    let weight = |button: &Button| if matches!(button, Button::Pad(_)) { 3 } else { 2 };
    (
        lines.len(),
        holds().flat_map(|it| it.0).map(weight).sum(),
        holds().map(|it| u64::from(it.1)).sum(),
    )
}

/// Lines in place of some of a script's.
#[derive(Clone)]
pub struct Edit {
    pub start: usize,
    end: usize,
    lines: Vec<Line>,
}

impl Edit {
    /// The script from `start` on. It ends with a wait, which makes up for lost time and is cut off
    /// again where that is not needed.
    pub fn tail(&self, script: &[Line], step_hz: u32) -> Vec<Line> {
        let (old, new) = (cost(&script[self.start..self.end]).2, cost(&self.lines).2);
        let slack = (old.saturating_sub(new) as u32).clamp(step_hz / 4 + 1, 4 * step_hz);
        let mut tail = [&self.lines, &script[self.end..]].concat();
        match tail.last_mut() {
            Some(Line::Hold { steps, .. }) if *steps > 1 => *steps += slack,
            _ => tail.push(Line::wait(slack)),
        }
        tail
    }
}

/// One kind of edit. They are tried in this order.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    /// Drops runs of this many lines.
    Drop(usize),
    Straighten,
    Join,
    Simplify,
}

impl Pass {
    pub fn all(length: usize) -> Vec<Pass> {
        let sizes =
            std::iter::successors(Some(length.max(2) / 2), |size| (*size > 1).then(|| size / 2));
        let (large, small): (Vec<_>, Vec<_>) =
            sizes.map(Pass::Drop).partition(|it| !matches!(it, Pass::Drop(..4)));
        [large, vec![Pass::Straighten], small, vec![Pass::Join, Pass::Simplify]].concat()
    }

    /// Its edits that start before the line `before`, the last first: those are the quickest to try.
    /// `places` has where the player was before each line.
    pub fn edits(self, script: &[Line], places: &[Vec3], before: usize) -> Vec<Edit> {
        let starts = (0..before.min(script.len())).rev();
        match self {
            Pass::Drop(size) => {
                let starts = starts.filter(|at| size < 4 || at % size == 0);
                starts.flat_map(|start| drops(script, start, size)).collect()
            }
            Pass::Straighten => straight_ways(script, places, before),
            Pass::Join => starts.flat_map(|start| joins(script, start)).collect(),
            Pass::Simplify => starts.flat_map(|start| simplifications(script, start)).collect(),
        }
    }
}

fn drops(script: &[Line], start: usize, size: usize) -> Vec<Edit> {
    let end = (start + size).min(script.len());
    let wait = Line::wait(cost(&script[start..end]).2 as u32);
    let waits = (size > 1 && wait != Line::wait(0)).then(|| vec![wait]);
    [Vec::new()].into_iter().chain(waits).map(|lines| Edit { start, end, lines }).collect()
}

fn joins(script: &[Line], start: usize) -> Vec<Edit> {
    let Some((buttons, steps)) = script[start].hold() else { return Vec::new() };
    let mut edits = Vec::new();
    for (at, later) in script.iter().enumerate().skip(start + 1).take(NEAR) {
        let Some((others, more)) = later.hold() else { continue };
        let (between, end) = (&script[start + 1..at], at + 1);
        let mut both = [buttons, others].concat();
        both.sort();
        both.dedup();
        let hold = |buttons: &[Button], steps| vec![Line::Hold { buttons: buttons.into(), steps }];
        let mut add = |parts: [&[Line]; 2]| edits.push(Edit { start, end, lines: parts.concat() });
        if buttons == others {
            add([&hold(buttons, steps + more), between]);
            if !between.is_empty() {
                add([between, &hold(buttons, steps + more)]);
            }
        } else if between.is_empty() {
            let mut choices = vec![buttons, others, &both];
            choices.dedup();
            choices.into_iter().for_each(|it| add([&hold(it, steps + more), &[]]));
        }
    }
    edits
}

fn simplifications(script: &[Line], start: usize) -> Vec<Edit> {
    let Some((buttons, steps)) = script[start].hold() else { return Vec::new() };
    let without = |at| Line::Hold { buttons: [&buttons[..at], &buttons[at + 1..]].concat(), steps };
    let mut shorter = vec![1, steps / 4, steps / 2];
    shorter.retain(|it| (1..steps).contains(it));
    shorter.dedup();
    let lines = (0..buttons.len())
        .map(without)
        .chain(shorter.into_iter().map(|it| script[start].lasting(it)));
    lines.map(|line| Edit { start, end: start + 1, lines: vec![line] }).collect()
}

/// For runs of holds, one or two holds that would lead to the same place on open ground.
fn straight_ways(script: &[Line], places: &[Vec3], before: usize) -> Vec<Edit> {
    // The fastest that each set of buttons has moved the player, for a step.
    let mut velocities: BTreeMap<&[Button], Vec3> = BTreeMap::new();
    for (line, ends) in script.iter().zip(places.windows(2)) {
        if let Some((buttons @ [_, ..], steps @ 8..)) = line.hold() {
            let (velocity, known) =
                ((ends[1] - ends[0]) / steps as f32, velocities.entry(buttons).or_default());
            *known = if velocity.length() > known.length() { velocity } else { *known };
        }
    }
    velocities.retain(|_, velocity| velocity.length() > 0.0);
    let mut edits = Vec::new();
    for start in (0..before.min(places.len())).rev() {
        let ends = [24, 12, 8, 5, 3, 2].map(|length| (start + length).min(places.len() - 1));
        let mut ends = Vec::from_iter(ends.into_iter().filter(|end| *end >= start + 2));
        ends.dedup();
        ends.retain(|end| end - start < 8 || start % 2 == 0);
        for end in ends {
            let mut lines = way(&velocities, places[end] - places[start]).unwrap_or_default();
            if (1..end - start).contains(&lines.len()) {
                edits.push(Edit { start, end, lines: lines.clone() });
                lines.reverse();
                edits.extend((lines.len() == 2).then_some(Edit { start, end, lines }));
            }
        }
    }
    edits
}

fn way(velocities: &BTreeMap<&[Button], Vec3>, to: Vec3) -> Option<Vec<Line>> {
    let pairs =
        velocities.iter().flat_map(|first| velocities.iter().map(move |second| (first, second)));
    let ways = pairs.filter_map(|((first, &a), (second, &b))| {
        // The least squares solution of s·a + t·b = to.
        let determinant = a.dot(a) * b.dot(b) - a.dot(b) * a.dot(b);
        let (s, t) = match determinant > 0.01 * a.dot(a) * b.dot(b) {
            true => (
                (to.dot(a) * b.dot(b) - to.dot(b) * a.dot(b)) / determinant,
                (to.dot(b) * a.dot(a) - to.dot(a) * a.dot(b)) / determinant,
            ),
            false => (to.dot(a) / a.dot(a), 0.0),
        };
        let is_near = (a * s + b * t).distance(to) < 0.05 * to.length();
        let holds = [(first, s), (second, t)].into_iter().filter(|(_, steps)| *steps >= 1.0);
        let lines = holds.map(|(buttons, steps)| Line::Hold {
            buttons: buttons.to_vec(),
            steps: steps.round() as u32,
        });
        (is_near && s >= 0.0 && t >= 0.0 && s + t < 1e5).then(|| Vec::from_iter(lines))
    });
    ways.min_by_key(|lines| (lines.len(), cost(lines).2, cost(lines).1))
}
