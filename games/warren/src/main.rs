//! Plays warren.

fn main() -> std::process::ExitCode {
    kineo::run::<warren::Warren>()
}
