//! The `.light` file: a grid of light probes, and some reflection probes.
//!
//! It is the word `kineolit`, the version, and then one zlib stream of little-endian words: the
//! [`Grid`], the number of [`Reflection`]s, each [`Probe`], each Reflection, and their texels.

use std::io::{Read, Write};

use bytemuck::{Pod, Zeroable};
use glam::{UVec3, Vec3};

use crate::fault::{Fault, Result};

/// How the file starts.
pub const MAGIC: &[u8] = b"kineolit";
const VERSION: u32 = 1;

/// The light in a level. Every number is finite, and the lists are as long as it says.
#[derive(Debug, PartialEq)]
pub struct LightProbes {
    /// Where the probes are.
    pub grid: Grid,
    /// With x changing fastest, and then y.
    pub probes: Vec<Probe>,
    /// The smallest first.
    pub reflections: Vec<Reflection>,
    /// Two cube maps for each of those, as half floats, each face with all its levels. The first has the
    /// light of lamps, and in alpha how much is open sky. The second has what a white sky lights.
    pub texels: Vec<[u16; 4]>,
}

/// The places of the light probes.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Grid {
    /// That of the first.
    pub origin: Vec3,
    /// From one to the next.
    pub spacing: f32,
    /// Along each axis; at least 2.
    pub counts: UVec3,
}

/// The light at one point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Probe {
    /// For each axis, what a white matte surface shows that faces along it and against it: under a white
    /// sky, and then by the light of lamps that has bounced. Each is in the form RGB9E5.
    pub light: [[u32; 4]; 3],
    /// An octahedral map, whose edges are its outer rows and columns, of how far it can surely see. 255
    /// stands for [`Probe::SIGHT`] cells.
    pub distances: [[u8; Probe::SIDE]; Probe::SIDE],
    /// A bit for each of the 3 × 3 × 3 probes around it, with x changing fastest, that is on its side of
    /// every wall. The other words are 0.
    pub links: [u32; 4],
}

impl Probe {
    /// The side of its map of distances.
    pub const SIDE: usize = 16;
    /// A little more than a cell's diagonal.
    pub const SIGHT: f32 = 1.8;
}

/// A box in which surfaces mirror what is seen from one point.
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs)]
pub struct Reflection {
    pub min: Vec3,
    pub max: Vec3,
    pub eye: Vec3,
}

impl Reflection {
    /// How many a level may have.
    pub const MOST: usize = 16;
    /// The side of the faces of its cube maps.
    pub const SIDE: u32 = 64;
    /// Their levels, from a mirror's to a matte surface's.
    pub const LEVELS: u32 = 5;

    fn texels() -> usize {
        (0..Reflection::LEVELS).map(|level| 12 * (Reflection::SIDE as usize >> level).pow(2)).sum()
    }
}

impl LightProbes {
    /// How many light probes a level may have. Every GPU can bind these.
    pub const MOST_PROBES: u64 = 1 << 18;

    /// The bytes of its file.
    pub fn encode(&self) -> std::io::Result<Vec<u8>> {
        let start = [MAGIC, &VERSION.to_le_bytes()].concat();
        let mut file = flate2::write::ZlibEncoder::new(start, flate2::Compression::default());
        file.write_all(bytemuck::bytes_of(&self.grid))?;
        file.write_all(&(self.reflections.len() as u32).to_le_bytes())?;
        file.write_all(bytemuck::cast_slice(&self.probes))?;
        file.write_all(bytemuck::cast_slice(&self.reflections))?;
        file.write_all(bytemuck::cast_slice(&self.texels))?;
        file.finish()
    }
}

pub(crate) fn decode(bytes: &[u8]) -> Result<LightProbes> {
    let Some((version, packed)) = bytes.strip_prefix(MAGIC).and_then(<[u8]>::split_first_chunk)
    else {
        return Err(Fault::malformed("it was not written by `kineo bake` or --bake"));
    };
    let version = u32::from_le_bytes(*version);
    if version != VERSION {
        return Err(Fault::unsupported(format!(
            "it is of version {version}, and only {VERSION} is known; update kineo"
        )));
    }
    let file = &mut flate2::read::ZlibDecoder::new(packed);
    let (grid, count) =
        (list::<Grid>(file, 1, "header")?[0], list::<u32>(file, 1, "header")?[0] as usize);
    let probes =
        grid.counts.to_array().into_iter().fold(1, |all: u64, it| all.saturating_mul(it.into()));
    let is_placed = grid.origin.is_finite() && grid.spacing.is_normal() && grid.spacing > 0.0;
    if !is_placed
        || grid.counts.min_element() < 2
        || probes > LightProbes::MOST_PROBES
        || count > Reflection::MOST
    {
        return Err(garbled("header"));
    }
    let (probes, reflections) =
        (list(file, probes as usize, "light probes")?, list(file, count, "boxes")?);
    let texels: Vec<[u16; 4]> = list(file, count * Reflection::texels(), "reflections")?;
    if !reflections.iter().all(|it: &Reflection| (it.min + it.max + it.eye).is_finite()) {
        return Err(garbled("boxes"));
    }
    // The stream's checksum is tested when its end is read.
    if texels.as_flattened().iter().any(|half| *half > half::f16::MAX.to_bits())
        || !matches!(file.read(&mut [0]), Ok(0))
    {
        return Err(garbled("reflections"));
    }
    Ok(LightProbes { grid, probes, reflections, texels })
}

fn list<T: Pod>(file: &mut impl Read, count: usize, part: &str) -> Result<Vec<T>> {
    let mut items = vec![T::zeroed(); count];
    file.read_exact(bytemuck::cast_slice_mut(&mut items)).map_err(|_| garbled(part))?;
    Ok(items)
}

fn garbled(part: &str) -> Fault {
    Fault::malformed(format!("it is cut short or garbled in its {part}; bake it again"))
}
