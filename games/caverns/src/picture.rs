//! How a cave looks: its map, what moves in it, and its lights.

use kineo::math::sin;
use kineo::prelude::*;
use serde::{Deserialize, Serialize};

use crate::enemy::{self, FLASH_TIME};
use crate::follow::VIEW;
use crate::hero::{MERCY_TIME, STRIKE, STUN_TIME, SWING_TIME};
use crate::props::{Kind, Prop};
use crate::{Cave, Enemy, Hero, Species, art};

const FIRELIGHT: Color = Color::rgb(1.0, 0.38, 0.08);
const LAMPLIGHT: Color = Color::rgb(1.0, 0.9, 0.68);
const TORCH_RANGE: f32 = 104.0;

/// What never changes in a cave.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Scenery {
    pub title: String,
    /// The corners of each area that shows a hint, and its words.
    pub hints: Vec<(Bounds2d, String)>,
    nodes: Shared,
    /// The layer of the map that holds its objects.
    layer: i32,
    ambient: Color,
    glow: Color,
    shimmer: Color,
    /// Points along the surfaces of liquid.
    pools: Vec<Vec2>,
}

impl Scenery {
    pub fn of(map: &TiledMap) -> Scenery {
        let layers = map.layers().iter().filter(|layer| layer.visible());
        let tiles = layers.filter_map(|layer| {
            let unlit = layer.properties().get("unlit").unwrap_or(false);
            Some(Node::from(layer.tiles()?.clone().with_unlit(unlit)))
        });
        let fixtures = map.objects().filter_map(|object| {
            let stays = ["torch", "brazier", "door", "glow"].contains(&object.class());
            let sprite = object.sprite(Id::NONE).filter(|_| stays)?;
            Some(Node::from(sprite.with_unlit(object.class() == "glow")))
        });
        let of_class = |class| map.objects().filter(move |object| object.class() == class);
        let pools = of_class("shimmer").flat_map(|pool| {
            let count = (pool.size().x / 40.0).ceil() as u32;
            let share = move |at| (at as f32 + 0.5) / count as f32;
            (0..count).map(move |at| pool.pos() + vec2(pool.size().x * share(at), -4.0))
        });
        let hints =
            of_class("hint").filter_map(|it| Some((it.bounds(), it.properties().get("words")?)));
        let color = |name| map.properties().get(name).unwrap_or(Color::WHITE);
        Scenery {
            title: map.properties().get("title").unwrap_or_default(),
            hints: hints.collect(),
            nodes: Shared::new(tiles.chain(fixtures)),
            layer: map.layer("actors").map_or(0, MapLayer::layer),
            ambient: color("ambient"),
            glow: color("glow"),
            shimmer: color("shimmer"),
            pools: pools.collect(),
        }
    }
}

pub fn scene(cave: &Cave) -> Scene {
    let Cave { scenery, follow, time, .. } = cave;
    let props = cave.props.iter().filter(|prop| follow.is_near(prop.feet, TORCH_RANGE + 24.0));
    let lifts = cave.lifts.iter().map(|lift| {
        art::sprite(lift.id, art::LIFT, lift.pos(*time) - vec2(0.0, 16.0)).with_layer(scenery.layer)
    });
    let pools = scenery.pools.iter().filter(|&&pool| follow.is_near(pool, 64.0));
    let shimmer = |&pool: &Vec2| {
        Light2d::point(pool, scenery.shimmer, 64.0)
            .with_intensity(1.5 + 0.2 * sin(time * 2.0 + pool.x))
    };
    let curtain = Sprite::rectangle(Id::new("curtain", 0), VIEW * 2.0)
        .with_pos(follow.center())
        .with_tint(Color::BLACK.with_alpha(cave.dark))
        .with_layer(i32::MAX)
        .with_cut(follow.camera.cut());
    Scene::new(follow.camera.camera())
        .with_tone_map(ToneMap::None)
        .with(Light2d::ambient(scenery.ambient))
        .with(Light2d::ambient(Color::gray(0.45)).with_mask(art::ACTORS))
        .with(scenery.nodes.clone())
        .with_all(props.flat_map(|it| prop(it, cave)))
        .with_all(pools.map(shimmer))
        .with_all(lifts)
        .with_all(cave.enemies.iter().map(|it| enemy(it, *time).with_layer(scenery.layer)))
        .with(hero(&cave.hero, cave).with_cut(follow.camera.cut()))
        .with(motes(cave))
        .with_all(cave.bursts.emitters(scenery.layer + 2))
        .with_all((cave.dark > 0.0).then_some(curtain))
}

