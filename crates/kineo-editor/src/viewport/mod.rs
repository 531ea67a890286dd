//! The picture of the scene, and what the mouse does in it.
//!
//! The engine draws the `picture` from a `camera`, and egui paints the `markers` and the `gizmo`
//! over it. A `drag` of the gizmo changes the selection's transforms.

pub mod camera;
mod drag;
pub mod gizmo;
mod markers;
mod picture;

use egui::{
    Align2, Color32, FontId, Key, Painter, PointerButton, Pos2, Rect, Response, Sense, Stroke,
    StrokeKind, Ui,
};
use glam::{Affine3A, Vec3};
use kineo_collide::Collisions;
use kineo_core::math::bounds::{corners, placed_box};
use kineo_core::{Bounds, Line};
use kineo_graph::Handle;
use kineo_graph::builtin::{
    Camera2dBehaviour, Emitter2dBehaviour, EmitterBehaviour, MeshBehaviour, SpriteBehaviour,
    TileMapBehaviour,
};

use self::camera::{Lens, View};
use self::drag::{Drag, snapped};
use self::gizmo::{Gizmo, Grip, Tool};
pub use self::picture::lit;
use crate::editor::actions::{Action, Spot};
use crate::level::structure::Recipe;
use crate::level::{Level, Target};
use crate::panels::{Dragged, Work, menu};
use crate::project::Project;

/// Those that all viewports share.
pub struct Settings {
    pub tool: Tool,
    /// Whether a gizmo has the entity's own axes.
    pub is_local: bool,
    pub snaps: bool,
    /// What a move snaps to, in 3D and in 2D; and a turn.
    pub steps: [f32; 2],
    pub degrees: f32,
    pub shows_grid: bool,
    pub shows_colliders: bool,
    pub shows_icons: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            tool: Tool::Move,
            is_local: false,
            snaps: false,
            steps: [0.5, 8.0],
            degrees: 15.0,
            shows_grid: true,
            shows_colliders: true,
            shows_icons: true,
        }
    }
}

impl Settings {
    fn step(&self, is_flat: bool) -> f32 {
        self.steps[usize::from(is_flat)]
    }
}

enum Gesture {
    Drag(Drag),
    /// From this corner.
    Box(Pos2),
}

#[derive(Default)]
pub struct Viewport {
    pub view: View,
    /// Once it has been shown.
    rect: Option<Rect>,
    gesture: Option<Gesture>,
    /// Where the menu of the right button was opened.
    spot: Vec3,
    last_click: Option<Pos2>,
    collisions: Collisions,
    /// Those of Colliders, with the mirror's revision and the View that they are for.
    outlines: (Option<(u64, View)>, Vec<Line>),
}

impl Viewport {
    pub fn lens(&self) -> Lens {
        self.view.lens(self.rect.unwrap_or(Rect::from_min_size(Pos2::ZERO, egui::vec2(16.0, 9.0))))
    }

    /// Looks as the scene's own camera does, or else at all of it.
    fn start(&mut self, level: &mut Level, project: &Project) {
        let graph = &level.mirror.graph;
        let has_flat = graph.all::<SpriteBehaviour>().next().is_some()
            || graph.all::<TileMapBehaviour>().next().is_some();
        self.view.is_flat = match graph.all::<MeshBehaviour>().next() {
            _ if graph.all::<Camera2dBehaviour>().next().is_some() => true,
            Some(_) => false,
            None => has_flat || self.view.is_flat,
        };
        let camera = graph
            .cameras()
            .into_iter()
            .next()
            .filter(|it| !self.view.is_flat && it.eye().is_finite());
        self.frame_selection(level, project);
        if let Some(camera) = camera {
            let ray = kineo_core::Ray {
                origin: camera.eye(),
                dir: (camera.target() - camera.eye()).normalize_or(Vec3::NEG_Z),
            };
            let hit = level
                .mirror
                .index
                .under(ray, &level.mirror.graph, &project.library)
                .first()
                .map(|it| it.1);
            self.view.distance = hit.filter(|it| *it > 0.1).unwrap_or(10.0);
            self.view.target = ray.at(self.view.distance);
            self.view.look_from(-ray.dir);
        }
    }

