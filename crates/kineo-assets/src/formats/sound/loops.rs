//! The loop points that a file marks.

use std::ops::Range;

/// A place in a sound, or a length.
#[derive(Clone, Copy)]
pub enum Mark {
    Samples(u64),
    Seconds(f64),
}

#[derive(Default)]
pub struct Marks {
    pub start: Option<Mark>,
    /// The first sample that is not in the loop.
    pub end: Option<Mark>,
    length: Option<Mark>,
    /// A comment whose value is no number or time.
    unread: Option<String>,
}

impl Marks {
    /// Reads a comment such as `LOOPSTART=44100`, or `loop_start=0:01.5`.
    pub fn note(&mut self, key: &str, value: &str) {
        let mark = match key.replace(['_', '-', ' '], "").to_ascii_uppercase().as_str() {
            "LOOPSTART" | "LOOPBEGIN" => &mut self.start,
            "LOOPEND" => &mut self.end,
            "LOOPLENGTH" | "LOOPLEN" => &mut self.length,
            _ => return,
        };
        let value = value.trim_matches(|it: char| it.is_whitespace() || it == '\0');
        *mark = parse(value);
        if mark.is_none() && !value.is_empty() {
            self.unread = Some(format!("{key}={value:.40}"));
        }
    }

    /// What repeats, in a sound of `length` samples; or why the marks cannot be used.
    pub fn within(&self, length: u64, rate: u32) -> Result<Range<u64>, String> {
        if let Some(comment) = &self.unread {
            return Err(format!(
                "its comment {comment} is not a count of samples or a time such as 1:02.5, so all \
                 of it loops"
            ));
        }
        let samples = |mark: Option<Mark>| match mark? {
            Mark::Samples(count) => Some(count),
            Mark::Seconds(time) => Some((time * f64::from(rate)).round() as u64),
        };
        // Tools write 0 for an end that is not set.
        let given = |mark| samples(mark).filter(|count| *count > 0);
        let start = samples(self.start).unwrap_or(0);
        let end = given(self.length).map(|it| start.saturating_add(it)).or(given(self.end));
        let end = end.unwrap_or(length);
        if start >= end.min(length) {
            return Err(format!(
                "its loop, from sample {start} to {end}, holds none of its {length} samples, so \
                 all of it loops; set its loop points again"
            ));
        }
        Ok(start..end.min(length))
    }
}

/// A whole number counts samples. One with a point or a colon is a time: `[[h:]m:]s[.fraction]`.
fn parse(text: &str) -> Option<Mark> {
    if let Ok(count) = text.parse() {
        return Some(Mark::Samples(count));
    }
    let field = |text: &str| text.parse().ok().filter(|it: &f64| it.is_finite() && *it >= 0.0);
    text.split(':').try_fold(0.0, |sum, text| Some(sum * 60.0 + field(text)?)).map(Mark::Seconds)
}
