//! `herdr layout apply`, which takes its tree from a file.

use clap::{Arg, Command, ValueHint};
use herdr_sdk::{Error, Host};
use serde_json::Value;

use crate::catalog::Written;
use crate::invocation::Invocation;
use crate::output::Outcome;
use crate::rpc;

pub const COMMANDS: &[Written] = &[Written::extending("layout apply", args, apply)];

fn args(command: Command) -> Command {
    let help = "What `layout export` printed, or a bare tree. `-` is standard input.";
    command.arg(Arg::new("FILE").required(true).value_hint(ValueHint::FilePath).help(help))
}

fn apply(invocation: &Invocation) -> Outcome {
    let file = invocation.text("FILE").unwrap_or_default();
    let bytes = rpc::read_input(file)?;
    let mut tree: Value = serde_json::from_slice(bytes.trim_prefix("\u{feff}".as_bytes()))
        .map_err(|error| Error::invalid("invalid_layout", format!("{file}: {error}")))?;
    for wrapper in ["result", "layout", "root"] {
        if let Some(inner) = tree.get_mut(wrapper) {
            tree = inner.take();
        }
    }
    resolve_directories(&mut tree, &invocation.host()?)?;
    let mut request = invocation.rpc().request(invocation)?;
    request["root"] = tree;
    invocation.rpc().send(invocation, request)
}

/// Lets a project keep a layout whose directories are relative to where it is applied.
fn resolve_directories(node: &mut Value, host: &Host) -> Outcome {
    if let Some(Value::String(cwd)) = node.get_mut("cwd") {
        *cwd = rpc::absolute(cwd, host)?;
    }
    for half in ["first", "second"] {
        node.get_mut(half).map(|half| resolve_directories(half, host)).transpose()?;
    }
    Ok(())
}
