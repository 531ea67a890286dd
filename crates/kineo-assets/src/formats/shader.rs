//! Checks a game's WGSL against the contract, alone, so that an error is told by its own line.

use kineo_platform::jobs;
use naga::valid::{Capabilities, ValidationFlags, Validator};

use crate::fault::{Fault, Result};

/// The contract's one version so far. A shader may name it in a first line of `// kineo 1`.
const VERSION: &str = "1";

/// naga recurses as deep as expressions are long, and so needs a large stack and a limit.
const MOST_BYTES: usize = 256 << 10;
const STACK: usize = 512 << 20;

/// Each function that a shader may define, with what stands in for it if it does not.
const FUNCTIONS: [(&str, &str); 2] = [
    ("surface", "fn surface(point: Point, base: Surface) -> Surface { return base; }"),
    ("displace", "fn displace(point: Point) -> vec3f { return vec3f(); }"),
];

/// Calls both functions as the renderer will, each from its own stage.
const CALLS: &str = "
@vertex fn kineo_vertex() -> @builtin(position) vec4f { let offset: vec3f = displace(Point()); return vec4f(offset, 1.0); }
@fragment fn kineo_fragment() { let changed: Surface = surface(Point(), Surface()); }
";

/// A shader that has been checked.
#[derive(Debug)]
pub struct ShaderFile {
    /// The asset that it came from, for messages.
    pub name: String,
    /// Its WGSL, with both of the contract's functions and neither of its structs.
    pub source: String,
    /// Whether it has a `displace` of its own.
    pub displaces: bool,
    /// Whether it takes derivatives.
    pub derives: bool,
    /// Whether it may discard.
    pub discards: bool,
    /// Whether it reads or sets a surface's alpha.
    pub uses_alpha: bool,
}

impl ShaderFile {
    /// The structs that shaders are given.
    pub const CONTRACT: &str = include_str!("shader.wgsl");

    /// The WGSL of a surface that has no shader.
    pub fn plain() -> String {
        FUNCTIONS.map(|(_, default)| default).join("\n")
    }

    /// The WGSL of a surface whose shader cannot be had: magenta, also in the dark.
    pub fn fallback() -> String {
        let surface = "fn surface(point: Point, base: Surface) -> Surface {
            return Surface(vec3f(), 1.0, base.normal, 1.0, 1.0, vec3f(1.0, 0.0, 1.0), 1.0);
        }";
        [surface, FUNCTIONS[1].1].join("\n")
    }
}

pub(crate) fn check(name: &str, text: &str) -> Result<ShaderFile> {
    if text.len() > MOST_BYTES {
        return Err(Fault::new(
            kineo_core::AssetErrorKind::TooLarge,
            "a shader may be 256 KiB at most",
        ));
    }
    let first_line = text.lines().next().unwrap_or_default().trim();
    let version = first_line.strip_prefix("// kineo ").filter(|rest| rest.parse::<u32>().is_ok());
    if let Some(version) = version.filter(|version| *version != VERSION) {
        return Err(Fault::unsupported(format!(
            "line 1: it is written for version {version} of the contract, and only {VERSION} is known; update kineo"
        )));
    }
    jobs::with_stack(STACK, || compile(name, text))
        .map_err(|error| Fault::unsupported(format!("it cannot be checked: {error}")))?
        .unwrap_or_else(|| Err(Fault::malformed("the WGSL compiler gave up on it")))
}

