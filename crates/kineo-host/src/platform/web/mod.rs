//! A page in a browser.
//!
//! The page's own scripts are in this crate's `web` folder. They call the functions that `exports`
//! has, and `page` declares what is called of theirs. `app` is the loop between them.

mod app;
mod assistance;
mod devices;
mod downloads;
mod exports;
pub(crate) mod launch;
pub(crate) mod output;
mod page;
pub(crate) mod saves;
pub(crate) mod tape_files;

pub(crate) mod process {
    use std::ffi::OsString;

    use super::page;

    /// The name of the program that the page was made from.
    pub fn program_name() -> Option<OsString> {
        Some(page::program_name().into())
    }

    /// A page cannot wait, so this gives whether the time is none.
    pub fn pause(time: std::time::Duration) -> bool {
        time.is_zero()
    }

    /// Another number at each call, and in each run.
    pub fn random_seed() -> u64 {
        u64::from(page::random()) << 32 | u64::from(page::random())
    }
}
