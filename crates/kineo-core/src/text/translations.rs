//! A game's messages in each of its languages, as a value for its Model.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::sync::{Arc, OnceLock};

use fluent_bundle::{FluentArgs, FluentValue};
use fluent_langneg::{NegotiationStrategy, negotiate_languages};
use serde::{Deserialize, Serialize};
use unic_langid::LanguageIdentifier;

use super::fluent::{self, Bundle};
use super::markup::{ARGUMENT, Markup, QUOTE, UNQUOTE};
use super::{Text, ToText};
use crate::Manifest;

/// The messages of a game's Fluent files, and the language that they are shown in. It is cheap to
/// clone.
///
/// A file's path names its language, as in `text/fr.ftl`, `text/pt-BR/menu.ftl` or `menu.de.ftl`.
#[derive(Clone, Serialize, Deserialize)]
pub struct Translations {
    fallback: Arc<str>,
    wished: Arc<str>,
    files: Arc<BTreeMap<String, Arc<str>>>,
    markup: Markup,
    /// The languages to look in, in order. They are parsed for the first message.
    #[serde(skip)]
    bundles: Arc<OnceLock<Vec<Bundle>>>,
}

impl Translations {
    /// No messages yet. `fallback` is the language that the game is written in, such as `"en"`. It
    /// serves until another is set, and for each message that the other lacks.
    pub fn new(fallback: &str) -> Translations {
        let (files, markup, bundles) = Default::default();
        Translations { fallback: fallback.into(), wished: fallback.into(), files, markup, bundles }
    }

    /// Sets the tags that messages may have. Default: only colours such as `<#ff8800>`.
    pub fn with_markup(self, markup: Markup) -> Self {
        Translations { markup, ..self }
    }

    /// Takes every `.ftl` file of a Pack. Call it in `loaded`.
    pub fn load(&mut self, manifest: &Manifest) {
        for name in manifest.names().filter(|name| fluent::is_fluent(name)) {
            if let Some(source) = manifest.text(name) {
                Arc::make_mut(&mut self.files).insert(name.into(), source.into());
                self.bundles = Arc::default();
            }
        }
    }

    /// Asks for a language by its tag, such as `Input::language`. The nearest one that is loaded is
    /// used, so `fr-CA` finds `fr`. It costs nothing to ask for the same one at each step.
    pub fn set_language(&mut self, language: &str) {
        if *self.wished != *language {
            (self.wished, self.bundles) = (language.into(), Arc::default());
        }
    }

    /// The tag of the language in use.
    pub fn language(&self) -> String {
        self.bundles().first().map_or(self.fallback.to_string(), |it| it.locales[0].to_string())
    }

    /// The tags of the languages that are loaded, sorted.
    pub fn languages(&self) -> Vec<String> {
        self.available().iter().map(ToString::to_string).collect()
    }

    /// The message with this id, or an attribute of one, as in `"sword.hint"`. One that no language
    /// has shows as its id.
    pub fn get<'a>(&'a self, id: &'a str) -> Message<'a> {
        Message { translations: self, id, arguments: Vec::new() }
    }

    /// The same in another language, as for the names on a list of languages.
    pub fn in_language(&self, language: &str) -> Translations {
        let mut other = self.clone();
        other.set_language(language);
        other
    }

    /// The ids that the fallback language has and another lacks, each with that language's tag.
    /// For tests.
    pub fn missing(&self) -> Vec<(String, String)> {
        let ids = |language: &LanguageIdentifier| -> BTreeSet<&str> {
            self.sources(language.clone()).flat_map(fluent::message_ids).collect()
        };
        let (all, mut missing) = (ids(&self.fallback_tag()), Vec::new());
        for language in self.available() {
            let own = ids(&language);
            missing.extend(all.difference(&own).map(|id| (id.to_string(), language.to_string())));
        }
        missing
    }

    fn fallback_tag(&self) -> LanguageIdentifier {
        self.fallback.parse().unwrap_or_default()
    }

    fn tag_of(&self, path: &str) -> LanguageIdentifier {
        fluent::language_of(path).unwrap_or_else(|| self.fallback_tag())
    }

    fn available(&self) -> Vec<LanguageIdentifier> {
        let tags: BTreeSet<_> = self.files.keys().map(|path| self.tag_of(path)).collect();
        tags.into_iter().collect()
    }

    fn sources(&self, language: LanguageIdentifier) -> impl Iterator<Item = &str> {
        let files = self.files.iter().filter(move |(path, _)| self.tag_of(path) == language);
        files.map(|(_, source)| &**source)
    }

