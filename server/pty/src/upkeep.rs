//! Checkpoints a pane that has changed, and packs its history once it has calmed down.

use std::time::Duration;

use crate::Pty;

/// Keeps the checkpoint less than a second old.
const INTERVAL: Duration = Duration::from_millis(800);
/// With more output than this in an interval, history would be gone before packing it paid.
const BUSY_BYTES: usize = 256 << 10;

pub async fn run(pty: &Pty) {
    loop {
        pty.needs_upkeep.notified().await;
        tokio::time::sleep(INTERVAL).await;
        let Some(output) = pty.take_recent_bytes() else { continue };
        pty.terminal().checkpoint();
        if in_steps(|| pty.terminal().count_history()).await {
            pty.publish();
        }
        let packed = output < BUSY_BYTES && in_steps(|| pty.terminal().compress_history()).await;
        if packed || output == 0 {
            let mut terminal = pty.terminal();
            // The old checkpoint still holds on to the blocks as they were.
            terminal.checkpoint();
            terminal.shrink();
        }
        if output > 0 {
            pty.needs_upkeep.notify_one();
        }
    }
}

/// Repeats `step` until it returns false, with turns for others between. Says whether it did anything.
async fn in_steps(mut step: impl FnMut() -> bool) -> bool {
    let mut any = false;
    while step() {
        any = true;
        tokio::task::yield_now().await;
    }
    any
}
