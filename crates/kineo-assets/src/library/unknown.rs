//! The warning for an asset that is used and not loaded.

use kineo_core::Warnings;

use super::Library;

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
        warnings.warn(code, asset, || {
            let (user, kind) = (user(), code.trim_start_matches("unknown-"));
            let kind = format!("{} {kind}", if kind == "image" { "an" } else { "a" });
            match self.name(asset) {
                Some(name) => format!(
                    "{user} uses {name}, which is not loaded as {kind}; list it in a Command::load"
                ),
                None => format!(
                    "{user} uses {kind} that does not exist; check its name, with the folder and \
                     extension"
                ),
            }
        });
    }
}
