//! Loads a build of the game for good: snapshots, Scenes and the names of types still point into
//! earlier ones.

#![allow(unsafe_code, reason = "a library's code cannot be checked by the compiler")]

use std::path::Path;

use kineo_core::game::program::Build;

/// A library that `kineo dev` has sent.
pub struct GameLibrary(&'static libloading::Library);

impl GameLibrary {
    /// Opens it, and deletes its file.
    pub fn open(path: &Path) -> Result<GameLibrary, String> {
        // SAFETY: `kineo dev` built it from the game that is running, whose code is trusted.
        let library = unsafe { libloading::Library::new(path) };
        // Windows refuses, and leaves it for `kineo dev` to delete.
        let _ = std::fs::remove_file(path);
        Ok(GameLibrary(Box::leak(Box::new(library.map_err(|error| error.to_string())?))))
    }

    /// Its game.
    pub fn build(&self) -> Result<Build, String> {
        // SAFETY: `reloadable!` gives the symbol this type.
        unsafe { self.call(b"kineo_build") }
    }

    /// Calls one of the functions that `reloadable!` exports. `kineo dev` sends only libraries that
    /// were linked with the very kineo that this program was, so all layouts agree.
    ///
    /// # Safety
    /// The function must be a `fn() -> T`.
    pub unsafe fn call<T>(&self, name: &[u8]) -> Result<T, String> {
        // SAFETY: the caller's.
        let function = unsafe { self.0.get::<fn() -> T>(name) };
        function.map(|function| function()).map_err(|_| {
            "the game's lib.rs does not name its Model; add `kineo::reloadable!(YourModel);` to it".into()
        })
    }
}
