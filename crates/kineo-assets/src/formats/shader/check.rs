//! Checks a game's WGSL against the contract, and finds what it reads.

use kineo_core::AssetErrorKind;
use kineo_core::asset::suggest::nearest;
use kineo_platform::jobs;
use naga::valid::{Capabilities, FunctionInfo, ModuleInfo, ValidationFlags, Validator};
use naga::{Module, Span};

use super::{DISPLACE, EFFECT, Function, SURFACE, ShaderFile, ShaderInputs};
use crate::fault::{Fault, Result};

const LATEST_VERSION: u32 = 2;
const STAND_INS: &str = include_str!("stand_ins.wgsl");

/// naga recurses as deep as expressions are long, and so needs a large stack and a limit.
const MOST_BYTES: usize = 256 << 10;
const STACK: usize = 512 << 20;

/// With the engine's own, these are the 16 textures that WebGPU promises a shader.
const MOST_TEXTURES: u32 = 4;

pub(crate) fn check(name: &str, text: &str) -> Result<ShaderFile> {
    if text.len() > MOST_BYTES {
        return Err(Fault::new(AssetErrorKind::TooLarge, "a shader may be 256 KiB at most"));
    }
    let mut lines = (1..).zip(text.lines().map(str::trim));
    let (number, first_line) = lines.find(|(_, line)| !line.is_empty()).unwrap_or((1, ""));
    let version = first_line.strip_prefix("// kineo ").and_then(|rest| rest.parse().ok());
    let version = version.unwrap_or(1);
    if !(1..=LATEST_VERSION).contains(&version) {
        return Err(Fault::unsupported(format!(
            "line {number}: it is written for version {version} of the contract, and the latest that is known is {LATEST_VERSION}; update kineo"
        )));
    }
    let compile = || {
        Compiler { text, version }.compile(name).map_err(|fault| {
            let latest = Compiler { text, version: LATEST_VERSION };
            if version == LATEST_VERSION || latest.compile(name).is_err() {
                return fault;
            }
            let advice = format!("make `// kineo {LATEST_VERSION}` the shader's first line");
            Fault { cause: format!("{}; {advice}", fault.cause), ..fault }
        })
    };
    jobs::with_stack(STACK, compile)
        .map_err(|error| Fault::unsupported(format!("it cannot be checked: {error}")))?
        .unwrap_or_else(|| Err(Fault::malformed("the WGSL compiler gave up on it")))
}

#[derive(Clone, Copy)]
struct Compiler<'a> {
    text: &'a str,
    version: u32,
}

