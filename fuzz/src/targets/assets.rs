//! The files that a Pack loads.
//!
//! An input is one file. After it may come those that it refers to, each under a line `=== NAME`.

use std::cell::RefCell;
use std::fs;

use glam::Vec3;
use kineo_assets::{Library, Samples, SoundStream, Source};
use kineo_core::serial::encoding::encode;
use kineo_core::{Collider, Collider2d, Draw, Manifest, Rng, Scene, Shape, Shape2d, Warnings};
use kineo_core::{Id, IntGrid, MapLayer, MapObject, Sound, SpriteAnimator, TiledMap, Translations};
use kineo_graph::Graph;
use tempfile::TempDir;

use super::model::{assert_sound, random_mix};
use super::{Target, play};

const MARK: &[u8] = b"\n=== ";

/// An input from files of the repository: the first, and those in its folder that it refers to.
macro_rules! input {
    ($folder:literal, $first:literal $(, $other:literal)*) => {
        [
            &include_bytes!(concat!("../../../", $folder, $first))[..],
            $(MARK, $other.as_bytes(), b"\n", include_bytes!(concat!("../../../", $folder, $other)),)*
        ]
        .concat()
    };
}

macro_rules! map {
    ($($file:literal),*) => {
        input!("crates/kineo-assets/fixtures/tiled/", $($file,)* "letters.tsx", "letters.png", "flag.png")
    };
}

pub const SCENE: Target = Target {
    run: scene,
    seeds: || {
        vec![
            input!("fuzz/seeds/", "all.scene", "prefab.scene", "rig.gltf", "rig.bin", "dots.png"),
            input!("crates/kineo-graph/fixtures/", "scene-1.scene"),
        ]
    },
};

pub const TRISTEON: Target = Target {
    run: scene,
    seeds: || {
        vec![input!(
            "fuzz/seeds/",
            "tristeon.scene",
            "settings.tristeon",
            "dots.tileset",
            "dots.clip",
            "dots.png.meta",
            "dots.png"
        )]
    },
};

pub const TILED: Target = Target {
    run: tiled,
    seeds: || {
        vec![
            map!("level.tmx", "crate.tx"),
            map!("level.tmj", "crate.tx"),
            map!("objects.tmx"),
            map!("hexagonal-turns.tmx"),
            map!("isometric.tmx"),
            map!("staggered-x-odd.tmx"),
        ]
    },
};

pub const WORLD: Target = Target {
    run: |input| world("input.world", input),
    seeds: || {
        vec![input!(
            "fuzz/seeds/",
            "all.world",
            "room-0-1.tmx",
            "room-1-0.tmj",
            "all.tiled-project"
        )]
    },
};

pub const LDTK: Target = Target {
    run: |input| world("input.ldtk", input),
    seeds: || vec![map!("keep.ldtk", "cellar.ldtkl")],
};

pub const ASEPRITE: Target = Target {
    run: aseprite,
    seeds: || {
        vec![
            input!("fuzz/seeds/", "hero.aseprite"),
            input!("fuzz/seeds/", "indexed.aseprite"),
            input!("crates/kineo-assets/fixtures/tiled/", "letters.json", "letters.png"),
        ]
    },
};

pub const BMFONT: Target = Target {
    run: |input| load("input.fnt", input, |_, _, _| {}),
    seeds: || vec![input!("fuzz/seeds/", "dots.fnt", "dots.png")],
};

pub const FLUENT: Target = Target { run: fluent, seeds: || vec![input!("fuzz/seeds/", "all.ftl")] };

pub const CUBE: Target = Target {
    run: |input| {
        load("look.cube", input, |name, manifest, _| {
            let (width, height) = manifest.image(name).unwrap().size();
            assert_eq!(width, height * height);
        })
    },
    seeds: || vec![input!("fuzz/seeds/", "plain.cube")],
};

pub const KTX2: Target = Target {
    run: |input| {
        load("input.ktx2", input, |name, _, library| {
            let texture = library.image(kineo_core::Image::named(name)).unwrap();
            if let Some(file) = &texture.container {
                file.offered().iter().for_each(|blocks| drop(file.levels_as(*blocks)));
            }
        })
    },
    seeds: || vec![input!("fuzz/seeds/", "blocks.ktx2")],
};

