//! Flattens the layers of an Aseprite frame.

use std::borrow::Cow;
use std::collections::BTreeMap;

use kineo_core::asset::limit::MAX_BYTES;

use super::atlas::Pixel;
use super::blend::{blend, times};
use super::file::{Cel, File, Frame, Layer, TileBits};
use crate::fault::{Fault, Result};

pub(super) struct Painter<'a> {
    file: &'a File<'a>,
    /// For each layer.
    shown: Vec<bool>,
    /// The pixels of the tilesets, by their ids.
    tiles: BTreeMap<u32, Cow<'a, [u8]>>,
}

/// A cel, with the index of its layer.
type Placed<'a> = (usize, &'a Cel<'a>);

impl<'a> Painter<'a> {
    /// Counts all that the first `frames` unpack to on top of `spent` bytes, before any is unpacked.
    /// A linked cel counts each time, which also bounds the time that painting takes.
    pub fn new(file: &'a File, shown: Vec<bool>, frames: usize, spent: u64) -> Result<Painter<'a>> {
        let mut painter = Painter { file, shown, tiles: BTreeMap::new() };
        let sets = || file.tilesets.iter().filter_map(|(&id, set)| Some((id, set.pixels?)));
        let cels = file.frames[..frames].iter().map(|it| painter.cost(&painter.cels(it), 0));
        let costs = cels.chain(sets().map(|(_, pixels)| pixels.cost()));
        if costs.fold(spent, u64::saturating_add) > MAX_BYTES {
            return Err(Fault::past_limit("its frames and cels unpack to"));
        }
        for (id, pixels) in sets() {
            let pixels = pixels.unpack().map_err(|fault| fault.at(format!("tileset {id}")))?;
            painter.tiles.insert(id, pixels);
        }
        Ok(painter)
    }

    pub fn paint(&self, frame: usize, canvas: &mut [Pixel]) -> Result<()> {
        let frame = &self.file.frames[frame];
        self.stack(frame, &self.cels(frame), 0, canvas)
    }

    fn cels(&self, frame: &'a Frame) -> Vec<Placed<'a>> {
        frame.cels.iter().filter(|it| self.shown[*it.0]).map(|(&layer, cel)| (layer, cel)).collect()
    }

    /// Splits cels that are `level` groups deep into what is blended as one: a cel, or the cels of a
    /// group, with its index.
    fn parts<'b>(
        &self,
        cels: &'b [Placed<'a>],
        level: usize,
    ) -> impl Iterator<Item = (Option<usize>, &'b [Placed<'a>])> {
        let file = self.file;
        let group = move |cel: &Placed| {
            file.layers[cel.0].groups.get(level).copied().filter(|_| file.composes_groups)
        };
        let parts = cels.chunk_by(move |a, b| group(a).is_some() && group(a) == group(b));
        parts.map(move |part| (group(&part[0]), part))
    }

    fn cost(&self, cels: &[Placed<'a>], level: usize) -> u64 {
        let canvas = u64::from(self.file.size.0 * self.file.size.1) * 4;
        let costs = self.parts(cels, level).map(|(group, part)| match (group, part[0].1) {
            (Some(_), _) => canvas.saturating_add(self.cost(part, level + 1)),
            (None, cel) => cel.data.cost() + cel.tiles.map_or(0, |_| canvas),
        });
        costs.fold(0, u64::saturating_add)
    }

    fn stack(
        &self,
        frame: &Frame,
        cels: &[Placed<'a>],
        level: usize,
        canvas: &mut [Pixel],
    ) -> Result<()> {
        let layers = &self.file.layers;
        let mut parts = Vec::from_iter(self.parts(cels, level));
        parts.sort_by_key(|&(group, part)| {
            let (index, z) = group.map_or((part[0].0, part[0].1.z_index), |group| (group, 0));
            (z + if self.file.composes_groups { layers[index].rank } else { index as i32 }, z)
        });
        for (group, part) in parts {
            let Some(group) = group.map(|group| &layers[group]) else {
                let (layer, cel) = (&layers[part[0].0], part[0].1);
                let place = |fault: Fault| fault.at(format!("the cel of layer {:?}", layer.path));
                self.cel(frame, layer, cel, canvas).map_err(place)?;
                continue;
            };
            let mut flat = vec![[0; 4]; canvas.len()];
            self.stack(frame, part, level + 1, &mut flat)?;
            for (below, above) in canvas.iter_mut().zip(flat) {
                *below = blend(group.mode, *below, above, group.opacity);
            }
        }
        Ok(())
    }

    fn cel(&self, frame: &Frame, layer: &Layer, cel: &Cel, canvas: &mut [Pixel]) -> Result<()> {
        let (file, data) = (self.file, cel.data.unpack()?);
        let (pixels, tile_size) = match cel.tiles {
            Some(_) => self.tileset(layer)?,
            None => (&*data, (1, 1)),
        };
        let opacity = times(cel.opacity.into(), layer.opacity.into()) as u8;
        // The canvas's pixels that the cel covers, each with its place in the cel.
        let covered = |start: i32, length: u32, side: u32| {
            let (start, end) = (i64::from(start), i64::from(start) + i64::from(length));
            (start.max(0)..end.min(side.into())).map(move |at| (at as usize, (at - start) as u32))
        };
        for (row, y) in covered(cel.pos.1, cel.size.1 * tile_size.1, file.size.1) {
            for (column, x) in covered(cel.pos.0, cel.size.0 * tile_size.0, file.size.0) {
                let index = match cel.tiles {
                    Some(bits) => tile_pixel(&data, cel.size.0, bits, tile_size, (x, y)),
                    None => Some((y * cel.size.0 + x) as usize),
                };
                let stored = index.and_then(|it| pixels.chunks_exact(file.pixel_bytes).nth(it));
                let above = match stored {
                    Some(&[r, g, b, a]) => [r, g, b, a],
                    Some(&[gray, a]) => [gray, gray, gray, a],
                    Some(&[index]) if layer.is_background || index != file.transparent_index => {
                        frame.palette[usize::from(index)]
                    }
                    _ => continue,
                };
                let below = &mut canvas[row * file.size.0 as usize + column];
                *below = blend(layer.mode, *below, above, opacity);
            }
        }
        Ok(())
    }

    /// The pixels of a layer's tiles, and the size of one.
    fn tileset(&self, layer: &Layer) -> Result<(&[u8], (u32, u32))> {
        let set = layer.tileset.and_then(|id| Some((id, self.file.tilesets.get(&id)?)));
        let (id, set) = set.ok_or_else(|| Fault::malformed("its tileset is missing"))?;
        let external = "its tileset is in another file; export this one as a sheet";
        Ok((self.tiles.get(&id).ok_or_else(|| Fault::unsupported(external))?, set.tile_size))
    }
}

/// Which of a tileset's pixels a tilemap of `columns` shows at a point.
fn tile_pixel(
    cells: &[u8],
    columns: u32,
    bits: TileBits,
    (width, height): (u32, u32),
    (x, y): (u32, u32),
) -> Option<usize> {
    let cell = cells.chunks_exact(bits.bytes).nth((y / height * columns + x / width) as usize)?;
    let cell = cell.iter().rev().fold(0, |number, &byte| number << 8 | u32::from(byte));
    let x = if cell & bits.flip_x != 0 { width - 1 - x % width } else { x % width };
    let y = if cell & bits.flip_y != 0 { height - 1 - y % height } else { y % height };
    let (x, y) = if cell & bits.flip_diagonal != 0 { (y, x) } else { (x, y) };
    let first = u64::from(cell & bits.index) * u64::from(width * height);
    (x < width && y < height).then(|| (first + u64::from(y * width + x)).try_into().ok())?
}
