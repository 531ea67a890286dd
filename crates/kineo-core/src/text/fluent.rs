//! The use of the Fluent library, with guards for the input that it would panic on.

use fluent_bundle::concurrent::FluentBundle;
use fluent_bundle::{FluentArgs, FluentResource, FluentValue};
use intl_pluralrules::{PluralRuleType, PluralRules};
use unic_langid::LanguageIdentifier;

use super::markup::{QUOTE, UNQUOTE};

pub(super) type Bundle = FluentBundle<FluentResource>;

/// The parser calls itself at each `{` and `(`, so this many in one message bound its stack.
const MOST_BRACKETS: usize = 256;

/// A double has no more, and the plural rules overflow soon after.
const MOST_DIGITS: usize = 15;

/// Whether a file of this name holds Fluent's messages.
pub fn is_fluent(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, extension)| extension.eq_ignore_ascii_case("ftl"))
}

/// A byte of a file, and what is wrong there.
pub type Fault = (usize, String);

/// The faults of a file whose other messages can be used, or the one that makes it unusable.
pub fn check(source: &str) -> Result<Vec<Fault>, Fault> {
    parse(source).map(|(_, faults)| faults)
}

fn parse(source: &str) -> Result<(FluentResource, Vec<Fault>), Fault> {
    let (mut start, mut brackets) = (0, 0);
    for line in source.split_inclusive('\n') {
        let is_name = |name: &str| {
            let mut letters = name.trim_end_matches(' ').bytes();
            !name.is_empty() && letters.all(|it| it.is_ascii_alphanumeric() || b"-_".contains(&it))
        };
        // Inside brackets, either kind of line is an error, which ends the parser's descent.
        if line.starts_with('#') || line.split_once('=').is_some_and(|(name, _)| is_name(name)) {
            brackets = 0;
        }
        brackets += line.matches(['{', '(']).count();
        if brackets > MOST_BRACKETS && !line.starts_with('#') {
            return Err((start, format!("a message has more than {MOST_BRACKETS} brackets")));
        }
        start += line.len();
    }
    Ok(match FluentResource::try_new(source.into()) {
        Ok(resource) => (resource, Vec::new()),
        Err((resource, errors)) => {
            (resource, errors.iter().map(|error| (error.pos.start, error.to_string())).collect())
        }
    })
}

/// The messages of one language. Of two with one id, that of the later file counts.
pub(super) fn bundle<'a>(
    language: LanguageIdentifier,
    sources: impl Iterator<Item = &'a str>,
) -> Bundle {
    let mut bundle = Bundle::new_concurrent(vec![language]);
    bundle.set_formatter(Some(|value, _| match value {
        FluentValue::String(words) => Some(format!("{QUOTE}{words}{UNQUOTE}")),
        _ => None,
    }));
    // It fails only for a name that is taken.
    _ = bundle.add_function("NUMBER", number);
    for (resource, _) in sources.filter_map(|source| parse(source).ok()) {
        bundle.add_resource_overriding(resource);
    }
    bundle
}

/// The library's own neither rounds nor bounds the number of digits.
fn number<'a>(positional: &[FluentValue<'a>], named: &FluentArgs) -> FluentValue<'a> {
    let Some(FluentValue::Number(number)) = positional.first() else {
        return positional.first().cloned().unwrap_or(FluentValue::Error);
    };
    let mut number = number.clone();
    number.options.merge(named);
    let least = number.options.minimum_fraction_digits.map(|digits| digits.min(MOST_DIGITS));
    number.options.minimum_fraction_digits = least.filter(|digits| *digits > 0);
    if let Some(digits) = number.options.maximum_fraction_digits {
        let rounded = format!("{:.*}", digits.min(MOST_DIGITS), number.value);
        number.value = rounded.parse().unwrap_or(number.value);
    }
    FluentValue::Number(number)
}

/// A number, given by its digits. One that the plural rules cannot take is passed as words.
pub(super) fn number_argument(digits: &str) -> FluentValue<'_> {
    let number = digits.parse::<f64>().ok().filter(|number| number.abs() < 1e15);
    number.map_or(digits.into(), FluentValue::from)
}

/// The language that a file's path names: as a folder, or as the last part of the file's name.
pub(super) fn language_of(path: &str) -> Option<LanguageIdentifier> {
    let stem = path.rsplit_once('.').map_or(path, |(stem, _)| stem);
    let tags = stem.rsplit(['/', '.']).filter_map(|part| part.parse::<LanguageIdentifier>().ok());
    let tags = tags.filter(|tag| tag.language.as_str().len() <= 3 && !tag.language.is_empty());
    // `ui` and `hud` are well-formed tags too.
    let known = PluralRules::get_locales(PluralRuleType::CARDINAL);
    tags.min_by_key(|tag| !known.iter().any(|it| it.language == tag.language))
}

pub(super) fn is_isolating(letter: char) -> bool {
    ('\u{2066}'..='\u{2069}').contains(&letter)
}

/// Whether it has a letter of a script that runs from right to left, or a mark to that effect.
pub(super) fn has_right_to_left(text: &str) -> bool {
    text.chars().any(|letter| {
        matches!(u32::from(letter), 0x590..=0x8ff | 0x200f | 0x202a..=0x202e | 0xfb1d..=0xfdcf
            | 0xfdf0..=0xfdff | 0xfe70..=0xfefe | 0x10800..=0x10fff | 0x1e800..=0x1efff)
    })
}

/// The ids of a file's messages. Each starts a line.
pub(super) fn message_ids(source: &str) -> impl Iterator<Item = &str> {
    let starts =
        source.lines().filter(|line| line.starts_with(|it: char| it.is_ascii_alphabetic()));
    starts.filter_map(|line| Some(line.split_once('=')?.0.trim_end()))
}
