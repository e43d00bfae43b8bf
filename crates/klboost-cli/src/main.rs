//! The `klboost` binary.

fn main() -> std::process::ExitCode {
    klboost_cli::run(std::env::args_os()).into()
}
