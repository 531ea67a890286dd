//! What `kineo check` found in one file, as JSON or as text.

use std::fmt;

use serde::Serialize;

#[derive(Serialize)]
pub struct Report {
    pub path: String,
    pub ok: bool,
    pub errors: Vec<String>,
    pub warnings: Vec<String>,
    #[serde(flatten)]
    pub model: Option<ModelFacts>,
    /// A scene file's, parents first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub entities: Option<Vec<EntityFacts>>,
    /// What it was loaded as, if not as a model.
    #[serde(skip)]
    pub summary: Option<String>,
}

#[derive(Serialize)]
pub struct ModelFacts {
    pub triangles: u64,
    pub bounds: Corners,
    pub clips: Vec<ClipFacts>,
}

#[derive(Serialize)]
pub struct Corners {
    pub min: [f32; 3],
    pub max: [f32; 3],
}

#[derive(Serialize)]
pub struct ClipFacts {
    pub name: String,
    pub duration: f32,
}

#[derive(Serialize)]
pub struct EntityFacts {
    pub name: Option<String>,
    #[serde(rename = "instanceID")]
    pub instance_id: u64,
    /// In the world.
    pub position: [f32; 3],
}

impl Report {
    pub fn new(path: String, errors: Vec<String>, warnings: Vec<String>) -> Report {
        let (model, entities, summary) = Default::default();
        Report { path, ok: errors.is_empty(), errors, warnings, model, entities, summary }
    }
}

/// `count` and a noun that takes an s in the plural.
pub fn counted(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let verdict = match (self.ok, self.warnings.is_empty()) {
            (false, _) => "FAILED",
            (true, false) => "warned",
            (true, true) => "ok",
        };
        write!(f, "{verdict:6} {}", self.path)?;
        if let Some(ModelFacts { triangles, bounds, clips }) = &self.model {
            let (triangles, clips) =
                (counted(*triangles, "triangle"), counted(clips.len() as u64, "clip"));
            // Adding zero turns −0 into 0.
            let short =
                |corner: [f32; 3]| corner.map(|it| (f64::from(it) * 1e4).round() / 1e4 + 0.0);
            let ([x0, y0, z0], [x1, y1, z1]) = (short(bounds.min), short(bounds.max));
            write!(f, ": {triangles}, {clips}, from ({x0}, {y0}, {z0}) to ({x1}, {y1}, {z1})")?;
        } else if let Some(entities) = &self.entities {
            let noun = if entities.len() == 1 { "entity" } else { "entities" };
            write!(f, ": a scene of {} {noun}", entities.len())?;
        } else if let Some(summary) = &self.summary {
            write!(f, ": {summary}")?;
        }
        self.errors.iter().try_for_each(|error| write!(f, "\n       error: {error}"))?;
        self.warnings.iter().try_for_each(|warning| write!(f, "\n       {warning}"))
    }
}
