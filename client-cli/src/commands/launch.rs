//! `herdr` itself, and the other commands that take over the terminal.

use std::io::IsTerminal;

use clap::{Arg, Command};
use herdr_sdk::proto::{VERSION, schema};
use herdr_sdk::{Host, config};
use serde_json::json;

use crate::catalog::Written;
use crate::invocation::{Invocation, block_on, switch};
use crate::output::{Failure, Outcome, plain, print, warn};
use crate::{fleet, rpc};

pub const SKILL: &str = include_str!("skill.md");

pub const COMMANDS: &[Written] = &[
    Written::new(
        "",
        "A terminal workspace manager for people who run many AI coding agents.\n\n\
         Without a command it opens the interface, and starts the server if need be.",
        root_args,
        root,
    ),
    Written::new(
        "terminal attach",
        "Show one terminal on the whole screen.",
        |command| attach_args(command, "The terminal's id, or its pane's."),
        |invocation| attach(invocation, invocation.text("TARGET").unwrap_or_default().into()),
    ),
    Written::new(
        "agent attach",
        "Show one agent on the whole screen.",
        |command| attach_args(command, "The agent's name or pane."),
        attach_agent,
    ),
];

fn root_args(command: Command) -> Command {
    command.version(VERSION).args([
        switch("default-config", "Print a config file with every setting and its default."),
        switch("skill", "Print a guide to these commands, written for an agent."),
        switch("no-session", "").hide(true),
        // Herdr 0.8.2 needed these with `--remote`.
        switch("handoff", "").hide(true),
        Arg::new("remote-keybindings")
            .long("remote-keybindings")
            .value_parser(["local", "server"])
            .hide(true),
    ])
}

fn root(invocation: &Invocation) -> Outcome {
    if invocation.has("default-config") {
        print(config::default_text())
    } else if invocation.has("skill") {
        print(SKILL)
    } else if invocation.has("no-session") {
        Err(Failure::usage(
            "--no-session is gone: use `herdr --session NAME`, and end it with `herdr session stop NAME`",
        ))
    } else {
        if invocation.text("remote-keybindings") == Some("server") {
            warn("note: keys always come from this machine's config");
        }
        open(invocation.host()?)
    }
}

/// Runs the interface until the user leaves it.
pub fn open(host: Host) -> Outcome {
    block_on(async {
        // The offer to install has to come before the interface takes the terminal.
        if host.is_remote() && std::io::stdin().is_terminal() {
            fleet::start(&host).await.map_err(|failure| match failure {
                Failure::Call(error) => Failure::text(error),
                failure => failure,
            })?;
        }
        herdr_tui::run(host).await.map_err(Failure::text)
    })
}

fn attach_args(command: Command, target: &'static str) -> Command {
    command
        .arg(Arg::new("TARGET").required(true).help(target))
        .arg(switch("takeover", "Take it from the client that has it."))
}

fn attach_agent(invocation: &Invocation) -> Outcome {
    let found = rpc::call(invocation, &schema::GET_AGENT, json!({"target": invocation.text("TARGET")}))?;
    attach(invocation, plain(&found["agent"]["terminal_id"]))
}

fn attach(invocation: &Invocation, terminal: String) -> Outcome {
    block_on(async { Ok(herdr_tui::attach(invocation.host()?, terminal, invocation.has("takeover")).await?) })
}
