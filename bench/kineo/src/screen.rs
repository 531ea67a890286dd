//! A virtual screen whose pixels can be read without troubling its server.

use std::fs::File;
use std::io::{BufRead, BufReader, Read, Seek, SeekFrom};
use std::process::{Child, Command, Stdio};

use crate::programs::output_folder;
use crate::timing::Result;

/// A process that ends with its measurement, even if that fails.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}

pub struct Screen {
    /// The file in which Xvfb keeps it, in the XWD format.
    file: File,
    display: String,
    _server: Process,
}

impl Screen {
    pub fn start() -> Result<Screen> {
        let folder = output_folder()?;
        let server = Command::new("Xvfb")
            .args("-displayfd 1 -nolisten tcp -noreset -nocursor -screen 0 1024x768x24".split(' '))
            .arg("-fbdir")
            .arg(&folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn();
        let mut server = Process(server.map_err(|error| format!("Xvfb could not start: {error}"))?);
        let mut number = String::new();
        BufReader::new(server.0.stdout.as_mut().ok_or("Xvfb is mute")?).read_line(&mut number)?;
        let file = File::open(folder.join("Xvfb_screen0"))?;
        Ok(Screen { file, display: format!(":{}", number.trim()), _server: server })
    }

    /// Has a program open its window here.
    pub fn show(&self, program: &mut Command) {
        program.env("DISPLAY", &self.display).env_remove("WAYLAND_DISPLAY");
    }

    fn word(&mut self, offset: u64) -> Result<[u8; 4]> {
        let mut bytes = [0; 4];
        self.file.seek(SeekFrom::Start(offset))?;
        self.file.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    pub fn pixel(&mut self, (x, y): (u64, u64)) -> Result<u32> {
        let mut field = |offset| self.word(offset).map(|it| u64::from(u32::from_be_bytes(it)));
        let (header, row, colors) = (field(0)?, field(48)?, field(76)?);
        Ok(u32::from_ne_bytes(self.word(header + colors * 12 + y * row + x * 4)?) & 0xff_ffff)
    }
}
