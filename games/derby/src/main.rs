//! Plays Derby.

fn main() -> std::process::ExitCode {
    kineo::run::<derby::Derby>()
}
