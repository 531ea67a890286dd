//! Builds rapier's shapes, and keeps the latest of those that are slow to build.

use std::collections::VecDeque;

use kineo_core::collision::shape::Form;

use super::r;
use crate::geometry::{Geometry, Source};

/// So a level is not built again when bodies leave it and come back, and bodies share their hulls.
const MOST_KEPT: usize = 64;

/// By their Geometry's hash, the last used first.
#[derive(Clone, Default)]
pub struct Shapes(VecDeque<(u64, Option<r::SharedShape>)>);

impl Shapes {
    pub fn get(&mut self, geometry: &Geometry) -> Option<r::SharedShape> {
        let build = || super::super::shape(&geometry.source);
        if matches!(&geometry.source, Source::Plain(form) if !matches!(form, Form::Hull(_) | Form::Polygon(_)))
        {
            return build();
        }
        let known =
            self.0.iter().position(|it| it.0 == geometry.hash).and_then(|at| self.0.remove(at));
        let shape = known.map_or_else(build, |it| it.1);
        self.0.truncate(MOST_KEPT - 1);
        self.0.push_front((geometry.hash, shape.clone()));
        shape
    }
}

/// The shape of a sphere, a circle or a capsule.
pub fn round_shape(form: &Form) -> Option<r::SharedShape> {
    match *form {
        Form::Capsule { radius, height } if height > radius * 2.0 => {
            Some(r::SharedShape::capsule_y(height * 0.5 - radius, radius))
        }
        Form::Sphere(radius) | Form::Capsule { radius, .. } => Some(r::SharedShape::ball(radius)),
        _ => None,
    }
}
