//! The shortest path at any angle.
//!
//! This is A* over cones of sight that spread from polygon to polygon, after Cui, Harabor and Grastien,
//! "Compromise-free Pathfinding on a Navigation Mesh" (2017). It is our own because the polyanya crate
//! tells corners apart by their place as seen from above, which mixes up floors, and has no links.
//!
//! A cone has its tip at a root: the start, a Corner at which the path turns, or the end of a link.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::mem;

use foldhash::HashMap;
use glam::DVec2;

use super::link::Crossings;
use super::locate::Spot;
use super::surface::{Edge, Surface};
use crate::path::{Leg, NavPath};
use crate::plane::{at_height, nearest_on_segment};

/// An angle, in radians, that is lost in rounding; and a larger one, which a turn is given to spare.
const NOISE: f64 = 1e-9;
const SLACK: f64 = 1e-6;

#[derive(Clone, Copy)]
struct Root {
    polygon: u32,
    point: DVec2,
    cost: f64,
    parent: Option<u32>,
    /// The Crossing that leads to it.
    crossing: Option<u32>,
}

/// The directions to the left of `right` and to the right of `left`. Zero sets no bound.
#[derive(Clone, Copy, Default)]
struct Cone {
    right: DVec2,
    left: DVec2,
}

impl Cone {
    #[inline]
    fn holds(self, way: DVec2) -> bool {
        let noise = |side: DVec2| NOISE * side.abs().element_sum() * way.abs().element_sum();
        self.right.perp_dot(way) >= -noise(self.right)
            && self.left.perp_dot(way) <= noise(self.left)
    }

    /// Its part that passes between two points, and the ends of that part between them.
    #[inline]
    fn through(self, right: DVec2, left: DVec2) -> Option<(Cone, [DVec2; 2])> {
        let (mut cone, mut ends) = (Cone { right, left }, [right, left]);
        let [outer, inner] = [right, left].map(|end| self.right.perp_dot(end));
        if outer < 0.0 {
            (inner > 0.0).then_some(())?;
            (cone.right, ends[0]) = (self.right, right.lerp(left, outer / (outer - inner)));
        }
        let [inner, outer] = [right, left].map(|end| self.left.perp_dot(end));
        if outer > 0.0 {
            (inner < 0.0).then_some(())?;
            (cone.left, ends[1]) = (self.left, right.lerp(left, inner / (inner - outer)));
        }
        (cone.right.perp_dot(cone.left) > 0.0).then_some((cone, ends))
    }

    /// Where a path that has come in a direction may go on to from a Corner, if it is to be taut there.
    fn round(heading: DVec2, walls: [DVec2; 2]) -> Option<Cone> {
        let [one, other] = walls.map(|wall| heading.perp_dot(wall));
        let (is_on_left, is_on_right) = (one.min(other) >= -SLACK, one.max(other) <= SLACK);
        let spare = heading.perp() * SLACK;
        match (is_on_left, is_on_right) {
            (false, false) => None,
            // It may turn right round.
            _ if walls.iter().all(|wall| wall.dot(heading) < -0.99) => Some(Cone::default()),
            (true, false) => Some(Cone { right: heading - spare, left: DVec2::ZERO }),
            (false, true) => Some(Cone { right: DVec2::ZERO, left: heading + spare }),
            (true, true) => Some(Cone::default()),
        }
    }
}

/// What can become a root.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Place {
    Corner(u32),
    EndOf(u32),
    Goal,
}

#[derive(Clone, Copy)]
enum Task {
    /// A cone enters the polygon of `edge`, having crossed so many others.
    Spread {
        root: u32,
        edge: u32,
        cone: Cone,
        depth: u32,
    },
    Reach {
        parent: u32,
        place: Place,
        cone: Cone,
        cost: f64,
    },
}

