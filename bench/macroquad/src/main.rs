//! Sprites from one sheet that bounce about inside a window. The argument is their number.

#[allow(dead_code, reason = "it has only one of the scenes")]
#[path = "../../shared/placement.rs"]
mod placement;

use macroquad::prelude::*;

use crate::placement::{CELL_SIDE, SHEET_COLUMNS, SIZE, SPRITE_REACH, cell, sheet, sprite};

fn settings() -> macroquad::conf::Conf {
    let (window_width, window_height) = (SIZE.0 as i32, SIZE.1 as i32);
    macroquad::conf::Conf {
        miniquad_conf: Conf { window_width, window_height, sample_count: 1, ..Conf::default() },
        // The most that its 16-bit indices allow. The default is a draw call for 833 quads.
        draw_call_vertex_capacity: 64_000,
        draw_call_index_capacity: 96_000,
        ..Default::default()
    }
}

#[macroquad::main(settings)]
async fn main() {
    let count = std::env::args().nth(1).and_then(|count| count.parse().ok()).unwrap_or(0);
    let birds = (0..count).map(sprite).map(|(pos, speed)| (pos.into(), speed.into()));
    let mut birds: Vec<(Vec2, Vec2)> = birds.collect();
    let (side, texels) = sheet();
    let sheet = Texture2D::from_rgba8(side as u16, side as u16, texels.as_flattened());
    let size = Vec2::splat(CELL_SIDE as f32);
    let first_corner = (vec2(SIZE.0 as f32, SIZE.1 as f32) - size) / 2.0;
    loop {
        let dt = get_frame_time().min(0.1);
        clear_background(BLACK);
        for (at, (pos, velocity)) in birds.iter_mut().enumerate() {
            *pos += *velocity * dt;
            let outside = pos.abs().cmpgt(SPRITE_REACH.into());
            *velocity = Vec2::select(outside, velocity.copysign(-*pos), *velocity);
            let from = uvec2(cell(at) % SHEET_COLUMNS, cell(at) / SHEET_COLUMNS).as_vec2() * size;
            let source = Some(Rect::new(from.x, from.y, size.x, size.y));
            let Vec2 { x, y } = first_corner + *pos;
            let cell = DrawTextureParams { source, ..Default::default() };
            draw_texture_ex(&sheet, x, y, WHITE, cell);
        }
        next_frame().await;
    }
}
