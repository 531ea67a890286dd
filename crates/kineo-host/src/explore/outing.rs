//! One stretch of random play from a known state, with samples of the states on its way.

use std::sync::Arc;

use kineo_core::game::audit::{broken, goals};
use kineo_core::input::reads::{Control, Controls};
use kineo_core::scene::id::hash_name;
use kineo_core::{Button, Id, Rng};

use super::job::Log;
use super::line::Line;
use super::moves::Situation;
use super::outline::{Changes, Leaf, Outline, mix};
use super::player::{Player, State};
use super::report::Sighting;
use super::trial::{SAVED_LINES, compare};
use super::whereabouts::{cell, cell_size, movers, position, responders};

/// The steps after which an avatar has responded to a button.
const REACTION: u32 = 6;

/// An Outline of this many leaves costs about as much as a quick step.
const LEAVES_A_STEP: usize = 300;

pub struct Outing {
    pub from: Arc<State>,
    pub seed: u64,
    /// All that the game has been seen to read, in any state.
    pub known_controls: Controls,
    pub avatars: Vec<Id>,
    /// Whether it is to find out what moves with its first hold.
    pub seeks_avatar: bool,
    /// Whether it is to play its first lines again, from a Model that has been saved.
    pub checks_saves: bool,
}

/// A state that was passed.
pub struct Sample {
    pub state: Arc<State>,
    /// Since the sample before it.
    pub changes: Changes,
    pub cell: u64,
    /// Whether the player is as high as at the sample before, and so is not falling.
    pub is_steady: bool,
    /// How many leaves its Outline has.
    pub size: usize,
}

/// The Model's Outline, with what the game has read and the goals that it is at.
pub fn outline(player: &mut Player, controls: Controls) -> Outline {
    let mut outline = player.outline();
    let buttons = controls.iter().filter_map(|control| match control {
        Control::Edge(button) if controls.contains(Control::Level(button)) => None,
        Control::Level(button) => Some(Control::Edge(button)),
        other => Some(other),
    });
    buttons.for_each(|control| outline.add_flag(mix(1, control.index() as u64)));
    let reached = goals(player.audit()).filter(|(_, is_reached)| *is_reached);
    reached.for_each(|(name, _)| outline.add_flag(hash_name(name)));
    outline
}

struct Play<'a> {
    outing: &'a Outing,
    player: &'a mut Player,
    log: &'a mut Log,
    /// The latest sample's.
    leaves: Vec<Leaf>,
    sampled_at: u64,
    height: f32,
    /// What the game has read since then.
    controls: Controls,
    /// The NaNs and the broken invariants that it started with.
    tolerated: Vec<String>,
}

impl Outing {
    pub fn play(&self, player: &mut Player, log: &mut Log) {
        player.go_to(&self.from);
        let Outline { leaves, nans: mut tolerated } = outline(player, self.from.controls);
        tolerated.extend(broken(player.audit()).map(String::from));
        let (sampled_at, controls) = (player.steps, Controls::default());
        let height = position(player.host.simulation.scene(), &self.avatars).y;
        let mut play =
            Play { outing: self, player, log, leaves, sampled_at, height, controls, tolerated };
        let mut lines = Vec::new();
        if play.run(&mut Rng::new(self.seed), &mut lines).is_some() && self.checks_saves {
            let first = Vec::from_iter(lines.into_iter().take(SAVED_LINES));
            player.go_to(&self.from);
            compare(player, &first, log, &|player| player.go_to(&self.from), true);
        }
    }
}

