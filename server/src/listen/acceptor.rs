//! Takes connections from the socket, even when the process is out of descriptors.

use std::io;
use std::os::fd::{AsFd, OwnedFd};
use std::time::Duration;

use rustix::io::Errno;
use tokio::net::{UnixListener, UnixStream};

/// Descriptors held back, so that a caller can still get in to close some panes.
const RESERVE: usize = 4;

/// The kernel does not say when a descriptor becomes free.
const RETRY_PAUSE: Duration = Duration::from_millis(25);

pub struct Acceptor {
    listener: UnixListener,
    reserve: Vec<OwnedFd>,
}

impl Acceptor {
    pub fn new(listener: std::os::unix::net::UnixListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { listener: UnixListener::from_std(listener)?, reserve: Vec::new() })
    }

    /// The next connection of this user's.
    pub async fn accept(&mut self) -> UnixStream {
        let missing = RESERVE - self.reserve.len();
        self.reserve.extend((0..missing).map_while(|_| self.listener.as_fd().try_clone_to_owned().ok()));
        loop {
            match self.listener.accept().await {
                Ok((stream, _)) if is_ours(&stream) => return stream,
                Ok(_) => tracing::warn!("refused a connection from another user"),
                Err(error) if is_exhaustion(&error) && self.reserve.pop().is_some() => {}
                Err(error) => {
                    tracing::debug!("cannot accept a connection: {error}");
                    tokio::time::sleep(RETRY_PAUSE).await;
                }
            }
        }
    }
}

fn is_exhaustion(error: &io::Error) -> bool {
    matches!(Errno::from_io_error(error), Some(Errno::MFILE | Errno::NFILE))
}

/// The socket's mode keeps others out already. macOS cannot name a peer that has hung up, as a hook
/// may have, so only a known stranger is refused.
fn is_ours(stream: &UnixStream) -> bool {
    let owner = rustix::process::geteuid().as_raw();
    stream.peer_cred().ok().is_none_or(|peer| peer.uid() == owner || peer.uid() == 0)
}
