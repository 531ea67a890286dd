//! What a run reports about itself: warnings, and how long each phase takes.

use kineo_core::Warnings;
use kineo_core::input::reads::ReadLog;
use kineo_platform::console;

use crate::timings::Timings;

#[derive(Default)]
pub struct Diagnostics {
    pub warnings: Warnings,
    pub timings: Timings,
    /// Where each step's Input notes what the game reads of it.
    pub reads: ReadLog,
    printed: usize,
}

impl Diagnostics {
    /// Prints the warnings that have not been printed yet.
    pub fn print_warnings(&mut self) {
        for warning in &self.warnings.all()[self.printed..] {
            console::message(&warning.to_string());
        }
        self.printed = self.warnings.all().len();
    }

    /// Has each fault reported again if it is still there.
    #[cfg(feature = "dev")]
    pub fn forget_warnings(&mut self) {
        self.print_warnings();
        (self.warnings, self.printed) = (Warnings::default(), 0);
    }
}
