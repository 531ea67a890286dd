//! Plays Islands.

fn main() -> std::process::ExitCode {
    kineo::run::<islands::Islands>()
}
