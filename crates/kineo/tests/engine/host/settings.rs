use kineo::prelude::*;

use crate::pictures::stills;

/// How many colours a slanted white square on black is drawn in.
fn shades(window: WindowSettings) -> (usize, Vec<String>) {
    let square = Draw::new(1, Mesh::QUAD).with_rot(Quat::from_rotation_z(0.3));
    let scene = Scene::new(Camera::look_at(Vec3::Z * 2.0, Vec3::ZERO))
        .with(square.with_material(Material::default().with_unlit(true)))
        .with_window(window);
    let mut run = stills::made([]);
    let mut pixels = stills::picture(&mut run, &scene, 32).pixels().to_vec();
    pixels.sort_unstable();
    pixels.dedup();
    (pixels.len(), run.warnings().iter().map(|warning| warning.code().into()).collect())
}

#[test]
fn the_scene_sets_msaa_and_a_setting_out_of_range_warns_and_is_ignored() {
    let asked = WindowSettings::default();
    assert_eq!(shades(asked.with_msaa(1)), (2, vec![]));
    let (smooth, _) = shades(asked);
    assert!(smooth > 2);
    let ignored = (smooth, vec!["window-settings".to_owned(); 2]);
    assert_eq!(shades(asked.with_msaa(3).with_size(0, 10)), ignored);
    kineo::testing::render(&Scene::default().with_window(asked.with_msaa(3)), 4, 4).unwrap();
}
