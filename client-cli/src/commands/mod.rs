//! The hand-written commands: those that are not one RPC, or whose flags or output are their own.
//!
//! To add one, give its module a `COMMANDS` list and name that in [`WRITTEN`].

mod agent;
mod api;
mod config;
mod events;
mod forward;
mod hook;
mod hosts;
mod integration;
mod launch;
mod layout;
mod manual;
mod pane;
mod server;
mod session;
mod status;
mod unsupported;
mod update;

use crate::catalog::Written;

pub static WRITTEN: &[&[Written]] = &[
    launch::COMMANDS,
    status::COMMANDS,
    session::COMMANDS,
    config::COMMANDS,
    update::COMMANDS,
    server::COMMANDS,
    pane::COMMANDS,
    agent::COMMANDS,
    integration::COMMANDS,
    hook::COMMANDS,
    layout::COMMANDS,
    events::COMMANDS,
    hosts::COMMANDS,
    forward::COMMANDS,
    api::COMMANDS,
    manual::COMMANDS,
    unsupported::COMMANDS,
];

/// What each group of commands is about.
pub static GROUPS: &[(&str, &str)] = &[
    ("workspace", "Workspaces: groups of tabs."),
    ("tab", "Tabs: sets of panes that share the screen."),
    ("layout", "A tab's tree of splits."),
    ("pane", "Panes: their place, their input and their output."),
    ("agent", "Start, prompt, await and read agents."),
    ("integration", "Hooks and plugins that report from inside agents."),
    ("worktree", "Git worktrees as workspaces."),
    ("api", "The session's state and the API's schema."),
    ("terminal", "One terminal on the whole screen, and the outer window."),
    ("terminal title", "The outer window's title."),
    ("notification", "Messages for the person at a client."),
    ("popup", "A client's popup terminal."),
    ("session", "Named sessions, each with a server of its own."),
    ("host", "Other machines, reached over SSH."),
    ("config", "The config file."),
    ("channel", "Which releases `herdr update` installs."),
];

/// For a command with no arguments of its own.
fn no_args(command: clap::Command) -> clap::Command {
    command
}
