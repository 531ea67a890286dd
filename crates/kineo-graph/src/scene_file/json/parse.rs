//! Text to a tree. It allows comments and trailing commas, and nothing else that JSON does not.

use std::borrow::Cow;

use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES, MAX_NESTING};

use super::{Fault, Field, Json, Key, Value};

pub fn parse(text: &str) -> Result<Json<'_>, Fault> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Fault::past_limit(0, format!("the text is past {BYTES_LIMIT}")));
    }
    let mut parser = Parser { text, at: 0, items: Vec::new(), fields: Vec::new() };
    let json = parser.value(0)?;
    match parser.peek()? {
        None => Ok(json),
        Some(_) => Err(parser.expected("the end of the file")),
    }
}

struct Parser<'a> {
    text: &'a str,
    at: usize,
    /// The contents of the lists and objects that are open. Each is moved out as it closes, into
    /// an allocation of just its size.
    items: Vec<Json<'a>>,
    fields: Vec<Field<'a>>,
}

impl<'a> Parser<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn byte(&self) -> Option<u8> {
        self.text.as_bytes().get(self.at).copied()
    }

    fn fault(&self, cause: impl Into<String>) -> Fault {
        Fault::new(self.at as u32, cause)
    }

    #[cold]
    fn expected(&self, what: &str) -> Fault {
        let rest = self.rest();
        if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|it| rest.starts_with(it)) {
            return self.fault("found a merge-conflict marker; resolve the conflict first");
        }
        let word = rest.chars().take(20).take_while(|it| it.is_alphanumeric()).collect::<String>();
        let found = match rest.chars().next() {
            None => "the end of the file".into(),
            Some(_) if !word.is_empty() => word,
            Some(letter) => format!("{letter:?}"),
        };
        self.fault(format!("expected {what}, found {found}"))
    }

    /// The next byte that is neither space nor in a comment.
    #[inline]
    fn peek(&mut self) -> Result<Option<u8>, Fault> {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            self.at +=
                rest.iter().take_while(|it| matches!(it, b' ' | b'\n' | b'\r' | b'\t')).count();
            match self.byte() {
                Some(b'/') if self.skip_comment()? => {}
                byte => return Ok(byte),
            }
        }
    }

    fn skip_comment(&mut self) -> Result<bool, Fault> {
        let rest = self.rest();
        if rest.starts_with("//") {
            self.at += rest.find(['\n', '\r']).unwrap_or(rest.len());
        } else if let Some(inside) = rest.strip_prefix("/*") {
            self.at += 4 + inside.find("*/").ok_or_else(|| self.fault("this comment has no */"))?;
        } else {
            return Ok(false);
        }
        Ok(true)
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, Fault> {
        let first = self.peek()?;
        let at = self.at as u32;
        let value = match first {
            Some(b'[' | b'{') if depth == MAX_NESTING => {
                return Err(Fault::too_deep(at));
            }
            Some(b'[') => self.list(depth + 1),
            Some(b'{') => self.object(depth + 1),
            _ => self.scalar(),
        };
        Ok(Json { at, value: value? })
    }

    fn scalar(&mut self) -> Result<Value<'a>, Fault> {
        let (word, value) = match self.byte() {
            Some(b'"') => return self.string().map(Value::Text),
            Some(b'-' | b'0'..=b'9') => return self.number(),
            Some(b't') => ("true", Value::Bool(true)),
            Some(b'f') => ("false", Value::Bool(false)),
            _ => ("null", Value::Null),
        };
        if !self.rest().starts_with(word) {
            return Err(self.expected("a value"));
        }
        self.at += word.len();
        Ok(value)
    }

    /// Steps past the opening bracket or a comma, and tells whether something comes before `end`.
    fn more(&mut self, first: bool, end: u8) -> Result<bool, Fault> {
        if first || self.peek()? == Some(b',') {
            self.at += 1;
        } else if self.byte() != Some(end) {
            return Err(self.expected(if end == b']' { "',' or ']'" } else { "',' or '}'" }));
        }
        let ended = self.peek()? == Some(end);
        self.at += usize::from(ended);
        Ok(!ended)
    }

    fn list(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let start = self.items.len();
        while self.more(self.items.len() == start, b']')? {
            let index = (self.items.len() - start) as u32;
            let item = self.value(depth).map_err(|fault| fault.inside(Key::Index(index)))?;
            self.items.push(item);
        }
        Ok(Value::List(self.items.drain(start..).collect()))
    }

    fn object(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let start = self.fields.len();
        while self.more(self.fields.len() == start, b'}')? {
            let key = self.key()?;
            let json = self.value(depth).map_err(|it| it.inside(Key::Field(key.to_string())))?;
            self.fields.push((key, json));
        }
        let fields: Vec<_> = self.fields.drain(start..).collect();
        check_keys(&fields).map(|()| Value::Object(fields))
    }

    fn key(&mut self) -> Result<Cow<'a, str>, Fault> {
        if self.byte() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let key = self.string()?;
        if self.peek()? != Some(b':') {
            return Err(self.expected("':'"));
        }
        self.at += 1;
        Ok(key)
    }

    fn number(&mut self) -> Result<Value<'a>, Fault> {
        let start = self.at;
        self.skip(b"-");
        if !self.skip(b"0") {
            self.digits()?;
        } else if self.byte().is_some_and(|byte| byte.is_ascii_digit()) {
            return Err(Fault::new(start as u32, "a number may not start with a needless 0"));
        }
        if self.skip(b".") {
            self.digits()?;
        }
        if self.skip(b"eE") {
            self.skip(b"+-");
            self.digits()?;
        }
        Ok(Value::Number(self.text[start..self.at].into()))
    }

    fn skip(&mut self, any_of: &[u8]) -> bool {
        let found = self.byte().is_some_and(|byte| any_of.contains(&byte));
        self.at += usize::from(found);
        found
    }

    fn digits(&mut self) -> Result<(), Fault> {
        let count = self.rest().bytes().take_while(u8::is_ascii_digit).count();
        self.at += count;
        if count == 0 { Err(self.expected("a digit")) } else { Ok(()) }
    }

    fn string(&mut self) -> Result<Cow<'a, str>, Fault> {
        self.at += 1;
        let mut text = Cow::Borrowed("");
        loop {
            let rest = self.rest();
            let plain = rest.bytes().take_while(|it| !matches!(it, b'"' | b'\\' | 0..0x20)).count();
            text += &rest[..plain];
            self.at += plain;
            match self.byte() {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(text);
                }
                Some(b'\\') => text.to_mut().push(self.escape()?),
                _ => return Err(self.expected("a closing '\"'")),
            }
        }
    }

    fn escape(&mut self) -> Result<char, Fault> {
        let start = self.at as u32;
        let simple = self.text.as_bytes().get(self.at + 1).and_then(|letter| {
            b"\"\\/bfnrt".iter().position(|it| it == letter).map(|at| b"\"\\/\x08\x0c\n\r\t"[at])
        });
        if let Some(byte) = simple {
            self.at += 2;
            return Ok(byte.into());
        }
        let mut units = std::iter::from_fn(|| {
            let digits = self.rest().strip_prefix("\\u")?.get(..4)?;
            let unit = u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))?;
            self.at += 6;
            Some(unit)
        });
        match char::decode_utf16(&mut units).next() {
            Some(Ok(letter)) => Ok(letter),
            Some(Err(_)) => Err(Fault::new(start, "this \\u escape is half of a character")),
            None => Err(Fault::new(start, "this is no escape; write \\\\ for a backslash")),
        }
    }
}

fn check_keys(fields: &[Field]) -> Result<(), Fault> {
    if fields.is_sorted_by(|a, b| a.0 < b.0) {
        return Ok(());
    }
    let mut sorted: Vec<_> = fields.iter().collect();
    sorted.sort_by(|a, b| a.0.cmp(&b.0));
    match sorted.windows(2).find(|pair| pair[0].0 == pair[1].0) {
        Some([_, (key, json)]) => {
            let fault = Fault::new(json.at, format!("duplicate key {key:?}; keep one of the two"));
            Err(fault.inside(Key::Field(key.to_string())))
        }
        _ => Ok(()),
    }
}
