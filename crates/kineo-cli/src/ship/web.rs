//! Makes a static site of a game's WebAssembly module and its assets.
//!
//! The page and its scripts come from the game's own copy of the engine. Every address in the page
//! holds a checksum, so that no cache mixes two builds.

use std::fs;
use std::io::Cursor;
use std::path::Path;

use image::ImageFormat;
use kineo_assets::Format;
use kineo_assets::icon::Icon;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Serialize;
use serde_json::json;
use wasm_bindgen_cli_support::Bindgen;

use super::package::{Content, Files};
use crate::cargo::Package;

/// itch.io takes 1,000 files in all. Past this many, small assets are joined.
const MOST_DOWNLOADS: usize = 900;

/// Its other limits: on a file's bytes, on all the bytes, and on a path's length.
const ITCH_LIMITS: (usize, usize, usize) = (200_000_000, 500_000_000, 240);

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

/// A game's code, ready for a page.
pub struct Program {
    name: String,
    module: Vec<u8>,
    bindings: String,
    page: String,
    scripts: Vec<(String, Vec<u8>)>,
    /// Those of the game's own crates, which the bindings import by these paths.
    snippets: Vec<(String, String)>,
}

impl Program {
    /// `module` is as the compiler made it, and `packages` has the engine's.
    pub fn new(
        name: &str,
        module: &Path,
        packages: &[Package],
        is_stripped: bool,
    ) -> Result<Program, String> {
        let mut bindgen = Bindgen::new();
        bindgen.input_path(module).out_name("game").omit_default_module_path(true);
        bindgen.remove_producers_section(true);
        let mut output = bindgen.web(true).and_then(Bindgen::generate_output).map_err(|error| {
            format!(
                "{}: its bindings cannot be made. If this command is of another release than the \
                 game's kineo, install that one's. {error:#}",
                module.display()
            )
        })?;
        let mut snippets = Vec::from_iter(output.local_modules().clone());
        for (folder, inline) in output.snippets() {
            let named =
                |(at, text): (usize, &String)| (format!("{folder}/inline{at}.js"), text.clone());
            snippets.extend(inline.iter().enumerate().map(named));
        }

        snippets.sort();

        let host = packages.iter().find(|package| package.name == "kineo-host");
        let web = host.ok_or("the game does not use kineo's `host` feature")?.folder().join("web");
        let read = || -> std::io::Result<_> {
            let mut scripts = Vec::new();
            for entry in fs::read_dir(&web)? {
                let name = entry?.file_name().to_string_lossy().into_owned();
                if name.ends_with(".js") {
                    scripts.push((name.clone(), fs::read(web.join(name))?));
                }
            }
            scripts.sort();
            Ok((fs::read_to_string(web.join("index.html"))?, scripts))
        };
        let (page, scripts) = read().map_err(|error| format!("{}: {error}", web.display()))?;
        let (bindings, mut module) = (output.js().into(), output.wasm_mut().emit_wasm());
        if is_stripped {
            module =
                super::order::by_name(&module).map_err(|error| format!("{name}.wasm: {error}"))?;
        }
        Ok(Program { name: name.into(), module, bindings, page, scripts, snippets })
    }
}

#[derive(Serialize)]
struct Download {
    url: String,
    size: usize,
}

fn add(files: &mut Files, name: String, bytes: Vec<u8>) -> Download {
    let url = format!("{}?v={:08x}", utf8_percent_encode(&name, ESCAPED), crc32fast::hash(&bytes));
    let download = Download { url, size: bytes.len() };
    files.insert(name, Content::Bytes(bytes));
    download
}

/// Cuts a list of sizes into at most `most` runs, which are joined only as far as it takes.
fn runs(sizes: &[usize], most: usize) -> Vec<usize> {
    let cut = |largest: usize| {
        let mut runs = Vec::<(usize, usize)>::new();
        for &size in sizes {
            match runs.last_mut().filter(|(_, bytes)| bytes + size < largest) {
                Some((count, bytes)) => (*count, *bytes) = (*count + 1, *bytes + size),
                None => runs.push((1, size)),
            }
        }
        Vec::from_iter(runs.into_iter().map(|(count, _)| count))
    };
    let largest = std::iter::successors(Some(0), |size| Some(size * 2 + 1024));
    largest.map(cut).find(|runs| runs.len() <= most).expect("a large enough run takes them all")
}

