//! `kineo convert`: writes a scene file, or a model's nodes, in today's format.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use kineo_assets::{Format, Library};
use kineo_core::{Asset, Warnings};
use kineo_graph::Graph;
use kineo_host::platform::output;
use kineo_host::platform::output::Kind;

use crate::subject::AssetsFlag;

#[derive(clap::Args)]
pub struct Arguments {
    /// A scene file, ours or Tristeon's, or a glTF, FBX or OBJ model
    #[arg(value_name = "IN")]
    from: PathBuf,
    /// The scene file to write, which may be IN itself; - for stdout
    #[arg(value_name = "OUT")]
    to: PathBuf,
    #[command(flatten)]
    assets: AssetsFlag,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let (source, name) = arguments.assets.open()?.locate_for(&arguments.from, &arguments.to)?;
    let mut told = Warnings::default();
    let mut library = Library::new(source);
    let manifest = library.load("file", &[Asset::from(&name)], &mut told);
    let manifest = manifest.unwrap_or_default();
    // A scene file is read by itself, so that it keeps naming its prefabs.
    let old = manifest.text(&name).filter(|_| manifest.mesh(&name).is_none());
    let graph = match old {
        Some(_) if !library.is_scene(&name) => {
            return Err(format!(
                "{name}: it is no scene file, as it has no typeID of ours or Tristeon's"
            ));
        }
        Some(text) => Graph::from_json(text).map_err(|error| error.with_file(&name)),
        None => Graph::from_manifest(&manifest, &name),
    };
    let text = graph.and_then(|graph| graph.to_json()).map_err(|error| error.to_string())?;
    for warning in told.all() {
        writeln!(io::stderr(), "{warning}").ok();
    }

    if arguments.to == Path::new("-") {
        let written = io::stdout().write_all(text.as_bytes());
        return match written.err().filter(|error| error.kind() != io::ErrorKind::BrokenPipe) {
            Some(error) => Err(format!("cannot write the scene: {error}")),
            None => Ok(ExitCode::SUCCESS),
        };
    }
    let out = arguments.to.to_string_lossy();
    if !matches!(Format::of(&out), Format::Scene | Format::Data) {
        return Err(format!("{out}: it would be a scene file, so end its name in .scene"));
    }
    let mut read = library.source().files_read();
    if let Some((old, folder)) = old.zip(library.source().folder()) {
        let own = folder.join(&name);
        if output::is_same(&own, &arguments.to) && has_comments(old) {
            return Err(format!("{out}: its comments would be lost; convert it to another name"));
        }
        // The new text has all that the old one does.
        read.retain(|file| *file != own);
    }
    output::check_unread(&arguments.to, &read)
        .and_then(|()| output::write(&arguments.to, Kind::Scene, text.as_bytes()))
        .map_err(|error| error.to_string())?;
    Ok(ExitCode::SUCCESS)
}

fn has_comments(json: &str) -> bool {
    let mut scanner = Scanner::new(json, &ScannerOptions::default());
    std::iter::from_fn(|| scanner.scan().ok()?)
        .any(|token| matches!(token, Token::CommentLine(_) | Token::CommentBlock(_)))
}
