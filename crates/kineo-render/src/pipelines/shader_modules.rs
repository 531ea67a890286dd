//! The engine's WGSL joined to a game's, and the pipelines that are made from each.

use std::hash::Hash;
use std::sync::Arc;

use foldhash::HashMap;
use kineo_assets::{Derived, ShaderFile};
use kineo_core::Warnings;

use crate::gpu::Gpu;

struct Program<Key> {
    module: wgpu::ShaderModule,
    pipelines: HashMap<Key, wgpu::RenderPipeline>,
}

impl<Key: Eq + Hash> Program<Key> {
    /// `functions` are a game's `surface` and `displace`, and `derives` whether they take derivatives.
    fn new(gpu: &Gpu, engine: &[&str], functions: Option<&str>, derives: bool) -> Self {
        let (own, kept) = (engine.concat(), kept_apart(engine, functions.unwrap_or_default()));
        let own = if functions.is_some() { own.replace("//custom ", "") } else { own };
        let own =
            if functions.is_some() && !derives { own.replace("//centroid ", "") } else { own };
        let module = gpu.shader("surface", &[&own, ShaderFile::CONTRACT, &kept]);
        Program { module, pipelines: HashMap::default() }
    }

    fn pipeline(
        &mut self,
        key: Key,
        build: impl Fn(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
    ) -> wgpu::RenderPipeline {
        self.pipelines.entry(key).or_insert_with(|| build(&self.module)).clone()
    }
}

/// One of the engine's shaders: alone, and with each of a game's. All is made on first use.
pub struct Programs<Key> {
    engine: &'static [&'static str],
    plain: Option<Program<Key>>,
    fallback: Option<Program<Key>>,
    /// `None` for a shader that the GPU has refused.
    custom: Derived<ShaderFile, Option<Program<Key>>>,
}

impl<Key: Copy + Eq + Hash> Programs<Key> {
    /// The lines of `engine` that start with `//custom` count only beside a game's shader, and
    /// those that start with `//centroid` only beside one that takes no derivatives.
    pub fn new(engine: &'static [&'static str]) -> Self {
        Programs { engine, plain: None, fallback: None, custom: Derived::default() }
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
        build: impl Fn(&wgpu::ShaderModule) -> wgpu::RenderPipeline,
        warnings: &mut Warnings,
    ) -> wgpu::RenderPipeline {
        let program = |functions: Option<&str>| Program::new(gpu, self.engine, functions, false);
        let Some(shader) = shader else {
            return self.plain.get_or_insert_with(|| program(None)).pipeline(key, build);
        };
        if let Some(shader) = shader {
            let scopes = [wgpu::ErrorFilter::Validation, wgpu::ErrorFilter::Internal]
                .map(|filter| gpu.device.push_error_scope(filter));
            let make = || Program::new(gpu, self.engine, Some(&shader.source), shader.derives);
            let custom = self.custom.get(shader, || Some(make()));
            let pipeline = custom.as_mut().map(|custom| custom.pipeline(key, &build));
            let faults: Vec<_> = scopes
                .into_iter()
                .rev()
                .filter_map(|scope| kineo_platform::jobs::wait_for(scope.pop()))
                .collect();
            if let Some(fault) = faults.last() {
                *custom = None;
                let cause = kineo_core::scene::id::hash_name(&shader.name);
                warnings.warn("shader-refused", cause, || {
                    format!("{}: the GPU cannot run it: {fault}", shader.name)
                });
            } else if let Some(pipeline) = pipeline {
                return pipeline;
            }
        }
        self.fallback
            .get_or_insert_with(|| program(Some(&ShaderFile::fallback())))
            .pipeline(key, build)
    }
}

/// A game's WGSL, with each word changed that the engine's side declares: those names are no
/// part of the contract, so a shader is free to use them for its own things.
pub fn kept_apart(engine: &[&str], functions: &str) -> String {
    let is_word = |letter: char| letter.is_alphanumeric() || letter == '_';
    let declared = engine
        .iter()
        .flat_map(|file| file.lines())
        .filter(|line| !line.starts_with([' ', '/']))
        .filter_map(|line| {
            let mut words = line.split(|letter| !is_word(letter)).filter(|word| !word.is_empty());
            words.find(|word| ["fn", "struct", "const", "override", "var"].contains(word))?;
            words.find(|word| !["uniform", "storage"].contains(word))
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
