//! Cuts a Scene's 2D items into shares for threads.

use std::ops::Range;

use crate::extract::flat_scene::FlatScene;

/// The most items, or copies of one, in a share. Its quads then fit a core's own cache.
const LONGEST: usize = 4096;

/// Some neighbouring items.
pub struct Share {
    pub items: Range<usize>,
    /// Which copies it has of each that is Instances2d.
    pub copies: Range<usize>,
}

/// Fills `all`, in the Scene's order. Instances2d with many copies have shares of their own.
pub fn shares(flat: &FlatScene, all: &mut Vec<Share>) {
    let pieces = |Range { start, end }: Range<usize>| {
        (start..end).step_by(LONGEST).map(move |first| first..end.min(first + LONGEST))
    };
    let whole = |items| pieces(items).map(|items| Share { items, copies: 0..usize::MAX });
    let mut next = 0;
    all.clear();
    for &(item, place) in &flat.plane.instances {
        let (item, count) = (item as usize, flat.instances[place as usize].count);
        if count > LONGEST / 4 {
            all.extend(whole(std::mem::replace(&mut next, item + 1)..item));
            all.extend(pieces(0..count).map(|copies| Share { items: item..item + 1, copies }));
        }
    }
    all.extend(whole(next..flat.plane.items.len()));
}
