//! Maps and sheets from artists' editors, in a game's Scene.

use std::fs;
use std::path::{Path, PathBuf};

use kineo::prelude::*;

use crate::pictures::stills;

#[test]
fn a_hero_walks_behind_and_before_tile_objects_in_their_layers_order() {
    let folder = tempfile::tempdir().unwrap();
    let green =
        Scene::default().with_tone_map(ToneMap::None).with_clear_color(Color::hex(0x00ff00));
    kineo::testing::render(&green, 32, 16).unwrap().save(folder.path().join("bush.png")).unwrap();
    let (bush, hero) = ([0, 255, 0, 255], [255, 0, 0, 255]);
    // Tile 2 is animated. The bush's foot is at y = −48.
    let cases = [
        ("", 1, [bush, hero]),
        ("", 2, [bush, hero]),
        ("parallaxx='0.99'", 1, [bush, hero]),
        ("draworder='index'", 1, [hero, hero]),
        ("draworder='index'", 2, [hero, hero]),
    ];
    let names = Vec::from_iter((0..cases.len()).map(|at| format!("{at}.tmx")));
    for (name, (layer, gid, _)) in names.iter().zip(cases) {
        let map = format!(
            "<map tilewidth='16' tileheight='16'><tileset firstgid='1' tilewidth='16' tileheight='16'>
             <image source='bush.png'/>
             <tile id='1'><animation><frame tileid='0' duration='9'/></animation></tile></tileset>
             <objectgroup {layer}><object gid='{gid}' x='16' y='48' width='32' height='32'/>
             </objectgroup></map>"
        );
        fs::write(folder.path().join(name), map).unwrap();
    }
    let mut run = stills::open(folder.path(), &names);
    for (name, (.., expected)) in names.iter().zip(cases) {
        let map = run.model().manifest.tiled_map(name).unwrap().clone();
        let lifted = Group::new(1).with_pos_2d(Vec2::Y * 100.0).with(Shared::new(map.nodes()));
        for (lift, nodes) in [(0.0, Vec::from_iter(map.nodes())), (100.0, vec![lifted.into()])] {
            let seen = [-47.0, -49.0].map(|feet| {
                let hero = Sprite::rectangle(1, vec2(8.0, 30.0))
                    .with_origin(vec2(0.5, 0.0))
                    .with_pos(vec2(32.0, feet + lift))
                    .with_tint(Color::hex(0xff0000))
                    .with_y_sort(true);
                let scene = Scene::new(Camera2d::new(vec2(32.0, lift - 32.0)));
                let scene = scene.with(hero).with_all(nodes.clone());
                stills::picture(&mut run, &scene, 64).pixel(32, 32)
            });
            assert_eq!(seen, expected, "{name}, lifted by {lift}");
        }
    }
}

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../kineo-assets/fixtures/tiled")
}

#[test]
fn the_solid_values_of_an_int_grid_stop_rays_and_paths() {
    let run = stills::open(&fixtures(), ["keep.ldtk"]);
    let hall = run.model().manifest.map_world("keep.ldtk").unwrap().map("Hall").unwrap();
    let walls = hall.int_grid("Walls").and_then(|grid| grid.solid(["walls"])).unwrap();
    let scene = Scene::default().with(Collider2d::new(1, Shape2d::tiles(&walls)));
    // It crosses an empty cell and the water.
    let ray = Query2d::ray(vec2(140.0, 8.0), Vec2::NEG_X, 99.0);
    let hit = kineo::testing::answer(&scene).colliders().hit_2d(&ray).unwrap();
    assert_eq!((hit.cell, hit.point), (Some(ivec2(0, -2)), vec2(112.0, 8.0)));
    #[cfg(feature = "nav")]
    {
        let grid = NavGrid::from_tiles(&walls);
        let open = [104.0, 120.0, 136.0, 152.0].map(|x| grid.is_open(grid.cell_at(vec2(x, 24.0))));
        assert_eq!(open, [false, true, true, false]);
    }
}

#[test]
fn an_animated_sprite_is_drawn_about_its_pivot_and_an_unknown_tag_warns() {
    let mut run = stills::open(&fixtures(), ["letters.json"]);
    let mut hero = SpriteAnimator::new(run.model().manifest.aseprite("letters.json").unwrap());
    let mut picture = |hero: &SpriteAnimator| {
        let scene = Scene::new(Camera2d::new(Vec2::ZERO)).with_clear_color(Color::BLACK);
        stills::picture(&mut run, &scene.with(hero.sprite(1)), 32)
    };
    hero.play("run");
    // The pivot is at (4, 7) of the canvas, on which the texels from (0, 0) start at (1, 2).
    let (shown, letters) =
        (picture(&hero), kineo::testing::Picture::open(fixtures().join("letters.png")).unwrap());
    let mut opaque = 0;
    for (x, y) in (0..6).flat_map(|x| (0..8).map(move |y| (x, y))) {
        let texel = Some(letters.pixel(x, y)).filter(|texel| texel[3] == 255);
        assert_eq!(shown.pixel(13 + x, 11 + y), texel.unwrap_or([0, 0, 0, 255]), "{x}, {y}");
        opaque += u32::from(texel.is_some());
    }
    assert!(opaque > 0);
    hero.play("fly");
    picture(&hero);
    assert_eq!(Vec::from_iter(run.warnings().iter().map(|it| it.code())), ["unknown-clip"]);
}
