//! Reads the outer terminal, on the runtime's own thread.

use std::io::{self, Stdin};

use tokio::io::Interest;
use tokio::io::unix::AsyncFd;
use tokio::time::Instant;

use super::cutter::Cutter;
use super::decode::{Event, decode};

pub struct Input {
    stdin: AsyncFd<Stdin>,
    cutter: Cutter,
    /// When to stop waiting for the rest of an unfinished sequence.
    deadline: Option<Instant>,
}

impl Input {
    /// Needs the modes that [`super::Outer`] sets, under which a read never waits.
    pub fn new() -> io::Result<Self> {
        // SAFETY: standard input is never closed or replaced.
        let stdin = unsafe { AsyncFd::register_with_interest(io::stdin(), Interest::READABLE) }?;
        Ok(Self { stdin, cutter: Cutter::default(), deadline: None })
    }

    /// The next events, or an error once the terminal is gone. Cancelling it loses nothing.
    pub async fn next(&mut self) -> io::Result<Vec<Event>> {
        let mut buffer = [0; 4096];
        loop {
            let mut ready = tokio::select! {
                ready = self.stdin.readable() => Some(ready?),
                () = crate::clock::until(self.deadline) => None,
            };
            // Read at the deadline too: the rest may have come while we were not scheduled.
            let length = rustix::io::read(self.stdin.get_ref(), &mut buffer)?;
            if let Some(ready) = &mut ready {
                if length == 0 && ready.ready().is_read_closed() {
                    return Err(io::ErrorKind::UnexpectedEof.into());
                }
                // No terminal driver hands over less than this while it holds more.
                if length < 256 {
                    ready.clear_ready();
                }
            }
            let pieces = match (length, ready) {
                (0, Some(_)) => continue,
                (0, None) => Vec::from_iter(self.cutter.flush()),
                _ => self.cutter.feed(&buffer[..length]),
            };
            self.deadline = self.cutter.patience().map(|patience| Instant::now() + patience);
            if !pieces.is_empty() {
                return Ok(pieces.into_iter().filter_map(decode).collect());
            }
        }
    }
}
