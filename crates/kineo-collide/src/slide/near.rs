//! What lies around a Character, and the three things that it asks of that: what it touches, how
//! far it can go, and where it is clear.
//!
//! A Character rests one skin away from everything, but is stopped only by what would come within
//! half a skin. The next triangle, box or tile of a floor never does, so joins cannot catch it.

use glam::DVec3;
use kineo_core::Id;

use crate::convex::Convex;
use crate::gap::{Gap, cast, gap};
use crate::place::Place;
use crate::probe::Probe;
use crate::world::{Name, Top, World};

/// A Character, as far as it decides what is in its way.
pub struct Figure {
    pub id: Id,
    pub mask: u32,
    /// Its form at the origin, and the corners of the box around that.
    pub convex: Convex,
    pub bounds: (DVec3, DVec3),
    pub skin: f64,
    /// The y of the normal of the steepest ground.
    pub least_up: f64,
    /// Where the move began.
    pub start: DVec3,
    pub rising: bool,
    /// Whether it has no up, and so no ground.
    pub top_down: bool,
    pub dropping: bool,
}

impl Figure {
    pub fn size(&self) -> DVec3 {
        self.bounds.1 - self.bounds.0
    }

    /// The middle of the bottom of its box.
    pub fn feet(&self, pos: DVec3) -> DVec3 {
        pos + self.bounds.0.midpoint(self.bounds.1).with_y(self.bounds.0.y)
    }

    pub fn can_stand_on(&self, normal: DVec3) -> bool {
        !self.top_down && normal.y >= self.least_up
    }

    /// Where something that it rides on takes it. It stays upright.
    pub fn carried(&self, shift: Option<Place>) -> DVec3 {
        let feet = self.feet(self.start);
        shift.map_or(self.start, |shift| self.start + shift.point(feet) - feet)
    }

    /// Whether a one-way piece counts in this move: not while it is part of the way through.
    fn heeds(&self, obstacle: &Obstacle, top: Top) -> bool {
        let start = self.carried(obstacle.shift);
        let gap = gap(&self.convex, start, &obstacle.convex);
        if self.dropping {
            return gap.width.min(self.feet(start).y - gap.point.y) > self.skin * 3.0;
        }
        // A jump that falls just short still lands, and so does one onto a platform that rises.
        let just_under = top.faces(gap.normal) && gap.width > self.size().y * -0.1;
        gap.width >= 0.0 || (just_under && !self.rising)
    }
}

/// A convex piece, where it will be at the end of the step.
struct Obstacle {
    convex: Convex,
    bounds: (DVec3, DVec3),
    name: Name,
    top: Option<Top>,
    shift: Option<Place>,
}

impl Obstacle {
    fn touch(&self, gap: Gap) -> Option<Touch> {
        let blocks = self.top.is_none_or(|top| top.faces(gap.normal));
        blocks.then_some(Touch { gap, name: self.name, shift: self.shift })
    }
}

/// How a Character lies to an obstacle.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub gap: Gap,
    pub name: Name,
    /// How the obstacle moves in this step.
    pub shift: Option<Place>,
}

pub struct Near<'a> {
    world: &'a World,
    dt: f64,
    pub figure: &'a Figure,
    /// Whether to overlook what moves.
    pub only_still: bool,
    /// How much more than is needed at once is fetched, so that one fetch serves a whole move.
    spare: f64,
    region: (DVec3, DVec3),
    obstacles: Vec<Obstacle>,
}

