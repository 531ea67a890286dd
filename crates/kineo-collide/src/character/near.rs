//! What lies around a Character, and the three things that it asks of that: what it touches, how
//! far it can go, and where it is clear.
//!
//! A Character rests one skin away from everything, but is stopped only by what would come within
//! half a skin. The next triangle, box or tile of a floor never does, so joins cannot catch it.

use glam::DVec3;
use kineo_core::Id;
use kineo_core::collision::shape::Form;
use kineo_core::memory::sort::CompactSort;

use super::crowd::{self, Neighbour};
use super::figure::Figure;
use crate::broad_phase::probe::Probe;
use crate::narrow_phase::{Gap, cast, gap};
use crate::shapes::convex::Convex;
use crate::shapes::placement::Place;
use crate::world::{ColliderKey, OneWaySide, World};

/// A convex piece, where it will be at the end of the step.
pub struct Obstacle {
    pub convex: Convex,
    pub bounds: (DVec3, DVec3),
    pub name: ColliderKey,
    pub shift: Option<Place>,
    top: Option<OneWaySide>,
    collider: u32,
    /// Whether it is a Character that this one may overlap without harm.
    yields: bool,
}

impl Obstacle {
    pub fn touch(&self, gap: Gap) -> Option<Touch> {
        let blocks = self.top.is_none_or(|top| top.faces(gap.normal));
        blocks.then_some(Touch { gap, name: self.name, shift: self.shift, collider: self.collider })
    }

    /// Whether it counts in this move: a one-way piece does not while the figure is part of the way
    /// through.
    fn counts(&self, figure: &Figure) -> bool {
        let Some(top) = self.top else { return true };
        let start = figure.carried(self.shift);
        let gap = gap(&figure.convex, start, &self.convex);
        if figure.dropping {
            return gap.width.min(figure.feet(start).y - gap.point.y) > figure.skin * 3.0;
        }
        // A jump that falls just short still lands, and so does one onto a platform that rises.
        let just_under = top.faces(gap.normal) && gap.width > figure.size().y * -0.1;
        gap.width >= 0.0 || (just_under && !figure.rising)
    }
}

/// Whether it is a Shape that Characters commonly have.
fn is_simple(form: &Form) -> bool {
    use Form::{Capsule, Cuboid, Cylinder, Rectangle, Sphere};
    matches!(form, Cuboid(_) | Rectangle(_) | Sphere(_) | Capsule { .. } | Cylinder { .. })
}

/// How a Character lies to an obstacle.
#[derive(Clone, Copy, Debug)]
pub struct Touch {
    pub gap: Gap,
    pub name: ColliderKey,
    /// How the obstacle moves in this step.
    pub shift: Option<Place>,
    /// Tells apart the Colliders in one list of touches, whatever their ids.
    pub collider: u32,
}

/// Of touches that are sorted nearest first, those that are surfaces. The edge of a neighbouring
/// piece is none, unless it stands out of the surface.
fn surfaces(touches: Vec<Touch>, skin: f64) -> Vec<Touch> {
    if touches.len() < 2 {
        return touches;
    }
    let mut surfaces: Vec<Touch> = Vec::new();
    for touch in touches {
        let height = |over: &Touch| (touch.gap.point - over.gap.point).dot(over.gap.normal);
        if surfaces.iter().all(|surface| height(surface) > skin * 0.05) {
            surfaces.push(touch);
        }
    }
    surfaces
}

pub struct Near<'a> {
    world: &'a World,
    dt: f64,
    /// The one that is measured with: `whole`, or in a tight place `slim`.
    pub figure: &'a Figure,
    pub whole: &'a Figure,
    pub slim: &'a Figure,
    /// Whether to overlook what moves.
    pub only_still: bool,
    /// Whether to overlook other Characters.
    pub alone: bool,
    /// The Characters that the figure overlaps here are left out.
    crowded_at: Option<DVec3>,
    /// Whether the game made this Character's Collider itself, so that it may have made others'.
    has_plain_collider: bool,
    /// How much more than is needed at once is fetched, so that one fetch serves a whole move.
    spare: f64,
    region: (DVec3, DVec3),
    obstacles: Vec<Obstacle>,
}

