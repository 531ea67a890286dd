//! Parses the chunks of an Aseprite file, and leaves their pixels packed.
//!
//! The format is described in `docs/ase-file-specs.md` of Aseprite's repository.

use std::collections::BTreeMap;
use std::rc::Rc;

use kineo_core::scene2d::aseprite::{SliceFacts, SliceKey};
use kineo_core::{AsepriteTag, AssetErrorKind};

use super::atlas::Pixel;
use super::blend::Mode;
use super::bytes::{Bytes, Packed};
use crate::fault::{Fault, Result};
use crate::formats::unsupported::Foreign;

const DEEPEST: usize = 64;
/// A layer's path repeats the names of its groups, so without this a small file could fill memory.
const LONGEST_PATH: usize = 4096;

#[derive(Default)]
pub(super) struct File<'a> {
    pub size: (u32, u32),
    /// 4 for RGBA, 2 for gray with alpha, and 1 for a place in the palette.
    pub pixel_bytes: usize,
    pub transparent_index: u8,
    /// Whether each group is flattened first, and then blended as one layer.
    pub composes_groups: bool,
    /// From the bottom up, each group before its children.
    pub layers: Vec<Layer>,
    pub frames: Vec<Frame<'a>>,
    pub tilesets: BTreeMap<u32, Tileset<'a>>,
    pub tags: Vec<AsepriteTag>,
    pub slices: Vec<SliceFacts>,
    has_layer_opacity: bool,
    /// Once there is a palette with alpha, those without are only copies for old readers.
    has_new_palette: bool,
    /// The groups that the next layer may be in, outermost first.
    open_groups: Vec<usize>,
    /// How many layers the top level, and each of those groups, has so far.
    siblings: Vec<i32>,
}

pub(super) struct Layer {
    name: String,
    pub path: String,
    /// The groups that it is in, outermost first.
    pub groups: Vec<usize>,
    /// Its place among the layers of its group.
    pub rank: i32,
    pub is_visible: bool,
    pub is_background: bool,
    pub mode: Mode,
    pub opacity: u8,
    pub tileset: Option<u32>,
}

impl Layer {
    pub fn is_called(&self, name: &str) -> bool {
        self.name == name || self.path == name
    }
}

pub(super) struct Frame<'a> {
    pub milliseconds: u32,
    pub palette: Rc<[Pixel; 256]>,
    /// By their layers.
    pub cels: BTreeMap<usize, Cel<'a>>,
}

#[derive(Clone, Copy)]
pub(super) struct Cel<'a> {
    pub pos: (i32, i32),
    pub opacity: u8,
    pub z_index: i32,
    /// In pixels, or in tiles.
    pub size: (u32, u32),
    pub data: Packed<'a>,
    pub tiles: Option<TileBits>,
}

/// How the number in a tilemap's cell is made up.
#[derive(Clone, Copy)]
pub(super) struct TileBits {
    pub bytes: usize,
    pub index: u32,
    pub flip_x: u32,
    pub flip_y: u32,
    pub flip_diagonal: u32,
}

pub(super) struct Tileset<'a> {
    pub tile_size: (u32, u32),
    /// The tiles, one below the other; `None` if they are in another file.
    pub pixels: Option<Packed<'a>>,
}