    pub fn flatten(&mut self, level: &mut Level, project: &Project) {
        self.view.is_flat ^= true;
        self.frame_selection(level, project);
    }

    /// With no selection, it frames the whole scene.
    pub fn frame_selection(&mut self, level: &mut Level, project: &Project) {
        level.mirror.index.update(&level.mirror.graph, &project.library);
        let boxes =
            level.selection.iter().filter_map(|it| Some((*it, level.mirror.handle(*it)?))).map(
                |(target, node)| {
                    let origin = level.world_matrix(target).w_axis.truncate();
                    let own = markers::own_box(level, node, &project.library, &mut { usize::MAX });
                    own.map_or(Bounds { min: origin, max: origin }, |(own, pose)| {
                        placed_box(&Affine3A::from_rotation_translation(pose.rot, pose.pos), own)
                    })
                },
            );
        let bounds = boxes.reduce(Bounds::union).or(level.mirror.index.bounds());
        self.view
            .frame(bounds.filter(|it| it.size().is_finite()).unwrap_or_default(), self.lens().rect);
    }

    /// Puts an entity where the view is from, facing the same way.
    pub fn align(
        &self,
        target: Target,
        level: &mut Level,
        project: &mut Project,
    ) -> Result<(), String> {
        let mut parts = level.parts(target);
        let [of_pos, of_rot] = parts.frames().map(|frame| level.outer_matrix(target) * frame);
        parts.set_pos(of_pos.inverse().transform_point3(if self.view.is_flat {
            self.view.target.with_z(0.0)
        } else {
            self.view.eye()
        }));
        parts.set_rot(of_rot.to_scale_rotation_translation().1.inverse() * self.view.rot());
        level.set_parts(target, &parts, project).map(|()| level.sync(project))
    }

    /// Where a new entity would stand: on what is under the pointer, or else on the ground.
    fn point_under(
        &self,
        at: Pos2,
        level: &mut Level,
        project: &Project,
        settings: &Settings,
    ) -> Vec3 {
        level.mirror.index.update(&level.mirror.graph, &project.library);
        let (lens, ray, is_flat) = (self.lens(), self.lens().ray(at), self.view.is_flat);
        let hit = level
            .mirror
            .index
            .under(ray, &level.mirror.graph, &project.library)
            .first()
            .map(|it| ray.at(it.1));
        let ground = lens
            .on_plane(at, Vec3::ZERO, Vec3::Y)
            .filter(|it| it.distance(ray.origin) < self.view.distance * 10.0);
        let point = if is_flat {
            ray.origin.with_z(0.0)
        } else {
            hit.or(ground).unwrap_or(ray.at(self.view.distance))
        };
        let fine = if is_flat { 1.0_f32.min(self.view.distance / 200.0) } else { 0.01 };
        let along = point.map(|it| {
            snapped(it, Some(if settings.snaps { settings.step(is_flat) } else { fine }))
        });
        if is_flat { along } else { along.with_y(snapped(point.y, Some(0.001))) }
    }

    pub fn middle(&self, level: &mut Level, project: &Project, settings: &Settings) -> Vec3 {
        self.point_under(self.lens().rect.center(), level, project, settings)
    }

    /// All that is under the pointer, front first. The copy of a prefab comes before its part.
    fn under(&self, at: Pos2, icons: &[(Handle, Pos2)], work: &Work) -> Vec<Target> {
        let mirror = &work.level.mirror;
        let marked = icons
            .iter()
            .rev()
            .filter(|it| it.1.distance(at) <= markers::ICON_RADIUS)
            .map(|it| it.0);
        let shown = mirror
            .index
            .under(self.lens().ray(at), &mirror.graph, &work.project.library)
            .into_iter()
            .map(|it| it.0);
        let mut all: Vec<Target> = Vec::new();
        for target in marked.chain(shown).take(50).map(|node| mirror.target(node)) {
            all.extend(Vec::from_iter(
                [target.node.into(), target].into_iter().filter(|it| !all.contains(it)),
            ));
            all.dedup();
        }
        all
    }

