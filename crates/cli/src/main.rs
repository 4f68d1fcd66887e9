//! The `saddlepoint` command.

/// Big numbers and large tables spend a fifth of their time in the system's allocator.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> std::process::ExitCode {
    saddlepoint_cli::run(std::env::args_os()).into()
}
