//! What the play tester has found.

use std::collections::BTreeMap;
use std::fmt;

use kineo_core::Warning;

use crate::platform::workers::Hang;

/// The kind of a [`Finding`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum FindingKind {
    /// The game panicked.
    Panic,
    /// A step did not end.
    Hang,
    /// A number in the Model became NaN.
    Nan,
    /// The engine gave a warning.
    Warning,
    /// One of the game's invariants did not hold.
    Invariant,
    /// The Model cannot be saved, or comes back changed, or then plays differently.
    Save,
    /// The same input gave different Models.
    Repeat,
}

impl fmt::Display for FindingKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// One bug, with the way to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub(super) kind: FindingKind,
    pub(super) message: String,
    pub(super) script: String,
}

impl Finding {
    /// What kind of bug it is.
    pub fn kind(&self) -> FindingKind {
        self.kind
    }

    /// What went wrong, and where.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// An input script that leads to it from the game's start, in its last step.
    pub fn script(&self) -> &str {
        &self.script
    }
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.message)?;
        self.script.lines().try_for_each(|line| write!(f, "\n    {line}"))
    }
}

/// The outcome of one run of the play tester. Displayed, it lists each finding and goal with its
/// script.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[must_use = "a test should assert that it has no findings"]
pub struct Exploration {
    pub(super) findings: Vec<Finding>,
    pub(super) goals: BTreeMap<String, Option<String>>,
    pub(super) steps: u64,
    pub(super) states: usize,
}

impl Exploration {
    /// One for each cause, in the order that they were found.
    pub fn findings(&self) -> &[Finding] {
        &self.findings
    }

    /// A script that reaches the goal of this name, if one was found.
    pub fn goal(&self, name: &str) -> Option<&str> {
        self.goals.get(name)?.as_deref()
    }

    pub(crate) fn has_reached_all(&self) -> bool {
        self.goals.values().all(Option::is_some)
    }

    /// How many steps were played, without those that it took to shrink the scripts.
    pub fn steps(&self) -> u64 {
        self.steps
    }
}

impl fmt::Display for Exploration {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.findings.iter().try_for_each(|finding| writeln!(f, "{finding}"))?;
        for (name, script) in &self.goals {
            let verdict = if script.is_some() { "is reached" } else { "was not reached" };
            writeln!(f, "the goal {name:?} {verdict}")?;
            script.iter().flat_map(|it| it.lines()).try_for_each(|it| writeln!(f, "    {it}"))?;
        }
        write!(f, "{} found in {} steps", self.findings.len(), self.steps)
    }
}

/// What a script leads to. Those with one cause are reported once.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Cause {
    Bug(FindingKind, String),
    Goal(String),
}

impl Cause {
    pub fn is(&self, kind: FindingKind) -> bool {
        matches!(self, Cause::Bug(own, _) if *own == kind)
    }
}

/// A Cause as it was met once.
#[derive(Clone, Debug)]
pub struct Sighting {
    pub cause: Cause,
    pub message: String,
}

impl Sighting {
    fn new(kind: FindingKind, key: &str, message: String) -> Sighting {
        // The numbers in a message are ids, indices and values, which differ from case to case.
        let words = key.split(|it: char| !it.is_alphanumeric());
        let key =
            words.filter(|word| !word.is_empty() && !word.contains(|it: char| it.is_ascii_digit()));
        Sighting { cause: Cause::Bug(kind, Vec::from_iter(key).join(" ")), message }
    }

    /// `panic` reads `panicked at FILE:LINE:COLUMN: MESSAGE`.
    pub fn panic(panic: &str) -> Sighting {
        let place = panic.split_once(": ").map_or(panic, |(place, _)| place);
        Sighting {
            cause: Cause::Bug(FindingKind::Panic, place.into()),
            message: format!("the game {panic}"),
        }
    }

    pub fn hang(Hang { phase, has_grown }: Hang) -> Sighting {
        let place = match phase {
            Some(own @ ("step" | "view")) => format!("`{own}`"),
            Some("commands") => "a Load, or `loaded`,".into(),
            Some(phase) => format!("the engine's phase `{phase}`"),
            None => "`init`, `audit` or a derived trait".into(),
        };
        let how = if has_grown { "takes more and more memory, and " } else { "" };
        Sighting::new(FindingKind::Hang, &place, format!("{place} {how}does not end"))
    }

    pub fn nan(field: &str) -> Sighting {
        let message = format!("the Model's `{field}` is NaN");
        Sighting { cause: Cause::Bug(FindingKind::Nan, field.into()), message }
    }

    pub fn warning(warning: &Warning) -> Sighting {
        let message = warning.to_string();
        Sighting::new(
            FindingKind::Warning,
            message.split(" (Further").next().unwrap_or(""),
            message.clone(),
        )
    }

    pub fn invariant(name: &str) -> Sighting {
        let message = format!("the invariant {name:?} does not hold");
        Sighting { cause: Cause::Bug(FindingKind::Invariant, name.into()), message }
    }

    pub fn goal(name: &str) -> Sighting {
        Sighting {
            cause: Cause::Goal(name.into()),
            message: format!("the goal {name:?} is reached"),
        }
    }

    pub fn unsavable(cause: &str) -> Sighting {
        Sighting::new(
            FindingKind::Save,
            cause,
            format!("the Model does not survive a save: {cause}"),
        )
    }

    pub fn changed_by_save(field: &str) -> Sighting {
        let message = format!(
            "a Model that was saved and read back plays differently, as seen in `{field}`. Look for \
             a field that serde skips, or for the order of a HashMap"
        );
        Sighting::new(FindingKind::Save, "", message)
    }

    pub fn unrepeatable(field: &str) -> Sighting {
        let message = format!(
            "two runs of the same input differ, as seen in `{field}`. Look for a clock, a static, \
             a random number that is not from the seed, or the order of a HashMap"
        );
        Sighting::new(FindingKind::Repeat, "", message)
    }
}
