//! Plays pong.

fn main() -> std::process::ExitCode {
    kineo::run::<pong::Pong>()
}
