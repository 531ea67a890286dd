//! Plays Village.

fn main() -> std::process::ExitCode {
    kineo::run::<village::Village>()
}
