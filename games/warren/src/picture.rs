//! The sprites, the lights, and what is written over them.

use kineo::prelude::*;

use crate::art::{FONT, GOLD, INK};
use crate::controls::Action;
use crate::horde::{self, Rat};
use crate::{Warren, hero};

/// The layer of the LDtk project's entities.
const THINGS: i32 = 2;
/// A frame of the props.
const OPEN_CHEST: u32 = 0;

fn standing(sprite: Sprite, feet: Vec2) -> Sprite {
    sprite.with_pos(feet).with_layer(THINGS).with_y_sort(true)
}

impl Warren {
    pub(crate) fn picture(&self) -> Scene {
        let (room, hero) = (&self.room, &self.hero);
        let around = self.art.world.neighbors(&room.map).map(|(_, map)| map);
        let flash = Color::WHITE.with_alpha(hero.mercy.remaining());
        let rabbit = standing(hero.animator.sprite(hero::ID), hero.body.pos).with_overlay(flash);
        let glow = Light2d::point(Vec2::ZERO, Color::rgb(0.5, 0.45, 0.4), 70.0).with_shadow(true);
        Scene::new(self.camera.camera())
            .with(Light2d::ambient(Color::rgb(0.09, 0.08, 0.15)))
            .with_all(around.chain([&room.map]).flat_map(TiledMap::nodes))
            .with_all(room.map.objects().flat_map(|it| self.thing(it)))
            .with_all(room.horde.rats.iter().flat_map(|(&number, it)| rat(number, it)))
            .with(rabbit.with_cut(self.camera.cut()))
            .with(Group::new("glow").with_pos_2d(hero.body.pos).with(glow))
            .with_all(room.colliders(&self.quest))
    }

    fn thing(&self, thing: &MapObject) -> Vec<Node> {
        let (id, is_open) = (Id::new("thing", thing.id()), self.quest.opened.contains(&thing.id()));
        let shown = |sprite| Node::from(standing(sprite, thing.pos()));
        match thing.class() {
            "Torch" => {
                let flames = &self.room.flames;
                let range = 120.0 + (flames.frame() * 3 % 4) as f32 * 1.5;
                let light =
                    Light2d::point(thing.pos() + Vec2::Y * 6.0, Color::rgb(1.5, 0.95, 0.5), range);
                let torch = shown(flames.sprite(id).with_unlit(true));
                vec![torch, light.with_shadow(true).with_radius(3.0).into()]
            }
            "Elder" => vec![shown(self.room.elder.sprite(id))],
            "Chest" if is_open => vec![shown(self.art.props.sprite(id, OPEN_CHEST))],
            "Chest" | "Gate" | "Pillar" | "Nest" if !is_open => Vec::from_iter(thing.node()),
            _ => vec![],
        }
    }

    pub(crate) fn health(&self) -> Ui {
        let left = self.full_health().saturating_sub(self.quest.wounds);
        let words =
            self.art.words.get("health").with("left", left).with("full", self.full_health());
        let bar =
            Ui::bar(left as f32 / self.full_health() as f32).with_min_width(64.0).with_height(13.0);
        bar.with(Ui::text(words).with_text_outline(1.0, INK))
    }

    pub(crate) fn hud(&self) -> Vec<Ui> {
        let words = &self.art.words;
        let outlined = |text: Text| Ui::text(text).with_text_outline(1.0, INK);
        let place = outlined(words.get(&self.room.map.name().to_lowercase()).text());
        let mut hud = vec![
            self.health().with_anchor(Anchor::TopLeft).with_margin(4.0, 4.0),
            place.with_anchor(Anchor::TopRight).with_margin(4.0, 4.0),
        ];
        let wounded =
            self.room.horde.rats.iter().filter(|(_, it)| (1..it.full_health).contains(&it.health));
        hud.extend(wounded.map(|(&number, it)| {
            let bar = Ui::bar(it.health as f32 / it.full_health as f32).with_size(vec2(16.0, 4.0));
            bar.with_pin_2d(horde::id(number), it.pos - Vec2::Y * 8.0)
        }));
        if let Some(talk) = &self.talk {
            hud.push(talk.ui());
        } else if let Some(thing) = self.room.usable(self.hero.body.pos, &self.quest) {
            let button = self.actions.label_with(Action::Use, &self.button_names);
            let deed = if thing.class() == "Elder" { "talk" } else { "open" };
            let prompt = outlined(words.get(deed).with("button", button).text());
            hud.push(
                prompt.with_pin_2d(Id::new("thing", thing.id()), thing.pos() + Vec2::Y * 28.0),
            );
        }
        hud
    }
}

fn rat(number: u32, rat: &Rat) -> impl Iterator<Item = Sprite> {
    let body = standing(rat.animator.sprite(horde::id(number)), rat.pos);
    let smart = rat.smart.as_ref().map(|(damage, height)| {
        let text = Sprite::text(Id::new("smart", number), format!("-{damage}"));
        let text = text.with_font(FONT).with_font_size(9.0).with_text_outline(1.0, INK);
        text.with_pos(rat.pos + Vec2::Y * height.value())
            .with_tint(GOLD)
            .with_unlit(true)
            .with_layer(9)
    });
    [body.with_flip(rat.faces_left, false)].into_iter().chain(smart)
}
