//! A grid of buttons that light up under the pointer, of which one changes its label at each step.

use bevy::camera::NormalizedRenderTarget;
use bevy::picking::hover::PickingInteraction;
use bevy::picking::pointer::{Location, PointerLocation};
use bevy::prelude::*;

use crate::engine::{Engine, Steps, is_playing};
use crate::mode::Mode;
use crate::placement::{
    BUTTON_COLUMNS, BUTTON_SHADE, BUTTON_SIZE, LABEL_SIZE, pointer, relabelled,
};
use crate::timing::Result;
use crate::view;

fn shade(grey: f32) -> BackgroundColor {
    BackgroundColor(Color::linear_rgb(grey, grey, grey))
}

fn light_up(
    mut buttons: Query<(&PickingInteraction, &mut BackgroundColor), Changed<PickingInteraction>>,
) {
    for (interaction, mut color) in &mut buttons {
        *color =
            shade(BUTTON_SHADE * if *interaction == PickingInteraction::None { 1.0 } else { 2.0 });
    }
}

pub fn grid(engine: &mut Engine, count: usize, mode: Mode) -> Result<()> {
    view::camera(engine, mode, (Camera2d, IsDefaultUiCamera));
    let ([width, height], world) = (BUTTON_SIZE, engine.app.world_mut());
    let grid = Node {
        display: Display::Grid,
        grid_template_columns: RepeatedGridTrack::px(BUTTON_COLUMNS as u16, width),
        grid_auto_rows: GridTrack::px(height),
        ..default()
    };
    let grid = world.spawn((grid, Pickable::IGNORE)).id();
    let labels = (0..count).map(|index| {
        let (align_items, justify_content) = (AlignItems::Center, JustifyContent::Center);
        let node = Node {
            width: px(width),
            height: px(height),
            align_items,
            justify_content,
            ..default()
        };
        let button = world.spawn((Button, node, shade(BUTTON_SHADE), ChildOf(grid))).id();
        let (text, font) = (Text::new(index.to_string()), TextFont::from_font_size(LABEL_SIZE));
        world.spawn((text, font, Pickable::IGNORE, ChildOf(button))).id()
    });
    let labels: Vec<Entity> = labels.collect();

    let target = NormalizedRenderTarget::Image(engine.target.clone().into());
    let step = move |steps: Res<Steps>,
                     mut texts: Query<&mut Text>,
                     mut pointers: Query<&mut PointerLocation>| {
        let (index, label) = relabelled(steps.0, labels.len());
        texts.get_mut(labels[index]).expect("each label has a text").0 = label;
        for mut place in &mut pointers {
            place.location =
                Some(Location { target: target.clone(), position: pointer(steps.0).into() });
        }
    };
    engine.app.add_systems(Update, (step, light_up).run_if(is_playing));
    Ok(())
}