/// Adds the page and the program to a game's own `files`, whose assets are in `assets/`.
/// `changes` is the address at which a development server tells of new builds.
pub fn site(
    mut files: Files,
    program: &Program,
    icon: Option<&Icon>,
    changes: Option<&str>,
) -> Result<Files, String> {
    let mut own = Vec::new();
    for (path, content) in files.extract_if(.., |path, _| path.starts_with("assets/")) {
        own.push((path, content.read()?.into_owned()));
    }
    let has_sounds = own.iter().any(|(path, _)| Format::of(path) == Format::Sound);
    let runs = runs(&Vec::from_iter(own.iter().map(|(_, bytes)| bytes.len())), MOST_DOWNLOADS);
    let (mut own, mut downloads, mut assets) = (own.into_iter(), Vec::new(), Vec::new());
    for (index, count) in runs.into_iter().enumerate() {
        let (mut name, mut joined) = (format!("bundles/{index}.bin"), Vec::new());
        for (path, bytes) in own.by_ref().take(count) {
            assets.push(json!([path["assets/".len()..], [index, joined.len(), bytes.len()]]));
            joined.extend(bytes);
            // Hosts keep hidden files back.
            if count == 1 && !path.contains("/.") && path.len() <= ITCH_LIMITS.2 {
                name = path;
            }
        }
        downloads.push(add(&mut files, name, joined));
    }

    let sum = crc32fast::hash(&Vec::from_iter(program.scripts.iter().flat_map(|it| it.1.clone())));
    let scripts = format!("page-{sum:08x}");
    for (name, bytes) in &program.scripts {
        add(&mut files, format!("{scripts}/{name}"), bytes.clone());
    }
    let sum = crc32fast::hash(&Vec::from_iter(program.snippets.iter().flat_map(|it| it.1.bytes())));
    let snippets = format!("snippets-{sum:08x}/");
    for (path, text) in &program.snippets {
        add(&mut files, format!("{snippets}{path}"), text.clone().into());
    }
    let bindings = program.bindings.replace("./snippets/", &format!("./{snippets}"));
    let icon = icon.map(|icon| {
        let mut png = Cursor::new(Vec::new());
        icon.square(192).write_to(&mut png, ImageFormat::Png).expect("memory can be written");
        add(&mut files, "favicon.png".into(), png.into_inner()).url
    });
    let contents = json!({
        "program": program.name,
        "bindings": add(&mut files, format!("{}.js", program.name), bindings.into()).url,
        "module": add(&mut files, format!("{}.wasm", program.name), program.module.clone()),
        "icon": icon,
        "hasSounds": has_sounds,
        "downloads": downloads,
        "assets": assets,
        "changes": changes,
    });
    let page = (program.page)
        .replace("{{scripts}}", &scripts)
        .replace("{{icon}}", icon.as_deref().unwrap_or("data:,"))
        .replace("{{title}}", &program.name.replace('&', "&amp;").replace('<', "&lt;"))
        // No name can then end the script element that holds it.
        .replace("{{contents}}", &contents.to_string().replace('<', "\\u003c"));
    files.insert("index.html".into(), Content::Bytes(page.into()));
    Ok(files)
}

/// Why itch.io would refuse a site, if it would.
pub fn too_large_for_itch(files: &Files) -> Option<String> {
    let sizes = files.iter().map(|(name, content)| (name, content.read().map_or(0, |it| it.len())));
    let (largest, _) = sizes.clone().find(|(_, size)| *size > ITCH_LIMITS.0).unzip();
    let is_too_large = sizes.map(|(_, size)| size).sum::<usize>() > ITCH_LIMITS.1;
    let all = is_too_large.then(|| "the files are over 500 MB together".into());
    largest.map(|name| format!("{name} is over 200 MB")).or(all)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn site_of(assets: impl Iterator<Item = (String, Vec<u8>)>) -> (Files, String) {
        let page = "<title>{{title}}</title><script>{{contents}}</script>".into();
        let (module, bindings, scripts, snippets) = Default::default();
        let program = Program { name: "a<b".into(), module, bindings, page, scripts, snippets };
        let assets = assets.map(|(name, bytes)| (format!("assets/{name}"), Content::Bytes(bytes)));
        let files = site(assets.collect(), &program, None, None).unwrap();
        let page = String::from_utf8(files["index.html"].read().unwrap().into()).unwrap();
        (files, page)
    }

    #[test]
    fn every_asset_is_found_where_the_page_says_in_few_enough_files() {
        for count in [3, 5000] {
            let asset =
                |at: usize| (format!("é #{at}?%.txt"), at.to_string().repeat(at % 90).into_bytes());
            let (files, page) = site_of((0..count).map(asset));
            assert!(files.len() <= 1000 && files.contains_key("assets/é #1?%.txt") == (count == 3));
            let json = page.split_once("<script>").unwrap().1.trim_end_matches("</script>");
            let contents: serde_json::Value = serde_json::from_str(json).unwrap();
            let places: Vec<(String, [usize; 3])> =
                serde_json::from_value(contents["assets"].clone()).unwrap();
            let mut found =
                Vec::from_iter(places.into_iter().map(|(name, [index, start, length])| {
                    let url = contents["downloads"][index]["url"].as_str().unwrap();
                    let path =
                        percent_encoding::percent_decode_str(url.split(['?', '#']).next().unwrap());
                    (
                        name,
                        files[&*path.decode_utf8_lossy()].read().unwrap()[start..][..length]
                            .to_vec(),
                    )
                }));
            let mut given = Vec::from_iter((0..count).map(asset));
            found.sort();
            given.sort();
            assert!(found == given);
        }
    }

    #[test]
    fn no_name_is_markup_in_the_page() {
        let (_, page) = site_of([("</script><!--{{title}}".into(), vec![])].into_iter());
        assert_eq!(page.matches('<').count(), 4, "{page}");
        assert!(page.contains("a&lt;b") && page.contains("{{title}}"));
    }
}
