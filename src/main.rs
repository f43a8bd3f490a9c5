//! The `gametab` command.

fn main() -> std::process::ExitCode {
    gametab::main()
}
