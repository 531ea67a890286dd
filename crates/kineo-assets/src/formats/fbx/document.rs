//! The file's objects, their properties and connections, and its units and axes.

use std::collections::BTreeMap;

use foldhash::HashMap;
use glam::{DAffine3, DMat3, DVec3};

use super::record::Record;
use crate::fault::{Fault, Result};
use crate::formats::map_files::excerpt;

/// The id of the scene, to which the outermost models are connected.
pub const ROOT: i64 = 0;

/// Each a record of a name, two words for its type, flags, and its values.
pub type Properties<'a> = BTreeMap<&'a str, &'a Record>;
const FIRST_VALUE: usize = 4;

/// The other end of a connection, and the parent's property that it goes to, if any.
type Links<'a> = HashMap<i64, Vec<(i64, &'a str)>>;

pub struct Document<'a> {
    /// In the file's order.
    ids: Vec<i64>,
    objects: HashMap<i64, (&'a Record, Properties<'a>)>,
    /// By class.
    defaults: BTreeMap<&'a str, Properties<'a>>,
    children: Links<'a>,
    parents: Links<'a>,
    pub is_from_blender: bool,
    /// What every length is multiplied by, and what then places the outermost models.
    pub unit: f64,
    pub space: DAffine3,
    pub frames_a_second: f64,
}

#[derive(Clone, Copy)]
pub struct Object<'a> {
    pub id: i64,
    pub record: &'a Record,
    pub own: &'a Properties<'a>,
    document: &'a Document<'a>,
}

fn properties(record: Option<&Record>) -> Properties<'_> {
    let list = record.and_then(|record| record.child("Properties70"));
    list.iter().flat_map(|list| &list.children).map(|it| (it.text(0), it)).collect()
}

impl<'a> Document<'a> {
    pub fn new(root: &'a Record) -> Result<Document<'a>> {
        let missing =
            |name| Fault::malformed(format!("it has no {name}, so it is not a whole FBX file"));
        let [objects, links] =
            ["Objects", "Connections"].map(|it| root.child(it).ok_or_else(|| missing(it)));
        let objects =
            objects?.children.iter().filter_map(|record| Some((record.whole(0)?, record)));
        let (mut children, mut parents) = (Links::default(), Links::default());
        for link in links?.children.iter().filter(|link| matches!(link.text(0), "OO" | "OP")) {
            let Some((child, parent)) = link.whole(1).zip(link.whole(2)) else { continue };
            children.entry(parent).or_default().push((child, link.text(3)));
            parents.entry(child).or_default().push((parent, link.text(3)));
        }
        let classes = root.child("Definitions").into_iter().flat_map(|it| it.all("ObjectType"));
        let creator = root.child("FBXHeaderExtension").map_or("", |header| header.word("Creator"));
        let is_from_blender = creator.starts_with("Blender");

        let settings = properties(root.child("GlobalSettings"));
        let setting = |name: &str| settings.get(name).and_then(|it| it.real(FIRST_VALUE));
        let metres =
            setting("UnitScaleFactor").filter(|it| it.is_normal() && *it > 0.0).unwrap_or(1.0)
                / 100.0;
        // Blender keeps its meshes in metres, and scales the outermost objects to the file's unit.
        let (unit, scale) = if is_from_blender { (1.0, metres) } else { (metres, 1.0) };
        let axis = |name: &str, usual: usize| {
            let sign = setting(&format!("{name}AxisSign")).map_or(1.0, f64::signum);
            DVec3::AXES[setting(&format!("{name}Axis")).map_or(usual, |it| (it as usize).min(2))]
                * sign
        };
        let axes = DMat3::from_cols(axis("Coord", 0), axis("Up", 1), axis("Front", 2)).transpose();
        let axes = if axes.determinant().abs() == 1.0 { axes } else { DMat3::IDENTITY };
        Ok(Document {
            ids: objects.clone().map(|(id, _)| id).collect(),
            objects: objects.map(|(id, record)| (id, (record, properties(Some(record))))).collect(),
            defaults: classes
                .map(|it| (it.text(0), properties(it.child("PropertyTemplate"))))
                .collect(),
            children,
            parents,
            is_from_blender,
            unit,
            space: DAffine3::from_mat3(axes * scale),
            frames_a_second: frame_rate(setting("TimeMode"), setting("CustomFrameRate")),
        })
    }

    pub fn object(&'a self, id: i64) -> Option<Object<'a>> {
        self.objects.get(&id).map(|(record, own)| Object { id, record, own, document: self })
    }

    pub fn all(&'a self, class: &'a str) -> impl Iterator<Item = Object<'a>> {
        self.ids.iter().filter_map(|&id| self.object(id)).filter(move |it| it.record.name == class)
    }

    fn linked(
        &'a self,
        links: Option<&'a Vec<(i64, &'a str)>>,
        class: &'a str,
    ) -> impl Iterator<Item = (Object<'a>, &'a str)> {
        let objects = links
            .into_iter()
            .flatten()
            .filter_map(|&(id, property)| Some((self.object(id)?, property)));
        objects.filter(move |(it, _)| it.record.name == class)
    }

