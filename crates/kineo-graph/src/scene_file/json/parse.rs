//! Text to a tree. It allows comments and trailing commas, and nothing else that JSON does not.
//!
//! jsonc-parser reads the tokens. Its own tree is not used, because that stops at 512 levels and
//! its errors have no JSON path.

use std::borrow::Cow;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{ParseStringErrorKind, Scanner, ScannerOptions};
use kineo_core::asset::limit::{BYTES_LIMIT, MAX_BYTES, MAX_NESTING};

use super::{Fault, Field, Json, Key, Value};

const NO_JSON5: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: false,
    allow_bare_decimal_point_numbers: false,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

pub fn parse(text: &str) -> Result<Json<'_>, Fault> {
    if text.len() as u64 > MAX_BYTES {
        return Err(Fault::past_limit(0, format!("the text is past {BYTES_LIMIT}")));
    }
    let scanner = Scanner::new(text, &NO_JSON5);
    let mut parser =
        Parser { text, scanner, token: Ok(None), at: 0, items: Vec::new(), fields: Vec::new() };
    parser.advance()?;
    let json = parser.value(0)?;
    parser.advance()?;
    if parser.at == text.len() { Ok(json) } else { Err(parser.expected("the end of the file")) }
}

struct Parser<'a> {
    text: &'a str,
    scanner: Scanner<'a>,
    /// A scanner's error waits here, because its message depends on what was expected.
    token: Result<Option<Token<'a>>, ParseError>,
    /// The offset of `token`.
    at: usize,
    /// The contents of the lists and objects that are open. Each is moved out as it closes, into
    /// an allocation of just its size.
    items: Vec<Json<'a>>,
    fields: Vec<Field<'a>>,
}

impl<'a> Parser<'a> {
    /// Moves to the next token that is not a comment.
    fn advance(&mut self) -> Result<(), Fault> {
        loop {
            let end = self.scanner.token_end();
            self.token = self.scanner.scan();
            self.at = self.scanner.token_start();
            // The scanner also skips Unicode's other spaces, and has no option against that.
            let skipped = &self.text.as_bytes()[end..self.at];
            if let Some(odd) =
                skipped.iter().position(|it| !matches!(it, b' ' | b'\n' | b'\r' | b'\t'))
            {
                (self.token, self.at) = (Ok(None), end + odd);
            }
            match &self.token {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => {}
                Err(error) if *error.kind() == ParseErrorKind::UnterminatedCommentBlock => {
                    return Err(Fault::new(self.at as u32, "this comment has no */"));
                }
                _ => return Ok(()),
            }
        }
    }

