//! KTX2 textures that others made, against the pictures that they were made from.

use std::path::Path;
use std::sync::Arc;

use image::RgbaImage;
use kineo_assets::{Blocks, Library, Source, Texture};
use kineo_core::{Image, Warnings};

use crate::garble::garble;
use crate::mutation::survive;
use crate::others::corpus;

fn texture(folder: &Path, name: &str) -> Arc<Texture> {
    let (mut library, mut told) =
        (Library::new(Source::open(folder).unwrap()), Warnings::default());
    library.load("pack", &[name.into()], &mut told);
    assert_eq!(told.all(), []);
    library.image(Image::named(name)).unwrap().clone()
}

fn picture(path: &Path) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

/// The peak signal-to-noise ratio over red, green and blue, in decibels.
fn psnr(one: &[u8], other: &[u8]) -> f64 {
    assert_eq!(one.len(), other.len());
    let colors = one.iter().zip(other).enumerate().filter(|(at, _)| at % 4 < 3);
    let error: f64 = colors.map(|(_, (a, b))| f64::from(u32::from(a.abs_diff(*b)).pow(2))).sum();
    10.0 * libm::log10(255.0 * 255.0 * (one.len() / 4 * 3) as f64 / error)
}

fn furthest(texels: &[u8], wanted: impl IntoIterator<Item = u8>) -> u8 {
    texels.iter().zip(wanted).map(|(a, b)| a.abs_diff(b)).max().unwrap()
}

#[test]
fn each_encoding_is_close_to_its_source() {
    let Some(folder) = corpus().map(|it| it.join("ktx2/khronos")) else { return };
    let first = |name: &str| texture(&folder, &format!("{name}.ktx2")).levels[0].clone();
    let grid = picture(&folder.join("color_grid.png"));
    for (name, least) in [("zstd", f64::MAX), ("uastc_zstd", 45.0), ("basis", 32.0)] {
        assert!(psnr(&first(&format!("color_grid_{name}")), &grid) >= least, "{name}");
    }
    assert!(
        furthest(
            &first("alpha_simple_basis"),
            picture(&folder.join("alpha_simple.png")).into_raw()
        ) <= 2
    );
    assert_eq!(
        furthest(&first("cyan_rgba_reference_u"), [0, 255, 255, 255].into_iter().cycle()),
        0
    );
}

#[test]
fn a_file_keeps_its_own_levels_and_offers_them_in_blocks() {
    let Some(folder) = corpus().map(|it| it.join("ktx2/khronos")) else { return };
    let colors: [u32; 7] = [0xff0000, 0xff7400, 0xffff00, 0x00ff00, 0x0000ff, 0x00ffff, 0xff00ff];
    for (name, most) in
        [("rgb-mipmap-reference-u.ktx2", 0), ("rgba-mipmap-reference-basis.ktx2", 3)]
    {
        let texture = texture(&folder, name);
        assert_eq!(texture.levels.len(), 7);
        for (level, color) in texture.levels.iter().zip(colors) {
            assert!(furthest(level, (color << 8 | 255).to_be_bytes().into_iter().cycle()) <= most);
        }
    }
    let basis = texture(&folder, "rgba-mipmap-reference-basis.ktx2");
    for blocks in [Blocks::Bc7, Blocks::Etc2, Blocks::Astc] {
        let levels = basis.container.as_ref().unwrap().levels_as(blocks).unwrap();
        assert_eq!(Vec::from_iter(levels.iter().map(Vec::len)), [4096, 1024, 256, 64, 16, 16, 16]);
    }
}

#[test]
fn a_cube_has_its_six_faces_in_order() {
    let Some(folder) = corpus().map(|it| it.join("ktx2/ryfjallet")) else { return };
    let strip = picture(&folder.join("Ryfjallet_cubemap.png"));
    let faces = texture(&folder, "Ryfjallet_cubemap_bc7.ktx2").cube_faces().unwrap();
    for (face, wanted) in faces.iter().zip(strip.chunks(256 * 256 * 4)) {
        let level = face.levels.iter().find(|it| it.len() == wanted.len()).unwrap();
        assert!(psnr(level, wanted) >= 30.0);
    }
}

#[test]
fn garbled_files_load_or_fail_cleanly() {
    let Some(folder) = corpus().map(|it| it.join("ktx2/khronos")) else { return };
    for name in ["alpha_simple_basis", "rgb-mipmap-reference-u", "rgba-mipmap-reference-basis"] {
        let bytes = std::fs::read(folder.join(format!("{name}.ktx2"))).unwrap();
        survive("a.ktx2", 300, |rng| garble(rng, &bytes));
    }
}