/// An input is what the file packs, or nothing would get past the checksum.
pub const LIGHT: Target = Target {
    run: |input| {
        let start = b"kineolit\x01\0\0\0".to_vec();
        let mut file = flate2::write::ZlibEncoder::new(start, flate2::Compression::fast());
        std::io::Write::write_all(&mut file, input).unwrap();
        load("input.light", &file.finish().unwrap(), |_, _, _| {})
    },
    seeds: || vec![input!("fuzz/seeds/", "dark.probes")],
};

pub const OPUS: Target = Target {
    run: opus,
    seeds: || vec![input!("crates/kineo-assets/fixtures/sound/", "speech.opus")],
};

pub const GLTF: Target = Target {
    run: |input| model("input.glb", input),
    seeds: || {
        vec![
            input!("fuzz/seeds/", "rig.gltf", "rig.bin", "dots.png"),
            input!("examples/assets/", "sword.glb"),
        ]
    },
};

pub const FBX: Target = Target {
    run: |input| model("input.fbx", input),
    seeds: || vec![input!("fuzz/seeds/", "rig.fbx", "dots.png")],
};

pub const OBJ: Target = Target {
    run: |input| model("input.obj", input),
    seeds: || vec![input!("fuzz/seeds/", "roof.obj", "roof.mtl", "dots.png")],
};

fn scene(input: &[u8]) -> bool {
    load("input.scene", input, |name, manifest, library| {
        if let Ok(graph) = Graph::from_manifest(manifest, name) {
            if let Ok(text) = graph.to_json() {
                assert_eq!(Graph::from_json(&text).unwrap().to_json().unwrap(), text);
            }
            play::graph(graph, library);
        }
    })
}

fn tiled(input: &[u8]) -> bool {
    load("input.tmx", input, |name, manifest, library| {
        map(manifest.tiled_map(name).unwrap(), library)
    })
}

fn world(name: &str, input: &[u8]) -> bool {
    load(name, input, |name, manifest, library| {
        for world in manifest.map_worlds(name) {
            for own in world.maps().iter().take(4) {
                assert!(world.neighbors(own).count() < world.maps().len());
                map(own, library);
            }
        }
    })
}

fn map(map: &TiledMap, library: &Library) {
    encode(map).unwrap();
    for object in map.objects() {
        assert!(object.center().is_finite() && object.outline().iter().all(|it| it.is_finite()));
    }
    let grids = || map.layers().iter().filter_map(MapLayer::int_grid);
    let tiles = map.layers().iter().flat_map(MapLayer::tile_maps).cloned();
    let tiles = tiles.chain(grids().map(|grid| grid.solid_where(|value| value > 0)));
    let solid = (1_u64..).zip(tiles).map(|(id, it)| Collider2d::new(id, Shape2d::tiles(&it)));
    let scene = Scene::default()
        .with_all(map.nodes())
        .with_all(map.objects().filter_map(MapObject::node))
        .with_all(grids().flat_map(IntGrid::nodes))
        .with_all(solid);
    play::scenes([scene.clone(), scene], library);
}

fn aseprite(input: &[u8]) -> bool {
    let name = if input.starts_with(b"{") { "input.json" } else { "input.aseprite" };
    load(name, input, |name, manifest, library| {
        // A sheet that has lost its marks is data.
        let Some(art) = manifest.aseprite(name) else { return };
        encode(art).unwrap();
        let (mut animator, mut scene) = (SpriteAnimator::new(art), Scene::default());
        for tag in art.tags().iter().take(8) {
            animator.play(&tag.name);
            for dt in [0.0, 0.15, 1e6] {
                animator.advance(dt);
                animator.crossed_frame(1);
                assert!(animator.frame() < art.frame_count());
                let slices = art.slices(animator.frame()).map(|slice| slice.sprite(Id::NONE));
                scene = scene.with(animator.sprite(Id::NONE)).with_all(slices);
            }
        }
        play::scenes([scene.clone(), scene], library);
    })
}

fn fluent(input: &[u8]) -> bool {
    load("en.ftl", input, |name, manifest, _| {
        let mut words = Translations::new("en");
        words.load(manifest);
        words.missing();
        let lines = manifest.text(name).unwrap_or_default().lines();
        for id in lines.filter_map(|line| Some(line.split_once('=')?.0.trim())).take(8) {
            words.get(id).with("name", "<b>").with("count", 1.5).text();
        }
    })
}

