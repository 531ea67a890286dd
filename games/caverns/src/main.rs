//! Plays caverns.

fn main() -> std::process::ExitCode {
    kineo::run::<caverns::Caverns>()
}