struct Search<'a> {
    surface: &'a Surface,
    crossings: &'a Crossings,
    goal: DVec2,
    goal_polygons: Vec<u32>,
    /// No way to the goal through a link that is cheaper than it is long costs less.
    by_shortcut: f64,
    roots: Vec<Root>,
    tasks: Vec<Task>,
    /// The bits of a task's least possible total cost, and its place in `tasks`.
    frontier: BinaryHeap<Reverse<(u64, u32)>>,
    costs: HashMap<Place, f64>,
    polygons: Vec<u32>,
}

pub fn path(surface: &Surface, crossings: &Crossings, start: Spot, goal: Spot) -> Option<NavPath> {
    let group =
        |spot: Spot| crossings.groups[surface.polygons[spot.polygon as usize].island as usize];
    if group(start) != group(goal) {
        return None;
    }
    let shortcuts = crossings.all.iter().filter(|it| it.cost < it.from.point.distance(it.to.point));
    let by_shortcut =
        shortcuts.map(|it| it.cost + it.to.point.distance(goal.point)).fold(f64::MAX, f64::min);
    let mut search = Search {
        surface,
        crossings,
        goal: goal.point,
        goal_polygons: Vec::new(),
        by_shortcut,
        roots: Vec::new(),
        tasks: Vec::with_capacity(64),
        frontier: BinaryHeap::with_capacity(32),
        costs: HashMap::default(),
        polygons: Vec::new(),
    };
    surface.polygons_at(goal.polygon, goal.point, &mut search.goal_polygons);
    let first = Root {
        polygon: start.polygon,
        point: start.point,
        cost: 0.0,
        parent: None,
        crossing: None,
    };
    search.look_from(first, Cone::default());
    while let Some(Reverse((_, task))) = search.frontier.pop() {
        match search.tasks[task as usize] {
            Task::Spread { root, edge, cone, depth } => {
                search.look_into(root, surface.edges[edge as usize].polygon, cone, depth + 1);
            }
            Task::Reach { place, cost, .. } if cost > search.costs[&place] => {}
            Task::Reach { parent, place: Place::Goal, cost, .. } => {
                return Some(search.trace(parent, goal, cost));
            }
            Task::Reach { parent, place: Place::Corner(at), cone, cost } => {
                let corner = &surface.corners[at as usize];
                let (polygon, point) = (corner.polygon, corner.point);
                search.look_from(
                    Root { polygon, point, cost, parent: Some(parent), crossing: None },
                    cone,
                );
            }
            Task::Reach { parent, place: Place::EndOf(at), cone, cost } => {
                let Spot { polygon, point, .. } = crossings.all[at as usize].to;
                search.look_from(
                    Root { polygon, point, cost, parent: Some(parent), crossing: Some(at) },
                    cone,
                );
            }
        }
    }
    None
}

