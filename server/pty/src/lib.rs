//! A terminal on a live PTY: its reader, input queue and watchers.
//!
//! It runs as tasks on the caller's tokio runtime, and has no timer while the pane is still. Starting
//! and ending processes belongs to the keeper, and what the bytes mean to `herdr-terminal`.

mod frames;
mod input;
mod listeners;
mod pty;
mod reader;
mod upkeep;
mod waits;

use std::os::fd::OwnedFd;

pub use herdr_terminal::{Signal, Size, Terminal, Text};
pub use pty::{InputTurn, Pty};
pub use reader::note_typing;

pub struct PtyOptions {
    pub master: OwnedFd,
    /// Anonymous shared memory. If it holds a checkpoint, the terminal resumes from it.
    pub store: OwnedFd,
    pub size: Size,
    /// In bytes of styled text.
    pub history_limit: usize,
}

/// Counters that rise when something happens in a pane.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    /// Output or a resize, but never in the middle of a synchronized update.
    pub output: u64,
    /// Keys, text and clicks. Focus, mouse motion and answers to queries do not count.
    pub input: u64,
    /// No more output will come.
    pub closed: bool,
}

/// Runs `work` here if it is `quick`, and otherwise where it cannot hold up typing.
pub async fn off_thread_unless<T: Send + 'static>(
    quick: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> T {
    if quick {
        return work();
    }
    match tokio::task::spawn_blocking(work).await.map_err(tokio::task::JoinError::try_into_panic) {
        Ok(value) => value,
        Err(Ok(panic)) => std::panic::resume_unwind(panic),
        // The runtime is shutting down, and is about to drop this future.
        Err(Err(_)) => std::future::pending().await,
    }
}
