//! Paths across polygons.
//!
//! A mesh keeps only what it was given: its `patch`es, from `bake` or from the game, and its obstacles
//! and `link`s. What is searched is worked out from those when it is first needed: `carve` cuts the
//! obstacles out, and `weld` joins the rest into a `surface`. `locate` finds places on that, and `search`
//! finds paths.

mod bake;
mod carve;
pub mod link;
pub(crate) mod locate;
mod patch;
mod search;
pub mod settings;
pub(crate) mod surface;
mod weld;

use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::{Vec2, Vec3};
use kineo_core::serial::digest::Hashed;
use kineo_core::{Bounds2d, Colliders, Color, Id, Line};
use serde::{Deserialize, Serialize};

use self::carve::Obstacles;
use self::link::{Crossings, Link, NavLink, NavLink2d};
use self::locate::Spot;
use self::patch::Patches;
use self::settings::NavSettings;
use self::surface::Surface;
use crate::plane::{from_2d, sides, to_2d};
use crate::{NavError, NavPath};

/// A value that follows from the others. Clones share it, also if it is worked out later.
struct Derived<T>(Arc<OnceLock<T>>);

impl<T> Default for Derived<T> {
    fn default() -> Self {
        Derived(Arc::default())
    }
}

impl<T> Clone for Derived<T> {
    fn clone(&self) -> Self {
        Derived(self.0.clone())
    }
}

impl<T> PartialEq for Derived<T> {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// What both kinds of mesh are.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub(crate) struct Mesh {
    patches: Arc<Hashed<Patches>>,
    obstacles: Arc<Hashed<Obstacles>>,
    /// By id.
    links: Vec<Link>,
    radius: f32,
    snap_distance: f32,
    #[serde(skip)]
    surface: Derived<Surface>,
    #[serde(skip)]
    crossings: Derived<Crossings>,
}

impl Mesh {
    fn new(patches: Patches, radius: f32, snap_distance: f32) -> Mesh {
        Mesh { patches: Arc::new(patches.into()), radius, snap_distance, ..Mesh::default() }
    }

    pub fn surface(&self) -> &Surface {
        let carved = || carve::carved(&self.patches, &self.obstacles, self.radius);
        self.surface.0.get_or_init(|| weld::weld(self.patches.clone(), carved()))
    }

    fn reshape(&mut self) {
        (self.surface, self.crossings) = Default::default();
    }

    /// The nearest place within the snap distance.
    fn snap(&self, point: Vec3) -> Option<Spot> {
        self.surface().nearest(point, self.snap_distance.into())
    }

    pub fn path_from(&self, start: Spot, to: Vec3) -> Option<NavPath> {
        let crossings = || Crossings::new(self.surface(), &self.links, |end| self.snap(end));
        search::path(self.surface(), self.crossings.0.get_or_init(crossings), start, self.snap(to)?)
    }

    fn update_obstacles(&mut self, colliders: &Colliders, flat: bool, mask: u32) -> bool {
        let found = Obstacles::of(colliders, flat, mask, &self.patches);
        let is_new = !found.are_near(&self.obstacles, self.radius / 8.0);
        if is_new {
            self.obstacles = Arc::new(found.into());
            self.reshape();
        }
        is_new
    }

    fn insert_link(&mut self, link: Link) -> Result<(), NavError> {
        link.check(|end| self.patches.reach(end, self.snap_distance))?;
        match self.links.binary_search_by_key(&link.id, |it| it.id) {
            Ok(at) if self.links[at] == link => return Ok(()),
            Ok(at) => self.links[at] = link,
            Err(at) => self.links.insert(at, link),
        }
        self.crossings = Derived::default();
        Ok(())
    }

    fn remove_link(&mut self, id: Id) -> bool {
        let found = self.links.binary_search_by_key(&id, |it| it.id);
        if let Ok(at) = found {
            self.links.remove(at);
            self.crossings = Derived::default();
        }
        found.is_ok()
    }

    fn lines(&self) -> impl Iterator<Item = (Vec3, Vec3, Color)> {
        let edges = self.surface().outlines().flat_map(|outline| {
            Vec::from_iter(sides(&outline).map(|((from, is_wall), (to, _))| {
                (
                    from,
                    to,
                    if is_wall { Color::rgb(0.0, 1.0, 0.3) } else { Color::rgb(0.0, 0.25, 0.1) },
                )
            }))
        });
        edges.chain(self.links.iter().map(|link| (link.from, link.to, Color::rgb(1.0, 0.5, 0.0))))
    }
}

impl fmt::Debug for Mesh {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Mesh");
        fields.field("polygons", &self.patches.all.len()).field("links", &self.links);
        fields.finish_non_exhaustive()
    }
}

