//! `herdr`: every command, and the entry points of the server and the TUI.
//!
//! Most commands are generated from `herdr.proto` (see [`rpc`]); the rest are in [`commands`]. What they
//! do to a session is left to the server, and how to reach it to `herdr-sdk`.

mod catalog;
mod commands;
mod fleet;
mod invocation;
mod output;
mod rpc;

use std::process::ExitCode;

fn main() -> ExitCode {
    match catalog::parse(std::env::args_os().skip(1).collect()) {
        Ok(invocation) => output::finish(&invocation, invocation.run()),
        Err(error) => error.exit(),
    }
}
