//! The arithmetic of a slider.

use kineo_core::ui::widget::Kind;

/// How many key presses cross a slider that has no step.
const PRESSES: f64 = 20.0;

/// A slider, in doubles: the span of two finite floats can overflow, and a tenth added up nine
/// times is not 0.9.
pub struct Slider {
    pub value: f32,
    start: f64,
    span: f64,
    /// How many steps cross it; the last may be a short one.
    steps: Option<f64>,
}

impl Slider {
    pub fn of(kind: &Kind) -> Option<Slider> {
        let &Kind::Slider { value, start, end, step } = kind else { return None };
        let span = f64::from(end) - f64::from(start);
        let steps = step.filter(|step| *step > 0.0 && span != 0.0).map(|step| {
            let steps = span.abs() / f64::from(step);
            if (steps - steps.round()).abs() < steps * 1e-6 { steps.round() } else { steps }
        });
        Some(Slider { value, start: start.into(), span, steps })
    }

    /// How far along its value is, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        let fraction = (f64::from(self.value) - self.start) / self.span;
        if self.span == 0.0 { 0.0 } else { fraction.clamp(0.0, 1.0) }
    }

    /// The value nearest to a place along it.
    pub fn dragged_to(&self, fraction: f64) -> f32 {
        let Some(steps) = self.steps else { return self.at(fraction) };
        let wished = fraction * steps;
        let (below, above) = (wished.floor(), wished.ceil().min(steps));
        self.at(if wished - below < above - wished { below } else { above } / steps)
    }

    /// The next value that a key stops at.
    pub fn nudged(&self, forwards: bool) -> f32 {
        let steps = self.steps.unwrap_or(PRESSES);
        // A value that misses a stop by its rounding counts as on it.
        let (now, near) = (self.fraction() * steps, 0.1);
        let next = if forwards { (now + near).floor() + 1.0 } else { (now - near).ceil() - 1.0 };
        self.at(next / steps)
    }

    fn at(&self, fraction: f64) -> f32 {
        (self.start + self.span * fraction.clamp(0.0, 1.0)) as f32
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn slider(value: f32, start: f32, end: f32, step: Option<f32>) -> Slider {
        Slider::of(&Kind::Slider { value, start, end, step }).unwrap()
    }

    #[test]
    fn steps_land_on_the_numbers_that_one_would_write() {
        let next = |value: &f32| Some(slider(*value, 0.0, 1.0, Some(0.1)).nudged(true));
        let values: Vec<_> = std::iter::successors(Some(0.0), next).take(12).collect();
        assert_eq!(values, [0.0, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.0, 1.0]);
    }

    #[test]
    fn the_end_is_reached_though_it_is_no_multiple_of_the_step() {
        let by_fours = |value| slider(value, 0.0, 10.0, Some(4.0));
        assert_eq!(
            [0.1, 0.3, 0.85, 0.95, 7.0].map(|it| by_fours(0.0).dragged_to(it)),
            [0., 4., 8., 10., 10.]
        );
        assert_eq!([by_fours(8.0).nudged(true), by_fours(10.0).nudged(false)], [10.0, 8.0]);
    }

    #[test]
    fn empty_reversed_and_vast_ranges_give_values_inside_them() {
        assert_eq!(slider(9.0, 2.0, 2.0, Some(1.0)).nudged(true), 2.0);
        assert_eq!(slider(20.0, 20.0, 0.0, Some(-1.0)).nudged(true), 19.0);
        assert_eq!(slider(0.0, f32::MIN, f32::MAX, None).dragged_to(1.0), f32::MAX);
    }
}
