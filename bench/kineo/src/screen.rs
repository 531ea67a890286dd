//! A virtual screen whose pixels can be read without troubling its server.

use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::process::Command;

pub use kineo_probe::Process;
use kineo_probe::Server;

use crate::programs::output_folder;
use crate::timing::Result;

pub struct Screen {
    /// The file in which Xvfb keeps it, in the XWD format.
    file: File,
    server: Server,
}

impl Screen {
    pub fn start() -> Result<Screen> {
        let folder = output_folder()?;
        let server = Server::start(&["-nocursor".as_ref(), "-fbdir".as_ref(), folder.as_ref()])?;
        Ok(Screen { file: File::open(folder.join("Xvfb_screen0"))?, server })
    }

    /// Has a program open its window here.
    pub fn show(&self, program: &mut Command) {
        self.server.show(program);
    }

    fn word(&mut self, offset: u64) -> Result<[u8; 4]> {
        let mut bytes = [0; 4];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    fn offset_of(&mut self, (x, y): (u64, u64)) -> Result<u64> {
        let mut field = |offset| self.word(offset).map(|it| u64::from(u32::from_be_bytes(it)));
        let (header, row, colors) = (field(0)?, field(48)?, field(76)?);
        Ok(header + colors * 12 + y * row + x * 4)
    }

    pub fn pixel(&mut self, place: (u64, u64)) -> Result<u32> {
        let offset = self.offset_of(place)?;
        Ok(u32::from_ne_bytes(self.word(offset)?) & 0xff_ffff)
    }

    /// The bytes of a row's first pixels.
    pub fn row(&mut self, y: u64, width: usize) -> Result<Vec<u8>> {
        let (offset, mut bytes) = (self.offset_of((0, y))?, vec![0; width * 4]);
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }
}
