//! Says what was meant by a `typeID` that starts as ours do, and is unknown where it stands.

use kineo_core::asset::suggest::nearest;

use super::parts;
use crate::{ContainerKind, builtin};

/// `None` for a name that may be a game's own.
pub fn advice(name: &str) -> Option<String> {
    let short = |name: &str| name.to_lowercase().strip_prefix("kineo.").map(str::to_owned);
    let wanted = short(name)?;
    let wanted = wanted.strip_suffix("behaviour").unwrap_or(&wanted);
    let containers = [
        ContainerKind::Array,
        ContainerKind::Bag,
        ContainerKind::HashTable,
        ContainerKind::Layered(1),
        ContainerKind::List,
    ];
    let known = (builtin::NAMES.iter().map(|name| (*name, "behaviours")))
        .chain(parts::NAMES.iter().map(|name| (*name, "parts")))
        .chain(containers.iter().map(|kind| (kind.name(), "container")))
        .chain([("kineo.Entity", "children")]);
    let known = Vec::from_iter(known.filter_map(|it| Some((short(it.0)?, it))));
    let meant = nearest(wanted, known.iter().map(|(short, _)| short.as_str()));
    Some(match known.iter().find(|(short, _)| Some(short.as_str()) == meant) {
        Some((_, (own, field))) if *own == name => format!("{name} belongs under {field:?}"),
        Some((_, (own, _))) => format!("kineo has no type {name:?}; is it {own:?}?"),
        None => format!("this release of kineo has no type {name:?}"),
    })
}
