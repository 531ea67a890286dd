//! What a job found: a Markdown table for people, and an object for programs.

use std::fmt;

use serde_json::{Map, Value};

pub struct Report {
    title: &'static str,
    columns: &'static [&'static str],
    rows: Vec<Vec<String>>,
    /// Lines under the table.
    pub notes: Vec<String>,
    pub json: Map<String, Value>,
    /// What makes the figures unsound. A missed aim is no fault.
    pub faults: Vec<String>,
}

impl Report {
    pub fn new(title: &'static str, columns: &'static [&'static str]) -> Report {
        let (rows, notes, faults) = Default::default();
        Report { title, columns, rows, notes, json: Map::new(), faults }
    }

    /// Adds a row to the table, and its figures to the object.
    pub fn add(&mut self, key: &str, json: Value, cells: Vec<String>) {
        self.json.insert(key.into(), json);
        self.rows.push(cells);
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "## {}\n", self.title)?;
        let header: Vec<String> = self.columns.iter().map(|name| name.to_string()).collect();
        let width = |column: usize| {
            let cells = self.rows.iter().chain([&header]).map(|row| row[column].chars().count());
            cells.max().unwrap_or(0)
        };
        let rule: Vec<String> = (0..header.len()).map(|column| "-".repeat(width(column))).collect();
        for row in [&header, &rule].into_iter().chain(&self.rows) {
            for (column, cell) in row.iter().enumerate() {
                write!(f, "| {cell:0$} ", width(column))?;
            }
            writeln!(f, "|")?;
        }
        if !self.notes.is_empty() {
            writeln!(f, "\n{}", self.notes.join("\n"))?;
        }
        Ok(())
    }
}

/// A number to three significant figures, or to its whole part; a dash for none.
pub fn figure(value: impl Into<Option<f64>>) -> String {
    match value.into() {
        None => "–".into(),
        Some(value) if value >= 99.95 => whole(value.round() as usize),
        Some(value) => {
            let decimals = 1 + [9.995, 0.9995].iter().filter(|bound| value < **bound).count();
            format!("{value:.decimals$}")
        }
    }
}

/// A count, with commas between its thousands.
pub fn whole(count: usize) -> String {
    match count {
        0..1000 => count.to_string(),
        _ => format!("{},{:03}", whole(count / 1000), count % 1000),
    }
}

pub fn times(ratio: impl Into<Option<f64>>) -> String {
    ratio.into().map_or(figure(None), |ratio| format!("{}×", figure(ratio)))
}

pub fn percent(share: Option<f64>) -> String {
    share.map_or(figure(None), |share| format!("{:.0}%", share * 100.0))
}

/// An aim, and whether it holds if that is known.
pub fn verdict(aim: &str, holds: impl Into<Option<bool>>) -> String {
    match holds.into() {
        Some(true) => format!("{aim}: met"),
        Some(false) => format!("{aim}: **missed**"),
        None => aim.into(),
    }
}