impl Compiler<'_> {
    fn compile(self, name: &str) -> Result<ShaderFile> {
        let alone = self.with_contract(self.text);
        let module = self.parse(&alone)?;
        self.check_declarations(&module)?;
        self.validate(&alone)?;

        let is_defined = |function: &Function| place_of(&module, function.name).is_some();
        let missing = self.functions().iter().filter(|it| !is_defined(it)).map(|it| it.default);
        let source = [self.text].into_iter().chain(missing).collect::<Vec<_>>().join("\n");
        let (mut material_inputs, mut effect_inputs) = Default::default();
        for function in self.functions().iter().filter(|it| is_defined(it)) {
            let inputs = if function.name == EFFECT.name {
                &mut effect_inputs
            } else {
                &mut material_inputs
            };
            self.check_call(&source, function, inputs)
                .map_err(|cause| self.fault(place_of(&module, function.name), cause))?;
        }

        let code = || self.text.lines().filter_map(|line| line.split("//").next());
        let says = |word: &str| code().any(|line| line.contains(word));
        let derivatives = ["dpdx", "dpdy", "fwidth", "textureSample(", "textureSampleBias"];
        Ok(ShaderFile {
            name: name.into(),
            version: self.version,
            source,
            is_material: is_defined(&SURFACE) || is_defined(&DISPLACE),
            is_effect: self.version > 1 && is_defined(&EFFECT),
            displaces: is_defined(&DISPLACE),
            derives: derivatives.into_iter().any(says),
            discards: says("discard"),
            uses_alpha: says(".alpha"),
            material_inputs,
            effect_inputs,
        })
    }

    fn functions(self) -> &'static [Function] {
        if self.version == 1 { &[SURFACE, DISPLACE] } else { &[SURFACE, DISPLACE, EFFECT] }
    }

    /// The game's text comes first, so a place in the whole is a place in its file.
    fn with_contract(self, source: &str) -> String {
        let later: &[&str] =
            if self.version == 1 { &[] } else { &[ShaderFile::CONTRACT_2, STAND_INS] };
        [&[source, ShaderFile::CONTRACT], later].concat().join("\n")
    }

    fn is_own(self, span: Span) -> bool {
        span.to_range().is_some_and(|range| range.start <= self.text.len())
    }

    fn fault(self, span: Option<Span>, cause: impl Into<String>) -> Fault {
        let fault = Fault::malformed(cause);
        match span.filter(|span| self.is_own(*span)).and_then(|span| span.to_range()) {
            Some(range) => {
                let place = Span::from(range.start..range.start).location(self.text);
                fault.at(format_args!("line {}, column {}", place.line_number, place.line_position))
            }
            None => fault.at(format_args!("line {}", self.text.lines().count().max(1))),
        }
    }

    fn parse(self, whole: &str) -> Result<Module> {
        naga::front::wgsl::parse_str(whole).map_err(|error| {
            let own = error.labels().map(|(span, _)| span).find(|span| self.is_own(*span));
            self.fault(own, error.message())
        })
    }

    fn validate(self, whole: &str) -> Result<(Module, ModuleInfo)> {
        let module = self.parse(whole)?;
        let mut validator = Validator::new(ValidationFlags::all(), Capabilities::empty());
        let info = validator.validate(&module).map_err(|error| {
            let first = error.as_inner() as &dyn std::error::Error;
            let causes = std::iter::successors(Some(first), |cause| cause.source());
            let causes: Vec<_> = causes.map(ToString::to_string).collect();
            self.fault(error.spans().last().map(|(span, _)| *span), causes.join(": "))
        })?;
        Ok((module, info))
    }

    fn check_declarations(self, module: &Module) -> Result<()> {
        let globals = &module.global_variables;
        let bound = globals.iter().filter(|(_, it)| it.space != naga::AddressSpace::Private);
        let own = bound.map(|(it, _)| globals.get_span(it)).find(|span| self.is_own(*span));
        if own.is_some() || !module.overrides.is_empty() || !module.entry_points.is_empty() {
            let cause = "a shader has no bindings, overrides or entry points of its own; pass \
                values in point.params, and images in texture_0 to texture_3";
            return Err(self.fault(own, cause));
        }
        let absent = || self.functions().iter().filter(|it| place_of(module, it.name).is_none());
        if absent().count() == self.functions().len() {
            let forms: Vec<_> = self.functions().iter().map(form).collect();
            return Err(self.fault(None, format!("expected `{}`", forms.join("` or `"))));
        }
        let own =
            module.functions.iter().filter(|(it, _)| self.is_own(module.functions.get_span(*it)));
        let names = own.filter_map(|(_, function)| function.name.as_deref());
        let uncalled: Vec<_> = names.filter(|name| self.text.matches(name).count() == 1).collect();
        for Function { name: wanted, .. } in absent() {
            if let Some(name) = nearest(wanted, uncalled.iter().copied()) {
                let cause = format!("nothing calls `{name}`; is it `{wanted}`?");
                return Err(self.fault(place_of(module, name), cause));
            }
        }
        Ok(())
    }

    /// Checks that the renderer can call `function`, and adds what that reads to `inputs`.
    fn check_call(
        self,
        source: &str,
        function: &Function,
        inputs: &mut ShaderInputs,
    ) -> std::result::Result<(), String> {
        let is_vertex = function.name == DISPLACE.name;
        let (module, info) = self
            .validate(&[&self.with_contract(source), function.call].join("\n"))
            .map_err(|_| {
                let limits = ", and it cannot discard, or take derivatives as textureSample does";
                format!(
                    "the function must be `{}`{}",
                    form(function),
                    if is_vertex { limits } else { "" }
                )
            })?;
        let mut reads_scene = false;
        for global in used_globals(&module, info.get_entry_point(0)).filter(|_| self.version > 1) {
            match (&global.binding, global.name.as_deref()) {
                (Some(at), _) => inputs.bindings |= 1 << (at.binding - ShaderInputs::FIRST_BINDING),
                (_, Some("kineo_normal")) if function.name != EFFECT.name => {
                    return Err("only `effect` may call scene_normal".into());
                }
                (_, Some("kineo_color")) => (inputs.color, reads_scene) = (true, true),
                (_, Some("kineo_depth" | "kineo_normal")) => {
                    (inputs.depth, reads_scene) = (true, true)
                }
                _ => {}
            }
        }
        if is_vertex && reads_scene {
            return Err("`displace` cannot read the scene's colour or depth".into());
        }
        if (inputs.bindings & 0xff).count_ones() > MOST_TEXTURES {
            return Err(format!(
                "a shader may read {MOST_TEXTURES} textures at most, and an image counts twice if it is read as a texture and as data"
            ));
        }
        Ok(())
    }
}

fn form(function: &Function) -> &'static str {
    function.default.split(" {").next().unwrap_or_default()
}

fn place_of(module: &Module, name: &str) -> Option<Span> {
    let found = module.functions.iter().find(|(_, it)| it.name.as_deref() == Some(name));
    found.map(|(handle, _)| module.functions.get_span(handle))
}

fn used_globals<'a>(
    module: &'a Module,
    entry: &'a FunctionInfo,
) -> impl Iterator<Item = &'a naga::GlobalVariable> {
    let all = module.global_variables.iter();
    all.filter(|(handle, _)| !entry[*handle].is_empty()).map(|(_, global)| global)
}
