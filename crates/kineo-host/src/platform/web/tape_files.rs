//! A page has no files, so a tape stays in memory.

use std::io::{self, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use super::page;

/// Bytes in memory.
#[derive(Default)]
pub struct SpillFile(Cursor<Vec<u8>>);

impl SpillFile {
    pub fn new(_: usize) -> SpillFile {
        SpillFile::default()
    }

    pub fn write_at(&mut self, at: u64, bytes: &[u8]) -> io::Result<()> {
        self.0.set_position(at);
        self.0.write_all(bytes)
    }

    pub fn read_at(&mut self, at: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.0.set_position(at);
        self.0.read_exact(bytes)
    }
}

/// A recording, which is offered as a download when it is dropped.
pub struct RecordingFile(PathBuf, SpillFile);

impl RecordingFile {
    pub fn create(path: &Path, start: &[u8]) -> Result<RecordingFile, crate::Error> {
        Ok(RecordingFile(path.into(), SpillFile(Cursor::new(start.into()))))
    }

    pub fn write_at(&mut self, at: u64, bytes: &[u8]) -> io::Result<()> {
        self.1.write_at(at, bytes)
    }

    pub fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.1.0.get_mut().truncate(length as usize);
        Ok(())
    }
}

impl Drop for RecordingFile {
    fn drop(&mut self) {
        page::offer(&self.0.to_string_lossy(), self.1.0.get_ref());
    }
}