impl<'a> File<'a> {
    pub fn read(bytes: &'a [u8]) -> Result<File<'a>> {
        if !super::has_signature(bytes) {
            let unknown = || Fault::malformed("it is not an Aseprite file");
            return Err(Foreign::of_contents(bytes).map_or_else(unknown, Foreign::fault));
        }
        let mut rest = Bytes(bytes);
        let mut header = Bytes(&rest.take(128).map_err(|fault| fault.at("the header"))?[6..]);
        let (frames, size) = (header.word()?, (header.word()?, header.word()?));
        let (bits, flags, speed) = (header.word()?, header.dword()?, header.word()?);
        if ![8, 16, 32].contains(&bits) || frames == 0 {
            let cause = format!("the header declares {frames} frames of {bits} bits a pixel");
            return Err(Fault::malformed(cause));
        }
        let mut file = File {
            size,
            pixel_bytes: bits as usize / 8,
            transparent_index: header.take(9)?[8],
            has_layer_opacity: flags & 1 != 0,
            composes_groups: flags & 2 != 0,
            ..File::default()
        };
        for number in 1..=frames {
            let frame = rest.block().and_then(|block| file.frame(block, speed));
            file.frames.push(frame.map_err(|fault| fault.at(format!("frame {number}")))?);
        }
        Ok(file)
    }

    fn frame(&mut self, mut bytes: Bytes<'a>, speed: u32) -> Result<Frame<'a>> {
        if bytes.word()? != 0xf1fa {
            return Err(Fault::malformed("it does not start as a frame does"));
        }
        let (few, milliseconds, _, many) =
            (bytes.word()?, bytes.word()?, bytes.word()?, bytes.dword()?);
        let palette = self.frames.last().map(|frame| frame.palette.clone());
        let mut frame = Frame {
            milliseconds: if milliseconds == 0 { speed } else { milliseconds },
            palette: palette.unwrap_or_else(|| Rc::new([[0, 0, 0, 255]; 256])),
            cels: BTreeMap::new(),
        };
        let mut previous = 0;
        for number in 1..=if many == 0 { few } else { many } {
            let read = bytes.block().and_then(|chunk| self.chunk(chunk, previous, &mut frame));
            previous = read.map_err(|fault| fault.at(format!("chunk {number}")))?;
        }
        Ok(frame)
    }

    /// Gives the chunk's type. `previous` is that of the one before it.
    fn chunk(&mut self, mut chunk: Bytes<'a>, previous: u32, frame: &mut Frame<'a>) -> Result<u32> {
        const SLICE: u32 = 0x2022;
        let kind = chunk.word()?;
        match kind {
            0x0004 | 0x0011 if !self.has_new_palette => {
                old_palette(chunk, kind == 0x0011, Rc::make_mut(&mut frame.palette))?;
            }
            0x2019 => {
                self.has_new_palette = true;
                palette(chunk, Rc::make_mut(&mut frame.palette))?;
            }
            0x2004 => self.layer(chunk)?,
            0x2005 => {
                let index = chunk.word()? as usize;
                let lacks =
                    || Fault::malformed(format!("a cel is on layer {index}, which is missing"));
                let layer = self.layers.get(index).ok_or_else(lacks)?;
                let place = |fault: Fault| fault.at(format!("the cel of layer {:?}", layer.path));
                frame.cels.insert(index, self.cel(chunk, index).map_err(place)?);
            }
            0x2018 => self.tags(chunk)?,
            SLICE => self.slices.push(slice(chunk)?),
            0x2020 if previous == SLICE => {
                if let (1, Some(slice)) = (chunk.dword()? & 1, self.slices.last_mut()) {
                    slice.data = chunk.text()?;
                }
            }
            0x2023 => self.tileset(chunk)?,
            _ => {}
        }
        Ok(kind)
    }

    fn layer(&mut self, mut chunk: Bytes) -> Result<()> {
        let (flags, kind, level) = (chunk.word()?, chunk.word()?, chunk.word()? as usize);
        let (_, mode, [opacity, ..]) = (chunk.dword()?, chunk.word()?, chunk.array::<4>()?);
        let name = chunk.text()?;
        self.open_groups.truncate(level);
        let groups = self.open_groups.clone();
        let path =
            groups.last().map_or(name.clone(), |&it| format!("{}/{name}", self.layers[it].path));
        if groups.len() > DEEPEST || path.len() > LONGEST_PATH {
            let cause = format!(
                "groups are nested past the limit of {DEEPEST} levels, or of {LONGEST_PATH} bytes \
                 of names"
            );
            return Err(Fault::new(AssetErrorKind::TooLarge, cause));
        }
        let is_background = flags & 8 != 0;
        let blends = !is_background && (kind != 1 || self.composes_groups);
        let mode = Mode::numbered(if blends { mode } else { 0 }, self.pixel_bytes == 2);
        let Some(mode) = mode.filter(|_| kind <= 2) else {
            let cause = "its type or blend mode is newer than kineo; export the file as a sheet";
            return Err(Fault::unsupported(cause).at(format!("layer {path:?}")));
        };
        self.siblings.resize(groups.len() + 1, 0);
        self.siblings[groups.len()] += 1;
        self.open_groups.extend((kind == 1).then_some(self.layers.len()));
        self.layers.push(Layer {
            rank: self.siblings[groups.len()],
            // A reference layer is for tracing, and is never exported.
            is_visible: flags & (1 | 64) == 1,
            opacity: if blends && self.has_layer_opacity { opacity } else { 255 },
            tileset: (kind == 2).then(|| chunk.dword()).transpose()?,
            name,
            path,
            groups,
            is_background,
            mode,
        });
        Ok(())
    }

    fn cel(&self, mut chunk: Bytes<'a>, layer: usize) -> Result<Cel<'a>> {
        let (pos, opacity) = ((chunk.short()?, chunk.short()?), chunk.byte()?);
        let (kind, z_index, _) = (chunk.word()?, chunk.short()?, chunk.take(5)?);
        if kind == 1 {
            let frame = chunk.word()? as usize;
            let linked = self.frames.get(frame).and_then(|frame| frame.cels.get(&layer));
            let cause = || format!("it is linked to frame {}, which has no such cel", frame + 1);
            let linked = linked.ok_or_else(|| Fault::malformed(cause()))?;
            return Ok(Cel { pos, opacity, z_index, ..*linked });
        }
        let size = (chunk.word()?, chunk.word()?);
        let tiles = match kind {
            0 | 2 => None,
            3 => Some(tile_bits(&mut chunk)?),
            _ => return Err(Fault::unsupported(format!("its type, {kind}, is newer than kineo"))),
        };
        let each = tiles.map_or(self.pixel_bytes, |tiles| tiles.bytes) as u64;
        let data = Packed::new(chunk.0, kind != 0, u64::from(size.0 * size.1) * each)?;
        Ok(Cel { pos, opacity, z_index, size, data, tiles })
    }

    fn tags(&mut self, mut chunk: Bytes) -> Result<()> {
        let (count, _) = (chunk.word()?, chunk.take(8)?);
        for _ in 0..count {
            let frames = chunk.word()?..=chunk.word()?;
            let (direction, repeat, _) = (chunk.byte()?, chunk.word()?, chunk.take(10)?);
            self.tags.push(super::tag(chunk.text()?, frames, direction.into(), repeat));
        }
        Ok(())
    }

    fn tileset(&mut self, mut chunk: Bytes<'a>) -> Result<()> {
        let (id, flags, count) = (chunk.dword()?, chunk.dword()?, chunk.dword()?);
        let tile_size = (chunk.word()?.max(1), chunk.word()?.max(1));
        let (_, name) = (chunk.take(16)?, chunk.text()?);
        chunk.take(if flags & 1 != 0 { 8 } else { 0 })?;
        let each = u64::from(tile_size.0 * tile_size.1) * self.pixel_bytes as u64;
        let pixels = (flags & 2 != 0).then(|| {
            let length = chunk.dword()? as usize;
            Packed::new(chunk.take(length)?, true, each.saturating_mul(count.into()))
        });
        let pixels = pixels.transpose().map_err(|fault| fault.at(format!("tileset {name:?}")))?;
        self.tilesets.insert(id, Tileset { tile_size, pixels });
        Ok(())
    }
}

fn tile_bits(chunk: &mut Bytes) -> Result<TileBits> {
    let bits = chunk.word()?;
    if ![8, 16, 32].contains(&bits) {
        return Err(Fault::malformed(format!("it declares {bits} bits a tile")));
    }
    let (index, flip_x, flip_y) = (chunk.dword()?, chunk.dword()?, chunk.dword()?);
    let (flip_diagonal, _) = (chunk.dword()?, chunk.take(10)?);
    Ok(TileBits { bytes: bits as usize / 8, index, flip_x, flip_y, flip_diagonal })
}

fn palette(mut chunk: Bytes, palette: &mut [Pixel; 256]) -> Result<()> {
    let (_, first, last, _) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.take(8)?);
    // No pixel can name a later colour.
    for index in first..=last.min(255) {
        let has_name = chunk.word()? & 1 != 0;
        palette[index as usize] = chunk.array()?;
        has_name.then(|| chunk.text()).transpose()?;
    }
    Ok(())
}

fn old_palette(mut chunk: Bytes, has_six_bits: bool, palette: &mut [Pixel; 256]) -> Result<()> {
    let widen = |it: u8| if has_six_bits { it << 2 | it >> 4 } else { it };
    let mut index = 0;
    for _ in 0..chunk.word()? {
        index += usize::from(chunk.byte()?);
        // A count of 0 stands for 256.
        for _ in 0..=chunk.byte()?.wrapping_sub(1) {
            let [r, g, b] = chunk.array()?.map(widen);
            palette.get_mut(index).into_iter().for_each(|color| *color = [r, g, b, 255]);
            index += 1;
        }
    }
    Ok(())
}

fn slice(mut chunk: Bytes) -> Result<SliceFacts> {
    let (count, flags, _, name) = (chunk.dword()?, chunk.dword()?, chunk.dword()?, chunk.text()?);
    let key = |_| {
        let (frame, pos, size) = (chunk.dword()?, chunk.pair()?, chunk.pair()?);
        let center = if flags & 1 != 0 { Some((chunk.pair()?, chunk.pair()?)) } else { None };
        let pivot = if flags & 2 != 0 { Some(chunk.pair()?) } else { None };
        Ok(SliceKey { frame, pos, size, center, pivot })
    };
    Ok(SliceFacts { name, data: String::new(), keys: (0..count).map(key).collect::<Result<_>>()? })
}