    /// The objects of a class that are connected to one, each with the property that it drives.
    pub fn inputs(
        &'a self,
        id: i64,
        class: &'a str,
    ) -> impl Iterator<Item = (Object<'a>, &'a str)> {
        self.linked(self.children.get(&id), class)
    }
}

fn frame_rate(mode: Option<f64>, custom: Option<f64>) -> f64 {
    const NTSC: f64 = 1000.0 / 1001.0;
    let custom = custom.filter(|rate| (1.0..=1000.0).contains(rate)).unwrap_or(30.0);
    let rates = [
        30.,
        120.,
        100.,
        60.,
        50.,
        48.,
        30.,
        30.,
        30. * NTSC,
        30. * NTSC,
        25.,
        24.,
        1000.,
        24. * NTSC,
        custom,
        96.,
        72.,
        60. * NTSC,
    ];
    mode.and_then(|mode| rates.get(mode as usize).copied()).unwrap_or(30.0)
}

impl<'a> Object<'a> {
    pub fn name(self) -> &'a str {
        let whole = self.record.text(1);
        let binary = whole.split_once("\0\x01").map(|(name, _class)| name);
        binary.or(whole.split_once("::").map(|(_class, name)| name)).unwrap_or(whole)
    }

    /// What it is within its class, such as `Mesh` or `Skin`.
    pub fn kind(self) -> &'a str {
        self.record.text(2)
    }

    /// How a message names it.
    pub fn place(self) -> String {
        format!("{} {}", self.record.name, excerpt(self.name()))
    }

    fn property(self, name: &str) -> Option<&'a Record> {
        let usual = || self.document.defaults.get(self.record.name.as_str())?.get(name);
        self.own.get(name).or_else(usual).copied()
    }

    pub fn number(self, name: &str) -> Option<f64> {
        self.property(name)?.real(FIRST_VALUE)
    }

    pub fn text(self, name: &str) -> &'a str {
        self.property(name).map_or("", |it| it.text(FIRST_VALUE))
    }

    pub fn vector(self, name: &str) -> Option<DVec3> {
        let [x, y, z] = [0, 1, 2].map(|at| self.property(name)?.real(FIRST_VALUE + at));
        Some(DVec3::new(x?, y?, z?))
    }

    /// The properties that the artist added, as JSON.
    pub fn extras(self) -> Option<String> {
        let added = self.own.iter().filter(|(_, it)| it.text(3).contains('U'));
        let value =
            |it: &Record| match (it.text(1).to_ascii_lowercase().as_str(), it.real(FIRST_VALUE)) {
                (_, None) => serde_json::json!(it.text(FIRST_VALUE)),
                _ if it.values.len() > FIRST_VALUE + 1 => {
                    (FIRST_VALUE..it.values.len()).map(|at| it.real(at)).collect()
                }
                ("bool", Some(number)) => (number != 0.0).into(),
                ("int" | "integer" | "enum", Some(number)) => (number as i64).into(),
                (_, Some(number)) => number.into(),
            };
        let extras =
            serde_json::Map::from_iter(added.map(|(name, it)| (name.to_string(), value(it))));
        (!extras.is_empty()).then(|| serde_json::Value::Object(extras).to_string())
    }

    pub fn inputs(self, class: &'a str) -> impl Iterator<Item = (Object<'a>, &'a str)> {
        self.document.inputs(self.id, class)
    }

    pub fn children(self, class: &'a str) -> impl Iterator<Item = Object<'a>> {
        self.inputs(class).map(|(child, _)| child)
    }

    /// What it is connected to, each with the property that it drives there.
    pub fn outputs(self, class: &'a str) -> impl Iterator<Item = (Object<'a>, &'a str)> {
        self.document.linked(self.document.parents.get(&self.id), class)
    }
}
