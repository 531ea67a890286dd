//! Regions that reach past their image.

use kineo_core::{Image, Region, Warnings};

use super::Library;

/// Whether the region lies in an image of this width and height.
#[inline]
pub fn region_fits(region: Region, (width, height): (u32, u32)) -> bool {
    let [left, top, across, down] = region.to_array();
    left + across <= width && top + down <= height
}

impl Library {
    /// Warns, once for each image, that `user` shows a region which does not fit its `size`.
    pub fn warn_outside(
        &self,
        image: Image,
        region: Region,
        size: (u32, u32),
        user: &dyn Fn() -> String,
        warnings: &mut Warnings,
    ) {
        warnings.warn("region-outside", image.into(), || {
            let name = self.name(image.into()).unwrap_or("its image");
            let ([x, y, width, height], user) = (region.to_array(), user());
            format!(
                "{user} shows {width}×{height} texels from ({x}, {y}), and {name} has only \
                 {}×{}; check its cell, and its sheet's columns",
                size.0, size.1
            )
        });
    }
}
