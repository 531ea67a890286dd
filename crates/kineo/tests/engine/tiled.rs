//! Tiled maps among a game's Sprites.

use std::fs;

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
