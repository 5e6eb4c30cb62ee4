//! Takes connections from the socket, even when the process is out of descriptors.

use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use tokio::net::{UnixListener, UnixStream};

/// Descriptors that connections leave for saving the state.
const RESERVE: u64 = 8;

/// The kernel does not say when a descriptor becomes free.
const RETRY_PAUSE: Duration = Duration::from_millis(50);

pub struct Acceptor {
    listener: UnixListener,
    is_short: bool,
}

impl Acceptor {
    pub fn new(listener: std::os::unix::net::UnixListener) -> io::Result<Self> {
        listener.set_nonblocking(true)?;
        Ok(Self { listener: UnixListener::from_std(listener)?, is_short: false })
    }

    /// The next connection of this user's.
    pub async fn accept(&mut self) -> UnixStream {
        loop {
            if self.is_short {
                tokio::time::sleep(RETRY_PAUSE).await;
                let probe = self.listener.as_fd().try_clone_to_owned();
                self.is_short = !probe.is_ok_and(|probe| herdr_os::descriptors_left_after(probe) >= RESERVE);
                continue;
            }
            match self.listener.accept().await {
                Ok((stream, _)) if is_ours(&stream) => {
                    self.is_short = herdr_os::descriptors_left_after(&stream) <= RESERVE;
                    return stream;
                }
                Ok(_) => tracing::warn!("refused a connection from another user"),
                Err(error) => {
                    tracing::debug!("cannot accept a connection: {error}");
                    self.is_short = true;
                }
            }
        }
    }
}

/// The socket's mode keeps others out already. macOS cannot name a peer that has hung up, as a hook
/// may have, so only a known stranger is refused.
fn is_ours(stream: &UnixStream) -> bool {
    let owner = rustix::process::geteuid().as_raw();
    stream.peer_cred().ok().is_none_or(|peer| peer.uid() == owner || peer.uid() == 0)
}
