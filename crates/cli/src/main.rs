//! The `saddlepoint` command.

fn main() -> std::process::ExitCode {
    saddlepoint_cli::run(std::env::args_os()).into()
}
