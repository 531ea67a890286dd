//! One member of a crowd.

use std::sync::Arc;

use glam::{Vec2, Vec3};
use kineo_core::Id;
use kineo_core::serial::digest::Hashed;
use serde::{Deserialize, Serialize};

use crate::NavPath;
use crate::plane::{from_2d, is_in_range, to_2d};

/// How an agent is getting on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum AgentStatus {
    /// It has nowhere to go. It still makes way for others.
    #[default]
    Idle,
    /// It is on its way to its goal, waits for a path, or is steered.
    Moving,
    /// It is at its goal, or as near as those who came before it allow.
    Arrived,
    /// No path leads to its goal. It tries again when the ground changes.
    Unreachable,
    /// One of its numbers is NaN or infinite, its radius is not above 0, or its speed is below 0. It is
    /// left as it is, and the others ignore it.
    Invalid,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Order {
    #[default]
    Rest,
    Steer(Vec2),
    GoTo(Vec3),
}

/// A path, and how far along it an agent is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Route {
    pub path: Arc<Hashed<NavPath>>,
    /// The point that it makes for.
    pub next: usize,
    /// While it crosses a link: where it began, and the share that is done.
    pub crossing: Option<(Vec3, f32)>,
}

/// What both kinds of agent are.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Walker {
    pub id: Id,
    pub pos: Vec3,
    pub velocity: Vec3,
    pub radius: f32,
    pub speed: f32,
    pub order: Order,
    /// Never `Invalid`, which follows from the rest.
    pub status: AgentStatus,
    pub route: Option<Route>,
    pub needs_path: bool,
    /// The polygon that it was last on.
    pub polygon: u32,
}

impl Walker {
    pub fn is_valid(&self) -> bool {
        let order = match self.order {
            Order::Rest => Vec3::ZERO,
            Order::Steer(direction) => from_2d(direction),
            Order::GoTo(goal) => goal,
        };
        let sizes_are_sound =
            (1e-6..1e6).contains(&self.radius) && (0.0..1e9).contains(&self.speed);
        sizes_are_sound && is_in_range(self.pos) && is_in_range(order)
    }

    pub fn crossing(&self) -> Option<(Id, f32)> {
        let route = self.route.as_ref()?;
        Some((route.path.link_to(route.next)?, route.crossing?.1))
    }

    /// A link is crossed to its end whatever the order.
    fn command(&mut self, order: Order) {
        if self.order == order {
            return;
        }
        self.order = order;
        self.needs_path = matches!(order, Order::GoTo(_));
        self.status = if order == Order::Rest { AgentStatus::Idle } else { AgentStatus::Moving };
        if !self.needs_path && self.crossing().is_none() {
            self.route = None;
        }
    }
}

macro_rules! agent {
    ($(#[$doc:meta])* $agent:ident, $vector:ty, $lift:path, $lower:path, $radius:literal, $speed:literal) => {
        $(#[$doc])*
        #[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $agent(pub(crate) Walker);

        impl $agent {
            /// An idle agent. Its first step puts it on the nearest ground.
            pub fn new(id: impl Into<Id>, pos: $vector) -> Self {
                $agent(Walker {
                    id: id.into(),
                    pos: $lift(pos),
                    velocity: Vec3::ZERO,
                    radius: $radius,
                    speed: $speed,
                    order: Order::Rest,
                    status: AgentStatus::Idle,
                    route: None,
                    needs_path: false,
                    polygon: u32::MAX,
                })
            }

            #[doc = concat!("How far others stay from its middle. Default: ", $radius, ".")]
            pub fn with_radius(mut self, radius: f32) -> Self {
                self.0.radius = radius;
                self
            }

            /// Its top speed, in units a second. At 0 it makes way for nobody, which suits one that
            #[doc = concat!("stands in for the player. Default: ", $speed, ".")]
            pub fn with_speed(mut self, speed: f32) -> Self {
                self.0.speed = speed;
                self
            }

            /// Starts it on its way; see [`go_to`](Self::go_to).
            pub fn with_goal(mut self, goal: $vector) -> Self {
                self.go_to(goal);
                self
            }

            /// Has it find a path to a goal, and follow it. Until it has the new path, it keeps to any
            /// old one. The goal that it has already changes nothing.
            pub fn go_to(&mut self, goal: $vector) {
                self.0.command(Order::GoTo($lift(goal)));
            }

            /// Has it go in a direction, with no path, until its next order. A length below 1 is that
            /// share of its speed.
            pub fn steer(&mut self, direction: $vector) {
                self.0.command(Order::Steer(to_2d($lift(direction))));
            }

            /// Makes it idle.
            pub fn stop(&mut self) {
                self.0.command(Order::Rest);
            }

            /// Puts it somewhere else, as where the Character that it guides has really got to. It
            /// finds a new path if it cannot see the old one from there.
            pub fn set_pos(&mut self, pos: $vector) {
                self.0.pos = $lift(pos);
            }

            /// See [`with_radius`](Self::with_radius).
            pub fn set_radius(&mut self, radius: f32) {
                self.0.radius = radius;
            }

            /// Changes its top speed.
            pub fn set_speed(&mut self, speed: f32) {
                self.0.speed = speed;
            }

            /// What its crowd knows it by.
            pub fn id(&self) -> Id {
                self.0.id
            }

            /// Where it is; in 3D, where its feet are.
            pub fn pos(&self) -> $vector {
                $lower(self.0.pos)
            }

            /// How fast it moved in the last step.
            pub fn velocity(&self) -> $vector {
                $lower(self.0.velocity)
            }

            /// How far others stay from its middle.
            pub fn radius(&self) -> f32 {
                self.0.radius
            }

            /// Its top speed.
            pub fn speed(&self) -> f32 {
                self.0.speed
            }

            /// Where it was last told to go, unless it has since been stopped or steered.
            pub fn goal(&self) -> Option<$vector> {
                if let Order::GoTo(goal) = self.0.order { Some($lower(goal)) } else { None }
            }

            /// The corners that it has yet to pass, up to its goal.
            pub fn path(&self) -> Vec<$vector> {
                let ahead = self.0.route.iter().flat_map(|it| it.path.points().iter().skip(it.next));
                ahead.copied().map($lower).collect()
            }

            /// How it is getting on.
            pub fn status(&self) -> AgentStatus {
                if self.0.is_valid() { self.0.status } else { AgentStatus::Invalid }
            }

            /// The link that it is crossing, and how much of that is done, from 0 to 1. It crosses in
            /// a straight line, so draw a jump's arc by this.
            pub fn link(&self) -> Option<(Id, f32)> {
                self.0.crossing()
            }
        }
    };
}

agent! {
    /// A member of a `Crowd`: an upright disc that walks to its goal and avoids the others.
    Agent, Vec3, std::convert::identity, std::convert::identity, 0.4, 3.5
}

agent! {
    /// A member of a `Crowd2d`: a disc that walks to its goal and avoids the others.
    Agent2d, Vec2, from_2d, to_2d, 6.0, 60.0
}
