//! What becomes of a pane when its process ends.

use std::sync::Arc;
use std::time::Duration;

use herdr_proto::Result;
use herdr_proto::v1::{self as pb, event::Kind};
use herdr_pty::Pty;

use super::launch::ExitCode;
use super::{Launch, Process, install, notice};
use crate::hub::Hub;
use crate::mux::{TerminalId, find};

/// A command can close its terminal and go on running, so a shell is not awaited for ever.
const CHANGE_OVER: Duration = Duration::from_secs(5);

/// The exit code, once the pane has closed or has its shell, so that the next call finds it so.
pub async fn dealt_with(hub: &Hub, terminal: TerminalId, process: &Process) -> ExitCode {
    let exit_code = process.exited().await;
    loop {
        let finished = hub.launcher.exit_finished.notified();
        if hub.read(|mux| Some(mux.tree.pane(terminal)?.process.as_ref()?.pid)) != Some(process.pid) {
            return exit_code;
        }
        finished.await;
    }
}

/// Waits until a command that a shell is to follow, such as a worktree's set-up, has given way to it.
pub async fn shell_takes_over(hub: &Hub, terminal: TerminalId) {
    let leaving = hub.read(|mux| {
        let pane = mux.tree.pane(terminal)?;
        pane.process.clone().filter(|process| pane.keep_open || process.has_exited())
    });
    if let Some(process) = leaving {
        dealt_with(hub, terminal, &process).await;
    }
}

/// Where input goes. A caller who has just seen a command end means the shell that follows it.
pub async fn pty_for_input(hub: &Hub, terminal: TerminalId) -> Result<Arc<Pty>> {
    let current = || hub.read(|mux| find::still(&mux.tree, terminal)?.pty());
    if current()?.activity().borrow().closed {
        _ = tokio::time::timeout(CHANGE_OVER, shell_takes_over(hub, terminal)).await;
    }
    current()
}

pub async fn finish(hub: &Arc<Hub>, terminal: TerminalId, process: &Process, exit_code: ExitCode) {
    close_or_start_shell(hub, terminal, process, exit_code).await;
    hub.launcher.exit_finished.notify_waiters();
}

async fn close_or_start_shell(hub: &Arc<Hub>, terminal: TerminalId, process: &Process, exit_code: ExitCode) {
    process.pty.drain().await;
    if hub.stopping.is_cancelled() {
        return;
    }
    let shell = hub.observe(|mux| {
        let pane = mux.tree.pane_mut(terminal)?;
        let size = pane.process.as_ref().map_or(process.size, |process| process.size);
        let shell = std::mem::take(&mut pane.keep_open).then(|| Launch::shell_for(pane, size));
        let (pane_id, workspace_id) = (pane.id.to_string(), pane.tab.workspace.to_string());
        pane.command.clear();
        mux.tree.announce(Kind::PaneExited(pb::PaneExitedEvent { pane_id, workspace_id, exit_code }));
        if shell.is_none() {
            mux.tree.close_panes(&[terminal]);
        }
        shell
    });
    let Some(shell) = shell else { return };

    let output =
        process.pty.read(pb::ReadSource::RecentUnwrapped, pb::ReadFormat::Ansi, Some(u32::MAX)).await;
    let ending = exit_code.map_or("the command ended".to_owned(), |code| format!("exit code {code}"));
    let lines = output.text.lines().flat_map(|line| [line, "\r\n"]);
    let notice = Some(lines.chain(["\x1b[m", &notice(&ending)]).collect());
    hub.launcher.end(&process.key);
    match hub.launcher.start(hub, Launch { notice, ..shell }).await {
        Ok(started) => install(hub, terminal, started),
        Err(error) => {
            tracing::warn!("could not start a shell in {terminal}: {error}");
            hub.observe(|mux| mux.tree.close_panes(&[terminal]));
        }
    }
}
