//! `kineo check`: loads files as a game would, and reports each fault.

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::num::NonZero;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::time::Duration;

use indicatif::{ProgressBar, ProgressStyle};
use kineo_assets::{Format, Library, MeshAsset, Posed, Source};
use kineo_core::scene::id::hash_name;
use kineo_core::{Asset, Manifest, Mesh, Warnings};
use kineo_graph::{Graph, UNKNOWN_BUILT_IN};

use crate::report::{ClipFacts, Corners, EntityFacts, ModelFacts, Report, counted};
use crate::subject::{Assets, AssetsFlag, PoseFlags};

#[derive(clap::Args)]
pub struct Arguments {
    /// Files, or folders and zips. Without --assets, each folder or zip is taken as a game's assets
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Print a JSON array, with an object for each file
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    pose: PoseFlags,
    #[command(flatten)]
    assets: AssetsFlag,
}

/// The files that one PATH stands for.
struct Selection {
    source: Source,
    files: Vec<File>,
}

struct File {
    /// As the user would type it.
    path: String,
    name: String,
    /// Whether it was asked for itself, rather than found in a folder.
    singled_out: bool,
}

pub fn run(arguments: &Arguments) -> Result<ExitCode, String> {
    let assets = arguments.assets.open()?;
    let mut folders = BTreeMap::new();
    let selections = arguments.paths.iter().map(|path| select(path, &assets, &mut folders));
    let selections: Vec<_> = selections.collect();
    let total = selections.iter().map(|it| it.as_ref().map_or(1, |it| it.files.len() as u64)).sum();
    let progress = progress_bar(total);

    let mut written = Ok(());
    let mut print = |text: &dyn std::fmt::Display| {
        if written.is_ok() {
            written = progress.suspend(|| writeln!(io::stdout(), "{text}"));
        }
    };
    let mut reports = Vec::new();
    let mut add = |report: Report| {
        if !arguments.json {
            print(&report);
        }
        progress.inc(1);
        reports.push(report);
    };
    for (path, selection) in arguments.paths.iter().zip(selections) {
        match selection {
            Ok(selection) => check_all(selection, &arguments.pose, &progress, &mut add),
            Err(error) => add(Report::new(path.display().to_string(), vec![error], Vec::new())),
        }
    }
    progress.finish_and_clear();

    let failed = reports.iter().filter(|report| !report.ok).count();
    if arguments.json {
        print(&serde_json::to_string_pretty(&reports).map_err(|error| error.to_string())?);
    } else {
        let warnings = reports.iter().map(|report| report.warnings.len() as u64).sum();
        print(&format!(
            "{}, {failed} failed, {}",
            counted(total, "file"),
            counted(warnings, "warning")
        ));
    }
    match written {
        // A reader such as `head` may leave early; the exit code still speaks for every file.
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(format!("cannot write the report: {error}"))
        }
        _ => Ok(if failed == 0 { ExitCode::SUCCESS } else { ExitCode::FAILURE }),
    }
}

/// It is drawn only if stderr is a terminal.
fn progress_bar(files: u64) -> ProgressBar {
    let style =
        ProgressStyle::with_template("{spinner} [{bar:24}] {pos}/{len} {elapsed} {wide_msg}");
    let style = style.unwrap_or_else(|_| ProgressStyle::default_bar()).progress_chars("=> ");
    let progress = ProgressBar::new(files).with_style(style);
    if !progress.is_hidden() {
        progress.enable_steady_tick(Duration::from_millis(100));
    }
    progress
}

/// Files in one of the `folders` share its Source, which then lists it once.
fn select(
    path: &Path,
    assets: &Assets,
    folders: &mut BTreeMap<PathBuf, Source>,
) -> Result<Selection, String> {
    let is_zip =
        path.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && path.is_file();
    let (source, name) = if !assets.is_given() && (is_zip || path.is_dir()) {
        (Source::open(path)?, String::new())
    } else {
        let (source, name) = assets.locate(path)?;
        // A scene file may need a Source that lists the folders inside too.
        match source.folder().filter(|_| Format::of(&name) != Format::Scene).map(PathBuf::from) {
            Some(folder) => (folders.entry(folder).or_insert(source).clone(), name),
            None => (source, name),
        }
    };

    let folder = if name.is_empty() { String::new() } else { format!("{name}/") };
    let may_be_folder = name.is_empty() || (assets.is_given() && Format::of(&name) == Format::Data);
    let is_file = source.folder().is_some_and(|root| root.join(&name).is_file());
    let names = if may_be_folder && !is_file { source.names() } else { Vec::new() };
    let inside = names.into_iter().filter_map(|name| {
        let path = path.join(name.strip_prefix(&folder)?).display().to_string();
        Some(File { path, name, singled_out: false })
    });
    let mut files: Vec<File> = inside.collect();
    if files.is_empty() && !name.is_empty() && !path.is_dir() {
        files.push(File { path: path.display().to_string(), name, singled_out: true });
    }
    Ok(Selection { source, files })
}

/// Decodes a file for each core at a time. Each batch is kept until the next is loaded, so that an
/// image which a whole kit of models uses is decoded once.
fn check_all(
    selection: Selection,
    pose: &PoseFlags,
    progress: &ProgressBar,
    mut add: impl FnMut(Report),
) {
    let mut library = Library::new(selection.source);
    let cores = std::thread::available_parallelism().map_or(1, NonZero::get);
    let packs = ["even", "odd"];
    for (number, batch) in selection.files.chunks(cores).enumerate() {
        progress.set_message(batch[0].path.clone());
        let assets: Vec<Asset> = batch.iter().map(|file| Asset::from(&file.name)).collect();
        library.load(packs[number % 2], &assets, &mut Warnings::default());
        library.unload(packs[1 - number % 2], &mut Warnings::default());
        batch.iter().for_each(|file| add(check(&mut library, file, pose)));
    }
}

