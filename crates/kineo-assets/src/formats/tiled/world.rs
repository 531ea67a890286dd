//! Reads a `.world` file, and each map that it lists or whose name fits one of its patterns.

use std::collections::BTreeSet;

use glam::{Vec2, vec2};
use kineo_core::asset::manifest::Entry;
use kineo_core::scene2d::tiled::map_world;
use regex_lite::RegexBuilder;
use serde::Deserialize;

use super::files::{Files, excerpt_of_path};
use super::read_map;
use crate::Format;
use crate::fault::{Fault, Result};
use crate::formats::json;
use crate::library::decode::{Decoded, Decoder, contents, extension};
use crate::source::path;

#[derive(Deserialize)]
struct World {
    maps: Option<Vec<Listed>>,
    patterns: Option<Vec<Pattern>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Listed {
    file_name: String,
    #[serde(default)]
    x: i32,
    #[serde(default)]
    y: i32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Pattern {
    regexp: String,
    multiplier_x: Option<i32>,
    multiplier_y: Option<i32>,
    #[serde(default)]
    offset_x: i32,
    #[serde(default)]
    offset_y: i32,
}

pub(crate) fn load(decoder: &Decoder, file: &str) -> Result<Decoded> {
    let bytes = decoder.source.read(file)?;
    let mut places = places(decoder, file, json::read(&bytes, "Tiled")?)?;
    let mut seen = BTreeSet::new();
    places.retain(|(path, _)| seen.insert(path.clone()));

    let mut files = Files::new(decoder, places.first().map_or(file, |(path, _)| path));
    let read = places.iter().map(|(path, pos)| {
        let place = format!("map {}", excerpt_of_path(path));
        let (mended, lost) = (files.flaws.mended.len(), files.flaws.lost.len());
        let map = files.open(path, "map");
        let map = map.and_then(|map| read_map(&mut files, &map, path, Some(pos * vec2(1.0, -1.0))));
        let flaws = &mut files.flaws;
        let told =
            flaws.lost[lost..].iter_mut().map(|it| &mut it.0).chain(&mut flaws.mended[mended..]);
        told.for_each(|text| *text = format!("{place}: {text}"));
        map.map_err(|fault| fault.at(place))
    });
    // Each is tried before any fault counts, so that a browser asks for all their files at once.
    let maps = Vec::from_iter(read).into_iter().collect::<Result<_>>()?;
    Ok(files.finish(Entry::Worlds(vec![map_world(String::new(), maps)], contents(bytes))))
}

/// The path of each map, and its top left corner with +y down.
fn places(decoder: &Decoder, file: &str, world: World) -> Result<Vec<(String, Vec2)>> {
    if world.maps.is_none() && world.patterns.is_none() {
        return Err(Fault::malformed(
            "it is not a Tiled world: it has no \"maps\" or \"patterns\"",
        ));
    }
    let mut places = Vec::new();
    for Listed { file_name, x, y } in world.maps.unwrap_or_default() {
        let place = |fault: Fault| fault.at(format!("map {}", excerpt_of_path(&file_name)));
        places.push((path::beside(file, &file_name).map_err(place)?, vec2(x as f32, y as f32)));
    }
    let patterns = world.patterns.unwrap_or_default();
    let folder = &file[..file.rfind('/').map_or(0, |at| at + 1)];
    let names = if patterns.is_empty() { Vec::new() } else { decoder.source.names() };
    let is_map = |name: &&str| Format::of(name) == Format::TiledMap || extension(name) == "json";
    let beside = names.iter().filter_map(|name| name.strip_prefix(folder));
    let beside = Vec::from_iter(beside.filter(|name| !name.contains('/')).filter(is_map));
    for (index, pattern) in patterns.iter().enumerate() {
        let found =
            pattern.matches(&beside).map_err(|it| it.at(format!("patterns[{index}].regexp")))?;
        places.extend(found.into_iter().map(|(name, pos)| (format!("{folder}{name}"), pos)));
    }
    Ok(places)
}

impl Pattern {
    /// Those of `names` that fit, each with the position that its two numbers give.
    fn matches<'a>(&self, names: &[&'a str]) -> Result<Vec<(&'a str, Vec2)>> {
        let regex = RegexBuilder::new(&self.regexp).size_limit(1 << 16).build();
        let regex = regex.map_err(|error| Fault::malformed(error.to_string()))?;
        if regex.captures_len() != 3 {
            return Err(Fault::malformed("it needs two groups in brackets, for x and y"));
        }
        let step = [self.multiplier_x, self.multiplier_y].map(|it| it.unwrap_or(1) as f32);
        let offset = vec2(self.offset_x as f32, self.offset_y as f32);
        let placed = names.iter().filter_map(|&name| {
            let found = regex.captures(name)?;
            let number = |at| found.get(at).and_then(|it| it.as_str().parse::<i32>().ok());
            let cell = [1, 2].map(|at| number(at).unwrap_or(0) as f32);
            Some((name, Vec2::from(cell) * Vec2::from(step) + offset))
        });
        Ok(placed.collect())
    }
}
