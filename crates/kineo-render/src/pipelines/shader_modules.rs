//! The engine's WGSL joined to a game's, and the pipelines that are made from each.

use std::hash::Hash;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Poll, ready};

use foldhash::HashMap;
use kineo_assets::{Derived, ShaderFile};
use kineo_core::Warnings;
use kineo_platform::jobs;

use crate::gpu::Gpu;

/// What tells the pipelines of one shader apart.
pub trait PipelineKey: Copy + Eq + Hash {
    /// The names that `#ifdef` finds when its module is compiled.
    fn defines(&self) -> Vec<&'static str> {
        Vec::new()
    }
}

/// The engine's side of one kind of shader.
#[derive(Clone, Copy)]
pub struct Engine {
    /// `CUSTOM` is defined beside a game's shader, and `CENTROID` beside one that takes no
    /// derivatives.
    pub files: &'static [&'static str],
    /// The functions that version 2 of the contract promises.
    pub scene: &'static str,
}

/// The engine's WGSL with one game's functions, or with none.
struct Program<Key> {
    /// The engine's side, and the contract.
    engine: String,
    functions: String,
    defines: &'static [&'static str],
    /// By the defines of the keys.
    modules: HashMap<Vec<&'static str>, wgpu::ShaderModule>,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
    /// Of those pipelines that the GPU has yet to accept or refuse.
    verdicts: HashMap<Key, Verdict>,
}

type Verdict = Pin<Box<dyn Future<Output = Option<wgpu::Error>> + Send>>;

impl<Key: PipelineKey> Program<Key> {
    fn of_shader(engine: Engine, shader: &ShaderFile) -> Self {
        let mut program = Program::new(engine, Some(&shader.source), shader.derives);
        if shader.version > 1 {
            // A browser would refuse a `textureSample` under an `if`, which all else accepts.
            let lenient = "diagnostic(off, derivative_uniformity);\n";
            program.engine =
                [lenient, &program.engine, ShaderFile::CONTRACT_2, engine.scene].concat();
        }
        program
    }

    /// `functions` are a game's `surface` and `displace`, and `derives` whether they take derivatives.
    fn new(engine: Engine, functions: Option<&str>, derives: bool) -> Self {
        Program {
            engine: engine.files.concat() + ShaderFile::CONTRACT,
            functions: rename_clashes(engine.files, functions.unwrap_or_default()),
            defines: match functions {
                None => &[],
                Some(_) if derives => &["CUSTOM"],
                Some(_) => &["CUSTOM", "CENTROID"],
            },
            modules: HashMap::default(),
            pipelines: HashMap::default(),
            verdicts: HashMap::default(),
        }
    }

