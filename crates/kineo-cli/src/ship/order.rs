//! Puts a WebAssembly module's functions in the order of their names, and drops the names.
//!
//! Copies of one generic function then lie side by side, within the 32 KiB that gzip looks back. That
//! makes the download about 5% smaller.

use std::convert::Infallible;

use wasm_encoder::reencode::{Error, Reencode};
use wasm_encoder::{CodeSection, FunctionSection, Module};
use wasmparser::{
    CodeSectionReader, CustomSectionReader, FunctionSectionReader, KnownCustom, Name, Parser,
    Payload, TypeRef,
};

struct Order {
    /// How many functions are imported. They come first, and keep their indices.
    imported: u32,
    /// The old place of each of the others, and the new place of each.
    sources: Vec<usize>,
    places: Vec<u32>,
}

pub fn by_name(module: &[u8]) -> Result<Vec<u8>, Error> {
    let (mut imported, mut functions) = (0, Vec::new());
    for payload in Parser::new(0).parse_all(module) {
        match payload? {
            Payload::ImportSection(imports) => {
                for import in imports.into_imports() {
                    imported += u32::from(matches!(import?.ty, TypeRef::Func(_)));
                }
            }
            Payload::CodeSectionEntry(body) => functions.push(("", body.as_bytes())),
            Payload::CustomSection(section) => {
                for (index, name) in function_names(&section) {
                    let own =
                        index.checked_sub(imported).and_then(|at| functions.get_mut(at as usize));
                    // A hash ends the name of each copy.
                    own.into_iter()
                        .for_each(|it| it.0 = name.rsplit_once("::h").map_or(name, |it| it.0));
                }
            }
            _ => {}
        }
    }
    let mut sources = Vec::from_iter(0..functions.len());
    sources.sort_by_key(|at| functions[*at]);
    let mut places = vec![0; sources.len()];
    (0..).zip(&sources).for_each(|(place, source)| places[*source] = place);
    let mut ordered = Module::new();
    Order { imported, sources, places }.parse_core_module(&mut ordered, Parser::new(0), module)?;
    Ok(ordered.finish())
}

fn function_names<'a>(section: &CustomSectionReader<'a>) -> Vec<(u32, &'a str)> {
    let KnownCustom::Name(names) = section.as_known() else { return Vec::new() };
    let maps = names
        .flatten()
        .filter_map(|it| if let Name::Function(map) = it { Some(map) } else { None });
    maps.flatten().flatten().map(|it| (it.index, it.name)).collect()
}

impl Reencode for Order {
    type Error = Infallible;

    fn function_index(&mut self, index: u32) -> Result<u32, Error> {
        Ok(index
            .checked_sub(self.imported)
            .map_or(index, |own| self.imported + self.places[own as usize]))
    }

    fn parse_function_section(
        &mut self,
        out: &mut FunctionSection,
        section: FunctionSectionReader,
    ) -> Result<(), Error> {
        let types = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.sources.iter().for_each(|at| _ = out.function(types[*at]));
        Ok(())
    }

    fn parse_code_section(
        &mut self,
        out: &mut CodeSection,
        section: CodeSectionReader,
    ) -> Result<(), Error> {
        let bodies = section.into_iter().collect::<Result<Vec<_>, _>>()?;
        self.sources
            .clone()
            .into_iter()
            .try_for_each(|at| self.parse_function_body(out, bodies[at].clone()))
    }

    fn parse_custom_section(
        &mut self,
        _: &mut Module,
        _: CustomSectionReader,
    ) -> Result<(), Error> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use wasm_encoder::{
        EntityType, Function, ImportSection, NameMap, NameSection, TypeSection, ValType,
    };

    use super::*;

    /// After one import, functions that each have a type and call one function.
    fn module(functions: [(u32, u32); 3], names: &[&str]) -> Vec<u8> {
        let (mut types, mut imports) = (TypeSection::new(), ImportSection::new());
        types.ty().function([], []);
        types.ty().function([ValType::I32], []);
        imports.import("page", "log", EntityType::Function(0));
        let (mut declared, mut code, mut map) =
            (FunctionSection::new(), CodeSection::new(), NameMap::new());
        for (kind, callee) in functions {
            let mut body = Function::new([]);
            body.instructions().call(callee).end();
            declared.function(kind);
            code.function(&body);
        }
        let (mut module, mut named) = (Module::new(), NameSection::new());
        module.section(&types).section(&imports).section(&declared).section(&code);
        if !names.is_empty() {
            (0..).zip(names).for_each(|(at, name)| map.append(at, name));
            named.functions(&map);
            module.section(&named);
        }
        module.finish()
    }

    #[test]
    fn functions_keep_their_types_and_their_callees() {
        let given = module([(1, 3), (0, 0), (0, 2)], &["log", "c::h1", "a::h3", "b::h2"]);
        assert_eq!(by_name(&given).unwrap(), module([(0, 0), (0, 1), (1, 2)], &[]));
    }
}
