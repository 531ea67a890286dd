//! The assets beside the page.

use kineo_assets::{Downloads, Source};

use super::page;

struct PageAssets;

impl Downloads for PageAssets {
    fn names(&self) -> Vec<String> {
        page::asset_names()
    }

    fn request(&self, name: &str) -> bool {
        page::request_asset(name)
    }

    fn contents(&self, name: &str) -> Vec<u8> {
        page::asset(name)
    }

    fn is_complete(&self) -> bool {
        page::has_all_assets()
    }
}

pub fn assets() -> Source {
    Source::remote(Box::new(PageAssets))
}

/// Asks for every asset, and tells whether they have all arrived.
pub fn request_all() -> bool {
    page::asset_names().iter().for_each(|name| _ = page::request_asset(name));
    page::has_all_assets()
}