impl<'a> Near<'a> {
    pub fn new(
        world: &'a World,
        (whole, slim): (&'a Figure, &'a Figure),
        dt: f64,
        spare: f64,
    ) -> Near<'a> {
        Near {
            world,
            dt,
            figure: whole,
            whole,
            slim,
            only_still: false,
            alone: true,
            crowded_at: None,
            has_plain_collider: false,
            spare,
            region: (DVec3::INFINITY, DVec3::NEG_INFINITY),
            obstacles: Vec::with_capacity(4),
        }
    }

    /// The obstacles whose boxes touch this one.
    #[inline]
    fn within(&mut self, min: DVec3, max: DVec3) -> impl Iterator<Item = &Obstacle> {
        if min.cmplt(self.region.0).any() || max.cmpgt(self.region.1).any() {
            self.region = (min - self.spare, max + self.spare);
            self.fetch();
        }
        let (only_still, alone) = (self.only_still, self.alone);
        self.obstacles.iter().filter(move |it| {
            (it.bounds.0.cmple(max) & it.bounds.1.cmpge(min)).all()
                && !(only_still && it.shift.is_some())
                && !(alone && it.yields)
        })
    }

    /// The obstacles that the figure may come within `reach` of, between two places.
    fn along(&mut self, from: DVec3, to: DVec3, reach: f64) -> impl Iterator<Item = &Obstacle> {
        let (min, max) = self.figure.bounds;
        self.within(from.min(to) + min - reach, from.max(to) + max + reach)
    }

    fn fetch(&mut self) {
        let Near { world, whole: figure, obstacles, has_plain_collider, .. } = self;
        let (probe, mut collider, mut plain) = (Probe::still(self.region), 0, Vec::new());
        obstacles.clear();
        world.near(probe, self.dt, &mut |found| {
            let solid = &found.solid;
            let is_own = match solid.id {
                Id::NONE => {
                    solid.character && figure.id == Id::NONE && found.course.now.pos == figure.start
                }
                id => id.in_scope(found.scope) == figure.id,
            };
            *has_plain_collider |= is_own && !solid.character && !solid.sensor;
            if is_own
                || solid.sensor
                || solid.flat != figure.convex.flat
                || solid.layers & figure.mask == 0
            {
                return;
            }
            let shift = found.course.shift();
            let is_plain = !solid.character && is_simple(solid.form) && solid.id != Id::NONE;
            collider += 1;
            world.placed(&found).visit(probe, &mut |piece| {
                let (name, top) = (ColliderKey::of(&found, &piece), OneWaySide::of(&found, &piece));
                let (bounds, convex) = (piece.convex.bounds(), piece.convex);
                let mut obstacle =
                    Obstacle { convex, bounds, name, shift, top, collider, yields: false };
                if obstacle.counts(figure) {
                    obstacle.yields =
                        solid.character && top.is_none() && crowd::yields(figure, &obstacle);
                    plain.extend((is_plain && top.is_none()).then_some(obstacles.len()));
                    obstacles.push(obstacle);
                }
            });
        });
        for at in plain.into_iter().filter(|_| *has_plain_collider) {
            obstacles[at].yields = crowd::plain_yields(figure, &obstacles[at]);
        }
        if let Some(pos) = self.crowded_at {
            self.take_crowd(pos);
        }
    }

    /// The Characters that the figure overlaps, at `pos` or in the Scene. From here on they are
    /// left out, and the other Characters block it.
    pub fn take_crowd(&mut self, pos: DVec3) -> Vec<Neighbour> {
        let mut crowd = Vec::new();
        self.obstacles.retain(|it| {
            let neighbour = it.yields.then(|| Neighbour::of(self.whole, pos, it)).flatten();
            neighbour.map(|it| crowd.push(it)).is_none()
        });
        self.crowded_at = Some(pos);
        crowd
    }

    /// The most that anything moves in this step, as far as it is looked for.
    fn most_moved(&self) -> f64 {
        (self.world.index().speed * self.dt).min(self.figure.size().max_element() * 8.0)
    }

    /// The first thing that runs more than `depth` into the figure on its way from the start to
    /// `pos`. The gap is as they meet, but with the width at the end of the step.
    pub fn rammed(&mut self, pos: DVec3, depth: f64) -> Option<Touch> {
        let (figure, moved) = (self.figure, self.most_moved());
        if moved <= depth {
            return None;
        }
        let blows = self.along(figure.start, pos, moved).filter_map(|it| {
            // As the obstacle sees it, the figure does the moving.
            let from = figure.carried(Some(it.shift?));
            let (dir, length) = ((pos - from).try_normalize()?, pos.distance(from));
            let (gone, mut gap) = cast(&figure.convex, from, (dir, length), 0.0, &it.convex)?;
            let was_clear = !gap.overlaps();
            gap.width = (length - gone) * dir.dot(gap.normal);
            Some((gone / length, it.touch(gap).filter(|_| was_clear && gap.width < -depth)?))
        });
        blows.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, touch)| touch)
    }

    /// How the nearest piece of a Collider that was under the figure, within `reach`, moves.
    pub fn carrier(&mut self, id: Id, scope: Id, reach: f64) -> Option<Place> {
        let (figure, moved) = (self.figure, self.most_moved());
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
    pub fn all_within(&mut self, pos: DVec3, skins: f64) -> Vec<Touch> {
        let (figure, reach) = (self.figure, self.figure.skin * skins);
        let touches = self
            .along(pos, pos, reach)
            .filter_map(|it| it.touch(gap(&figure.convex, pos, &it.convex)));
        let mut touches: Vec<Touch> = touches.filter(|touch| touch.gap.width < reach).collect();
        touches.compact_sort_by(|a, b| a.gap.width.total_cmp(&b.gap.width));
        touches
    }

    /// The surfaces that the figure rests against at `pos`, the nearest first.
    pub fn touches(&mut self, pos: DVec3) -> Vec<Touch> {
        surfaces(self.all_within(pos, 1.5), self.figure.skin)
    }

    /// The surfaces around the slim figure at `pos`, with the room that they leave the whole Shape.
    /// Only the slim figure has a normal to what the Shape just touches.
    pub fn clearances(&mut self, pos: DVec3) -> Vec<Touch> {
        let (whole, slim, skin) = (self.whole, self.slim, self.whole.skin);
        let touches = self.along(pos, pos, skin * 4.0).filter_map(|it| {
            let mut touch = it.touch(gap(&slim.convex, pos, &it.convex))?;
            let Gap { width, normal, .. } = touch.gap;
            touch.gap.width -= slim.inset;
            // A box's corners are set in further than its faces, so there the Shape must be measured.
            let least = width - (whole.reach(-normal) - slim.reach(-normal));
            if least < (touch.gap.width - skin * 0.02).min(skin * 2.5) {
                let measured = gap(&whole.convex, pos, &it.convex);
                if measured.width.abs() > skin * 0.02 {
                    touch = it.touch(measured)?;
                } else if least > skin * -0.05 {
                    touch.gap.width = measured.width;
                }
            }
            if it.top.is_some() && touch.gap.width < -skin {
                return None;
            }
            (touch.gap.width < skin * 2.5).then_some(touch)
        });
        let mut touches = Vec::from_iter(touches);
        touches.compact_sort_by(|a, b| a.gap.width.total_cmp(&b.gap.width));
        surfaces(touches, skin)
    }

    /// How far a ray goes to each obstacle in its way, and how it meets that.
    pub fn ray(
        &mut self,
        from: DVec3,
        dir: DVec3,
        length: f64,
    ) -> impl Iterator<Item = (f64, Gap)> {
        let (ray, to) = (Convex::point(DVec3::ZERO, self.figure.convex.flat), from + dir * length);
        self.within(from.min(to), from.max(to)).filter_map(move |it| {
            let (gone, gap) = cast(&ray, from, (dir, length), 0.0, &it.convex)?;
            Some((gone, it.touch(gap)?.gap))
        })
    }

    /// The normal of what is straight under a point, within `depth`.
    pub fn normal_under(&mut self, point: DVec3, depth: f64) -> Option<DVec3> {
        let (_, gap) = self.ray(point, DVec3::NEG_Y, depth).min_by(|a, b| a.0.total_cmp(&b.0))?;
        (!gap.overlaps()).then_some(gap.normal)
    }

    /// How far the figure must rise from `pos` to be a skin above all that it can get over by
    /// rising up to `most`.
    pub fn least_lift(&mut self, pos: DVec3, most: f64) -> f64 {
        let (figure, top) = (self.figure, pos + DVec3::Y * most);
        let lifts = self.along(pos, pos, figure.skin).filter_map(|it| {
            let (gone, gap) =
                cast(&figure.convex, top, (DVec3::NEG_Y, most), figure.skin * 0.5, &it.convex)?;
            let up = it.touch(gap).filter(|_| gone > 0.0)?.gap.normal.y;
            Some(most - gone + figure.skin * 0.5 / up.max(0.25))
        });
        lifts.fold(0.0, f64::max).min(most)
    }

    /// The share of a move that the figure gets through before something stops it, and what does.
    pub fn sweep(&mut self, from: DVec3, by: DVec3) -> Option<(f64, Touch)> {
        let (share, touch) = self.sweep_within(from, by, 0.5, true)?;
        // It backs off to a whole skin the way that it came, which is known to be clear. Between the
        // sides of a gap that would undo all of a glancing move.
        let closing = -by.dot(touch.gap.normal);
        let least = if self.figure.inset > 0.0 { by.length() * 0.25 } else { 0.0 };
        let back =
            if closing > least { (self.figure.skin - touch.gap.width) / closing } else { 0.0 };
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
                let holds = stuck || gap.width >= figure.skin * -0.25;
                let lets_go = gap.overlaps() && !(holds && dir.dot(gap.normal) < -1e-6);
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

    /// All that the figure at `pos` is inside of, the deepest first. A one-way piece that is still
    /// traps nobody.
    pub fn overlaps(&mut self, pos: DVec3) -> Vec<Touch> {
        let figure = self.figure;
        let traps = self.along(pos, pos, 0.0).filter(|it| it.top.is_none() || it.shift.is_some());
        let touches = traps.filter_map(|it| it.touch(gap(&figure.convex, pos, &it.convex)));
        let mut inside = Vec::from_iter(touches.filter(|it| it.gap.width < figure.skin * -0.25));
        inside.compact_sort_by(|a, b| a.gap.width.total_cmp(&b.gap.width));
        inside
    }

    /// What the figure at `pos` is deepest inside of.
    pub fn inside(&mut self, pos: DVec3) -> Option<Touch> {
        self.overlaps(pos).first().copied()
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
