//! Turns one asset into plain data, with the decoder that its name calls for.

use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};

use foldhash::HashMap;
use kineo_core::Image;
use kineo_core::asset::manifest::{Contents, Entry, image_info};
use kineo_core::asset::{is_aseprite, split_layer};
use kineo_core::game::command::Origin;

use crate::fault::{Fault, Flaws, Result};
use crate::formats::font::FontFile;
use crate::formats::image_file::Picture;
use crate::formats::readers::{Reader, built};
use crate::formats::shader::ShaderFile;
use crate::formats::sound::SoundFile;
use crate::formats::unsupported::Foreign;
use crate::formats::{aseprite, font, ldtk, map_files, model, scene_file, shader, text, tiled};
use crate::formats::{baked_light, bitmap_font, fluent, lut};
use crate::library::suggest;
use crate::mesh::MeshAsset;
use crate::mesh::info::describe;
use crate::mesh::{builtin, procedural};
use crate::source::{Source, path};
use crate::texture::{Encoding, Texture};

/// What a file is loaded as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// `.gltf`, `.glb`, `.fbx` and `.obj`.
    Model,
    /// `.png`, `.jpg`, `.jpeg`, `.webp`, `.bmp`, `.tga`, `.hdr`, `.ktx2`, `.basis` and `.cube`.
    Image,
    /// `.ttf`, `.otf`, `.ttc` and `.fnt`.
    Font,
    /// `.wgsl`.
    Shader,
    /// `.tmx` and `.tmj`. A `.json` file that holds a Tiled map is loaded as one too.
    TiledMap,
    /// `.tsx` and `.tsj`.
    Tileset,
    /// `.world`.
    TiledWorld,
    /// `.ldtk`.
    Ldtk,
    /// `.aseprite` and `.ase`, or a layer of one. A `.json` file that holds a sheet is loaded as one
    /// too.
    Aseprite,
    /// `.wav`, `.ogg`, `.opus`, `.flac` and `.mp3`.
    Sound,
    /// `.scene`. A `.json` file that holds a scene is loaded as one too.
    Scene,
    /// `.light`.
    BakedLight,
    /// Any other file.
    Data,
}

impl Format {
    /// The format of a file of this name, by its extension in any letter case.
    pub fn of(name: &str) -> Format {
        match extension(name).as_str() {
            _ if kineo_core::asset::is_model(name) => Format::Model,
            _ if is_aseprite(split_layer(name).0) => Format::Aseprite,
            "png" | "jpg" | "jpeg" | "webp" | "bmp" | "tga" | "hdr" | "ktx2" | "basis" | "cube" => {
                Format::Image
            }
            "ttf" | "otf" | "ttc" | "fnt" => Format::Font,
            "light" => Format::BakedLight,
            "wgsl" => Format::Shader,
            "tmx" | "tmj" => Format::TiledMap,
            "tsx" | "tsj" => Format::Tileset,
            "wav" | "ogg" | "opus" | "flac" | "mp3" => Format::Sound,
            "world" => Format::TiledWorld,
            "ldtk" => Format::Ldtk,
            "scene" => Format::Scene,
            _ => Format::Data,
        }
    }

    /// Whether a file of this name is a scene file, or might be.
    pub(crate) fn may_be_scene(name: &str) -> bool {
        Format::of(name) == Format::Scene || extension(name) == "json"
    }
}

/// In lower case.
pub(crate) fn extension(name: &str) -> String {
    name.rsplit_once('.').map_or("", |(_, extension)| extension).to_ascii_lowercase()
}

/// Whether a data file of this name is surely meant as text.
fn is_text(name: &str) -> bool {
    ["csv", "ini", "json", "md", "ron", "toml", "tsv", "txt", "xml", "yaml", "yml"]
        .contains(&extension(name).as_str())
}

/// What a game gets of a file that it reads as data.
pub(crate) fn contents(bytes: Vec<u8>) -> Contents {
    let text = text::decode(&bytes).ok().map(|text| text.replace("\r\n", "\n").into());
    (bytes.into(), text)
}

pub(crate) enum Content {
    Mesh(Arc<MeshAsset>),
    Image(Arc<Texture>),
    Font(Arc<FontFile>),
    Shader(Arc<ShaderFile>),
    Light(Arc<crate::LightProbes>),
    /// The images of a map, a tileset or an Aseprite file.
    Tiles(map_files::Images),
    Sound(Arc<SoundFile>),
    /// The names of the assets that a scene file needs.
    Scene(Vec<String>),
    /// The Manifest's entry holds it all.
    Data,
}

pub(crate) struct Decoded {
    pub content: Content,
    pub entry: Entry,
    pub flaws: Flaws,
}

/// What all the threads that decode share.
#[derive(Clone)]
pub(crate) struct Decoder {
    pub source: Source,
    fallback_image: Arc<OnceLock<Arc<Texture>>>,
    textures: Arc<Mutex<HashMap<(String, Encoding), TextureSlot>>>,
    pub projects: Arc<tiled::Projects>,
}

