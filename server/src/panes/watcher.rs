//! One task per pane: it follows what the program signals, what runs in front, and its exit.

use std::sync::Arc;
use std::time::Duration;

use herdr_terminal::Signal;
use tokio::sync::mpsc;
use tokio::time::{Instant, sleep_until};

use super::{Process, exit, foreground, title};
use crate::hub::Hub;
use crate::mux::TerminalId;
use crate::{viewers, worktrees};

/// After input or output, the foreground is looked at again after each of these gaps, then left alone.
const RECHECKS_MS: [u64; 4] = [20, 250, 1000, 2000];

pub async fn watch(
    hub: Arc<Hub>,
    terminal: TerminalId,
    process: Process,
    mut signals: mpsc::UnboundedReceiver<Signal>,
) {
    let mut activity = process.pty.activity();
    let mut rechecks = Rechecks::default();
    rechecks.start_over();
    let mut exited = std::pin::pin!(process.exited());
    let code = loop {
        tokio::select! {
            biased;
            Some(signal) = signals.recv() => take_signal(&hub, terminal, signal),
            code = &mut exited => break code,
            () = rechecks.due() => {
                rechecks.done();
                let workspace = hub.observe(|mux| {
                    foreground::refresh(&mut mux.tree, terminal);
                    let pane = mux.tree.pane_mut_quietly(terminal)?;
                    pane.settled = rechecks.next.is_none();
                    Some(pane.tab.workspace)
                });
                workspace.inspect(|&workspace| worktrees::may_have_changed(&hub, workspace));
            }
            Ok(()) = activity.changed() => {
                if rechecks.next.is_none() {
                    hub.observe(|mux| mux.tree.pane_mut_quietly(terminal).map(|pane| pane.settled = false));
                }
                rechecks.start_over();
            }
        }
    };
    exit::finish(&hub, terminal, &process, code).await;
}

fn take_signal(hub: &Hub, terminal: TerminalId, signal: Signal) {
    match signal {
        Signal::Title(text) => title::set(hub, terminal, text),
        other => viewers::relay(hub, terminal, other),
    }
}

#[derive(Default)]
struct Rechecks {
    next: Option<Instant>,
    last: Option<Instant>,
    done: usize,
}

impl Rechecks {
    async fn due(&self) {
        match self.next {
            Some(next) => sleep_until(next).await,
            None => std::future::pending().await,
        }
    }

    fn done(&mut self) {
        let now = Instant::now();
        self.done += 1;
        self.last = Some(now);
        self.next = RECHECKS_MS.get(self.done).map(|&gap| now + Duration::from_millis(gap));
    }

    /// Steady output gets a look every second gap, not every first.
    fn start_over(&mut self) {
        let soon = Instant::now() + Duration::from_millis(RECHECKS_MS[0]);
        let soon = self.last.map_or(soon, |last| soon.max(last + Duration::from_millis(RECHECKS_MS[1])));
        self.next = Some(self.next.map_or(soon, |next| next.min(soon)));
        self.done = 0;
    }
}
