//! The two files that a tape writes to as a run goes on.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::error::Error;
use crate::platform::output::{self, Kind};

/// Bytes in memory, which move to a nameless file once there are too many.
pub struct SpillFile(SpooledTempFile);

impl SpillFile {
    pub fn new(most_in_memory: usize) -> SpillFile {
        SpillFile(SpooledTempFile::new(most_in_memory))
    }

    pub fn write_at(&mut self, at: u64, bytes: &[u8]) -> io::Result<()> {
        write_at(&mut self.0, at, bytes)
    }

    pub fn read_at(&mut self, at: u64, bytes: &mut [u8]) -> io::Result<()> {
        self.0.seek(SeekFrom::Start(at))?;
        self.0.read_exact(bytes)
    }
}

/// An output that is changed in place, so that a killed process leaves what it has recorded.
pub struct RecordingFile(File);

impl RecordingFile {
    /// Writes its start as any output is written, and keeps it open.
    pub fn create(path: &Path, start: &[u8]) -> Result<RecordingFile, Error> {
        output::write(path, Kind::Replay, start)?;
        let file = File::options().write(true).open(path);
        file.map(RecordingFile).map_err(|error| output::fault(path, error))
    }

    pub fn write_at(&mut self, at: u64, bytes: &[u8]) -> io::Result<()> {
        write_at(&mut self.0, at, bytes)
    }

    pub fn truncate(&mut self, length: u64) -> io::Result<()> {
        self.0.set_len(length)
    }
}

fn write_at(file: &mut (impl Write + Seek), at: u64, bytes: &[u8]) -> io::Result<()> {
    file.seek(SeekFrom::Start(at))?;
    file.write_all(bytes)
}