impl<'a> Near<'a> {
    pub fn new(world: &'a World, figure: &'a Figure, dt: f64, spare: f64) -> Near<'a> {
        let region = (DVec3::INFINITY, DVec3::NEG_INFINITY);
        Near { world, dt, figure, only_still: false, spare, region, obstacles: Vec::new() }
    }

    /// The obstacles whose boxes touch this one.
    fn within(&mut self, min: DVec3, max: DVec3) -> impl Iterator<Item = &Obstacle> {
        if min.cmplt(self.region.0).any() || max.cmpgt(self.region.1).any() {
            self.region = (min - self.spare, max + self.spare);
            self.fetch();
        }
        let only_still = self.only_still;
        self.obstacles.iter().filter(move |it| {
            it.bounds.0.cmple(max).all()
                && it.bounds.1.cmpge(min).all()
                && !(only_still && it.shift.is_some())
        })
    }

    /// The obstacles that the figure may come within `reach` of, between two places.
    fn along(&mut self, from: DVec3, to: DVec3, reach: f64) -> impl Iterator<Item = &Obstacle> {
        let (min, max) = self.figure.bounds;
        self.within(from.min(to) + min - reach, from.max(to) + max + reach)
    }

    fn fetch(&mut self) {
        let Near { world, figure, obstacles, .. } = self;
        let probe = Probe::still(self.region);
        obstacles.clear();
        world.near(probe, self.dt, &mut |found| {
            let solid = &found.solid;
            let is_own = solid.id != Id::NONE && solid.id.in_scope(found.scope) == figure.id;
            if is_own
                || solid.sensor
                || solid.flat != figure.convex.flat
                || solid.layers & figure.mask == 0
            {
                return;
            }
            let shift = found.course.shift();
            world.placed(&found).visit(probe, &mut |piece| {
                let (name, top) = (Name::of(&found, &piece), Top::of(&found, &piece));
                let obstacle = Obstacle {
                    bounds: piece.convex.bounds(),
                    convex: piece.convex,
                    name,
                    top,
                    shift,
                };
                if top.is_none_or(|top| figure.heeds(&obstacle, top)) {
                    obstacles.push(obstacle);
                }
            });
        });
    }

    /// How the nearest piece of a Collider that was under the figure, within `reach`, moves.
    pub fn carrier(&mut self, id: Id, scope: Id, reach: f64) -> Option<Place> {
        let figure = self.figure;
        let moved = (self.world.index().speed * self.dt).min(figure.size().max_element() * 8.0);
        if moved == 0.0 {
            return None;
        }
        let pieces = self.along(figure.start, figure.start, reach + moved);
        let touches = pieces
            .filter(|it| (it.name.id, it.name.scope) == (id, scope))
            .filter_map(|it| it.touch(gap(&figure.convex, figure.carried(it.shift), &it.convex)));
        let under = touches.filter(|it| it.gap.normal.y > 0.05 && it.gap.width <= reach);
        under.min_by(|a, b| a.gap.width.total_cmp(&b.gap.width))?.shift
    }

    /// All within so many skins of the figure at `pos`, the nearest first.
    fn all_within(&mut self, pos: DVec3, skins: f64) -> Vec<Touch> {
        let (figure, reach) = (self.figure, self.figure.skin * skins);
        let touches = self
            .along(pos, pos, reach)
            .filter_map(|it| it.touch(gap(&figure.convex, pos, &it.convex)));
        let mut touches: Vec<Touch> = touches.filter(|touch| touch.gap.width < reach).collect();
        touches.sort_by(|a, b| a.gap.width.total_cmp(&b.gap.width));
        touches
    }

    /// The surfaces that the figure rests against at `pos`, the nearest first. The edge of a
    /// neighbouring piece is none, unless it stands out of the surface.
    pub fn touches(&mut self, pos: DVec3) -> Vec<Touch> {
        let mut surfaces: Vec<Touch> = Vec::new();
        for touch in self.all_within(pos, 1.5) {
            let height = |over: &Touch| (touch.gap.point - over.gap.point).dot(over.gap.normal);
            if surfaces.iter().all(|surface| height(surface) > self.figure.skin * 0.05) {
                surfaces.push(touch);
            }
        }
        surfaces
    }

    /// The normal of what is straight under a point, within `depth`.
    pub fn normal_under(&mut self, point: DVec3, depth: f64) -> Option<DVec3> {
        let ray = Convex::point(DVec3::ZERO, self.figure.convex.flat);
        let hits = self.within(point - DVec3::Y * depth, point).filter_map(|it| {
            let (gone, gap) = cast(&ray, point, (DVec3::NEG_Y, depth), 0.0, &it.convex)?;
            Some((gone, it.touch(gap)?.gap))
        });
        let (_, gap) = hits.min_by(|a, b| a.0.total_cmp(&b.0))?;
        (!gap.overlaps()).then_some(gap.normal)
    }

    /// The share of a move that the figure gets through before something stops it, and what does.
    pub fn sweep(&mut self, from: DVec3, by: DVec3) -> Option<(f64, Touch)> {
        let (share, touch) = self.sweep_within(from, by, 0.5, true)?;
        // It backs off to a whole skin the way that it came, which is known to be clear.
        let closing = -by.dot(touch.gap.normal);
        let back = if closing > 0.0 { (self.figure.skin - touch.gap.width) / closing } else { 0.0 };
        Some(((share - back).max(0.0), touch))
    }

    /// `stuck` says whether that which it is inside already stops it from going deeper.
    fn sweep_within(
        &mut self,
        from: DVec3,
        by: DVec3,
        skins: f64,
        stuck: bool,
    ) -> Option<(f64, Touch)> {
        let (figure, length, dir) = (self.figure, by.length(), by.try_normalize()?);
        let margin = figure.skin * skins;
        // A long move goes in stages, so that it fetches only what is near its line.
        let stages = (length / (figure.size().max_element() * 8.0)).ceil().clamp(1.0, 1024.0);
        let stage = length / stages;
        (0..stages as u32).find_map(|count| {
            let (done, mut first) = (stage * f64::from(count), None::<(f64, Touch)>);
            let start = from + dir * done;
            for obstacle in self.along(start, start + dir * stage, margin) {
                let way = (dir, first.map_or(stage, |(gone, _)| gone));
                let Some((gone, gap)) = cast(&figure.convex, start, way, margin, &obstacle.convex)
                else {
                    continue;
                };
                let lets_go = gap.overlaps() && !(stuck && dir.dot(gap.normal) < -1e-6);
                let is_first =
                    first.is_none_or(|(least, it)| (gone, gap.width) < (least, it.gap.width));
                if let Some(touch) = obstacle.touch(gap).filter(|_| is_first && !lets_go) {
                    first = Some((gone, touch));
                }
            }
            first.map(|(gone, touch)| ((done + gone) / length, touch))
        })
    }

    /// Moves the figure until it is a skin away from everything, as far as there is room. It is
    /// never pushed into or through anything.
    pub fn settle(&mut self, mut pos: DVec3) -> DVec3 {
        for _ in 0..8 {
            let Some(&Touch { gap, .. }) = self.all_within(pos, 0.9).first() else { break };
            // Off the ground it goes straight up, or it would creep down every slope.
            let mut dir = if self.figure.can_stand_on(gap.normal) { DVec3::Y } else { gap.normal };
            let (mut short, before) = (self.figure.skin - gap.width, pos);
            for _ in 0..2 {
                let push = dir * (short / dir.dot(gap.normal));
                let stop = self.sweep_within(pos, push, 0.25, false);
                let share = stop.map_or(1.0, |(share, _)| share);
                (pos, short) = (pos + push * share, short * (1.0 - share));
                let along = stop.and_then(|(_, it)| {
                    gap.normal.reject_from_normalized(it.gap.normal).try_normalize()
                });
                let Some(along) = along.filter(|along| along.dot(gap.normal) > 0.2) else { break };
                dir = along;
            }
            if pos == before {
                break;
            }
        }
        pos
    }

    /// What the figure at `pos` is deepest inside of.
    pub fn inside(&mut self, pos: DVec3) -> Option<Touch> {
        self.all_within(pos, -0.25).first().copied()
    }

    /// The nearest clear place along an axis, no further off than the figure is large. Settling
    /// does not find one where neighbouring pieces push the figure into each other.
    pub fn way_out(&mut self, pos: DVec3) -> Option<DVec3> {
        let dirs = [DVec3::Y, DVec3::X, DVec3::NEG_X, DVec3::NEG_Y, DVec3::Z, DVec3::NEG_Z];
        let dirs = &dirs[..if self.figure.convex.flat { 4 } else { 6 }];
        let stride = self.figure.size().max_element() / 16.0;
        let mut moves =
            (1..=17).flat_map(|count| dirs.iter().map(move |dir| dir * stride * f64::from(count)));
        let is_clear = |by: &DVec3| {
            self.all_within(pos + by, 0.5).is_empty()
                && self.sweep_within(pos, *by, 0.0, false).is_none()
        };
        moves.find(is_clear).map(|by| pos + by)
    }
}
