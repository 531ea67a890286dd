//! The assets that can be dragged into the scene, with their thumbnails.

use egui::{
    Align2, Color32, Context, FontId, Label, Rect, RichText, ScrollArea, Sense, TextEdit, Ui, pos2,
    vec2,
};
use kineo_assets::Format;
use kineo_core::asset::BUILT_IN;

use super::Dragged;
use super::widgets::matches;
use crate::editor::actions::{Action, Spot};
use crate::level::mirror::short_name;
use crate::level::structure::Recipe;
use crate::project::Project;
use crate::project::thumbnails::Thumbnails;

const PICTURE: f32 = 72.0;
const TILE: egui::Vec2 = vec2(80.0, 92.0);

pub struct Assets {
    thumbnails: Option<Thumbnails>,
    search: String,
    /// Those that match it and the count of all, unless they have to be found again.
    listed: Option<(Vec<String>, usize)>,
}

impl Assets {
    pub fn new(project: &Project, context: Option<&Context>) -> Assets {
        let thumbnails = context
            .map(|it| Thumbnails::new(project.library.source().clone(), project.types, it.clone()));
        Assets { thumbnails, search: String::new(), listed: None }
    }

    pub fn forget(&mut self, project: &Project, is_stale: impl Fn(&str) -> bool) {
        self.thumbnails.iter_mut().for_each(|it| it.forget(project.types, &is_stale));
        self.listed = None;
    }

    /// Prefabs first, and the built-in meshes last.
    fn list(&self, project: &mut Project) -> Vec<String> {
        let mut all = project.asset_names().to_vec();
        all.retain(|name| Recipe::of_asset(name).is_some() && matches(name, &self.search));
        all.sort_by_key(|name| match Format::of(name) {
            _ if BUILT_IN.contains(&name.as_str()) => 3,
            Format::Scene => 0,
            Format::Sound => 2,
            _ => 1,
        });
        all
    }

    pub fn show(&mut self, ui: &mut Ui, project: &mut Project, actions: &mut Vec<Action>) {
        self.thumbnails.iter_mut().for_each(|it| it.receive(ui.ctx()));
        ui.add_space(3.0);
        ui.horizontal(|ui| {
            ui.strong("Assets");
            if ui
                .add(
                    TextEdit::singleline(&mut self.search)
                        .hint_text("Search the assets")
                        .desired_width(180.0),
                )
                .changed()
            {
                self.listed = None;
            }
            ui.add(Label::new(RichText::new("Drag one into the scene").weak()).truncate());
        });
        let count = project.asset_names().len();
        let listed = self
            .listed
            .take()
            .filter(|it| it.1 == count)
            .map_or_else(|| self.list(project), |it| it.0);
        ui.spacing_mut().item_spacing = vec2(2.0, 2.0);
        let columns = ((ui.available_width() - 8.0) / (TILE.x + 2.0)).max(1.0) as usize;
        ScrollArea::vertical().auto_shrink(false).show_rows(
            ui,
            TILE.y,
            listed.len().div_ceil(columns),
            |ui, rows| {
                for row in listed.chunks(columns).skip(rows.start).take(rows.len()) {
                    ui.horizontal(|ui| {
                        row.iter().for_each(|name| self.tile(ui, name, project, actions))
                    });
                }
            },
        );
        self.listed = Some((listed, count));
    }

    fn tile(&mut self, ui: &mut Ui, name: &str, project: &mut Project, actions: &mut Vec<Action>) {
        let (_, rect) = ui.allocate_space(TILE);
        let response =
            ui.interact(rect, egui::Id::unique(("asset", name)), Sense::click_and_drag());
        let (painter, format) = (ui.painter_at(rect), Format::of(name));
        if response.hovered() {
            painter.rect_filled(rect, 3.0, ui.visuals().widgets.hovered.weak_bg_fill);
        }
        let square = Rect::from_min_size(
            rect.min + vec2((TILE.x - PICTURE) / 2.0, 2.0),
            egui::Vec2::splat(PICTURE),
        );
        match self
            .thumbnails
            .as_mut()
            .filter(|_| format != Format::Sound)
            .and_then(|it| it.picture(name))
        {
            Some(picture) => {
                _ = painter.image(
                    picture.id(),
                    square,
                    Rect::from_min_max(pos2(0.0, 0.0), pos2(1.0, 1.0)),
                    Color32::WHITE,
                )
            }
            None => {
                painter.rect_filled(square, 0.0, Color32::from_gray(45));
                let sign = if format == Format::Sound { "♪" } else { "◇" };
                painter.text(
                    square.center(),
                    Align2::CENTER_CENTER,
                    sign,
                    FontId::proportional(28.0),
                    Color32::from_gray(150),
                );
            }
        }
        let color =
            if format == Format::Scene { super::tree::PREFAB } else { ui.visuals().text_color() };
        let mut job = egui::text::LayoutJob::simple_singleline(
            short_name(name).into(),
            FontId::proportional(11.0),
            color,
        );
        job.wrap = egui::text::TextWrapping::truncate_at_width(TILE.x);
        let galley = painter.layout_job(job);
        painter.galley(
            Align2::CENTER_BOTTOM
                .anchor_size(rect.center_bottom() - vec2(0.0, 2.0), galley.size())
                .min,
            galley,
            color,
        );

        response.dnd_set_drag_payload(Dragged::Asset(name.into()));
        let has_parts = format == Format::Model && !name.contains('#');
        let hint = if format == Format::Scene {
            "\nA double click opens it"
        } else if has_parts {
            "\nA click lists its parts"
        } else {
            ""
        };
        let response = response.on_hover_text(format!("{name}{hint}"));
        if response.double_clicked() {
            let add = || Recipe::of_asset(name).map(|recipe| Action::Add(recipe, Spot::InView));
            actions.extend(
                (format == Format::Scene)
                    .then(|| Action::Open(project.folder.join(name)))
                    .or_else(add),
            );
        } else if response.clicked() && has_parts {
            project.require(vec![name.into()]);
        }
    }
}