    fn bundles(&self) -> &[Bundle] {
        self.bundles.get_or_init(|| {
            let wished = self.wished.parse::<LanguageIdentifier>().ok();
            let wished = wished.filter(|tag| !tag.language.is_empty());
            let asked: Vec<_> = wished.into_iter().chain([self.fallback_tag()]).collect();
            let available = self.available();
            let order =
                negotiate_languages(&asked, &available, None, NegotiationStrategy::Filtering);
            let bundle =
                |tag: &LanguageIdentifier| fluent::bundle(tag.clone(), self.sources(tag.clone()));
            order.into_iter().map(bundle).collect()
        })
    }
}

/// In English, until another language is set.
impl Default for Translations {
    fn default() -> Self {
        Translations::new("en")
    }
}

impl PartialEq for Translations {
    fn eq(&self, other: &Self) -> bool {
        let Translations { fallback, wished, files, markup, bundles: _ } = self;
        (fallback, wished, files, markup)
            == (&other.fallback, &other.wished, &other.files, &other.markup)
    }
}

impl fmt::Debug for Translations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut fields = f.debug_struct("Translations");
        fields.field("language", &self.wished).field("files", &self.files.keys());
        fields.finish_non_exhaustive()
    }
}

/// A message that is being given its arguments. It goes wherever a [`Text`] does.
#[derive(Clone, Debug)]
pub struct Message<'a> {
    translations: &'a Translations,
    id: &'a str,
    arguments: Vec<(&'a str, Value)>,
}

/// What a [`Message`] takes for a variable: a number, a string, a [`Text`] or another Message.
#[derive(Clone, Debug)]
pub struct Argument(Value);

#[derive(Clone, Debug)]
enum Value {
    /// In digits, so that an `f32` shows as it was written.
    Number(String),
    Text(Text),
}

macro_rules! arguments {
    ($($number:ty)*; $($text:ty),*) => {
        $(impl From<$number> for Argument {
            fn from(number: $number) -> Argument {
                Argument(Value::Number(number.to_string()))
            }
        })*
        $(impl From<$text> for Argument {
            fn from(text: $text) -> Argument {
                Argument(Value::Text(text.into()))
            }
        })*
    };
}

arguments! {
    i8 i16 i32 i64 isize u8 u16 u32 u64 usize f32 f64;
    &str, String, &String, Text, &Text, Message<'_>
}

impl<'a> Message<'a> {
    /// Gives `$name` its value, which is never read as markup.
    pub fn with(mut self, name: &'a str, value: impl Into<Argument>) -> Self {
        self.arguments.push((name, value.into().0));
        self
    }

    /// It as a Text, to keep or to count the letters of.
    pub fn text(&self) -> Text {
        let (id, attribute) =
            self.id.split_once('.').map_or((self.id, None), |it| (it.0, Some(it.1)));
        let found = self.translations.bundles().iter().find_map(|bundle| {
            let message = bundle.get_message(id)?;
            let of_attribute = |name| message.get_attribute(name).map(|it| it.value());
            Some((bundle, attribute.map_or(message.value(), of_attribute)?))
        });
        let Some((bundle, pattern)) = found else { return Text::new(self.id) };

        let (mut values, mut texts) = (FluentArgs::new(), Vec::new());
        for (name, value) in &self.arguments {
            let value = match value {
                Value::Number(digits) => fluent::number_argument(digits),
                // Only plain words can choose a variant.
                Value::Text(text) if text.runs.is_empty() => {
                    let is_ours = |it| [QUOTE, UNQUOTE, ARGUMENT].contains(&it);
                    text.words.replace(|it| is_ours(it) || fluent::is_isolating(it), "").into()
                }
                Value::Text(text) => {
                    texts.push(text.clone());
                    FluentValue::from(format!("{ARGUMENT}{}", texts.len() - 1))
                }
            };
            values.set(*name, value);
        }
        // A fault shows in the text itself, as `{$name}` does for a variable without a value.
        let mut markup = String::new();
        _ = bundle.write_pattern(&mut markup, pattern, Some(&values), &mut Vec::new());
        // The marks that keep an argument's direction from its neighbours' would only surprise those
        // who compare or count the letters of a text that runs one way.
        if !texts.iter().map(Text::as_str).chain([markup.as_str()]).any(fluent::has_right_to_left) {
            markup.retain(|letter| !fluent::is_isolating(letter));
        }
        self.translations.markup.read(&markup, &texts)
    }
}

impl From<Message<'_>> for Text {
    fn from(message: Message<'_>) -> Text {
        message.text()
    }
}

impl ToText for Message<'_> {
    fn to_text(self) -> Text {
        self.text()
    }
}

/// Its words alone.
impl fmt::Display for Message<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text().fmt(f)
    }
}
