//! How a Sprite's image fills a size other than its own: in nine slices, or repeated.

use super::{Rare, Sprite, rare};
use crate::Insets;

impl Sprite {
    /// Keeps these borders of its region, in whole texels, at one unit to a texel whatever its
    /// size: a frame or a speech bubble. What lies between them is stretched, or
    /// [repeated](Sprite::with_repeat). Borders that do not fit shrink together. Default: none.
    pub fn with_nine_slice(self, borders: impl Into<Insets>) -> Self {
        self.with_rare(|rare| rare.nine_slice = borders.into())
    }

    /// Whether its region is repeated to fill its size, at one unit to a texel, instead of being
    /// stretched. The copies start at its top left; on a polygon or a polyline, at its position.
    /// Default: false.
    pub fn with_repeat(self, repeat: bool) -> Self {
        self.with_rare(|rare| rare.repeat = repeat)
    }

    /// The borders that keep their size, in texels.
    pub fn nine_slice(&self) -> Insets {
        rare(self).map_or(Insets::ZERO, |rare| rare.nine_slice)
    }

    /// Whether its region is repeated.
    pub fn repeat(&self) -> bool {
        rare(self).is_some_and(|rare| rare.repeat)
    }
}

impl Rare {
    /// Whether its image is not simply stretched over it.
    #[inline]
    pub fn is_sliced(&self) -> bool {
        (self.repeat || self.nine_slice != Insets::ZERO) && self.text.is_none()
    }
}