    pub fn show(&mut self, ui: &mut Ui, work: &mut Work, settings: &Settings) {
        let (rect, response) = ui.allocate_exact_size(ui.available_size(), Sense::click_and_drag());
        if self.rect.replace(rect).is_none() {
            self.start(work.level, work.project);
        }
        self.view.steer(&response);
        if self.gesture.is_none() {
            work.level.mirror.index.update(&work.level.mirror.graph, &work.project.library);
        }
        let (lens, painter) = (self.lens(), ui.painter_at(rect));
        let icons =
            if settings.shows_icons { markers::icons(work.level, &lens) } else { Vec::new() };
        self.click(&response, &icons, work, settings);
        self.drag(&response, &icons, work, settings);
        self.take_drop(&response, &painter, work, settings);

        if self.view.is_flat && settings.shows_grid {
            markers::paint_flat_grid(&painter, &lens, settings.step(true));
        }
        markers::paint_icons(&painter, &icons, work.level, &lens);
        markers::paint_selection(&painter, work.level, &lens, &work.project.library);
        if let Some(gizmo) = Gizmo::of(work.level, settings) {
            let held =
                if let Some(Gesture::Drag(drag)) = &self.gesture { Some(drag.grip) } else { None };
            gizmo.paint(
                &painter,
                &lens,
                held.or_else(|| gizmo.under(response.hover_pos()?, &lens)),
            );
        }
        match (&self.gesture, response.interact_pointer_pos()) {
            (Some(Gesture::Box(corner)), Some(at)) => {
                painter.rect(
                    Rect::from_two_pos(*corner, at),
                    0.0,
                    Color32::from_white_alpha(14),
                    Stroke::new(1.0, Color32::WHITE),
                    StrokeKind::Inside,
                );
            }
            (Some(Gesture::Drag(drag)), _) => caption(&painter, &drag.words),
            _ if self.view.is_flat => caption(&painter, "Right drag: pan   Wheel: zoom   F: frame"),
            _ => caption(
                &painter,
                "Middle or Alt drag: orbit, with Shift: pan   Right drag and WASD: fly   F: frame",
            ),
        }
        // Particles move only as frames are drawn.
        let last = work.level.selection.last().and_then(|it| work.level.entity(*it));
        if last.is_some_and(|it| {
            it.behaviour::<EmitterBehaviour>().is_some()
                || it.behaviour::<Emitter2dBehaviour>().is_some()
        }) {
            ui.ctx().request_repaint();
        }
    }

    fn click(
        &mut self,
        response: &Response,
        icons: &[(Handle, Pos2)],
        work: &mut Work,
        settings: &Settings,
    ) {
        let modifiers = response.ctx.input(|input| input.modifiers);
        if let Some(at) = response
            .interact_pointer_pos()
            .filter(|_| response.clicked() && !modifiers.alt || response.secondary_clicked())
        {
            let (all, selection) = (self.under(at, icons, work), work.level.selection.clone());
            if response.secondary_clicked() {
                self.spot = self.point_under(at, work.level, work.project, settings);
                if !all.iter().take(2).any(|it| selection.contains(it)) {
                    work.level.select(all.first().copied());
                }
            } else if modifiers.shift || modifiers.command {
                all.first().into_iter().for_each(|it| work.level.toggle(*it));
            } else {
                // Each click in one place goes on to what is inside, or behind.
                let next = all
                    .iter()
                    .position(|it| **selection == [*it])
                    .filter(|_| self.last_click.is_some_and(|last| last.distance(at) < 4.0));
                work.level.select(all.get(next.map_or(0, |at| (at + 1) % all.len())).copied());
            }
            self.last_click = Some(at);
        }
        response.context_menu(|ui| {
            menu::of_entities(ui, work.level, Spot::At(self.spot), self.view.is_flat, work.actions)
        });
    }