fn hero(hero: &Hero, cave: &Cave) -> Group {
    let (since, velocity, layer) = (&hero.since, hero.body.velocity, cave.scenery.layer);
    let cell = match () {
        _ if since.hurt < STUN_TIME || hero.hearts == 0 => art::HURT,
        _ if since.swing < SWING_TIME - 0.04 => art::SWING.cell(since.swing),
        _ if hero.body.on_ground() && velocity.x.abs() > 10.0 => art::RUN.cell(cave.time),
        _ if hero.body.on_ground() || velocity.y == 0.0 => art::IDLE.cell(cave.time),
        _ if velocity.y > 0.0 => art::RISE,
        _ => art::FALL,
    };
    let pulse = |since: f32| (1.0 - since / 0.14).max(0.0) * 0.22;
    let stretch = pulse(since.jump) - pulse(since.landing);
    let blinks = (STUN_TIME..MERCY_TIME).contains(&since.hurt) && since.hurt % 0.16 < 0.08;
    let placed = |sprite: Sprite| sprite.with_flip(hero.facing < 0.0, false).with_layer(layer);
    let figure = art::sprite(hero.body.id, cell, Vec2::ZERO)
        .with_scale(vec2(1.0 - stretch, 1.0 + stretch))
        .with_overlay(Color::WHITE.with_alpha(if since.hurt < FLASH_TIME / 4.0 {
            1.0
        } else {
            0.0
        }))
        .with_tint(Color::WHITE.with_alpha(if blinks { 0.25 } else { 1.0 }));
    let streak = STRIKE.contains(&since.swing).then(|| {
        let cell = art::STREAK.cell(since.swing - STRIKE.start);
        art::sprite(Id::NONE, cell, vec2(hero.facing * 9.0, -1.0)).with_unlit(true)
    });
    let (lamp, ahead) = (vec2(hero.facing * 4.0, 13.0), vec2(hero.facing, -0.15));
    Group::new(hero.body.id)
        .with_pos_2d(hero.feet())
        .with_all([figure].into_iter().chain(streak).map(placed))
        .with(Light2d::point(lamp, LAMPLIGHT, 56.0).with_intensity(0.45))
        .with(Light2d::spot(lamp, ahead, LAMPLIGHT, 120.0).with_cone(8.0, 30.0).with_intensity(1.1))
}

fn enemy(enemy: &Enemy, time: f32) -> Sprite {
    let clip = if enemy.species == Species::Slime { art::SLIME } else { art::BAT };
    let feet =
        enemy.body.pos - vec2(0.0, enemy::SIZE.y / 2.0 + if clip == art::BAT { 2.0 } else { 0.0 });
    let flash = if enemy.since_hit < FLASH_TIME { 1.0 } else { 0.0 };
    art::sprite(enemy.body.id, clip.cell(time), feet)
        .with_flip(enemy.facing < 0.0, false)
        .with_overlay(Color::WHITE.with_alpha(flash))
}

fn prop(prop: &Prop, cave: &Cave) -> Vec<Node> {
    let (id, layer) = (Id::new("prop", prop.id), cave.scenery.layer);
    let time = cave.time + prop.id as f32 * 0.37;
    let above = |height| prop.feet + vec2(0.0, height);
    let pickup = |cell, color: u32| {
        let sprite = art::sprite(id, cell, above(sin(time * 3.0) * 1.4)).with_unlit(true);
        let light = Light2d::point(above(8.0), Color::hex(color), 22.0).with_intensity(0.8);
        vec![sprite.with_layer(layer).into(), light.into()]
    };
    match prop.kind {
        Kind::Gem | Kind::Heart if prop.touched => Vec::new(),
        Kind::Gem => pickup(art::GEM.cell(time), 0xffc838),
        Kind::Heart => pickup(art::HEART, 0xf04058),
        Kind::Torch => fire(id, above(9.0), time, layer),
        Kind::Brazier if prop.touched => fire(id, above(8.0), time, layer),
        Kind::Brazier => Vec::new(),
        Kind::Glow => {
            let light = Light2d::point(above(8.0), cave.scenery.glow, 56.0);
            vec![light.with_intensity(1.7 + 0.3 * sin(time * 1.5)).into()]
        }
        Kind::Door => vec![Light2d::point(above(10.0), LAMPLIGHT, 64.0).with_intensity(1.3).into()],
    }
}

fn fire(id: Id, base: Vec2, time: f32, layer: i32) -> Vec<Node> {
    let flicker = sin(time * 11.0) * 0.6 + sin(time * 23.7) * 0.4;
    let flame = art::sprite(id, art::FLAME.cell(time), base).with_unlit(true).with_layer(layer);
    let light = Light2d::point(base + vec2(0.0, 5.0), FIRELIGHT, TORCH_RANGE + flicker * 3.0)
        .with_height(26.0)
        .with_intensity(5.0 + flicker * 0.3);
    let sparks = Emitter2d::new(id)
        .with_layer(layer)
        .with_pos(base + vec2(0.0, 7.0))
        .with_rate(4.0)
        .with_lifetime(0.5..1.3)
        .with_velocity(vec2(0.0, 18.0))
        .with_spread(30.0)
        .with_size([1.0])
        .with_color([
            Color::hex(0xfff0a0),
            Color::hex(0xff8020),
            Color::hex(0xc02010).with_alpha(0.0),
        ]);
    let crackle = Speaker::new(id, art::FIRE).with_pos_2d(base).with_range(150.0).with_gain(0.5);
    vec![flame.into(), light.into(), sparks.into(), crackle.into()]
}

/// Specks that drift through the air.
fn motes(cave: &Cave) -> Emitter2d {
    Emitter2d::new(Id::new("motes", 0))
        .with_layer(cave.scenery.layer)
        .with_pos(cave.follow.center())
        .with_area(VIEW * 1.4)
        .with_rate(14.0)
        .with_lifetime(2.0..4.0)
        .with_velocity(vec2(1.0, 4.0))
        .with_spread(70.0)
        .with_size([1.0])
        .with_color([0.0, 0.5, 0.0].map(|alpha| cave.scenery.glow.with_alpha(alpha)))
        .with_cut(cave.follow.camera.cut())
}