/// Loads the file as a Pack of its own, whose faults are then all the file's.
fn check(library: &mut Library, file: &File, pose: &PoseFlags) -> Report {
    let mut told = Warnings::default();
    let manifest = library.load("file", &[Asset::from(&file.name)], &mut told).unwrap_or_default();
    let mut errors: Vec<String> = manifest.errors().map(ToString::to_string).collect();
    let in_manifest = [Library::ASSET_FAILED, Library::TEXTURE_FAILED];

    let model = library.mesh(Mesh::named(&file.name)).map(|mesh| {
        let animation = pose.animation(&mesh.clips).unwrap_or_else(|cause| {
            let message = format!("{}: {cause}", file.name);
            // A folder may well hold props beside the characters that the clip is meant for.
            if file.singled_out {
                errors.push(message);
            } else {
                told.warn("unknown-clip", 0, || message);
            }
            Default::default()
        });
        let mut posed = Posed::default();
        posed.evaluate(mesh, &animation);
        model_facts(mesh, &posed)
    });
    let graph = library.is_scene(&file.name).then(|| Graph::from_manifest(&manifest, &file.name));
    let graph = graph.and_then(|it| it.map_err(|error| errors.push(error.to_string())).ok());
    // A scene file's assets are in its Manifest too.
    for name in manifest.names().filter(|name| manifest.bytes(name).is_some()) {
        if let Some(format) = library.foreign(name) {
            let message = format!("{name}: {format}. As it is, a game gets only its bytes");
            told.warn("loaded-as-data", hash_name(name), || message);
        }
    }
    library.unload("file", &mut told);

    let warnings = told.all().iter().filter(|warning| !in_manifest.contains(&warning.code()));
    // A game's own types are not known here, but all of ours are.
    let (slips, warnings): (Vec<_>, Vec<_>) =
        warnings.partition(|it| it.code() == UNKNOWN_BUILT_IN);
    errors.extend(slips.iter().map(|it| it.message().to_owned()));
    let warnings = warnings.iter().map(ToString::to_string).collect();
    let report = Report::new(file.path.clone(), errors, warnings);
    Report {
        model,
        entities: graph.as_ref().map(entity_facts),
        summary: summary(&manifest, &file.name),
        ..report
    }
}

fn entity_facts(graph: &Graph) -> Vec<EntityFacts> {
    let nodes = [graph.root()].into_iter().chain(graph.descendants(graph.root()));
    let facts = nodes.filter_map(|node| {
        let (entity, position) = (graph.entity(node)?, graph.world_pose(node)?.pos.into());
        let (name, instance_id) = (entity.name().map(Into::into), entity.instance_id().into());
        Some(EntityFacts { name, instance_id, position })
    });
    facts.collect()
}

fn model_facts(mesh: &MeshAsset, posed: &Posed) -> ModelFacts {
    let bounds = mesh.tight_bounds(posed);
    let clips =
        mesh.clips.iter().map(|it| ClipFacts { name: it.name.clone(), duration: it.duration });
    ModelFacts {
        triangles: mesh.triangles(),
        bounds: Corners { min: bounds.min.into(), max: bounds.max.into() },
        clips: clips.collect(),
    }
}

fn summary(manifest: &Manifest, name: &str) -> Option<String> {
    if let Some(map) = manifest.tiled_map(name) {
        let kineo_core::Bounds2d { min, max } = map.bounds();
        let layers = counted(map.layers().len() as u64, "layer");
        let objects = counted(map.objects().count() as u64, "object");
        return Some(format!(
            "a map of {} × {}, {layers}, {objects}",
            max.x - min.x,
            max.y - min.y
        ));
    }
    if let Some(art) = manifest.aseprite(name) {
        let [.., width, height] = art.region(0).to_array();
        let frames = counted(art.frame_count().into(), "frame");
        let tags = counted(art.tags().len() as u64, "tag");
        return Some(format!("a sprite of {width} × {height}, {frames}, {tags}"));
    }
    match Format::of(name) {
        Format::Ldtk | Format::TiledWorld => manifest.map_world(name).map(|_| {
            let worlds = manifest.map_worlds(name);
            let maps = || worlds.iter().flat_map(|world| world.maps());
            let objects = maps().map(|map| map.objects().count() as u64).sum();
            let (worlds, maps) = (worlds.len() as u64, maps().count() as u64);
            [counted(worlds, "world"), counted(maps, "map"), counted(objects, "object")].join(", ")
        }),
        Format::Image => {
            manifest.image(name).map(|it| it.size()).map(|(w, h)| format!("an image of {w} × {h}"))
        }
        Format::Scene => None,
        Format::Font => manifest.error(name).is_none().then(|| "a font".into()),
        Format::Shader => manifest.error(name).is_none().then(|| "a shader".into()),
        Format::BakedLight => manifest.error(name).is_none().then(|| "baked light".into()),
        Format::Sound => {
            manifest.sound(name).map(|it| format!("a sound of {:.2} s", it.duration()))
        }
        Format::Data => {
            manifest.bytes(name).map(|it| format!("data, {}", counted(it.len() as u64, "byte")))
        }
        Format::Tileset => manifest
            .tileset(name)
            .map(|it| format!("a tileset, {}", counted(it.len().into(), "tile"))),
        Format::Model | Format::TiledMap | Format::Aseprite => None,
    }
}