    fn value(&mut self, depth: usize) -> Result<Json<'a>, Fault> {
        let at = self.at as u32;
        let value = match self.token {
            Ok(Some(Token::OpenBracket | Token::OpenBrace)) if depth == MAX_NESTING => {
                return Err(Fault::too_deep(at));
            }
            Ok(Some(Token::OpenBracket)) => self.list(depth + 1),
            Ok(Some(Token::OpenBrace)) => self.object(depth + 1),
            _ => self.scalar(),
        };
        Ok(Json { at, value: value?, end: self.scanner.token_end() as u32 })
    }

    fn scalar(&mut self) -> Result<Value<'a>, Fault> {
        let is_digit_next =
            || self.text.as_bytes().get(self.scanner.token_end()).is_some_and(u8::is_ascii_digit);
        match &mut self.token {
            Ok(Some(Token::String(text))) => Ok(Value::Text(std::mem::take(text))),
            Ok(Some(Token::Number(_))) if is_digit_next() => {
                Err(Fault::new(self.at as u32, "a number may not start with a needless 0"))
            }
            Ok(Some(Token::Number(number))) => Ok(Value::Number(Cow::Borrowed(*number))),
            Ok(Some(Token::Boolean(truth))) => Ok(Value::Bool(*truth)),
            Ok(Some(Token::Null)) => Ok(Value::Null),
            _ => Err(self.broken_scalar().unwrap_or_else(|| self.expected("a value"))),
        }
    }

    /// Steps past the opening bracket or a comma, and tells whether something comes before `end`.
    fn more(&mut self, first: bool, end: char) -> Result<bool, Fault> {
        let is_end = |parser: &Self| parser.text[parser.at..].starts_with(end);
        self.advance()?;
        if !first && matches!(self.token, Ok(Some(Token::Comma))) {
            self.advance()?;
        } else if !first && !is_end(self) {
            return Err(self.expected(&format!("',' or '{end}'")));
        }
        Ok(!is_end(self))
    }

    fn list(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let start = self.items.len();
        while self.more(self.items.len() == start, ']')? {
            let index = (self.items.len() - start) as u32;
            let item = self.value(depth).map_err(|fault| fault.inside(Key::Index(index)))?;
            self.items.push(item);
        }
        Ok(Value::List(self.items.drain(start..).collect()))
    }

    fn object(&mut self, depth: usize) -> Result<Value<'a>, Fault> {
        let start = self.fields.len();
        while self.more(self.fields.len() == start, '}')? {
            let key = self.key()?;
            let inside = |fault: Fault| fault.inside(Key::Field(key.to_string()));
            self.advance().map_err(inside)?;
            let json = self.value(depth).map_err(inside)?;
            self.fields.push((key, json));
        }
        let fields: Vec<_> = self.fields.drain(start..).collect();
        check_keys(&fields).map(|()| Value::Object(fields))
    }

    /// Reads a key, and stops on its colon.
    fn key(&mut self) -> Result<Cow<'a, str>, Fault> {
        let Ok(Some(Token::String(key))) = &mut self.token else {
            let broken = self.broken_scalar().filter(|_| self.text[self.at..].starts_with('"'));
            return Err(broken.unwrap_or_else(|| self.expected("a key in double quotes")));
        };
        let key = std::mem::take(key);
        self.advance()?;
        match self.token {
            Ok(Some(Token::Colon)) => Ok(key),
            _ => Err(self.expected("':'")),
        }
    }

    /// The fault inside the string or the number that the scanner refused, if it refused one.
    #[cold]
    fn broken_scalar(&self) -> Option<Fault> {
        use {ParseErrorKind as Kind, ParseStringErrorKind as InString};
        let (error, rest) = (self.token.as_ref().err()?, &self.text[self.at..]);
        let start = error.range().start;
        let no_quote = |at| expected(self.text, at, "a closing '\"'");
        let no_digit = |at| expected(self.text, at, "a digit");
        Some(match error.kind() {
            Kind::String(InString::UnexpectedControlCharacter) => no_quote(start),
            Kind::String(InString::UnterminatedStringLiteral) => no_quote(self.text.len()),
            Kind::String(InString::InvalidUnicodeEscapeSequence(_)) => {
                Fault::new(start as u32, "this \\u escape is half of a character")
            }
            Kind::String(_) => {
                Fault::new(start as u32, "this is no escape; write \\\\ for a backslash")
            }
            _ if !rest.starts_with(|it| matches!(it, '-' | '0'..='9')) => return None,
            // The scanner places JSON5's numbers at their start, and the others at the fault.
            _ if rest.starts_with("-.") => no_digit(self.at + 1),
            Kind::NonFiniteNumbersNotAllowed => no_digit(start + 1),
            Kind::BareDecimalPointNumbersNotAllowed => no_digit(start + rest.find('.')? + 1),
            Kind::HexadecimalNumbersNotAllowed => no_digit(start + rest.find(['x', 'X'])?),
            _ => no_digit(start),
        })
    }

    fn expected(&self, what: &str) -> Fault {
        expected(self.text, self.at, what)
    }
}

#[cold]
fn expected(text: &str, at: usize, what: &str) -> Fault {
    let rest = &text[at..];
    if ["<<<<<<<", "=======", ">>>>>>>", "|||||||"].iter().any(|it| rest.starts_with(it)) {
        return Fault::new(at as u32, "found a merge-conflict marker; resolve the conflict first");
    }
    let word = rest.chars().take(20).take_while(|it| it.is_alphanumeric()).collect::<String>();
    let found = match rest.chars().next() {
        None => "the end of the file".into(),
        Some(_) if !word.is_empty() => word,
        Some(letter) => format!("{letter:?}"),
    };
    Fault::new(at as u32, format!("expected {what}, found {found}"))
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
