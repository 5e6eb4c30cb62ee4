//! `herdr config`: the config file on this machine.

use herdr_sdk::{config, paths};

use super::no_args;
use crate::catalog::Written;
use crate::invocation::Invocation;
use crate::output::{Failure, Outcome, print_line};

pub const COMMANDS: &[Written] = &[
    Written::new("config check", "Report each problem in the config file, with its line.", no_args, check),
    Written::new(
        "config reset-keys",
        "Back up the config file and remove its key bindings.",
        no_args,
        reset_keys,
    ),
];

fn check(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let diagnostics = config::load(&paths::config_file()).diagnostics;
    if diagnostics.is_empty() {
        return print_line("config: ok");
    }
    print_line(format!("config: issues found\n{}", diagnostics.join("\n")))?;
    Err(Failure::Exit(1))
}

fn reset_keys(invocation: &Invocation) -> Outcome {
    invocation.relay_if_remote()?;
    let file = paths::config_file();
    print_line(match config::reset_keys(&file).map_err(Failure::text)? {
        Some(backup) => format!(
            "removed the key bindings from {}\nthe old file is {}\nrun `herdr server reload-config` to apply this",
            file.display(),
            backup.display()
        ),
        None => format!("{} has no key bindings", file.display()),
    })
}
