//! The lines of the scripts that the play tester writes.

use std::fmt;
use std::sync::Arc;

use kineo_core::Button;

use crate::input::script::reader;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    /// With no buttons it is a wait.
    Hold { buttons: Vec<Button>, steps: u32 },
    /// Any other, as it is written.
    Other(Arc<str>),
}

impl Line {
    pub fn wait(steps: u32) -> Line {
        Line::Hold { buttons: Vec::new(), steps }
    }

    pub fn other(text: impl fmt::Display) -> Line {
        Line::Other(text.to_string().into())
    }

    /// Its buttons and steps, if it is a hold or a wait.
    pub fn hold(&self) -> Option<(&[Button], u32)> {
        match self {
            Line::Hold { buttons, steps } => Some((buttons, *steps)),
            Line::Other(_) => None,
        }
    }

    /// The same, ended after so many steps if it can be.
    pub fn lasting(&self, steps: u32) -> Line {
        self.hold()
            .map_or(self.clone(), |(buttons, _)| Line::Hold { buttons: buttons.into(), steps })
    }
}

impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (buttons, steps) = match self {
            Line::Other(text) => return f.write_str(text),
            Line::Hold { buttons, steps } if buttons.is_empty() => {
                return write!(f, "wait {steps}");
            }
            Line::Hold { buttons, steps } => (buttons, *steps),
        };
        f.write_str(if steps == 1 { "tap" } else { "hold" })?;
        buttons.iter().try_for_each(|button| write!(f, " {}", reader::name(*button)))?;
        if steps == 1 { Ok(()) } else { write!(f, " for {steps}") }
    }
}

/// The lines of a user's script, which is known to be valid. A last wait lets its last events in.
pub fn parse(text: &str) -> Vec<Line> {
    let lines = reader::lines(text).filter(|line| !line.is_empty() && !line.starts_with('#'));
    lines.map(Line::other).chain([Line::wait(1)]).collect()
}

pub fn print(lines: &[Line]) -> String {
    lines.iter().map(|line| format!("{line}\n")).collect()
}

/// The lines that lead to a state. States share what they have in common.
#[derive(Clone, Default)]
pub struct Trail(Option<Arc<Link>>);

struct Link {
    before: Trail,
    line: Line,
    length: usize,
}

impl Trail {
    pub fn len(&self) -> usize {
        self.0.as_ref().map_or(0, |link| link.length)
    }

    pub fn last(&self) -> Option<&Line> {
        self.0.as_ref().map(|link| &link.line)
    }

    /// With one more line. Two waits become one.
    pub fn then(&self, line: Line) -> Trail {
        let last = self.0.as_ref().and_then(|link| Some((link, link.line.hold()?)));
        match (last, line.hold()) {
            (Some((link, ([], first))), Some(([], second))) => {
                link.before.then(Line::wait(first + second))
            }
            _ => Trail(Some(Arc::new(Link { before: self.clone(), line, length: self.len() + 1 }))),
        }
    }

    pub fn lines(&self) -> Vec<Line> {
        let links = std::iter::successors(self.0.as_ref(), |link| link.before.0.as_ref());
        let mut lines = Vec::from_iter(links.map(|link| link.line.clone()));
        lines.reverse();
        lines
    }
}

/// A long Trail would overflow the stack if each link dropped the next.
impl Drop for Trail {
    fn drop(&mut self) {
        while let Some(mut link) = self.0.take().and_then(Arc::into_inner) {
            self.0 = link.before.0.take();
        }
    }
}
