//! Ways between two places that are not walked: jumps, ladders, doors and teleporters.

use foldhash::HashMap;
use glam::{Vec2, Vec3};
use kineo_core::Id;
use serde::{Deserialize, Serialize};

use super::locate::Spot;
use super::surface::Surface;
use crate::NavError;
use crate::plane::{from_2d, is_in_range};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Link {
    pub id: Id,
    pub from: Vec3,
    pub to: Vec3,
    cost: f32,
    one_way: bool,
}

impl Link {
    pub(super) fn check(&self, is_on_mesh: impl Fn(Vec3) -> bool) -> Result<(), NavError> {
        let refuse =
            |cause: String| Err(NavError(format!("the link {:?} is refused: {cause}", self.id)));
        for (name, end) in [("from", self.from), ("to", self.to)] {
            if !is_in_range(end) {
                return refuse(format!("its `{name}` is NaN or infinite"));
            }
            if !is_on_mesh(end) {
                return refuse(format!(
                    "its `{name}` is further off the mesh than the snap distance"
                ));
            }
        }
        match self.cost.is_finite() && self.cost >= 0.0 {
            true => Ok(()),
            false => {
                refuse(format!("its cost is {}; give it a finite one of 0 or more", self.cost))
            }
        }
    }
}

macro_rules! nav_link {
    ($(#[$doc:meta])* $link:ident, $vector:ty, $lift:path) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $link(pub(crate) Link);

        impl $link {
            /// A link between two places on the mesh. A path names it by `id`.
            pub fn new(id: impl Into<Id>, from: $vector, to: $vector) -> Self {
                let cost = from.distance(to);
                $link(Link { id: id.into(), from: $lift(from), to: $lift(to), cost, one_way: false })
            }

            /// The length of a walk that takes as long as crossing it; 0 for a teleporter. Default:
            /// the distance between its ends.
            pub fn with_cost(self, cost: f32) -> Self {
                $link(Link { cost, ..self.0 })
            }

            /// Whether it leads only from its first end to its second, as a jump down does. Default:
            /// false.
            pub fn with_one_way(self, one_way: bool) -> Self {
                $link(Link { one_way, ..self.0 })
            }
        }
    };
}

nav_link! {
    /// A way between two places on a `NavMesh` that is not walked, such as a jump, a ladder or a door.
    NavLink, Vec3, std::convert::identity
}

nav_link! {
    /// A way between two places on a `NavMesh2d` that is not walked, such as a jump or a door.
    NavLink2d, Vec2, from_2d
}

/// A link in one direction, on the Surface.
pub(crate) struct Crossing {
    pub id: Id,
    pub from: Spot,
    pub to: Spot,
    pub cost: f64,
}

pub(crate) struct Crossings {
    pub all: Vec<Crossing>,
    /// Those that start in each polygon.
    pub by_polygon: HashMap<u32, Vec<u32>>,
    /// For each island, a number that it shares with those that links join it to.
    pub groups: Vec<u32>,
}

impl Crossings {
    pub(super) fn new(
        surface: &Surface,
        links: &[Link],
        snap: impl Fn(Vec3) -> Option<Spot>,
    ) -> Crossings {
        let (mut all, mut groups) = (Vec::new(), Vec::from_iter(0..surface.islands));
        for link in links {
            let Some((from, to)) = snap(link.from).zip(snap(link.to)) else { continue };
            let (id, cost) = (link.id, link.cost.into());
            all.push(Crossing { id, from, to, cost });
            all.extend((!link.one_way).then_some(Crossing { id, from: to, to: from, cost }));
            let [one, other] = [from, to]
                .map(|end| groups[surface.polygons[end.polygon as usize].island as usize]);
            groups.iter_mut().filter(|group| **group == other).for_each(|group| *group = one);
        }
        let (mut by_polygon, mut polygons) = (HashMap::<u32, Vec<u32>>::default(), Vec::new());
        for (Crossing { from, .. }, index) in all.iter().zip(0..) {
            surface.polygons_at(from.polygon, from.point, &mut polygons);
            polygons.iter().for_each(|polygon| by_polygon.entry(*polygon).or_default().push(index));
        }
        Crossings { all, by_polygon, groups }
    }
}
