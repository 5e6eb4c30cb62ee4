//! The processes in panes: starting them, following them, and ending them.

pub mod create;
mod environment;
pub mod exec;
pub mod exit;
pub mod foreground;
mod launch;
pub mod output;
pub mod title;
mod watcher;

use std::path::PathBuf;
use std::sync::Arc;

pub use launch::{Launch, Launcher, Process, Started};

use crate::agents::Monitor;
use crate::hub::Hub;
use crate::mux::{Pane, TerminalId};

/// Gives a started process to its pane, and follows it from then on.
fn bind(hub: &Arc<Hub>, pane: &mut Pane, started: Started) {
    let (process, signals) = started.keep();
    tokio::spawn(watcher::watch(hub.clone(), Monitor::attach(hub, pane, process.clone(), signals)));
    pane.title = process.pty.terminal().title().to_owned();
    pane.process = Some(process);
}

/// Gives a started process to a pane that is already in the tree.
pub fn install(hub: &Arc<Hub>, terminal: TerminalId, started: Started) {
    hub.observe(|mux| {
        if let Some(pane) = mux.tree.pane_mut(terminal) {
            bind(hub, pane, started);
            mux.tree.touch_tab_of(terminal);
        }
    });
}

pub fn home_or_root() -> PathBuf {
    std::env::home_dir().filter(|home| home.is_dir()).unwrap_or_else(|| "/".into())
}

/// A line of our own to show in a pane.
pub fn notice(message: &str) -> String {
    format!("\x1b[2mherdr: {}\x1b[m\r\n", herdr_proto::text::one_line(message, 1000))
}