fn compile(name: &str, text: &str) -> Result<ShaderFile> {
    // The game's text comes first, so a place in the whole is a place in its file.
    let fault = |whole: &str, span: Option<naga::Span>, cause: String| match span
        .map(|span| span.location(whole))
    {
        Some(place) if place.offset as usize <= text.len() => Fault::malformed(cause)
            .at(format_args!("line {}, column {}", place.line_number, place.line_position)),
        _ => Fault::malformed(cause).at(format_args!("line {}", text.lines().count().max(1))),
    };
    let parse = |whole: &str| {
        naga::front::wgsl::parse_str(whole).map_err(|error| {
            fault(whole, error.labels().next().map(|(span, _)| span), error.message().into())
        })
    };

    let alone = [text, ShaderFile::CONTRACT].join("\n");
    let module = parse(&alone)?;
    let outside = module
        .global_variables
        .iter()
        .find(|(_, global)| global.space != naga::AddressSpace::Private);
    if outside.is_some() || !module.overrides.is_empty() || !module.entry_points.is_empty() {
        let span = outside.map(|(global, _)| module.global_variables.get_span(global));
        return Err(fault(&alone, span, "a shader has no bindings, overrides or entry points of its own; pass values in point.params".into()));
    }
    let find = |wanted: &str| {
        module
            .functions
            .iter()
            .find(|(_, function)| function.name.as_deref() == Some(wanted))
            .map(|(handle, _)| handle)
    };
    let defined = FUNCTIONS.map(|(name, _)| find(name));
    let form = |default: &str| default.split(" {").next().unwrap_or_default().to_owned();
    if defined == [None; 2] {
        return Err(fault(
            &alone,
            None,
            format!("expected `{}` or `{}`", form(FUNCTIONS[0].1), form(FUNCTIONS[1].1)),
        ));
    }

    let names = module.functions.iter().filter_map(|(_, function)| function.name.as_deref());
    let uncalled: Vec<_> = names.filter(|name| text.matches(name).count() == 1).collect();
    for (wanted, _) in FUNCTIONS.into_iter().filter(|(name, _)| find(name).is_none()) {
        if let Some(name) = kineo_core::asset::suggest::nearest(wanted, uncalled.iter().copied()) {
            let span = find(name).map(|function| module.functions.get_span(function));
            return Err(fault(&alone, span, format!("nothing calls `{name}`; is it `{wanted}`?")));
        }
    }

    let missing = FUNCTIONS
        .iter()
        .zip(defined)
        .filter(|(_, defined)| defined.is_none())
        .map(|((_, default), _)| *default);
    let source = [text].into_iter().chain(missing).collect::<Vec<_>>().join("\n");
    let validate = |whole: &str| {
        Validator::new(ValidationFlags::all(), Capabilities::empty())
            .validate(&parse(whole)?)
            .map(drop)
            .map_err(|error| {
                let causes = std::iter::successors(
                    Some(error.as_inner() as &dyn std::error::Error),
                    |cause| cause.source(),
                );
                let causes: Vec<_> = causes.map(ToString::to_string).collect();
                fault(whole, error.spans().last().map(|(span, _)| *span), causes.join(": "))
            })
    };
    validate(&alone)?;
    validate(&[&source, ShaderFile::CONTRACT, CALLS].join("\n")).map_err(|_| {
        let span = defined.into_iter().flatten().next().map(|function| module.functions.get_span(function));
        let (surface, displace) = (form(FUNCTIONS[0].1), form(FUNCTIONS[1].1));
        fault(&alone, span, format!("the functions must be `{surface}` and `{displace}`, and only the first may discard or take derivatives"))
    })?;
    let code = || text.lines().filter_map(|line| line.split("//").next());
    let says = |word: &str| code().any(|line| line.contains(word));
    Ok(ShaderFile {
        name: name.into(),
        source,
        displaces: defined[1].is_some(),
        derives: ["dpdx", "dpdy", "fwidth"].into_iter().any(says),
        discards: says("discard"),
        uses_alpha: says(".alpha"),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    const SURFACE: &str = "fn surface(point: Point, base: Surface) -> Surface {";

    #[test]
    fn either_function_is_enough() {
        assert!(!check("a", &format!("// kineo 1\n{SURFACE} return base; }}")).unwrap().displaces);
        assert!(
            check("a", "fn displace(p: Point) -> vec3f { return p.normal * sin(p.time); }")
                .unwrap()
                .displaces
        );
    }

    #[test]
    fn an_error_names_its_line_and_cause() {
        for (text, expected) in [
            (
                format!("\n{SURFACE}\n    return bass;\n}}"),
                "line 3, column 12: no definition in scope for identifier: `bass`",
            ),
            (
                format!("{SURFACE}\r\n    let a = 1\r\n    return base;\r\n}}"),
                "line 3, column 5: expected `;`",
            ),
            (format!("{SURFACE}\n    return view.eye;\n}}"), "line 2, column 12: no definition"),
            (format!("{SURFACE}\n    return point.uv;\n}}"), "line 2"),
            (format!("{SURFACE}\n    return base;\n"), "line 2"),
            (
                "\n\nfn surface(a: f32) -> f32 { return a; }".into(),
                "line 3, column 1: the functions must be",
            ),
            (
                "fn displace(p: Point) -> vec3f { return dpdx(p.normal); }".into(),
                "line 1, column 1: the functions must be",
            ),
            (
                "@group(0) @binding(0) var<uniform> a: f32;".into(),
                "line 1, column 23: a shader has no bindings",
            ),
            (
                format!("{SURFACE} return base; }}\nfn displase() {{}}"),
                "line 2, column 1: nothing calls",
            ),
            ("fn other() {}".into(), "line 1: expected `fn surface("),
            ("// kineo 2\n".into(), "line 1: it is written for version 2"),
        ] {
            let cause = check("a", &text).unwrap_err().cause;
            assert!(cause.starts_with(expected), "{cause}");
        }
    }
}