/// A texture as it is stored, and what is known of its file. It is locked while the texture is
/// decoded, so that others who want it wait instead of repeating that.
type TextureSlot = Arc<Mutex<(Weak<Texture>, ImageFile)>>;

#[derive(Clone, Copy, Default)]
pub(crate) struct ImageFile {
    sum: u32,
    /// Whether its EXIF data says to turn or mirror it.
    pub is_askew: bool,
    is_animated: bool,
}

/// Locks what a panic cannot leave half changed.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Decoder {
    pub fn new(source: Source) -> Decoder {
        let (fallback_image, textures, projects) = Default::default();
        Decoder { source, fallback_image, textures, projects }
    }

    /// One that shares all with this, and whose Source notes the files that it reads.
    pub fn noting(&self) -> Decoder {
        Decoder { source: self.source.noting(), ..self.clone() }
    }

    pub fn fallback_image(&self) -> &Arc<Texture> {
        self.fallback_image.get_or_init(|| Arc::new(builtin::fallback_image()))
    }

    pub fn decode(&self, name: &str, origin: &Origin) -> Result<Decoded> {
        if name.starts_with("kineo:") {
            return Err(suggest::built_in(name));
        }
        let decoded = |content, entry| Decoded { content, entry, flaws: Flaws::default() };
        let image = |texture: Arc<Texture>| {
            let entry = Entry::Image(image_info(Image::named(name), texture.size));
            decoded(Content::Image(texture), entry)
        };
        let shader = |text: &str| {
            if Reader::Shader.is_missing() {
                return Err(Reader::Shader.refusal());
            }
            Ok(decoded(Content::Shader(Arc::new(shader::check(name, text)?)), Entry::Shader))
        };
        let path = match origin {
            Origin::Mesh(data) => {
                let mesh = procedural::mesh(data)?;
                let entry = Entry::Mesh(describe(name, &mesh));
                return Ok(decoded(Content::Mesh(Arc::new(mesh)), entry));
            }
            Origin::Animated(lenders) => return model::load(self, name, lenders),
            Origin::Image(data) => return Ok(image(Arc::new(procedural::image(name, data)?))),
            Origin::Target(width, height) => {
                return Ok(image(Arc::new(procedural::target(name, (*width, *height))?)));
            }
            Origin::Shader(text) => return shader(text),
            Origin::Letters(letters, width, height) => {
                let page = self.texture(&path::normal(name)?, Encoding::Srgb)?;
                let font = bitmap_font::of_sheet(name, page, letters, (*width, *height))?;
                return Ok(decoded(Content::Font(Arc::new(font)), Entry::Font));
            }
            Origin::File => path::normal(name)?,
        };
        Ok(match Format::of(name) {
            Format::Image if extension(name) == "cube" => {
                let bytes = self.source.read(&path)?;
                let table = lut::decode(name, &text::decode(&bytes).map_err(Fault::malformed)?)?;
                let entry = Entry::Bitmap(image_info(Image::named(name), table.size), bytes.into());
                decoded(Content::Image(Arc::new(table)), entry)
            }
            Format::Image => {
                let (texture, file) = self.image(&path, Encoding::Srgb, true)?;
                let mut decoded = image(texture);
                if file.is_animated {
                    let what = "only its first frame is read; export it as a PNG sprite sheet";
                    decoded.flaws.mended.push(format!("it is animated, and {what}"));
                }
                if let (Entry::Image(info), "bmp" | "tga" | "ktx2" | "basis") =
                    (&decoded.entry, extension(name).as_str())
                {
                    decoded.entry = Entry::Bitmap(*info, self.source.read(&path)?.into());
                }
                decoded
            }
            Format::Font if bitmap_font::is_bmfont(name) => {
                if Reader::BitmapFont.is_missing() {
                    return Err(Reader::BitmapFont.refusal());
                }
                decoded(Content::Font(Arc::new(bitmap_font::load(self, name, &path)?)), Entry::Font)
            }
            Format::Font => {
                let (font, mended) = font::decode(name, self.source.read(&path)?)?;
                let flaws = Flaws { mended, ..Flaws::default() };
                Decoded { flaws, ..decoded(Content::Font(Arc::new(font)), Entry::Font) }
            }
            Format::Shader => {
                shader(&text::decode(&self.source.read(&path)?).map_err(Fault::malformed)?)?
            }
            Format::BakedLight => {
                let probes = baked_light::decode(&self.source.read(&path)?)?;
                decoded(Content::Light(Arc::new(probes)), Entry::BakedLight)
            }
            Format::Sound if Reader::Sound.is_missing() => return Err(Reader::Sound.refusal()),
            Format::Sound => built!("sound", {
                use kineo_core::{Sound, audio::sound::sound_info};
                let (file, flaws) = crate::formats::sound::decode(self.source.read(&path)?)?;
                let duration = (file.length as f64 / f64::from(file.rate)) as f32;
                let entry = Entry::Sound(sound_info(Sound::named(name), duration));
                Decoded { flaws, ..decoded(Content::Sound(Arc::new(file)), entry) }
            }),
            Format::TiledMap | Format::Tileset if Reader::Tiled.is_missing() => {
                return Err(Reader::Tiled.refusal());
            }
            Format::Scene if Reader::Scene.is_missing() => return Err(Reader::Scene.refusal()),
            Format::Aseprite if Reader::Aseprite.is_missing() => {
                return Err(Reader::Aseprite.refusal());
            }
            Format::TiledWorld if Reader::World.is_missing() => return Err(Reader::World.refusal()),
            Format::Ldtk if Reader::Ldtk.is_missing() => return Err(Reader::Ldtk.refusal()),
            Format::Aseprite => aseprite::load(self, name)?,
            Format::Ldtk => ldtk::load(self, &path)?,
            Format::TiledWorld => tiled::world(self, &path)?,
            Format::Model => model::load(self, name, &[])?,
            Format::TiledMap => tiled::map(self, &path, &self.source.read(&path)?)?,
            Format::Tileset => tiled::tileset(self, &path)?,
            Format::Scene => scene_file::load(&self.source, name, &path, self.source.read(&path)?)?,
            Format::Data
                if !Reader::Fluent.is_missing() && kineo_core::text::fluent::is_fluent(name) =>
            {
                fluent::load(self.source.read(&path)?)?
            }
            Format::Data => {
                let bytes = self.source.read(&path)?;
                let binary = |letter: char| letter.is_ascii_control() && !letter.is_whitespace();
                let text = text::decode(&bytes);
                let flaw = text.as_ref().err().filter(|_| is_text(name)).map(ToString::to_string);
                let flaw = font::web_font(&bytes).or(flaw);
                let mended =
                    Vec::from_iter(flaw.map(|it| format!("it is loaded as bytes alone: {it}")));
                let text = text.ok().filter(|text| !text.contains(binary));
                let is_json = extension(name) == "json";
                if is_json
                    && !Reader::Aseprite.is_missing()
                    && text.as_deref().is_some_and(aseprite::is_sheet)
                {
                    return aseprite::load_sheet(self, name, &path, bytes);
                }
                if !Reader::Tiled.is_missing() && tiled::is_project(name) {
                    tiled::check_project(&path, &bytes)?;
                }
                if is_json
                    && !Reader::Tiled.is_missing()
                    && text.as_deref().is_some_and(tiled::is_map)
                {
                    return tiled::map(self, &path, &bytes);
                }
                if is_json
                    && !Reader::Scene.is_missing()
                    && text.as_deref().is_some_and(scene_file::is_scene)
                {
                    return scene_file::load(&self.source, name, &path, bytes);
                }
                let text = text.map(|text| text.replace("\r\n", "\n").into());
                let flaws = Flaws { mended, ..Flaws::default() };
                Decoded { content: Content::Data, entry: Entry::Data(bytes.into(), text), flaws }
            }
        })
    }

    /// The image file at `path`, as it is stored.
    pub fn texture(&self, path: &str, encoding: Encoding) -> Result<Arc<Texture>> {
        self.image(path, encoding, false).map(|(texture, _)| texture)
    }

    /// The image file at `path`, as it is stored or else `upright`. All who hold it the same way
    /// up at the same time share one copy.
    pub fn image(
        &self,
        path: &str,
        encoding: Encoding,
        upright: bool,
    ) -> Result<(Arc<Texture>, ImageFile)> {
        let slot = lock(&self.textures).entry((path.into(), encoding)).or_default().clone();
        // Nothing below may fork jobs: a thread that waits there takes up other work, which might
        // want this very lock.
        let mut slot = lock(&slot);
        if let Some(texture) = slot.0.upgrade().filter(|_| !(upright && slot.1.is_askew)) {
            self.source.note(path, Some(slot.1.sum));
            return Ok((texture, slot.1));
        }
        let (bytes, sum) = self.source.read_with_sum(path)?;
        if is_aseprite(path) {
            if Reader::Aseprite.is_missing() {
                return Err(Reader::Aseprite.refusal());
            }
            let texture = Arc::new(aseprite::first_frame(&bytes, path, encoding)?);
            *slot = (Arc::downgrade(&texture), ImageFile { sum, ..ImageFile::default() });
            return Ok((texture, slot.1));
        }
        let named = |fault| Foreign::of(path).map_or(fault, Foreign::fault);
        let mut picture = Picture::open(&bytes).map_err(named)?;
        let file =
            ImageFile { sum, is_askew: picture.is_askew(), is_animated: picture.is_animated };
        if upright && file.is_askew {
            return Ok((Arc::new(picture.upright().decode(path, encoding)?), file));
        }
        let texture = Arc::new(picture.decode(path, encoding)?);
        *slot = (Arc::downgrade(&texture), file);
        Ok((texture, file))
    }

    /// Has the next to ask for a file's texture decode it again.
    pub fn forget(&self, changed: &str) {
        lock(&self.textures).retain(|(path, _), _| path != changed);
    }

    /// Forgets the textures that nothing holds or is decoding.
    pub fn sweep(&self) {
        lock(&self.textures)
            .retain(|_, slot| Arc::strong_count(slot) > 1 || lock(slot).0.strong_count() > 0);
    }
}
