//! The files that players get, and the folder and the zip that hold them.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use zip::ZipWriter;
use zip::write::SimpleFileOptions;

#[derive(Clone)]
pub enum Content {
    Bytes(Vec<u8>),
    /// Wherever it is now.
    File(PathBuf),
}

/// By their names in the folder, with `/`.
pub type Files = BTreeMap<String, Content>;

impl Content {
    pub fn read(&self) -> Result<Cow<'_, [u8]>, String> {
        match self {
            Content::Bytes(bytes) => Ok(bytes.into()),
            Content::File(path) => fs::read(path)
                .map(Cow::from)
                .map_err(|error| format!("{}: {error}", path.display())),
        }
    }
}

/// Replaces `folder` and `zip`, once both are whole. The zip's names start with `prefix`, and the
/// file called `program` may be run.
pub fn write(
    files: &Files,
    program: &str,
    folder: &Path,
    zip: &Path,
    prefix: &str,
) -> io::Result<()> {
    let out = folder.parent().unwrap_or(folder);
    fs::create_dir_all(out)?;
    let scratch = tempfile::tempdir_in(out)?;
    let [new_folder, new_zip, old] = ["new", "zip", "old"].map(|it| scratch.path().join(it));
    let mut archive = ZipWriter::new(io::BufWriter::new(File::create(&new_zip)?));
    for (name, content) in files {
        let to = new_folder.join(name);
        to.parent().map_or(Ok(()), fs::create_dir_all)?;
        match content {
            Content::Bytes(bytes) => fs::write(&to, bytes)?,
            Content::File(from) => {
                let named = |error| io::Error::other(format!("{}: {error}", from.display()));
                fs::copy(from, &to).map_err(named)?;
            }
        }
        let options = SimpleFileOptions::default()
            .unix_permissions(if name == program { 0o755 } else { 0o644 })
            .large_file(to.metadata()?.len() >= 1 << 31);
        archive.start_file(format!("{prefix}{name}"), options)?;
        io::copy(&mut File::open(&to)?, &mut archive)?;
    }
    archive.finish()?.flush()?;
    if folder.exists() {
        fs::rename(folder, old)?;
    }
    fs::rename(new_folder, folder)?;
    fs::rename(new_zip, zip)
}
