//! Sprites from one sheet that bounce about inside the view.

use bevy::asset::RenderAssetUsages;
use bevy::prelude::*;
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};

use crate::engine::{Engine, is_playing};
use crate::mode::Mode;
use crate::placement::{CELL_SIDE, SHEET_COLUMNS, SPRITE_REACH, cell, sheet, sprite};
use crate::timing::Result;
use crate::view;

#[derive(Component)]
struct Velocity(Vec2);

fn fly(mut birds: Query<(&mut Transform, &mut Velocity)>, time: Res<Time>) {
    let dt = time.delta_secs();
    birds.par_iter_mut().for_each(|(mut bird, mut velocity)| {
        let pos = bird.translation.truncate() + velocity.0 * dt;
        let outside = pos.abs().cmpgt(SPRITE_REACH.into());
        velocity.0 = Vec2::select(outside, velocity.0.copysign(-pos), velocity.0);
        bird.translation = pos.extend(0.0);
    });
}

pub fn flock(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    view::camera(engine, mode, Camera2d);
    engine.app.add_systems(Update, fly.run_if(is_playing));
    let (world, (side, texels)) = (engine.app.world_mut(), sheet());
    let image: Handle<Image> = world.add_asset(Image::new(
        Extent3d { width: side, height: side, depth_or_array_layers: 1 },
        TextureDimension::D2,
        texels.into_flattened(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    ));
    let cells = UVec2::splat(CELL_SIDE);
    let layout: Handle<TextureAtlasLayout> = world.add_asset(TextureAtlasLayout::from_grid(
        cells,
        SHEET_COLUMNS,
        SHEET_COLUMNS,
        None,
        None,
    ));

    let birds = (0..count).map(|index| {
        let (pos, velocity) = sprite(index);
        let body = (Transform::from_xyz(pos[0], pos[1], 0.0), Velocity(velocity.into()));
        (body, image.clone(), TextureAtlas { layout: layout.clone(), index: cell(index) as usize })
    });
    if mode == Mode::SpriteMesh {
        world.spawn_batch(birds.map(|(body, image, atlas)| {
            (body, SpriteMesh { image, texture_atlas: Some(atlas), ..default() })
        }));
    } else {
        world.spawn_batch(
            birds.map(|(body, image, atlas)| (body, Sprite::from_atlas_image(image, atlas))),
        );
    }
    Ok(())
}
