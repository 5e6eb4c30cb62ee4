//! The settings that are not about the look of the TUI.

use std::path::PathBuf;

use serde::Deserialize;

use super::read::{ByKind, sections};

sections! {
    pub struct Server {
        /// The size of a tab that no client shows.
        headless_cols: u16 = 120 => 1..=1000,
        headless_rows: u16 = 40 => 1..=1000,
    }

    pub struct Terminal {
        /// An executable, without arguments. Empty means `$SHELL`, or else `/bin/sh`.
        default_shell: String,
        shell_mode: ShellMode,
        new_cwd: NewCwd,
    }

    pub struct Update {
        channel: Channel,
        /// Where `herdr update` finds releases. Empty means the address set at build time, if any.
        feed_url: String,
    }

    pub struct Session {
        resume_agents_on_restore: bool = true,
        /// Flags to carry over into a resumed agent's command, beyond those that its kind keeps anyway.
        resume_flags: ByKind<Vec<String>>,
    }

    pub struct Worktrees {
        /// The root for checkouts. It may start with `~`.
        directory: String = "~/.herdr/worktrees".into(),
        /// Ignored files to copy from the repository into a new checkout.
        copy_files: Vec<String>,
        /// A shell line to run in a new checkout.
        setup_command: String,
    }

    pub struct Remote {
        /// Whether to add keep-alives to `ssh`, and keep its connection open between commands.
        manage_ssh_config: bool = true,
    }

    pub struct Advanced {
        /// History kept for each pane.
        scrollback_limit_bytes | scrollback_lines: u64 = 10_000_000 => 0..=1 << 30,
        /// The protocol that the JSON-lines `ping` claims, for a client that insists on its own.
        json_protocol: u32 = herdr_proto::PROTOCOL => 1..=1000,
    }

    pub struct Experimental {
        /// Permits the TUI inside a pane.
        allow_nested: bool,
        /// Saves the end of each pane's text, secrets included, and shows it again after a stop.
        pane_history: bool,
        /// Keeps a cursor where a program has hidden it, for input methods to follow.
        reveal_hidden_cursor_for_cjk_ime: bool,
        /// The agent kinds that this applies to. Empty means every pane.
        cjk_ime_agents: Vec<String>,
        cjk_ime_cursor_shape: ImeCursorShape,
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ShellMode {
    /// A login shell on macOS only.
    #[default]
    Auto,
    Login,
    NonLogin,
}

/// Where a new pane starts when no directory is given.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(from = "String")]
pub enum NewCwd {
    /// In the directory of the pane that it comes from.
    #[default]
    Follow,
    Home,
    /// In the server's own directory.
    Current,
    /// It may start with `~`.
    Path(PathBuf),
}

impl From<String> for NewCwd {
    fn from(text: String) -> Self {
        match text.trim() {
            "" | "follow" => Self::Follow,
            "home" => Self::Home,
            "current" => Self::Current,
            _ => Self::Path(text.into()),
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Channel {
    #[default]
    Stable,
    Preview,
}

impl Channel {
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Stable => "stable",
            Self::Preview => "preview",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImeCursorShape {
    #[default]
    SteadyBlock,
    Block,
    Underline,
    SteadyUnderline,
    Bar,
    SteadyBar,
}