impl Search<'_> {
    /// `rest` is the least that walking on to the goal could add to `cost`.
    #[inline]
    fn queue(&mut self, cost: f64, rest: f64, task: Task) {
        self.frontier.push(Reverse((
            (cost + rest.min(self.by_shortcut)).to_bits(),
            self.tasks.len() as u32,
        )));
        self.tasks.push(task);
    }

    fn reach(&mut self, parent: u32, place: Place, point: DVec2, cone: Cone, cost: f64) {
        let known = self.costs.entry(place).or_insert(f64::INFINITY);
        if cost < *known {
            *known = cost;
            self.queue(cost, point.distance(self.goal), Task::Reach { parent, place, cone, cost });
        }
    }

    fn look_from(&mut self, root: Root, cone: Cone) {
        let (index, mut polygons) = (self.roots.len() as u32, mem::take(&mut self.polygons));
        self.roots.push(root);
        self.surface.polygons_at(root.polygon, root.point, &mut polygons);
        polygons.iter().for_each(|polygon| self.look_into(index, *polygon, cone, 0));
        self.polygons = polygons;
    }

    /// Queues what a root sees of a polygon. `depth` is 0 if the root is on it.
    fn look_into(&mut self, root: u32, polygon: u32, cone: Cone, depth: u32) {
        let (surface, crossings, goal) = (self.surface, self.crossings, self.goal);
        let Root { point: eye, cost, .. } = self.roots[root as usize];
        let sees = |point: DVec2| depth == 0 || cone.holds(point - eye);
        if self.goal_polygons.contains(&polygon) && sees(goal) {
            self.reach(root, Place::Goal, goal, Cone::default(), cost + eye.distance(goal));
        }
        for &index in crossings.by_polygon.get(&polygon).into_iter().flatten() {
            let crossing = &crossings.all[index as usize];
            if sees(crossing.from.point) {
                let cost = cost + eye.distance(crossing.from.point) + crossing.cost;
                self.reach(root, Place::EndOf(index), crossing.to.point, Cone::default(), cost);
            }
        }
        for edge in surface.edges_of(polygon) {
            let (right, left) = (edge.from - eye, edge.to - eye);
            if let Some(corner) = edge.corner.filter(|_| cone.holds(right))
                && let distance = right.length()
                && distance > 0.0
                // From so near, the heading means nothing.
                && let heading = if distance > surface.tolerance { right / distance } else { DVec2::ZERO }
                && let Some(turn) = Cone::round(heading, surface.corners[corner as usize].walls)
            {
                self.reach(root, Place::Corner(corner), edge.from, turn, cost + distance);
            }
            // Only rounding could lead a cone round in a circle.
            if let Some(twin) = edge.twin.filter(|_| (depth as usize) < surface.polygons.len())
                && right.perp_dot(left) > 0.0
                && !(depth == 0 && surface.touches(edge, eye))
                && let Some((cone, ends)) = cone.through(right, left)
            {
                let rest = distance_through(edge, eye, ends, goal);
                self.queue(cost, rest, Task::Spread { root, edge: twin, cone, depth });
            }
        }
    }

    fn trace(&self, last: u32, goal: Spot, cost: f64) -> NavPath {
        // Each with the Crossing that leads to it.
        let mut stops = vec![(goal.polygon, goal.point, None)];
        let mut next = Some(last);
        while let Some(root) = next.map(|at| self.roots[at as usize]) {
            let crossing = root.crossing.map(|at| &self.crossings.all[at as usize]);
            stops.push((root.polygon, root.point, crossing));
            stops.extend(crossing.map(|it| (it.from.polygon, it.from.point, None)));
            next = root.parent;
        }
        stops.reverse();
        let (mut path, mut before) = (NavPath { cost: cost as f32, ..NavPath::default() }, None);
        for (index, &(polygon, point, crossing)) in stops.iter().enumerate() {
            if let (Some(before), None, Some(&(_, after, None))) =
                (before, crossing, stops.get(index + 1))
                && nearest_on_segment(point, before, after).distance(point)
                    <= self.surface.tolerance / 16.0
            {
                continue;
            }
            let end = path.points.len();
            path.links.extend(crossing.map(|it| Leg { end, id: it.id, cost: it.cost as f32 }));
            path.points.push(at_height(point, self.surface.height_at(polygon, point)));
            before = Some(point);
        }
        path.length = path.points.windows(2).map(|it| it[0].distance(it[1])).sum();
        path
    }
}

/// The shortest way from `eye` to `goal` that touches an edge between two ends, measured from `eye`.
#[inline]
fn distance_through(edge: &Edge, eye: DVec2, [right, left]: [DVec2; 2], goal: DVec2) -> f64 {
    let (side, mut goal) = (edge.to - edge.from, goal - eye);
    let inside = side.perp_dot(goal - right);
    if inside > 0.0 {
        goal -= side.perp() * (2.0 * inside / side.length_squared());
    }
    match () {
        () if left.perp_dot(goal) > 0.0 => left.length() + left.distance(goal),
        () if right.perp_dot(goal) < 0.0 => right.length() + right.distance(goal),
        () => goal.length(),
    }
}
