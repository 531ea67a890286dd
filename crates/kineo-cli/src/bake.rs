//! `kineo bake`: works out the light in a level, from a model or a scene file.

use std::io::{self, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::builder::{PathBufValueParser, TypedValueParser};
use kineo_assets::Library;
use kineo_core::{Asset, Draw, Id, Mesh, Node, Shared, Warnings};
use kineo_graph::Graph;

use crate::subject::AssetsFlag;

#[derive(clap::Args)]
pub struct Arguments {
    /// A glTF, FBX or OBJ model with its lights, or a scene file
    level: PathBuf,
    /// The file to write [default: LEVEL, with .light as its extension]
    #[arg(long, value_name = "FILE.light", value_parser = PathBufValueParser::new().try_map(kineo_host::light_file))]
    out: Option<PathBuf>,
    /// The distance between light probes [default: about 1, by the size of the level]
    #[arg(long, value_name = "UNITS", value_parser = kineo_bake::parse_spacing)]
    spacing: Option<f32>,
    #[command(flatten)]
    assets: AssetsFlag,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let (source, name) = arguments.assets.open()?.locate(&arguments.level)?;
    let (mut library, mut told) = (Library::new(source), Warnings::default());
    let manifest = library.load("level", &[Asset::from(&name)], &mut told).unwrap_or_default();
    let level: Node = match manifest.mesh(&name) {
        None if manifest.error(&name).is_none() && !library.is_scene(&name) => {
            return Err(format!(
                "{name}: it cannot be baked; give a glTF, FBX or OBJ model, or a scene file"
            ));
        }
        Some(_) => Draw::new(Id::NONE, Mesh::named(&name)).with_lights(true).into(),
        None => {
            let graph =
                Graph::from_manifest(&manifest, &name).map_err(|error| error.to_string())?;
            Shared::new(graph.nodes()).into()
        }
    };
    for warning in told.all() {
        writeln!(io::stderr(), "{warning}").ok();
    }
    let out = arguments.out.clone().unwrap_or_else(|| arguments.level.with_extension("light"));
    kineo_host::bake(&[level], &library, arguments.spacing, &out)
        .map_err(|error| error.to_string())?;
    Ok(ExitCode::SUCCESS)
}
