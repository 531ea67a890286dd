//! Compares a picture with a stored one.

use std::path::Path;

use crate::error::{Error, ErrorKind};
use crate::present::picture::Picture;

/// Set, it has each stored picture replaced.
const UPDATE: &str = "KINEO_UPDATE_PICTURES";

/// GPUs round this far apart.
const ROUNDING: u8 = 3;

impl Picture {
    /// Reads a PNG file.
    pub fn open(path: impl AsRef<Path>) -> Result<Picture, Error> {
        let path = path.as_ref();
        let fault = |cause| Error::new(ErrorKind::Picture, format!("{}: {cause}", path.display()));
        let image = image::open(path).map_err(fault)?.into_rgba8();
        Ok(Picture { size: image.dimensions(), pixels: image.as_chunks().0.to_vec() })
    }

    /// Fails unless it is like the PNG file at `path`: of its size, and with no more than the
    /// `share` of its pixels, from 0 to 1, over 3 of 255 apart in any channel. GPUs differ at
    /// edges, for which 0.001 is usually enough.
    ///
    /// On failure it leaves itself beside the file as `NAME.new.png`, with the unlike pixels marked
    /// in `NAME.diff.png`. With the variable `KINEO_UPDATE_PICTURES` set to 1, it replaces the file.
    pub fn check_against(&self, path: impl AsRef<Path>, share: f32) -> Result<(), Error> {
        let path = path.as_ref();
        let [new, diff] = ["new.png", "diff.png"].map(|ending| path.with_extension(ending));
        for leftover in [&new, &diff] {
            let _ = std::fs::remove_file(leftover);
        }
        let make_folder = || path.parent().map(std::fs::create_dir_all);
        if std::env::var_os(UPDATE).is_some_and(|value| !value.is_empty() && value != "0") {
            make_folder();
            return self.save(path);
        }
        let cause = match path.exists().then(|| Picture::open(path)).transpose()? {
            None => "there is no such picture yet".to_owned(),
            Some(stored) if stored.size != self.size => {
                format!("it is {stored:?}, and the new one {self:?}")
            }
            Some(stored) => {
                let is_unlike = |(a, b): (&[u8; 4], &[u8; 4])| {
                    (0..4).any(|at| a[at].abs_diff(b[at]) > ROUNDING)
                };
                let pairs = self.pixels.iter().zip(&stored.pixels);
                let (count, all) =
                    (pairs.clone().filter(|pair| is_unlike(*pair)).count(), self.pixels.len());
                if count as f64 <= f64::from(share) * all as f64 {
                    return Ok(());
                }
                let marked = |pair @ (&[red, green, blue, _], _): (&[u8; 4], &[u8; 4])| {
                    if is_unlike(pair) {
                        [255, 0, 255, 255]
                    } else {
                        [red / 3, green / 3, blue / 3, 255]
                    }
                };
                Picture { size: self.size, pixels: pairs.map(marked).collect() }.save(&diff)?;
                format!("{count} of its {all} pixels differ, as {} shows", diff.display())
            }
        };
        make_folder();
        self.save(&new)?;
        let (path, new) = (path.display(), new.display());
        let mend = format!("Look at {new}; if that is right, run the test with {UPDATE}=1");
        Err(Error::new(ErrorKind::Mismatch, format!("{path}: {cause}. {mend}")))
    }
}
