//! The course of a match, and what the keys do in it.

use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ball::{Ball, Contact};
use crate::computer::Computer;
use crate::court::{Both, Side};
use crate::paddle::Paddle;
use crate::{Pong, sounds};

/// The points that win a match.
pub const WINNING_SCORE: u32 = 7;

/// Seconds that the computer holds the ball before it serves.
const COMPUTER_SERVES_AFTER: f32 = 1.1;
/// Seconds after the last point in which a key that was meant to serve starts no rematch.
pub const REMATCH_AFTER: f32 = 0.6;

/// Who plays on the right.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Mode {
    /// The computer. W/S and Up/Down both move the left paddle.
    Computer,
    /// A second player, with Up/Down.
    TwoPlayers,
}

/// What is going on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Phase {
    /// The mode is being chosen. The computer plays each paddle until a person moves it.
    Title,
    /// The ball waits on this side's paddle.
    Serve(Side),
    /// The ball is in play.
    Rally,
    /// This side has won the match.
    Won(Side),
}

pub const CONFIRM: [Key; 3] = [Key::Space, Key::Enter, Key::NumpadEnter];

fn confirms(input: &Input) -> bool {
    CONFIRM.into_iter().any(|key| input.pressed(key))
}

/// What a paddle's player does in one step.
#[derive(Clone, Copy, Default)]
pub struct Hand {
    /// From −1 to 1.
    pub push: f32,
    pub serves: bool,
}

/// How hard the letters push, and the arrows.
pub fn pushes(input: &Input) -> (f32, f32) {
    // A tap between two steps is never held, and should still nudge the paddle.
    let down = |key| f32::from(input.held(key) || input.pressed(key));
    (down(Key::W) - down(Key::S), down(Key::Up) - down(Key::Down))
}

impl Pong {
    fn begin(&mut self, phase: Phase) {
        (self.phase, self.clock) = (phase, 0.0);
    }

    pub(crate) fn show_title(&mut self) {
        self.begin(Phase::Title);
        self.paused = false;
        self.computers = Both { left: Some(Computer::default()), right: Some(Computer::default()) };
        self.serve_demo();
    }

    fn serve_demo(&mut self) {
        self.ball = Ball { jumped: true, ..Ball::default() };
        let from = if self.rng.chance(0.5) { Side::Left } else { Side::Right };
        self.ball.serve(from, self.rng.range(-0.7..0.7));
    }

    pub(crate) fn start_match(&mut self, mode: Mode) {
        self.mode = mode;
        self.score = Both::default();
        self.computers =
            Both { left: None, right: (mode == Mode::Computer).then(Computer::default) };
        self.hand_ball_to(Side::Left);
    }

    fn hand_ball_to(&mut self, side: Side) {
        self.begin(Phase::Serve(side));
        let pos = Ball::rest(side, &self.paddles[side]);
        self.ball = Ball { pos, velocity: Vec2::ZERO, jumped: true };
    }

    /// Obeys the keys that choose a mode, pause, and leave a match.
    pub(crate) fn choose(&mut self, input: &Input) {
        let any = |keys: &[Key]| keys.iter().any(|key| input.pressed(*key));
        let lost_focus = std::mem::replace(&mut self.focused, input.focused()) && !input.focused();
        match self.phase {
            Phase::Title if any(&[Key::Digit1, Key::Numpad1]) => self.start_match(Mode::Computer),
            Phase::Title if any(&[Key::Digit2, Key::Numpad2]) => self.start_match(Mode::TwoPlayers),
            Phase::Title if any(&[Key::Left, Key::A]) => self.mode = Mode::Computer,
            Phase::Title if any(&[Key::Right, Key::D]) => self.mode = Mode::TwoPlayers,
            Phase::Title if confirms(input) => self.start_match(self.mode),
            Phase::Won(_) if any(&[Key::Escape, Key::Q]) => self.show_title(),
            Phase::Won(_) if confirms(input) && self.clock > REMATCH_AFTER => {
                self.start_match(self.mode);
            }
            Phase::Title | Phase::Won(_) => {}
            _ if self.paused && any(&[Key::Q]) => self.show_title(),
            _ if self.paused && (any(&[Key::P, Key::Escape]) || confirms(input)) => {
                self.paused = false;
                self.begin(self.phase);
            }
            _ => self.paused |= any(&[Key::P, Key::Escape]) || lost_focus,
        }
    }

