//! Commands of Herdr 0.8.2 that this program lacks. They say so, whatever their arguments.

use clap::{Arg, Command};
use herdr_sdk::Error;
use tonic::Code;

use crate::catalog::Written;
use crate::invocation::Invocation;
use crate::output::Outcome;

pub const COMMANDS: &[Written] = &[
    Written::new("plugin", ABOUT, args, |it| refuse(it, "script `herdr events` and the other commands")),
    Written::new("terminal session", ABOUT, args, |it| {
        refuse(it, "use `herdr pane watch-screen` or `herdr pane watch-output`, with `herdr pane send-input`")
    }),
    Written::new("server update-agent-manifests", ABOUT, args, |it| {
        refuse(
            it,
            "rules come with each release, and files in agent-detection/ beside the config override them",
        )
    }),
];

const ABOUT: &str = "Not supported.";

fn args(command: Command) -> Command {
    command.hide(true).arg(Arg::new("ARGS").num_args(0..).allow_hyphen_values(true))
}

fn refuse(invocation: &Invocation, instead: &str) -> Outcome {
    let message = format!("`herdr {}` is not supported; {instead}", invocation.node.path);
    Err(Error::new(Code::Unimplemented, "not_supported", message).into())
}
