//! Writes a bitmap font's metrics as an OpenType font without outlines. Glyphs are numbered from 1, in
//! the order of their characters.

use std::collections::BTreeMap;

use super::{Description, LARGEST};

/// Font units to a texel. The format wants at least 16 to the em, and at most 16,384.
const UNIT: i32 = 16;

/// A subtable of `kern` has 16 bits for its length.
const PAIRS_PER_SUBTABLE: usize = 10_000;

fn words(values: impl IntoIterator<Item = i32>) -> Vec<u8> {
    values.into_iter().flat_map(|value| (value as u16).to_be_bytes()).collect()
}

fn longs(values: impl IntoIterator<Item = u32>) -> impl Iterator<Item = u8> {
    values.into_iter().flat_map(u32::to_be_bytes)
}

pub(super) fn write(font: &Description) -> Vec<u8> {
    let units = |texels: i32| texels.clamp(-LARGEST, LARGEST) * UNIT;
    let ids: BTreeMap<char, i32> = font.glyphs.keys().copied().zip(1..).collect();
    let count = ids.len() as i32 + 1;

    // One subtable for all of Unicode, in format 12.
    let mut cmap = words([0, 1, 3, 10, 0, 12, 12, 0]);
    cmap.extend(longs([16 + 12 * ids.len() as u32, 0, ids.len() as u32]));
    cmap.extend(longs(
        ids.iter().flat_map(|(it, id)| [u32::from(*it), u32::from(*it), *id as u32]),
    ));

    let head = [1, 0, 1, 0, 0, 0, 0x5f0f, 0x3cf5, 0, units(font.size)];
    let head = words(head.into_iter().chain([0; 17]));
    let hhea = [1, 0, units(font.ascent), -units(font.descent)];
    let hhea = words(hhea.into_iter().chain([0; 13]).chain([count]));
    let unknown = font.glyphs.get(&'?').map_or(font.size / 2, |(_, advance)| *advance);
    let advances = [unknown].into_iter().chain(font.glyphs.values().map(|(_, advance)| *advance));
    let hmtx = words(advances.flat_map(|advance| [units(advance.max(0)), 0]));

    let pairs = font.kerning.iter().filter_map(|((first, second), amount)| {
        Some([*ids.get(first)?, *ids.get(second)?, units(*amount)])
    });
    let pairs: Vec<_> = pairs.collect();
    let subtables = pairs.chunks(PAIRS_PER_SUBTABLE);
    let mut kern = words([0, subtables.len() as i32]);
    for pairs in subtables {
        let header = [0, 14 + 6 * pairs.len() as i32, 1, pairs.len() as i32, 0, 0, 0];
        kern.extend(words(header.into_iter().chain(pairs.iter().flatten().copied())));
    }

    // In the order of their tags. The shaper asks for a `name`, though it is told the family.
    let tables = [
        (b"cmap", cmap),
        (b"head", head),
        (b"hhea", hhea),
        (b"hmtx", hmtx),
        (b"kern", kern),
        (b"maxp", words([0, 0x5000, count])),
        (b"name", words([0, 0, 6])),
    ];
    let (mut file, mut contents) = (words([1, 0, tables.len() as i32, 0, 0, 0]), Vec::new());
    let start = file.len() + 16 * tables.len();
    for (tag, table) in tables {
        file.extend(tag);
        file.extend(longs([0, (start + contents.len()) as u32, table.len() as u32]));
        contents.extend(table);
        contents.resize(contents.len().next_multiple_of(4), 0);
    }
    [file, contents].concat()
}