macro_rules! nav_mesh {
    ($(#[$doc:meta])* $mesh:ident, $link:ty, $vector:ty, $flat:literal, $lift:path, $lower:path) => {
        $(#[$doc])*
        ///
        /// Keep it in the Model: a clone shares its polygons. The default has none.
        #[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
        #[serde(transparent)]
        pub struct $mesh(pub(crate) Mesh);

        impl $mesh {
            /// How far a walker's middle stays from [obstacles](Self::update_obstacles). Default: the
            /// radius that it was baked for, or else 0.
            pub fn with_radius(mut self, radius: f32) -> Self {
                self.0.radius = radius.max(0.0).min(1e6);
                self.0.reshape();
                self
            }

            /// How far off the mesh a goal or the end of a link may be. Default: for a baked mesh,
            /// the walker's height, or in 2D three times its radius; otherwise 1.
            pub fn with_snap_distance(mut self, distance: f32) -> Self {
                self.0.snap_distance = distance.max(0.0).min(f32::MAX);
                self.0.crossings = Derived::default();
                self
            }

            /// The shortest path between the places on the mesh that are [nearest](Self::nearest) to two
            /// points. There is none if no way joins them, or if `to` is further off the mesh than the
            /// [snap distance](Self::with_snap_distance).
            pub fn path(&self, from: $vector, to: $vector) -> Option<NavPath<$vector>> {
                let start = self.0.surface().nearest($lift(from), f64::INFINITY)?;
                Some(self.0.path_from(start, $lift(to))?.map($lower))
            }

            /// The nearest place on the mesh, unless the mesh is empty or the point is not finite.
            pub fn nearest(&self, point: $vector) -> Option<$vector> {
                self.0.surface().nearest($lift(point), f64::INFINITY).map(|it| $lower(it.pos()))
            }

            /// Cuts out the Colliders that are on the layers in `mask`, in the place of those that were
            /// cut out before, and tells whether that changed anything. Sensors and Characters are
            /// left out, and a mesh counts as its hull.
            ///
            /// It can be called at every step: the mesh is rebuilt only when one has come or gone, or
            /// has moved by an eighth of the [radius](Self::with_radius).
            pub fn update_obstacles(&mut self, colliders: &Colliders, mask: u32) -> bool {
                self.0.update_obstacles(colliders, $flat, mask)
            }

            /// Adds a link, in the place of any with its id. It is refused if an end is further off
            /// the mesh than the [snap distance](Self::with_snap_distance), or a number is not finite.
            pub fn insert_link(&mut self, link: $link) -> Result<(), NavError> {
                self.0.insert_link(link.0)
            }

            /// Removes a link, and tells whether it was there.
            pub fn remove_link(&mut self, id: impl Into<Id>) -> bool {
                self.0.remove_link(id.into())
            }

            /// Its convex polygons, with the obstacles cut out.
            pub fn polygons(&self) -> Vec<Vec<$vector>> {
                let corners = |outline: Vec<(Vec3, bool)>| outline.iter().map(|it| $lower(it.0)).collect();
                self.0.surface().outlines().map(corners).collect()
            }
        }
    };
}

nav_mesh! {
    /// The ground on which a walker's feet may be, as convex polygons. It may have floors above floors.
    NavMesh, NavLink, Vec3, false, std::convert::identity, std::convert::identity
}

nav_mesh! {
    /// The part of the plane in which a walker's middle may be, as convex polygons.
    NavMesh2d, NavLink2d, Vec2, true, from_2d, to_2d
}

impl NavMesh {
    /// Finds where a walker fits on the 3D Colliders, other than sensors, Characters and rigid bodies. If the
    /// settings cannot be used or leave no ground, it warns and the mesh is empty.
    pub fn bake(colliders: &Colliders, settings: NavSettings) -> NavMesh {
        NavMesh(bake::bake(colliders, settings))
    }

    /// Takes the ground as polygons, in either winding, convex or not. Two are joined where their
    /// edges lie on each other, wholly or in part. One with no area as seen from above is left out.
    pub fn from_polygons(
        polygons: impl IntoIterator<Item = impl IntoIterator<Item = Vec3>>,
    ) -> Result<NavMesh, NavError> {
        let polygons = polygons.into_iter().map(Vec::from_iter).collect();
        Ok(NavMesh(Mesh::new(Patches::of_polygons(polygons, false)?, 0.0, 1.0)))
    }

    /// Its edges and links, a little above the ground, for `Scene::with_lines`.
    pub fn lines(&self) -> Vec<Line> {
        let lift = Vec3::Y * 0.05;
        self.0.lines().map(|(from, to, color)| Line::new(from + lift, to + lift, color)).collect()
    }
}

impl NavMesh2d {
    /// Finds where a disc of `radius` fits within `bounds`, among the 2D Colliders that are on the
    /// layers in `mask`, other than sensors, Characters and rigid bodies. If a number cannot be used or no room is
    /// left, it warns and the mesh is empty.
    pub fn bake(colliders: &Colliders, bounds: Bounds2d, radius: f32, mask: u32) -> NavMesh2d {
        NavMesh2d(bake::bake_2d(colliders, bounds, radius, mask))
    }

    /// Takes the ground as polygons, in either winding, convex or not. They may touch or overlap.
    pub fn from_polygons(
        polygons: impl IntoIterator<Item = impl IntoIterator<Item = Vec2>>,
    ) -> Result<NavMesh2d, NavError> {
        let polygons =
            polygons.into_iter().map(|it| it.into_iter().map(from_2d).collect()).collect();
        Ok(NavMesh2d(Mesh::new(Patches::of_polygons(polygons, true)?, 0.0, 1.0)))
    }

    /// Its edges and links, for `Scene::with_lines`.
    pub fn lines(&self) -> Vec<Line> {
        let place = |point| to_2d(point).extend(0.0);
        self.0.lines().map(|(from, to, color)| Line::new(place(from), place(to), color)).collect()
    }
}
