//! Gives the main thread's work the same stack on every system.

use std::{panic, thread};

/// What Linux and macOS give the main thread. Nesting within our limits needs over 2 MiB in an
/// unoptimised build, and Windows gives 1.
const SIZE: usize = 8 << 20;

/// Runs all that `main` has to do.
pub fn with_main_stack<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    if cfg!(windows) { on_own_thread(work) } else { work() }
}

fn on_own_thread<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("main".into()).stack_size(SIZE);
        let thread = thread.spawn_scoped(scope, work).expect("a second thread can be started");
        thread.join().unwrap_or_else(|payload| panic::resume_unwind(payload))
    })
}

#[cfg(test)]
mod tests {
    use kineo_core::scene::MAX_DEPTH;
    use kineo_core::{Draw, Group, Mesh, Node, Slot};

    use super::*;

    #[test]
    fn the_deepest_scene_is_saved_and_read_from_a_thread_with_the_stack_that_windows_gives() {
        let work = || {
            let draw = Node::from(Draw::new(1, Mesh::CUBE));
            let deep = (0..MAX_DEPTH).fold(draw, |inner, _| Group::new(0).with(inner).into());
            Slot::new(1, &deep).read() == Ok(deep)
        };
        let main = thread::Builder::new().stack_size(1 << 20).spawn(move || on_own_thread(work));
        assert!(main.unwrap().join().unwrap());
    }
}
