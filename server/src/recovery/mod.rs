//! Outliving our own processes: replacing a dead keeper, and handing over to a new server.

mod gate;
mod handoff;

use std::os::fd::{AsFd, BorrowedFd};
use std::sync::Arc;
use std::time::Duration;

use herdr_keeper::{KeptPane, SharedFd};
use herdr_pty::Pty;

pub use gate::Gate;
pub use handoff::hand_over;

use crate::hub::Hub;

/// Long enough for someone who is killing both of our processes to reach this one.
const FIRST_DELAY: Duration = Duration::from_millis(100);
const LONGEST_DELAY: Duration = Duration::from_secs(2);

/// Starts a new keeper whenever the present one dies.
pub async fn replace_lost_keepers(hub: Arc<Hub>) {
    let keeper = &hub.launcher.keeper;
    let (mut delay, mut replaced) = (FIRST_DELAY, None::<tokio::time::Instant>);
    loop {
        keeper.lost().await;
        let failed_at_once = replaced.is_some_and(|replaced| replaced.elapsed() < FIRST_DELAY);
        delay = if failed_at_once { (delay * 2).min(LONGEST_DELAY) } else { FIRST_DELAY };
        tokio::time::sleep(delay).await;
        if hub.gate.is_retired() {
            return;
        }
        let panes = hub.launcher.running().into_iter().map(|(terminal_id, pid, pty)| KeptPane {
            terminal_id,
            pid,
            master: Arc::new(PtyFd(pty.clone(), Pty::master)) as SharedFd,
            store: Arc::new(PtyFd(pty, Pty::store)),
        });
        match keeper.replace(panes.collect()) {
            Ok(()) => tracing::warn!("the keeper died, and a new one has the panes"),
            Err(error) => tracing::error!("the keeper died, and a new one could not be started: {error}"),
        }
        replaced = Some(tokio::time::Instant::now());
    }
}

/// One of a pane's descriptors, lent without the cost of a duplicate.
struct PtyFd(Arc<Pty>, fn(&Pty) -> BorrowedFd<'_>);

impl AsFd for PtyFd {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.1(&self.0)
    }
}