    /// What the keys ask of each paddle.
    pub(crate) fn hands(&self, input: &Input) -> Both<Hand> {
        let (letters, arrows) = pushes(input);
        let (left, right) = match self.mode {
            Mode::Computer => ((letters + arrows).clamp(-1.0, 1.0), 0.0),
            Mode::TwoPlayers => (letters, arrows),
        };
        let hand = |push| Hand { push, serves: confirms(input) };
        Both { left: hand(left), right: hand(right) }
    }

    /// Plays one step, and gives its sounds.
    pub(crate) fn advance(&mut self, hands: Both<Hand>, dt: f32) -> Vec<Command> {
        let mut sounds = Vec::new();
        self.clock += dt;
        Side::BOTH.into_iter().for_each(|side| self.steer(side, hands[side].push, dt));
        self.play(hands, dt, &mut sounds);
        self.effects.age(&self.ball, dt);
        // The match behind the title is only for show.
        if self.phase == Phase::Title { Vec::new() } else { sounds }
    }

    fn steer(&mut self, side: Side, keys: f32, dt: f32) {
        if keys != 0.0 {
            self.computers[side] = None;
        }
        let push = self.computers[side].as_mut().map_or(keys, |computer| {
            computer.push(side, &self.paddles[side], &self.ball, &mut self.rng, dt)
        });
        self.paddles[side].slide(push, dt);
    }

    fn play(&mut self, hands: Both<Hand>, dt: f32, heard: &mut Vec<Command>) {
        match self.phase {
            Phase::Serve(side) => self.wait_for_serve(side, hands[side], dt, heard),
            Phase::Title | Phase::Rally => {
                for (contact, at) in self.ball.fly(&self.paddles, dt) {
                    self.strike(contact, at, heard);
                    match contact {
                        Contact::Goal(_) if self.phase == Phase::Title => self.serve_demo(),
                        Contact::Goal(side) => self.award_point(side.other(), heard),
                        Contact::Wall | Contact::Paddle(_) => {}
                    }
                }
            }
            Phase::Won(side) => self.effects.celebrate(side, dt),
        }
    }

    fn strike(&mut self, contact: Contact, at: Vec2, heard: &mut Vec<Command>) {
        self.effects.strike(contact, at, self.ball.velocity);
        heard.push(sounds::strike(contact, at, self.ball.velocity));
    }

    fn wait_for_serve(&mut self, side: Side, hand: Hand, dt: f32, heard: &mut Vec<Command>) {
        let paddle = self.paddles[side];
        self.ball.pos = Ball::rest(side, &paddle);
        let serves = match self.computers[side] {
            Some(_) => self.clock > COMPUTER_SERVES_AFTER,
            // The press that began this phase, in this very step, is no serve.
            None => hand.serves && self.clock > dt,
        };
        if serves {
            let slant = 0.5 * paddle.velocity / Paddle::SPEED + self.rng.range(-0.35..0.35);
            self.ball.serve(side, slant);
            self.strike(Contact::Paddle(side), self.ball.pos, heard);
            self.begin(Phase::Rally);
        }
    }

    fn award_point(&mut self, side: Side, heard: &mut Vec<Command>) {
        self.score[side] += 1;
        if self.score[side] < WINNING_SCORE {
            self.hand_ball_to(side.other());
        } else {
            self.ball = Ball { jumped: true, ..Ball::default() };
            self.begin(Phase::Won(side));
            heard.push(sounds::win());
        }
    }
}
