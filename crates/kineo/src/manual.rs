//! Has the code in the README and the manual compiled and run as doctests.

macro_rules! pages {
    ($($(#[$only:meta])? $name:ident $path:literal)*) => {
        $(
            $(#[$only])?
            #[doc = include_str!(concat!("../../../", $path))]
            mod $name {}
        )*
    };
}

pages! {
    readme "README.md"
    animation "docs/animation.md"
    fbx_and_obj "docs/fbx-and-obj.md"
    posing "docs/posing.md"
    aseprite "docs/aseprite.md"
    assets "docs/assets.md"
    billboards "docs/billboards.md"
    characters "docs/characters.md"
    collisions "docs/collisions.md"
    editor "docs/editor.md"
    play_tester "docs/play-tester.md"
    effects "docs/effects.md"
    shaders "docs/shaders.md"
    extending "docs/extending.md"
    games "docs/games.md"
    graph "docs/graph.md"
    indoor_light "docs/indoor-light.md"
    input "docs/input.md"
    instances "docs/instances.md"
    interaction "docs/interaction.md"
    #[cfg(feature = "nav")]
    ldtk "docs/ldtk.md"
    lighting "docs/lighting.md"
    menus "docs/menus.md"
    #[cfg(feature = "nav")]
    navigation "docs/navigation.md"
    #[cfg(feature = "net")]
    online "docs/online.md"
    online_server "docs/online-server.md"
    online_tutorial "docs/online-tutorial.md"
    pads "docs/pads.md"
    particles "docs/particles.md"
    #[cfg(feature = "physics")]
    joints "docs/joints.md"
    #[cfg(feature = "physics")]
    physics "docs/physics.md"
    reload "docs/reload.md"
    replays "docs/replays.md"
    saves "docs/saves.md"
    lighting_2d "docs/lighting-2d.md"
    plane "docs/2d.md"
    scene_files "docs/scene-files.md"
    scenes "docs/scenes.md"
    shadows "docs/shadows.md"
    sound "docs/sound.md"
    testing "docs/testing.md"
    tile_maps "docs/tile-maps.md"
    text "docs/text.md"
    themes "docs/themes.md"
    tiled "docs/tiled.md"
    touch "docs/touch.md"
    translations "docs/translations.md"
    tutorial "docs/tutorial.md"
    tweens "docs/tweens.md"
    ui "docs/ui.md"
    visibility "docs/visibility.md"
}
