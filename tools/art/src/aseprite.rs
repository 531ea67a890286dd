//! Writes Aseprite's files, in RGBA.

use std::io::Write;

use flate2::{Compression, write::ZlibEncoder};
use glam::IVec2;

use crate::pixels::{Pixels, places};

/// How many milliseconds it lasts, and a picture of the whole canvas for each layer.
pub type Frame = (i32, Vec<Pixels>);

#[derive(Default)]
pub struct Slice {
    pub name: &'static str,
    /// From which frame on it has which position and size.
    pub keys: Vec<(usize, IVec2, IVec2)>,
    /// The width of a nine-slice's borders.
    pub border: Option<i32>,
}

#[derive(Default)]
pub struct Document {
    pub layers: &'static [&'static str],
    pub frames: Vec<Frame>,
    /// Each one's name, and its first and last frames.
    pub tags: Vec<(String, usize, usize)>,
    pub slices: Vec<Slice>,
}

fn words(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|&value| (value as u16).to_le_bytes()).collect()
}

fn longs(values: &[i32]) -> Vec<u8> {
    values.iter().flat_map(|value| value.to_le_bytes()).collect()
}

fn text(text: &str) -> Vec<u8> {
    [words(&[text.len() as i32]), text.into()].concat()
}

/// A file, a frame or a chunk: its whole length, its kind, and its parts.
fn block(kind: i32, parts: &[Vec<u8>]) -> Vec<u8> {
    let body = parts.concat();
    [longs(&[body.len() as i32 + 6]), words(&[kind]), body].concat()
}

fn cel(layer: i32, picture: &Pixels) -> Vec<u8> {
    let size = picture.size();
    let texel = |at| picture.get(at).map_or(0, |it| it.color << 8 | 255).to_be_bytes();
    let mut packer = ZlibEncoder::new(Vec::new(), Compression::best());
    let written = packer.write_all(&Vec::from_iter(places(size).flat_map(texel)));
    let packed = written.and_then(|()| packer.finish()).expect("a Vec takes any bytes");
    let head = [words(&[layer, 0, 0]), vec![255], words(&[2, 0]), vec![0; 5]].concat();
    block(0x2005, &[head, words(&[size.x, size.y]), packed])
}

impl Slice {
    /// One that is the same in every frame.
    pub fn new(name: &'static str, pos: IVec2, size: IVec2) -> Slice {
        Slice { name, keys: vec![(0, pos, size)], border: None }
    }

    fn chunk(&self) -> Vec<u8> {
        let keys = self.keys.iter().flat_map(|&(frame, pos, size)| {
            let center = self.border.map(|it| longs(&[it, it, size.x - it * 2, size.y - it * 2]));
            [longs(&[frame as i32, pos.x, pos.y, size.x, size.y]), center.unwrap_or_default()]
                .concat()
        });
        let head = longs(&[self.keys.len() as i32, self.border.is_some().into(), 0]);
        block(0x2022, &[head, text(self.name), keys.collect()])
    }
}

impl Document {
    /// Adds frames, under a tag.
    pub fn tag(&mut self, name: &str, frames: impl IntoIterator<Item = Frame>) {
        let first = self.frames.len();
        self.frames.extend(frames);
        self.tags.push((name.into(), first, self.frames.len() - 1));
    }

    pub fn bytes(&self) -> Vec<u8> {
        let layer = |name: &&str| block(0x2004, &[words(&[3, 0, 0, 0, 0, 0, 255, 0]), text(name)]);
        let tags = self.tags.iter().flat_map(|(name, first, last)| {
            [words(&[*first as i32, *last as i32]), vec![0; 13], text(name)].concat()
        });
        let tags = block(0x2018, &[words(&[self.tags.len() as i32, 0, 0, 0, 0]), tags.collect()]);
        let mut chunks = Vec::from_iter(self.layers.iter().map(layer).chain([tags]));
        chunks.extend(self.slices.iter().map(Slice::chunk));
        let frames = self.frames.iter().flat_map(|(milliseconds, layers)| {
            chunks.extend((0..).zip(layers).map(|(layer, picture)| cel(layer, picture)));
            let count = chunks.len() as i32;
            let body = std::mem::take(&mut chunks).concat();
            block(0xf1fa, &[words(&[count, *milliseconds, 0]), longs(&[count]), body])
        });
        let size = self.frames[0].1[0].size();
        let mut header = words(&[self.frames.len() as i32, size.x, size.y, 32, 1, 0, 100]);
        header.resize(122, 0);
        block(0xa5e0, &[header, frames.collect()])
    }
}
