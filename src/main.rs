//! The `dreamtick` command.

fn main() -> std::process::ExitCode {
    dreamtick::run_command_line()
}
