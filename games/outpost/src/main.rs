//! Plays Outpost.

fn main() -> std::process::ExitCode {
    kineo::run::<outpost::Outpost>()
}
