//! What a subcommand is pointed at: a file as an asset of some Source, and a moment of its clips.

use std::path::{Component, Path, PathBuf};

use kineo_assets::{ClipData, Format, Source};
use kineo_core::{Animation, AsepriteTag};

/// The `--assets` flag.
#[derive(clap::Args)]
pub struct AssetsFlag {
    /// The game's assets folder or zip, which no reference may leave. Files are then given by
    /// their paths or by their names in it
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

impl AssetsFlag {
    /// Opens the folder or zip, if one was given.
    pub fn open(&self) -> Result<Assets, String> {
        let open = |root: &PathBuf| Source::open(root).map(|source| (source, root.clone()));
        Ok(Assets(self.assets.as_ref().map(open).transpose()?))
    }
}

/// Where files are loaded from.
pub struct Assets(Option<(Source, PathBuf)>);

impl Assets {
    /// Whether `--assets` was given.
    pub fn is_given(&self) -> bool {
        self.0.is_some()
    }

    /// The Source to load `file` from, and its name there. Without `--assets` that is the file's
    /// own folder, which its references may leave. The file need not exist: a Load will say so.
    pub fn locate(&self, file: &Path) -> Result<(Source, String), String> {
        let Some((source, root)) = &self.0 else {
            let is_scene = Format::of(&file.to_string_lossy()) == Format::Scene;
            if let Some((root, inside)) = home_of(file).filter(|_| is_scene) {
                // Tristeon finds images by their `.meta` files, which a loose folder does not list.
                let listed = root.join("settings.tristeon").is_file();
                let source = if listed { Source::open(&root)? } else { Source::loose(&root) };
                return Ok((source, name_of(&inside, file)?));
            }
            let name = name_of(Path::new(file.file_name().unwrap_or_default()), file)?;
            return Ok((Source::loose(file.parent().unwrap_or(Path::new("."))), name));
        };
        let name = match within(root, file) {
            Some(inside) if file.exists() || !root.join(file).exists() => name_of(&inside, file)?,
            _ if file.is_absolute()
                || (root.is_dir() && file.exists() && !root.join(file).exists()) =>
            {
                let (file, root) = (file.display(), root.display());
                return Err(format!("{file}: it is not in the assets folder, {root}"));
            }
            _ => name_of(file, file)?,
        };
        Ok((source.clone(), name))
    }

    /// As `locate`, but a model gets the name by which a scene file at `scene` will find it.
    pub fn locate_for(&self, file: &Path, scene: &Path) -> Result<(Source, String), String> {
        let beside_scene = || {
            let folder = std::path::absolute(scene).ok()?.parent()?.to_owned();
            within(&folder, file).filter(|_| scene != Path::new("-")).map(|inside| (folder, inside))
        };
        let is_loose_model =
            !self.is_given() && Format::of(&file.to_string_lossy()) == Format::Model;
        match home_of(file).or_else(beside_scene).filter(|_| is_loose_model) {
            Some((root, inside)) => Ok((Source::loose(&root), name_of(&inside, file)?)),
            None => self.locate(file),
        }
    }
}

/// A scene file names its assets from the top of its game's folder. This is the nearest one around
/// a file that is called `assets` or holds a Tristeon project, and the file's path from there.
fn home_of(file: &Path) -> Option<(PathBuf, PathBuf)> {
    let is_home = |it: &&Path| it.ends_with("assets") || it.join("settings.tristeon").is_file();
    let real = file.canonicalize().ok()?;
    let home = real.ancestors().skip(1).find(is_home)?;
    Some((home.into(), within(home, file)?))
}

/// `path` from `root`, if it is inside it. Its last part is left as it was typed, so that a wrong
/// letter case or a link is for the Source to judge.
fn within(root: &Path, path: &Path) -> Option<PathBuf> {
    let path = std::path::absolute(path).ok()?;
    let real = match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => folder.canonicalize().ok()?.join(name),
        _ => path.canonicalize().ok()?,
    };
    Some(real.strip_prefix(root.canonicalize().ok()?).ok()?.into())
}

/// A relative path as an asset's name.
fn name_of(path: &Path, given: &Path) -> Result<String, String> {
    let parts = path.components().filter(|&part| part != Component::CurDir);
    let parts: Option<Vec<&str>> = parts.map(|part| part.as_os_str().to_str()).collect();
    let unnamable = || format!("{}: an asset's name must be Unicode; rename it", given.display());
    Ok(parts.ok_or_else(unnamable)?.join("/"))
}

/// The `--clip` and `--time` flags.
#[derive(clap::Args)]
pub struct PoseFlags {
    /// Pose a model by this clip, or a sprite by this tag: its index from 0, or its name [default with --time: 0]
    #[arg(long, value_name = "INDEX-OR-NAME")]
    clip: Option<String>,
    /// How far into the clip; past its end the last key holds [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = seconds, allow_negative_numbers = true)]
    pub time: Option<f32>,
}

impl PoseFlags {
    /// The chosen one of a model's `clips`, or `None` if neither flag was given. A number is an
    /// index if the model has that many clips, and otherwise a name.
    pub fn clip<'a>(&self, clips: &'a [ClipData]) -> Result<Option<&'a ClipData>, String> {
        let Some(wanted) = self.clip.as_deref().or(self.time.map(|_| "0")) else { return Ok(None) };
        let names = Vec::from_iter(clips.iter().map(|clip| clip.name.as_str()));
        find_clip(wanted, &names).map(|index| clips.get(index))
    }

    /// The index of the chosen one of an Aseprite file's `tags`, if one was chosen.
    pub fn tag(&self, tags: &[AsepriteTag]) -> Result<Option<usize>, String> {
        let names = Vec::from_iter(tags.iter().map(|tag| tag.name.as_str()));
        self.clip.as_deref().map(|wanted| find_clip(wanted, &names)).transpose()
    }

    /// The chosen clip at the chosen time, or the rest pose.
    pub fn animation(&self, clips: &[ClipData]) -> Result<Animation, String> {
        let at_time = |clip: &ClipData| Animation::new(clip.id, self.time.unwrap_or(0.0));
        Ok(self.clip(clips)?.map(at_time).unwrap_or_default())
    }
}

fn find_clip(wanted: &str, names: &[&str]) -> Result<usize, String> {
    let by_index = wanted.parse().ok().filter(|&index| index < names.len());
    by_index.or_else(|| names.iter().position(|name| *name == wanted)).ok_or_else(|| {
        let listed = names.iter().enumerate().map(|(at, name)| format!("{at} {name:?}"));
        let listed =
            if names.is_empty() { "none".into() } else { Vec::from_iter(listed).join(", ") };
        format!("there is no clip {wanted:?}; it has {listed}")
    })
}

fn seconds(text: &str) -> Result<f32, String> {
    let seconds = text.parse().ok().filter(|seconds: &f32| seconds.is_finite());
    seconds.ok_or_else(|| "expected a number of seconds, such as 1.5".into())
}
