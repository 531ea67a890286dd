//! Transform parts as objects in a scene file.

use glam::{Quat, Vec2, Vec3};
use serde::Deserialize;

use crate::scene_file::json::{Fault, Json, Reader, to_json};
use crate::{Part, Transform};

/// Declares, for each part that holds plain values, its `typeID` and its fields with their
/// defaults.
macro_rules! plain_parts {
    ($($name:literal $part:tt { $($field:ident: $kind:ty = $default:expr),* })*) => {
        pub const NAMES: &[&str] = &[$($name,)* "kineo.Transformed", "kineo.Transform2d"];

        fn read_plain(name: &str, from: Reader) -> Result<Option<Part>, Fault> {
            Ok(Some(match name {
                $($name => {
                    #[derive(Deserialize)]
                    struct Fields { $($field: Option<$kind>),* }
                    let Fields { $($field),* } = Fields::deserialize(from)?;
                    $(let $field = $field.unwrap_or($default);)*
                    plain_parts!(@bare $part)
                })*
                _ => return Ok(None),
            }))
        }

        /// A part's `typeID`, and an object of its fields.
        pub fn write(part: &Part) -> (&'static str, Result<Json<'static>, Fault>) {
            match *part {
                $(plain_parts!(@bare $part) => {
                    #[derive(serde::Serialize)]
                    struct Fields { $($field: $kind),* }
                    ($name, to_json(&Fields { $($field),* }))
                })*
                Part::Transformed(transform) => ("kineo.Transformed", to_json(&transform)),
                Part::Transform2d(transform) => ("kineo.Transform2d", to_json(&transform)),
            }
        }
    };
    (@bare ($($part:tt)*)) => { $($part)* };
}

plain_parts! {
    "kineo.Located" (Part::Located(location)) { location: Vec3 = Vec3::ZERO }
    "kineo.Sized" (Part::Sized(half_extents)) { half_extents: Vec3 = Vec3::ZERO }
    "kineo.Oriented" (Part::Oriented { orientation, up }) {
        orientation: Vec3 = Vec3::Y, up: Vec3 = Vec3::Y
    }
    "kineo.Rotated" (Part::Rotated(rotation)) { rotation: Quat = Quat::IDENTITY }
    "kineo.AxisRotated" (Part::AxisRotated { axis, angle }) { axis: Vec3 = Vec3::Y, angle: f32 = 0.0 }
    "kineo.Pivoted" (Part::Pivoted(pivot)) { pivot: Vec3 = Vec3::ZERO }
    "kineo.Scaled" (Part::Scaled(scaling)) { scaling: Vec3 = Vec3::ONE }
}

/// The part with this `typeID`, if there is one.
pub fn read(name: &str, from: Reader) -> Result<Option<Part>, Fault> {
    Ok(Some(match name {
        "kineo.Transformed" => Part::Transformed(Transform::deserialize(from)?),
        "kineo.Transform2d" => Part::Transform2d(Deserialize::deserialize(from)?),
        _ => return read_plain(name, from),
    }))
}

/// An object's 2D `scale`, if that is below zero along an axis.
pub fn negative_scale<'t>(object: &'t Json<'t>) -> Option<&'t Json<'t>> {
    let negative = |json: &&Json| {
        crate::scene_file::json::from_json(json).is_ok_and(|it: Vec2| it.min_element() < 0.0)
    };
    object.get("scale").filter(negative)
}
