//! The warning for an asset that is used and not loaded.

use kineo_core::Warnings;
use kineo_core::asset::manifest::Entry;

use super::Library;
use crate::formats::unsupported::Foreign;

impl Library {
    /// Warns that `user` uses an asset that is not loaded, unless its Load has warned already.
    /// `code` is `unknown-` and the kind of asset, such as `unknown-mesh`.
    #[cold]
    pub fn warn_unknown(
        &self,
        code: &'static str,
        asset: u64,
        user: &dyn Fn() -> String,
        warnings: &mut Warnings,
    ) {
        if self.failed(asset) {
            return;
        }
        if let Some((name, art)) = self.unknown_tags.get(&asset) {
            return warnings.warn("unknown-clip", asset, || {
                let tags = Vec::from_iter(art.tags().iter().map(|tag| format!("{:?}", tag.name)));
                let tags = if tags.is_empty() { "none".into() } else { tags.join(", ") };
                format!("{} plays a tag that {name} lacks; it has {tags}", user())
            });
        }
        warnings.warn(code, asset, || {
            let (user, kind) = (user(), code.trim_start_matches("unknown-").replace('-', " "));
            let kind = format!("{} {kind}", if kind == "image" { "an" } else { "a" });
            if let Some(name) = self.name(asset) {
                if let Some(format) = self.foreign(name) {
                    return format!("{user} uses {name} as {kind}, but {format}");
                }
                return format!(
                    "{user} uses {name}, which is not loaded, or is not {kind}; list it in a \
                     Command::load. If it is new under `kineo dev`, press F12 and Start over"
                );
            }
            let missing = format!("{user} uses {kind} that does not exist");
            match self.listed().unhash(asset) {
                Some((slip, file)) => format!("{missing}, {slip:?}; is it {file:?}?"),
                None if self.listed().is_empty() => format!("{missing}; no assets/ folder with files in it was found, beside the program or its Cargo.toml"),
                None => format!("{missing}; check its name, with the folder and extension"),
            }
        });
    }

    /// The format of a file, if it is art that kineo does not read. One that is loaded as binary
    /// data is also known by its contents.
    pub fn foreign(&self, name: &str) -> Option<Foreign> {
        let contents = || match &self.held.get(name)?.0.outcome().as_ref().ok()?.entry {
            Entry::Data(bytes, None) => Foreign::of_contents(bytes),
            _ => None,
        };
        Foreign::of(name).or_else(contents)
    }
}
