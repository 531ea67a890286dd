//! Reads the MTL files of an OBJ. Only the images of the materials in use are loaded.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use glam::{Vec2, Vec3};

use super::{numbers, statements};
use crate::fault::Result;
use crate::formats::map_files::{excerpt, excerpt_of_path};
use crate::formats::model::import::Import;
use crate::formats::model::material::{self, Material, Slot};
use crate::mesh::Surface;

#[derive(Default)]
pub struct Materials {
    libraries: BTreeSet<String>,
    /// Whether a library did not load, which explains any material that is missing.
    is_short: bool,
    declared: BTreeMap<String, Declared>,
    made: BTreeMap<Option<String>, Arc<Surface>>,
}

#[derive(Default)]
struct Declared {
    material: Material,
    /// The path of its library.
    from: String,
    /// Each with the rest of its line.
    maps: Vec<(Slot, String)>,
    /// Whether it has `d` and `Pr`, which come before `Tr` and `Ns`.
    has_opacity: bool,
    has_roughness: bool,
}

impl Materials {
    /// `names` is one file, which may have spaces, or several.
    pub fn read_library(&mut self, import: &mut Import, names: &str) {
        let are_several =
            names.split_whitespace().all(|it| it.to_ascii_lowercase().ends_with(".mtl"));
        let names = if are_several {
            names.split_whitespace().collect()
        } else {
            vec![names.trim_matches('"')]
        };
        for name in names {
            if !self.libraries.insert(name.into()) {
                continue;
            }
            let file = import.follow(import.path, name, |path| {
                Ok((path.to_owned(), import.decoder.source.read(path)?))
            });
            if let Err(fault) = file.and_then(|(path, bytes)| self.declare(&path, &bytes)) {
                import.mend(
                    excerpt_of_path(name),
                    format_args!("{}; its materials are grey", fault.cause),
                );
                self.is_short = true;
            }
        }
    }

    fn declare(&mut self, path: &str, bytes: &[u8]) -> Result<()> {
        let mut found: Vec<(String, Declared)> = Vec::new();
        statements(bytes, |keyword, rest| {
            if keyword == "newmtl" {
                found.push((rest.into(), Declared { from: path.into(), ..Declared::default() }));
            }
            found.last_mut().map_or(Ok(()), |(_, it)| it.read(&keyword.to_ascii_lowercase(), rest))
        })?;
        self.declared.extend(found);
        Ok(())
    }

    pub fn surface(&mut self, import: &mut Import, name: Option<&str>) -> Result<Arc<Surface>> {
        let key = name.map(String::from);
        if let Some(made) = self.made.get(&key) {
            return Ok(made.clone());
        }
        let place = format!("material {}", excerpt(name.unwrap_or_default()));
        let declared = name.and_then(|name| self.declared.remove(name));
        // Blender's names for no material.
        let is_meant = name.is_some_and(|name| !["", "None", "(null)"].contains(&name));
        if declared.is_none() && is_meant && !self.libraries.is_empty() && !self.is_short {
            import.mend(&place, "no MTL file has it, so it is grey");
        }
        let Declared { mut material, from, maps, .. } = declared.unwrap_or_default();
        for (slot, line) in maps {
            let (options, file) = Options::split(&line);
            let texture = import.image(&from, file, || None, slot.encoding());
            material.maps[slot as usize] = texture.map(|it| {
                material::map(it, options.scale, options.offset, [options.is_clamped; 2])
            });
            material.normal_scale = options.strength.unwrap_or(material.normal_scale);
        }
        let surface = Arc::new(material.into_surface(import, &place)?);
        Ok(self.made.entry(key).or_insert(surface).clone())
    }
}

impl Declared {
    fn read(&mut self, keyword: &str, rest: &str) -> Result<()> {
        let number = || numbers(rest.trim_start_matches("-halo"), 1).map(|([it], _)| it);
        let color = || {
            numbers(rest, 1).map(
                |(it, count)| if count < 3 { Vec3::splat(it[0]) } else { Vec3::from_array(it) },
            )
        };
        let material = &mut self.material;
        match keyword {
            "kd" => material.color = color()?,
            "ke" => material.emissive = color()?,
            "d" => (material.opacity, self.has_opacity) = (number()?, true),
            "tr" if !self.has_opacity => material.opacity = 1.0 - number()?,
            "pr" => (material.roughness, self.has_roughness) = (number()?, true),
            // As Blender writes it.
            "ns" if !self.has_roughness => {
                material.roughness = 1.0 - (number()?.max(0.0) / 1000.0).sqrt()
            }
            "pm" => material.metallic = number()?,
            _ => self
                .maps
                .extend(slot(keyword).filter(|_| !rest.is_empty()).map(|slot| (slot, rest.into()))),
        }
        Ok(())
    }
}

fn slot(keyword: &str) -> Option<Slot> {
    Some(match keyword {
        "map_kd" => Slot::Color,
        "map_d" => Slot::Opacity,
        "norm" | "bump" | "map_bump" => Slot::Normal,
        "map_ke" => Slot::Emissive,
        "map_pr" => Slot::Roughness,
        "map_pm" => Slot::Metallic,
        _ => return None,
    })
}

/// What stands before an image's name.
struct Options {
    scale: Vec2,
    offset: Vec2,
    strength: Option<f32>,
    is_clamped: bool,
}

impl Options {
    fn split(mut line: &str) -> (Options, &str) {
        let word = |text| {
            str::split_once(text, char::is_whitespace).map(|(word, rest)| (word, rest.trim_start()))
        };
        let mut options =
            Options { scale: Vec2::ONE, offset: Vec2::ZERO, strength: None, is_clamped: false };
        while let Some((option, mut rest)) = word(line).filter(|(it, _)| it.starts_with('-')) {
            // Each has one value, and some have more numbers.
            let mut values = Vec::new();
            while let Some((value, after)) =
                word(rest).filter(|it| values.is_empty() || it.0.parse::<f32>().is_ok())
            {
                values.push(value);
                rest = after;
            }
            let number = |at: usize| values.get(at).and_then(|it| it.parse::<f32>().ok());
            let pair =
                |otherwise: f32| Vec2::from([0, 1].map(|at| number(at).unwrap_or(otherwise)));
            match option {
                "-s" => options.scale = pair(1.0),
                "-o" => options.offset = pair(0.0),
                "-bm" => options.strength = number(0),
                "-clamp" => options.is_clamped = values == ["on"],
                _ => {}
            }
            line = rest;
        }
        (options, line.trim_matches('"'))
    }
}