/// Gives each Ogg page the checksum of what it now holds, or nothing would get past that.
fn with_checksums(input: &[u8]) -> Vec<u8> {
    let (mut bytes, mut at) = (input.to_vec(), 0);
    while let Some(&count) = bytes.get(at + 26) {
        let sizes = bytes.iter().skip(at + 27).take(count.into());
        let end = at + 27 + sizes.map(|size| usize::from(*size) + 1).sum::<usize>();
        let Some(page) = bytes.get_mut(at..end) else { break };
        page[22..26].fill(0);
        let shift = |sum: u32, _| (sum << 1) ^ ((sum >> 31) * 0x04c1_1db7);
        let sum =
            page.iter().fold(0, |sum, byte| (0..8).fold(sum ^ (u32::from(*byte) << 24), shift));
        page[22..26].copy_from_slice(&sum.to_le_bytes());
        at = end;
    }
    bytes
}

fn opus(input: &[u8]) -> bool {
    load("input.opus", &with_checksums(input), |name, _, library| {
        let sound = library.sound(Sound::named(name)).unwrap();
        let mut samples = Vec::new();
        match &sound.samples {
            Samples::Decoded(all) => samples.extend(all.iter()),
            Samples::Encoded(file) => {
                _ = SoundStream::new(file, sound.length / 2).read(&mut samples)
            }
        }
        assert!(samples.as_flattened().iter().all(|it: &f32| it.is_finite()));
    })
}

fn model(name: &str, input: &[u8]) -> bool {
    load(name, input, |name, manifest, library| {
        let (info, rng) = (manifest.mesh(name).unwrap(), &mut Rng::new(0));
        for id in info.nodes().iter().filter_map(|node| node.mesh()).take(4).chain([info.id()]) {
            assert_sound(library.mesh(id).unwrap(), rng);
        }
        let nodes = Graph::from_manifest(manifest, name).map_or(Vec::new(), |it| it.nodes());
        let mut view = || {
            let animation = random_mix(rng, library.mesh(info.id()).unwrap());
            Scene::default()
                .with_all(nodes.clone())
                .with(Draw::new(1, info.id()).with_animation(animation))
                .with(Collider::new(1, Shape::mesh(info.id(), Vec3::ONE)))
        };
        play::scenes([view(), view()], library);
    })
}

/// Loads the input's first file as `name`, and has it used if that succeeds.
fn load(name: &str, input: &[u8], then: impl FnOnce(&str, &Manifest, &Library)) -> bool {
    thread_local! {
        // A new Library makes the built-in meshes, which takes longer than most inputs.
        static GAME: RefCell<(TempDir, Library)> = {
            let folder = tempfile::tempdir().unwrap();
            let library = Library::new(Source::open(folder.path()).unwrap());
            RefCell::new((folder, library))
        };
    }
    GAME.with_borrow_mut(|(folder, library)| {
        let (files, warnings) = (files(name, input), &mut Warnings::default());
        files.iter().for_each(|(name, bytes)| fs::write(folder.path().join(name), bytes).unwrap());
        // The Library looks for Tiled's project files again.
        library.reload(|_| false, warnings);
        let manifest = library.load("pack", &[name.into()], warnings).unwrap();
        files.iter().for_each(|(name, _)| drop(fs::remove_file(folder.path().join(name))));
        assert!(!warnings.all().iter().any(|it| it.to_string().contains("its decoder crashed")));
        let loaded = manifest.error(name).is_none();
        if loaded {
            then(name, &manifest, library);
        }
        library.unload("pack", warnings);
        loaded
    })
}

/// The files of an input. One whose name is not that of a plain file in the folder is left out.
fn files<'a>(first: &'a str, mut input: &'a [u8]) -> Vec<(&'a str, &'a [u8])> {
    let (mut files, mut name) = (Vec::new(), Some(first));
    while let Some(end) = input.windows(MARK.len()).position(|it| it == MARK) {
        files.extend(name.zip(Some(&input[..end])));
        let mut rest = input[end + MARK.len()..].splitn(2, |byte| *byte == b'\n');
        let is_plain = |name: &&str| {
            name.len() < 100
                && name.starts_with(|it: char| it.is_ascii_alphanumeric())
                && name.chars().all(|it| it.is_ascii_alphanumeric() || " ._-".contains(it))
        };
        name = rest.next().and_then(|it| str::from_utf8(it).ok()).filter(is_plain);
        input = rest.next().unwrap_or_default();
    }
    files.extend(name.zip(Some(input)));
    files
}