    fn drag(
        &mut self,
        response: &Response,
        icons: &[(Handle, Pos2)],
        work: &mut Work,
        settings: &Settings,
    ) {
        let (modifiers, origin, escapes) = response
            .ctx
            .input(|it| (it.modifiers, it.pointer.press_origin(), it.key_pressed(Key::Escape)));
        let lens = self.lens();
        if let Some(start) =
            origin.filter(|_| response.drag_started_by(PointerButton::Primary) && !modifiers.alt)
        {
            let gizmo = Gizmo::of(work.level, settings);
            // The ground is not taken along by one who means to draw a box on it.
            let is_small = |it: &Target| {
                let own = work.level.mirror.handle(*it).and_then(|it| {
                    markers::own_box(work.level, it, &work.project.library, &mut 2000)
                });
                own.is_none_or(|(own, _)| {
                    own.size().max_element()
                        < lens.rect.width() * lens.units_a_point(lens.view.target)
                })
            };
            let is_on_selection = || {
                self.under(start, icons, work)
                    .iter()
                    .take(2)
                    .any(|it| work.level.selection.contains(it) && is_small(it))
            };
            self.gesture = Some(match gizmo.map(|gizmo| (gizmo, gizmo.under(start, &lens))) {
                Some((gizmo, Some(grip))) => {
                    Gesture::Drag(Drag::start(gizmo, grip, start, work.level))
                }
                Some((gizmo, None)) if !modifiers.shift && is_on_selection() => {
                    Gesture::Drag(Drag::start(
                        Gizmo { tool: Tool::Move, ..gizmo },
                        Grip::Middle,
                        start,
                        work.level,
                    ))
                }
                _ => Gesture::Box(start),
            });
        }
        match (&mut self.gesture, response.interact_pointer_pos()) {
            (Some(_), _) if escapes => work.level.cancel(work.project),
            (Some(Gesture::Drag(drag)), Some(at)) => {
                let followed = drag.follow(
                    at,
                    &lens,
                    settings,
                    settings.snaps != modifiers.command,
                    work.level,
                    work.project,
                );
                work.check(followed);
            }
            (Some(Gesture::Box(corner)), Some(at)) if response.drag_stopped() => {
                select_within(
                    Rect::from_two_pos(*corner, at),
                    &lens,
                    icons,
                    work.level,
                    modifiers.shift || modifiers.command,
                );
            }
            _ => {}
        }
        if escapes || !response.dragged() {
            self.gesture = None;
        }
    }

    fn take_drop(
        &mut self,
        response: &Response,
        painter: &Painter,
        work: &mut Work,
        settings: &Settings,
    ) {
        let (Some(dragged), Some(at)) =
            (response.dnd_hover_payload::<Dragged>(), response.ctx.pointer_latest_pos())
        else {
            return;
        };
        let Some(recipe) = dragged.asset().and_then(Recipe::of_asset) else { return };
        let point = self.point_under(at, work.level, work.project, settings);
        self.lens()
            .project(point)
            .into_iter()
            .for_each(|at| _ = painter.circle_stroke(at, 7.0, Stroke::new(2.0, Color32::WHITE)));
        if response.dnd_release_payload::<Dragged>().is_some() {
            work.actions.push(Action::Add(recipe, Spot::At(point)));
        }
    }
}

/// Selects what is wholly inside a part of the window.
fn select_within(rect: Rect, lens: &Lens, icons: &[(Handle, Pos2)], level: &mut Level, adds: bool) {
    let (mirror, planes) = (&level.mirror, lens.planes(rect));
    let is_inside = |bounds: &Bounds| {
        corners(*bounds).iter().all(|it| lens.project(*it).is_some_and(|at| rect.contains(at)))
    };
    let shown = mirror
        .index
        .shown_within(&planes, &mirror.graph)
        .filter(|it| is_inside(&it.1))
        .map(|it| it.0);
    let all = icons.iter().filter(|it| rect.contains(it.1)).map(|it| it.0).chain(shown);
    let mut all = Vec::from_iter(
        all.map(|node| Target::from(mirror.target(node).node))
            .chain(level.selection.iter().copied().filter(|_| adds)),
    );
    all.sort_unstable();
    all.dedup();
    level.select(all);
}

fn caption(painter: &Painter, words: &str) {
    let at = painter.clip_rect().left_bottom() + egui::vec2(8.0, -6.0);
    let galley =
        painter.layout_no_wrap(words.into(), FontId::proportional(11.5), Color32::from_gray(220));
    let rect = Align2::LEFT_BOTTOM.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand(3.0), 3.0, Color32::from_black_alpha(130));
    painter.galley(rect.min, galley, Color32::WHITE);
}