    fn pipeline(
        &mut self,
        gpu: &Gpu,
        key: Key,
        build: impl FnOnce(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        let create = || {
            build(self.modules.entry(key.defines()).or_insert_with_key(|defines| {
                let own = preprocess(&self.engine, &[self.defines, defines].concat());
                gpu.shader("surface", &[&own, &self.functions])
            }))
        };
        self.pipelines.entry(key).or_insert_with(create).clone()
    }

    /// The same, once the GPU has accepted it. A browser answers a frame or more later.
    fn checked_pipeline(
        &mut self,
        gpu: &Gpu,
        key: Key,
        build: impl FnOnce(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
    ) -> Poll<Result<wgpu::RenderPipeline, wgpu::Error>> {
        if !self.pipelines.contains_key(&key) {
            let [outer, inner] = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
                .map(|filter| gpu.device.push_error_scope(filter));
            self.pipeline(gpu, key, build);
            let (internal, invalid) = (inner.pop(), outer.pop());
            self.verdicts.insert(key, Box::pin(async { invalid.await.or(internal.await) }));
        }
        if let Some(verdict) = self.verdicts.get_mut(&key) {
            let fault = ready!(jobs::resolve(verdict.as_mut()));
            self.verdicts.remove(&key);
            fault.map_or(Ok(()), Err)?;
        }
        Poll::Ready(Ok(self.pipelines[&key].clone()))
    }
}

/// One of the engine's shaders: alone, and with each of a game's. All is made on first use.
pub struct Programs<Key> {
    engine: Engine,
    plain: Option<Program<Key>>,
    fallback: Option<Program<Key>>,
    /// `None` for a shader that the GPU has refused.
    custom: Derived<ShaderFile, Option<Program<Key>>>,
    /// Set when a pipeline is given in the place of one that the GPU has yet to accept.
    pub has_stood_in: bool,
}

impl<Key: PipelineKey> Programs<Key> {
    pub fn new(engine: Engine) -> Self {
        Programs {
            engine,
            plain: None,
            fallback: None,
            custom: Derived::default(),
            has_stood_in: false,
        }
    }

    /// Frees those of shaders that have been unloaded.
    pub fn sweep(&mut self) {
        self.custom.sweep();
    }

    /// `shader` is `None` if the game names none, and `Some(None)` if that is not loaded.
    pub fn get(
        &mut self,
        gpu: &Gpu,
        shader: Option<Option<&Arc<ShaderFile>>>,
        key: Key,
        mut build: impl FnMut(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
        warnings: &mut Warnings,
    ) -> wgpu::RenderPipeline {
        let custom = match shader {
            Some(Some(shader)) => self.custom(gpu, shader, key, &mut build, warnings),
            Some(None) => Poll::Ready(None),
            None => Poll::Pending,
        };
        self.has_stood_in |= shader.is_some() && custom.is_pending();
        let program = |functions: Option<&str>| Program::new(self.engine, functions, false);
        let stand_in = match custom {
            Poll::Ready(Some(pipeline)) => return pipeline,
            Poll::Ready(None) => {
                self.fallback.get_or_insert_with(|| program(Some(&ShaderFile::fallback())))
            }
            Poll::Pending => self.plain.get_or_insert_with(|| program(None)),
        };
        stand_in.pipeline(gpu, key, build)
    }

    /// The pipeline with a game's shader, or `None` if the GPU refuses it.
    pub fn custom(
        &mut self,
        gpu: &Gpu,
        shader: &Arc<ShaderFile>,
        key: Key,
        build: impl FnOnce(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
        warnings: &mut Warnings,
    ) -> Poll<Option<wgpu::RenderPipeline>> {
        let custom = self.custom.get(shader, || Some(Program::of_shader(self.engine, shader)));
        let Some(program) = custom else { return Poll::Ready(None) };
        let checked = ready!(program.checked_pipeline(gpu, key, build));
        if let Err(fault) = &checked {
            *custom = None;
            let cause = kineo_core::scene::id::hash_name(&shader.name);
            warnings.warn("shader-refused", cause, || {
                format!("{}: the GPU cannot run it: {fault}", shader.name)
            });
        }
        Poll::Ready(checked.ok())
    }
}

/// Keeps the lines between `#ifdef NAME` and `#endif` only if `defines` has that name, and those
/// after an `#else` only if not. It is for what
/// an override cannot switch off, such as a binding or a struct's field. A game's WGSL is left alone.
pub fn preprocess(source: &str, defines: &[&str]) -> String {
    let (mut kept, mut open_blocks) = (String::new(), Vec::new());
    for line in source.lines() {
        if let Some(name) = line.strip_prefix("#ifdef ") {
            open_blocks.push(defines.contains(&name));
        } else if line == "#else" {
            open_blocks.last_mut().into_iter().for_each(|is_kept| *is_kept ^= true);
        } else if line == "#endif" {
            open_blocks.pop();
        } else if !open_blocks.contains(&false) {
            kept.extend([line, "\n"]);
        }
    }
    kept
}

/// A game's WGSL, with each word changed that the engine's side declares: those names are no
/// part of the contract, so a shader is free to use them for its own things.
pub fn rename_clashes(engine: &[&str], functions: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let declared = engine
        .iter()
        .flat_map(|file| file.lines())
        .filter(|line| !line.starts_with([' ', '/']))
        .filter_map(|line| {
            let mut words = line.split(|letter| !is_word(letter)).filter(|word| !word.is_empty());
            words.find(|word| ["fn", "struct", "const", "override", "var"].contains(word))?;
            words.find(|word| !["uniform", "storage", "private"].contains(word))
        });
    let declared: foldhash::HashSet<&str> = declared.collect();
    let pieces = functions.split_inclusive(|letter| !is_word(letter));
    pieces
        .flat_map(|piece| {
            [
                if declared.contains(piece.trim_end_matches(|letter| !is_word(letter))) {
                    "game_"
                } else {
                    ""
                },
                piece,
            ]
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_is_kept_if_all_the_blocks_around_it_are_defined() {
        let source = "a\n#ifdef X\nb\n#ifdef Y\nc\n#else\nn\n#endif\r\nd\n#endif\ne";
        assert_eq!(preprocess(source, &["Y"]), "a\ne\n");
        assert_eq!(preprocess(source, &["X"]), "a\nb\nn\nd\ne\n");
        assert_eq!(preprocess(source, &["X", "Y"]), "a\nb\nc\nd\ne\n");
    }
}
