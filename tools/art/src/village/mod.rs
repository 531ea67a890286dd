//! The models and sounds of the game Village. Its buildings and plants are those of Islands.

mod ground;
mod things;

use crate::Recipe;
use crate::gltf::{Gltf, Material, Node};
use crate::islands::palette::{CORAL, GOLD, Season, TEAL};
use crate::islands::{buildings, plants, sounds};

pub const FILES: &[Recipe] = &[
    ("icon.png", crate::icons::village),
    ("village.glb", glb),
    ("sounds/done.flac", sounds::fanfare),
    ("sounds/gate.flac", sounds::checkpoint),
    ("sounds/put.flac", sounds::land),
    ("sounds/take.flac", sounds::coin),
];

/// One node for each thing that a scene file can name, all on the origin.
fn glb() -> Vec<u8> {
    let mut gltf = Gltf::compact();
    for (name, shape) in [
        ("Ground", ground::ground()),
        ("Cottage", buildings::cottage()),
        ("Windmill", buildings::windmill()),
        ("Sails", buildings::sails()),
        ("Fence", buildings::fence()),
        ("Oak", plants::tree(Season::Summer, 1)),
        ("Maple", plants::tree(Season::Autumn, 2)),
        ("Pine", plants::tree(Season::Highland, 1)),
        ("Bush", plants::bush(Season::Summer)),
        ("Rock", plants::rock(1)),
        ("Flowers", plants::flowers(Season::Summer, 0xffffff)),
        ("Gate", things::gate()),
        ("Chest", things::chest()),
        ("Cart", things::cart()),
        ("Apple", things::apple()),
        ("Loaf", things::loaf()),
        ("Pumpkin", things::pumpkin()),
        ("Key", things::key()),
        ("Child", things::figure(TEAL, GOLD)),
        ("Baker", things::figure(CORAL, 0xfffaf0)),
        ("Leg", things::leg()),
    ] {
        let mesh = Some(gltf.mesh(&[(shape, Material::MATTE)]));
        gltf.node(name, Node { mesh, ..Node::default() });
    }
    gltf.glb()
}
