//! The tree that both forms of the file hold.

use std::borrow::Cow;

use crate::fault::{Fault, Result};

/// Real files go about five deep.
const MOST_LEVELS: usize = 64;

#[derive(Default)]
pub struct Record {
    pub name: String,
    pub values: Vec<Value>,
    pub children: Vec<Record>,
}

pub enum Value {
    Whole(i64),
    Real(f64),
    Text(String),
    Bytes(Vec<u8>),
    Wholes(Vec<i64>),
    Reals(Vec<f64>),
}

pub fn check_depth(depth: usize) -> Result<()> {
    if depth > MOST_LEVELS {
        let cause = format!("its records nest deeper than {MOST_LEVELS} levels");
        return Err(Fault::new(kineo_core::AssetErrorKind::TooLarge, cause));
    }
    Ok(())
}

impl Record {
    pub fn all<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Record> {
        self.children.iter().filter(move |child| child.name == name)
    }

    pub fn child(&self, name: &str) -> Option<&Record> {
        self.children.iter().find(|child| child.name == name)
    }

    pub fn whole(&self, at: usize) -> Option<i64> {
        match *self.values.get(at)? {
            Value::Whole(whole) => Some(whole),
            Value::Real(real) => Some(real as i64),
            _ => None,
        }
    }

    pub fn real(&self, at: usize) -> Option<f64> {
        match *self.values.get(at)? {
            Value::Whole(whole) => Some(whole as f64),
            Value::Real(real) => Some(real),
            _ => None,
        }
    }

    /// Empty if it has no text there.
    pub fn text(&self, at: usize) -> &str {
        if let Some(Value::Text(text)) = self.values.get(at) { text } else { "" }
    }

    /// The text of a child.
    pub fn word(&self, name: &str) -> &str {
        self.child(name).map_or("", |child| child.text(0))
    }

    /// The array of a child, or an empty one.
    pub fn wholes(&self, name: &str) -> &[i64] {
        match self.child(name).and_then(|child| child.values.first()) {
            Some(Value::Wholes(wholes)) => wholes,
            _ => &[],
        }
    }

    /// The same. The text form writes an array of round numbers as whole ones.
    pub fn reals(&self, name: &str) -> Cow<'_, [f64]> {
        match self.child(name).and_then(|child| child.values.first()) {
            Some(Value::Reals(reals)) => reals.into(),
            _ => self.wholes(name).iter().map(|&whole| whole as f64).collect(),
        }
    }
}
