//! Reads the records of the text form.

use super::record::{Record, Value, check_depth};
use crate::fault::{Fault, Result};
use crate::formats::map_files::excerpt;
use crate::formats::text::place_after;

/// The text that is left.
struct Reader<'a>(&'a str);

/// Names and paths may be in the artist's own encoding, so a byte that is not UTF-8 is no fault.
pub fn read(bytes: &[u8]) -> Result<Record> {
    let text = crate::formats::text::decode_lossy(bytes);
    let text = text.trim_end_matches('\0');
    let mut reader = Reader(text);
    let children = reader
        .records(0)
        .map_err(|fault| fault.at(place_after(&text[..text.len() - reader.0.len()])))?;
    let root = Record { children, ..Record::default() };
    let version = root.child("FBXHeaderExtension").and_then(|it| it.child("FBXVersion")?.whole(0));
    version.map_or(Ok(()), super::check_version).map(|()| root)
}

impl<'a> Reader<'a> {
    /// Skips spaces and comments.
    fn skip(&mut self) {
        self.0 = self.0.trim_start();
        while self.0.starts_with(';') {
            self.0 = self.0.trim_start_matches(|it| it != '\n' && it != '\r').trim_start();
        }
    }

    fn eat(&mut self, mark: char) -> bool {
        self.skip();
        self.0.strip_prefix(mark).map(|rest| self.0 = rest).is_some()
    }

    /// The next bare word, and what follows it.
    fn peek(&mut self) -> (&'a str, &'a str) {
        self.skip();
        let ends = |it: char| it.is_whitespace() || ":,{}\";".contains(it);
        self.0.split_at(self.0.find(ends).unwrap_or(self.0.len()))
    }

    fn expected(&self, what: &str) -> Fault {
        let found = self.0.split_whitespace().next().map_or("the end of the file".into(), excerpt);
        Fault::malformed(format!("expected {what}, found {found}"))
    }

    fn records(&mut self, depth: usize) -> Result<Vec<Record>> {
        check_depth(depth)?;
        let mut records = Vec::new();
        loop {
            let (name, rest) = self.peek();
            if if depth == 0 { self.0.is_empty() } else { self.eat('}') } {
                return Ok(records);
            }
            self.0 =
                rest.strip_prefix(':').ok_or_else(|| self.expected("the name of an FBX record"))?;
            let mut record = Record { name: name.into(), ..Record::default() };
            if self.eat('*') {
                record.values.push(self.array()?);
            } else {
                record.values = self.values()?;
                record.children = if self.eat('{') { self.records(depth + 1)? } else { Vec::new() };
            }
            records.push(record);
        }
    }

    fn values(&mut self) -> Result<Vec<Value>> {
        let mut values = Vec::new();
        loop {
            values.extend(self.value()?);
            if !self.eat(',') {
                return Ok(values);
            }
        }
    }

    fn value(&mut self) -> Result<Option<Value>> {
        if self.eat('"') {
            let (text, rest) =
                self.0.split_once('"').ok_or_else(|| Fault::malformed("a text has no end"))?;
            self.0 = rest;
            return Ok(Some(Value::Text(text.replace("&quot;", "\""))));
        }
        let (word, rest) = self.peek();
        if word.is_empty() || rest.starts_with(':') {
            return Ok(None);
        }
        self.0 = rest;
        let number = word.parse().map(Value::Whole).or_else(|_| word.parse().map(Value::Real));
        // Microsoft's C library writes NaN as `-1.#IND` or `-nan(ind)`.
        let other = |_| {
            if word.contains(['#', '(']) { Value::Real(f64::NAN) } else { Value::Text(word.into()) }
        };
        Ok(Some(number.unwrap_or_else(other)))
    }

    /// What follows a `*`, as in `*3 { a: 1,2,3 }`.
    fn array(&mut self) -> Result<Value> {
        self.value()?;
        if !self.eat('{') {
            return Err(self.expected("an array in braces"));
        }
        self.skip();
        self.0 = self.0.strip_prefix("a:").unwrap_or(self.0);
        let (mut wholes, mut reals) = (Some(Vec::new()), Vec::new());
        while !self.eat('}') {
            let before = self.0;
            match self.value()? {
                Some(Value::Whole(whole)) => {
                    wholes.iter_mut().for_each(|wholes| wholes.push(whole));
                    reals.push(whole as f64);
                }
                Some(Value::Real(real)) => {
                    wholes = None;
                    reals.push(real);
                }
                _ => {
                    self.0 = before;
                    return Err(self.expected("a number"));
                }
            }
            self.eat(',');
        }
        Ok(wholes.map_or(Value::Reals(reals), Value::Wholes))
    }
}
