//! Finds the files that other people made. Each crate's tests take this file by its path.

use std::path::{Path, PathBuf};

/// `shared/corpus` beside the checkout. Without it, says that the test is skipped.
pub fn corpus() -> Option<PathBuf> {
    let mut above = Path::new(env!("CARGO_MANIFEST_DIR")).ancestors();
    let checkout = above.find(|folder| folder.join("Cargo.lock").is_file())?;
    let corpus = checkout.join("../shared/corpus");
    if !corpus.is_dir() {
        println!("skipped: there is no corpus at {}", corpus.display());
        return None;
    }
    Some(corpus)
}