impl Play<'_> {
    /// Ends early, with `None`, where the game has ended or gone wrong.
    fn run(&mut self, rng: &mut Rng, played: &mut Vec<Line>) -> Option<()> {
        let (step_hz, start) = (self.player.host.launch.step_hz(), self.player.steps);
        let spacing = u64::from(step_hz / 4).max((self.leaves.len() / LEAVES_A_STEP) as u64).max(1);
        let length = (8 * spacing).max(2 * u64::from(step_hz)) * [1, 1, 1, 2, 2, 4][rng.below(6)];
        let (mut controls, mut held) = (self.outing.from.controls, Vec::<Button>::new());
        for count in 0.. {
            if self.player.steps - start >= length || count == 24 {
                break;
            }
            let host = &self.player.host;
            let lines = Situation {
                controls: if rng.chance(0.05) {
                    controls | self.outing.known_controls
                } else {
                    controls
                },
                widgets: host.widgets.targets(),
                scene: host.simulation.scene(),
                window: self.player.events.size(),
                step_hz,
                held: &held,
            }
            .next_move(rng);
            if count == 0 && self.outing.seeks_avatar {
                self.seek_avatar(&lines);
            }
            let mut read = Controls::default();
            for (at, line) in lines.iter().enumerate() {
                played.push(line.clone());
                read = read | self.play_line(line, (lines.len() == at + 1).then_some(spacing))?;
                held =
                    line.hold().map(|it| it.0.to_vec()).filter(|it| !it.is_empty()).unwrap_or(held);
            }
            controls = read;
            // A small Model is cheap enough to look at after every click.
            let least = (self.leaves.len() / LEAVES_A_STEP) as u64;
            if self.player.steps - self.sampled_at > least {
                self.sample()?;
            }
        }
        if self.player.steps > self.sampled_at { self.sample() } else { Some(()) }
    }

    /// Takes a sample each `spacing` steps of a long hold. Gives what its last step read.
    fn play_line(&mut self, line: &Line, spacing: Option<u64>) -> Option<Controls> {
        let (spacing, mut read) = (spacing.filter(|_| line.hold().is_some()), Controls::default());
        self.player.begin(line);
        while self.player.step() {
            read = self.player.host.diagnostics.reads.take();
            self.controls = self.controls | read;
            self.look_for_faults()?;
            let is_due = spacing.is_some_and(|it| self.player.steps - self.sampled_at >= it);
            if is_due && self.player.is_inside_line() && !self.player.host.is_over() {
                self.sample()?;
            }
        }
        if self.player.host.is_over() {
            self.look_for_nans(&self.player.outline());
            return None;
        }
        Some(read)
    }

    fn look_for_faults(&mut self) -> Option<()> {
        let warnings = self.player.take_warnings();
        if !warnings.is_empty() {
            // A NaN would be their cause.
            self.look_for_nans(&self.player.outline())?;
        }
        let audit = self.player.audit();
        let is_news = |name: &&str| !self.tolerated.iter().any(|it| it == name);
        let broken = Vec::from_iter(broken(audit).filter(is_news).map(Sighting::invariant));
        let mut reached = Vec::new();
        for (name, is_reached) in goals(audit) {
            if self.log.goals.get(name).is_none_or(|known| is_reached && !known) {
                self.log.goals.insert(name.into(), is_reached);
                reached.extend(is_reached.then(|| Sighting::goal(name)));
            }
        }
        let goes_on = broken.is_empty();
        for sighting in warnings.into_iter().chain(reached).chain(broken) {
            self.log.sightings.push((sighting, self.player.journal.trail()));
        }
        goes_on.then_some(())
    }

    fn look_for_nans(&mut self, outline: &Outline) -> Option<()> {
        let Some(field) = outline.nans.iter().find(|it| !self.tolerated.contains(it)) else {
            return Some(());
        };
        self.log.sightings.push((Sighting::nan(field), self.player.journal.trail()));
        None
    }

    fn sample(&mut self) -> Option<()> {
        let controls = std::mem::take(&mut self.controls);
        let outline = outline(self.player, controls);
        self.look_for_nans(&outline)?;
        let scene = self.player.host.simulation.scene();
        let position = position(scene, &self.outing.avatars);
        let drop = std::mem::replace(&mut self.height, position.y) - position.y;
        self.log.samples.push(Sample {
            is_steady: drop.abs() < cell_size(scene, position) / 8.0,
            state: self.player.state(controls),
            changes: Changes::between(&self.leaves, &outline.leaves),
            cell: cell(scene, position),
            size: outline.leaves.len(),
        });
        (self.leaves, self.sampled_at) = (outline.leaves, self.player.steps);
        Some(())
    }

    fn seek_avatar(&mut self, lines: &[Line]) {
        let [hold @ Line::Hold { .. }] = lines else { return };
        let [idle, played] = [Line::wait(REACTION), hold.lasting(REACTION)].map(|line| {
            self.player.begin(&line);
            while self.player.step() {}
            let movers = movers(self.player.host.simulation.scene());
            self.player.go_to(&self.outing.from);
            movers
        });
        self.log.responders = responders(&idle, &played);
    }
}
