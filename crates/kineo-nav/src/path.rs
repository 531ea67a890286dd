//! A way from one place to another.

use glam::{Vec2, Vec3};
use kineo_core::Id;
use serde::{Deserialize, Serialize};

/// A way from one place to another: points on a navigation mesh, or the cells of a grid.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct NavPath<V = Vec3> {
    pub(crate) points: Vec<V>,
    pub(crate) links: Vec<Leg>,
    pub(crate) length: f32,
    pub(crate) cost: f32,
}

/// A [`NavPath`] in 2D.
pub type NavPath2d = NavPath<Vec2>;

crate::large!(NavPath);

/// The part of a path that crosses a link.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Leg {
    /// The point at which it ends.
    pub end: usize,
    pub id: Id,
    pub cost: f32,
}

impl<V> NavPath<V> {
    /// From the start to the goal, both included. On a mesh, the rest are the corners at which it
    /// turns and the ends of its links. On a grid, they are every cell on the way.
    pub fn points(&self) -> &[V] {
        &self.points
    }

    /// The length of the straight lines between its points. On a grid it is in cells.
    pub fn length(&self) -> f32 {
        self.length
    }

    /// What the search made as small as it could: the length as seen from above, with the costs of
    /// cells and links.
    pub fn cost(&self) -> f32 {
        self.cost
    }

    /// The link that leads to the point at `index`, if it is not reached on foot.
    pub fn link_to(&self, index: usize) -> Option<Id> {
        self.leg_to(index).map(|leg| leg.id)
    }

    pub(crate) fn leg_to(&self, index: usize) -> Option<&Leg> {
        self.links.iter().find(|leg| leg.end == index)
    }

    pub(crate) fn map<W>(self, change: impl FnMut(V) -> W) -> NavPath<W> {
        let NavPath { points, links, length, cost } = self;
        NavPath { points: points.into_iter().map(change).collect(), links, length, cost }
    }
}
